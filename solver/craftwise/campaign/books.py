"""The book as rows. The columns are the file's format, whatever the models come to look like."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from craftwise import names
from craftwise.alchemy.items import NO_VALUES, Book, Item
from craftwise.campaign.ledger import Ledger, Row


def stored_book(ledger: Ledger) -> Book:
    """The GM's book, with what loot has defined or priced, and every name that is held."""
    return _book(*_contents(ledger), with_loot=True)


def book_for_reading(ledger: Ledger) -> Book:
    """The same names without what loot said of them, so that new loot may say otherwise."""
    return _book(*_contents(ledger), with_loot=False)


def book_with_loot(ledger: Ledger, book: Book) -> Book:
    """What `stored_book` would be if the GM's book were `book`."""
    _, stored, unlisted = _contents(ledger)
    loot = [(book.find(name) or name, *rest) for name, *rest in stored if rest[0] == "stock"]
    rows = (*(tuple(_row(item, "book").values()) for item in book.items.values()), *loot)
    held = unlisted | {row["item"] for row in ledger.rows("holdings")}
    return _book(book.elements, rows, frozenset(name for name in held if not book.find(name)), with_loot=True)


def _contents(ledger: Ledger) -> tuple[tuple[str, ...], tuple[tuple[Any, ...], ...], frozenset[str]]:
    rows = ledger.db.execute(
        "SELECT name, source, defined, elements, cost, needs, capacity, core, parts "
        "FROM items ORDER BY source"
    )
    unlisted = ledger.db.execute("SELECT item FROM holdings EXCEPT SELECT name FROM items")
    return tuple(ledger.setting("elements")), tuple(map(tuple, rows)), frozenset(row[0] for row in unlisted)


@lru_cache(maxsize=4)
def _book(
    elements: tuple[str, ...], rows: tuple[tuple[Any, ...], ...], unlisted: frozenset[str], with_loot: bool
) -> Book:
    items: dict[str, Row] = {name: {"name": name, "defined": False} for name in unlisted}
    for name, source, defined, values, cost, needs, capacity, core, parts in rows:
        item = items.setdefault(name, {"name": name, "defined": False})
        item["defined"] |= bool(defined)
        if source == "stock" and not with_loot:
            continue
        if values:
            item.setdefault("values", json.loads(values))
        if cost:
            item.setdefault("cost", cost)
        if needs:
            item["formula"] = {"needs": json.loads(needs), "capacity": capacity, "core": core}
        if parts:
            item["parts"] = [{"item": part, "count": count} for part, count in json.loads(parts)]
    in_order = {name: items[name] for name in sorted(items, key=names.key)}
    return Book.model_validate({"elements": elements, "items": in_order})


def _row(item: Item, source: str) -> Row:
    formula = item.formula
    return {
        "name": item.name,
        "source": source,
        "defined": item.defined,
        "elements": json.dumps(item.values) if any(item.values) else None,
        "cost": None if item.cost is None else f"{item.cost:f}",
        "needs": json.dumps(formula.needs) if formula else None,
        "capacity": formula.capacity if formula else None,
        "core": formula.core if formula else None,
        "parts": json.dumps([(part.item, part.count) for part in item.parts]) if item.parts else None,
    }


def write_book(ledger: Ledger, book: Book) -> None:
    """Replace the GM's book. Held and loot-defined names take its spelling."""
    if order := _reordering(ledger.setting("elements", book.elements), book.elements):
        _reorder(ledger, order)
    ledger.set("elements", book.elements)
    for row in ledger.rows("items"):
        spelt = book.find(row["name"]) or row["name"]
        if spelt != row["name"] or (row["source"] == "book" and spelt not in book.items):
            ledger.delete("items", row["name"], row["source"])
            if row["source"] == "stock":
                ledger.put("items", dict(row, name=spelt))
    for row in ledger.rows("holdings"):
        if (spelt := book.find(row["item"]) or row["item"]) != row["item"]:
            ledger.delete("holdings", row["item"], row["owner"], row["soulbound"])
            ledger.put("holdings", dict(row, item=spelt))
    for item in book.items.values():
        ledger.put("items", _row(item, "book"))


def _reordering(old: Sequence[str], new: Sequence[str]) -> list[int] | None:
    """Where each element was, if the same five have only changed places. Renamed ones keep their places."""
    before, after = (list(map(names.key, each)) for each in (old, new))
    return list(map(before.index, after)) if before != after and set(before) == set(after) else None


def _reorder(ledger: Ledger, order: Sequence[int]) -> None:
    for table, columns in (("items", ("elements",)), ("crafters", ("adds", "slots"))):
        for row in ledger.rows(table):
            figures = {column: json.loads(row[column]) for column in columns if row[column]}
            moved = {column: json.dumps([each[e] for e in order]) for column, each in figures.items()}
            ledger.put(table, dict(row) | moved)


def write_loot(ledger: Ledger, read_on: Book, merged: Book, now: Book) -> None:
    """Keep the elements and costs that a stock added to the book `read_on`, as they are spelt `now`."""
    for item in merged.items.values():
        name = now.find(item.name) or item.name
        known = read_on.items.get(item.name) or Item(name=name, defined=False)
        if item is known or (item.values, item.cost, item.defined) == (
            known.values,
            known.cost,
            known.defined,
        ):
            continue
        said = Item(
            name=name,
            values=NO_VALUES if item.values == known.values else item.values,
            cost=None if item.cost == known.cost else item.cost,
            defined=item.defined and (not known.defined or item.values != known.values),
        )
        row = _row(said, "stock")
        earlier = ledger.row("items", name, "stock") or row
        ledger.put("items", {column: row[column] or earlier[column] for column in row})


def differences(old: Book, new: Book) -> list[str]:
    """What a GM is told of a change of book."""
    lines = [f"The elements are now {', '.join(new.elements)}."] if old.elements != new.elements else []
    added, reordered = [], _reordering(old.elements, new.elements)
    for name, item in new.items.items():
        was = old.items.get(name) or old.items.get(old.find(name) or "")
        if was == item and not reordered:
            continue
        before, after = _facts(old if reordered else new, was), _facts(new, item)
        if item.defined and not (was and was.defined):
            added.append(f"{name} [{after['elements']}]" if after["elements"] else name)
        elif was and was.defined and not item.defined:
            lines.append(f"Nothing defines {name} any more, so it has no elements.")
        else:
            lines += (
                f"{name}: {fact} {before[fact] or 'none'} → {after[fact] or 'none'}."
                for fact in after
                if _as_set(before[fact]) != _as_set(after[fact])
            )
    removed = [name for name, item in old.items.items() if item.defined and not new.find(name)]
    return lines + [
        f"{what}: {'; '.join(some)}." for what, some in (("New", added), ("Gone", removed)) if some
    ]


def _as_set(fact: str) -> set[str]:
    return set(names.key(fact).split(", "))


def _facts(book: Book, item: Item | None) -> dict[str, str]:
    formula = item.formula if item else None
    return {
        "elements": book.in_words(item.values) if item else "",
        "cost": f"{item.cost.normalize():f}" if item and item.cost is not None else "",
        "needs": book.in_words(formula.needs) if formula else "",
        "Capacity": str(formula.capacity) if formula else "",
        "core": formula.core or "" if formula else "",
        "parts": ", ".join(f"{part.item} x{part.count}" for part in item.parts) if item else "",
    }
