"""Asks and effects, reduced to plain cases: so much of each element, from at most so many pieces.

An effect has *variants*, one for each way to use it (which element a six goes to, and so on). An ask has
*starts*, one for each way to place the pieces that it must use. A case is a start under a variant.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations_with_replacement, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise.alchemy.bench import Feats
from craftwise.alchemy.portents import Effect
from craftwise.alchemy.search.asks import GIFT, Ask, Shelf

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

DOUBLED, KEPT = 1, 2
"""Bits of a row's kind: one of the pieces for this element counts double, or is kept."""
_NOWHERE = -1
_MOST_STARTS = 200


class Variant(NamedTuple):
    adds: tuple[int, ...]
    slots_times: int
    extra_slots: int
    doubled_element: int
    doubled_piece: int
    """The element whose piece is doubled; plus 5 if that is a piece of the start."""
    kept_piece: int
    """The element whose piece is kept; 5 for a piece of the start."""


@cache
def variants_of(effect: Effect) -> frozenset[Variant]:
    """Every use of the effect, and every part use, since a variant is skipped where any of it is wasted."""
    spreads = [
        Counter(elements)
        for sixes in range(effect.adds_anywhere + 1)
        for elements in combinations_with_replacement(range(5), sixes)
    ]
    return frozenset(
        Variant(
            tuple(adds[e] + spread[e] for e in range(5)), effect.slots_times, effect.extra_slots, *choices
        )
        for adds in product(*({0, amount} for amount in effect.adds))
        for spread in spreads
        for choices in product(
            range(_NOWHERE, 5 * effect.doubles_element),
            range(_NOWHERE, 10 * effect.doubles_piece),
            range(_NOWHERE, 6 * effect.keeps_piece),
        )
    )


class Start(NamedTuple):
    ask: int
    placed: tuple[tuple[int, int | None], ...]
    """The lot and the element of each piece."""
    taken: dict[int, int]
    """By lot: the pieces that are placed or protected, and so not there for the rest of the craft."""


def _starts(number: int, ask: Ask, shelf: Shelf, feats: Feats) -> list[Start] | None:
    """None where there are too many for the tables."""
    if not ask.musts and not ask.caps and ask.gift is None:
        return [Start(number, (), {})]
    caps, taken = dict(ask.caps), {}
    for material, cap in ask.caps:
        for place, allowed in shelf.lightest(material, cap).items():
            taken[place] = shelf.lots[place].pieces - allowed
    groups = [] if ask.gift is None else [(GIFT, ask.gift, 1)]
    for material, count in ask.musts:
        drawn = shelf.lightest(material, count)
        if min(sum(drawn.values()), caps.get(material, count)) < count:
            return []
        for place, pieces in drawn.items():
            taken[place] = taken.get(place, 0) + pieces
            groups.append((place, shelf.lots[place].values, pieces))
    placings: list[tuple[tuple[int, int | None], ...]] = [()]
    for place, values, pieces in groups:
        elements: list[int | None] = [e for e in range(5) if values[e]] or [None]
        worthwhile = [e for e in elements if e is not None and (ask.needs[e] or feats.slots[e])] or elements[
            :1
        ]
        if len(placings) * len(worthwhile) ** min(pieces, 8) > _MOST_STARTS or pieces > _MOST_STARTS:
            return None
        choices = list(combinations_with_replacement(worthwhile, pieces))
        placings = [(*placed, *((place, e) for e in choice)) for placed in placings for choice in choices]
    return [Start(number, placed, taken) for placed in placings]


@dataclass(frozen=True)
class Cases:
    starts: list[Start]
    too_many: list[int]
    """The asks that have no cases here because they have too many starts."""
    start: Ints
    ask: Ints
    variant: Ints
    lacking: Ints
    """By case and element, as are `kind` and `feat_slots`."""
    kind: Ints
    feat_slots: Ints
    slots: Ints
    weight: Ints
    """Of the pieces already placed."""


def cases_of(asks: Sequence[Ask], variants: Sequence[Variant], shelf: Shelf, feats: Feats) -> Cases:
    by_ask = [_starts(number, ask, shelf, feats) for number, ask in enumerate(asks)]
    starts = [start for each in by_ask for start in each or ()]
    given, largest, placed = np.zeros((3, len(starts), 5), dtype=np.int64)
    pieces, weight, saving = np.zeros((3, len(starts)), dtype=np.int64)
    for number, start in enumerate(starts):
        for place, element in start.placed:
            lot_weight = shelf.kept_weight if place == GIFT else shelf.lots[place].weight
            pieces[number] += 1
            weight[number] += lot_weight
            saving[number] = max(saving[number], lot_weight - shelf.kept_weight)
            if element is not None:
                value = ((asks[start.ask].gift if place == GIFT else None) or shelf.lots[place].values)[
                    element
                ]
                given[number, element] += value
                largest[number, element] = max(largest[number, element], value)
                placed[number, element] += 1
    ask = np.array([start.ask for start in starts], dtype=np.int64)
    stated = np.array(
        [(*each.needs, each.capacity, each.extra_slots) for each in asks], dtype=np.int64
    ).reshape(-1, 7)[ask]
    needs, capacity, extra_slots = stated[:, :5] - feats.adds, stated[:, 5], stated[:, 6]
    in_feat_slots = np.minimum(placed, feats.slots)

    adds = np.array([variant.adds for variant in variants])
    times, extra, halved, doubled, kept = np.array([variant[1:] for variant in variants]).T
    elements, bits = np.arange(5), 1 << np.arange(5)
    halves, doubles_placed = halved[:, None] == elements, doubled[:, None] == elements + 5
    kind = DOUBLED * (doubled[:, None] == elements) + KEPT * (kept[:, None] == elements)
    touches = ((adds > 0) | halves | (kind > 0) | doubles_placed) @ bits + 32 * (doubles_placed @ bits)
    touches += 1024 * (kept == 5)
    offers = (needs > given) @ bits + 32 * ((largest > 0) @ bits) + 1024 * (saving > 0)
    slots = capacity[:, None] * times + extra + (extra_slots - pieces + in_feat_slots.sum(axis=1))[:, None]
    s, v = np.nonzero((touches & ~offers[:, None] == 0) & (slots >= 0))

    lacking = needs[s] - adds[v]
    lacking = (lacking + halves[v] >> halves[v]) - given[s] - largest[s] * doubles_placed[v]
    return Cases(
        starts=starts,
        too_many=[number for number, each in enumerate(by_ask) if each is None],
        start=s,
        ask=ask[s],
        variant=v,
        lacking=np.maximum(lacking, 0),
        kind=kind[v],
        feat_slots=(np.array(feats.slots) - in_feat_slots)[s],
        slots=slots[s, v],
        weight=weight[s] - saving[s] * (kept[v] == 5),
    )
