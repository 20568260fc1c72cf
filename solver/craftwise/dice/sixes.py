"""The best play with a hand of six-sided dice, given an extra die or rerolls, by backward induction.

    With 4 5 2, where only 4 5 6 wins: keeping the hand scores 0, and rerolling the 2 scores 1/6.

A *score* is a complex number, so that NumPy's order (by real part, then by imaginary part) is the
player's: first the chance of winning, then whatever breaks ties. Scores are by hand, then by question.
"""

from collections import Counter
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from craftwise.dice.hands import Hand, hands, places

Scores = NDArray[np.complex128]


@cache
def _joined(first: int, second: int) -> NDArray[np.int64]:
    """The place of the hand that each hand of `first` dice makes with each of `second`."""
    joined = places(first + second)
    return np.array([[joined[tuple(sorted(a + b))] for b in hands(second)] for a in hands(first)])


@cache
def _picked(dice: int, keep: int) -> NDArray[np.int64]:
    """For each way to keep `keep` of the dice, the place of what is kept of each hand."""
    return np.array([[places(keep)[kept] for kept in combinations(hand, keep)] for hand in hands(dice)]).T


def _best(scores: Scores, picks: NDArray[np.int64], axis: int = 0) -> Scores:
    best: Scores = scores.take(picks[0], axis)
    for pick in picks[1:]:
        np.maximum(best, scores.take(pick, axis), out=best)
    return best


def _thrown(scores: Scores, kept: int) -> Scores:
    """For each hand of `kept` dice, the sum of the scores over the faces of one more."""
    faces = _joined(kept, 1).T
    total: Scores = scores[faces[0]]
    for face in faces[1:]:
        total += scores[face]
    return total


def total(scores: Scores, dice: int) -> Scores:
    """The sum of the scores over all 6 ** dice throws."""
    return np.asarray(np.einsum("h,hq->q", np.array(list(hands(dice).values()), dtype=float), scores))


def best_of(scores: Scores, dice: int, keep: int) -> Scores:
    """Scores for hands of `dice`, of which the best `keep` count."""
    return _best(scores, _picked(dice, keep))


class Rerolls:
    """Best play when each of `dice` may be rerolled once: one at a time, or else all `together`.

    Scores here are sums over the throws to come, which keeps a chance a whole number of throws.
    """

    def __init__(self, scores: Scores, dice: int, *, together: bool = False) -> None:
        self._scores, self._dice, self._together = scores, dice, together
        self._after: list[Scores] = []
        """By the dice that will still be free (or, together, by those thrown): the score of throwing."""
        if together:
            self.fresh, thrown = scores * 6**dice, scores
            for kept in reversed(range(dice)):
                thrown = _thrown(thrown, kept)
                self._after.append(thrown)
                np.maximum(self.fresh, best_of(thrown * 6**kept, dice, kept), out=self.fresh)
            return
        best = scores[:, None]
        for free in range(1, dice + 1):
            self._after.append(_thrown(best, dice - free))
            best = _best(self._after[-1], _picked(free, free - 1), axis=1)
            np.maximum(best, (scores * 6**free)[_joined(dice - free, free)], out=best)
        self.fresh = best[0]
        """For each hand as first thrown, the best score, summed over 6 ** dice throws."""

    def choices(self, hand: Hand, rerolled: Hand = ()) -> dict[Hand, Scores]:
        """The mean score of rerolling each choice of dice, starting with none."""
        free = tuple(sorted((Counter(hand) - Counter(rerolled)).elements()))
        choices: dict[Hand, Scores] = {(): self._scores[places(self._dice)[hand]]}
        if not self._together:
            for place, face in enumerate(free):
                rest = free[:place] + free[place + 1 :]
                at = places(len(rerolled))[rerolled], places(len(rest))[rest]
                choices[face,] = self._after[len(rest)][at] / 6 ** len(free)
        elif not rerolled:
            for count in range(1, self._dice + 1):
                for thrown in combinations(hand, count):
                    kept = tuple(sorted((Counter(hand) - Counter(thrown)).elements()))
                    choices[thrown] = self._after[count - 1][places(len(kept))[kept]] / 6**count
        return choices
