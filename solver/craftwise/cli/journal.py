"""The journal, and taking actions back."""

from typing import Annotated

import typer

from craftwise.api import reports
from craftwise.api.resolve import open_campaign
from craftwise.cli.acting import show_done
from craftwise.cli.options import Campaign, Gm, Json, examples
from craftwise.cli.terminal import show

app = typer.Typer()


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
