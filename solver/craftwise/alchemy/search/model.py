"""One craft as a CP-SAT model, with one function for each rule. It covers every case."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from craftwise.alchemy.bench import Feats
from craftwise.alchemy.portents import Effect
from craftwise.alchemy.search.asks import GIFT, Ask, Lot, Placement, Shelf
from craftwise.optimise import cp_sat

if TYPE_CHECKING:
    from craftwise.optimise.cp_sat import Model, Sum, Variable
    from craftwise.optimise.solution import Solution


@dataclass
class CraftModel:
    """The variables of one craft within `model`, which may hold other crafts too."""

    model: Model
    lots: dict[int, Lot]
    ask: Ask
    feats: Feats
    effect: Effect
    uses: dict[int, dict[int | None, Variable]] = field(default_factory=dict)
    """By lot and element: how many of its pieces count for that element."""
    kept: dict[int, Variable] = field(default_factory=dict)
    """By lot: whether the piece that the portent keeps is one of these."""
    sixes: list[Variable] = field(default_factory=list)
    """What each element gets of a bonus that may go anywhere."""

    def used(self, place: int) -> Sum:
        return sum(self.uses[place].values())

    def counted_as(self, element: int) -> dict[int, Variable]:
        return {place: uses[element] for place, uses in self.uses.items() if element in uses}

    def weight(self, kept_weight: int = 0) -> Sum:
        terms = [(use, self.lots[place].weight) for place, uses in self.uses.items() for use in uses.values()]
        terms += [(kept, kept_weight - self.lots[place].weight) for place, kept in self.kept.items()]
        return cp_sat.weighted([variable for variable, _ in terms], [weight for _, weight in terms])

    def placement(self, solution: Solution) -> Placement:
        return {
            (place, element): solution[use]
            for place, uses in self.uses.items()
            for element, use in uses.items()
            if solution[use]
        }


def add_craft(
    model: Model, shelf: Shelf, ask: Ask, feats: Feats, effect: Effect, useful: Container[int] | None = None
) -> CraftModel:
    """Add one craft to `model`. `useful` narrows the lots that are tried, beyond those that must be used."""
    musts = dict(ask.musts)
    lots = {
        place: lot
        for place, lot in enumerate(shelf.lots)
        if useful is None or place in useful or lot.material in musts
    }
    if ask.gift is not None:
        lots[GIFT] = Lot(shelf.kept_weight, "", 1, ask.gift)
    craft = CraftModel(model, lots, ask, feats, effect)
    each_piece_counts_for_one_element(craft)
    the_core_is_one_of_the_pieces(craft, shelf)
    protected_pieces_stay(craft, shelf)
    a_tool_is_not_one_of_the_pieces(craft, shelf)
    each_piece_takes_a_slot(craft)
    needs_are_minimums(craft)
    one_piece_may_be_kept(craft)
    return craft


def each_piece_counts_for_one_element(craft: CraftModel) -> None:
    slots = craft.ask.most_pieces(craft.effect, craft.feats)
    musts = dict(craft.ask.musts)
    for place, lot in craft.lots.items():
        elements: list[int | None]
        if lot.material in musts or place == GIFT:
            elements = [element for element in range(5) if lot.values[element]] or [None]
        else:
            elements = [element for element in range(5) if lot.values[element] and craft.ask.needs[element]]
        if elements:
            most = min(lot.pieces, slots)
            craft.uses[place] = {element: craft.model.new_int_var(0, most, "") for element in elements}
            if len(elements) > 1:
                craft.model.add(craft.used(place) <= most)


def the_core_is_one_of_the_pieces(craft: CraftModel, shelf: Shelf) -> None:
    """And so is any other piece that must be used."""
    for material, count in craft.ask.musts:
        craft.model.add(sum(craft.used(place) for place in shelf.places.get(material, ())) >= count)
    if GIFT in craft.uses:
        craft.model.add(craft.used(GIFT) == 1)


def protected_pieces_stay(craft: CraftModel, shelf: Shelf) -> None:
    for material, cap in craft.ask.caps:
        places = [place for place in shelf.places.get(material, ()) if place in craft.uses]
        craft.model.add(sum(craft.used(place) for place in places) <= cap)


def a_tool_is_not_one_of_the_pieces(craft: CraftModel, shelf: Shelf) -> None:
    for tool in craft.ask.tools:
        places = [place for name in tool for place in shelf.places.get(name, ()) if place in craft.uses]
        craft.model.add(sum(craft.used(place) for place in places) < sum(map(shelf.count, tool)))


def each_piece_takes_a_slot(craft: CraftModel) -> None:
    """A feat's slot takes only a piece that counts for its element."""
    in_feat_slots = []
    for element, slots in enumerate(craft.feats.slots):
        if slots:
            in_feat_slots.append(craft.model.new_int_var(0, slots, ""))
            craft.model.add(in_feat_slots[-1] <= sum(craft.counted_as(element).values()))
    pieces = [use for uses in craft.uses.values() for use in uses.values()]
    slots = craft.ask.most_pieces(craft.effect, craft.feats) - sum(craft.feats.slots)
    craft.model.add(cp_sat.weighted(pieces, [1] * len(pieces)) - sum(in_feat_slots) <= slots)


