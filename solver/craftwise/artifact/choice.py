"""The schedule that a project follows: of those that look best on mean times, the soonest under real dice."""

from typing import NamedTuple

from craftwise.artifact.course import mean_periods
from craftwise.artifact.forecast import forecast, joined
from craftwise.artifact.rules import Shortfall
from craftwise.artifact.schedule.search import Schedules, schedules
from craftwise.artifact.schedule.tasks import Part, Practice, Timetable, unsplit
from craftwise.artifact.staffing import MAX_PERIODS, Staffing
from craftwise.dice.distribution import Distribution
from craftwise.dice.simulate import Estimate
from craftwise.optimise.deadline import Deadline
from craftwise.report import counted, listed, number

Time = Distribution | Estimate

# Kept back from a time limit: for all that follows the search, up to 70% of it, and for one more forecast.
_SECONDS_AFTER_THE_SEARCH, _SECONDS_A_JOB = 0.3, 0.003
_FORECAST_SECONDS_A_JOB = 0.000_15
_MOST_TO_SIMPLIFY = 100
_WORTH_OF_SIMPLICITY = 1.002
"""A schedule with less hopping between artifacts is preferred if it takes at most so many times as long."""


class ChosenSchedule(NamedTuple):
    table: Timetable
    time: Time
    together: Time
    alone: Time | None
    schedules: Schedules
    complete: bool
    """Whether there was time for every comparison. If not, no `alone` does not mean that there is none."""


def choose(staffing: Staffing, deadline: Deadline | None = None) -> ChosenSchedule:
    deadline = deadline or Deadline(label="Scheduling")
    jobs = len(staffing.problem.jobs)
    kept_back = _SECONDS_AFTER_THE_SEARCH + _SECONDS_A_JOB * jobs
    for_search = deadline.share(1 - kept_back / max(deadline.left, 1.4 * kept_back))
    found = schedules(staffing.problem, for_search)
    apart = min(found.alone, key=lambda table: table.end, default=None)
    complete = apart is not None or not for_search.passed

    times = {found.together: forecast(staffing, found.together.tasks)}
    for table in sorted(dict.fromkeys((*found.alone, *found.others)), key=lambda table: table.end):
        # A schedule's real mean is never below its end on mean times.
        hopeful = table.end < min(time.mean for time in times.values())
        if table in times or not (hopeful or table is apart):
            continue
        if deadline.left < _FORECAST_SECONDS_A_JOB * jobs:
            complete = False
            break
        times[table] = forecast(staffing, table.tasks)
    best = min(times, key=lambda table: round(times[table].mean, 6))
    together = times[found.together]
    alone = min(
        (times[table] for table in found.alone if table in times), key=lambda time: time.mean, default=None
    )

    table, time = Timetable(staffing.problem, joined(staffing, best.tasks)), times[best]
    can_simplify = len(table.bookings) <= _MOST_TO_SIMPLIFY and not deadline.passed
    if can_simplify and (simpler := unsplit(table)) is not table:
        at_most = min(time.mean * _WORTH_OF_SIMPLICITY, together.mean, (alone or together).mean)
        if (its_time := forecast(staffing, simpler.tasks)).mean <= at_most:
            table, time = simpler, its_time
    return ChosenSchedule(table, time, together, alone, found, complete)


def shortfalls(staffing: Staffing) -> list[Shortfall]:
    """Each minimum that one of the crew misses, to assist or to lead some artifact in the tree."""
    kinds = {(artifact.rating, artifact.craft): artifact for _, artifact, _ in staffing.parts.to_craft()}
    found = (
        each
        for member in range(len(staffing.rules.crew))
        for _, artifact in sorted(kinds.items(), key=lambda kind: kind[0][0])
        for each in (
            *staffing.rules.shortfalls(member, artifact, "lead"),
            *staffing.rules.shortfalls(member, artifact, "assist"),
        )
    )
    return list(dict.fromkeys(found))


def obstacles(staffing: Staffing) -> list[str]:
    """Why the project cannot be finished; nothing if it can."""
    copies, jobs = staffing.parts.copies, staffing.problem.jobs
    alike: dict[str, list[str]] = {}
    reasons = {}
    for job in staffing.stuck:
        if jobs[job].modes not in reasons:
            reasons[jobs[job].modes] = _obstacle(staffing, job)
        alike.setdefault(reasons[jobs[job].modes], []).append(copies[job].name)
    sentences = []
    for reason, stuck in alike.items():
        first, *others = sorted(dict.fromkeys(stuck), key=lambda name: not staffing.parts.nodes[name].named)
        sentences.append(f"{first}{f' (and {len(others):,} more like it)' if others else ''}: {reason}.")
    return sentences


def _obstacle(staffing: Staffing, job: int) -> str:
    artifact, rules = staffing.parts.copies[job].artifact, staffing.rules
    teams, _ = staffing.teams(artifact)
    if not teams:
        lacks = [
            f"{member.name} is short by "
            + listed(
                [
                    f"{each.needs - each.has} in {each.ability}"
                    for each in rules.shortfalls(place, artifact, "lead")
                ]
            )
            for place, member in enumerate(rules.crew)
        ]
        minimum = rules.tables.ratings[artifact.rating].minimum
        return f"a {artifact.rating}-dot artifact takes Lore, Occult and Craft {minimum}; {'; '.join(lacks)}"
    courses = {team: staffing.course(artifact, Practice.NEW, team, team) for team in teams}
    best = min(
        teams,
        key=lambda team: (
            mean_periods(courses[team], Part.WHOLE),
            -courses[team].build.pool("building").dice,
        ),
    )
    build, mean = courses[best].build, mean_periods(courses[best], Part.WHOLE)
    roll = f"{rules.crew[best.lead].name} builds with {counted(build.pool('building').dice, 'die', 'dice')}"
    if mean == float("inf"):
        return f"it can never be finished, as {roll}, which cannot beat difficulty {build.difficulty}"
    return (
        f"it would practically never be finished, as {roll} against difficulty {build.difficulty} and would "
        f"need about {number(mean, 0)} periods (the limit is {MAX_PERIODS:,})"
    )
