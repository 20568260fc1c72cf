"""Gathers what many lines and files say of each item into one book, whatever their order."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from craftwise import names
from craftwise.alchemy.items import ELEMENTS, MAX_COUNT, NO_VALUES, Book, Formula, Item, Part
from craftwise.errors import BadInput
from craftwise.files.doubts import errors_at
from craftwise.files.entries import Elements, Entry, best_spelling, split_count
from craftwise.files.patterns import pattern
from craftwise.files.quoting import unmasked, unquoted
from craftwise.files.recipes import Recipes, WrittenGroup, WrittenRecipe

_PLURALS = {
    "values": "sets of element values",
    "formula": "formulas",
    "parts": "lists of parts",
    "cost": "costs",
}
_AFTER_A_NAME = pattern(r"(.+?)(?:([,;] ?.+)| (\(.*|\S+ [0-9]+|[x×][0-9]+))")
_AFTER_NO_CORE = pattern(r"(?:n/a|none\b(?=[,;]|.* [0-9]+$))\.?[,; ]+(.+)", re.IGNORECASE)


class Clash(NamedTuple):
    """Two definitions of one item that disagree."""

    item: str
    message: str


class Definitions:
    """Clashes are raised, or else appended to `clashes`, and the book then takes one of the definitions."""

    def __init__(self, book: Book | None = None, clashes: list[Clash] | None = None) -> None:
        self.book = book or Book(items={})
        self.elements: Elements = book.elements if book else ELEMENTS
        self._elements_place = "the book" if book else None
        self._clashes = clashes
        self._places: dict[tuple[str, str], str] = {}
        """Where each field of each item was stated."""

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

    def add_book(self, written: Sequence[Entry | WrittenRecipe | WrittenGroup]) -> None:
        """Takes in all of a book's files at once. A book that was there before only lends its names."""
        beside, self.book = self.book, Book(items={})
        entries = [each for each in written if isinstance(each, Entry)]
        groups = [each for each in written if isinstance(each, WrittenGroup)]
        named = {names.key(entry.name) for entry in entries if not entry.may_hold_count}
        named.update(names.key(name) for group in groups for name in (group.name, *group.members))

        def is_known(name: str) -> object:
            return names.key(name) in named or beside.find(name) or beside.find_group(name)

        recipes = Recipes([each for each in written if isinstance(each, WrittenRecipe)], is_known).read()
        listed = {name for recipe in recipes for name in recipe.mentions}.union(
            *(each.members for each in groups)
        )
        named.update(in_recipes := set(map(names.key, listed)))
        for entry in entries:
            if entry.may_hold_count or (entry.formula and (entry.formula.core or entry.formula.tools)):
                _settle_names(entry, is_known)
            entry.may_hold_count = entry.may_hold_count and names.key(entry.name) not in in_recipes
        items, members = self._items(entries, in_book=True), self._groups(groups)
        try:
            self.book = Book.of(items.values(), self.elements, recipes, members)
        except BadInput as error:
            places = (group.place for group in groups if error.path == ("groups", group.name))
            raise BadInput(error.cause, place=next(places, None)) from None
        self._elements_place = "the book"

    def add_stock(self, entries: Sequence[Entry]) -> None:
        """Takes in what a whole stock says of its items. Each entry gets the book's spelling."""
        for entry in entries if self.book.groups else ():
            if group := self.book.find_group(entry.name):
                cause = f'"{group}" is a group; say which are held, such as {self.book.members(group)[0]}'
                raise BadInput(cause, place=entry.place)
        items, book = self._items(entries, in_book=False), self.book
        if any(entry.formula for entry in entries):
            self.book = Book.of(items.values(), book.elements, book.recipes, book.groups)
        elif items != book.items:
            items = {name: items[name] for name in sorted(items, key=names.key)}
            self.book = Book(elements=book.elements, items=items, recipes=book.recipes, groups=book.groups)

    def _items(self, entries: Sequence[Entry], *, in_book: bool) -> dict[str, Item]:
        by_key: dict[str, list[Entry]] = {}
        for entry in entries:
            by_key.setdefault(names.key(entry.name), []).append(entry)
        items, find = dict(self.book.items), self.book.find
        for key, said in by_key.items():
            known = None if in_book else find(key)
            item = self._merged(said, items[known] if known else None, in_book)
            items[item.name] = item
            for entry in said:
                entry.name = item.name
        return items

    def _groups(self, groups: Sequence[WrittenGroup]) -> dict[str, Sequence[str]]:
        first: dict[str, WrittenGroup] = {}
        for group in groups:
            same = first.setdefault(names.key(group.name), group)
            if set(map(names.key, same.members)) != set(map(names.key, group.members)):
                raise BadInput(
                    f'the group "{group.name}" has other members in {same.place}', place=group.place
                )
        return {group.name: group.members for group in first.values()}

    def _merged(self, said: list[Entry], known: Item | None, in_book: bool) -> Item:
        defining: list[str] = []
        notes: set[str] = set()
        stated: dict[str, list[tuple[Any, str]]] = {}
        changes: dict[str, Any] = {}
        for each in said:
            if each.values is not None or each.marks or (in_book and not each.may_hold_count):
                defining.append(each.name)
            for mark in each.marks:
                changes[mark] = True
            if each.note:
                notes.add(each.note)
            for field in _PLURALS:
                if (value := getattr(each, field)) is not None:
                    stated.setdefault(field, []).append(
                        (_parts(value) if field == "parts" else value, each.place)
                    )
        name = known.name if known else best_spelling(defining or [each.name for each in said])
        if notes:
            changes["note"] = known.note if known and known.note else " ".join(sorted(notes))
        for field, ways in stated.items():
            if known and (before := getattr(known, field)) is not None and before not in (NO_VALUES, ()):
                ways = [(before, self._places.get((name, field), "the book")), *ways]
                self._agreed(name, field, ways, is_secret=known.hidden or known.unidentified)
            else:
                changes[field], self._places[name, field] = self._agreed(name, field, ways), ways[0][1]
        if known is None:
            return Item(name=name, defined=bool(defining), **changes)
        if not known.defined and (defining or "formula" in changes):
            changes["defined"] = True
        return known.model_copy(update=changes) if changes else known

    def _agreed(self, name: str, field: str, stated: list[tuple[Any, str]], is_secret: bool = False) -> Any:
        """If the first `is_secret`, a clash only says where it stands."""
        if len(stated) == 1:
            return stated[0][0]
        ways: dict[str, tuple[Any, str]] = {}
        for value, place in stated:
            ways.setdefault(names.key(self._in_words(value)), (value, place))
        if len(ways) > 1:
            one, other, *_ = (f"{self._in_words(value)} in {place}" for value, place in ways.values())
            one = f"a secret one in {stated[0][1]}" if is_secret else one
            message = (
                f'"{name}" has two different {_PLURALS[field]}: {one}, and {other}. '
                "Make them agree, remove one, or give one of the items another name"
            )
            if self._clashes is None:
                raise BadInput(message)
            self._clashes.append(Clash(item=name, message=message))
        return min((value for value, _ in stated), key=self._in_words)

    def _in_words(self, value: Any) -> str:
        if isinstance(value, Formula):
            makes = f", Makes {value.makes}" if value.makes > 1 else ""
            tools = f", Tool {' + '.join(sorted(value.tools, key=names.key))}" if value.tools else ""
            core = value.core or "n/a"
            return f"{self._in_words(value.needs)}, Capacity {value.capacity}, Core {core}{makes}{tools}"
        if not isinstance(value, tuple):
            return f"{value.normalize():f}"
        if all(isinstance(each, Part) for each in value):
            return ", ".join(f"{part.item} x{part.count}" for part in value)
        return f"[{Book(elements=self.elements, items={}).in_words(value)}]"


