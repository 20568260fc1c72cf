"""One transaction's rows. Each change notes the row as it was, which is all that undo needs."""

import json
import random
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from craftwise import names
from craftwise.campaign import store
from craftwise.campaign.answers import AlreadyDone, Change, Done, Entry
from craftwise.campaign.book_secrets import Secrets
from craftwise.campaign.formats import KEYS, upgrade

Row = dict[str, Any]
GM_ACTIONS = ("book", "update", "clear", "shop")

_NAME_COLUMNS = {"items": "name", "holdings": "item"}
"""The tables whose rows also hold their name's `key`."""
_ENTRY = """SELECT id, at, action, crafter, text, details, dice, changes, undone_by, secrets, gm_only,
    reversal IS NOT NULL AND NOT closed AND NOT only_dice AS undoable FROM journal"""


class Edit(NamedTuple):
    """One change to one row."""

    table: str
    key: Sequence[Any]
    before: Row | None
    after: Sequence[Any] | None = None
    """For a holding, the count and the keep that it was left with. Formats 1 and 2 did not note them."""


def edits_in(reversal: str | None) -> list[Edit]:
    return [Edit(*each) for each in json.loads(reversal or "[]")]


def throws(row: Row | None) -> int:
    """How often Craftwise has thrown dice for a row. Undo never takes a row back past a throw."""
    return int(row.get("throws", 0)) if row else 0


class Ledger:
    def __init__(self, db: sqlite3.Connection, token: str | None = None, gm: bool = False) -> None:
        self.db = db
        self.gm = gm
        self.reversal: list[Edit] = []
        self.token = token
        self.secrets = Secrets(db)
        self._counts: dict[tuple[Any, ...], list[int]] = {}
        self._taken_over: list[int] = []
        if token is not None and (used := self.entries("WHERE token = ?", token)):
            raise AlreadyDone(used[0])

    def hides(self, name: str) -> bool:
        """Whether this name is kept from whoever is looking."""
        return not self.gm and name in self.secrets

    def rows(self, table: str) -> list[sqlite3.Row]:
        return self.db.execute(f"SELECT * FROM {table} ORDER BY {', '.join(KEYS[table])}").fetchall()

    def row(self, table: str, *key: Any) -> Row | None:
        found = self.db.execute(f"SELECT * FROM {table} WHERE {_matching(table)}", key).fetchone()
        return dict(found) if found else None

    def put(self, table: str, row: Row, *, lasting: bool = False) -> None:
        """Write a whole row. Undo does not know of a `lasting` change."""
        self.replace(table, [row[column] for column in KEYS[table]], row, lasting=lasting)

    def delete(self, table: str, *key: Any) -> None:
        self.replace(table, key, None)

    def replace(self, table: str, key: Sequence[Any], row: Row | None, *, lasting: bool = False) -> None:
        before = self.row(table, *key)
        if row and table in _NAME_COLUMNS:
            row = row | {"key": names.key(row[_NAME_COLUMNS[table]])}
        if row == before:
            return
        after = None
        if table == "holdings":
            after = (row["count"], row["keep"]) if row else (0, 0)
            self._counts.setdefault(tuple(key), [before["count"] if before else 0, 0])[1] = after[0]
        if not lasting:
            self.reversal.append(Edit(table, key, before, after))
        if row is None:
            self.db.execute(f"DELETE FROM {table} WHERE {_matching(table)}", key)
            return
        self.db.execute(_replacing(table, tuple(row)), list(row.values()))
        if table == "items" and row["source"] == "book":
            self.secrets.mark(row["name"], hidden=bool(row.get("hidden")))
        elif table == "holdings" and row["item"] in self.secrets:
            self._reveal(row["item"])

    def _reveal(self, held: str) -> None:
        """The party has come to hold a hidden item."""
        self.secrets.mark(held, hidden=False)
        for row in self.db.execute("SELECT * FROM items WHERE key = ?", (names.key(held),)).fetchall():
            self.put("items", dict(row, hidden=False))

    def next_id(self, table: str) -> int:
        last = self.db.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)).fetchone()
        return int(last[0]) + 1 if last else 1

    def setting(self, name: str, default: Any = None) -> Any:
        row = self.row("settings", name)
        return json.loads(row["value"]) if row else default

    def set(self, name: str, value: object) -> None:
        self.put("settings", {"name": name, "value": json.dumps(value)})

    def changes(self) -> tuple[Change, ...]:
        """What this transaction has done to the bags so far."""
        return tuple(
            Change(item=item, owner=owner or None, soulbound=bound, before=before, after=after)
            for (item, owner, bound), (before, after) in sorted(self._counts.items())
            if before != after
        )

    def position(self) -> int:
        """The id of the journal's last entry."""
        return int(self.db.execute("SELECT max(id) FROM journal").fetchone()[0] or 0)

    def since(self, position: int) -> list[tuple[Entry, list[Edit]]]:
        """Every later entry, undone or not, with the rows that it changed."""
        reversals = self.db.execute("SELECT reversal FROM journal WHERE id > ? ORDER BY id", (position,))
        entries = self.entries("WHERE id > ? ORDER BY id", position)
        return [(entry, edits_in(reversal)) for entry, (reversal,) in zip(entries, reversals, strict=True)]

    def entries(self, where: str, *values: Any, gm: bool = False) -> list[Entry]:
        """As whoever is looking may see them."""
        found = [_entry(row) for row in self.db.execute(f"{_ENTRY} {where}", values)]
        return found if gm or self.gm else list(map(self.secrets.for_players, found))

    def record(
        self,
        action: str,
        text: str,
        *,
        crafter: str | None = None,
        details: Iterable[str] = (),
        dice: Iterable[Sequence[int]] = (),
        notes: Iterable[str] = (),
        undoable: bool = True,
        gm_only: bool = False,
        recount: bool = False,
        uses: Iterable[str] = (),
        project: int | None = None,
        secrets: Iterable[str] = (),
    ) -> Done:
        """End the action with its entry in the journal. It `uses` the pieces that had to be in hand."""
        changes, entry = self.changes(), self.position() + 1
        lists = {
            "details": list(details),
            "dice": list(dice),
            "changes": [(e.item, e.owner, e.soulbound, e.before, e.after) for e in changes],
            "uses": Counter(uses),
            "secrets": list(secrets),
        }
        row = {
            "id": entry,
            "at": datetime.now(UTC).isoformat(timespec="seconds"),
            "action": action,
            "crafter": crafter,
            "text": text.encode(errors="replace").decode(),  # A file's name need not be valid Unicode.
            "token": self.token,
            "project": project,
            "reversal": None if action == "new" else json.dumps(self.reversal),
            "closed": not undoable,
            "gm_only": gm_only or action in GM_ACTIONS,
            "recount": recount,
            "only_dice": all(map(self.stays, self.reversal)) if undoable else not self.reversal,
        } | {column: json.dumps(each) for column, each in lists.items()}
        marks = ", ".join("?" * len(row))
        self.db.execute(f"INSERT INTO journal ({', '.join(row)}) VALUES ({marks})", list(row.values()))
        self.db.executemany(
            "UPDATE journal SET closed = 1, part_of = :entry WHERE id = :part OR part_of = :part",
            [{"entry": entry, "part": each} for each in self._taken_over],
        )
        (written,) = self.entries("WHERE id = ?", entry)
        return Done(entry=written, changes=written.changes, notes=tuple(notes))

    def stays(self, edit: Edit) -> bool:
        """Whether Craftwise has thrown dice for the row since, so that undo must leave it."""
        now = self.row(edit.table, *edit.key) if edit.table in ("portents", "saved_rolls") else None
        return now is not None and throws(now) != throws(edit.before)

    def take_over(self, entries: Iterable[int]) -> None:
        """Make earlier entries part of this action, so that one undo takes them all back."""
        for entry in sorted(entries, reverse=True):
            found = self.db.execute("SELECT reversal FROM journal WHERE id = ? AND NOT closed", (entry,))
            for (reversal,) in found:
                self.reversal[:0] = edits_in(reversal)
                self._taken_over.append(entry)


