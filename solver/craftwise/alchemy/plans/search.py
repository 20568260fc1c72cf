"""Solves a plan's model exactly while showing the integer solver only a sliver of the network.

With fractions allowed, the model gives a lower bound and a price for every grade. A plan costs at least that
bound plus the *regret* of any arc that it uses. So arcs are let in by rising regret, until the best plan
among them is too cheap for any arc still outside to be part of a better one.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, tee

from craftwise.alchemy.plans.model import Objective, PlanModel
from craftwise.alchemy.plans.network import Arc, Grade, Job, Prices, Want, Way, grades_in
from craftwise.optimise.deadline import Deadline, OutOfTime
from craftwise.optimise.glop import Relaxation, Relaxed
from craftwise.optimise.integer import minimise_program
from craftwise.optimise.program import Program, total
from craftwise.optimise.solution import Solution

MAX_ARCS = 100_000
_FIRST_ARCS = 300
_TRIAL_NODES = 200
_NOISE = 1e-6


@dataclass(frozen=True)
class Outcome:
    values: Sequence[int] | None
    flows: dict[Want, Counter[Way]]
    proven: bool
    bound: int
    """Of the first objective."""


def search(
    model: PlanModel, objectives: Sequence[Objective], deadline: Deadline, nodes: int | None = None
) -> Outcome:
    """Minimises each objective in turn."""
    state = _Search(model, objectives[0], deadline, nodes)
    try:
        proven = state.minimise()
        # A plan that lacks a tool is about to be branched on, so its ties are not worth breaking.
        proven = (
            proven
            and not (state.best and model.missing_tools(state.best))
            and state.break_ties(objectives[1:])
        )
    except OutOfTime:
        proven = False
    return Outcome(state.best, state.flows(), proven, state.bound)


class _Search:
    def __init__(self, model: PlanModel, objective: Objective, deadline: Deadline, nodes: int | None) -> None:
        self.nodes = nodes
        self.jobs, self.objective, self.deadline = model.jobs, objective, deadline
        self.program, self.goal_rows = model.program.copy(), model.demand_rows
        self.best: list[int] | None = None
        self.bound = objective.floor
        self.most_crafts = sum(self.program.bounds[job.column][1] for job in self.jobs)
        self.fractional_bound = -math.inf
        self.columns: dict[Arc, int] = {}
        self.rows: dict[Want, int] = {}
        self.outside: Iterator[tuple[float, Arc]] = iter(())
        self.next_arc: tuple[float, Arc] | None = None

    def minimise(self) -> bool:
        """Whether the best plan, or the lack of any, is proven."""
        if not self._price():
            return True
        arcs = min(_FIRST_ARCS, MAX_ARCS)
        while True:
            if self._would_fit(self._value() - 1, 2 * arcs):
                arcs = min(2 * arcs, MAX_ARCS)
            complete = self._let_in(self._value() - 1, arcs)
            last = complete or arcs == MAX_ARCS
            found = self._solve(self.objective, None if last else _TRIAL_NODES)
            inside = self._value() if found.proven else self.bound if found.bound is None else found.bound
            if (least := min(inside, self._least_outside())) == math.inf:
                return True
            self.bound = math.ceil(max(self.bound, least))
            if self.bound >= self._value() or last:
                return self.bound >= self._value()
            arcs = min(3 * arcs, MAX_ARCS)

    def break_ties(self, objectives: Sequence[Objective]) -> bool:
        cost, last = self._value(), self.objective
        for objective in objectives:
            if self.best is None:
                break
            self.program.at_least(
                {c: -weight for c, weight in last.terms.items()}, -total(last.terms, self.best)
            )
            last = objective
            if total(objective.terms, self.best) > objective.floor:
                complete = self._let_in(cost, MAX_ARCS)
                if not (self._solve(objective, None).proven and complete):
                    return False
        return True

    def flows(self) -> dict[Want, Counter[Way]]:
        flows: dict[Want, Counter[Way]] = defaultdict(Counter)
        for (want, way), column in self.columns.items():
            if self.best and self.best[column]:
                flows[want][way] = self.best[column]
        return flows

    def _value(self) -> float:
        return math.inf if self.best is None else total(self.objective.terms, self.best)

    def _least_outside(self) -> float:
        """The least that a plan can come to if it uses an arc that has not been let in."""
        return self.fractional_bound + self.next_arc[0] if self.next_arc else math.inf

    def _solve(self, objective: Objective, nodes: int | None) -> Solution:
        self.deadline.check()
        found = minimise_program(
            self.program,
            objective.terms,
            hint=self.best,
            nodes=min(filter(None, (nodes, self.nodes)), default=None),
            deadline=self.deadline,
        )
        if found.values is not None and (
            self.best is None or total(objective.terms, found.values) < total(objective.terms, self.best)
        ):
            self.best = list(found.values)
        return found

    def _would_fit(self, value: float, arcs: int) -> bool:
        """Whether so many arcs are enough for `_let_in`. Nearly enough would have it all solved twice."""
        self.outside, ahead = tee(self.outside)
        beyond = next(islice(ahead, max(0, arcs - len(self.columns)), None), None)
        return beyond is None or self.fractional_bound + beyond[0] > value

    def _let_in(self, value: float, arcs: int) -> bool:
        """Lets in the arcs of every plan that comes to `value` or less. False if `arcs` were too few."""
        while self.next_arc and self._least_outside() <= value:
            if len(self.columns) >= arcs:
                return False
            self.deadline.check()
            self._add(self.next_arc[1])
            self.next_arc = next(self.outside, None)
        return True

    def _add(self, arc: Arc) -> None:
        if arc not in self.columns:
            want, way = arc
            self.columns[arc] = column = self.program.column(self.most_crafts)
            self._terms(want)[column] = 1
            for each, times in Counter(way).items():
                self._terms(each)[column] = -times
            if self.best is not None:
                self.best.append(0)

    def _terms(self, want: Want) -> dict[int, int]:
        if isinstance(want, Job | Grade):
            return self.program.rows[want.row][0]
        if want not in self.rows:
            self.rows[want] = self.program.exactly({})
        return self.program.rows[self.rows[want]][0]

    def _price(self) -> bool:
        """Solves the model in fractions. False if even that cannot be done."""
        fractions = _Fractions(self.program, self.jobs, self.goal_rows, self.deadline)
        relaxed = fractions.minimise(self.objective)
        if fractions.impossible:
            return False
        if relaxed:
            prices = _prices(relaxed, self.deadline)
            regrets = {job: prices.of(job) - relaxed.duals[job.row] for job in self.jobs}
            self.fractional_bound = relaxed.value - 100 * _NOISE - _NOISE * abs(relaxed.value)
            self.bound = max(self.bound, math.ceil(self.fractional_bound))
            for column, arcs in fractions.fillings.items():
                if relaxed.values[column] > _NOISE:
                    for arc in arcs:
                        self._add(arc)
        else:
            prices, regrets = Prices(lambda _: 0, self.deadline.check), dict.fromkeys(self.jobs, 0.0)
        self.outside = prices.by_regret(regrets)
        self.next_arc = next(self.outside, None)
        return True


def _prices(relaxed: Relaxed, deadline: Deadline) -> Prices:
    """A grade that nothing asks for yet is priced at its cheapest material, which saves many rounds."""
    return Prices(
        lambda grade: (
            max(0, relaxed.duals[grade.row]) + max(0, min(relaxed.reduced_costs[c] for c in grade.supplies))
        ),
        deadline.check,
    )


class _Fractions:
    """The model with fractions allowed, which takes in whole fillings for as long as one would help."""

    def __init__(
        self, program: Program, jobs: Sequence[Job], goal_rows: Sequence[int], deadline: Deadline
    ) -> None:
        self._jobs, self._deadline = jobs, deadline
        self._relaxation = Relaxation(program)
        self.fillings: dict[int, list[Arc]] = {}
        self._seen: set[frozenset[Arc]] = set()
        self.impossible = False
        # Until there are fillings enough, the goals may be cheated on.
        self._cheats = [self._relaxation.column({row: 1}) for row in goal_rows]

    def minimise(self, objective: Objective) -> Relaxed | None:
        fine = 100 * max(map(abs, objective.terms.values()), default=1)
        relaxed = self._settle(objective.terms | dict.fromkeys(self._cheats, fine))
        if relaxed and sum(relaxed.values[cheat] for cheat in self._cheats) > _NOISE:
            least_cheating = self._settle(dict.fromkeys(self._cheats, 1))
            if least_cheating and least_cheating.value > 1000 * _NOISE:
                self.impossible = True
                return None
            for cheat in self._cheats:
                self._relaxation.close(cheat)
            return self._settle(objective.terms)
        return relaxed

    def _settle(self, objective: dict[int, int]) -> Relaxed | None:
        self._relaxation.aim_at(objective)
        while True:
            self._deadline.check()
            relaxed = self._relaxation.minimise(self._deadline)
            if relaxed is None:
                return None
            prices, before = _prices(relaxed, self._deadline), len(self.fillings)
            for job in self._jobs:
                # Every job starts with a filling, or a deep tree would take a round for each level.
                if prices.of(job) < (relaxed.duals[job.row] - 1e-9 if before else math.inf):
                    arcs = prices.cheapest(job)
                    if frozenset(arcs) not in self._seen:
                        self._seen.add(frozenset(arcs))
                        rows = {grade.row: -count for grade, count in grades_in(arcs).items()}
                        self.fillings[self._relaxation.column({job.row: 1} | rows)] = arcs
            if len(self.fillings) == before:
                return relaxed
