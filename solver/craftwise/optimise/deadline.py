"""When a search must stop."""

from __future__ import annotations

import time
from dataclasses import dataclass, field, replace

from craftwise import progress

TIME_LIMIT = 30.0


class OutOfTime(Exception):
    pass


@dataclass(frozen=True)
class Deadline:
    """One time limit, shared among all the searches that a question needs."""

    seconds: float = TIME_LIMIT
    label: str = "Searching"
    """What the progress bar says meanwhile."""
    thorough: bool = False
    """The user gave the limit, so a search goes on past its usual effort until it is proven or time is up."""
    started: float = field(default_factory=time.monotonic)

    @classmethod
    def after(cls, time_limit: float | None, label: str = "Searching") -> Deadline:
        """The deadline for a question's `time_limit`, which is None unless the user gave one."""
        return cls(TIME_LIMIT if time_limit is None else time_limit, label, thorough=time_limit is not None)

    @property
    def left(self) -> float:
        return max(0.0, self.started + self.seconds - time.monotonic())

    @property
    def passed(self) -> bool:
        return self.left <= 0

    def share(self, share: float) -> Deadline:
        """A deadline that passes when this share of the time that is left has gone."""
        return replace(self, seconds=self.seconds - (1 - share) * self.left)

    def tick(self) -> None:
        progress.tick(self.label, self.seconds - self.left, self.seconds)

    def check(self) -> None:
        """Report progress, and raise `OutOfTime` once the deadline has passed."""
        self.tick()
        if self.passed:
            raise OutOfTime
