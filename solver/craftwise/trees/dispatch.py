"""Quick schedules: everyone together on each job in turn, or jobs dealt out one at a time."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise import progress
from craftwise.trees.schedule import Part, Practice, Problem, Task, Team, Timetable, Ways

Shares = Mapping[Ways, NDArray[np.int64]]
"""How many of the jobs with the same `Ways` each lean team is to take."""

_OUT_OF_THE_QUESTION = 30.0


def together(problem: Problem) -> Timetable:
    """One job at a time, each family under its best lead with everyone helping."""
    table = Timetable(problem)
    jobs = problem.jobs
    families = [list(copies) for _, copies in groupby(range(len(jobs)), lambda job: jobs[job].family)]
    teams = {}
    opening: dict[int, Task] = {}
    for first, *copies in families:
        job = jobs[first]
        waits = any(jobs[copy].needs for copy in (first, *copies))
        in_time = not job.begun and (job.ways.divisible or not waits)
        repeating = frozenset(
            lead
            for lead in (problem.habits.recent if in_time else ())
            if problem.habits.practice(lead, job.family, 0) == Practice.REPEAT
        )
        team = teams[first] = _best_team(job.ways, tuple(jobs[copy].ways for copy in copies), repeating)
        if team.lead in repeating:
            opening[first] = Task(first, Part.DESIGN if waits else Part.WHOLE, team)
    if len({team.lead for team in teams.values()}) > 1:
        for first, team in teams.items():
            theirs = (each for each in jobs[first].ways.teams if each.lead == team.lead)
            teams[first] = max(theirs, key=lambda each: len(each.helpers))
    # A copy of what a lead has just made is begun before anything else, while it is still a repeat.
    families.sort(key=lambda family: family[0] not in opening or opening[family[0]].part == Part.DESIGN)
    for task in opening.values():
        if task.part == Part.DESIGN:
            table.add(task)
    for family in families:
        for copy in family:
            table.add(Task(copy, Part.BUILD if copy in table.designed else Part.WHOLE, teams[family[0]]))
    return table


@lru_cache(maxsize=256)
def _best_team(first: Ways, copies: tuple[Ways, ...], repeating: frozenset[int]) -> Team:
    """For a whole family. The first copy is a repeat too under a lead who is `repeating`."""
    practices = [Practice.REPEAT if team.lead in repeating else Practice.NEW for team in first.teams]
    times = first.times[practices, Part.WHOLE, np.arange(len(first.teams))]
    return first.teams[int(sum((ways.times[Practice.REPEAT, Part.WHOLE] for ways in copies), times).argmin())]


class Policy(NamedTuple):
    thrift: float
    """Near 0, a job goes to the team that would finish it first; near 1, to the one that spends least."""
    climb: bool
    """Take a job as soon as its parts are there, rather than finish each level of the tree first."""
    design_from: float
    """Jobs this many levels above the leaves, or more, are designed before anything else is done."""
    alone: bool = False
    shares: Shares | None = None


@lru_cache(maxsize=256)
def _seats(ways: Ways, people: int) -> tuple[NDArray[np.float64], NDArray[np.intp], NDArray[np.float64]]:
    """For each lean team: who is in it, its lead and its size."""
    seats = np.zeros((ways.lean, people))
    for place, team in enumerate(ways.teams[: ways.lean]):
        seats[place, list(team.members)] = 1
    return seats, np.array([team.lead for team in ways.teams[: ways.lean]]), seats.sum(axis=1)


class _Dealer:
    """Gives each task to the team that adds least to the sum of exp(when each person is free / horizon).

    That prices the time of those who are furthest behind highest. The horizon shrinks with the work that is
    left, so that the last jobs go to whoever can finish them first.
    """

    def __init__(self, problem: Problem, policy: Policy) -> None:
        self.table = Timetable(problem)
        self.jobs = problem.jobs
        self.policy = policy
        self.copies = Counter(job.family for job in self.jobs)
        self.quickest = {
            ways: float(ways.times[Practice.NEW, Part.WHOLE].min())
            for ways in {job.ways for job in self.jobs}
        }
        self.work = sum(self.quickest[job.ways] for job in self.jobs)
        self.shares = {ways: counts.copy() for ways, counts in (policy.shares or {}).items()}

    def deal(self, job: int, part: Part) -> None:
        ways = self.jobs[job].ways
        designed = self.table.designed.get(job)
        self.work -= self.quickest[ways] * (1 if part == Part.WHOLE else 0.5)
        costs = self._costs(job, Part.WHOLE if part == Part.DESIGN else part, part)
        if not designed and ways in self.shares:
            owed = np.where(self.shares[ways] > 0, costs, math.inf)
            costs = owed if owed.min() < math.inf else costs
            self.shares[ways][costs.argmin()] -= 1
        self.table.add(Task(job, part, ways.teams[int(costs.argmin())]))

    def _costs(self, job: int, judged: Part, part: Part) -> NDArray[np.float64]:
        family, _, ways, _ = self.jobs[job]
        seats, leads, sizes = _seats(ways, len(self.table.free))
        free = np.array(self.table.free)
        starts = np.maximum((seats * free).max(axis=1), self.table.release(job, part))
        times = ways.times[:, judged, : ways.lean]
        if designed := self.table.designed.get(job):
            ends = np.where(leads == designed.task.team.lead, starts + times[designed.practice], math.inf)
        elif self.copies[family] > 1 or self.table.problem.habits.recent:
            practice = self.table.habits.practice
            practices = [
                practice(*each) for each in zip(leads.tolist(), [family] * len(leads), starts, strict=True)
            ]
            ends = starts + times[practices, np.arange(ways.lean)]
        else:
            ends = starts + times[Practice.NEW]
        if self.policy.alone:
            ends = np.where(sizes == 1, ends, math.inf)
        soonest = ends.min()
        if soonest == math.inf:
            raise _Stuck
        horizon = max(self.policy.thrift * self.work, 1e-3)
        after = (ends - soonest) / horizon
        before = np.exp(np.minimum((free - soonest) / horizon, _OUT_OF_THE_QUESTION))
        costs = sizes * np.exp(np.minimum(after, _OUT_OF_THE_QUESTION)) - seats @ before
        if self.work < 1e-3:
            return np.asarray(ends)
        return np.where(after < _OUT_OF_THE_QUESTION, costs, math.inf)


class _Stuck(Exception):
    """No team that the policy allows can do a job."""


def heights(problem: Problem) -> list[int]:
    """How many levels each job stands above the leaves."""
    found: list[int] = []
    for job in problem.jobs:
        found.append(1 + max((found[need] for need in job.needs), default=-1))
    return found


def dealt(problem: Problem, policy: Policy) -> Timetable | None:
    """A schedule under `policy`, or None if some job needs helpers and the policy allows none."""
    dealer = _Dealer(problem, policy)
    table, jobs, height = dealer.table, problem.jobs, heights(problem)
    rank = [
        (-height[number] if policy.climb else height[number], -dealer.quickest[job.ways] * (not job.needs))
        for number, job in enumerate(jobs)
    ]
    lacking = [len(job.needs) for job in jobs]
    users = defaultdict(list)
    for number, job in enumerate(jobs):
        for need in job.needs:
            users[need].append(number)
    early = [
        number
        for number, job in enumerate(jobs)
        if height[number] >= policy.design_from
        and job.ways.divisible
        and jobs[number - 1].family != job.family
    ]
    waiting: list[tuple[float, int]] = []
    ready = sorted((rank[number], number) for number, job in enumerate(jobs) if not job.needs)
    progress.tick("Scheduling")
    try:
        for number in sorted(early, key=lambda number: -height[number]):
            dealer.deal(number, Part.DESIGN)
        while ready or waiting:
            now = table.slots[-1].start if table.slots else 0.0
            while waiting and (not ready or waiting[0][0] <= now):
                number = heapq.heappop(waiting)[1]
                heapq.heappush(ready, (rank[number], number))
            number = heapq.heappop(ready)[1]
            dealer.deal(number, Part.BUILD if number in table.designed else Part.WHOLE)
            for user in users[number]:
                lacking[user] -= 1
                if not lacking[user]:
                    heapq.heappush(waiting, (table.release(user, Part.WHOLE), user))
    except _Stuck:
        return None
    return table
