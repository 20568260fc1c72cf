"""What the player saw, and whether it still holds. Every action that can be stale is checked here.

A face notes the journal's position before it draws anything, and hands that back with the action:

    seen = campaign.journal.position()         # Ash's page shows 3 Rubies, and Bo then gives one away
    campaign.stock.set("Ruby", 5, seen=seen)   # Overtaken: "... Since then: #8 Bo gave Ruby to Cy."

Such an action spends no piece that came later, and overwrites no row that has changed. Whatever else others
have done is no hindrance.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from pydantic import Field, model_validator

from craftwise import names
from craftwise.campaign.answers import Entry, OutOfDate
from craftwise.campaign.ledger import Edit, Ledger, Row
from craftwise.errors import Refused, TurnedDown, Unknown
from craftwise.model import Frozen

if TYPE_CHECKING:
    from craftwise.alchemy.bags import BagChange

MOST_ENTRIES_NAMED = 3


class Seen(Frozen):
    """A bare number stands for its `position`. `str(seen)` is text that stands for all of it, for a form."""

    position: int = Field(ge=0, lt=2**63)
    """The journal's last entry, as it was before the player's view was read."""
    changes: frozenset[tuple[str, str | None, bool, int]] | None = None
    """The exact pieces that were shown to go and come: item, owner, Soulbound or not, and how many more."""

    @classmethod
    def of(cls, position: int, changes: Iterable[BagChange]) -> Seen:
        return cls(position=position, changes=_exactly(changes))

    @model_validator(mode="before")
    @classmethod
    def _read(cls, given: Any) -> Any:
        if isinstance(given, str) and given.startswith("{"):
            return dict(cls.model_validate_json(given))
        return {"position": given} if isinstance(given, int | str) else given

    def __str__(self) -> str:
        return self.model_dump_json()


class Overtaken(OutOfDate):
    """Other actions, which are the `entries`, have spoilt this one."""

    def __init__(self, refusal: TurnedDown, entries: Sequence[Entry]) -> None:
        named = [f"#{entry.id} {entry.text}" for entry in entries[-MOST_ENTRIES_NAMED:]]
        more = f"; and {len(entries) - len(named):,} more" if len(entries) > len(named) else ""
        cause = refusal.message + ("" if refusal.message.endswith("?") else ".")
        super().__init__(f"{cause} Since then: {'; '.join(named)}{more}. Nothing was spent", *refusal.path)
        self.entries = tuple(entries)


class Since:
    """What has been done since `seen`. As a context, it adds who did what to a refusal that they caused."""

    def __init__(self, ledger: Ledger, seen: Seen | None = None) -> None:
        self._ledger, self._seen = ledger, seen
        self._later = ledger.since(seen.position) if seen else []
        self._rows_then: dict[tuple[Any, ...], Row | None] = {}
        for entry, edits in self._later:
            for edit in edits:
                self._rows_then.setdefault((edit.table, *edit.key), edit.before)
            for each in entry.changes:  # Incense that stays burnt through undo is not among the edits.
                pile = {"item": each.item, "owner": each.owner or "", "soulbound": each.soulbound}
                self._rows_then.setdefault(
                    ("holdings", *pile.values()), dict(pile, count=each.before, keep=0)
                )
        self._subjects = {item for item, *_ in seen.changes or ()} if seen else set()
        self._spoilt: tuple[Any, ...] | None = None

    def concerns(self, *subjects: str) -> None:
        """The action is about these items, so a refusal names the entries that touched them."""
        self._subjects.update(subjects)
        for key, then in self.rows_then("renames").items():
            rename = then or self._ledger.row("renames", *key) or {}
            for name in (rename.get("old", ""), rename.get("new", "")):
                if names.key(name) in map(names.key, subjects):
                    self.rely_on(f"the name {name}", "renames", *key)

    def rows_then(self, table: str) -> dict[tuple[Any, ...], Row | None]:
        """The rows that have been written since, by key, as the player saw them."""
        return {key[1:]: row for key, row in self._rows_then.items() if key[0] == table}

    def rely_on(self, what: str, table: str, *key: Any) -> None:
        """Refuse, unless this row is as the player saw it. `what` is the row in a player's words."""
        where = (table, *key)
        if where in self._rows_then and self._rows_then[where] != self._ledger.row(table, *key):
            self._spoilt = where
            raise OutOfDate(f"{what} is no longer as it was shown")

    def rely_on_the_rules(self, crafter: str | None) -> None:
        """Refuse, unless the book, the shops, the house rules and the crafter are as the player saw them."""
        for table, *key in self._rows_then:
            is_about = {
                "items": key[-1] == "book",
                "settings": key[0] in ("house_rules", "must_learn"),
                "crafters": key[0] == (crafter or ""),
                "learnt": key[0] in ("", crafter),
            }
            if table in ("recipes", "item_groups", "shops") or is_about.get(table):
                self.rely_on("what can be made", table, *key)

    @property
    def has_no_pieces(self) -> bool:
        """Whether the player saw the campaign, but no exact pieces that could be compared."""
        return bool(self._seen and self._seen.changes is None)

    def expect(self, changes: Iterable[BagChange]) -> None:
        """Refuse, unless these are the very pieces that the player saw."""
        if self._seen and self._seen.changes not in (None, _exactly(changes)):
            raise OutOfDate("the pieces that were shown can no longer all be used")

    def __enter__(self) -> Since:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not self._later or not isinstance(error, Refused | Unknown):
            return
        if isinstance(error, Unknown):
            self._subjects.add(error.typed)
        if entries := self._to_blame(surely=isinstance(error, OutOfDate)):
            raise Overtaken(error, entries) from None

    def _to_blame(self, surely: bool) -> list[Entry]:
        """The entries that touched the action's subjects. If none did, yet `surely` one is to blame, all."""
        subjects = set(map(names.key, self._subjects))
        entries = [
            entry
            for entry, edits in self._later
            if any(
                (edit.table, *edit.key) == self._spoilt or self._subject(edit) in subjects for edit in edits
            )
            or any(edit.table == "settings" and edit.key[0] == "must_learn" for edit in edits)
            or any(names.key(change.item) in subjects for change in entry.changes)
        ]
        return entries or [entry for entry, _ in self._later if surely]

    def _subject(self, edit: Edit) -> str:
        """The item, formula or crafter that a row is about."""
        if edit.table == "portents":
            return names.key(
                (edit.before or self._ledger.row("portents", *edit.key) or {}).get("formula", "")
            )
        return names.key(str(edit.key[-1 if edit.table == "learnt" else 0]))


def _exactly(changes: Iterable[BagChange]) -> frozenset[tuple[str, str | None, bool, int]]:
    return frozenset((each.item, each.owner, each.soulbound, each.count) for each in changes)
