"""The tabs of an XLSX or ODS workbook. A small file can unpack to a vast sheet, so it is measured first."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from craftwise.errors import BadInput
from craftwise.files.text import visible

MAX_UNPACKED_BYTES = 100_000_000
MAX_CELLS = 5_000_000
"""In all tabs, each from A1 to its last filled row and column: calamine holds that whole rectangle."""

_DAMAGED = (
    CalamineError,
    zipfile.BadZipFile,
    zlib.error,
    expat.ExpatError,
    EOFError,
    RuntimeError,
    ValueError,
)
_FILLED_CELL = re.compile(rb"""<(?:\w{1,20}:)?c\s[^<>]*?\br=["']([A-Za-z]+)([0-9]+)["'][^<>]*(?<!/)>""")


def read_tabs(data: bytes) -> dict[str, list[list[str | float]] | None]:
    """Each tab's rows from row 1, by its name. A hidden tab, or a chart, is None."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            _measure(archive)
            is_xlsx = "xl/workbook.xml" in archive.namelist()
            if not is_xlsx and "content.xml" not in archive.namelist():
                raise ValueError("it is some other kind of archive")
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        tabs: dict[str, list[list[str | float]] | None] = {}
        for tab in book.sheets_metadata:
            tabs[tab.name] = None
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
                tabs[tab.name] = _rows(book, tab.name, is_xlsx)
    except BadInput:
        raise
    except _DAMAGED as error:
        raise BadInput(f"this cannot be opened as an XLSX or ODS workbook ({error})") from None
    return tabs


def _rows(book: CalamineWorkbook, name: str, is_xlsx: bool) -> list[list[str | float]]:
    """Text that is merged down a column, as an owner often is, goes for each of its rows."""
    tab = book.get_sheet_by_name(name, load_merged_cells=is_xlsx)
    rows = [
        ["" if value == "" else _cell(value) for value in row] if row.count("") < len(row) else []
        for row in tab.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    for (top, column), (bottom, _) in tab.merged_cell_ranges if is_xlsx else ():
        if top < len(rows) and column < len(rows[top]) and isinstance(text := rows[top][column], str):
            for row in filter(None, rows[top + 1 : bottom + 1]):
                row[column] = text
    return rows


def _cell(value: object) -> str | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return value.value if isinstance(value, CellError) else visible(str(value))


def _measure(archive: zipfile.ZipFile) -> None:
    members = [each for each in archive.infolist() if not re.match("xl/media/|Pictures/", each.filename)]
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise BadInput(f"a workbook can unpack to at most {MAX_UNPACKED_BYTES // 1_000_000} MB")
    cells = 0
    for member in members:
        with archive.open(member) as file:
            xml = file.read(member.file_size + 1)
        for rows, columns in _ods_sizes(xml) if member.filename == "content.xml" else _xlsx_size(xml):
            cells += rows * columns
            if cells > MAX_CELLS:
                raise BadInput(
                    f"a workbook can span at most {MAX_CELLS:,} cells, and a tab here reaches "
                    f"row {rows:,} and column {columns:,}; clear any stray cell far from the table"
                )


def _xlsx_size(xml: bytes) -> Iterator[tuple[int, int]]:
    if cells := _FILLED_CELL.findall(xml):
        last = max({letters.upper() for letters, _ in cells}, key=lambda letters: (len(letters), letters))
        columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(last[:-9:-1]))
        yield max(map(int, {row for _, row in cells})), columns


def _ods_sizes(xml: bytes) -> list[tuple[int, int]]:
    """ODS writes a run of like rows or cells once, and pads each tab with a million empty ones."""
    sizes: list[tuple[int, int]] = []
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column
        if tag == "table:table":
            sizes.append((0, 0))
            row = 0
        elif tag == "table:table-row":
            row, column = row + int(attributes.get("table:number-rows-repeated", 1)), 0
        elif tag in ("table:table-cell", "table:covered-table-cell") and sizes:
            column += int(attributes.get("table:number-columns-repeated", 1))
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                sizes[-1] = (row, max(column, sizes[-1][1]))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return sizes
