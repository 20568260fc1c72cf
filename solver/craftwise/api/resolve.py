"""The one resolver: from files, a campaign or the sample, to the bench that a question is asked of.

The bags are those of the `stock` files, or else the campaign's, or else the sample party's. The book is that
of the `book` files, or else the campaign's, or else the starter book. `files/projects.py` does the like for
the dice games.
"""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BeforeValidator

from craftwise.api.reading import Reading
from craftwise.api.requests import (
    BookFiles,
    File,
    Files,
    PortentDice,
    Settings,
    Words,
    meant_by,
    several,
)
from craftwise.campaign import DEFAULT_FILE, located
from craftwise.errors import BadInput, about
from craftwise.files.text import Source
from craftwise.report import dice_text

if TYPE_CHECKING:
    from craftwise.alchemy.bench import Bench
    from craftwise.alchemy.items import Book
    from craftwise.api.campaign import Campaign
    from craftwise.files.alchemy import Loaded, Reader
    from craftwise.files.definitions import Clash


def _saved(typed: Any) -> Any:
    if isinstance(typed, Mapping):
        return list(typed.items())
    for pair in (typed := several(typed)):
        if "=" not in pair:
            raise BadInput(f'a saved portent is written FORMULA=DICE, such as "Shovel=3,4,6", not "{pair}"')
    return [pair.rsplit("=", 1) for pair in typed]


def _loot(loot: Any) -> Any:
    # Unlike `Path.is_file`, this says no to a line of loot that is too long for a file's name.
    return [
        Source.typed("the loot", [each]) if isinstance(each, str) and not os.path.isfile(each) else each  # noqa: PTH113
        for each in several(loot)
    ]


class Where(Reading):
    """Where a question's book and bags come from, and who asks it."""

    book: BookFiles = ()
    stock: Files = ()
    shops: Files = ()
    loot: Annotated[tuple[File, ...], BeforeValidator(_loot)] = ()
    """Pieces to imagine in the party's bag: files, or lines as typed."""
    campaign: Path | None = None
    """If None, this folder's campaign, where it has one."""
    sample: bool = False
    """Look for no campaign, so that the starter book and the sample party stand in for files not given."""
    crafter: str | None = None
    feats: Words = ()
    house_rules: Settings = {}  # noqa: RUF012 (pydantic copies it)
    saved: Annotated[tuple[tuple[str, PortentDice], ...], BeforeValidator(_saved)] = ()
    """Portents that wait, by formula."""
    gm: bool = False


@dataclass(frozen=True)
class Opened:
    bench: Bench
    notes: tuple[str, ...]
    """What was read, and what was passed over."""
    before: Bench | None = None
    """The bench without the `loot`, if there is any."""


def open_campaign(path: str | PathLike[str] | None, seed: int | None = None, gm: bool = False) -> Campaign:
    """The campaign that was named, or else this folder's."""
    from craftwise.api.campaign import Campaign

    return Campaign(path or DEFAULT_FILE, seed=seed, gm=gm)


def open_bench(where: Where | None = None, /, **fields: Any) -> Opened:
    """The bench that a command would ask of. It takes a `Where`, or the fields of one."""
    where = where or Where.of(**fields)
    resolver = _Resolver(where)
    bench, before = resolver.with_shops(_with_saved(resolver.bench(), where)), None
    if where.loot:
        bench, before = resolver.with_loot(bench), bench
    found = Opened(bench, tuple(resolver.notes), before)
    return found if where.gm or not where.book else _for_players(found)


def open_book(where: Where, clashes: list[Clash]) -> tuple[Book, tuple[str, ...]]:
    """For `check`, which must see a book that no bench would take: the book, and the notes on reading it."""
    resolver = _Resolver(where.model_copy(update={"blank_count": 0}), clashes)
    return resolver.book(), tuple(resolver.notes)


class _Resolver:
    def __init__(self, where: Where, clashes: list[Clash] | None = None) -> None:
        path = None if where.sample else located(where.campaign)
        self.campaign = open_campaign(path, gm=where.gm) if path else None
        self.where, self.clashes = where, clashes
        self.notes: list[str] = []

    def book(self) -> Book:
        where, campaign = self.where, self.campaign
        if campaign and not (where.book or where.stock):
            return campaign.whole_book()
        if not (campaign or where.book):
            self.notes.append("Checking the starter book. Give --book for your own.")
        own_book = campaign.book_and_rules()[0] if campaign and not where.book else None
        return self._files(own_book, where.stock).book

    def bench(self) -> Bench:
        where, campaign = self.where, self.campaign
        if campaign and not where.stock:
            book = self._files(None, ()).book if where.book else None
            bench = campaign.bench(where.crafter, where.feats, where.house_rules, book=book)
            if bench.crafter is None and campaign.has_personal_state():
                self.notes.append(
                    "Saved portents, feats and Soulbound pieces count only for their crafter: give --crafter."
                )
            return bench
        from craftwise.files.alchemy import sample_party

        own_book, own_rules = campaign.book_and_rules() if campaign else (None, {})
        if campaign and not where.book:
            self.notes.append(f"Using the book of {campaign.path}, without its bags or portents.")
        if not where.stock:
            self.notes.append("Using the sample party. Give --stock, or start a campaign with: craftwise new")
        loaded = self._files(None if where.book else own_book, where.stock or [sample_party()])
        return loaded.bench(where.crafter, where.feats, own_rules | where.house_rules)

    def with_shops(self, bench: Bench) -> Bench:
        if not self.where.shops:
            return bench
        from craftwise.files.shops import read_shops

        with about("shops"):
            shops, account = read_shops(self.where.shops, bench.book, columns=self.where.columns)
        self.notes += account
        return bench.with_shops(shops)

    def with_loot(self, bench: Bench) -> Bench:
        with about("loot"):
            loot = self._reader(bench.book).read_stock(self.where.loot)
        self.notes += (*loot.account, *loot.notes)
        return replace(bench, book=loot.book, stock=bench.stock + loot.stock)

    def _files(self, own_book: Book | None, stock: Sequence[Source]) -> Loaded:
        """The sample party gets no notes, whatever the book lacks of it."""
        loaded = self._reader(own_book).read(self.where.book, stock)
        self.notes += loaded.account + (loaded.notes if self.where.stock else ())
        return loaded

    def _reader(self, book: Book | None) -> Reader:
        where = self.where
        party = self.campaign.crafters.names() if self.campaign and (where.stock or where.loot) else []
        return where.reader(book, crafters=[*party, *filter(None, [where.crafter])], clashes=self.clashes)


def _for_players(found: Opened) -> Opened:
    """A campaign keeps its own secrets. A book that is read from files has them kept here."""
    from craftwise.alchemy.view import players_bench

    seen, known, notes = players_bench(found.bench), found.bench.book.items, found.notes
    if secrets := known.keys() - seen.book.items.keys():
        from craftwise.campaign.book_secrets import masked_notes

        notes = masked_notes(notes, known, secrets)
    return Opened(seen, notes, found.before and players_bench(found.before))


def _with_saved(bench: Bench, where: Where) -> Bench:
    saved = dict(bench.saved)
    with about("saved"):
        for typed, dice in where.saved:
            formula = bench.formula_named(meant_by(typed, bench.book, bench.book.formulas))
            if saved.setdefault(formula, dice) != dice:
                raise BadInput(f'"{formula}" already has the saved portent {dice_text(saved[formula])}')
    return replace(bench, saved=saved) if where.saved else bench
