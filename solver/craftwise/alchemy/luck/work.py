"""Work is counted, not timed, so that every run ends in the same place. A time limit only stops it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context

from craftwise import progress
from craftwise.optimise.deadline import Deadline

LABEL = "Counting the dice"
_A_SECOND = 700


class Work:
    """Amounts are about the milliseconds that the work takes."""

    def __init__(self, amount: float) -> None:
        self.left = amount

    @classmethod
    def within(cls, deadline: Deadline, usual: float) -> Work:
        """The usual amount, or what fits a time limit that the user gave."""
        return cls(_A_SECOND * deadline.seconds if deadline.thorough else usual)

    def allows(self, amount: float) -> bool:
        """Whether any work is left. If so, `amount` is counted, so the last job may overrun."""
        progress.tick(LABEL)
        if self.left <= 0:
            return False
        self.left -= amount
        return True

    def affords(self, amount: float) -> bool:
        """Whether all of `amount` is left. If so, it is counted."""
        return amount <= self.left and self.allows(amount)


class _TimeIsUp(Exception):
    """No search catches this, as it would `OutOfTime`, so no answer rests on one that the clock cut short."""


@contextmanager
def given_up_at(deadline: Deadline) -> Iterator[None]:
    """Leaves the block at its first report of progress after the deadline."""
    outside = copy_context()

    def watch(*_: object) -> None:
        outside.run(progress.tick, LABEL)
        if deadline.passed:
            raise _TimeIsUp

    with suppress(_TimeIsUp), progress.watched(watch):
        yield
