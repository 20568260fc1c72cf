"""The options that the alchemy questions share, and the bench that they come to."""

from pathlib import Path
from typing import Annotated

import typer

from craftwise.alchemy.bench import Bench
from craftwise.cli.terminal import note
from craftwise.files.alchemy import load
from craftwise.house_rules import read_settings

Books = Annotated[
    list[Path] | None,
    typer.Option("--book", metavar="FILE", help="A book, or a folder of them, instead of the starter book."),
]
Stocks = Annotated[
    list[Path] | None, typer.Option("--stock", metavar="FILE", help="A list or a sheet of what is held.")
]
BlankCount = Annotated[
    int | None, typer.Option("--blank-count", min=0, max=1, help="What a blank among a sheet's counts means.")
]
Crafter = Annotated[
    str | None, typer.Option("--crafter", metavar="NAME", help="Who crafts. Their own pieces go first.")
]
Feat = Annotated[
    list[str] | None,
    typer.Option("--feat", metavar="FEAT", help='Such as "+1 Metal" or "+1 Capacity for Wood". Repeatable.'),
]
Incense = Annotated[bool, typer.Option("--incense", help="Roll four dice, and choose three.")]
FullMoon = Annotated[bool, typer.Option("--full-moon", help="Each die may be rerolled once.")]


def open_bench(
    book: list[Path] | None,
    stock: list[Path] | None,
    blank_count: int | None,
    crafter: str | None,
    feat: list[str] | None,
    house_rule: list[str] | None,
    campaign: Path | None,
) -> Bench:
    loaded = load(book or (), stock or (), blank_count=blank_count)
    if not stock:
        note("Using the sample party. Give --stock, or start a campaign with: craftwise new")
    for each in loaded.notes:
        note(each)
    return loaded.bench(crafter, feat or (), read_settings(house_rule or ()))
