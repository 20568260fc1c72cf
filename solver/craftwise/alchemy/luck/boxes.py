"""The chance that one roll for each formula leaves a sure plan, by splitting the dice into boxes.

A *box* is a set of rolls for each formula. The planner is asked for the plan that needs the least luck
among all the portents in a box. With no such plan the whole box is lost. Otherwise that plan wins every
roll under which its pieces work, and the rest of the box is split. The largest box is always next.

For a Tent and a Rope, a plan that needs a 1 for the Tent and a 1 for the Rope wins (a 1) × (a 1), and
leaves the boxes (no 1) × (any roll) and (a 1) × (no 1).
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence, Set
from copy import copy
from typing import NamedTuple

from craftwise.alchemy.luck.quest import Box, Quest
from craftwise.alchemy.luck.rolls import BITS, KEEPS_A_PIECE, serving, telling_portents
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action
from craftwise.alchemy.portents import NO_HELP, Portent
from craftwise.alchemy.referee import Move
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import weightless_shelf
from craftwise.dice.hands import Hand
from craftwise.optimise.deadline import Deadline

_MOST_REOPENED, _WORK_FOR_HELPERS = 3, 450
_WORK_A_SOLVER_SECOND = 400
_FEW_SIZES = 10
_STEPS_A_NAT = 10
"""A portent is priced at −log of its chance, and so many steps weigh as much as 1 of that."""


class Won(NamedTuple):
    box: Box
    plan: Sequence[Action]

    @property
    def relies_on(self) -> list[str]:
        return [move.formula for move in _hopeful(self.plan)]


def _hopeful(plan: Sequence[Action]) -> list[Move]:
    return [move for move, _ in plan if isinstance(move, Move) and move.portent]


class Boxes:
    """The chance is at least `won_share`, and above it by at most `open_share`."""

    def __init__(self, quest: Quest, within: Box | None = None) -> None:
        """Over the goals' dice alone. `within` leaves out rolls that are known to win or to lose."""
        self.quest = quest
        self.won: list[Won] = []
        self.lost: list[Box] = []
        self._hopes = {name: telling_portents(quest.bench, name) for name in quest.leads}
        self._unsettled: list[Box] = []
        self._waiting: list[Box] = [quest.every_roll(quest.leads) | dict(within or {})]

    def lose(self, formula: str, rolls: Set[Hand]) -> None:
        """Before splitting: these rolls are known to lose, whatever the other dice."""
        if rolls and self._waiting:
            box = self._waiting.pop()
            self.lost.append({**box, formula: box[formula] & frozenset(rolls)})
            self._waiting += [{**box, formula: rest}] if (rest := box[formula] - rolls) else []

    def with_helpers(self) -> Boxes:
        """The lost boxes, if they are few, split again with the helpers' dice too.

        A helper that needs no luck is only asked to keep pieces, as each portent makes a solve slower.
        """
        bench, helpers = self.quest.bench, [n for n in self.quest.helpers if n not in self.quest.bench.saved]
        if self._waiting or not helpers or not 0 < len(self.lost) <= _MOST_REOPENED:
            return self
        shelf = weightless_shelf(bench, self.quest.scope.supply)
        asks = [Ask.making(bench.book, name) for name in helpers]
        sure = Search(shelf, bench.feats, asks, ((NO_HELP,),), Deadline()).weight[:, 0] < NEVER
        more = copy(self)
        more._hopes = self._hopes | {
            name: [p for p in telling_portents(bench, name) if BITS[p.effect] & KEEPS_A_PIECE or not is_sure]
            for name, is_sure in zip(helpers, sure, strict=True)
        }
        more.won, more.lost, more._unsettled = [*self.won], [], [*self._unsettled]
        more._waiting = sorted(
            ({**box, **self.quest.every_roll(helpers)} for box in self.lost), key=self.quest.share
        )
        return more.split(Work(_WORK_FOR_HELPERS)) if more.solve_work <= _WORK_FOR_HELPERS else self

    @property
    def solve_work(self) -> float:
        """A guess at one solve's work. Each portent is in the model, with its ways to fill the slots.

        Where formulas compete for pieces of many sizes, a solve is far slower.
        """
        bench, competing = self.quest.bench, len(self._hopes) > 1
        sizes = {value for name in self.quest.scope.items for value in bench.book.items[name].values}
        slowness = max(1, len(sizes) / _FEW_SIZES) ** 2 if competing else 1
        return self.quest.solve_work + slowness * sum(bench.formulas[n].capacity ** 2 for n in self._hopes)

    @property
    def open(self) -> list[Box]:
        return self._waiting + self._unsettled

    @property
    def won_share(self) -> float:
        return sum(self.quest.share(each.box) for each in self.won)

    @property
    def open_share(self) -> float:
        return sum(map(self.quest.share, self.open))

    def chance_with(self, formula: str, dice: Hand) -> float:
        """The share that is won, once this formula's roll is known."""
        boxes = (each.box for each in self.won if dice in each.box.get(formula, [dice]))
        return sum(self.quest.share({name: box[name] for name in box if name != formula}) for box in boxes)

    def split(self, work: Work) -> Boxes:
        while self._waiting and work.allows(self.quest.solve_work):
            box = self._waiting.pop()
            found = self.quest.likeliest({name: self._prices(name, box[name]) for name in box})
            work.left -= _WORK_A_SOLVER_SECOND * found.work
            if found.best is not None:
                self._waiting += self._win(box, found.best)
                self._waiting.sort(key=self.quest.share)
            else:
                (self.lost if found.proven else self._unsettled).append(box)
        return self

    def _prices(self, formula: str, rolls: frozenset[Hand]) -> dict[Portent, int]:
        whole = self.quest.share({formula: rolls})
        prices = {}
        for portent in self._hopes[formula]:
            if some := frozenset(dice for dice in rolls if self.quest.allowed[dice] & BITS[portent.effect]):
                surprise = math.log(whole / self.quest.share({formula: some}))
                prices[portent] = 1 + round(_STEPS_A_NAT * surprise)
        return prices

    def _win(self, box: Box, plan: Sequence[Action]) -> Iterator[Box]:
        """Records what the plan wins, and yields the rest of the box."""
        inside = dict(box)
        hopeful = {move.formula: move for move in _hopeful(plan)}
        for name in box:
            if name in hopeful:
                effects = serving(self.quest.bench, hopeful[name])
                rolls = frozenset(dice for dice in box[name] if self.quest.allowed[dice] & effects)
                if others := box[name] - rolls:
                    yield inside | {name: others}
                inside[name] = rolls
        self.won.append(Won(inside, plan))
