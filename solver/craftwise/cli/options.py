"""Options that mean the same in every command that has them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class Format(StrEnum):
    TEXT = "text"
    MARKDOWN = "markdown"
    MERMAID = "mermaid"
    DOT = "dot"


Json = Annotated[bool, typer.Option("--json", help="Print the answer as one JSON object.")]
Campaign = Annotated[
    Path | None,
    typer.Option("--campaign", metavar="FILE", envvar="CRAFTWISE_CAMPAIGN", help="The campaign file."),
]
HouseRule = Annotated[
    list[str] | None, typer.Option("--house-rule", metavar="NAME=VALUE", help="Set a house rule. Repeatable.")
]
Tables = Annotated[
    Path | None, typer.Option("--tables", metavar="FILE", help="A TOML file of changes to the game's tables.")
]
ProjectFile = Annotated[str, typer.Argument(metavar="FILE", help="A TOML file, or the name of a sample.")]
TimeLimit = Annotated[
    float | None,
    typer.Option(
        "--time-limit", metavar="SECONDS", min=0, help="Search until the answer is proven, or for this long."
    ),
]
Gm = Annotated[bool, typer.Option("--gm", help="Show what is hidden from the players.")]
Seed = Annotated[int | None, typer.Option("--seed", metavar="N", min=0, help="Makes the dice repeatable.")]
AsFormat = Annotated[
    Format,
    typer.Option("--format", metavar="FORMAT", case_sensitive=False, help="text, markdown, mermaid or dot."),
]


def examples(*commands: str) -> str:
    """A command's `epilog`. A line of \\b keeps the lines after it from being wrapped into one."""
    return "\n".join(["\b", "Examples:", *(f"  craftwise {command}" for command in commands)])
