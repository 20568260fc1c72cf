"""An artifact plan as report blocks."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from craftwise.artifact import tree_report
from craftwise.artifact.answer import ArtifactPlan, Shift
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

_MOST_ROWS = 36
_MOST_HELPS = 8
_LONGEST_LABEL = 40


def report(plan: ArtifactPlan, full: bool = False) -> list[Block]:
    """A long schedule is summed up by team and rating, unless it is to be `full`."""
    blocks: list[Block] = [*_verdict(plan), Heading("What it takes"), Line(tree_report.summary(plan.tree))]
    blocks += tree_report.trees(plan.tree, fold=not full)
    blocks += tree_report.to_find(plan.tree)
    if plan.works:
        blocks += [
            *_schedule(plan, full),
            Heading("Chance of being finished"),
            Curve("day", plan.chance_by_day),
        ]
        blocks += [*_risks(plan, full), *_helps(plan, full)]
    blocks += [*_costs(plan), *_shortfalls(plan), *(Line(note, "warn") for note in plan.tree.notes)]
    return [*blocks, *house_rule_lines(plan.house_rules)]


def _verdict(plan: ArtifactPlan) -> Iterator[Block]:
    goal = listed([f"{name} ×{count}" if count > 1 else name for name, count in plan.tree.make.items()])
    if not plan.periods or not plan.days:
        yield Line(f"This crew cannot make {goal}.", "bad")
        yield Items(plan.reasons)
        return
    yield Line(f"{goal}: {plan.periods.in_words('period')}.", "good")
    if plan.days != plan.periods:
        yield Line(f"That is {plan.days.in_words('day')}.")
    if plan.error is not None:
        yield Line(
            f"This is an estimate from simulated dice; the mean is within {number(plan.error)}.", "quiet"
        )
    if plan.together and plan.together != plan.alone:
        alone = counted(round(plan.alone.mean, 2), "period") if plan.alone else "never finished"
        together = counted(round(plan.together.mean, 2), "period")
        yield Line(f"All assisting the best lead: {together}. Everyone alone: {alone}.", "quiet")
    if not plan.proven:
        bound = f" None can average under {counted(int(plan.bound), 'period')}." if plan.bound else ""
        yield Line(f"The search was cut short, so a sooner schedule may exist.{bound}", "quiet")


def _team(shift: Shift) -> str:
    return " + ".join((shift.lead, *shift.assistants))


def _short(name: str) -> str:
    half = _LONGEST_LABEL // 2
    return name if len(name) <= _LONGEST_LABEL else f"{name[: half - 1]}…{name[-half:]}"


def _label(shifts: list[Shift], copies: dict[str, int]) -> str:
    first = shifts[0]
    name = _short(first.artifact)
    if len({(shift.artifact, shift.number) for shift in shifts}) == 1:
        name += f" #{first.number}" if copies[first.artifact] > 1 else ""
        return (
            name
            + ("" if len(shifts) > 1 or first.part == "whole" else f", {first.part}")
            + ", repeat" * first.repeat
        )
    count = len({(shift.artifact, shift.number) for shift in shifts})
    if len({shift.artifact for shift in shifts}) == 1:
        return f"{name} ×{count}"
    return f"{count:,} artifacts of {counted(first.rating, 'dot')}"


def _schedule(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    teams: dict[str, list[Shift]] = {}
    for shift in plan.schedule:
        teams.setdefault(_team(shift), []).append(shift)
    rows = [[shift] for shift in plan.schedule]
    if not full and len(rows) > _MOST_ROWS:
        rows = [
            list(run) for shifts in teams.values() for _, run in groupby(shifts, lambda shift: shift.artifact)
        ]
    summed = not full and len(rows) > _MOST_ROWS
    if summed:
        rows = [
            [shift for shift in shifts if shift.rating == rating]
            for shifts in teams.values()
            for rating in sorted({shift.rating for shift in shifts})
        ]
    copies = {each.name: each.count for each in plan.tree.components}
    yield Heading("Schedule")
    if any(shift.assistants for shift in plan.schedule):
        yield Line("The first name in each team leads, and the others assist.", "quiet")
    yield Gantt(
        "period",
        [Span(_team(row[0]), _label(row, copies), round(row[0].start), round(row[-1].end)) for row in rows],
    )
    if summed:
        yield Line(
            "Each bar runs from the first of its artifacts to the last. --full lists every one.", "quiet"
        )
    yield Heading("Each period's roll")
    rolls = {
        (team, f"{shift.rating}-dot", _dice(shift), str(shift.automatic), str(shift.difficulty)): None
        for team, shifts in teams.items()
        for shift in sorted(shifts, key=lambda shift: shift.rating)
    }
    yield Table(["Team", "Artifact", "Dice", ">Automatic", ">Difficulty"], list(rolls))


def _dice(shift: Shift) -> str:
    if len(set(shift.dice.values())) == 1:
        return str(max(shift.dice.values()))
    return ", ".join(f"{dice} {stage}" for stage, dice in shift.dice.items())


def _risks(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    yield Heading("Risks and repair")
    flaw = f"The chance of a hidden flaw in at least one artifact is {percent(plan.flaw or 0)}."
    yield Line(flaw if plan.flaw else "No design roll can botch, so there will be no hidden flaw.")
    for risk in plan.risks:
        if risk.explosion:
            yield Line(
                f"The copy dissected for {risk.artifact} has a {percent(risk.explosion)} chance to explode, "
                f"for {counted(risk.damage or 0, 'level')} of lethal damage to all at work.",
                "warn",
            )
    named = {each.name for each in plan.tree.components if each.named}
    risks = [risk for risk in reversed(plan.risks) if full or risk.artifact in named]
    rows = [[risk.artifact, percent(risk.flaw), str(risk.repair_difficulty)] for risk in risks]
    yield Table(["Artifact", ">Hidden flaw", ">Repair difficulty"], rows if full else rows[:_MOST_ROWS])
    if not full and len(rows) > _MOST_ROWS:
        yield Line(f"--full lists {len(rows) - _MOST_ROWS:,} more.", "quiet")


def _helps(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    shown: Counter[str] = Counter()
    rows = []
    for each in plan.helps:
        shown[each.kind] += 1
        if full or shown[each.kind] <= _MOST_HELPS // 4:
            rows.append([number(each.saved, 0 if each.saved >= 10 else 1), each.change])
    if rows:
        yield Heading("What helps most")
        yield Table([">Periods saved" if plan.helps_exact else ">Periods saved (estimate)", "Change"], rows)


def _costs(plan: ArtifactPlan) -> Iterator[Block]:
    purchases = [
        f"Resources {dots} for {counted(count, 'artifact')}" for dots, count in plan.resources.items()
    ]
    facts = [("Materials", ", ".join(purchases))]
    for each in plan.upkeep:
        costs = [f"Resources {each.resources} a month for {counted(each.months, 'month')}"] * bool(
            each.resources
        )
        costs += [counted(each.components, "powerful exotic component")] * bool(each.components)
        facts.append((f"{each.artificer}'s {each.workshop} workshop", listed(costs)))
    yield Heading("Costs")
    yield Facts(facts)


def _shortfalls(plan: ArtifactPlan) -> Iterator[Block]:
    lacks: dict[tuple[str, int | None], list[str]] = {}
    for each in plan.shortfalls:
        lacks.setdefault((each.artificer, each.rating), []).append(
            f"{each.ability} {each.has} of {each.needs}"
        )
    roles: dict[tuple[str, str], list[int | None]] = {}
    for (who, rating), abilities in lacks.items():
        roles.setdefault((who, listed(abilities)), []).append(rating)
    lines = []
    for (who, short), ratings in roles.items():
        dots = [f"{rating}-dot" for rating in ratings if rating]
        barred = [f"lead {listed(dots, 'or')} work"] * bool(dots) + ["assist"] * (None in ratings)
        lines.append(f"{who} cannot {', or '.join(barred)}: {short}.")
    if lines and plan.works:
        yield Heading("Short of a minimum")
        yield Items(lines)
