"""The plan model with fractions allowed, solved by column generation.

The linear program starts with no way to fill any craft. Its duals put a price on each grade and on each job:

    2 Metal costs 2, 1 Metal costs 1, 1 Wood costs 1;  a Shovel is worth 5      so "Wood + 2 + 1" is added

When no job has a filling cheaper than it is worth, the optimum is a lower bound on every plan.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

from craftwise.alchemy.plans.model import Objective, PlanModel
from craftwise.alchemy.plans.network import Arc, CraftJob, grades_in
from craftwise.alchemy.plans.prices import Prices
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.glop import Relaxation, Relaxed
from craftwise.optimise.program import Terms

_NOISE = 1e-6
_SURELY_MORE_THAN_NOISE = 1e-3
_HOPEFUL_ROUNDS = 4
"""So many rounds aim at the cost while they look for a solution. They nearly always find one."""


class Priced(NamedTuple):
    bound: float
    """No plan comes to less."""
    prices: Prices
    reduced_costs: dict[CraftJob, float]
    """How much more than it is worth each job's cheapest filling costs."""
    arcs: Sequence[Arc]
    """Those of the fillings that the optimum uses."""


class ColumnGeneration:
    def __init__(self, model: PlanModel, deadline: Deadline) -> None:
        self._jobs, self._bounds, self._deadline = model.jobs, model.program.bounds, deadline
        self._relaxation = Relaxation(model.program)
        self._seen: set[frozenset[Arc]] = set()
        self.fillings: dict[int, list[Arc]] = {}
        # Artificial variables meet the goals until there are fillings enough.
        self._artificial = [self._relaxation.column({row: 1}) for row in model.demand_rows]

    def solve(self, objective: Objective) -> Priced | None:
        """None if not even fractions reach the goals."""
        penalty = 100 * max(map(abs, objective.terms.values()), default=1)
        relaxed = self._optimum(objective.terms | dict.fromkeys(self._artificial, penalty), hopeful=True)
        if relaxed and not self._is_real(relaxed):
            if self._has_no_solution():
                return None
            for column in self._artificial:
                self._relaxation.close(column)
            relaxed = self._optimum(objective.terms)
        if relaxed is None:
            return Priced(
                -math.inf, Prices(lambda _: 0, self._deadline.check), dict.fromkeys(self._jobs, 0), ()
            )
        prices = self._prices(relaxed)
        return Priced(
            relaxed.value - 100 * _NOISE - _NOISE * abs(relaxed.value),
            prices,
            {job: prices.of(job) - relaxed.duals[job.row] for job in self._jobs},
            [
                arc
                for column, arcs in self.fillings.items()
                if relaxed.values[column] > _NOISE
                for arc in arcs
            ],
        )

    def _optimum(self, objective: Terms, *, hopeful: bool = False) -> Relaxed | None:
        """If `hopeful`, it stops early when the artificial variables will not go."""
        self._relaxation.aim_at(objective)
        rounds = 0
        while relaxed := self._relaxed():
            rounds += 1
            gives_up = hopeful and rounds > _HOPEFUL_ROUNDS and not self._is_real(relaxed)
            if gives_up or not self._add_fillings(relaxed, self._prices(relaxed)):
                break
        return relaxed

    def _has_no_solution(self) -> bool:
        """Phase one of the simplex method, cut short by the Lagrangian bound."""
        self._relaxation.aim_at(dict.fromkeys(self._artificial, 1))
        while (relaxed := self._relaxed()) and not self._is_real(relaxed):
            prices = self._prices(relaxed)
            most_help = sum(
                self._bounds[job.column][1] * max(0, relaxed.duals[job.row] - prices.of(job))
                for job in self._jobs
            )
            if relaxed.value - most_help > _SURELY_MORE_THAN_NOISE:
                return True
            if not self._add_fillings(relaxed, prices):
                return relaxed.value > _SURELY_MORE_THAN_NOISE
        return False

    def _relaxed(self) -> Relaxed | None:
        self._deadline.check()
        return self._relaxation.minimise(self._deadline)

    def _is_real(self, relaxed: Relaxed) -> bool:
        return sum(relaxed.values[column] for column in self._artificial) <= _NOISE

    def _prices(self, relaxed: Relaxed) -> Prices:
        """A grade that nothing asks for yet is priced at its cheapest material, which saves many rounds."""
        duals, reduced = relaxed.duals, relaxed.reduced_costs
        return Prices(
            lambda grade: (
                max(0, duals[grade.row]) + max(0, min(reduced[column] for column in grade.supplies))
            ),
            self._deadline.check,
        )

    def _add_fillings(self, relaxed: Relaxed, prices: Prices) -> bool:
        """Whether any would help. At first every job gets one, or a deep tree would take a round a level."""
        before = len(self.fillings)
        for job in self._jobs:
            if prices.of(job) < (relaxed.duals[job.row] - 1e-9 if before else math.inf):
                arcs = prices.cheapest(job)
                if frozenset(arcs) not in self._seen:
                    self._seen.add(frozenset(arcs))
                    rows = {grade.row: -count for grade, count in grades_in(arcs).items()}
                    self.fillings[self._relaxation.column({job.row: 1} | rows)] = arcs
        return len(self.fillings) > before
