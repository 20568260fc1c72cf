"""An extended roll in which a shortfall is a loss, and which cannot end before a minimum of rolls.

It is a random walk. The minimum of rolls is made with no target, and an ordinary extended roll follows.

    Difficulty 2, 4 successes, minimum 3. Rolls of 3, 5, 0, 3 and 3 successes bring the progress to
    1, 4 (too soon to count), 2, 3 and 4.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from craftwise.dice.distribution import NEGLIGIBLE, Distribution
from craftwise.dice.extended import advance, extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.odds import Chances

PATIENCE = 10_000
"""The rolls after which an attempt is no longer worth waiting for."""


@dataclass(frozen=True, eq=False)
class ProgressRoll:
    """It ends on the first roll, from the `minimum` on, after which the progress is at least `target`."""

    increment: Increment
    target: int
    minimum: int = 0
    start: int = 0
    floor: bool = True
    """Whether the progress stops falling at 0."""

    @cached_property
    def _gains(self) -> np.ndarray:
        return self.increment.least + np.arange(len(self.increment.gains))

    @cached_property
    def _drift(self) -> float:
        return round(float(self._gains @ self.increment.gains), 9)

    @cached_property
    def _variance(self) -> float:
        return float((self._gains - self._drift) ** 2 @ self.increment.gains)

    @property
    def can_sink(self) -> bool:
        """With no floor and no upward drift an attempt may go on for ever, so it ends at `PATIENCE`."""
        over = not self.minimum and self.start >= self.target
        return not (self.floor or over) and self._drift <= 0

    @cached_property
    def depth(self) -> int:
        """How far below its start the progress is followed. What lies deeper is negligible."""
        if self.floor or not self.increment.least:
            return 0
        wander = 8 * math.sqrt(self._variance * PATIENCE)
        against_drift = 24 * self._variance / abs(self._drift) if self._drift else math.inf
        return math.ceil(min(wander, against_drift)) + len(self.increment.gains)

    def _run(self, limit: int | None) -> Distribution:
        lift = 0 if self.floor else self.depth + max(0, -self.start)
        size = lift + self.start + self.minimum * max(0, int(self._gains[-1])) + 1
        state = np.zeros(size)
        state[lift + self.start] = 1
        for _ in range(self.minimum):
            state, _ = advance([(0, size, self.increment)], state)
        if not (target := lift + self.target) or state[:target].sum() < NEGLIGIBLE:
            return Distribution.certain(self.minimum)
        rest = extended_roll(self.increment, target, start=state, limit=limit and limit - self.minimum)
        return Distribution(rest.chances, rest.first + self.minimum, rest.tail, rest.rate)

    @cached_property
    def rolls(self) -> Distribution:
        """Ask only if it is not `hopeless`."""
        return self._run(PATIENCE if self.can_sink else None)

    @cached_property
    def hopeless(self) -> bool:
        """Whether it has less than an even chance of ending within `PATIENCE` rolls."""
        # By Wald's identity and Markov's inequality, one that climbs briskly is likely to end in time.
        climb = self.target - self.start + self._gains[-1]
        if self._drift > 0 and self.minimum + climb / self._drift < PATIENCE / 2:
            return False
        # A climb of the whole way must begin on some roll: Chernoff's bound on each settles the plain cases.
        tilts = np.geomspace(1e-3, 1.5, 40)
        growth = np.log(np.exp(np.outer(tilts, self._gains)) @ self.increment.gains).clip(0)
        way = self.target - max(0, self.start)
        if (growth * PATIENCE - tilts * way).min() < math.log(0.5 / PATIENCE):
            return True
        slow = self.rough_rolls > PATIENCE and not self.can_sink
        return (self._run(PATIENCE) if slow else self.rolls).by(PATIENCE) < 0.5

    @cached_property
    def worths(self) -> Chances:
        """About how many rolls one more success saves, at each progress from 0 to the target."""
        heights = np.arange(self.target + 1) + math.sqrt(self._variance) / 2
        if not self.floor or not self.increment.least:
            return np.full(len(heights), 1 / self._drift if self._drift > 0 else 0)
        if not self._drift:
            return 2 * heights / self._variance
        return np.asarray(-np.expm1((-2 * self._drift * heights / self._variance).clip(max=20)) / self._drift)

    @cached_property
    def rough_rolls(self) -> float:
        """About the mean number of rolls from 0, at no cost: Siegmund's corrected diffusion approximation."""
        drift, variance = self._drift, self._variance
        overshoot = 0.583 * math.sqrt(variance)
        if self.can_sink:
            return math.inf
        if self.target <= 0:
            return self.minimum
        if not self.increment.can_rise:
            return math.inf
        if not self.floor or not self.increment.least:
            return max(self.minimum, (self.target - 0.5 + overshoot) / drift)
        way = self.target - 1 + 2 * overshoot
        if not drift:
            return max(self.minimum, way**2 / variance)
        pull = 2 * drift / variance
        return max(self.minimum, 1, (way + math.expm1(min(-pull * way, 200)) / pull) / drift)
