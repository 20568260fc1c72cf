"""Jobs that teams can do, and when a list of tasks gets them done if each takes its mean time.

A job has one lead. Its design needs nothing, and its building needs other jobs to be finished. A schedule
is a list of tasks: everyone does theirs in that order, and a task begins once its whole team is free.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Part(IntEnum):
    WHOLE = 0
    DESIGN = 1
    BUILD = 2


class Practice(IntEnum):
    """What the lead brings to a job from earlier ones of its family."""

    NEW = 0
    KNOWN = 1
    REPEAT = 2


class Team(NamedTuple):
    lead: int
    helpers: tuple[int, ...] = ()

    @property
    def members(self) -> tuple[int, ...]:
        return (self.lead, *self.helpers)


@dataclass(frozen=True, eq=False)
class Ways:
    """The teams that can do a job. Jobs that are alike share one of these."""

    teams: tuple[Team, ...]
    times: NDArray[np.float64]
    """The mean time by practice, part and team; infinite where the team would never finish."""
    divisible: bool
    """Whether design and building may be two tasks."""
    lean: int
    """The first so many teams have no idle helper. The rest are each lead with everyone who can help."""

    @property
    def parts(self) -> tuple[Part, ...]:
        """The finest tasks that the job can be cut into."""
        return (Part.DESIGN, Part.BUILD) if self.divisible else (Part.WHOLE,)

    @cached_property
    def place(self) -> dict[Team, int]:
        return {team: place for place, team in enumerate(self.teams)}

    def time(self, practice: Practice, part: Part, team: Team) -> float:
        return float(self.times[practice, part, self.place[team]])


class Job(NamedTuple):
    family: str
    needs: tuple[int, ...]
    ways: Ways
    begun: bool = False


class Task(NamedTuple):
    job: int
    part: Part
    team: Team


@dataclass
class Habits:
    """A job is a repeat if its lead finished one like it within `window`, and has begun no other since."""

    window: float
    recent: dict[int, dict[str, float]] = field(default_factory=dict)
    """For each lead, when they finished each family that they could still repeat."""
    known: set[tuple[int, str]] = field(default_factory=set)

    def copy(self) -> Habits:
        return Habits(self.window, {lead: dict(last) for lead, last in self.recent.items()}, set(self.known))

    def practice(self, lead: int, family: str, now: float) -> Practice:
        finished = self.recent.get(lead, {}).get(family)
        if finished is not None and now - finished <= self.window:
            return Practice.REPEAT
        return Practice.KNOWN if (lead, family) in self.known else Practice.NEW

    def begin(self, lead: int, family: str, now: float) -> Practice:
        self.recent[lead] = {same: when for same, when in self.recent.get(lead, {}).items() if same == family}
        return self.practice(lead, family, now)

    def finish(self, lead: int, family: str, now: float) -> None:
        self.recent.setdefault(lead, {})[family] = now
        self.known.add((lead, family))


@dataclass(frozen=True, eq=False)
class Problem:
    """Each job comes after those that it needs, and those of a family stand together."""

    jobs: Sequence[Job]
    people: int
    habits: Habits
    every_team: bool = True
    """Whether the jobs list every team worth having, or only the fastest and some of the smaller ones."""


class Slot(NamedTuple):
    task: Task
    practice: Practice
    start: float
    end: float


class Timetable:
    """Tasks, added in order, with their times."""

    def __init__(self, problem: Problem, tasks: Iterable[Task] = ()) -> None:
        self.problem = problem
        self.habits = problem.habits.copy()
        self.free = [0.0] * problem.people
        self.slots: list[Slot] = []
        self.designed: dict[int, Slot] = {}
        self.finished: dict[int, float] = {}
        for task in tasks:
            self.add(task)

    @property
    def tasks(self) -> list[Task]:
        return [slot.task for slot in self.slots]

    @property
    def end(self) -> float:
        return max(self.free)

    def release(self, job: int, part: Part) -> float:
        """When all that a task needs is there."""
        if part == Part.DESIGN:
            return 0.0
        return max((self.finished[need] for need in self.problem.jobs[job].needs), default=0.0)

    def add(self, task: Task) -> None:
        job, members = self.problem.jobs[task.job], task.team.members
        start = max(self.release(task.job, task.part), *(self.free[member] for member in members))
        if task.part == Part.BUILD:
            practice = self.designed[task.job].practice
        else:
            practice = Practice.NEW if job.begun else self.habits.begin(task.team.lead, job.family, start)
        slot = Slot(task, practice, start, start + job.ways.time(practice, task.part, task.team))
        self.slots.append(slot)
        for member in members:
            self.free[member] = slot.end
        if task.part == Part.DESIGN:
            self.designed[task.job] = slot
        else:
            self.finished[task.job] = slot.end
            self.habits.finish(task.team.lead, job.family, slot.end)


def unsplit(table: Timetable) -> Timetable:
    """Makes one task of a design and its building wherever one team does both, and the end is no later."""
    for job, design in table.designed.items():
        tasks, whole = table.tasks, design.task._replace(part=Part.WHOLE)
        building = whole._replace(part=Part.BUILD)
        if building not in tasks:
            continue
        early, late = tasks.index(design.task), tasks.index(building)
        between = tasks[early + 1 : late]
        orders = [[*between, whole]]
        if not any(task.job in table.problem.jobs[job].needs for task in between):
            orders.append([whole, *between])
        tried = (Timetable(table.problem, [*tasks[:early], *order, *tasks[late + 1 :]]) for order in orders)
        table = next((each for each in tried if each.end <= table.end + 1e-6), table)
    return table
