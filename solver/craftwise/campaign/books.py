"""The book as rows. The columns are the file's format, whatever the models come to look like."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from craftwise import names
from craftwise.alchemy.items import Book, Item, Part, Recipe
from craftwise.alchemy.view import players_view
from craftwise.campaign.book_changes import reordering, with_secrets_of
from craftwise.campaign.formats import KEYS
from craftwise.campaign.ledger import Ledger, Row
from craftwise.errors import BadInput, Refused

_COLUMNS = (
    "name, source, defined, elements, cost, needs, capacity, core, parts, "
    "makes, tools, note, hidden, retired, unidentified"
)
_UNKNOWN = Item.model_construct(name="", defined=False)
_MOST_SEARCHED = 2_000
"""Characters of `only`. Looking for every name in a longer text is slower than reading them all."""


class _Rows(NamedTuple):
    """All that a book is built from, so that it is built again only when one of them changes."""

    elements: tuple[str, ...]
    items: tuple[tuple[Any, ...], ...]
    recipes: tuple[tuple[str, ...], ...]
    groups: tuple[tuple[str, ...], ...]
    held: frozenset[str]


def stored_book(ledger: Ledger, only: Iterable[str] | None = None) -> Book:
    """The book as whoever is looking may see it, with what loot has defined or priced, and all that is held.

    Of the names that came with loot, it has `only` those that are found in these lines, if any are given.
    """
    return _book(_rows(ledger, only), True, ledger.gm)


def true_book(ledger: Ledger, only: Iterable[str] | None = None) -> Book:
    """The GM's `stored_book`, whoever is looking."""
    return _book(_rows(ledger, only), True, True)


def checked_book(ledger: Ledger) -> Book:
    """The `true_book` after a change, refused if breaking down never ends or comes too dear."""
    book = true_book(ledger)
    try:
        book.costs  # noqa: B018
    except BadInput as error:
        raise BadInput(error.cause if ledger.gm else ledger.secrets.masked(error.cause)) from None
    return book


def book_for_reading(ledger: Ledger, only: Iterable[str] | None = None, as_held: Iterable[str] = ()) -> Book:
    """`stored_book` without what loot said of its names, so that new loot may say otherwise."""
    rows = _rows(ledger, only)
    coming = {name for typed in as_held if ledger.hides(typed) and (name := spelling(ledger, typed))}
    return _book(rows._replace(held=rows.held | coming), False, ledger.gm)


def own_book(ledger: Ledger) -> Book:
    """Just what the GM has written."""
    rows = _rows(ledger, ())
    return _book(rows._replace(held=frozenset()), False, True)


def book_with_loot(ledger: Ledger, book: Book) -> Book:
    """What `stored_book` would be if the GM's book were `book`."""
    stored = _rows(ledger, None)
    book = with_secrets_of(own_book(ledger), book)
    loot = [(book.find(name) or name, *rest) for name, *rest in stored.items if rest[0] == "stock"]
    tables = {table: tuple(tuple(row.values()) for row in rows) for table, rows in _tables(book).items()}
    held = frozenset(book.find(name) or name for name in stored.held)
    rows = _Rows(book.elements, (*tables["items"], *loot), tables["recipes"], tables["item_groups"], held)
    return _book(rows, True, ledger.gm)


def spelling(ledger: Ledger, typed: str) -> str | None:
    """The name as the campaign has it, hidden or not."""
    found = ledger.db.execute(
        "SELECT name FROM items WHERE key = :key UNION ALL SELECT item FROM holdings WHERE key = :key",
        {"key": names.key(typed)},
    ).fetchone()
    return found[0] if found else None


def is_held(ledger: Ledger, name: str) -> bool:
    held = ledger.db.execute("SELECT 1 FROM holdings WHERE key = ? AND count", (names.key(name),))
    return bool(held.fetchone())


