"""`can` as report blocks."""

from craftwise.alchemy.can import CanAnswer, Prospect
from craftwise.alchemy.reports import LONG_SHOT, RITUALS, cost_text
from craftwise.report import (
    Block,
    Heading,
    Items,
    Line,
    Table,
    counted,
    dice_text,
    house_rule_lines,
    percent,
)


def sections(answer: CanAnswer) -> dict[str, list[Prospect]]:
    """The formulas as a player wants them sorted: sure, gambles, waiting, plan, near, unknown and out."""
    found: dict[str, list[Prospect]] = {
        key: [] for key in ("sure", "gambles", "waiting", "plan", "near", "unknown", "out")
    }
    for row in sorted(answer.formulas, key=lambda row: -row.odds):
        if row.saved:
            found["waiting"].append(row)
        elif row.odds:
            found["sure" if row.odds == 1 else "gambles"].append(row)
        elif row.by_plan and row.by_plan.works:
            found["plan"].append(row)
        else:
            found["unknown" if not row.proven else "near" if hint(row) else "out"].append(row)
    return found


def hint(row: Prospect) -> str:
    """What stands between a formula and a sure thing."""
    if row.by_plan and row.by_plan.hint:
        return row.by_plan.hint
    undecided = ["a plan may reach it"] if row.by_plan else []
    return "; ".join([row.near_miss.text, *undecided] if row.near_miss else undecided)


def _chance(row: Prospect) -> str:
    return percent(row.odds) if row.proven else f"≥ {percent(row.odds)}"


def can_report(answer: CanAnswer, everything: bool = False) -> list[Block]:
    if answer.unlocked is not None:
        return [*unlocked_report(answer), *house_rule_lines(answer.house_rules)]
    found = sections(answer)
    blocks: list[Block] = []
    if rows := found["sure"]:
        cells = [(row.formula, cost_text(row.cost), cost_text(row.expected_cost, 2)) for row in rows]
        blocks += [Heading("Sure things"), Table(("Formula", ">Cost", ">Mean cost"), cells)]
    if rows := found["gambles"]:
        gambles = [(row.formula, _chance(row), cost_text(row.expected_cost, 2), hint(row)) for row in rows]
        blocks += [
            Heading("Gambles"),
            Table(("Formula", ">Chance", ">Mean cost", "For a sure thing"), gambles),
        ]
        blocks.append(Line(LONG_SHOT, "warn"))
    if rows := found["waiting"]:
        cells = [
            (
                row.formula,
                dice_text(row.saved or ()),
                f"works, at cost {cost_text(row.expected_cost)}"
                if row.odds
                else hint(row) or "does not work yet",
            )
            for row in rows
        ]
        blocks += [Heading("Saved portents"), Table(("Formula", "Dice", "Now"), cells)]
    if rows := found["plan"]:
        blocks += [Heading("With a plan"), Table(("Formula", "How"), [(r.formula, hint(r)) for r in rows])]
    if rows := found["near"]:
        blocks += [
            Heading("Near misses"),
            Table(("Formula", "What is lacking"), [(r.formula, hint(r)) for r in rows]),
        ]
    if rows := found["unknown"]:
        blocks += [Heading("Not settled in time"), Items([row.formula for row in rows])]
    if (rows := found["out"]) and everything:
        blocks += [Heading("Out of reach"), Items([row.formula for row in rows])]
    elif rows:
        blocks.append(
            Line(f"{counted(len(rows), 'formula')} out of reach.", "quiet", tip="--all lists everything.")
        )
    if not answer.formulas:
        blocks.append(Line("No formula matches, or none is known."))
    if answer.incense or answer.full_moon:
        blocks.append(Line(f"Rituals: {RITUALS[answer.incense, answer.full_moon]}, with best play.", "quiet"))
    if not answer.proven:
        blocks.append(Line("The time ran out: some odds may be higher, and some costs lower.", "warn"))
    return blocks + house_rule_lines(answer.house_rules)


def unlocked_report(answer: CanAnswer) -> list[Block]:
    if not answer.unlocked:
        return [Line("This loot makes nothing likelier or cheaper.")]

    def change(before: str, after: str) -> str:
        return after if before == after else f"{before} → {after}"

    rows = [
        (
            each.formula,
            change(percent(each.odds_before), percent(each.odds)),
            change(cost_text(each.cost_before), cost_text(each.cost)),
        )
        for each in answer.unlocked
    ]
    return [Heading("What this loot unlocks"), Table(("Formula", ">Chance", ">Cost"), rows)]
