"""The campaign's answers as report blocks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from craftwise.campaign.answers import Change, Done, Entry, Log
from craftwise.campaign.wording import in_words, piece_name
from craftwise.report import (
    Block,
    Facts,
    Heading,
    Items,
    Line,
    Table,
    counted,
    dice_text,
    house_rule_lines,
    number,
)

if TYPE_CHECKING:
    from craftwise.alchemy.bench import Bench
    from craftwise.alchemy.plans.answer import Plan
    from craftwise.api.applying import Applied, NextStep
    from craftwise.api.bags import Held, StockList
    from craftwise.api.crafters import Roster
    from craftwise.api.loot import Imported
    from craftwise.api.portents import Outlook, PortentList, Rolled
    from craftwise.api.settings import Summary

MOST_SHOWN = 40
"""Of an action's changes or details. JSON has them all."""


def done_report(done: Done) -> list[Block]:
    blocks: list[Block] = []
    if entry := done.entry:
        blocks += [Line(f"{entry.text}.", "good"), *details_report(entry.details)]
    shown = () if done.entry and done.entry.action == "new" else done.changes
    return blocks + changes_report(shown) + [Line(note, "warn") for note in done.notes]


def details_report(details: Sequence[str]) -> list[Block]:
    return [Items(_cut(details, MOST_SHOWN))] if details else []


def changes_report(changes: Sequence[Change]) -> list[Block]:
    if not changes:
        return []
    rows = [
        (piece_name(each.item, each.soulbound), each.owner or "party", _step(each), f"{each.after:,}")
        for each in changes[:MOST_SHOWN]
    ]
    blocks: list[Block] = [_table(("Item", "Bag", ">Change", ">Now"), rows, unless_all={"Bag": "party"})]
    if more := len(changes) - len(rows):
        blocks.append(Line(f"And {more:,} more.", "quiet"))
    return blocks


def _table(header: Sequence[str], rows: Sequence[Sequence[str]], unless_all: Mapping[str, str]) -> Table:
    """A column is left out if every row has there what `unless_all` gives for it."""
    kept = [at for at, name in enumerate(header) if any(row[at] != unless_all.get(name) for row in rows)]
    return Table([header[at] for at in kept], [[row[at] for at in kept] for row in rows])


def at_stake(plan: Plan, bench: Bench) -> str:
    """What a gamble may lose, or how the dice may change a sure plan; and the incense that may be burnt."""
    from craftwise.alchemy.luck.report import chance_text
    from craftwise.api.portents import incense_to_burn, rolls_for

    if not plan.works:
        pieces = plan.luck.at_stake if plan.luck else {}
        lost = f"it may have spent up to {in_words(pieces)}" if pieces else "it spends nothing"
        said = [f"This works {chance_text(plan)} of the time. If it fails, {lost}, and its dice stay saved."]
        said += ["It may borrow any piece that is not kept."] if bench.own != bench.usable else []
    elif any(step.craft for step in plan.steps or ()):
        said = ["Lucky dice may spare pieces, or use others that cost less in all."]
        said += ["They borrow nothing more."] if bench.own != bench.usable else []
    else:
        return ""
    if plan.luck and plan.luck.incense and (burnt := incense_to_burn(bench, rolls_for(bench, plan.goals))):
        said.append(f"Its rolls may burn {burnt}.")
    return " ".join(said)


def still_to_make(step: NextStep) -> str:
    return f"Still to make: {in_words(step.left)}."


def applied_report(applied: Applied, *, told: bool = False) -> list[Block]:
    """`told` leaves out the steps, which were shown as they were taken."""
    if applied.reached and len(applied.entries) == 1 and not told:
        return done_report(applied)
    blocks: list[Block] = [] if told else [Line(f"{entry.text}.") for entry in applied.entries]
    blocks += changes_report(applied.changes)
    if not (step := applied.next):
        return [*blocks, Line("The plan has reached its goals.", "good")]
    tip = "Give them with --roll." if step.dice else ""
    left = Line(
        f"{still_to_make(step)} Ask for the same goals to take the plan up again.",
        tip="It may fail, so give --gamble again." if step.gamble and step.action != "stop" else "",
    )
    return [*blocks, Line(step.text if step.action == "stop" else f"Next: {step.text}", "warn", tip), left]


def import_report(imported: Imported) -> list[Block]:
    blocks = done_report(imported)
    if imported.entry is None:
        would = imported.changes or imported.details
        title = f"A preview ({imported.mode}); nothing has changed." if would else "No count changes."
        blocks = [Line(title), *details_report(imported.details), *blocks]
    return blocks + [Line(line, "quiet") for line in imported.account]


