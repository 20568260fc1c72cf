"""The schedule that a project follows: of those that look best on mean times, the soonest under real dice."""

from typing import NamedTuple

from craftwise.artifact.course import mean_periods
from craftwise.artifact.forecast import forecast, joined
from craftwise.artifact.rules import Shortfall
from craftwise.artifact.staffing import MAX_PERIODS, Staffing
from craftwise.dice.distribution import Distribution
from craftwise.dice.simulate import Estimate
from craftwise.report import counted, listed, number
from craftwise.trees.schedule import Part, Practice, Timetable
from craftwise.trees.scheduler import Schedules, schedules

Time = Distribution | Estimate


class Choice(NamedTuple):
    table: Timetable
    time: Time
    together: Time
    alone: Time | None
    schedules: Schedules


def choose(staffing: Staffing, time_limit: float | None = None) -> Choice:
    found = schedules(staffing.problem, time_limit)
    times = {found.together: forecast(staffing, found.together.tasks)}
    for table in (found.alone, *found.others):
        if table and table not in times:
            times[table] = forecast(staffing, table.tasks)

    def at_worst(table: Timetable) -> float:
        """A simulated schedule must win by more than its error."""
        time = times[table]
        return round(time.mean + (time.error if isinstance(time, Estimate) else 0), 6)

    best = min(times, key=at_worst)
    if found.alone and times[found.alone].mean < times[best].mean - 1e-6 and best is not found.together:
        best = found.alone
    table = Timetable(staffing.problem, joined(staffing, best.tasks))
    return Choice(
        table, times[best], times[found.together], times[found.alone] if found.alone else None, found
    )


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
        if jobs[job].ways not in reasons:
            reasons[jobs[job].ways] = _obstacle(staffing, job)
        alike.setdefault(reasons[jobs[job].ways], []).append(copies[job].name)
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
        teams, key=lambda team: (mean_periods(courses[team], Part.WHOLE), -teams[team].pool("building").dice)
    )
    effort, mean = teams[best], mean_periods(courses[best], Part.WHOLE)
    roll = f"{rules.crew[best.lead].name} builds with {counted(effort.pool('building').dice, 'die', 'dice')}"
    if mean == float("inf"):
        return f"it can never be finished, as {roll}, which cannot beat difficulty {effort.difficulty}"
    return (
        f"it would practically never be finished, as {roll} against difficulty {effort.difficulty} and would "
        f"need about {number(mean, 0)} periods (the limit is {MAX_PERIODS:,})"
    )
