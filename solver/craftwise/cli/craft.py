"""Alchemy at the table: roll, craft, break, give and portents."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import Who, Yes, may_ask, show_done
from craftwise.cli.bench import FullMoon, Incense, Protect
from craftwise.cli.options import Campaign, Gm, HouseRule, Json, Seed, TimeLimit, examples
from craftwise.cli.stock import Pieces, Soulbound, with_counts
from craftwise.cli.terminal import complain, confirm, preview, prompt, show
from craftwise.errors import BadInput
from craftwise.report import Heading, dice_text

if TYPE_CHECKING:
    from craftwise.alchemy.solve import SolveAnswer
    from craftwise.api.portents import DiceToReroll

app = typer.Typer()

Dice = Annotated[
    str | None,
    typer.Option("--roll", metavar="DICE", help="The dice from the table: three, or four with incense."),
]
Rerolled = Annotated[
    str | None,
    typer.Option(
        metavar="FACE[=NEW]", help="Under a full moon, reroll a saved die: 2, or 2=5 if the table rolled it."
    ),
]


@app.command("roll", epilog=examples("roll Shovel", "roll Shovel --roll 4,5,6", "roll Shovel --reroll 2=5"))
def roll_portent(
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help="What to roll for.")],
    dice: Dice = None,
    incense: Incense = False,
    full_moon: FullMoon = False,
    reroll: Rerolled = None,
    crafter: Who = None,
    seed: Seed = None,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Save a portent without crafting, so as to prepare for it."""
    if reroll and (dice or incense):
        raise BadInput("a reroll changes the portent that is saved", tip="leave out --roll and --incense")
    saved = open_campaign(campaign, seed, gm).portents
    if reroll:
        rolled = saved.reroll(formula, reroll, crafter)
    else:
        rolled = saved.roll(formula, dice, crafter, incense, full_moon)
    show(rolled, lambda: reports.rolled_report(rolled, saved.list(crafter, rolled.portent.formula)), as_json)


@app.command(
    epilog=examples(
        "craft Shovel",
        'craft "Torch x3"',
        "craft Shovel --roll 4,5,6 --crafter Ash",
        "craft Shovel --incense --full-moon",
        'craft Shovel --use "Oak Rod" --use "Iron Ingot x2"',
    )
)
def craft(
    words: Annotated[
        list[str], typer.Argument(metavar="FORMULA", help='What to make: Torch, or "Torch x3".')
    ],
    dice: Dice = None,
    incense: Incense = False,
    full_moon: FullMoon = False,
    reroll: Rerolled = None,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Use this category.")] = None,
    use: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="Use these pieces and no others. Repeatable.")
    ] = None,
    protect: Protect = None,
    crafter: Who = None,
    yes: Yes = False,
    seed: Seed = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    gm: Gm = False,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> None:
    """Roll a portent, or use the saved one, and craft; or follow a recipe. A failure spends nothing."""
    from craftwise.api.craft_reports import crafted_report

    formula, *others = with_counts(words)
    if others:
        raise BadInput("craft makes one kind of thing at a time", tip="put a name of several words in quotes")
    asks = may_ask(yes, as_json)
    at_the_table = bool(dice or "=" in (reroll or ""))
    crafted = open_campaign(campaign, seed, gm).crafting.craft(
        formula,
        dice,
        crafter=crafter,
        incense=incense,
        full_moon=full_moon,
        reroll=reroll,
        category=category,
        exactly=use,
        protect=protect,
        house_rules=house_rule,
        confirm=_confirm if asks else None,
        choose=(lambda advice: _choose(advice, at_the_table)) if asks else None,
        time_limit=time_limit,
    )
    show(crafted, lambda: crafted_report(crafted, seen=asks and bool(crafted.solution.works)), as_json)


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
            complain(str(error), as_json=False)


@app.command("break", epilog=examples("break Shovel", 'break "Shovel x2" --crafter Ash --from Bo'))
def break_down(
    pieces: Pieces,
    crafter: Who = None,
    owner: Annotated[
        str | None,
        typer.Option("--from", metavar="NAME", help='Whose pieces; "party" is the shared bag.'),
    ] = None,
    soulbound: Soulbound = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Break items down into their parts."""
    show_done(
        open_campaign(campaign, gm=gm).stock.break_down(pieces, crafter, owner, soulbound or None), as_json
    )


@app.command(epilog=examples('give "Iron Ingot x2" --to Bo', "give Ruby --from Cy --to party"))
def give(
    pieces: Pieces,
    to: Annotated[str, typer.Option(metavar="NAME", help='Who gets them; "party" is the shared bag.')],
    giver: Annotated[
        str | None,
        typer.Option("--from", "--owner", "--crafter", metavar="NAME", help="Who gives, if several could."),
    ] = None,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Move pieces from one bag to another."""
    show_done(open_campaign(campaign, gm=gm).stock.give(pieces, to, giver=giver), as_json)


@app.command(epilog=examples("portents", "portents --clear Shovel --crafter Ash"))
def portents(
    clear: Annotated[
        str | None, typer.Option(metavar="FORMULA", help="For the GM: strike out a portent, on the record.")
    ] = None,
    crafter: Annotated[str | None, typer.Option(metavar="NAME", help="Whose portents.")] = None,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """The saved portents, and which of them would work now."""
    saved = open_campaign(campaign, gm=gm).portents
    if clear is not None:
        show_done(saved.clear(clear, crafter=crafter), as_json)
    else:
        answer = saved.list(crafter)
        show(answer, lambda: reports.portents_report(answer), as_json)
