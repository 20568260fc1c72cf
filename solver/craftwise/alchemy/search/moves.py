"""From the bench to the search and back: costs and tie-breaks become weights, and placements become moves."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import gcd

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.portents import NO_HELP, Effect, Portent
from craftwise.alchemy.referee import Move
from craftwise.alchemy.search.asks import Ask, Lot, Placement, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.result import Result

_ROOM_FOR_TIES = 1 << 44


@dataclass(frozen=True)
class FoundMove(Result[Move]):
    bound: int = 0
    cost: int = 0
    """In ticks, as is `bound`."""

    @property
    def rank(self) -> tuple[bool, int, int]:
        """Ties go to fewer pieces; `min` then takes the category that is higher in the table."""
        return self.best is None, self.cost, sum(self.best.pieces.values()) if self.best else 0


def effect_of(portent: Portent | None) -> Effect:
    return portent.effect if portent else NO_HELP


def costed_shelf(bench: Bench, held: Mapping[str, int]) -> tuple[Shelf, int]:
    """A shelf whose weights are costs alone, and the ticks that a weight of 1 stands for."""
    items, costs = bench.book.items, bench.book.costs
    unit = gcd(*(costs[name] for name in held)) or 1
    return Shelf(
        Lot(costs[name] // unit, name, count, items[name].values) for name, count in held.items()
    ), unit


def weightless_shelf(bench: Bench, held: Mapping[str, int]) -> Shelf:
    """For asking only whether something can be done."""
    return Shelf(Lot(0, name, count, bench.book.items[name].values) for name, count in held.items())


def _ranked_shelf(bench: Bench, held: Mapping[str, int], slots: int, free: bool) -> tuple[Shelf, int, int]:
    """A shelf that weighs cost, then pieces, then borrowing; and one unit of cost, as a weight and in ticks.

    Each step up outweighs a whole craft of the step below. With 3 slots a loan weighs 1, a piece 4, and a
    unit of cost 16. If the portent is `free`, costs weigh nothing.
    """
    costed, unit = costed_shelf(bench, held)
    borrows = any(bench.usable[name] - bench.own[name] > 0 for name in held)
    dearest = costed.lots[-1].weight if costed.lots else 0
    piece = slots + 1 if borrows and dearest * (slots + 1) ** 2 < _ROOM_FOR_TIES else 1
    cost = piece * (slots + 1)
    lots = []
    for lot in costed.lots:
        weight = (0 if free else lot.weight * cost) + piece
        own = min(lot.pieces, bench.own[lot.material]) if piece > 1 else lot.pieces
        lots += [
            Lot(weight, lot.material, own, lot.values),
            Lot(weight + 1, lot.material, lot.pieces - own, lot.values),
        ]
    return Shelf(lots, kept_weight=piece), cost, unit


def move_of(
    bench: Bench, formula: str, portent: Portent | None, shelf: Shelf, placement: Placement | None
) -> Move | None:
    if placement is None:
        return None
    pieces: Counter[tuple[str, int | None]] = Counter()
    for (lot, element), count in placement.items():
        pieces[shelf.lots[lot].material, element] += count
    dearest = max(sorted(name for name, _ in pieces), key=bench.book.costs.__getitem__, default=None)
    return Move(formula, dict(pieces), portent, dearest if effect_of(portent).keeps_piece else None)


def best_moves(
    bench: Bench,
    asks: Sequence[tuple[str, Ask]],
    portents: Sequence[Portent | None],
    held: Mapping[str, int],
    deadline: Deadline,
) -> list[list[FoundMove]]:
    """For each formula and ask, the best move under each portent."""
    if not asks:
        return []
    found: list[dict[int, FoundMove]] = [{} for _ in asks]
    for free in (False, True):
        some = [(place, each) for place, each in enumerate(portents) if effect_of(each).keeps_all == free]
        if not some:
            continue
        groups = tuple((effect_of(portent),) for _, portent in some)
        slots = max(ask.most_pieces(effect, bench.feats) for _, ask in asks for (effect,) in groups)
        shelf, cost, unit = _ranked_shelf(bench, held, slots, free)
        search = Search(shelf, bench.feats, [ask for _, ask in asks], groups, deadline)
        for number, (formula, _) in enumerate(asks):
            for group, (place, portent) in enumerate(some):
                weight, bound = int(search.weight[number, group]), int(search.bound[number, group])
                move = move_of(bench, formula, portent, shelf, search.placement(number, group))
                found[number][place] = FoundMove(
                    move, bound == weight, bound=bound // cost * unit, cost=weight // cost * unit
                )
    return [[each[place] for place in range(len(portents))] for each in found]


def best_of(options: Sequence[FoundMove]) -> FoundMove:
    """The best of one ask's moves. It is proven if no option that was cut short could beat it."""
    if not options:
        return FoundMove(None, proven=True)
    best = min(options, key=lambda each: each.rank)
    bound = min(each.bound for each in options)
    proven = all(each.proven or (best.best is not None and each.bound > best.cost) for each in options)
    return replace(best, proven=proven, bound=bound)
