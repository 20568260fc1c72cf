"""Sheets that read back the same, in which no name can turn into a formula or a number."""

import csv
from collections.abc import Iterable, Sequence
from decimal import Decimal
from io import BytesIO, StringIO

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import Book
from craftwise.files.labels import is_total_label
from craftwise.files.sheets.grids import guarded

Rows = Sequence[Sequence[str | int | Decimal | None]]


def stock_csv(book: Book, stock: Iterable[Holding]) -> bytes:
    return as_csv(_stock_rows(book, stock))


def stock_xlsx(book: Book, stock: Iterable[Holding]) -> bytes:
    return as_xlsx(_stock_rows(book, stock), "Stock")


def _stock_rows(book: Book, stock: Iterable[Holding]) -> Rows:
    """Each row says whose it is. Only the user's own costs are written, so that a default stays one."""
    rows = []
    for held in sorted(stock, key=lambda each: (each.owner or "", each.item, each.soulbound)):
        item = book.items[held.item]
        name = f"{item.name} [?]" if item.unidentified else item.name
        values = item.values if item.defined and not item.unidentified else (None,) * 5
        soulbound = "yes" if held.soulbound else "no"
        rows.append((name, held.count, held.owner or "Party", held.keep, soulbound, item.cost, *values))
    return [("Name", "Count", "Owner", "Keep", "Soulbound", "Cost", *book.elements), *rows]


def as_csv(rows: Rows) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    text = StringIO()
    csv.writer(text).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue().encode("utf-8-sig")


def as_xlsx(rows: Rows, tab_name: str) -> bytes:
    """The header is the first row of several cells."""
    import xlsxwriter

    data = BytesIO()
    header = next((row for row, cells in enumerate(rows) if len(cells) > 1), 0)
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        tab = workbook.add_worksheet(tab_name)
        bold, as_text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for row, cells in enumerate(rows):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    text = guarded(cell) if is_total_label(cell) else cell
                    tab.write_string(row, column, text, bold if row == header else as_text)
                elif cell is not None:
                    tab.write_number(row, column, float(cell))
        tab.freeze_panes(header + 1, 1)
        tab.autofit()
    return data.getvalue()
