"""The `craftwise` command. It loads only the module of the command that was typed."""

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
    "campaign": ("new", "update", "crafter", "learn", "log", "undo"),
    "stock": ("stock",),
    "craft": ("craft", "break", "give", "portents"),
    "dice": ("dice",),
    "artifact": ("artifact",),
    "overseer": ("overseer",),
    "wod": ("wod",),
    "stages": ("stages",),
    "project": ("project",),
    "serve": ("serve",),
}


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


def main(args: list[str] | None = None) -> None:
    args = sys.argv[1:] if args is None else args
    try:
        with ProgressBar() as bar, progress.watched(bar):
            build_app(args[0] if args else None)(args, prog_name="craftwise")
    except TurnedDown as error:
        complain(str(error), as_json="--json" in args)
        sys.exit(2 if isinstance(error, BadInput) else 1)
