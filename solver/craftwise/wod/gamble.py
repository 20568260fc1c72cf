"""Upgrading under best play: roll on until the goal is met or out of reach.

Backward induction over the rolls. The last roll's odds are those of its dice alone; for an earlier one,

    chance(this roll, need 4) = P(0) × chance(next roll, need 4) + P(1) × chance(next roll, need 3) + …

where P(n) is the chance of n successes with no botch, and a need of 0 has a chance of 1.
"""

import numpy as np

from craftwise.dice.distribution import Distribution
from craftwise.dice.extended import absorb, advance
from craftwise.dice.increment import Increment
from craftwise.dice.odds import Chances, odds
from craftwise.wod.project import WodSetup
from craftwise.wod.stages import Upgrading, pool


class Gamble:
    """The odds of every need up to `most`. Both tables are read `[rolls made, successes still needed]`."""

    def __init__(self, setup: WodSetup, upgrade: Upgrading, most: int) -> None:
        self._repeats = upgrade.repeats
        rolls = [
            Increment.until_botch(odds(pool(setup, upgrade.dice, each))) for each in upgrade.difficulties
        ]
        self._gains = [roll.gains for roll in rolls]
        self.botches = [roll.restart for roll in rolls]
        self._chance = np.zeros((len(rolls) + 1, most + 1))
        self._chance[:, 0] = 1
        self._destroyed = np.zeros(self._chance.shape)
        for made in reversed(range(len(rolls))):
            gains, after = self._gains[made], self._row(made + 1)
            for need in range(1, most + 1):
                needs = (need - np.arange(len(gains))).clip(0)
                # Where the roll repeats, this cell still holds 0, and a roll that adds nothing is made again.
                moves = 1 - gains[0] if after == made else 1
                if chance := gains @ self._chance[after, needs]:
                    self._chance[made, need] = chance / moves
                    self._destroyed[made, need] = (
                        self.botches[made] + gains @ self._destroyed[after, needs]
                    ) / moves

    def _row(self, made: int) -> int:
        return min(made, len(self._gains) - self._repeats)

    def chance(self, made: int, need: int) -> float:
        return min(1.0, float(self._chance[self._row(made), max(0, need)]))

    def destroyed(self, made: int, need: int) -> float:
        return min(1.0, float(self._destroyed[self._row(made), max(0, need)]))

    def go_on(self, made: int, need: int) -> bool:
        return need > 0 and self.chance(made, need) > 0

    def days(self, made: int, need: int) -> Distribution:
        """Until the artisan stops. What is missing from 1 is the item's destruction."""
        if not self.go_on(made, need):
            return Distribution.certain(0)
        in_reach = self._chance[:, need:0:-1] > 0

        def roll(state: Chances) -> tuple[Chances, float]:
            after, met = np.zeros(state.shape), 0.0
            for row, gains in enumerate(self._gains):
                gathered, done = advance([(0, need, Increment(gains))], state[row])
                after[self._row(row + 1)] += gathered
                met += done
            return after * in_reach, met + float(after[~in_reach].sum())

        start = np.zeros(in_reach.shape)
        start[self._row(made), 0] = 1
        return absorb(roll, start)
