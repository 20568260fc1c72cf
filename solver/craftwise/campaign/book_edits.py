"""Edits of the GM's book, each from one `Book` to the next. Nothing here touches the file."""

from collections.abc import Callable, Collection, Iterable, Mapping

from craftwise import names
from craftwise.alchemy.items import Book, Item, Part, Recipe
from craftwise.alchemy.view import is_bare, mentioned, names_in
from craftwise.campaign.books import states_values
from craftwise.errors import Refused

_FACTS = {"values": "elements", "formula": "formula", "parts": "parts", "cost": "cost", "note": "note"}
_MARKS = ("hidden", "retired", "unidentified")


def respelt(book: Book, spelling: Callable[[str], str]) -> Book:
    """With every name as `spelling` gives it. Two bare names may come to be one."""
    items: dict[str, Item] = {}
    for item in sorted(book.items.values(), key=lambda item: not is_bare(item) or item.defined):
        changes: dict[str, object] = {"name": spelling(item.name)}
        if item.parts:
            changes["parts"] = tuple(Part(item=spelling(part.item), count=part.count) for part in item.parts)
        if formula := item.formula:
            core, tools = formula.core and spelling(formula.core), tuple(map(spelling, formula.tools))
            changes["formula"] = formula.model_copy(update={"core": core, "tools": tools})
        items[spelling(item.name)] = item.model_copy(update=changes)
    groups = {spelling(name): map(spelling, members) for name, members in book.groups.items()}
    return Book.of(items.values(), book.elements, (each.spelt(spelling) for each in book.recipes), groups)


def subjects(said: Book) -> list[str]:
    """The items and groups that some lines are about, rather than those that they only name."""
    items = (name for name, item in said.items.items() if _stated(item))
    return list(dict.fromkeys([*said.groups, *(recipe.product for recipe in said.recipes), *items]))


def added(book: Book, said: Book) -> Book:
    """With what `said` has too. Where the book says something else already, that is refused."""
    for name, item in said.items.items():
        stands = _stated(book.items[name]) if name in book.items else {}
        for field, value in _stated(item).items():
            if stands.get(field, value) != value:
                raise Refused(f"the book gives the {_FACTS[field]} of {name} already", tip=_USE_SET)
    for name, members in said.groups.items():
        if set(book.groups.get(name, members)) != set(members):
            raise Refused(f"the book has the group {name} already", tip=_USE_SET)
    return _joined(book, said, book.items.values(), book.recipes, book.groups)


_USE_SET = "to replace what it says, use: craftwise book set"


def replaced(book: Book, said: Book, secret: Collection[str], emptied: Collection[str] = ()) -> Book:
    """With what `said` has in place of the like: elements for elements, recipes for an item's recipes.

    Nothing else is left of what the book says of the items and groups that are `emptied`, but for their
    marks. A recipe or a member that is `secret` from whoever edits stays.
    """
    remade = {recipe.product for recipe in said.recipes}.union(emptied)
    recipes = [
        recipe
        for recipe in book.recipes
        if recipe.product not in remade or any(name in secret for name in recipe.mentions)
    ]
    groups = {name: members for name, members in book.groups.items() if name not in emptied}
    for name in said.groups.keys() & groups.keys():
        groups[name] = tuple(each for each in groups[name] if each in secret)
    items = [
        Item(name=name, defined=False, **{mark: getattr(item, mark) for mark in _MARKS})
        if name in emptied
        else item
        for name, item in book.items.items()
    ]
    return _joined(book, said, items, recipes, groups, emptied)


def marked(book: Book, chosen: Iterable[str], **marks: bool) -> Book:
    """With these items hidden, retired or unidentified, or no longer so."""
    items = dict(book.items)
    for name in chosen:
        if name in items or any(marks.values()):
            items[name] = items.get(name, Item(name=name, defined=False)).model_copy(update=marks)
    return Book.of(items.values(), book.elements, book.recipes, book.groups)


def _stated(item: Item) -> dict[str, object]:
    stated = {
        field: value for field in ("formula", "parts", "note", *_MARKS) if (value := getattr(item, field))
    }
    if item.cost is not None:
        stated["cost"] = item.cost
    if states_values(item):
        stated["values"] = item.values
    return stated


def _joined(
    book: Book,
    said: Book,
    kept: Iterable[Item],
    recipes: Iterable[Recipe],
    groups: Mapping[str, tuple[str, ...]],
    emptied: Collection[str] = (),
) -> Book:
    """What is kept of `book`, with `said` laid over it, less any bare name that nothing mentions now."""
    items = {item.name: item for item in kept}
    for name, item in said.items.items():
        if stands := items.get(name):
            item = stands.model_copy(update=_stated(item) | {"defined": stands.defined or item.defined})
        items[name] = item
    recipes = [*recipes, *said.recipes]
    groups = {**groups, **{name: (*groups.get(name, ()), *each) for name, each in said.groups.items()}}
    in_recipes = mentioned((), recipes).union(*groups.values())
    named = in_recipes.union(*map(names_in, items.values()))
    unnamed = mentioned(book.items.values(), book.recipes).union(emptied, *book.groups.values()) - named
    group_keys = set(map(names.key, groups))
    for name, item in list(items.items()):
        if not _stated(item) and (names.key(name) in group_keys or name in unnamed):
            del items[name]
        elif name in in_recipes and not item.defined:
            items[name] = item.model_copy(update={"defined": True})
    return Book.of(items.values(), book.elements, recipes, groups)
