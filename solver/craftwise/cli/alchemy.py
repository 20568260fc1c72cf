"""The alchemy questions: can, solve and odds."""

from typing import Annotated

import typer

from craftwise.api import alchemy
from craftwise.api.resolve import Where
from craftwise.cli.bench import FullMoon, Incense, Protect, opened, with_where
from craftwise.cli.options import Json, TimeLimit, examples
from craftwise.cli.terminal import note, show

app = typer.Typer()
Formula = Annotated[str, typer.Argument(metavar="FORMULA", help="What to make.")]


@app.command(
    "can",
    epilog=examples("can", "can --book book.txt --stock bags.xlsx --incense", 'can --loot "Dragon Scale x2"'),
)
@with_where
def can_command(
    where: Where,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME]", help="Only formulas with this in their names.")
    ] = None,
    uses: Annotated[
        str | None, typer.Option(metavar="MATERIAL", help="Only formulas that can use this material.")
    ] = None,
    loot: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM|FILE", help="Show what this loot would unlock. Repeatable."),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="List what is out of reach, too.")] = False,
    incense: Incense = False,
    full_moon: FullMoon = False,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> None:
    """What can we make? Every formula, with its chance and its cost."""
    from craftwise.alchemy.can_report import can_report

    found = opened(where)
    answer = alchemy.can(
        found.bench,
        name,
        uses,
        incense=incense,
        full_moon=full_moon,
        before=found.before,
        time_limit=time_limit,
    )
    if uses and not answer.formulas:
        note(f'Nothing can use {uses} from the bags. To see what one would unlock, give --loot "{uses}".')
    show(answer, lambda: can_report(answer, everything or bool(name)), as_json)


@app.command(
    "solve",
    epilog=examples(
        "solve Shovel --roll 4,5,6",
        'solve Shovel --roll 1,2,4,6 --protect "Iron Plate"',
        "solve Shovel --roll 2,3,5 --full-moon --rerolled 5",
    ),
)
@with_where
def solve_command(
    where: Where,
    formula: Formula,
    roll: Annotated[
        str | None, typer.Option(metavar="DICE", help="The portent: three dice, or four with incense.")
    ] = None,
    category: Annotated[str | None, typer.Option(metavar="NAME", help="Use this category.")] = None,
    full_moon: FullMoon = False,
    rerolled: Annotated[
        str | None, typer.Option(metavar="DICE", help="The faces of the dice that have had their reroll.")
    ] = None,
    protect: Protect = None,
    insist: Annotated[
        list[str] | None, typer.Option(metavar="ITEM", help="Use this piece. Repeatable.")
    ] = None,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> None:
    """The cheapest way to make a formula under the dice that you rolled."""
    from craftwise.alchemy.reports import solve_report

    answer = alchemy.solve(
        opened(where).bench,
        formula,
        roll,
        category=category,
        full_moon=full_moon,
        rerolled=rerolled or (),
        protect=protect,
        insist=insist,
        time_limit=time_limit,
    )
    show(answer, lambda: solve_report(answer), as_json)


@app.command("odds", epilog=examples("odds Shovel", 'odds "Ruby Ring" --incense --full-moon'))
@with_where
def odds_command(
    where: Where,
    formula: Formula,
    incense: Incense = False,
    full_moon: FullMoon = False,
    time_limit: TimeLimit = None,
    as_json: Json = False,
) -> None:
    """The chance that a formula works, which rolls make it, and what the rituals would add."""
    from craftwise.alchemy.odds_report import odds_report

    answer = alchemy.odds(opened(where).bench, formula, incense, full_moon, time_limit)
    show(answer, lambda: odds_report(answer), as_json)
