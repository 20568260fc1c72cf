"""Pieces that come into the campaign from typed lines, lists and sheets."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Annotated, get_args

from pydantic import Field

from craftwise.alchemy.items import Book
from craftwise.api.acting import PartyAction, acting, asker
from craftwise.api.requests import Files, Words, takes
from craftwise.api.resolve import Reading
from craftwise.campaign import books
from craftwise.campaign.answers import Done
from craftwise.campaign.hauls import Haul, Mode, Stated, of_one_bag, recounted, with_the_rest_emptied
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party
from craftwise.campaign.wording import did, in_words, whose
from craftwise.errors import BadInput, Refused, about
from craftwise.files.alchemy import Doubt, Loaded, read_stock
from craftwise.files.text import Source
from craftwise.model import any_case
from craftwise.report import listed


class AddLoot(PartyAction):
    lines: Words = ()
    """Such as "Iron Ingot x3" or "Odd Gem [3 Earth]"."""
    owner: str | None = None
    """Whose the rows are that name no owner."""
    corrections: dict[str, str] = Field(default_factory=dict)
    """The `slips` of a preview that the user accepts. One that maps to itself is meant as it was typed."""
    preview: bool = False
    """Only say what would change."""


class ImportLoot(AddLoot, Reading):
    files: Files = ()
    mode: Annotated[Mode, any_case("mode", get_args(Mode))] | None = None

    @property
    def field(self) -> str:
        """Where a fault in the loot as a whole is laid."""
        return "files" if self.files else "lines"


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

    @takes(AddLoot)
    def add(self, request: AddLoot) -> Imported:
        """Typed loot, into `owner`'s bag, or else the only crafter's or the party's."""
        return self.bring_in(ImportLoot(**dict(request), mode="add"))

    @takes(ImportLoot)
    def bring_in(self, request: ImportLoot) -> Imported:
        """Import files. Rows with no owner go to `owner`, or else the party.

        With no `mode`, new items are added and a file that matches the stock changes nothing. Any other
        file could be loot or a fresh count, and is refused; its preview shows it as loot.
        """
        # Typed lines need only the names in them, and those near any that is new. So they stay quick.
        only = None if request.files else [*request.lines, *request.corrections.values()]
        haul = self._read(request, only)
        if only and (new := haul.loaded.book.items.keys() - haul.loaded.read_on.items.keys()):
            with self._file.reading() as ledger:
                only += [*new, *Party(ledger).names_like(new)]
            haul = self._read(request, only)
        with acting(self._file, request, only=only) as party:
            imported = _take_in(party, haul, request)
            if request.preview:
                party.ledger.db.rollback()
            return imported

    def _read(self, request: ImportLoot, only: Sequence[str] | None) -> Haul:
        """Without the write lock. Loot that names a hidden item is read as revealing it."""
        with self._file.reading(request.token) as ledger:
            book, crafters = books.book_for_reading(ledger, only), Party(ledger).crafters
        loaded = _loaded(request, book, crafters)
        with self._file.reading() as ledger:
            if not (revealed := [lot.item for lot in loaded.lots if lot.count and ledger.hides(lot.item)]):
                return Haul(loaded)
            book = books.book_for_reading(ledger, only, as_held=revealed)
        try:
            return Haul(_loaded(request, book, crafters), reveals=True)
        except BadInput as error:
            # It was read without fault in the players' book, so the message would quote the secret.
            with about(*error.path):
                raise BadInput(
                    f"this loot disagrees with the GM's book; give {listed(revealed)} by name alone"
                ) from None


def _loaded(request: ImportLoot, book: Book, crafters: list[str]) -> Loaded:
    """The typed lines are read alone first, so that a fault in them is laid at their field."""
    corrections = {slip: name for slip, name in request.corrections.items() if slip != name}
    known = {"crafters": crafters, "corrections": corrections}
    typed = [Source.typed("the loot", request.lines)] if "".join(request.lines).strip() else []
    with about("lines"):
        if not (typed or request.files):
            raise BadInput("name some loot, or a file of it")
        if request.files:
            with suppress(Doubt):
                read_stock(book, typed, blank_count=request.blank_count, **known)
    with about(request.field):
        return request.reader(book, **known).read_stock([*typed, *request.files])


