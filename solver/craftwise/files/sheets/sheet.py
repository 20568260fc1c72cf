"""A table whose columns have been given their roles, and its rows, whose errors name their place."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property, partial
from typing import NamedTuple

from craftwise.errors import BadInput
from craftwise.files import numbers
from craftwise.files.account import Account
from craftwise.files.doubts import ROLES, Answer
from craftwise.files.labels import is_total_label
from craftwise.files.patterns import pattern
from craftwise.files.sheets import grids
from craftwise.files.sheets.grids import NOT_WORKED_OUT, STRUCK_OUT, Cell, text_of
from craftwise.files.sheets.headers import ALIAS, Layout, means_something_else
from craftwise.files.sheets.tables import NO_FIGURE, Table, is_figure, joined
from craftwise.report import listed

YES = frozenset(("yes", "y", "true", "x", "1", "1.0", "✓", "✔"))
NO = frozenset(("no", "n", "false", "0", "0.0", *NO_FIGURE))
COIN = pattern(r"(?<=[0-9]) ?([cesgp]p|g|gold|silver|copper|coins|credits)\.?$", re.IGNORECASE)
_MEANINGS_OF_NONE = {
    "name": "pass the table over",
    "count": "each row is one piece",
    "owner": "they are nobody's in particular",
}
_PIECES = pattern(r" ?(?:pcs|pieces?|units?)\.?$")
_UNIT = pattern(r" (?:pcs|pieces?|units?|left|ea|each|\(.*\))$")


class Row(NamedTuple):
    """One row's cells by role, to be read within `errors_at(row.place)`. A role that it lacks is blank."""

    sheet: "Sheet"
    number: int
    cells: Sequence[Cell]

    @property
    def place(self) -> str:
        return f"{self.sheet.table.grid.place}, row {self.number}"

    def cell(self, role: str) -> Cell:
        index = self.sheet.positions.get(role)
        return self.cells[index] if index is not None and index < len(self.cells) else ""

    def text(self, role: str) -> str:
        if (cell := self.cell(role)) in ("", STRUCK_OUT):
            return ""
        if isinstance(cell, str) and cell.isalnum():
            return cell
        if cell == NOT_WORKED_OUT:
            raise BadInput(
                f'the formula under "{self.sheet.header(role)}" has never been worked out; open the '
                "workbook in a spreadsheet program, and save it again",
                place=self.place,
            )
        text = text_of(cell)
        return grids.unguarded(text) if self.sheet.table.grid.separator or is_total_label(text) else text

    def decimal(self, role: str, most: int) -> Decimal | None:
        if (text := self.text(role)) in NO_FIGURE:
            return None
        text = text if text.isdigit() else COIN.sub("", text)
        return numbers.read_number(text, self.sheet.header(role), most, self._mark(role, text))

    def whole(self, role: str, most: int) -> int | None:
        if (text := self.text(role)) in NO_FIGURE:
            return None
        text = text if text.isdigit() else _PIECES.sub("", text).strip("xX× ") or text
        return numbers.read_whole(text, self.sheet.header(role), most, self._mark(role, text))

    def flag(self, role: str) -> bool:
        word = self.text(role).lower()
        if word not in YES and word not in NO and word != role:
            cause = f'{self.sheet.header(role)} must be yes, no or blank, not "{self.text(role)}"'
            raise BadInput(cause, place=self.place)
        return word not in NO

    def pass_over(self, account: Account, kind: str) -> None:
        account.pass_over(self.sheet.table.grid.place, kind, joined(self.cells), self.number)

    def _mark(self, role: str, text: str) -> str:
        if text.isdigit() or isinstance(self.cell(role), float):
            return "."
        if self.sheet.decimal_marks:
            return self.sheet.decimal_marks
        return "." if self.sheet.table.grid.separator == "," and "," not in text else ""


