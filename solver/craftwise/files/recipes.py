"""Recipes, trades and groups as they are written, and the models that they come to."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from craftwise import names
from craftwise.alchemy.items import MAX_COUNT, Part, Recipe
from craftwise.errors import BadInput
from craftwise.files.doubts import errors_at
from craftwise.files.entries import NOTHING, best_spelling, checked_name, parted, singulars, stated_count
from craftwise.files.lines import MAX_LISTING, Line
from craftwise.files.numbers import read_whole
from craftwise.files.patterns import pattern
from craftwise.files.quoting import unquoted

MAX_RECIPES = 20_000
MAX_TERMS = 100
"""Of one recipe's ingredients, products and tools together."""

_ARROW = pattern(r"--?>|==?>|[→⇒]")
_PLUS = pattern(r"(?:^| )\+(?: |$)|(?<=\S)\+(?=[^\W\d]|[ \"])|(?<=[0-9])\+| \+(?=[^\W\d])")
_COMMA = pattern(r"(?:;|,(?![0-9]{3}\b))(?![^\[]*\])(?: and )?|(?<=[0-9]) and | and (?=[0-9])")
_CLAUSE = pattern(r"[,;] ?(tools?|at most|limit)\b ?:? ?", re.IGNORECASE)
_BRACKETED_CLAUSE = pattern(r" \(((?:tools?:?|at most|limit:?) [^()]+)\)$", re.IGNORECASE)
_ANY_OF = pattern(r"(?: is|:| =) any of\b ?:?", re.IGNORECASE)
_LOOSE_COUNT = pattern(r"([0-9]{1,9}) (\D.*)|(.+?)(?: ?\(([0-9]{1,9})\)|: ?([0-9]{1,9}))")


@dataclass(frozen=True, slots=True)
class Term:
    """An ingredient, a product or a tool. With no `count`, its `text` is as typed and may hold one."""

    text: str
    count: int | None = None


@dataclass(slots=True)
class WrittenRecipe:
    """A recipe or a trade, before its names and counts are told apart."""

    place: str
    ingredients: list[Term]
    products: list[Term]
    tools: list[Term] = field(default_factory=list)
    limit: int | None = None


class WrittenGroup(NamedTuple):
    place: str
    name: str
    members: list[str]


def terms(text: str, *, commas: bool = False) -> list[Term]:
    """What stands between the plus signs and, where a list may have them, the commas."""
    if text.strip().lower() in (*NOTHING, "nothing"):
        return []
    listed = _PLUS.split(text.strip())
    if commas:
        listed = [part for each in listed for part in _COMMA.split(each) if part.strip()]
    if not all(each.strip() and not each.startswith("+ ") for each in listed):
        raise BadInput('a name is missing beside a "+"')
    return [Term(each.strip()) for each in listed]


def members(text: str) -> list[str]:
    return [checked_name(unquoted(each.removeprefix("or "), always=True)) for each in parted(text)]


def read_group(line: Line) -> WrittenGroup | None:
    if not (found := _ANY_OF.search(line.text)):
        return None
    line.check_length(MAX_LISTING)
    name = checked_name(unquoted(line.text[: found.start()], always=True), "the group's name")
    if not (listed := members(line.text[found.end() :].removesuffix("."))):
        raise BadInput(f'list the members of "{name}" on this line, with commas between them')
    return WrittenGroup(line.place, name, listed)


def read_recipe(line: Line) -> WrittenRecipe | None:
    """A line such as "Planks x3 + Stick x2 -> Pickaxe, Tool Bench", or "Shell x5 -> Pearl, at most 2"."""
    sides = _ARROW.split(line.text)
    if len(sides) == 1:
        return None
    line.check_length(MAX_LISTING)
    if len(sides) > 2:
        raise BadInput('a recipe has one "->"; give each step a line of its own')
    if not sides[0].strip():
        raise BadInput('a recipe needs ingredients before its "->", or else the word "nothing"')
    products, *clauses = _CLAUSE.split(_BRACKETED_CLAUSE.sub(r", \1", sides[1].removesuffix(".")))
    recipe = WrittenRecipe(line.place, terms(sides[0]), terms(products))
    for word, text in zip(clauses[::2], clauses[1::2], strict=True):
        if not text.strip():
            raise BadInput(f'something is missing after "{word}"')
        if word.lower().startswith("tool"):
            recipe.tools += terms(text)
        elif recipe.limit is None:
            recipe.limit = read_whole(text.strip(), "a limit", MAX_COUNT)
        else:
            raise BadInput("the limit is given twice")
    return recipe


