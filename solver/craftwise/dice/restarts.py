"""An extended roll that a botch starts again, by the renewal equation.

The chance of finishing on roll n is that of the first attempt doing so, plus, for each earlier roll k, the
chance of a botch on k times that of a fresh attempt finishing on its roll n − k.

    An attempt takes exactly two rolls, and half of all rolls botch.
    Finishing on roll 2 has the chance 1/4, and on roll 3 (a botch, then two good rolls) 1/2 × 1/4.
"""

import numpy as np

from craftwise import progress
from craftwise.dice.distribution import Distribution, convolve, within_spread

_SETTLED = 1e-13


def with_restarts(first: Distribution, fresh: Distribution, restart: float) -> Distribution:
    """Attempt after attempt, where each roll has the chance `restart` of beginning a `fresh` one.

    `first` and `fresh` are the chances that one attempt finishes on each roll without that.
    """
    if not fresh.chance:
        return first
    fresh, opening = fresh.written_out(), first.written_out()
    soonest, span = fresh.first, fresh.first + len(fresh.chances)
    finished = np.append(np.zeros(opening.first), opening.chances)
    settles_after = len(finished) + span
    going = np.ones(1)
    # An attempt begun in one stretch of `soonest` rolls cannot finish before the next.
    while True:
        progress.tick("Working out the odds")
        begin, end = len(going), len(going) + soonest
        if len(finished) < end + span:
            within_spread(end)
            finished = np.append(finished, np.zeros(end + span))
        going = np.append(going, going[-1] - finished[begin:end].cumsum())
        if going[-1] < _SETTLED + 1e-14 * span:  # Each roll of an attempt adds a little rounding.
            return Distribution(finished[: end + span])
        later = restart * convolve(going[begin - 1 : end - 1], fresh.chances)
        finished[end : end + len(later)] += later
        if end > settles_after:
            rates = finished[end - span : end] / going[end - span - 1 : end - 1]
            if np.ptp(rates) <= 10 * _SETTLED * rates[-1]:
                return Distribution(finished[:end], tail=float(going[-1]), rate=float(rates[-1]))
