"""The bags: what goes out of them and between them. `api/loot.py` has what comes in."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from craftwise import names
from craftwise.alchemy.bench import Bench, Holding, Keep
from craftwise.alchemy.items import MAX_COUNT, Book, Cost, as_cost
from craftwise.alchemy.moves import Break
from craftwise.api.acting import PartyAction, acting, asker, pieces_named
from craftwise.api.campaign import CampaignPart
from craftwise.api.requests import Pieces, takes
from craftwise.campaign import books, store
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.moves import make_moves
from craftwise.campaign.party import Party, Pile
from craftwise.campaign.wording import did, in_words, who, whose
from craftwise.errors import BadInput, Refused, about
from craftwise.model import Frozen
from craftwise.report import listed


class Held(Frozen):
    item: str
    count: int
    owner: str | None
    keep: Keep
    soulbound: bool
    elements: dict[str, int]
    cost: Cost
    """Of each piece."""
    breaks_into: dict[str, int]
    unidentified: bool


class StockList(Frozen):
    stock: tuple[Held, ...]


class ExportedStock(Frozen):
    file: str


def _keep(typed: Any) -> Any:
    if (word := names.key(str(typed))) == "all":
        return word
    if not word.isdecimal() or len(word) > 20 or int(word) > MAX_COUNT:
        raise BadInput(f'Keep is a count from 0 to {MAX_COUNT:,}, or "all", not "{typed}"')
    return int(word)


class SetCount(PartyAction):
    item: str
    count: int | None = Field(default=None, ge=0, le=MAX_COUNT)
    keep: Annotated[int | Literal["all"], BeforeValidator(_keep)] | None = None
    """How many no answer may touch. "all" covers the pieces that come later too."""
    owner: str | None = None
    """A crafter or "party". With none, the only bag that holds the item."""
    soulbound: bool = False


class StepCount(PartyAction):
    item: str
    more: int = Field(ge=-MAX_COUNT, le=MAX_COUNT)
    """Below 0 for fewer."""
    owner: str | None = None
    soulbound: bool = False


class Remove(PartyAction):
    pieces: Pieces
    owner: str | None = None
    soulbound: bool | None = None
    """With neither True nor False, plain pieces go before Soulbound ones."""


class Give(PartyAction):
    pieces: Pieces
    to: str = Field(min_length=1)
    giver: str | None = None
    soulbound: bool = False
    """Soulbound pieces are never given, so True is always refused."""


class BreakDown(PartyAction):
    pieces: Pieces
    crafter: str | None = None
    owner: str | None = None
    """Whose pieces. With none: the crafter's and the party's or, if they have none, the only holder's."""
    soulbound: bool | None = None