def _settle_names(entry: Entry, is_known: Callable[[str], object]) -> None:
    """Where the name of a part, a core or a tool ends can be told once every name is known."""
    with errors_at(entry.place):
        if formula := entry.formula:
            core = formula.core and _whole_name(formula.core, "core", is_known)
            tools = tuple(_whole_name(tool, "tool", is_known) for tool in formula.tools)
            if (core, tools) != (formula.core, formula.tools):
                entry.formula = formula.model_copy(update={"core": core, "tools": tools})
        if entry.may_hold_count:
            name, entry.count = split_count(entry.name, lambda name: is_known(unmasked(name)))
            entry.name = unquoted(name)


def _whole_name(text: str, what: str, is_known: Callable[[str], object]) -> str:
    if is_known(unmasked(text)):
        return unmasked(text)
    if text.endswith(".") and is_known(text[:-1]):
        return text[:-1]
    found = _AFTER_A_NAME.fullmatch(text)
    if after := _AFTER_NO_CORE.fullmatch(text):
        unread = after[1]
    elif found and (found[2] or is_known(found[1])):
        unread = (found[2] or found[3]).lstrip(",; ")
    else:
        return unquoted(text, always=True)
    raise BadInput(
        f'cannot read "{unread}" after the {what}. A formula may end like ", Makes 2, Tool Knife"; '
        f"if this is part of the {what}'s name, put that name in double quotes"
    )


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
