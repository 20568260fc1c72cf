"""Writing to the terminal: answers on standard output; notes, errors and progress on standard error."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, ClassVar

import typer

if TYPE_CHECKING:
    from pydantic import BaseModel
    from rich.progress import Progress

    from craftwise.report import Block

# Control characters and direction overrides in a name could rewrite what the terminal shows.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_STYLES = {"good": "32", "warn": "33", "bad": "31", "quiet": "2", "strong": "1", "chart": "36"}
_PLAIN_SIGNS = str.maketrans("█▉▊▋▌▍▎▏·│├└─–−×’", "#####|||.||`---x'") | str.maketrans(
    {"→": "->", "≥": ">=", "…": "..."}
)


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)


def styled(text: str, tone: str) -> str:
    """`typer.echo` drops the colour again wherever it is not writing to a terminal."""
    if tone not in _STYLES or os.environ.get("NO_COLOR"):
        return printable(text)
    return f"\x1b[{_STYLES[tone]}m{printable(text)}\x1b[0m"


def write(text: str, *, err: bool = False) -> None:
    ProgressBar.clear()
    encoding = getattr(sys.stderr if err else sys.stdout, "encoding", None) or "utf-8"
    if not encoding.lower().startswith("utf"):
        text = text.translate(_PLAIN_SIGNS)
    try:
        typer.echo(text.encode(encoding, "replace").decode(encoding), err=err)
    except OSError as error:
        if isinstance(error, BrokenPipeError) or err:
            raise
        sys.exit(f"Error: the answer cannot be written ({error.strerror})")


def note(text: str) -> None:
    write(styled(text, "quiet"), err=True)


def complain(message: str, *, as_json: bool) -> None:
    write(styled(f"Error: {message}", "bad"), err=True)
    if as_json:
        write(json.dumps({"error": message}))


def show(answer: BaseModel, report: Callable[[], Iterable[Block]], as_json: bool) -> None:
    """Print `answer` as one JSON object, or else the blocks that `report` makes of it."""
    if as_json:
        write(json.dumps(answer.model_dump(mode="json", by_alias=True)))
    else:
        from craftwise.cli.layout import lay_out

        write("\n".join(lay_out(report())))


class ProgressBar:
    """Appears on a terminal once work has gone on for a moment, and leaves nothing behind."""

    _showing: ClassVar[Progress | None] = None
    _PATIENCE = 0.5

    def __enter__(self) -> ProgressBar:
        self._started = time.monotonic()
        return self

    def __exit__(self, *_: object) -> None:
        self.clear()

    def __call__(self, label: str, done: float, total: float | None) -> None:
        if time.monotonic() - self._started < self._PATIENCE or not sys.stderr.isatty():
            return
        if ProgressBar._showing is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

            columns = TextColumn("{task.description}", markup=False), BarColumn(), TimeElapsedColumn()
            ProgressBar._showing = Progress(*columns, console=Console(stderr=True), transient=True)
            ProgressBar._showing.add_task("", total=None)
            ProgressBar._showing.start()
        bar = ProgressBar._showing
        bar.update(bar.task_ids[0], description=printable(label), completed=done, total=total)

    @classmethod
    def clear(cls) -> None:
        if cls._showing:
            cls._showing.stop()
            cls._showing = None
