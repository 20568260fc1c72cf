"""Jobs that teams can do, and when a list of tasks gets them done if each takes its mean time.

A job has one lead. Its design needs nothing, and its building needs other jobs to be finished. A schedule
is a list of tasks: everyone does theirs in that order, and a task begins once its whole team is free.
The textbook calls this multi-mode resource-constrained project scheduling.

    Blade design     Ayla           0 to 160
    Hilt             Bram           0 to 200
    Blade building   Ayla + Bram    200 to 290, as it needs the Hilt and Bram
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


def membership(teams: Sequence[Team], people: int) -> NDArray[np.float64]:
    """By team and person: 1 if the person is in the team, else 0."""
    import numpy as np  # The rules import this module, and a tree is drawn without NumPy.

    table = np.zeros((len(teams), people))
    for place, team in enumerate(teams):
        table[place, list(team.members)] = 1
    return table


@dataclass(frozen=True, eq=False)
class Modes:
    """The ways to do a job: each team that can, with its times. Jobs that are alike share one of these."""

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

    @cached_property
    def quickest(self) -> float:
        """The least time for the whole of a first copy."""
        return float(self.times[Practice.NEW, Part.WHOLE].min())

    def time(self, practice: Practice, part: Part, team: Team) -> float:
        return float(self.times[practice, part, self.place[team]])

    def times_at_best(self, practice: Practice) -> NDArray[np.float64]:
        """By part and team: the least time with any practice up to this one."""
        least: NDArray[np.float64] = self.times[: practice + 1].min(axis=0)
        return least


class Job(NamedTuple):
    """One copy of an artifact. Its `family` is the artifact's name, which its copies share."""

    family: str
    needs: tuple[int, ...]
    modes: Modes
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

    @cached_property
    def heights(self) -> list[int]:
        """How many levels each job stands above the leaves."""
        heights: list[int] = []
        for job in self.jobs:
            heights.append(1 + max((heights[need] for need in job.needs), default=-1))
        return heights

    @cached_property
    def best_practices(self) -> list[Practice]:
        """The best that each job can hope for: all but one of a family may be repeats."""
        seen = {family for _, family in self.habits.known}
        practices = []
        for job in self.jobs:
            practices.append(Practice.REPEAT if job.family in seen else Practice.NEW)
            seen.add(job.family)
        return practices


class Booking(NamedTuple):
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
        self.bookings: list[Booking] = []
        self.designed: dict[int, Booking] = {}
        self.finished: dict[int, float] = {}
        for task in tasks:
            self.add(task)

    @property
    def tasks(self) -> list[Task]:
        return [booking.task for booking in self.bookings]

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
        booking = Booking(task, practice, start, start + job.modes.time(practice, task.part, task.team))
        self.bookings.append(booking)
        for member in members:
            self.free[member] = booking.end
        if task.part == Part.DESIGN:
            self.designed[task.job] = booking
        else:
            self.finished[task.job] = booking.end
            self.habits.finish(task.team.lead, job.family, booking.end)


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
