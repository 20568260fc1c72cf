"""One campaign file, as the commands, the page and Python use it.

Each action is one transaction and answers with a `Done`. A `Campaign` holds no connection and no state of
play, so threads may share one. An action that is given a `token` acts once: a repeat raises `AlreadyDone`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from importlib import import_module
from os import PathLike
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from craftwise.campaign import DEFAULT_FILE
from craftwise.campaign.ledger import CampaignFile

if TYPE_CHECKING:
    import sqlite3

    from craftwise.alchemy.bench import Bench
    from craftwise.alchemy.items import Book
    from craftwise.api.applying import Plans
    from craftwise.api.bags import Stock
    from craftwise.api.book import CampaignBook
    from craftwise.api.crafters import Crafters
    from craftwise.api.crafting import Crafting
    from craftwise.api.journal import Journal
    from craftwise.api.loot import Loot
    from craftwise.api.portents import Portents
    from craftwise.api.projects import Projects
    from craftwise.api.settings import Settings, Started
    from craftwise.api.shops import Shops

Kind = TypeVar("Kind")


def _read_through(db: sqlite3.Connection) -> None:
    """Imported only once something has gone wrong."""
    from craftwise.campaign.damage import read_through

    read_through(db)


class CampaignPart:
    """The calls on one side of a campaign, such as its stock or its book."""

    def __init__(self, file: CampaignFile) -> None:
        self._file = file


class _Lazy(Generic[Kind]):
    """A part that is imported when it is first used, which keeps commands quick to start."""

    def __init__(self, module: str, kind: str) -> None:
        self._module, self._kind = f"craftwise.api.{module}", kind

    def __get__(self, campaign: Campaign | None, _: type) -> Kind:
        kind = getattr(import_module(self._module), self._kind)
        return cast(Kind, kind(campaign._file) if campaign else kind)


class Campaign:
    settings: _Lazy[Settings] = _Lazy("settings", "Settings")
    book: _Lazy[CampaignBook] = _Lazy("book", "CampaignBook")
    crafters: _Lazy[Crafters] = _Lazy("crafters", "Crafters")
    stock: _Lazy[Stock] = _Lazy("bags", "Stock")
    loot: _Lazy[Loot] = _Lazy("loot", "Loot")
    portents: _Lazy[Portents] = _Lazy("portents", "Portents")
    crafting: _Lazy[Crafting] = _Lazy("crafting", "Crafting")
    plans: _Lazy[Plans] = _Lazy("applying", "Plans")
    shops: _Lazy[Shops] = _Lazy("shops", "Shops")
    projects: _Lazy[Projects] = _Lazy("projects", "Projects")
    journal: _Lazy[Journal] = _Lazy("journal", "Journal")

    def __init__(
        self, path: str | PathLike[str] = DEFAULT_FILE, *, seed: int | None = None, gm: bool = False
    ) -> None:
        """`seed` makes its dice repeatable. Only with `gm` does it show what is hidden from the players."""
        self.path = Path(path)
        self._file = CampaignFile(self.path, seed, Random(seed), gm, _read_through)

    def viewed(self, *, gm: bool) -> Campaign:
        """The same campaign, with the same dice, as the GM or as a player sees it."""
        other = copy(self)
        other._file = replace(self._file, gm=gm)
        return other

    def new(self, *args: Any, **fields: Any) -> Started:
        """Make the file, which must not exist. This is `settings.new`."""
        return self.settings.new(*args, **fields)

    def bench(
        self,
        crafter: str | None = None,
        feats: Iterable[str] = (),
        house_rules: Mapping[str, object] | None = None,
        *,
        book: Book | None = None,
    ) -> Bench:
        """The campaign as it stands, for `can`, `solve`, `odds` and `plan`.

        Further feats, other house rules or another book apply to this bench alone.
        """
        from craftwise.campaign.party import Party

        with self._file.reading() as ledger:
            party = Party(ledger, book)
            return party.bench(party.crafter(crafter), feats, house_rules)

    def whole_book(self) -> Book:
        """Unlike a bench's, the GM's has the true elements of what is unidentified."""
        from craftwise.campaign.books import stored_book

        with self._file.reading() as ledger:
            return stored_book(ledger)

    def book_and_rules(self) -> tuple[Book, dict[str, object]]:
        """For a question about some other stock: the book without loot's figures, and its house rules."""
        from craftwise.alchemy.bench import AlchemyRules
        from craftwise.campaign.books import book_for_reading
        from craftwise.campaign.rules import house_rules_for

        with self._file.reading() as ledger:
            return book_for_reading(ledger), house_rules_for(ledger, AlchemyRules)

    def has_personal_state(self) -> bool:
        """Whether a named crafter has a portent, a feat or a Soulbound piece that the party's bench lacks."""
        from craftwise.campaign.party import Party

        with self._file.reading() as ledger:
            return Party(ledger).has_personal_state()
