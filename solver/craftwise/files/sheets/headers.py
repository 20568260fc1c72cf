"""What the words in a header row mean."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from craftwise import names
from craftwise.files.doubts import ROLES, Answers
from craftwise.files.patterns import pattern
from craftwise.files.sheets.grids import Cell

OWN, ALIAS, VAGUE = range(3)
"""How surely a header names its role. Where a table has several for one role, the surest is read."""

_NO_LETTERS = pattern(r"[\W_]+")
_REMARK = pattern(r"\((.*?)\)|\[(.*?)\]")
_SOMETHING_ELSE = pattern(
    r"\b(?:id|uid|sku|row|index|line|pages?|pg|weight|wt|lbs?|kg|oz|mass|bulk|load|size|volume|slots?|length|"
    r"encumbrance|enc|level|lvl|tier|rank|rarity|grade|quality|durability|hardness|charges|hp|ac|dc|cr|xp|"
    r"damage|dmg|range|bonus|type|kind|category|session(?! ?[0-9])|date|time|duration|days?|hours?|"
    r"minutes?|year|notes?|comments?|description|effects?|source|location|where|status|tags?|"
    r"price|cost|value|worth)\b"
)


class Column(NamedTuple):
    """The headers that a role goes by: its own word first."""

    aliases: Sequence[str]
    vague: Sequence[str] = ()
    remarks: str = ".*"
    """A pattern for the words in brackets that leave the meaning alone, like those of "Price (each)"."""


class Meaning(NamedTuple):
    sureness: int
    role: str


def column(aliases: str, vague: str = "", remarks: str = ".*") -> Column:
    return Column(aliases.split(", "), vague.split(", ") if vague else (), remarks)


def header_key(header: str) -> str:
    """Headers match whatever their case, spacing and punctuation."""
    return _NO_LETTERS.sub("", key := names.key(header)) or key


def words_of(header: str) -> str:
    """ "Qty_left" and "QtyLeft" as "qty left", for patterns to search."""
    return names.key(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", header))


def means_something_else(header: str) -> bool:
    """Whether its figures are known to be no counts, like those under "Weight"."""
    return bool(_SOMETHING_ELSE.search(words_of(header)))


class Layout:
    """The columns that a kind of sheet may have, by role. It must have the one called `name`."""

    def __init__(self, columns: Mapping[str, Column], answers: Answers | None = None) -> None:
        self.columns, self.answers = columns, answers or Answers()
        self._meanings: dict[str, Meaning] = {}
        for role, each in columns.items():
            told = list(self.answers.headers(role)) if role in ROLES[:2] else []
            for sureness, aliases in enumerate((each.aliases[:1], [*each.aliases[1:], *told], each.vague)):
                for key in map(header_key, aliases):
                    if key not in self._meanings or sureness < self._meanings[key].sureness:
                        self._meanings[key] = Meaning(sureness, role)
        self.meaning = lru_cache(maxsize=4096)(self._meaning)

    def _meaning(self, cell: Cell) -> Meaning | None:
        if not isinstance(cell, str) or not 0 < len(cell) <= names.MAX_NAME:
            return None
        if exact := self._meanings.get(header_key(cell)):
            return exact
        if not (remarks := _REMARK.findall(cell)):
            return None
        if loose := self._meanings.get(header_key(_REMARK.sub("", cell))):
            harmless = self.columns[loose.role].remarks
            if all(re.fullmatch(harmless, names.key("".join(each))) for each in remarks):
                return Meaning(max(ALIAS, loose.sureness), loose.role)
        return None

    def names(self, cell: Cell, role: str, at_least: int = VAGUE) -> bool:
        meaning = self.meaning(cell)
        return meaning is not None and meaning.role == role and meaning.sureness <= at_least

    def has(self, cells: Sequence[Cell], role: str, at_least: int = VAGUE) -> bool:
        return any(self.names(cell, role, at_least) for cell in cells)

    def roles(self, cells: Sequence[Cell]) -> list[str]:
        return [meaning.role for cell in cells if (meaning := self.meaning(cell))]

    def knows(self, cell: Cell) -> bool:
        """Whether it is any word that headers are made of."""
        if self.meaning(cell):
            return True
        return isinstance(cell, str) and (cell == "#" or bool(_SOMETHING_ELSE.fullmatch(names.key(cell))))

    def slip_for(self, header: str, role: str) -> str | None:
        """The role's header that this is one slip of the finger away from."""
        typed = header_key(header)
        for alias in self.columns[role].aliases if len(typed) >= 4 else ():
            key = header_key(alias)
            if key[0] == typed[0] and abs(len(key) - len(typed)) <= 1:
                from difflib import SequenceMatcher

                if sorted(key) == sorted(typed) or SequenceMatcher(None, key, typed).ratio() >= 0.85:
                    return alias
        return None
