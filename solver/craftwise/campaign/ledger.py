"""One transaction's rows. Each change notes the row as it was, which is all that undo needs."""

import json
import random
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from craftwise.campaign import store
from craftwise.campaign.answers import AlreadyDone, Change, Done, Entry
from craftwise.campaign.formats import KEYS

Row = dict[str, Any]
Reversal = list[tuple[str, Sequence[Any], Row | None]]
"""For each change in turn: its table, its row's key, and the row before it."""

_ENTRY = "SELECT id, at, action, crafter, text, details, dice, changes, undone_by, secrets FROM journal"


class Ledger:
    def __init__(self, db: sqlite3.Connection, token: str | None = None) -> None:
        self.db = db
        self.reversal: Reversal = []
        self.token = token
        self._counts_before: dict[tuple[Any, ...], int] = {}
        if token is not None and (used := self.entries("WHERE token = ?", token)):
            raise AlreadyDone(used[0])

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
        if row == before:
            return
        if not lasting:
            self.reversal.append((table, key, before))
        if table == "holdings":
            self._counts_before.setdefault(tuple(key), before["count"] if before else 0)
        if row is None:
            self.db.execute(f"DELETE FROM {table} WHERE {_matching(table)}", key)
        else:
            # Undo's rows come out of the file, so their column names are quoted like any other text.
            columns = ", ".join('"{}"'.format(column.replace('"', '""')) for column in row)
            marks = ", ".join("?" * len(row))
            self.db.execute(f"REPLACE INTO {table} ({columns}) VALUES ({marks})", list(row.values()))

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
        changes = []
        for (item, owner, bound), before in sorted(self._counts_before.items()):
            row = self.row("holdings", item, owner, bound)
            if (after := row["count"] if row else 0) != before:
                changes.append(
                    Change(item=item, owner=owner or None, soulbound=bound, before=before, after=after)
                )
        return tuple(changes)

    def entries(self, where: str, *values: Any, gm: bool = False) -> list[Entry]:
        return [
            Entry(
                id=row["id"],
                at=row["at"],
                action=row["action"],
                crafter=row["crafter"],
                text=row["text"],
                details=json.loads(row["details"]),
                dice=json.loads(row["dice"]),
                changes=tuple(
                    Change(item=item, owner=owner, soulbound=bound, before=before, after=after)
                    for item, owner, bound, before, after in json.loads(row["changes"])
                ),
                undone=row["undone_by"] is not None,
                secrets=json.loads(row["secrets"]) if gm else (),
            )
            for row in self.db.execute(f"{_ENTRY} {where}", values)
        ]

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
        project: int | None = None,
        secrets: Iterable[str] = (),
    ) -> Done:
        """End the action with its entry in the journal."""
        changes = self.changes()
        written = self.db.execute(
            "INSERT INTO journal "
            "(at, action, crafter, text, details, dice, changes, token, reversal, project, secrets) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                datetime.now(UTC).isoformat(timespec="seconds"),
                action,
                crafter,
                text.encode(errors="replace").decode(),  # A file's name need not be valid Unicode.
                json.dumps(list(details)),
                json.dumps(list(dice)),
                json.dumps([(e.item, e.owner, e.soulbound, e.before, e.after) for e in changes]),
                self.token,
                json.dumps(self.reversal) if undoable else None,
                project,
                json.dumps(list(secrets)),
            ),
        )
        (entry,) = self.entries("WHERE id = ?", written.lastrowid)
        return Done(entry=entry, changes=changes, notes=tuple(notes))

    def take_over(self, entries: Iterable[int]) -> None:
        """Make earlier entries part of this action, so that one undo takes them all back."""
        for entry in sorted(entries, reverse=True):
            (reversal,) = self.db.execute("SELECT reversal FROM journal WHERE id = ?", (entry,)).fetchone()
            if reversal is not None:
                self.reversal[:0] = json.loads(reversal)
                self.db.execute("UPDATE journal SET reversal = NULL WHERE id = ?", (entry,))


def _matching(table: str) -> str:
    return " AND ".join(f"{column} = ?" for column in KEYS[table])


@dataclass(frozen=True)
class CampaignFile:
    """A campaign's file, and the dice that Craftwise rolls for it."""

    path: Path
    seed: int | None = None
    gm: bool = False
    """Whether the GM is looking, and so sees the secrets."""

    @cached_property
    def rng(self) -> random.Random:
        return random.Random(self.seed)

    @property
    def rolled(self) -> str:
        """How the journal marks these dice. Whoever picks a seed picks the dice, so it is on the record."""
        return "rolled" if self.seed is None else f"rolled with seed {self.seed}"

    @contextmanager
    def reading(self, token: str | None = None) -> Iterator[Ledger]:
        with store.transaction(self.path, write=False) as db:
            yield Ledger(db, token)

    @contextmanager
    def acting(self, token: str | None = None) -> Iterator[Ledger]:
        """Holds the write lock, so nothing slow belongs inside."""
        with store.transaction(self.path, write=True) as db:
            yield Ledger(db, token)
