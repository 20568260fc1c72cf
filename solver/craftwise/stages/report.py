"""A five-stage plan, and the list of presets, as report blocks."""

from craftwise.dice.duration import Duration
from craftwise.game import time_in_words
from craftwise.model import Frozen
from craftwise.report import (
    Block,
    Curve,
    Facts,
    Gantt,
    Heading,
    Items,
    Line,
    Span,
    Table,
    counted,
    house_rule_lines,
    listed,
    number,
    percent,
)
from craftwise.stages.plan import Plan, StagePlan
from craftwise.stages.project import Preset


class Presets(Frozen):
    presets: dict[str, Preset]


def presets_report(answer: Presets) -> list[Block]:
    rows = [
        (name, str(p.difficulty), str(p.successes), p.interval, str(p.minimum), "; ".join(p.requirements))
        for name, p in answer.presets.items()
    ]
    return [Table(("Preset", ">Difficulty", ">Successes", "Interval", ">Minimum", "Requirements"), rows)]


def _unit(days: float) -> tuple[str, int]:
    """The longest unit that `days` fills, and how many of it make a day."""
    return ("day", 1) if days >= 1 else ("hour", 24) if days * 24 > 0.999 else ("minute", 1440)


def _project_unit(days: Duration) -> tuple[str, int]:
    """One in which the short stages still show beside Production."""
    return _unit(days.mean / 4)


def _span(days: float) -> str:
    unit, scale = _unit(days)
    return time_in_words(round(days * scale, 6), unit)


def _row(stage: StagePlan) -> tuple[str, ...]:
    return (
        stage.stage.capitalize(),
        str(stage.dice),
        str(stage.difficulty),
        str(stage.successes),
        str(stage.minimum),
        _span(stage.interval),
        "" if stage.on_time is None else percent(stage.on_time),
        stage.lead + (f", with {listed(stage.helpers)}" if stage.helpers else ""),
    )


def report(plan: Plan) -> list[Block]:
    blocks: list[Block] = [Heading(plan.name)]
    if plan.days:
        blocks.append(Facts(_facts(plan, plan.days)))
    else:
        blocks += [Line("This crew would practically never finish it.", "bad"), Items(plan.reasons)]
    blocks += [Line(note, "warn") for note in plan.notes]
    if not plan.complete:
        blocks.append(Line("The time limit cut the choice of staff short.", "warn"))
    header = ("Stage", ">Dice", ">Diff.", ">Needs", ">Min.", ">Interval", ">On time", "Lead")
    blocks += [
        Heading("Staff, as the planner chose it" if plan.chosen else "Staff"),
        Table(header, [_row(stage) for stage in plan.stages]),
        Facts(
            [
                (stage.stage.capitalize(), f"{counted(stage.dice, 'die', 'dice')} = {stage.sum}")
                for stage in plan.stages
            ]
        ),
    ]
    if plan.days:
        unit, scale = _project_unit(plan.days)
        places = 0 if plan.days.mean * scale >= 200 else 1
        spans = [
            Span(
                stage.lead,
                stage.stage.capitalize(),
                *(round(t * scale, places) for t in (stage.start, stage.end)),
            )
            for stage in plan.stages
            if stage.start is not None and stage.end is not None
        ]
        curve = Curve(unit, [(day * scale, chance) for day, chance in plan.curve])
        blocks += [
            Heading("Timeline, on average"),
            Gantt(unit, spans),
            Heading("Chance of being finished"),
            curve,
        ]
    return blocks + house_rule_lines(plan.house_rules)


def _facts(plan: Plan, days: Duration) -> list[tuple[str, str]]:
    unit, scale = _project_unit(days)
    time = Duration(mean=days.mean * scale, median=days.median * scale, p90=days.p90 * scale)
    facts = [("Time", plan.calendar.duration_in_words(time, unit, scale))]
    if plan.error is None:
        facts.append(("Method", "exact"))
    else:
        within = f"the mean is within {counted(float(f'{plan.error * scale:.2g}'), unit)}, 19 times in 20"
        facts.append(("Method", f"estimated from {plan.runs:,} simulated runs; {within}"))
    if plan.chance is not None and plan.chance < 1:
        facts.append(("Finishes", f"{percent(plan.chance)} of the time; the times are for those attempts"))
    facts.append(("On time", f"{percent(plan.on_time or 0)} (every stage done with its minimum of rolls)"))
    if plan.deadline and plan.by_deadline is not None:
        facts.append(("Deadline", f"{percent(plan.by_deadline)} within {counted(plan.deadline, 'day')}"))
    slowest = next(stage for stage in plan.stages if stage.stage == plan.bottleneck)
    share = number(100 * (slowest.holds_up or 0) / days.mean, 0)
    facts.append(("Bottleneck", f"{slowest.stage.capitalize()}, with {share}% of the time"))
    if plan.requirements:
        facts.append(("Tick off", f"{'; '.join(plan.requirements)} (before Production)"))
    return facts
