"""The one owner of OR-Tools. It is imported on first use, because importing it outlasts most questions."""

from __future__ import annotations

import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from craftwise import progress
from craftwise.errors import BadInput

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel as Model
    from ortools.sat.python.cp_model import CpSolver
    from ortools.sat.python.cp_model import IntVar as Variable
    from ortools.sat.python.cp_model import LinearExprT as Sum

__all__ = ["Model", "Solution", "Sum", "Variable", "minimise", "new_model", "weighted"]

TIME_LIMIT = 30.0

# Several times faster than the defaults on small linear models. One worker keeps answers repeatable.
_SMALL_MODEL: dict[str, Any] = {
    "linearization_level": 2,
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
}


@dataclass(frozen=True)
class Solution:
    """What a search came to. Nothing found and not proven means "cut short", never "impossible"."""

    values: tuple[int, ...] | None
    proven: bool
    bound: int | None = None
    """No solution has a first objective below this."""

    @property
    def works(self) -> bool | None:
        if self.values is not None:
            return True
        return False if self.proven else None

    def __getitem__(self, variable: Variable) -> int:
        assert self.values is not None, "the search found no solution to read"
        return self.values[variable.index]


def new_model() -> Model:
    from ortools.sat.python.cp_model import CpModel

    return CpModel()


def weighted(variables: Sequence[Variable], weights: Sequence[int]) -> Sum:
    """The sum of each variable times its weight, built in one call."""
    from ortools.sat.python.cp_model import LinearExpr

    return LinearExpr.weighted_sum(variables, weights)


def minimise(
    model: Model,
    *objectives: Sum,
    time_limit: float = TIME_LIMIT,
    label: str = "Searching",
    small: bool = True,
) -> Solution:
    """Minimise each objective in turn, holding the earlier ones at their best. This adds to `model`.

    `small=False` keeps CP-SAT's presolve, which pays on schedules and other large models.
    """
    from ortools.sat.python import cp_model

    started = time.monotonic()
    values: tuple[int, ...] | None = None
    bound = None
    for objective in objectives:
        model.minimize(objective)
        solver = cp_model.CpSolver()
        for name, setting in (_SMALL_MODEL if small else {}).items():
            setattr(solver.parameters, name, setting)
        solver.parameters.num_workers = 1
        solver.parameters.max_time_in_seconds = max(0.0, started + time_limit - time.monotonic())
        status = _solve(solver, model, label, started, time_limit)
        if status == cp_model.MODEL_INVALID:
            raise BadInput(f"the numbers are too large to solve exactly ({model.validate()[:80]})")
        if status == cp_model.INFEASIBLE:
            return Solution(None, proven=True)
        if bound is None:
            optimal = status == cp_model.OPTIMAL
            bound = solver.value(objective) if optimal else int(solver.best_objective_bound // 1)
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


def _solve(solver: CpSolver, model: Model, label: str, started: float, time_limit: float) -> object:
    """Solve in a thread, so that this one stays free to report progress and to hear Ctrl-C."""
    solver.parameters.catch_sigint_signal = False
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solver.solve, model)
        try:
            while not wait([solving], timeout=0.1).done:
                progress.tick(label, time.monotonic() - started, time_limit)
        finally:
            # A stop that arrives before the search has begun is not remembered, hence the loop.
            while not solving.done():
                solver.stop_search()
                wait([solving], timeout=0.02)
        return solving.result()
