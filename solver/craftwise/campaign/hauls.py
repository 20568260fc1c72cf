"""A stock that has been read from files or typed lines, and how it goes into the bags."""

from collections.abc import Iterable
from typing import Literal

from craftwise import names
from craftwise.alchemy.bench import Holding, both_keeps
from craftwise.campaign import books
from craftwise.campaign.answers import OutOfDate
from craftwise.campaign.book_changes import differences
from craftwise.campaign.party import Party, Pile
from craftwise.campaign.wording import whose
from craftwise.errors import BadInput
from craftwise.files.alchemy import Loaded
from craftwise.files.stock.reader import Lot, added_up
from craftwise.report import listed

Mode = Literal["add", "set", "replace"]
"""Add the counts to what is held, set the counts that the file lists, or replace a bag or the whole stock."""


class Haul:
    def __init__(self, party: Party, loaded: Loaded, owner: str | None = None) -> None:
        """Rows that say nothing of their owner are `owner`'s. A row that says "Party" stays the party's."""
        self._party, self._loaded = party, loaded
        self.joined = party.enrol(lot.owner for lot in loaded.lots if lot.owner)
        crafters = {names.key(name): name for name in party.crafters}

        def pile_of(lot: Lot) -> Pile:
            bag = crafters.get(names.key(lot.owner or "")) if lot.owner_stated else owner
            return Pile(books.spelling(party.ledger, lot.item) or lot.item, bag, lot.soulbound)

        self.stated = added_up((pile_of(lot), lot.count, lot.keep) for lot in loaded.lots)
        """The count that the files give for each pile, and its Keep if they state one."""

    def already_held(self) -> list[str]:
        items = {pile.item for pile, (count, _) in self.stated.items() if count}
        return sorted(item for item in items if books.is_held(self._party.ledger, item))

    def is_just_what_is_held(self) -> bool:
        return all(self._party.held(pile)[0] == count for pile, (count, _) in self.stated.items())

    def give_to_the_holders(self) -> None:
        """A new count with no owner is for the pieces that are held, not for more beside them."""
        self.stated = {self._held_pile(pile): each for pile, each in self.stated.items()}

    def _held_pile(self, pile: Pile) -> Pile:
        holders = [each.owner for each in self._party.holdings(pile.item) if each.soulbound == pile.soulbound]
        if not holders or None in holders:
            return pile
        if len(holders) > 1:
            raise BadInput(
                f"{pile.item} is in {listed(list(map(whose, holders)))}, so this count needs an owner",
                "owner",
                tip="give --crafter, or an Owner column",
            )
        return pile._replace(owner=holders[0])

    def keep_to(self, bag: str | None) -> list[str]:
        """Drop the rows for other bags. Gives a note if they would have changed them."""
        held, own = self._party.held, {pile: each for pile, each in self.stated.items() if pile.owner == bag}
        if self.stated and not own:
            raise BadInput(f"every row names another owner, so this would only empty {whose(bag)}", "owner")
        differing = {
            whose(pile.owner)
            for pile, (count, keep) in self.stated.items()
            if pile not in own and (count != held(pile)[0] or keep not in (None, held(pile)[1]))
        }
        self.stated = own
        note = f"Only {whose(bag)} is replaced: the rows for {listed(sorted(differing))} are passed over."
        return [note] if differing else []

    def replace(self, replaced: Iterable[Holding]) -> None:
        """These piles are to hold just what is stated, with just the Keep that is stated."""
        for pile in map(Pile.of, replaced):
            count, keep = self.stated.get(pile, (0, 0))
            self.stated[pile] = count, keep or 0

    def put_in(self, mode: Mode = "add", *, recount: bool = False) -> tuple[list[str], list[str]]:
        """Put it in the bags. Gives what else that changed, and what the book overruled."""
        party, loaded = self._party, self._loaded
        before, details = party.book, []
        if before.elements != loaded.read_on.elements:
            raise OutOfDate("the book changed while the stock was being read; try again")
        notes = books.write_loot(party.ledger, loaded.read_on, loaded.book, recount=recount)
        for pile, (count, keep) in self.stated.items():
            held, kept = party.held(pile)
            if mode == "add":
                count, keep = held + count, both_keeps(kept, keep or 0)
            else:
                party.rely_on(pile)
                keep = kept if keep is None else keep
            party.hold(pile, count, keep)
            if keep != kept and (held or kept):
                details.append(f"{pile.name} in {whose(pile.owner)}: Keep {kept} → {keep}.")
        party.read_again()
        party.book.costs  # noqa: B018 (refuses parts that have become too dear)
        return details + party.bind_unowned() + differences(before, party.book), notes
