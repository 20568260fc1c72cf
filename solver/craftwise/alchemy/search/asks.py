"""What the search is asked: a shelf of weighted pieces, and things to make from it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from craftwise.alchemy.bench import Feats
from craftwise.alchemy.items import Book, Formula, Values
from craftwise.alchemy.portents import Effect


class Lot(NamedTuple):
    """Pieces that are alike in every way. The search minimises the total weight of those that it takes."""

    weight: int
    material: str
    pieces: int
    values: Values


class Shelf:
    """The lots, lightest first. One material may be in several, such as one's own and the borrowed."""

    def __init__(self, lots: Iterable[Lot], kept_weight: int = 0) -> None:
        self.lots = sorted(lot for lot in lots if lot.pieces > 0)
        self.kept_weight = kept_weight
        """What a piece weighs when the portent keeps it."""

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """Where each material's lots are."""
        places: dict[str, list[int]] = {}
        for place, lot in enumerate(self.lots):
            places.setdefault(lot.material, []).append(place)
        return places

    def count(self, material: str) -> int:
        return sum(self.lots[place].pieces for place in self.places.get(material, ()))

    def lightest(self, material: str, count: int) -> dict[int, int]:
        """How many pieces each of the material's lots gives toward `count`."""
        taken = {}
        for place in self.places.get(material, ()):
            taken[place] = min(count, self.lots[place].pieces)
            count -= taken[place]
        return taken


class Ask(NamedTuple):
    """A formula, or a variation on one that some piece of advice wants tried."""

    needs: Values
    capacity: int
    musts: tuple[tuple[str, int], ...] = ()
    """Pieces from the shelf that must be among those used: the core, and any that the player insists on."""
    caps: tuple[tuple[str, int], ...] = ()
    """The most that may be used of these materials."""
    gift: Values | None = None
    """A weightless piece from nowhere, which must be used."""
    extra_slots: int = 0
    tools: tuple[tuple[str, ...], ...] = ()
    """For each tool, the materials that would serve. A piece of one must stay on the shelf."""

    @classmethod
    def making(cls, book: Book, name: str, insist: Mapping[str, int] | None = None) -> Ask:
        formula = book.formulas[name]
        ask = cls.of(formula, insist)
        return (
            ask._replace(tools=tuple(tuple(book.members(tool)) for tool in formula.tools))
            if formula.tools
            else ask
        )

    @classmethod
    def of(cls, formula: Formula, insist: Mapping[str, int] | None = None) -> Ask:
        """As `making`, for a caller who sees to the tools."""
        musts = ({formula.core: 1} if formula.core else {}) | dict(insist or {})
        return cls(formula.needs, formula.capacity, tuple(musts.items()))

    def most_pieces(self, effect: Effect, feats: Feats) -> int:
        return effect.slots(self.capacity) + self.extra_slots + feats.capacity + sum(feats.slots)

    def candidates(self, tool: Iterable[str], shelf: Shelf) -> list[str]:
        """The materials worth trying as this tool: those held, or just one that the craft has no use for."""
        held, musts = [name for name in tool if name in shelf.places], dict(self.musts)
        for name in held:
            if name not in musts and not any(map(min, shelf.lots[shelf.places[name][0]].values, self.needs)):
                return [name]
        return held


Placement = dict[tuple[int, int | None], int]
"""How many pieces of each lot count for each element. The gift is lot `GIFT`."""
GIFT = -1
