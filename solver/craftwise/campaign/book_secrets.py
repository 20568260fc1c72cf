"""Keeping the book's secrets out of the journal, whose entries may be older than the secret."""

import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property

from craftwise import names
from craftwise.campaign.answers import Entry

STAND_IN = "something secret"
_SEVERAL = re.compile(rf"{STAND_IN}(?:(?:,| and) {STAND_IN})+")
_DEFINING = ("new", "update", "book", "add", "import", "undo", "redo")
"""The actions whose details can give an item's values."""


class Mentions:
    """Finds some items' names in a text. "Ruby Ring", if that is an item too, does not mention "Ruby"."""

    def __init__(self, db: sqlite3.Connection, wanted: Iterable[str], namesakes: Iterable[str] = ()) -> None:
        """Where one of the patterns in `namesakes` ends with a name, it is not the item that is meant."""
        self._db = db
        self._namesakes = list(map(re.compile, namesakes))
        self._wanted = {names.key(name): name for name in wanted}
        self._any = _pattern(self._wanted.values())
        self._longer: dict[str, re.Pattern[str]] = {}

    def __bool__(self) -> bool:
        return bool(self._wanted)

    def __contains__(self, name: str) -> bool:
        return names.key(name) in self._wanted

    def found_in(self, text: str) -> bool:
        return any(map(self._stands_alone, self._any.finditer(text)))

    def replaced(self, text: str, stand_in: str) -> str:
        return self._any.sub(lambda found: stand_in if self._stands_alone(found) else found[0], text)

    def _stands_alone(self, found: re.Match[str]) -> bool:
        if any(found.end() == each.end() for one in self._namesakes for each in one.finditer(found.string)):
            return False
        key = names.key(found[0])
        if key not in self._longer:
            having = self._db.execute(
                "SELECT name FROM items WHERE instr(key, :key) UNION "
                "SELECT item FROM holdings WHERE instr(key, :key)",
                {"key": key},
            )
            self._longer[key] = _pattern(name for (name,) in having if name not in self)
        longer = self._longer[key].finditer(found.string)
        return not any(each.start() <= found.start() and found.end() <= each.end() for each in longer)


def _pattern(wanted: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(map(re.escape, sorted(wanted, key=len, reverse=True)))
    return re.compile(rf"(?<!\w)(?:{choices})(?!\w)" if choices else "(?!)", re.IGNORECASE)


def masked_notes(notes: Sequence[str], known: Iterable[str], secrets: Collection[str]) -> tuple[str, ...]:
    """For a book that is in no campaign. Its `known` names tell "Ruby Ring" from a secret "Ruby"."""
    text, hidden = names.key(" ".join(notes)), set(map(names.key, secrets))
    named = _pattern(name for name in known if names.key(name) in text)
    return tuple(
        _tidied(named.sub(lambda found: STAND_IN if names.key(found[0]) in hidden else found[0], note))
        for note in notes
    )


def _tidied(masked: str) -> str:
    """Secrets are not counted, and never suggested."""
    return _SEVERAL.sub(STAND_IN, masked).replace(f'; did you mean "{STAND_IN}"?', "")


def _namesakes(db: sqlite3.Connection, hidden: Collection[str]) -> Iterator[str]:
    """How the journal speaks of a crafter or an element whose name is also among the `hidden` keys."""
    for (name,) in db.execute("SELECT name FROM crafters"):
        if names.key(name) in hidden:
            crafter = re.escape(name)
            yield rf"{crafter}(?='s (?:bag|portent)| lent )"
            yield rf"(?:^|#\d+: ){crafter}(?= (?!is |stays |in )[a-z])"
            yield rf" gave .* to {crafter}$"
    for (name,) in db.execute(
        "SELECT each.value FROM settings, json_each(settings.value) AS each WHERE name = 'elements'"
    ):
        if names.key(name) in hidden:
            yield rf"(?:(?<![×\w])\d+|Capacity for) {re.escape(name)}"


def with_former_names(db: sqlite3.Connection, current: Collection[str]) -> set[str]:
    """Less any former name that another item has taken since."""
    was_called: dict[str, list[str]] = {}
    for old, new in db.execute("SELECT old, new FROM renames"):
        was_called.setdefault(names.key(new), []).append(old)
    found = list(current)
    for name in found:  # It grows as it is read.
        found += was_called.pop(names.key(name), ())
    in_use = "SELECT 1 FROM items WHERE key = :key UNION SELECT 1 FROM holdings WHERE key = :key"
    former = found[len(current) :]
    return {*current, *(old for old in former if not db.execute(in_use, {"key": names.key(old)}).fetchone())}


class Secrets:
    """The hidden names, within one transaction."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    @cached_property
    def _hidden(self) -> dict[str, str]:
        return dict(self._db.execute("SELECT key, name FROM hidden_names").fetchall())

    @cached_property
    def _mentions(self) -> tuple[Mentions, Mentions]:
        """Of what is hidden, and of what is unidentified."""
        unidentified = [name for (name,) in self._db.execute("SELECT name FROM items WHERE unidentified")]
        namesakes = _namesakes(self._db, self._hidden) if self._hidden else ()
        return (
            Mentions(self._db, with_former_names(self._db, self._hidden.values()), namesakes),
            Mentions(self._db, with_former_names(self._db, unidentified)),
        )

    def __contains__(self, name: str) -> bool:
        return bool(self._hidden) and names.key(name) in self._hidden

    def mark(self, name: str, *, hidden: bool) -> None:
        vars(self).pop("_mentions", None)
        key = names.key(name)
        if hidden:
            self._hidden[key] = name
            self._db.execute("REPLACE INTO hidden_names VALUES (?, ?)", (key, name))
        elif self._hidden.pop(key, None):
            self._db.execute("DELETE FROM hidden_names WHERE key = ?", (key,))

    def masked(self, text: str) -> str:
        return _tidied(self._mentions[0].replaced(text, STAND_IN))

    def gives_away(self, line: str) -> bool:
        """Whether a line on what the book says is for the GM alone."""
        return any(each.found_in(line) for each in self._mentions)

    def for_players(self, entry: Entry) -> Entry:
        if not (entry.secrets or any(self._mentions)):
            return entry
        details = entry.details
        if entry.action in _DEFINING:
            details = tuple(line for line in details if not self.gives_away(line))
        return entry.model_copy(
            update={
                "text": self.masked(entry.text),
                "details": tuple(map(self.masked, details)),
                "changes": tuple(each for each in entry.changes if each.item not in self._mentions[0]),
                "secrets": (),
            }
        )
