"""Hundreds of schedules as arrays, for the genetic algorithm to change and to time all at once.

A schedule is a row of `teams` and a row of `turns` (random keys), each with a column for every task.
The tasks are done in the order of their turns.

    task    Hilt design   Hilt building   Blade design   Blade building
    teams   Bram          Bram            Ayla           Ayla + Bram
    turns   0.4           2               1              3
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise.artifact.schedule.tasks import Part, Practice, Problem, Task, Timetable, membership

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

_NEVER = 1e12
"""Stands for an infinite time, which would turn the sums into NaN."""
_NO_FAMILY = -1


class Population(NamedTuple):
    teams: Indices
    turns: Floats

    def take(self, rows: Indices) -> "Population":
        """Copies of these schedules."""
        return Population(self.teams[rows], self.turns[rows])


class Evaluation(NamedTuple):
    """By schedule."""

    end: Floats
    work: Floats
    """The periods that the average person works."""
    mean_task_end: Floats


def _padded(lists: Sequence[Sequence[int]], filler: int) -> Indices:
    width = max(1, *map(len, lists))
    return np.array([[*each, *[filler] * (width - len(each))] for each in lists])


class Encoding:
    """A problem as arrays, with every job cut into its finest tasks. With `alone`, no one helps anyone."""

    def __init__(self, problem: Problem, alone: bool) -> None:
        self.problem, jobs = problem, problem.jobs
        self.tasks = [(number, part) for number, job in enumerate(jobs) for part in job.modes.parts]
        self.column = {task: column for column, task in enumerate(self.tasks)}
        firsts = [self.column[number, job.modes.parts[0]] for number, job in enumerate(jobs)]
        lasts = [self.column[number, job.modes.parts[-1]] for number, job in enumerate(jobs)]
        families = {family: number for number, family in enumerate(dict.fromkeys(j.family for j in jobs))}
        kinds = list(dict.fromkeys((jobs[job].modes, part) for job, part in self.tasks))
        self.has_copies = len(families) < len(jobs)

        # By team.
        lean = dict.fromkeys(team for modes, _ in kinds for team in modes.teams[: modes.lean])
        self.teams = [team for team in lean if not (alone and team.helpers)]
        self.team_number = {team: number for number, team in enumerate(self.teams)}
        self.lead = np.array([team.lead for team in self.teams])
        self.size = np.array([len(team.members) for team in self.teams])
        self.works_in = membership(self.teams, problem.people).T.copy()
        """By person and team."""

        # By task. The lists of tasks are padded with one past the last task.
        self.first = np.array([firsts[job] for job, _ in self.tasks])
        self.last = np.array([lasts[job] for job, _ in self.tasks])
        self.family = np.array([families[jobs[job].family] for job, _ in self.tasks])
        kind_number = {kind: number for number, kind in enumerate(kinds)}
        self.kind = np.array([kind_number[jobs[job].modes, part] for job, part in self.tasks])
        before: list[list[int]] = [[] for _ in self.tasks]
        after: list[list[int]] = [[] for _ in self.tasks]
        for number, job in enumerate(jobs):
            design = [firsts[number]] if job.modes.divisible else []
            for earlier in (*design, *(lasts[need] for need in job.needs)):
                before[lasts[number]].append(earlier)
                after[earlier].append(lasts[number])
        self.before, self.after = _padded(before, len(self.tasks)), _padded(after, len(self.tasks))

        self.times = np.full((len(kinds), len(self.teams), len(Practice)), _NEVER)
        """By kind of task, team and practice."""
        for kind, (modes, part) in enumerate(kinds):
            shared = [team for team in modes.teams if team in self.team_number]
            theirs = modes.times[:, part, [modes.place[team] for team in shared]]
            self.times[kind, [self.team_number[team] for team in shared]] = theirs.T.clip(max=_NEVER)

    def encode(self, tables: Sequence[Timetable]) -> Population:
        shape = len(tables), len(self.tasks)
        population = Population(np.zeros(shape, np.intp), np.zeros(shape))
        for row, table in enumerate(tables):
            for turn, (job, part, team) in enumerate(table.tasks):
                for each in self.problem.jobs[job].modes.parts if part == Part.WHOLE else (part,):
                    population.teams[row, self.column[job, each]] = self.team_number[team]
                    population.turns[row, self.column[job, each]] = turn + (0.5 if each == Part.BUILD else 0)
        return population

    def decode(self, population: Population, row: int) -> Timetable:
        teams = [self.teams[team] for team in population.teams[row].tolist()]
        tasks = [Task(job, part, team) for (job, part), team in zip(self.tasks, teams, strict=True)]
        return Timetable(self.problem, (tasks[column] for column in population.turns[row].argsort().tolist()))

    def evaluate(self, population: Population) -> Evaluation:
        """This is `Timetable`, for all the schedules at once.

        It knows of no practice but a copy right after its lead's last, so `decode` has the last word.
        """
        count, tasks = population.turns.shape
        rows = np.arange(count)
        # By place in the order, and schedule.
        order = population.turns.argsort(axis=1).T.copy()
        teams = population.teams[rows, order]
        practice = self._practices(order, teams) if self.has_copies else Practice.NEW
        taken = self.times[self.kind[order], teams, practice]
        ends = np.empty(order.shape)
        free = np.zeros((self.problem.people, count))
        released = np.zeros((tasks + 1) * count)  # By task and schedule, flat for speed.
        own_cells = order * count + rows
        later_cells = [later[order] * count + rows for later in self.after.T]
        for place in range(tasks):
            working = self.works_in.take(teams[place], axis=1)
            start = np.maximum((free * working).max(axis=0), released[own_cells[place]])
            end = ends[place] = start + taken[place]
            np.maximum(free, working * end, out=free)
            for cells in later_cells:
                released[cells[place]] = np.maximum(released[cells[place]], end)
        work = (taken * self.size[teams]).sum(axis=0) / self.problem.people
        return Evaluation(free.max(axis=0), work, ends.mean(axis=0))

    def _practices(self, order: Indices, teams: Indices) -> Indices:
        """By place in the order, and schedule: whether the task is part of a repeat."""
        rows = np.arange(order.shape[1])
        repeatable = np.full((self.problem.people, len(rows)), _NO_FAMILY)  # By lead and schedule.
        after_its_like = np.empty(order.shape, bool)  # By task and schedule.
        for task, lead, family in zip(order, self.lead[teams], self.family[order], strict=True):
            same = after_its_like[task, rows] = repeatable[lead, rows] == family
            finishes = self.last[task] == task
            repeatable[lead, rows] = np.where(finishes | same, family, _NO_FAMILY)
        return np.where(after_its_like[self.first[order], rows], int(Practice.REPEAT), int(Practice.NEW))
