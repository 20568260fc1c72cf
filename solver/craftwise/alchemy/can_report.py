"""`can` as report blocks."""

from collections.abc import Sequence

from craftwise.alchemy.can_answer import CanAnswer, Prospect, Unlocked
from craftwise.report import (
    Block,
    Heading,
    Items,
    Line,
    Table,
    counted,
    dice_text,
    house_rule_lines,
    number,
    percent,
)

LONG_SHOT = "A failed portent stays until the item is made: it is never rolled again."
RITUALS = {(False, False): "none", (True, False): "incense", (False, True): "full moon", (True, True): "both"}
_MOST_ROWS = 30
"""A longer section shows just its names."""
_MOST_NAMES = 120


def cost_text(cost: float | None, places: int = 4) -> str:
    return "–" if cost is None else number(cost, places)


def sections(answer: CanAnswer) -> dict[str, list[Prospect]]:
    """The rows as a player wants them sorted: sure, plan, gambles, waiting, near, unknown and out."""
    found: dict[str, list[Prospect]] = {
        key: [] for key in ("sure", "plan", "gambles", "waiting", "near", "unknown", "out")
    }
    for row in sorted(answer.formulas, key=lambda row: (-row.prepared_odds, -row.odds)):
        found[_section(row)].append(row)
    return found


def _section(row: Prospect) -> str:
    if row.saved:
        return "waiting"
    if row.odds == 1:
        return "sure"
    if row.by_plan and row.by_plan.works:
        return "plan"
    if row.prepared_odds:
        return "gambles"
    if row.proven and hint(row):
        return "near"
    return "out" if row.proven and row.prepared_proven else "unknown"


def hint(row: Prospect) -> str:
    """What stands between a formula and a sure thing."""
    if row.by_plan and row.by_plan.hint:
        return row.by_plan.hint
    return row.near_miss.text if row.near_miss else ""


def prepared_text(row: Prospect) -> str:
    return at_least(row.prepared_odds, row.prepared_proven)


def at_least(chance: float, proven: bool) -> str:
    return percent(chance) if proven else f"at least {percent(chance)}"


def can_report(answer: CanAnswer, everything: bool = False) -> list[Block]:
    if answer.unlocked is not None:
        return [*_unlocked_report(answer, everything), *house_rule_lines(answer.house_rules)]
    found, dice = sections(answer), answer.rolls_portents
    noun = "Formula" if dice else "Item"
    gambles = found["gambles"]
    prepares = any(row.prepared_odds > row.odds or not row.prepared_proven for row in gambles)
    columns = {
        "sure": (
            "Sure things" if dice else "Make now",
            {">Cost": lambda row: cost_text(row.cost)} | ({">Mean cost": _mean_cost} if dice else {}),
        ),
        "plan": ("With a plan", ({">At once": _odds} if dice else {}) | {"How": hint}),
        "gambles": (
            "Gambles",
            ({">Prepared": prepared_text, ">At once": _odds} if prepares else {">Chance": _odds})
            | {">Mean cost": _mean_cost, "For a sure thing": hint},
        ),
        "waiting": ("Saved portents", {"Dice": lambda row: dice_text(row.saved or ()), "Now": _now}),
        "near": ("Near misses", {"What is lacking": hint}),
    }
    blocks: list[Block] = []
    for key, (title, cells) in columns.items():
        if len(rows := found[key]) > _MOST_ROWS and not everything and key != "waiting":
            blocks += [Heading(f"{title} ({len(rows):,})"), *_names(rows, chances=key == "gambles")]
        elif rows:
            table = [(row.formula, *(cell(row) for cell in cells.values())) for row in rows]
            blocks += [Heading(title), Table((noun, *cells), table)]
        if key == "gambles" and rows:
            prepared = " Prepared: if you roll first, and then break and craft what the dice call for."
            blocks.append(Line(LONG_SHOT + (prepared if prepares else ""), "warn"))
    if rows := found["unknown"]:
        names = [Items([row.formula for row in rows])] if everything else _names(rows)
        blocks += [
            Heading("Not settled"),
            *names,
            Line("The work ran out.", "quiet", tip="--time-limit buys more."),
        ]
    if (rows := found["out"]) and everything:
        blocks += [Heading("Out of reach"), Items([row.formula for row in rows])]
    elif rows or (not everything and any(len(each) > _MOST_ROWS for each in found.values())):
        out = f"{counted(len(rows), noun.lower())} out of reach." if rows else "Long lists show only names."
        blocks.append(Line(out, "quiet", tip="--all lists everything."))
    return blocks + _notes(answer, noun)


