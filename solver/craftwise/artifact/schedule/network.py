"""When a network of activities with random times is finished (a PERT network).

If it is series-parallel, the answer is exact: times in series add, and those in parallel take the latest.
Otherwise it is simulated. A set of activities is held as the bits of a whole number.

    Hilt and Gem side by side, then the Blade:     latest(Hilt, Gem) + Blade
    If a Sheath also waits for the Hilt alone, no such formula exists.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise import progress
from craftwise.dice.distribution import Distribution, latest, total
from craftwise.dice.simulate import Estimate, generator, sample_rolls

Time = Callable[[], Distribution]
"""Worked out only if it is needed. Tasks that take the same time return the same object."""

_EVERY_ACTIVITY = -1
_DEEPEST = 60
_DRAWS = 1_500_000
_FEWEST_RUNS, _MOST_RUNS = 600, 20_000


class Lapse(NamedTuple):
    """A task takes `time` instead if it begins over `window` after the end of `since`, or else of time 0."""

    since: int | None
    window: float
    time: Time


class Activity(NamedTuple):
    after: tuple[int, ...]
    """The earlier activities that it waits for."""
    time: Time
    lapse: Lapse | None = None
    continues: tuple[int, Time] | None = None
    """The activity whose work it takes up, and the time of both. It lapses if that one does."""


def finish(activities: Sequence[Activity], seed: int = 0) -> Distribution | Estimate:
    return exactly(activities) or simulated(activities, seed)


def exactly(activities: Sequence[Activity]) -> Distribution | None:
    earlier: list[int] = []  # For each activity, the set of all that it waits for, directly or not.
    for activity in activities:
        bits = 0
        for other in activity.after:
            bits |= earlier[other] | 1 << other
        earlier.append(bits)
    for number, activity in enumerate(activities):
        if activity.lapse and not activity.continues:
            # It is sure not to lapse only if it waits for nothing beyond the activity that it counts from.
            since = activity.lapse.since
            if earlier[number] != (0 if since is None else earlier[since] | 1 << since):
                return None
    time = _series(activities, earlier, list(range(len(activities))), _DEEPEST)
    return time() if time else None


def _series(
    activities: Sequence[Activity], earlier: list[int], numbers: list[int], depth: int
) -> Time | None:
    """Cuts `numbers` wherever all that follows waits for all that went before."""
    before_the_rest = [_EVERY_ACTIVITY]  # From the last back: what it and all after it wait for.
    for number in reversed(numbers):
        before_the_rest.append(before_the_rest[-1] & earlier[number])
    stretches: list[list[int]] = []
    passed = 0
    for number, before in zip(numbers, reversed(before_the_rest), strict=False):
        if passed & before == passed:
            stretches.append([])
        stretches[-1].append(number)
        passed |= 1 << number
    times: dict[int, Time] = {}
    single = set()
    for stretch in stretches:
        first, activity = stretch[0], activities[stretch[0]]
        if len(stretch) > 1:
            time = _parallel(activities, earlier, stretch, depth - 1)
        elif activity.continues:
            begun, time = activity.continues
            if begun not in single:
                return None
            del times[begun]
        else:
            time = activity.time
            single.add(first)
        if time is None:
            return None
        times[first] = time
    return lambda: total(
        each.repeated(count) for each, count in Counter(time() for time in times.values()).items()
    )


def _parallel(
    activities: Sequence[Activity], earlier: list[int], numbers: list[int], depth: int
) -> Time | None:
    """Parts `numbers` into strands that never wait for each other."""
    strands: list[int] = []
    for number in numbers:
        joined = sum(strand for strand in strands if strand & earlier[number])
        strands = [strand for strand in strands if not strand & joined] + [joined | 1 << number]
    if len(strands) == 1 or depth <= 0:
        return None
    times = [
        _series(activities, earlier, [number for number in numbers if strand >> number & 1], depth)
        for strand in strands
    ]
    return (lambda: latest(time() for time in times if time)) if all(times) else None


def simulated(activities: Sequence[Activity], seed: int = 0) -> Estimate:
    rng = generator(seed)
    runs = min(max(_DRAWS // len(activities), _FEWEST_RUNS), _MOST_RUNS)
    ends = np.zeros((len(activities), runs))
    lapsed: dict[int, NDArray[np.bool_]] = {}
    for number, activity in enumerate(activities):
        progress.tick("Simulating the schedule", number, len(activities))
        start = ends[list(activity.after)].max(axis=0) if activity.after else np.zeros(runs)
        taken = sample_rolls(activity.time(), rng, runs)
        if lapse := activity.lapse:
            since = 0.0 if lapse.since is None else ends[lapse.since]
            late = lapsed[activity.continues[0]] if activity.continues else start - since > lapse.window
            lapsed[number] = late
            if late.any():
                taken[late] = sample_rolls(lapse.time(), rng, int(late.sum()))
        ends[number] = start + taken
    return Estimate.of(ends.max(axis=0))
