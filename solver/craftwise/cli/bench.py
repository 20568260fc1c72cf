"""The options that the alchemy questions share, and the bench that they come to."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from craftwise.api.resolve import Opened, Where, open_bench
from craftwise.cli.options import Campaign, Gm, HouseRule
from craftwise.cli.terminal import note

Books = Annotated[
    list[Path] | None,
    typer.Option("--book", metavar="FILE", help="A book, or a folder of them, instead of the starter book."),
]
Stocks = Annotated[
    list[Path] | None, typer.Option("--stock", metavar="FILE", help="A list or a sheet of what is held.")
]
Shops = Annotated[
    list[Path] | None, typer.Option("--shop", metavar="FILE", help="Trades, or a price list. Repeatable.")
]
BlankCount = Annotated[
    int | None,
    typer.Option(
        "--blank-count", metavar="0|1", min=0, max=1, help="What a blank among a sheet's counts means."
    ),
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="ROLE=HEADER",
        help="Which of a sheet's columns is the count, name, cost or owner, or none. Repeatable.",
    ),
]
Crafter = Annotated[
    str | None, typer.Option("--crafter", metavar="NAME", help="Who crafts. Their own pieces go first.")
]
Feat = Annotated[
    list[str] | None,
    typer.Option("--feat", metavar="FEAT", help='Such as "+1 Metal" or "+1 Capacity". Repeatable.'),
]
Protect = Annotated[
    list[str] | None,
    typer.Option(
        "--protect", metavar="ITEM", help='Leave this material alone, or some: "Ruby x1". Repeatable.'
    ),
]
Incense = Annotated[bool, typer.Option("--incense", help="Roll four dice, and choose three.")]
FullMoon = Annotated[bool, typer.Option("--full-moon", help="Each die may be rerolled once.")]

_WHERE = {
    "book": Books,
    "stock": Stocks,
    "shops": Shops,
    "blank_count": BlankCount,
    "columns": Columns,
    "crafter": Crafter,
    "feats": Feat,
    "house_rules": HouseRule,
    "campaign": Campaign,
    "gm": Gm,
}


def with_where(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the shared options to a command, and passes them to it as its first argument, a `Where`.

    Options of its own that are fields of `Where` go into that too.
    """
    _, *own = inspect.signature(command).parameters.values()
    shared = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=False if kind is Gm else None, annotation=kind
        )
        for name, kind in _WHERE.items()
    ]

    def run(**options: Any) -> None:
        where = Where.of(
            **{name: options[name] for name in Where.model_fields if options.get(name) is not None}
        )
        command(where, **{each.name: options[each.name] for each in own})

    run.__doc__, run.__signature__ = command.__doc__, inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in (*own, *shared)}
    return run


def opened(where: Where) -> Opened:
    """The bench, once the user has been told how it was read."""
    found = open_bench(where)
    for each in found.notes:
        note(each)
    return found
