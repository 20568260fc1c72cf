"""One table of a stock, row by row: items, the headings among them, and totals, which are never added."""

import re
from collections import Counter
from dataclasses import replace

from craftwise.alchemy.items import MAX_COUNT
from craftwise.errors import BadInput
from craftwise.files.doubts import errors_at
from craftwise.files.entries import NOTHING, Entry, checked_name
from craftwise.files.labels import is_total_label, may_say_total, totalled
from craftwise.files.patterns import pattern
from craftwise.files.quoting import unquoted
from craftwise.files.sheets import item_rows
from craftwise.files.sheets.grids import text_of
from craftwise.files.sheets.headers import means_something_else
from craftwise.files.sheets.sheet import NO, YES, Row, Sheet
from craftwise.files.sheets.tables import filled_in, joined
from craftwise.files.stock.columns import BAG, counts_of
from craftwise.files.stock.loot import LootReader
from craftwise.files.stock.owners import PARTY, is_heading_word, is_party

_GONE = frozenset(("sold", "spent", "consumed", "used up", "lost", "gone", "destroyed", "given away"))
_TOTALS = pattern(r"(?i)(?:\w+ )?(?:totals|summary)\b")
_DITTO = frozenset(('"', "''", "〃", "^", "ditto", "same"))


class StockRows:
    """Reads one sheet, whose rows are `owner`'s unless they or a heading among them say otherwise."""

    def __init__(self, sheet: Sheet, owner: str | None, loot: LootReader) -> None:
        self._sheet, self._loot, self._account = sheet, loot, loot.account
        self._table_owner = self._owner = owner
        self._counts = counts_of(sheet)
        self._sums = {role: {0} for role in self._counts}
        """For each column of counts, what it has added up to after each row so far."""
        self._sum = Counter[str]()
        self._owner_above = ""
        self._names: set[str] = set()
        self._is_under_totals = False
        self._gone = self._rows_marked_gone()

    def _rows_marked_gone(self) -> dict[int, str]:
        """The rows that say "Sold" in an unused column, or "yes" under "Sold?", each with that word."""
        table, gone = self._sheet.table, {}
        for index, header in self._sheet.free.items():
            word = header.lower().rstrip("?")
            marks = YES - {"1", "1.0"} if word in _GONE else _GONE
            for (number, _), cell in zip(table.body, table.columns[index], strict=False):
                if isinstance(cell, str) and cell.strip().lower() in marks:
                    gone[number] = word if word in _GONE else cell.strip()
        return gone

    def read(self) -> list[Entry]:
        """A blank among the counts is left as None."""
        entries = self._beside_the_table()
        read = 0
        with errors_at("") as at:
            for row in self._sheet.rows(self._account):
                at.place = row.place
                name = row.text("name")
                self._is_under_totals |= bool(_TOTALS.match(name)) and len(filled_in(row.cells)) == 1
                if self._is_heading(row, name):
                    counted = self._loot.spelling.counted_in(joined(row.cells))
                    entries += self._loot.if_held(counted, row.place, self._owner)
                    continue
                if kind := self._no_item(row, name) or self._unwanted(row, name):
                    row.pass_over(self._account, kind)
                    continue
                entries += self._entries(row, name)
                read += 1
        shown = item_rows.by_role(self._loot.values.elements) | {BAG + PARTY: f"{BAG}the party"}
        self._sheet.account_for(self._account, read, shown)
        return entries

    def _beside_the_table(self) -> list[Entry]:
        """What is counted in its titles, or in columns with no header."""
        table, entries = self._sheet.table, []
        unheaded = [index for index in self._sheet.free if table.header and not table.written_header(index)]
        body = table.body if unheaded else []
        beside = ((number, [cells[at] for at in unheaded if at < len(cells)]) for number, cells in body)
        for number, cells in (*table.titles, *beside):
            counted = self._loot.spelling.counted_in(joined(cells))
            if not counted and number >= table.row - 1:
                counted = self._unknown_and_counted(joined(cells)) if len(filled_in(cells)) == 2 else []
            entries += self._loot.if_held(counted, f"{table.grid.place}, row {number}", self._owner)
        return entries

    def _unknown_and_counted(self, text: str) -> list[tuple[str, int]]:
        """As "Odd Gem, 3" is, and not "Session, 12"."""
        found = re.fullmatch(r"([A-Z][^\d:]{1,99}) ([0-9]{1,3})", text)
        if not found or totalled(name := found[1]) is not None or may_say_total(name):
            return []
        is_a_fact = means_something_else(name) or is_heading_word(name) or self._loot.crafters.named(name)
        return [] if is_a_fact else [(name, int(found[2]))]

    def _is_heading(self, row: Row, name: str) -> bool:
        """A cell by itself that names a crafter, or says "Weapons" or "From the cave:"."""
        if len(row.cells) - row.cells.count("") != 1 or self._loot.spelling.find(name):
            return False
        text = joined(row.cells)
        if crafter := self._loot.crafters.named(re.sub(r"\(.*\)$", "", text)):
            self._owner = crafter
            self._account.remark(
                self._sheet.table.grid.place, f'what stands under "{text}" is in the bag of {crafter}'
            )
            return True
        is_prose = text.endswith(":") or (
            self._counts
            and (len(text.split()) > 4 or re.search(r": |\.$|(?i:\b(?:updated|edited|as of)\b)", text))
        )
        is_word = is_party(text) or ((self._counts or not self._sheet.table.header) and is_heading_word(text))
        if (is_word or is_prose) and not self._loot.spelling.is_item(text) and totalled(text) is None:
            self._owner = None if is_party(text) else self._owner if is_word else self._table_owner
            row.pass_over(self._account, "heading")
            return True
        return False

    def _no_item(self, row: Row, name: str) -> str | None:
        """What the row is, if it holds no pieces. An exported row is an item whatever its name."""
        if name.isdecimal() and any(is_total_label(row.text(role)) for role in self._counts):
            return "total"
        if not name:
            if any(totalled(text_of(cell)) is not None for cell in row.cells) or self._adds_up(row):
                return "total"
            if any(row.text(role).lower() not in NO for role in self._counts):
                raise BadInput(f'"{self._sheet.header("name")}" is blank')
            return "nameless row"
        of, whose = totalled(name), totalled(owner) if (owner := row.text("owner")) else None
        if may_say_total(name) and self._adds_up(row):
            of = ""
        if (of is None and whose is None) or row.text("soulbound"):
            return None
        if whose is not None and not self._loot.crafters.is_known(owner):
            return "total"
        if of is None or self._loot.spelling.find(name):
            return None
        if (
            is_party(of)
            or is_heading_word(of)
            or self._loot.crafters.named(of)
            or self._loot.spelling.find(of)
        ):
            return "total"
        is_uncounted = self._counts and not any(row.text(role) for role in self._counts)
        could_be_a_name = re.match(
            r"(?!.*(?:[:(]| for |weight|value|cost|pieces))(?:total|sum) ", name.lower()
        )
        return "total" if is_uncounted or not could_be_a_name or self._adds_up(row) else None

    def _unwanted(self, row: Row, name: str) -> str | None:
        """Asks about a row that may be gone, or be a total that does not say so."""
        is_repeated = self._is_under_totals and name in self._names
        self._names.add(name)
        if word := self._gone.get(row.number):
            cause = f'a row that is marked "{word}" may not be held'
        elif is_repeated or (self._is_only_a_crafter(name) and not row.text("soulbound")):
            cause = f'the row of "{name}" may be a total'
        else:
            return None
        is_held = self._sheet.layout.answers.is_held(self._sheet.header("name"), cause, row.place)
        return None if is_held else "unwanted row"

    def _is_only_a_crafter(self, name: str) -> bool:
        return not self._loot.spelling.find(name) and self._loot.crafters.named(name) == name

    def _adds_up(self, row: Row) -> bool:
        """Whether its counts are those of some run of the rows just above it."""
        figures = {role: row.whole(role, MAX_COUNT * 1_000) for role in self._counts}
        return any(figures.values()) and all(
            self._sum[role] - figure in self._sums[role] for role, figure in figures.items() if figure
        )

    def _entries(self, row: Row, name: str) -> list[Entry]:
        spelling, values = self._loot.spelling, self._loot.values
        named = None
        if name.endswith(")") and not row.text("owner") and not any(self._counts.values()):
            name, named = self._loot.owned(name, row.place)
        said = item_rows.read_item_row(row, name.removesuffix(" [?]"), values, spelling.find)
        if name.endswith(" [?]"):
            said.marks = frozenset(["unidentified"])
        if said.formula and said.formula.core:
            said.formula = said.formula.model_copy(update={"core": unquoted(said.formula.core)})
        owner = row.text("owner")
        owner = self._owner_above = (owner.lower() in _DITTO and self._owner_above) or owner
        said.owner = checked_name(owner, "an owner") if owner else named or self._owner
        if "keep" in self._sheet.positions and (keep := row.text("keep").lower()) not in NOTHING:
            keeps_all = not keep[0].isdigit() and keep in (*YES, "all", "keep")
            said.keep = "all" if keeps_all else 0 if keep in NO else row.whole("keep", MAX_COUNT)
        said.soulbound = "soulbound" in self._sheet.positions and row.flag("soulbound")
        counts = {
            role: 1 if bag is not None and row.text(role).lower() in YES else row.whole(role, MAX_COUNT)
            for role, bag in self._counts.items()
        }
        for role, count in counts.items():
            self._sum[role] += count or 0
            self._sums[role].add(self._sum[role])
        if counts and "count" not in counts:
            held = [
                replace(said, count=count, owner=self._counts[role])
                for role, count in counts.items()
                if count is not None
            ]
            return held or [replace(said, count=0)]
        said.count = counts.get("count")
        if said.count is not None or said.values is not None or said.marks or spelling.find(name):
            return [said]
        if said.formula:
            return [replace(said, count=0)]
        return self._listed(row, said)

    def _listed(self, row: Row, said: Entry) -> list[Entry]:
        """With no count beside it, a name's cell may be typed like loot: "Oak Rod x3, Ruby"."""
        entries = []
        pieces = self._loot.pieces(said.name)
        for piece in pieces:
            name, count = self._loot.spelling.split(piece)
            is_counted = name != piece or len(pieces) > 1
            entries.append(replace(said, name=name, count=count if is_counted else None))
        return entries
