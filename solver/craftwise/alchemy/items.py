"""Items, their formulas, parts and recipes, and the book that holds them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from typing import Annotated

from pydantic import Field

from craftwise import names
from craftwise.alchemy.costs import Quote, derived_costs
from craftwise.errors import BadInput
from craftwise.model import Frozen, Name
from craftwise.trees.graph import knots, parts_first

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
    makes: int = Field(default=1, ge=1, le=MAX_COUNT)
    tools: tuple[Name, ...] = ()

    @property
    def mentions(self) -> list[str]:
        return [self.core, *self.tools] if self.core else [*self.tools]


class Part(Frozen):
    item: Name
    count: int = Field(default=1, ge=1, le=MAX_COUNT)


class Recipe(Frozen):
    """An ingredient or a tool may name a group. Any products after the first are by-products."""

    ingredients: tuple[Part, ...]
    products: tuple[Part, ...] = Field(min_length=1)
    tools: tuple[Name, ...] = ()
    limit: int | None = Field(default=None, ge=0, le=MAX_COUNT)
    """How many more times a shop will make this trade."""

    @property
    def product(self) -> str:
        """The item that the recipe is for, and is learnt with."""
        return self.products[0].item

    @property
    def takes(self) -> dict[str, int]:
        return {part.item: part.count for part in self.ingredients}

    @property
    def gives(self) -> dict[str, int]:
        return {part.item: part.count for part in self.products}

    @property
    def mentions(self) -> list[str]:
        return [*(part.item for part in self.products + self.ingredients), *self.tools]

    @property
    def terms(self) -> Recipe:
        """The recipe without its limit: a trade stays the same trade as it runs out."""
        return self if self.limit is None else self.model_copy(update={"limit": None})

    def place(self) -> tuple[object, ...]:
        """A key to sort by, so that no answer depends on a file's order."""
        return names.key(self.product), list(self.takes.items()), list(self.gives.items()), self.tools

    def spelt(self, spelling: Callable[[str], str]) -> Recipe:
        """With each name as `spelling` gives it and listed once, and ingredients and tools in order."""
        tied = {
            "ingredients": _merged(self.ingredients, spelling, in_order=True),
            "products": _merged(self.products, spelling, in_order=False),
            "tools": tuple(sorted(set(map(spelling, self.tools)))),
        }
        return self.model_copy(update=tied)


class Shop(Frozen):
    name: Name
    trades: tuple[Recipe, ...]


class Item(Frozen):
    """A name with any of: element values, a formula, and the parts that it breaks into."""

    name: Name
    values: Values = NO_VALUES
    formula: Formula | None = None
    parts: tuple[Part, ...] = ()
    cost: Decimal | None = Field(default=None, ge=0, le=MAX_COST)
    """The user's own figure. `Book.costs` has the one that applies."""
    defined: bool = True
    """False for a name that only turns up as a core, a part, a tool or something held."""
    note: str = ""
    hidden: bool = False
    retired: bool = False
    unidentified: bool = False

    @property
    def breaks_into(self) -> dict[str, int]:
        return {part.item: part.count for part in self.parts}


