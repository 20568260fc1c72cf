"""The journal, and taking actions back."""

from typing import Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import show_done
from craftwise.cli.options import Campaign, Gm, Json, examples
from craftwise.cli.terminal import show
from craftwise.report import Line

app = typer.Typer()


@app.command(epilog=examples("log", "log --item Ruby --since yesterday", "log --all --json"))
def log(
    last: Annotated[int, typer.Option(metavar="N", min=1, help="How many entries to show.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="Show every entry, in full.")] = False,
    item: Annotated[str | None, typer.Option("--item", metavar="ITEM", help="Only about this item.")] = None,
    crafter: Annotated[str | None, typer.Option(metavar="NAME", help="Only about this crafter.")] = None,
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="From this day: 2027-03-14, today or yesterday.")
    ] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="Up to and including this day.")] = None,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """The journal: every action, with the dice of every roll."""
    journal = open_campaign(campaign, gm=gm).journal
    answer = journal.log(None if everything else last, item=item, crafter=crafter, since=since, until=until)
    show(answer, lambda: reports.log_report(answer, everything) or [Line("No entry matches.")], as_json)


@app.command(epilog=examples("undo", "undo 12", "undo --earlier 7"))
def undo(
    entry: Annotated[
        int | None, typer.Argument(metavar="[ENTRY]", help="Undo only if this entry is the last action.")
    ] = None,
    earlier: Annotated[
        int | None, typer.Option(metavar="ENTRY", help="Undo this entry, if nothing later depends on it.")
    ] = None,
    gm: Gm = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Take back the last action, or an earlier one. Dice that Craftwise rolled stay saved."""
    show_done(open_campaign(campaign, gm=gm).journal.undo(entry, earlier), as_json)


@app.command(epilog=examples("redo"))
def redo(gm: Gm = False, campaign: Campaign = None, as_json: Json = False) -> None:
    """Take back the last undo, if nothing else has been done since."""
    show_done(open_campaign(campaign, gm=gm).journal.redo(), as_json)
