"""Solves a `Program` exactly, by whichever solver suits the size of its numbers."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from craftwise.optimise import cp_sat, scip
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.program import Program, Terms, total
from craftwise.optimise.solution import Patience, Solution

_ROUGH_WEIGHT = 10_000
_EFFORT_A_NODE = 0.001
_MODEST_COUNTS = (1_000, 1_000_000)
_UNTIL_PROVEN = Patience()


def minimise_program(
    program: Program,
    objective: Terms,
    *,
    deadline: Deadline,
    hint: Sequence[int] | None = None,
    patience: Patience = _UNTIL_PROVEN,
) -> Solution:
    """By SCIP, which is the faster on flows, or by CP-SAT where floats would not be exact.

    `hint` is a solution to start from.
    """
    if scip.suits(program, objective):
        found = scip.minimise(program, objective, deadline, hint, patience)
        if found and (found.best is None or _is_exact(program, objective, found.best)):
            return found
        # Round a cycle that costs nothing SCIP may go on for ever.
        for most in _MODEST_COUNTS if found and program.has_cycles else ():
            modest = scip.minimise(program.capped(most), objective, deadline, None, patience)
            if found and modest and modest.best and _is_exact(program, objective, modest.best):
                if total(objective, modest.best) == found.bound:
                    return replace(found, best=modest.best)
                hint = _best_of(objective, hint, modest.best)
    if max(map(abs, objective.values()), default=0) > _ROUGH_WEIGHT:
        # Rough weights settle whether there is a solution, and give one that bounds CP-SAT's columns.
        rough = minimise_program(
            program,
            _roughly(objective),
            hint=hint,
            patience=Patience(patience.nodes),
            deadline=deadline.share(0.5),
        )
        if rough.works is False:
            return rough
        hint = _best_of(objective, hint, rough.best)
    found = _by_cp_sat(program, objective, deadline, hint, patience.nodes)
    return replace(found, best=tuple(hint)) if hint and found.best is None else found


def _by_cp_sat(
    program: Program, objective: Terms, deadline: Deadline, hint: Sequence[int] | None, nodes: int | None
) -> Solution:
    rows = list(program.rows)
    if hint:
        rows.append(({column: -weight for column, weight in objective.items()}, -total(objective, hint)))
    tight = replace(program, bounds=_tightened(program.bounds, rows))
    # CP-SAT narrows bounds round a cycle one unit at a time, keeping each in memory and deaf to its limits.
    searched = tight.capped(_MODEST_COUNTS[-1]) if program.has_cycles else tight
    model = cp_sat.new_model()
    columns = [model.new_int_var(low, high, "") for low, high in searched.bounds]
    aim, *sums = (
        cp_sat.weighted([columns[column] for column in terms], list(terms.values()))
        for terms in (objective, *(terms for terms, _ in program.rows))
    )
    for row, (_, floor) in enumerate(program.rows):
        model.add(sums[row] == floor if row in program.exact else sums[row] >= floor)
    for column, value in zip(columns, hint or (), strict=False):
        model.add_hint(column, value)
    found = cp_sat.minimise(model, aim, deadline=deadline, effort=nodes and nodes * _EFFORT_A_NODE)
    return found if searched.bounds == tight.bounds else Solution(found.best, proven=False)


def _best_of(objective: Terms, *solutions: Sequence[int] | None) -> Sequence[int] | None:
    return min(filter(None, solutions), key=partial(total, objective), default=None)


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
    if abs(total(objective, values)) > scip.LARGEST_TOTAL:
        return False
    return all(
        low <= value <= high for value, (low, high) in zip(values, program.bounds, strict=True)
    ) and all(
        floor <= total(terms, values) <= (floor if row in program.exact else math.inf)
        for row, (terms, floor) in enumerate(program.rows)
    )
