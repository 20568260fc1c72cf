"""Reading a blueprint: when to rest, and how long it then takes.

A state is the successes left, the hours studied since the last rest, and the penalty. It does not
depend on the DC, so one table serves every blueprint that a character reads with one skill.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise import progress
from craftwise.dice.distribution import Distribution
from craftwise.dice.odds import Chances, odds
from craftwise.overseer.designs import Reader

_NEGLIGIBLE = 1e-13
_TIE = 1e-9
_SELDOM = 0.01


class Place(NamedTuple):
    left: int
    studied: int = 0
    penalty: int = 0


class SimpleRule(NamedTuple):
    """Rest once the penalty reaches `penalty`, whatever else; that takes `hours` on average."""

    penalty: int
    hours: float
    seldom_applies: bool


@dataclass(frozen=True, eq=False)
class Study:
    """Best play for every reading DC up to `most`. Arrays are indexed by hours studied, then penalty.

    The last penalty stands for all that leave only a chance die. The last hour stands for all later
    ones, by which nobody has more than that die.
    """

    reader: Reader
    most: int

    @cached_property
    def _gains(self) -> Chances:
        """The chance of each number of successes, under each penalty."""
        penalties = range(max(self.reader.pool.dice, 1) + 1)
        rolls = [odds(self.reader.under(penalty)).successes for penalty in penalties]
        gains = np.zeros((len(rolls), max(map(len, rolls))))
        for penalty, roll in enumerate(rolls):
            gains[penalty, : len(roll)] = roll
        return gains[:, : np.flatnonzero(gains.max(axis=0) > _NEGLIGIBLE / 100)[-1] + 1]

    @cached_property
    def _tiring(self) -> Chances:
        """For each hour, the chance that its Resolve roll takes the penalty from one value to another."""
        resolve = odds(self.reader.resolve).successes
        penalties = np.arange(len(self._gains))
        hours: list[Chances] = []
        held = (penalties == 0).astype(float)
        while held[:-1].sum() > _NEGLIGIBLE:
            missed = np.maximum(0, self.reader.resolve_dc + len(hours) - np.arange(len(resolve)))
            hour = np.zeros((len(penalties), len(penalties)))
            after = np.minimum(penalties[:, None] + missed, penalties[-1])
            np.add.at(hour, (penalties[:, None], after), resolve)
            hours.append(hour)
            held = held @ hour
        return np.array([*hours, hours[-1]])

    @cached_property
    def _next_hour(self) -> NDArray[np.intp]:
        return np.minimum(np.arange(len(self._tiring)) + 1, len(self._tiring) - 1)

    @cached_property
    def _best(self) -> tuple[Chances, NDArray[np.bool_]]:
        """The mean hours from rested, and whether to rest in each state, by the successes left.

        Only a roll of no successes stays among the states with as many left, so each layer is a small
        fixed point over the layers before it.
        """
        gains, tiring, rest = self._gains, self._tiring, self.reader.rest_hours
        shape, reach = tiring.shape[:2], gains.shape[1] - 1
        hours = np.zeros(self.most + 1)
        rests = np.zeros((self.most + 1, *shape), dtype=bool)
        recent = np.zeros((reach, *shape))  # the mean hours to go before the Resolve roll, as a ring
        to_go = before = np.zeros(shape)
        for left in range(1, self.most + 1):
            progress.tick("Finding the best rests", left, self.most)
            gained = (left - 1 - np.arange(reach)) % reach + 1
            onward = 1 + np.einsum("shp,sp->hp", recent, gains.T[gained])
            before, to_go, change = to_go, 2 * to_go - before, 1.0
            while change > _NEGLIGIBLE * (10 + hours[left - 1]):
                tired = (tiring @ to_go[self._next_hour, :, None])[:, :, 0]
                studying = onward + gains[:, 0] * tired
                guess, to_go = to_go, np.minimum(studying, rest + studying[0, 0])
                change = np.abs(to_go - guess).max()
            recent[left % reach] = tired
            hours[left] = to_go[0, 0]
            rests[left] = studying > to_go + _TIE
        return hours, rests

    def hours(self, dc: int) -> float:
        """The mean hours to read a blueprint, rests included."""
        return float(self._best[0][dc])

    def _index(self, place: Place) -> Place:
        hours, penalties = self._tiring.shape[:2]
        return Place(place.left, min(place.studied, hours - 1), min(place.penalty, penalties - 1))

    def after_resolve(self, place: Place) -> dict[Place, float]:
        """Where the Resolve roll that is due may lead, with each chance."""
        left, studied, penalty = self._index(place)
        chances = enumerate(self._tiring[studied, penalty].tolist())
        return {Place(left, studied + 1, after): chance for after, chance in chances if chance}

    def should_rest(self, place: Place) -> bool:
        return bool(self._best[1][self._index(place)])

    def rest_penalties(self, left: int) -> tuple[int | None, ...]:
        """After 1, 2, 3… hours of study, the least penalty at which to rest."""
        return tuple(int(hour.argmax()) if hour.any() else None for hour in self._best[1][left, 1:])

    def simple_rule(self, dc: int) -> SimpleRule:
        """The best rule that looks at the penalty alone."""
        hours, resting = self._simple
        best = int(hours[:, dc].round(9).argmin())
        return SimpleRule(best + 1, float(hours[best, dc]), bool(resting[best, :dc].sum() < _SELDOM))

    @cached_property
    def _simple(self) -> tuple[Chances, Chances]:
        """Resting at a penalty of 1, 2, 3…: the mean hours by DC, and the chance of each sitting's gain."""
        limits = len(self._gains) - 1
        size = min(self.most, len(self._tiring) * self._gains.shape[1])
        held = np.zeros((limits, size))  # by penalty and by the successes of this sitting
        held[0, 0] = 1
        studied, resting = np.zeros((2, limits, self.most))
        for hour in self._tiring:
            studied[:, :size] += held.cumsum(axis=0)
            rolled = np.array([np.convolve(*pair)[:size] for pair in zip(held, self._gains, strict=False)])
            held = hour[:-1, :-1].T @ rolled
            resting[:, :size] += (rolled.cumsum(axis=0) - held.cumsum(axis=0)).clip(0)
        sitting = studied.cumsum(axis=1) + self.reader.rest_hours * resting.cumsum(axis=1)
        hours = np.zeros((limits, self.most + 1))
        for left in range(1, self.most + 1):
            span = min(left, size)
            later = np.einsum("kg,kg->k", resting[:, 1:span], hours[:, left - 1 : left - span : -1])
            hours[:, left] = (sitting[:, left - 1] + later) / (1 - resting[:, 0])
        return hours, resting

    def times(self, places: Sequence[Place]) -> list[Distribution]:
        """The hours still to go from each place, under best play.

        One pass serves them all: hour by hour, it finds the chance of finishing in exactly that time
        from every state. The successes left are cut into blocks as long as the best roll, so that a
        roll is two matrix products, and only the blocks where that chance is not negligible are kept.
        """
        tiring, (penalties, block) = self._tiring, self._gains.shape
        left, studied, penalty = np.array([self._index(place) for place in places]).T
        blocks = -(-int(left.max()) // block) + 1  # the first holds the states with nothing left
        column = left + block - 1
        rests = np.zeros((len(tiring), penalties, blocks * block), dtype=bool)
        rests[:, :, block : block + left.max()] = self._best[1][1 : left.max() + 1].transpose(1, 2, 0)
        gain = np.arange(block) - np.arange(block)[:, None]
        within, across = self._gains[:, gain] * (gain >= 0), self._gains[:, gain] * (gain < 0)
        within, across = np.ascontiguousarray(within), np.ascontiguousarray(across)

        rested = [np.zeros(blocks * block)] * self.reader.rest_hours
        finishing, found, unfinished = np.ones((len(tiring), penalties, block)), [], np.ones(len(places))
        low, high = 0, 1
        while low < high and unfinished.max() > 10 * _NEGLIGIBLE:
            progress.tick("Timing the reading", low, blocks)
            # A spare block ends each hour's row, so that one product per penalty serves all the hours.
            tired = np.zeros((penalties, len(tiring), (high - low + 1) * block))
            np.matmul(tiring[:-1], finishing[1:], out=tired.swapaxes(0, 1)[:-1, :, :-block])
            tired[:, -1, :-block] = tiring[-1] @ finishing[-1]
            tired = tired.reshape(penalties, -1, block)
            rolled = tired @ within
            rolled[:, 1:] += tired[:, :-1] @ across
            rolled = rolled.reshape(penalties, len(tiring), -1).swapaxes(0, 1)
            begin, end = max(low, 1), min(high + 1, blocks)
            span = slice(begin * block, end * block)
            finishing = rolled[:, :, (begin - low) * block : (end - low) * block]
            np.copyto(finishing, rested[0][span], where=rests[:, :, span])
            rested = [*rested[1:], np.zeros(blocks * block)]
            rested[-1][span] = finishing[0, 0]

            inside = (column >= span.start) & (column < span.stop)
            found.append(finishing[studied, penalty, (column - span.start) * inside] * inside)
            unfinished -= found[-1]
            chance = np.maximum(finishing.max(axis=(0, 1)), np.max(rested, axis=0)[span])
            kept = np.flatnonzero(chance > _NEGLIGIBLE / 100) // block
            first, last = (int(kept[0]), int(kept[-1]) + 1) if len(kept) else (0, 0)
            finishing, low, high = finishing[:, :, first * block : last * block], begin + first, begin + last
        return [Distribution(chances, 1) for chances in np.array(found).T]


@lru_cache(maxsize=8)
def _largest(reader: Reader) -> list[Study]:
    return [Study(reader, 0)]


def study(reader: Reader, most: int) -> Study:
    """A table that reaches DC `most`: the reader's largest so far, if that will do."""
    kept = _largest(reader)
    if (table := kept[0]).most < most:
        kept[0] = table = Study(reader, most)
    return table
