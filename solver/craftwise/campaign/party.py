"""The party within one transaction: who is in it, what they hold and know, and which portents wait."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from craftwise import names
from craftwise.alchemy.bench import AlchemyRules, Bench, Feats, Holding, Keep, both_keeps
from craftwise.alchemy.items import MAX_COUNT, Book, Values
from craftwise.alchemy.view import in_play
from craftwise.campaign.books import book_with_loot, stored_book
from craftwise.campaign.ledger import Ledger, Row
from craftwise.campaign.rules import house_rules_for
from craftwise.campaign.seen import Since
from craftwise.campaign.shops import open_shops
from craftwise.campaign.wording import piece_name, whose
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput, Refused, Unknown, about
from craftwise.report import listed

Found = TypeVar("Found")
PARTY = "party"
"""What people type for the bag that belongs to nobody."""


class Pile(NamedTuple):
    """The pieces of one item in one bag. Soulbound ones are a pile of their own."""

    item: str
    owner: str | None
    soulbound: bool = False

    @classmethod
    def of(cls, holding: Holding) -> "Pile":
        return cls(holding.item, holding.owner, holding.soulbound)

    @property
    def key(self) -> tuple[str, str, bool]:
        """Of its row."""
        return self.item, self.owner or "", self.soulbound

    @property
    def name(self) -> str:
        return piece_name(self.item, self.soulbound)


@dataclass(frozen=True)
class Saved:
    """A portent that waits. `moon_sets` is when its full moon's rerolls lapse, if it has any."""

    id: int
    crafter: str | None
    formula: str
    dice: Hand
    throws: int = 0
    """How often Craftwise threw dice for it; 0 if they were all typed."""
    rerolled: Hand = ()
    moon_sets: datetime | None = None

    @classmethod
    def of(cls, row: Any) -> "Saved":
        dice, rerolled = tuple(json.loads(row["dice"])), tuple(json.loads(row["rerolled"]))
        moon_sets = datetime.fromisoformat(row["moon_sets"]) if row["moon_sets"] else None
        return cls(
            row["id"], row["crafter"] or None, row["formula"], dice, row["throws"], rerolled, moon_sets
        )

    def as_row(self) -> Row:
        return {
            "id": self.id,
            "crafter": self.crafter or "",
            "formula": self.formula,
            "dice": json.dumps(self.dice),
            "throws": self.throws,
            "rerolled": json.dumps(self.rerolled),
            "moon_sets": self.moon_sets.isoformat() if self.moon_sets else None,
        }

    @property
    def typed(self) -> bool:
        return not self.throws

    @property
    def rerollable(self) -> Hand:
        fresh = self.moon_sets is not None and datetime.now(UTC) < self.moon_sets
        return tuple((Counter(self.dice) - Counter(self.rerolled)).elements()) if fresh else ()


