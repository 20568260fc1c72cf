"""The schedules that are worth a closer look, and how far from the best any of them can be."""

import math
import time
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from craftwise.optimise.deadline import TIME_LIMIT
from craftwise.trees import breeding, search
from craftwise.trees.dispatch import Policy, dealt, heights, together
from craftwise.trees.schedule import Problem, Timetable

# What each step may spend. None is measured in seconds, so that every run gives the same schedule.
_SEARCH_EFFORT = 0.1
_SHARING_EFFORT = 0.004
_CHOICES_IN_A_MOMENT, _MOST_CHOICES = 900, 30_000
_JOBS_TO_DEAL = 4_000
_JOBS_TO_BREED = 2_500
_MOST_GENERATIONS = 150
_THRIFTS = (0.1, 0.02, 0.5, 0.004, 0.0)


class Schedules(NamedTuple):
    together: Timetable
    alone: list[Timetable]
    """The best in which no one helps anyone; none if some job needs help."""
    others: list[Timetable]
    """The best of each method, where it ends before `together`."""
    policy: Policy | None
    """The best of the quick policies, for asking what a change to the problem would save."""
    bound: float
    """With mean times, no schedule ends sooner."""
    proven: bool


def schedules(problem: Problem, time_limit: float | None = None) -> Schedules:
    """Every job must have a team that can finish it. `time_limit` is for a longer search, or a shorter."""
    serial = together(problem)
    teams = {team for ways in {job.ways for job in problem.jobs} for team in ways.teams}
    if len({member for team in teams for member in team.members}) == 1:
        return Schedules(serial, [serial], [], None, serial.end, proven=True)
    return _Search(problem, serial, time_limit).run()


def _soonest(tables: Iterable[Timetable | None]) -> list[Timetable]:
    return sorted((table for table in tables if table and table.end < math.inf), key=lambda table: table.end)


class _Search:
    """Tries ever dearer methods, until a schedule meets the bound."""

    def __init__(self, problem: Problem, serial: Timetable, time_limit: float | None) -> None:
        self.problem, self.serial, self.time_limit = problem, serial, time_limit
        self.deadline = time.monotonic() + (TIME_LIMIT if time_limit is None else time_limit)
        self.bound = max(search.longest_chain(problem), search.least_work(problem))
        self.found: list[Timetable] = []
        # The searches round each task's time down, so a bound may fall this far short of the best.
        self.rounding = (2 * len(problem.jobs) + 1) / search.TICKS

    @property
    def best(self) -> float:
        return min(table.end for table in (self.serial, *self.found))

    @property
    def open(self) -> bool:
        return self.best - self.bound > self.rounding + 1e-6

    def _budget(self, effort: float) -> search.Budget:
        return search.Budget(effort, max(0.0, self.deadline - time.monotonic()))

    def _policies(self) -> list[Policy]:
        top = max(heights(self.problem))
        early = dict.fromkeys((max(top - 1, 1), math.inf, 1, max(top, 1))) if top else [math.inf]
        every = [
            Policy(thrift, climb, level) for thrift, level, climb in product(_THRIFTS, early, (False, True))
        ]
        return every[: max(2, _JOBS_TO_DEAL // len(self.problem.jobs))]

    def run(self) -> Schedules:
        problem, policies = self.problem, self._policies()
        quick = {
            dealt(problem, each): each
            for policy in policies
            for each in (policy, policy._replace(alone=True))
        }
        seeds = _soonest(quick)
        apart = [table for table in seeds if not any(task.team.helpers for task in table.tasks)]
        alone = apart[:1]
        self.found += seeds[:1] + alone
        policy = quick[seeds[0]] if seeds else None
        if self.open:
            least, _ = search.loads(problem, self.best, self._budget(_SHARING_EFFORT), divided=True)
            self.bound = max(self.bound, least)
        if self.open:
            _, shares = search.loads(problem, self.best, self._budget(_SHARING_EFFORT), divided=False)
            many = {ways: counts for ways, counts in shares.items() if counts.sum() > 1}
            guided = _soonest(dealt(problem, each._replace(shares=many)) for each in policies if many)
            self.found += guided[:1]
            seeds += guided
        if (
            self.open
            and seeds
            and len(problem.jobs) <= breeding.MAX_JOBS
            and time.monotonic() < self.deadline
        ):
            generations = min(_MOST_GENERATIONS, _JOBS_TO_BREED // len(problem.jobs))
            alone += [breeding.bred(problem, apart, generations // 2, alone=True)] if apart else []
            self.found += [*alone, breeding.bred(problem, seeds + alone, generations)]
        if self.open and search.choices(problem) <= (
            _CHOICES_IN_A_MOMENT if self.time_limit is None else _MOST_CHOICES
        ):
            budget = self._budget(_SEARCH_EFFORT if self.time_limit is None else math.inf)
            table, least = search.searched(problem, self.bound, self.best, budget)
            self.found += _soonest([table])
            self.bound = max(self.bound, least)
        others = {round(table.end, 6): table for table in self.found if table.end < self.serial.end - 1e-6}
        if not problem.every_team:
            # The other bounds rest on the cheapest teams, and a cheaper one may have been left out.
            self.bound = search.longest_chain(problem)
        return Schedules(self.serial, alone, list(others.values()), policy, self.bound, proven=not self.open)
