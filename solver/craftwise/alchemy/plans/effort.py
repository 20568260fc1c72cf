"""A limit on work that is reckoned beforehand."""

from craftwise.optimise.deadline import Deadline


class Effort:
    """A limit on work that is reckoned beforehand, so that it ends in the same place on every run.

    It allows about half of the deadline's time. The deadline is for when the reckoning is wrong.
    """

    def __init__(self, deadline: Deadline) -> None:
        self.deadline, self._left = deadline, 700 * deadline.seconds

    def allows(self, milliseconds: float) -> bool:
        """Whether work that usually takes so long may be done. If so, it is counted."""
        if milliseconds > self._left or self.deadline.passed:
            return False
        self._left -= milliseconds
        return True
