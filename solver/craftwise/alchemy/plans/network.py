"""Every way to fill a craft, as an arc-flow network whose size does not depend on the number of copies.

A *want* is something to be met, and each of its *ways* is a handful of smaller wants. An *arc* is a want with
one of its ways. For a Shovel, [1 Wood, 3 Metal] in 3 slots:

    Job    Shovel                       →  its core, if it had one, and a Fill
    Fill   1 Wood and 3 Metal in 3      →  Cover 1 Wood in 1, and Cover 3 Metal in 2
    Cover  3 Metal in 2                 →  Grade 2 Metal, and Cover 1 Metal in 1

The network speaks of element values alone. Which material is each `Grade` is settled once for all crafts.
"""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import heappop, heappush
from itertools import combinations_with_replacement, count
from typing import NamedTuple

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_VALUE
from craftwise.alchemy.portents import NO_HELP, Portent

_FEW_SLOTS = 7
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
class Pool:
    """The pieces that some crafts draw on together."""

    grades: list[list[Grade]] = field(default_factory=lambda: [[] for _ in range(5)])
    """For each element, from the largest value down."""
    cores: dict[str, list[Grade]] = field(default_factory=dict)
    """One for each element that the core can count for."""
    largest_need: list[int] = field(default_factory=lambda: [0] * 5)
    shares: dict[Fill, list[Way]] = field(default_factory=dict)
    """The ways of each `Fill` so far, as every round of pricing asks for them again."""


@dataclass(frozen=True, eq=False)
class Job:
    """Some crafts of one formula under one portent. `column` counts them, and `row` has each one filled."""

    formula: str
    portent: Portent | None
    column: int
    row: int
    ways: Sequence[Way]
    copies: Sequence[Mapping[int, Sequence[Grade]]] = ()
    """In place of `ways`, if each craft has its own assignment."""


class Cover(NamedTuple):
    pool: Pool
    element: int
    need: int
    slots: int
    largest: int = MAX_VALUE
    """Pieces are taken from the largest down, so that each handful has one path."""


class Fill(NamedTuple):
    pool: Pool
    needs: tuple[tuple[int, int, int], ...]
    """Each element with its need, and the slots that only it may use."""
    slots: int


Want = Job | Fill | Cover | Grade
Way = tuple[Want, ...]
Arc = tuple[Want, Way]
Flows = Mapping[Want, Counter[Way]]
"""How many times each want is met in each way."""


