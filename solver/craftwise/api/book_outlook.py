"""What the party could make after an edit of the book, beside what it could before."""

from collections.abc import Sequence
from dataclasses import replace

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.party import Party
from craftwise.model import Frozen

_SECONDS = 1
"""For each of the two searches, as the GM is typing."""


class Prospect(Frozen):
    """Its chances are prepared odds: with a roll first, and any plan after it."""

    item: str
    odds_before: float
    odds: float
    proven: bool
    """If not, a search was cut short, and the chances are at least these."""


def whole_party(ledger: Ledger) -> Bench:
    """As if everything were learnt, since a new formula never is."""
    return replace(Party(ledger).bench(None), known=None)


def outlook(benches: Sequence[Bench], edited: Sequence[str]) -> tuple[Prospect, ...]:
    """What was `edited`, then whatever else surely differs between the bench before and the one after."""
    from craftwise.alchemy.can import can

    old, new = ({row.formula: row for row in can(each, time_limit=_SECONDS).formulas} for each in benches)
    prospects = []
    for name in sorted(old | new, key=lambda name: (name not in edited, names.key(name))):
        rows = old.get(name), new.get(name)
        before, after = (row.prepared_odds if row else 0 for row in rows)
        proven = all(row.prepared_proven for row in rows if row)
        if name in edited or (proven and abs(after - before) > 1e-9):
            prospects.append(Prospect(item=name, odds_before=before, odds=after, proven=proven))
    return tuple(prospects)