class Book(Frozen):
    """Everything that has a name. Build one with `Book.of`, which ties every mention to its item."""

    elements: tuple[Name, Name, Name, Name, Name] = ELEMENTS
    items: dict[str, Item]
    """By the name as it is shown, in alphabetical order, so that no answer depends on a file's order."""
    recipes: tuple[Recipe, ...] = ()
    """All of them, in order of their products. `makers` has those that can still be followed."""
    groups: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """As written: a member may be a group. `members` gives the items."""

    @classmethod
    def of(
        cls,
        items: Iterable[Item],
        elements: tuple[str, str, str, str, str] = ELEMENTS,
        recipes: Iterable[Recipe] = (),
        groups: Mapping[str, Iterable[str]] | None = None,
    ) -> Book:
        """What a recipe or a group names is defined by that."""
        recipes, members = list(recipes), {name: list(each) for name, each in (groups or {}).items()}
        by_key: dict[str, Item] = {}
        for item in items:
            if by_key.setdefault(names.key(item.name), item) is not item:
                raise BadInput(f'"{item.name}" is defined twice')
        in_items = {name for item in by_key.values() for name in _mentions(item)}
        in_recipes = {name for recipe in recipes for name in recipe.mentions}.union(*members.values())
        group_by_key = _checked_groups(members, by_key.values(), recipes)

        spelling = {}
        for name in (*sorted(in_recipes), *sorted(in_items - in_recipes)):
            key = names.key(name)
            if key not in by_key and key not in group_by_key:
                by_key[key] = Item(name=name, defined=name in in_recipes)
            spelling[name] = group_by_key.get(key) or by_key[key].name
        spelt = spelling.__getitem__
        tied = (_tied(by_key[key], spelt) for key in sorted(by_key))
        book = cls(
            elements=elements,
            items={item.name: item for item in tied},
            recipes=tuple(sorted({recipe.spelt(spelt) for recipe in recipes}, key=Recipe.place)),
            groups={name: tuple(sorted(set(map(spelt, members[name])))) for name in sorted(members)},
        )
        book._members  # noqa: B018 (refuses a group that holds itself)
        return book

    def with_names(self, mentioned: Iterable[str]) -> Book:
        """The book, with an undefined item for each of these names that it lacks."""
        new = {names.key(name): name for name in sorted(mentioned, reverse=True)}
        more = [Item(name=name, defined=False) for name in new.values() if not self._spelling(name)]
        return (
            Book.of([*self.items.values(), *more], self.elements, self.recipes, self.groups) if more else self
        )

    def spelt(self, trade: Recipe) -> Recipe:
        """A shop's trade as this book spells it. See `with_names` for names that the book lacks."""
        for name in trade.gives:
            self.item_named(name)
        return trade.spelt(lambda name: self._spelling(name) or name)

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        return {name: item.formula for name, item in self.items.items() if item.formula and not item.retired}

    @cached_property
    def makers(self) -> dict[str, list[Recipe]]:
        """The recipes that give each item, as a by-product too. None gives anything that is retired."""
        makers: dict[str, list[Recipe]] = {}
        for recipe in filter(self.allows, self.recipes):
            for part in recipe.products:
                makers.setdefault(part.item, []).append(recipe)
        return makers

    def allows(self, recipe: Recipe) -> bool:
        return not self._retired or self._retired.isdisjoint(recipe.gives)

    @cached_property
    def _retired(self) -> set[str]:
        return {name for name, item in self.items.items() if item.retired}

    @cached_property
    def learnable(self) -> list[str]:
        """To learn an item is to learn its formula and its recipes."""
        products = {recipe.product for recipe in self.recipes if self.allows(recipe)}
        return [name for name in self.items if name in self.formulas or name in products]

    @cached_property
    def has_elements(self) -> bool:
        """False for a book of recipes alone, which shows nothing of portents or Capacity."""
        return not self.recipes or any(item.formula or any(item.values) for item in self.items.values())

    @cached_property
    def parts(self) -> dict[str, list[str]]:
        """What each item that can be broken breaks into."""
        return {name: [part.item for part in item.parts] for name, item in self.items.items() if item.parts}

    def members(self, name: str) -> tuple[str, ...]:
        """The items that serve for an ingredient or a tool: a group's members, or the item itself."""
        return self._members.get(name) or (name,)

    @cached_property
    def _members(self) -> dict[str, tuple[str, ...]]:
        found: dict[str, tuple[str, ...]] = {}
        for group, *others in knots(self.groups):
            if others or group in self.groups[group]:
                raise _bad_group(min([group, *others]), "holds itself")
            found[group] = tuple(
                sorted({item for each in self.groups[group] for item in found.get(each, [each])})
            )
        return found

    @cached_property
    def costs(self) -> dict[str, int]:
        """Each item's cost in ticks. Raises `BadInput` for a cycle of parts."""
        parts_first(self.parts)
        by_recipe: dict[str, list[Quote]] = {}
        for recipe in self.recipes:
            for made in recipe.products:
                quote = {part.item: part.count / made.count for part in recipe.ingredients}
                by_recipe.setdefault(made.item, []).append(quote)

        known: dict[str, float] = {}
        quotes: dict[str, list[Quote]] = {
            name: [{each: 1} for each in self.members(name)] for name in self.groups
        }
        for name, item in self.items.items():
            if item.cost is not None:
                known[name] = round(item.cost * TICKS)
            elif any(item.values):
                known[name] = TICKS * sum(item.values)
            elif item.parts:
                quotes[name] = [item.breaks_into]
            elif name in by_recipe:
                quotes[name] = by_recipe[name]
            else:
                known[name] = TICKS * ((sum(item.formula.needs) if item.formula else 0) or 1)
        costs = derived_costs(known, quotes, by_recipe.keys() - self.parts.keys(), TICKS)
        for name in self.parts:
            if costs[name] > MAX_COST * TICKS:
                raise BadInput(f'the parts of "{name}" cost more than {MAX_COST:,}; give it a cost')
        return {name: _in_ticks(costs[name]) for name in self.items}

    def cost_of(self, pieces: Mapping[str, int]) -> int:
        """In ticks."""
        return sum(self.costs[name] * count for name, count in pieces.items())

    @cached_property
    def _spellings(self) -> dict[str, str]:
        return {names.key(name): name for name in self.items}

    @cached_property
    def _group_spellings(self) -> dict[str, str]:
        return {names.key(name): name for name in self.groups}

    def find(self, typed: str) -> str | None:
        """The item's name as the book spells it, if the book has it."""
        return self._spellings.get(names.key(typed))

    def find_group(self, typed: str) -> str | None:
        return self._group_spellings.get(names.key(typed))

    def _spelling(self, typed: str) -> str | None:
        return self.find(typed) or self.find_group(typed)

    def item_named(self, typed: str) -> str:
        if name := self.find(typed):
            return name
        if group := self.find_group(typed):
            raise BadInput(f'"{group}" is a group; name one of its members, such as {self.members(group)[0]}')
        raise names.Unknown("item", typed, self.items)

    def formula_named(self, typed: str) -> str:
        name = self.find(typed)
        if name is None:
            raise names.Unknown("formula", typed, self.formulas)
        if self.items[name].retired:
            raise BadInput(f'"{name}" is retired, and can no longer be made')
        if name not in self.formulas:
            raise BadInput(f'"{name}" has no formula in this book')
        return name

    def element_named(self, typed: str) -> int:
        return self.elements.index(names.choose("element", typed, self.elements))

    def by_element(self, values: Iterable[int]) -> dict[str, int]:
        return {name: value for name, value in zip(self.elements, values, strict=True) if value}

    def in_words(self, values: Iterable[int]) -> str:
        """Element values as the game writes them: "1 Wood, 3 Metal"."""
        return ", ".join(f"{value} {name}" for name, value in self.by_element(values).items())


