"""Seeded, vectorised sampling, for the questions that no exact method answers in time."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from craftwise.dice.distribution import Distribution
from craftwise.dice.odds import Chances
from craftwise.dice.timing import Timing
from craftwise.report import Curve

Size = int | tuple[int, ...]
_Z_95 = 1.96


def generator(seed: int = 0) -> "np.random.Generator":
    return np.random.default_rng(seed)


def _draw(chances: Chances, rng: "np.random.Generator", size: Size) -> NDArray[np.intp]:
    """Random places in `chances`, each as often as its share of their sum."""
    running = np.cumsum(chances)
    return np.asarray(np.searchsorted(running[:-1] / running[-1], rng.random(size), side="right"))


def sample_rolls(rolls: Distribution, rng: "np.random.Generator", size: Size) -> NDArray[np.float64]:
    """How many rolls each of many attempts takes; infinity for one that never finishes."""
    place = _draw(np.append(rolls.chances, [rolls.tail, 1 - rolls.chance]), rng, size)
    taken: NDArray[np.float64] = rolls.first + place.astype(float)
    in_tail = place == len(rolls.chances)
    if rolls.tail and rolls.rate < 1:
        taken[in_tail] += np.floor(rng.exponential(size=int(in_tail.sum())) / -math.log1p(-rolls.rate))
    taken[place > len(rolls.chances)] = math.inf
    return taken


@dataclass(frozen=True, eq=False)
class Estimate(Timing):
    """What simulated times say about the real one."""

    times: NDArray[np.float64]
    """The runs that finished, shortest first."""
    runs: int

    @classmethod
    def of(cls, samples: ArrayLike) -> "Estimate":
        """`samples` are times in any unit, whole or not; infinity is a run that did not finish."""
        times = np.asarray(samples, dtype=float).ravel()
        return cls(np.sort(times[np.isfinite(times)]), len(times))

    @property
    def chance(self) -> float:
        return len(self.times) / self.runs

    @cached_property
    def mean(self) -> float:
        return float(self.times.mean())

    @cached_property
    def error(self) -> float:
        """The true mean is within this of `mean`, 19 times in 20."""
        if len(self.times) < 2:
            return math.inf
        return _Z_95 * float(self.times.std(ddof=1)) / math.sqrt(len(self.times))

    def runs_for(self, share: float) -> int:
        """How many runs would bring `error` down to `share` of the mean."""
        if not 0 < self.error < math.inf:
            return self.runs
        return math.ceil(self.runs * (self.error / (share * self.mean)) ** 2)

    def by(self, time: float) -> float:
        """The share of the runs that were finished at `time`."""
        return int(np.searchsorted(self.times, time, side="right")) / self.runs

    def quantile(self, share: float) -> int | float:
        time = float(self.times[max(0, math.ceil(share * len(self.times)) - 1)])
        return int(time) if time.is_integer() else time

    def curve(self, unit: str, interval: float = 1, points: int = 40) -> Curve:
        if not len(self.times):
            return Curve(unit, ())
        # Each point is a time that some run took, so that whole days stay whole.
        even = np.linspace(self.quantile(0.005), self.quantile(0.995), points)
        times = np.unique(self.times[np.searchsorted(self.times, even, side="right") - 1]).tolist()
        return Curve(unit, [(time * interval, self.by(time)) for time in times])
