"""Sheets as people keep them: find the header, match its columns, and give each row with its place."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from difflib import SequenceMatcher
from functools import cached_property

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files import grids, numbers
from craftwise.files.grids import Cell, Grid
from craftwise.files.text import MAX_ROWS, Source
from craftwise.report import listed

_NO_FIGURE = frozenset(("", "-", "–", "—", "n/a", "N/A"))
YES = frozenset(("yes", "y", "true", "x", "1", "1.0", "✓", "✔"))
NO = frozenset(("no", "n", "false", "0", "0.0", *_NO_FIGURE))
_COIN = re.compile(r"(?<=[0-9]) ?([cesgp]p|g|gold|silver|copper|coins|credits)\.?$", re.IGNORECASE)


@dataclass(frozen=True)
class Column:
    """A column's headers. Where a sheet has several, the first alias beats the rest, and all beat `vague`."""

    aliases: Sequence[str]
    vague: Sequence[str] = ()


@dataclass(frozen=True, slots=True)
class Row:
    """One row's cells by field. A field that the sheet lacks reads as blank. Errors name the row."""

    sheet: "Sheet"
    line: int
    cells: Sequence[Cell]

    @property
    def place(self) -> str:
        return f"{self.sheet.place}, row {self.line}"

    def cell(self, index: int | None) -> Cell:
        return self.cells[index] if index is not None and index < len(self.cells) else ""

    def text(self, field: str) -> str:
        text = text_of(self.cell(self.sheet.positions.get(field)))
        return grids.unguarded(text) if self.sheet.separator else text

    def number(self, field: str, most: int) -> Decimal | None:
        if (text := self.text(field)) in _NO_FIGURE:
            return None
        if coin := _COIN.search(text):
            if len(coins := self.sheet.coins[field]) > 1:
                cause = f"{self.sheet.columns[field]} mixes {listed(coins)}; give every figure in one coin"
                raise BadInput(cause, place=self.place)
            text = text[: coin.start()]
        try:
            return numbers.read_number(text, self.sheet.columns[field], most, self._mark(field, text))
        except BadInput as error:
            raise BadInput(error.cause, place=self.place) from None

    def whole(self, field: str, most: int) -> int | None:
        if (text := self.text(field)) in _NO_FIGURE:
            return None
        text = text.strip("xX× ") or text
        try:
            return numbers.read_whole(text, self.sheet.columns[field], most, self._mark(field, text))
        except BadInput as error:
            raise BadInput(error.cause, place=self.place) from None

    def flag(self, field: str) -> bool:
        word = self.text(field).lower()
        if word not in YES and word not in NO and word != field:
            cause = f'{self.sheet.columns[field]} must be yes, no or blank, not "{self.text(field)}"'
            raise BadInput(cause, place=self.place)
        return word not in NO

    def _mark(self, field: str, text: str) -> str:
        if text.isdigit() or isinstance(self.cell(self.sheet.positions[field]), float):
            return "."
        if self.sheet.decimal_marks:
            return self.sheet.decimal_marks
        return "." if self.sheet.separator == "," and "," not in text else ""


@dataclass(frozen=True)
class Sheet:
    place: str
    headers: Sequence[str]
    positions: Mapping[str, int]
    """Where each field that was found stands among the headers."""
    body: Sequence[tuple[int, Sequence[Cell]]]
    separator: str | None

    @cached_property
    def columns(self) -> dict[str, str]:
        """The header that was used for each field."""
        return {field: self.headers[index] for field, index in self.positions.items()}

    @property
    def unused(self) -> dict[int, str]:
        used = set(self.positions.values())
        return {index: header for index, header in enumerate(self.headers) if header and index not in used}

    @property
    def rows(self) -> list[Row]:
        return [Row(self, line, cells) for line, cells in self.body]

    @cached_property
    def decimal_marks(self) -> str:
        """Those that the numbers in its used columns prove."""
        used = self.positions.values()
        texts = {cells[index] for _, cells in self.body for index in used if index < len(cells)}
        return "".join(
            sorted(numbers.decimal_marks(text_of(each) for each in texts if isinstance(each, str)))
        )

    @cached_property
    def coins(self) -> dict[str, list[str]]:
        """The coins that each field's figures are given in, as in "5 gp"."""
        return {
            field: sorted({coin[1].lower() for text in self.texts(index) if (coin := _COIN.search(text))})
            for field, index in self.positions.items()
        }

    def texts(self, index: int) -> list[str]:
        """A column's cells from the top down, less the blank ones."""
        texts = (text_of(cells[index]) for _, cells in self.body if index < len(cells))
        return [text for text in texts if text not in _NO_FIGURE]

    def holds_numbers(self, index: int) -> bool:
        texts = set(self.texts(index))
        return bool(texts) and all(map(numbers.is_number, texts))


def text_of(cell: Cell) -> str:
    return names.tidy(cell) if isinstance(cell, str) else f"{cell:.15g}"


