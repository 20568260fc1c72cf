"""`craftwise stock`: the bags."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from craftwise.api import reports
from craftwise.cli import options as o
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import argument, flag, option
from craftwise.cli.terminal import confirm, note
from craftwise.errors import BadInput
from craftwise.report import Line

if TYPE_CHECKING:
    from craftwise.api.loot import Imported

app = CampaignCommands("stock", "What the party holds.")
BAG = option("--crafter --owner NAME", 'Whose bag; "party" is the shared one.', field="owner")
MODES = (
    flag("--add", "It is loot: add it to what is held."),
    flag("--set", "It gives new counts for its items."),
    flag("--replace", "It is the whole stock, or one bag's with --crafter."),
)


def _take_in(run: Run, take: Callable[..., Imported], asks: bool) -> Imported:
    """On a terminal, a name that is one slip from a known one is offered for correction first."""
    corrections = {
        typed: meant if confirm(f'"{typed}" is new. Did you mean "{meant}"?') else typed
        for typed, meant in (take(preview=True).slips.items() if asks else ())
    }
    run.show(imported := take(corrections=corrections), reports.import_report)
    return imported


@app.add(BAG, examples=["stock list", "stock list --crafter Ash"])
def list_(run: Run, owner: str | None = None) -> None:
    """Show the bags."""
    run.show(run.campaign.stock.list(owner), reports.stock_report)


@app.add(
    o.PIECES,
    BAG,
    o.YES,
    examples=['stock add "Iron Ingot x3" Ruby', 'stock add "Odd Gem [3 Earth]" --crafter Ash'],
)
def add(run: Run, pieces: list[str], owner: str | None = None) -> None:
    """Add loot. With several crafters and none named, it goes into the party's bag."""
    _take_in(run, partial(run.campaign.loot.add, pieces, owner), run.asks)


@app.add(o.PIECES, BAG, o.SOULBOUND, examples=['stock remove "Iron Ingot x2"'])
def remove(run: Run, **asked: Any) -> None:
    """Remove what was lost, sold or used up."""
    run.show_done(run.campaign.stock.remove(**asked))


@app.add(
    argument("ITEM", "The item's name."),
    argument("[COUNT]", "How many are held.", int),
    option("--keep N|all", "How many no answer may touch."),
    o.SOULBOUND,
    BAG,
    examples=['stock set "Iron Ingot" 7', "stock set Ruby --keep 1"],
)
def set_(run: Run, **asked: Any) -> None:
    """Set a count, or how many to keep."""
    run.show_done(run.campaign.stock.set(**asked))


@app.add(
    argument("FILE...", "Lists or sheets.", list[Path], "files"),
    *MODES,
    o.PREVIEW,
    o.BLANK_COUNT,
    o.COLUMNS,
    BAG,
    o.YES,
    examples=["stock import loot.csv --add", "stock import bags.xlsx --replace --preview"],
)
def import_(run: Run, **asked: Any) -> None:
    """Read pieces from files. If the party holds some of the items already, say what the file is."""
    mode, *others = [each.name for each in MODES if asked.pop(each.name, False)] or [""]
    if others:
        raise BadInput("give only one of --add, --set and --replace")
    take = partial(run.campaign.loot.bring_in, mode=mode or None, **asked)
    imported = _take_in(run, take, run.asks and "preview" not in asked)
    if imported.already_held and not (imported.changes or mode):
        note("To add them again, give --add.")


@app.add(
    argument("FILE", "A .csv or .xlsx file.", Path),
    o.OVERWRITE,
    BAG,
    examples=["stock export bags.xlsx", "stock export ash.csv --crafter Ash"],
)
def export(run: Run, **asked: Any) -> None:
    """Write the stock as a sheet that imports back the same."""
    run.show(run.campaign.stock.export(**asked), lambda exported: [Line(f"Wrote {exported.file}.", "good")])
