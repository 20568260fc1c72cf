"""A small project as one CP-SAT model, which can prove that a schedule is the soonest.

Each task is an optional interval for every team that could do it, of which exactly one is taken.

    Hilt:  Ayla for 100 periods, or Bram for 150, or both for 60
    Ayla's intervals do not overlap, nor do Bram's, and the Blade's building starts after the Hilt ends.
"""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from craftwise.artifact.schedule.tasks import Modes, Part, Practice, Problem, Task, Timetable
from craftwise.optimise import cp_sat
from craftwise.optimise.deadline import Deadline

TICKS = 100
"""Times are rounded down to this many parts of a period, so that a bound stays a bound."""


def model_size(problem: Problem) -> int:
    """How many choices of a team for a task the model has."""
    return sum(job.modes.lean * len(job.modes.parts) for job in problem.jobs)


class _Option(NamedTuple):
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
        self.choices: dict[tuple[int, Part], list[_Option]] = {}
        self.busy: dict[int, list[Any]] = defaultdict(list)
        self.parts = [job.modes.parts for job in problem.jobs]
        for job, practice in enumerate(problem.best_practices):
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
        model, modes = self.model, self.problem.jobs[job].modes
        start = self.starts[job, part] = model.new_int_var(0, self.horizon, "")
        end = self.ends[job, part] = model.new_int_var(0, self.horizon, "")
        options = self.choices[job, part] = [
            _Option(Task(job, part, team), practice, int(time * TICKS), model.new_bool_var(""))
            for practice in practices
            for team in modes.teams[: modes.lean]
            if (time := modes.time(practice, part, team)) * TICKS <= self.horizon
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
        before: dict[tuple[Modes, tuple[int, ...]], cp_sat.Variable] = {}
        for number, job in enumerate(jobs):
            if not job.needs and copies[job.family] == 1:
                start = self.starts[number, self.parts[number][0]]
                if (job.modes, users[number]) in before:
                    self.model.add(before[job.modes, users[number]] <= start)
                before[job.modes, users[number]] = start


def solve(
    problem: Problem, least: float, most: float, deadline: Deadline, effort: float | None
) -> tuple[Timetable | None, float]:
    """A schedule that ends by `most`, if the search finds one, and a time before which none ends."""
    built = _Model(problem, least, most)
    found = cp_sat.minimise(built.model, built.end, small=False, effort=effort, deadline=deadline)
    # The model leaves out some orders in which a repeat could come, so with repeats its bound is not one.
    if Practice.REPEAT in problem.best_practices:
        bound = least
    elif found.works is False:
        bound = most
    else:
        bound = (found.bound or 0) / TICKS
    if not found.works:
        return None, bound
    order = sorted(built.choices, key=lambda key: (found[built.starts[key]], key))
    tasks = [next(each.task for each in built.choices[key] if found[each.taken]) for key in order]
    return Timetable(problem, tasks), bound
