"""The exact odds of the work on one artifact: how long it takes, a hidden flaw, an explosion.

The rolls that study may boost are followed one by one. After them, the mean number of rolls is the sum of
the renewal function: how often the progress stands at each value on its way up.

    A roll adds 0 or 1, as a coin falls. The progress stands at each value for 2 rolls, so 420 take 840.
"""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from craftwise.artifact.rules import Marks, TeamRoll
from craftwise.artifact.schedule.tasks import Part
from craftwise.dice.distribution import Distribution
from craftwise.dice.extended import advance, extended_roll
from craftwise.dice.increment import Band, Bands, Increment
from craftwise.dice.odds import Chances, odds
from craftwise.dice.pools import Pool
from craftwise.dice.rules import Counting, gain


class Course(NamedTuple):
    """The work that is left on one artifact, with what is rolled in design and in building."""

    marks: Marks
    progress: int
    design: TeamRoll
    build: TeamRoll
    bonus_rolls: tuple[float, ...] = (1.0,)
    """The chance that study gives a bonus to 0, 1, 2... rolls."""
    bonus_dice: int = 0
    explodes: bool = False

    def pools(self, bonus: bool) -> list[tuple[int, int, Pool]]:
        """Each stage's pool, with the progress at which it begins and ends."""
        theory, building, total = self.marks
        dice = self.bonus_dice if bonus else 0
        return [
            (0, theory, self.design.pool("theory", dice)),
            (theory, building, self.design.pool("design", dice)),
            (building, total, self.build.pool("building", dice)),
        ]

    def bands(self, target: int, bonus: bool = False, botches: bool = True) -> Bands:
        return tuple(
            Band(begin, end, _increment(pool, self.design.difficulty, self.design.counting, botches))
            for begin, end, pool in self.pools(bonus)
            if begin < end <= target
        )


@lru_cache(maxsize=4096)
def _increment(pool: Pool, difficulty: int, counting: Counting, botches: bool) -> Increment:
    """Without `botches`, their chance is missing from the increment."""
    chances = odds(pool).successes
    gains = np.bincount([gain(successes, difficulty, counting) for successes in range(len(chances))], chances)
    if not botches:
        gains[0] = max(0.0, gains[0] - odds(pool).botch)
    return Increment(np.asarray(gains, dtype=float))


@lru_cache(maxsize=1024)
def _visits(increment: Increment, length: int) -> Chances:
    """The mean number of rolls that are made at each progress, from 0: the series 1 / (1 - gains)."""
    rising = increment.gains[1:].sum()
    visits = np.array([1 / max(1 - increment.gains[0], rising)])
    while len(visits) < length:
        beyond = _beyond(visits, increment)
        visits = np.append(visits, np.convolve(visits, beyond)[: len(visits)])
    return visits


def _beyond(visits: Chances, increment: Increment) -> Chances:
    """The chance of landing 0, 1, 2... past the end of a stretch with these `visits`."""
    last = visits[-len(increment.gains) :]
    return np.asarray(np.convolve(last, increment.gains)[len(last) :], dtype=float)


def _passage(bands: Bands, state: Chances) -> float:
    """Moves all of `state` past the last band, and returns the mean number of rolls that this takes."""
    rolls = 0.0
    for begin, end, increment in bands:
        (held,) = state[begin:end].nonzero()
        if not len(held):
            continue
        if not increment.can_rise:
            return math.inf
        first, last = begin + int(held[0]), begin + int(held[-1]) + 1
        length = end - first
        visits = np.convolve(_visits(increment, 1 << length.bit_length())[:length], state[first:last])[
            :length
        ]
        rolls += float(visits.sum())
        beyond = _beyond(np.asarray(visits, dtype=float), increment)
        state[begin:end] = 0
        state[end : end + len(beyond)] += beyond
    return rolls


