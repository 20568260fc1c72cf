"""`craftwise overseer`: Terror Infinity's crafting."""

from typing import Annotated

import typer

from craftwise.api import games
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
from craftwise.cli.setups import Catalogue, Columns, trait
from craftwise.cli.terminal import note, show
from craftwise.overseer.report import can_report, plan_report, quote_report, reading_report

app = typer.Typer(name="overseer", help="Terror Infinity: buy an item, or make it?", no_args_is_help=True)

KINDS = "technological, magical, elixir or treasure"


def _tell(account: tuple[str, ...]) -> None:
    for line in account:
        note(line)


@app.command(epilog=examples("overseer quote DD+1200", "overseer quote C+2000 --kind elixir"))
def quote(
    price: Annotated[list[str], typer.Argument(metavar="PRICE", help="Such as DD+1200, c + 2,000 or 200.")],
    kind: Annotated[str, typer.Option("--kind", metavar="KIND", help=f"{KINDS}.")] = "technological",
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """What making an item of this price takes: blueprint, DCs, materials, prerequisites and tools."""
    answer = games.overseer_quote(
        " ".join(price), kind, tables=tables, house_rules=house_rule, campaign=campaign
    )
    show(answer, lambda: quote_report(answer), as_json)


@app.command(
    epilog=examples(
        "overseer plan gauss-pistol",
        "overseer plan mine.toml --catalogue shop.csv",
        "overseer plan C+2000 --intelligence 11 --skill 8 --crafts 6",
    )
)
def plan(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A TOML file, a sample's name, or a price.")],
    kind: Annotated[str | None, trait(KINDS, "KIND")] = None,
    intelligence: Annotated[int | None, trait("Intelligence")] = None,
    skill: Annotated[
        int | None,
        typer.Option(
            "--skill", "--science", "--occult", metavar="N", help="With no file: Science or Occult."
        ),
    ] = None,
    crafts: Annotated[int | None, trait("dots in the craft that makes it")] = None,
    resolve: Annotated[int | None, trait("Resolve")] = None,
    tools: Annotated[str | None, trait("the highest Rank that the tools in hand make", "RANK")] = None,
    catalogue: Catalogue = None,
    column: Columns = None,
    time_limit: TimeLimit = None,
    form: AsFormat = Format.TEXT,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """What to buy and what to make, down to the tools, with the bill, the steps and the time.

    The samples are armoury, electromagnetic-shield, elixir and gauss-pistol.
    """
    traits = {
        "kind": kind,
        "intelligence": intelligence,
        "skill": skill,
        "crafts": crafts,
        "resolve": resolve,
        "tools": tools,
    }
    answer = games.overseer_plan(
        file,
        traits=traits,
        time_limit=time_limit,
        catalogue=catalogue,
        columns=column,
        tables=tables,
        house_rules=house_rule,
        campaign=campaign,
    )
    _tell(answer.account)
    show_as(answer, lambda: plan_report(answer), as_json, form)


@app.command(epilog=examples("overseer can armoury", "overseer can mine.toml --catalogue shop.xlsx"))
def can(
    file: ProjectFile,
    catalogue: Catalogue = None,
    column: Columns = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Which items the character can make, sorted by saving, and why not the rest."""
    answer = games.overseer_can(
        file, catalogue=catalogue, columns=column, tables=tables, house_rules=house_rule, campaign=campaign
    )
    _tell(answer.account)
    show(answer, lambda: can_report(answer), as_json)


@app.command(epilog=examples('overseer read armoury "Rail Cannon"'))
def read(
    file: ProjectFile,
    item: Annotated[str, typer.Argument(metavar="ITEM", help="The item whose blueprint is read.")],
    catalogue: Catalogue = None,
    column: Columns = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """When to rest while reading a blueprint: a rule of thumb, and the exact table."""
    answer = games.overseer_read(
        file,
        item,
        catalogue=catalogue,
        columns=column,
        tables=tables,
        house_rules=house_rule,
        campaign=campaign,
    )
    _tell(answer.account)
    show(answer, lambda: reading_report(answer), as_json)
