"""What the GM decides: the whole book, whether formulas must be learnt, house rules and tables."""

import json
from collections.abc import Iterable
from functools import partial
from pathlib import PurePath
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from craftwise import names
from craftwise.alchemy.items import Book
from craftwise.api import requests
from craftwise.api.book_changes import Change, Changed, changes_of_book, changing, concluded, unless_secret
from craftwise.api.campaign import CampaignPart
from craftwise.api.reading import Reading
from craftwise.api.requests import BookFiles, File, Files, Words, takes
from craftwise.campaign import books, rules, store
from craftwise.campaign.book_changes import with_secrets_of, with_unseen_of
from craftwise.campaign.games import GAMES, game_named
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.party import Party
from craftwise.campaign.rules import HouseRule as HouseRule
from craftwise.errors import about
from craftwise.house_rules import read_settings
from craftwise.model import Frozen
from craftwise.report import counted

_by_game = partial(read_settings, form="say which game the tables are for, as in wod=charts.toml")
Tables = Annotated[dict[str, File], BeforeValidator(_by_game), Field(default_factory=dict)]
"""A TOML file of changes for each game: a mapping, or pairs as typed, "wod=charts.toml"."""
HouseRules = Annotated[requests.Settings, Field(default_factory=dict)]


class New(Reading):
    book: BookFiles = ()
    """With none, the starter book."""
    stock: Files = ()
    crafters: Words = ()
    must_learn: bool = False
    house_rules: HouseRules
    tables: Tables
    corrections: dict[str, str] = Field(default_factory=dict)
    """The `slips` of a preview that the user has accepted."""
    preview: bool = False


class Started(Changed):
    slips: dict[str, str] = Field(default_factory=dict)
    """Each of the stock's unknown names that is one slip from a known one, with that one."""


class Update(Change):
    book: BookFiles = ()
    must_learn: bool | None = None
    house_rules: HouseRules
    tables: Tables
    columns: Words = ()

    @property
    def is_empty(self) -> bool:
        return not (self.book or self.house_rules or self.tables) and self.must_learn is None


class Summary(Frozen):
    items: int
    formulas: int
    recipes: int
    must_learn: bool
    house_rules: dict[str, object]
    tables: dict[str, dict[str, Any]]
    """The GM's changes, by game."""


