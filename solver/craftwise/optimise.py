"""The one owner of OR-Tools. It is imported on first use, because importing it outlasts most questions."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from craftwise import progress
from craftwise.errors import BadInput

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel as Model
    from ortools.sat.python.cp_model import IntVar as Variable

__all__ = ["Model", "Solution", "Sum", "Variable", "minimise", "new_model", "weighted"]

TIME_LIMIT = 30.0
Sum = Any
"""A CP-SAT linear expression or a whole number. OR-Tools' own union of types cannot be added up."""
Terms = dict[int, int]
"""A linear sum: the weight of each column of a `Program`."""
T = TypeVar("T")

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
    effort: float | None = None,
) -> Solution:
    """Minimise each objective in turn, holding the earlier ones at their best. This adds to `model`.

    `small=False` keeps CP-SAT's presolve, which pays on schedules and other large models.
    `effort` limits each objective's search in CP-SAT's own measure of work, roughly seconds, so that a
    search cut short by it ends the same way on every run.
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
        if effort is not None:
            solver.parameters.max_deterministic_time = effort
        solver.parameters.catch_sigint_signal = False
        status = _watched(partial(solver.solve, model), solver.stop_search, label, started, time_limit)
        if status == cp_model.MODEL_INVALID:
            raise BadInput(
                "the numbers are too large to solve exactly; use smaller costs or counts, or fewer decimals"
            )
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


def _watched(
    solve: Callable[[], T], stop: Callable[[], object], label: str, started: float, time_limit: float
) -> T:
    """Solve in a thread, so that this one stays free to report progress and to hear Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solve)
        try:
            while not wait([solving], timeout=0.1).done:
                progress.tick(label, time.monotonic() - started, time_limit)
        finally:
            # A stop that arrives before the search has begun is not remembered, hence the loop.
            while not solving.done():
                stop()
                wait([solving], timeout=0.02)
        return solving.result()


@dataclass
class Program:
    """An integer linear program in plain numbers, which any of the solvers can take."""

    bounds: list[tuple[int, int]] = field(default_factory=list)
    rows: list[tuple[Terms, int]] = field(default_factory=list)
    """Each sum is at least its floor."""
    exact: set[int] = field(default_factory=set)
    """The rows whose sums are no more than that. A `Relaxation` lets them be more."""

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
        return Program(
            list(self.bounds), [(dict(terms), floor) for terms, floor in self.rows], set(self.exact)
        )


def total(terms: Mapping[int, int], values: Sequence[int]) -> int:
    return sum(weight * values[column] for column, weight in terms.items())


# SCIP reckons in floats, to one part in a million. Beyond this size it could miss a difference of 1.
_SCIP_IS_EXACT_TO = 500_000
_ROUGH_WEIGHT = 10_000
_EFFORT_A_NODE = 0.001
# Restarts, long rounds of cuts and strong branching cost more than they save on small flows.
_SCIP: dict[str, object] = {
    "misc/catchctrlc": "FALSE",
    "presolving/maxrestarts": 0,
    "propagating/probing/maxprerounds": 0,
    "separating/maxroundsroot": 5,
    "separating/maxrounds": 0,
    "separating/aggregation/freq": -1,
    "branching/relpscost/maxreliable": 1,
    "branching/relpscost/sbiterquot": 0.1,
    "branching/relpscost/initcand": 10,
    "conflict/enable": "FALSE",
}
_MANY_COLUMNS = 2_000
# With more, branching is slow. Cuts raise the bound, and a restart drops the columns that it rules out.
_SCIP_ON_MANY_COLUMNS = _SCIP | {
    "presolving/maxrestarts": -1,
    "presolving/restartfac": 0.01,
    "presolving/immrestartfac": 0.03,
    "presolving/subrestartfac": 0.1,
    "separating/maxroundsroot": 30,
    "separating/aggregation/freq": 0,
}


