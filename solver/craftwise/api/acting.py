"""What the actions at the table share: who acts, what they saw, and the transaction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from craftwise.api.requests import Action, counted
from craftwise.campaign.answers import Change, Entry
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party
from craftwise.campaign.seen import MOST_ENTRIES_NAMED, Seen, Since
from craftwise.errors import BadInput, TurnedDown, about

Typed = Iterable[str | tuple[str, int]]


class PartyAction(Action):
    seen: Seen | None = None
    """What the player saw. If that no longer holds, the action raises `OutOfDate` and changes nothing."""
    by: str | None = None
    """The crafter who asks for it, to be named in the journal."""


@contextmanager
def acting(
    file: CampaignFile,
    request: PartyAction,
    *,
    write: bool = True,
    only: Typed | None = None,
    seen: Seen | None = None,
) -> Iterator[Party]:
    """The party, as far as the player saw it. Given `only` some pieces, it reads no more than they need.

    `seen` goes over the request's, where the action has itself shown something since.
    """
    typed = None if only is None else [each if isinstance(each, str) else each[0] for each in only]
    transaction = file.acting if write else file.reading
    with transaction(request.token) as ledger, Since(ledger, seen or request.seen) as since:
        yield Party(ledger, since=since, only=typed)


def asker(party: Party, request: PartyAction) -> str | None:
    return party.crafter(request.by, "by") if request.by else None


def pieces_named(party: Party, pieces: Typed, field: str = "pieces", unstated: int = 1) -> Counter[str]:
    with about(field):
        counts = party.looking_up(lambda book: counted(pieces, book, unstated=unstated))
        if not counts and field == "pieces":
            raise BadInput("name at least one piece")
    party.since.concerns(*counts)
    return counts


@contextmanager
def owning_up(entries: Sequence[Entry]) -> Iterator[None]:
    """If a request is turned down part of the way, its error names the `entries` that stand all the same."""
    try:
        yield
    except TurnedDown as error:
        if done := [each for each in entries if each.changes or each.action in ("reroll", "stand")]:
            told = "; ".join(f"#{each.id} {each.text}" for each in done[-MOST_ENTRIES_NAMED:])
            error.cause = (
                f"{error.cause.removesuffix('. Nothing was spent')}. What was done before that stands: {told}"
            )
        raise


def join_up(party: Party, entries: Sequence[Entry]) -> None:
    """One undo takes back this action and these entries, as far back as nobody else's has come between."""
    ids, last = {entry.id for entry in entries}, party.ledger.position()
    first = last + 1
    while first - 1 in ids:
        first -= 1
    party.ledger.take_over(range(first, last + 1))


def all_changes(entries: Sequence[Entry]) -> tuple[Change, ...]:
    """What these entries did to the bags, all told."""
    told: dict[tuple[str, str, bool], Change] = {}
    for change in (each for entry in entries for each in entry.changes):
        pile = (change.item, change.owner or "", change.soulbound)
        so_far = told[pile].after - told[pile].before if pile in told else 0
        told[pile] = change.model_copy(update={"before": change.before - so_far})
    return tuple(change for _, change in sorted(told.items()) if change.before != change.after)
