"""Prepared odds: the chance that a sure plan exists, after rolling for one formula alone.

The rolls with a direct craft are a lower bound, and one search of the richest stock that any plan could
have is an upper one. Fetching pieces greedily closes most of the gap, and boxes close the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Reach
from craftwise.alchemy.chances import RollCosts
from craftwise.alchemy.luck.feeding import may_prepare
from craftwise.alchemy.luck.rolls import BITS, KEEPS_A_PIECE, PORTENTS, effects_by_roll, serving
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.plans.reach import WORK, Reacher
from craftwise.alchemy.search.arrays import NEVER, Flags
from craftwise.dice.hands import hands
from craftwise.optimise.deadline import Deadline

_SOLVES_A_FORMULA = 6
_LIKELIEST_FIRST = sorted(
    (portent for portent in PORTENTS if not BITS[portent.effect] & KEEPS_A_PIECE),
    key=lambda portent: (sum(portent.effect.adds) + portent.effect.adds_anywhere) or 2,
)
"""By the dice of a face that they need, where a straight or a triple counts as two.

Keeping pieces never helps the last craft.
"""


@dataclass(frozen=True)
class Prepared:
    wins: Flags
    """[hand of three dice, formula]: whether a sure plan is known."""
    proven: list[bool]
    by_plan: dict[str, Reach]

    def odds(self, bench: Bench, formulas: Sequence[str], *, incense: bool, full_moon: bool) -> list[float]:
        free = RollCosts(np.zeros(0, dtype=np.int64), np.where(self.wins, 0, NEVER), np.array(self.proven))
        return [chance for chance, _ in free.odds(bench, formulas, incense=incense, full_moon=full_moon)]


def prepare(bench: Bench, formulas: Sequence[str], costs: RollCosts, deadline: Deadline) -> Prepared:
    """`costs` are the formulas' direct crafts."""
    wins, proven = costs.by_roll < NEVER, costs.proven.tolist()
    if not may_prepare(bench):
        return Prepared(wins, proven, {})
    places = {name: at for at, name in enumerate(formulas)}
    works = costs.odds(bench, formulas, incense=False, full_moon=False)
    unsure = [name for at, name in enumerate(formulas) if works[at][0] < 1 and proven[at]]
    reacher = Reacher(bench, unsure, Work.within(deadline, WORK), deadline)
    by_plan = reacher.greedily()
    unrolled = [
        name for name in unsure if name not in bench.saved and not (name in by_plan and by_plan[name].works)
    ]

    allowed = np.array([effects_by_roll(bench.house_rules)[dice] for dice in hands(3)])
    still_open = {}
    for name, (possible, move_under) in reacher.under_portents(unrolled, _LIKELIEST_FIRST).items():
        rolls, effects = wins[:, places[name]], sum(BITS[portent.effect] for portent in possible)
        for portent in possible:
            wanted = reacher.work.left > 0 and (allowed[~rolls] & BITS[portent.effect]).any()
            if wanted and (move := move_under(portent)) and (made := reacher.fetched(move)):
                rolls |= allowed & serving(bench, made) > 0
        if (unknown := ~rolls & (allowed & effects > 0)).any():
            still_open[name] = unknown

    by_plan = reacher.by_the_planner(by_plan)
    for name, reach in by_plan.items():
        wins[:, places[name]] |= bool(reach.works)
        proven[places[name]] &= reach.works is not None or name not in bench.saved
    for name, unknown in still_open.items():
        if not wins[:, places[name]].all():
            proven[places[name]] = _by_boxes(reacher, name, unknown, wins[:, places[name]])
    return Prepared(wins, proven, by_plan)


def _by_boxes(reacher: Reacher, formula: str, unknown: Flags, wins: Flags) -> bool:
    """Marks in `wins` those of the `unknown` rolls that have a plan. Returns whether all were settled."""
    if reacher.work.left < _SOLVES_A_FORMULA * reacher.solve_work:
        return False
    from craftwise.alchemy.luck.boxes import Boxes
    from craftwise.alchemy.luck.quest import Quest

    bench = reacher.bench
    quest = Quest(bench, {formula: 1}, bench.usable, prospects=reacher.prospects)
    if formula not in quest.leads:
        return True
    rolls = frozenset(dice for dice, is_unknown in zip(hands(3), unknown, strict=True) if is_unknown)
    boxes = Boxes(quest, {formula: rolls}).split(reacher.work)
    wins |= np.array([any(dice in won.box[formula] for won in boxes.won) for dice in hands(3)])
    return not boxes.open
