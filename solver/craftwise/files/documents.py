"""Opens a file of items, whatever its kind, as a sequence of grids and lists."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.entries import Elements
from craftwise.files.lines import Line, read_lines
from craftwise.files.patterns import pattern
from craftwise.files.sheets.grids import Grid, text_grid, text_of
from craftwise.files.sheets.headers import ALIAS, Layout, header_key
from craftwise.files.sheets.tables import is_figure
from craftwise.files.text import TABLE_SUFFIXES, Source

_SAMPLE = 200
"""How many lines the kind of a text is told from."""
_ELEMENTS_LINE = pattern(r"[\s\-*•>]{0,9}elements\s?:([^\[]*)", re.IGNORECASE)
_STOCK_COLUMNS = ("name", "count", "cost", "owner", "keep", "soulbound")
_HAS_VALUES = pattern(r"\[[0-9]")
_COMMENT = pattern(r"\s*# ?[^\t,;|]*$|\s*# ")
_JSON = pattern(r'\s*(?:\{\s*["}]|\[\s*[{"]|\[\s*\]\s*$)')
_MARKDOWN = pattern(r"^\|?(?: *:?-+:? *\|)+|\[\[[^\[\]]+\]\]|~~[^~\n]+~~|\]\(|\A---\n", re.MULTILINE)


class Document(NamedTuple):
    source: Source
    grids: list[Grid]
    lines: list[Line]

    def take_elements(self) -> Iterator[tuple[Elements, str]]:
        """Takes out the `Elements:` lines, which all else depends on. Gives their names and places."""
        for line in [line for line in self.lines if "lements" in line.text.lower()]:
            if found := _ELEMENTS_LINE.fullmatch(line.text):
                index = self.lines.index(line)
                del self.lines[index]
                for below in self.lines[index : index + 1]:
                    below.after_gap |= line.after_gap  # A title is known by the gap under it.
                yield _five(found[1], line.place)
        for index, grid in enumerate(self.grids):
            rows = []
            for number, cells in grid.rows:
                found = _ELEMENTS_LINE.fullmatch(str(cells[0]))
                if found and not any(map(is_figure, cells[1:])):
                    yield _five(",".join((found[1], *map(text_of, cells[1:]))), f"{grid.place}, row {number}")
                else:
                    rows.append((number, cells))
            self.grids[index] = grid._replace(rows=rows)


def is_json(source: Source) -> bool:
    return source.suffix == ".json" or (not source.is_workbook and bool(_JSON.match(source.text())))


def open_document(source: Source, layout: Layout, account: Account, *, quotes: bool = False) -> Document:
    """Excel's "Unicode Text" and pasted cells are sheets too, so a header row makes any text one."""
    if source.is_workbook:
        from craftwise.files.sheets.workbooks import workbook_grids

        tabs = workbook_grids(source)
        for tab in filter(lambda tab: tab.hidden, tabs):
            account.pass_over(source.name, "hidden tab", tab.tab)
        return Document(source, [tab for tab in tabs if not tab.hidden], [])
    if is_json(source):
        raise BadInput("this is JSON, which is read only as a stock: a Foundry VTT actor", place=source.name)
    lines, is_table = source.lines(), source.suffix in TABLE_SUFFIXES
    if source.suffix in (".md", ".markdown") or (not is_table and _is_markdown(lines, quotes)):
        from craftwise.files.markdown import read_notes

        return Document(source, *read_notes(source.name, lines, account, quotes=quotes))
    if separator := _separator(lines, layout, is_table):
        return Document(source, [text_grid(source.name, lines, separator)], [])
    return Document(source, [], read_lines(source.name, enumerate(lines, 1), quotes=quotes))


def _is_markdown(lines: Sequence[str], is_book: bool) -> bool:
    """Notes that are pasted have no name to tell by. A book's lines may hold anything in a quoted name."""
    marks = _MARKDOWN.finditer("\n".join(lines[:_SAMPLE]))
    return any(not is_book or found[0][0] in "|-:" for found in marks)


def _separator(lines: Sequence[str], layout: Layout, is_table: bool) -> str | None:
    """The one that splits most lines, among those under which some line is a header."""
    said = (line[:100_000] for line in lines if line.strip(" \t,;") and not _COMMENT.match(line))
    sample = [line for line in islice(said, _SAMPLE) if is_table or not _HAS_VALUES.search(line)]

    def is_header(line: str, separator: str) -> bool:
        cells = [cell.strip('" ') for cell in line.split(separator)]
        if len(cells) < 2 or not layout.has(cells, "name"):
            return False
        is_sure = layout.names(cells[0], "name", ALIAS) and (separator == "\t" or " " not in cells[1])
        return is_table or is_sure or sum(map(layout.knows, cells)) > 1

    separators = [each for each in "\t;|," if any(each in line and is_header(line, each) for line in sample)]
    if not separators and is_table:
        is_one_column = any(layout.names(line.strip('"'), "name", ALIAS) for line in sample[:5])
        separators = ["\t"] if is_one_column else list("\t;|,")
    return max(separators, key=lambda each: sum(each in line for line in sample), default=None)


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
