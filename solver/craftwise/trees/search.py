"""Schedules by CP-SAT: the whole problem where it is small, and who does how much where it is large."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise.optimise import cp_sat
from craftwise.optimise.deadline import Deadline
from craftwise.trees.dispatch import Shares
from craftwise.trees.schedule import Part, Practice, Problem, Task, Timetable, Ways

TICKS = 100
"""Times are rounded down to this many parts of a unit, so that a bound stays a bound."""


class Budget(NamedTuple):
    effort: float
    """In CP-SAT's own measure of work, which ends a search at the same place on every run."""
    seconds: float


def _best_practices(problem: Problem) -> list[Practice]:
    """The best that each job can hope for: all but one of a family may be repeats."""
    seen = {family for _, family in problem.habits.known}
    practices = []
    for job in problem.jobs:
        practices.append(Practice.REPEAT if job.family in seen else Practice.NEW)
        seen.add(job.family)
    return practices


def longest_chain(problem: Problem) -> float:
    """No schedule ends before the slowest chain of jobs does, even with the best team on each."""
    copies = Counter(job.family for job in problem.jobs) + Counter(
        family for _, family in problem.habits.known
    )
    ends: list[float] = []
    for job in problem.jobs:
        quickest = job.ways.times[: len(Practice) if copies[job.family] > 1 else 1].min(axis=(0, 2))
        design, build = (
            quickest[[Part.DESIGN, Part.BUILD]] if job.ways.divisible else (0, quickest[Part.WHOLE])
        )
        ends.append(max([design, *(ends[need] for need in job.needs)]) + build)
    return float(max(ends))


def least_work(problem: Problem) -> float:
    """No schedule ends before the crew has put in the least time that each task can cost."""
    work = 0.0
    alike = Counter(zip((job.ways for job in problem.jobs), _best_practices(problem), strict=True))
    for (ways, practice), count in alike.items():
        costs = ways.times[: practice + 1, list(ways.parts)] * [len(team.members) for team in ways.teams]
        work += count * float(costs.min(axis=(0, 2)).sum())
    return work / problem.people


def loads(problem: Problem, within: float, budget: Budget, *, divided: bool) -> tuple[float, Shares]:
    """Shares the work out as if no one ever had to wait.

    With jobs `divided`, no schedule beats the time that this gives. Without, the shares can guide `dealt`.
    """
    model = cp_sat.new_model()
    end = model.new_int_var(0, math.ceil(within * TICKS), "")
    work: dict[int, list[cp_sat.Sum]] = defaultdict(list)
    taken = {}
    tasks = [
        (job.ways, practice, part)
        for job, practice in zip(problem.jobs, _best_practices(problem), strict=True)
        for part in (job.ways.parts if divided else (Part.WHOLE,))
    ]
    last = 0.0
    if len({need for job in problem.jobs for need in job.needs}) == len(problem.jobs) - 1:
        # With one goal, nothing else is left to do during its building.
        ways, practice, part = tasks.pop()
        last = float(ways.times[: practice + 1, part].min())
        if not divided and ways.divisible:
            tasks.append((ways, practice, Part.DESIGN))
    for (ways, practice, part), count in Counter(tasks).items():
        for place, team in enumerate(ways.teams[: ways.lean]):
            time = ways.times[: practice + 1, part, place].min()
            if time <= within:
                taken[ways, practice, part, place] = jobs = model.new_int_var(0, count, "")
                for member in team.members:
                    work[member].append(int(time * TICKS) * jobs)
        model.add(sum(taken.get((ways, practice, part, place), 0) for place in range(ways.lean)) == count)
    for terms in work.values():
        model.add(sum(terms) <= end)
    found = cp_sat.minimise(
        model, end, effort=budget.effort, deadline=Deadline(budget.seconds, "Sharing out")
    )
    shares: dict[Ways, NDArray[np.int64]] = {}
    for (ways, _, _, place), jobs in taken.items() if found.values else ():
        shares.setdefault(ways, np.zeros(ways.lean, dtype=np.int64))[place] += found[jobs]
    return (found.bound or 0) / TICKS + last, shares


def choices(problem: Problem) -> int:
    """The size of the whole model."""
    return sum(job.ways.lean * len(job.ways.parts) for job in problem.jobs)


class _Choice(NamedTuple):
    task: Task
    practice: Practice
    ticks: int
    taken: cp_sat.Variable


