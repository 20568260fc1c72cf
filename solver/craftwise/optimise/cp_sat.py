"""CP-SAT: constraint programming in exact whole numbers."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from craftwise.errors import BadInput
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.solution import Solution, watched

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel as Model
    from ortools.sat.python.cp_model import IntVar as Variable

__all__ = ["Model", "Sum", "Variable", "minimise", "new_model", "weighted"]

Sum = Any
"""A CP-SAT linear expression or a whole number. OR-Tools' own union of types cannot be added up."""

# Several times faster than the defaults on small linear models. One worker keeps answers repeatable.
_SMALL_MODEL: dict[str, Any] = {
    "linearization_level": 2,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


def new_model() -> Model:
    from ortools.sat.python.cp_model import CpModel

    return CpModel()


def weighted(variables: Sequence[Variable], weights: Sequence[int]) -> Sum:
    """The sum of each variable times its weight, built in one call."""
    from ortools.sat.python.cp_model import LinearExpr

    return LinearExpr.weighted_sum(variables, weights)


def minimise(
    model: Model, *objectives: Sum, deadline: Deadline, small: bool = True, effort: float | None = None
) -> Solution:
    """Minimise each objective in turn, holding the earlier ones at their best. This adds to `model`.

    `small=False` keeps CP-SAT's presolve, which pays on schedules and other large models.
    `effort` limits each objective's search in CP-SAT's own measure of work, roughly seconds, so that a
    search cut short by it ends the same way on every run.
    """
    from ortools.sat.python import cp_model

    values: tuple[int, ...] | None = None
    bound = None
    for objective in objectives:
        model.minimize(objective)
        solver = cp_model.CpSolver()
        for name, setting in (_SMALL_MODEL if small else {}).items():
            setattr(solver.parameters, name, setting)
        solver.parameters.num_workers = 1
        solver.parameters.max_time_in_seconds = deadline.left
        # The default gap is compared in floats, which past 2**53 would call a worse solution optimal.
        solver.parameters.absolute_gap_limit = 0
        if effort is not None:
            solver.parameters.max_deterministic_time = effort
        solver.parameters.catch_sigint_signal = False
        status = watched(partial(solver.solve, model), solver.stop_search, deadline)
        if status == cp_model.MODEL_INVALID:
            raise BadInput(
                "the numbers are too large to solve exactly; use smaller costs or counts, or fewer decimals"
            )
        if status == cp_model.INFEASIBLE:
            return Solution(None, proven=True)
        if bound is None:
            optimal = status == cp_model.OPTIMAL
            bound = solver.value(objective) if optimal else _rounded_down(solver.best_objective_bound)
        if status != cp_model.UNKNOWN:
            values = tuple(solver.response_proto.solution)
        if status != cp_model.OPTIMAL or values is None:
            return Solution(values, proven=False, bound=bound)
        if objective is not objectives[-1]:
            model.add(objective <= solver.value(objective))
            model.clear_hints()  # type: ignore[no-untyped-call]
            model.proto.solution_hint.vars.extend(range(len(values)))
            model.proto.solution_hint.values.extend(values)
    return Solution(values, proven=True, bound=bound)


def _rounded_down(bound: float) -> int:
    """Past 2**53 the float may itself have been rounded up."""
    return math.floor(bound if abs(bound) < 2**53 else math.nextafter(bound, -math.inf))
