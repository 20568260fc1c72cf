"""A sheet of Overseer items, one to a row."""

from collections.abc import Iterable

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.documents import open_document
from craftwise.files.doubts import Answers, errors_at
from craftwise.files.entries import checked_name, parted, split_count
from craftwise.files.sheets.finder import TableFinder
from craftwise.files.sheets.headers import Column, Layout
from craftwise.files.sheets.sheet import NO, YES, Row, Sheet, no_header, pass_over_table
from craftwise.files.text import Source
from craftwise.model import validated
from craftwise.overseer.prices import read_price
from craftwise.overseer.project import MAX_COUNT, MAX_HARDNESS, MAX_ITEMS, MAX_STRUCTURE, Item

_COLUMNS = {
    "name": Column(("name", "item", "item name")),
    "price": Column(("price", "cost", "exchange price")),
    "rank": Column(("rank", "ranks")),
    "points": Column(("points", "reward points")),
    "essence": Column(("essence",)),
    "craft": Column(("craft", "crafts", "craft skill")),
    "specialties": Column(("specialties", "specialty", "specialities", "speciality", "key specialties")),
    "parts": Column(("parts", "components")),
    "materials": Column(("materials", "materials price")),
    "special_materials": Column(("special materials",)),
    "for_sale": Column(("for sale", "sold")),
    "blueprint": Column(("blueprint",)),
    "owned": Column(("owned", "amount owned", "have", "in hand"), vague=("qty", "quantity", "count")),
    "structure": Column(("structure",)),
    "hardness": Column(("hardness",)),
}
_BLANK = NO - {"no", "n", "false", "0", "0.0"}


def read_catalogue(
    sources: Iterable[Source], columns: Iterable[str] = (), account: Account | None = None
) -> dict[str, Item]:
    """A row may be repeated; two different rows for one item are an error."""
    rows: list[Row] = []
    layout = Layout(_COLUMNS, Answers(columns))
    for source in sources:
        rows += _rows(source, layout, account or Account())
        if len(rows) > MAX_ITEMS:
            raise BadInput(f"a catalogue can have at most {MAX_ITEMS:,} items", place=source.name)
    known = {names.key(row.text("name")) for row in rows}
    found: dict[str, tuple[Row, Item]] = {}
    for row in rows:
        with errors_at(row.place):
            item = validated(Item, _fields(row, known), row.place)
        first, same = found.setdefault(names.key(row.text("name")), (row, item))
        if same != item:
            raise BadInput(f'"{row.text("name")}" differs from its entry at {first.place}', place=row.place)
    return {row.text("name"): item for row, item in found.values()}


def _rows(source: Source, layout: Layout, account: Account) -> list[Row]:
    document, rows, sheets = open_document(source, layout, account), [], 0
    for line in document.lines:
        account.pass_over(source.name, "remark", line.text, line.number)
    for table in TableFinder(layout).tables(document.grids):
        if not (sheet := Sheet(table, layout)).take_names(lambda text: False):
            pass_over_table(table, account)
            continue
        sheet.take_the_rest()
        if not sheet.positions.keys() & {"price", "points"}:
            raise BadInput('there is no "Price" column', place=table.place)
        rows += (own := list(sheet.named_rows(account)))
        sheet.account_for(account, len(own), {})
        sheets += 1
    if not sheets:
        raise no_header(source.name, document.grids)
    return rows


def _fields(row: Row, known: set[str]) -> dict[str, object]:
    checked_name(row.text("name"))
    as_typed = ("essence", "craft", "materials", "special_materials", "blueprint")
    fields: dict[str, object] = {field: _text(row, field) or None for field in as_typed}
    if (blueprint := row.text("blueprint").lower()) in YES | NO:
        fields["blueprint"] = "found" if blueprint in YES else "buy"
    fields |= {
        "price": _price(row),
        "specialties": parted(_text(row, "specialties")),
        "parts": _parts(_text(row, "parts"), known),
        "for_sale": row.flag("for_sale") if _text(row, "for_sale") else None,
        "owned": row.whole("owned", MAX_COUNT),
        "structure": row.whole("structure", MAX_STRUCTURE),
        "hardness": row.whole("hardness", MAX_HARDNESS),
    }
    return {field: value for field, value in fields.items() if value is not None}


def _text(row: Row, field: str) -> str:
    return "" if (text := row.text(field)) in _BLANK else text


def _parts(text: str, known: set[str]) -> dict[str, int]:
    parts: dict[str, int] = {}
    for each in [text] if names.key(text) in known else parted(text):
        name, count = split_count(each, lambda name: names.key(name) in known)
        parts[name] = parts.get(name, 0) + count
    return parts


def _price(row: Row) -> str:
    """The Ranks may stand in the price or in a column of their own."""
    typed = [text for field in ("price", "points") if (text := _text(row, field))]
    ranks = _text(row, "rank")
    if not typed:
        raise BadInput("the price is blank")
    price, *others = map(read_price, typed)
    if any(other.points != price.points for other in others):
        raise BadInput(f'the price is "{typed[0]}", but the points are "{typed[1]}"')
    if not ranks or ranks.lower() in ("none", "no"):
        return str(price)
    rank = read_price(ranks)
    if rank.points or (price.in_e and rank.rank != price.rank):
        raise BadInput(f'the Rank "{ranks}" does not go with the price "{typed[0]}"')
    return str(price if price.in_e else price + rank)
