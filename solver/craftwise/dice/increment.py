"""What one roll of an extended roll does to its progress."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from craftwise.dice.odds import Chances, Odds
from craftwise.dice.timing import ROUNDING


@dataclass(frozen=True, eq=False)
class Increment:
    """What one roll does: `gains[i]` is the chance that the progress changes by `least + i`.

    With the chance `restart` it goes back to 0. Whatever is missing from 1 ends the attempt in failure.
    """

    gains: Chances
    least: int = 0
    restart: float = 0.0

    @classmethod
    def over(cls, successes: Chances, difficulty: int = 0, *, can_fall: bool = False) -> "Increment":
        """The successes beyond `difficulty`. A shortfall is a loss if progress `can_fall`, else nothing."""
        if can_fall:
            return cls(successes, -difficulty)
        return cls(np.append(successes[: difficulty + 1].sum(), successes[difficulty + 1 :]))

    @classmethod
    def until_botch(cls, roll: Odds) -> "Increment":
        """Every success counts, and a botch starts the total again."""
        gains = roll.successes
        gains[0] = max(0.0, gains[0] - roll.botch)
        return cls(gains, restart=roll.botch)

    @property
    def from_zero(self) -> Chances:
        """The chance of each gain from 0 up, for an increment that cannot fall."""
        return np.append(np.zeros(self.least), self.gains)

    @property
    def can_fail(self) -> bool:
        return float(self.gains.sum()) + self.restart < 1 - ROUNDING

    @property
    def can_rise(self) -> bool:
        return bool(self.gains[max(0, 1 - self.least) :].any())


class Band(NamedTuple):
    """The increment that applies while the progress is from `begin` up to, but not at, `end`."""

    begin: int
    end: int
    increment: Increment


Bands = tuple[Band, ...]
