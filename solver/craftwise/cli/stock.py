"""`craftwise stock`: the bags."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import Yes, may_ask, show_done
from craftwise.cli.bench import BlankCount, Columns
from craftwise.cli.options import Campaign, Gm, Json, examples
from craftwise.cli.terminal import confirm, note, show
from craftwise.errors import BadInput
from craftwise.report import Line

if TYPE_CHECKING:
    from craftwise.api.loot import Imported

app = typer.Typer(name="stock", help="What the party holds.")

Bag = Annotated[
    str | None,
    typer.Option("--crafter", "--owner", metavar="NAME", help='Whose bag; "party" is the shared one.'),
]


def with_counts(typed: list[str]) -> list[str]:
    """A count typed as a word of its own goes with the item beside it: `Ruby 2`, or `2 Ruby`."""
    is_count = [bool(re.fullmatch("[x×]?[1-9][0-9]*[x×]?", word)) for word in typed]
    step = 1 if is_count[:1] == [True] else -1
    pieces = dict(enumerate(typed))
    for at in range(len(typed)):
        if is_count[at] and 0 <= at + step < len(typed) and not is_count[at + step]:
            pieces[at + step] += f" x{pieces.pop(at).strip('x×')}"
    return list(pieces.values())


Pieces = Annotated[
    list[str], typer.Argument(metavar="ITEM...", help='Such as "Iron Ingot x3".', callback=with_counts)
]
Soulbound = Annotated[bool, typer.Option("--soulbound", help="The Soulbound pieces.")]


def _take_in(take: Callable[..., Imported], asks: bool, as_json: bool) -> Imported:
    """On a terminal, a name that is one slip from a known one is offered for correction first."""
    corrections = {
        typed: meant if confirm(f'"{typed}" is new. Did you mean "{meant}"?') else typed
        for typed, meant in (take(preview=True).slips.items() if asks else ())
    }
    imported = take(corrections=corrections)
    show(imported, lambda: reports.import_report(imported), as_json)
    return imported


@app.command("list", epilog=examples("stock list", "stock list --crafter Ash"))
def list_stock(owner: Bag = None, campaign: Campaign = None, gm: Gm = False, as_json: Json = False) -> None:
    """Show the bags."""
    answer = open_campaign(campaign, gm=gm).stock.list(owner)
    show(answer, lambda: reports.stock_report(answer), as_json)


@app.command(epilog=examples('stock add "Iron Ingot x3" Ruby', 'stock add "Odd Gem [3 Earth]" --crafter Ash'))
def add(
    pieces: Pieces,
    owner: Bag = None,
    yes: Yes = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Add loot. With several crafters and none named, it goes into the party's bag."""
    _take_in(partial(open_campaign(campaign, gm=gm).loot.add, pieces, owner), may_ask(yes, as_json), as_json)


@app.command(epilog=examples('stock remove "Iron Ingot x2"'))
def remove(
    pieces: Pieces,
    owner: Bag = None,
    soulbound: Soulbound = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Remove what was lost, sold or used up."""
    show_done(open_campaign(campaign, gm=gm).stock.remove(pieces, owner, soulbound or None), as_json)


@app.command("set", epilog=examples('stock set "Iron Ingot" 7', "stock set Ruby --keep 1"))
def set_count(
    item: Annotated[str, typer.Argument(metavar="ITEM", help="The item's name.")],
    count: Annotated[int | None, typer.Argument(metavar="[COUNT]", help="How many are held.")] = None,
    keep: Annotated[str | None, typer.Option(metavar="N|all", help="How many no answer may touch.")] = None,
    soulbound: Soulbound = False,
    owner: Bag = None,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Set a count, or how many to keep."""
    show_done(
        open_campaign(campaign, gm=gm).stock.set(item, count, keep=keep, owner=owner, soulbound=soulbound),
        as_json,
    )


@app.command(
    "import", epilog=examples("stock import loot.csv --add", "stock import bags.xlsx --replace --preview")
)
def import_stock(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Lists or sheets.")],
    adding: Annotated[bool, typer.Option("--add", help="It is loot: add it to what is held.")] = False,
    setting: Annotated[bool, typer.Option("--set", help="It gives new counts for its items.")] = False,
    replacing: Annotated[
        bool, typer.Option("--replace", help="It is the whole stock, or one bag's with --crafter.")
    ] = False,
    preview: Annotated[bool, typer.Option("--preview", help="Only show what would change.")] = False,
    blank_count: BlankCount = None,
    columns: Columns = None,
    owner: Bag = None,
    yes: Yes = False,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Read pieces from files. If the party holds some of the items already, say what the file is."""
    if adding + setting + replacing > 1:
        raise BadInput("give only one of --add, --set and --replace")
    mode = "add" if adding else "set" if setting else "replace" if replacing else None
    loot = open_campaign(campaign, gm=gm).loot
    take = partial(loot.bring_in, files, mode, blank_count, columns, owner=owner, preview=preview)
    imported = _take_in(take, may_ask(yes or preview, as_json), as_json)
    if imported.already_held and not (imported.changes or mode):
        note("To add them again, give --add.")


@app.command(epilog=examples("stock export bags.xlsx", "stock export ash.csv --crafter Ash"))
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .csv or .xlsx file.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    owner: Bag = None,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Write the stock as a sheet that imports back the same."""
    exported = open_campaign(campaign, gm=gm).stock.export(file, owner, overwrite=overwrite)
    show(exported, lambda: [Line(f"Wrote {file}.", "good")], as_json)
