"""Quick schedules: everyone together on each job in turn, or list scheduling.

List scheduling takes the jobs that are ready one at a time, and gives each to a team for good. A `Policy`
says in what order, and how a team that finishes sooner weighs against one that ties up fewer people.

    Ayla and Bram are free. The Hilt takes either 100 periods, or both together 60.
    With much work left, it goes to Ayla, and Bram takes the next job. As the last job, it goes to both.
"""

import heapq
import math
from collections import Counter, defaultdict
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise.artifact.schedule.tasks import (
    Modes,
    Part,
    Practice,
    Problem,
    Task,
    Team,
    Timetable,
    membership,
)
from craftwise.optimise.deadline import Deadline

_THRIFTS = (0.1, 0.02, 0.5, 0.004, 0.0)
_LARGEST_EXPONENT = 30.0
_JOBS_BETWEEN_LOOKS_AT_THE_CLOCK = 64


def together(problem: Problem) -> Timetable:
    """One job at a time, each family under its best lead with everyone helping."""
    jobs, habits = problem.jobs, problem.habits
    families = [list(copies) for _, copies in groupby(range(len(jobs)), lambda job: jobs[job].family)]
    teams: dict[int, Team] = {}
    # A copy of what a lead has just made is begun before anything else, while it is still a repeat.
    urgent: dict[int, Part] = {}
    for first, *copies in families:
        job = jobs[first]
        waits = any(jobs[copy].needs for copy in (first, *copies))
        can_begin_now = not job.begun and (job.modes.divisible or not waits)
        repeating = frozenset(
            lead
            for lead in habits.recent
            if can_begin_now and habits.practice(lead, job.family, 0) == Practice.REPEAT
        )
        teams[first] = _best_team(job.modes, tuple(jobs[copy].modes for copy in copies), repeating)
        if teams[first].lead in repeating:
            urgent[first] = Part.DESIGN if waits else Part.WHOLE
    early_designs = [Task(job, part, teams[job]) for job, part in urgent.items() if part == Part.DESIGN]
    if len({team.lead for team in teams.values()}) > 1:
        # With every helper in every team, even an idle one, no two jobs can overlap.
        for first, team in teams.items():
            theirs = (each for each in jobs[first].modes.teams if each.lead == team.lead)
            teams[first] = max(theirs, key=lambda each: len(each.helpers))
    table = Timetable(problem, early_designs)
    for family in sorted(families, key=lambda family: urgent.get(family[0]) != Part.WHOLE):
        for copy in family:
            table.add(Task(copy, Part.BUILD if copy in table.designed else Part.WHOLE, teams[family[0]]))
    return table


@lru_cache(maxsize=256)
def _best_team(first: Modes, copies: tuple[Modes, ...], repeating: frozenset[int]) -> Team:
    """For a whole family. The first copy is a repeat too under a lead who is `repeating`."""
    practices = [Practice.REPEAT if team.lead in repeating else Practice.NEW for team in first.teams]
    times = first.times[practices, Part.WHOLE, np.arange(len(first.teams))]
    for modes in copies:
        times += modes.times[Practice.REPEAT, Part.WHOLE]
    return first.teams[int(times.argmin())]


class Policy(NamedTuple):
    thrift: float
    """Near 0, a job goes to the team that would finish it first; near 1, to the one that spends least."""
    depth_first: bool
    """Take a job as soon as its parts are there, rather than finish each level of the tree first."""
    design_from: float
    """Jobs this many levels above the leaves, or more, are designed before anything else is done."""
    alone: bool = False


def policies(problem: Problem) -> list[Policy]:
    """Those worth trying, the likeliest first."""
    top = max(problem.heights)
    levels = dict.fromkeys((max(top - 1, 1), math.inf, 1, top)) if top else [math.inf]
    return [
        Policy(thrift, depth_first, level)
        for thrift, level, depth_first in product(_THRIFTS, levels, (False, True))
    ]


class _LeanTeams(NamedTuple):
    members: NDArray[np.float64]
    """By team and person."""
    leads: NDArray[np.intp]
    sizes: NDArray[np.float64]


@lru_cache(maxsize=256)
def _lean_teams(modes: Modes, people: int) -> _LeanTeams:
    teams = modes.teams[: modes.lean]
    members = membership(teams, people)
    return _LeanTeams(members, np.array([team.lead for team in teams]), members.sum(axis=1))


