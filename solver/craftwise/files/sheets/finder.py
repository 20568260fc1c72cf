"""Finds the tables in a grid: stacked or side by side, each with its own titles and header.

    Ash,,,Bo,                   The grid is cut across at each header row, and down at each empty column or
    Item,Qty,,Item,Qty          repeated header that has a table on either side. Each part is then cut
    Ruby,2,,Oak Rod,3           again. This is the recursive XY-cut of page layout analysis.

Every row ends up in one table: as a title, as its header or in its body. Rows with no header above them
make a table that has none.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from craftwise.errors import BadInput
from craftwise.files.labels import totalled
from craftwise.files.sheets.grids import Cell, Grid, GridRow, text_of
from craftwise.files.sheets.headers import ALIAS, Layout, header_key
from craftwise.files.sheets.tables import NO_FIGURE, Table, filled_in, is_figure, joined

MAX_TABLES = 2_000
_MAX_TITLES = 3
"""Taken from the end of the table above. Where there is no table above, any number."""


def _under(cells: Sequence[Cell], other: Sequence[Cell]) -> list[Cell]:
    """What the other row has in the columns where this one says something."""
    return [each for cell, each in zip(cells, other, strict=False) if text_of(cell) not in NO_FIGURE]


def _at(cells: Sequence[Cell], index: int) -> Cell:
    return cells[index] if index < len(cells) else ""


class TableFinder(NamedTuple):
    layout: Layout
    is_item: Callable[[str], object] = lambda text: False
    is_heading: Callable[[str], object] = lambda text: False
    """True of a title that must not be taken for an item, such as a crafter called Ruby."""

    def tables(self, grids: Iterable[Grid]) -> Iterator[Table]:
        for grid in grids:
            tables = list(islice(self._cut(grid, grid.rows, 0), MAX_TABLES + 1))
            if len(tables) > MAX_TABLES:
                raise BadInput(f"a sheet can have at most {MAX_TABLES:,} tables", place=tables[-1].place)
            yield from tables

    def _cut(self, grid: Grid, rows: list[GridRow], left: int) -> Iterator[Table]:
        for table in self._stacked(grid, rows, left):
            if cuts := self._cuts(table):
                for part in table.split([0, *cuts]):
                    yield from self._cut(grid, part.rows, part.left)
            else:
                yield table

    def _stacked(self, grid: Grid, rows: list[GridRow], left: int) -> Iterator[Table]:
        table = Table(grid, left=left)
        for index, row in enumerate(rows):
            after_gap = index > 0 and rows[index - 1][0] < row[0] - 1
            below = rows[index + 1][1] if index + 1 < len(rows) else ()
            if not self._is_header(row[1], table, below, after_gap):
                table.body.append(row)
                continue
            titles = self._take_titles(table, row[0])
            if table.header and table.header[1] == row[1] and not (titles or after_gap):
                continue
            if table.header or table.body:
                yield table
            table = Table(grid, row, titles=titles, left=left)
        if table.header or table.body:
            yield table

    def _is_header(self, cells: Sequence[Cell], above: Table, below: Sequence[Cell], after_gap: bool) -> bool:
        """A header has a word for the names and no item. Only a grid's first may have a figure, as a year."""
        if any(map(is_figure, cells)):
            if above.header and (above.body or self._words(above.header[1]) > 1):
                return False
            filled = filled_in(cells)
            starts_with_names = self.layout.names(filled[0], "name", ALIAS)
            return starts_with_names and len(filled) > 2 and not self._has_item(filled)
        if not self.layout.has(cells, "name"):
            return len(cells) > 1 and self._is_header_in_other_words(cells, above, below, after_gap)
        filled = filled_in(cells)
        if self._has_item(filled[:1]):
            return False
        if not above.header:
            return len(filled) != 2 or not text_of(filled[0]).endswith(":")
        if len(filled) == 1:
            return self._starts_a_list(filled[0], above, below, after_gap)
        return self._starts_a_table(cells, above, below)

    def _starts_a_list(self, cell: Cell, above: Table, below: Sequence[Cell], after_gap: bool) -> bool:
        """By itself, "Item" is a header. "Loot" may be just a heading."""
        if self.layout.names(cell, "name", ALIAS):
            return True
        is_in_a_list = above.header is not None and len(filled_in(above.header[1])) == 1
        return after_gap and len(filled_in(below)) == 1 and not is_in_a_list

    def _starts_a_table(self, cells: Sequence[Cell], above: Table, below: Sequence[Cell]) -> bool:
        """Under "Item, Type", the row "Odd Gem, Material" is data, though it has a word for the names.

        A header has words where the rows around it have figures, or else is made of header words.
        """
        headers = above.header[1] if above.header else ()
        names_at = next((index for index, cell in enumerate(headers) if self.layout.names(cell, "name")), 0)
        lead = _at(cells, names_at)
        if self._has_item([lead]):
            return False
        if self.layout.names(lead, "name", ALIAS) or self.layout.has(cells, "count", ALIAS):
            return True
        nearby = [below, *(cells for _, cells in above.body[-_MAX_TITLES - 1 :])]
        if any(any(map(is_figure, _under(cells, other))) for other in nearby):
            return True
        is_word = lead == "" or (self.layout.knows(lead) and not self.layout.names(lead, "owner"))
        return self._words(cells) > 1 and (is_word or self.layout.names(lead, "owner", ALIAS))

    def _is_header_in_other_words(
        self, cells: Sequence[Cell], above: Table, below: Sequence[Cell], after_gap: bool
    ) -> bool:
        """Such as "Gegenstand, Anzahl": words where the next row has figures or items."""
        if len(filled := filled_in(cells)) < 2:
            return False
        has_count = self.layout.has(filled, "count", ALIAS)
        is_first = not above.header or not above.body
        if not (has_count or after_gap or not above.header):
            return False
        under = _under(cells, below)
        is_over_data = any(map(is_figure, under)) or (is_first and self._has_item(under))
        starts_anew = after_gap and len(filled_in(below)) > 1 and any(map(self._is_only_a_header, filled[1:]))
        is_data = self._has_item(filled) or re.search("[0-9]", joined(filled[1:]))
        return (is_over_data or starts_anew) and not is_data

    def _is_only_a_header(self, cell: Cell) -> bool:
        """Unlike "Wood", "Bag" or "Keep", which may well stand in a row of data."""
        is_unused = self.layout.knows(cell) and not self.layout.meaning(cell)
        return is_unused or self.layout.names(cell, "owner", ALIAS)

    def _has_item(self, cells: Sequence[Cell]) -> bool:
        words = (cell for cell in cells if isinstance(cell, str) and cell)
        return any(not self.layout.names(word, "name") and self.is_item(text_of(word)) for word in words)

    def _words(self, cells: Sequence[Cell]) -> int:
        return sum(self.layout.knows(cell) and not self.layout.names(cell, "keep") for cell in cells)

    def _take_titles(self, above: Table, header_row: int) -> list[GridRow]:
        """Moves the rows that belong to the next header out of the table above it."""
        if self._is_only_titles(above):
            titles = above.rows
            above.header, above.body = None, []
            return titles
        start, earliest = len(above.body), max(0, len(above.body) - _MAX_TITLES)
        while start > earliest and self._could_be_a_title(above.body[start - 1][1]):
            start -= 1
        start = self._first_title(above, start, header_row)
        titles, above.body[start:] = above.body[start:], []
        return titles

    def _is_only_titles(self, table: Table) -> bool:
        """Titles such as "Loot" or "Name, Ash" look like a header, until a real one comes."""
        header = filled_in(table.header[1]) if table.header else []
        is_weak = len(header) < 2 and not self.layout.has(header, "name", ALIAS)
        if table.body and not is_weak and not (len(header) == 2 and self.is_heading(joined(header))):
            return False
        return not any(self._has_item(row) and not self.is_heading(joined(row)) for _, row in table.body)

    def _could_be_a_title(self, cells: Sequence[Cell]) -> bool:
        if any(map(is_figure, cells)):
            return False
        if len(filled_in(cells)) <= 2 and self.is_heading(joined(cells)):
            return True
        if len(filled_in(cells)) == 2 and text_of(cells[0]).endswith(":"):
            return not self._has_item(cells)
        stand_apart = not any(one != "" != other for one, other in pairwise(cells))
        return (stand_apart or cells[0] == "") and not self._has_item(cells)

    def _first_title(self, above: Table, start: int, header_row: int) -> int:
        """A title is set off from the table above, or else follows its figures and touches the header."""
        rows = [above.header or above.body[0], *above.body]
        gaps = [index for index in range(start, len(above.body)) if rows[index][0] < rows[index + 1][0] - 1]
        has_figures = any(map(is_figure, rows[start][1]))
        if gaps:
            return gaps[0] if has_figures else gaps[-1]
        if has_figures and rows[-1][0] == header_row - 1:
            is_total = start < len(above.body) and totalled(joined(above.body[start][1])) is not None
            return start + 1 if is_total else start
        ends_in_a_title = start < len(above.body) and self.is_heading(joined(rows[-1][1]))
        return len(above.body) - 1 if ends_in_a_title else len(above.body)

    def _cuts(self, table: Table) -> list[int]:
        """The columns at which another table starts."""
        header = table.header[1] if table.header else ()
        is_empty = [_at(header, at) == "" and not filled_in(each) for at, each in enumerate(table.columns)]
        cuts = [0]
        for index in range(1, len(is_empty)):
            if is_empty[index] or all(is_empty[cuts[-1] : index]):
                continue
            end = is_empty.index(True, index) if any(is_empty[index:]) else len(is_empty)
            before, after = header[cuts[-1] : index], header[index:end]
            is_apart = is_empty[index - 1]
            if self._repeats(before, after) or (is_apart and self._stands_alone(table, before, index, end)):
                cuts.append(index)
        return cuts[1:]

    def _repeats(self, before: Sequence[Cell], after: Sequence[Cell]) -> bool:
        """As "Item, Qty" does after "Item, Qty", and "Material, Amount" too."""
        if not (after and (filled := filled_in(before))):
            return False
        roles = self.layout.roles(filled)
        if roles.count("name") != 1:
            return False
        if header_key(text_of(filled[0])) == header_key(text_of(after[0])):
            return self.layout.has(after, "name")
        return roles[:2] == self.layout.roles(after[:2]) and set(roles[:2]) == {"name", "count"}

    def _stands_alone(self, table: Table, before: Sequence[Cell], start: int, end: int) -> bool:
        """Beyond an empty column there may be another table, or just more columns of this one."""
        layout = self.layout
        rows = [cells[start:end] for _, cells in (*filter(None, [table.header]), *table.body)]
        top = [cells for cells in rows if filled_in(cells)][: _MAX_TITLES + 2]
        both_count = layout.has(before, "count") and layout.has(top[0], "count")
        if both_count and end - start > 1 and len(filled_in(before)) > 1:
            return True
        if not layout.has(before, "name") and self._words(before):
            return False
        for cells, below in pairwise([*top, ()]):
            if layout.has(cells, "name") and not any(map(is_figure, cells)):
                is_sure = cells is top[0] and layout.has(cells, "name", ALIAS)
                if is_sure or any(map(is_figure, _under(cells, below))) or self._has_item(below[:1]):
                    return True
        return any(self._has_item(cells[:1]) and re.search("[0-9]", joined(cells)) for cells in top)