class Settings(CampaignPart):
    def summary(self) -> Summary:
        with self._file.reading() as ledger:
            book = books.stored_book(ledger)
            return Summary(
                items=len(book.items),
                formulas=len(book.formulas),
                recipes=len(book.recipes),
                must_learn=ledger.setting("must_learn"),
                house_rules=rules.stored_house_rules(ledger),
                tables={game: changes for game in GAMES if (changes := rules.table_changes(ledger, game))},
            )

    def house_rules(self) -> list[HouseRule]:
        """Every game's, whether it is changed or not."""
        with self._file.reading() as ledger:
            return rules.every_house_rule(rules.stored_house_rules(ledger))

    def tables_text(self, game: str) -> str:
        """The GM's changes to a game's tables, as the TOML that `update` takes."""
        import tomli_w

        with self._file.reading() as ledger:
            return tomli_w.dumps(rules.table_changes(ledger, game_named(game).name))

    @takes(New)
    def new(self, request: New) -> Started:
        """Make the file, which must not exist. A `preview` reads everything, and makes nothing."""
        from craftwise.api.crafters import checked_name
        from craftwise.campaign.hauls import Haul
        from craftwise.files.alchemy import starter_book

        store.refuse_to_overwrite(self._file.path)
        with about("crafters"):
            crafters = list(map(checked_name, request.crafters))
        reader = request.reader(crafters=crafters, corrections=request.corrections)
        with about("book"):
            book = reader.read_book(request.book or starter_book())
            book.costs  # noqa: B018 (refuses a cycle of parts)
        with about("stock"):
            loaded = reader.read_stock(request.stock)
        with self._file.starting(request.preview) as ledger:
            books.write_book(ledger, book)
            ledger.set("must_learn", request.must_learn)
            party = Party(ledger)
            party.enrol(crafters)
            rule_lines = _write_rules(ledger, request)
            with about("stock"):
                _, overruled = Haul(party, loaded).put_in()
            details = [
                _book_in_words(ledger, request),
                f"Stock: {counted(sum(each.count for each in loaded.stock), 'piece')}.",
                *([f"Crafters: {', '.join(party.crafters)}."] if party.crafters else []),
                *rule_lines,
            ]
            done = ledger.record("new", f"Started the campaign {self._file.path.name}", details=details)
            return Started(
                entry=None if request.preview else done.entry,
                changes=done.changes,
                details=unless_secret(ledger, details),
                account=_masked(ledger, loaded.account),
                notes=_masked(ledger, (*loaded.notes, *overruled, *_held_secrets(ledger, book))),
                slips={typed: meant for typed, meant in loaded.slips.items() if not ledger.hides(meant)},
            )

    @takes(Update)
    def update(self, request: Update) -> Changed:
        """Replace the book, or a game's table changes; set house rules. The answer lists each difference.

        No piece, portent or learnt formula is lost, even if the new book leaves its item out. Secrets stay
        secret, and only the GM's `Campaign` removes them.
        """
        book, account = _read_book(request) if request.book else (None, [])
        with changing(self._file, request) as (ledger, since):
            if then := since.rows_then("settings").get(("house_rules",)):
                before, now = json.loads(then["value"]), ledger.setting("house_rules")
                if any(before.get(name) != now.get(name) for name in request.house_rules):
                    since.rely_on("that house rule", "settings", "house_rules")
            for game in request.tables:
                since.rely_on(
                    f"the list of changes to {game}'s tables", "settings", f"tables.{names.key(game)}"
                )
            details = _replace_book(ledger, book) if book else []
            if request.must_learn not in (None, ledger.setting("must_learn")):
                ledger.set("must_learn", request.must_learn)
                learning = (
                    "Formulas must be learnt." if request.must_learn else "Everyone knows the whole book."
                )
                details.append(learning)
            details += _write_rules(ledger, request)
            return concluded(
                ledger,
                request,
                "update",
                "The GM updated the campaign",
                details,
                notes=_masked(ledger, _held_secrets(ledger, book) if book else ()),
                account=_masked(ledger, account),
            )


def _read_book(request: Update) -> tuple[Book, list[str]]:
    """The book, and the account of its files."""
    from craftwise.files.alchemy import Reader

    reader = Reader(columns=request.columns)
    with about("book"):
        return reader.read_book(request.book), reader.account


def _replace_book(ledger: Ledger, book: Book) -> list[str]:
    before, own = books.true_book(ledger), books.own_book(ledger)
    with about("book"):
        book = with_secrets_of(own, book)
        books.write_book(ledger, book if ledger.gm else with_unseen_of(own, book))
        return changes_of_book(ledger, before, books.checked_book(ledger))


def _held_secrets(ledger: Ledger, book: Book) -> list[str]:
    held = [name for name, item in book.items.items() if item.hidden and books.is_held(ledger, name)]
    return [f"The party holds {name}, so it is not hidden." for name in held]


def _masked(ledger: Ledger, lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(lines if ledger.gm else map(ledger.secrets.masked, lines))


def _book_in_words(ledger: Ledger, request: New) -> str:
    book = books.stored_book(ledger, only=())
    files = ", ".join(PurePath(source.name).name for source in request.book)
    ways = [counted(len(book.formulas), "formula")] if book.has_elements else []
    ways += [counted(len(book.recipes), "recipe")] if book.recipes else []
    to_be_learnt = " to be learnt" if request.must_learn else ""
    return f"Book: {files or 'the starter book'}, with {' and '.join(ways)}{to_be_learnt}."


def _write_rules(ledger: Ledger, request: New | Update) -> list[str]:
    with about("house_rules"):
        lines = rules.write_house_rules(ledger, request.house_rules)
    for game, source in request.tables.items():
        from craftwise.files.projects import read_toml

        with about("tables", game):
            lines += rules.write_tables(ledger, game_named(game), read_toml(source), source.name)
    return lines
