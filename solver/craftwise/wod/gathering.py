"""The days that a stage takes, with its Willpower spent where it saves the most.

A Markov decision process over the points left and the successes held, solved for one more point at a time by
policy iteration. With one point and 9 successes to gather, it may pay to keep the point at 0 held and to
spend it at 7, where a botch would cost more.
"""

import numpy as np
from numpy.typing import NDArray

from craftwise import progress
from craftwise.dice.distribution import Distribution
from craftwise.dice.extended import advance, extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.odds import Chances, odds
from craftwise.errors import BadInput
from craftwise.wod.project import WodSetup
from craftwise.wod.stages import LABELS, Stage, pool

_NO_BETTER = 1 - 1e-12
_HARDLY_ANY = 1e-13
_MOST_DAYS = 200_000


class Gathering:
    """`spend[points left, successes held]` says whether the next roll should take a point of Willpower."""

    def __init__(self, setup: WodSetup, stage: Stage) -> None:
        self._stage = stage
        self._plain = self._increment(setup, willpower=False)
        self.points = min(stage.willpower, stage.successes)
        self.spend: NDArray[np.bool_] = np.zeros((self.points + 1, stage.successes), dtype=bool)
        if self.points:
            self._without = self._moves(self._plain)
            self._with = self._moves(self._increment(setup, willpower=True))
            days = self._best_days(0, np.full(stage.successes, np.inf))
            for points in range(1, self.points + 1):
                days = self._best_days(points, 1 + self._with[:, :-1] @ days)

    def _increment(self, setup: WodSetup, *, willpower: bool) -> Increment:
        roll = odds(pool(setup, self._stage.dice, self._stage.difficulty, willpower=willpower))
        return Increment.until_botch(roll) if setup.house_rules.botch_resets else Increment(roll.successes)

    def _moves(self, increment: Increment) -> Chances:
        """`[held, held afterwards]`, with a last column for finishing."""
        needed = self._stage.successes
        return np.array([np.append(*advance([(0, needed, increment)], held)) for held in np.eye(needed)])

    def _best_days(self, points: int, if_spent: Chances) -> Chances:
        """The least mean days from each number of successes, given what they are `if_spent` now.

        A botch leads back to 0, whose own days are not yet known. So each is found as the days until
        the point is spent, the stage ends or it botches, and the chance that it is not the botch.
        """
        needed = self._stage.successes
        from_zero = float(if_spent[0])
        while True:
            days, through = np.zeros(needed + 1), np.ones(needed + 1)
            for held in reversed(range(needed)):
                onward, moves = self._without[held, held + 1 :], 1 - self._without[held, held]
                days[held] = (1 + onward @ days[held + 1 :]) / moves
                through[held] = onward @ through[held + 1 :] / moves
                if points and if_spent[held] < (days[held] + (1 - through[held]) * from_zero) * _NO_BETTER:
                    days[held], through[held], self.spend[points, held] = if_spent[held], 1, True
                else:
                    self.spend[points, held] = False
            before, from_zero = from_zero, float(days[0] / max(through[0], 1e-300))
            if not points or from_zero >= before * _NO_BETTER:
                return (days + (1 - through) * from_zero)[:-1]

    def days(self, held: int = 0, spent: int = 0) -> Distribution:
        left = self.points_left(spent)
        if not left:
            return extended_roll(self._plain, self._stage.successes, start=held)
        state = np.zeros(self.spend.shape)
        state[left, held] = 1
        finished = [0.0]
        while state[1:].sum() > _HARDLY_ANY:
            progress.tick("Working out the odds")
            if len(finished) > _MOST_DAYS:
                raise BadInput(
                    f"{LABELS[self._stage.name].lower()} would practically never finish", "artisan"
                )
            spending = state * self.spend
            after = (state - spending) @ self._without
            after[:-1] += spending[1:] @ self._with
            state = after[:, :-1]
            finished.append(float(after[:, -1].sum()))
        # With the Willpower gone, what is left is a plain extended roll.
        rest = extended_roll(self._plain, self._stage.successes, start=state[0])
        return Distribution(np.append(finished, rest.chances[1:]), tail=rest.tail, rate=rest.rate)

    def points_left(self, spent: int) -> int:
        return min(self.points, max(0, self._stage.willpower - spent))
