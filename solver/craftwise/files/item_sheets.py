"""Books and stocks kept as sheets: the headers that people use, and what each row says."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import pairwise

from craftwise import names
from craftwise.alchemy.items import (
    ELEMENTS,
    MAX_CAPACITY,
    MAX_COST,
    MAX_COUNT,
    MAX_VALUE,
    NO_VALUES,
    Formula,
    Values,
)
from craftwise.errors import BadInput
from craftwise.files.entries import NOTHING, Elements, Entry, ValuesReader, checked_name, rounded_cost
from craftwise.files.sheets import NO, YES, Column, Layout, Row, Sheet, header_key


def _column(aliases: str, vague: str = "") -> Column:
    return Column(aliases.split(", "), vague.split(", ") if vague else ())


_COLUMNS = {
    "name": _column(
        "name, item, ingredient, item name, ingredient name, material name, formula name, recipe name",
        "material, materials, items, ingredients, names, reagent, component, resource, loot, formula, recipe",
    ),
    "count": _column(
        "count, qty, quantity, amount, amount owned, quantity owned, qty owned, number owned, owned, held, "
        "amount held, qty held, quantity held, in stock, on hand, qty on hand, quantity on hand, item count, "
        "how many, counts",
        "stock, have, pieces, pcs, units, copies, amt, number, num, inventory, total qty, total quantity",
    ),
    "cost": _column(
        "cost, price, unit cost, unit price, base price, base cost, cost each, price each, cost per unit, "
        "price per unit, item cost, item price, costs, prices",
        "value, worth",
    ),
    "owner": _column(
        "owner, owned by, held by, carried by, holder, carrier, belongs to, owner name, owners",
        "character, player, who, bag",
    ),
    "keep": _column("keep, reserve, reserved, kept, to keep, keep back"),
    "soulbound": _column("soulbound"),
    "values": _column("elements, element values, elemental values", "element"),
    "needs": _column("needs", "requires, requirements"),
    "capacity": _column("capacity", "cap, slots"),
    "core": _column("core, core material, core item"),
    "parts": _column("breaks into, breaks down into, breakdown", "parts"),
}
_ELEMENT_FIELDS = tuple(f"element {number}" for number in range(1, 6))
_PLAIN_FIGURES = re.compile(
    r"\b(?:id|row|index|line|page|total|sum|weight|wt|lbs?|kg|mass|bulk|size|volume|encumbrance|level|lvl|"
    r"tier|rank|rarity|quality|durability|hardness|charges|hp|dc|xp|type|session|day|year|notes?)\b"
)
_NUMBERING = re.compile(r"\b(?:no|nr)\b|#")
_TOTALS = ("total", "totals", "grand total", "sum", "total:")


@lru_cache(maxsize=8)
def layout(elements: Elements = ELEMENTS) -> Layout:
    by_element = {
        field: Column([name], [f"{name} value", f"{name} element"])
        for field, name in zip(_ELEMENT_FIELDS, elements, strict=True)
    }
    return Layout(by_element | _COLUMNS)


def columns_used(sheet: Sheet, elements: Sequence[str], *, in_book: bool) -> dict[str, str]:
    """The header that each thing was read from, with the elements under their own names."""
    shown = dict(zip(_ELEMENT_FIELDS, elements, strict=True))
    unread = () if in_book or _has_formulas(sheet) else ("needs", "capacity", "core", "parts")
    return {shown.get(field, field): header for field, header in sheet.columns.items() if field not in unread}


def read_rows(
    sheet: Sheet, values: ValuesReader, is_known: Callable[[str], object], *, in_book: bool
) -> list[Entry]:
    """An entry for each row, in a book followed by one for each part. A stock's blank count is None."""
    rows = _without_total(sheet.rows, is_known)
    _check_element_columns(sheet, rows, values.elements, is_known, in_book)
    if not in_book:
        _check_name_column(sheet, is_known)
        _check_count_column(sheet)
    with_formulas = in_book or _has_formulas(sheet)
    entries = []
    for row in rows:
        try:
            entry = Entry(checked_name(row.text("name")), row.place, _values(row, values, is_known))
            entry.cost = rounded_cost(row.number("cost", MAX_COST))
            if with_formulas:
                _take_formula(entry, row, values)
            if not in_book:
                _take_holding(entry, row)
            elif row.text("parts").lower() not in NOTHING:
                entry.parts = _parts(row)
        except BadInput as error:
            raise BadInput(error.cause, place=row.place) from None
        entries += [entry, *(entry.parts or ())]
    return entries


def _has_formulas(sheet: Sheet) -> bool:
    """A stock's "Capacity" column alone may well be a flask's."""
    return "capacity" in sheet.columns and ("core" in sheet.columns or "needs" in sheet.columns)


def _without_total(rows: list[Row], is_known: Callable[[str], object]) -> list[Row]:
    """A row called "Total" is no item if its count is blank, or is that of all the others.

    One that says whether it is Soulbound, as every exported row does, is an item.
    """
    totals = [
        row
        for row in rows
        if row.text("name").lower() in _TOTALS and not (is_known(row.text("name")) or row.text("soulbound"))
    ]
    if len(totals) != 1:
        return rows
    others = [row for row in rows if row is not totals[0]]
    total = totals[0].whole("count", MAX_COUNT * len(rows))
    return others if total in (None, sum(row.whole("count", MAX_COUNT) or 0 for row in others)) else rows


def _strays(sheet: Sheet) -> dict[int, str]:
    """The unused columns of figures, but for the likes of a weight or a page number."""
    return {
        index: header
        for index, header in sheet.unused.items()
        if not any(
            plain.search(names.key(header).replace("_", " ")) for plain in (_PLAIN_FIGURES, _NUMBERING)
        )
        and sheet.holds_numbers(index)
    }


