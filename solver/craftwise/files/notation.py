"""The game's own notation for a book: materials, formulas and breakdowns, beside recipes and groups."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

from craftwise.alchemy.items import MAX_CAPACITY, MAX_COST, MAX_COUNT, Formula
from craftwise.errors import BadInput
from craftwise.files.doubts import errors_at
from craftwise.files.entries import (
    MARKS,
    NOTHING,
    Entry,
    ValuesReader,
    checked_name,
    checked_note,
    checked_yield,
    rounded_cost,
)
from craftwise.files.lines import MAX_LINE, Line
from craftwise.files.numbers import read_number, read_whole
from craftwise.files.patterns import pattern
from craftwise.files.quoting import unquoted
from craftwise.files.recipes import WrittenGroup, WrittenRecipe, read_group, read_recipe, terms

Written = Entry | WrittenRecipe | WrittenGroup

_FORMULA = pattern(r"(.*?) ?:? ?\[([^\[\]]*)\][ ,;]*((?:capacity|core|makes|tools?)\b.*)", re.IGNORECASE)
_CAPACITY = r"capacity ?[:=]? ?(?P<capacity>[^ ]+?)"
_CORE = r"core\b(?: ?:|=| = )? ?(?P<core>.*?)"
_FORMULA_ENDS = [
    pattern(form, re.IGNORECASE)
    for form in (rf"{_CAPACITY}(?:[ ,;]+{_CORE})?[,;]?", rf"{_CORE}[ ,;]+{_CAPACITY}")
]
_MAKES = pattern(
    r"(?:^|[ ,;]+)(?:makes|yields?) ?[:=]? ?x?([-−]?[0-9][0-9.,]*?)(?=[,;]? |\.?$)", re.IGNORECASE
)
_TOOLS = pattern(r"(?:^|[,;] ?)tools?\b ?:? ?(.*?)(?=[,;] ?(?:capacity|core)\b|\.?$)", re.IGNORECASE)
_DEFINES = pattern(r"[^\[]*\[(?:[^\]]*[0-9][^\]]*)?\](?:[,;.][^>→]*)?")
_BREAKS = pattern(r"(.*?):? ?\bbreaks? (?:down )?(?:into|to) ?(?::(.*)|$)", re.IGNORECASE)
_VALUES = pattern(r"(.*?) ?\[([^\[\]]*)\]((?:,? ?\(?[x×*] ?[^ \[\]]+| [0-9]+[x×])?)[,;.]?", re.IGNORECASE)
_REMARK_WORD = pattern(f"cost|price|keep|owner|soulbound|{'|'.join(MARKS)}")
REMARK = pattern(
    r"(?:[,;] ?|(?<=[\]0-9]) )"
    r"(?:(cost|price|keep) ?[:=]? ?([-−$€£.]?[0-9][^ ]*|(?<=keep )all)|(owner)(?: ?: ?| )([^,;]+)|"
    rf"(soulbound|{'|'.join(MARKS)}))\.?$",
    re.IGNORECASE,
)


def read_book_lines(lines: Sequence[Line], values: ValuesReader) -> tuple[list[Written], list[Line]]:
    """What the lines define, in any order, and those that are passed over as a title, heading or prose."""
    written: list[Written] = []
    passed, index = [line for line in lines if line.starts_struck], 0
    lines = [line for line in lines if not (line.is_comment or line.starts_struck)]
    has_title = len(lines) > 1 and lines[1].after_gap
    with errors_at("") as at:
        while index < len(lines):
            line, index = lines[index], index + 1
            at.place = line.place
            if line.is_heading:
                passed.append(line)
            elif listing := _recipe_or_group(line):
                written.append(listing)
            elif breaks := _breaks(line):
                inline = [
                    replace(line, text=each.text, note="") for each in terms(breaks[2] or "", commas=True)
                ]
                listed = inline or _parts_under(lines, index - 1)
                index += 0 if inline else len(listed)
                written += _breakdown(breaks[1], line, listed, values)
            elif _only_talks(line, is_title=index == 1 and has_title):
                passed.append(line)
            else:
                written += _definitions(Entry(line.text, at.place), line, values)
    return written, passed


def _recipe_or_group(line: Line) -> WrittenRecipe | WrittenGroup | None:
    """An arrow in the name of a material or a formula makes no recipe."""
    if ">" not in line.text and line.text.isascii() and "any of" not in line.text.lower():
        return None
    if (
        "]" in line.text
        and not re.search(r" \+ | x[0-9]", line.text.partition("[")[0])
        and _DEFINES.fullmatch(line.text)
    ):
        return None
    listing = read_recipe(line) or read_group(line)
    if isinstance(listing, WrittenRecipe) and listing.limit is not None:
        raise BadInput("only a trade in a shop can have a limit")
    if listing and line.note:
        raise BadInput('a note goes on its item\'s own line, as in "Rope [], note: 50 feet"')
    return listing


def _only_talks(line: Line, *, is_title: bool) -> bool:
    line.check_length()
    if line.text.endswith(":"):
        return not re.search(r"\b(?:into|breaks?)\b|[\[\]]", line.text, re.IGNORECASE)
    if line.note or not (is_title or line.may_be_prose) or REMARK.search(line.text):
        return False
    return not re.search(r"[\[\]]" if line.may_be_prose else r"[\[\]:0-9]", line.text)


def belongs_in_a_book(line: Line) -> bool:
    if re.search(r"\S (?:->|→) \S| is any of:", line.text) and not line.may_be_prose:
        return True
    return bool(("[" in line.text and _FORMULA.fullmatch(line.text)) or _breaks(line))


def _breaks(line: Line) -> re.Match[str] | None:
    return (
        _BREAKS.fullmatch(line.text) if len(line.text) <= MAX_LINE and "break" in line.text.lower() else None
    )


def _parts_under(said: Sequence[Line], at: int) -> list[Line]:
    """The bulleted or indented lines after the "breaks into" at `at`."""
    head = said[at]
    listed: list[Line] = []
    for index in range(at + 1, len(said)):
        line = said[index]
        if not line.bullet and line.text.startswith(("-", "*")):
            line.text, line.bullet = line.text[1:], True
        nested = head.bullet and listed and listed[0].indent > head.indent
        is_listed = line.indent > head.indent or (line.bullet and not nested)
        if not is_listed or _breaks(line) or _FORMULA.fullmatch(line.text) or line.text.endswith(":"):
            break
        if line.is_heading or re.search(r" (?:->|→) | is any of:", line.text):
            break
        if (
            line.after_gap
            and listed
            and not listed[0].after_gap
            and "[" in line.text
            and line.indent <= head.indent
        ):
            raise BadInput(
                "this could be a part or a new material: remove the blank line above it, or its bullet",
                place=line.place,
            )
        listed.append(line)
    return listed


def _breakdown(name: str, line: Line, listed: Sequence[Line], values: ValuesReader) -> list[Entry]:
    if not listed:
        raise BadInput('list the parts after the colon, or under this line, each after "- "')
    whole = read_item(name, line, values)
    whole.name = checked_name(unquoted(whole.name))
    whole.parts = [_part(each, values) for each in listed]
    return [whole, *whole.parts]


def _part(line: Line, values: ValuesReader) -> Entry:
    line.check_length()
    with errors_at(line.place):
        part = read_item(line.text, line, values)
    part.may_hold_count = True
    return part


def _definitions(entry: Entry, line: Line, values: ValuesReader) -> list[Entry]:
    entry.note = checked_note(line.note)
    _take_remarks(entry)
    if entry.owner or entry.keep is not None or entry.soulbound:
        raise BadInput("owner, keep and soulbound belong in a stock, not in a book")
    if found := _FORMULA.fullmatch(entry.name):
        return _formula(entry, found, values)
    if ":" in entry.name and re.search(r": ?\[[^\[\]]*\][,;.]?$", entry.name):
        raise BadInput('a formula needs a Capacity, as in "], Capacity 3"; a material takes no colon')
    if _take_values(entry, values):
        raise BadInput("a count belongs in a stock or a list of parts, not on a material's line")
    says_more = entry.cost is not None or entry.note or entry.marks
    if entry.values is None and (not says_more or re.search(r"[\[\]]", entry.name)):
        first = values.elements[0]
        raise BadInput(
            f'cannot read "{line.text}". A material is "Name [2 {first}]", or "Name []" with no elements; '
            f'a formula is "Name: [2 {first}], Capacity 3, Core n/a"; a breakdown is "Name breaks into:"; '
            'a recipe is "Log + Nail x2 -> Crate"; a comment starts with "#"'
        )
    entry.name = checked_name(unquoted(entry.name))
    return [entry]


def _formula(entry: Entry, found: re.Match[str], values: ValuesReader) -> list[Entry]:
    """Its core and tools stay as typed until every name is known."""
    capacity, core_text, makes, tools = _formula_end(found[3])
    entry.name = checked_name(unquoted(found[1]))
    written = [entry]
    if "[" in core_text or "]" in core_text:
        _take_values(core := Entry(core_text, entry.place), values)
        core_text, core.name = core.name, unquoted(core.name, always=True)
        written += [] if core.values is None else [core]
    core_name = None if core_text.lower() in NOTHING else checked_name(core_text)
    entry.formula = Formula(
        needs=values(found[2]), capacity=capacity, core=core_name, makes=makes, tools=tools
    )
    return written


@lru_cache(maxsize=256)
def _formula_end(text: str) -> tuple[int, str, int, tuple[str, ...]]:
    """The Capacity, core, yield and tools of "Capacity 3, Core Ruby, Makes 2, Tool Knife"."""
    lowered = text.lower()
    makes = _MAKES.search(text) if "makes" in lowered or "yield" in lowered else None
    rest = text.replace(makes[0], "", 1) if makes else text
    tools = _TOOLS.search(rest) if "tool" in lowered else None
    rest = (rest.replace(tools[0], "", 1) if tools else rest).lstrip(",; ")
    if not (end := _FORMULA_ENDS[0].fullmatch(rest) or _FORMULA_ENDS[1].fullmatch(rest)):
        raise BadInput(f'a formula ends like "Capacity 3, Core n/a, Makes 2, Tool Knife", not "{text}"')
    return (
        read_whole(end["capacity"], "Capacity", MAX_CAPACITY),
        end["core"] or "",
        checked_yield(read_whole(makes[1], "Makes", MAX_COUNT)) if makes else 1,
        tuple(checked_name(tool.text) for tool in terms(tools[1])) if tools else (),
    )


def read_item(
    text: str, line: Line, values: ValuesReader, is_known: Callable[[str], object] | None = None
) -> Entry:
    entry = Entry(text, line.place, note=checked_note(line.note))
    _take_remarks(entry)
    if not (is_known and "[" in entry.name and is_known(re.sub(r" [x×] ?\d+$|^\d+ ?[x×] ", "", entry.name))):
        _take_values(entry, values)
    return entry


def _take_remarks(entry: Entry) -> None:
    """Moves ", cost 12, keep 1, owner Ash, soulbound" from the end of the entry's name to its fields."""
    taken = set()
    while _REMARK_WORD.search(entry.name.lower()) and (found := REMARK.search(entry.name)):
        word = (found[1] or found[3] or found[5]).lower().replace("price", "cost")
        if word in taken:
            raise BadInput(f"{word} is given twice")
        taken.add(word)
        entry.name = entry.name[: found.start()].rstrip()
        if word == "cost":
            entry.cost = rounded_cost(
                read_number(found[2], "a cost", MAX_COST, "" if "," in found[2] else ".")
            )
        elif word == "keep":
            entry.keep = "all" if found[2].lower() == "all" else read_whole(found[2], "keep", MAX_COUNT)
        elif word == "owner":
            entry.owner = checked_name(found[4].removesuffix("."), "an owner")
        elif word == "soulbound":
            entry.soulbound = True
        else:
            entry.marks |= {word}


