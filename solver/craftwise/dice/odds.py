"""Exact odds of one roll of a d10 pool, by convolving one die's odds with themselves, once for each die.

An Exalted die gives 0, 1 or 2 successes with the chances 0.6, 0.3 and 0.1.
Two give 0 to 4 with the chances 0.36, 0.36, 0.21, 0.06 and 0.01.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from craftwise.dice.pools import Pool

Chances = NDArray[np.float64]

# A die that adds a die on a 10 can go on for ever; past this many, what is left is below float precision.
_LONGEST_RUN = 18


@dataclass(frozen=True)
class Odds:
    with_ones: Chances
    """`with_ones[s, n]`: the chance of s successes while n dice show a 1. Botches are among them."""
    botch: float
    """A botch always has 0 successes, so this is part of `successes[0]`."""

    @property
    def successes(self) -> Chances:
        return np.asarray(self.with_ones.sum(axis=1))


@lru_cache(maxsize=256)
def _die(pool: Pool, depth: int = 0) -> dict[tuple[int, int], float]:
    """The chance of each number of hits and of 1s from one die and the dice that it adds."""
    chances: dict[tuple[int, int], float] = {}
    for face in range(1, 11):
        added = _die(pool, depth + 1) if pool.adds_die(face) and depth < _LONGEST_RUN else {(0, 0): 1.0}
        for (hits, ones), chance in added.items():
            shown = (hits + pool.hits(face, first=depth == 0), ones + (face == 1))
            chances[shown] = chances.get(shown, 0.0) + chance / 10
    return chances


@lru_cache(maxsize=1024)
def odds(pool: Pool) -> Odds:
    # Hits and 1s make one number, hits * width + ones. A 1 adds no die, so each die shows at most one.
    width = pool.size + 1
    one_die = _die(pool.model_copy(update={"dice": int(not pool.chance_die)}))
    die = [(hits * width + ones, chance) for (hits, ones), chance in one_die.items()]
    most, endless = max(die)[0], pool.adds_die(10)
    shown = np.ones(1)
    for _ in range(pool.size):
        grown = np.zeros(len(shown) + most)
        for shift, chance in die:
            grown[shift : shift + len(shown)] += chance * shown
        shown = grown
        if endless:
            most_hits = np.flatnonzero(grown > 1e-19)[-1] // width
            shown = grown[: (most_hits + 1) * width]
    (places,) = shown.nonzero()
    all_hits, all_ones = np.divmod(places, width)
    results = list(map(pool.result, all_hits.tolist(), all_ones.tolist()))
    successes, botched = map(np.array, zip(*results, strict=True))
    chances = shown[places] / shown.sum()
    with_ones = np.zeros((successes.max() + 1, width))
    np.add.at(with_ones, (successes, all_ones), chances)
    with_ones.flags.writeable = False
    return Odds(with_ones, float(chances @ botched))