def needs_are_minimums(craft: CraftModel) -> None:
    adds = [bonus + feat for bonus, feat in zip(craft.effect.adds, craft.feats.adds, strict=True)]
    lacking = {e: need - adds[e] for e, need in enumerate(craft.ask.needs) if need > adds[e]}
    given = {}
    for element, lack in lacking.items():
        uses = craft.counted_as(element)
        values = [min(lack, craft.lots[place].values[element]) for place in uses]
        given[element] = cp_sat.weighted(list(uses.values()), values)
    one_piece_may_count_double(craft, given)
    one_element_may_count_double(craft, given, lacking)
    each_six_goes_to_any_element(craft, given)
    for element, lack in lacking.items():
        craft.model.add(given[element] >= lack)


def one_piece_may_count_double(craft: CraftModel, given: dict[int, Sum]) -> None:
    if not craft.effect.doubles_piece:
        return
    choices = []
    for element in given:
        uses = craft.counted_as(element)
        doubled = [craft.model.new_bool_var("") for _ in uses]
        for chosen, use in zip(doubled, uses.values(), strict=True):
            craft.model.add(chosen <= use)
        given[element] += cp_sat.weighted(doubled, [craft.lots[place].values[element] for place in uses])
        choices += doubled
    craft.model.add_at_most_one(choices)


def one_element_may_count_double(craft: CraftModel, given: dict[int, Sum], lacking: dict[int, int]) -> None:
    if not craft.effect.doubles_element:
        return
    choices = []
    for element in given:
        most = (lacking[element] + 1) // 2
        chosen, again = craft.model.new_bool_var(""), craft.model.new_int_var(0, most, "")
        craft.model.add(again <= given[element])
        craft.model.add(again <= most * chosen)
        given[element] += again
        choices.append(chosen)
    craft.model.add_at_most_one(choices)


def each_six_goes_to_any_element(craft: CraftModel, given: dict[int, Sum]) -> None:
    if sixes := craft.effect.adds_anywhere:
        shares = {element: craft.model.new_int_var(0, sixes, "") for element in given}
        craft.sixes += shares.values()
        craft.model.add(sum(shares.values()) <= sixes)
        for element, share in shares.items():
            given[element] += share


def one_piece_may_be_kept(craft: CraftModel) -> None:
    if craft.effect.keeps_piece:
        for place in craft.uses:
            craft.kept[place] = craft.model.new_bool_var("")
            craft.model.add(craft.kept[place] <= craft.used(place))
        craft.model.add_at_most_one(craft.kept.values())