class Stock(CampaignPart):
    def list(self, owner: str | None = None) -> StockList:
        """Every bag, or one owner's. An item that has run out is listed only if it has a Keep."""
        book, holdings = self._contents(owner)
        return StockList(stock=tuple(_held(each, book) for each in holdings))

    def sheet(self, kind: str = "csv", owner: str | None = None) -> bytes:
        """The stock as a "csv" or an "xlsx" file that imports back the same."""
        from craftwise.files.export import stock_csv, stock_xlsx

        if kind not in ("csv", "xlsx"):
            raise BadInput("a stock is exported as .csv or .xlsx", "file")
        return (stock_csv if kind == "csv" else stock_xlsx)(*self._contents(owner))

    def export(
        self, file: str | PathLike[str], owner: str | None = None, *, overwrite: bool = False
    ) -> ExportedStock:
        """Write that sheet, whole or not at all."""
        path = Path(file)
        data = self.sheet(path.suffix.lower().removeprefix("."), owner)
        with about("file"):
            store.write_whole(path, data, overwrite, campaign=self._file.path)
        return ExportedStock(file=str(path))

    def _contents(self, owner: str | None) -> tuple[Book, tuple[Holding, ...]]:
        with self._file.reading() as ledger:
            party = Party(ledger)
            holdings = party.in_bag(party.bag(owner)) if owner else party.holdings()
            return party.book, tuple(sorted(holdings, key=lambda each: each.owner or ""))

    @takes(SetCount)
    def set(self, request: SetCount) -> Done:
        """Set a count, how many to keep, or both."""
        if request.count is None and request.keep is None:
            raise BadInput("give a count, how many to keep, or both", "count")
        with acting(self._file, request, only=[request.item]) as party:
            pile = _pile(party, request)
            party.rely_on(pile)
            count, keep = party.held(pile)
            new_count = count if request.count is None else request.count
            new_keep = keep if request.keep is None else request.keep
            deeds = []
            if new_count != count:
                deeds.append(f"{pile.name} from {count:,} to {new_count:,}")
            if new_keep != keep:
                deeds.append(
                    f"{'its Keep' if deeds else f'the Keep of {pile.name}'} from {keep} to {new_keep}"
                )
            if not deeds:
                return Done(entry=None, notes=("That is how it stands already.",))
            party.hold(pile, new_count, new_keep)
            return _record(party, request, "set", f"set {listed(deeds)} in {whose(pile.owner)}")

    @takes(StepCount)
    def step(self, request: StepCount) -> Done:
        """So many more or fewer than there are by now, whatever anyone saw."""
        with acting(self._file, request, only=[request.item]) as party:
            pile = _pile(party, request)
            pieces = in_words({pile.name: abs(request.more)})
            if not request.more:
                return Done(entry=None)
            with about("more"):
                _must_hold(party, [pile], -request.more)
                party.add(pile, request.more)
            if request.more > 0:
                return _record(party, request, "add", f"added {pieces} to {whose(pile.owner)}")
            return _record(party, request, "remove", f"removed {pieces} from {whose(pile.owner)}")

    @takes(Remove)
    def remove(self, request: Remove) -> Done:
        """Take out what was lost, sold or used up."""
        with acting(self._file, request, only=request.pieces) as party:
            removed: Counter[Pile] = Counter()
            for item, count in pieces_named(party, request.pieces).items():
                bag = _holder(party, item, request.owner)
                kinds = (False, True) if request.soulbound is None else (request.soulbound,)
                piles = [Pile(item, bag, soulbound) for soulbound in kinds]
                with about("pieces"):
                    _must_hold(party, piles, count)
                    _must_have_seen(party, piles, count)
                for pile in piles:
                    removed[pile] = min(count, party.held(pile)[0])
                    count -= removed[pile]
                    party.add(pile, -removed[pile])
            return _record(party, request, "remove", f"removed {_from_bags(+removed)}")

    @takes(Give)
    def give(self, request: Give) -> Done:
        """Move pieces to another bag. Those that are not kept go first, and kept ones stay kept."""
        with acting(self._file, request, only=request.pieces) as party:
            to, by = party.bag(request.to, "to"), asker(party, request)
            given: Counter[Pile] = Counter()
            details = []
            for item, count in pieces_named(party, request.pieces).items():
                pile = Pile(item, _holder(party, item, request.giver, "giver", "--from", other_than=[to]))
                _must_be_able_to_give(party, pile, count, to, request)
                given[pile] = count
                if kept := _hand_over(party, pile, count, to):
                    details.append(f"{in_words({item: kept})} stays kept, in {whose(to)}.")
            givers = {pile.owner for pile in given}
            if len(givers) == 1 and by in (None, *givers):
                text = f"{who(*givers)} gave {in_words({pile.item: n for pile, n in given.items()})}"
            else:
                text = did(by, f"gave {_from_bags(given)}")
            return party.ledger.record("give", f"{text} to {to or 'the party'}", crafter=by, details=details)

    @takes(BreakDown)
    def break_down(self, request: BreakDown) -> Done:
        """The parts go into the bag that the piece came out of."""
        with acting(self._file, request, only=request.pieces) as party:
            crafter = party.crafter(request.crafter or request.by)
            if request.soulbound and request.owner and not crafter:
                crafter = party.bag(request.owner)
            chosen: dict[Holding, int] = {}
            for item, count in pieces_named(party, request.pieces).items():
                party.since.rely_on(f"what {item} breaks into", "items", item, "book")
                with about("pieces"):
                    if item not in books.true_book(party.ledger, party.only).parts:
                        raise Refused(f"the book does not say what {item} breaks into")
                holdings = _breakable(party, item, crafter, request)
                with about("pieces"):
                    chosen |= _pieces_to_break(party, item, count, holdings, crafter)
            breaks = [(Break(each.item, each.bag), count) for each, count in chosen.items()]
            make_moves(party, Bench(party.book, tuple(chosen), crafter), breaks)
            broken = _from_bags({Pile.of(each): count for each, count in chosen.items()}, unless=[crafter])
            return party.ledger.record("break", did(crafter, f"broke down {broken}"), crafter=crafter)


def _held(holding: Holding, book: Book) -> Held:
    item = book.items[holding.item]
    return Held(
        **dict(holding),
        elements=book.by_element(item.values),
        cost=as_cost(book.costs[item.name]),
        breaks_into=item.breaks_into,
        unidentified=item.unidentified,
    )


def _record(party: Party, request: PartyAction, action: str, deed: str) -> Done:
    by = asker(party, request)
    return party.ledger.record(action, did(by, deed), crafter=by, recount=action == "set")


