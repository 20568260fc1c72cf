"""An integer linear program in plain numbers."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

Terms = dict[int, int]
"""A linear sum: the weight of each column of a `Program`."""
_AS_GOOD_AS_NO_BOUND = 1_000_000_000
"""Solvers that reckon in floats are told of no bound this large: it would swamp their tolerances."""


@dataclass
class Program:
    """An integer linear program in plain numbers, which any of the solvers can take."""

    bounds: list[tuple[int, int]] = field(default_factory=list)
    rows: list[tuple[Terms, int]] = field(default_factory=list)
    """Each sum is at least its floor."""
    exact: set[int] = field(default_factory=set)
    """The rows whose sums are no more than that. A `Relaxation` lets them be more."""
    has_cycles: bool = False
    """Some columns may feed each other without end, so that only their vast bounds stop them."""

    def column(self, high: int, low: int = 0) -> int:
        self.bounds.append((low, high))
        return len(self.bounds) - 1

    def at_least(self, terms: Mapping[int, int], floor: int = 0) -> int:
        self.rows.append((dict(terms), floor))
        return len(self.rows) - 1

    def exactly(self, terms: Mapping[int, int], value: int = 0) -> int:
        self.exact.add(len(self.rows))
        return self.at_least(terms, value)

    def copy(self) -> Program:
        rows = [(dict(terms), floor) for terms, floor in self.rows]
        return replace(self, bounds=list(self.bounds), rows=rows, exact=set(self.exact))

    def capped(self, most: int) -> Program:
        return replace(self, bounds=[(low, max(low, min(high, most))) for low, high in self.bounds])


def total(terms: Mapping[int, int], values: Sequence[int]) -> int:
    return sum(weight * values[column] for column, weight in terms.items())


def linear_solver(name: str, program: Program, *, whole: bool) -> Any:
    """The OR-Tools solver of this name, with `program` loaded into it."""
    from ortools.linear_solver.pywraplp import Solver

    solver = Solver.CreateSolver(name)
    columns = [
        solver.Var(low, high if high < _AS_GOOD_AS_NO_BOUND else math.inf, whole, "")
        for low, high in program.bounds
    ]
    for place, (terms, floor) in enumerate(program.rows):
        row = solver.Constraint(floor, floor if whole and place in program.exact else math.inf)
        for column, weight in terms.items():
            row.SetCoefficient(columns[column], weight)
    return solver
