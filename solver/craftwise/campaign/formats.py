"""The file's format. A new file is built by running every step; an old one, by running those it lacks.

A released step never changes. Undo keeps old rows by column name, so a new column needs a default.
Lists and maps are JSON. An `owner` or `crafter` of '' is the party.
"""

import json
import sqlite3
from collections.abc import Callable

from craftwise import names

APPLICATION_ID = int.from_bytes(b"Crft")


def _fill_keys(db: sqlite3.Connection) -> None:
    db.create_function("name_key", 1, names.key, deterministic=True)
    db.execute("UPDATE items SET key = name_key(name)")
    db.execute("UPDATE holdings SET key = name_key(item)")


def _keep_incense_free(db: sqlite3.Connection) -> None:
    """In the house rules as they stand, and in those that undo would bring back."""

    def free(rules: str) -> str:
        return json.dumps(dict(sorted((json.loads(rules) | {"incense_item": ""}).items())))

    for (rules,) in db.execute("SELECT value FROM settings WHERE name = 'house_rules'").fetchall():
        db.execute("UPDATE settings SET value = ? WHERE name = 'house_rules'", (free(rules),))
    updates = db.execute("SELECT id, reversal FROM journal WHERE action = 'update' AND reversal IS NOT NULL")
    for entry, reversal in updates.fetchall():
        edits = json.loads(reversal)
        for table, key, before in edits:
            if (table, key) == ("settings", ["house_rules"]):
                before["value"] = free(before["value"])
        db.execute("UPDATE journal SET reversal = ? WHERE id = ?", (json.dumps(edits), entry))


