"""The real time that a list of tasks takes, with every roll left to the dice."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from craftwise.artifact.course import Course, periods
from craftwise.artifact.schedule import network
from craftwise.artifact.schedule.network import Activity, Lapse
from craftwise.artifact.schedule.tasks import Habits, Part, Practice, Task
from craftwise.artifact.staffing import Staffing
from craftwise.dice.distribution import Distribution
from craftwise.dice.simulate import Estimate


@dataclass(frozen=True)
class Underway:
    """How things stand in a project that has begun. Times are periods from now."""

    habits: Habits
    busy: Mapping[int, int] = field(default_factory=dict)
    """When each of the crew is free."""
    arriving: Mapping[int, int] = field(default_factory=dict)
    """When each copy whose last roll has been made is there."""
    courses: Mapping[int, Course] = field(default_factory=dict)
    """The copies that have been begun."""


class _Begun(NamedTuple):
    activity: int
    course: Course
    lapse: Lapse | None
    lapsed: Course


def forecast(
    staffing: Staffing, tasks: Sequence[Task], underway: Underway | None = None
) -> Distribution | Estimate:
    now = underway or Underway(staffing.rules.habits())
    copies = staffing.parts.copies
    tasks = joined(staffing, tasks)
    builders = {task.job: task.team for task in tasks}
    activities: list[Activity] = []

    def wait(time: int) -> int:
        activities.append(Activity((), partial(Distribution.certain, time)))
        return len(activities) - 1

    waits = {time: wait(time) for time in {*now.busy.values(), *now.arriving.values()} if time > 0}
    last = {member: waits[time] for member, time in now.busy.items() if time > 0}
    finishes = {job: waits[time] for job, time in now.arriving.items() if time > 0}
    # Whether a repeat comes in time is up to the dice, so these habits only say which copies could be one.
    habits = now.habits.copy()
    habits.window = math.inf
    originals: dict[tuple[int, str], int] = {}
    designs: dict[int, _Begun] = {}
    for job, part, team in tasks:
        copy = copies[job]
        after = {last[member] for member in team.members if member in last}
        after.update(finishes[need] for need in copy.needs if need in finishes and part != Part.DESIGN)
        begun = designs.get(job)
        if begun is None:
            course = lapsed = now.courses.get(job)
            lapse = None
            if course is None or lapsed is None:
                practice = Practice.NEW if copy.artifact.done else habits.begin(team.lead, copy.name, 0)
                course = lapsed = staffing.course(copy.artifact, practice, team, builders[job])
                if practice == Practice.REPEAT:
                    lapsed = staffing.course(copy.artifact, Practice.KNOWN, team, builders[job])
                    since = originals.get((team.lead, copy.name))
                    window = now.habits.window + (habits.recent[team.lead][copy.name] if since is None else 0)
                    lapse = Lapse(since, window, partial(periods, lapsed, part))
                    starts_at_a_known_time = after <= set(waits.values())
                    if since is None and starts_at_a_known_time:
                        start = max((time for time, each in waits.items() if each in after), default=0)
                        course, lapse = (course if start <= window else lapsed), None
            designs[job] = _Begun(len(activities), course, lapse, lapsed)
            activities.append(Activity(tuple(after), partial(periods, course, part), lapse))
        else:
            lapse = begun.lapse and begun.lapse._replace(time=partial(periods, begun.lapsed, part))
            both = begun.activity, partial(periods, begun.course, Part.WHOLE)
            activities.append(Activity(tuple(after), partial(periods, begun.course, part), lapse, both))
        last.update(dict.fromkeys(team.members, len(activities) - 1))
        if part != Part.DESIGN:
            finishes[job] = originals[team.lead, copy.name] = len(activities) - 1
            habits.finish(team.lead, copy.name, 0)
    return network.finish(activities)


def joined(staffing: Staffing, tasks: Sequence[Task]) -> list[Task]:
    """The same schedule, with one task wherever a team goes straight from a design to its building."""
    copies = staffing.parts.copies
    kept: list[Task] = []
    earlier: list[int] = []
    """For each task, the jobs that are sure to be finished when it ends, as bits."""
    last: dict[int, int] = {}
    ends: dict[int, int] = {}
    for task in tasks:
        before = {last.get(member, -1) for member in task.team.members}
        needs = [need for need in copies[task.job].needs if need in ends and task.part != Part.DESIGN]
        place = max(before)
        if (
            len(before) == 1
            and place >= 0
            and kept[place] == task._replace(part=Part.DESIGN)
            and all(earlier[place] >> need & 1 for need in needs)
        ):
            kept[place] = task._replace(part=Part.WHOLE)
        else:
            place = len(kept)
            kept.append(task)
            earlier.append(0)
            for other in (before | {ends[need] for need in needs}) - {-1}:
                earlier[place] |= earlier[other]
        last.update(dict.fromkeys(task.team.members, place))
        if task.part != Part.DESIGN:
            earlier[place] |= 1 << task.job
            ends[task.job] = place
    return kept