def _rows(ledger: Ledger, only: Iterable[str] | None) -> _Rows:
    def selected(query: str, *values: str) -> tuple[tuple[Any, ...], ...]:
        return tuple(map(tuple, ledger.db.execute(query, values)))

    if only is None or len(text := names.key(" ".join(only))) > _MOST_SEARCHED:
        items = selected(f"SELECT {_COLUMNS} FROM items ORDER BY source")
        held = selected("SELECT item FROM holdings")
    else:
        items = selected(
            f"SELECT {_COLUMNS} FROM items WHERE source = 'book' OR instr(?, key) ORDER BY source", text
        )
        held = selected("SELECT item FROM holdings WHERE instr(?, key)", text)
    return _Rows(
        tuple(ledger.setting("elements")),
        items,
        selected("SELECT products, ingredients, tools FROM recipes"),
        selected("SELECT name, members FROM item_groups ORDER BY name"),
        frozenset(name for (name,) in held),
    )


@lru_cache(maxsize=6)
def _book(rows: _Rows, with_loot: bool, gm: bool) -> Book:
    if not gm:
        return players_view(_book(rows, with_loot, True), rows.held)
    items: dict[str, Row] = {name: {"name": name, "defined": False} for name in rows.held}
    for name, source, defined, *facts in rows.items:
        item = items.setdefault(name, {"name": name, "defined": False})
        item["defined"] |= bool(defined)
        if source == "book" or with_loot:
            items[name] = _fields(*facts) | item  # The book's row comes first, and wins.
    return Book.model_validate(
        {
            "elements": rows.elements,
            "items": {name: items[name] for name in sorted(items, key=names.key)},
            "recipes": sorted((_recipe(*each) for each in rows.recipes), key=Recipe.place),
            "groups": {name: json.loads(members) for name, members in rows.groups},
        }
    )


def _fields(*facts: Any) -> Row:
    """What one row states of its item."""
    values, cost, needs, capacity, core, parts, makes, tools, note, hidden, retired, unidentified = facts
    fields = {"cost": cost, "note": note, "hidden": hidden, "retired": retired, "unidentified": unidentified}
    if values:
        fields["values"] = json.loads(values)
    if needs:
        formula = {"needs": json.loads(needs), "capacity": capacity, "core": core, "makes": makes}
        fields["formula"] = formula | {"tools": json.loads(tools or "[]")}
    if parts:
        fields["parts"] = _parts(parts)
    return {field: value for field, value in fields.items() if value}


def _parts(stored: str) -> list[Row]:
    return [{"item": item, "count": count} for item, count in json.loads(stored)]


def _recipe(products: str, ingredients: str, tools: str) -> Recipe:
    fields = {"products": _parts(products), "ingredients": _parts(ingredients), "tools": json.loads(tools)}
    return Recipe.model_validate(fields)


def _stored(parts: Iterable[Part]) -> str:
    return json.dumps([(part.item, part.count) for part in parts])


def states_values(item: Item) -> bool:
    """True of "Gem []" too, but not of an item that only has a formula: loot may give that one values."""
    return any(item.values) or "values" in item.model_fields_set


def _item_row(item: Item, source: str) -> Row:
    formula = item.formula
    return {
        "name": item.name,
        "source": source,
        "defined": item.defined,
        "elements": json.dumps(item.values) if states_values(item) else None,
        "cost": None if item.cost is None else f"{item.cost:f}",
        "needs": json.dumps(formula.needs) if formula else None,
        "capacity": formula.capacity if formula else None,
        "core": formula.core if formula else None,
        "parts": _stored(item.parts) if item.parts else None,
        "makes": formula.makes if formula else 1,
        "tools": json.dumps(formula.tools) if formula and formula.tools else None,
        "note": item.note,
        "hidden": item.hidden,
        "retired": item.retired,
        "unidentified": item.unidentified,
    }


def _tables(book: Book) -> dict[str, list[Row]]:
    return {
        "items": [_item_row(item, "book") for item in book.items.values()],
        "recipes": [
            {
                "products": _stored(recipe.products),
                "ingredients": _stored(recipe.ingredients),
                "tools": json.dumps(recipe.tools),
            }
            for recipe in book.recipes
        ],
        "item_groups": [{"name": name, "members": json.dumps(each)} for name, each in book.groups.items()],
    }