def _take_values(entry: Entry, values: ValuesReader) -> str:
    """Moves "[2 Metal]" from the name to the values. In "Sword [Broken]" the brackets are the name's.

    Returns the count that followed them, which is left on the name.
    """
    if "[" not in entry.name and "]" not in entry.name:
        return ""
    found = _VALUES.fullmatch(entry.name)
    if found and (_is_unknown(found[2]) or _are_values(found[2], values)):
        if _is_unknown(found[2]):
            entry.marks |= {"unidentified"}
        else:
            entry.values = values(found[2])
        entry.name = f"{checked_name(found[1].rstrip(': '))} {found[3].lstrip(', ')}".rstrip()
        return found[3]
    if entry.name.count("[") != entry.name.count("]"):
        raise BadInput("a square bracket is not closed" if "[" in entry.name else 'a "[" is missing')
    if stray := re.search(r"\[ ?[0-9]+ ?[^\W\d][^\[\]]*\](.+)", entry.name):
        raise BadInput(f'cannot read "{stray[1].strip(", ")}" after the element values')
    return ""


def _is_unknown(text: str) -> bool:
    return set(text.strip()) == {"?"}


def _are_values(text: str, values: ValuesReader) -> bool:
    figure_and_word = re.search("[0-9]", text) and re.search(r"[^\W\d]", text)
    return bool(figure_and_word) or text.strip().lower() in NOTHING or values.names_an_element(text)
