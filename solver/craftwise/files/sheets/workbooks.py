"""The tabs of an XLSX or ODS workbook. A small file can unpack to a vast sheet, so it is measured first."""

import re
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from io import BytesIO
from xml.parsers import expat

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from craftwise.errors import BadInput
from craftwise.files.doubts import errors_at
from craftwise.files.sheets.grids import NOT_WORKED_OUT, Grid
from craftwise.files.text import MAX_ROWS, Source, visible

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
_UNPLACED_CELL = re.compile(rb"<(?:\w{1,20}:)?c(?=[\s>/])(?![^<>]*\br=)")
_SHARED_TEXT = re.compile(rb"""t=["']s["'][^<>]{0,99}>\s*<(?:\w{1,20}:)?v>([0-9]+)""")
_FORMULA = re.compile(
    rb"<c(?P<attributes>\s[^<>]*+)>\s*+<f\b[^<>]*+>(?:[^<>]*+</f>)?\s*+(?:<v ?/>|<v>(?P<zero>0?)</v>)?\s*</c>"
)
_STYLE_OF_A_VAST_NUMBER = re.compile(
    rb"""\ss=["'][0-9]+["'](?=[^<>]{0,99}>\s*(?:<f\b[^<>]*+>(?:[^<>]*+</f>)?\s*)?"""
    rb"<v>-?(?:[0-9]{9}|[0-9.]+[eE]\+?[0-9]))"
)
_ODS_FORMULA = re.compile(
    rb"(<table:table-cell\b(?=[^<>]*table:formula=)(?![^<>]*office:value)[^<>]*?)(?=/>|></table:table-cell>)"
)
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")
_Range = tuple[tuple[int, int], tuple[int, int]]
"""Its first and last cell, each as a row and a column from 0."""


def workbook_grids(source: Source) -> list[Grid]:
    with errors_at(source.name):
        tabs = _tabs(source.data)
    if sum(bool(row) for rows in tabs.values() for row in rows or ()) > MAX_ROWS:
        raise BadInput(f"a file can have at most {MAX_ROWS:,} rows", place=source.name)
    return [
        Grid(
            source.name if len(tabs) == 1 else f'{source.name}, tab "{name}"',
            [(number, row) for number, row in enumerate(rows or (), 1) if row],
            tab=name,
            hidden=rows is None,
        )
        for name, rows in tabs.items()
    ]


