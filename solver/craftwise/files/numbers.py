"""Numbers as people type them, with either decimal mark. One that reads two ways is refused, not guessed."""

import re
from collections.abc import Iterable
from decimal import Decimal

from craftwise.errors import BadInput
from craftwise.files.patterns import pattern

_CURRENCY = "$€£¥₽₹¢¤ "
_DIGIT = pattern("[0-9]")
_FORMS = {
    mark: pattern(
        rf"[+-]?(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{grouping} '’][0-9]{{3}})+|(?=[{mark}][0-9]))"
        rf"(?:[{mark}][0-9]*)?(?:[eE][+-]?[0-9]{{1,3}})?"
    )
    for mark, grouping in (".,", ",.")
}


def _readings(text: str) -> dict[str, Decimal]:
    """What `text` is worth under each decimal mark that it fits."""
    text = text.strip(_CURRENCY).replace("−", "-")
    return {
        mark: Decimal(re.sub(rf"[^0-9eE+\-{mark}]", "", text).replace(",", "."))
        for mark, form in _FORMS.items()
        if form.fullmatch(text)
    }


def is_number(text: str) -> bool:
    return text.isdecimal() or bool(_DIGIT.search(text) and _readings(text))


def is_whole(text: str) -> bool:
    """Whether it could be a count."""
    readings = _readings(text.strip("xX× ")).values() if text.strip(_CURRENCY) == text else ()
    return any(0 <= number < 10**12 and number == int(number) for number in readings)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that these numbers prove to be decimal: 12,5 proves the comma, and 1,250 proves nothing."""
    marked = (_readings(text) for text in texts if "," in text or "." in text)
    return {mark for readings in marked if len(readings) == 1 for mark in readings}


def read_number(text: str, what: str, most: int, mark: str = "", *, whole: bool = False) -> Decimal:
    """A number from 0 to `most`. `mark` is the decimal mark that the file is known to use, if any."""
    if text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= most:
        return Decimal(text)
    readings = _readings(text)
    shown = text if len(text) <= 40 else f"{text[:20]}…"
    if not readings:
        raise BadInput(f'{what} must be a number, not "{shown}"')
    if whole and mark not in readings:
        readings = {each: number for each, number in readings.items() if number == int(number)} or readings
    low, high = min(readings.values()), max(readings.values())
    number = readings.get(mark, low)
    if number < 0:
        raise BadInput(f"{what} cannot be negative ({shown})")
    if number > most:
        raise BadInput(f"{what} can be at most {most:,}, not {shown}")
    if low != high and mark not in readings:
        decimal = f"{low:.0f}" if low == int(low) else f"{low:.4f}"
        raise BadInput(f'{what} "{shown}" is ambiguous: write {high} or {decimal}, whichever is meant')
    return abs(number)


def read_whole(text: str, what: str, most: int, mark: str = "") -> int:
    """A whole number from 0 to `most`, which may be written 2.0."""
    if text.isascii() and text.isdigit() and len(text) < 20 and int(text) <= most:
        return int(text)
    number = read_number(text, what, most, mark, whole=True)
    if number != int(number):
        raise BadInput(f"{what} must be a whole number, not {text}")
    return int(number)
