"""The journal, and taking actions back."""

from typing import Any

from craftwise.api import reports
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import argument, flag, option
from craftwise.report import Line

app = CampaignCommands()


@app.add(
    option("--last N", "How many entries to show.", int, min=1),
    flag("--all", "Show every entry, in full.", "everything"),
    option("--item ITEM", "Only about this item."),
    option("--crafter NAME", "Only about this crafter."),
    option("--since DATE", "From this day: 2027-03-14, today or yesterday."),
    option("--until DATE", "Up to and including this day."),
    examples=["log", "log --item Ruby --since yesterday", "log --all --json"],
)
def log(run: Run, everything: bool = False, **asked: Any) -> None:
    """The journal: every action, with the dice of every roll."""
    answer = run.campaign.journal.log(**asked | ({"last": None} if everything else {}))
    run.show(answer, lambda log: reports.log_report(log, everything) or [Line("No entry matches.")])


@app.add(
    argument("[ENTRY]", "Undo only if this entry is the last action.", int),
    option("--earlier ENTRY", "Undo this entry, if nothing later depends on it.", int),
    examples=["undo", "undo 12", "undo --earlier 7"],
)
def undo(run: Run, **asked: Any) -> None:
    """Take back the last action, or an earlier one. Dice that Craftwise rolled stay saved."""
    run.show_done(run.campaign.journal.undo(**asked))


@app.add(examples=["redo"])
def redo(run: Run) -> None:
    """Take back the last undo, if nothing else has been done since."""
    run.show_done(run.campaign.journal.redo())
