"""The rolls that a long climb through several pools takes, from their Fourier transform.

Hundreds of rolls add up to a smooth curve, which a few dozen frequencies fix to the last digit. The work
then grows with the successes rather than the rolls, and one table serves every starting progress.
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

    Every step must be able to rise, and none may fall or fail.
    """
    first, last = _window(bands, start)
    within_spread(last - first)
    length = 1 << (last - first).bit_length()
    every, count = length // 2 + 1, _FEWEST_FREQUENCIES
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
    for begin, end, step in bands:
        gains = np.arange(len(step.gains))
        pace = gains @ step.gains
        means[begin:end], variances[begin:end] = 1 / pace, (gains - pace) ** 2 @ step.gains / pace**3
        wait = max(wait, 1 / step.gains[1:].sum())
    mean, variance = (each[::-1].cumsum()[::-1][start > NEGLIGIBLE] for each in (means, variances))
    margin = 10 * np.sqrt(variance) + 40 * wait
    return max(0, int((mean - margin).min())), math.ceil((mean + margin).max())


@lru_cache(maxsize=6)
def _transforms(bands: Bands, length: int, count: int) -> NDArray[np.complex128]:
    """For each progress, the lowest `count` frequencies of the rolls that are left, modulo `length`."""
    target = bands[-1][1]
    table = np.ones((target + max(len(step.gains) for *_, step in bands), count), dtype=np.complex128)
    as_reals = table.view(np.float64)
    turn = np.expm1(2j * np.pi * np.arange(count) / length)
    for begin, end, step in reversed(bands):
        rises = step.gains[1:]
        until_a_rise = 1 / (turn + rises.sum())
        for progress in range(end - 1, begin - 1, -1):
            np.dot(rises, as_reals[progress + 1 : progress + len(step.gains)], out=as_reals[progress])
            table[progress] *= until_a_rise
    return table[:target]
