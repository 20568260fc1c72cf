"""`odds` as report blocks."""

from craftwise.alchemy.can_report import LONG_SHOT, RITUALS, at_least, cost_text
from craftwise.alchemy.odds import OddsAnswer, RollResult
from craftwise.alchemy.reports import not_learnt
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

_HOW = "plan says how."


def odds_report(answer: OddsAnswer) -> list[Block]:
    if not answer.learnt:
        return [not_learnt(answer.formula)]
    mean = "" if answer.expected_cost is None else f", at a mean cost of {cost_text(answer.expected_cost, 2)}"
    prepares = any(each.prepared_odds > each.odds for each in answer.rituals) or not answer.prepared_proven
    if answer.saved:
        verdict = "works with a plan" if answer.prepared_odds else "does not work yet"
        verdict = f"works, at cost {cost_text(answer.expected_cost)}" if answer.odds else verdict
        heading = Heading(f"{answer.formula}: the saved portent {dice_text(answer.saved)} {verdict}")
        return [heading, *house_rule_lines(answer.house_rules)]
    ritual = (
        f" (rituals: {RITUALS[answer.incense, answer.full_moon]})"
        if answer.incense or answer.full_moon
        else ""
    )
    odds = f"{at_least(answer.odds, answer.proven)}{' at once' if prepares else ''}"
    blocks: list[Block] = [Heading(f"{answer.formula}: {odds}{ritual}{mean}")]
    if answer.prepared_odds == 1 and not any(each.odds for each in answer.rituals):
        blocks.append(Line("Prepared: 100%. Other things must be broken or crafted first.", "good", tip=_HOW))
        return blocks + house_rule_lines(answer.house_rules)
    if prepares:
        chance = at_least(answer.prepared_odds, answer.prepared_proven)
        text = f"Prepared: {chance}, if you roll first, and then break and craft what the dice call for."
        blocks.append(Line(text, "good" if answer.prepared_odds else "plain", tip=_HOW))
    if answer.prepared_odds:
        rows = [
            (
                RITUALS[each.incense, each.full_moon],
                percent(each.odds),
                each.fraction,
                cost_text(each.expected_cost, 2),
                *([percent(each.prepared_odds)] if prepares else []),
            )
            for each in answer.rituals
        ]
        header = ("Rituals", ">Chance", ">Exactly", ">Mean cost", *([">Prepared"] if prepares else []))
        blocks += [Table(header, rows), *_chart(answer)]
    else:
        blocks.append(
            Line("No roll makes it; solve says what is lacking." if answer.proven else "The time ran out.")
        )
    if 0 < answer.prepared_odds < 1:
        blocks.append(Line(LONG_SHOT, "warn"))
    return blocks + house_rule_lines(answer.house_rules)


def _outcome(roll: RollResult) -> str:
    if roll.cost is None:
        return "with a plan" if roll.prepared else "fails"
    return f"cost {cost_text(roll.cost)}"


def _chart(answer: OddsAnswer) -> list[Block]:
    by_outcome: dict[str, list[RollResult]] = {}
    for roll in sorted(answer.rolls, key=lambda roll: (roll.cost is None, roll.cost, not roll.prepared)):
        by_outcome.setdefault(_outcome(roll), []).append(roll)
    rows = []
    for outcome, rolls in by_outcome.items():
        throws = sum(roll.throws for roll in rolls)
        dice = ", ".join("".join(map(str, roll.dice)) for roll in rolls)
        categories = ", ".join(dict.fromkeys(roll.category for roll in rolls if roll.category))
        if len(rolls) > 9:
            which = categories or ("many rolls" if rolls[0].prepared else "every other roll")
        else:
            which = f"{categories}: {dice}" if categories and len(categories + dice) < 40 else dice
        rows.append((outcome, throws / 216, f"{throws:>3}/216  {which}"))
    return [Heading("Roll by roll, with no ritual"), Bars(rows)]
