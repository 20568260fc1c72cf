"""A campaign's shops, and trading with them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import Field

from craftwise import names
from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.items import MAX_COUNT, Book, Recipe
from craftwise.alchemy.moves import Playthrough, Step, actions_of, within_the_limit
from craftwise.alchemy.recipes.direct import cheapest_move, lacking
from craftwise.api.acting import PartyAction, acting
from craftwise.api.campaign import CampaignPart
from craftwise.api.requests import Action, File, Words, counted, takes
from craftwise.campaign import books, shops
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.moves import make_moves
from craftwise.campaign.party import Party
from craftwise.campaign.seen import Seen
from craftwise.campaign.wording import did, in_words
from craftwise.errors import BadInput, Refused, about
from craftwise.model import Frozen, Name
from craftwise.report import listed, times

MAX_SHOPS = 100


class AddShop(Action):
    file: File
    name: Name | None = None
    """With none, the shop is named after its file."""
    closed: bool = False
    replace: bool = False
    """Restock the shop of this name, which stays open or closed unless `closed` is given."""
    columns: Words = ()


class OneShop(Action):
    name: str


class Trade(PartyAction):
    get: str | None = None
    """What is wanted, such as "Pearl x2". Where it comes in bundles, it is rounded up."""
    pay: str | None = None
    """What to pay with. With nothing to `get`, it is what to sell: "Wolf Pelt x3"."""
    shop: str | None = None
    crafter: str | None = None
    terms: str | None = None
    """In place of `get` and `pay`: the `terms` of a listed trade, to be made so many `times`."""
    times: Annotated[int, Field(ge=1, le=MAX_COUNT)] = 1
    preview: bool = False


class ListedTrade(Frozen):
    gives: dict[str, int]
    takes: dict[str, int]
    tools: tuple[str, ...]
    left: int | None
    """How many more times the shop will make it, if it has a limit."""
    affordable: bool
    terms: str


class ListedShop(Frozen):
    name: str
    open: bool
    trades: tuple[ListedTrade, ...]


class ShopList(Frozen):
    shops: tuple[ListedShop, ...]


class Traded(Done):
    shop: str
    seen: Seen = Field(exclude=True)
    """Of a preview: hand it back as `seen`, so that just these pieces change hands."""


class Shops(CampaignPart):
    def list(self, name: str | None = None, crafter: str | None = None) -> ShopList:
        """Every shop or just one, each with its trades, and whether the crafter could pay for them."""
        with self._file.reading() as ledger:
            party, only = Party(ledger), name and _named(ledger, name)
            bench = replace(party.bench(party.crafter(crafter)), shops=())
            seen = [
                (shop, is_open) for shop, is_open in shops.shops_seen(ledger) if only in (None, shop.name)
            ]
        bench = bench.with_shops(shop for shop, _ in seen)
        trades: dict[str | None, list[ListedTrade]] = {}
        for offer, left in bench.recipes.items():
            if offer.shop:
                trades.setdefault(offer.shop, []).append(_listed(bench, offer, left))
        return ShopList(
            shops=tuple(
                ListedShop(name=shop.name, open=is_open, trades=tuple(trades.get(shop.name, ())))
                for shop, is_open in seen
            )
        )

    @takes(AddShop)
    def add(self, request: AddShop) -> Done:
        """A shop from a file of trades or a price list. It is open unless it is added `closed`."""
        from craftwise.files.shops import read_shops

        with self._file.reading(request.token) as ledger:
            book = books.stored_book(ledger)
        with about("file"):
            (shop,), account = read_shops([request.file], book, columns=request.columns)
        with self._file.acting(request.token) as ledger, about("name"):
            name, rows = request.name or shop.name, ledger.rows("shops")
            old = next((row for row in rows if names.key(row["name"]) == names.key(name)), None)
            if old and not request.replace:
                tip = "give --replace to restock it, or another --name"
                raise Refused(f'there is a shop called "{old["name"]}" already', tip=tip)
            if not old and len(rows) >= MAX_SHOPS:
                raise Refused(f"a campaign can have at most {MAX_SHOPS} shops")
            name, is_open = old["name"] if old else name, not request.closed and bool(not old or old["open"])
            trades = (trade.spelt(lambda each: books.spelling(ledger, each) or each) for trade in shop.trades)
            shops.write_shop(ledger, name, trades, is_open=is_open)
            if not ledger.reversal:
                return Done(entry=None, notes=(f"{name} has just these trades already.",))
            text = f"Restocked {name}" if old else f"Added the shop {name}{'' if is_open else ', closed'}"
            return ledger.record("shop", text, notes=account)

    @takes(OneShop)
    def open(self, request: OneShop) -> Done:
        """Plans then count on its trades."""
        return self._set_open(request, True)

    @takes(OneShop)
    def close(self, request: OneShop) -> Done:
        """It keeps what it has left, for when the party comes back."""
        return self._set_open(request, False)

    def _set_open(self, request: OneShop, is_open: bool) -> Done:
        with self._file.acting(request.token) as ledger:
            name = _named(ledger, request.name)
            ledger.put("shops", dict(ledger.row("shops", name) or {}, open=is_open))
            if not ledger.reversal:
                return Done(entry=None, notes=(f"{name} is {'open' if is_open else 'closed'} already.",))
            return ledger.record("shop", f"{'Opened' if is_open else 'Closed'} {name}")

    @takes(OneShop)
    def remove(self, request: OneShop) -> Done:
        with self._file.acting(request.token) as ledger:
            ledger.delete("shops", name := _named(ledger, request.name))
            return ledger.record("shop", f"Removed the shop {name}")

    @takes(Trade)
    def trade(self, request: Trade) -> Traded:
        """Of the open shops' trades that take the same things, it makes the cheapest."""
        with acting(self._file, request) as party:
            ledger, bench = party.ledger, party.bench(party.actor(request.crafter))
            position = ledger.position()
            if party.since.has_no_pieces:
                party.since.rely_on_the_rules(bench.crafter)
            wanted = _wanted(party, bench, request)
            party.since.concerns(
                *(name for offer in wanted for name in (offer.shop or "", *offer.recipe.mentions))
            )
            shop, steps = _cheapest(bench, wanted, request.pay and _pieces(request.pay, "pay", bench.book)[0])
            made = make_moves(party, bench, actions_of(bench, steps))
            paid = sum((step.all_consumed for step in made.steps), Counter[str]())
            got = sum((step.all_given for step in made.steps), Counter[str]())
            text = did(bench.crafter, f"traded {in_words(paid)} for {in_words(got)} at {shop}")
            if request.preview:
                loans = (f"{each.owner} lends {times(each.material, each.count)}." for each in made.loans)
                done = Done(entry=None, changes=ledger.changes(), notes=tuple(loans))
                ledger.db.rollback()
            else:
                done = made.record("trade", text)
            return Traded(**dict(done), shop=shop, seen=Seen.of(position, made.changes))


