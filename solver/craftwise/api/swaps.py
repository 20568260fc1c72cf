"""Choosing a craft's pieces by hand: swapping one for another, and protecting a material."""

import random
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.referee import Foul, Move, referee
from craftwise.alchemy.solve import SolveAnswer
from craftwise.api.alchemy import solve
from craftwise.api.requests import Faces, PortentDice, Request, Words, takes
from craftwise.dice.pools import throw

MOST_OFFERED = 6


class Choose(Request):
    """Choices outlive the bags and dice that they were made for, so one that no longer applies lapses."""

    formula: str
    dice: PortentDice | None = None
    category: str | None = None
    protect: Words = ()
    picked: Words = ()
    """The whole craft, one name for each piece."""
    full_moon: bool = False
    rerolled: Faces = ()


@dataclass(frozen=True)
class Swap:
    material: str
    cost: Cost
    pieces: list[str]
    """The whole craft after the swap, one name for each piece."""


Swaps = dict[tuple[str, str], list[Swap]]
"""By each piece's material and element, the cheapest first. The referee has passed every one."""


@dataclass(frozen=True)
class HandPicked:
    answer: SolveAnswer
    cheapest: SolveAnswer
    """With no piece picked. It has the other categories, the runners-up and the rerolls."""
    category: str | None
    protect: list[str]
    swaps: Swaps
    pick_lapsed: bool
    """Pieces were picked, and no longer make it."""
    fails_by_protection: bool


@takes(Choose)
def choose(bench: Bench, request: Choose) -> HandPicked:
    """The craft that keeps closest to the pieces picked, and what could stand in for each of its pieces."""
    name, dice = request.formula, request.dice
    allowed = [each.category for each in bench.portents(dice)] if dice else []
    category = request.category if request.category in allowed else None
    protect = [each for each in dict.fromkeys(request.protect) if each in bench.book.items]
    cheapest = solve(
        bench,
        name,
        dice,
        category=category,
        protect=protect,
        full_moon=request.full_moon,
        rerolled=request.rerolled,
    )

    def unprotected() -> SolveAnswer:
        return solve(bench, name, dice, category=category, advice=False)

    picked, chosen = Counter(request.picked if dice else ()), None
    wanted = Counter({each: count for each, count in picked.items() if each not in protect})
    if picked and wanted == picked and picked <= bench.usable:
        chosen = solve(bench, name, dice, category=category, exactly=picked)
    elif picked and wanted <= bench.usable:
        # A picked piece has since been protected. The others stay if they can, or else those swapped in.
        usual = unprotected().move
        for insist in (wanted, wanted - (usual.used if usual else Counter())):
            chosen = solve(bench, name, dice, category=category, protect=protect, insist=insist, runners_up=0)
            if chosen.works:
                break
    answer = chosen if chosen and chosen.works else cheapest
    return HandPicked(
        answer=answer,
        cheapest=cheapest,
        category=category,
        protect=protect,
        swaps=_swaps(bench, answer.move, protect) if isinstance(answer.move, Move) and dice else {},
        pick_lapsed=bool(picked and cheapest.works) and answer is cheapest,
        fails_by_protection=bool(protect and answer.works is False and unprotected().works),
    )


def trial_roll(incense: bool) -> tuple[int, ...]:
    """Dice to try a craft with, where there is no campaign to save them in."""
    return throw(4 if incense else 3, 6, random.Random())


def _swaps(bench: Bench, move: Move, protect: Collection[str]) -> Swaps:
    spare = sorted(
        (name for name in bench.usable - move.used if name not in protect),
        key=lambda name: (bench.book.costs[name], name),
    )
    return {
        (material, bench.book.elements[element]): list(
            islice(_stand_ins(bench, move, material, element, spare), MOST_OFFERED)
        )
        for material, element in move.pieces
        if element is not None
    }


def _stand_ins(bench: Bench, move: Move, material: str, element: int, spare: list[str]) -> Iterator[Swap]:
    rest = Counter(move.pieces) - Counter([(material, element)])
    for other in spare:
        if other != material and bench.book.items[other].values[element]:
            swapped = replace(move, pieces=rest + Counter([(other, element)]), kept=None)
            try:
                referee(bench, swapped)
            except Foul:
                continue
            yield Swap(other, as_cost(bench.book.costs[other]), list(swapped.used.elements()))
