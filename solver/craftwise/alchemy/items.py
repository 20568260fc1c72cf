"""Items, their formulas and parts, and the book that holds them."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property
from typing import Annotated

from pydantic import Field

from craftwise import names
from craftwise.errors import BadInput
from craftwise.model import Frozen, Name
from craftwise.trees.graph import parts_first

ELEMENTS = ("Wood", "Fire", "Earth", "Metal", "Water")
MAX_VALUE = 1_000_000
MAX_CAPACITY = 100
MAX_COUNT = 1_000_000_000
MAX_COST = 1_000_000_000

TICKS = 10_000
"""Costs are reckoned exactly, in whole ticks: this many make a cost of 1."""

Value = Annotated[int, Field(ge=0, le=MAX_VALUE)]
Values = tuple[Value, Value, Value, Value, Value]
"""One figure for each element, in portent order."""
NO_VALUES: Values = (0, 0, 0, 0, 0)
Cost = int | float


def as_cost(ticks: int) -> Cost:
    return ticks / TICKS if ticks % TICKS else ticks // TICKS


class Formula(Frozen):
    needs: Values
    capacity: int = Field(ge=0, le=MAX_CAPACITY)
    core: Name | None = None


class Part(Frozen):
    item: Name
    count: int = Field(default=1, ge=1, le=MAX_COUNT)


class Item(Frozen):
    """A name with any of: element values, a formula, and the parts that it breaks into."""

    name: Name
    values: Values = NO_VALUES
    formula: Formula | None = None
    parts: tuple[Part, ...] = ()
    cost: Decimal | None = Field(default=None, ge=0, le=MAX_COST)
    """The user's own figure. `Book.costs` has the one that applies."""
    defined: bool = True
    """False for a name that only turns up as a core, a part or something held."""


class Book(Frozen):
    """Everything that has a name. Build one with `Book.of`, which ties cores and parts to their items."""

    elements: tuple[Name, Name, Name, Name, Name] = ELEMENTS
    items: dict[str, Item]
    """By the name as it is shown, in alphabetical order, so that no answer depends on a file's order."""

    @classmethod
    def of(cls, items: Iterable[Item], elements: tuple[str, str, str, str, str] = ELEMENTS) -> Book:
        by_key: dict[str, Item] = {}
        for item in items:
            if by_key.setdefault(names.key(item.name), item) is not item:
                raise BadInput(f'"{item.name}" is defined twice')
        for name in sorted({name for item in by_key.values() for name in _mentions(item)}):
            if names.key(name) not in by_key:
                by_key[names.key(name)] = Item(name=name, defined=False)
        tied = (_tied(by_key[key], by_key) for key in sorted(by_key))
        return cls(elements=elements, items={item.name: item for item in tied})

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        return {name: item.formula for name, item in self.items.items() if item.formula}

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        """What each item that can be broken breaks into."""
        return {name: [part.item for part in item.parts] for name, item in self.items.items() if item.parts}

    @cached_property
    def costs(self) -> dict[str, int]:
        """Each item's cost in ticks. Raises `BadInput` for a cycle of parts."""
        costs: dict[str, int] = {}
        for name in (*parts_first(self.parts), *self.items):
            item = self.items[name]
            if item.cost is not None:
                costs[name] = round(item.cost * TICKS)
            elif item.parts and not any(item.values):
                costs[name] = sum(costs[part.item] * part.count for part in item.parts)
                if costs[name] > MAX_COST * TICKS:
                    raise BadInput(f'the parts of "{name}" cost more than {MAX_COST:,}; give it a cost')
            else:
                costs[name] = TICKS * (
                    sum(item.values) or (sum(item.formula.needs) if item.formula else 0) or 1
                )
        return costs

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {names.key(name): name for name in self.items}

    def find(self, typed: str) -> str | None:
        """The item's name as the book spells it, if the book has it."""
        return self._spellings.get(names.key(typed))

    def item_named(self, typed: str) -> str:
        if name := self.find(typed):
            return name
        raise BadInput(names.unknown("item", typed, self.items))

    def formula_named(self, typed: str) -> str:
        name = self.find(typed)
        if name is None:
            raise BadInput(names.unknown("formula", typed, self.formulas))
        if name not in self.formulas:
            raise BadInput(f'"{name}" has no formula in this book')
        return name

    def element_named(self, typed: str) -> int:
        return self.elements.index(names.choose("element", typed, self.elements))

    def in_words(self, values: Iterable[int]) -> str:
        """Element values as the game writes them: "1 Wood, 3 Metal"."""
        return ", ".join(
            f"{value} {name}" for value, name in zip(values, self.elements, strict=True) if value
        )


def _mentions(item: Item) -> list[str]:
    core = item.formula.core if item.formula else None
    return [part.item for part in item.parts] + ([core] if core else [])


def _tied(item: Item, by_key: dict[str, Item]) -> Item:
    """`item` with its core and parts spelt as their own entries are, and each part listed once."""
    changes: dict[str, object] = {}
    if item.formula and item.formula.core:
        core = by_key[names.key(item.formula.core)].name
        if core != item.formula.core:
            changes["formula"] = item.formula.model_copy(update={"core": core})
    if item.parts:
        counts: dict[str, int] = {}
        for part in item.parts:
            name = by_key[names.key(part.item)].name
            counts[name] = counts.get(name, 0) + part.count
        changes["parts"] = tuple(Part(item=name, count=counts[name]) for name in sorted(counts))
    return item.model_copy(update=changes) if changes else item
