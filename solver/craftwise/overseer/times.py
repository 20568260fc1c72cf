"""How long steps take: hours of reading, rest and repair, and days of making."""

from __future__ import annotations

import math
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from craftwise.dice.distribution import Distribution, total
from craftwise.dice.extended import extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.odds import odds
from craftwise.dice.timing import ROUNDING, Timing
from craftwise.overseer.designs import Design, Reader, Workshop
from craftwise.overseer.making import Making, making
from craftwise.overseer.reading import Place, Study, study
from craftwise.overseer.steps import HOURS_IN_A_DAY, Errand

MAX_RETRY_DAYS = 10_000
"""Where failed attempts take longer than this on average, only the mean time is worked out."""


@dataclass(frozen=True, eq=False)
class Time(Timing):
    """Independent days and hours, as a time in hours. Apart, they need no table of every hour of years."""

    days: Distribution = field(default_factory=lambda: Distribution.certain(0))
    hours: Distribution = field(default_factory=lambda: Distribution.certain(0))

    def __add__(self, other: Time) -> Time:
        return Time(self.days + other.days, self.hours + other.hours)

    @cached_property
    def _plain(self) -> tuple[Distribution, Distribution]:
        return self.days.written_out(), self.hours.written_out()

    @property
    def chance(self) -> float:
        return 1.0

    @property
    def mean(self) -> float:
        return self.days.mean * HOURS_IN_A_DAY + self.hours.mean

    def by(self, hour: int, /) -> float:
        days, hours = self._plain
        whole_days = (hour - np.arange(hours.first, hours.last + 1)) // HOURS_IN_A_DAY
        return min(1.0, float(hours.chances @ days.by_each(whole_days)))

    def quantile(self, share: float) -> int:
        days, hours = self._plain
        return bisect_left(range(days.last * HOURS_IN_A_DAY + hours.last), share - ROUNDING, key=self.by)

    def by_day(self) -> tuple[tuple[int, float], ...]:
        """The curve, at the ends of whole days."""
        days = sorted({math.ceil(hour / HOURS_IN_A_DAY) for hour, _ in self.curve("hour").points})
        return tuple((day, self.by(day * HOURS_IN_A_DAY)) for day in days)


def studies(shop: Workshop, items: Iterable[str]) -> dict[str, Study]:
    """Each item's table of best rests, shared by all that are read with one pool."""
    designs = [shop[name] for name in items]
    most: dict[Reader, int] = defaultdict(int)
    for design in designs:
        most[design.reader] = max(most[design.reader], design.reading_dc)
    return {design.name: study(design.reader, most[design.reader]) for design in designs}


def reading_hours(shop: Workshop, items: Iterable[str]) -> dict[str, float]:
    return {name: table.hours(shop[name].reading_dc) for name, table in studies(shop, items).items()}


def repair_hours(design: Design, structure: int, successes: int = 0) -> Distribution:
    return extended_roll(
        Increment(odds(design.pool).successes), design.repair_successes(structure) - successes
    )


def _read(steps: Sequence[Errand]) -> list[str]:
    return [step.name for step in steps if step.action == "read"]


def _makings(shop: Workshop, steps: Sequence[Errand]) -> Counter[Making]:
    makings: Counter[Making] = Counter()
    for step in steps:
        if step.action == "make":
            makings[making(shop[step.name], shop.rules)] += step.times
    return makings


def _rests_and_repairs(shop: Workshop, steps: Sequence[Errand]) -> Distribution:
    rests = Distribution.certain(shop.tables.rest_hours * sum(step.action == "rest" for step in steps))
    repairs = [step for step in steps if step.action == "repair"]
    return rests + total(repair_hours(shop[step.name], step.items[step.name]) for step in repairs)


def mean_hours(shop: Workshop, steps: Sequence[Errand]) -> float:
    days = sum(each.mean_days * times for each, times in _makings(shop, steps).items())
    reading = sum(reading_hours(shop, _read(steps)).values())
    return days * HOURS_IN_A_DAY + reading + _rests_and_repairs(shop, steps).mean


def time_of(shop: Workshop, steps: Sequence[Errand]) -> Time | None:
    """The time of steps that have not been begun, or None past `MAX_RETRY_DAYS`."""
    makings = _makings(shop, steps)
    if sum(each.mean_days * (1 - each.chance) * times for each, times in makings.items()) > MAX_RETRY_DAYS:
        return None
    places: dict[Study, list[Place]] = defaultdict(list)
    for name, table in studies(shop, _read(steps)).items():
        places[table].append(Place(shop[name].reading_dc))
    reading = total(time for table, starts in places.items() for time in table.times(starts))
    days = total(each.days.repeated(times) for each, times in makings.items())
    return Time(days, reading + _rests_and_repairs(shop, steps))
