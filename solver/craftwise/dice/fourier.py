"""A long extended roll through several pools, by inverting the characteristic function of its rolls.

The rolls left from one progress are one roll, and then those left from wherever it lands. In frequencies that
sum is a product, so a table is filled in from the target back to 0. Hundreds of rolls add up to a smooth
curve, which a few dozen frequencies fix to the last digit.

    One success short, with a roll that gains it half the time: f = z (f / 2 + 1 / 2), so f = z / (2 − z).
"""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from craftwise.dice.distribution import NEGLIGIBLE, Distribution, within_spread
from craftwise.dice.increment import Bands
from craftwise.dice.odds import Chances

_FEWEST_FREQUENCIES = 96
_MOST_CELLS = 4_000_000
_NOISE = 1e-13


def rolls_through(bands: Bands, start: Chances) -> Distribution | None:
    """From the chance of each progress to the end of the last band; None if the curve is too jagged.

    Every increment must be able to rise, and none may fall or fail.
    """
    first, last = _window(bands, start)
    within_spread(last - first)
    length = 1 << (last - first).bit_length()
    every, count = length // 2 + 1, _FEWEST_FREQUENCIES  # Of the frequencies.
    while (count := min(count, every)) * len(start) <= _MOST_CELLS:
        spectrum = start @ _transforms(bands, length, count)
        if count == every or np.abs(spectrum[-8:]).max() < NEGLIGIBLE:
            chances = np.roll(np.fft.irfft(spectrum, length), -first)
            chances[chances < _NOISE * chances.max()] = 0
            return Distribution(chances / chances.sum(), first).written_out()
        count *= 4
    return None


def _window(bands: Bands, start: Chances) -> tuple[int, int]:
    """The rolls between which all but a negligible share of the climbs end.

    That is ten standard deviations, by renewal theory, and forty of the longest wait for a rise.
    """
    means, variances, wait = np.zeros(len(start)), np.zeros(len(start)), 0.0
    for begin, end, increment in bands:
        gains = np.arange(len(increment.gains))
        pace = gains @ increment.gains
        means[begin:end], variances[begin:end] = 1 / pace, (gains - pace) ** 2 @ increment.gains / pace**3
        wait = max(wait, 1 / increment.gains[1:].sum())
    mean, variance = (each[::-1].cumsum()[::-1][start > NEGLIGIBLE] for each in (means, variances))
    margin = 10 * np.sqrt(variance) + 40 * wait
    return max(0, int((mean - margin).min())), math.ceil((mean + margin).max())


@lru_cache(maxsize=6)
def _transforms(bands: Bands, length: int, count: int) -> NDArray[np.complex128]:
    """For each progress, the lowest `count` frequencies of the rolls that are left, modulo `length`."""
    target = bands[-1][1]
    table = np.ones(
        (target + max(len(increment.gains) for *_, increment in bands), count), dtype=np.complex128
    )
    as_reals = table.view(np.float64)  # The chances are real, so this halves the multiplications.
    turn = np.expm1(2j * np.pi * np.arange(count) / length)
    for begin, end, increment in reversed(bands):
        rises = increment.gains[1:]
        until_a_rise = 1 / (turn + rises.sum())
        for progress in range(end - 1, begin - 1, -1):
            np.dot(rises, as_reals[progress + 1 : progress + len(increment.gains)], out=as_reals[progress])
            table[progress] *= until_a_rise
    return table[:target]
