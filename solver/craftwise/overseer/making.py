"""The odds of making an item: one attempt, and attempt after attempt until it is made."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from craftwise.dice.attempts import attempt, either, until_success
from craftwise.dice.distribution import Distribution
from craftwise.dice.pools import Pool
from craftwise.overseer.designs import Design, Workshop
from craftwise.overseer.tables import Rules

LEAST_CHANCE = 1e-6
EXPLOSION = 0.1
"""The furnace check is one d10, and fails on a 1."""


@dataclass(frozen=True, eq=False)
class Making:
    """One attempt: the day on which it ends, each way, and the chance that it costs the furnace."""

    succeeded: Distribution
    failed: Distribution
    furnace_lost: float = 0.0

    @property
    def chance(self) -> float:
        return self.succeeded.chance

    @cached_property
    def mean_days(self) -> float:
        """Until the item is made, retries included."""
        return sum(end.mean * end.chance for end in (self.succeeded, self.failed) if end.chance) / self.chance

    @cached_property
    def days(self) -> Distribution:
        return until_success(self.succeeded, self.failed)

    def days_then(self, retry: Distribution) -> Distribution:
        """The days to go from an attempt under way, where starting afresh takes `retry`."""
        return either(self.succeeded, self.failed + retry)


def making(design: Design, rules: Rules, successes: int = 0, ones: int = 0, rolls: int = 0) -> Making:
    """The odds of a fresh attempt or, given its totals so far, of the rest of one."""
    most_ones = design.making_dc - ones if rules.ones_spoil_making else None
    refining = None
    if design.refining_days and design.most_rolls:
        refining = design.refining_days - rolls, design.most_rolls - rolls
    return _making(
        design.pool, design.making_dc - successes, most_ones, refining, rules.furnace_check_on_any_failure
    )


@lru_cache(maxsize=4096)
def _making(
    pool: Pool, target: int, most_ones: int | None, refining: tuple[int, int] | None, any_failure: bool
) -> Making:
    if refining is None:
        ends = attempt(pool, target, most_ones=most_ones)
        return Making(ends.succeeded, ends.spoiled)
    days, rolls = refining
    ends = attempt(pool, target, most_ones=most_ones, limit=rolls)
    chance = ends.succeeded.chance
    return Making(
        Distribution(np.array([chance]), days),
        Distribution(np.array([1 - chance]), days),
        EXPLOSION * (1 - chance if any_failure else ends.spoiled.chance),
    )


def why_not_made(shop: Workshop, name: str) -> tuple[str, ...]:
    """The rules' reasons or, where they allow it, that the dice never would."""
    design = shop[name]
    if not design.why_not and making(design, shop.rules).chance < LEAST_CHANCE:
        return ("less than one attempt in a million would succeed",)
    return design.why_not
