"""The book for browsing: all of it, or one item's page."""

from collections.abc import Iterable

from craftwise import names
from craftwise.alchemy.items import NO_VALUES, Book, Cost, Item, Recipe, as_cost
from craftwise.campaign import books
from craftwise.campaign.ledger import Ledger
from craftwise.files import book_export
from craftwise.model import Frozen


class ShownFormula(Frozen):
    needs: dict[str, int]
    capacity: int
    core: str | None
    makes: int
    tools: tuple[str, ...]


class ShownRecipe(Frozen):
    ingredients: dict[str, int]
    products: dict[str, int]
    tools: tuple[str, ...]


class ShownItem(Frozen):
    name: str
    elements: dict[str, int]
    cost: Cost
    """The one that applies, whether it is the user's own figure or not."""
    formula: ShownFormula | None
    breaks_into: dict[str, int]
    note: str
    hidden: bool
    retired: bool
    unidentified: bool
    held: int


class Contents(Frozen):
    elements: tuple[str, ...]
    """Empty for a book of recipes alone."""
    items: tuple[ShownItem, ...]
    recipes: tuple[ShownRecipe, ...]
    groups: dict[str, tuple[str, ...]]


class Holder(Frozen):
    owner: str | None
    count: int
    soulbound: bool


class Use(Frozen):
    item: str
    role: str
    """ "core", "ingredient" or "tool", or the elements that a piece could count for."""


class Page(Frozen):
    name: str
    item: ShownItem | None
    """None for a group."""
    elements: tuple[str, ...]
    """The book's five."""
    can_be_made: bool
    members: tuple[str, ...]
    groups: tuple[str, ...]
    """Those that it is in."""
    recipes: tuple[ShownRecipe, ...]
    """Those that give it."""
    part_of: dict[str, int]
    """What breaks into it, and how many pieces each gives."""
    goes_into: tuple[Use, ...]
    holders: tuple[Holder, ...]
    lines: tuple[str, ...]
    """What the book says of it, as `set` takes it."""


def contents(ledger: Ledger, search: str) -> Contents:
    def found(among: Iterable[str]) -> bool:
        return any(wanted in names.key(name) for name in among)

    book, wanted = books.stored_book(ledger), names.key(search)
    held = dict(ledger.db.execute("SELECT item, sum(count) FROM holdings GROUP BY item").fetchall())
    return Contents(
        elements=book.elements if book.has_elements else (),
        items=tuple(
            _item(book, item, held.get(name, 0)) for name, item in book.items.items() if found([name])
        ),
        recipes=tuple(_recipe(recipe) for recipe in book.recipes if found(recipe.gives)),
        groups={name: members for name, members in book.groups.items() if found([name])},
    )


def page(ledger: Ledger, typed: str) -> Page:
    book = books.stored_book(ledger)
    known = [*book.items, *book.groups]
    name = book.find(typed) or book.find_group(typed) or names.completed(typed, known)
    if name is None:
        raise names.Unknown("item", typed, known)
    item, groups = book.items.get(name), tuple(each for each in book.groups if name in book.members(each))
    bags = ledger.db.execute(
        "SELECT * FROM holdings WHERE item = ? AND count ORDER BY owner, soulbound", (name,)
    )
    holders = tuple(
        Holder(owner=bag["owner"] or None, count=bag["count"], soulbound=bag["soulbound"]) for bag in bags
    )
    return Page(
        name=name,
        item=item and _item(book, item, sum(each.count for each in holders)),
        elements=book.elements,
        can_be_made=name in book.learnable,
        members=book.groups.get(name, ()),
        groups=groups,
        recipes=tuple(_recipe(recipe) for recipe in book.recipes if name in recipe.gives),
        part_of={whole: n for whole in book.parts if (n := book.items[whole].breaks_into.get(name))},
        goes_into=_uses(book, name, {name, *groups}),
        holders=holders,
        lines=tuple(book_export.lines_about(book, name)),
    )


def _uses(book: Book, name: str, serves_as: set[str]) -> tuple[Use, ...]:
    """Those that name it first, then the formulas that its elements could help with."""
    named, by_element = [], []
    values = book.items[name].values if name in book.items else NO_VALUES
    for product, formula in book.formulas.items():
        roles = ["core"] if formula.core == name else []
        roles += [] if serves_as.isdisjoint(formula.tools) else ["tool"]
        named += [(product, role) for role in roles]
        helps = [
            e for e, gives, needs in zip(book.elements, values, formula.needs, strict=True) if gives and needs
        ]
        if helps and not roles:
            by_element.append((product, " or ".join(helps)))
    for recipe in filter(book.allows, book.recipes):
        for role, wanted in (("ingredient", recipe.takes), ("tool", recipe.tools)):
            if not serves_as.isdisjoint(wanted):
                named.append((recipe.product, role))
    return tuple(Use(item=item, role=role) for item, role in (*sorted(set(named)), *by_element))


def _item(book: Book, item: Item, held: int) -> ShownItem:
    formula = item.formula and ShownFormula(
        **dict(item.formula) | {"needs": book.by_element(item.formula.needs)}
    )
    return ShownItem(
        **{field: getattr(item, field) for field in ("name", "note", "hidden", "retired", "unidentified")},
        elements=book.by_element(item.values),
        cost=as_cost(book.costs[item.name]),
        formula=formula,
        breaks_into=item.breaks_into,
        held=held,
    )


def _recipe(recipe: Recipe) -> ShownRecipe:
    return ShownRecipe(ingredients=recipe.takes, products=recipe.gives, tools=recipe.tools)
