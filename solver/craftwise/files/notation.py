"""The game's own notation, as it is typed in a book or pasted from chat."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from craftwise import names
from craftwise.alchemy.items import MAX_CAPACITY, MAX_COST, MAX_COUNT, Formula
from craftwise.errors import BadInput
from craftwise.files.entries import NOTHING, Entry, ValuesReader, checked_name, rounded_cost, split_count
from craftwise.files.numbers import read_number, read_whole

MAX_LINE = 1_000

_BULLET = re.compile(
    r"(?:[-*+>–—](?: |$)|[•◦▪▫●○■□‣\u2043·∙►▶→✓✔☐☑\uf0b7] ?|[0-9]{1,6}[.)] )+(?:\[[ xX]\] )?"
)
_FORMULA = re.compile(r"(.*?) ?:? ?\[([^\[\]]*)\][ ,;]*((?:capacity|core)\b.*)", re.IGNORECASE)
_CAPACITY = r"capacity ?[:=]? ?(?P<capacity>[^ ]+?)"
_CORE = r"core\b(?: ?:|=| = )? ?(?P<core>.*?)"
_FORMULA_ENDS = [
    re.compile(form, re.IGNORECASE)
    for form in (rf"{_CAPACITY}(?:[ ,;]+{_CORE})?[,;]?", rf"{_CORE}[ ,;]+{_CAPACITY}")
]
_BREAKS = re.compile(r"(.*?):? ?\bbreaks? (?:down )?(?:into|to) ?(?::(.*)|$)", re.IGNORECASE)
_VALUES = re.compile(r"(.*?) ?\[([^\[\]]*)\]((?:,? ?\(?[x×*] ?[^ \[\]]+| [0-9]+[x×])?)[,;.]?", re.IGNORECASE)
_REMARK = re.compile(
    r"(?:[,;] ?|(?<=[\]0-9]) )"
    r"(?:(cost|price|keep) ?[:=]? ?([-−$€£.]?[0-9][^ ]*)|(owner)(?: ?: ?| )([^,;]+)|(soulbound))$",
    re.IGNORECASE,
)


@dataclass(slots=True)
class _Line:
    text: str
    place: str
    indent: int
    bullet: bool
    after_gap: bool


def _lines(name: str, lines: Sequence[str]) -> Iterator[_Line]:
    """The lines that say something, without their bullets and comments."""
    gap = False
    for number, raw in enumerate(lines, 1):
        text = names.tidy(raw)
        if text.startswith(("#", "```")):
            continue
        place = f"{name}, row {number}"
        text = text.partition(" # ")[0]
        if len(text) > MAX_LINE:
            raise BadInput(f"a line can have at most {MAX_LINE:,} characters", place=place)
        if "**" in text:
            text = re.sub(r"\*\*(.+?)\*\*", r"\1", text).strip()
        if "\t" in raw and re.search(r"\t[0-9]+$", raw.rstrip()):
            text = " x".join(text.rsplit(" ", 1))
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :]
        if not text.strip("-=_* "):
            gap = True
            continue
        yield _Line(text, place, len(raw) - len(raw.lstrip()), bool(bullet), gap)
        gap = False


def read_book_lines(name: str, lines: Sequence[str], values: ValuesReader) -> list[Entry]:
    """Materials, formulas and breakdowns, in any order."""
    entries: list[Entry] = []
    said = list(_lines(name, lines))
    has_title = len(said) > 1 and said[1].after_gap and not re.search(r"[\[\]:0-9]", said[0].text)
    at = 1 if has_title and not _breaks(said[0]) else 0
    while at < len(said):
        line, at = said[at], at + 1
        if breaks := _breaks(line):
            listed = _parts_under(said, at - 1)
            at += len(listed)
            with _At(line):
                if (breaks[2] or "").strip() or not listed:
                    raise BadInput('list the parts under this line, one to a line, each after "- "')
                whole = _item(breaks[1], line, values)
                checked_name(whole.name)
            whole.parts = [_part(each, values) for each in listed]
            entries += [whole, *whole.parts]
        else:
            with _At(line):
                entries += _definitions(line, values)
    return entries


def read_stock_lines(
    name: str, lines: Sequence[str], values: ValuesReader, is_known: Callable[[str], object]
) -> tuple[list[Entry], list[str]]:
    """What is held, and a note for each heading that was passed over."""
    entries, notes = [], []
    for line in _lines(name, lines):
        with _At(line):
            if is_known(line.text):
                entries.append(Entry(line.text, line.place, may_hold_count=True))
            elif _FORMULA.fullmatch(line.text) or _breaks(line):
                raise BadInput("a formula or a breakdown belongs in a book, not in a stock")
            elif line.text.endswith(":"):
                notes.append(f'{line.place}: "{line.text}" is taken for a heading, not an item or an owner')
            elif several := _several(line.text, is_known):
                entries += (Entry(each, line.place, may_hold_count=True) for each in several)
            else:
                entry = _item(line.text, line, values, is_known)
                entry.may_hold_count = True
                entries.append(entry)
    return entries, notes


def _several(text: str, is_known: Callable[[str], object]) -> list[str]:
    """The items of a line such as "Iron Ingot x3, Oak Rod and Ruby", if the book knows every one."""
    listed = re.split(r"[,;] (?:and )?| and ", text)
    if len(listed) < 2 or "[" in text or any(len(each) > names.MAX_NAME or not each for each in listed):
        return []
    known = [is_known(split_count(each, is_known)[0]) for each in listed]
    if all(known) and (len(text) > names.MAX_NAME or not is_known(split_count(text, is_known)[0])):
        return listed
    return []


@dataclass(slots=True)
class _At:
    """Gives the line's place to a `BadInput` raised inside."""

    line: _Line

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, BadInput):
            raise BadInput(error.cause, place=self.line.place) from None