def header_key(header: str) -> str:
    """Headers match whatever their case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", names.key(header)) or names.key(header)


class Layout:
    """The columns that a kind of sheet may have, by field. It must have the one called `name`."""

    def __init__(self, columns: Mapping[str, Column | Sequence[str]]) -> None:
        self._columns = {
            field: each if isinstance(each, Column) else Column(each) for field, each in columns.items()
        }
        self._meanings: dict[str, tuple[int, str]] = {}
        for field, column in self._columns.items():
            for rank, aliases in enumerate((column.aliases[:1], column.aliases[1:], column.vague)):
                for key in map(header_key, aliases):
                    if key not in self._meanings or rank < self._meanings[key][0]:
                        self._meanings[key] = (rank, field)

    def _meaning(self, cell: Cell) -> tuple[int, str] | None:
        """The header's rank and field. A remark in brackets, as in "(Base) Price", may be passed over."""
        if not isinstance(cell, str) or not 0 < len(cell) <= names.MAX_NAME:
            return None
        if exact := self._meanings.get(header_key(cell)):
            return exact
        loose = self._meanings.get(header_key(re.sub(r"\(.*?\)|\[.*?\]", "", cell)))
        return (max(1, loose[0]), loose[1]) if loose else None

    def known_headers(self, cells: Sequence[Cell]) -> int:
        """How many fields `cells` would give as the header row."""
        fields = {meaning[1] for cell in cells[: grids.MAX_COLUMNS] if (meaning := self._meaning(cell))}
        return len(fields) if "name" in fields else 0

    def grids(self, source: Source) -> list[Grid]:
        if grids.is_workbook(source):
            return grids.workbook_grids(source)
        lines = source.lines()
        return [grids.text_grid(source.name, lines, grids.separator_of(lines, self.known_headers)[0])]

    def sheets(self, source: Source, tabs: Sequence[Grid]) -> list[Sheet]:
        """Those of the file's `tabs` that have a header row. There must be one."""
        if sum(len(tab.rows) for tab in tabs) > MAX_ROWS:
            raise BadInput(f"a file can have at most {MAX_ROWS:,} rows", place=source.name)
        if found := [sheet for tab in tabs if (sheet := self._sheet(tab))]:
            return found
        wanted = ", ".join(f'"{alias}"' for alias in self._columns["name"].aliases[:3])
        first = next((tab.rows[0] for tab in tabs if tab.rows), None)
        if first is None:
            raise BadInput(f"this sheet is empty; it needs a header such as {wanted}", place=source.name)
        raise BadInput(
            f"no header row was found: add one above the rows, with one of {wanted} over the names",
            place=f"{source.name}, row {first[0]}",
        )

    def _sheet(self, grid: Grid) -> Sheet | None:
        scores = [
            (known := self.known_headers(cells), known and sum(cell != "" for cell in cells))
            for _, cells in grid.rows[: grids.MAX_TITLE_ROWS + 1]
        ]
        if not scores or not max(scores)[0]:
            return None
        top = scores.index(max(scores))
        line, headers = grid.rows[top][0], [text_of(cell) for cell in grid.rows[top][1]]
        positions = self._positions(headers, f"{grid.place}, row {line}")
        body = [row for row in grid.rows[top + 1 :] if self._is_data(grid, row, headers, positions)]
        return Sheet(grid.place, headers, positions, body, grid.separator)

    def _positions(self, headers: Sequence[str], place: str) -> dict[str, int]:
        meanings = [self._meaning(header) for header in headers]
        best: dict[str, tuple[int, int]] = {}
        for (rank, field), index in sorted((each, index) for index, each in enumerate(meanings) if each):
            best_rank, best_index = best.setdefault(field, (rank, index))
            if best_rank == rank and best_index != index:
                both = f'"{headers[best_index]}" and "{headers[index]}"'
                wanted = self._columns[field].aliases[0]
                raise BadInput(f"both {both} could be the {wanted} column; rename one", place=place)
        for header, meaning in zip(headers, meanings, strict=True):
            if not meaning and (meant := self._slip_for(header, set(best))):
                raise BadInput(
                    f'unknown column "{header}"; did you mean "{meant}"? If not, rename it', place=place
                )
        return {field: best[field][1] for field in sorted(best, key=lambda field: best[field][1])}

    def _slip_for(self, header: str, found: set[str]) -> str | None:
        """The alias of a missing column that `header` is one slip of the finger away from."""
        typed = header_key(header)
        for field, column in self._columns.items():
            for alias in () if field in found or len(typed) < 4 else column.aliases:
                key = header_key(alias)
                if (
                    key[0] == typed[0]
                    and abs(len(key) - len(typed)) <= 1
                    and (sorted(key) == sorted(typed) or SequenceMatcher(None, key, typed).ratio() >= 0.85)
                ):
                    return alias
        return None

    def _is_data(
        self,
        grid: Grid,
        row: tuple[int, Sequence[Cell]],
        headers: Sequence[str],
        positions: Mapping[str, int],
    ) -> bool:
        """False for a comment, a rule, a repeat of the header, and a row that is blank where it counts."""
        line, cells = row
        used = {
            field: text_of(cells[index]) if index < len(cells) else "" for field, index in positions.items()
        }
        name = used.pop("name")
        if str(cells[0]).startswith(("# ", "```")) and not any(map(numbers.is_number, used.values())):
            return False
        if grid.separator and any(map(text_of, cells[len(headers) :])):
            cause = f'this row has more cells than the header; quote any cell that holds a "{grid.separator}"'
            raise BadInput(cause, place=f"{grid.place}, row {line}")
        if not name:
            if any(text.lower() not in NO for text in used.values()):
                raise BadInput(f'"{headers[positions["name"]]}" is blank', place=f"{grid.place}, row {line}")
            return False
        if not name.strip("-:") and not "".join(used.values()).strip("-:"):
            return False
        return name != headers[positions["name"]] or any(
            used[field] != headers[positions[field]] for field in used
        )


def read_sheets(source: Source, columns: Mapping[str, Column | Sequence[str]]) -> list[Sheet]:
    """A CSV or TSV file's one sheet, or each visible tab of a workbook that has a `name` column.

    `columns` gives the headers that each field goes by: `{"name": ("name", "item"), "cost": ("cost",)}`.
    """
    layout = Layout(columns)
    return layout.sheets(source, layout.grids(source))