def _take_in(party: Party, haul: Haul, request: ImportLoot) -> Imported:
    ledger, loaded = party.ledger, haul.loaded
    position, by = ledger.position(), asker(party, request)
    bag = party.bag(request.owner) if request.owner or not request.files else None
    with about(request.field):
        _refuse_slips_in_owners(party, loaded, request)
    details = party.enrol(lot.owner for lot in loaded.lots if lot.owner)
    stated = haul.stated(party, bag)
    overlap = sorted({pile.item for pile, (n, _) in stated.items() if n and books.is_held(ledger, pile.item)})
    mode = request.mode or _mode_for(party, stated, overlap, request)
    if mode == "set" and not request.owner and not any(lot.owner_stated for lot in loaded.lots):
        stated = {recounted(party, pile): each for pile, each in stated.items()}
    left_out: list[str] = []
    if mode == "replace":
        if request.owner:
            stated, left_out = of_one_bag(party, stated, bag)
        stated = with_the_rest_emptied(stated, party.in_bag(bag) if request.owner else party.holdings())
    with about(request.field):
        more, notes = haul.put_in(party, stated, mode, recount=request.mode in ("set", "replace"))
    details += [] if haul.reveals and request.preview else more
    notes += left_out
    if mode == "set" and not request.mode:
        notes.append("The party holds just these counts already, so nothing was added.")
    done = Done(entry=None, changes=ledger.changes(), notes=(*loaded.notes, *notes))
    if ledger.reversal and not request.preview:
        action, deed = _in_the_journal(request, mode, stated)
        done = ledger.record(
            action, did(by, deed), crafter=by, details=details, notes=done.notes, recount=mode != "add"
        )
    return Imported(
        **dict(done),
        mode=mode,
        already_held=tuple(overlap),
        columns={sheet: dict(columns) for sheet, columns in loaded.columns.items()},
        details=tuple(details),
        account=loaded.account,
        slips=dict(loaded.slips),
        seen=position,
    )


def _refuse_slips_in_owners(party: Party, loaded: Loaded, request: ImportLoot) -> None:
    """A name one slip from a crafter's brings a new crafter only once the user has said so."""
    unconfirmed = (
        set() if request.preview else {lot.owner for lot in loaded.lots} - request.corrections.keys()
    )
    for typed, meant in loaded.slips.items():
        if typed in unconfirmed and meant in party.crafters:
            raise Refused(
                f'"{typed}" is not in the party; did you mean "{meant}"?',
                tip=f'if they are new, first run: craftwise crafter add "{typed}"',
            )


def _mode_for(party: Party, stated: Stated, overlap: list[str], request: ImportLoot) -> Mode:
    if not (overlap and request.files):
        return "add"
    if all(party.held(pile)[0] == count for pile, (count, _) in stated.items()):
        return "set"
    if request.preview:
        return "add"
    with about("mode"):
        raise Refused(
            f"the party holds {listed(overlap[:3])} already",
            tip="say what the file is: --add (loot), --set (new counts) or --replace (the whole stock)",
        )


def _in_the_journal(request: ImportLoot, mode: Mode, stated: Stated) -> tuple[str, str]:
    """The entry's action, and its deed."""
    bags = listed([whose(owner) for owner in dict.fromkeys(pile.owner for pile in stated)])
    if request.files or mode != "add":
        files = listed([PurePath(source.name).name for source in request.files]) or "a list"
        return "import", f"imported {files} ({mode}){f' into {bags}' if request.owner and bags else ''}"
    counts: Counter[str] = Counter()
    for pile, (count, _) in stated.items():
        counts[pile.name] += count
    return "add", f"added {in_words(+counts)} to {bags}" if +counts else f"noted {listed(list(counts))}"