def _in_ticks(cost: float) -> int:
    """What costs anything costs at least a tick."""
    return max(round(min(cost, MAX_COST * TICKS)), 1 if cost else 0)


def _mentions(item: Item) -> list[str]:
    return [*_pieces_named(item), *(item.formula.tools if item.formula else ())]


def _pieces_named(item: Item) -> list[str]:
    core = item.formula.core if item.formula else None
    return [part.item for part in item.parts] + ([core] if core else [])


def _checked_groups(
    members: Mapping[str, list[str]], items: Iterable[Item], recipes: list[Recipe]
) -> dict[str, str]:
    """Each group's name, by its key. A group may only be an ingredient, a tool or another group's member."""
    if limited := next((recipe for recipe in recipes if recipe.limit is not None), None):
        raise BadInput(
            f'the recipe for "{limited.product}" has a limit, which only a trade in a shop can have'
        )
    by_key: dict[str, str] = {}
    for name in members:
        if by_key.setdefault(names.key(name), name) != name:
            raise _bad_group(name, "is defined twice")
        if not members[name]:
            raise _bad_group(name, "has no members")
    if by_key:
        roles = {name: "an item" for item in items for name in (item.name, *_pieces_named(item))}
        roles |= {part.item: "a product" for recipe in recipes for part in recipe.products}
        for name, role in roles.items():
            if names.key(name) in by_key:
                raise _bad_group(by_key[names.key(name)], f"cannot also be {role}")
    return by_key


def _bad_group(name: str, fault: str) -> BadInput:
    return BadInput(f'the group "{name}" {fault}', "groups", name)


def _tied(item: Item, spelling: Callable[[str], str]) -> Item:
    """`item` with its core, tools and parts spelt as their own entries are, and each listed once."""
    changes: dict[str, object] = {}
    if (formula := item.formula) and (formula.core or formula.tools):
        core, tools = (
            formula.core and spelling(formula.core),
            tuple(sorted(set(map(spelling, formula.tools)))),
        )
        if (core, tools) != (formula.core, formula.tools):
            changes["formula"] = formula.model_copy(update={"core": core, "tools": tools})
    if item.parts:
        changes["parts"] = _merged(item.parts, spelling, in_order=True)
    return item.model_copy(update=changes) if changes else item


def _merged(parts: tuple[Part, ...], spelling: Callable[[str], str], *, in_order: bool) -> tuple[Part, ...]:
    merged: dict[str, Part] = {}
    for part in parts:
        name = spelling(part.item)
        if name in merged:
            part = Part(item=name, count=merged[name].count + part.count)
        merged[name] = part if name == part.item else Part(item=name, count=part.count)
    return tuple(merged[name] for name in (sorted(merged) if in_order else merged))
