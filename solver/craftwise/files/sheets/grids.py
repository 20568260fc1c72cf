"""A sheet file as numbered rows of cells, before any column has a meaning."""

import csv
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.labels import is_total_label
from craftwise.files.patterns import pattern

MAX_COLUMNS = 2_000

Cell = str | float
"""A workbook's numbers are floats. All else is text."""
GridRow = tuple[int, Sequence[Cell]]
"""Its number in the file, and its cells."""

NOT_WORKED_OUT = "#NOT WORKED OUT"
"""Stands for a formula whose result the workbook does not hold."""
STRUCK_OUT = "#STRUCK OUT"
"""Stands for a cell whose whole text is struck out."""

_NOT_TEXT = pattern(r"['=+\-@].*|true|false|(?=.*\d)[\d\We]+", re.IGNORECASE)


def text_of(cell: Cell) -> str:
    return names.tidy(cell) if isinstance(cell, str) else f"{cell:.15g}"


def guarded(text: str) -> str:
    """`text` for a CSV: behind an apostrophe if a spreadsheet would take it for a formula or a number.

    So too if a reader would take it for a total.
    """
    return f"'{text}" if _NOT_TEXT.fullmatch(text) or is_total_label(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and guarded(text[1:]) == text else text


class Grid(NamedTuple):
    """A text file's table, or one tab of a workbook, without its empty rows."""

    place: str
    rows: list[GridRow]
    separator: str | None = None
    tab: str = ""
    headings: tuple[str, ...] = ()
    """Those of the notes that it stands in, the nearest last."""
    hidden: bool = False


def text_grid(name: str, lines: Sequence[str], separator: str, first: int = 1) -> Grid:
    rows = (row for row in _records(name, lines, separator, first) if any(row[1]))
    return Grid(name, list(rows), separator)


def _records(name: str, lines: Sequence[str], separator: str, first: int) -> Iterator[GridRow]:
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    while (index := reader.line_num) < len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            line = lines[index]
            if reader.line_num > index + 1 or line.count('"') % 2 or len(line) > csv.field_size_limit():
                cause = "a quotation mark opens a cell and none closes it" if '"' in line else str(error)
                raise BadInput(cause, place=f"{name}, row {first + index}") from None
            # Typed by hand: `"Rod, Oak" , 3` has a space after its quotes, and `"Lucky" Coin` keeps them.
            quote = '"' if re.search(f'" *(?:[{separator}]|$)', line) else None
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True, quotechar=quote))
        if len(cells) > MAX_COLUMNS and any(cells[MAX_COLUMNS:]):
            cause = f"a sheet can have at most {MAX_COLUMNS:,} columns"
            raise BadInput(cause, place=f"{name}, row {first + index}")
        yield first + index, cells
