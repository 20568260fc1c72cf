"""What a label or a title says of its figures: that they are totals, or are not held at all."""

from craftwise import names
from craftwise.files.patterns import pattern

_TOTAL = r"(?:(?:sub|grand|running)[- ]?)?totals?|sums?|\u03c3|∑"
_ONLY_ALONE = r"tot|(?:\w+ )?(?:in all|altogether|all together)|overall|combined|average|gesamt|summe"
_LABEL = pattern(rf"[\W_]*(?:{_TOTAL}|{_ONLY_ALONE})[\W_]*")
_ANY_WORD = pattern(r"tot|sum|\u03c3|∑|all\b|altogether|combined|average|gesamt")
_IN_A_LABEL = pattern(rf"\W*(?:{_TOTAL})\b\W*(?:(?:for|of) )?(.*?)\W*|(.*?)(?:'s)?\W+(?:{_TOTAL})\W*")
_SUMMARY = pattern(rf"\b(?:{_TOTAL}|summary|overview|combined|overall|roll-?up|pivot)\b")
_EVERYTHING = pattern(r"(?:all|everything|master)\b")
_NOT_HELD = pattern(r"\b(?:wish\w*|wanted|needed|shopping|to buy|for sale|sold|spent|used up|consumed)\b")
_NOT_OURS = pattern(r"^old\b|\bold\W*$|\b(?:copy|backup|archive|shops?|market|merchants?|vendors?)\b")
_CATALOGUE = pattern(r"\b(?:prices?|values|catalog(?:ue)?|lookups?|reference|database)\b")
_TALLY = pattern(
    r"(?:all|everything|(?:all |number of )?(?:items|pieces)|(?:item )?count|tally|=|.+ carries):?"
)
_STORY = pattern(r"(?:to[- ]?dos?|tasks|quests|npcs?|people|places|recap|next (?:time|session|steps))\W*")


def may_say_total(text: str) -> bool:
    """A label that is a total if its figure adds up."""
    return bool(_TALLY.fullmatch(text.lower()))


def says_story(title: str) -> bool:
    """A heading in notes whose bullets are mostly not items."""
    return bool(_STORY.fullmatch(names.key(title)))


def is_total_label(text: str) -> bool:
    return len(text) < 30 and bool(_LABEL.fullmatch(text.lower()))


def totalled(text: str) -> str | None:
    """What a label such as "Total for Ash" or "Gems subtotal" is the total of, which is blank for "Total"."""
    if not _ANY_WORD.search(text.lower()) or len(text) > names.MAX_NAME:
        return None
    found = _IN_A_LABEL.fullmatch(names.key(text))
    return (found[1] or found[2] or "") if found else "" if is_total_label(text) else None


def says_totals(title: str) -> bool:
    return bool(_SUMMARY.search(names.key(title)))


def says_everything(title: str) -> bool:
    """Such as "Master list", which is a total if it has counts, and else a catalogue."""
    return bool(_EVERYTHING.match(names.key(title)))


def says_not_held(title: str) -> bool:
    return bool(_NOT_HELD.search(names.key(title)))


def says_not_ours(title: str) -> bool:
    """A tab's name such as "Shop" or "Copy of Loot". Over a list, "Market" may be where it was bought."""
    return bool(_NOT_OURS.search(names.key(title)))


def says_catalogue(title: str) -> bool:
    return bool(_CATALOGUE.search(names.key(title)))


def is_totals_title(title: str) -> bool:
    """More surely so than "Session summary", which only `says_totals`."""
    return totalled(title) is not None or names.key(title).strip(":") == "summary"
