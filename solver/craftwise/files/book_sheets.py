"""A book kept as a sheet: a row for each material, formula, recipe or group."""

import re
from collections.abc import Callable, Sequence

from craftwise import names
from craftwise.alchemy.items import MAX_COUNT
from craftwise.errors import BadInput
from craftwise.files import recipes
from craftwise.files.account import Account
from craftwise.files.doubts import Answer, Answers, errors_at
from craftwise.files.entries import (
    MARKS,
    NOTHING,
    Entry,
    ValuesReader,
    checked_name,
    checked_note,
    checked_yield,
    parted,
    stated_count,
)
from craftwise.files.notation import Written
from craftwise.files.patterns import pattern
from craftwise.files.quoting import masked
from craftwise.files.recipes import Term, WrittenGroup, WrittenRecipe
from craftwise.files.sheets import item_rows
from craftwise.files.sheets.headers import Column, Layout, column, header_key, words_of
from craftwise.files.sheets.sheet import YES, Row, Sheet, pass_over_table
from craftwise.files.sheets.tables import Table

_PRODUCT = ("product", "result", "output", "crafted item", "creates", "produces", "recipe", "recipe name")
_COLUMNS = {
    "name": Column(
        [*item_rows.NAME.aliases, *_PRODUCT[:4]], [*item_rows.NAME.vague, *_PRODUCT[4:6], "potion", "group"]
    ),
    "parts": column("breaks into, breaks down into, breakdown", "parts"),
    "yield": column(
        "yield, makes, yields, quantity made, qty made, amount made, output qty, "
        "output quantity, output count, batch size",
        "batch, servings, portions, doses, number made",
    ),
    "tools": column(
        "tool, tools, tools needed, tool required, tools required, required tool, required tools",
        "station, workstation, crafting station, workbench",
    ),
    "by-products": column("by-products, by-product, leftovers, also makes, also gives"),
    "members": column("any of, is any of, members"),
    "note": column("note, notes", "effect, description"),
    **{mark: column(mark) for mark in MARKS},
}
_INGREDIENTS = pattern(
    r"(?:ingredients|inputs|made (?:from|of|with)|(?:ingredient|input|material|component|reagent) ?#?[0-9]+)"
    r"(?: (?:needed|required|name|\(.*\)))?"
)
_MAYBE_INGREDIENTS = pattern(
    r"(?:required )?(?:ingredient|input|materials?|components?|reagents?|recipe|requires|requirements|needs|"
    r"resources)(?: (?:needed|required|\(.*\)))?"
)
"""Beside element values, "Material" or "Needs" says something else."""
_HOW_MANY = pattern(r"(?:.* )?(?:qty|quantity|amount|amt|count|#|x|n|no\.?)(?: ?#?[0-9]+| needed| \(.*\))?")


def _may_list(header: str) -> bool:
    return bool(_INGREDIENTS.fullmatch(header) or _MAYBE_INGREDIENTS.fullmatch(header))


def book_layout(elements: Sequence[str], answers: Answers) -> Layout:
    return Layout(item_rows.item_columns(elements) | _COLUMNS, answers)


def listed_terms(row: Row, role: str, *, commas: bool = False) -> list[Term]:
    """A cell's line breaks part its names too."""
    cell = str(row.cell(role)).strip()
    text = names.tidy(re.sub(r"\s*\n\s*", "; ", cell)) if "\n" in cell else row.text(role)
    return recipes.terms(masked(text), commas=commas)


