"""The known item that a typed name stands for: itself, its singular, or the one that it is a slip for."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache

from craftwise import names
from craftwise.alchemy.items import Book
from craftwise.errors import BadInput
from craftwise.files.entries import singulars, split_count, stated_count, without_aside
from craftwise.files.patterns import pattern

MAX_SLIPS = 100
"""How many unknown names are compared with every known one."""
_MAX_TRIED = 10 * MAX_SLIPS

_NUMERALS = "one two three four five six seven eight nine ten eleven twelve"
_IN_WORDS = {word: number for number, word in enumerate(_NUMERALS.split(), 1)}
_IN_WORDS |= {"a": 1, "an": 1, "a pair of": 2, "a dozen": 12}
_NUMERAL_FIRST = tuple(f"{word} " for word in _NUMERALS.split())
_MEASURE = (
    r"(?:ft|foot|feet|in|inch|yard|league|[cmk]?m|lbs?|pound|oz|kg|pint|gallon|second|hour|day|year)s?\b"
)
_WHOLE = r"[0-9]{1,3}(?:,[0-9]{3}){1,2}|[0-9]{1,9}"
_COUNTED_ANYWAY = pattern(
    rf"({_WHOLE})(?: (?!{_MEASURE})|(?=[cesgp]p$))([^\W\d].*)|([^:]+): ({_WHOLE})", re.IGNORECASE
)
_SOME = "|".join(words for words in _IN_WORDS if words not in ("a", "an"))
_COUNT_IN_PROSE = pattern(
    rf"(?<![\w.,])(?:(?P<before>{_WHOLE}|{_SOME})(?: ?[x×])? (?=[^\W\d])|"
    rf"(?:[x×] ?|(?=[0-9]+\W*$))(?P<after>{_WHOLE})\b)",
    re.IGNORECASE,
)
_MOST_WORDS = 8
"""Of a name that is looked for in prose."""
_WITH_AN_ASIDE = pattern(r"([0-9]+[x×]? .+?),? ((?:[-–—] |\(?(?:from|found|worth) |\([0-9]+ \w).*)")


def slip_for(typed: str, known: Mapping[str, str], shortest: int = 4) -> str | None:
    """The known name, by key, that is one letter away: added, lost, changed or swapped. Not one figure."""
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    key = names.key(typed)
    for near, _, _ in process.extract(key, known.keys(), scorer=OSA.distance, score_cutoff=1, limit=10):
        if len(near) >= shortest and re.findall("[0-9]+", near) == re.findall("[0-9]+", key):
            return known[near]
    return None


def _name_goes_on(words: Sequence[str], end: int) -> bool:
    return end < len(words) and words[end - 1][-1].isalpha() and words[end].istitle() and words[end] != "I"


class Spelling:
    def __init__(self, book: Book, corrections: Mapping[str, str] | None = None) -> None:
        self.book = book
        self.corrections = {names.key(typed): meant for typed, meant in (corrections or {}).items()}
        self.find: Callable[[str], str | None] = lru_cache(maxsize=None)(self._find)
        self._slips: dict[str, str | None] = {}

    def _find(self, name: str) -> str | None:
        if found := self.book.find(name) or self.corrections.get(names.key(name)):
            return found
        if not name.isascii():
            name = re.sub(r"^[^\w\x21-\x7e]+", "", name)  # An emoji before it.
        return next(filter(None, map(self.book.find, (name, *singulars(name)))), None)

    def slip(self, name: str) -> str | None:
        if name not in self._slips and len(self._slips) < _MAX_TRIED and not self.find(name):
            slips = (slip_for(each, self._by_key) for each in (name, *singulars(name)))
            self._slips[name] = next(filter(None, slips), None)
        return self._slips.get(name)

    def nearest(self, name: str) -> str | None:
        """Only a shortlist gets the slower, closer look."""
        from rapidfuzz import fuzz, process

        close = process.extract(names.key(name), self._by_key.keys(), scorer=fuzz.WRatio, limit=12)
        shortlist = (self._by_key[key] for key, _, _ in close)
        return names.nearest(name, (each for each in shortlist if self.book.items[each].defined))

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return {names.key(name): name for name in self.book.items}

    def split(self, text: str, *, exactly: bool = False) -> tuple[str, int]:
        """The name as typed, and the count. Even an unknown name may have one: "3 Rubby", "Gold: 50"."""
        name, count = split_count(text, self.book.find if exactly else self.find)
        if name != text or exactly or self.find(text):
            return name, count
        for words, number in _IN_WORDS.items():
            if text.lower().startswith(f"{words} ") and self.find(rest := text[len(words) + 1 :].rstrip(".")):
                return rest, number
        if found := _COUNTED_ANYWAY.fullmatch(text):
            return found[2] or found[3], int((found[1] or found[4]).replace(",", ""))
        return (
            split_count(text, lambda each: each != text and self.slip(each))
            if re.search("[0-9]", text) and len(self._slips) < _MAX_TRIED
            else (name, 1)
        )

    def before_aside(self, text: str) -> tuple[str, str]:
        """A counted known item, and the aside after it: "3 Oak Rods", "from the mine"."""
        found = _WITH_AN_ASIDE.fullmatch(text)
        if not found or self.find(self.split(text)[0]) or not self.find(self.split(found[1])[0]):
            return text, ""
        return (text, "") if self.counted_in(found[2]) else (found[1], found[2])

    def counted_in(self, prose: str) -> list[tuple[str, int]]:
        """The known items that have a count, as in "we found 3 Oak Rods and Ruby x2". Not "3 Ruby Eyes"."""
        counted = []
        for found in _COUNT_IN_PROSE.finditer(prose):
            if found["before"]:
                words = prose[found.end() :][: names.MAX_NAME].split()[:_MOST_WORDS]
                ends = (end for end in range(len(words), 0, -1) if not _name_goes_on(words, end))
                phrases = [words[:end] for end in ends]
            else:
                words = prose[: found.start()][-names.MAX_NAME :].split()[-_MOST_WORDS:]
                phrases = [words[start:] for start in range(len(words))]
            items = (self.find(" ".join(phrase).strip('.,;:!?()" ')) for phrase in phrases)
            if item := next(filter(None, items), None):
                count = (found["before"] or found["after"]).lower()
                counted.append((item, _IN_WORDS.get(count) or int(count.replace(",", ""))))
        return counted

    def is_item(self, text: str) -> bool:
        """Whether the text is a known name, or has a count that is beyond doubt."""
        if self.find(text):
            return True
        if text.lower().startswith(_NUMERAL_FIRST) and self.find(text.partition(" ")[2]):
            return True
        try:
            has_digit = bool(re.search("[0-9]", text))
            return has_digit and bool(
                stated_count(without_aside(text)) or self.find(split_count(text, self.find)[0])
            )
        except BadInput:
            return len(text) <= names.MAX_NAME
