"""What the commands that act share: who acts, asking first, and showing what was done."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.api import reports
from craftwise.cli.terminal import printable, show

if TYPE_CHECKING:
    from craftwise.campaign.answers import Done

Who = Annotated[
    str | None, typer.Option("--crafter", metavar="NAME", help="Who acts, if the party has several crafters.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def show_done(done: "Done", as_json: bool) -> None:
    show(done, lambda: reports.done_report(done), as_json)


def may_ask(yes: bool, as_json: bool) -> bool:
    return not yes and not as_json and sys.stdin.isatty() and sys.stdout.isatty()


def agreed(question: str, yes: bool, as_json: bool) -> bool:
    """Asks only on a terminal."""
    return not may_ask(yes, as_json) or typer.confirm(printable(question), default=True)
