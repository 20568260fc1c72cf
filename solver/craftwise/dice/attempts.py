"""Extended rolls that can fail, on too many 1s or for want of time, and trying until one succeeds.

It is a Markov chain whose state is the successes and the 1s so far.

    DC 3, and at most three 1s. From 2 successes and three 1s, any success finishes it, a 1 with no success
    spoils it, and any other roll changes nothing.
"""

from dataclasses import dataclass

import numpy as np

from craftwise import progress
from craftwise.dice.distribution import NEGLIGIBLE, Distribution
from craftwise.dice.extended import absorb, extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.odds import Chances, odds
from craftwise.dice.pools import Pool

_LONGEST = 100_000
_TINY = NEGLIGIBLE / 1000


@dataclass(frozen=True, eq=False)
class Attempt:
    """The roll on which an attempt ends, each way. What is missing from both has run out of rolls."""

    succeeded: Distribution
    spoiled: Distribution


def attempt(pool: Pool, target: int, *, most_ones: int | None = None, limit: int | None = None) -> Attempt:
    """Roll toward `target`, at least once. A roll that falls short spoils it if the 1s pass `most_ones`."""
    never = Distribution.never()
    if target <= 0:
        return Attempt(Distribution.certain(1), never)
    with_ones = odds(pool).with_ones
    if most_ones is None or _hardly_ever_spoiled(with_ones, target, most_ones):
        return Attempt(extended_roll(Increment(odds(pool).successes), target, limit=limit), never)

    short = with_ones[:target]  # The rolls that can fall short, by successes and 1s.
    short = short[: np.flatnonzero(short.sum(axis=1) > _TINY).max(initial=0) + 1]
    ones_so_far = np.arange(most_ones + 1)
    # `adding[s, a, b]`: the chance of s successes while the 1s go from a to b.
    added = ones_so_far - ones_so_far[:, None]
    adding = np.pad(short, ((0, 0), (0, most_ones + 1)))[:, added] * (added >= 0)
    # By the successes so far, the chance that a roll finishes it; by those and the 1s, that it spoils it.
    lacking = target - np.arange(target)
    finishing = _at_least(with_ones.sum(axis=1), lacking)
    too_many_ones = _at_least(short.cumsum(axis=0).T, most_ones + 1 - ones_so_far).T
    spoiling = too_many_ones[np.minimum(lacking - 1, len(short) - 1)]
    spoiled = [0.0]

    def roll(state: Chances) -> tuple[Chances, float]:
        after = np.zeros_like(state)
        if state.sum() < _TINY:
            return after, 0.0
        progress.tick("Working out the odds")
        for successes, ones in enumerate(adding):
            after[successes:] += state[: target - successes] @ ones
        spoiled.append(float((state * spoiling).sum()))
        return after, float(state.sum(axis=1) @ finishing)

    start = np.zeros((target, most_ones + 1))
    start[0, 0] = 1
    # With a limit, `absorb` follows every roll, and so does the record of spoiled attempts.
    return Attempt(absorb(roll, start, _LONGEST if limit is None else limit), Distribution(np.array(spoiled)))


def _at_least(chances: Chances, counts: np.ndarray) -> Chances:
    """The chance of at least each of `counts`, along the first axis."""
    tails = np.concatenate([chances[::-1].cumsum(axis=0)[::-1], np.zeros_like(chances[:1])])
    return np.asarray(tails[np.minimum(counts, len(chances))])


def _hardly_ever_spoiled(with_ones: Chances, target: int, most_ones: int) -> bool:
    """Whether the chance of spoiling is below float precision, so that the 1s need no counting.

    Where one roll's mean of exp(a × ones − b × successes) is at most 1, the same function of the totals
    is a supermartingale, and spoiling has at most the chance exp(b × target − a × most_ones).
    """
    a, b = np.linspace(0, 2, 41), np.linspace(0, 1, 41)
    successes, ones = map(np.arange, with_ones.shape)
    means = np.exp(-np.outer(b, successes)) @ with_ones @ np.exp(np.outer(ones, a))
    exponents = (b * target)[:, None] - a * most_ones
    return bool((exponents[means <= 1] < np.log(NEGLIGIBLE)).any())


def either(a: Distribution, b: Distribution) -> Distribution:
    """The time of two outcomes that exclude each other, each weighted by its own chance."""
    parts = [each.written_out() for each in (a, b) if each.chance] or [a]
    first = min(each.first for each in parts)
    chances = np.zeros(max(each.first + len(each.chances) for each in parts) - first)
    for each in parts:
        chances[each.first - first :][: len(each.chances)] += each.chances
    return Distribution(chances, first)


def until_success(succeeded: Distribution, failed: Distribution) -> Distribution:
    """The time of attempt after attempt, until one succeeds. Each pass doubles the attempts covered."""
    while failed.chance > NEGLIGIBLE:
        progress.tick("Working out the odds")
        succeeded, failed = either(succeeded, failed + succeeded), failed + failed
    return succeeded