@dataclass(eq=False)
class Sheet:
    """Each column goes to one role at most. The user's answers come first."""

    table: Table
    layout: Layout
    positions: dict[str, int] = field(default_factory=dict)

    def header(self, role: str) -> str:
        return self.table.headers[self.positions[role]]

    @property
    def free(self) -> dict[int, str]:
        """The headers of the columns that have no role yet."""
        taken = set(self.positions.values())
        return {index: header for index, header in enumerate(self.table.headers) if index not in taken}

    def headed(self, fits: Callable[[str], object]) -> list[int]:
        """The free columns whose headers fit."""
        return [index for index, header in self.free.items() if fits(header)]

    def take_as_answered(self, *roles: str) -> None:
        for role in roles:
            for index in self.headed(partial(self.layout.answers.say, role)):
                self.positions[role] = index

    def candidates(self, role: str) -> list[int]:
        """The free columns whose headers name the role, the surest first."""
        meanings = ((self.layout.meaning(self.table.written_header(index)), index) for index in self.free)
        return [index for _, index in sorted(each for each in meanings if each[0] and each[0].role == role)]

    def take(self, role: str, among: Sequence[int] | None = None) -> None:
        """Gives the role to the column that names it most surely, and asks about a tie."""
        if role in self.positions or not (among := self.candidates(role) if among is None else among):
            return
        meanings = {index: self.layout.meaning(self.table.written_header(index)) for index in among}
        tied = [index for index in among if meanings[index] == meanings[among[0]]]
        if len(tied) == 1:
            self.positions[role] = tied[0]
        elif role in ROLES:
            self.ask(role, f"{self.quoted(tied)} could each be the {role}", tied)
        else:
            wanted = self.layout.columns[role].aliases[0]
            cause = f"{self.quoted(tied)} could each be the {wanted} column; rename one"
            raise BadInput(cause, place=self.table.place)

    def take_names(self, is_item: Callable[[str], object], among: Sequence[int] | None = None) -> bool:
        """False for a table with no column of names, which is then to be passed over.

        Where the headers do not settle it, the known items in the columns do.
        """
        self.take_as_answered("name")
        headed = self.candidates("name") if among is None else among
        if "name" not in self.positions and len(headed) != 1:
            unknown = [index for index in self.free if not self._has_a_meaning(index)]
            others = [*filter(self.has_words, unknown)] or self.headed(
                lambda each: each.lower() == "description"
            )
            with_items = [index for index in headed or others if self.has_items(index, is_item)]
            if len(with_items) == 1 or headed:
                headed = with_items or headed
            elif doubtful := with_items or (others if self._may_list_pieces(unknown) else []):
                self.ask("name", f"the names may be under {self.quoted(doubtful, 'or')}", doubtful)
        self.take("name", headed)
        return "name" in self.positions

    def take_the_rest(self, *but: str, is_spare: Callable[[str], object] = lambda header: False) -> None:
        """A header that is nearly that of a role which the table lacks is refused as misspelt."""
        for role in self.layout.columns:
            if role not in but:
                self.take(role)
        for index in self.free:
            header = self.table.written_header(index)
            if not header or self.layout.knows(header) or is_spare(header):
                continue
            for role in self.layout.columns.keys() - self.positions.keys() - set(but):
                if meant := self.layout.slip_for(header, role):
                    cause = f'unknown column "{header}"; did you mean "{meant}"? If not, rename it'
                    raise BadInput(cause, place=self.table.place)

    def ask(self, role: str, cause: str, indexes: Sequence[int], more: Sequence[Answer] = ()) -> None:
        headers = [self.table.headers[index] for index in indexes]
        cause = cause if self.table.header else f"no header row was found, and {cause}"
        answers = [*more, *(Answer(f"{role}={each}", f"{each} has the {role}s") for each in headers)]
        none = _MEANINGS_OF_NONE.get(role, f"read no {role}s")
        self.layout.answers.ask(role, cause, self.table.place, headers, answers, none)

    def quoted(self, indexes: Sequence[int], joint: str = "and") -> str:
        return listed([f'"{self.table.headers[index]}"' for index in indexes[:10]], joint)

    def _may_list_pieces(self, unknown: Sequence[int]) -> bool:
        """Not so a block of facts, whose own cells are header words: "Session, 12"."""
        if self.candidates("count") or self.layout.has(self.table.headers, "owner", ALIAS):
            return True
        has_facts = any(map(self.layout.knows, self.table.texts(0)))
        return bool(self.table.header) and not has_facts and any(map(self.could_be_counts, unknown))

    def _has_a_meaning(self, index: int) -> bool:
        header = self.table.written_header(index)
        return bool(self.layout.meaning(header)) or means_something_else(header)

    def has_items(self, index: int, is_item: Callable[[str], object]) -> bool:
        return any(is_item(text) for text in sorted(self.table.texts(index))[:500] if not is_figure(text))

    def has_words(self, index: int) -> bool:
        return not all(map(is_figure, self.table.texts(index) - {NOT_WORKED_OUT}))

    def has_figures(self, index: int) -> bool:
        return any(text == NOT_WORKED_OUT or is_figure(text) for text in self.table.texts(index))

    def could_be_counts(self, index: int) -> bool:
        """Whole numbers for the most part, though some cells may say "lots" or "3 pcs"."""
        texts = self.table.texts(index)
        wholes = sum(text == NOT_WORKED_OUT or numbers.is_whole(_UNIT.sub("", text)) for text in texts)
        has_fractions = any(re.search("[0-9][.,][0-9]", text) for text in texts)
        return wholes > 0 and (2 * wholes > len(texts) if has_fractions else 2 * wholes >= len(texts))

    def check_coins(self, role: str) -> None:
        """Costs are all in one unit, so "5 gp" beside "3 sp" cannot be read."""
        cells = self.table.texts(self.positions[role]) if role in self.positions else ()
        texts = [text for text in cells if not text[-1].isdigit()]
        if len(coins := sorted({coin[1].lower() for text in texts if (coin := COIN.search(text))})) > 1:
            cause = f"{self.header(role)} mixes {listed(coins)}, and costs are all in one coin"
            self.ask(role, cause, [])
            del self.positions[role]

    @cached_property
    def decimal_marks(self) -> str:
        """Those that the numbers in its used columns prove."""
        cells = {cell for index in self.positions.values() for cell in self.table.columns[index]}
        texts = (text_of(cell) for cell in cells if isinstance(cell, str))
        return "".join(sorted(numbers.decimal_marks(texts)))

    def rows(self, account: Account) -> Iterator[Row]:
        """All but comments, rules and what is struck out. A row's name may be blank."""
        grid, header = self.table.grid, self.table.header
        width = len(header[1]) if grid.separator and header and len(header[1]) > 1 else grids.MAX_COLUMNS
        for number, cells in self.table.body:
            row = Row(self, number, cells)
            name = row.cell("name")
            if str(cells[0]).startswith(("# ", "```")) and not any(map(is_figure, cells)):
                row.pass_over(account, "comment")
            elif len(cells) > width and joined(cells[width:]):
                tip = f'quote any cell that holds a "{grid.separator}"'
                raise BadInput(f"this row has more cells than the header; {tip}", place=row.place)
            elif name == STRUCK_OUT:
                account.pass_over(grid.place, "struck-out row", "…", number)
            elif text_of(name).strip("-:= ") or joined(cells).strip("-:= "):
                yield row

    def named_rows(self, account: Account) -> Iterator[Row]:
        """For a sheet that counts nothing. A row called "Total" is an item if it says more, or is guarded."""
        for row in self.rows(account):
            name, said = row.text("name"), (row.text(role) for role in self.positions if role != "name")
            if not name and any(text.lower() not in NO for text in said):
                raise BadInput(f'"{self.header("name")}" is blank', place=row.place)
            is_total = is_total_label(name) and name == text_of(row.cell("name"))
            if not name or (is_total and all(not text or is_figure(text) for text in said)):
                row.pass_over(account, "total" if name else "nameless row")
            else:
                yield row

    def account_for(self, account: Account, rows: int, shown: Mapping[str, str]) -> None:
        """`shown` has the words for any role that the user knows by another name."""
        table = self.table
        in_order = sorted(self.positions, key=self.positions.__getitem__)
        columns = {shown.get(role, role): self.header(role) for role in in_order}
        account.read_table(table.grid.place, table.row, columns, rows)
        for number, cells in table.titles:
            account.pass_over(table.grid.place, "title", joined(cells), number)
        for index, header in self.free.items():
            if table.texts(index) and (len(self.free) < 8 or self.has_figures(index)):
                account.pass_over(table.grid.place, "column", header)


def pass_over_table(table: Table, account: Account, kind: str = "nameless row") -> None:
    for number, cells in table.rows:
        account.pass_over(table.grid.place, kind, joined(cells), number)


def no_header(file: str, tabs: Sequence[grids.Grid]) -> BadInput:
    if not (first := next((tab.rows[0] for tab in tabs if tab.rows), None)):
        return BadInput('this sheet is empty; it needs a header such as "Name" or "Item"', place=file)
    cause = 'no header row was found: add one above the rows, with "Name" or "Item" over the names'
    return BadInput(cause, place=f"{file}, row {first[0]}")
