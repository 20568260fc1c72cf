"""A limit on work that is reckoned beforehand, so that every run ends in the same place."""

from __future__ import annotations

from craftwise.optimise.deadline import Deadline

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
        if self.left <= 0:
            return False
        self.left -= amount
        return True

    def affords(self, amount: float) -> bool:
        """Whether all of `amount` is left. If so, it is counted."""
        return amount <= self.left and self.allows(amount)
