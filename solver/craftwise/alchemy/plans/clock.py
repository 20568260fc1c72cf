"""One time limit, shared among the searches that a question needs."""

from __future__ import annotations

import time
from dataclasses import dataclass, field

from craftwise import progress

LABEL = "Planning"


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Clock:
    time_limit: float
    started: float = field(default_factory=time.monotonic)

    @property
    def left(self) -> float:
        return self.started + self.time_limit - time.monotonic()

    def share(self, share: float) -> Clock:
        """A clock that runs out when this share of what is left has gone."""
        return Clock(self.time_limit - (1 - share) * max(0, self.left), self.started)

    def check(self) -> None:
        left = self.left
        progress.tick(LABEL, self.time_limit - left, self.time_limit)
        if left <= 0:
            raise OutOfTime


class Effort:
    """A limit on work that is reckoned beforehand, so that it ends in the same place on every run.

    It allows about half of the clock's time. The clock is for when the reckoning is wrong.
    """

    def __init__(self, clock: Clock) -> None:
        self.clock, self._left = clock, 700 * clock.time_limit

    def allows(self, milliseconds: float) -> bool:
        """Whether work that usually takes so long may be done. If so, it is counted."""
        if milliseconds > self._left or self.clock.left <= 0:
            return False
        self._left -= milliseconds
        return True
