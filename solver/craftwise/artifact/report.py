"""An artifact plan as report blocks."""

import math
from collections import Counter
from collections.abc import Iterator

from craftwise.artifact import schedule_report, tree_report
from craftwise.artifact.answer import ArtifactPlan
from craftwise.dice.duration import Duration
from craftwise.report import (
    Block,
    Curve,
    Facts,
    Heading,
    Items,
    Line,
    Table,
    counted,
    house_rule_lines,
    listed,
    number,
    percent,
    times,
)

_MOST_ROWS = 36
_HELPS_OF_A_KIND = 2


def report(plan: ArtifactPlan, full: bool = False) -> list[Block]:
    """A long schedule is summed up by team and rating, unless it is to be `full`."""
    blocks: list[Block] = [*_verdict(plan), *(Line(note, "warn") for note in plan.tree.notes)]
    if plan.works:
        blocks += [*_shortfalls(plan), *schedule_report.report(plan, full), *_helps(plan, full)]
        blocks += [Heading("Chance of being finished"), Curve("day", plan.chance_by_day), *_risks(plan, full)]
    blocks += [Heading("What it takes"), Line(tree_report.summary(plan.tree))]
    if full or sum(each.named for each in plan.tree.components) <= _MOST_ROWS:
        blocks += [*tree_report.trees(plan.tree, fold=not full), *tree_report.to_find(plan.tree)]
    else:
        blocks.append(Line("`craftwise artifact tree` lists them.", "quiet"))
    return [*blocks, *_costs(plan), *house_rule_lines(plan.house_rules)]


def _verdict(plan: ArtifactPlan) -> Iterator[Block]:
    goal = tree_report.a_few([times(name, count) for name, count in plan.tree.make.items()])
    if not plan.periods or not plan.days:
        yield Line(f"This crew cannot make {goal}.", "bad")
        yield Items(plan.reasons)
        return
    yield Line(f"{goal}: {plan.periods.in_words('period')}.", "good")
    if plan.days != plan.periods:
        yield Line(f"That is {plan.calendar.duration_in_words(plan.days, 'day')}.")
    elif long := plan.calendar.in_words(plan.days.mean):
        yield Line(f"At one period a day, that is {long}.")
    if plan.error is not None:
        error = counted(max(plan.error, 0.01), "period")
        yield Line(f"This is an estimate from simulated dice: the mean is within {error}.", "quiet")
    if not plan.complete:
        yield Line("The time limit came before every comparison was made.", "quiet")
    elif plan.together and plan.together != plan.alone:
        yield Line(_against_plain_ways(plan.periods, plan.together, plan.alone), "quiet")
    if not plan.proven:
        bound = counted(int(plan.bound or 0), "period")
        yield Line(f"The search was cut short: a sooner schedule may exist, but none under {bound}.", "quiet")


def _against_plain_ways(best: Duration, together: Duration, alone: Duration | None) -> str:
    as_one = f"If all assisted the best lead, it would take {counted(round(together.mean, 1), 'period')}."
    outcome = f"take {counted(round(alone.mean, 1), 'period')}" if alone else "never be finished"
    apart = f"If each worked alone, it would {outcome}."
    if best == together:
        return f"All assist the best lead. {apart}"
    return f"Each works alone. {as_one}" if best == alone else f"{as_one} {apart}"


def _flaw(chance: float) -> str:
    """A flaw is never certain, though its chance may round to 1."""
    return percent(min(chance, 0.9999))


def _risks(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    yield Heading("Risks and repair")
    flaw = f"The chance of a hidden flaw in at least one artifact is {_flaw(plan.flaw or 0)}."
    yield Line(flaw if plan.flaw else "No design roll can botch, so there will be no hidden flaw.")
    for risk in plan.risks:
        if risk.explosion == 0:
            yield Line(f"The copy dissected for {risk.artifact} is destroyed, but cannot explode.")
        elif risk.explosion:
            yield Line(
                f"The copy dissected for {risk.artifact} has a {percent(risk.explosion)} chance to explode, "
                f"for {counted(risk.damage or 0, 'level')} of lethal damage to all at work.",
                "warn",
            )
    named = {each.name for each in plan.tree.components if each.named}
    risks = [
        risk
        for risk in reversed(plan.risks)
        if full or risk.artifact in plan.tree.make or (risk.flaw and risk.artifact in named)
    ]
    shown = risks if full else risks[:_MOST_ROWS]
    rows = [[risk.artifact, _flaw(risk.flaw), str(risk.repair_difficulty)] for risk in shown]
    if not full and (
        unnamed := [risk.flaw for risk in plan.risks if risk.flaw and risk.artifact not in named]
    ):
        rows.append(["any unnamed part", _flaw(1 - math.prod(1 - flaw for flaw in unnamed)), ""])
    yield Table(["Artifact", ">Hidden flaw", ">Repair difficulty"], rows)
    if len(shown) < len(risks):
        yield Line(f"And {len(risks) - len(shown):,} more.", "quiet", tip="--full lists them.")


def _helps(plan: ArtifactPlan, full: bool) -> Iterator[Block]:
    shown: Counter[str] = Counter()
    rows = []
    for each in plan.helps:
        shown[each.kind] += 1
        if full or shown[each.kind] <= _HELPS_OF_A_KIND:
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
        costs = []
        if each.resources:
            costs.append(f"Resources {each.resources} a month for {counted(each.months, 'month')}")
        if each.components:
            costs.append(counted(each.components, "powerful exotic component"))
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
        if lacks.get((who, None), abilities) == abilities:
            roles.setdefault((who, listed(abilities)), []).append(rating)
    lines = []
    for (who, short), ratings in roles.items():
        dots = [f"{rating}-dot" for rating in ratings if rating]
        barred = [f"lead {listed(dots, 'or')} work"] if dots else []
        barred += ["assist"] if None in ratings else []
        lines.append(f"{who} cannot {', or '.join(barred)}: {short}.")
    if lines:
        yield Heading("Short of a minimum")
        yield Items(lines)
