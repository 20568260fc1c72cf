"""Telling a damaged campaign from a fault in Craftwise, once something unexpected has been raised."""

import json
import sqlite3
from contextlib import closing

from craftwise.campaign import formats
from craftwise.campaign.ledger import Ledger, edits_in
from craftwise.campaign.party import Party
from craftwise.campaign.project_rows import listing, project_row, saved_rolls
from craftwise.campaign.shops import shops_seen
from craftwise.campaign.under_way import under_way


def read_through(db: sqlite3.Connection) -> None:
    """Read every row as play would. Only a damaged file makes this raise."""
    _check_columns(db)
    ledger = Ledger(db, gm=True)
    party = Party(ledger)
    for crafter in (None, *party.crafters):
        party.bench(crafter)
        under_way(party, crafter)
    shops_seen(ledger)
    for project in listing(ledger):
        saved_rolls(ledger, project_row(ledger, project))
    ledger.entries("")
    for reversal, uses in db.execute("SELECT reversal, uses FROM journal"):
        edits_in(reversal)
        dict(json.loads(uses))


def _check_columns(db: sqlite3.Connection) -> None:
    """Each one that a new file has must be there. SQLite itself lets text into a column of numbers."""
    with closing(sqlite3.connect(":memory:")) as new:
        formats.upgrade(new, 0)
        for table in (*formats.KEYS, "hidden_names", "journal"):
            for _, column, kind, *_ in new.execute(f"PRAGMA table_info({table})"):
                text = db.execute(f"SELECT 1 FROM {table} WHERE typeof({column}) = 'text'").fetchone()
                if text and kind != "TEXT" and column != "keep":
                    raise ValueError(f"{table}.{column} is not a number")
