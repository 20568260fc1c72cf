"""How an option is declared, and those that mean the same in every command that has them.

An option's value goes to the `field` of a request, which by default has the option's own name. One that is
not given is left out, so the request's default applies.
"""

import re
from enum import StrEnum
from inspect import Parameter
from pathlib import Path
from typing import Any

import typer


def option(
    usage: str, help: str, kind: Any = str, field: str = "", default: Any = None, **more: Any
) -> Parameter:
    """`usage` is its names and its value, as help shows them. With a `default` of `...` it is required."""
    *names, value = usage.split()
    return _parameter(
        field or names[0], kind, typer.Option(default, *names, metavar=value, help=help, **more)
    )


def flag(usage: str, help: str, field: str = "") -> Parameter:
    return _parameter(field or usage.split()[0], bool, typer.Option(None, *usage.split(), help=help))


def argument(usage: str, help: str = "", kind: Any = str, field: str = "", **more: Any) -> Parameter:
    """One in square brackets may be left out."""
    default = None if usage.endswith("]") else ...
    return _parameter(field or usage, kind, typer.Argument(default, metavar=usage, help=help, **more))


def trait(usage: str, description: str, kind: Any = int) -> Parameter:
    """An option of a dice game's question that is asked with no file."""
    return option(usage, f"With no file: {description}.", kind)


def _parameter(name: str, kind: Any, info: Any) -> Parameter:
    field = "_".join(re.findall(r"\w+", name.lower()))
    return Parameter(field, Parameter.KEYWORD_ONLY, default=info, annotation=kind | None)


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    MERMAID = "mermaid"
    DOT = "dot"


def with_counts(typed: list[str]) -> list[str]:
    """A count typed as a word of its own goes with the item beside it: `Ruby 2`, or `2 Ruby`."""
    is_count = [bool(re.fullmatch("[x×]?[1-9][0-9]*[x×]?", word)) for word in typed]
    step = 1 if is_count[:1] == [True] else -1
    pieces = dict(enumerate(typed))
    for at in range(len(typed)):
        if is_count[at] and 0 <= at + step < len(typed) and not is_count[at + step]:
            pieces[at + step] += f" x{pieces.pop(at).strip('x×')}"
    return list(pieces.values())


JSON = flag("--json", "Print the answer as one JSON object.", "as_json")
FORMAT = option("--format FORMAT", "text, markdown, mermaid or dot.", Format, case_sensitive=False)
YES = flag("--yes -y", "Do not ask first.")
CAMPAIGN = option("--campaign FILE", "The campaign file.", Path, envvar="CRAFTWISE_CAMPAIGN")
GM = flag("--gm", "Show what is hidden from the players.")
SEED = option("--seed N", "Makes the dice repeatable.", int, min=0)
TIME_LIMIT = option(
    "--time-limit SECONDS", "Search until the answer is proven, or for this long.", float, min=0
)
HOUSE_RULES = option("--house-rule NAME=VALUE", "Set a house rule. Repeatable.", list[str], "house_rules")
PREVIEW = flag("--preview", "Show what it would do, and change nothing.")
OVERWRITE = flag("--overwrite", "Replace the file if it exists.")

BOOK = option("--book FILE", "A book, or a folder of them, instead of the starter book.", list[Path])
STOCK = option("--stock FILE", "A list or a sheet of what is held.", list[Path])
BLANK_COUNT = option("--blank-count 0|1", "What a blank among a sheet's counts means.", int, min=0, max=1)
COLUMNS = option(
    "--column ROLE=HEADER",
    "Which of a sheet's columns is the count, name, cost or owner, or none. Repeatable.",
    list[str],
    "columns",
)
WHO = option("--crafter NAME", "Who acts, if the party has several crafters.")
FEATS = option("--feat FEAT", 'Such as "+1 Metal" or "+1 Capacity". Repeatable.', list[str], "feats")
PIECES = argument("ITEM...", 'Such as "Iron Ingot x3".', list[str], "pieces", callback=with_counts)
SOULBOUND = flag("--soulbound", "The Soulbound pieces.")
CATEGORY = option("--category NAME", "Use this category.")
PROTECT = option("--protect ITEM", 'Leave this material alone, or some: "Ruby x1". Repeatable.', list[str])
INCENSE = flag("--incense", "Roll four dice, and choose three.")
FULL_MOON = flag("--full-moon", "Each die may be rerolled once.")
BENCH = (
    BOOK,
    STOCK,
    option("--shop FILE", "Trades, or a price list. Repeatable.", list[Path], "shops"),
    BLANK_COUNT,
    COLUMNS,
    option("--crafter NAME", "Who crafts. Their own pieces go first."),
    FEATS,
    HOUSE_RULES,
    CAMPAIGN,
    GM,
)
"""Where an alchemy question's bench comes from."""

PROJECT = argument("FILE", "A TOML file, or the name of a sample.", field="project")
TABLES = option("--tables FILE", "A TOML file of changes to the game's tables.", Path)
CATALOGUE = (
    option("--catalogue --catalog SHEET", "Overseer: more items. Repeatable.", list[Path]),
    option(
        "--column ROLE=HEADER", "Which of a catalogue's columns is which. Repeatable.", list[str], "columns"
    ),
)
SETUP = (TABLES, HOUSE_RULES, CAMPAIGN)
"""What a dice game's question is asked under."""
