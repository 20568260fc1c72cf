"""The words of the journal's entries about bags."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from craftwise.report import listed, times

if TYPE_CHECKING:
    from craftwise.alchemy.bench import Loan
    from craftwise.alchemy.moves import Step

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


def to_borrow(loan: Loan) -> str:
    return f"Borrow {times(loan.material, loan.count)} from {loan.owner}."


def as_deed(step: Step, dice: str = "") -> str:
    """Such as "made Shovel under Twos (2 2 5, saved), spending Oak Rod"."""
    spent, given = in_words(step.all_consumed), in_words(step.all_given)
    if step.action == "break":
        return f"broke down {spent}"
    if step.action == "trade":
        return f"traded {spent} for {given} at {step.shop}"
    if craft := step.craft:
        given = f"{'a Soulbound ' if craft.soulbound else ''}{given} under {craft.category or 'no category'}"
    return f"made {given}{f' ({dice})' if dice else ''}, spending {spent}"
