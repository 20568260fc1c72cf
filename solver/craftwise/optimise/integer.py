"""Solves a `Program` exactly, by whichever solver suits the size of its numbers."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from craftwise.optimise import cp_sat, scip
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.program import Program, Terms, total
from craftwise.optimise.solution import Solution

# SCIP reckons in floats, to one part in a million. Beyond this size it could miss a difference of 1.
_SCIP_IS_EXACT_TO = 500_000
_ROUGH_WEIGHT = 10_000
_EFFORT_A_NODE = 0.001


def minimise_program(
    program: Program,
    objective: Terms,
    *,
    deadline: Deadline,
    hint: Sequence[int] | None = None,
    nodes: int | None = None,
) -> Solution:
    """By SCIP, which is the faster on flows, or by CP-SAT where floats would not be exact.

    `hint` is a solution to start from. With `nodes`, the search gives up after about that many branches.
    """
    sums = [objective, *(terms for terms, _ in program.rows)]
    if all(abs(weight) <= _SCIP_IS_EXACT_TO for terms in sums for weight in terms.values()):
        found = scip.minimise(program, objective, hint, nodes, deadline)
        if found and (found.values is None or _is_exact(program, objective, found.values)):
            return found
    if any(abs(weight) > max(_ROUGH_WEIGHT, _SCIP_IS_EXACT_TO) for weight in objective.values()):
        # Rough weights settle whether there is a solution, and give one that bounds CP-SAT's columns.
        rough = _roughly(objective)
        found = minimise_program(program, rough, hint=hint, nodes=nodes, deadline=deadline.share(0.5))
        if found.works is False:
            return found
        hint = min(filter(None, [hint, found.values]), key=partial(total, objective), default=None)
    rows = list(program.rows)
    if hint:
        rows.append(({column: -weight for column, weight in objective.items()}, -total(objective, hint)))
    model = cp_sat.new_model()
    columns = [model.new_int_var(low, high, "") for low, high in _tightened(program.bounds, rows)]
    aim, *lefts = (
        cp_sat.weighted([columns[column] for column in terms], list(terms.values())) for terms in sums
    )
    for row, (_, floor) in enumerate(program.rows):
        model.add(lefts[row] == floor if row in program.exact else lefts[row] >= floor)
    for column, value in zip(columns, hint or (), strict=False):
        model.add_hint(column, value)
    found = cp_sat.minimise(model, aim, deadline=deadline, effort=nodes and nodes * _EFFORT_A_NODE)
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
