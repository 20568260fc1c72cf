"""Alchemy at the table: roll, craft, break, give and portents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from craftwise.api import reports
from craftwise.cli import options as o
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import argument, option
from craftwise.cli.terminal import complain, confirm, note, preview, prompt
from craftwise.errors import BadInput
from craftwise.report import Heading, dice_text

if TYPE_CHECKING:
    from craftwise.alchemy.solve import SolveAnswer
    from craftwise.api.portents import DiceToReroll

app = CampaignCommands()
ROLLING = (
    option("--roll DICE", "The dice from the table: three, or four with incense.", field="dice"),
    o.INCENSE,
    o.FULL_MOON,
    option("--reroll FACE[=NEW]", "Under a full moon, reroll a saved die: 2, or 2=5 if the table rolled it."),
    o.WHO,
    o.SEED,
    o.YES,
)


@app.add(
    argument("FORMULA", "What to roll for."),
    *ROLLING,
    examples=["roll Shovel", "roll Shovel --roll 4,5,6", "roll Shovel --reroll 2=5"],
)
def roll(run: Run, reroll: str = "", crafter: str | None = None, **asked: Any) -> None:
    """Save a portent without crafting, so as to prepare for it."""
    if reroll and asked.keys() & {"dice", "incense"}:
        raise BadInput("a reroll changes the portent that is saved", tip="leave out --roll and --incense")
    if not (reroll or _may_burn(run, asked["formula"], crafter, asked)):
        return
    saved = run.campaign.portents
    rolled = (
        saved.reroll(asked["formula"], reroll, crafter) if reroll else saved.roll(crafter=crafter, **asked)
    )
    run.show(
        rolled, lambda rolled: reports.rolled_report(rolled, saved.list(crafter, rolled.portent.formula))
    )


@app.add(
    argument("FORMULA", 'What to make: Torch, or "Torch x3".', list[str], "words", callback=o.with_counts),
    *ROLLING,
    o.CATEGORY,
    option("--use ITEM", "Use these pieces and no others. Repeatable.", list[str], "exactly"),
    o.PROTECT,
    o.HOUSE_RULES,
    o.TIME_LIMIT,
    examples=[
        "craft Shovel",
        'craft "Torch x3"',
        "craft Shovel --roll 4,5,6 --crafter Ash",
        "craft Shovel --incense --full-moon",
        'craft Shovel --use "Oak Rod" --use "Iron Ingot x2"',
    ],
)
def craft(run: Run, words: list[str], **asked: Any) -> None:
    """Roll a portent, or use the saved one, and craft; or follow a recipe. A failure spends nothing."""
    from craftwise.api.craft_reports import crafted_report

    if len(words) > 1:
        raise BadInput("craft makes one kind of thing at a time", tip="put a name of several words in quotes")
    if not _may_burn(run, words[0], asked.get("crafter"), asked):
        return
    if run.asks:
        at_the_table = "dice" in asked or "=" in asked.get("reroll", "")
        asked |= {"confirm": _confirm, "choose": lambda advice: _choose(advice, at_the_table)}
    crafted = run.campaign.crafting.craft(words[0], **asked)
    run.show(crafted, lambda crafted: crafted_report(crafted, seen=run.asks and bool(crafted.solution.works)))


def _may_burn(run: Run, typed: str, crafter: str | None, asked: dict[str, Any]) -> bool:
    """Incense burns before the dice are seen, so a terminal asks first if it is another's.

    What the player then saw goes into `asked`.
    """
    from craftwise.api.portents import RollPortent, incense_to_burn, rolls_for
    from craftwise.api.requests import counted

    dice = RollPortent.of(formula=typed, dice=asked.get("dice")).dice or ()
    if not (run.asks and ("incense" in asked or len(dice) == 4)):
        return True
    seen = run.campaign.journal.position()
    bench = run.campaign.bench(run.campaign.crafters.actor(crafter))
    rolls = rolls_for(bench, counted([typed], bench.book))
    if min(rolls, bench.usable[bench.incense or ""]) <= bench.own[bench.incense or ""]:
        return True
    asked["seen"] = seen
    if not (agreed := confirm(f"Burn {incense_to_burn(bench, rolls)}?")):
        note("Nothing was spent.")
    return agreed


def _confirm(answer: SolveAnswer) -> bool:
    from craftwise.api.craft_reports import solution_report

    preview(solution_report(answer))
    dice = " The dice stay saved if not" if answer.dice else ""
    return confirm(f"\nMake {answer.formula}?{dice}")


def _choose(advice: SolveAnswer, at_the_table: bool) -> DiceToReroll | None:
    from craftwise.alchemy.reports import reroll_report
    from craftwise.api.portents import DiceToReroll

    if not (choices := advice.reroll):
        return None
    title = Heading(f"The portent for {advice.formula} is {dice_text(advice.dice or ())}")
    preview([title, *reroll_report(choices)])
    while True:
        typed = prompt(
            '\nReroll which face? ("stop" to keep them)', default=dice_text(choices.best) or "stop"
        )
        if typed.strip().lower() == "stop":
            return None
        try:
            if tuple(sorted(DiceToReroll.of(faces=typed).faces)) not in (
                each.reroll for each in choices.choices
            ):
                raise BadInput("that is not one of the choices")
            return DiceToReroll.of(faces=typed, fell=prompt("How did it fall?") if at_the_table else None)
        except BadInput as error:
            complain(str(error))


@app.add(
    o.PIECES,
    o.WHO,
    option("--from NAME", 'Whose pieces; "party" is the shared bag.', field="owner"),
    o.SOULBOUND,
    examples=["break Shovel", 'break "Shovel x2" --crafter Ash --from Bo'],
)
def break_(run: Run, **asked: Any) -> None:
    """Break items down into their parts."""
    run.show_done(run.campaign.stock.break_down(**asked))


@app.add(
    o.PIECES,
    option("--to NAME", 'Who gets them; "party" is the shared bag.', default=...),
    option("--from --owner --crafter NAME", "Who gives, if several could.", field="giver"),
    examples=['give "Iron Ingot x2" --to Bo', "give Ruby --from Cy --to party"],
)
def give(run: Run, **asked: Any) -> None:
    """Move pieces from one bag to another."""
    run.show_done(run.campaign.stock.give(**asked))


@app.add(
    option("--clear FORMULA", "For the GM: strike out a portent, on the record.", field="formula"),
    option("--crafter NAME", "Whose portents."),
    examples=["portents", "portents --clear Shovel --crafter Ash"],
)
def portents(run: Run, **asked: Any) -> None:
    """The saved portents, and which of them would work now."""
    if "formula" in asked:
        run.show_done(run.campaign.portents.clear(**asked))
    else:
        run.show(run.campaign.portents.list(**asked), reports.portents_report)
