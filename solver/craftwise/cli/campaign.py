"""Starting and running a campaign: new, update, crafter, learn, log and undo."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from craftwise.campaign import DEFAULT_FILE, reports
from craftwise.campaign.answers import Done
from craftwise.campaign.campaign import Campaign as CampaignAt
from craftwise.cli.bench import BlankCount, Books, Feat, Stocks
from craftwise.cli.options import Campaign, HouseRule, Json, examples
from craftwise.cli.terminal import printable, show
from craftwise.errors import BadInput
from craftwise.files.text import Source
from craftwise.house_rules import read_settings

app = typer.Typer()
crafter_app = typer.Typer(name="crafter", help="The party's crafters and their feats.")
app.add_typer(crafter_app)

Who = Annotated[
    str | None, typer.Option("--crafter", metavar="NAME", help="Who acts, if the party has several crafters.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Gm = Annotated[bool, typer.Option("--gm", help="Show what is hidden from the players.")]
GameTables = Annotated[
    list[str] | None,
    typer.Option(
        "--tables", metavar="GAME=FILE", help="A TOML file of changes to a game's tables. Repeatable."
    ),
]
Named = Annotated[str, typer.Argument(metavar="NAME", help="The crafter.")]


def open_campaign(path: Path | None, seed: int | None = None) -> CampaignAt:
    return CampaignAt(path or DEFAULT_FILE, seed=seed)


def show_done(done: Done, as_json: bool) -> None:
    show(done, lambda: reports.done_report(done), as_json)


def may_ask(yes: bool, as_json: bool) -> bool:
    return not yes and not as_json and sys.stdin.isatty() and sys.stdout.isatty()


def agreed(question: str, yes: bool, as_json: bool) -> bool:
    """Asks only on a terminal."""
    return not may_ask(yes, as_json) or typer.confirm(printable(question), default=True)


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


@crafter_app.command("list", epilog=examples("crafter list"))
def list_crafters(campaign: Campaign = None, as_json: Json = False) -> None:
    """Everyone, with their feats and formulas."""
    roster = open_campaign(campaign).crafters.list()
    show(roster, lambda: reports.roster_report(roster), as_json)


@crafter_app.command(epilog=examples("crafter add Ash", 'crafter add Bo --feat "+1 Metal"'))
def add(name: Named, feat: Feat = None, campaign: Campaign = None, as_json: Json = False) -> None:
    """Add a crafter."""
    show_done(open_campaign(campaign).crafters.add(name, feat or ()), as_json)


@crafter_app.command(epilog=examples("crafter remove Ash"))
def remove(name: Named, campaign: Campaign = None, as_json: Json = False) -> None:
    """Remove a crafter whose bag is empty."""
    show_done(open_campaign(campaign).crafters.remove(name), as_json)


@crafter_app.command(
    epilog=examples('crafter feat "+1 Metal" --crafter Ash', 'crafter feat "+1 Metal" --remove')
)
def feat(
    feats: Annotated[
        list[str], typer.Argument(metavar="FEAT...", help='Such as "+1 Metal" or "+1 Capacity for Wood".')
    ],
    crafter: Who = None,
    take_away: Annotated[bool, typer.Option("--remove", help="Take the feat away.")] = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Give a crafter a feat."""
    show_done(open_campaign(campaign).crafters.feat(feats, crafter=crafter, remove=take_away), as_json)


@app.command(epilog=examples("learn Shovel --crafter Ash", 'learn Shovel "Ruby Ring" --everyone'))
def learn(
    formulas: Annotated[list[str], typer.Argument(metavar="FORMULA...", help="What is learnt.")],
    crafter: Who = None,
    everyone: Annotated[bool, typer.Option("--everyone", help="The whole party learns it.")] = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Learn formulas, in a campaign where they must be learnt."""
    show_done(open_campaign(campaign).crafters.learn(formulas, crafter=crafter, everyone=everyone), as_json)


@app.command(epilog=examples("log", "log --last 100", "log --all --json"))
def log(
    last: Annotated[int, typer.Option(metavar="N", min=1, help="How many entries to show.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="Show every entry, in full.")] = False,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """The journal: every action, with the dice of every roll."""
    answer = open_campaign(campaign).journal.log(None if everything else last, gm=gm)
    show(answer, lambda: reports.log_report(answer, everything), as_json)


@app.command(epilog=examples("undo", "undo 12"))
def undo(
    entry: Annotated[
        int | None, typer.Argument(metavar="[ENTRY]", help="Undo only if this entry is the last action.")
    ] = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Take back the last action. Dice that Craftwise rolled stay saved."""
    show_done(open_campaign(campaign).journal.undo(entry), as_json)
