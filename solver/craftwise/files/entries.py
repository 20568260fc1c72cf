"""What one line or row says about an item, and the wording that lines and cells share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from craftwise import names
from craftwise.alchemy.bench import Keep
from craftwise.alchemy.items import MAX_COUNT, MAX_VALUE, NO_VALUES, TICKS, Formula, Values
from craftwise.errors import BadInput
from craftwise.files.numbers import read_whole
from craftwise.files.patterns import pattern

Elements = tuple[str, str, str, str, str]
MARKS = ("hidden", "retired", "unidentified")
MAX_NOTE = 2_000
NOTHING = frozenset(("", "n/a", "n/a.", "na", "none", "none.", "-", "–", "—"))

_FIGURE = r"[-−+]?[0-9]+(?:[.,][0-9]+)*"
_COUNT = rf"(?P<count>{_FIGURE}(?:[eE]\+?[0-9]+)?)"
_COUNTED = (
    rf"(?P<name>.+?)(?:(?:,|:| [-–—])? [xX*]| ?[×✕]) ?{_COUNT}",
    rf"{_COUNT} ?(?:[xX*] |[×✕] ?)(?P<name>.+)",
    rf"(?P<name>.+?) ?\([xX×] ?{_COUNT}\)",
    rf"[xX×]{_COUNT} (?P<name>.+)",
    rf"(?P<name>.+?) \(?{_COUNT}[xX×]\)?",
)
_STATED = [pattern(form) for form in _COUNTED]
_COUNTED_IF_KNOWN = (
    rf"{_COUNT}[xX]? ?(?P<name>\D.*)",
    rf"(?P<name>.+?)(?: ?[:,;=] ?| [-–—] | ){_COUNT}",
    rf"(?P<name>.+?) ?\({_COUNT}\)",
    rf"(?P<name>.+?),? \(?(?i:qty|quantity|count):? {_COUNT}\)?",
)
_LIKELY = [pattern(form) for form in _COUNTED_IF_KNOWN]
_PLAINLY_COUNTED = pattern(r"(.+) x([0-9]{1,9})")
_AFTER_COUNT = pattern(
    r"(?<=[0-9])(?:[.,;!]| \((?![xX×]? ?[0-9]+[xX×]?\))[^()]*\)[.,;]?|(?: #[^\W\d]\S*)+|"
    r",? (?:[-–—] |(?:from|for|found|in|at) )\D.*|,? (?:worth|@) [0-9][^,;]*)$"
)
"""The end of a sentence, or an aside such as "(from the mine)"."""
_DIGIT = pattern("[0-9]")
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("ves", "fe"), ("ves", "ff"), ("teeth", "tooth"),
    ("feet", "foot"), ("'s", ""), ("(s)", ""),
)  # fmt: skip
_BETWEEN_VALUES = pattern(r" ?(?:,(?![0-9]{3}\b)|(?<![0-9]),|[;+&/]) ?(?:and )?| and ")
_VALUE = pattern(rf"({_FIGURE}) ?(\D.*)|(.+?):? ({_FIGURE})")


@dataclass(slots=True)
class Entry:
    """A value, formula, part list, cost or count that is None is one that the line does not give."""

    name: str
    place: str
    values: Values | None = None
    formula: Formula | None = None
    parts: "list[Entry] | None" = None
    cost: Decimal | None = None
    count: int | None = None
    owner: str | None = None
    keep: Keep | None = None
    soulbound: bool = False
    note: str | None = None
    marks: frozenset[str] = frozenset()
    """Which of `MARKS` it has."""
    may_hold_count: bool = False
    """`name` is still as typed, perhaps "Iron Ingot x3": that is settled once every name is known."""


def checked_name(name: str, what: str = "a name") -> str:
    if not name:
        raise BadInput(f"{what} is missing")
    if len(name) > names.MAX_NAME:
        raise BadInput(f"{what} can have at most {names.MAX_NAME} characters")
    return name


def checked_yield(makes: int) -> int:
    if not makes:
        raise BadInput("a yield is at least 1")
    return makes


def checked_note(note: str) -> str | None:
    if len(note) > MAX_NOTE:
        raise BadInput(f"a note can have at most {MAX_NOTE:,} characters")
    return note or None


def best_spelling(spellings: Iterable[str]) -> str:
    """Mixed case over all small or all capital letters; beyond that any choice that ignores order will do."""
    ways = set(spellings)
    return (
        ways.pop() if len(ways) == 1 else min(ways, key=lambda name: (name.isupper(), name.islower(), name))
    )


def singulars(name: str) -> list[str]:
    """What an English plural, such as "Rubies" or "Potions of Healing", may be the plural of."""
    head, of, tail = name.partition(" of ")
    return [
        f"{head[: -len(plural)]}{singular}{of}{tail}"
        for plural, singular in _ENDINGS
        if head.lower().endswith(plural)
    ]


def parted(text: str, *separators: str) -> list[str]:
    """The names in a list. Commas part them only if it has no semicolon, and none of the `separators`."""
    separator = next((each for each in (";", *separators) if each in text), ",")
    return [name for each in text.split(separator) if (name := each.strip())]


def without_aside(text: str) -> str:
    return _AFTER_COUNT.sub("", text)


def stated_count(text: str) -> tuple[str, int] | None:
    """The name and count of text such as "Shovel x2" or "2x Shovel", which has a count whatever the name."""
    if len(text) <= 2 * names.MAX_NAME and _DIGIT.search(text):
        for form in _STATED:
            if found := form.fullmatch(text):
                return found["name"].strip(), read_whole(found["count"], "a count", MAX_COUNT)
    return None


def rounded_cost(cost: Decimal | None) -> Decimal | None:
    """To the precision that costs are reckoned in, with 12.50 written as 12.5."""
    return None if cost is None else Decimal(round(cost * TICKS)) / TICKS


def split_count(text: str, is_known: Callable[[str], object]) -> tuple[str, int]:
    """ "Shovel x2" or "2x Shovel" as a name and a count. A known name that looks like a count stays whole."""
    if is_known(text):
        return text, 1
    if len(text) > 2 * names.MAX_NAME:
        return checked_name(text), 1
    unbulleted = (text[1:] if text[:1] in "-*+" else text).rstrip(".,;")
    counted = _AFTER_COUNT.sub("", text)
    if (plain := _PLAINLY_COUNTED.fullmatch(text)) and is_known(plain[1]):
        return plain[1], int(plain[2])
    forms = (text, counted) if counted != text else (text,)
    sure = [found for each in forms for form in _STATED if (found := form.fullmatch(each))]
    likely = [found for form in _LIKELY if (found := form.fullmatch(counted.rstrip(".,;")))]
    for found in (*sure, *likely):
        for name in (found["name"], found["name"].lstrip("-*+").rstrip(".,;")):
            if is_known(name):
                return name, read_whole(found["count"], "a count", MAX_COUNT)
    if sure:
        return checked_name(sure[0]["name"].strip()), read_whole(sure[0]["count"], "a count", MAX_COUNT)
    return checked_name(unbulleted if is_known(unbulleted) else text), 1


class ValuesReader:
    """Reads "2 Metal, 2 Fire" as one figure for each of the book's elements."""

    def __init__(self, elements: Sequence[str]) -> None:
        self.elements = elements
        self._positions = {names.key(name): index for index, name in enumerate(elements)}
        self._terms: dict[str, tuple[int, int]] = {}

    def __call__(self, text: str) -> Values:
        terms = [self._terms.get(term) for term in text.split(", ")]
        if None in terms:
            if text.strip().lower() in NOTHING:
                return NO_VALUES
            terms = [self._term(term) for each in _BETWEEN_VALUES.split(text) if (term := each.strip())]
        figures = dict(filter(None, terms))
        if len(figures) < len(terms):
            (element, _), *_ = Counter(element for element, _ in filter(None, terms)).most_common(1)
            raise BadInput(f"{self.elements[element]} is given twice")
        get = figures.get
        return (get(0, 0), get(1, 0), get(2, 0), get(3, 0), get(4, 0))

    def names_an_element(self, text: str) -> bool:
        return any(names.key(each) in self._positions for each in text.split(","))

    def _term(self, term: str) -> tuple[int, int]:
        """An element's position, and its value."""
        if known := self._terms.get(term):
            return known
        found = _VALUE.fullmatch(term) if len(term) <= 2 * names.MAX_NAME else None
        if not found:
            example = f"2 {self.elements[0]}, 1 {self.elements[1]}"
            raise BadInput(f'element values are written like "{example}", not "{term}"')
        element = found[2] or found[3]
        if names.key(element) not in self._positions:
            raise names.Unknown("element", element, self.elements)
        position = self._positions[names.key(element)]
        self._terms[term] = position, read_whole(found[1] or found[4], self.elements[position], MAX_VALUE)
        return self._terms[term]
