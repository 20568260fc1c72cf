"""Asks and effects, reduced to plain cases: so much of each element, from at most so many pieces.

An ask has *starts*: one for each way to place the pieces that it must use, and to set its tools aside.
An effect has *variants*: one for each way to use it. A *case* is a start under a variant.

Take [4 Earth, 6 Metal], Capacity 3, with a core of [4 Earth, 4 Metal], under High Straight.
One start counts the core as Earth, and one variant doubles Metal. That case is: 3 Metal, from 2 pieces.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product
from math import prod
from typing import NamedTuple

import numpy as np

from craftwise.alchemy.bench import Feats
from craftwise.alchemy.portents import Effect
from craftwise.alchemy.search.arrays import Flags, Ints, zeros
from craftwise.alchemy.search.asks import GIFT, Ask, Shelf

DOUBLED, KEPT = 1, 2
"""The bits of a *perk*: one of the pieces that are found for an element counts double, or is kept."""
_NONE = -1
_MOST_STARTS = 200

Placed = tuple[tuple[int, int | None], ...]
"""The lot and the element of each piece."""


class Variant(NamedTuple):
    """A *placed* piece is one of the start's. A *found* piece is one that the tables are yet to find."""

    adds: tuple[int, ...]
    slots_times: int
    extra_slots: int
    doubled_element: int
    doubled_placed: int
    """The element whose largest placed piece counts double, or `_NONE`."""
    doubled_found: int
    keeps_placed: bool
    kept_found: int
    """The element one of whose found pieces is kept, or `_NONE`."""


@cache
def variants_of(effect: Effect) -> frozenset[Variant]:
    """Every use of the effect, and every part use, since a variant is skipped where any of it is wasted."""
    spreads = [
        Counter(elements)
        for sixes in range(effect.adds_anywhere + 1)
        for elements in combinations_with_replacement(range(5), sixes)
    ]
    bonuses = [
        tuple(adds[e] + spread[e] for e in range(5))
        for adds in product(*({0, amount} for amount in effect.adds))
        for spread in spreads
    ]
    elements, doublings, keepings = [_NONE], [(_NONE, _NONE)], [(False, _NONE)]
    if effect.doubles_element:
        elements += range(5)
    if effect.doubles_piece:
        doublings += [(e, _NONE) for e in range(5)] + [(_NONE, e) for e in range(5)]
    if effect.keeps_piece:
        keepings += [(True, _NONE)] + [(False, e) for e in range(5)]
    return frozenset(
        Variant(adds, effect.slots_times, effect.extra_slots, element, *doubling, *keeping)
        for adds, element, doubling, keeping in product(bonuses, elements, doublings, keepings)
    )


class Start(NamedTuple):
    ask: int
    placed: Placed
    taken: dict[int, int]
    """By lot: the pieces that are placed, protected or tools, and so not there for the rest of the craft."""


class _TooManyStarts(Exception):
    pass


def _starts(number: int, ask: Ask, shelf: Shelf, feats: Feats) -> list[Start]:
    if not (ask.musts or ask.caps or ask.tools) and ask.gift is None:
        return [Start(number, (), {})]
    starts: list[Start] = []
    for caps in _tools_set_aside(ask, shelf):
        taken = {
            lot: shelf.lots[lot].pieces - allowed
            for material, cap in caps.items()
            for lot, allowed in shelf.lightest(material, cap).items()
        }
        if any(min(shelf.count(name), caps.get(name, count)) < count for name, count in ask.musts):
            continue
        musts = {} if ask.gift is None else {GIFT: 1}
        for material, count in ask.musts:
            for lot, pieces in shelf.lightest(material, count).items():
                taken[lot], musts[lot] = taken.get(lot, 0) + pieces, pieces
        starts += (Start(number, placed, taken) for placed in _placings(musts, ask, shelf, feats))
    return starts


def _tools_set_aside(ask: Ask, shelf: Shelf) -> Iterator[dict[str, int]]:
    """The ask's caps, with one piece held back for each tool, for each choice of those pieces."""
    choices = [ask.candidates(tool, shelf) for tool in ask.tools]
    if prod(map(len, choices)) > _MOST_STARTS:
        raise _TooManyStarts
    for tools in product(*choices):
        caps = dict(ask.caps)
        for tool in tools:
            caps[tool] = min(caps.get(tool, shelf.count(tool)), shelf.count(tool) - 1)
        yield caps


def _placings(musts: dict[int, int], ask: Ask, shelf: Shelf, feats: Feats) -> list[Placed]:
    """Every choice of elements for so many pieces of each lot."""
    placings: list[Placed] = [()]
    for lot, pieces in musts.items():
        values = _values(lot, ask, shelf)
        own = [e for e in range(5) if values[e]]
        worthwhile = [e for e in own if ask.needs[e] or feats.slots[e]]
        elements: Sequence[int | None] = worthwhile or own[:1] or [None]
        if len(placings) * len(elements) ** min(pieces, 8) > _MOST_STARTS or pieces > _MOST_STARTS:
            raise _TooManyStarts
        choices = list(combinations_with_replacement(elements, pieces))
        placings = [(*placed, *((lot, e) for e in choice)) for placed in placings for choice in choices]
    return placings


