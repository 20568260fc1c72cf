"""A stock that has been read from files or typed lines, and how it goes into the bags."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from craftwise import names
from craftwise.alchemy.bench import Holding
from craftwise.campaign import books
from craftwise.campaign.answers import OutOfDate
from craftwise.campaign.book_changes import differences
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.party import Keep, Party, Pile, both_keeps
from craftwise.campaign.wording import whose
from craftwise.errors import BadInput, about
from craftwise.files.alchemy import Loaded
from craftwise.report import listed

Mode = Literal["add", "set", "replace"]
"""Add the counts to what is held, set the counts that the file lists, or replace a bag or the whole stock."""
Stated = dict[Pile, tuple[int, Keep | None]]
"""The count that the files give for each pile, and its Keep if they state one."""


@dataclass(frozen=True)
class Haul:
    loaded: Loaded
    reveals: bool = False
    """Whether it has an item that is hidden from whoever is looking."""

    def stated(self, party: Party, owner: str | None) -> Stated:
        """Rows that say nothing of their owner are `owner`'s. A row that says "Party" stays the party's."""
        crafters = {names.key(name): name for name in party.crafters}
        stated: Stated = {}
        for lot in self.loaded.lots:
            bag = crafters.get(names.key(lot.owner or "")) if lot.owner_stated else owner
            pile = Pile(books.spelling(party.ledger, lot.item) or lot.item, bag, lot.soulbound)
            count, keep = stated.get(pile, (0, None))
            stated[pile] = count + lot.count, keep if lot.keep is None else both_keeps(keep or 0, lot.keep)
        return stated

    def take_in(self, ledger: Ledger) -> None:
        """Fill a new campaign's bags."""
        party = Party(ledger)
        party.enrol(lot.owner for lot in self.loaded.lots if lot.owner)
        self.put_in(party, self.stated(party, None))

    def put_in(
        self, party: Party, stated: Stated, mode: Mode = "add", *, recount: bool = False
    ) -> tuple[list[str], list[str]]:
        """Put it in the bags. Gives what else that changed, and what the book overruled."""
        before, details = party.book, []
        if before.elements != self.loaded.read_on.elements:
            raise OutOfDate("the book changed while the stock was being read; try again")
        notes = books.write_loot(party.ledger, self.loaded.read_on, self.loaded.book, recount=recount)
        for pile, (count, keep) in stated.items():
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


def recounted(party: Party, pile: Pile) -> Pile:
    """A new count with no owner is for the pieces that are held, not for more beside them."""
    holders = [each.owner for each in party.holdings(pile.item) if each.soulbound == pile.soulbound]
    if not holders or None in holders:
        return pile
    if len(holders) > 1:
        with about("owner"):
            raise BadInput(
                f"{pile.item} is in {listed(list(map(whose, holders)))}, so this count needs an owner",
                tip="give --crafter, or an Owner column",
            )
    return pile._replace(owner=holders[0])


def of_one_bag(party: Party, stated: Stated, bag: str | None) -> tuple[Stated, list[str]]:
    """What is stated of `bag`, and a note if the rows for other bags would have changed them."""
    own = {pile: each for pile, each in stated.items() if pile.owner == bag}
    if stated and not own:
        with about("owner"):
            raise BadInput(f"every row names another owner, so this would only empty {whose(bag)}")
    differing = {
        whose(pile.owner)
        for pile, (count, keep) in stated.items()
        if pile not in own and (count != party.held(pile)[0] or keep not in (None, party.held(pile)[1]))
    }
    note = f"Only {whose(bag)} is replaced: the rows for {listed(sorted(differing))} are passed over."
    return own, [note] if differing else []


def with_the_rest_emptied(stated: Stated, replaced: Iterable[Holding]) -> Stated:
    """The `replaced` piles are to hold just what is stated, with just the Keep that is stated."""
    emptied: Stated = {}
    for pile in map(Pile.of, replaced):
        count, keep = stated.get(pile, (0, 0))
        emptied[pile] = count, keep or 0
    return stated | emptied
