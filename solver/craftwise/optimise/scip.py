"""SCIP: branch and cut, in floats."""

from collections.abc import Sequence
from functools import partial

from craftwise.optimise.deadline import Deadline
from craftwise.optimise.program import Program, Terms, linear_solver, total
from craftwise.optimise.solution import Patience, Solution, milliseconds_left, watched

# SCIP reckons in floats, to a tolerance. A weight above half of its inverse could hide a difference of 1.
_USUAL_TOLERANCE, _FINE_TOLERANCE = 1e-6, 1e-9
_LARGEST_WEIGHT = 50_000_000
LARGEST_TOTAL = 500_000_000
_WORK_A_PIVOT_A_ROW = 3e-7
_PIVOTS_A_NODE = 10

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
_ON_MANY_COLUMNS: dict[str, object] = {
    "presolving/maxrestarts": -1,
    "presolving/restartfac": 0.01,
    "presolving/immrestartfac": 0.03,
    "presolving/subrestartfac": 0.1,
    "separating/maxroundsroot": 30,
    "separating/aggregation/freq": 0,
}
# From a fair solution, searching near it finds a better one sooner than diving does.
_DIVES = "adaptive conflict distribution farkas frac guided linesearch objpscost pscost rootsol veclen"
_WITHOUT_DIVING: dict[str, object] = {f"heuristics/{kind}diving/freq": -1 for kind in _DIVES.split()}


def suits(program: Program, objective: Terms) -> bool:
    return _largest_weight(program, objective) <= _LARGEST_WEIGHT


def _largest_weight(program: Program, objective: Terms) -> int:
    sums = [objective, *(terms for terms, _ in program.rows)]
    return max((abs(weight) for terms in sums for weight in terms.values()), default=0)


def minimise(
    program: Program,
    objective: Terms,
    deadline: Deadline,
    hint: Sequence[int] | None,
    patience: Patience,
) -> Solution | None:
    """None if SCIP gets into numerical trouble."""
    from ortools.linear_solver.pywraplp import MPSolverParameters

    solver = linear_solver("SCIP", program, whole=True)
    columns = solver.variables()
    for column, weight in objective.items():
        solver.Objective().SetCoefficient(columns[column], weight)
    if hint:
        solver.SetHint(columns, hint)
    settings = _settings(program, patience, has_hint=bool(hint))
    solver.SetSolverSpecificParametersAsString("\n".join(f"{name} = {settings[name]}" for name in settings))
    solver.SetTimeLimit(milliseconds_left(deadline))
    exactness = MPSolverParameters()
    exactness.SetDoubleParam(exactness.RELATIVE_MIP_GAP, patience.gap)
    if _largest_weight(program, objective) * _USUAL_TOLERANCE > 0.5:
        exactness.SetDoubleParam(exactness.PRIMAL_TOLERANCE, _FINE_TOLERANCE)
    status = watched(partial(solver.Solve, exactness), solver.InterruptSolve, deadline)
    work = solver.iterations() * len(program.rows) * _WORK_A_PIVOT_A_ROW
    if status in (solver.INFEASIBLE, solver.NOT_SOLVED):
        return Solution(None, proven=status == solver.INFEASIBLE, work=work)
    if status not in (solver.OPTIMAL, solver.FEASIBLE):
        return None
    values = tuple(round(column.solution_value()) for column in columns)
    bound = value = total(objective, values)
    if patience.gap or status != solver.OPTIMAL:
        bound = min(value, round(solver.Objective().BestBound()))
    return Solution(values, bound == value, bound, work)


def _settings(program: Program, patience: Patience, *, has_hint: bool) -> dict[str, object]:
    settings = _SCIP | {"limits/totalnodes": patience.nodes or -1}
    if patience.good_enough is not None:
        settings["limits/primal"] = patience.good_enough
        if has_hint:
            settings |= _WITHOUT_DIVING
    elif len(program.bounds) > _MANY_COLUMNS and not patience.gap:
        settings |= _ON_MANY_COLUMNS
    return settings


def nodes_for(work: float, program: Program) -> int:
    """About how many branches that much work pays for."""
    return int(work / (_PIVOTS_A_NODE * len(program.rows) * _WORK_A_PIVOT_A_ROW))