class _Dispatcher:
    """Gives each task to the team that adds least to the sum of exp(when each person is free / horizon).

    That prices the time of those who are furthest behind highest. The horizon shrinks with the work that is
    left, so that the last jobs go to whoever can finish them first.
    """

    def __init__(self, problem: Problem, policy: Policy) -> None:
        self.table = Timetable(problem)
        self.problem, self.policy = problem, policy
        self.copies = Counter(job.family for job in problem.jobs)
        self.work_left = sum(job.modes.quickest for job in problem.jobs)

    def give(self, job: int, part: Part) -> bool:
        """False if no team that the policy allows can do the task."""
        modes = self.problem.jobs[job].modes
        teams = _lean_teams(modes, self.problem.people)
        free = np.array(self.table.free)
        ends = self._ends(job, part, teams, free)
        best = int(ends.argmin())
        if ends[best] == math.inf:
            return False
        self.work_left -= modes.quickest if part == Part.WHOLE else modes.quickest / 2
        if self.work_left >= 1e-3:
            horizon = max(self.policy.thrift * self.work_left, 1e-3)
            # Exponents count from the soonest end, and a team that would overflow is out of the question.
            before, after = (free - ends[best]) / horizon, (ends - ends[best]) / horizon
            added = teams.sizes * np.exp(np.minimum(after, _LARGEST_EXPONENT))
            added -= teams.members @ np.exp(np.minimum(before, _LARGEST_EXPONENT))
            added[after >= _LARGEST_EXPONENT] = math.inf
            best = int(added.argmin())
        self.table.add(Task(job, part, modes.teams[best]))
        return True

    def _ends(
        self, job: int, part: Part, teams: _LeanTeams, free: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """When each team would finish. A design is judged by the whole job, as it settles the lead."""
        table, (family, _, modes, _) = self.table, self.problem.jobs[job]
        starts = (teams.members * free).max(axis=1, initial=table.release(job, part))
        times = modes.times[:, Part.WHOLE if part == Part.DESIGN else part, : modes.lean]
        if design := table.designed.get(job):
            ends = starts + times[design.practice]
            ends[teams.leads != design.task.team.lead] = math.inf
        elif self.copies[family] > 1 or self.problem.habits.recent:
            practices = [
                table.habits.practice(lead, family, start)
                for lead, start in zip(teams.leads.tolist(), starts.tolist(), strict=True)
            ]
            ends = starts + times[practices, np.arange(modes.lean)]
        else:
            ends = starts + times[Practice.NEW]
        if self.policy.alone:
            ends[teams.sizes > 1] = math.inf
        return np.asarray(ends)


def _early_designs(problem: Problem, policy: Policy) -> list[int]:
    """The first copy of each job that the policy designs before anything else, from the top down."""
    jobs, heights = problem.jobs, problem.heights
    early = [
        number
        for number, job in enumerate(jobs)
        if heights[number] >= policy.design_from
        and job.modes.divisible
        and jobs[number - 1].family != job.family
    ]
    return sorted(early, key=lambda number: -heights[number])


def list_schedule(problem: Problem, policy: Policy, deadline: Deadline) -> Timetable | None:
    """None if some job needs helpers and the policy allows none, or if the deadline passes."""
    if deadline.passed:
        return None
    deadline.tick()
    dispatcher = _Dispatcher(problem, policy)
    table, jobs = dispatcher.table, problem.jobs
    if not all(dispatcher.give(job, Part.DESIGN) for job in _early_designs(problem, policy)):
        return None

    def priority(job: int) -> tuple[int, float, int]:
        """The least goes first: by level and, among the leaves, the longest."""
        level = -problem.heights[job] if policy.depth_first else problem.heights[job]
        return level, 0.0 if jobs[job].needs else -jobs[job].modes.quickest, job

    lacking = [len(job.needs) for job in jobs]
    users = defaultdict(list)
    for number, job in enumerate(jobs):
        for need in job.needs:
            users[need].append(number)
    ready = sorted(priority(number) for number, job in enumerate(jobs) if not job.needs)
    waiting: list[tuple[float, int]] = []  # Jobs whose parts are all booked, by when the last is finished.
    for given in range(1, len(jobs) + 1):
        now = table.bookings[-1].start if table.bookings else 0.0
        while waiting and (not ready or waiting[0][0] <= now):
            heapq.heappush(ready, priority(heapq.heappop(waiting)[1]))
        *_, number = heapq.heappop(ready)
        if not dispatcher.give(number, Part.BUILD if number in table.designed else Part.WHOLE):
            return None
        for user in users[number]:
            lacking[user] -= 1
            if not lacking[user]:
                heapq.heappush(waiting, (table.release(user, Part.WHOLE), user))
        if given % _JOBS_BETWEEN_LOOKS_AT_THE_CLOCK == 0 and deadline.passed:
            return None
    return table
