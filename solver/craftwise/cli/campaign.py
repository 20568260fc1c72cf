"""Starting a campaign, and changing its whole book, house rules and tables."""

from pathlib import Path
from typing import Any

from craftwise.api.book_reports import changed_report
from craftwise.api.reports import summary_report
from craftwise.api.settings import Update
from craftwise.cli import options as o
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import flag, option
from craftwise.cli.terminal import confirm, note, preview

app = CampaignCommands()
TABLES = option("--tables GAME=FILE", "A TOML file of changes to a game's tables. Repeatable.", list[str])


@app.add(
    o.BOOK,
    o.STOCK,
    o.BLANK_COUNT,
    o.COLUMNS,
    option(
        "--crafter NAME", "A crafter, besides the owners in the stock. Repeatable.", list[str], "crafters"
    ),
    flag("--must-learn", "Formulas must be learnt."),
    o.HOUSE_RULES,
    TABLES,
    o.PREVIEW,
    examples=["new", "new --book book.txt --stock party.csv", "new --crafter Ash --must-learn"],
)
def new(run: Run, **asked: Any) -> None:
    """Start a campaign: one file for the book, the bags and the saved portents."""
    run.show(run.campaign.new(**asked), changed_report)


@app.add(
    option("--book FILE", "The whole new book: files or folders. Repeatable.", list[Path]),
    o.COLUMNS,
    flag("--must-learn/--know-all", "Whether formulas must be learnt.", "must_learn"),
    o.HOUSE_RULES,
    TABLES,
    o.PREVIEW,
    o.YES,
    examples=[
        "update --book book.txt",
        "update --house-rule lunar_only_445=true",
        "update --tables wod=my-charts.toml",
    ],
)
def update(run: Run, **asked: Any) -> None:
    """Replace the campaign's book, or change its house rules or tables. With no options, show them."""
    settings, request = run.campaign.settings, Update.of(**asked)
    if request.is_empty:
        run.show(settings.summary(), summary_report)
        return
    if request.book and not request.preview and run.asks:
        seen = run.campaign.journal.position()
        shown = settings.update(request.model_copy(update={"preview": True}))
        if shown.digest:
            preview(changed_report(shown))
            if not confirm("Replace the whole book? (craftwise book add only adds to it)", default=False):
                note("Nothing was changed.")
                return
        request = Update.of(**request.but(shown=shown.digest, seen=seen))
    run.show(settings.update(request), changed_report)
