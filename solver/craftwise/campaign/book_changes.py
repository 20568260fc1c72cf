"""One book against another: what a change would do, and what it must leave alone."""

from collections.abc import Sequence

from craftwise import names
from craftwise.alchemy.items import Book, Item, Part, Recipe
from craftwise.alchemy.view import players_view
from craftwise.report import times


def reordering(old: Sequence[str], new: Sequence[str]) -> list[int] | None:
    """Where each element was, if the same five have only changed places. Renamed ones keep their places."""
    before, after = (list(map(names.key, each)) for each in (old, new))
    return list(map(before.index, after)) if before != after and set(before) == set(after) else None


def with_secrets_of(old: Book, new: Book) -> Book:
    """`new`, with whatever was hidden or unidentified still so: only `reveal` gives a secret away."""
    items = dict(new.items)
    for was in old.items.values():
        if (was.hidden or was.unidentified) and (name := new.find(was.name)):
            flags = {flag: True for flag in ("hidden", "unidentified") if getattr(was, flag)}
            items[name] = items[name].model_copy(update=flags)
    return Book(elements=new.elements, items=items, recipes=new.recipes, groups=new.groups)


def with_unseen_of(old: Book, new: Book) -> Book:
    """`new`, and all that the players' view of `old` leaves out, unless `new` says otherwise.

    Whoever replaces the book that they can see must not wipe out what they cannot.
    """
    seen = players_view(old)
    if seen is old:
        return new
    order = reordering(old.elements, new.elements) or range(len(old.elements))
    items = {names.key(name): item for name, item in new.items.items()}
    for was in old.items.values():
        shown, key = seen.items.get(was.name), names.key(was.name)
        if shown is was or new.find_group(was.name):
            continue
        now = items.get(key) or Item(name=was.name, defined=False)
        kept = {
            field: value
            for field, value in _reordered(was, order)
            if field not in ("name", "defined")
            and not _is_stated(getattr(now, field))
            and _is_stated(value)
            and (shown is None or getattr(shown, field) != getattr(was, field))
        }
        items[key] = now.model_copy(update=kept | {"defined": now.defined or was.defined})
    open_recipes = set(seen.recipes)
    recipes = [recipe for recipe in old.recipes if recipe not in open_recipes]
    groups = dict(new.groups)
    for group, members in old.groups.items():
        name = new.find_group(group) or group
        unseen = [each for each in members if each not in seen.groups.get(group, ())]
        if name in groups:
            groups[name] += tuple(unseen)
        elif group not in seen.groups or any(group in recipe.mentions for recipe in recipes):
            groups[name] = members
    return Book.of(items.values(), new.elements, [*new.recipes, *recipes], groups)


def _is_stated(value: object) -> bool:
    return (
        any(value) if isinstance(value, tuple) else value is not None and value is not False and value != ""
    )


def _reordered(item: Item, order: Sequence[int]) -> Item:
    changes: dict[str, object] = {"values": tuple(item.values[e] for e in order)}
    if formula := item.formula:
        changes["formula"] = formula.model_copy(update={"needs": tuple(formula.needs[e] for e in order)})
    return item.model_copy(update=changes)


def differences(old: Book, new: Book) -> list[str]:
    """What is gone, changed and new. A line is about one thing, so that a secret's can be left out."""
    lines = [f"The elements are now {', '.join(new.elements)}."] if old.elements != new.elements else []
    lines += (f"Gone: {name}." for name, item in old.items.items() if item.defined and not new.find(name))
    ways_before, ways_after = _recipes_and_groups(old), _recipes_and_groups(new)
    lines += (f"Gone: {way}." for key, way in ways_before.items() if key not in ways_after)
    added, reordered = [], reordering(old.elements, new.elements)
    for name, item in new.items.items():
        was = old.items.get(name) or old.items.get(old.find(name) or "")
        if was == item and not reordered:
            continue
        if was and was.name != name:
            lines.append(f"{was.name} is now spelt {name}.")
        before, after = _facts(old if reordered else new, was), _facts(new, item)
        if item.defined and not (was and was.defined):
            said = "".join(
                f"; {fact} {words}" for fact, words in after.items() if words and fact != "elements"
            )
            added.append(
                f"New: {name} [{after['elements']}]{said}." if after["elements"] else f"New: {name}{said}."
            )
        elif was and was.defined and not item.defined:
            lines.append(f"Nothing defines {name} any more, so it has no elements.")
        else:
            lines += (
                f"{name}: {fact} {before[fact] or 'none'} → {after[fact] or 'none'}."
                for fact in after
                if _as_set(before[fact]) != _as_set(after[fact])
            )
        lines += (
            f"{name} is {'now' if getattr(item, state) else 'no longer'} {state}."
            for state in ("hidden", "retired", "unidentified")
            if getattr(item, state) != getattr(was, state, False)
        )
    return [*lines, *added, *(f"New: {way}." for key, way in ways_after.items() if key not in ways_before)]


def _recipe_in_words(recipe: Recipe) -> str:
    tools = f", with {' + '.join(recipe.tools)}" if recipe.tools else ""
    return f"{_added_up(recipe.ingredients) or 'Nothing'} → {_added_up(recipe.products)}{tools}"


def _added_up(parts: Sequence[Part]) -> str:
    return " + ".join(times(part.item, part.count) for part in parts)


def _recipes_and_groups(book: Book) -> dict[str, str]:
    groups = (f"{name} is any of {', '.join(members)}" for name, members in book.groups.items())
    return {names.key(way): way for way in (*groups, *map(_recipe_in_words, book.recipes))}


def _as_set(fact: str) -> set[str]:
    return set(names.key(fact).split(", "))


def _facts(book: Book, item: Item | None) -> dict[str, str]:
    formula = item.formula if item else None
    return {
        "elements": book.in_words(item.values) if item else "",
        "cost": f"{item.cost.normalize():f}" if item and item.cost is not None else "",
        "needs": book.in_words(formula.needs) if formula else "",
        "Capacity": str(formula.capacity) if formula else "",
        "core": formula.core or "" if formula else "",
        "makes": str(formula.makes) if formula and formula.makes > 1 else "",
        "tools": ", ".join(formula.tools) if formula else "",
        "parts": ", ".join(f"{part.item} x{part.count}" for part in item.parts) if item else "",
        "note": item.note if item else "",
    }
