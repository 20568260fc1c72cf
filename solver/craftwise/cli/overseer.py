"""`craftwise overseer`: Terror Infinity's crafting."""

from pathlib import Path
from typing import Annotated, cast, get_args

import typer

from craftwise import names
from craftwise.cli.formats import show_as
from craftwise.cli.options import (
    AsFormat,
    Campaign,
    Format,
    HouseRule,
    Json,
    ProjectFile,
    Tables,
    TimeLimit,
    examples,
)
from craftwise.cli.setups import open_rules, open_setup
from craftwise.cli.terminal import show
from craftwise.files.text import Source
from craftwise.optimise.deadline import TIME_LIMIT
from craftwise.overseer import quote as quotes
from craftwise.overseer.designs import OverseerSetup
from craftwise.overseer.game import GAME
from craftwise.overseer.report import can_report, quote_report, reading_report

app = typer.Typer(name="overseer", help="Terror Infinity: buy an item, or make it?", no_args_is_help=True)

Catalogue = Annotated[
    list[Path] | None,
    typer.Option("--catalogue", "--catalog", metavar="SHEET", help="A sheet of more items. Repeatable."),
]


def _opened(
    file: str,
    catalogue: list[Path] | None,
    tables: Path | None,
    house_rule: list[str] | None,
    campaign: Path | None,
) -> OverseerSetup:
    setup = open_setup(GAME, file, tables, house_rule, campaign)
    if catalogue:
        from craftwise.files.catalogue import with_catalogue

        setup = with_catalogue(setup, map(Source.at, catalogue))
    return setup


@app.command(epilog=examples("overseer quote DD+1200", "overseer quote C+2000 --kind elixir"))
def quote(
    price: Annotated[list[str], typer.Argument(metavar="PRICE", help="Such as DD+1200, c + 2,000 or 200.")],
    kind: Annotated[str, typer.Option(help="technological, magical, elixir or treasure.")] = "technological",
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """What making an item of this price takes: blueprint, DCs, materials, prerequisites and tools."""
    chosen = cast(quotes.Kind, names.choose("kind", kind, get_args(quotes.Kind)))
    answer = quotes.quote(" ".join(price), *open_rules(GAME, tables, house_rule, campaign), chosen)
    show(answer, lambda: quote_report(answer), as_json)


@app.command(epilog=examples("overseer plan gauss-pistol", "overseer plan mine.toml --catalogue shop.csv"))
def plan(
    file: ProjectFile,
    catalogue: Catalogue = None,
    time_limit: TimeLimit = TIME_LIMIT,
    form: AsFormat = Format.TEXT,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """What to buy and what to make, down to the tools, with the bill, the steps and the time.

    The samples are armoury, electromagnetic-shield, elixir and gauss-pistol.
    """
    from craftwise.overseer.plan import plan as best_plan

    answer = best_plan(_opened(file, catalogue, tables, house_rule, campaign), time_limit)
    show_as(answer, lambda: GAME.report(answer), as_json, form)


@app.command(epilog=examples("overseer can armoury", "overseer can mine.toml --catalogue shop.xlsx"))
def can(
    file: ProjectFile,
    catalogue: Catalogue = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Which items the character can make, sorted by saving, and why not the rest."""
    from craftwise.overseer.can import can as offers

    answer = offers(_opened(file, catalogue, tables, house_rule, campaign))
    show(answer, lambda: can_report(answer), as_json)


@app.command(epilog=examples('overseer read armoury "Rail Cannon"'))
def read(
    file: ProjectFile,
    item: Annotated[str, typer.Argument(metavar="ITEM", help="The item whose blueprint is read.")],
    catalogue: Catalogue = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """When to rest while reading a blueprint: a rule of thumb, and the exact table."""
    from craftwise.overseer.advice import read as advice

    answer = advice(_opened(file, catalogue, tables, house_rule, campaign), item)
    show(answer, lambda: reading_report(answer), as_json)