def minimise_program(
    program: Program,
    objective: Terms,
    *,
    hint: Sequence[int] | None = None,
    nodes: int | None = None,
    time_limit: float = TIME_LIMIT,
    label: str = "Searching",
) -> Solution:
    """By SCIP, which is the faster on flows, or by CP-SAT where floats would not be exact.

    `hint` is a solution to start from. With `nodes`, the search gives up after about that many branches.
    """
    started = time.monotonic()
    sums = [objective, *(terms for terms, _ in program.rows)]
    if all(abs(weight) <= _SCIP_IS_EXACT_TO for terms in sums for weight in terms.values()):
        found = _by_scip(program, objective, hint, nodes, time_limit, label)
        if found and (found.values is None or _is_exact(program, objective, found.values)):
            return found
    if any(abs(weight) > max(_ROUGH_WEIGHT, _SCIP_IS_EXACT_TO) for weight in objective.values()):
        # Rough weights settle whether there is a solution, and give one that bounds CP-SAT's columns.
        rough = _roughly(objective)
        found = minimise_program(
            program, rough, hint=hint, nodes=nodes, time_limit=time_limit / 2, label=label
        )
        if found.works is False:
            return found
        hint = min(filter(None, [hint, found.values]), key=partial(total, objective), default=None)
    rows = list(program.rows)
    if hint:
        rows.append(({column: -weight for column, weight in objective.items()}, -total(objective, hint)))
    model = new_model()
    columns = [model.new_int_var(low, high, "") for low, high in _tightened(program.bounds, rows)]
    aim, *lefts = (weighted([columns[column] for column in terms], list(terms.values())) for terms in sums)
    for row, (_, floor) in enumerate(program.rows):
        model.add(lefts[row] == floor if row in program.exact else lefts[row] >= floor)
    for column, value in zip(columns, hint or (), strict=False):
        model.add_hint(column, value)
    left, effort = started + time_limit - time.monotonic(), nodes and nodes * _EFFORT_A_NODE
    found = minimise(model, aim, time_limit=left, label=label, effort=effort)
    return replace(found, values=tuple(hint)) if hint and found.works is None else found


def _roughly(objective: Terms) -> Terms:
    """Small weights in about the same ratios. A few vast ones must not flatten all the others."""
    sizes = sorted(map(abs, filter(None, objective.values())))
    top = min(sizes[-1], 100 * sizes[len(sizes) // 2])
    return {c: math.ceil(_ROUGH_WEIGHT * max(-1, min(weight / top, 1))) for c, weight in objective.items()}


def _tightened(bounds: Sequence[tuple[int, int]], rows: Sequence[tuple[Terms, int]]) -> list[tuple[int, int]]:
    """CP-SAT refuses a sum that its bounds would let overflow, even if a row rules that out."""
    tight = list(bounds)
    for terms, floor in rows:
        room = max(0, sum(weight * tight[column][weight > 0] for column, weight in terms.items()) - floor)
        for column, weight in terms.items():
            if weight < 0:
                low, high = tight[column]
                tight[column] = low, min(high, low + room // -weight)
    return tight


def _is_exact(program: Program, objective: Terms, values: Sequence[int]) -> bool:
    return abs(total(objective, values)) <= 100 * _SCIP_IS_EXACT_TO and all(
        floor <= total(terms, values) <= (floor if row in program.exact else math.inf)
        for row, (terms, floor) in enumerate(program.rows)
    )


def _loaded(name: str, program: Program, *, whole: bool) -> Any:
    from ortools.linear_solver.pywraplp import Solver

    solver = Solver.CreateSolver(name)
    columns = [solver.Var(low, high, whole, "") for low, high in program.bounds]
    for place, (terms, floor) in enumerate(program.rows):
        row = solver.Constraint(floor, floor if whole and place in program.exact else math.inf)
        for column, weight in terms.items():
            row.SetCoefficient(columns[column], weight)
    return solver


def _by_scip(
    program: Program,
    objective: Terms,
    hint: Sequence[int] | None,
    nodes: int | None,
    time_limit: float,
    label: str,
) -> Solution | None:
    """None if SCIP gets into numerical trouble."""
    from ortools.linear_solver.pywraplp import MPSolverParameters

    started = time.monotonic()
    solver = _loaded("SCIP", program, whole=True)
    columns = solver.variables()
    for column, weight in objective.items():
        solver.Objective().SetCoefficient(columns[column], weight)
    if hint:
        solver.SetHint(columns, hint)
    tuning = _SCIP_ON_MANY_COLUMNS if len(columns) > _MANY_COLUMNS else _SCIP
    settings = tuning | {"limits/totalnodes": nodes or -1}
    solver.SetSolverSpecificParametersAsString("\n".join(f"{name} = {settings[name]}" for name in settings))
    # A limit of 0 would mean none.
    solver.SetTimeLimit(max(1, int(1000 * min(time_limit, 1e9))))
    no_gap = MPSolverParameters()
    no_gap.SetDoubleParam(no_gap.RELATIVE_MIP_GAP, 0)
    status = _watched(partial(solver.Solve, no_gap), solver.InterruptSolve, label, started, time_limit)
    if status in (solver.INFEASIBLE, solver.NOT_SOLVED):
        return Solution(None, proven=status == solver.INFEASIBLE)
    if status not in (solver.OPTIMAL, solver.FEASIBLE):
        return None
    values = tuple(round(column.solution_value()) for column in columns)
    if status == solver.OPTIMAL:
        return Solution(values, proven=True, bound=total(objective, values))
    return Solution(values, proven=False, bound=math.floor(solver.Objective().BestBound()))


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
        self._solver = _loaded("GLOP", program, whole=False)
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

    def minimise(self, time_limit: float) -> Relaxed | None:
        """None if no optimum was found, for whatever reason."""
        self._solver.SetTimeLimit(max(1, int(1000 * min(time_limit, 1e9))))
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
