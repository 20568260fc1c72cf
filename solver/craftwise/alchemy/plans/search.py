"""Solves one plan model while showing the integer solver only a sliver of the network: reduced-cost fixing.

Column generation gives a lower bound. A plan costs at least that plus the *regret* of any arc that it uses:

    bound 100, best plan so far 103        no arc with a regret above 2 can be part of a better plan

So arcs are let in by rising regret, until the best plan among them is too cheap for any arc still outside.

Unless the user gave a time limit, it stops once it has done `USUAL_WORK` and is within 1% of its bound.
The gap that will do grows if even that would take long. Work is counted, not timed, so that the answer is
the same on a slow or a busy machine.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee

from craftwise.alchemy.plans.column_generation import ColumnGeneration
from craftwise.alchemy.plans.model import Objective, PlanModel
from craftwise.alchemy.plans.network import Arc, CraftJob, Flows, Grade, Want, Way
from craftwise.optimise import scip
from craftwise.optimise.deadline import Deadline, OutOfTime
from craftwise.optimise.integer import minimise_program
from craftwise.optimise.program import total
from craftwise.optimise.solution import Patience, Solution

USUAL_WORK = 1.8
"""In `Solution.work`'s units, which are about a second."""
_MOST_WORK = 4 * USUAL_WORK
"""After this much no further search is begun, even if there is no plan yet, unless the user gave a limit."""
NEAR_ENOUGH = 0.01
MAX_ARCS = 100_000
_FIRST_ARCS = 300
"""Each later round lets in three times as many."""
_QUICK_ARCS, _SLOW_ARCS = 1_500, 4_000
"""With more than the first a proof takes seconds; with more than the second, any search may."""
_TRIAL_NODES = 200
"""For each round but the last."""
_LAST_TRIES = (1_000, 10_000, None)
"""The nodes of each further search, once all arcs are in, until the plan is near enough."""
_WORK_A_FILLING = 0.002
_LEAST_WORK_AN_ARC, _MOST_WORK_AN_ARC = 0.00005, 0.0003
_SLIGHT_WORK = 0.1
"""So much can always be afforded."""


def search(
    model: PlanModel,
    objectives: Sequence[Objective],
    deadline: Deadline,
    *,
    work: float = USUAL_WORK,
    nodes: int | None = None,
) -> tuple[Solution, Flows]:
    """Minimises each objective in turn. With `nodes`, no integer search takes more branches than that."""
    state = _Search(model, objectives[0], deadline, math.inf if deadline.thorough else work, nodes)
    try:
        proven = state.minimise()
        # A plan that lacks a tool is about to be branched on, so its ties are not worth breaking.
        lacks_a_tool = state.best and model.missing_tools(state.best)
        proven = not lacks_a_tool and state.break_ties(objectives[1:]) and proven
    except OutOfTime:
        proven = False
    values = None if state.best is None else tuple(state.best)
    return Solution(values, proven, state.bound, state.work_done), state.flows()