def stock_report(answer: StockList) -> list[Block]:
    if not answer.stock:
        return [Line('Nothing is held. Add loot with: craftwise stock add "Iron Ingot x3"')]
    rows = [
        (
            each.owner or "party",
            piece_name(each.item, each.soulbound),
            f"{each.count:,}",
            str(each.keep or ""),
            number(each.cost, 4),
            _elements(each),
        )
        for each in answer.stock
    ]
    header = ("Bag", "Item", ">Count", ">Keep", ">Cost", "Elements")
    return [_table(header, rows, unless_all={"Bag": "party", ">Keep": "", "Elements": ""})]


def _elements(held: Held) -> str:
    values = [f"{value} {element}" for element, value in held.elements.items()]
    return ", ".join(["unidentified", *values] if held.unidentified else values)


def roster_report(roster: Roster) -> list[Block]:
    rows = [
        (
            each.name or "(nobody named)",
            f"{each.pieces:,}",
            ", ".join(each.feats) or "–",
            "the whole book" if each.formulas is None else ", ".join(each.formulas) or "none yet",
        )
        for each in roster.crafters
    ]
    return [Table(("Crafter", ">Pieces", "Feats", "Formulas"), rows)]


def summary_report(summary: Summary) -> list[Block]:
    counts = {"item": summary.items, "formula": summary.formulas, "recipe": summary.recipes}
    facts = [
        ("Book", ", ".join(counted(count, what) for what, count in counts.items() if count) or "empty"),
        ("Formulas", "must be learnt" if summary.must_learn else "everyone knows them all"),
        ("Changed tables", ", ".join(summary.tables) or "none"),
    ]
    return [Facts(facts), *house_rule_lines(summary.house_rules)]


def portents_report(answer: PortentList) -> list[Block]:
    if not answer.portents:
        return [Line("No portents are saved.")]
    rows = [
        (each.crafter or "anyone", each.formula, dice_text(each.dice), _outlook(each))
        for each in answer.portents
    ]
    return [_table(("Crafter", "Formula", "Dice", "Now"), rows, unless_all={"Crafter": "anyone"})]


def rolled_report(rolled: Rolled, now: PortentList) -> list[Block]:
    blocks = done_report(rolled)
    for portent in (each for each in now.portents if each.id == rolled.portent.id):
        blocks.append(Line(f"With what is held now, it {_outlook(portent)}."))
        if portent.rerollable:
            blocks.append(Line("Reroll a die with --reroll FACE, or let craft --full-moon choose.", "quiet"))
    return blocks


def _outlook(portent: Outlook) -> str:
    if portent.waits:
        outlook = f"waits, as {portent.waits}"
    elif portent.works:
        outlook = f"works under {portent.category}, at cost {number(portent.cost or 0, 4)}"
    else:
        outlook = "does not work" if portent.works is False else "not settled in time"
    if portent.place > 1:
        outlook += f"; waits for {counted(portent.place - 1, 'earlier portent')}"
    return f"{outlook}; has rerolls left" if portent.rerollable else outlook


def log_report(log: Log, in_full: bool = False) -> list[Block]:
    blocks: list[Block] = []
    if log.earlier:
        blocks.append(Line(f"{counted(log.earlier, 'earlier entry', 'earlier entries')} not shown.", "quiet"))
    days: dict[str, list[tuple[str, str, str]]] = {}
    for entry in log.entries:
        at = entry.at.astimezone()
        rows = days.setdefault(f"{at:%A} {at.day} {at:%B %Y}", [])
        rows.append((f"#{entry.id}", f"{at:%H:%M}", f"{entry.text} (undone)" if entry.undone else entry.text))
        rows += [("", "", f"  {line}") for line in entry_lines(entry, None if in_full else MOST_SHOWN)]
    for day, rows in days.items():
        blocks += [Heading(day), Table((">Entry", "Time", "Action"), rows)]
    return blocks


def entry_lines(entry: Entry, most: int | None = MOST_SHOWN) -> list[str]:
    """What the journal shows under an entry's one line."""
    lines = _cut(entry.details, most)
    said_already = entry.action in ("add", "remove", "set") and len(entry.changes) == 1
    if entry.changes and not said_already:
        steps = [
            f"{piece_name(each.item, each.soulbound)} {_step(each)}"
            + (f" ({each.owner})" if each.owner else "")
            for each in entry.changes
        ]
        lines.append(", ".join(_cut(steps, most)))
    return lines + [f"For the GM: {secret}" for secret in entry.secrets]


def _cut(lines: Sequence[str], most: int | None) -> list[str]:
    shown = list(lines[:most])
    return [*shown, f"and {more:,} more"] if (more := len(lines) - len(shown)) else shown


def _step(change: Change) -> str:
    return f"{change.after - change.before:+,}"
