"""Short ways to hand the readers a file."""

from io import BytesIO

import xlsxwriter
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from craftwise.files.alchemy import read_book, read_stock
from craftwise.files.text import Source

BOOK = """\
Oak Rod [1 Wood]
Iron Ingot [1 Metal]
Ruby [3 Earth]
Iron Plate [2 Metal]
Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a
"""


def source(data, name):
    return Source(name, data.encode() if isinstance(data, str) else data)


def book(text=BOOK, name="book.txt", **options):
    return read_book([source(text, name)], **options)


def stock(data, name="bag.csv", under=BOOK, **options):
    return read_stock(book(under), [source(data, name)], **options)


def bags(loaded):
    """Such as "Oak Rod 3, Ash: Ruby 2", the party's first."""
    held = sorted((each.owner or "", each.item, each.count) for each in loaded.stock if each.count)
    return ", ".join(f"{owner}: {item} {count}".lstrip(": ") for owner, item, count in held)


def counts(loaded):
    return {holding.item: holding.count for holding in loaded.stock}


def xlsx(hidden=(), **tabs):
    data = BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as workbook:
        for name, rows in tabs.items():
            tab = workbook.add_worksheet(name)
            for number, row in rows.items() if isinstance(rows, dict) else enumerate(rows):
                tab.write_row(number, 0, row)
            if name in hidden:
                tab.hide()
    return data.getvalue()


def ods(rows, repeats=None):
    """Padded with empty cells and rows, as LibreOffice pads. `repeats` repeats rows, by their index."""
    document, table = OpenDocumentSpreadsheet(), Table(name="Bag")
    for number, cells in enumerate([*rows, []]):
        repeat = (repeats or {}).get(number, 1 if cells else 1_000_000)
        table.addElement(row := TableRow(numberrowsrepeated=repeat))
        for value in cells:
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            row.addElement(cell := TableCell(**kind))
            cell.addElement(P(text=str(value)))
        row.addElement(TableCell(numbercolumnsrepeated=1000))
    document.spreadsheet.addElement(table)
    document.write(data := BytesIO())
    return data.getvalue()
