"""The bench: the book, the party's stock, and who is crafting with which feats, portents and rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from craftwise import names
from craftwise.alchemy.items import (
    MAX_CAPACITY,
    MAX_COUNT,
    MAX_VALUE,
    NO_VALUES,
    Book,
    Formula,
    Recipe,
    Shop,
    Values,
)
from craftwise.alchemy.portents import Portent, hand, portents
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput, Refused
from craftwise.house_rules import HouseRules
from craftwise.model import Frozen, Name


class AlchemyRules(HouseRules):
    lunar_only_445: bool = Field(default=False, description="Only 4 4 5 is Lunar, not 1 6 6 or 3 5 5.")
    reroll_together: bool = Field(
        default=False, description="Under a full moon the dice are rerolled all together, not one by one."
    )
    incense_item: str = Field(
        default="Heartwood Incense",
        max_length=names.MAX_NAME,
        description="The item that a roll with incense burns, if the book has it. Blank makes incense free.",
    )


class Bag(Frozen):
    """A crafter's bag or, with no owner, the party's. Soulbound pieces lie apart from the others."""

    owner: str | None = None
    soulbound: bool = False


Keep = int | Literal["all"]


def both_keeps(one: Keep, other: Keep) -> Keep:
    """What is kept of two piles that become one."""
    return "all" if one == "all" or other == "all" else min(one + other, MAX_COUNT)


class Holding(Frozen):
    """Pieces of one item in one bag. With no owner they are the party's, and anyone's own to use."""

    item: Name
    count: int = Field(ge=0, le=MAX_COUNT)
    owner: Name | None = None
    keep: Annotated[int, Field(ge=0, le=MAX_COUNT)] | Literal["all"] = 0
    soulbound: bool = False

    @property
    def free(self) -> int:
        """How many are not kept."""
        return 0 if self.keep == "all" else max(0, self.count - self.keep)

    @property
    def bag(self) -> Bag:
        return Bag(owner=self.owner, soulbound=self.soulbound)


class Loan(Frozen):
    material: str
    owner: str
    count: int


class Offer(NamedTuple):
    """A recipe of the book's or, with a shop's name, a trade."""

    recipe: Recipe
    shop: str | None = None

    def __hash__(self) -> int:
        """Hashing a whole model is slow, and `can` does it thousands of times."""
        return hash(
            (self.recipe.products[0].item, self.shop, *[part.item for part in self.recipe.ingredients])
        )


@dataclass(frozen=True)
class Feats:
    """All of a crafter's feats, added up: a bonus to each element, and slots that only take that element."""

    adds: Values = NO_VALUES
    slots: Values = NO_VALUES
    capacity: int = 0
    """Slots that take any piece. Like the others, Three of a Kind does not double them."""

    @classmethod
    def read(cls, typed: Iterable[str], book: Book) -> Feats:
        adds, slots, capacity = [0] * 5, [0] * 5, 0
        for feat in typed:
            found = re.fullmatch(r"\+? ?([0-9]{1,9}) (capacity for )?(.+)", names.tidy(feat), re.IGNORECASE)
            if not found:
                ways = '"+1 {0}", "+1 Capacity" or "+1 Capacity for {0}"'.format(book.elements[0])
                raise BadInput(f'a feat is written {ways}, not "{feat}"')
            if not found[2] and names.key(found[3]) == "capacity":
                capacity += int(found[1])
            else:
                (slots if found[2] else adds)[book.element_named(found[3])] += int(found[1])
        if max(adds) > MAX_VALUE or sum(slots) + capacity > MAX_CAPACITY:
            raise BadInput(f"feats can add at most {MAX_VALUE:,} to an element, and {MAX_CAPACITY} slots")
        return cls(tuple(adds), tuple(slots), capacity)  # type: ignore[arg-type]

    def in_words(self, book: Book) -> list[str]:
        """As `read` takes them."""
        amounts = [
            *zip(self.adds, book.elements, strict=True),
            *zip(self.slots, (f"Capacity for {element}" for element in book.elements), strict=True),
            (self.capacity, "Capacity"),
        ]
        return [f"+{amount} {what}" for amount, what in amounts if amount]


