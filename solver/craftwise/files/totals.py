"""The words by which a row, a column or a tab calls itself a total."""

import re

from craftwise import names
from craftwise.files.patterns import pattern

_TOTAL = r"(?:(?:sub|grand|running)[- ]?)?totals?|sums?|\u03c3|∑"
_LABEL = pattern(rf"[\W_]*(?:{_TOTAL})[\W_]*")
_IN_A_LABEL = pattern(rf"\W*(?:{_TOTAL})\b\W*(?:(?:for|of) )?(.*?)\W*|(.*?)(?:'s)?\W+(?:{_TOTAL})\W*")
_SUMMARY = pattern(rf"\b(?:{_TOTAL}|summary|overview|combined|overall|roll-?up|pivot)\b")


def is_total_label(text: str) -> bool:
    return len(text) < 30 and bool(_LABEL.fullmatch(text.lower()))


def totalled(text: str) -> str | None:
    """What a label such as "Total for Ash" or "Gems subtotal" is the total of, which is blank for "Total"."""
    if not re.search(r"total|sum|\u03c3|∑", text.lower()) or len(text) > names.MAX_NAME:
        return None
    found = _IN_A_LABEL.fullmatch(names.key(text))
    return (found[1] or found[2] or "") if found else "" if is_total_label(text) else None


def says_totals(title: str) -> bool:
    return bool(_SUMMARY.search(names.key(title)))


def is_totals_title(title: str) -> bool:
    """More surely so than "Session summary", which only `says_totals`."""
    return totalled(title) is not None or names.key(title).strip(":") == "summary"
