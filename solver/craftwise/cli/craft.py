"""Alchemy at the table: craft, break, give and portents."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import Who, Yes, may_ask, show_done
from craftwise.cli.bench import FullMoon, Incense, Protect
from craftwise.cli.options import Campaign, HouseRule, Json, Seed, TimeLimit, examples
from craftwise.cli.stock import Pieces
from craftwise.cli.terminal import complain, printable, show
from craftwise.dice.pools import read_faces
from craftwise.errors import BadInput
from craftwise.house_rules import read_settings
from craftwise.optimise.deadline import TIME_LIMIT
from craftwise.report import Heading, Line, dice_text

if TYPE_CHECKING:
    from craftwise.alchemy.solve import SolveAnswer

app = typer.Typer()


@app.command(
    epilog=examples(
        "craft Shovel",
        "craft Shovel --roll 4,5,6 --crafter Ash",
        "craft Shovel --incense --full-moon",
        'craft Shovel --use "Oak Rod" --use "Iron Ingot x2"',
    )
)
def craft(
    formula: Annotated[str, typer.Argument(metavar="FORMULA", help="What to make.")],
    roll: Annotated[
        str | None, typer.Option(metavar="DICE", help="The dice from the table: three, or four with incense.")
    ] = None,
    incense: Incense = False,
    full_moon: FullMoon = False,
    reroll: Annotated[
        str | None, typer.Option(metavar="FACE=NEW", help="A full moon's reroll at the table, such as 2=5.")
    ] = None,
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
    time_limit: TimeLimit = TIME_LIMIT,
    as_json: Json = False,
) -> None:
    """Roll a portent, or use the saved one, and craft. A failure spends nothing and saves the dice."""
    from craftwise.alchemy.portents import read_portent
    from craftwise.api.craft_reports import crafted_report

    opened, asks = open_campaign(campaign, seed), may_ask(yes, as_json)
    rules = read_settings(house_rule or ())
    if reroll:
        if roll:
            raise BadInput("--reroll changes the portent that is saved, so leave out --roll")
        faces, equals, new = reroll.partition("=")
        opened.portents.reroll(
            formula,
            read_faces(faces),
            read_faces(new) if equals else None,
            crafter=crafter,
            house_rules=rules,
        )
    crafted = opened.crafting.craft(
        formula,
        None if roll is None else read_portent(roll),
        crafter=crafter,
        incense=incense,
        full_moon=full_moon or bool(reroll),
        category=category,
        exactly=use or None,
        protect=protect or (),
        house_rules=rules,
        confirm=_confirm if asks else None,
        choose=(lambda advice: _choose(advice, at_the_table=bool(roll or reroll))) if asks else None,
        time_limit=time_limit,
    )
    blocks = crafted_report(crafted, seen=asks and bool(crafted.solution.works))
    if not crafted.made and (advice := crafted.solution.reroll) and advice.best:
        faces = ",".join(map(str, advice.best))
        blocks.append(
            Line(f"Reroll at the table, then craft again with --reroll {faces}=NEW in place of --roll.")
        )
    show(crafted, lambda: blocks, as_json)


def _confirm(answer: SolveAnswer) -> bool:
    from craftwise.alchemy.reports import solve_report

    show(answer, lambda: solve_report(answer), as_json=False)
    return typer.confirm(printable(f"\nMake {answer.formula}? The dice stay saved if not"), default=True)


def _choose(advice: SolveAnswer, at_the_table: bool) -> tuple[Sequence[int], Sequence[int] | None]:
    from craftwise.alchemy.reports import reroll_report

    if not (reroll := advice.reroll):
        return (), None
    title = Heading(f"The portent for {advice.formula} is {dice_text(advice.dice or ())}")
    show(advice, lambda: [title, *reroll_report(reroll)], as_json=False)
    while True:
        try:
            typed = typer.prompt(
                '\nReroll which face? ("stop" to keep them)', default=dice_text(reroll.best) or "stop"
            )
            faces = () if typed.strip().lower() == "stop" else tuple(sorted(read_faces(typed)))
            if faces not in (choice.reroll for choice in reroll.choices):
                raise BadInput("that is not one of the choices")
            if not faces or not at_the_table:
                return faces, None
            fell = read_faces(typer.prompt("How did it fall?"))
            if len(fell) != len(faces) or max(fell) > 6:
                raise BadInput("give a face from 1 to 6 for each die that was rerolled")
            return faces, fell
        except BadInput as error:
            complain(str(error), as_json=False)


@app.command("break", epilog=examples("break Shovel", 'break "Shovel x2" --crafter Bo'))
def break_down(pieces: Pieces, crafter: Who = None, campaign: Campaign = None, as_json: Json = False) -> None:
    """Break items down into their parts."""
    show_done(open_campaign(campaign).stock.break_down(pieces, crafter=crafter), as_json)


@app.command(epilog=examples('give "Iron Ingot x2" --to Bo', "give Ruby --from Cy --to party"))
def give(
    pieces: Pieces,
    to: Annotated[str, typer.Option(metavar="NAME", help='Who gets them; "party" is the shared bag.')],
    giver: Annotated[
        str | None, typer.Option("--from", "--crafter", metavar="NAME", help="Who gives, if several could.")
    ] = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Move pieces from one bag to another."""
    show_done(open_campaign(campaign).stock.give(pieces, to, giver=giver), as_json)


@app.command(epilog=examples("portents", "portents --clear Shovel --crafter Ash"))
def portents(
    clear: Annotated[
        str | None, typer.Option(metavar="FORMULA", help="For the GM: strike out a portent, on the record.")
    ] = None,
    crafter: Annotated[str | None, typer.Option(metavar="NAME", help="Whose portents.")] = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """The saved portents, and which of them would work now."""
    saved = open_campaign(campaign).portents
    if clear is not None:
        show_done(saved.clear(clear, crafter=crafter), as_json)
    else:
        answer = saved.list(crafter)
        show(answer, lambda: reports.portents_report(answer), as_json)
