"""Reads a stock's files, of any kind, into lots of pieces, and notes the names that nothing defines."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import TypeVar

from craftwise import names
from craftwise.alchemy.bench import Holding, Keep, both_keeps
from craftwise.alchemy.items import MAX_COUNT
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.definitions import Definitions
from craftwise.files.documents import is_json, open_document
from craftwise.files.doubts import Answer, Answers, Doubt
from craftwise.files.entries import Entry, ValuesReader
from craftwise.files.sheets.finder import TableFinder
from craftwise.files.sheets.sheet import no_header
from craftwise.files.spelling import MAX_SLIPS, Spelling, slip_for
from craftwise.files.stock.columns import owners_in, stock_layout
from craftwise.files.stock.loot import LootReader
from craftwise.files.stock.owners import KnownCrafters
from craftwise.files.stock.tables import StockTables
from craftwise.files.text import SAVE_AS_UTF8, Source
from craftwise.report import counted

Key = TypeVar("Key")


@dataclass(frozen=True)
class Lot:
    """Pieces of one item for one bag, with just what the files say of them."""

    item: str
    count: int
    owner: str | None
    owner_stated: bool
    """With no `owner`, True for a row that says "Party" or "-", and False for one that says nothing."""
    keep: Keep | None
    """None where the files state none, which is not a Keep of 0."""
    soulbound: bool


class StockReader:
    def __init__(
        self,
        definitions: Definitions,
        answers: Answers,
        crafters: Iterable[str],
        corrections: Mapping[str, str] | None,
    ) -> None:
        self.account = Account()
        self.notes: list[str] = []
        self.slips: dict[str, str] = {}
        self._definitions, self._answers = definitions, answers
        self._spelling = Spelling(definitions.book, corrections)
        self._crafters = KnownCrafters(crafters, answers)

    def read(self, sources: Sequence[Source], blank_count: int | None) -> tuple[Lot, ...]:
        entries = self._entries(sources, blank_count)
        self._spell_items(entries)
        self._spell_owners(entries, tuple(source.name for source in sources if source.suffix))
        self._definitions.add_stock(entries)
        self._note_undefined(entries, sources)
        return _lots(entries)

    def _entries(self, sources: Sequence[Source], blank_count: int | None) -> list[Entry]:
        """Every column of every file has its role before any row of a table is read."""
        entries: list[Entry] = []
        layout = stock_layout(self._definitions.elements, self._answers)
        documents = []
        for source in sources:
            if is_json(source):
                from craftwise.files.stock.foundry import read_actors

                entries += read_actors(source, self.account)
            else:
                documents.append(open_document(source, layout, self.account))
        for elements, place in (each for document in documents for each in document.take_elements()):
            self._definitions.name_elements(elements, place)

        finder = TableFinder(layout, self._spelling.is_item, self._crafters.named)
        found = [list(finder.tables(each.grids)) for each in documents]
        self._crafters.meet(owner for table in chain(*found) for owner in owners_in(table, layout))
        values = ValuesReader(self._definitions.elements)
        loot = LootReader(self._spelling, self._crafters, values, self.account)
        files = []
        for document, tables in zip(documents, found, strict=True):
            listed, totals = loot.read(document.lines)
            files.append(StockTables(tables, layout, loot, listed, totals))
            if document.grids and not (files[-1].sheets or listed or "name" in self._answers.nones):
                raise no_header(document.source.name, document.grids)
            if document.source.suffix and (listed or not document.grids):
                self.account.remark(document.source.name, f"read a list of {counted(len(listed), 'item')}")

        sheets = [sheet for file in files for sheet in file.sheets]
        for role in set(self._answers.unasked_nones()) - {"name"}:
            for sheet in sheets:
                sheet.positions.pop(role, None)
        entries += (entry for file in files for entry in file.read(blank_count))
        for role, header in self._answers.unmatched() if sheets else ():
            if role in ("count", "owner") and " is " not in header:
                self.notes.append(f'--column {role}={header} did nothing here, as no table has "{header}"')
        return entries

    def _spell_items(self, entries: Sequence[Entry]) -> None:
        """A plural stands for its singular, unless the stock gives it values of its own."""
        defined = {entry.name for entry in entries if entry.values is not None or entry.marks}
        plurals: dict[str, str] = {}
        for entry in entries:
            meant = self._spelling.find(entry.name)
            if meant and meant != entry.name and entry.name not in defined:
                if names.key(entry.name) not in (names.key(meant), *self._spelling.corrections):
                    plurals[entry.name] = meant
                entry.name = meant
        if plurals:
            some = ", ".join(f'"{typed}" as {meant}' for typed, meant in list(plurals.items())[:5])
            self.account.remark("Names", f"read {some}{' and so on' * (len(plurals) > 5)}")

    def _spell_owners(self, entries: Sequence[Entry], files: tuple[str, ...]) -> None:
        typed = {entry.owner for entry in entries if entry.owner}
        for owner in filter(self._crafters.are_several, sorted(typed)):
            place = next(entry.place for entry in entries if entry.owner == owner)
            raise BadInput(f'"{owner}" are several owners; give each a row, or write "Party"', place=place)
        corrected = {owner: self._spelling.corrections.get(names.key(owner), owner) for owner in typed}
        corrected |= self._ask_about_swaps(entries, set(corrected.values()), files)
        spelt = self._crafters.spellings(set(corrected.values()))
        for entry in entries:
            entry.owner = entry.owner and spelt[corrected[entry.owner]]
        for owner, meant in sorted(spelt.items()):
            if meant and names.key(meant) != names.key(owner):
                self.account.remark("Owners", f'read "{owner}" as {meant}')
        new = sorted(owner for owner in set(spelt.values()) if owner and not self._crafters.is_known(owner))
        for owner in new[:MAX_SLIPS] if self._crafters.known else ():
            crafter = slip_for(owner, self._crafters.known, shortest=3)
            if crafter and not self._answers.say("owner", f"{owner} is new"):
                self.slips[owner] = crafter
                self.notes.append(f'"{owner}" is no crafter so far; did you mean "{crafter}"?')

    def _ask_about_swaps(
        self, entries: Sequence[Entry], owners: set[str], files: tuple[str, ...]
    ) -> dict[str, str]:
        """In a file, "Ahs" beside Ash is asked about. Ann and Anna may well be two people."""
        rows = Counter(entry.owner for entry in entries if entry.owner in owners)
        seen, swaps = dict(self._crafters.known), {}
        for owner in (owner for owner, _ in rows.most_common(MAX_SLIPS) if owner):
            meant = None if names.key(owner) in seen else slip_for(owner, seen, shortest=3)
            place = next(entry.place for entry in entries if entry.owner == owner) if meant else ""
            is_open = place.startswith(files) and names.key(owner) not in self._spelling.corrections
            if not (meant and is_open and sorted(names.key(owner)) == sorted(names.key(meant))):
                seen[names.key(owner)] = owner
            elif self._answers.say("owner", f"{owner} is {meant}"):
                swaps[owner] = meant
            elif not self._answers.say("owner", f"{owner} is new"):
                answers = [
                    Answer(f"owner={owner} is {meant}", "correct it"),
                    Answer(f"owner={owner} is new", "another crafter"),
                ]
                cause = f'"{owner}" may be a slip for "{meant}"'
                raise Doubt(cause, place=place, role="owner", headers=[owner], answers=answers)
        return swaps

    def _note_undefined(self, entries: Sequence[Entry], sources: Sequence[Source]) -> None:
        items = self._definitions.book.items
        places = {entry.name: entry.place for entry in reversed(entries) if not items[entry.name].defined}
        for name in sorted(places)[:MAX_SLIPS]:
            if slip := self._spelling.slip(name):
                self.slips[name] = slip
            near = slip or self._spelling.nearest(name)
            what = "it has no elements" if self._definitions.book.has_elements else "no recipe uses it"
            meant = f'; did you mean "{near}"?' if near else ""
            self.notes.append(f'{places[name]}: nothing defines "{name}", so {what}{meant}')
        if len(places) > MAX_SLIPS:
            self.notes.append(f"nothing defines {len(places) - MAX_SLIPS:,} more of the stock's items either")
        for source in (each for each in sources if not each.is_unicode):
            own = (entry.name for entry in entries if entry.place.startswith(source.name))
            if name := next((each for each in own if not (each.isascii() or self._spelling.find(each))), ""):
                self.notes.append(f'{source.name} is not UTF-8, so "{name}" may be garbled: {SAVE_AS_UTF8}')


def _lots(entries: Sequence[Entry]) -> tuple[Lot, ...]:
    totals = Counter[str]()
    for entry in entries:
        totals[entry.name] += entry.count or 0
        if totals[entry.name] > MAX_COUNT:
            raise BadInput(
                f'the counts of "{entry.name}" add up to more than {MAX_COUNT:,}', place=entry.place
            )
    lots = added_up(
        ((each.name, each.owner or "", each.soulbound, each.owner is not None), each.count or 0, each.keep)
        for each in entries
    )
    return tuple(
        Lot(item, count, owner or None, stated, keep, soulbound)
        for (item, owner, soulbound, stated), (count, keep) in sorted(lots.items())
    )


def holdings(lots: Iterable[Lot]) -> tuple[Holding, ...]:
    bags = added_up(((lot.item, lot.owner, lot.soulbound), lot.count, lot.keep) for lot in lots)
    return tuple(
        Holding(item=item, count=count, owner=owner, keep=keep or 0, soulbound=soulbound)
        for (item, owner, soulbound), (count, keep) in bags.items()
    )


def added_up(rows: Iterable[tuple[Key, int, Keep | None]]) -> dict[Key, tuple[int, Keep | None]]:
    """The count and the Keep of each key. Its Keep is None only if no row states one."""
    sums: dict[Key, tuple[int, Keep | None]] = {}
    for key, count, keep in rows:
        held, kept = sums.get(key, (0, None))
        sums[key] = held + count, _both(kept, keep)
    return sums


def _both(one: Keep | None, other: Keep | None) -> Keep | None:
    if one is None or other is None:
        return other if one is None else one
    return both_keeps(one, other)