def _ceil(amount: int, each: int) -> int:
    return -(-amount // each)


def _most_pieces(pool: Pool, element: int, need: int) -> int:
    return _ceil(need, pool.grades[element][-1].value)


def _fill(pool: Pool, needs: tuple[tuple[int, int, int], ...], slots: int) -> Way:
    """Slots that no filling could use are dropped, so that equal wants meet."""
    if len(needs) == 1:
        element, need, own_slots = needs[0]
        return (Cover(pool, element, need, min(slots + own_slots, _most_pieces(pool, element, need))),)
    useful = sum(max(0, _most_pieces(pool, element, need) - own_slots) for element, need, own_slots in needs)
    return (Fill(pool, needs, min(slots, useful)),) if needs else ()


def openings(bench: Bench, name: str, portent: Portent | None, pool: Pool) -> list[Way]:
    """A job's ways: one for each use of the portent, and each element that the core could count for."""
    formula, effect = bench.formulas[name], portent.effect if portent else NO_HELP
    lacking = [need - a - b for need, a, b in zip(formula.needs, bench.feats.adds, effect.adds, strict=True)]
    short = [e for e in range(5) if lacking[e] > 0]
    cores = [(core,) for core in pool.cores[formula.core]] if formula.core else [()]
    # Each choice is the pieces that are set down first, and which of them counts double.
    choices: list[tuple[tuple[Grade, ...], Grade | None]] = [(core, None) for core in cores]
    if effect.doubles_piece:
        choices += [(core, core[0]) for core in cores if core]
        choices += [((*core, grade), grade) for core in cores for e in short for grade in pool.grades[e]]

    ways: dict[Way, None] = {}
    for bonus in combinations_with_replacement(short or [0], effect.adds_anywhere):
        for doubled_element in short if effect.doubles_element and short else [None]:
            for first, doubled_piece in choices:
                needs = [_ceil(lacking[e] - bonus.count(e), 1 + (e == doubled_element)) for e in range(5)]
                own_slots, slots = (
                    list(bench.feats.slots),
                    effect.slots(formula.capacity) + bench.feats.capacity,
                )
                for grade in first:
                    if grade.element is not None:
                        needs[grade.element] -= grade.value * (1 + (grade is doubled_piece))
                    if grade.element is not None and own_slots[grade.element]:
                        own_slots[grade.element] -= 1
                    else:
                        slots -= 1
                left = tuple((e, needs[e], own_slots[e]) for e in short if needs[e] > 0)
                if all(pool.grades[e] for e, *_ in left) and slots >= sum(
                    max(0, _ceil(need, pool.grades[e][0].value) - own) for e, need, own in left
                ):
                    ways[(*first, *_fill(pool, left, slots))] = None
    return list(ways)


def _shares(fill: Fill) -> Iterator[Way]:
    pool, (first, *rest), slots = fill
    element, need, own_slots = first
    fewest, most = _ceil(need, pool.grades[element][0].value), _most_pieces(pool, element, need)
    for taken in range(max(0, fewest - own_slots), min(slots, max(0, most - own_slots)) + 1):
        yield (*_fill(pool, (first,), taken), *_fill(pool, tuple(rest), slots - taken))


def ways_of(want: Job | Fill | Cover) -> Iterator[Way]:
    if isinstance(want, Job):
        yield from want.ways
    elif isinstance(want, Fill):
        if want not in want.pool.shares:
            want.pool.shares[want] = list(_shares(want))
        yield from want.pool.shares[want]
    else:
        pool, element, need, slots, largest = want
        for grade in pool.grades[element]:
            # The largest piece goes first, and it is at least the mean.
            if grade.value * slots < need:
                return
            left = need - grade.value
            if grade.value > largest:
                continue
            if left <= 0:
                yield (grade,)
            else:
                room = min(slots - 1, _most_pieces(pool, element, left))
                yield (
                    grade,
                    Cover(pool, element, left, room, grade.value if room <= _FEW_SLOTS else MAX_VALUE),
                )


class Prices:
    """The least that each want comes to, given a price for each grade, with its pieces in any order."""

    def __init__(self, price_of_grade: Callable[[Grade], float], check_time: Callable[[], None]) -> None:
        self._price_of_grade = price_of_grade
        self._check_time = check_time
        self._known: dict[Want, float] = {}
        self._frontiers: dict[tuple[Pool, int], list[tuple[list[int], list[float]]]] = {}

    def of(self, want: Want) -> float:
        price = self._known.get(want)
        if price is None:
            if isinstance(want, Grade):
                price = self._price_of_grade(want)
            elif isinstance(want, Cover):
                amounts, prices = self._frontier(want.pool, want.element, want.slots)
                price = prices[bisect_left(amounts, want.need)]
            else:
                price = min(map(self.of_way, ways_of(want)), default=math.inf)
            self._known[want] = price
        return price

    def of_way(self, way: Way) -> float:
        return sum(map(self.of, way))

    def _frontier(self, pool: Pool, element: int, slots: int) -> tuple[list[int], list[float]]:
        """The amounts that so many pieces reach, where no larger amount is as cheap, and their prices."""
        largest = pool.largest_need[element]
        frontiers = self._frontiers.setdefault((pool, element), [([0], [0.0, math.inf])])
        while len(frontiers) <= slots:
            reached = list(zip(*frontiers[-1], strict=False))
            cheapest = dict(reached)
            if len(frontiers) == 1:
                pieces = [(grade.value, self.of(grade)) for grade in pool.grades[element]]
            else:
                pieces = list(zip(*frontiers[1], strict=False))
                older = set(zip(*frontiers[-2], strict=False))
                reached = [each for each in reached if each not in older]
            for value, each in pieces:
                self._check_time()
                for amount, price in reached:
                    amount = amount + value if amount + value < largest else largest
                    if price + each < cheapest.get(amount, math.inf):
                        cheapest[amount] = price + each
            amounts, prices = [], [math.inf]
            for amount in sorted(cheapest, reverse=True):
                if cheapest[amount] < prices[-1]:
                    amounts.append(amount)
                    prices.append(cheapest[amount])
            frontiers.append((amounts[::-1], prices[::-1]))
        return frontiers[slots]

    def cheapest(self, job: Job) -> list[Arc]:
        """The arcs of the job's cheapest filling."""

        def best_way(want: Job | Fill | Cover) -> Way:
            return min(
                ways_of(want._replace(largest=MAX_VALUE) if isinstance(want, Cover) else want),
                key=self.of_way,
            )

        return _trace(job, best_way)

    def by_regret(self, regrets: Mapping[Job, float]) -> Iterator[tuple[float, Arc]]:
        """Every arc that can be part of a filling, after the least that using it adds to the jobs' price."""
        heap: list[tuple[float, int, Arc]] = []
        seen: set[Want] = set()
        tie = count()

        def reach(want: Want, regret: float) -> None:
            if want not in seen and not isinstance(want, Grade):
                seen.add(want)
                for way in ways_of(want):
                    if (price := self.of_way(way)) < math.inf:
                        # Among equals a long handful is followed to its end, or none of it is of use.
                        place = (
                            -next(tie) if isinstance(want, Cover) and want.slots > _FEW_SLOTS else next(tie)
                        )
                        heappush(heap, (round(regret + price - self.of(want), 7), place, (want, way)))

        for job, regret in regrets.items():
            reach(job, regret)
        while heap:
            regret, _, arc = heappop(heap)
            yield regret, arc
            for want in arc[1]:
                reach(want, regret)


def _trace(job: Job, choose: Callable[[Job | Fill | Cover], Way]) -> list[Arc]:
    arcs: list[Arc] = []
    waiting: list[Want] = [job]
    for want in waiting:
        if not isinstance(want, Grade):
            arcs.append((want, choose(want)))
            waiting += arcs[-1][1]
    return arcs


def grades_in(arcs: Sequence[Arc]) -> Counter[Grade]:
    return Counter(want for _, way in arcs for want in way if isinstance(want, Grade))


def fillings(job: Job, copies: int, flows: Flows) -> Iterator[tuple[list[Arc], int]]:
    """Takes the job's crafts out of `flows`: each different filling, and how many crafts have it."""
    while copies:
        arcs = _trace(job, lambda want: flows[want].most_common(1)[0][0])
        times = min(copies, *(flows[want][way] for want, way in arcs))
        for want, way in arcs:
            flows[want][way] -= times
        copies -= times
        yield arcs, times
