"""What each of the 56 rolls costs, and the chances that follow from that under the rituals."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from craftwise.alchemy.bench import AlchemyRules, Bench
from craftwise.alchemy.items import TICKS, Book
from craftwise.alchemy.portents import NO_HELP, Effect, Portent
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.engine import Groups, Search
from craftwise.alchemy.search.moves import FoundMove, costed_shelf
from craftwise.dice import sixes
from craftwise.dice.hands import Hand, hands, places
from craftwise.dice.sixes import Rerolls, Scores
from craftwise.optimise.deadline import Deadline

Ticks = NDArray[np.int64]


@cache
def portents_by_roll(rules: AlchemyRules, dice: int = 3) -> dict[Hand, list[Portent]]:
    """The categories that each hand of so many dice may take unasked."""
    bench = Bench(Book.of([]), (), house_rules=rules)
    return {hand: bench.wanted(hand) for hand in hands(dice)}


@cache
def _groups(rules: AlchemyRules) -> tuple[Groups, Ticks, Ticks]:
    """The effects of no portent and of each roll; and the rolls that keep everything, with their groups."""
    effects = [[each.effect for each in portents] for portents in portents_by_roll(rules).values()]
    groups: list[tuple[Effect, ...]] = [
        (NO_HELP,),
        *(tuple(e for e in each if not e.keeps_all) for each in effects),
    ]
    free = [
        (roll, (replace(e, keeps_all=False),))
        for roll, each in enumerate(effects)
        for e in each
        if e.keeps_all
    ]
    groups += [group for group in dict.fromkeys(group for _, group in free) if group not in groups]
    return tuple(groups), np.array([roll for roll, _ in free]), np.array([groups.index(g) for _, g in free])


@dataclass(frozen=True)
class RollCosts:
    """Costs in ticks, or `NEVER`, for a list of asks."""

    unaided: Ticks
    by_roll: Ticks
    """By hand of three dice, then by ask."""
    proven: NDArray[np.bool_]

    @classmethod
    def of(cls, bench: Bench, asks: Sequence[Ask], deadline: Deadline) -> RollCosts:
        groups, free_rolls, free_groups = _groups(bench.house_rules)
        shelf, unit = costed_shelf(bench, bench.usable)
        search = Search(shelf, bench.feats, asks, groups, deadline)
        costs = np.where(search.weight < NEVER, search.weight * unit, NEVER).T
        by_roll = costs[1 : 1 + len(hands(3))].copy()
        for roll, group in zip(free_rolls, free_groups, strict=True):
            by_roll[roll, costs[group] < NEVER] = 0
        return cls(costs[0], by_roll, (search.bound == search.weight).all(axis=1))

    @classmethod
    def of_moves(cls, unaided: FoundMove, by_roll: Sequence[FoundMove]) -> RollCosts:
        """For one ask whose moves have been found."""
        costs = np.array([[each.cost if each.best else NEVER] for each in (unaided, *by_roll)])
        return cls(costs[0], costs[1:], np.array([all(each.proven for each in (unaided, *by_roll))]))

    def scores(self, dice: int) -> Scores:
        """A win, and then the less it costs the better, for each hand of three dice or four."""
        scores = np.where(self.by_roll < NEVER, 1 - 1j * self.by_roll, 0)
        return scores if dice == 3 else sixes.best_of(scores, dice, 3)

    def rerolls(self, bench: Bench, dice: int) -> Rerolls:
        return Rerolls(self.scores(dice), dice, together=bench.house_rules.reroll_together)

    def fresh(self, bench: Bench, incense: bool, full_moon: bool) -> tuple[Scores, int]:
        """Each ask's score under best play, summed over a number of equally likely throws."""
        dice = 4 if incense else 3
        if full_moon:
            return sixes.total(self.rerolls(bench, dice).fresh, dice), 36**dice
        return sixes.total(self.scores(dice), dice), 6**dice

    def odds(
        self, bench: Bench, formulas: Sequence[str], *, incense: bool, full_moon: bool
    ) -> list[tuple[float, float | None]]:
        """Each formula's chance and mean cost: under its saved dice, or else on a fresh roll."""
        scores, throws = self.fresh(bench, incense, full_moon)
        return [
            chance_and_cost(self.under(ask, bench.saved[name]))
            if name in bench.saved
            else chance_and_cost(score, throws)
            for ask, (name, score) in enumerate(zip(formulas, scores.tolist(), strict=True))
        ]

    def under(self, ask: int, dice: Hand) -> complex:
        one = replace(self, by_roll=self.by_roll[:, ask : ask + 1])
        return complex(one.scores(len(dice))[places(len(dice))[dice], 0])


def chance_and_cost(score: complex, throws: int = 1) -> tuple[float, float | None]:
    """The chance that the craft works, and its mean cost when it does."""
    return score.real / throws, abs(score.imag) / (score.real * TICKS) if score.real else None
