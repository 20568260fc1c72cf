"""The players' view: the book that the GM's would be, had its secrets never been written.

With the Star Shard hidden, the formula whose core it is goes too, and so does that formula's item unless
the book says something else of it.
"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import NO_VALUES, Book, Item, Recipe, Shop


def players_view(book: Book, held: Collection[str] = ()) -> Book:
    """What is `held` is no secret, though it may be unidentified."""
    if not any(item.hidden or item.unidentified for item in book.items.values()):
        return book
    hidden = {name for name, item in book.items.items() if item.hidden and name not in held}
    unseen = hidden | {group for group in book.groups if hidden.issuperset(book.members(group))}
    groups = {
        group: tuple(each for each in members if each not in unseen)
        for group, members in book.groups.items()
        if group not in unseen
    }
    recipes = tuple(recipe for recipe in book.recipes if unseen.isdisjoint(recipe.mentions))
    keys = [names.key(name) for name in hidden]
    items = {name: _as_seen(item, unseen, keys) for name, item in book.items.items() if name not in hidden}
    named_in_secret = mentioned(book.items.values(), book.recipes) | {
        name for name, item in items.items() if item is not book.items[name] and not item.unidentified
    }
    named_openly = mentioned(items.values(), recipes).union(held, *groups.values())
    orphans = {name for name in named_in_secret - named_openly if name in items and is_bare(items[name])}
    shown = {name: item for name, item in items.items() if name not in orphans}
    return Book(elements=book.elements, items=shown, recipes=recipes, groups=groups)


def in_play(book: Book) -> Book:
    """Even for the GM, who can read its true elements, an unidentified piece has none to craft with."""
    blanked = {
        name: item.model_copy(update={"values": NO_VALUES})
        for name, item in book.items.items()
        if item.unidentified and any(item.values)
    }
    if not blanked:
        return book
    return Book(elements=book.elements, items=book.items | blanked, recipes=book.recipes, groups=book.groups)


def players_bench(bench: Bench) -> Bench:
    """For a book that comes from files, and so has not been through a campaign."""
    seen = players_view(bench.book, {each.item for each in bench.stock})
    if seen is bench.book:
        return bench
    hidden = {name for name, item in bench.book.items.items() if item.hidden and name not in seen.items}
    shops = [
        Shop(name=shop.name, trades=tuple(each for each in shop.trades if hidden.isdisjoint(each.mentions)))
        for shop in bench.shops
    ]
    saved = {formula: dice for formula, dice in bench.saved.items() if formula in seen.formulas}
    return replace(bench, book=seen, saved=saved, shops=()).with_shops(shops)


def names_in(item: Item) -> list[str]:
    """Its parts, core and tools."""
    return [*item.breaks_into, *(item.formula.mentions if item.formula else ())]


def mentioned(items: Iterable[Item], recipes: Iterable[Recipe]) -> set[str]:
    return {name for item in items for name in names_in(item)}.union(*(each.mentions for each in recipes))


def is_bare(item: Item) -> bool:
    """Whether the item is no more than a name."""
    return not (any(item.values) or item.formula or item.parts or item.note) and item.cost is None


def _as_seen(item: Item, unseen: set[str], hidden_keys: list[str]) -> Item:
    changes: dict[str, object] = {}
    if item.hidden:
        changes["hidden"] = False
    if item.unidentified:
        changes |= {"values": NO_VALUES, "note": "", "defined": True}
    if item.formula and not unseen.isdisjoint(item.formula.mentions):
        changes["formula"] = None
    if not unseen.isdisjoint(item.breaks_into):
        changes["parts"] = ()
    if item.note and any(key in names.key(item.note) for key in hidden_keys):
        changes["note"] = ""
    return item.model_copy(update=changes) if changes else item
