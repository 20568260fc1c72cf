"""Taking an entry back, and telling which later entries stand on it.

Counts are reversed by difference, since later actions may have changed them too. Any other row goes back to
what it was, so a later change to the same row depends on the earlier one.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from craftwise.campaign.book_secrets import Mentions
from craftwise.campaign.ledger import Edit, Ledger, Row, edits_in, throws
from craftwise.errors import Refused

PileKey = tuple[Any, ...]
"""A holding's key: its item, its owner, and whether it is Soulbound."""
_NAMED_ROWS = ("items", "item_groups", "crafters")
_ROWS = """SELECT entry.*, coalesce(first.action, entry.action) AS kind,
    coalesce(first.text, entry.text) AS told
    FROM journal AS entry LEFT JOIN journal AS first ON first.id = entry.repeats"""
"""A redo has the `kind` of the entry that it repeats, and is `told` in that one's words."""


class PileChange(NamedTuple):
    """What an entry did to one holding. A keep that an older format did not note is None."""

    before: int
    after: int
    keep_before: int | str
    keep_after: int | str | None


@dataclass(frozen=True)
class Deed:
    """A journal entry as it is stored, with its secrets."""

    row: Row

    @classmethod
    def select(cls, ledger: Ledger, where: str, *values: Any) -> Iterator["Deed"]:
        return (cls(dict(row)) for row in ledger.db.execute(f"{_ROWS} {where}", values))

    @property
    def id(self) -> int:
        return int(self.row["id"])

    @cached_property
    def edits(self) -> list[Edit]:
        return edits_in(self.row["reversal"])

    @cached_property
    def counts(self) -> dict[PileKey, tuple[int, int]]:
        """Before and after, with what undo would leave as it is."""
        changes = json.loads(self.row["changes"])
        return {(item, owner or "", bound): (old, new) for item, owner, bound, old, new in changes}

    @cached_property
    def shifts(self) -> dict[PileKey, PileChange]:
        shifts: dict[PileKey, PileChange] = {}
        for table, key, before, after in self.edits:
            if table != "holdings":
                continue
            pile = tuple(key)
            count, keep = (before["count"], before["keep"]) if before else (0, 0)
            first = shifts.get(pile, PileChange(count, count, keep, keep))
            if after is None:
                left = self.counts[pile][1] if pile in self.counts else first.before
                shifts[pile] = first._replace(after=left, keep_after=None)
            else:
                shifts[pile] = first._replace(after=first.after + after[0] - count, keep_after=after[1])
        return shifts

    @cached_property
    def rows(self) -> set[tuple[Any, ...]]:
        """Those that it changed, other than holdings."""
        return {(edit.table, *edit.key) for edit in self.edits if edit.table != "holdings"}

    @cached_property
    def words(self) -> str:
        """Every name that it has to do with is in here."""
        lists = (*json.loads(self.row["details"]), *json.loads(self.row["uses"]))
        piles = (name for pile in (*self.counts, *self.shifts) for name in pile[:2])
        return "\n".join((self.row["text"], self.row["crafter"] or "", *lists, *piles, *self.defines))

    @cached_property
    def defines(self) -> set[str]:
        """The items, groups and crafters whose rows it changed, and what it had someone learn."""
        found = {row[1] for row in self.rows if row[0] in _NAMED_ROWS}
        found |= {row[2] for row in self.rows if row[0] == "learnt"}
        found |= {item for row in self.rows if row[0] == "recipes" for item, _ in json.loads(row[1])}
        return found - {""}

    @cached_property
    def introduces(self) -> set[str]:
        """Those that were not there before, or were hidden."""
        rows = (edit for edit in self.edits if edit.table in _NAMED_ROWS)
        return {edit.key[0] for edit in rows if not edit.before or edit.before.get("hidden")} - {""}

    @property
    def follows_the_rules(self) -> bool:
        """Whether what it could do was up to the book, the feats and the house rules."""
        return self.row["kind"] in ("break", "craft", "plan", "trade") or self.row["dice"] != "[]"


def changes_nothing(ledger: Ledger, deed: Deed) -> bool:
    """True of a typed roll too, once Craftwise has rerolled one of its dice."""
    is_roll = deed.row["kind"] in ("roll", "reroll")
    return bool(deed.row["only_dice"]) or (is_roll and all(map(ledger.stays, deed.edits)))


