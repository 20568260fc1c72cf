"""The options that the alchemy questions share, and the bench that they come to."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from craftwise.campaign import located
from craftwise.cli.terminal import note
from craftwise.house_rules import read_settings

if TYPE_CHECKING:
    from craftwise.alchemy.bench import Bench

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
Protect = Annotated[
    list[str] | None,
    typer.Option(
        "--protect", metavar="ITEM", help='Leave this material alone, or some: "Ruby x1". Repeatable.'
    ),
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
    """The files that were named, or else the campaign, or else the sample party."""
    path, rules = located(campaign), dict[str, object](read_settings(house_rule or ()))
    if path and not stock:
        return _campaign_bench(path, book, crafter, feat or [], rules)
    from craftwise.files.alchemy import load, read_stock
    from craftwise.files.columns import columns_in_words

    if not path:
        loaded = load(book or (), stock or (), blank_count=blank_count)
    else:
        from craftwise.api.campaign import Campaign
        from craftwise.files.text import Source

        own_book, own_rules = Campaign(path).book_and_rules()
        rules = {**own_rules, **rules}
        if book:
            loaded = load(book, stock or (), blank_count=blank_count)
        else:
            note(f"Using the book of {path}, without its bags or portents.")
            loaded = read_stock(own_book, [Source.at(each) for each in stock or ()], blank_count=blank_count)
    if not stock:
        note("Using the sample party. Give --stock, or start a campaign with: craftwise new")
    for each in (*columns_in_words(loaded.columns), *loaded.notes) if stock else ():
        note(each)
    return loaded.bench(crafter, feat or (), rules)


def _campaign_bench(
    path: Path, book: list[Path] | None, crafter: str | None, feats: list[str], rules: Mapping[str, object]
) -> Bench:
    from craftwise.api.campaign import Campaign

    opened, other_book = Campaign(path), None
    if book:
        from craftwise.files.alchemy import book_sources, read_book

        other_book = read_book(book_sources(book))
    bench = opened.bench(crafter, feats, rules, book=other_book)
    if bench.crafter is None and opened.has_personal_state():
        note("Saved portents, feats and Soulbound pieces count only for their crafter: give --crafter.")
    return bench
