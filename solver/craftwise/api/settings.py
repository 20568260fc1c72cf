"""What the GM decides: the book, whether formulas must be learnt, house rules and tables."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from craftwise import names
from craftwise.api.crafters import checked_name
from craftwise.api.loot import Haul
from craftwise.campaign import books, rules, store
from craftwise.campaign.answers import Done
from craftwise.campaign.games import GAMES, AnyGame, game_named
from craftwise.campaign.ledger import CampaignFile, Ledger
from craftwise.campaign.party import Party
from craftwise.files.alchemy import read_book, read_stock, starter_book
from craftwise.files.columns import columns_in_words
from craftwise.files.projects import read_toml
from craftwise.files.text import Source
from craftwise.model import Frozen
from craftwise.report import counted


class Summary(Frozen):
    items: int
    formulas: int
    must_learn: bool
    house_rules: dict[str, object]
    tables: dict[str, dict[str, Any]]
    """The GM's changes, by game."""


class Settings:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def summary(self) -> Summary:
        with self._file.reading() as ledger:
            book = Party(ledger).book
            return Summary(
                items=len(book.items),
                formulas=len(book.formulas),
                must_learn=ledger.setting("must_learn"),
                house_rules=ledger.setting("house_rules", {}),
                tables={game: changes for game in GAMES if (changes := rules.table_changes(ledger, game))},
            )

    def begin(
        self,
        book: Sequence[Source],
        stock: Sequence[Source],
        crafters: Iterable[str],
        must_learn: bool,
        house_rules: Mapping[str, object],
        tables: Mapping[str, Source],
        blank_count: int | None,
    ) -> Done:
        store.refuse_to_overwrite(self._file.path)
        read = read_book(book or starter_book())
        haul = Haul(read, read_stock(read, stock, blank_count=blank_count))
        checked, changes = rules.checked_house_rules(house_rules), _read_tables(tables)
        with store.creation(self._file.path) as db:
            ledger = Ledger(db)
            books.write_book(ledger, read)
            ledger.set("must_learn", must_learn)
            Party(ledger).enrol(map(checked_name, crafters))
            haul.take_in(ledger, "add", None)
            party = Party(ledger)
            pieces = sum(each.count for each in haul.loaded.stock)
            files = ", ".join(PurePath(source.name).name for source in book)
            details = [
                f"Book: {files or 'the starter book'}, with "
                f"{counted(len(read.formulas), 'formula')}{' to be learnt' * must_learn}.",
                f"Stock: {counted(pieces, 'piece')}.",
                *columns_in_words(haul.loaded.columns),
                *([f"Crafters: {', '.join(party.crafters)}."] if party.crafters else []),
                *_write_rules(ledger, checked, changes),
            ]
            text = f"Started the campaign {self._file.path.name}"
            return ledger.record("new", text, details=details, notes=haul.loaded.notes, undoable=False)

    def update(
        self,
        book: Sequence[Source] = (),
        *,
        must_learn: bool | None = None,
        house_rules: Mapping[str, object] | None = None,
        tables: Mapping[str, Source] | None = None,
        token: str | None = None,
    ) -> Done:
        """Replace the book, or a game's table changes; set house rules. The entry lists each difference.

        No piece, portent or learnt formula is lost, even if the new book leaves its item out.
        """
        read = read_book(book) if book else None
        checked, changes = rules.checked_house_rules(house_rules or {}), _read_tables(tables or {})
        with self._file.acting(token) as ledger:
            details = []
            if read:
                before = Party(ledger).book
                books.write_book(ledger, read)
                after = Party(ledger)
                after.bench(None)  # Refuses a book whose parts go round in a cycle.
                details += books.differences(before, after.book) + _stranded(after)
            if must_learn not in (None, ledger.setting("must_learn")):
                ledger.set("must_learn", must_learn)
                details.append("Formulas must be learnt." if must_learn else "Everyone knows the whole book.")
            details += _write_rules(ledger, checked, changes)
            if not ledger.reversal:
                return Done(entry=None, notes=("That changes nothing.",))
            return ledger.record("update", "The GM updated the campaign", details=details)


TableChanges = list[tuple[AnyGame, dict[str, Any], str]]


def _read_tables(tables: Mapping[str, Source]) -> TableChanges:
    return [(game_named(game), read_toml(source), source.name) for game, source in tables.items()]


def _write_rules(
    ledger: Ledger, checked: Mapping[str, tuple[object, object]], tables: TableChanges
) -> list[str]:
    lines = rules.write_house_rules(ledger, checked)
    return lines + [line for each in tables for line in rules.write_tables(ledger, *each)]


def _stranded(party: Party) -> list[str]:
    formulas = set(map(names.key, party.book.formulas))
    waiting = {row["formula"] for row in party.ledger.rows("portents")}
    return [
        f"A portent is saved for {name}, which has no formula now. It stays saved."
        for name in sorted(waiting)
        if names.key(name) not in formulas
    ]
