"""The mean cost of rolling first and then following the cheapest sure plan.

A plan for every roll would take too long, so a few rolls are planned, with a control variate. Each roll
has a *guess*: what its formulas cost as direct crafts, whose mean is known exactly. The rolls that are
planned are spread evenly over the guesses, and only tell how far the guesses are out.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from craftwise.alchemy.items import TICKS
from craftwise.alchemy.luck.feeding import may_prepare
from craftwise.alchemy.luck.quest import Box, Quest
from craftwise.alchemy.luck.rolls import KEEPS_ALL
from craftwise.alchemy.luck.sampling import draw
from craftwise.alchemy.plans.playing import play
from craftwise.dice.hands import Hand, places

_WORK = 80
_FEWEST_PLANS, _MOST_PLANS = 2, 10
_DRAWS_A_PLAN = 20
_FEWEST_FOR_AN_ERROR = 5


class MeanCost(NamedTuple):
    mean: float
    error: float | None
    """The half-width at 95%: 0 if exact, and None if the sample is too small or too even to tell."""

    @classmethod
    def of(cls, ticks: Sequence[float]) -> MeanCost:
        count, mean = len(ticks), max(0, fmean(ticks)) / TICKS
        if count < _FEWEST_FOR_AN_ERROR or max(ticks) - min(ticks) < 1:
            return cls(mean, None)
        students_t = 1.96 + 2.5 / (count - 2)
        return cls(mean, students_t * stdev(ticks) / math.sqrt(count) / TICKS)


def mean_cost(quest: Quest, boxes: Sequence[Box], *, direct: bool = False) -> MeanCost | None:
    """Over the rolls in `boxes`, all of which leave a sure plan. For one `direct` craft, the guesses do."""
    guesses = {name: _guesses(quest, name) for name in quest.leads}
    boxes = [{n: rolls for n, rolls in box.items() if _tells(quest, n, rolls)} for box in boxes]

    def guess(dice: dict[str, Hand]) -> float:
        return sum(guesses[name][dice[name]] for name in guesses)

    def mean_guess(box: Box) -> float:
        return sum(
            fmean([guesses[name][dice] for dice in box[name]], [quest.waiting(name)[d] for d in box[name]])
            for name in guesses
        )

    mean = fmean(map(mean_guess, boxes), [quest.share(box) for box in boxes])
    if direct:
        return MeanCost(mean / TICKS, None if may_prepare(quest.bench) else 0)

    def miss(dice: dict[str, Hand]) -> float | None:
        rolled = quest.with_dice(dice)
        plan = rolled.cheapest(quickly=True).best
        return None if plan is None else quest.cost(play(rolled.bench, plan).hand) - guess(dice)

    plans = int(max(_FEWEST_PLANS, min(_MOST_PLANS, _WORK / quest.solve_work / max(1, len(guesses)))))
    drawn = sorted(draw(quest, boxes, plans * _DRAWS_A_PLAN), key=guess)
    misses = [each for each in map(miss, drawn[_DRAWS_A_PLAN // 2 :: _DRAWS_A_PLAN]) if each is not None]
    return MeanCost.of([mean + each for each in misses]) if misses else None


def _tells(quest: Quest, formula: str, rolls: frozenset[Hand]) -> bool:
    """A helper is rolled for only where the plan needs its dice."""
    return formula in quest.leads or len(rolls) < len(quest.waiting(formula))


def _guesses(quest: Quest, formula: str) -> dict[Hand, float]:
    """A roll with no direct craft is guessed to cost as much as the dearest that has one."""
    bench, chances = quest.bench, quest.waiting(formula)
    costs = quest.direct_costs([formula])
    dice = len(next(iter(chances)))
    scores = costs.scores(dice)[:, 0].tolist()
    dearest = max(-score.imag for score in scores) or bench.book.costs[formula]
    return {
        hand: -score.imag if score.real or quest.allowed[hand] & KEEPS_ALL else dearest
        for hand, score in zip(places(dice), scores, strict=True)
    }
