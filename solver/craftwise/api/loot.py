"""Pieces that come into the campaign from typed lines, lists and sheets."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import PurePath
from typing import Annotated, Literal, get_args

from pydantic import Field

from craftwise import names
from craftwise.alchemy.items import Book
from craftwise.api.acting import Play, acting, asker
from craftwise.api.requests import Files, Words, takes
from craftwise.campaign import books
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.book_changes import differences
from craftwise.campaign.ledger import CampaignFile, Ledger
from craftwise.campaign.party import Keep, Party, Slot, both_keeps
from craftwise.campaign.wording import did, in_words, whose
from craftwise.errors import BadInput, Refused, about
from craftwise.files.alchemy import Loaded, read_stock
from craftwise.files.text import Source
from craftwise.model import any_case
from craftwise.report import listed

Mode = Literal["add", "set", "replace"]
"""Add the counts to what is held, set the counts that the file lists, or replace a bag or the whole stock."""
Stated = dict[Slot, tuple[int, Keep | None]]
"""The count that the files give for each slot, and its Keep if they state one."""


class Find(Play):
    lines: Words = ()
    """Such as "Iron Ingot x3" or "Odd Gem [3 Earth]"."""
    owner: str | None = None
    """Whose the rows are that name no owner."""
    corrections: dict[str, str] = Field(default_factory=dict)
    """The `slips` of a preview that the user accepts. One that maps to itself is meant as it was typed."""
    preview: bool = False
    """Only say what would change."""


class Import(Find):
    files: Files = ()
    mode: Annotated[Mode, any_case("mode", get_args(Mode))] | None = None
    blank_count: Literal[0, 1] | None = None
    columns: Words = ()
    """Answers to a doubt about a sheet, such as "count=Left"."""


class Imported(Done):
    mode: Mode
    already_held: tuple[str, ...]
    """The file's items that the party holds. If there are any, the mode has to be chosen."""
    columns: dict[str, dict[str, str]]
    """For each sheet, the header that each thing was read from."""
    details: tuple[str, ...]
    account: tuple[str, ...]
    """What was read, and what was passed over."""
    slips: dict[str, str]
    """Each unknown name that is one slip from a known one, with that one."""
    seen: int = Field(exclude=True)
    """Of a preview: hand it back as `seen`, so that no count is overwritten that has changed since."""


class Loot:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    @takes(Find)
    def add(self, request: Find) -> Imported:
        """Typed loot, into `owner`'s bag, or else the only crafter's or the party's."""
        return self.bring_in(Import(**dict(request), mode="add"))

    @takes(Import)
    def bring_in(self, request: Import) -> Imported:
        """Import files. Rows with no owner go to `owner`, or else the party.

        With no `mode`, new items are added and a file that matches the stock changes nothing. Any other
        file could be loot or a fresh count, and is refused; its preview shows it as loot.
        """
        # Typed lines need only the names in them, and those near any that is new. So they stay quick.
        only = None if request.files else [*request.lines, *request.corrections.values()]
        haul = self._read(request, only)
        if only and (new := haul.loaded.book.items.keys() - haul.book.items.keys()):
            with self._file.reading() as ledger:
                only += [*new, *Party(ledger).names_like(new)]
            haul = self._read(request, only)
        with acting(self._file, request, only=only) as party:
            position, notes = party.ledger.position(), [*haul.loaded.notes]
            by, bag = asker(party, request), party.bag(request.owner) if request.owner or only else None
            _refuse_slips_in_owners(party, haul.loaded, request)
            details = party.enrol(lot.owner for lot in haul.loaded.lots if lot.owner)
            stated = haul.stated(party, bag)
            overlap = sorted(
                {e.item for e, (n, _) in stated.items() if n and books.is_held(party.ledger, e.item)}
            )
            mode = request.mode or (
                "add" if only or not overlap else _mode_for(party, stated, overlap, request)
            )
            if mode == "set" and not request.mode:
                notes.append("The party holds just these counts already, so nothing was added.")
            if mode == "set" and not request.owner and not any(lot.owner_stated for lot in haul.loaded.lots):
                stated = {_recounted(party, slot): each for slot, each in stated.items()}
            if mode == "replace":
                stated = _with_the_rest_emptied(party, stated, [bag] if request.owner else None)
            with about("files" if request.files else "lines"):
                more, overruled = haul.put_in(party, stated, mode, recount=request.mode in ("set", "replace"))
            details += more
            done = Done(entry=None, changes=party.ledger.changes(), notes=(*notes, *overruled))
            if request.preview:
                party.ledger.db.rollback()
            elif party.ledger.reversal:
                action, deed = _in_the_journal(request, mode, stated)
                done = party.ledger.record(
                    action, did(by, deed), crafter=by, details=details, notes=done.notes
                )
            return Imported(
                **dict(done),
                mode=mode,
                already_held=tuple(overlap),
                columns={sheet: dict(columns) for sheet, columns in haul.loaded.columns.items()},
                details=tuple(details),
                account=haul.loaded.account,
                slips=dict(haul.loaded.slips),
                seen=position,
            )

    def _read(self, request: Import, only: Sequence[str] | None) -> "Haul":
        """Without the write lock. Loot that names a hidden item is read as revealing it."""
        text = "\n".join(request.lines)
        typed = [Source("the loot", text.encode("utf-8-sig", "replace"))] if text.strip() else []
        if not (typed or request.files):
            with about("lines"):
                raise BadInput("name some loot, or a file of it")

        def read(book: Book, sources: Sequence[Source], field: str) -> Loaded:
            with about(field):
                return read_stock(
                    book,
                    sources,
                    blank_count=request.blank_count,
                    columns=request.columns if request.files and field == "files" else (),
                    crafters=crafters,
                    corrections={slip: name for slip, name in request.corrections.items() if slip != name},
                )

        def haul_on(book: Book) -> Haul:
            loaded = read(book, typed, "lines") if typed else None
            if request.files or not loaded:
                loaded = read(book, [*typed, *request.files], "files")
            return Haul(book, loaded)

        with self._file.reading(request.token) as ledger:
            book, crafters = books.book_for_reading(ledger, only), Party(ledger).crafters
        haul = haul_on(book)
        with self._file.reading() as ledger:
            revealed = [lot.item for lot in haul.loaded.lots if lot.count and ledger.hides(lot.item)]
            book = books.book_for_reading(ledger, only, as_held=revealed) if revealed else book
        return haul_on(book) if revealed else haul


