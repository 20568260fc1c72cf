"""Names as people type them: matched whatever their case and spacing, and never guessed."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from craftwise import errors

MAX_NAME = 200
_CLOSE = 66
"""The least likeness, out of 100, of a name that is suggested."""
_QUOTES = str.maketrans("‘’“”", "''\"\"")


def tidy(name: str) -> str:
    """The name as it is shown: one space between words, none around them."""
    return " ".join(name.split())


@lru_cache(maxsize=1 << 16)
def key(name: str) -> str:
    """What two spellings of one name have in common."""
    if name.isascii():
        return tidy(name).lower()
    return tidy(unicodedata.normalize("NFKC", name).translate(_QUOTES)).casefold()


def completed(part: str, known: Iterable[str]) -> str | None:
    """The one known name that has `part` in it, if just one does."""
    typed = key(part)
    having = [each for each in known if typed and typed in key(each)]
    return having[0] if len(having) == 1 else None


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name that was most likely meant, if any is close or contains what was typed."""
    from rapidfuzz import fuzz, process

    by_key = {key(each): each for each in sorted(known)}
    typed = key(name)
    having = sorted((each for each in by_key if len(typed) > 1 and typed in each), key=len)
    if len(having) != 1 and (
        close := process.extractOne(typed, list(by_key), scorer=fuzz.ratio, score_cutoff=_CLOSE)
    ):
        return by_key[close[0]]
    return by_key[having[0]] if having else None


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """The message for a name that nothing defines, with the nearest known one or a short list."""
    known = list(known)
    if meant := nearest(name, known):
        return f'unknown {what} "{name}"; did you mean "{meant}"?'
    if 0 < len(known) <= 15:
        return f'unknown {what} "{name}"; the choices are {", ".join(known)}'
    return f'unknown {what} "{name}"'


class Unknown(errors.Unknown):
    """That error, worded, with the nearest of the `known` names."""

    def __init__(self, what: str, typed: str, known: Iterable[str]) -> None:
        known = list(known)
        super().__init__(unknown(what, typed, known))
        self.typed, self.meant = typed, nearest(typed, known)


def choose(what: str, name: str, known: Iterable[str]) -> str:
    """The known spelling of `name`, or `Unknown`."""
    known = list(known)
    typed = key(name)
    for each in known:
        if key(each) == typed:
            return each
    raise Unknown(what, name, known)
