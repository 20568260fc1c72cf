"""`craftwise book`: the campaign's book, shown and edited in play."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from craftwise.api import book_reports
from craftwise.api.book import Edited
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import OVERWRITE, argument, flag, option

app = CampaignCommands("book", "Show and edit the campaign's book.")
ITEMS = argument("ITEM...", kind=list[str], field="items")
PREVIEW = flag("--preview", "Change nothing: show what it would do, and what could then be made.")


def _edit(run: Run, edit: Callable[..., Edited], asked: dict[str, Any]) -> None:
    run.show(edit(**asked, outlook="preview" in asked), book_reports.edited_report)


@app.add(
    argument("[ITEM]", "What makes it, what it goes into, who holds it."),
    option("--search TEXT", "Only names with this in them."),
    examples=["book show", "book show Ruby", "book show --search oak"],
)
def show(run: Run, item: str | None = None, search: str = "") -> None:
    """The whole book, or one item's page."""
    if item is None:
        run.show(run.campaign.book.show(search), book_reports.contents_report)
    else:
        run.show(run.campaign.book.page(item), book_reports.page_report)


@app.add(
    argument("LINE...", "In the book's notation.", list[str], "lines"),
    PREVIEW,
    examples=[
        'book add "Sea Glass [2 Water], note: Glows near ships"',
        'book add "Lure: [3 Water, 1 Metal], Capacity 3, Core Sea Glass"',
        'book add "Oak Log -> Oak Rod x3"',
    ],
)
def add(run: Run, **asked: Any) -> None:
    """Add materials, formulas, breakdowns, recipes or groups."""
    _edit(run, run.campaign.book.add, asked)


@app.add(
    argument("[LINE...]", "In the book's notation.", list[str], "lines"),
    option("--instead-of ITEM", "Also drop all else that the book says of this item. Repeatable.", list[str]),
    PREVIEW,
    examples=['book set "Ruby [4 Earth]"', 'book set "Ruby, cost 12"'],
)
def set_(run: Run, **asked: Any) -> None:
    """Replace an item's elements, formula, parts, cost, note or recipes."""
    _edit(run, run.campaign.book.set, asked)


@app.add(argument("OLD"), argument("NEW"), PREVIEW, examples=['book rename Ruby "Fire Opal"'])
def rename(run: Run, **asked: Any) -> None:
    """Rename an item or a group. Pieces, portents, learning and recipes follow."""
    _edit(run, run.campaign.book.rename, asked)


@app.add(ITEMS, PREVIEW, examples=["book retire Tent"])
def retire(run: Run, **asked: Any) -> None:
    """Stop an item being made or advised. Its pieces stay."""
    _edit(run, run.campaign.book.retire, asked)


@app.add(ITEMS, PREVIEW, examples=["book restore Tent"])
def restore(run: Run, **asked: Any) -> None:
    """Bring back a retired item."""
    _edit(run, run.campaign.book.restore, asked)


@app.add(ITEMS, PREVIEW, examples=["book hide Tent"])
def hide(run: Run, **asked: Any) -> None:
    """Keep an item from the players, until it is revealed or found."""
    _edit(run, run.campaign.book.hide, asked)


@app.add(ITEMS, PREVIEW, examples=["book reveal Tent"])
def reveal(run: Run, **asked: Any) -> None:
    """Show the players a hidden item, or identify one that they hold."""
    _edit(run, run.campaign.book.reveal, asked)


@app.add(
    argument("FILE", "Ending in .txt, .csv or .xlsx.", Path),
    OVERWRITE,
    examples=["book export book.txt", "book export book.xlsx --gm"],
)
def export(run: Run, **asked: Any) -> None:
    """Write the book as notation or a sheet, which reads back the same."""
    run.show(run.campaign.book.export(**asked), book_reports.export_report)
