"""A craft at the table, as report blocks."""

from craftwise.alchemy import reports
from craftwise.alchemy.plans.report import step_in_words
from craftwise.alchemy.solve import SolveAnswer
from craftwise.api.craft_request import Crafted, Followed
from craftwise.api.reports import changes_report, done_report
from craftwise.campaign.wording import to_borrow
from craftwise.report import Block, Line, dice_text, house_rule_lines, times


def solution_report(answer: SolveAnswer) -> list[Block]:
    """What a craft would do, or why it does not work."""
    if not isinstance(answer, Followed):
        return reports.solve_report(answer)
    return [Line(line) for line in (*map(step_in_words, answer.steps), *map(to_borrow, answer.borrowed))]


def crafted_report(crafted: Crafted, *, seen: bool = False) -> list[Block]:
    """`seen` leaves out the rolls and the solution, which a player who was asked has before their eyes."""
    answer = crafted.solution
    if not crafted.dice:
        why = [] if answer.works else solution_report(answer)
        return why + done_report(crafted) + ([] if crafted.made else [Line("Nothing was spent.", "warn")])
    blocks: list[Block] = []
    if not seen:
        # A craft's own entry has the dice, unless they were rerolled.
        told = crafted.made and all(entry.action == "roll" for entry in crafted.rolls)
        blocks += [Line(f"{entry.text}.", "quiet") for entry in crafted.rolls if not told]
    if not seen and not (crafted.made and len(crafted.crafts) > 1):
        moot: dict[str, object] = {"shopping_for_sure": None}
        if crafted.made:
            moot = {"reroll": None, "burns": None, "categories": ()}
        blocks += reports.solve_report(answer.model_copy(update={**moot, "house_rules": {}}))
    blocks += [Line(f"{entry.text}.", "good") for entry in crafted.crafts]
    blocks += changes_report(crafted.changes)
    if not crafted.made:
        blocks += _failure(crafted)
    return blocks + [Line(note, "warn") for note in crafted.notes] + house_rule_lines(answer.house_rules)


def _failure(crafted: Crafted) -> list[Block]:
    spent = "Nothing more was spent." if crafted.changes else "Nothing was spent."
    if crafted.count:
        spent = f"That makes only {times(crafted.formula, crafted.count)}. {spent}"
    saved = f" {dice_text(crafted.dice)} stays saved until {crafted.formula} is made."
    blocks: list[Block] = [Line(spent + saved, "warn")]
    if (advice := crafted.solution.reroll) and advice.best:
        faces = ",".join(map(str, advice.best))
        blocks.append(
            Line(f"Reroll at the table, then craft again with --reroll {faces}=NEW in place of --roll.")
        )
    return blocks