def _odds(row: Prospect) -> str:
    return at_least(row.odds, row.proven) if row.odds or not row.proven else "–"


def _mean_cost(row: Prospect) -> str:
    return cost_text(row.expected_cost, 2)


def _now(row: Prospect) -> str:
    return f"works, at cost {cost_text(row.expected_cost)}" if row.odds else hint(row) or "does not work yet"


def _names(rows: Sequence[Prospect], *, chances: bool = False) -> list[Block]:
    named = [
        f"{row.formula} ({prepared_text(row)})" if chances else row.formula for row in rows[:_MOST_NAMES]
    ]
    more = [f"and {len(rows) - _MOST_NAMES:,} more"] if len(rows) > _MOST_NAMES else []
    return [Line(", ".join(named + more))]


def _notes(answer: CanAnswer, noun: str) -> list[Block]:
    notes: list[Block] = []
    if not answer.formulas:
        notes.append(Line(f"No {noun.lower()} matches, or none is known."))
    if answer.rolls_portents and (answer.incense or answer.full_moon):
        notes.append(Line(f"Rituals: {RITUALS[answer.incense, answer.full_moon]}, with best play.", "quiet"))
    if not answer.proven:
        notes.append(Line("The time ran out: some odds may be higher, and some costs lower.", "warn"))
    return notes + house_rule_lines(answer.house_rules)


def _changes(each: Unlocked, rolls_portents: bool) -> dict[str, tuple[str, str]]:
    def copies(count: int | None) -> str:
        return "–" if count is None else f"{count:,}"

    def made(odds: float, prepared_odds: float) -> str:
        return "at once" if odds else "with a plan" if prepared_odds else "no"

    chances = {
        "Chance": (percent(each.prepared_odds_before), percent(each.prepared_odds)),
        "At once": (percent(each.odds_before), percent(each.odds)),
    }
    without_dice = {
        "Made": (made(each.odds_before, each.prepared_odds_before), made(each.odds, each.prepared_odds))
    }
    return (chances if rolls_portents else without_dice) | {
        "Cost": (cost_text(each.cost_before), cost_text(each.cost)),
        "Copies": (copies(each.copies_before), copies(each.copies)),
    }


def _change_text(before: str, after: str) -> str:
    return after if before == after else f"{before} → {after}"


def unlocked_lines(answer: CanAnswer) -> list[tuple[str, str]]:
    """Each item that the loot helps, with the biggest thing that changed for it."""
    lines = []
    for each in answer.unlocked or ():
        changes = _changes(each, answer.rolls_portents)
        what = max(changes, key=lambda what: changes[what][0] != changes[what][1])
        lines.append((each.formula, f"{what.lower()} {_change_text(*changes[what])}"))
    return lines


def _unlocked_report(answer: CanAnswer, everything: bool) -> list[Block]:
    uncounted = f"Extra copies were not counted for {counted(answer.uncounted, 'item')}."
    notes = [Line(uncounted, "quiet", tip="--time-limit buys more.")] if answer.uncounted else []
    if not answer.unlocked:
        return [Line("This loot makes nothing likelier, cheaper or more plentiful."), *notes]
    shown = answer.unlocked if everything else answer.unlocked[:_MOST_ROWS]
    changes = [_changes(each, answer.rolls_portents) for each in shown]
    prepares = any(each.get("At once") != each.get("Chance") for each in changes)
    columns = [what for what in changes[0] if any(each[what][0] != each[what][1] for each in changes)]
    if not prepares and "At once" in columns:
        columns.remove("At once")
    rows = [
        (each.formula, *(_change_text(*changed[what]) for what in columns))
        for each, changed in zip(shown, changes, strict=True)
    ]
    if more := len(answer.unlocked) - len(shown):
        notes.insert(0, Line(f"And {more:,} more.", "quiet", tip="--all lists everything."))
    header = ("Formula" if answer.rolls_portents else "Item", *(f">{what}" for what in columns))
    return [Heading("What this loot unlocks"), Table(header, rows), *notes]