class Party:
    """The book is read once: after changing it, call `read_again`."""

    def __init__(
        self,
        ledger: Ledger,
        other_book: Book | None = None,
        *,
        since: Since | None = None,
        only: Sequence[str] | None = None,
    ) -> None:
        """With `only` some typed lines, its book may lack any item that they do not name."""
        self.ledger, self.since = ledger, since or Since(ledger)
        self._other_book, self.only = other_book, only

    @cached_property
    def book(self) -> Book:
        if self._other_book:
            return book_with_loot(self.ledger, self._other_book)
        return stored_book(self.ledger, only=self.only)

    def read_again(self) -> None:
        self.__dict__.pop("book", None)

    def names_like(self, typed: Iterable[str]) -> list[str]:
        """A few of the nearest names that came with loot, to add to `only`, as one may have been meant."""
        query = "SELECT key FROM items WHERE source = 'stock' UNION ALL SELECT key FROM holdings"
        if not (known := [key for (key,) in self.ledger.db.execute(query)]):
            return []
        from rapidfuzz import fuzz, process

        return [
            near[0] for name in typed for near in process.extract(names.key(name), known, scorer=fuzz.ratio)
        ]

    def looking_up(self, find: Callable[[Book], Found]) -> Found:
        """An unknown name is looked for again in the whole book, which may have the one that was meant."""
        try:
            return find(self.book)
        except Unknown:
            if self.only is None:
                raise
        return find(stored_book(self.ledger))

    @cached_property
    def crafters(self) -> list[str]:
        return sorted((row["name"] for row in self.ledger.rows("crafters") if row["name"]), key=names.key)

    def crafter(self, typed: str | None, field: str = "crafter") -> str | None:
        """The crafter of that name or, with no name, the only one. None stands for the whole party."""
        if not typed:
            return self.crafters[0] if len(self.crafters) == 1 else None
        with about(field):
            if not self.crafters:
                tip = "add one with craftwise crafter add"
                raise BadInput(f'this campaign has no crafters, so no "{typed}"', tip=tip)
            return names.choose("crafter", typed, self.crafters)

    def actor(self, typed: str | None, field: str = "crafter") -> str | None:
        """As `crafter`, for what one person must do."""
        if not typed and len(self.crafters) > 1:
            raise BadInput(f"say who acts: {listed(self.crafters, 'or')}", field, tip="give --crafter")
        return self.crafter(typed, field)

    def bag(self, typed: str | None, field: str = "owner") -> str | None:
        """As `crafter`, with "party" for the bag that is nobody's."""
        return None if names.key(typed or "") == PARTY else self.crafter(typed, field)

    def holdings(self, item: str | None = None) -> tuple[Holding, ...]:
        """All of them, or those of one item."""
        return self._holdings("WHERE item = ?", item) if item else self._holdings()

    def _holdings(self, where: str = "", *values: object) -> tuple[Holding, ...]:
        rows = self.ledger.db.execute(
            f"SELECT * FROM holdings {where} ORDER BY item, owner, soulbound", values
        )
        return tuple(map(self._holding, rows))

    def _holding(self, row: Any) -> Holding:
        item = self.book.item_named(row["item"]) if self._other_book else row["item"]
        owner = row["owner"] or None
        return Holding(
            item=item, count=row["count"], owner=owner, keep=row["keep"], soulbound=row["soulbound"]
        )

    def in_bag(self, owner: str | None) -> tuple[Holding, ...]:
        return self._holdings("WHERE owner = ?", owner or "")

    def own(self, item: str, crafter: str | None) -> list[Holding]:
        """What a crafter need not borrow, in the order in which it is spent: their own, then the party's."""
        held = [each for each in self.holdings(item) if each.count and each.owner in (crafter, None)]
        return sorted(held, key=lambda each: each.owner is None)

    def held(self, pile: Pile) -> tuple[int, Keep]:
        """A pile's count, and how many of those are to be kept."""
        row = self.ledger.row("holdings", *pile.key)
        return (row["count"], row["keep"]) if row else (0, 0)

    def hold(self, pile: Pile, count: int, keep: Keep, *, lasting: bool = False) -> None:
        """Undo does not know of a `lasting` change."""
        if count > MAX_COUNT:
            raise Refused(f'a bag holds at most {MAX_COUNT:,} of "{pile.item}"')
        row = dict(zip(("item", "owner", "soulbound"), pile.key, strict=True), count=count, keep=keep)
        self.ledger.replace("holdings", pile.key, row if count or keep else None, lasting=lasting)

    def add(self, pile: Pile, count: int, keep: Keep = 0) -> None:
        """So many more pieces, or fewer, and so many more to be kept."""
        held, kept = self.held(pile)
        self.hold(pile, held + count, both_keeps(kept, keep))

    def rely_on(self, pile: Pile) -> None:
        """Refuse, unless the pile's count and Keep are those that the player saw."""
        self.since.rely_on(f"{pile.name} in {whose(pile.owner)}", "holdings", *pile.key)

    def as_seen(self, holdings: Iterable[Holding]) -> tuple[Holding, ...]:
        """Without the pieces that have come, or have been freed, since the player looked."""
        if not (rows_then := self.since.rows_then("holdings")):
            return tuple(holdings)
        seen = []
        for now in holdings:
            if (key := Pile.of(now).key) in rows_then:
                free_then = self._free(rows_then[key])
                now = now.model_copy(update={"count": now.count - max(0, now.free - free_then)})
            seen.append(now)
        return tuple(seen)

    def holdings_then(self, item: str) -> tuple[Holding, ...]:
        """The item's piles, as the player saw them."""
        now = {Pile.of(each).key: each for each in self.holdings(item)}
        then = {key: row and self._holding(row) for key, row in self.since.rows_then("holdings").items()}
        return tuple(each for each in (now | then).values() if each and each.item == item)

    def more_since(self, counts: Callable[[str | None], bool]) -> Counter[str]:
        """How many more pieces are free than when the player looked, with each owner who `counts`."""
        more: Counter[str] = Counter()
        for (item, owner, bound), then in sorted(self.since.rows_then("holdings").items()):
            if counts(owner or None):
                more[item] += self._free(self.ledger.row("holdings", item, owner, bound)) - self._free(then)
        return more

    def _free(self, row: Row | None) -> int:
        return self._holding(row).free if row else 0

    def feats(self, crafter: str | None, more: Iterable[str] = ()) -> Feats:
        """The crafter's feats, with any `more` added."""
        own = Feats()
        if row := self.ledger.row("crafters", crafter or ""):
            own = Feats(_values(row["adds"]), _values(row["slots"]), int(row["capacity"]))
        with about("feats"):
            return Feats.read([*own.in_words(self.book), *more], self.book) if more else own

    def set_feats(self, crafter: str | None, feats: Feats) -> None:
        figures = {
            "adds": json.dumps(feats.adds),
            "slots": json.dumps(feats.slots),
            "capacity": feats.capacity,
        }
        self.ledger.put("crafters", {"name": crafter or "", **figures})

    def known(self, crafter: str | None) -> frozenset[str] | None:
        """Where formulas and recipes must be learnt: the crafter's, or those of anyone in the party."""
        if not self.ledger.setting("must_learn"):
            return None
        learnt = (row["formula"] for row in self.ledger.rows("learnt") if _is_for(row["crafter"], crafter))
        return frozenset(self.book.learnable).intersection(map(self.book.find, learnt))

    def waiting(self, crafter: str | None) -> dict[str, list[Saved]]:
        """Each formula's portents, next first. Undo can leave more than one.

        Dice from before anyone was named bind whoever crafts next, and with nobody named all dice bind the
        party, so that adding or taking back a crafter frees nobody from a portent.
        """
        queues: dict[str, list[Saved]] = {}
        for saved in map(Saved.of, self.ledger.rows("portents")):
            binds = _is_for(saved.crafter, crafter) if crafter or not self.crafters else not saved.crafter
            if binds and not self.ledger.hides(saved.formula):
                queues.setdefault(self.book.find(saved.formula) or saved.formula, []).append(saved)
        return queues

    def portent(self, crafter: str | None, formula: str) -> Saved | None:
        return next(iter(self.waiting(crafter).get(formula, ())), None)

    def rely_on_the_portents(self, crafter: str | None) -> None:
        """Refuse, if one of the crafter's has been saved, rerolled or used since the player looked."""
        for key, then in self.since.rows_then("portents").items():
            row = then or self.ledger.row("portents", *key)
            if row and _is_for(row["crafter"], crafter) and not self.ledger.hides(row["formula"]):
                self.since.rely_on(f"the portent for {row['formula']}", "portents", *key)

    def use_up(self, saved: Saved) -> None:
        """If undo gives it back, it is no longer fresh."""
        self.ledger.put("portents", replace(saved, moon_sets=None).as_row(), lasting=True)
        self.ledger.delete("portents", saved.id)

    def rules(self, changes: Mapping[str, object] | None = None) -> AlchemyRules:
        rules = house_rules_for(self.ledger, AlchemyRules) | dict(changes or {})
        with about("house_rules"):
            return AlchemyRules().under(rules) if rules else AlchemyRules()

    def bench(
        self, crafter: str | None, feats: Iterable[str] = (), house_rules: Mapping[str, object] | None = None
    ) -> Bench:
        waiting = self.waiting(crafter)
        bench = Bench(
            in_play(self.book),
            self.as_seen(self.holdings()),
            crafter,
            self.feats(crafter, feats),
            self.rules(house_rules),
            {formula: queue[0].dice for formula, queue in waiting.items() if formula in self.book.formulas},
            self.known(crafter),
        )
        return bench.with_shops(shops) if (shops := open_shops(self.ledger)) else bench

    def has_personal_state(self) -> bool:
        return bool(self.crafters) and (
            any(row["crafter"] for row in self.ledger.rows("portents"))
            or bool(self._holdings("WHERE soulbound"))
            or any(self.feats(name) != Feats() for name in self.crafters)
        )

    def enrol(self, newcomers: Iterable[str]) -> list[str]:
        """Add those who are new. The first to be named takes over from the unnamed crafter."""
        enrolled = {PARTY, *map(names.key, self.crafters)}
        new = list({names.key(name): name for name in newcomers if names.key(name) not in enrolled}.values())
        for name in new:
            self.set_feats(name, Feats())
        del self.crafters
        return [f"{name} joins the party." for name in new]

    def bind_unowned(self) -> list[str]:
        """Feats and Soulbound pieces are one person's, so once anyone is named they need a name."""
        unowned = self._holdings("WHERE soulbound AND owner = ''")
        feats = self.feats(None)
        if not self.crafters or (not unowned and feats == Feats()):
            return []
        if len(self.crafters) > 1:
            what = f'the Soulbound "{unowned[0].item}"' if unowned else "the party's feats"
            raise Refused(
                f"it is not clear whose {what} would be. Give Soulbound rows an owner, and name whoever "
                "has been crafting so far first",
                tip="see craftwise crafter add",
            )
        (heir,) = self.crafters
        for each in unowned:
            self.hold(Pile.of(each), 0, 0)
            self.add(Pile(each.item, heir, soulbound=True), each.count, each.keep)
        self.set_feats(heir, self.feats(heir, feats.in_words(self.book)))
        self.ledger.delete("crafters", "")
        return [f"The feats and Soulbound pieces that had no owner are now {heir}'s."]


def _values(stored: str) -> Values:
    first, second, third, fourth, fifth = map(int, json.loads(stored))
    return first, second, third, fourth, fifth


def _is_for(stored: str | None, crafter: str | None) -> bool:
    return not stored or not crafter or names.key(stored) == names.key(crafter)
