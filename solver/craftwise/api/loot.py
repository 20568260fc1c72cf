"""Pieces that come into the campaign from typed lines, lists and sheets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal, get_args

from craftwise import names
from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import Book
from craftwise.api.bags import in_words
from craftwise.campaign import books
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import CampaignFile, Ledger
from craftwise.campaign.party import PARTY, Party, Slot, whose
from craftwise.errors import BadInput, Refused
from craftwise.files.alchemy import Loaded, read_stock
from craftwise.files.text import Source
from craftwise.report import listed

Mode = Literal["add", "set", "replace"]
"""Add the counts to what is held, set the counts that the file lists, or replace the whole stock."""


class Imported(Done):
    mode: Mode
    already_held: tuple[str, ...]
    """The file's items that the party holds. If there are any, the mode has to be chosen."""
    columns: dict[str, dict[str, str]]
    """For each sheet, the header that each thing was read from."""
    details: tuple[str, ...]


class Loot:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def add(self, lines: Iterable[str] | str, *, owner: str | None = None, token: str | None = None) -> Done:
        """Lines such as "Iron Ingot x3" or "Odd Gem [3 Earth]", into `owner`'s bag or the only crafter's."""
        text = lines if isinstance(lines, str) else "\n".join(lines)
        read = self._read([Source("the loot", text.encode("utf-8-sig", "replace"))], None)
        with self._file.acting(token) as ledger:
            bag = Party(ledger).bag(owner)
            details = read.take_in(ledger, "add", bag)
            counts: Counter[str] = Counter()
            for each in read.loaded.stock:
                counts[each.item] += each.count
            if not ledger.reversal:
                return Done(entry=None, notes=(*read.loaded.notes, "There is nothing to add."))
            bags = listed([whose(each) for each in dict.fromkeys(c.owner for c in ledger.changes())])
            text = f"Added {in_words(+counts)} to {bags}" if bags else f"Noted {listed(list(counts))}"
            return ledger.record("add", text, details=details, notes=read.loaded.notes)

    def bring_in(
        self,
        sources: Sequence[Source],
        mode: Mode | None = None,
        *,
        owner: str | None = None,
        blank_count: int | None = None,
        preview: bool = False,
        token: str | None = None,
    ) -> Imported:
        """Import files. Rows with no owner go to `owner`, or else the party. A `preview` changes nothing.

        With no `mode`, new items are added and a file that matches the stock changes nothing. Any other
        file could be loot or a fresh count, and is refused; its preview shows it as loot.
        """
        if mode is not None:
            names.choose("mode", mode, get_args(Mode))
        read = self._read(sources, blank_count)
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            bag = party.bag(owner) if owner else None
            held = party.holdings()
            overlap = sorted(
                {e.item for e in held if e.count} & {e.item for e in read.loaded.stock if e.count}
            )
            notes = read.loaded.notes
            if mode is None and overlap:
                if _matches(read.loaded.stock, held, bag):
                    mode = "set"
                    notes += ("The party holds just these counts already, so nothing was added.",)
                elif not preview:
                    raise Refused(
                        f"the party holds {in_words(dict.fromkeys(overlap[:3], 1))} already",
                        tip="say what the file is: --add (loot), --set (new counts) "
                        "or --replace (the whole stock)",
                    )
            details = read.take_in(ledger, mode or "add", bag)
            done = Done(entry=None, changes=ledger.changes(), notes=notes)
            if preview:
                ledger.db.rollback()
            elif ledger.reversal:
                files = listed([PurePath(source.name).name for source in sources])
                done = ledger.record(
                    "import", f"Imported {files} ({mode or 'add'})", details=details, notes=notes
                )
            return Imported(
                **dict(done),
                mode=mode or "add",
                already_held=tuple(overlap),
                columns={sheet: dict(columns) for sheet, columns in read.loaded.columns.items()},
                details=tuple(details),
            )

    def _read(self, sources: Sequence[Source], blank_count: int | None) -> "Haul":
        with self._file.reading() as ledger:
            book = books.book_for_reading(ledger)
        return Haul(book, read_stock(book, sources, blank_count=blank_count))


@dataclass(frozen=True)
class Haul:
    """A stock that has been read against `book`, before the write lock was taken."""

    book: Book
    loaded: Loaded

    def take_in(self, ledger: Ledger, mode: Mode, owner: str | None) -> list[str]:
        """Put it in the bags, and say what else that changed."""
        party = Party(ledger)
        before = party.book
        if before.elements != self.book.elements:
            raise OutOfDate("the book changed while the stock was being read; try again")
        books.write_loot(ledger, self.book, self.loaded.book, before)
        details = party.enrol(each.owner for each in self.loaded.stock if each.owner)
        spelt = {names.key(name): name for name in party.crafters}
        if mode == "replace":
            for each in party.holdings():
                party.hold(Slot.of(each), 0, 0)
        nobody_is_named = mode == "set" and not owner and not any(each.owner for each in self.loaded.stock)
        holders: dict[tuple[str, bool], list[str | None]] = {}
        for each in party.holdings() if nobody_is_named else ():
            holders.setdefault((each.item, each.soulbound), []).append(each.owner)
        written: set[Slot] = set()
        for each in self.loaded.stock:
            bag = spelt.get(names.key(each.owner)) if each.owner else owner
            slot = Slot(before.find(each.item) or each.item, bag, each.soulbound)
            if nobody_is_named:
                slot = _recounted(slot, holders.get((slot.item, slot.soulbound), []))
            count, keep = party.held(slot)
            adds = mode == "add" or slot in written
            party.hold(slot, each.count + count * adds, each.keep + keep if adds else each.keep or keep)
            written.add(slot)
        after = Party(ledger)
        after.book.costs  # noqa: B018 (refuses parts that have become too dear)
        return details + after.bind_unowned() + books.differences(before, after.book)


def _recounted(slot: Slot, holders: Sequence[str | None]) -> Slot:
    """A new count with no owner is for the pieces that are held, not for more beside them."""
    if not holders or None in holders:
        return slot
    if len(holders) > 1:
        raise BadInput(
            f"{slot.item} is in {listed(list(map(whose, holders)))}, so this count needs an owner",
            tip="give --crafter, or an Owner column",
        )
    return slot._replace(owner=holders[0])


def _matches(rows: Iterable[Holding], held: Iterable[Holding], owner: str | None) -> bool:
    def counts(holdings: Iterable[Holding], owner: str | None) -> Mapping[tuple[str, str, bool], int]:
        return {(e.item, names.key(e.owner or owner or PARTY), e.soulbound): e.count for e in holdings}

    now = counts(held, None)
    return all(now.get(slot, 0) == count for slot, count in counts(rows, owner).items())