class Recipes:
    """Tells counts from names in all of a book's recipes at once.

    Most of the names are defined nowhere else, so the recipes vouch for each other. "3 Planks" is three
    of Planks if that is a name too, or if the book never writes a count in the surer way, as "x3".
    """

    def __init__(self, written: Sequence[WrittenRecipe], defined: Callable[[str], object]) -> None:
        self._written, self._defined = written, defined
        self._spellings: dict[str, set[str]] = {}
        self._parts: dict[Term, Part] = {}
        self._writes_x = False
        if len(written) > MAX_RECIPES:
            cause = f"there can be at most {MAX_RECIPES:,} recipes"
            raise BadInput(cause, place=written[MAX_RECIPES].place)

    def read(self) -> list[Recipe]:
        split: dict[Term, tuple[str, int | None]] = {}
        places: dict[Term, str] = {}
        recipes = []
        with errors_at("") as at:
            for written in self._written:
                at.place = written.place
                for term in self._terms(written):
                    if term not in split:
                        split[term], places[term] = self._split(term), at.place
            for name, count in split.values():
                if count is None and not self._writes_x and (found := _LOOSE_COUNT.fullmatch(name)):
                    name = found[2] or found[3]
                self._spellings.setdefault(names.key(name), set()).add(name)
            for term, (name, count) in split.items():
                at.place = places[term]
                self._parts[term] = self._part(name, count)
            for written in self._written:
                at.place = written.place
                recipes.append(self._recipe(written))
        return recipes

    def _terms(self, written: WrittenRecipe) -> list[Term]:
        """Between ingredients a comma is a plus. After a product or a tool it starts something unread."""
        if not written.products:
            raise BadInput('a recipe needs a product, after its "->"')
        written.ingredients = [
            each
            for term in written.ingredients
            for each in (terms(term.text, commas=True) if self._has_stray_comma(term) else [term])
        ]
        for term in filter(self._has_stray_comma, written.products + written.tools):
            raise BadInput(
                f'cannot read "{_COMMA.split(term.text, 1)[1].strip()}". A recipe may end like '
                '", Tool Anvil + Hammer"; a name with a comma goes in double quotes'
            )
        listed = written.ingredients + written.products + written.tools
        if len(listed) > MAX_TERMS:
            raise BadInput(f"a recipe can name at most {MAX_TERMS} ingredients, products and tools")
        return listed

    def _has_stray_comma(self, term: Term) -> bool:
        is_suspect = term.count is None and _COMMA.search(term.text)
        return bool(is_suspect) and not self._defined(self._split(term)[0])

    def _split(self, term: Term) -> tuple[str, int | None]:
        """The name, and the count where that is beyond doubt."""
        if term.count is not None or self._defined(term.text):
            return term.text, 1 if term.count is None else term.count
        text, count = stated_count(term.text) or (term.text, None)
        self._writes_x |= count is not None
        if re.search(r"\[[^\]]*[0-9]", text) and not self._defined(text):
            raise BadInput(f'give the element values of "{text}" on a line of their own')
        if " or " in text and not self._defined(text):
            raise BadInput(
                f'for a choice such as "{text}", name a group, as in "Planks is any of: Oak, Birch"; '
                "if it is one name, put it in double quotes"
            )
        name = unquoted(text, always=True)
        return name, 1 if count is None and name != text else count

    def _part(self, name: str, count: int | None) -> Part:
        if count is None and (found := _LOOSE_COUNT.fullmatch(name)):
            rest = found[2] or found[3]
            known = self._first_known([*singulars(rest), rest] if found[1] else [rest])
            if known or not self._writes_x:
                name, count = known or rest, int(found[1] or found[4] or found[5])
        if count == 0:
            raise BadInput(f'"{name}" has a count of 0, but a yield or an ingredient is at least 1')
        spellings = self._spellings.get(names.key(name), [name])
        return Part(item=checked_name(best_spelling(spellings)), count=count or 1)

    def _first_known(self, forms: Iterable[str]) -> str | None:
        known = (each for each in forms if names.key(each) in self._spellings or self._defined(each))
        return next(known, None)

    def _recipe(self, written: WrittenRecipe) -> Recipe:
        ingredients, products, tools = (
            tuple(self._parts[term] for term in listed)
            for listed in (written.ingredients, written.products, written.tools)
        )
        if any(tool.count > 1 for tool in tools):
            raise BadInput("a tool takes no count: one piece serves")
        if sum(part.count for part in ingredients) > MAX_COUNT or sum(p.count for p in products) > MAX_COUNT:
            raise BadInput(f"a recipe can take, and give, at most {MAX_COUNT:,} pieces")
        kept = tuple(tool.item for tool in tools)
        return Recipe(ingredients=ingredients, products=products, tools=kept, limit=written.limit)