def write_book(ledger: Ledger, book: Book) -> None:
    """Replace the GM's book. Loot's names take its spelling, and what is held is not hidden."""
    if order := reordering(ledger.setting("elements", book.elements), book.elements):
        _reorder(ledger, order)
    ledger.set("elements", book.elements)
    tables = _tables(book)
    for row in tables["items"]:
        row["hidden"] = row["hidden"] and _let_go(ledger, row["name"])
    for table, rows in tables.items():
        _write_table(ledger, table, rows)
    keys = json.dumps([names.key(name) for name in book.items])
    for table, column in (("items", "name"), ("holdings", "item")):
        query = f"SELECT * FROM {table} WHERE key IN (SELECT value FROM json_each(?))"
        for row in ledger.db.execute(query, (keys,)).fetchall():
            if (spelt := book.find(row[column])) != row[column]:
                ledger.delete(table, *(row[each] for each in KEYS[table]))
                ledger.put(table, dict(row) | {column: spelt})


def _let_go(ledger: Ledger, name: str) -> bool:
    """Whether no piece is held. If so, a Keep that waits for one goes too, as it would name the item."""
    if is_held(ledger, name):
        return False
    for row in ledger.db.execute("SELECT * FROM holdings WHERE key = ?", (names.key(name),)).fetchall():
        ledger.delete("holdings", row["item"], row["owner"], row["soulbound"])
    return True


def _write_table(ledger: Ledger, table: str, rows: Iterable[Row]) -> None:
    query = f"SELECT * FROM {table}" + (" WHERE source = 'book'" if table == "items" else "")
    stored, wanted = (
        {tuple(row[column] for column in KEYS[table]): dict(row) for row in each}
        for each in (ledger.db.execute(query), rows)
    )
    for key in sorted(stored.keys() - wanted.keys()):
        ledger.delete(table, *key)
    for key, row in wanted.items():
        if not row.items() <= stored.get(key, {}).items():
            ledger.put(table, row)


def _reorder(ledger: Ledger, order: Sequence[int]) -> None:
    for table, columns in (("items", ("elements",)), ("crafters", ("adds", "slots"))):
        for row in ledger.rows(table):
            figures = {column: json.loads(row[column]) for column in columns if row[column]}
            moved = {column: json.dumps([each[e] for e in order]) for column, each in figures.items()}
            ledger.put(table, dict(row) | moved)


def write_loot(ledger: Ledger, read_on: Book, merged: Book, *, recount: bool = False) -> list[str]:
    """Keep what a stock added to the book `read_on`, and say what the book overrules.

    Only a `recount` may give other elements to pieces that are held.
    """
    notes = []
    for item in merged.items.values():
        known = read_on.items.get(item.name, _UNKNOWN)
        if item is known or item == known:
            continue
        stored = ledger.db.execute("SELECT * FROM items WHERE key = ?", (names.key(item.name),))
        rows = {row["source"]: dict(row) for row in stored}
        own, earlier = rows.get("book", {}), rows.get("stock", {})
        name = (own or earlier).get("name", item.name)
        said = _news(item, known) | {"name": name, "source": "stock"}
        overruled = said.pop("elements", None) if own.get("elements") else None
        if own.get("unidentified") and any(item.values):
            notes.append(f"{name} is unidentified, so it has no elements until the GM reveals it.")
        elif overruled not in (None, own.get("elements")):
            notes.append(f"The book says what elements {name} has, so the loot's are passed over.")
        revalues = "elements" in said and earlier.get("elements") not in (None, said["elements"])
        if revalues and not recount and is_held(ledger, name):
            raise Refused(
                f"the {name} that is held has other elements. Leave them out, or give this one another name",
                tip=f'to revalue it: craftwise book set "{name} [{merged.in_words(item.values)}]"',
            )
        if said.keys() - {"name", "source"}:
            ledger.put("items", {"defined": False} | earlier | said)
        if item.unidentified and not own.get("unidentified"):
            if (own.get("elements") or earlier.get("elements")) and is_held(ledger, name):
                raise Refused(f"the {name} that is held is identified; give this one another name")
            row = own or {"name": name, "source": "book", "defined": False}
            ledger.put("items", row | {"unidentified": True})
    return notes


def _news(item: Item, known: Item) -> Row:
    """The columns for what `item` says beyond what was `known`."""
    row = _item_row(item, "stock")
    stated = {
        "elements": any(item.values) and item.values != known.values,
        "cost": item.cost not in (None, known.cost),
        "note": item.note not in ("", known.note),
    }
    stated["defined"] = item.defined and (stated["elements"] or not known.defined)
    return {column: row[column] for column in stated if stated[column]}
