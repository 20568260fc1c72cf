"""The file's format. A new file is built by running every step; an old one, by running those it lacks.

A released step never changes. Undo keeps old rows by column name, so a new column needs a default.
Lists and maps are JSON. An `owner` or `crafter` of '' is the party.
"""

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
)
VERSION = len(STEPS)

KEYS = {
    "settings": ("name",),
    "items": ("name", "source"),
    "crafters": ("name",),
    "learnt": ("crafter", "formula"),
    "holdings": ("item", "owner", "soulbound"),
    "portents": ("id",),
}
"""The tables that actions change, with the columns that tell their rows apart."""
