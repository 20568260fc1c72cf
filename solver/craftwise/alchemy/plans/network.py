"""Every way to fill a craft, as an arc-flow network whose size does not depend on the number of copies.

A *want* is something to be met, and each of its *ways* is a handful of smaller wants. An *arc* is a want with
one of its ways. For a Shovel, [1 Wood, 3 Metal] in 3 slots:

    CraftJob    Shovel                       →  its core, if it had one, and a Fill
    Fill   1 Wood and 3 Metal in 3      →  Cover 1 Wood in 1, and Cover 3 Metal in 2
    Cover  3 Metal in 2                 →  Grade 2 Metal, and Cover 1 Metal in 1

The network speaks of element values alone. Which material is each `Grade` is settled once for all crafts.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement
from typing import NamedTuple

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_VALUE
from craftwise.alchemy.portents import NO_HELP, Portent

FEW_SLOTS = 7
"""With more, one path for each handful of pieces takes more arcs than it spares the solver."""


@dataclass(frozen=True, eq=False)
class Grade:
    """A piece of this value for this element, or a core. `row` balances what is wanted and supplied."""

    row: int
    element: int | None
    value: int
    supplies: Mapping[int, str]
    """The model's column for each material that can fill it."""


@dataclass(eq=False)
class Tray:
    """The pieces that some crafts draw on together."""

    grades: list[list[Grade]] = field(default_factory=lambda: [[] for _ in range(5)])
    """For each element, from the largest value down."""
    cores: dict[str, list[Grade]] = field(default_factory=dict)
    """One for each element that the core can count for."""
    largest_need: list[int] = field(default_factory=lambda: [0] * 5)
    shares: dict[Fill, list[Way]] = field(default_factory=dict)
    """The ways of each `Fill` so far, as every round of pricing asks for them again."""


@dataclass(frozen=True, eq=False)
class CraftJob:
    """Some crafts of one formula under one portent. `column` counts them, and `row` has each one filled."""

    formula: str
    portent: Portent | None
    column: int
    row: int
    ways: Sequence[Way]
    copies: Sequence[Mapping[int, Sequence[Grade]]] = ()
    """In place of `ways`, if each craft has its own assignment."""


class Cover(NamedTuple):
    tray: Tray
    element: int
    need: int
    slots: int
    largest: int = MAX_VALUE
    """Pieces are taken from the largest down, so that each handful has one path."""


class Need(NamedTuple):
    element: int
    amount: int
    own_slots: int
    """Those that only this element may use."""


class Fill(NamedTuple):
    tray: Tray
    needs: tuple[Need, ...]
    slots: int


Want = CraftJob | Fill | Cover | Grade
Way = tuple[Want, ...]
Arc = tuple[Want, Way]
Flows = Mapping[Want, Counter[Way]]
"""How many times each want is met in each way."""