STEPS: tuple[tuple[str | Callable[[sqlite3.Connection], None], ...], ...] = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        # `source` is 'book', or 'stock' for the elements and costs that came with loot.
        """CREATE TABLE items (
            name TEXT NOT NULL, source TEXT NOT NULL, defined INTEGER NOT NULL, elements TEXT, cost TEXT,
            needs TEXT, capacity INTEGER, core TEXT, parts TEXT, PRIMARY KEY (name, source))""",
        "CREATE TABLE crafters (name TEXT PRIMARY KEY, adds TEXT NOT NULL, slots TEXT NOT NULL)",
        "CREATE TABLE learnt (crafter TEXT NOT NULL, formula TEXT NOT NULL, PRIMARY KEY (crafter, formula))",
        """CREATE TABLE holdings (
            item TEXT NOT NULL, owner TEXT NOT NULL, soulbound INTEGER NOT NULL,
            count INTEGER NOT NULL CHECK (count >= 0), keep INTEGER NOT NULL,
            PRIMARY KEY (item, owner, soulbound))""",
        # Ids are never used twice, so a portent that undo gives back returns to its place in the queue.
        """CREATE TABLE portents (
            id INTEGER PRIMARY KEY AUTOINCREMENT, crafter TEXT NOT NULL, formula TEXT NOT NULL,
            dice TEXT NOT NULL, throws INTEGER NOT NULL, rerolled TEXT NOT NULL, moon_sets TEXT)""",
        """CREATE TABLE journal (
            id INTEGER PRIMARY KEY, at TEXT NOT NULL, action TEXT NOT NULL, crafter TEXT, text TEXT NOT NULL,
            details TEXT NOT NULL, dice TEXT NOT NULL, changes TEXT NOT NULL,
            token TEXT, undone_by INTEGER, reversal TEXT)""",
        "CREATE UNIQUE INDEX tokens ON journal (token) WHERE token IS NOT NULL",
        "CREATE INDEX undoable ON journal (id) WHERE reversal IS NOT NULL",
    ),
    (
        # `file` is the project as its author wrote it; `state` is the game's own JSON.
        """CREATE TABLE projects (
            id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL, game TEXT NOT NULL, file TEXT NOT NULL,
            tables TEXT NOT NULL, house_rules TEXT NOT NULL)""",
        """CREATE TABLE progress (
            project INTEGER PRIMARY KEY, state TEXT NOT NULL, turns INTEGER NOT NULL, rolls INTEGER NOT NULL,
            clock REAL NOT NULL, over INTEGER NOT NULL)""",
        # These go by the project's name, so that they outlast an undo of its start.
        """CREATE TABLE saved_rolls (
            project TEXT NOT NULL, roll INTEGER NOT NULL, turns INTEGER NOT NULL, turn TEXT NOT NULL,
            intervals INTEGER NOT NULL, faces TEXT NOT NULL, throws INTEGER NOT NULL,
            PRIMARY KEY (project, roll))""",
        "ALTER TABLE journal ADD COLUMN project INTEGER",
        "ALTER TABLE journal ADD COLUMN secrets TEXT NOT NULL DEFAULT '[]'",
        "CREATE INDEX by_project ON journal (project) WHERE project IS NOT NULL",
    ),
    (
        # From here on `elements` is all 0 where the book says `[]`, and `keep` may be 'all'.
        "ALTER TABLE items ADD COLUMN makes INTEGER NOT NULL DEFAULT 1",
        "ALTER TABLE items ADD COLUMN tools TEXT",
        "ALTER TABLE items ADD COLUMN note TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE items ADD COLUMN hidden INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE items ADD COLUMN retired INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE items ADD COLUMN unidentified INTEGER NOT NULL DEFAULT 0",
        # `key` finds a name in any spelling without reading every row.
        "ALTER TABLE items ADD COLUMN key TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE holdings ADD COLUMN key TEXT NOT NULL DEFAULT ''",
        _fill_keys,
        "CREATE INDEX items_by_key ON items (key)",
        "CREATE INDEX holdings_by_key ON holdings (key)",
        "CREATE INDEX unidentified ON items (name) WHERE unidentified",
        """CREATE TABLE recipes (
            products TEXT NOT NULL, ingredients TEXT NOT NULL, tools TEXT NOT NULL,
            PRIMARY KEY (products, ingredients, tools))""",
        "CREATE TABLE item_groups (name TEXT PRIMARY KEY, members TEXT NOT NULL)",
        "CREATE TABLE renames (id INTEGER PRIMARY KEY AUTOINCREMENT, old TEXT NOT NULL, new TEXT NOT NULL)",
        # What is hidden, or was when it left the book. The journal still names those, so undo leaves them.
        "CREATE TABLE hidden_names (key TEXT PRIMARY KEY, name TEXT NOT NULL)",
        # A trade's `limit` is how many are left.
        "CREATE TABLE shops (name TEXT PRIMARY KEY, open INTEGER NOT NULL, trades TEXT NOT NULL)",
        "ALTER TABLE crafters ADD COLUMN capacity INTEGER NOT NULL DEFAULT 0",
        _keep_incense_free,
        # `format` is the one under whose defaults the project's file was written. `crafter` gets what it
        # makes, `dice_key` is its key in `saved_rolls` ('' for its name), and `taken` came out of the bags.
        "ALTER TABLE projects ADD COLUMN format INTEGER NOT NULL DEFAULT 2",
        "ALTER TABLE projects ADD COLUMN crafter TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE projects ADD COLUMN dice_key TEXT NOT NULL DEFAULT ''",
        "ALTER TABLE projects ADD COLUMN taken TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE projects ADD COLUMN catalogue TEXT NOT NULL DEFAULT '{}'",
        "ALTER TABLE saved_rolls ADD COLUMN extra INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE saved_rolls ADD COLUMN difficulty INTEGER",
        # An entry keeps its `reversal` once it is `closed` to undo. It is `part_of` the entry that took it
        # over, and a redo `repeats` an entry. `uses` counts the pieces that had to be in hand.
        "ALTER TABLE journal ADD COLUMN closed INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE journal ADD COLUMN part_of INTEGER",
        "ALTER TABLE journal ADD COLUMN repeats INTEGER",
        "ALTER TABLE journal ADD COLUMN uses TEXT NOT NULL DEFAULT '[]'",
        "ALTER TABLE journal ADD COLUMN gm_only INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE journal ADD COLUMN only_dice INTEGER NOT NULL DEFAULT 0",
        # A `recount` says how many there are, whatever there were.
        "ALTER TABLE journal ADD COLUMN recount INTEGER NOT NULL DEFAULT 0",
        """UPDATE journal SET recount = 1
            WHERE action = 'set' OR (action = 'import' AND text NOT LIKE '% (add)%')""",
        """UPDATE journal SET gm_only = 1
            WHERE action IN ('update', 'clear') OR (action = 'crafter' AND text LIKE '% left the party')""",
        "UPDATE journal SET only_dice = 1 WHERE action IN ('roll', 'reroll') AND text LIKE '% (rolled%'",
        "CREATE INDEX by_whole ON journal (part_of) WHERE part_of IS NOT NULL",
        "DROP INDEX undoable",
        "CREATE INDEX undoable ON journal (id) WHERE reversal IS NOT NULL AND NOT closed",
    ),
)
VERSION = len(STEPS)

KEYS = {
    "settings": ("name",),
    "items": ("name", "source"),
    "recipes": ("products", "ingredients", "tools"),
    "item_groups": ("name",),
    "renames": ("id",),
    "shops": ("name",),
    "crafters": ("name",),
    "learnt": ("crafter", "formula"),
    "holdings": ("item", "owner", "soulbound"),
    "portents": ("id",),
    "projects": ("id",),
    "progress": ("project",),
    "saved_rolls": ("project", "roll"),
}
"""The tables that actions change, with the columns that tell their rows apart."""


def upgrade(db: sqlite3.Connection, version: int) -> None:
    for step in STEPS[version:]:
        for statement in step:
            if callable(statement):
                statement(db)
            else:
                db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")
