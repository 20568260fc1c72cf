"""The exact total time of rolls made one after another at different intervals, by meeting in the middle.

Two or three weekly rolls, then one or two monthly ones: `few` is 14 or 21 days, and `many` 28 or 56.
The chance by day 50 adds, for each time in `few`, its chance times that of `many` fitting in the rest.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from craftwise.dice.distribution import Distribution, total
from craftwise.dice.odds import Chances

_MOST_TIMES = 4_000_000
_SAME = 1 + 1e-12
_ROUNDING = 1e-11

Times = tuple[Chances, Chances]
"""Possible times, shortest first, and the chance of each."""


@dataclass(frozen=True, eq=False)
class MixedTime:
    """The sum of two independent times. It is never written out, as it may take billions of values."""

    few: Times
    many: Times

    @classmethod
    def of(cls, stretches: Sequence[tuple[Distribution, float]], offset: float = 0) -> "MixedTime | None":
        """Each stretch is its rolls and their interval. None if they give too many times."""
        groups: list[Times] = []
        for interval in dict.fromkeys(interval for _, interval in stretches):
            rolls = total(each for each, other in stretches if other == interval)
            groups.append(
                ((rolls.first + np.arange(len(rolls.chances), dtype=float)) * interval, rolls.chances)
            )
        *rest, many = sorted(groups, key=lambda group: len(group[0]))
        times: Chances = np.array([offset])
        chances: Chances = np.ones(1)
        for more, their_chances in rest:
            if len(times) * len(more) > _MOST_TIMES:
                return None
            times, places = np.unique(np.add.outer(times, more).round(10).ravel(), return_inverse=True)
            chances = np.bincount(places, np.outer(chances, their_chances).ravel()).astype(float)
        return cls((times, chances), many)

    @cached_property
    def _running(self) -> Chances:
        return np.append(0, np.cumsum(self.many[1]))

    def _reached(self, time: float) -> np.ndarray:
        return np.searchsorted(self.many[0], time * _SAME + 1e-9 - self.few[0], side="right")

    def by(self, time: float) -> float:
        """The chance of being finished at `time`."""
        return min(1.0, float(self._running[self._reached(time)] @ self.few[1]))

    def quantile(self, share: float) -> float:
        """The first time by which `share` of the attempts that finish have done so."""
        low, high = (float(self.few[0][end] + self.many[0][end]) for end in (0, -1))
        wanted = (share - _ROUNDING) * self.by(high)
        while high - low > 1e-10 * (1 + high):
            middle = (low + high) / 2
            low, high = (low, middle) if self.by(middle) >= wanted else (middle, high)
        reached = self._reached(high)
        return float((self.few[0] + self.many[0][reached - 1])[reached > 0].max())
