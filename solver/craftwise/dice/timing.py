"""What any way of working out "how long?" must tell, and the summary and curve that follow from it."""

from abc import ABC, abstractmethod

from craftwise.dice.duration import Duration
from craftwise.report import Curve

# A chance that is exactly 50% on paper may come out a hair under it.
ROUNDING = 1e-12


class Timing(ABC):
    """The mean and the quantiles are those of the attempts that finish."""

    @property
    @abstractmethod
    def chance(self) -> float:
        """The chance of ever finishing."""

    @property
    @abstractmethod
    def mean(self) -> float: ...

    @abstractmethod
    def by(self, roll: int, /) -> float:
        """The chance of being finished after `roll` rolls."""

    @abstractmethod
    def quantile(self, share: float) -> int | float:
        """The first time by which `share` of the attempts that finish have done so."""

    def duration(self, interval: float = 1) -> Duration | None:
        """The summary, with each roll taking `interval`; None if it never finishes."""
        if not self.chance:
            return None
        return Duration(
            mean=self.mean * interval, median=self.quantile(0.5) * interval, p90=self.quantile(0.9) * interval
        )

    def curve(self, unit: str, interval: float = 1, points: int = 40) -> Curve:
        """The chance by each time, over the stretch in which nearly every attempt finishes."""
        if not self.chance:
            return Curve(unit, ())
        low, high = int(self.quantile(0.005)), int(self.quantile(0.995))
        rolls = sorted({low + (high - low) * point // (points - 1) for point in range(points)})
        return Curve(unit, [(roll * interval, self.by(roll)) for roll in rolls])
