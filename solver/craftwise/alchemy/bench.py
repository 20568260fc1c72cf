"""The bench: the book, the party's stock, and who is crafting with which feats, portents and rules."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pydantic import Field

from craftwise import names
from craftwise.alchemy.items import MAX_CAPACITY, MAX_COUNT, MAX_VALUE, NO_VALUES, Book, Formula, Values
from craftwise.alchemy.portents import Portent, portents
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput, Refused
from craftwise.house_rules import HouseRules
from craftwise.model import Frozen, Name


class AlchemyRules(HouseRules):
    lunar_only_445: bool = Field(default=False, description="Only 4 4 5 is Lunar, not 1 6 6 or 3 5 5.")
    reroll_together: bool = Field(
        default=False, description="Under a full moon the dice are rerolled all together, not one by one."
    )


class Holding(Frozen):
    """Pieces of one item in one bag. With no owner they are the party's, and anyone's own to use."""

    item: Name
    count: int = Field(ge=0, le=MAX_COUNT)
    owner: Name | None = None
    keep: int = Field(default=0, ge=0, le=MAX_COUNT)
    soulbound: bool = False


class Loan(Frozen):
    material: str
    owner: str
    count: int


@dataclass(frozen=True)
class Feats:
    """All of a crafter's feats, added up: a bonus to each element, and slots that only take that element."""

    adds: Values = NO_VALUES
    slots: Values = NO_VALUES

    @classmethod
    def read(cls, typed: Iterable[str], book: Book) -> Feats:
        adds, slots = [0] * 5, [0] * 5
        for feat in typed:
            found = re.fullmatch(r"\+? ?([0-9]{1,9}) (capacity for )?(.+)", names.tidy(feat), re.IGNORECASE)
            if not found or names.key(found[3]) == "capacity":
                first = book.elements[0]
                raise BadInput(f'a feat is written "+1 {first}" or "+1 Capacity for {first}", not "{feat}"')
            (slots if found[2] else adds)[book.element_named(found[3])] += int(found[1])
        if max(adds) > MAX_VALUE or sum(slots) > MAX_CAPACITY:
            raise BadInput(f"feats can add at most {MAX_VALUE:,} to an element, and {MAX_CAPACITY} slots")
        return cls(tuple(adds), tuple(slots))  # type: ignore[arg-type]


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
    """The formulas that this crafter has learnt, where formulas must be learnt."""

    def __post_init__(self) -> None:
        self.book.costs  # noqa: B018 (refuses a cycle of parts)

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """Those that the crafter knows."""
        every = self.book.formulas
        return every if self.known is None else {name: every[name] for name in every if name in self.known}

    def formula_named(self, typed: str) -> str:
        name = self.book.formula_named(typed)
        if name not in self.formulas:
            raise Refused(f'{self.crafter or "The party"} has not learnt the formula for "{name}"')
        return name

    def portents(self, dice: Hand) -> tuple[Portent, ...]:
        return portents(dice, self.house_rules.lunar_only_445)

    def _is_own(self, holding: Holding) -> bool:
        return self.crafter is None or holding.owner in (None, self.crafter)

    @cached_property
    def _bags(self) -> dict[str, list[Holding]]:
        """What may be drawn on, by item: the crafter's bag, the party's, then the others' by name."""
        bags: dict[str, list[Holding]] = {}
        for holding in sorted(
            self.stock, key=lambda each: (each.owner != self.crafter, each.owner or "", each.soulbound)
        ):
            if holding.count > holding.keep and not (holding.soulbound and holding.owner != self.crafter):
                bags.setdefault(holding.item, []).append(holding)
        return bags

    @cached_property
    def usable(self) -> Counter[str]:
        """How many pieces of each item an answer may touch."""
        return Counter({item: sum(bag.count - bag.keep for bag in bags) for item, bags in self._bags.items()})

    @cached_property
    def own(self) -> Counter[str]:
        """How many of the usable pieces need no borrowing."""
        return Counter(
            {
                item: sum(bag.count - bag.keep for bag in bags if self._is_own(bag))
                for item, bags in self._bags.items()
            }
        )

    def draw(self, item: str, count: int) -> list[tuple[Holding, int]]:
        """Which bags `count` usable pieces of `item` come out of."""
        drawn = []
        for bag in self._bags.get(item, ()):
            if taken := min(count, bag.count - bag.keep):
                drawn.append((bag, taken))
                count -= taken
        return drawn

    def loans(self, pieces: Mapping[str, int]) -> tuple[Loan, ...]:
        """What the crafter must borrow to have `pieces` in hand."""
        return tuple(
            Loan(material=item, owner=bag.owner, count=taken)
            for item, count in sorted(pieces.items())
            for bag, taken in self.draw(item, count)
            if bag.owner and not self._is_own(bag)
        )
