"""Improves middling-sized schedules by small random changes, a few hundred at a time.

CP-SAT settles small problems, but in a moment it rarely betters a dealt schedule of dozens of jobs.
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from craftwise import progress
from craftwise.trees.schedule import Part, Practice, Problem, Task, Timetable

MAX_JOBS = 120
_BROOD, _PARENTS = 256, 32
_STALE_AFTER = 40
# Schedules that spend less and finish their tasks earlier leave more room to improve.
_WEIGHT_OF_WORK, _WEIGHT_OF_LATENESS = 0.3, 0.1

Times = NDArray[np.float64]
Places = NDArray[np.intp]


class _Nursery:
    """A schedule is a row of `teams` and a row of `turns`, by which its tasks are put in order."""

    def __init__(self, problem: Problem, alone: bool) -> None:
        jobs = problem.jobs
        self.problem = problem
        self.rng = np.random.default_rng(0)
        self.tasks = [(number, part) for number, job in enumerate(jobs) for part in job.ways.parts]
        self.first = np.array([self.tasks.index((job, jobs[job].ways.parts[0])) for job, _ in self.tasks])
        self.last = np.array([self.tasks.index((job, jobs[job].ways.parts[-1])) for job, _ in self.tasks])
        every = (team for job in jobs for team in job.ways.teams[: job.ways.lean])
        self.teams = [team for team in dict.fromkeys(every) if not (alone and team.helpers)]
        self.leads = np.array([team.lead for team in self.teams])
        self.seats = np.array(
            [[each in team.members for each in range(problem.people)] for team in self.teams]
        )
        self.times = np.full((len(self.tasks), len(self.teams), 2), math.inf)
        self.before = np.zeros((len(self.tasks), len(self.tasks)), dtype=bool)
        ends = {job: place for place, (job, _) in enumerate(self.tasks)}
        for place, (job, part) in enumerate(self.tasks):
            ways = jobs[job].ways
            columns = [column for column, team in enumerate(self.teams) if team in ways.place]
            places = [ways.place[self.teams[column]] for column in columns]
            self.times[place, columns] = ways.times[[Practice.NEW, Practice.REPEAT], part][:, places].T
            self.before[place, self.first[place]] = part == Part.BUILD
            self.before[place, [ends[need] for need in jobs[job].needs]] = part != Part.DESIGN
        families = {family: place for place, family in enumerate(dict.fromkeys(job.family for job in jobs))}
        self.families = np.array([families[jobs[job].family] for job, _ in self.tasks])
        self.repeats = len(families) < len(jobs)

    def rows(self, table: Timetable) -> tuple[list[int], list[float]]:
        teams, turns = [0] * len(self.tasks), [0.0] * len(self.tasks)
        for turn, (job, part, team) in enumerate(table.tasks):
            for each in self.problem.jobs[job].ways.parts if part == Part.WHOLE else (part,):
                place = self.tasks.index((job, each))
                teams[place], turns[place] = self.teams.index(team), turn + each / 4
        return teams, turns

    def timetable(self, teams: Places, turns: Times) -> Timetable:
        order = turns.argsort(kind="stable").tolist()
        return Timetable(
            self.problem,
            (Task(self.tasks[place][0], self.tasks[place][1], self.teams[teams[place]]) for place in order),
        )

    def judged(self, teams: Places, turns: Times) -> tuple[Times, Times]:
        """Each schedule's score and end. A copy right after another counts as a repeat."""
        rows = np.arange(len(teams))
        free = np.zeros((self.problem.people, len(teams)))
        released = np.zeros(turns.shape)
        starts, taken = np.zeros(turns.shape), np.zeros(turns.shape)
        made = np.full(free.shape, -1)
        repeat = np.zeros(turns.shape, dtype=np.intp)
        followers = self.before.T.astype(float)
        for task in turns.argsort(axis=1, kind="stable").T:
            team = teams[rows, task]
            seats = self.seats[team].T
            start = np.maximum((free * seats).max(axis=0), released[rows, task])
            if self.repeats:
                lead, family, opens = self.leads[team], self.families[task], self.first[task] == task
                same = made[lead, rows] == family
                repeat[rows, task] = np.where(opens, same, repeat[rows, self.first[task]])
                made[lead, rows] = np.where(self.last[task] == task, family, np.where(same, family, -1))
            time = np.minimum(self.times[task, team, repeat[rows, task]], 1e12)
            starts[rows, task], taken[rows, task] = start, time
            end = start + time
            free = np.where(seats, end, free)
            np.maximum(released, followers[task] * end[:, None], out=released)
        end = free.max(axis=0)
        work = (taken * self.seats.sum(axis=1)[teams]).sum(axis=1) / self.problem.people
        return end + _WEIGHT_OF_WORK * work + _WEIGHT_OF_LATENESS * (starts + taken).mean(axis=1), end

    def vary(self, teams: Places, turns: Times, rows: Places) -> None:
        """In each of `rows`: a task gets another team, two jobs swap theirs, or a task moves in the order."""
        rng, count = self.rng, len(rows)
        task, other = rng.integers(len(self.tasks), size=(2, count))
        kind = rng.random(count)
        old, theirs = teams[rows, task], teams[rows, other]
        new = np.where(
            kind < 0.25, rng.integers(len(self.teams), size=count), np.where(kind < 0.7, theirs, old)
        )
        for place, team, was in (
            (task, new, old),
            (other, np.where((kind > 0.4) & (kind < 0.7), old, theirs), theirs),
        ):
            both = (team != was) & (
                (self.leads[team] != self.leads[teams[rows, place]]) | (rng.random(count) < 0.5)
            )
            teams[rows[both], self.first[place[both]]] = teams[rows[both], self.last[place[both]]] = team[
                both
            ]
            teams[rows[team != was], place[team != was]] = team[team != was]
        moves = (kind >= 0.7) | (rng.random(count) < 0.3)
        rows, task = rows[moves], task[moves]
        times = turns[rows]
        low = np.where(self.before[task], times, -1).max(axis=1)
        high = np.where(self.before.T[task], times, times.max(axis=1, keepdims=True) + 1).min(axis=1)
        turns[rows, task] = low + (high - low) * rng.uniform(0.001, 0.999, len(rows))


def bred(problem: Problem, seeds: Sequence[Timetable], generations: int, alone: bool = False) -> Timetable:
    """The soonest of `seeds` and their offspring. With `alone`, no one helps anyone."""
    nursery = _Nursery(problem, alone)
    rows = [nursery.rows(seed) for seed in seeds]
    teams, turns = np.array([row[0] for row in rows]), np.array([row[1] for row in rows])
    best, stale = min(seeds, key=lambda table: table.end), 0
    record = math.inf
    for generation in range(generations):
        progress.tick("Improving the schedule", generation, generations)
        scores, ends = nursery.judged(teams, turns)
        if ends.min() < best.end - 1e-6:
            found = nursery.timetable(teams[ends.argmin()], turns[ends.argmin()])
            best = min(best, found, key=lambda table: table.end)
        record, stale = (scores.min(), 0) if scores.min() < record - 1e-6 else (record, stale + 1)
        if stale > _STALE_AFTER:
            break
        parents = np.unique(scores.round(6), return_index=True)[1][:_PARENTS]
        brood = np.append(parents[nursery.rng.integers(len(parents), size=_BROOD)], parents)
        teams, turns = teams[brood], turns[brood].argsort(axis=1, kind="stable").argsort(axis=1).astype(float)
        for share in (1, 2, 4):
            nursery.vary(teams, turns, np.arange(_BROOD // share))
    return best
