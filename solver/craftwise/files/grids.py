"""A sheet file as numbered rows of cells, before any column has a meaning."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from craftwise.errors import BadInput
from craftwise.files.text import Source

MAX_TITLE_ROWS = 50
MAX_COLUMNS = 2_000
TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xlsm", ".ods")

Cell = str | float
"""A workbook's numbers are floats. All else is text."""

NOT_WORKED_OUT = "#NOT WORKED OUT"
"""Stands for a formula whose result the workbook does not hold."""

_NOT_TEXT = re.compile(r"['=+\-@].*|true|false|(?=.*\d)[\d\We]+", re.IGNORECASE)


def guarded(text: str) -> str:
    """`text` for a CSV: behind an apostrophe if a spreadsheet would take it for a formula or a number."""
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def unguarded(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.fullmatch(text, 1) else text


@dataclass(frozen=True)
class Grid:
    """A text file's table, or one tab of a workbook, without its empty rows."""

    place: str
    rows: list[tuple[int, Sequence[Cell]]]
    separator: str | None = None
    hidden: bool = False


def is_workbook(source: Source) -> bool:
    return source.data.startswith(b"PK\x03\x04") or source.suffix in (".xlsx", ".xlsm", ".ods")


def workbook_grids(source: Source) -> list[Grid]:
    from craftwise.files.workbooks import read_tabs

    try:
        tabs = read_tabs(source.data)
    except BadInput as error:
        raise BadInput(error.cause, place=source.name) from None
    return [
        Grid(
            source.name if len(tabs) == 1 else f'{source.name}, tab "{name}"',
            [(number, row) for number, row in enumerate(rows or (), 1) if row],
            hidden=rows is None,
        )
        for name, rows in tabs.items()
    ]


def separator_of(lines: Iterable[str], known_headers: Callable[[Sequence[Cell]], int]) -> tuple[str, int]:
    """The separator under which one of the first lines has the most known headers, and how many it has.

    With one column a tab wins, so that a comma in a name splits nothing.
    """
    first = list(islice((line for line in lines if line.strip(" \t,;")), MAX_TITLE_ROWS + 1))
    best, separator = (0, 0), "\t"
    for each in "\t,;|":
        for line in first:
            cells = _split(line[:100_000], each)
            if (score := (known_headers(cells), len(cells))) > best and score[0]:
                best, separator = score, each
    return separator, best[0]


def text_grid(name: str, lines: Sequence[str], separator: str) -> Grid:
    return Grid(name, [row for row in _records(name, lines, separator) if any(row[1])], separator)


def _records(name: str, lines: Sequence[str], separator: str) -> Iterator[tuple[int, Sequence[Cell]]]:
    reader = csv.reader(
        (f"{line}\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True
    )
    while (number := reader.line_num + 1) <= len(lines):
        try:
            cells = next(reader)
        except csv.Error as error:
            line = lines[number - 1]
            if reader.line_num > number or line.count('"') % 2 or len(line) > csv.field_size_limit():
                cause = "a quotation mark opens a cell and none closes it" if '"' in line else str(error)
                raise BadInput(cause, place=f"{name}, row {number}") from None
            cells = _split(line, separator)
        if len(cells) > MAX_COLUMNS and any(cells[MAX_COLUMNS:]):
            raise BadInput(f"a sheet can have at most {MAX_COLUMNS:,} columns", place=f"{name}, row {number}")
        yield number, cells


def _split(line: str, separator: str) -> list[str]:
    """One line as typed by hand: only a cell that is quoted from end to end loses its quotes."""
    cell = rf'(?:^|[{separator}])(?: *"((?:[^"]|"")*+)" *(?=[{separator}]|$)|([^{separator}]*))'
    return [quoted.replace('""', '"') or bare for quoted, bare in re.findall(cell, line)]