def _check_name_column(sheet: Sheet, is_known: Callable[[str], object]) -> None:
    """Beside an "Item" column, "Name" may be the character's."""
    aliases = set(map(header_key, (*_COLUMNS["name"].aliases, *_COLUMNS["name"].vague)))
    for index, header in sheet.unused.items():
        if header_key(header) in aliases:
            read, unread = (set(sheet.texts(each)) for each in (sheet.positions["name"], index))
            if not any(map(is_known, read)) and any(map(is_known, unread)):
                raise BadInput(
                    f'the book\'s items are under "{header}", not "{sheet.columns["name"]}"; rename that '
                    'column, to "Owner" if it says who holds them',
                    place=sheet.place,
                )


def _check_count_column(sheet: Sheet) -> None:
    """Names beside unknown columns of whole numbers are most likely a counted list, not one of each."""
    if not sheet.columns.keys() <= {"name", "owner"}:
        return
    strays = _strays(sheet)
    for index, header in sheet.unused.items():
        figures = [text.removesuffix(".0") for text in sheet.texts(index)]
        if not figures or not all(text.isdecimal() and len(text) < 20 for text in figures):
            continue
        numbers_the_rows = all(one < other for one, other in pairwise(map(int, figures)))
        if index in strays or (_NUMBERING.fullmatch(header_key(header)) and not numbers_the_rows):
            raise BadInput(
                f'the figures under "{header}" might be counts. If so, call that column "Count", with '
                'any owners in a column "Owner"; if not, add a "Count" column',
                place=sheet.place,
            )


def _check_element_columns(
    sheet: Sheet,
    rows: Sequence[Row],
    elements: Sequence[str],
    is_known: Callable[[str], object],
    in_book: bool,
) -> None:
    """Refuses columns of figures that look like some other book's elements, which would be lost unread."""
    found = [sheet.positions[field] for field in _ELEMENT_FIELDS if field in sheet.positions]
    if not found and {header_key(each) for each in sheet.columns.values()} >= {"element", "value"}:
        cause = 'a "Value" beside an "Element" is unclear: call it "Cost", or write "2 Fire" in one cell'
        raise BadInput(cause, place=sheet.place)
    if len(found) == 5 or "values" in sheet.columns or "needs" in sheet.columns:
        return
    strays = _strays(sheet)
    if found:
        strays = {index: strays[index] for index in strays if min(found) - 1 <= index <= max(found) + 1}
    elif not in_book:
        classic = {header_key(name) for name in ELEMENTS}
        like_elements = len(strays) >= 3 or any(
            header_key(each) in classic or len(each) == 1 for each in strays.values()
        )
        if not like_elements or 2 * sum(bool(is_known(row.text("name"))) for row in rows) >= len(rows):
            return
    if strays:
        shown = ", ".join(f'"{header}"' for header in list(strays.values())[:5])
        raise BadInput(
            f"the figures under {shown} look like element values, but the book's elements are "
            f'{", ".join(elements)}. Rename the columns, or put an "Elements:" line in the book. '
            "If they are something else, give the sheet a column for each of the five elements",
            place=sheet.place,
        )


def _values(row: Row, values: ValuesReader, is_known: Callable[[str], object]) -> Values | None:
    positions = row.sheet.positions
    figures = [row.whole(field, MAX_VALUE) if field in positions else None for field in _ELEMENT_FIELDS]
    if figures.count(None) < 5:
        wood, fire, earth, metal, water = (figure or 0 for figure in figures)
        return wood, fire, earth, metal, water
    written = row.text("values").strip("[]")
    if not written or (not re.search("[0-9]", written) and is_known(row.text("name"))):
        return None
    return values(written)


def _take_formula(entry: Entry, row: Row, values: ValuesReader) -> None:
    """A row with a Capacity is a formula. With no column for its needs, its element values are those."""
    capacity = row.whole("capacity", MAX_CAPACITY)
    needs, core = (
        row.text(field) if row.text(field).lower() not in NOTHING else "" for field in ("needs", "core")
    )
    if capacity is None:
        if needs or core:
            raise BadInput("a formula needs a Capacity")
        return
    if not needs and entry.values is None:
        raise BadInput("this row has a Capacity, but no needs")
    entry.formula = Formula(
        needs=values(needs.strip("[]")) if needs else entry.values or NO_VALUES,
        capacity=capacity,
        core=checked_name(core) if core else None,
    )
    if not needs:
        entry.values = None


def _take_holding(entry: Entry, row: Row) -> None:
    columns = row.sheet.columns
    entry.count = row.whole("count", MAX_COUNT)
    if entry.count is None and entry.formula:
        entry.count = 0
    entry.may_hold_count = "count" not in columns and entry.values is None and not entry.formula
    if "owner" in columns and (owner := row.text("owner")):
        entry.owner = checked_name(owner, "an owner")
    if "keep" in columns and (keep := row.text("keep").lower()) not in NOTHING:
        keeps_all = not keep[0].isdigit() and keep in (*YES, "all", "keep")
        entry.keep = "all" if keeps_all else 0 if keep in NO else row.whole("keep", MAX_COUNT) or 0
    entry.soulbound = "soulbound" in columns and row.flag("soulbound")


def _parts(row: Row) -> list[Entry]:
    """Semicolons part them if there are any, which leaves commas to the names."""
    text = row.text("parts")
    if "[" in text:
        raise BadInput("give a part's element values in a row of its own")
    listed = (each.strip() for each in text.split(";" if ";" in text else ","))
    return [Entry(name, row.place, may_hold_count=True) for name in listed if name]
