"""The party within one transaction: who is in it, what they hold and know, and which portents wait."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from typing import Any, NamedTuple

from craftwise import names
from craftwise.alchemy.bench import AlchemyRules, Bench, Feats, Holding
from craftwise.alchemy.items import MAX_COUNT, Book
from craftwise.campaign.books import book_with_loot, stored_book
from craftwise.campaign.ledger import Ledger, Row
from craftwise.campaign.rules import house_rules_for
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput, Refused
from craftwise.report import listed

PARTY = "party"
"""What people type for the bag that belongs to nobody."""


class Slot(NamedTuple):
    """One item in one bag."""

    item: str
    owner: str | None
    soulbound: bool = False

    @classmethod
    def of(cls, holding: Holding) -> "Slot":
        return cls(holding.item, holding.owner, holding.soulbound)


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
    def rerollable(self) -> Hand:
        fresh = self.moon_sets is not None and datetime.now(UTC) < self.moon_sets
        return tuple((Counter(self.dice) - Counter(self.rerolled)).elements()) if fresh else ()


class Party:
    """The book and the crafters are read once; make a new `Party` after changing either."""

    def __init__(self, ledger: Ledger, other_book: Book | None = None) -> None:
        self.ledger = ledger
        self._other_book = other_book

    @cached_property
    def book(self) -> Book:
        return book_with_loot(self.ledger, self._other_book) if self._other_book else stored_book(self.ledger)

    @cached_property
    def crafters(self) -> list[str]:
        return sorted((row["name"] for row in self.ledger.rows("crafters") if row["name"]), key=names.key)

    def crafter(self, typed: str | None) -> str | None:
        """The crafter of that name or, with no name, the only one. None stands for the whole party."""
        if not typed:
            return self.crafters[0] if len(self.crafters) == 1 else None
        if not self.crafters:
            raise BadInput(
                f'this campaign has no crafters, so no "{typed}"', tip="add one with craftwise crafter add"
            )
        return names.choose("crafter", typed, self.crafters)

    def actor(self, typed: str | None) -> str | None:
        """As `crafter`, for what one person must do."""
        if not typed and len(self.crafters) > 1:
            raise BadInput(f"say who acts: {listed(self.crafters, 'or')}", tip="give --crafter")
        return self.crafter(typed)

    def bag(self, typed: str | None) -> str | None:
        """As `crafter`, with "party" for the bag that is nobody's."""
        return None if names.key(typed or "") == PARTY else self.crafter(typed)

    def holdings(self, item: str | None = None) -> tuple[Holding, ...]:
        """All of them, or those of one item."""
        of_item = "SELECT * FROM holdings WHERE item = ? ORDER BY owner, soulbound"
        return tuple(
            Holding(
                item=self.book.item_named(row["item"]) if self._other_book else row["item"],
                count=row["count"],
                owner=row["owner"] or None,
                keep=row["keep"],
                soulbound=row["soulbound"],
            )
            for row in (self.ledger.db.execute(of_item, (item,)) if item else self.ledger.rows("holdings"))
        )

    def held(self, slot: Slot) -> tuple[int, int]:
        """A slot's count, and how many of those are to be kept."""
        row = self.ledger.row("holdings", slot.item, slot.owner or "", slot.soulbound)
        return (row["count"], row["keep"]) if row else (0, 0)

    def hold(self, slot: Slot, count: int, keep: int) -> None:
        if max(count, keep) > MAX_COUNT:
            raise Refused(f'a bag holds at most {MAX_COUNT:,} of "{slot.item}"')
        key = {"item": slot.item, "owner": slot.owner or "", "soulbound": slot.soulbound}
        row = {**key, "count": count, "keep": keep} if count or keep else None
        self.ledger.replace("holdings", list(key.values()), row)

    def add(self, slot: Slot, count: int) -> None:
        held, keep = self.held(slot)
        self.hold(slot, held + count, keep)

    def feats(self, crafter: str | None, more: Iterable[str] = ()) -> Feats:
        """The crafter's feats, with any `more` added."""
        row = self.ledger.row("crafters", crafter or "")
        own = Feats(tuple(json.loads(row["adds"])), tuple(json.loads(row["slots"]))) if row else Feats()
        return Feats.read([*feats_in_words(own, self.book), *more], self.book) if more else own

    def set_feats(self, crafter: str | None, feats: Feats) -> None:
        row = {"name": crafter or "", "adds": json.dumps(feats.adds), "slots": json.dumps(feats.slots)}
        self.ledger.put("crafters", row)

    def known(self, crafter: str | None) -> frozenset[str] | None:
        """Where formulas must be learnt: the crafter's, or those of anyone in the party."""
        if not self.ledger.setting("must_learn"):
            return None
        learnt = (row["formula"] for row in self.ledger.rows("learnt") if _is_for(row["crafter"], crafter))
        return frozenset(name for name in map(self.book.find, learnt) if name and name in self.book.formulas)

    def waiting(self, crafter: str | None) -> dict[str, list[Saved]]:
        """Each formula's portents, next first. Undo can leave more than one.

        Dice from before anyone was named bind whoever crafts next, and with nobody named all dice bind the
        party, so that adding or taking back a crafter frees nobody from a portent.
        """
        queues: dict[str, list[Saved]] = {}
        for saved in map(Saved.of, self.ledger.rows("portents")):
            binds = _is_for(saved.crafter, crafter) if crafter or not self.crafters else not saved.crafter
            if binds:
                queues.setdefault(self.book.find(saved.formula) or saved.formula, []).append(saved)
        return queues

    def portent(self, crafter: str | None, formula: str) -> Saved | None:
        return next(iter(self.waiting(crafter).get(formula, ())), None)

    def bench(
        self, crafter: str | None, feats: Iterable[str] = (), house_rules: Mapping[str, object] | None = None
    ) -> Bench:
        rules = house_rules_for(self.ledger, AlchemyRules) | dict(house_rules or {})
        waiting = self.waiting(crafter)
        return Bench(
            self.book,
            self.holdings(),
            crafter,
            self.feats(crafter, feats),
            AlchemyRules().under(rules) if rules else AlchemyRules(),
            {formula: queue[0].dice for formula, queue in waiting.items() if formula in self.book.formulas},
            self.known(crafter),
        )

    def has_personal_state(self) -> bool:
        return bool(self.crafters) and (
            any(row["crafter"] for row in self.ledger.rows("portents"))
            or any(row["soulbound"] for row in self.ledger.rows("holdings"))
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
        unowned = [Slot.of(each) for each in self.holdings() if each.soulbound and not each.owner]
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
        for slot in unowned:
            (count, keep), (own, own_keep) = self.held(slot), self.held(slot._replace(owner=heir))
            self.hold(slot, 0, 0)
            self.hold(slot._replace(owner=heir), own + count, own_keep + keep)
        self.set_feats(heir, self.feats(heir, feats_in_words(feats, self.book)))
        self.ledger.delete("crafters", "")
        return [f"The feats and Soulbound pieces that had no owner are now {heir}'s."]


def who(crafter: str | None) -> str:
    """The subject of a sentence in the journal."""
    return crafter or "The party"


def whose(owner: str | None) -> str:
    return f"{owner or 'the party'}'s bag"


def _is_for(stored: str | None, crafter: str | None) -> bool:
    return not stored or not crafter or names.key(stored) == names.key(crafter)


def feats_in_words(feats: Feats, book: Book) -> list[str]:
    return [
        f"+{amount} {kind}{element}"
        for kind, amounts in (("", feats.adds), ("Capacity for ", feats.slots))
        for amount, element in zip(amounts, book.elements, strict=True)
        if amount
    ]
