"""Plays a plan's moves through the referee, one after another."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.moves import Action, Follow, Step, judge, within_the_limit
from craftwise.alchemy.referee import Foul, Move


class Played(NamedTuple):
    steps: list[Step]
    hand: Counter[str]
    """At the end."""


def play(bench: Bench, actions: Iterable[Action], bought: Mapping[str, int] | None = None) -> Played:
    """Raises `Foul` at the first action that the rules of a plan do not allow."""
    hand = bench.usable.copy()
    hand.update(bought)
    crafted: set[str] = set()
    followed: Counter[Offer] = Counter()
    steps = []
    for move, times in actions:
        steps.append(judge(bench, move, hand, times))
        hand.update(steps[-1].change)
        if isinstance(move, Follow):
            followed[move.offer] += times
            within_the_limit(bench, move.offer, followed[move.offer])
        elif isinstance(move, Move):
            _check_portent(bench, move, times, first=move.formula not in crafted)
            crafted.add(move.formula)
        elif crafted or followed:
            raise Foul(f"{move.item} is not there to break before the crafting starts")
    return Played(steps, hand)


def _check_portent(bench: Bench, move: Move, times: int, first: bool) -> None:
    if first and move.formula in bench.saved:
        if times > 1 or move.portent not in bench.portents(bench.saved[move.formula]):
            raise Foul(f"the first {move.formula}, and only the first, takes its saved portent")
    elif move.portent:
        raise Foul("a plan counts on no portent that has not been rolled")
