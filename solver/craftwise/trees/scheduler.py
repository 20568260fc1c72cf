"""The schedules that are worth a closer look, and how far from the best any of them can be."""

import math
import time
from itertools import product
from typing import NamedTuple

from craftwise.optimise import TIME_LIMIT
from craftwise.trees import search
from craftwise.trees.dispatch import Policy, dealt, heights, together
from craftwise.trees.schedule import Problem, Timetable

EFFORT = 0.15
"""What the search of a small problem may spend, unless it is given a time limit."""
_SHARING_EFFORT = 0.02
_THRIFTS = (0.1, 0.02, 0.5, 0.004, 0.0)
_MOST_DEALS = 12_000
_FINALISTS = 2


class Schedules(NamedTuple):
    together: Timetable
    alone: Timetable | None
    """The best in which no one helps anyone; None if some job needs help."""
    others: list[Timetable]
    policy: Policy | None
    """The best of the quick policies, for asking what a change to the problem would save."""
    bound: float
    """With mean times, no schedule ends sooner."""


def rounding(problem: Problem) -> float:
    """How far below a schedule's end the search's rounding can put its bound."""
    return (2 * len(problem.jobs) + 1) / search.TICKS


def schedules(problem: Problem, time_limit: float | None = None) -> Schedules:
    """Every job must have a team that can finish it."""
    serial = together(problem)
    if (
        len(
            {
                member
                for ways in {job.ways for job in problem.jobs}
                for team in ways.teams
                for member in team.members
            }
        )
        == 1
    ):
        return Schedules(serial, serial, [], None, serial.end)
    deadline = time.monotonic() + (TIME_LIMIT if time_limit is None else time_limit)

    def budget(effort: float) -> search.Budget:
        return search.Budget(effort, max(0.0, deadline - time.monotonic()))

    top = max(heights(problem))
    orders = list(product(dict.fromkeys((max(top - 1, 1), math.inf, 1, max(top, 1))), (False, True)))
    deals = max(2, _MOST_DEALS // len(problem.jobs) // 3)
    mixed = [Policy(thrift, climb, early) for thrift in _THRIFTS for early, climb in orders]
    tried = _tried(problem, mixed[:deals])
    apart = _tried(problem, [policy._replace(alone=True) for policy in mixed[:deals]])
    quick = sorted(tried + apart, key=lambda each: each[0].end)
    found = [table for table, _ in quick]
    best = min(serial.end, *(table.end for table in found))
    bound = search.longest_chain(problem)
    if best - bound > rounding(problem):
        bound = max(bound, search.loads(problem, best, budget(_SHARING_EFFORT), divided=True)[0])
    if best - bound > rounding(problem):
        _, shares = search.loads(problem, best, budget(_SHARING_EFFORT), divided=False)
        many = {ways: counts for ways, counts in shares.items() if counts.sum() > 1}
        found += [
            table for table, _ in _tried(problem, [each._replace(shares=many) for each in mixed[:deals]])
        ]
        best = min(best, *(table.end for table in found))
    if best - bound > rounding(problem) and search.choices(problem) <= search.MAX_CHOICES:
        effort = EFFORT if time_limit is None else time_limit
        table, least = search.searched(problem, bound, best - rounding(problem), budget(effort))
        found += [table] if table else []
        bound = max(bound, least)
    by_end = {round(table.end, 6): table for table in reversed(found) if table.end < serial.end - 1e-6}
    return Schedules(
        serial,
        min((table for table, _ in apart), key=lambda table: table.end, default=None),
        [by_end[end] for end in sorted(by_end)[:_FINALISTS]],
        quick[0][1] if quick else None,
        bound,
    )


def _tried(problem: Problem, policies: list[Policy]) -> list[tuple[Timetable, Policy]]:
    return [(table, policy) for policy in policies if (table := dealt(problem, policy))]