@dataclass(frozen=True)
class Haul:
    """A stock that has been read against `book`."""

    book: Book
    loaded: Loaded

    def stated(self, party: Party, owner: str | None) -> Stated:
        """Rows that say nothing of their owner are `owner`'s. A row that says "Party" stays the party's."""
        crafters = {names.key(name): name for name in party.crafters}
        stated: Stated = {}
        for lot in self.loaded.lots:
            bag = crafters.get(names.key(lot.owner or "")) if lot.owner_stated else owner
            slot = Slot(books.spelling(party.ledger, lot.item) or lot.item, bag, lot.soulbound)
            count, keep = stated.get(slot, (0, None))
            stated[slot] = count + lot.count, keep if lot.keep is None else both_keeps(keep or 0, lot.keep)
        return stated

    def take_in(self, ledger: Ledger, mode: Mode = "add", owner: str | None = None) -> None:
        """Fill a new campaign's bags."""
        party = Party(ledger)
        party.enrol(lot.owner for lot in self.loaded.lots if lot.owner)
        self.put_in(party, self.stated(party, owner), mode)

    def put_in(
        self, party: Party, stated: Stated, mode: Mode = "add", *, recount: bool = False
    ) -> tuple[list[str], list[str]]:
        """Put it in the bags. Gives what else that changed, and what the book overruled."""
        before, details = party.book, []
        if before.elements != self.book.elements:
            raise OutOfDate("the book changed while the stock was being read; try again")
        notes = books.write_loot(party.ledger, self.book, self.loaded.book, recount=recount)
        for slot, (count, keep) in stated.items():
            held, kept = party.held(slot)
            if mode == "add":
                count, keep = held + count, both_keeps(kept, keep or 0)
            else:
                party.rely_on(slot)
                keep = kept if keep is None else keep
            party.hold(slot, count, keep)
            if keep != kept and (held or kept):
                details.append(f"{slot.name} in {whose(slot.owner)}: Keep {kept} → {keep}.")
        party.read_again()
        party.book.costs  # noqa: B018 (refuses parts that have become too dear)
        return details + party.bind_unowned() + differences(before, party.book), notes


def _refuse_slips_in_owners(party: Party, loaded: Loaded, request: Import) -> None:
    """A name one slip from a crafter's brings a new crafter only once the user has said so."""
    owners = {lot.owner for lot in loaded.lots}
    for typed, meant in loaded.slips.items():
        if (
            typed in owners
            and meant in party.crafters
            and not (request.preview or typed in request.corrections)
        ):
            with about("files" if request.files else "lines"):
                raise Refused(
                    f'"{typed}" is not in the party; did you mean "{meant}"?',
                    tip=f'if they are new, first run: craftwise crafter add "{typed}"',
                )


def _mode_for(party: Party, stated: Stated, overlap: list[str], request: Import) -> Mode:
    if all(party.held(slot)[0] == count for slot, (count, _) in stated.items()):
        return "set"
    if request.preview:
        return "add"
    with about("mode"):
        raise Refused(
            f"the party holds {listed(overlap[:3])} already",
            tip="say what the file is: --add (loot), --set (new counts) or --replace (the whole stock)",
        )


def _recounted(party: Party, slot: Slot) -> Slot:
    """A new count with no owner is for the pieces that are held, not for more beside them."""
    holders = [each.owner for each in party.holdings(slot.item) if each.soulbound == slot.soulbound]
    if not holders or None in holders:
        return slot
    if len(holders) > 1:
        with about("owner"):
            raise BadInput(
                f"{slot.item} is in {listed(list(map(whose, holders)))}, so this count needs an owner",
                tip="give --crafter, or an Owner column",
            )
    return slot._replace(owner=holders[0])


def _with_the_rest_emptied(party: Party, stated: Stated, bags: Iterable[str | None] | None) -> Stated:
    """These bags, or all of them, are to hold just what is stated, with just the Keep that is stated."""
    replaced = party.holdings() if bags is None else [each for bag in bags for each in party.in_bag(bag)]
    emptied: Stated = {}
    for slot in map(Slot.of, replaced):
        count, keep = stated.get(slot, (0, 0))
        emptied[slot] = count, keep or 0
    return stated | emptied


def _in_the_journal(request: Import, mode: Mode, stated: Stated) -> tuple[str, str]:
    """The entry's action, and its deed."""
    bags = listed([whose(owner) for owner in dict.fromkeys(slot.owner for slot in stated)])
    if request.files or mode != "add":
        files = listed([PurePath(source.name).name for source in request.files]) or "a list"
        return "import", f"imported {files} ({mode}){f' into {bags}' if request.owner and bags else ''}"
    counts: Counter[str] = Counter()
    for slot, (count, _) in stated.items():
        counts[slot.name] += count
    return "add", f"added {in_words(+counts)} to {bags}" if +counts else f"noted {listed(list(counts))}"
