"""The bags: what goes into them, out of them and between them."""

from collections import Counter
from collections.abc import Iterable, Mapping

from craftwise.alchemy.bench import Bench, Holding
from craftwise.alchemy.items import MAX_COUNT, Book, Cost, as_cost
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party, Slot, who, whose
from craftwise.errors import BadInput, Refused
from craftwise.model import Frozen
from craftwise.report import listed, times

Pieces = Mapping[str, int] | Iterable[str] | str
"""Items with their counts, or as people type them: "Iron Ingot x3"."""
MOST_NAMED = 8


class Held(Frozen):
    item: str
    count: int
    owner: str | None
    keep: int
    soulbound: bool
    elements: dict[str, int]
    cost: Cost
    """Of each piece."""
    breaks_into: dict[str, int]


class StockList(Frozen):
    stock: tuple[Held, ...]


class Stock:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def list(self, owner: str | None = None) -> StockList:
        """Every bag, or one owner's."""
        book, holdings = self._contents(owner)
        return StockList(
            stock=tuple(
                Held(
                    **dict(each),
                    elements={
                        e: v for e, v in zip(book.elements, book.items[each.item].values, strict=True) if v
                    },
                    cost=as_cost(book.costs[each.item]),
                    breaks_into={part.item: part.count for part in book.items[each.item].parts},
                )
                for each in holdings
                if each.count
            )
        )

    def export(self, kind: str = "csv", owner: str | None = None) -> bytes:
        """The stock as a "csv" or an "xlsx" file that imports back the same."""
        from craftwise.files.export import stock_csv, stock_xlsx

        if kind not in ("csv", "xlsx"):
            raise BadInput("a stock is exported as .csv or .xlsx")
        return (stock_csv if kind == "csv" else stock_xlsx)(*self._contents(owner))

    def _contents(self, owner: str | None) -> tuple[Book, tuple[Holding, ...]]:
        with self._file.reading() as ledger:
            party = Party(ledger)
            bag = party.bag(owner)
            holdings = (each for each in party.holdings() if not owner or each.owner == bag)
            return party.book, tuple(sorted(holdings, key=lambda each: each.owner or ""))

    def set(
        self,
        item: str,
        count: int | None = None,
        *,
        keep: int | None = None,
        owner: str | None = None,
        soulbound: bool = False,
        was: int | None = None,
        token: str | None = None,
    ) -> Done:
        """Set a count, how many to keep, or both. With `was`, only if the count is still that."""
        if not all(0 <= each <= MAX_COUNT for each in (count, keep) if each is not None):
            raise BadInput(f"a count is from 0 to {MAX_COUNT:,}")
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            name = party.book.item_named(item)
            slot = Slot(name, _holder(party, name, owner), soulbound)
            if soulbound and party.crafters and not slot.owner:
                raise Refused("a Soulbound piece must be in a crafter's bag")
            before = party.held(slot)
            if was not in (None, before[0]):
                raise OutOfDate(f"{whose(slot.owner)} now holds {before[0]:,} of {name}, not {was:,}")
            after = (before[0] if count is None else count, before[1] if keep is None else keep)
            if after == before:
                return Done(entry=None, notes=("That is how it stands already.",))
            party.hold(slot, *after)
            kept = f", keeping {after[1]:,}" if after[1] or before[1] else ""
            return ledger.record("set", f"Set {name} to {after[0]:,} in {whose(slot.owner)}{kept}")

    def remove(self, pieces: Pieces, *, owner: str | None = None, token: str | None = None) -> Done:
        """Plain pieces go before Soulbound ones."""
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            counts, bags = counted_pieces(pieces, party.book), {}
            for item, count in counts.items():
                bag = bags[item] = _holder(party, item, owner)
                plain, bound = (party.held(Slot(item, bag, each))[0] for each in (False, True))
                if count > plain + bound:
                    raise Refused(f"{whose(bag)} holds {plain + bound:,} of {item}, not {count:,}")
                party.add(Slot(item, bag), -min(count, plain))
                party.add(Slot(item, bag, True), -max(0, count - plain))
            emptied = listed([whose(bag) for bag in dict.fromkeys(bags.values())])
            return ledger.record("remove", f"Removed {in_words(counts)} from {emptied}")

    def give(self, pieces: Pieces, to: str, *, giver: str | None = None, token: str | None = None) -> Done:
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            receiver = party.bag(to)
            counts, bags = counted_pieces(pieces, party.book), {}
            for item, count in counts.items():
                bag = bags[item] = _holder(party, item, giver, other_than=[receiver])
                plain, bound = (party.held(Slot(item, bag, each))[0] for each in (False, True))
                if bag == receiver or not (giver or plain or bound):
                    raise Refused(f"there is no {item} to give but what may be in {whose(receiver)} already")
                if count > plain:
                    raise Refused(
                        f"the {item} in {whose(bag)} is Soulbound, and can never be given"
                        if bound and not plain
                        else f"{whose(bag)} holds {plain:,} of {item} that can be given, not {count:,}"
                    )
                party.add(Slot(item, bag), -count)
                party.add(Slot(item, receiver), count)
            givers = listed([who(bag) for bag in dict.fromkeys(bags.values())])
            return ledger.record("give", f"{givers} gave {in_words(counts)} to {receiver or 'the party'}")

    def break_down(self, pieces: Pieces, *, crafter: str | None = None, token: str | None = None) -> Done:
        """The crafter's own pieces go first. The parts go into the bag that the piece came out of."""
        with self._file.acting(token) as ledger:
            party = Party(ledger)
            crafter = party.crafter(crafter)
            counts = counted_pieces(pieces, party.book)
            for item, count in counts.items():
                if not (parts := party.book.items[item].parts):
                    raise Refused(f"the book does not say what {item} breaks into")
                if crafter is None and party.crafters:
                    _holder(party, item, None)
                bench = Bench(party.book, party.holdings(item), crafter)
                if count > bench.usable[item]:
                    raise Refused(_why_not_broken(party, item, count, bench.usable[item], crafter))
                for bag, taken in bench.draw(item, count):
                    party.add(Slot.of(bag), -taken)
                    for part in parts:
                        party.add(Slot(part.item, bag.owner), part.count * taken)
            return ledger.record("break", f"{who(crafter)} broke down {in_words(counts)}", crafter=crafter)


