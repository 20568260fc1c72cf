"""A stock as a sheet that reads back the same, in which no name can turn into a formula or a number."""

import csv
from collections.abc import Iterable
from decimal import Decimal
from io import BytesIO, StringIO

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import Book
from craftwise.files.grids import guarded

_Cell = str | int | Decimal | None


def _table(book: Book, stock: Iterable[Holding]) -> list[list[_Cell]]:
    """Only the user's own costs are written, so that a default cost stays a default."""
    rows: list[list[_Cell]] = [["Name", "Count", "Owner", "Keep", "Soulbound", "Cost", *book.elements]]
    for bag in sorted(stock, key=lambda each: (each.owner or "", each.item, each.soulbound)):
        item = book.items[bag.item]
        values = item.values if item.defined else (None,) * 5
        soulbound = "yes" if bag.soulbound else "no"
        rows.append([bag.item, bag.count, bag.owner, bag.keep or None, soulbound, item.cost, *values])
    return rows


def stock_csv(book: Book, stock: Iterable[Holding]) -> bytes:
    """With the byte-order mark by which Excel knows UTF-8."""
    text = StringIO()
    csv.writer(text).writerows(
        [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in _table(book, stock)
    )
    return text.getvalue().encode("utf-8-sig")


def stock_xlsx(book: Book, stock: Iterable[Holding]) -> bytes:
    import xlsxwriter

    data = BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        tab = workbook.add_worksheet("Stock")
        bold, as_text = workbook.add_format({"bold": True}), workbook.add_format({"num_format": "@"})
        for row, cells in enumerate(_table(book, stock)):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    tab.write_string(row, column, cell, as_text if row else bold)
                elif cell is not None:
                    tab.write_number(row, column, float(cell))
        tab.freeze_panes(1, 1)
        tab.autofit()
    return data.getvalue()