class _Search:
    def __init__(
        self, model: PlanModel, objective: Objective, deadline: Deadline, work: float, nodes: int | None
    ) -> None:
        self._model, self._objective, self._deadline = model, objective, deadline
        self._work_allowed, self._most_nodes = work, nodes
        self._program = model.program.copy()
        self._most_crafts = sum(self._program.bounds[job.column][1] for job in model.jobs)
        self.best: list[int] | None = None
        self.bound = objective.floor
        self.work_done = 0.0
        self._impossible = False
        self._work_an_arc = _LEAST_WORK_AN_ARC
        self._fractional_bound = -math.inf
        self._columns: dict[Arc, int] = {}
        self._rows: dict[Want, int] = {}
        self._arcs_ever_priced: list[Arc] = []
        self._outside: Iterator[tuple[float, Arc]] = iter(())
        """The arcs after `_next_arc` that are not yet in, each with its regret."""
        self._next_arc: tuple[float, Arc] | None = None

    def minimise(self) -> bool:
        """Whether the best plan, or the lack of any, is proven."""
        if not self._price():
            return True
        arcs = _FIRST_ARCS
        while not self._let_in_up_to(arcs) and arcs < MAX_ARCS:
            if self._is_slow() and not self._is_near_enough():
                self._improve(Patience(_TRIAL_NODES, good_enough=self._good_enough()))
            elif self._can_afford_a_search():
                self._improve(Patience(_TRIAL_NODES))
            if self._is_within(0) or (self._is_near_enough() and not self._can_afford_a_search()):
                return self._is_within(0)
            if self.best is None:
                # The cheap arcs may all draw on something scarce. Other prices gave other fillings.
                for arc in self._arcs_ever_priced:
                    self._add(arc)
            arcs = min(3 * arcs, MAX_ARCS)
        self._search_all_the_arcs()
        return self._is_within(0)

    def _search_all_the_arcs(self) -> None:
        """For a proof, if that can be afforded, and then for as long as the plan is not near enough."""
        if self._can_afford_a_search():
            self._improve(Patience(self._affordable_nodes()))
            if self._deadline.thorough or self._most_nodes:
                return
        for nodes in [self._most_nodes] if self._most_nodes else _LAST_TRIES:
            if not self._is_near_enough():
                self._improve(Patience(nodes, gap=self._gap_that_will_do()))

    def break_ties(self, objectives: Sequence[Objective]) -> bool:
        """Whether they are proven too. An unproven plan is still tidied, among the arcs that are in."""
        value, last, proven = self._value(), self._objective, self._is_within(0)
        for objective in objectives:
            if self.best is None:
                break
            negated = {column: -weight for column, weight in last.terms.items()}
            self._program.at_least(negated, total(negated, self.best))
            last = objective
            if total(objective.terms, self.best) > objective.floor:
                proven = proven and self._let_in(value, self._affordable_arcs())
                if not self._can_afford_a_search():
                    return False
                proven = self._solve(objective, Patience(self._affordable_nodes())).proven and proven
        return proven

    def flows(self) -> Flows:
        flows: dict[Want, Counter[Way]] = defaultdict(Counter)
        for (want, way), column in self._columns.items():
            if self.best and self.best[column]:
                flows[want][way] = self.best[column]
        return flows

    def _value(self) -> float:
        return math.inf if self.best is None else total(self._objective.terms, self.best)

    def _is_within(self, gap: float) -> bool:
        """Whether the best plan is within this share of the bound, or there is proven to be none."""
        if self.best is None:
            return self._impossible
        return self._value() - self.bound <= gap * min(abs(self._value()), abs(self.bound))

    def _is_near_enough(self) -> bool:
        return self._is_within(self._gap_that_will_do())

    def _good_enough(self) -> int:
        """The most that a plan can come to, and be within `NEAR_ENOUGH` of the bound."""
        return math.floor(max(self.bound * (1 + NEAR_ENOUGH), self.bound / (1 + NEAR_ENOUGH)))

    def _gap_that_will_do(self) -> float:
        """Nobody waits long to go from 1.1% to 1%, so the gap that will do grows with the work to be done."""
        arcs = len(self._columns)
        work = self.work_done + arcs * self._work_an_arc
        return NEAR_ENOUGH * max(1, work / (2 * self._work_allowed)) * max(1, arcs / _SLOW_ARCS)

    def _work_left(self) -> float:
        return max(_SLIGHT_WORK, self._work_allowed - self.work_done)

    def _is_slow(self) -> bool:
        """A proof among these arcs would take long, so a plan that is near enough is looked for first."""
        is_large = len(self._columns) > _QUICK_ARCS and not self._deadline.thorough
        return is_large or not self._can_afford_a_search()

    def _can_afford_a_search(self) -> bool:
        """Among many arcs a proof takes longer for each."""
        arcs = len(self._columns)
        return arcs * self._work_an_arc * max(1, arcs / _QUICK_ARCS) <= self._work_left()

    def _affordable_arcs(self) -> int:
        return int(min(MAX_ARCS, self._work_left() / self._work_an_arc))

    def _affordable_nodes(self) -> int | None:
        if self._work_allowed == math.inf:
            return None
        return max(_TRIAL_NODES, scip.nodes_for(self._work_left(), self._program))

    def _least_outside(self) -> float:
        """The least that a plan can come to if it uses an arc that has not been let in."""
        return self._fractional_bound + self._next_arc[0] if self._next_arc else math.inf

    def _improve(self, patience: Patience) -> None:
        """One search among the arcs that are in, for a better plan and a higher bound."""
        found = self._solve(self._objective, patience)
        inside = self._value() if found.proven else self.bound
        inside = inside if found.bound is None else max(inside, found.bound)
        least = min(inside, self._least_outside())
        self._impossible = least == math.inf
        if not self._impossible:
            self.bound = math.ceil(max(self.bound, least))

    def _solve(self, objective: Objective, patience: Patience) -> Solution:
        self._deadline.check()
        if self.work_done > max(_MOST_WORK, self._work_allowed):
            raise OutOfTime
        patience = replace(
            patience, nodes=min(filter(None, (patience.nodes, self._most_nodes)), default=None)
        )
        found = minimise_program(
            self._program, objective.terms, hint=self.best, patience=patience, deadline=self._deadline
        )
        self.work_done += found.work
        work_an_arc = found.work / max(_FIRST_ARCS, len(self._columns))
        self._work_an_arc = min(max(_LEAST_WORK_AN_ARC, work_an_arc), _MOST_WORK_AN_ARC)
        if found.best is not None and (
            self.best is None or total(objective.terms, found.best) < total(objective.terms, self.best)
        ):
            self.best = list(found.best)
        return found

    def _let_in_up_to(self, arcs: int) -> bool:
        """Whether every better plan's arcs are now in. Twice `arcs` may come in, if that spares a round."""
        better, twice = self._value() - 1, min(2 * arcs, MAX_ARCS)
        self._outside, ahead = tee(self._outside)
        beyond = next(islice(ahead, max(0, twice - len(self._columns)), None), None)
        twice_is_enough = beyond is None or self._fractional_bound + beyond[0] > better
        return self._let_in(better, twice if twice_is_enough else arcs)

    def _let_in(self, value: float, arcs: int) -> bool:
        """Lets in the arcs of every plan that comes to `value` or less. False if `arcs` were too few."""
        while self._next_arc and self._least_outside() <= value:
            if len(self._columns) >= arcs:
                return False
            self._deadline.check()
            self._add(self._next_arc[1])
            self._next_arc = next(self._outside, None)
        return True

    def _add(self, arc: Arc) -> None:
        if arc not in self._columns:
            want, way = arc
            self._columns[arc] = column = self._program.column(self._most_crafts)
            self._terms(want)[column] = 1
            for each, times in Counter(way).items():
                self._terms(each)[column] = -times
            if self.best is not None:
                self.best.append(0)

    def _terms(self, want: Want) -> dict[int, int]:
        """Of the want's row, which has it met as often as it is asked for."""
        if isinstance(want, CraftJob | Grade):
            return self._program.rows[want.row][0]
        if want not in self._rows:
            self._rows[want] = self._program.exactly({})
        return self._program.rows[self._rows[want]][0]

    def _price(self) -> bool:
        """False if not even fractions reach the goals."""
        generation = ColumnGeneration(self._model, self._deadline)
        priced = generation.solve(self._objective)
        self.work_done += _WORK_A_FILLING * len(generation.fillings)
        if priced is None:
            self._impossible = True
            return False
        self._fractional_bound = priced.bound
        self.bound = math.ceil(max(self.bound, priced.bound))
        for arc in priced.arcs:
            self._add(arc)
        self._arcs_ever_priced = list(chain(*generation.fillings.values()))
        self._outside = priced.prices.by_regret(priced.reduced_costs)
        self._next_arc = next(self._outside, None)
        return True