def _named(ledger: Ledger, typed: str, field: str = "name") -> str:
    with about(field):
        if not (known := [row["name"] for row in ledger.rows("shops")]):
            raise BadInput("this campaign has no shops", tip="add one with: craftwise shop add FILE")
        return names.choose("shop", typed, known)


def _listed(bench: Bench, offer: Offer, left: int | None) -> ListedTrade:
    trade = offer.recipe
    return ListedTrade(
        gives=trade.gives,
        takes=trade.takes,
        tools=trade.tools,
        left=left,
        affordable=cheapest_move(bench, offer, bench.usable) is not None,
        terms=_terms(trade),
    )


def _terms(trade: Recipe) -> str:
    sides = (" + ".join(times(*each) for each in side.items()) for side in (trade.takes, trade.gives))
    text = " → ".join(side or "nothing" for side in sides)
    return f"{text}, with {listed(trade.tools)}" if trade.tools else text


def _wanted(party: Party, bench: Bench, request: Trade) -> dict[Offer, int]:
    """The trades that the request could mean, each with how many times it would be made."""
    party.since.concerns(request.shop or "")
    shop = _named(party.ledger, request.shop, "shop") if request.shop and party.ledger.rows("shops") else None
    if not bench.shops or (shop and shop not in (each.name for each in bench.shops)):
        tip = (
            "open one with: craftwise shop open NAME"
            if party.ledger.rows("shops")
            else "see craftwise shop add"
        )
        raise OutOfDate(f"{shop} is closed" if shop else "no shop is open", tip=tip)
    offers = [offer for offer in bench.recipes if offer.shop and shop in (None, offer.shop)]
    if request.terms:
        if not (offers := [offer for offer in offers if _terms(offer.recipe) == request.terms]):
            raise OutOfDate("that trade is no longer on offer")
        return dict.fromkeys(offers, request.times)
    if not (request.get or request.pay):
        raise BadInput(
            "name what to get, or what to pay with", "get", tip="see the trades with: craftwise shop"
        )
    wanted, nobody = {}, f"{shop} has no" if shop else "no open shop has a"
    if request.pay:
        item, count = _pieces(request.pay, "pay", bench.book)
        each_takes = {offer: _taken(bench.book, offer.recipe, item) for offer in offers}
        if not (offers := [offer for offer in offers if each_takes[offer]]):
            raise Refused(f"{nobody} trade that takes {item}")
        if request.get and count > 1:
            raise BadInput("give a count for what to get or for what to pay with, not both")
        wanted = {offer: max(1, count // each_takes[offer]) for offer in offers}
        if count > 1 and not (wanted := {e: n for e, n in wanted.items() if n * each_takes[e] == count}):
            raise Refused(f"{item} is taken {min(each_takes[offer] for offer in offers):,} at a time")
    if request.get:
        item, count = _pieces(request.get, "get", bench.book)
        wanted = {
            offer: -(-count // offer.recipe.gives[item]) for offer in offers if item in offer.recipe.gives
        }
        if not wanted:
            raise Refused(f"{nobody} trade that gives {item}{f' for {request.pay}' if request.pay else ''}")
    return wanted


def _pieces(typed: str, field: str, book: Book) -> tuple[str, int]:
    with about(field):
        if group := book.find_group(typed):
            return group, 1
        return counted([typed], book).popitem()


def _taken(book: Book, trade: Recipe, item: str) -> int:
    return sum(count for name, count in trade.takes.items() if item == name or item in book.members(name))


def _cheapest(bench: Bench, wanted: Mapping[Offer, int], pay: str | None) -> tuple[str, list[Step]]:
    """Trades that take or give different things are the player's to choose between."""
    possible, refusals = {}, []
    for offer, count in wanted.items():
        try:
            possible[offer] = _steps(bench, offer, count, pay)
        except Refused as refusal:
            refusals.append(refusal)
    if not possible:
        raise refusals[0]
    if len({(*offer.recipe.takes, "", *offer.recipe.gives) for offer in possible}) > 1:
        ways = listed([f"{_terms(offer.recipe)} at {offer.shop}" for offer in list(possible)[:5]], "or")
        raise Refused(
            f"this could be {ways}", tip="name both what to get and what to --pay with, or the --shop"
        )

    def paid_then_got(offer: Offer) -> tuple[int, int]:
        paid = sum(bench.book.cost_of(step.all_consumed) for step in possible[offer])
        return paid, -sum(offer.recipe.gives.values()) * wanted[offer]

    best = min(possible, key=paid_then_got)
    return best.shop or "", possible[best]


def _steps(bench: Bench, offer: Offer, count: int, pay: str | None) -> list[Step]:
    """Where it takes a group, the cheapest members serve in turn, unless one of them is named to `pay`."""
    within_the_limit(bench, offer, count)
    groups = [members for members in map(bench.book.members, offer.recipe.takes) if pay in members]
    others = {name for members in groups for name in members if name != pay}
    played = Playthrough(bench, hand={name: n for name, n in bench.usable.items() if name not in others})
    while count:
        if not (move := cheapest_move(bench, offer, played.hand)):
            short = lacking(bench, offer, played.hand, count)
            what = in_words(short) if short else "pieces for it"
            raise Refused(f"{_terms(offer.recipe)}: the party is short of {what}")
        count -= played.make_up_to(move, count).times
    return played.steps
