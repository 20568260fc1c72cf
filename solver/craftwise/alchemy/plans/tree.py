"""A plan's steps as a build tree: where each piece comes from."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from craftwise.alchemy.moves import Step
from craftwise.alchemy.plans.answer import Branch, Source

_MAX_DEPTH = 40
"""Anything deeper starts a tree of its own."""


class _Provenance(NamedTuple):
    """How a piece came to hand."""

    source: Source
    item: str
    """What was made, bought or broken for it."""
    shop: str | None = None


class _Input(NamedTuple):
    item: str
    origin: _Provenance
    tool: bool = False


class _Hand:
    """The pieces in hand, by their origins."""

    def __init__(self) -> None:
        self._origins: dict[str, Counter[_Provenance]] = defaultdict(Counter)

    def add(self, item: str, origin: _Provenance, count: int) -> None:
        self._origins[item][origin] += count

    def take(self, item: str, count: int, kept: int = 0, *, tool: bool = False) -> Counter[_Input]:
        """The newest pieces go first."""
        taken: Counter[_Input] = Counter()
        for origin, there in reversed(self._origins[item].items()):
            if share := min(count, there):
                taken[_Input(item, origin, tool)] = share
                count -= share
                self._origins[item][origin] -= max(0, share - kept)
                kept = max(0, kept - share)
        return taken


def tree_of(
    goals: Mapping[str, int],
    steps: Sequence[Step],
    stock: Mapping[str, int],
    shopping: Mapping[str, int] | None = None,
) -> tuple[Branch, ...]:
    """The goals, and then whatever is made to replace a piece that was used."""
    hand, shopping = _Hand(), shopping or {}
    # A goal is beyond what was held, so what is found for it is newer than the stock.
    for name in shopping.keys() - goals.keys():
        hand.add(name, _Provenance("shopping", name), shopping[name])
    for name, count in stock.items():
        hand.add(name, _Provenance("stock", name), count)
    for name in shopping.keys() & goals.keys():
        hand.add(name, _Provenance("shopping", name), shopping[name])

    inputs: dict[_Provenance, Counter[_Input]] = defaultdict(Counter)
    totals: Counter[_Input] = Counter()
    for step in steps:
        origin = _Provenance(step.action, step.item, step.shop)
        for name, count in (step.used - Counter(step.tools)).items():
            kept = count - step.consumed.get(name, 0)
            inputs[origin] += hand.take(name, count * step.times - step.reused(name), kept)
        for name in step.tools:
            inputs[origin] |= hand.take(name, 1, kept=1, tool=True)
        for name, count in step.gives.items():
            hand.add(name, origin, count * step.times - step.reused(name))
            totals[_Input(name, origin)] += count * step.times

    shown: set[_Provenance] = set()

    def branches(pieces: Counter[_Input], depth: int) -> tuple[Branch, ...]:
        grown = []
        for (name, origin, tool), count in sorted(pieces.items(), key=lambda each: each[0].tool):
            children: tuple[Branch, ...] = ()
            if origin in inputs and origin not in shown and depth < _MAX_DEPTH:
                shown.add(origin)
                children = branches(inputs[origin], depth + 1)
            grown.append(
                Branch(
                    item=name,
                    count=count,
                    source=origin.source,
                    whole=None if origin.item == name else origin.item,
                    shop=origin.shop,
                    tool=tool,
                    total=totals.get(_Input(name, origin)),
                    children=children,
                )
            )
        return tuple(grown)

    roots = [branch for name, count in goals.items() for branch in branches(hand.take(name, count), 0)]
    for made, count in reversed(totals.items()):
        if made.origin in inputs and made.origin not in shown:
            roots += branches(Counter({made: count}), 0)
    return tuple(roots)
