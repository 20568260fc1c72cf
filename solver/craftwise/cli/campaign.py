"""Starting a campaign, and changing its book, house rules and tables."""

from pathlib import Path
from typing import Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import show_done
from craftwise.cli.bench import BlankCount, Books, Stocks
from craftwise.cli.options import Campaign, HouseRule, Json, examples
from craftwise.cli.terminal import show
from craftwise.errors import BadInput
from craftwise.files.text import Source
from craftwise.house_rules import read_settings

app = typer.Typer()

GameTables = Annotated[
    list[str] | None,
    typer.Option(
        "--tables", metavar="GAME=FILE", help="A TOML file of changes to a game's tables. Repeatable."
    ),
]


def _tables(typed: list[str] | None) -> dict[str, Source]:
    tables = {}
    for each in typed or ():
        game, equals, file = each.partition("=")
        if not equals:
            raise BadInput(f'say which game the tables are for, as in --tables "wod={each}"')
        tables[game] = Source.at(file)
    return tables


@app.command(
    epilog=examples("new", "new --book book.txt --stock party.csv", "new --crafter Ash --must-learn")
)
def new(
    book: Books = None,
    stock: Stocks = None,
    blank_count: BlankCount = None,
    crafter: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A crafter, besides the owners in the stock. Repeatable."),
    ] = None,
    must_learn: Annotated[bool, typer.Option("--must-learn", help="Formulas must be learnt.")] = False,
    house_rule: HouseRule = None,
    tables: GameTables = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Start a campaign: one file for the book, the bags and the saved portents."""
    from craftwise.files.alchemy import book_sources

    done = open_campaign(campaign).new(
        book_sources(book or ()),
        [Source.at(path) for path in stock or ()],
        crafters=crafter or (),
        must_learn=must_learn,
        house_rules=read_settings(house_rule or ()),
        tables=_tables(tables),
        blank_count=blank_count,
    )
    show_done(done, as_json)


@app.command(
    epilog=examples(
        "update --book book.txt",
        "update --house-rule lunar_only_445=true",
        "update --tables wod=my-charts.toml",
    )
)
def update(
    book: Annotated[
        list[Path] | None,
        typer.Option("--book", metavar="FILE", help="The whole new book: files or folders. Repeatable."),
    ] = None,
    must_learn: Annotated[
        bool | None, typer.Option("--must-learn/--know-all", help="Whether formulas must be learnt.")
    ] = None,
    house_rule: HouseRule = None,
    tables: GameTables = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Change the campaign's book, house rules or tables. With no options, show them."""
    from craftwise.files.alchemy import book_sources

    settings = open_campaign(campaign).settings
    if not (book or house_rule or tables or must_learn is not None):
        summary = settings.summary()
        show(summary, lambda: reports.summary_report(summary), as_json)
        return
    done = settings.update(
        book_sources(book or ()),
        must_learn=must_learn,
        house_rules=read_settings(house_rule or ()),
        tables=_tables(tables),
    )
    show_done(done, as_json)
