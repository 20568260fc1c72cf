"""What could stand in for each piece of a craft. The referee passes every one that is offered."""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.referee import Foul, Move, referee

MOST_OFFERED = 6


@dataclass(frozen=True)
class Swap:
    material: str
    cost: Cost
    pieces: list[str]
    """The whole craft after the swap, one name for each piece."""


def swaps(bench: Bench, move: Move, protect: Collection[str]) -> dict[tuple[str, str | None], list[Swap]]:
    """By each piece's material and element, the cheapest first."""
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
