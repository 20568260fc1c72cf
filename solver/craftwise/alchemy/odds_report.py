"""`odds` as report blocks."""

from craftwise.alchemy.odds import OddsAnswer, RollResult
from craftwise.alchemy.reports import LONG_SHOT, RITUALS, cost_text, not_learnt
from craftwise.report import (
    Bars,
    Block,
    Heading,
    Line,
    Table,
    dice_text,
    house_rule_lines,
    percent,
)


def odds_report(answer: OddsAnswer) -> list[Block]:
    if not answer.learnt:
        return [not_learnt(answer.formula)]
    mean = "" if answer.expected_cost is None else f", at a mean cost of {cost_text(answer.expected_cost, 2)}"
    if answer.saved:
        verdict = f"works, at cost {cost_text(answer.expected_cost)}" if answer.odds else "does not work yet"
        heading = Heading(f"{answer.formula}: the saved portent {dice_text(answer.saved)} {verdict}")
        return [heading, *house_rule_lines(answer.house_rules)]
    ritual = f" (rituals: {RITUALS[answer.incense, answer.full_moon]})" * (answer.incense or answer.full_moon)
    blocks: list[Block] = [
        Heading(f"{answer.formula}: {'at least ' * (not answer.proven)}{percent(answer.odds)}{ritual}{mean}")
    ]
    if answer.odds:
        rows = [
            (
                RITUALS[each.incense, each.full_moon],
                percent(each.odds),
                each.fraction,
                cost_text(each.expected_cost, 2),
            )
            for each in answer.rituals
        ]
        blocks += [Table(("Rituals", ">Chance", ">Exactly", ">Mean cost"), rows), *_chart(answer)]
    else:
        blocks.append(
            Line("No roll makes it; solve says what is lacking." if answer.proven else "The time ran out.")
        )
    if 0 < answer.odds < 1:
        blocks.append(Line(LONG_SHOT, "warn"))
    return blocks + house_rule_lines(answer.house_rules)


def _chart(answer: OddsAnswer) -> list[Block]:
    by_cost: dict[float | None, list[RollResult]] = {}
    for roll in sorted(answer.rolls, key=lambda roll: (roll.cost is None, roll.cost)):
        by_cost.setdefault(roll.cost, []).append(roll)
    rows = []
    for cost, rolls in by_cost.items():
        throws = sum(roll.throws for roll in rolls)
        dice = ", ".join("".join(map(str, roll.dice)) for roll in rolls)
        categories = ", ".join(dict.fromkeys(roll.category for roll in rolls if roll.category))
        if len(rolls) > 9:
            which = categories or "every other roll"
        else:
            which = f"{categories}: {dice}" if categories and len(categories + dice) < 40 else dice
        rows.append(
            (
                "fails" if cost is None else f"cost {cost_text(cost)}",
                throws / 216,
                f"{throws:>3}/216  {which}",
            )
        )
    return [Heading("Roll by roll, with no ritual"), Bars(rows)]
