"""A World of Darkness plan in words, tables and a chart."""

from collections.abc import Sequence
from itertools import groupby

from craftwise.game import Calendar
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
)
from craftwise.wod.answer import Plan, StageOdds, UpgradeOdds
from craftwise.wod.stages import LABELS, UPGRADE_LABELS, upgrades_in_words

_MOST_ROWS = 12


def report(plan: Plan) -> list[Block]:
    stages = {label: stage for name, label in LABELS.items() if (stage := getattr(plan, name))}
    facts = [
        ("Complexity", f"{plan.complexity}, {plan.complexity_name}"),
        (
            "Rarity",
            f"{plan.rarity}, {plan.rarity_working}"
            if plan.rarity_working == "as given"
            else f"{plan.rarity} = {plan.rarity_working}",
        ),
    ]
    blocks: list[Block] = [Heading(plan.item), Facts(facts), *(Line(note, "warn") for note in plan.notes)]
    if plan.limits:
        blocks += [
            Line("This artisan cannot make it.", "bad"),
            Items([each.in_words() for each in plan.limits]),
        ]
    if plan.days:
        done = "Making it" if plan.crafting else "Understanding the item"
        blocks += [
            Line(f"{done} takes {Calendar().duration_in_words(plan.days, 'day')}.", "good"),
            _stage_table(stages),
            Facts([(label, f"{counted(e.dice, 'die', 'dice')} = {e.sum}") for label, e in stages.items()]),
        ]
        blocks += [line for label, stage in stages.items() for line in _willpower(label, stage)]
        if plan.crafting and len(plan.by_day) > 1:
            blocks.append(Curve("day", plan.by_day))
    if plan.limits and plan.upgrade and plan.upgrade.allowed:
        blocks.append(Line("The artisan could upgrade one that someone else made, once it is understood."))
    if plan.upgrade:
        blocks += _upgrade(plan.upgrade, plan.house_rules.get("upgrade_stays_at_10") is True)
    if plan.smallest_change and len(plan.limits + (plan.upgrade.limits if plan.upgrade else ())) > 1:
        blocks += [Heading("The fewest dots that meet these limits"), Line(plan.smallest_change)]
    return blocks + house_rule_lines(plan.house_rules)


def _stage_table(stages: dict[str, StageOdds]) -> Table:
    return Table(
        ["Stage", ">Dice", ">Diff.", ">Needs", ">Botch", ">Mean days", ">Median", ">p90"],
        [
            [
                label,
                *map(str, (stage.dice, stage.difficulty, stage.successes)),
                percent(stage.botch or 0),
                *map(number, (stage.days.mean, stage.days.median, stage.days.p90)),
            ]
            for label, stage in stages.items()
            if stage.days
        ],
    )


def _stretches(values: Sequence[int]) -> str:
    """`[1, 2, 3, 7]` as "1–3 or 7"."""
    runs = [[value for _, value in run] for _, run in groupby(enumerate(values), lambda at: at[1] - at[0])]
    return listed([f"{run[0]}–{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs], "or")


def _willpower(label: str, stage: StageOdds) -> list[Block]:
    advice = []
    for held, alike in groupby(reversed(stage.spend_willpower_at), stage.spend_willpower_at.__getitem__):
        when = "on any roll" if len(held) == stage.successes else f"when holding {_stretches(held)} successes"
        advice.append(
            f"With {_stretches(sorted(alike))} left, " + (f"spend one {when}." if held else "keep it.")
        )
    return [Line(f"Willpower in {label.lower()}:"), Items(advice)] if advice else []


def _upgrade(upgrade: UpgradeOdds, repeats: bool) -> list[Block]:
    goal = upgrades_in_words(upgrade.goal)
    blocks: list[Block] = [Heading(f"Upgrading: {goal}" if goal else "Upgrading")]
    if not upgrade.allowed:
        return [
            *blocks,
            Line("This is not allowed.", "bad"),
            Items([each.in_words() for each in upgrade.limits]),
        ]
    difficulties = listed([str(each) for each in upgrade.difficulties])
    rolls = f"{counted(upgrade.dice, 'die', 'dice')} ({upgrade.sum}), at difficulty {difficulties}"
    facts = [("Rolls", rolls + (" from there on" if repeats else "") if difficulties else "none left")]
    if upgrade.chance is not None and upgrade.destroyed is not None:
        held = f", with {upgrade.held} held" if upgrade.held else ""
        facts += [
            ("Needs", counted(upgrade.successes, "success", "successes") + held),
            ("Goal reached", percent(upgrade.chance)),
            ("Item destroyed", percent(upgrade.destroyed)),
        ]
        if (short := 1 - upgrade.chance - upgrade.destroyed) > 1e-12:
            facts.append(("Stopped short", percent(short)))
        if upgrade.days and upgrade.days.mean:
            facts.append(("If it survives", upgrade.days.in_words("day")))
    blocks += [Facts(facts), *_advice(upgrade)]
    if upgrade.options:
        rows = [
            [UPGRADE_LABELS[each.upgrade], str(each.successes), percent(each.chance), percent(each.destroyed)]
            for each in upgrade.options
        ]
        blocks.append(Table(["As the only goal", ">Needs", ">Reached", ">Destroyed"], rows))
    return blocks


def _advice(upgrade: UpgradeOdds) -> list[Block]:
    if not upgrade.advice:
        return []
    if not upgrade.advice[0].go_on:
        return [Line("The goal is out of reach of the rolls that are left, so do not begin.", "warn")]
    cells = {
        (each.successes, each.difficulty): f"{percent(each.chance)} / {percent(each.destroyed)}"
        if each.go_on
        else "stop"
        for each in upgrade.advice
    }
    held = sorted({successes for successes, _ in cells})
    shown = sorted({held[(len(held) - 1) * row // (_MOST_ROWS - 1)] for row in range(_MOST_ROWS)})
    return [
        Line(
            f"Stop at {counted(upgrade.successes, 'success', 'successes')}, or where the table says so. "
            "Otherwise go on, with these chances of the goal / of destroying the item:"
        ),
        Table(
            [">Held", *(f">Next roll at {each}" for each in upgrade.difficulties)],
            [[str(row), *(cells.get((row, each), "") for each in upgrade.difficulties)] for row in shown],
        ),
    ]