def _values(lot: int, ask: Ask, shelf: Shelf) -> Sequence[int]:
    return ask.gift if lot == GIFT and ask.gift is not None else shelf.lots[lot].values


class _StartTotals:
    """What the starts' placed pieces come to."""

    def __init__(self, starts: Sequence[Start], asks: Sequence[Ask], shelf: Shelf) -> None:
        self.given, self.largest, self.counted = zeros(3, len(starts), 5)
        """[start, element]: the pieces' sum, the largest of them, and their number."""
        self.pieces, self.weight, self.saving = zeros(3, len(starts))
        """[start]; `saving` is by keeping the heaviest piece."""
        for number, start in enumerate(starts):
            for lot, element in start.placed:
                weight = shelf.kept_weight if lot == GIFT else shelf.lots[lot].weight
                self.pieces[number] += 1
                self.weight[number] += weight
                self.saving[number] = max(self.saving[number], weight - shelf.kept_weight)
                if element is not None:
                    value = _values(lot, asks[start.ask], shelf)[element]
                    self.given[number, element] += value
                    self.largest[number, element] = max(self.largest[number, element], value)
                    self.counted[number, element] += 1


class _VariantArrays:
    """The variants' fields: [variant] or, for those about elements, [variant, element]."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        def column(field: str) -> Ints:
            return np.array([getattr(variant, field) for variant in variants], dtype=np.int64)

        def chosen(field: str) -> Flags:
            return np.asarray(column(field)[:, None] == np.arange(5))

        self.adds, self.slots_times, self.extra_slots = map(column, ("adds", "slots_times", "extra_slots"))
        self.doubles_element, self.doubles_placed = chosen("doubled_element"), chosen("doubled_placed")
        self.keeps_placed = column("keeps_placed") > 0
        self.perk = DOUBLED * chosen("doubled_found") + KEPT * chosen("kept_found")
        self.helps = (self.adds > 0) | self.doubles_element | self.doubles_placed | (self.perk > 0)


def _covers(has: Flags, wants: Flags) -> Flags:
    """[start, variant]: whether the start has each of the elements that the variant wants."""
    bits = 1 << np.arange(5)
    return np.asarray((wants @ bits) & ~(has @ bits)[:, None] == 0)


@dataclass(frozen=True)
class Cases:
    """Each array is [case], but for `lacking`, `perk` and `feat_slots`, which are [case, element]."""

    starts: list[Start]
    too_many: list[int]
    """The asks that have no cases here because they have too many starts."""
    start: Ints
    ask: Ints
    variant: Ints
    lacking: Ints
    perk: Ints
    feat_slots: Ints
    slots: Ints
    weight: Ints
    """Of the pieces already placed."""


def cases_of(asks: Sequence[Ask], variants: Sequence[Variant], shelf: Shelf, feats: Feats) -> Cases:
    starts: list[Start] = []
    too_many = []
    for number, each in enumerate(asks):
        try:
            starts += _starts(number, each, shelf, feats)
        except _TooManyStarts:
            too_many.append(number)
    placed, uses = _StartTotals(starts, asks, shelf), _VariantArrays(variants)
    ask = np.array([start.ask for start in starts], dtype=np.int64)
    needs = np.array([each.needs for each in asks], dtype=np.int64).reshape(-1, 5)[ask] - feats.adds
    capacity = np.array([each.capacity for each in asks], dtype=np.int64)[ask]
    extra_slots = np.array([each.extra_slots for each in asks], dtype=np.int64)[ask] + feats.capacity

    in_feat_slots = np.minimum(placed.counted, feats.slots)
    gained_slots = extra_slots - placed.pieces + in_feat_slots.sum(axis=1)
    slots = capacity[:, None] * uses.slots_times + uses.extra_slots + gained_slots[:, None]
    helps_what_is_lacking = _covers(needs > placed.given, uses.helps)
    has_its_piece_to_double = _covers(placed.largest > 0, uses.doubles_placed)
    has_its_piece_to_keep = (placed.saving > 0)[:, None] | ~uses.keeps_placed
    fits = slots >= 0
    start, variant = np.nonzero(
        helps_what_is_lacking & has_its_piece_to_double & has_its_piece_to_keep & fits
    )

    wanted, halve = needs[start] - uses.adds[variant], uses.doubles_element[variant]
    wanted = (wanted + halve) >> halve  # A doubled element needs half as much, rounded up.
    given = placed.given[start] + placed.largest[start] * uses.doubles_placed[variant]
    return Cases(
        starts=starts,
        too_many=too_many,
        start=start,
        ask=ask[start],
        variant=variant,
        lacking=np.maximum(wanted - given, 0),
        perk=uses.perk[variant],
        feat_slots=(np.array(feats.slots) - in_feat_slots)[start],
        slots=slots[start, variant],
        weight=placed.weight[start] - placed.saving[start] * uses.keeps_placed[variant],
    )