class _Leg(NamedTuple):
    """The way to a target: some rolls while study may give a bonus, and plain ones after them."""

    finished: list[float]
    """The chance of getting there on each of the first rolls, from none."""
    plain: Chances
    """The chance of each progress short of the target, after those rolls."""
    mean: float
    landing: Chances
    """The chance of each progress on getting there."""
    bonus_left: Chances
    explosion: float


def _leg(course: Course, start: Chances, bonus: Chances, target: int, flawless: bool = False) -> _Leg:
    """With `flawless`, an attempt is dropped at its first botch."""
    bands = course.bands(target, botches=not flawless)
    studied = bonus[1:].any()
    boosted_bands = course.bands(target, True, not (flawless or course.explodes)) if studied else ()
    reach = max((len(increment.gains) for *_, increment in bands + boosted_bands), default=0)
    plain = np.zeros(max(target + reach, len(start)))
    plain[: len(start)] = start
    landing = np.zeros(len(plain))
    landing[target:], plain[target:] = plain[target:], 0
    finished, mean, explosion = [float(landing.sum())], 0.0, 0.0
    left = bonus * finished[0]
    if studied:
        blast = np.zeros(len(plain))
        for begin, end, pool in course.pools(bonus=True) if course.explodes and not flawless else ():
            blast[begin:end] = odds(pool).botch
        plain, boosted = plain * bonus[0], plain * bonus[1:].sum()
        for roll in range(1, int(bonus.nonzero()[0][-1]) + 1):
            mean += float(plain.sum() + boosted.sum())
            blown = boosted * blast
            explosion += float(blown.sum())
            plain, boosted = advance(bands, plain)[0] + blown, advance(boosted_bands, boosted)[0]
            to_come = bonus[roll:] / bonus[roll:].sum()
            left[: len(to_come)] += boosted[target:].sum() * to_come
            landing[target:] += plain[target:] + boosted[target:]
            finished.append(float(plain[target:].sum() + boosted[target:].sum()))
            plain[target:] = boosted[target:] = 0
            plain, boosted = plain + boosted * to_come[0], boosted * to_come[1:].sum()
    moved = plain.copy()
    mean += _passage(bands, moved)
    left[0] = max(0.0, 1 - left[1:].sum())
    return _Leg(finished, plain[:target], mean, landing + moved, left, explosion)


def _of(course: Course, part: Part, flawless: bool = False) -> _Leg:
    if part == Part.BUILD:
        design = _of(course, Part.DESIGN)
        return _leg(course, design.landing, design.bonus_left, course.marks.total)
    start = np.append(np.zeros(course.progress), 1.0)
    target = course.marks.total if part == Part.WHOLE else course.marks.building
    return _leg(course, start, np.array(course.bonus_rolls), target, flawless)


@lru_cache(maxsize=65_536)
def mean_periods(course: Course, part: Part) -> float:
    """Infinite if the work can come to a stage at which no roll adds anything."""
    return _of(course, part).mean


@lru_cache(maxsize=512)
def periods(course: Course, part: Part) -> Distribution:
    """The time of a part by itself. That of the building allows for the surplus of the design."""
    leg = _of(course, part)
    first = np.array(leg.finished)
    if not leg.plain.any():
        return Distribution(first)
    share = float(leg.plain.sum())
    increments = {begin: increment for begin, _, increment in course.bands(len(leg.plain))}
    rest = extended_roll(increments, len(leg.plain), start=leg.plain / share)
    if len(first) == 1 and not first[0]:
        return rest
    rest = rest.written_out()
    chances = np.concatenate([np.zeros(len(first) - 1 + rest.first), rest.chances * share])
    chances[: len(first)] += first
    return Distribution(chances)


@lru_cache(maxsize=4096)
def flaw_chance(course: Course) -> float:
    """The chance of at least one botch in what is left of the design."""
    if course.design.automatic:
        return 0.0
    return min(1.0, max(0.0, 1 - float(_of(course, Part.DESIGN, flawless=True).landing.sum())))


def explosion_chance(course: Course) -> float:
    return _of(course, Part.WHOLE).explosion if course.explodes else 0.0