def _breaks(line: _Line) -> re.Match[str] | None:
    return _BREAKS.fullmatch(line.text) if "break" in line.text.lower() else None


def _parts_under(said: Sequence[_Line], at: int) -> list[_Line]:
    """The bulleted or indented lines after the "breaks into" at `at`."""
    head = said[at]
    listed: list[_Line] = []
    for index in range(at + 1, len(said)):
        line = said[index]
        if not line.bullet and line.text[0] in "-*":
            line.text, line.bullet = line.text[1:], True
        nested = head.bullet and listed and listed[0].indent > head.indent
        is_listed = line.indent > head.indent or (line.bullet and not nested)
        if not is_listed or _breaks(line) or _FORMULA.fullmatch(line.text) or line.text.endswith(":"):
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


def _part(line: _Line, values: ValuesReader) -> Entry:
    with _At(line):
        part = _item(line.text, line, values)
    part.may_hold_count = True
    return part


def _definitions(line: _Line, values: ValuesReader) -> list[Entry]:
    entry = Entry(line.text, line.place)
    _take_remarks(entry)
    if entry.owner or entry.keep or entry.soulbound:
        raise BadInput("owner, keep and soulbound belong in a stock, not in a book")
    if found := _FORMULA.fullmatch(entry.name):
        return _formula(entry, found, values)
    if line.text.endswith(":") and not re.search(r"\b(?:into|breaks?)\b|[\[\]]", line.text, re.IGNORECASE):
        return []
    if re.search(r": ?\[[^\[\]]*\][,;.]?$", entry.name):
        raise BadInput('a formula needs a Capacity, as in "], Capacity 3"; a material takes no colon')
    if _take_values(entry, values):
        raise BadInput("a count belongs in a stock or a list of parts, not on a material's line")
    if entry.values is None and (entry.cost is None or re.search(r"[\[\]]", entry.name)):
        first = values.elements[0]
        raise BadInput(
            f'cannot read "{line.text}". A material is "Name [2 {first}]", or "Name []" with no elements; '
            f'a formula is "Name: [2 {first}], Capacity 3, Core n/a"; a breakdown is "Name breaks into:"; '
            'a comment starts with "#"'
        )
    checked_name(entry.name)
    return [entry]


def _formula(entry: Entry, found: re.Match[str], values: ValuesReader) -> list[Entry]:
    end = _FORMULA_ENDS[0].fullmatch(found[3]) or _FORMULA_ENDS[1].fullmatch(found[3])
    if not end:
        raise BadInput(f'a formula ends like "Capacity 3, Core n/a", not "{found[3]}"')
    entry.name = checked_name(found[1])
    needs, capacity = values(found[2]), read_whole(end["capacity"], "Capacity", MAX_CAPACITY)
    if (end["core"] or "").lower() in NOTHING:
        entry.formula = Formula(needs=needs, capacity=capacity)
        return [entry]
    core = Entry(end["core"], entry.place)
    _take_values(core, values)
    entry.formula = Formula(needs=needs, capacity=capacity, core=checked_name(core.name))
    return [entry] if core.values is None else [entry, core]


def _item(
    text: str, line: _Line, values: ValuesReader, is_known: Callable[[str], object] | None = None
) -> Entry:
    entry = Entry(text, line.place)
    _take_remarks(entry)
    if not (is_known and "[" in entry.name and is_known(re.sub(r" [x×] ?\d+$|^\d+ ?[x×] ", "", entry.name))):
        _take_values(entry, values)
    return entry


def _take_remarks(entry: Entry) -> None:
    """Moves ", cost 12, keep 1, owner Ash, soulbound" from the end of the entry's name to its fields."""
    taken = set()
    while found := _REMARK.search(entry.name):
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
            entry.keep = read_whole(found[2], "keep", MAX_COUNT)
        elif word == "owner":
            entry.owner = checked_name(found[4], "an owner")
        else:
            entry.soulbound = True


def _take_values(entry: Entry, values: ValuesReader) -> str:
    """Moves "[2 Metal]" from the name to the values. In "Sword [Broken]" the brackets are the name's.

    Returns the count that followed them, which is left on the name.
    """
    if "[" not in entry.name and "]" not in entry.name:
        return ""
    found = _VALUES.fullmatch(entry.name)
    if found and _are_values(found[2], values):
        entry.values = values(found[2])
        entry.name = f"{checked_name(found[1].rstrip(': '))} {found[3].lstrip(', ')}".rstrip()
        return found[3]
    if entry.name.count("[") != entry.name.count("]"):
        raise BadInput("a square bracket is not closed" if "[" in entry.name else 'a "[" is missing')
    if stray := re.search(r"\[ ?[0-9]+ ?[^\W\d][^\[\]]*\](.+)", entry.name):
        raise BadInput(f'cannot read "{stray[1].strip(", ")}" after the element values')
    return ""


def _are_values(text: str, values: ValuesReader) -> bool:
    figure_and_word = re.search("[0-9]", text) and re.search(r"[^\W\d]", text)
    return bool(figure_and_word) or text.strip().lower() in NOTHING or values.names_an_element(text)