@dataclass(frozen=True)
class Bench:
    """All that an alchemy question is asked of. Every name in it is spelt as the book spells it."""

    book: Book
    stock: tuple[Holding, ...]
    crafter: str | None = None
    feats: Feats = field(default_factory=Feats)
    house_rules: AlchemyRules = field(default_factory=AlchemyRules)
    saved: Mapping[str, Hand] = field(default_factory=dict)
    """The dice that wait for this crafter, by formula."""
    known: frozenset[str] | None = None
    """The items whose formulas and recipes this crafter has learnt, where they must be learnt."""
    shops: tuple[Shop, ...] = ()
    """Those that are open. Add them through `with_shops`."""

    def __post_init__(self) -> None:
        self.book.costs  # noqa: B018 (refuses a cycle of parts)
        saved = {self.book.find(name) or name: hand(dice) for name, dice in self.saved.items()}
        object.__setattr__(self, "saved", saved)

    def with_shops(self, shops: Iterable[Shop]) -> Bench:
        """With these shops open too, and a book that has every name in their trades."""
        shops = list(shops)
        book = self.book.with_names(
            name for shop in shops for trade in shop.trades for name in trade.mentions
        )
        spelt = (Shop(name=shop.name, trades=tuple(map(book.spelt, shop.trades))) for shop in shops)
        return replace(self, book=book, shops=(*self.shops, *spelt))

    def borrowing_only(self, loans: Iterable[Loan] | None) -> Bench:
        """With no more of the others' pieces than a sure plan's `loans`. A gamble's are None: no limit."""
        if loans is None or self.crafter is None:
            return self
        lent = {(loan.material, loan.owner): loan.count for loan in loans}
        stock = (
            each.model_copy(update={"count": min(each.free, lent.get((each.item, each.owner), 0)), "keep": 0})
            if each.owner and not self.is_own(each.owner)
            else each
            for each in self.stock
        )
        return replace(self, stock=tuple(stock))

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """Those that the crafter knows."""
        every = self.book.formulas
        return every if self.known is None else {name: every[name] for name in every if name in self.known}

    @cached_property
    def recipes(self) -> dict[Offer, int | None]:
        """The recipes that the crafter knows and the trades on offer, each with its limit if it has one."""
        offers: dict[Offer, int | None] = {
            Offer(recipe): None
            for recipe in self.book.recipes
            if self.book.allows(recipe) and (self.known is None or recipe.product in self.known)
        }
        for shop in sorted(self.shops, key=lambda shop: shop.name):
            for trade in sorted(filter(self.book.allows, shop.trades), key=Recipe.place):
                offer = Offer(trade.terms, shop.name)
                before = offers.get(offer, 0)
                offers[offer] = None if before is None or trade.limit is None else before + trade.limit
        return offers

    def is_not_learnt(self, item: str) -> bool:
        return self.known is not None and item not in self.known and item in self.book.learnable

    def formula_named(self, typed: str) -> str:
        name = self.book.formula_named(typed)
        if name not in self.formulas:
            raise Refused(f'{self.crafter or "The party"} has not learnt the formula for "{name}"')
        return name

    @property
    def incense(self) -> str | None:
        """What a fourth die burns. Incense is free where the book has no such item."""
        return self.book.find(self.house_rules.incense_item)

    def portents(self, dice: Hand) -> tuple[Portent, ...]:
        """Every category that the dice allow at this table. Nothing else reads the dice."""
        return portents(dice, self.house_rules.lunar_only_445)

    def wanted(self, dice: Hand, category: str | None = None) -> list[Portent]:
        """The category that was asked for, if the dice allow it, or else all that may be taken unasked.

        Lunar never is: it costs more than the Thirteen that always comes with it.
        """
        allowed = self.portents(dice)
        return [each for each in allowed if (each.category == category if category else not each.soulbound)]

    def is_own(self, owner: str | None) -> bool:
        """Whether this owner's pieces need no borrowing."""
        return self.crafter is None or owner in (None, self.crafter)

    @cached_property
    def holdings(self) -> dict[str, list[Holding]]:
        """What may be drawn on, by item: the crafter's bag, the party's, then the others' by name."""
        bags: dict[str, list[Holding]] = {}
        for holding in sorted(
            self.stock, key=lambda each: (each.owner != self.crafter, each.owner or "", each.soulbound)
        ):
            if holding.free and not (holding.soulbound and holding.owner != self.crafter):
                bags.setdefault(holding.item, []).append(holding)
        return bags

    @cached_property
    def usable(self) -> Counter[str]:
        """How many pieces of each item an answer may touch."""
        return Counter({item: sum(bag.free for bag in bags) for item, bags in self.holdings.items()})

    @cached_property
    def own(self) -> Counter[str]:
        """How many of the usable pieces need no borrowing."""
        return Counter(
            {
                item: sum(bag.free for bag in bags if self.is_own(bag.owner))
                for item, bags in self.holdings.items()
            }
        )
