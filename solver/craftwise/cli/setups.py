"""The options that the dice games' commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

Catalogue = Annotated[
    list[Path] | None,
    typer.Option("--catalogue", "--catalog", metavar="SHEET", help="Overseer: more items. Repeatable."),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="ROLE=HEADER", help="Which of a catalogue's columns is which. Repeatable."
    ),
]


def trait(description: str, metavar: str = "N") -> Any:
    """An option of a question that is asked with no file."""
    return typer.Option(metavar=metavar, help=f"With no file: {description}.", show_default=False)
