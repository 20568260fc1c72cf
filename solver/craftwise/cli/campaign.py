"""Starting a campaign, and changing its whole book, house rules and tables."""

from pathlib import Path
from typing import Annotated

import typer

from craftwise.api.book_reports import changed_report
from craftwise.api.reports import summary_report
from craftwise.api.resolve import open_campaign
from craftwise.api.settings import New, Update
from craftwise.cli import terminal
from craftwise.cli.acting import Yes, may_ask
from craftwise.cli.bench import BlankCount, Books, Columns, Stocks
from craftwise.cli.options import Campaign, Gm, HouseRule, Json, examples
from craftwise.cli.terminal import confirm, show

app = typer.Typer()

GameTables = Annotated[
    list[str] | None,
    typer.Option(
        "--tables", metavar="GAME=FILE", help="A TOML file of changes to a game's tables. Repeatable."
    ),
]
Preview = Annotated[bool, typer.Option("--preview", help="Show what it would do, and change nothing.")]


@app.command(
    epilog=examples("new", "new --book book.txt --stock party.csv", "new --crafter Ash --must-learn")
)
def new(
    book: Books = None,
    stock: Stocks = None,
    blank_count: BlankCount = None,
    columns: Columns = None,
    crafter: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A crafter, besides the owners in the stock. Repeatable."),
    ] = None,
    must_learn: Annotated[bool, typer.Option("--must-learn", help="Formulas must be learnt.")] = False,
    house_rule: HouseRule = None,
    tables: GameTables = None,
    preview: Preview = False,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Start a campaign: one file for the book, the bags and the saved portents."""
    request = New.of(
        book=book,
        stock=stock,
        crafters=crafter,
        must_learn=must_learn,
        house_rules=house_rule,
        tables=tables,
        blank_count=blank_count,
        columns=columns,
        preview=preview,
    )
    started = open_campaign(campaign, gm=gm).settings.new(request)
    show(started, lambda: changed_report(started), as_json)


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
    columns: Columns = None,
    must_learn: Annotated[
        bool | None, typer.Option("--must-learn/--know-all", help="Whether formulas must be learnt.")
    ] = None,
    house_rule: HouseRule = None,
    tables: GameTables = None,
    preview: Preview = False,
    yes: Yes = False,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Replace the campaign's book, or change its house rules or tables. With no options, show them."""
    settings = open_campaign(campaign, gm=gm).settings
    request = Update.of(
        book=book,
        must_learn=must_learn,
        house_rules=house_rule,
        tables=tables,
        columns=columns,
        preview=preview,
    )
    if request.is_empty:
        summary = settings.summary()
        show(summary, lambda: summary_report(summary), as_json)
        return
    if book and not preview and may_ask(yes, as_json):
        shown = settings.update(request.model_copy(update={"preview": True}))
        if shown.digest:
            terminal.preview(changed_report(shown))
            if not confirm("Replace the whole book? (craftwise book add only adds to it)", default=False):
                terminal.note("Nothing was changed.")
                return
        request = request.model_copy(update={"shown": shown.digest})
    changed = settings.update(request)
    show(changed, lambda: changed_report(changed), as_json)
