"""Gathers what many lines and files say of each item into one book, whatever their order."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import Any

from craftwise import names
from craftwise.alchemy.items import ELEMENTS, MAX_COUNT, NO_VALUES, Book, Formula, Item, Part
from craftwise.errors import BadInput
from craftwise.files.entries import Elements, Entry, split_count
from craftwise.model import Frozen

_PLURALS = {
    "values": "sets of element values",
    "formula": "formulas",
    "parts": "lists of parts",
    "cost": "costs",
}


class Clash(Frozen):
    """Two definitions of one item that disagree."""

    item: str
    message: str


def best_spelling(spellings: Iterable[str]) -> str:
    """Mixed case over all small or all capital letters; beyond that any choice that ignores order will do."""
    return min(spellings, key=lambda name: (name.isupper(), name.islower(), name))


class Definitions:
    """Clashes are raised, or else appended to `clashes`, and the book then takes one of the definitions."""

    def __init__(self, clashes: list[Clash] | None = None) -> None:
        self.elements: Elements = ELEMENTS
        self._elements_place: str | None = None
        self._clashes = clashes
        self._book = Book(items={})
        self._places: dict[tuple[str, str], str] = {}

    @classmethod
    def of(cls, book: Book, clashes: list[Clash] | None = None) -> "Definitions":
        definitions = cls(clashes)
        definitions._book, definitions.elements, definitions._elements_place = book, book.elements, "the book"
        return definitions

    @property
    def book(self) -> Book:
        return self._book

    def name_elements(self, elements: Elements, place: str) -> None:
        if self._elements_place is None:
            self.elements, self._elements_place = elements, place
        elif list(map(names.key, elements)) == list(map(names.key, self.elements)):
            if self._elements_place != "the book":
                self.elements = min(self.elements, elements)
        else:
            raise BadInput(
                f"the elements are {', '.join(elements)} here, but {', '.join(self.elements)} in "
                f'{self._elements_place}; keep one "Elements:" line, in the book',
                place=place,
            )

    def add(self, entries: list[Entry], *, in_book: bool) -> None:
        """Takes in a whole book or stock at once. Each entry gets the book's spelling, and its count."""
        self._settle_names(entries)
        by_key: dict[str, list[Entry]] = {}
        for entry in entries:
            by_key.setdefault(names.key(entry.name), []).append(entry)
        items = dict(self._book.items)
        for key, said in by_key.items():
            known = self._book.find(key)
            item = self._merged(key, said, items[known] if known else None, in_book)
            items[item.name] = item
            for entry in said:
                entry.name = item.name
        self._book = Book.of(items.values(), self.elements)
        self._elements_place = self._elements_place or "the book"

    def _settle_names(self, entries: list[Entry]) -> None:
        """Whether a count or a core's full stop is part of a name can be told once every name is known."""
        named = cache(lambda: {names.key(entry.name) for entry in entries if not entry.may_hold_count})

        def is_known(name: str) -> object:
            return self._book.find(name) or names.key(name) in named()

        for entry in entries:
            if entry.formula and (core := entry.formula.core or "").endswith("."):
                core = core[:-1] if is_known(core[:-1]) and not is_known(core) else core
                entry.formula = entry.formula.model_copy(update={"core": core})
            if not entry.may_hold_count:
                continue
            try:
                name, count = split_count(entry.name, is_known)
            except BadInput as error:
                raise BadInput(error.cause, place=entry.place) from None
            if name != entry.name:
                entry.name, entry.count = name, count

    def _merged(self, key: str, said: list[Entry], known: Item | None, in_book: bool) -> Item:
        defining = [each for each in said if each.values is not None or (in_book and not each.may_hold_count)]
        name = known.name if known else best_spelling(each.name for each in defining or said)
        changes: dict[str, Any] = {}
        for field in _PLURALS:
            stated = [(value, each.place) for each in said if (value := getattr(each, field)) is not None]
            if not stated:
                continue
            if field == "parts":
                stated = [(_parts(listed), place) for listed, place in stated]
            before = getattr(known, field, None)
            if before is not None and before not in (NO_VALUES, ()):
                self._agreed(name, field, [(before, self._places.get((key, field), "the book")), *stated])
            else:
                changes[field], self._places[key, field] = self._agreed(name, field, stated)
        if known is None:
            return Item(name=name, defined=bool(defining), **changes)
        if not known.defined and (defining or "formula" in changes):
            changes["defined"] = True
        return known.model_copy(update=changes) if changes else known

    def _agreed(self, name: str, field: str, stated: list[tuple[Any, str]]) -> tuple[Any, str]:
        if len(stated) == 1:
            return stated[0]
        ways: dict[str, tuple[Any, str]] = {}
        for value, place in stated:
            ways.setdefault(names.key(self._in_words(value)), (value, place))
        if len(ways) > 1:
            one, other, *_ = (f"{self._in_words(value)} in {place}" for value, place in ways.values())
            message = (
                f'"{name}" has two different {_PLURALS[field]}: {one}, and {other}. '
                "Make them agree, remove one, or give one of the items another name"
            )
            if self._clashes is None:
                raise BadInput(message)
            self._clashes.append(Clash(item=name, message=message))
        return min(stated, key=lambda each: self._in_words(each[0]))

    def _in_words(self, value: Any) -> str:
        if isinstance(value, Formula):
            return f"{self._in_words(value.needs)}, Capacity {value.capacity}, Core {value.core or 'n/a'}"
        if not isinstance(value, tuple):
            return f"{value.normalize():f}"
        if all(isinstance(each, Part) for each in value):
            return ", ".join(f"{part.item} x{part.count}" for part in value)
        return f"[{Book(elements=self.elements, items={}).in_words(value)}]"


def _parts(listed: list[Entry]) -> tuple[Part, ...]:
    counts: Counter[str] = Counter()
    spellings: dict[str, list[str]] = {}
    for part in listed:
        key = names.key(part.name)
        counts[key] += 1 if part.count is None else part.count
        spellings.setdefault(key, []).append(part.name)
        if part.count == 0 or counts[key] > MAX_COUNT:
            raise BadInput(f"a part's count must be from 1 to {MAX_COUNT:,}", place=part.place)
    return tuple(Part(item=best_spelling(spellings[key]), count=counts[key]) for key in sorted(counts))
