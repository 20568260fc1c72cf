"""A plan's steps as a build tree: where each piece comes from."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from craftwise.alchemy.moves import Step
from craftwise.alchemy.plans.answer import Branch, Source

_MAX_DEPTH = 40
"""Anything deeper starts a tree of its own."""
Origin = tuple[Source, str]
"""How a piece came to hand, and the item that was crafted or broken for it."""
Pieces = Counter[tuple[str, Origin]]


def tree_of(
    goals: Mapping[str, int],
    steps: Sequence[Step],
    stock: Mapping[str, int],
    shopping: Mapping[str, int] | None = None,
) -> tuple[Branch, ...]:
    """The goals, and then whatever is crafted to replace a piece that was used."""
    lots: dict[str, Counter[Origin]] = defaultdict(Counter)
    bags: tuple[tuple[Source, Mapping[str, int]], ...] = (("shopping", shopping or {}), ("stock", stock))
    for source, counts in bags:
        for name, count in counts.items():
            lots[name][source, name] = count
    for name in goals:
        # A goal is beyond what was held, so what is found for it goes before the stock.
        lots[name] = Counter(dict(reversed(lots[name].items())))

    def take(name: str, count: int, kept: int = 0) -> Pieces:
        """The newest pieces go first."""
        taken: Pieces = Counter()
        for origin, there in reversed(lots[name].items()):
            if share := min(count, there):
                taken[name, origin] = share
                count -= share
                lots[name][origin] -= max(0, share - kept)
                kept = max(0, kept - share)
        return taken

    inputs: dict[Origin, Pieces] = defaultdict(Counter)
    totals: Pieces = Counter()
    for step in steps:
        origin: Origin = (step.action, step.item)
        if step.craft:
            for name, count in step.craft.used.items():
                inputs[origin] += take(name, count * step.times, count - step.craft.consumed.get(name, 0))
        else:
            inputs[origin] += take(step.item, step.times)
        for name, count in (step.parts or {step.item: 1}).items():
            lots[name][origin] += count * step.times
            totals[name, origin] += count * step.times

    shown: set[Origin] = set()

    def branches(pieces: Pieces, depth: int) -> tuple[Branch, ...]:
        grown = []
        for (name, origin), count in pieces.items():
            children: tuple[Branch, ...] = ()
            if origin in inputs and origin not in shown and depth < _MAX_DEPTH:
                shown.add(origin)
                children = branches(inputs[origin], depth + 1)
            whole = origin[1] if origin[0] == "break" else None
            total = totals.get((name, origin))
            grown.append(
                Branch(item=name, count=count, source=origin[0], whole=whole, total=total, children=children)
            )
        return tuple(grown)

    roots = [branch for name, count in goals.items() for branch in branches(take(name, count), 0)]
    for (name, origin), count in reversed(totals.items()):
        if origin not in shown:
            roots += branches(Counter({(name, origin): count}), 0)
    return tuple(roots)
