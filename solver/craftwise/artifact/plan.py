"""`artifact plan`: who does what, when it is done, what it risks and what it costs."""

import math
from collections import Counter
from collections.abc import Iterator

from craftwise.artifact.advice import advise
from craftwise.artifact.answer import ArtifactPlan, Risk, Stint, Upkeep
from craftwise.artifact.choice import choose, obstacles, shortfalls
from craftwise.artifact.course import explosion_chance, flaw_chance
from craftwise.artifact.rules import ArtifactSetup, Stage, explosion_damage
from craftwise.artifact.schedule.tasks import Booking, Part, Practice, Timetable
from craftwise.artifact.staffing import Staffing
from craftwise.artifact.tree import tree
from craftwise.dice.simulate import Estimate
from craftwise.game import names_its_file
from craftwise.optimise.deadline import Deadline


@names_its_file
def plan(setup: ArtifactSetup, time_limit: float | None = None) -> ArtifactPlan:
    """With `time_limit`, it searches until its schedule is proven, or that many seconds are up."""
    deadline = Deadline.after(time_limit, "Scheduling")
    staffing = Staffing(setup, deadline=deadline.share(0.25))
    costs = Counter(setup.tables.ratings[copy.artifact.rating].resources for copy in staffing.parts.copies)
    reasons = obstacles(staffing)
    answer = ArtifactPlan(
        works=not reasons,
        reasons=tuple(reasons),
        shortfalls=tuple(shortfalls(staffing)),
        resources=dict(sorted(costs.items())),
        tree=tree(setup, staffing.parts),
        calendar=staffing.rules.calendar,
        house_rules=setup.house_rules.changed(),
    )
    if reasons:
        return answer
    table, time, together, alone, found, complete = choose(staffing, deadline)
    a_period = 1 / setup.house_rules.periods_per_day
    risks = list(_risks(staffing, table))
    bookings = sorted(table.bookings, key=lambda booking: booking.start)
    schedule = tuple(_stint(staffing, booking) for booking in bookings)
    # The advice comes last, as it can stop after any change that it tries. Trying one takes time too.
    advice = advise(staffing, table, found.policy, deadline.share(0.8))
    return answer.model_copy(
        update={
            "periods": time.duration(),
            "days": time.duration(a_period if a_period < 1 else 1),
            "exact": not isinstance(time, Estimate),
            "error": time.error if isinstance(time, Estimate) else None,
            "proven": found.proven,
            "bound": min(found.bound, table.end),
            "together": together.duration(),
            "alone": alone and alone.duration(),
            "schedule": schedule,
            "chance_by_day": tuple(time.curve("day", a_period).points),
            "flaw": 1 - math.prod(1 - risk.flaw for risk in risks),
            "risks": tuple(risks),
            "upkeep": tuple(_upkeep(staffing, table, time.mean / table.end * a_period)),
            "helps": tuple(advice.helps),
            "helps_exact": advice.exact,
            "complete": complete and advice.complete,
        }
    )


def _stint(staffing: Staffing, booking: Booking) -> Stint:
    (job, part, team), practice, start, end = booking
    copy, crew = staffing.parts.copies[job], staffing.rules.crew
    course = staffing.course(copy.artifact, practice, team, team)
    ends: dict[Stage, int] = dict(zip(("theory", "design", "building"), course.marks, strict=True))
    stages = [
        stage
        for stage in ends
        if course.progress < ends[stage] and part != (Part.DESIGN if stage == "building" else Part.BUILD)
    ]
    return Stint(
        artifact=copy.name,
        number=copy.number,
        rating=copy.artifact.rating,
        part="whole" if part == Part.WHOLE else "design" if part == Part.DESIGN else "building",
        lead=crew[team.lead].name,
        assistants=tuple(crew[helper].name for helper in team.helpers),
        repeat=practice == Practice.REPEAT,
        start=start,
        end=end,
        dice={stage: course.design.pool(stage).dice for stage in stages},
        sum=staffing.rules.pool_sum(team, copy.artifact),
        automatic=course.design.automatic,
        difficulty=course.design.difficulty,
    )


def _risks(staffing: Staffing, table: Timetable) -> Iterator[Risk]:
    copies = staffing.parts.copies
    built = {booking.task.job: booking for booking in table.bookings}
    flawless: dict[str, float] = {}
    courses = []
    for job, copy in enumerate(copies):
        design = table.designed.get(job, built[job])
        courses.append(
            staffing.course(copy.artifact, design.practice, design.task.team, built[job].task.team)
        )
        flawless[copy.name] = flawless.get(copy.name, 1) * (1 - flaw_chance(courses[job]))
    for job, copy in enumerate(copies):
        if copy.number == 1:
            yield Risk(
                artifact=copy.name,
                flaw=1 - flawless[copy.name],
                explosion=explosion_chance(courses[job]) if courses[job].explodes else None,
                damage=explosion_damage(copy.artifact) if courses[job].explodes else None,
                repair_difficulty=staffing.rules.repair_difficulty(copy.artifact, built[job].task.team.lead),
            )


def _upkeep(staffing: Staffing, table: Timetable, days_a_period: float) -> Iterator[Upkeep]:
    """A workshop is kept up from the first period that its owner leads to the last."""
    tables = staffing.setup.tables
    for lead, member in enumerate(staffing.rules.crew):
        bookings = [booking for booking in table.bookings if booking.task.team.lead == lead]
        workshop = tables.workshops[member.workshop]
        if bookings and not member.conjured and (workshop.resources_a_month or workshop.components_a_year):
            days = (bookings[-1].end - bookings[0].start) * days_a_period
            yield Upkeep(
                artificer=member.name,
                workshop=member.workshop,
                months=math.ceil(days / tables.month_days),
                resources=workshop.resources_a_month,
                components=math.ceil(days / tables.year_days * workshop.components_a_year),
            )
