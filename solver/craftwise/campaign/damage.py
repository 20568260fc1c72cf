"""Telling a damaged campaign from a fault in Craftwise, once something unexpected has been raised."""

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
    with closing(sqlite3.connect(":memory:")) as sound:
        formats.upgrade(sound, 0)
        for table in (*formats.KEYS, "hidden_names", "journal"):
            columns = [name for _, name, *_ in sound.execute(f"PRAGMA table_info({table})")]
            db.execute(f"SELECT {', '.join(columns)} FROM {table} LIMIT 1")
    ledger = Ledger(db, gm=True)
    party = Party(ledger)
    for crafter in (None, *party.crafters):
        party.bench(crafter)
        under_way(party, crafter)
    shops_seen(ledger)
    for project in listing(ledger):
        saved_rolls(ledger, project_row(ledger, project))
    ledger.entries("")
    for (reversal,) in db.execute("SELECT reversal FROM journal"):
        edits_in(reversal)
