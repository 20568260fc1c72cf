"""GLOP: the simplex method, for a program's linear relaxation."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from craftwise.optimise.deadline import Deadline
from craftwise.optimise.program import Program, linear_solver
from craftwise.optimise.solution import milliseconds_left


@dataclass(frozen=True)
class Relaxed:
    """The optimum of a `Relaxation`, and what a change to it would cost."""

    value: float
    values: Sequence[float]
    reduced_costs: Sequence[float]
    """Of each column."""
    duals: Sequence[float]
    """Of each row."""


class Relaxation:
    """A `Program` with fractions allowed. Columns can be added, and each solve starts from the last."""

    def __init__(self, program: Program) -> None:
        self._solver = linear_solver("GLOP", program, whole=False)
        self._columns, self._rows = self._solver.variables(), self._solver.constraints()

    def column(self, in_rows: Mapping[int, int]) -> int:
        self._columns.append(self._solver.NumVar(0, math.inf, ""))
        for row, weight in in_rows.items():
            self._rows[row].SetCoefficient(self._columns[-1], weight)
        return len(self._columns) - 1

    def close(self, column: int) -> None:
        self._columns[column].SetUb(0)

    def aim_at(self, objective: Mapping[int, int]) -> None:
        self._solver.Objective().Clear()
        for column, weight in objective.items():
            self._solver.Objective().SetCoefficient(self._columns[column], weight)

    def minimise(self, deadline: Deadline) -> Relaxed | None:
        """None if no optimum was found, for whatever reason."""
        self._solver.SetTimeLimit(milliseconds_left(deadline))
        # GLOP's tolerance is absolute, and large costs miss it. A looser one is noise beside a large optimum.
        if not (self._solved(1e-6) or (self._solved(1e-3) and abs(self._solver.Objective().Value()) > 1e7)):
            return None
        return Relaxed(
            self._solver.Objective().Value(),
            [column.solution_value() for column in self._columns],
            [column.reduced_cost() for column in self._columns],
            [row.dual_value() for row in self._rows],
        )

    def _solved(self, tolerance: float) -> bool:
        self._solver.SetSolverSpecificParametersAsString(
            f"use_preprocessing: false solution_feasibility_tolerance: {tolerance}"
        )
        return bool(self._solver.Solve() == self._solver.OPTIMAL)
