"""One campaign file, as the commands, the page and Python use it.

Each action is one transaction and answers with a `Done`. A `Campaign` holds no connection and no state of
play, so threads may share one. An action that is given a `token` acts once: a repeat raises `AlreadyDone`.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from craftwise.api.journal import Journal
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
    from craftwise.api.loot import Loot
    from craftwise.api.portents import Portents
    from craftwise.api.projects import Projects
    from craftwise.api.settings import Settings, Started
    from craftwise.api.shops import Shops


def _read_through(db: sqlite3.Connection) -> None:
    """Imported only once something has gone wrong."""
    from craftwise.campaign.damage import read_through

    read_through(db)


class Campaign:
    """Each part is imported when it is first used, which keeps commands quick to start."""

    def __init__(
        self, path: str | PathLike[str] = DEFAULT_FILE, *, seed: int | None = None, gm: bool = False
    ) -> None:
        """`seed` makes its dice repeatable. Only with `gm` does it show what is hidden from the players."""
        self.path = Path(path)
        self._file = CampaignFile(self.path, seed, gm, _read_through)
        self.journal = Journal(self._file)

    @property
    def gm(self) -> bool:
        return self._file.gm

    def viewed(self, *, gm: bool) -> Campaign:
        """The same campaign, with the same dice, as the GM or as a player sees it."""
        other = Campaign(self.path, seed=self._file.seed, gm=gm)
        vars(other._file)["rng"] = self._file.rng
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

    @property
    def settings(self) -> Settings:
        from craftwise.api.settings import Settings

        return Settings(self._file)

    @property
    def book(self) -> CampaignBook:
        from craftwise.api.book import CampaignBook

        return CampaignBook(self._file)

    @property
    def crafters(self) -> Crafters:
        from craftwise.api.crafters import Crafters

        return Crafters(self._file)

    @property
    def stock(self) -> Stock:
        from craftwise.api.bags import Stock

        return Stock(self._file)

    @property
    def loot(self) -> Loot:
        from craftwise.api.loot import Loot

        return Loot(self._file)

    @property
    def portents(self) -> Portents:
        from craftwise.api.portents import Portents

        return Portents(self._file)

    @property
    def crafting(self) -> Crafting:
        from craftwise.api.crafting import Crafting

        return Crafting(self._file)

    @property
    def plans(self) -> Plans:
        from craftwise.api.applying import Plans

        return Plans(self._file)

    @property
    def shops(self) -> Shops:
        from craftwise.api.shops import Shops

        return Shops(self._file)

    @property
    def projects(self) -> Projects:
        from craftwise.api.projects import Projects

        return Projects(self._file)