def _ceil(amount: int, each: int) -> int:
    return -(-amount // each)


def _fewest_pieces(tray: Tray, element: int, need: int) -> int:
    return _ceil(need, tray.grades[element][0].value)


def _most_pieces(tray: Tray, element: int, need: int) -> int:
    return _ceil(need, tray.grades[element][-1].value)


def _fill(tray: Tray, needs: tuple[Need, ...], slots: int) -> Way:
    """Slots that no filling could use are dropped, so that equal wants meet."""
    if len(needs) == 1:
        element, need, own_slots = needs[0]
        return (Cover(tray, element, need, min(slots + own_slots, _most_pieces(tray, element, need))),)
    useful = sum(max(0, _most_pieces(tray, element, need) - own_slots) for element, need, own_slots in needs)
    return (Fill(tray, needs, min(slots, useful)),) if needs else ()


def openings(bench: Bench, name: str, portent: Portent | None, tray: Tray) -> list[Way]:
    """A job's ways: one for each use of the portent, and each element that the core could count for."""
    formula, effect = bench.formulas[name], portent.effect if portent else NO_HELP
    lacking = [need - a - b for need, a, b in zip(formula.needs, bench.feats.adds, effect.adds, strict=True)]
    short = [e for e in range(5) if lacking[e] > 0]
    slots = effect.slots(formula.capacity) + bench.feats.capacity
    cores = [(core,) for core in tray.cores[formula.core]] if formula.core else [()]
    # Each choice is the pieces that are set down first, and which of them counts double.
    choices: list[tuple[tuple[Grade, ...], Grade | None]] = [(core, None) for core in cores]
    if effect.doubles_piece:
        choices += [(core, core[0]) for core in cores if core]
        choices += [((*core, grade), grade) for core in cores for e in short for grade in tray.grades[e]]

    ways = []
    for bonus in combinations_with_replacement(short or [0], effect.adds_anywhere):
        for doubled_element in short if effect.doubles_element and short else [None]:
            needs = [_ceil(lacking[e] - bonus.count(e), 2 if e == doubled_element else 1) for e in range(5)]
            for first, doubled_piece in choices:
                left, room = _after(first, doubled_piece, needs, bench.feats.slots, slots)
                if _might_fit(tray, left, room):
                    ways.append((*first, *_fill(tray, left, room)))
    return list(dict.fromkeys(ways))


def _after(
    pieces: Sequence[Grade], doubled: Grade | None, needs: Sequence[int], own_slots: Sequence[int], slots: int
) -> tuple[tuple[Need, ...], int]:
    """The needs and the slots that are left once these pieces are set down."""
    needs, own_slots = list(needs), list(own_slots)
    for grade in pieces:
        if grade.element is not None:
            needs[grade.element] -= 2 * grade.value if grade is doubled else grade.value
        if grade.element is not None and own_slots[grade.element]:
            own_slots[grade.element] -= 1
        else:
            slots -= 1
    return tuple(Need(e, needs[e], own_slots[e]) for e in range(5) if needs[e] > 0), slots


def _might_fit(tray: Tray, needs: Sequence[Need], slots: int) -> bool:
    if not all(tray.grades[need.element] for need in needs):
        return False
    return sum(max(0, _fewest_pieces(tray, e, amount) - own) for e, amount, own in needs) <= slots


def _shares(fill: Fill) -> Iterator[Way]:
    """Each way to share the slots between the first element and the rest."""
    tray, (first, *rest), slots = fill
    element, need, own_slots = first
    fewest, most = _fewest_pieces(tray, element, need), _most_pieces(tray, element, need)
    for taken in range(max(0, fewest - own_slots), min(slots, max(0, most - own_slots)) + 1):
        yield (*_fill(tray, (first,), taken), *_fill(tray, tuple(rest), slots - taken))


def ways_of(want: CraftJob | Fill | Cover) -> Iterator[Way]:
    if isinstance(want, CraftJob):
        yield from want.ways
    elif isinstance(want, Fill):
        if want not in want.tray.shares:
            want.tray.shares[want] = list(_shares(want))
        yield from want.tray.shares[want]
    else:
        tray, element, need, slots, largest = want
        for grade in tray.grades[element]:
            # The largest piece goes first, and it is at least the mean.
            if grade.value * slots < need:
                return
            left = need - grade.value
            if grade.value > largest:
                continue
            if left <= 0:
                yield (grade,)
            else:
                room = min(slots - 1, _most_pieces(tray, element, left))
                yield (
                    grade,
                    Cover(tray, element, left, room, grade.value if room <= FEW_SLOTS else MAX_VALUE),
                )


def trace(job: CraftJob, choose: Callable[[CraftJob | Fill | Cover], Way]) -> list[Arc]:
    """The arcs of one filling, with each want met in the way that `choose` gives."""
    arcs: list[Arc] = []
    waiting: list[Want] = [job]
    for want in waiting:
        if not isinstance(want, Grade):
            arcs.append((want, choose(want)))
            waiting += arcs[-1][1]
    return arcs


def grades_in(arcs: Sequence[Arc]) -> Counter[Grade]:
    return Counter(want for _, way in arcs for want in way if isinstance(want, Grade))


def fillings(job: CraftJob, copies: int, flows: Flows) -> Iterator[tuple[list[Arc], int]]:
    """Takes the job's crafts out of `flows`: each different filling, and how many crafts have it."""
    while copies:
        arcs = trace(job, lambda want: flows[want].most_common(1)[0][0])
        times = min(copies, *(flows[want][way] for want, way in arcs))
        for want, way in arcs:
            flows[want][way] -= times
        copies -= times
        yield arcs, times