class _Model:
    """Every task has a start and one choice of team. A repeat comes right after the copy before it."""

    def __init__(self, problem: Problem, least: float, most: float) -> None:
        self.problem = problem
        self.model = cp_sat.new_model()
        self.horizon = math.ceil(most * TICKS)
        self.end = self.model.new_int_var(min(int(least * TICKS), self.horizon), self.horizon, "")
        self.starts: dict[tuple[int, Part], cp_sat.Variable] = {}
        self.ends: dict[tuple[int, Part], cp_sat.Variable] = {}
        self.choices: dict[tuple[int, Part], list[_Choice]] = {}
        self.busy: dict[int, list[Any]] = defaultdict(list)
        self.parts = [job.ways.parts for job in problem.jobs]
        for job, practice in enumerate(_best_practices(problem)):
            repeats = practice == Practice.REPEAT and job and self._same_family(job - 1, job)
            for part in self.parts[job]:
                self._one_team(job, part, (Practice.NEW, Practice.REPEAT) if repeats else (Practice.NEW,))
            self._one_lead(job)
            self._components_before_building(job)
            if repeats:
                self._repeat_follows_its_original(job)
        self._one_task_at_a_time()
        self._alike_leaves_in_order()

    def _same_family(self, one: int, other: int) -> bool:
        return self.problem.jobs[one].family == self.problem.jobs[other].family

    def _one_team(self, job: int, part: Part, practices: tuple[Practice, ...]) -> None:
        model, ways = self.model, self.problem.jobs[job].ways
        start = self.starts[job, part] = model.new_int_var(0, self.horizon, "")
        end = self.ends[job, part] = model.new_int_var(0, self.horizon, "")
        options = self.choices[job, part] = [
            _Choice(Task(job, part, team), practice, int(time * TICKS), model.new_bool_var(""))
            for practice in practices
            for team in ways.teams[: ways.lean]
            if (time := ways.time(practice, part, team)) * TICKS <= self.horizon
        ]
        model.add_exactly_one(option.taken for option in options)
        model.add(end == start + sum(option.ticks * option.taken for option in options))
        model.add(end <= self.end)
        for option in options:
            span = model.new_optional_fixed_size_interval_var(start, option.ticks, option.taken, "")
            for member in option.task.team.members:
                self.busy[member].append(span)

    def _led(self, job: int, part: Part, lead: int, *practices: Practice) -> cp_sat.Sum:
        options = self.choices[job, part]
        return sum(
            each.taken for each in options if each.task.team.lead == lead and each.practice in practices
        )

    def _one_lead(self, job: int) -> None:
        if len(self.parts[job]) > 1:
            self.model.add(self.starts[job, Part.BUILD] >= self.ends[job, Part.DESIGN])
            for lead in range(self.problem.people):
                for practice in (Practice.NEW, Practice.REPEAT):
                    design, build = (self._led(job, part, lead, practice) for part in self.parts[job])
                    self.model.add(design == build)

    def _components_before_building(self, job: int) -> None:
        for need in self.problem.jobs[job].needs:
            self.model.add(self.starts[job, self.parts[job][-1]] >= self.ends[need, self.parts[need][-1]])

    def _repeat_follows_its_original(self, job: int) -> None:
        model, first, last = self.model, self.parts[job][0], self.parts[job - 1][-1]
        wait = model.new_int_var(0, int(self.problem.habits.window * TICKS), "")
        for lead in range(self.problem.people):
            repeats = model.new_bool_var("")
            model.add(repeats == self._led(job, first, lead, Practice.REPEAT))
            model.add(repeats <= self._led(job - 1, last, lead, *Practice))
            idle = model.new_optional_interval_var(
                self.ends[job - 1, last], wait, self.starts[job, first], repeats, ""
            )
            self.busy[lead].append(idle)

    def _one_task_at_a_time(self) -> None:
        options = [option for options in self.choices.values() for option in options]
        for member, spans in self.busy.items():
            self.model.add_no_overlap(spans)
            load = sum(
                option.ticks * option.taken for option in options if member in option.task.team.members
            )
            self.model.add(load <= self.end)

    def _alike_leaves_in_order(self) -> None:
        """Leaves that only their names tell apart can swap places, so one order of them is enough."""
        jobs = self.problem.jobs
        copies = Counter(job.family for job in jobs)
        users: dict[int, tuple[int, ...]] = defaultdict(tuple)
        for number, job in enumerate(jobs):
            for need in job.needs:
                users[need] += (number,)
        before: dict[tuple[Ways, tuple[int, ...]], cp_sat.Variable] = {}
        for number, job in enumerate(jobs):
            if not job.needs and copies[job.family] == 1:
                start = self.starts[number, self.parts[number][0]]
                if (job.ways, users[number]) in before:
                    self.model.add(before[job.ways, users[number]] <= start)
                before[job.ways, users[number]] = start


def searched(problem: Problem, least: float, most: float, budget: Budget) -> tuple[Timetable | None, float]:
    """A schedule that ends by `most`, if the search finds one, and a time before which none ends."""
    built = _Model(problem, least, most)
    found = cp_sat.minimise(
        built.model,
        built.end,
        small=False,
        effort=budget.effort,
        deadline=Deadline(budget.seconds, "Scheduling"),
    )
    # The model leaves out some orders in which a repeat could come, so with repeats its bound is not one.
    complete = Practice.REPEAT not in _best_practices(problem)
    bound = (most if found.works is False else (found.bound or 0) / TICKS) if complete else least
    if not found.works:
        return None, bound
    order = sorted(built.choices, key=lambda key: (found[built.starts[key]], key))
    tasks = [next(each.task for each in built.choices[key] if found[each.taken]) for key in order]
    return Timetable(problem, tasks), bound
