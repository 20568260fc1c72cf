"""A book as notation or as a sheet, either of which reads back the same."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from craftwise.alchemy.items import ELEMENTS, Book, Formula, Item, Part, Recipe
from craftwise.alchemy.view import mentioned
from craftwise.files.entries import MARKS
from craftwise.files.quoting import quoted

Cell = str | int | Decimal | None


def book_text(book: Book) -> str:
    paragraphs = [[line] for line in _elements_line(book)]
    paragraphs += ([f"# {title}", *lines] for title, lines in _sections(book).items())
    return "\n\n".join("\n".join(lines) for lines in paragraphs) + "\n"


def _elements_line(book: Book) -> list[str]:
    is_needed = book.has_elements or book.elements != ELEMENTS
    return [f"Elements: {', '.join(book.elements)}"] if is_needed else []


def _sections(book: Book) -> dict[str, list[str]]:
    """The lines, under the headings that have any."""
    items = list(book.items.values())
    in_recipes = _in_recipes(book)
    lines = {
        "Materials": [
            line for item in items for line in _material_lines(book, item, item.name in in_recipes)
        ],
        "Formulas": [line for item in items for line in _formula_lines(book, item)],
        "Breakdowns": [line for item in items for line in _breakdown_lines(item)],
        "Groups": [_group_line(name, members) for name, members in book.groups.items()],
        "Recipes": list(map(_recipe_line, book.recipes)),
    }
    return {title: each for title, each in lines.items() if each}


def lines_about(book: Book, name: str) -> list[str]:
    """Those that define one item or group. Whether it is hidden or retired is not for its lines to change."""
    if name in book.groups:
        return [_group_line(name, book.groups[name])]
    item = book.items[name].model_copy(update={"hidden": False, "retired": False})
    recipes = (recipe for recipe in book.recipes if recipe.product == name)
    own = _material_lines(book, item, name in _in_recipes(book)) + _formula_lines(book, item)
    return [*own, *map(_recipe_line, recipes), *_breakdown_lines(item)]


def _in_recipes(book: Book) -> set[str]:
    return mentioned((), book.recipes).union(*book.groups.values())


def _material_lines(book: Book, item: Item, in_recipes: bool) -> list[str]:
    """None for an item that its formula, breakdown or recipes say all of."""
    name, remarks = quoted(item.name), _remarks(item)
    if item.unidentified and not any(item.values):
        return [f"{name} [?]{_remarks(item.model_copy(update={'unidentified': False}))}"]
    if _has_brackets(item, in_recipes):
        return [f"{name} [{book.in_words(item.values)}]{remarks}"]
    return [name + remarks] if remarks and not item.formula else []


def _has_brackets(item: Item, in_recipes: bool) -> bool:
    stated = any(item.values) or "values" in item.model_fields_set
    is_defined_elsewhere = item.formula or item.parts or in_recipes or _remarks(item)
    return stated or (item.defined and not is_defined_elsewhere)


def _formula_lines(book: Book, item: Item) -> list[str]:
    if not (formula := item.formula):
        return []
    makes = f", Makes {formula.makes}" if formula.makes > 1 else ""
    remarks = "" if _material_lines(book, item, False) else _remarks(item)
    return [
        f"{quoted(item.name)}: [{book.in_words(formula.needs)}], Capacity {formula.capacity}, "
        f"Core {quoted(formula.core) if formula.core else 'n/a'}{makes}{_tools(formula)}{remarks}"
    ]


def _breakdown_lines(item: Item) -> list[str]:
    parts = [f"- {_counted(part)}" for part in item.parts]
    return [f"{quoted(item.name)} breaks into:", *parts] if parts else []


def _group_line(name: str, members: Iterable[str]) -> str:
    return f"{quoted(name)} is any of: {', '.join(map(quoted, members))}"


def _recipe_line(recipe: Recipe) -> str:
    return f"{_added_up(recipe.ingredients) or 'nothing'} -> {_added_up(recipe.products)}{_tools(recipe)}"


def _remarks(item: Item) -> str:
    remarks = [] if item.cost is None else [f"cost {item.cost.normalize():f}"]
    remarks += [mark for mark in MARKS if getattr(item, mark)]
    remarks += [f"note: {item.note}"] if item.note else []
    return "".join(f", {remark}" for remark in remarks)


def _tools(way: Formula | Recipe) -> str:
    return f", Tool {' + '.join(map(quoted, way.tools))}" if way.tools else ""


def _counted(part: Part) -> str:
    return quoted(part.item) + (f" x{part.count}" if part.count > 1 else "")


def _added_up(parts: Sequence[Part]) -> str:
    return " + ".join(map(_counted, parts))


def book_rows(book: Book) -> list[list[Cell]]:
    """A row for each item, recipe and group, under a header. A column that would be empty is left out."""
    in_recipes = _in_recipes(book)
    rows = [_item_row(book, item, item.name in in_recipes) for item in book.items.values()]
    rows = [row for row in rows if any(cell is not None for header, cell in row.items() if header != "Name")]
    rows += (
        {"Name": name, "Any of": "; ".join(map(quoted, members))} for name, members in book.groups.items()
    )
    rows += map(_recipe_row, book.recipes)
    headers = [
        *("Name", *book.elements, "Needs", "Capacity", "Core", "Ingredients", "Makes", "By-products", "Tool"),
        *("Any of", "Breaks into", "Cost", "Note", *map(str.title, MARKS)),
    ]
    used = [each for each in headers if each == "Name" or any(row.get(each) is not None for row in rows)]
    title: list[list[Cell]] = [[line] for line in _elements_line(book)]
    return [*title, list(used), *([row.get(header) for header in used] for row in rows)]


def _item_row(book: Book, item: Item, in_recipes: bool) -> dict[str, Cell]:
    row: dict[str, Cell] = {"Name": item.name, "Cost": item.cost, "Note": item.note or None}
    if _has_brackets(item, in_recipes):
        row |= zip(book.elements, item.values, strict=True)
    if formula := item.formula:
        row |= {
            "Needs": book.in_words(formula.needs) or "none",
            "Capacity": formula.capacity,
            "Core": formula.core and quoted(formula.core),
            "Makes": formula.makes if formula.makes > 1 else None,
            "Tool": " + ".join(map(quoted, formula.tools)) or None,
        }
    row["Breaks into"] = _added_up(item.parts) or None
    return row | {mark.title(): "yes" for mark in MARKS if getattr(item, mark)}


def _recipe_row(recipe: Recipe) -> dict[str, Cell]:
    return {
        "Name": recipe.product,
        "Ingredients": _added_up(recipe.ingredients) or "nothing",
        "Makes": recipe.products[0].count,
        "By-products": _added_up(recipe.products[1:]) or None,
        "Tool": " + ".join(map(quoted, recipe.tools)) or None,
    }
