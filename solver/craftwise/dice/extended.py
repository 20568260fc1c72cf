"""Extended rolls as absorbing Markov chains: roll again and again until the progress reaches a target.

The state is the chance of each progress short of the target. A roll convolves it with the gains.

    A roll adds 0 or 1, as a coin falls, and the target is 2.
    roll 0  [1, 0]      roll 1  [1/2, 1/2]      roll 2  [1/4, 1/2], and 1/4 has finished

That serves for every chain. `_quickest` picks a shortcut for the kinds that can take thousands of rolls.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from craftwise import progress
from craftwise.dice.distribution import NEGLIGIBLE, Distribution
from craftwise.dice.fourier import rolls_through
from craftwise.dice.increment import Band, Bands, Increment
from craftwise.dice.odds import Chances
from craftwise.dice.restarts import with_restarts
from craftwise.dice.strides import RAREST, in_strides
from craftwise.errors import BadInput

MAX_TARGET = 100_000
MAX_ROLLS = 1_000_000
_CHECK_EVERY = 32


def absorb(
    advance: Callable[[Chances], tuple[Chances, float]], state: Chances, limit: int | None = None
) -> Distribution:
    """Run any chain. `advance` takes the chances of the unfinished states through one roll.

    It returns the new chances, and the chance of finishing on that roll; it must treat every roll alike.
    Once the unfinished states only shrink in proportion, the rest is a geometric tail, in closed form.
    """
    finished = [0.0]
    for roll in range(1, (MAX_ROLLS if limit is None else limit) + 1):
        before = state
        state, done = advance(state)
        finished.append(done)
        if roll % _CHECK_EVERY and roll > 1:
            continue
        progress.tick("Working out the odds")
        left, was = float(state.sum()), float(before.sum())
        if left < NEGLIGIBLE:
            break
        if limit is None and state.shape == before.shape and _settled(state / left, before / was, done / was):
            if done < RAREST:
                break
            failed = was - left - done
            ended = done + (failed if failed > 1e-13 * was else 0.0)
            return Distribution(np.array(finished), tail=left * done / ended, rate=ended / was)
    else:
        if limit is None:
            raise BadInput(f"this would practically never finish: it runs past {MAX_ROLLS:,} rolls")
    return Distribution(np.array(finished))


def _settled(shares: Chances, before: Chances, rate: float) -> bool:
    """Whether each state keeps its share, or is dying out and too small to matter beside `rate`."""
    dying = (shares < before) & (before < 1e-18 * rate)
    return bool((dying | (np.abs(shares - before) <= 1e-13 * before)).all())


def extended_roll(
    increments: Increment | Mapping[int, Increment],
    target: int,
    *,
    start: int | Chances = 0,
    limit: int | None = None,
) -> Distribution:
    """The rolls that it takes to bring the progress, which never falls below 0, to `target`.

    `increments` may be several, each under the progress at which it takes over, from 0. `start` may be
    the chance of each progress. After `limit` rolls the attempt has failed.
    """
    if target > MAX_TARGET:
        raise BadInput(f"a target can be at most {MAX_TARGET:,} successes, not {target:,}")
    if isinstance(start, int):
        start = np.append(np.zeros(min(start, max(target, 0))), 1.0)
    if target <= 0:
        return Distribution.certain(0)
    by_progress = sorted(({0: increments} if isinstance(increments, Increment) else increments).items())
    ends = [*(begin for begin, _ in by_progress[1:]), target]
    bands = tuple(
        Band(begin, min(end, target), increment)
        for (begin, increment), end in zip(by_progress, ends, strict=True)
        if begin < min(end, target)
    )
    state = np.zeros(target)
    state[: len(start)] = start[:target]
    already, waiting = float(start[target:].sum()), float(state.sum())
    if not waiting or not any(band.increment.can_rise for band in bands):
        return Distribution(np.array([already]))
    rolls = _quickest(bands, state / waiting, limit)
    sure = limit is None and all(band.increment.can_rise and not band.increment.can_fail for band in bands)
    if sure and rolls.chance > 0.5:
        waiting /= float(rolls.chances.sum()) + rolls.tail  # Rounding, over many rolls, adds up.
    if not already:
        return replace(rolls, chances=rolls.chances * waiting, tail=rolls.tail * waiting)
    chances = np.append(np.zeros(rolls.first), rolls.chances * waiting)
    chances[0] = already
    return Distribution(chances, tail=rolls.tail * waiting, rate=rolls.rate)


def _quickest(bands: Bands, state: Chances, limit: int | None) -> Distribution:
    """Runs the chain by the quickest method that fits it."""
    if all(band.increment.least >= 0 and not band.increment.restart for band in bands):
        lowest = state.nonzero()[0][0]
        bands = tuple(band for band in bands if band.end > lowest)
    target, increments = len(state), {band.increment for band in bands}
    never_slips = target > 1 and all(each.can_rise and each.least >= 0 for each in increments)
    if never_slips and len(increments) == 1:
        (only,) = increments
        if not only.restart:
            return in_strides(only.from_zero, target, state, limit)
        if not only.can_fail:
            first = in_strides(only.from_zero, target, state, limit)
            fresh = first if state[0] == 1 else in_strides(only.from_zero, target, np.ones(1), limit)
            rolls = with_restarts(first, fresh, only.restart)
            return rolls if limit is None else rolls.within(limit)
    plain = not any(each.least or each.restart or each.can_fail for each in increments)
    if never_slips and plain and limit is None and (smooth := rolls_through(bands, state)):
        return smooth
    return absorb(lambda state: advance(bands, state), state, limit)


def advance(bands: Sequence[tuple[int, int, Increment]], state: Chances) -> tuple[Chances, float]:
    """One roll: the new chance of each progress, and the chance of finishing. `bands` are as `Band`."""
    target = len(state)
    after, done = np.zeros(target), 0.0
    (held,) = (state > RAREST).nonzero()
    if not len(held):
        return after, done
    for begin, end, increment in bands:
        begin, end = max(begin, held[0]), min(end, held[-1] + 1)
        if begin >= end:
            continue
        moved = np.convolve(state[begin:end], increment.gains)
        low = begin + increment.least
        if increment.restart:
            after[0] += increment.restart * state[begin:end].sum()
        if low < 0:
            after[0] += moved[:-low].sum()
            moved, low = moved[-low:], 0
        inside = max(0, min(len(moved), target - low))
        after[low : low + inside] += moved[:inside]
        if inside < len(moved):
            done += moved[inside:].sum()
    return after, done
