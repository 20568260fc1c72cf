"""What the commands that act share: who acts, asking first, and showing what was done."""

from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.api import reports
from craftwise.cli.terminal import show, someone_is_typing

if TYPE_CHECKING:
    from craftwise.campaign.answers import Done

Who = Annotated[
    str | None, typer.Option("--crafter", metavar="NAME", help="Who acts, if the party has several crafters.")
]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]


def show_done(done: "Done", as_json: bool) -> None:
    show(done, lambda: reports.done_report(done), as_json)


def may_ask(yes: bool, as_json: bool) -> bool:
    return not yes and not as_json and someone_is_typing()
