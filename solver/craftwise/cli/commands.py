"""The frame of every command: its options become the fields of a request, and its answer is drawn.

app = CampaignCommands()

@app.add(PIECES, option("--to NAME", "Who gets them."), examples=["give Ruby --to Bo"])
def give(run: Run, **asked: Any) -> None:
    run.show_done(run.campaign.stock.give(**asked))
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from inspect import Parameter, Signature
from typing import TYPE_CHECKING, Any, TypeVar

import typer

from craftwise.cli import terminal
from craftwise.cli.options import CAMPAIGN, GM, JSON, Format
from craftwise.cli.parsing import Command
from craftwise.errors import BadInput

if TYPE_CHECKING:
    from pydantic import BaseModel

    from craftwise.api.campaign import Campaign
    from craftwise.campaign.answers import Done
    from craftwise.report import Block

Answer = TypeVar("Answer", bound="BaseModel")


class Run:
    """One run of a command. It takes for itself the options that are no part of a request."""

    campaign: Campaign
    """Only in `CampaignCommands`."""

    def __init__(self, asked: dict[str, Any]) -> None:
        self.as_json: bool = asked.pop("as_json", False)
        self.format: Format = asked.pop("format", Format.TEXT)
        self.draws_a_graph = self.format in (Format.MERMAID, Format.DOT) and not self.as_json
        self.asks = not (asked.pop("yes", False) or self.as_json) and terminal.someone_is_typing()
        """Whether someone is there to be asked first."""

    def show(self, answer: Answer, report: Callable[[Answer], Iterable[Block]]) -> None:
        """Print `answer` as one JSON object, or else the blocks that `report` makes of it."""
        if self.as_json:
            terminal.write_json(answer.model_dump(mode="json", by_alias=True))
        elif self.format is Format.TEXT:
            terminal.write(terminal.laid_out(report(answer)))
        else:
            from craftwise.cli.formats import formatted

            terminal.write(formatted(report(answer), self.format))

    def show_done(self, done: Done) -> None:
        from craftwise.api.reports import done_report

        self.show(done, done_report)


class Commands(typer.Typer):
    """Some commands, under the group's `name` if they have one. All of them take the `shared` options."""

    def __init__(
        self, name: str | None = None, help: str | None = None, shared: Sequence[Parameter] = ()
    ) -> None:
        super().__init__(name=name, help=help, no_args_is_help=True)
        self._shared = shared

    def add(self, *options: Parameter, examples: Sequence[str]) -> Callable[[Callable[..., None]], None]:
        """The command is named after its function, less any underscore at the end, as in `list_`."""

        def register(function: Callable[..., None]) -> None:
            def command(**given: Any) -> None:
                asked = {field: value for field, value in given.items() if value is not None}
                function(self._begin(asked), **asked)

            command.__signature__ = Signature([*options, *self._shared, JSON])  # type: ignore[attr-defined]
            # A line of \b keeps the lines after it from being wrapped into one.
            epilog = "\n".join(["\b", "Examples:", *(f"  craftwise {each}" for each in examples)])
            self.command(function.__name__.rstrip("_"), cls=Command, help=function.__doc__, epilog=epilog)(
                command
            )

        return register

    def _begin(self, asked: dict[str, Any]) -> Run:
        return Run(asked)


class CampaignCommands(Commands):
    """Commands that read or change `run.campaign`, which has any `--seed` for its dice."""

    def __init__(self, name: str | None = None, help: str | None = None) -> None:
        super().__init__(name, help, (CAMPAIGN, GM))

    def _begin(self, asked: dict[str, Any]) -> Run:
        from craftwise.api.resolve import open_campaign

        # A script's unset variable must not turn "Ash's bag" into "every bag".
        if blank := [field for field, value in asked.items() if isinstance(value, str) and not value.strip()]:
            raise BadInput(f"the {blank[0]} that was given is blank", tip="give one, or leave the option out")
        run = Run(asked)
        run.campaign = open_campaign(
            asked.pop("campaign", None), asked.pop("seed", None), asked.pop("gm", False)
        )
        return run
