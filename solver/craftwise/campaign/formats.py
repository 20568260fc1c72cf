"""The file's format. A new file is built by running every step; an old one, by running those it lacks.

A released step never changes. Undo keeps old rows by column name, so a new column needs a default.
Lists and maps are JSON. An `owner` or `crafter` of '' is the party.
"""

import sqlite3

APPLICATION_ID = int.from_bytes(b"Crft")

STEPS = (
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
)
VERSION = len(STEPS)

KEYS = {
    "settings": ("name",),
    "items": ("name", "source"),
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
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")
