"""Pricing: the cheapest way to meet each want of the network, by dynamic programming.

    2 Metal costs 3 and 1 Metal costs 1      3 Metal in 3 slots costs 3, and in 2 slots 4

An arc's *regret* is the least that using it adds: in 3 slots, starting with the 2 Metal has a regret of 1.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count

from craftwise.alchemy.items import MAX_VALUE
from craftwise.alchemy.plans.network import (
    FEW_SLOTS,
    Arc,
    Cover,
    CraftJob,
    Fill,
    Grade,
    Tray,
    Want,
    Way,
    trace,
    ways_of,
)


class Prices:
    """The least that each want comes to, given a price for each grade, with its pieces in any order."""

    def __init__(self, price_of_grade: Callable[[Grade], float], check_time: Callable[[], None]) -> None:
        self._price_of_grade = price_of_grade
        self._check_time = check_time
        self._known: dict[Want, float] = {}
        self._frontiers: dict[tuple[Tray, int], list[tuple[list[int], list[float]]]] = {}

    def of(self, want: Want) -> float:
        price = self._known.get(want)
        if price is None:
            if isinstance(want, Grade):
                price = self._price_of_grade(want)
            elif isinstance(want, Cover):
                amounts, prices = self._frontier(want.tray, want.element, want.slots)
                price = prices[bisect_left(amounts, want.need)]
            else:
                price = min(map(self.of_way, ways_of(want)), default=math.inf)
            self._known[want] = price
        return price

    def of_way(self, way: Way) -> float:
        return sum(map(self.of, way))

    def _frontier(self, tray: Tray, element: int, slots: int) -> tuple[list[int], list[float]]:
        """The amounts that so many pieces reach, where no larger amount is as cheap, and their prices."""
        largest = tray.largest_need[element]
        frontiers = self._frontiers.setdefault((tray, element), [([0], [0.0, math.inf])])
        while len(frontiers) <= slots:
            reached = list(zip(*frontiers[-1], strict=False))
            cheapest = dict(reached)
            if len(frontiers) == 1:
                pieces = [(grade.value, self.of(grade)) for grade in tray.grades[element]]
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

    def cheapest(self, job: CraftJob) -> list[Arc]:
        """The arcs of the job's cheapest filling."""

        def best_way(want: CraftJob | Fill | Cover) -> Way:
            return min(
                ways_of(want._replace(largest=MAX_VALUE) if isinstance(want, Cover) else want),
                key=self.of_way,
            )

        return trace(job, best_way)

    def by_regret(self, regrets: Mapping[CraftJob, float]) -> Iterator[tuple[float, Arc]]:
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
                            -next(tie) if isinstance(want, Cover) and want.slots > FEW_SLOTS else next(tie)
                        )
                        heappush(heap, (round(regret + price - self.of(want), 7), place, (want, way)))

        for job, regret in regrets.items():
            reach(job, regret)
        while heap:
            regret, _, arc = heappop(heap)
            yield regret, arc
            for want in arc[1]:
                reach(want, regret)