def _from_bags(pieces: dict[Pile, int], unless: Iterable[str | None] = ()) -> str:
    """Such as "Ruby from Ash's bag and Shovel ×2 from Bo's bag", leaving unsaid the bags in `unless`."""
    bags: dict[str | None, dict[str, int]] = {}
    for pile, count in pieces.items():
        bags.setdefault(pile.owner, {})[pile.name] = count
    return listed(
        [in_words(counts) + ("" if bag in unless else f" from {whose(bag)}") for bag, counts in bags.items()]
    )


def _pile(party: Party, request: SetCount | StepCount) -> Pile:
    (item,) = pieces_named(party, [(request.item, 1)], "item")
    pile = Pile(item, _holder(party, item, request.owner), request.soulbound)
    if pile.soulbound and party.crafters and not pile.owner:
        raise Refused("a Soulbound piece must be in a crafter's bag", "owner")
    return pile


def _holder(
    party: Party,
    item: str,
    typed: str | None,
    field: str = "owner",
    option: str = "--crafter",
    other_than: Iterable[str | None] = (),
) -> str | None:
    """The bag that was named, or else the only one that holds `item`."""
    if typed:
        return party.bag(typed, field)
    owners = {each.owner for each in party.holdings_then(item) if each.count} - set(other_than)
    if len(owners) > 1 and len(party.crafters) > 1:
        with about(field):
            bags = listed(sorted(map(whose, owners)))
            raise BadInput(f"{item} is in {bags}", tip=f"say whose with {option}")
    return owners.pop() if len(owners) == 1 else party.crafter(None)


def _must_be_held(party: Party, item: str) -> None:
    if not books.is_held(party.ledger, item):
        raise Refused(f"nobody holds any {item}")


def _must_hold(party: Party, piles: list[Pile], count: int) -> None:
    if count > (held := sum(party.held(pile)[0] for pile in piles)):
        raise Refused(f"{whose(piles[0].owner)} holds {held:,} of {piles[0].name}, not {count:,}")


def _must_have_seen(party: Party, piles: list[Pile], count: int) -> None:
    if count > sum(each.count for each in party.holdings_then(piles[0].item) if Pile.of(each) in piles):
        raise OutOfDate(f"{whose(piles[0].owner)} was shown with fewer of {piles[0].name}")


def _must_be_able_to_give(party: Party, pile: Pile, count: int, to: str | None, request: Give) -> None:
    plain, bound = party.held(pile)[0], party.held(pile._replace(soulbound=True))[0]
    with about("pieces"):
        _must_be_held(party, pile.item)
    if pile.owner == to and request.giver:
        raise Refused(f"that would be from {whose(to)} to itself", "to")
    if pile.owner == to or not (request.giver or plain or bound):
        raise Refused(f"every {pile.item} is in {whose(to)} already", "to")
    with about("pieces"):
        if request.soulbound or plain < count <= plain + bound:
            raise Refused(f"a Soulbound {pile.item} can never be given")
        _must_hold(party, [pile], count)
        _must_have_seen(party, [pile], count)


def _hand_over(party: Party, pile: Pile, count: int, to: str | None) -> int:
    """How many of the pieces were kept ones. Their Keep goes with them."""
    held, keep = party.held(pile)
    kept = count if keep == "all" else max(0, count - max(0, held - keep))
    if kept:
        party.rely_on(pile)
    received = pile._replace(owner=to)
    party.add(received, count, keep if keep == "all" and not party.held(received)[0] else kept)
    party.hold(pile, held - count, 0 if held == count else keep if keep == "all" else keep - kept)
    return kept


def _breakable(party: Party, item: str, crafter: str | None, request: BreakDown) -> list[Holding]:
    """The bags that are meant. Another's piece never stands in for one's own, even if that is kept."""
    holdings = party.own(item, crafter) if crafter and not request.owner else []
    if not holdings:
        bag = _holder(party, item, request.owner, option="--from")
        holdings = [each for each in party.holdings(item) if each.count and each.owner == bag]
    return [each for each in party.as_seen(holdings) if request.soulbound in (None, each.soulbound)]


def _pieces_to_break(
    party: Party, item: str, count: int, holdings: list[Holding], crafter: str | None
) -> dict[Holding, int]:
    _must_be_held(party, item)
    chosen, left, reasons = {}, count, []
    for each in holdings:
        if each.soulbound and each.owner != crafter:
            reasons.append(f"{each.owner}'s is Soulbound, so only {each.owner} can break it")
            continue
        if taken := min(left, each.free):
            chosen[each] = taken
            left -= taken
        keeps = f" and keeps {each.keep}" if each.keep else ""
        reasons.append(f"{whose(each.owner)} holds {each.count:,}{keeps}")
    if left:
        why = "; ".join(reasons) or "that bag has no such piece"
        raise Refused(f"{in_words({item: count})} cannot be broken down: {why}")
    return chosen
