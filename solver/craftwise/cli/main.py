"""The `craftwise` command. It loads only the module of the command that was typed."""

import re
import sys
from importlib import import_module
from typing import Annotated

import typer

from craftwise import progress
from craftwise.cli.terminal import ProgressBar, complain
from craftwise.errors import BadInput, TurnedDown

# Each module has a `typer.Typer` called `app`: unnamed for top-level commands, named for a group.
MODULES = {
    "alchemy": ("can", "solve", "odds"),
    "check": ("check",),
    "plan": ("plan",),
    "campaign": ("new", "update"),
    "crafter": ("crafter", "learn", "unlearn"),
    "journal": ("log", "undo", "redo"),
    "stock": ("stock",),
    "craft": ("roll", "craft", "break", "give", "portents"),
    "dice": ("dice",),
    "artifact": ("artifact",),
    "overseer": ("overseer",),
    "wod": ("wod",),
    "stages": ("stages",),
    "project": ("project",),
    "serve": ("serve",),
}
_LISTING = ("stock", "crafter", "project")


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"craftwise {version('craftwise')}")
        raise typer.Exit


def _craftwise(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A crafting solver for tabletop role-playing games. Start with: craftwise can"""


def build_app(command: str | None = None) -> typer.Typer:
    """The app with `command` in it or, for help and for a slip, with every command."""
    app = typer.Typer(
        callback=_craftwise,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    wanted = [module for module, commands in MODULES.items() if command in commands]
    for module in wanted if wanted or command == "--version" else MODULES:
        app.add_typer(import_module(f"craftwise.cli.{module}").app)
    return app


def _in_order(args: list[str]) -> list[str]:
    """`--campaign` and `--json` may come before the command's words, and a bare group lists what it has."""
    words: list[str] = []
    early: list[str] = []
    rest = list(args)
    while rest:
        if rest[0] == "--campaign" and len(rest) > 1:
            early += [rest.pop(0), rest.pop(0)]
        elif rest[0] == "--json" or rest[0].startswith("--campaign="):
            early.append(rest.pop(0))
        elif not rest[0].startswith("-"):
            words.append(rest.pop(0))
        else:
            break
    if len(words) == 1 and words[0] in _LISTING and not {"-h", "--help"} & set(rest):
        words.append("list")
    return words + early + rest


def _refuse_undecoded(args: list[str]) -> None:
    """Python hands over bytes that the locale cannot decode as lone surrogates, which nothing can store."""
    for arg in args:
        if re.search("[\udc80-\udcff]", arg):
            raise BadInput(f'"{arg}" is not text in this terminal\'s encoding', tip="use a UTF-8 locale")


def main(args: list[str] | None = None) -> None:
    args = _in_order(sys.argv[1:] if args is None else args)
    try:
        _refuse_undecoded(args)
        with ProgressBar() as bar, progress.watched(bar):
            build_app(args[0] if args else None)(args, prog_name="craftwise")
    except TurnedDown as error:
        complain(str(error), as_json="--json" in args)
        sys.exit(2 if isinstance(error, BadInput) else 1)
