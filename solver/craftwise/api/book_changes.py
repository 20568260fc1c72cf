"""Previews, and what the GM's changes have in common: a refusal if the preview no longer holds."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from hashlib import sha256
from typing import Any

from craftwise import names
from craftwise.alchemy.items import Book
from craftwise.api.acting import PartyAction, acting
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.campaign.book_changes import differences
from craftwise.campaign.ledger import CampaignFile, Ledger
from craftwise.campaign.seen import Since
from craftwise.report import counted


class Change(PartyAction):
    preview: bool = False
    """Say what it would do, and change nothing."""
    shown: str | None = None
    """The `digest` of a preview. If it would now do anything else, it is refused."""


class Changed(Done):
    details: tuple[str, ...] = ()
    """Each thing that it does or, in a preview, would do."""
    account: tuple[str, ...] = ()
    """How its files were read."""
    digest: str | None = None
    """Only a preview that would change something has one."""


@contextmanager
def changing(file: CampaignFile, request: Change, *subjects: str) -> Iterator[tuple[Ledger, Since]]:
    with acting(file, request) as party:
        party.since.concerns(*subjects)
        yield party.ledger, party.since


def recorded(
    ledger: Ledger, action: str, text: str, *, preview: bool, notes: Iterable[str] = (), **entry: Any
) -> Done:
    """Put what has been written in the journal or, for a preview, take it back."""
    if ledger.reversal and not preview:
        return ledger.record(action, text, notes=notes, **entry)
    done = Done(entry=None, changes=ledger.changes(), notes=tuple(notes))
    if preview:
        ledger.db.rollback()
    return done


def concluded(
    ledger: Ledger,
    request: Change,
    action: str,
    text: str,
    details: Sequence[str],
    notes: Iterable[str] = (),
    account: Iterable[str] = (),
    secrets: Sequence[str] = (),
) -> Changed:
    """`recorded`, with its details as whoever is looking may see them, if it is what they were shown."""
    notes, account = tuple(notes), tuple(account)
    if not ledger.reversal:
        return Changed(entry=None, notes=(*notes, "That changes nothing."), account=account)
    details = details if details or secrets else ["Only how the book is written changes, not what it says."]
    digest = sha256(repr((details, secrets)).encode(errors="replace")).hexdigest()[:16]
    if request.shown not in (None, digest):
        raise OutOfDate("the campaign has changed since that was shown, so nothing was done; look again")
    visible = (*details, *secrets) if ledger.gm else unless_secret(ledger, details)
    if withheld := len(details) + len(secrets) - len(visible):
        notes += (f"Not shown: {counted(withheld, 'secret change')}. Give --gm to see what is secret.",)
    done = recorded(
        ledger, action, text, preview=request.preview, details=details, notes=notes, secrets=secrets
    )
    return Changed(**dict(done), details=visible, account=account, digest=digest if request.preview else None)


def unless_secret(ledger: Ledger, lines: Iterable[str]) -> tuple[str, ...]:
    return tuple(line for line in lines if ledger.gm or not ledger.secrets.gives_away(line))


def changes_of_book(ledger: Ledger, before: Book, after: Book) -> list[str]:
    """The pieces, portents and learning that are left with nothing behind them, and then each difference."""
    lines = []
    held = ledger.db.execute("SELECT item, sum(count) FROM holdings GROUP BY item HAVING sum(count)")
    for name, count in held.fetchall():
        was = before.items.get(before.find(name) or "")
        if was and any(was.values) and not any(after.items[name].values):
            lines.append(f"The party holds {count:,} of {name}, which has no elements now.")
    unmade = set(map(names.key, before.formulas)) - set(map(names.key, after.formulas))
    for name in sorted({row["formula"] for row in ledger.rows("portents")}):
        if names.key(name) in unmade:
            item = after.items.get(after.find(name) or "")
            why = "is retired" if item and item.retired else "has no formula now"
            lines.append(f"A portent is saved for {name}, which {why}. It stays saved.")
    unknown = set(map(names.key, before.learnable)) - set(map(names.key, after.learnable))
    for name in sorted({row["formula"] for row in ledger.rows("learnt")}):
        if names.key(name) in unknown:
            lines.append(f"{name} has been learnt, and can no longer be made. It stays learnt.")
    return lines + differences(before, after)