def reverse(ledger: Ledger, deed: Deed, *, past_throws: bool = False) -> list[str]:
    """Put its rows back, and say what became of any dice. Only a redo goes `past_throws`."""
    stayed, typed = False, False
    renames = [ledger.row("renames", *edit.key) for edit in deed.edits if edit.table == "renames"]
    for edit in reversed(deed.edits):
        if edit.table == "holdings":
            continue
        if not past_throws and ledger.stays(edit):
            stayed = True
            continue
        ledger.replace(edit.table, edit.key, edit.before)
        stayed |= throws(edit.before) > 0 and not renames
        typed |= edit.table == "portents" and edit.before is None
    for rename in filter(None, renames):
        # The journal goes on using the name that is given up, and rolled dice have stayed saved under it.
        back = {"id": ledger.next_id("renames"), "old": rename["new"], "new": rename["old"]}
        ledger.put("renames", back, lasting=True)
        for row in ledger.rows("portents"):
            if row["formula"] == rename["new"] and not ledger.row("items", rename["new"], "book"):
                ledger.put("portents", dict(row, formula=rename["old"]))
    for pile, shift in deed.shifts.items():
        _shift_back(ledger, deed, pile, shift)
    return ["Dice that Craftwise rolled stay saved."] * stayed + ["Typed dice are taken back."] * typed


def _shift_back(ledger: Ledger, deed: Deed, pile: PileKey, shift: PileChange) -> None:
    now = ledger.row("holdings", *pile) or {"count": 0, "keep": 0}
    count = now["count"] - shift.after + shift.before
    if count < 0:
        raise Refused(f"#{deed.id} stands, as the {pile[0]} that it brought has been burnt since")
    keep = now["keep"] if shift.keep_after == shift.keep_before else shift.keep_before
    row = dict(zip(("item", "owner", "soulbound", "count", "keep"), (*pile, count, keep), strict=True))
    ledger.replace("holdings", pile, row if count or keep else None)


def dependants(ledger: Ledger, deed: Deed) -> Iterator[int]:
    """The later entries that still stand, and that could not have happened without this one."""
    where = "WHERE entry.id > ? AND entry.undone_by IS NULL AND entry.action != 'undo' ORDER BY entry.id"
    standing = list(Deed.select(ledger, where, deed.id))
    short = _left_short(ledger, deed, standing)
    defined, introduced = Mentions(ledger.db, deed.defines), Mentions(ledger.db, deed.introduces)
    sets_rules = any(row[0] == "settings" and not row[1].startswith("plan.") for row in deed.rows)
    return (
        later.id
        for later in standing
        if later.id in short
        or deed.rows & later.rows
        or any(_restates(later, pile, deed.shifts[pile]) for pile in later.shifts.keys() & deed.shifts.keys())
        or introduced.found_in(later.words)
        or (later.follows_the_rules and (sets_rules or defined.found_in(later.words)))
        or (("settings", "elements") in deed.rows and later.defines)
        or ((gone := _taken_away(ledger, later)) and Mentions(ledger.db, gone).found_in(deed.words))
    )


def _left_short(ledger: Ledger, deed: Deed, standing: Sequence[Deed]) -> set[int]:
    """The entries that would have lacked pieces without those that `deed` brought, counting back from today.

    What was spent had to be in its bag. What was only used, such as a tool, had to be in someone's.
    """
    in_bag: Counter[PileKey] = Counter()
    held: Counter[str] = Counter()
    brought: Counter[str] = Counter()
    for pile, shift in deed.shifts.items():
        brought[pile[0]] += shift.after - shift.before
        if shift.after > shift.before:
            in_bag[pile] = (
                (ledger.row("holdings", *pile) or {"count": 0})["count"] - shift.after + shift.before
            )
    held.update(dict(ledger.db.execute("SELECT item, sum(count) FROM holdings GROUP BY item").fetchall()))
    short = set()
    for later in reversed(standing):
        for pile, (before, after) in later.counts.items():
            held[pile[0]] -= after - before
            if pile in in_bag:
                if in_bag[pile] < 0 and after < before:
                    short.add(later.id)
                in_bag[pile] -= after - before
        uses = Counter(json.loads(later.row["uses"]))
        if any(held[item] - brought[item] < min(count, held[item]) for item, count in uses.items()):
            short.add(later.id)
    return short


def _restates(later: Deed, pile: PileKey, shift: PileChange) -> bool:
    """Whether it counted these pieces afresh, or changed the same Keep."""
    theirs = later.shifts[pile]
    keeps_anew = theirs.keep_after not in (None, theirs.keep_before)
    return bool(later.row["recount"]) or (keeps_anew and shift.keep_after != shift.keep_before)


def _taken_away(ledger: Ledger, later: Deed) -> list[str]:
    """The items that it hid, renamed or removed, and the crafters whom it removed."""
    gone = []
    for table, key, before, _ in later.edits:
        if table == "renames" and (rename := ledger.row(table, *key)):
            gone.append(rename["old"])
        elif table in ("items", "crafters"):
            now = ledger.row(table, *key)
            if (before and not now) or (now and now.get("hidden") and not (before or {}).get("hidden")):
                gone.append(key[0])
    return [name for name in gone if name]
