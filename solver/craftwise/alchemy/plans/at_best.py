"""What could be crafted at best: if things could be both broken and kept, and crafted pieces were plenty.

No plan has a richer stock than that, so a formula that fails here is out of every plan's reach.
"""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import NamedTuple

from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.plans.scope import Prospects, salvage, saved_portents, wholes_first
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import Move
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import effect_of, move_of
from craftwise.optimise.deadline import Deadline

_IN_THE_BAG, _BROKEN_OUT, _CRAFTED = 1, 256, 4096
"""The trouble that a piece is. A crafted one is that much trouble for each craft that it is deep."""
_WORK_A_SEARCH, _WORK_A_LOT, _WORK_AN_ASK = 2, 1 / 150, 1 / 20
_MOST_FOR_STRENGTH = 32
"""A piece's values are added to its trouble, which leaves the stronger ones for a plan's other crafts."""


class BestMoves(NamedTuple):
    moves: dict[str, Move]
    unknown: set[str]
    """Where the work ran out."""


class Hopes(NamedTuple):
    """For one formula: the portents that are not ruled out, and the move under each."""

    possible: list[Portent]
    move_under: Callable[[Portent], Move | None]


class AtBest:
    def __init__(self, prospects: Prospects, work: Work, deadline: Deadline) -> None:
        self.bench, self.work, self._deadline = prospects.bench, work, deadline
        self.wholes = wholes_first(self.bench)
        offers = [task for task in prospects.times if not isinstance(task, str)]
        self.by_recipe = {name: prospects.pieces[name] for offer in offers for name in offer.recipe.gives}
        """The most that recipes and trades could give."""
        self._supply = prospects.supply
        self._last_cores: dict[str, list[str]] = {}
        """For each core of which there will only ever be one piece, the formulas that would use it up."""
        for name, formula in self.bench.formulas.items():
            core = formula.core
            if (
                core
                and prospects.pieces[core] == 1
                and name not in self.bench.saved
                and name not in self.by_recipe
            ):
                self._last_cores.setdefault(core, []).append(name)

    def feeders(self, feeders: set[str], bag: Counter[str]) -> tuple[BestMoves, dict[str, int]]:
        """Round by round, each using what those before it crafted; and the round that may craft each."""
        found, depths = BestMoves({}, set()), dict[str, int]()
        while waiting := feeders - depths.keys():
            moves, unknown = self.crafts(waiting, bag, depths)
            if not (moves or unknown):
                break
            found.moves.update(moves)
            found.unknown.update(unknown)
            depths |= dict.fromkeys([*moves, *unknown], max(depths.values(), default=0) + 1)
        return found, depths

    def crafts(self, formulas: Collection[str], bag: Counter[str], depths: Mapping[str, int]) -> BestMoves:
        """The move with the least trouble for each formula, if the items in `depths` can be crafted."""
        bench = self.bench
        alike: dict[tuple[Portent | None, ...], list[str]] = {}
        for name in sorted(formulas):
            alike.setdefault(tuple(saved_portents(bench, name)) or (None,), []).append(name)
        a_search = _WORK_A_SEARCH + _WORK_A_LOT * (len(bag) + len(depths))
        if not self.work.affords(a_search * len(alike) + _WORK_AN_ASK * len(formulas)):
            return BestMoves({}, set(formulas))

        found, shelf = BestMoves({}, set()), self._shelf(bag, depths)
        for portents, names in alike.items():
            search = self._search(shelf, names, portents)
            bests, bounds = search.weight.argmin(axis=1).tolist(), search.bound.min(axis=1).tolist()
            for number, (name, best, bound) in enumerate(zip(names, bests, bounds, strict=True)):
                if move := move_of(bench, name, portents[best], shelf, search.placement(number, best)):
                    found.moves[name] = move
                elif bound < NEVER:
                    found.unknown.add(name)
        return found

    def hopes(
        self,
        formulas: Sequence[str],
        portents: Sequence[Portent],
        bag: Counter[str],
        depths: Mapping[str, int],
    ) -> dict[str, Hopes]:
        """Each formula under each of the portents. The moves are worked out only as they are asked for."""
        if not self.work.affords(_WORK_A_SEARCH + 2 * _WORK_AN_ASK * len(formulas)):
            return {name: Hopes(list(portents), dict.fromkeys(portents).get) for name in formulas}
        shelf = self._shelf(bag, depths)
        search = self._search(shelf, formulas, portents)

        def move_under(number: int, portent: Portent) -> Move | None:
            placement = search.placement(number, portents.index(portent))
            return move_of(self.bench, formulas[number], portent, shelf, placement)

        return {
            name: Hopes(list(compress(portents, possible)), partial(move_under, number))
            for number, (name, possible) in enumerate(
                zip(formulas, (search.bound < NEVER).tolist(), strict=True)
            )
        }

    def _shelf(self, bag: Counter[str], depths: Mapping[str, int]) -> Shelf:
        items, deepest = self.bench.book.items, 1 + max(depths.values(), default=0)
        lots = [(_IN_THE_BAG, *each) for each in bag.items()]
        lots += [(_BROKEN_OUT, *each) for each in (salvage(self.bench, bag, self.wholes) - bag).items()]
        lots += [(_CRAFTED * depth, name, MAX_COUNT) for name, depth in depths.items()]
        lots += [(_CRAFTED * deepest, name, min(count, MAX_COUNT)) for name, count in self.by_recipe.items()]
        return Shelf(
            Lot(trouble + min(sum(items[name].values), _MOST_FOR_STRENGTH), name, count, items[name].values)
            for trouble, name, count in lots
        )

    def _ask(self, name: str) -> Ask:
        """No piece is crafted from the last core, as the formula needs that itself."""
        book = self.bench.book
        rivals = [each for each in self._last_cores.get(book.formulas[name].core or "", ()) if each != name]
        caps = tuple((each, self._supply[each]) for each in rivals if any(book.items[each].values))
        return Ask.making(book, name)._replace(caps=caps)

    def _search(self, shelf: Shelf, formulas: Sequence[str], portents: Sequence[Portent | None]) -> Search:
        groups = tuple((replace(effect_of(portent), keeps_piece=False),) for portent in portents)
        asks = [self._ask(name) for name in formulas]
        return Search(shelf, self.bench.feats, asks, groups, self._deadline.share(0.5))
