"""Extended rolls in which hardly any roll makes progress, and which may take billions of them.

The rolls that add nothing are left out of the chain, and put back by the binomial distribution.

    One roll in a million adds a success, and 5 are needed: 5 moves, in a mean of 5 million rolls.
"""

import math
from dataclasses import dataclass

import numpy as np

from craftwise.dice.distribution import Distribution
from craftwise.dice.timing import ROUNDING, Timing


@dataclass(frozen=True, eq=False)
class Rare(Timing):
    """It takes `moves` rolls that add something, and a roll does so with the chance `rate`."""

    moves: Distribution
    rate: float

    @property
    def chance(self) -> float:
        return self.moves.chance

    @property
    def mean(self) -> float:
        return self.moves.mean / self.rate

    def by(self, roll: int) -> float:
        """The number of moves among `roll` rolls is binomial; only its likely values are summed."""
        usual = roll * self.rate
        reach = 12 * math.sqrt(usual) + 40
        fewest, most = max(0, int(usual - reach)), min(roll, int(usual + reach))
        if fewest > self.moves.last:
            return self.chance
        if not most > 0:
            return 0.0
        made = np.arange(fewest, most + 1)
        ratios = (float(roll) - made[:-1]) * self.rate / (made[1:] * (1 - self.rate))
        logs = np.append(0.0, np.log(ratios).cumsum())
        weights = np.exp(logs - logs.max())
        return min(1.0, float(weights @ self.moves.by_each(made) / weights.sum()))

    def quantile(self, share: float) -> int:
        wanted = (share - ROUNDING) * self.chance
        low, high = 0, math.ceil(self.mean / (1 - share))  # Markov's inequality
        while high - low > max(1, high >> 52):
            middle = (low + high) // 2
            low, high = (low, middle) if self.by(middle) >= wanted else (middle, high)
        return high
