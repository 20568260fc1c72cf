"""Reading the journal, and taking actions back."""

import json

from craftwise.campaign.answers import Done, Entry, Log, OutOfDate
from craftwise.campaign.ledger import CampaignFile, Ledger, Row
from craftwise.errors import Refused

_LAST_UNDOABLE = "WHERE id = (SELECT max(id) FROM journal WHERE reversal IS NOT NULL)"
_LAST_POSSIBLE_ID = 2**63 - 1


class Journal:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def log(self, last: int | None = 20, *, before: int | None = None, gm: bool = False) -> Log:
        """The `last` entries, or all of them, that come before the entry with the id `before`."""
        with self._file.reading() as ledger:
            entries = ledger.entries(
                "WHERE id < ? ORDER BY id DESC LIMIT ?",
                min(before or _LAST_POSSIBLE_ID, _LAST_POSSIBLE_ID),
                -1 if last is None else min(last, _LAST_POSSIBLE_ID),
                gm=gm,
            )
            return Log(
                entries=tuple(reversed(entries)),
                earlier=entries[-1].id - 1 if entries else 0,
                next_undo=_next_undo(ledger),
            )

    def refuse_repeat(self, token: str | None) -> None:
        """Raise `AlreadyDone` if an action has used this token."""
        with self._file.reading(token):
            pass

    def undo(self, entry: int | None = None, *, token: str | None = None) -> Done:
        """Take back the last action; if `entry` is given, only if that is still the last."""
        with self._file.acting(token) as ledger:
            last = _next_undo(ledger)
            if last is None:
                raise Refused("there is nothing to undo")
            if entry not in (None, last.id):
                raise OutOfDate(
                    f"nothing was undone, as #{entry} is not the last action; that is #{last.id}: {last.text}"
                )
            details = _reverse(ledger, last.id)
            done = ledger.record("undo", f"Undid #{last.id}: {last.text}", details=details, undoable=False)
            ledger.db.execute(
                "UPDATE journal SET reversal = NULL, undone_by = (SELECT max(id) FROM journal) WHERE id = ?",
                (last.id,),
            )
            return done


def _next_undo(ledger: Ledger) -> Entry | None:
    return next(iter(ledger.entries(_LAST_UNDOABLE)), None)


def _reverse(ledger: Ledger, entry: int) -> list[str]:
    """Put each row back as it was, and say what became of any dice."""
    (reversal,) = ledger.db.execute("SELECT reversal FROM journal WHERE id = ?", (entry,)).fetchone()
    stayed, typed = False, False
    for table, key, before in reversed(json.loads(reversal)):
        now = ledger.row(table, *key)
        if now is not None and _throws(now) != _throws(before):
            stayed = True
            continue
        ledger.replace(table, key, before)
        stayed |= _throws(before) > 0
        typed |= table == "portents" and before is None
    return ["Dice that Craftwise rolled stay saved."] * stayed + ["Typed dice are taken back."] * typed


def _throws(row: Row | None) -> int:
    """How often Craftwise has thrown dice for a row. Undo never takes a row back past a throw."""
    return int(row.get("throws", 0)) if row else 0
