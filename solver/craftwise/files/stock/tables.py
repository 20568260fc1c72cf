"""All the tables of one stock file: which hold pieces, and whose those are."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import filterfalse

from craftwise import names
from craftwise.errors import BadInput
from craftwise.files.account import row_ranges
from craftwise.files.doubts import BlankCounts
from craftwise.files.entries import Entry
from craftwise.files.labels import (
    says_catalogue,
    says_everything,
    says_not_held,
    says_not_ours,
    says_totals,
    totalled,
)
from craftwise.files.patterns import pattern
from craftwise.files.sheets import item_rows
from craftwise.files.sheets.grids import NOT_WORKED_OUT, text_of
from craftwise.files.sheets.headers import Layout
from craftwise.files.sheets.sheet import Sheet, pass_over_table
from craftwise.files.sheets.tables import Table, is_figure, joined
from craftwise.files.stock.columns import StockColumns, counts_of
from craftwise.files.stock.loot import LootReader
from craftwise.files.stock.owners import person_in
from craftwise.files.stock.rows import StockRows

_OF_A_BAG = pattern(r"(?i)^(?:owner|character|player)\b|['’]s (?:bag|pack|backpack|inventory)$")


def titles_of(table: Table) -> list[str]:
    """Its tab, headings and title rows, the nearest last."""
    rows = (joined(cells) for _, cells in table.titles)
    return [*filter(None, (table.grid.tab, *table.grid.headings, *rows))]


class StockTables:
    def __init__(
        self,
        tables: Sequence[Table],
        layout: Layout,
        loot: LootReader,
        listed: Sequence[Entry],
        listed_totals: Sequence[Entry],
    ) -> None:
        """`listed` is what the same file lists outside its tables."""
        self._listed_totals = listed_totals
        self._loot, self._account, self._answers, self._listed = loot, loot.account, layout.answers, listed
        self.sheets = [sheet for table in tables for sheet in self._named(table, layout)]
        self._mentions = Counter({names.key(entry.name) for entry in listed} if self.sheets else ())
        """How many of the file's tables and lists name each item."""
        for sheet in self.sheets if len(self.sheets) > 1 or listed else ():
            self._mentions.update(self._items(sheet))
        self._totals = [sheet for sheet in self.sheets if self._calls_itself_totals(sheet)]
        if len(self._totals) == len(self.sheets) and not listed:
            self._totals = []
        self.sheets = [sheet for sheet in self.sheets if sheet not in self._totals]
        if len(self.sheets) > 1:
            self.sheets = list(filter(self._is_stock, self.sheets))
        for sheet in self.sheets:
            StockColumns(sheet, loot.spelling, loot.crafters).choose()
        self._ask_about_titles()

    def _named(self, table: Table, layout: Layout) -> list[Sheet]:
        """The table with its column of names. Columns of names under crafters are a list for each."""
        sheet, is_item = Sheet(table, layout), self._loot.spelling.is_item
        sheet.take_as_answered("count", "cost")
        if not sheet.candidates("name") and table.header:
            starts = [*filter(sheet.has_words, sheet.headed(self._loot.crafters.named))]
            if len(starts) > 1:
                return [each for part in table.split(starts) for each in self._named(part, layout)]
        top, *below = (cells for _, cells in table.rows[len(table.titles) :][:2])
        find = self._loot.spelling.find
        across = [index for index, cell in enumerate(top) if find(text_of(cell)) and not layout.knows(cell)]
        if len(across) > 1 and any(is_figure(cell) for cells in below for cell in cells[across[0] :][:1]):
            cause = "the items stand across the top here, but are read only down a column"
            self._answers.ask("name", f"{cause}; turn the table round", table.place, [], [], "pass it over")
        elif sheet.take_names(is_item):
            return [sheet]
        pass_over_table(table, self._account)
        return []

    def _owner(self, sheet: Sheet) -> str | None:
        crafters, table = self._loot.crafters, sheet.table
        titles = [joined(cells) for _, cells in table.titles]
        if len({crafters.named_by(title) for title in titles} - {None}) > 1:
            titles = []
        titles = [*filter(None, [table.grid.tab, *table.grid.headings, *titles])]
        return crafters.named(sheet.header("name")) or crafters.of_titles(titles)

    def _calls_itself_totals(self, sheet: Sheet) -> bool:
        """By a title, or by having "Total" for its only counts."""
        titles = (title for title in titles_of(sheet.table)[-2:] if not re.search("[0-9]", title))
        if any(map(says_totals, (sheet.table.grid.tab, *titles))):
            return True
        if says_everything(sheet.table.grid.tab) and sheet.candidates("count"):
            return True
        headers = [header for index, header in sheet.free.items() if sheet.could_be_counts(index)]
        if len(headers) != 1 or sheet.candidates("owner") or self._owner(sheet):
            return False
        counts_totals = totalled(headers[0]) not in (None, "weight", "value", "cost", "price")
        return counts_totals and all(self._mentions[item] > 1 for item in self._items(sheet))

    def _items(self, sheet: Sheet) -> set[str]:
        texts = sheet.table.texts(sheet.positions["name"])
        return {names.key(text) for text in texts if totalled(text) is None}

    def _is_stock(self, sheet: Sheet) -> bool:
        """Beside a file's other tables, one may be a wishlist, or list people or places."""
        tab = sheet.table.grid.tab
        is_another_s = tab and says_not_ours(tab) and not self._owner(sheet)
        if title := tab if is_another_s else next(filter(says_not_held, titles_of(sheet.table)[-2:]), None):
            cause = f'what stands under "{title}" may not be held'
        elif (
            names.key(sheet.header("name")) == "name"
            and not any(map(sheet.candidates, ("count", "cost", "values", *item_rows.ELEMENT_ROLES)))
            and "count" not in sheet.positions
            and not sheet.has_items(sheet.positions["name"], self._loot.spelling.is_item)
        ):
            cause = "the book knows none of the names in this table, so they may not be items"
        else:
            return True
        return self._is_held(sheet, cause)

    def _is_held(self, sheet: Sheet, cause: str) -> bool:
        if not (is_held := self._answers.is_held(sheet.header("name"), cause, sheet.table.place)):
            pass_over_table(sheet.table, self._account, "unwanted row")
        return is_held

    def _has_owners(self, sheet: Sheet) -> bool:
        return "owner" in sheet.positions or any(counts_of(sheet).values()) or bool(self._owner(sheet))

    def _ask_about_titles(self) -> None:
        """Tabs or titles that could be people's names. In notes, only a known crafter's heading counts."""
        has_tabs = len({sheet.table.grid.tab for sheet in self.sheets}) > 1
        people: dict[str, Sheet] = {}
        titled: dict[str, Sheet] = {}
        for sheet in filterfalse(self._has_owners, self.sheets):
            if has_tabs and (person := person_in(sheet.table.grid.tab)):
                people[person] = sheet
            title = joined(sheet.table.titles[-1][1]) if sheet.table.titles else ""
            is_plural = re.search(r"[^aiosu]s$", title.lower()) and not self._loot.crafters.is_slip(title)
            if title and not is_plural and (person := person_in(title)):
                is_likely = _OF_A_BAG.search(title) or self._loot.crafters.is_slip(title)
                (people if is_likely else titled)[person] = sheet
        if len(titled) > 1 or (titled and any(map(self._owner, self.sheets))):
            people |= titled
        if people:
            self._answers.ask_about_people(list(people), next(iter(people.values())).table.place)

    def read(self, blank_count: int | None) -> list[Entry]:
        read = [(sheet, self._rows(sheet)) for sheet in self.sheets]
        counted_tabs = {sheet.table.grid.tab for sheet in self.sheets if counts_of(sheet)}
        for sheet, entries in read:
            if not counts_of(sheet) and not self._may_be_a_catalogue(sheet, counted_tabs):
                _fill_blank_counts(sheet, entries, 1)
            elif not counts_of(sheet) and any(map(says_catalogue, titles_of(sheet.table)[-1:])):
                self._account.remark(sheet.table.place, "this table says what things are, and counts none")
                _fill_blank_counts(sheet, entries, blank_count or 0)
            else:
                if blank_count is None:
                    self._ask_about_sections(sheet, entries)
                _fill_blank_counts(sheet, entries, blank_count)
        if len(read) > 1:
            everything = _sums([*self._listed, *(entry for _, entries in read for entry in entries)])
            rows = len(self._listed) + sum(len(entries) for _, entries in read)
            read = [each for each in read if not self._is_sum_of_the_rest(*each, everything, rows)]
        entries = [*self._listed, *(entry for _, entries in read for entry in entries)]
        held = _sums(entries) if self._totals or self._listed_totals else Counter()
        for sheet in self._totals:
            entries += self._pass_over_totals(sheet, held, blank_count)
        return entries + self._pass_over_listed_totals(held)

    def _ask_about_sections(self, sheet: Sheet, entries: Sequence[Entry]) -> None:
        """Unknown names with no count, the first of them at the top, may head each crafter's rows."""
        blanks = [entry.name for entry in entries if entry.count is None]
        if not blanks or "owner" in sheet.positions or not counts_of(sheet):
            return
        if (entries[0].count is None or entries[0].owner) and all(map(self._could_be_a_person, blanks)):
            self._answers.ask_about_people(blanks, sheet.table.place)

    def _could_be_a_person(self, name: str) -> bool:
        return not self._loot.spelling.find(name) and " " not in (person_in(name) or " ")

    def _pass_over_listed_totals(self, held: Counter[str]) -> list[Entry]:
        totals, find = self._listed_totals, self._loot.spelling.find
        items = {find(key) or key for key in held}
        are_held = [(find(entry.name) or names.key(entry.name)) in items for entry in totals]
        if not any(are_held):
            return list(totals)
        if not all(are_held):
            cause = "these totals have items that nothing else has"
            raise BadInput(f"{cause}; list those elsewhere, or remove the totals", place=totals[0].place)
        for entry in totals:
            file, _, row = entry.place.rpartition(", row ")
            self._account.pass_over(file, "total", entry.name, int(row))
        return []

    def _rows(self, sheet: Sheet) -> list[Entry]:
        if owner := self._owner(sheet):
            self._account.remark(sheet.table.place, f"this table is the bag of {owner}")
        return StockRows(sheet, owner, self._loot).read()

    def _may_be_a_catalogue(self, sheet: Sheet, counted_tabs: set[str]) -> bool:
        """A table with no counts, beside one that has them, may only say what things are."""
        if not counted_tabs or "owner" in sheet.positions or self._owner(sheet):
            return False
        if sheet.table.grid.tab not in counted_tabs:
            return True
        describes = "cost" in sheet.positions or item_rows.has_element_columns(sheet)
        return describes and any(self._mentions[item] > 1 for item in self._items(sheet))

    def _is_sum_of_the_rest(
        self, sheet: Sheet, entries: Sequence[Entry], everything: Counter[str], rows: int
    ) -> bool:
        """A table that is not called a total, but is exactly half of all there is, and in fewer rows."""
        own = +_sums(entries)
        owners = {entry.owner for entry in entries}
        if not own or (len(owners) == 1 and any(owners)) or own + own != everything:
            return False
        is_a_copy = rows == 2 * len(entries) and len(self.sheets) == 2 and len(own) < 3
        cause = "this table has just what the others add up to, so it may be their total"
        if is_a_copy or self._is_held(sheet, cause):
            return False
        everything.clear()
        return True

    def _pass_over_totals(self, sheet: Sheet, held: Counter[str], blank_count: int | None) -> list[Entry]:
        is_sure = any(totalled(title) is not None for title in titles_of(sheet.table)[-2:])
        if self._items(sheet) <= held.keys() and (is_sure or self._agrees(sheet, held)):
            pass_over_table(sheet.table, self._account, "total")
            return []
        if not self._is_held(
            sheet, "this looks like a table of totals, but the other tables add up differently"
        ):
            return []
        StockColumns(sheet, self._loot.spelling, self._loot.crafters).choose()
        _fill_blank_counts(sheet, entries := self._rows(sheet), blank_count if counts_of(sheet) else 1)
        return entries

    def _agrees(self, sheet: Sheet, held: Counter[str]) -> bool:
        """Whether it counts nothing, or one of its columns has just what is held."""
        items = [names.key(text_of(cell)) for cell in sheet.table.columns[sheet.positions["name"]]]
        columns = [cells for index, cells in enumerate(sheet.table.columns) if sheet.could_be_counts(index)]
        sums = {row: (str(held[item]), NOT_WORKED_OUT) for row, item in enumerate(items) if held[item]}
        return not columns or any(all(text_of(cells[row]) in sums[row] for row in sums) for cells in columns)


def _sums(entries: Sequence[Entry]) -> Counter[str]:
    sums = Counter[str]()
    for entry in entries:
        sums[names.key(entry.name)] += entry.count or 0
    return sums


def _fill_blank_counts(sheet: Sheet, entries: Sequence[Entry], blank_count: int | None) -> None:
    blanks = [entry for entry in entries if entry.count is None]
    if blanks and blank_count is None:
        rows = [int(entry.place.rpartition(" ")[2]) for entry in blanks]
        raise BlankCounts(f"{sheet.table.grid.place}, row{'s' * (len(rows) > 1)} {row_ranges(rows)}")
    for entry in blanks:
        entry.count = blank_count