def counted_pieces(pieces: Pieces, book: Book) -> Counter[str]:
    """By the book's spelling of each name."""
    if isinstance(pieces, Mapping):
        pairs = list(pieces.items())
    else:
        from craftwise.files.alchemy import read_pieces

        pairs = list(read_pieces(pieces, book).items())
    if not pairs or not all(1 <= count <= MAX_COUNT for _, count in pairs):
        raise BadInput(f"name at least one piece, with a count from 1 to {MAX_COUNT:,}")
    counts: Counter[str] = Counter()
    for typed, count in pairs:
        counts[book.item_named(typed)] += count
    return counts


def in_words(counts: Mapping[str, int]) -> str:
    """For the journal's one line; the entry's changes have every piece."""
    named = [times(name, count) for name, count in counts.items()]
    if len(named) > MOST_NAMED:
        return f"{sum(counts.values()):,} pieces of {len(named):,} items"
    return listed(named) or "nothing"


def _holder(party: Party, item: str, typed: str | None, other_than: Iterable[str | None] = ()) -> str | None:
    """The bag that was named, or else the only one that holds `item`."""
    if typed:
        return party.bag(typed)
    owners = {each.owner for each in party.holdings(item) if each.count} - set(other_than)
    if len(owners) > 1 and len(party.crafters) > 1:
        bags = listed(sorted(map(whose, owners)))
        raise BadInput(f"{item} is in {bags}", tip="say whose with --crafter")
    return owners.pop() if len(owners) == 1 else party.crafter(None)


def _why_not_broken(party: Party, item: str, count: int, usable: int, crafter: str | None) -> str:
    bags = [each for each in party.holdings(item) if each.count]
    if not bags:
        return f"nobody holds any {item}"
    reasons = [f"{usable:,} of {item} can be broken, not {count:,}"]
    for bag in bags:
        if bag.soulbound and bag.owner != crafter:
            reasons.append(f"{bag.owner}'s is Soulbound, so only {bag.owner} can break it")
        elif bag.keep:
            reasons.append(f"{whose(bag.owner)} keeps {bag.keep:,}")
    return "; ".join(reasons)