def _entry(row: sqlite3.Row) -> Entry:
    return Entry(
        **{column: row[column] for column in ("id", "at", "action", "crafter", "text")},
        **{column: json.loads(row[column]) for column in ("details", "dice", "secrets")},
        changes=tuple(
            Change(item=item, owner=owner, soulbound=bound, before=before, after=after)
            for item, owner, bound, before, after in json.loads(row["changes"])
        ),
        undone=row["undone_by"] is not None,
        undoable=row["undoable"],
        gm_only=row["gm_only"],
    )


@lru_cache
def _replacing(table: str, columns: tuple[str, ...]) -> str:
    """Undo's rows come out of the file, so their column names are quoted like any other text."""
    quoted = ", ".join('"{}"'.format(column.replace('"', '""')) for column in columns)
    return f"REPLACE INTO {table} ({quoted}) VALUES ({', '.join('?' * len(columns))})"


@lru_cache
def _matching(table: str) -> str:
    return " AND ".join(f"{column} = ?" for column in KEYS[table])


def _read_settings(db: sqlite3.Connection) -> None:
    for (value,) in db.execute("SELECT value FROM settings"):
        json.loads(value)
    dict(Ledger(db).setting("house_rules", {}))


@dataclass(frozen=True)
class CampaignFile:
    """A campaign's file, and the dice that Craftwise rolls for it."""

    path: Path
    seed: int | None = None
    rng: random.Random = field(default_factory=random.Random)
    gm: bool = False
    """Whether the GM is looking, and so sees the secrets."""
    read_through: store.ReadThrough = _read_settings
    """Tells damage from a fault of ours. The default is enough for whoever reads only the settings."""

    @property
    def rolled(self) -> str:
        """How the journal marks these dice. Whoever picks a seed picks the dice, so it is on the record."""
        return "rolled" if self.seed is None else f"rolled with seed {self.seed}"

    @contextmanager
    def starting(self, in_memory: bool) -> Iterator[Ledger]:
        """The first transaction of a new campaign, or of one that is only tried out."""
        if not in_memory:
            with store.creation(self.path) as db:
                yield Ledger(db, gm=self.gm)
            return
        with closing(sqlite3.connect(":memory:")) as db:
            db.row_factory = sqlite3.Row
            upgrade(db, 0)
            yield Ledger(db, gm=self.gm)

    @contextmanager
    def reading(self, token: str | None = None) -> Iterator[Ledger]:
        with store.transaction(self.path, self.read_through, write=False) as db:
            yield Ledger(db, token, self.gm)

    @contextmanager
    def acting(self, token: str | None = None) -> Iterator[Ledger]:
        """Holds the write lock, so nothing slow belongs inside."""
        with store.transaction(self.path, self.read_through, write=True) as db:
            yield Ledger(db, token, self.gm)
