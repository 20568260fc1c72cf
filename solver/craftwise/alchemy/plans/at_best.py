"""What could be crafted at best: if things could be both broken and kept, and crafted pieces were plenty.

No plan has a richer stock than that, so a formula that fails here is out of every plan's reach.
"""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.plans.effort import Effort
from craftwise.alchemy.plans.scope import salvage, saved_portents, wholes_first
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import Move
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import effect_of, move_of

_IN_THE_BAG, _BROKEN_OUT, _CRAFTED = 1, 256, 4096
"""The trouble that a piece is. A crafted one is that much trouble for each craft that it is deep."""
_MOST_FOR_STRENGTH = 32
"""A piece's values are added to its trouble, which leaves the stronger ones for a plan's other crafts."""


class Makeable(NamedTuple):
    moves: dict[str, Move]
    unknown: set[str]
    """Where the effort ran out."""


class AtBest:
    def __init__(self, bench: Bench, effort: Effort) -> None:
        self.bench, self.effort, self.wholes = bench, effort, wholes_first(bench)

    def feeders(self, feeders: set[str], bag: Counter[str]) -> tuple[Makeable, dict[str, int]]:
        """Round by round, each using what those before it crafted; and the round that may craft each."""
        found, depths = Makeable({}, set()), dict[str, int]()
        while waiting := feeders - depths.keys():
            moves, unknown = self.crafts(waiting, bag, depths)
            if not (moves or unknown):
                break
            found.moves.update(moves)
            found.unknown.update(unknown)
            depths |= dict.fromkeys([*moves, *unknown], max(depths.values(), default=0) + 1)
        return found, depths

    def crafts(self, formulas: Collection[str], bag: Counter[str], depths: Mapping[str, int]) -> Makeable:
        """The move with the least trouble for each formula, if the items in `depths` can be crafted."""
        bench, items = self.bench, self.bench.book.items
        alike: dict[tuple[Portent | None, ...], list[str]] = {}
        for name in sorted(formulas):
            alike.setdefault(tuple(saved_portents(bench, name)) or (None,), []).append(name)
        if not self.effort.allows(len(alike) * (2 + (len(bag) + len(depths)) / 150) + len(formulas) / 20):
            return Makeable({}, set(formulas))

        lots = [(_IN_THE_BAG, *each) for each in bag.items()]
        lots += [(_BROKEN_OUT, *each) for each in (salvage(bench, bag, self.wholes) - bag).items()]
        lots += [(_CRAFTED * depth, name, MAX_COUNT) for name, depth in depths.items()]
        shelf = Shelf(
            Lot(trouble + min(sum(items[name].values), _MOST_FOR_STRENGTH), name, count, items[name].values)
            for trouble, name, count in lots
        )
        found = Makeable({}, set())
        for portents, names in alike.items():
            groups = tuple((replace(effect_of(portent), keeps_piece=False),) for portent in portents)
            asks = [Ask.of(bench.formulas[name]) for name in names]
            search = Search(shelf, bench.feats, asks, groups, self.effort.deadline.share(0.5))
            bests, bounds = search.weight.argmin(axis=1).tolist(), search.bound.min(axis=1).tolist()
            for number, (name, best, bound) in enumerate(zip(names, bests, bounds, strict=True)):
                if (placement := search.placement(number, best)) is not None:
                    found.moves[name] = move_of(bench, name, portents[best], shelf, placement)
                elif bound < NEVER:
                    found.unknown.add(name)
        return found