class BookSheet:
    def __init__(
        self, table: Table, layout: Layout, values: ValuesReader, is_item: Callable[[str], object]
    ) -> None:
        self._sheet, self._table, self._values, self._is_item = Sheet(table, layout), table, values, is_item
        self._listing: list[tuple[str, str | None]] = []
        """The roles of the cells that name ingredients, each with that of its count if it has one."""
        self._counting: list[str] = []
        """The roles of the columns that are each for one ingredient."""

    def read(self, account: Account) -> list[Written]:
        sheet = self._sheet
        sheet.take_as_answered("cost")
        if not sheet.take_names(self._is_item, self._name_columns()):
            pass_over_table(self._table, account)
            return []
        self._take_columns()
        written: list[Written] = []
        read, has_one_a_row = 0, self._has_a_row_for_each_ingredient()
        last: WrittenRecipe | None = None
        for row in sheet.rows(account) if has_one_a_row else sheet.named_rows(account):
            read += 1
            with errors_at(row.place):
                if last and has_one_a_row and row.text("name") in ("", last.products[0].text):
                    last.ingredients += self._ingredients(row)
                    last.tools += listed_terms(row, "tools", commas=True)
                else:
                    written += (said := self._row(row))
                    last = next((each for each in said if isinstance(each, WrittenRecipe)), None)
        sheet.account_for(account, read, item_rows.by_role(self._values.elements))
        return written

    def _name_columns(self) -> list[int]:
        """Beside "Product", "Ingredient" is not the name."""
        sheet = self._sheet
        headed = sheet.candidates("name")
        made = [
            each
            for each in sheet.candidates("yield")
            if sheet.has_words(each) and not sheet.has_figures(each)
        ]
        words = {index: words_of(self._table.headers[index]) for index in headed}
        others = [index for index in headed if sheet.has_words(index) and not _may_list(words[index])]
        return others or made or [index for index in headed if words[index] == "recipe"] or headed

    def _take_columns(self) -> None:
        sheet = self._sheet
        sheet.take_the_rest(is_spare=self._is_item)
        outputs = filter(sheet.has_figures, sheet.candidates("name"))
        sheet.take("yield", [index for index in outputs if not sheet.has_words(index)])
        self._take_listing_columns()
        if not self._listing:
            self._take_counting_columns()
        if self._listing or self._counting:
            headed = sheet.headed(lambda header: header != "#" and _HOW_MANY.fullmatch(words_of(header)))
            counts = [*filter(sheet.has_figures, headed)]
            if "yield" not in sheet.positions and len(counts) == 1:
                sheet.positions["yield"] = counts[0]
        elif "capacity" not in sheet.positions:
            for role in ("yield", "tools", "by-products"):
                sheet.positions.pop(role, None)
        item_rows.settle_cost(sheet)

    def _take_listing_columns(self) -> None:
        sheet = self._sheet
        is_alchemy = item_rows.has_element_columns(sheet) or "capacity" in sheet.positions
        if not is_alchemy:
            sheet.positions.pop("needs", None)
        is_header = _INGREDIENTS.fullmatch if is_alchemy else _may_list
        headed = sheet.headed(
            lambda each: sheet.layout.answers.say("ingredients", each) or is_header(words_of(each))
        )
        listing = [index for index in headed if not sheet.could_be_counts(index)]
        counts_lead = listing and self._is_how_many(listing[0] - 1) and not self._is_how_many(listing[-1] + 1)
        step = -1 if counts_lead else 1
        for number, index in enumerate(listing, 1):
            role = "ingredients" if len(listing) == 1 else f"ingredient {number}"
            sheet.positions[role] = index
            lists_several = words_of(self._table.written_header(index)).endswith("s")
            if has_count := self._is_how_many(index + step) and not lists_several:
                sheet.positions[f"count of {role}"] = index + step
            self._listing.append((role, f"count of {role}" if has_count else None))

    def _is_how_many(self, index: int) -> bool:
        return index in self._sheet.free and bool(
            _HOW_MANY.fullmatch(words_of(self._table.written_header(index)))
        )

    def _has_a_row_for_each_ingredient(self) -> bool:
        """As under "Recipe, Ingredient, Qty". Elsewhere, a second row is another way to make the item."""
        return (
            len(self._listing) == 1
            and self._listing[0][1] is not None
            and not re.search("[0-9]", self._sheet.header("ingredients"))
        )

    def _take_counting_columns(self) -> None:
        """Figures under unknown headers are ingredients, or else the elements of some other book."""
        sheet, answers = self._sheet, self._sheet.layout.answers
        elements = {role: index for role, index in sheet.positions.items() if role in item_rows.ELEMENT_ROLES}
        strays = [index for index in item_rows.stray_figures(sheet) if not self._is_how_many(index)]
        strays += [
            each for each in sheet.headed(self._is_item) if each not in strays and sheet.could_be_counts(each)
        ]
        told = [index for index, each in enumerate(self._table.headers) if answers.say("ingredients", each)]
        is_alchemy = len(elements) == 5 or sheet.positions.keys() & {"capacity", "values", "needs"}
        like_elements = item_rows.other_elements(sheet)
        if not told and (is_alchemy or not (strays or elements)):
            if like_elements:
                raise BadInput(
                    item_rows.like_elements(sheet, like_elements, self._values.elements),
                    place=self._table.place,
                )
            return
        columns = sorted({*strays, *elements.values()})
        names_a_product = header_key(sheet.header("name")) in map(header_key, _PRODUCT)
        is_of_recipes = names_a_product or sheet.positions.keys() & {"yield", "tools"}
        if not strays and not told and not ("yield" in sheet.positions and is_of_recipes):
            return
        products = set(map(names.key, self._table.texts(sheet.positions["name"])))
        names_items = any(
            names.key(self._table.headers[index]) in products or self._is_item(self._table.headers[index])
            for index in strays
        )
        if not (told or is_of_recipes or names_items):
            if elements and not like_elements:
                return
            if like_elements or len(columns) in (1, 5):
                headers = [self._table.headers[index] for index in columns]
                answer = Answer(f"ingredients={', '.join(headers)}", "they count each row's ingredients")
                cause = item_rows.like_elements(sheet, like_elements or columns, self._values.elements)
                answers.ask("ingredients", cause, self._table.place, headers, [answer], "pass them over")
                return
        for index in told or columns:
            sheet.positions = {role: each for role, each in sheet.positions.items() if each != index}
            self._counting.append(role := f"count of {self._table.headers[index]}")
            sheet.positions[role] = index

    def _ingredients(self, row: Row) -> list[Term]:
        ingredients = []
        for role, count_role in self._listing:
            count = row.whole(count_role, MAX_COUNT) if count_role else None
            if count is None:
                ingredients += listed_terms(row, role)
            elif row.text(role).lower() not in NOTHING:
                ingredients.append(Term(row.text(role), count))
            elif count:
                raise BadInput(f'"{self._sheet.header(role)}" is blank, but has a count')
        for role in self._counting:
            if count := 1 if row.text(role).lower() in YES else row.whole(role, MAX_COUNT):
                ingredients.append(Term(self._sheet.header(role), count))
        return ingredients

    def _row(self, row: Row) -> list[Written]:
        name = checked_name(row.text("name"))
        if row.text("members"):
            return [WrittenGroup(row.place, name, recipes.members(masked(row.text("members"))))]
        ingredients, makes = self._ingredients(row), row.whole("yield", MAX_COUNT)
        tools = listed_terms(row, "tools", commas=True)
        written: list[Written] = []
        if ingredients or any(row.text(role).lower() == "nothing" for role, _ in self._listing):
            products = [Term(name, checked_yield(makes))] if makes is not None else products_in(name)
            by_products = listed_terms(row, "by-products", commas=True)
            written.append(WrittenRecipe(row.place, ingredients, products + by_products, tools))
            name = products[0].text
        entry = item_rows.read_item_row(row, name, self._values, self._is_item)
        entry.note = checked_note(row.text("note"))
        entry.marks = frozenset(mark for mark in MARKS if mark in self._sheet.positions and row.flag(mark))
        if entry.formula:
            more = {
                "makes": 1 if makes is None else checked_yield(makes),
                "tools": tuple(checked_name(tool.text) for tool in tools),
            }
            entry.formula = entry.formula.model_copy(update=more)
        if row.text("parts").lower() not in NOTHING:
            entry.parts = _parts(row)
        return [*written, entry, *(entry.parts or ())]


def products_in(cell: str) -> list[Term]:
    """With no yield beside it, the name's cell may say "Planks x4" or "Cake + Bucket x3"."""
    listed = [term.text for term in recipes.terms(cell)] if " + " in cell else [cell]
    return [Term(*(stated_count(text) or (text, 1))) for text in listed]


def _parts(row: Row) -> list[Entry]:
    text = masked(row.text("parts"))
    if "[" in text:
        raise BadInput("give a part's element values in a row of its own")
    return [Entry(name, row.place, may_hold_count=True) for name in parted(text, " + ")]
