"""How many rolls something takes, as an exact distribution, with sums and maxima of such times."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from craftwise.dice.duration import Duration
from craftwise.dice.odds import Chances
from craftwise.errors import BadInput
from craftwise.report import Curve

NEGLIGIBLE = 1e-15
MAX_SPREAD = 5_000_000
_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Distribution:
    """`chances[i]` is the chance of finishing on roll `first + i`.

    A further `tail` finishes after those, each roll taking the share `rate` of what is left. Whatever
    is missing from 1 never finishes. The mean and the quantiles are those of the attempts that finish.
    """

    chances: Chances
    first: int = 0
    tail: float = 0.0
    rate: float = 1.0

    @classmethod
    def certain(cls, rolls: int) -> Distribution:
        return cls(np.ones(1), rolls)

    @cached_property
    def _running(self) -> Chances:
        return np.cumsum(self.chances)

    @property
    def _last(self) -> int:
        return self.first + len(self.chances) - 1

    @property
    def chance(self) -> float:
        """The chance of ever finishing."""
        return min(1.0, float(self._running[-1]) + self.tail)

    @cached_property
    def mean(self) -> float:
        rolls = self.first + np.arange(len(self.chances), dtype=float)
        return (float(rolls @ self.chances) + self.tail * (self._last + 1 / self.rate)) / self.chance

    def by(self, roll: int) -> float:
        """The chance of being finished after `roll` rolls."""
        if roll < self.first:
            return 0.0
        if roll <= self._last or not self.tail:
            return min(1.0, float(self._running[min(roll, self._last) - self.first]))
        share = -math.expm1((roll - self._last) * math.log1p(-self.rate))
        return min(1.0, float(self._running[-1]) + self.tail * share)

    def quantile(self, share: float) -> int:
        wanted = (share - _ROUNDING) * self.chance
        if wanted <= self._running[-1]:
            return self.first + int(np.searchsorted(self._running, wanted))
        of_tail = (wanted - self._running[-1]) / self.tail
        return self._last + math.ceil(math.log1p(-of_tail) / math.log1p(-self.rate))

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
        low, high = self.quantile(0.005), self.quantile(0.995)
        rolls = sorted({low + (high - low) * step // (points - 1) for step in range(points)})
        return Curve(unit, [(roll * interval, self.by(roll)) for roll in rolls])

    def written_out(self) -> Distribution:
        """The same, with the tail as plain chances and the negligible ends dropped."""
        chances = self.chances
        if self.tail > NEGLIGIBLE:
            length = math.ceil(math.log(NEGLIGIBLE / self.tail) / math.log1p(-self.rate))
            _within_spread(length)
            chances = np.append(chances, self.tail * self.rate * (1 - self.rate) ** np.arange(length))
        kept = np.flatnonzero(chances > chances.max() * NEGLIGIBLE)
        if not len(kept):
            return Distribution(np.zeros(1))
        return Distribution(chances[kept[0] : kept[-1] + 1], self.first + int(kept[0]))

    def stretched(self, factor: int) -> Distribution:
        """The same time counted in a unit that is `factor` times shorter."""
        plain = self.written_out()
        _within_spread(len(plain.chances) * factor)
        chances = np.zeros((len(plain.chances) - 1) * factor + 1)
        chances[::factor] = plain.chances
        return Distribution(chances, plain.first * factor)

    def __add__(self, other: Distribution) -> Distribution:
        """One after the other, independently."""
        a, b = self.written_out(), other.written_out()
        if len(a.chances) * len(b.chances) < 4_000_000:
            chances = np.convolve(a.chances, b.chances)
        else:
            length = len(a.chances) + len(b.chances) - 1
            size = 1 << length.bit_length()
            chances = np.fft.irfft(np.fft.rfft(a.chances, size) * np.fft.rfft(b.chances, size))[:length]
        return Distribution(chances.clip(0), a.first + b.first).written_out()

    def repeated(self, times: int) -> Distribution:
        """`times` independent attempts, one after another."""
        if times <= 1:
            return self if times else Distribution.certain(0)
        half = self.repeated(times // 2)
        return half + half + self if times % 2 else half + half


def _within_spread(length: int) -> None:
    if length > MAX_SPREAD:
        raise BadInput(f"this would practically never finish: its end is spread over {length:,} intervals")


def total(times: Iterable[Distribution]) -> Distribution:
    return sum(times, Distribution.certain(0))


def latest(times: Iterable[Distribution]) -> Distribution:
    """When the last of several independent jobs, all begun together, is finished."""
    plain = [each.written_out() for each in times]
    first = max(each.first for each in plain)
    rolls = np.arange(first, max(each._last for each in plain) + 1)
    running = np.prod([each._running[np.minimum(rolls, each._last) - each.first] for each in plain], axis=0)
    return Distribution(np.diff(running, prepend=0.0), first)
