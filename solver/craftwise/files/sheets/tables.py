"""A table as it stands in a grid: its titles, its header and its body, before any column has a role."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import zip_longest

from craftwise.files.patterns import pattern
from craftwise.files.sheets.grids import Cell, Grid, GridRow, text_of

NO_FIGURE = frozenset(("", "-", "–", "—", "n/a", "N/A"))

_FIGURE = pattern(r"\s*[-−+$€£x×]? ?[0-9][0-9.,'’ \xa0]*(?:[x×%$€£]|[cesgp]p|lbs?|kg)?\s*")


@dataclass(eq=False)
class Table:
    """Its `titles` are the rows above its header that belong to it."""

    grid: Grid
    header: GridRow | None = None
    body: list[GridRow] = field(default_factory=list)
    titles: list[GridRow] = field(default_factory=list)
    left: int = 0
    """How many of the grid's columns lie to its left."""

    @property
    def row(self) -> int:
        return (self.header or self.body[0])[0]

    @property
    def place(self) -> str:
        return f"{self.grid.place}, row {self.row}"

    @cached_property
    def columns(self) -> list[Sequence[Cell]]:
        """The body's cells, column by column."""
        columns = list(zip_longest(*(cells for _, cells in self.body), fillvalue=""))
        return [*columns, *[()] * (len(self.header[1] if self.header else ()) - len(columns))]

    @cached_property
    def headers(self) -> list[str]:
        """Each column's own: a blank or repeated one is told apart by the cell above it, or by its letter."""
        written = list(map(text_of, self.header[1])) if self.header else []
        written += [""] * (len(self.columns) - len(written))
        above = list(map(text_of, self.titles[-1][1])) if self.titles else []
        headers = []
        for index, header in enumerate(written):
            if header and written.count(header) > 1:
                over = above[index] if index < len(above) else ""
                header = f"{over} {header}" if over else f"{header} ({self.letter(index)})"
            headers.append(header or self.letter(index))
        return headers

    def letter(self, index: int) -> str:
        letters, number = "", self.left + index + 1
        while number:
            number, digit = divmod(number - 1, 26)
            letters = chr(ord("A") + digit) + letters
        return f"column {letters}"

    def split(self, starts: Sequence[int]) -> list["Table"]:
        """The tables that start at these columns."""

        def part(rows: Sequence[GridRow], start: int, end: int | None) -> list[GridRow]:
            return [(number, some) for number, cells in rows if filled_in(some := cells[start:end])]

        tables = []
        for start, end in zip([0, *starts[1:]], [*starts[1:], None], strict=True):
            header = part([self.header] if self.header else [], start, end)
            body, titles = part(self.body, start, end), part(self.titles, start, end)
            tables.append(Table(self.grid, header[0] if header else None, body, titles, self.left + start))
        return tables

    @property
    def rows(self) -> list[GridRow]:
        return [*self.titles, *filter(None, [self.header]), *self.body]

    def written_header(self, index: int) -> str:
        return text_of(self.header[1][index]) if self.header and index < len(self.header[1]) else ""

    def texts(self, index: int) -> set[str]:
        """What a column holds, less its blanks."""
        return set(map(text_of, set(self.columns[index]))) - NO_FIGURE


def is_figure(cell: Cell) -> bool:
    return not isinstance(cell, str) or cell.isdecimal() or bool(_FIGURE.fullmatch(cell))


def joined(cells: Sequence[Cell]) -> str:
    return " ".join(filter(None, map(text_of, cells)))


def filled_in(cells: Sequence[Cell]) -> list[Cell]:
    return [cell for cell in cells if cell != ""]
