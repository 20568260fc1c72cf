"""The `craftwise` command. It loads only the module of the command that was typed."""

import re
import sys
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from craftwise import progress
from craftwise.cli.terminal import ProgressBar, complain, write_utf8_when_redirected
from craftwise.errors import BadInput, TurnedDown

# The commands by task, each with its module. A module's `app` has its commands, or is a named group of them.
TASKS = {
    "Ask what can be made": {"can": "alchemy", "solve": "alchemy", "odds": "alchemy", "plan": "plan"},
    "Play at the table": {
        "serve": "serve",
        "stock": "stock",
        **dict.fromkeys(("roll", "craft", "break", "give", "portents"), "craft"),
        "trade": "shop",
        **dict.fromkeys(("log", "undo", "redo"), "journal"),
    },
    "Run a campaign": {
        **dict.fromkeys(("new", "update"), "campaign"),
        "book": "book",
        "shop": "shop",
        "check": "alchemy",
        "sample": "sample",
        **dict.fromkeys(("crafter", "learn", "unlearn"), "crafter"),
    },
    "Plan and track the dice games": {
        name: name for name in ("artifact", "overseer", "wod", "stages", "project", "dice")
    },
}
MODULES = {command: module for commands in TASKS.values() for command, module in commands.items()}
_BARE = {"stock": "list", "crafter": "list", "project": "list", "shop": "list", "book": "show"}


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


class Craftwise(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        _refuse_undecoded(args)
        return super().parse_args(ctx, _in_order(args))

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for task, names in TASKS.items():
            commands = [(name, self.commands[name]) for name in names if name in self.commands]
            with formatter.section(task):
                formatter.write_dl(
                    [(name, (command.help or "").split("\n")[0]) for name, command in commands]
                )


def build_app(command: str | None = None) -> typer.Typer:
    """The app with `command` in it or, for help and for a slip, with every command."""
    app = typer.Typer(
        cls=Craftwise,
        callback=_craftwise,
        no_args_is_help=True,
        add_completion=command not in MODULES,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )
    modules = [MODULES[command]] if command in MODULES else dict.fromkeys(MODULES.values())
    for module in () if command == "--version" else modules:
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
    if len(words) == 1 and words[0] in _BARE and not {"-h", "--help"} & set(rest):
        words.append(_BARE[words[0]])
    return words + early + rest


def _refuse_undecoded(args: list[str]) -> None:
    """Python hands over bytes that the locale cannot decode as lone surrogates, which nothing can store."""
    for arg in args:
        if re.search("[\udc80-\udcff]", arg):
            raise BadInput(f'"{arg}" is not text in this terminal\'s encoding', tip="use a UTF-8 locale")


def main(args: list[str] | None = None) -> None:
    """With no `args` typer reads them itself, and on Windows expands `*.csv` and `~` as a shell would."""
    words = _in_order(sys.argv[1:] if args is None else args)
    write_utf8_when_redirected()
    try:
        with ProgressBar() as bar, progress.watched(bar):
            build_app(words[0] if words else None)(args, prog_name="craftwise")
    except TurnedDown as error:
        complain(str(error), as_json="--json" in words)
        sys.exit(2 if isinstance(error, BadInput) else 1)
    except OSError as error:
        complain(f"{error.filename or 'a file'}: {error.strerror}", as_json="--json" in words)
        sys.exit(2)