def _tabs(data: bytes) -> dict[str, list[list[str | float]] | None]:
    """Each tab's rows from row 1, by its name. A hidden tab, or a chart, is None."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            files = _unpacked(archive)
            ods_merged = _measure(files)
            is_xlsx = "xl/workbook.xml" in archive.namelist()
            if not is_xlsx and "content.xml" not in archive.namelist():
                raise ValueError("it is some other kind of archive")
        book = CalamineWorkbook.from_filelike(BytesIO(_mended(files) or data))
        tabs: dict[str, list[list[str | float]] | None] = {}
        for tab in book.sheets_metadata:
            tabs[tab.name] = None
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
                tabs[tab.name] = _rows(book, tab.name, None if is_xlsx else ods_merged.get(tab.name, ()))
    except BadInput:
        raise
    except _DAMAGED as error:
        raise BadInput(f"this cannot be opened as an XLSX or ODS workbook ({error})") from None
    return tabs


def _rows(book: CalamineWorkbook, name: str, merged: Sequence[_Range] | None) -> list[list[str | float]]:
    """Text that is merged down a column, as an owner often is, goes for each of its rows.

    Calamine finds the merged cells of an XLSX tab, but those of an ODS one must be given.
    """
    tab = book.get_sheet_by_name(name, load_merged_cells=merged is None)
    rows = [
        ["" if value == "" else _cell(value) for value in row] if row.count("") < len(row) else []
        for row in tab.to_python(skip_empty_area=False, preserve_errors=True)
    ]
    for (top, column), (bottom, _) in tab.merged_cell_ranges if merged is None else merged:
        if top < len(rows) and column < len(rows[top]) and isinstance(text := rows[top][column], str):
            for row in filter(None, rows[top + 1 : bottom + 1]):
                row[column] = text
    return rows


def _cell(value: object) -> str | float:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return value.value if isinstance(value, CellError) else visible(str(value))


def _unpacked(archive: zipfile.ZipFile) -> dict[str, bytes]:
    members = [each for each in archive.infolist() if not re.match("xl/media/|Pictures/", each.filename)]
    _limit_bytes(sum(member.file_size for member in members))
    files = {}
    for member in members:
        with archive.open(member) as file:
            files[member.filename] = file.read(member.file_size + 1)
    return files


def _mended(files: dict[str, bytes]) -> bytes | None:
    """The workbook with the cells changed that calamine would get wrong, if it has any.

    A formula with no result would read as blank, or as 0 from a program that writes that and asks for a
    recalculation on opening. A vast number that is styled as a date or a duration makes calamine panic.
    """
    asks_to_recalculate = re.search(rb"fullCalcOnLoad=.(?:1|true)", files.get("xl/workbook.xml", b""))
    text = NOT_WORKED_OUT.encode()

    def formula(cell: re.Match[bytes]) -> bytes:
        has_no_result = asks_to_recalculate or not (cell["zero"] or b'"str"' in cell["attributes"])
        place = b"".join(re.findall(rb"""\sr=["']\w+["']""", cell["attributes"]))
        return b'<c%s t="str"><v>%s</v></c>' % (place, text) if has_no_result else cell[0]

    mended = dict(files)
    for name, xml in files.items():
        if name.lower().startswith("xl/worksheets/"):
            mended[name] = _STYLE_OF_A_VAST_NUMBER.sub(
                b"", _FORMULA.sub(formula, xml) if b"<f" in xml else xml
            )
        elif name == "content.xml":
            mended[name] = _ODS_FORMULA.sub(
                rb'\1 office:value-type="string" office:string-value="%s"' % text, xml
            )
    if mended == files:
        return None
    with zipfile.ZipFile(data := BytesIO(), "w") as archive:
        for name, xml in mended.items():
            archive.writestr(name, xml)
    return data.getvalue()


def _measure(unpacked: dict[str, bytes]) -> dict[str, list[_Range]]:
    """Refuses a workbook past the limits. Returns the merged cells of each ODS tab, found on the way."""
    files = {name.lower(): xml for name, xml in unpacked.items()}
    shared = list(map(len, re.split(rb"</(?:\w+:)?si>", files.pop("xl/sharedstrings.xml", b""))))
    cells = text = 0
    merged = {}
    for name, xml in files.items():
        for size in _ods_sizes(xml) if name == "content.xml" else [_xlsx_size(xml, shared)]:
            cells, text = cells + size.rows * size.columns, text + size.text
            merged[size.tab] = size.merged
            if cells > MAX_CELLS:
                raise BadInput(
                    f"a workbook can span at most {MAX_CELLS:,} cells, and a tab here reaches row "
                    f"{size.rows:,} and column {size.columns:,}; clear any stray cell far from the table"
                )
    _limit_bytes(text)
    return merged


def _limit_bytes(unpacked: int) -> None:
    if unpacked > MAX_UNPACKED_BYTES:
        raise BadInput(f"a workbook can unpack to at most {MAX_UNPACKED_BYTES // 1_000_000} MB")


@dataclass
class _Size:
    rows: int = 0
    columns: int = 0
    text: int = 0
    """Both formats store a repeated text once. This counts it each time."""
    tab: str = ""
    merged: list[_Range] = field(default_factory=list)


def _xlsx_size(xml: bytes, shared: Sequence[int]) -> _Size:
    size = _Size(
        text=sum(shared[index] for index in map(int, _SHARED_TEXT.findall(xml)) if index < len(shared))
    )
    if cells := _FILLED_CELL.findall(xml):
        last = max({letters.upper() for letters, _ in cells}, key=lambda letters: (len(letters), letters))
        size.columns = sum((letter - ord("@")) * 26**power for power, letter in enumerate(last[:-9:-1]))
        size.rows = max(map(int, {row for _, row in cells}))
    if _UNPLACED_CELL.search(xml):
        rows = re.split(rb"<(?:\w+:)?row\b", xml)
        numbered = (re.match(rb"""[^<>]*?\br=["']([0-9]+)""", row) for row in rows)
        size.rows += len(rows) + max((int(found[1]) for found in numbered if found), default=0)
        size.columns += max(len(_UNPLACED_CELL.findall(row)) for row in rows)
    return size


def _ods_sizes(xml: bytes) -> list[_Size]:
    """ODS writes a run of like rows or cells once, and pads each tab with a million empty ones."""
    sizes = [_Size()]
    row = column = row_run = column_run = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, row_run, column_run
        if tag == "table:table":
            sizes.append(_Size(tab=attributes.get("table:name", "")))
            row = 0
        elif tag == "table:table-row":
            row_run = abs(int(attributes.get("table:number-rows-repeated", 1)))
            row, column = row + row_run, 0
        elif tag in _ODS_CELLS:
            column_run = abs(int(attributes.get("table:number-columns-repeated", 1)))
            if (spanned := int(attributes.get("table:number-rows-spanned", 1))) > 1 and row:
                sizes[-1].merged.append(((row - 1, column), (row + spanned - 2, column)))
            column += column_run
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                sizes[-1].rows, sizes[-1].columns = row, max(column, sizes[-1].columns)
                add_text(len(attributes.get("office:string-value", "")))
        elif tag == "text:s":
            add_text(abs(int(attributes.get("text:c", 1))))

    def end(tag: str) -> None:
        nonlocal column_run
        if tag in _ODS_CELLS:
            column_run = 0

    def add_text(length: int) -> None:
        sizes[-1].text += length * row_run * column_run

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.CharacterDataHandler = lambda text: None if text.isspace() else add_text(len(text))
    parser.Parse(xml, True)
    return sizes
