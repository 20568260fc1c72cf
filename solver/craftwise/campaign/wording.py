"""The words of the journal's entries about bags."""

from collections.abc import Mapping

from craftwise.report import listed, times

MOST_NAMED = 12


def who(crafter: str | None) -> str:
    """The subject of a sentence."""
    return crafter or "The party"


def whose(owner: str | None) -> str:
    return f"{owner or 'the party'}'s bag"


def did(person: str | None, deed: str) -> str:
    """`did("Ash", "added Ruby")` is "Ash added Ruby" or, if it is not known who did, "Added Ruby"."""
    return f"{person} {deed}" if person else deed[0].upper() + deed[1:]


def piece_name(item: str, soulbound: bool) -> str:
    return f"{item} (Soulbound)" if soulbound else item


def in_words(counts: Mapping[str, int]) -> str:
    """For an entry's one line. Its changes have every piece."""
    named = [times(name, count) for name, count in counts.items()]
    if len(named) > MOST_NAMED:
        named[MOST_NAMED - 1 :] = [f"{len(named) - MOST_NAMED + 1:,} more items"]
    return listed(named) or "nothing"
