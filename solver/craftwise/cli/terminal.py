"""Writing to the terminal: answers on standard output; notes, errors and progress on standard error."""

from __future__ import annotations

import io
import json
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, ClassVar, TextIO

import typer

from craftwise.cli.styles import printable, styled

if TYPE_CHECKING:
    from rich.progress import Progress

    from craftwise.report import Block

_PLAIN_SIGNS = str.maketrans("█▉▊▋▌▍▎▏·│├└─–−×’", "#####|||.||`---x'") | str.maketrans(
    {"→": "->", "≥": ">=", "…": "..."}
)


def write_utf8_when_redirected() -> None:
    """A file or a pipe gets UTF-8, whatever the locale; only a terminal's own encoding is obeyed."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and not stream.isatty():
            stream.reconfigure(encoding="utf-8", errors="replace")


def someone_is_typing() -> bool:
    return _is_terminal(sys.stdin)


def _is_terminal(stream: TextIO | None) -> bool:
    """A stream that was closed when the command began is None."""
    return stream is not None and stream.isatty()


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


def write_json(data: object) -> None:
    write(json.dumps(data))


def note(*lines: str) -> None:
    for line in lines:
        write(styled(line, "quiet"), err=True)


def complain(message: str, *, as_json: bool = False) -> None:
    write(styled(f"Error: {message}", "bad"), err=True)
    if as_json:
        write_json({"error": message})


def preview(blocks: Iterable[Block]) -> None:
    """What the user is about to be asked about. It reaches their eyes even if the output is piped."""
    write(laid_out(blocks), err=not _is_terminal(sys.stdout))


def laid_out(blocks: Iterable[Block]) -> str:
    from craftwise.cli.layout import lay_out

    return "\n".join(lay_out(blocks))


def confirm(question: str, *, default: bool = True) -> bool:
    with _asking():
        return typer.confirm(printable(question), default=default, err=True)


def prompt(question: str, *, default: str | None = None) -> str:
    with _asking():
        return str(typer.prompt(printable(question), default=default, show_default=bool(default), err=True))


@contextmanager
def _asking() -> Iterator[None]:
    """Typer turns Ctrl-C at a question into an `Abort`, whose exit code would be a refusal's."""
    ProgressBar.clear()
    try:
        yield
    except typer.Abort as abort:
        raise abort.__context__ if isinstance(abort.__context__, KeyboardInterrupt) else abort from None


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
        if time.monotonic() - self._started < self._PATIENCE or not _is_terminal(sys.stderr):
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
