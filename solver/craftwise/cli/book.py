"""`craftwise book`: the campaign's book, shown and edited in play."""

from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from craftwise.api import book_reports
from craftwise.api.book import CampaignBook, Edited
from craftwise.api.resolve import open_campaign
from craftwise.cli.options import Campaign, Gm, Json, examples
from craftwise.cli.terminal import show

app = typer.Typer(name="book", help="Show and edit the campaign's book.", no_args_is_help=True)

Lines = Annotated[list[str], typer.Argument(metavar="LINE...", help="In the book's notation.")]
Items = Annotated[list[str], typer.Argument(metavar="ITEM...")]
Preview = Annotated[
    bool,
    typer.Option("--preview", help="Change nothing: show what it would do, and what could then be made."),
]


def _book(campaign: Path | None, gm: bool) -> CampaignBook:
    return open_campaign(campaign, gm=gm).book


def _edit(edit: Callable[..., Edited], *what: Any, preview: bool, as_json: bool) -> None:
    edited = edit(*what, preview=preview, outlook=preview)
    show(edited, lambda: book_reports.edited_report(edited), as_json)


@app.command("show", epilog=examples("book show", "book show Ruby", "book show --search oak"))
def show_book(
    item: Annotated[
        str | None, typer.Argument(metavar="[ITEM]", help="What makes it, what it goes into, who holds it.")
    ] = None,
    search: Annotated[str, typer.Option(metavar="TEXT", help="Only names with this in them.")] = "",
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """The whole book, or one item's page."""
    if item is None:
        contents = _book(campaign, gm).show(search)
        show(contents, lambda: book_reports.contents_report(contents), as_json)
    else:
        page = _book(campaign, gm).page(item)
        show(page, lambda: book_reports.page_report(page), as_json)


@app.command(
    epilog=examples(
        'book add "Sea Glass [2 Water], note: Glows near ships"',
        'book add "Lure: [3 Water, 1 Metal], Capacity 3, Core Sea Glass"',
        'book add "Oak Log -> Oak Rod x3"',
    )
)
def add(
    lines: Lines, preview: Preview = False, gm: Gm = False, campaign: Campaign = None, as_json: Json = False
) -> None:
    """Add materials, formulas, breakdowns, recipes or groups."""
    _edit(_book(campaign, gm).add, lines, preview=preview, as_json=as_json)


@app.command("set", epilog=examples('book set "Ruby [4 Earth]"', 'book set "Ruby, cost 12"'))
def set_lines(
    lines: Annotated[
        list[str] | None, typer.Argument(metavar="LINE...", help="In the book's notation.")
    ] = None,
    instead_of: Annotated[
        list[str] | None,
        typer.Option(metavar="ITEM", help="Also drop all else that the book says of this item. Repeatable."),
    ] = None,
    preview: Preview = False,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Replace an item's elements, formula, parts, cost, note or recipes."""
    _edit(_book(campaign, gm).set, lines, instead_of, preview=preview, as_json=as_json)


@app.command(epilog=examples('book rename Ruby "Fire Opal"'))
def rename(
    old: Annotated[str, typer.Argument(metavar="OLD")],
    new: Annotated[str, typer.Argument(metavar="NEW")],
    preview: Preview = False,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Rename an item or a group. Pieces, portents, learning and recipes follow."""
    _edit(_book(campaign, gm).rename, old, new, preview=preview, as_json=as_json)


def _marking(name: str, summary: str) -> None:
    @app.command(name, help=summary, epilog=examples(f"book {name} Tent"))
    def mark(
        items: Items,
        preview: Preview = False,
        gm: Gm = False,
        campaign: Campaign = None,
        as_json: Json = False,
    ) -> None:
        _edit(getattr(_book(campaign, gm), name), items, preview=preview, as_json=as_json)


_marking("retire", "Stop an item being made or advised. Its pieces stay.")
_marking("restore", "Bring back a retired item.")
_marking("hide", "Keep an item from the players, until it is revealed or found.")
_marking("reveal", "Show the players a hidden item, or identify one that they hold.")


@app.command(epilog=examples("book export book.txt", "book export book.xlsx --gm"))
def export(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Ending in .txt, .csv or .xlsx.")],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Write the book as notation or a sheet, which reads back the same."""
    exported = _book(campaign, gm).export(file, overwrite)
    show(exported, lambda: book_reports.export_report(exported), as_json)
