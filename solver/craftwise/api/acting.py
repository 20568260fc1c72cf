"""What the actions at the table share: who acts, what they saw, and the transaction."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from craftwise.api.requests import Action, counted
from craftwise.campaign.ledger import CampaignFile
from craftwise.campaign.party import Party
from craftwise.campaign.seen import Seen, Since
from craftwise.errors import BadInput, about

Typed = Iterable[str | tuple[str, int]]


class Play(Action):
    seen: Seen | None = None
    """What the player saw. If that no longer holds, the action raises `OutOfDate` and changes nothing."""
    by: str | None = None
    """The crafter who asks for it, to be named in the journal."""


@contextmanager
def acting(
    file: CampaignFile, request: Play, *, write: bool = True, only: Typed | None = None
) -> Iterator[Party]:
    """The party, as far as the player saw it. Given `only` some pieces, it reads no more than they need."""
    typed = None if only is None else [each if isinstance(each, str) else each[0] for each in only]
    transaction = file.acting if write else file.reading
    with transaction(request.token) as ledger, Since(ledger, request.seen) as since:
        yield Party(ledger, since=since, only=typed)


def asker(party: Party, request: Play) -> str | None:
    return party.crafter(request.by, "by") if request.by else None


def pieces_named(party: Party, pieces: Typed, field: str = "pieces", unstated: int = 1) -> Counter[str]:
    with about(field):
        counts = party.looking_up(lambda book: counted(pieces, book, unstated=unstated))
        if not counts and field == "pieces":
            raise BadInput("name at least one piece")
    party.since.concerns(*counts)
    return counts
