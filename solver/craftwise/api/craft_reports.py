"""A craft at the table, as report blocks."""

from craftwise.alchemy import reports
from craftwise.api.crafting import Crafted
from craftwise.api.reports import changes_report
from craftwise.report import Block, Line, dice_text, house_rule_lines


def crafted_report(crafted: Crafted, *, seen: bool = False) -> list[Block]:
    """`seen` leaves out the rolls and the solution, which a player who was asked has before their eyes."""
    answer = crafted.solution
    blocks: list[Block] = []
    if not seen:
        blocks += [
            Line(f"{entry.text}.", "quiet")
            for entry in crafted.rolls[crafted.made and len(crafted.rolls) == 1 :]
        ]
        moot = (
            {"reroll": None, "burns": None, "categories": ()} if crafted.made else {"shopping_for_sure": None}
        )
        blocks += reports.solve_report(answer.model_copy(update={**moot, "house_rules": {}}))
    if crafted.made and crafted.entry:
        blocks += [Line(f"{crafted.entry.text}.", "good"), *changes_report(crafted.changes)]
    else:
        dice = dice_text(crafted.dice)
        blocks.append(Line(f"Nothing was spent. {dice} stays saved until {crafted.formula} is made.", "warn"))
    return blocks + [Line(note, "warn") for note in crafted.notes] + house_rule_lines(answer.house_rules)
