"""Numbers, as they are typed into a field."""

import re

from craftwise.api.faces import MAX_COUNT
from craftwise.errors import BadInput


def figure(text: str) -> int | float | str:
    """A number as people type it, such as "1,000" or "−2.5". Anything else stays text."""
    plain = text.strip().replace("−", "-")
    if not re.fullmatch(r"[+-]?(?=.*[0-9])([0-9]{0,18}|[1-9][0-9]{0,2}(,[0-9]{3}){1,5})(\.[0-9]+)?", plain):
        return text
    return (float if "." in plain else int)(plain.replace(",", ""))


def whole(typed: str, least: int = 0, most: int = MAX_COUNT) -> int:
    """A count, such as "1000" or "1,000". It takes no sign, as "+5" may mean five more."""
    number = figure(typed)
    if not isinstance(number, int) or not typed.strip()[0].isdigit() or not least <= number <= most:
        raise BadInput(f"give a whole number from {least} to {most:,}")
    return number


def without_commas(typed: str) -> str:
    """For a field that takes more than counts. The page itself writes a thousand as "1,000"."""
    try:
        return str(whole(typed))
    except BadInput:
        return typed
