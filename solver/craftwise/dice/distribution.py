"""How many rolls something takes, as an exact distribution, with sums and maxima of such times."""

from __future__ import annotations

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from craftwise.dice.odds import Chances
from craftwise.dice.timing import ROUNDING, Timing
from craftwise.errors import BadInput

NEGLIGIBLE = 1e-15
MAX_SPREAD = 5_000_000


@dataclass(frozen=True, eq=False)
class Distribution(Timing):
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

    @classmethod
    def never(cls) -> Distribution:
        return cls(np.zeros(1))

    @cached_property
    def _running(self) -> Chances:
        return np.cumsum(self.chances)

    @property
    def last(self) -> int:
        return self.first + len(self.chances) - 1

    @property
    def chance(self) -> float:
        chance = float(self._running[-1]) + self.tail
        return 1.0 if chance > 1 - ROUNDING else chance

    @cached_property
    def mean(self) -> float:
        if not self.chance:
            return math.inf
        rolls = self.first + np.arange(len(self.chances), dtype=float)
        return (float(rolls @ self.chances) + self.tail * (self.last + 1 / self.rate)) / self.chance

    def by(self, roll: int) -> float:
        if roll < self.first:
            return 0.0
        if roll <= self.last or not self.tail:
            return min(1.0, float(self._running[min(roll, self.last) - self.first]))
        share = -math.expm1((roll - self.last) * math.log1p(-self.rate))
        return min(1.0, float(self._running[-1]) + self.tail * share)

    def by_each(self, rolls: NDArray[np.intp]) -> Chances:
        """`by` for many rolls at once, of a distribution that is written out."""
        running = self._running[(rolls - self.first).clip(0, len(self.chances) - 1)]
        return np.where(rolls < self.first, 0.0, running)

    def quantile(self, share: float) -> int:
        wanted = (share - ROUNDING) * self.chance
        if wanted <= self._running[-1]:
            return self.first + int(np.searchsorted(self._running, wanted))
        of_tail = (wanted - self._running[-1]) / self.tail
        return self.last + math.ceil(math.log1p(-of_tail) / math.log1p(-self.rate))

    def within(self, limit: int) -> Distribution:
        """The same, where an attempt that takes more than `limit` rolls has failed."""
        if limit < self.first:
            return Distribution.never()
        more = self._of_tail(max(0, limit - self.last) if self.tail else 0)
        return Distribution(np.append(self.chances[: limit - self.first + 1], more), self.first)

    def _of_tail(self, rolls: int) -> Chances:
        within_spread(rolls)
        return self.tail * self.rate * (1 - self.rate) ** np.arange(rolls, dtype=float)

    def written_out(self) -> Distribution:
        """The same, with the tail as plain chances and the negligible ends dropped."""
        chances = self.chances
        if self.tail > NEGLIGIBLE:
            length = math.ceil(math.log(NEGLIGIBLE / self.tail) / math.log1p(-self.rate))
            chances = np.append(chances, self._of_tail(length))
        kept = np.flatnonzero(chances > chances.max() * NEGLIGIBLE)
        if not len(kept):
            return Distribution.never()
        return Distribution(chances[kept[0] : kept[-1] + 1], self.first + int(kept[0]))

    def __add__(self, other: Distribution) -> Distribution:
        """One after the other, independently."""
        a, b = self.written_out(), other.written_out()
        return Distribution(convolve(a.chances, b.chances), a.first + b.first).written_out()

    def repeated(self, times: int) -> Distribution:
        """`times` independent attempts, one after another."""
        if times <= 1:
            return self if times else Distribution.certain(0)
        half = self.repeated(times // 2)
        return half + half + self if times % 2 else half + half


def within_spread(intervals: float) -> None:
    if intervals > MAX_SPREAD:
        raise BadInput(f"this would practically never finish: it can run past {MAX_SPREAD:,} intervals")


def convolve(a: Chances, b: Chances) -> Chances:
    """The chances of each sum of two independent numbers."""
    if min(len(a), len(b)) < 500:
        return np.convolve(a, b)
    length = len(a) + len(b) - 1
    size = 1 << length.bit_length()
    return np.fft.irfft(np.fft.rfft(a, size) * np.fft.rfft(b, size))[:length].clip(0)


def total(times: Iterable[Distribution]) -> Distribution:
    return sum(times, Distribution.certain(0))


def latest(times: Iterable[Distribution]) -> Distribution:
    """When the last of several independent attempts, all begun together, is finished."""
    plain = [each.written_out() for each in times] or [Distribution.certain(0)]
    first = max(each.first for each in plain)
    rolls = np.arange(first, max(each.last for each in plain) + 1)
    running = np.prod([each.by_each(rolls) for each in plain], axis=0)
    return Distribution(np.diff(running, prepend=0.0), first)
