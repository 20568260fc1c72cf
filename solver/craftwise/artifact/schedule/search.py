"""The schedules that are worth a closer look, and how far from the best any of them can be.

Ever dearer methods are tried until a schedule meets the lower bound: everyone together, list scheduling, a
genetic algorithm and, on small projects, CP-SAT. The usual effort is counted in steps and not in seconds, so
every run gives the same schedule.
"""

import math
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from craftwise.artifact.schedule import exact
from craftwise.artifact.schedule.bounds import lower_bound
from craftwise.artifact.schedule.dispatch import Policy, list_schedule, policies, together
from craftwise.artifact.schedule.encoding import Encoding
from craftwise.artifact.schedule.genetic import GeneticAlgorithm
from craftwise.artifact.schedule.tasks import Problem, Timetable
from craftwise.dice.simulate import generator
from craftwise.optimise.deadline import Deadline

# The usual effort. The larger the project, the fewer policies and generations it gets.
_JOBS_TIMES_POLICIES = 4_000
_JOBS_TIMES_GENERATIONS, _MOST_GENERATIONS = 2_500, 150
_MOST_JOBS_TO_EVOLVE = 120
_SMALL_PROJECT, _RESTARTS = 15, 2
"""Up to so many jobs, CP-SAT and restarts each find what the other misses. Beyond, a moment finds little."""
_SMALL_MODEL, _CP_SAT_EFFORT = 900, 0.15
# Under a time limit.
_LARGEST_MODEL = 30_000
_CHOICES_BUILT_A_SECOND = 5_000
_GENERATIONS_A_RESTART = 1_000


class Schedules(NamedTuple):
    together: Timetable
    alone: list[Timetable]
    """The best in which no one helps anyone; none if some job needs help, or time ran out first."""
    others: list[Timetable]
    """The best of each method, where it ends before `together`."""
    policy: Policy | None
    """The best for list scheduling, for asking what a change to the problem would save."""
    bound: float
    """With mean times, no schedule ends sooner."""
    proven: bool


def schedules(problem: Problem, deadline: Deadline) -> Schedules:
    """Every job must have a team that can finish it."""
    serial = together(problem)
    teams = {team for modes in {job.modes for job in problem.jobs} for team in modes.teams}
    if len({member for team in teams for member in team.members}) == 1:
        return Schedules(serial, [serial], [], None, serial.end, proven=True)
    return _Search(problem, serial, deadline).run()


def _soonest_first(tables: Iterable[Timetable]) -> list[Timetable]:
    return sorted(tables, key=lambda table: table.end)


def _no_one_helps(table: Timetable) -> bool:
    return not any(booking.task.team.helpers for booking in table.bookings)


class _Search:
    def __init__(self, problem: Problem, serial: Timetable, deadline: Deadline) -> None:
        self.problem, self.serial, self.deadline = problem, serial, deadline
        self.listed: dict[Timetable, Policy] = {}
        self.found: list[Timetable] = []
        self.alone: list[Timetable] = []
        self.bound = 0.0

    @property
    def best_end(self) -> float:
        return min(table.end for table in (self.serial, *self.found))

    @property
    def proven(self) -> bool:
        # CP-SAT rounds each task's time down, so a bound may fall this far short of the best.
        rounding = (2 * len(self.problem.jobs) + 1) / exact.TICKS
        return self.best_end - self.bound <= rounding + 1e-6

    @property
    def worth_going_on(self) -> bool:
        return not (self.proven or self.deadline.passed)

    def run(self) -> Schedules:
        problem, jobs = self.problem, len(self.problem.jobs)
        every_policy, usual = policies(problem), max(2, _JOBS_TIMES_POLICIES // jobs)
        self._list(every_policy[:usual])
        self.bound = lower_bound(problem, self.best_end)
        if jobs <= _MOST_JOBS_TO_EVOLVE and self.worth_going_on:
            self._evolve(min(_MOST_GENERATIONS, _JOBS_TIMES_GENERATIONS // jobs))
        if jobs <= _SMALL_PROJECT:
            if exact.model_size(problem) <= _SMALL_MODEL:
                self._solve(self.deadline, _CP_SAT_EFFORT)
            self._restart(range(_RESTARTS))
        if self.deadline.thorough and self.worth_going_on:
            self._list(every_policy[usual:])
            if exact.model_size(problem) <= min(_LARGEST_MODEL, _CHOICES_BUILT_A_SECOND * self.deadline.left):
                self._solve(self.deadline.share(0.5), effort=None)
            self._restart(count(_RESTARTS))
        others = {round(table.end, 6): table for table in self.found if table.end < self.serial.end - 1e-6}
        policy = self.listed[_soonest_first(self.listed)[0]] if self.listed else None
        return Schedules(self.serial, self.alone, list(others.values()), policy, self.bound, self.proven)

    def _list(self, some_policies: Iterable[Policy]) -> None:
        for policy in some_policies:
            for each in (policy._replace(alone=False), policy._replace(alone=True)):
                if table := list_schedule(self.problem, each, self.deadline):
                    self.listed[table] = each
        tables = _soonest_first(self.listed)
        apart = [table for table in tables if _no_one_helps(table)][:1]
        self.alone += apart
        self.found += tables[:1] + apart

    def _evolve(self, generations: int) -> None:
        seeds = _soonest_first(self.listed)
        if apart := [table for table in seeds if _no_one_helps(table)]:
            algorithm = GeneticAlgorithm(Encoding(self.problem, alone=True), generator())
            self.alone.append(algorithm.run(apart, generations // 2, self.deadline.share(0.3)))
        if seeds:
            algorithm = GeneticAlgorithm(Encoding(self.problem, alone=False), generator())
            self.found += [*self.alone, algorithm.run(seeds + self.alone, generations, self.deadline)]

    def _solve(self, deadline: Deadline, effort: float | None) -> None:
        if not self.worth_going_on:
            return
        table, bound = exact.solve(self.problem, self.bound, self.best_end, deadline, effort)
        if table and table.end < math.inf:
            self.found.append(table)
        if self.problem.every_team:
            self.bound = max(self.bound, bound)

    def _restart(self, random_seeds: Iterable[int]) -> None:
        """Evolves from one list schedule after another. A large project goes on from its best instead."""
        if not self.listed or not self.worth_going_on:
            return
        encoding, starts = Encoding(self.problem, alone=False), list(self.listed)
        large = len(self.problem.jobs) > _MOST_JOBS_TO_EVOLVE
        for seed in random_seeds:
            rng = generator(seed + 1)
            start = _soonest_first(self.found)[0] if large else starts[rng.integers(len(starts))]
            table = GeneticAlgorithm(encoding, rng).run([start], _GENERATIONS_A_RESTART, self.deadline)
            if table.end < self.best_end:
                self.found.append(table)
            if not self.worth_going_on:
                return
