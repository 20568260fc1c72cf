"""What a sheet's row says of an item itself, in a book or a stock: its values, cost and formula."""

import re
from collections.abc import Callable, Sequence

from craftwise.alchemy.items import ELEMENTS, MAX_CAPACITY, MAX_COST, MAX_VALUE, NO_VALUES, Formula, Values
from craftwise.errors import BadInput
from craftwise.files.entries import NOTHING, Entry, ValuesReader, checked_name, rounded_cost
from craftwise.files.numbers import is_number
from craftwise.files.patterns import pattern
from craftwise.files.quoting import masked
from craftwise.files.sheets.headers import Column, column, header_key, means_something_else, words_of
from craftwise.files.sheets.sheet import Row, Sheet

ELEMENT_ROLES = tuple(f"element {number}" for number in range(1, 6))
NAME = column(
    "name, item, ingredient, item name, ingredient name, material name, formula name, recipe name",
    "material, materials, items, ingredients, names, reagent, component, resource, loot, formula, recipe",
)
_COST = column(
    "cost, price, unit cost, unit price, base price, base cost, cost each, price each, cost per unit, "
    "price per unit, item cost, item price, costs, prices",
    "value, worth, unit value, value each",
    remarks=r"(?:in |per |/ ?)?(?:base|each|ea\.?|unit|piece|item|[cesgp]p|g|gold|silver|copper|coins|"
    r"credits|caps|\W|usd|eur|gbp)(?: each)?",
)
_NOT_AN_ELEMENT = pattern(r"\b(?:total|sum|no|nr)\b|#|^column ")
_OF_A_WHOLE_ROW = r"\b(?:(?:sub)?total|sum|all|stack|line|ext(?:ended)?|combined)\b"
_MAY_BE_A_COST = pattern(rf"(?!.*{_OF_A_WHOLE_ROW})(?:.*\b(?:cost|price)\b|(?:value|worth) ?\()")


def item_columns(elements: Sequence[str]) -> dict[str, Column]:
    by_element = by_role(elements).items()
    return {role: Column([name], [f"{name} value", f"{name} element"]) for role, name in by_element} | {
        "name": NAME,
        "cost": _COST,
        "values": column("elements, element values, elemental values", "element"),
        "needs": column("needs", "requires, requirements"),
        "capacity": column("capacity", "cap, slots"),
        "core": column("core, core material, core item"),
    }


def by_role(elements: Sequence[str]) -> dict[str, str]:
    return dict(zip(ELEMENT_ROLES, elements, strict=True))


def has_element_columns(sheet: Sheet) -> bool:
    return not sheet.positions.keys().isdisjoint((*ELEMENT_ROLES, "values"))


def settle_cost(sheet: Sheet) -> None:
    """A row's total price is no cost, and "Sell price" may be one."""
    if "cost" not in sheet.positions:
        priced = sheet.headed(lambda header: _MAY_BE_A_COST.match(words_of(header)))
        if doubtful := [*filter(sheet.has_figures, priced)]:
            sheet.ask("cost", f"{sheet.quoted(doubtful, 'or')} may be what one piece costs", doubtful)
    sheet.check_coins("cost")


def stray_figures(sheet: Sheet) -> dict[int, str]:
    """The unused columns of figures, but for the likes of a weight or a page number."""
    return {
        index: header
        for index, header in sheet.free.items()
        if not (means_something_else(header) or _NOT_AN_ELEMENT.search(words_of(header)))
        and (texts := sheet.table.texts(index))
        and all(map(is_number, texts))
    }


def other_elements(sheet: Sheet) -> list[int]:
    """The columns of figures that look like some other book's elements, which would be lost unread."""
    found = [sheet.positions[role] for role in ELEMENT_ROLES if role in sheet.positions]
    if not found and {header_key(sheet.header(role)) for role in sheet.positions} >= {"element", "value"}:
        cause = 'a "Value" beside an "Element" is unclear: call it "Cost", or write "2 Fire" in one cell'
        raise BadInput(cause, place=sheet.table.place)
    if len(found) == 5 or "values" in sheet.positions or "needs" in sheet.positions:
        return []
    strays = {index: each for index, each in stray_figures(sheet).items() if not sheet.layout.meaning(each)}
    if found:
        return [index for index in strays if min(found) - 1 <= index <= max(found) + 1]
    classic = set(map(header_key, ELEMENTS))
    has_an_element = any(header_key(each) in classic or len(each) == 1 for each in strays.values())
    return list(strays) if has_an_element else []


def like_elements(sheet: Sheet, indexes: Sequence[int], elements: Sequence[str]) -> str:
    return (
        f"the figures under {sheet.quoted(indexes)} look like element values, but the book's elements are "
        f'{", ".join(elements)}. Rename the columns, or put an "Elements:" line in the book. '
        "If they are something else, give the sheet a column for each of the five elements"
    )


def read_item_row(row: Row, name: str, values: ValuesReader, is_known: Callable[[str], object]) -> Entry:
    """A row with a Capacity is a formula. With no column for its needs, its element values are those."""
    roles = row.sheet.positions
    entry = Entry(checked_name(name), row.place)
    if has_element_columns(row.sheet):
        entry.values = _values(row, values, is_known)
    if "cost" in roles:
        entry.cost = rounded_cost(row.decimal("cost", MAX_COST))
    if "capacity" not in roles and "needs" not in roles and "core" not in roles:
        return entry
    capacity, needs = row.whole("capacity", MAX_CAPACITY), row.text("needs")
    core = "" if row.text("core").lower() in NOTHING else row.text("core")
    if capacity is None:
        if needs.lower() not in NOTHING or core:
            raise BadInput("a formula needs a Capacity")
        return entry
    if needs.lower() in NOTHING - {"none"}:
        if entry.values is None:
            raise BadInput("this row has a Capacity, but no needs")
        stated, entry.values = entry.values, None
    else:
        stated = values(needs.strip("[]"))
    entry.formula = Formula(
        needs=stated or NO_VALUES, capacity=capacity, core=checked_name(masked(core)) if core else None
    )
    return entry


def _values(row: Row, values: ValuesReader, is_known: Callable[[str], object]) -> Values | None:
    positions = row.sheet.positions
    figures = [row.whole(role, MAX_VALUE) if role in positions else None for role in ELEMENT_ROLES]
    if figures.count(None) < 5:
        wood, fire, earth, metal, water = (figure or 0 for figure in figures)
        return wood, fire, earth, metal, water
    written = row.text("values").strip("[]")
    if not written or (not re.search("[0-9]", written) and is_known(row.text("name"))):
        return None
    return values(written)
