"""Pieces that come into the campaign from typed lines, lists and sheets."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath
from typing import Annotated, get_args

from pydantic import Field

from craftwise.alchemy.items import Book
from craftwise.api.acting import PartyAction, acting, asker
from craftwise.api.book_changes import recorded
from craftwise.api.campaign import CampaignPart
from craftwise.api.reading import Reading
from craftwise.api.requests import Files, Words, takes
from craftwise.campaign import books
from craftwise.campaign.answers import Done
from craftwise.campaign.hauls import Haul, Mode
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.party import Party
from craftwise.campaign.wording import did, in_words, whose
from craftwise.errors import BadInput, Refused, about
from craftwise.files.alchemy import Doubt, Loaded, read_stock
from craftwise.files.text import Source
from craftwise.model import Name, any_case
from craftwise.report import listed


class AddLoot(PartyAction):
    lines: Words = ()
    """Such as "Iron Ingot x3" or "Odd Gem [3 Earth]"."""
    owner: Name | None = None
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


class Loot(CampaignPart):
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
        loaded = self._read(request, only)
        if only and (new := loaded.book.items.keys() - loaded.read_on.items.keys()):
            with self._file.reading() as ledger:
                only += [*new, *Party(ledger).names_like(new)]
            loaded = self._read(request, only)
        with acting(self._file, request, only=only) as party:
            return _take_in(party, loaded, request)

    def _read(self, request: ImportLoot, only: Sequence[str] | None) -> Loaded:
        """Without the write lock. Loot that names a hidden item is read as revealing it."""
        with self._file.reading(request.token) as ledger:
            book, crafters = books.book_for_reading(ledger, only), Party(ledger).crafters
        loaded = _loaded(request, book, crafters)
        with self._file.reading() as ledger:
            if not (revealed := _revealed(ledger, loaded)):
                return loaded
            book = books.book_for_reading(ledger, only, as_held=revealed)
        try:
            return _loaded(request, book, crafters)
        except BadInput as error:
            # It was read without fault in the players' book, so the message would quote the secret.
            raise BadInput(
                f"this loot disagrees with the GM's book; give {listed(revealed)} by name alone", *error.path
            ) from None


def _revealed(ledger: Ledger, loaded: Loaded) -> list[str]:
    return [lot.item for lot in loaded.lots if lot.count and ledger.hides(lot.item)]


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


def _take_in(party: Party, loaded: Loaded, request: ImportLoot) -> Imported:
    ledger = party.ledger
    position, by = ledger.position(), asker(party, request)
    is_secret = request.preview and _revealed(ledger, loaded)
    bag = party.bag(request.owner) if request.owner or not request.files else None
    with about(request.field):
        _refuse_slips_in_owners(party, loaded, request)
    haul = Haul(party, loaded, bag)
    overlap = haul.already_held()
    mode = request.mode or _mode_for(haul, overlap, request)
    if mode == "set" and not request.owner and not any(lot.owner_stated for lot in loaded.lots):
        haul.give_to_the_holders()
    left_out = haul.keep_to(bag) if mode == "replace" and request.owner else []
    if mode == "replace":
        haul.replace(party.in_bag(bag) if request.owner else party.holdings())
    with about(request.field):
        more, overruled = haul.put_in(mode, recount=request.mode in ("set", "replace"))
    details, notes = haul.joined + ([] if is_secret else more), [*loaded.notes, *overruled, *left_out]
    if mode == "set" and not request.mode:
        notes.append("The party holds just these counts already, so nothing was added.")
    action, deed = _in_the_journal(request, mode, haul)
    done = recorded(
        ledger,
        action,
        did(by, deed),
        preview=request.preview,
        crafter=by,
        details=details,
        notes=notes,
        recount=mode != "add",
    )
    return Imported(
        **dict(done),
        mode=mode,
        already_held=tuple(overlap),
        columns=loaded.columns,
        details=tuple(details),
        account=loaded.account,
        slips=loaded.slips,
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


def _mode_for(haul: Haul, overlap: list[str], request: ImportLoot) -> Mode:
    if not (overlap and request.files):
        return "add"
    if haul.is_just_what_is_held():
        return "set"
    if request.preview:
        return "add"
    raise Refused(
        f"the party holds {listed(overlap[:3])} already",
        "mode",
        tip="say what the file is: --add (loot), --set (new counts) or --replace (the whole stock)",
    )


def _in_the_journal(request: ImportLoot, mode: Mode, haul: Haul) -> tuple[str, str]:
    """The entry's action, and its deed."""
    bags = listed([whose(owner) for owner in dict.fromkeys(pile.owner for pile in haul.stated)])
    if request.files or mode != "add":
        files = listed([PurePath(source.name).name for source in request.files]) or "a list"
        return "import", f"imported {files} ({mode}){f' into {bags}' if request.owner and bags else ''}"
    counts: Counter[str] = Counter()
    for pile, (count, _) in haul.stated.items():
        counts[pile.name] += count
    return "add", f"added {in_words(+counts)} to {bags}" if +counts else f"noted {listed(list(counts))}"
