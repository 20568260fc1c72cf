"""Opens a book's or a stock's file: notation or sheet, and first of all its `Elements:` lines."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files import grids, item_sheets
from craftwise.files.entries import Elements
from craftwise.files.numbers import is_number
from craftwise.files.sheets import Sheet, header_key, text_of
from craftwise.files.text import Source

_ELEMENTS_LINE = re.compile(r"[\s\-*•>]{0,9}elements\s?:([^\[]*)", re.IGNORECASE)
_STOCK_COLUMNS = ("name", "count", "cost", "owner", "keep", "soulbound")


@dataclass(frozen=True)
class ItemFile:
    """It has `lines` of notation or else the `tabs` of a sheet, in either case less the `Elements:` lines."""

    source: Source
    elements: Sequence[tuple[Elements, str]]
    """What each such line names, and its place."""
    lines: Sequence[str] = ()
    tabs: Sequence[grids.Grid] = ()

    def sheets(self, elements: Elements) -> list[Sheet]:
        return item_sheets.layout(elements).sheets(self.source, self.tabs) if self.tabs else []


def open_file(source: Source) -> ItemFile:
    """Excel's "Unicode Text" and pasted cells are sheets too, so a header row makes any text one."""
    if grids.is_workbook(source):
        return _of_tabs(source, grids.workbook_grids(source))
    lines = source.lines()
    is_table = source.suffix in grids.TABLE_SUFFIXES
    candidates = (line for line in lines if is_table or not re.match(r"\s*#(?![\t,;])", line))
    separator, known_headers = grids.separator_of(candidates, item_sheets.layout().known_headers)
    if is_table or known_headers > 1:
        return _of_tabs(source, [grids.text_grid(source.name, lines, separator)])
    elements = []
    for index, line in enumerate(lines):
        if found := _ELEMENTS_LINE.fullmatch(line.partition(" # ")[0]):
            elements.append(_five(found[1], f"{source.name}, row {index + 1}"))
            lines[index] = ""
    return ItemFile(source, elements, lines)


def _of_tabs(source: Source, tabs: Sequence[grids.Grid]) -> ItemFile:
    elements, rest = [], []
    for tab in tabs:
        rows = []
        for number, cells in tab.rows:
            found = _ELEMENTS_LINE.fullmatch(str(cells[0]))
            if found and not any(is_number(text_of(cell)) for cell in cells[1:]):
                listed = ",".join((found[1], *map(text_of, cells[1:])))
                elements.append(_five(listed, f"{tab.place}, row {number}"))
            else:
                rows.append((number, cells))
        rest.append(replace(tab, rows=rows))
    return ItemFile(source, elements, tabs=rest)


def _five(text: str, place: str) -> tuple[Elements, str]:
    listed = [name for each in re.split("[,;]| and ", names.tidy(text)) if (name := each.strip(" .*"))]
    if len(listed) != 5 or len(set(map(header_key, listed))) != 5:
        raise BadInput('"Elements:" takes five different names, with commas between them', place=place)
    for name in listed:
        if re.search(r"^\d|[+&/\]]", name) or len(name) > names.MAX_NAME:
            cause = f"an element's name has up to {names.MAX_NAME} characters, no digit first and no + & / ]"
            raise BadInput(cause, place=place)
        if header_key(name) in _STOCK_COLUMNS:
            raise BadInput(f'an element cannot be called "{name}", which is a column of a stock', place=place)
    return (listed[0], listed[1], listed[2], listed[3], listed[4]), place
