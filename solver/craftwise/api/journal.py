"""Reading the journal, and taking actions back."""

import json
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from craftwise import names
from craftwise.api.campaign import CampaignPart
from craftwise.api.requests import Action, Request, takes
from craftwise.campaign.answers import Done, Entry, Log, OutOfDate
from craftwise.campaign.book_secrets import Mentions, with_former_names
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.undo import Deed, changes_nothing, dependants, reverse
from craftwise.errors import BadInput, Refused, about
from craftwise.report import listed

_OPEN = "WHERE entry.reversal IS NOT NULL AND NOT entry.closed"
_MOST_NAMED, _MOST_LISTED = 3, 20
_LARGEST_ID = 2**63 - 1


def _day(typed: Any) -> Any:
    if not isinstance(typed, str):
        return typed
    if (ago := {"today": 0, "yesterday": 1}.get(names.key(typed))) is not None:
        return date.today() - timedelta(days=ago)
    try:
        return date.fromisoformat(typed.strip()) if typed.strip() else None
    except ValueError:
        raise BadInput(f'a date is written as {date.today()}, today or yesterday, not "{typed}"') from None


Day = Annotated[date | None, BeforeValidator(_day)]
Number = Annotated[
    int,
    BeforeValidator(lambda typed: typed.removeprefix("#") if isinstance(typed, str) else typed),
    BeforeValidator(lambda typed: min(typed, _LARGEST_ID) if isinstance(typed, int) else typed),
    Field(ge=0, le=_LARGEST_ID),
]


class Read(Request):
    last: Number | None = 20
    """None for all of them."""
    before: Number | None = None
    """An entry's id, for the page of entries that comes before it."""
    item: str | None = None
    crafter: str | None = None
    since: Day = None
    until: Day = None
    """Days are the local ones, and both ends count."""
    gm: bool = False


class Redo(Action):
    entry: Number | None = None
    """Only if this is the undo that is next in line."""
    as_player: bool = False
    """Refuse what is the GM's to undo."""


class Undo(Action):
    entry: Number | None = None
    """Only if this is the last action."""
    earlier: Number | None = None
    """This action, wherever it stands, if nothing later depends on it."""
    as_player: bool = False
    """Refuse what is the GM's to undo."""


class Journal(CampaignPart):
    @takes(Read)
    def log(self, request: Read) -> Log:
        """The last entries, or the last of those about an item, about a crafter, or between two days."""
        with self._file.reading() as ledger:
            ledger.gm |= request.gm
            first, newest = _span(ledger, request)
            if request.item or request.crafter:
                matching = _matching(ledger, request, first, newest)
                entries = matching[: request.last]
                earlier = len(matching) - len(entries)
            else:
                where = "WHERE id BETWEEN ? AND ? ORDER BY id DESC LIMIT ?"
                entries = ledger.entries(where, first, newest, -1 if request.last is None else request.last)
                earlier = entries[-1].id - first if entries else 0
            return Log(
                entries=tuple(reversed(entries)),
                earlier=earlier,
                next_undo=_shown(ledger, _next_undo(ledger)),
                next_redo=_shown(ledger, _next_redo(ledger)),
            )

    def entry(self, number: int) -> Entry:
        with self._file.reading() as ledger:
            return _entry(ledger, number)

    def position(self) -> int:
        """The id of the last entry. It grows with every action."""
        with self._file.reading() as ledger:
            return ledger.position()

    @takes(Undo)
    def undo(self, request: Undo) -> Done:
        """Take back the last action, or an earlier one."""
        if request.entry is not None and request.earlier is not None:
            raise BadInput("name the last action or an earlier one, not both")
        with self._file.acting(request.token) as ledger:
            deed = (
                _last(ledger, request.entry) if request.earlier is None else _earlier(ledger, request.earlier)
            )
            _allow(deed, request.as_player)
            if changes_nothing(ledger, deed):
                ledger.db.execute("UPDATE journal SET closed = 1 WHERE id = ?", (deed.id,))
                text = f"#{deed.id} stands, and the next undo goes past it: {deed.row['text']}"
                return ledger.record("undo", text, details=reverse(ledger, deed), undoable=False)
            details = _with_it(ledger, deed) + reverse(ledger, deed)
            _strike(ledger, deed)
            text = f"Undid #{deed.id}: {deed.row['told']}"
            return ledger.record("undo", text, details=details, undoable=False, gm_only=deed.row["gm_only"])

    @takes(Redo)
    def redo(self, request: Redo) -> Done:
        """Take back the last undo, if nothing else has been done since."""
        with self._file.acting(request.token) as ledger:
            undo = _next_redo(ledger)
            if undo is None:
                raise Refused("there is nothing to redo: only an undo that nothing has followed can be")
            if request.entry not in (None, undo.id):
                raise OutOfDate(f"nothing was redone, as the last undo is now {_cited(ledger, undo.id)}")
            _allow(undo, request.as_player)
            deed = next(Deed.select(ledger, "WHERE entry.undone_by = ? ORDER BY entry.id DESC", undo.id))
            reverse(ledger, undo, past_throws=True)
            _strike(ledger, undo)
            done = ledger.record(
                "redo",
                f"Redid #{deed.id}: {deed.row['told']}",
                **{column: deed.row[column] for column in ("crafter", "project", "gm_only", "recount")},
                **{column: json.loads(deed.row[column]) for column in ("details", "dice", "uses", "secrets")},
            )
            first = deed.row["repeats"] or deed.id
            ledger.db.execute("UPDATE journal SET repeats = ? WHERE id = ?", (first, ledger.position()))
            return done


def _entry(ledger: Ledger, number: int) -> Entry:
    if not (found := ledger.entries("WHERE id = ?", min(number, _LARGEST_ID))):
        raise BadInput(f"the journal has no entry #{number}; its last is #{ledger.position()}")
    return found[0]


def _shown(ledger: Ledger, deed: Deed | None) -> Entry | None:
    return _entry(ledger, deed.id) if deed else None


def _cited(ledger: Ledger, number: int) -> str:
    return f"#{number}: {_entry(ledger, number).text}"


def _with_it(ledger: Ledger, deed: Deed) -> list[str]:
    """The earlier crafts of a row of them, which the last one has taken over."""
    whole = deed.row["repeats"] or deed.id
    parts = Deed.select(ledger, "WHERE entry.part_of = ? AND entry.action = 'craft' ORDER BY entry.id", whole)
    return [f"With it goes #{part.id}: {part.row['text']}." for part in parts]


def _allow(deed: Deed, as_player: bool) -> None:
    if as_player and deed.row["gm_only"]:
        raise Refused(f"#{deed.id} was the GM's doing, so only the GM can take it back")


def _strike(ledger: Ledger, deed: Deed) -> None:
    """Mark it, and what it took over but for its rolls, as undone by the entry that comes next."""
    ledger.db.execute(
        "UPDATE journal SET closed = 1, undone_by = :by WHERE id = :id OR (part_of = :id AND NOT only_dice)",
        {"by": ledger.position() + 1, "id": deed.id},
    )


def _next_undo(ledger: Ledger) -> Deed | None:
    """The last action that there is anything to take back of."""
    deeds = Deed.select(ledger, f"{_OPEN} AND NOT entry.only_dice ORDER BY entry.id DESC")
    return next((deed for deed in deeds if not changes_nothing(ledger, deed)), None)


def _next_redo(ledger: Ledger) -> Deed | None:
    for deed in Deed.select(ledger, "ORDER BY entry.id DESC"):
        if deed.row["action"] not in ("undo", "redo") or deed.row["reversal"] is None:
            break
        if deed.row["action"] == "undo" and not deed.row["only_dice"] and deed.row["undone_by"] is None:
            return deed
    return None


def _last(ledger: Ledger, expected: int | None) -> Deed:
    """A bare undo stops at dice that Craftwise rolled, rather than take back what was not meant."""
    last = next(Deed.select(ledger, f"{_OPEN} ORDER BY entry.id DESC LIMIT 1"), None)
    if last is None:
        raise Refused("there is nothing to undo")
    if expected in (None, last.id):
        return last
    deed = _next_undo(ledger) or last
    if expected != deed.id:
        tip = f"to take it back all the same: craftwise undo --earlier {expected}"
        raise OutOfDate(
            f"nothing was undone, as #{expected} is not the last action; that is {_cited(ledger, deed.id)}",
            tip=tip if 0 < (expected or 0) < deed.id else None,
        )
    return deed


def _earlier(ledger: Ledger, number: int) -> Deed:
    with about("earlier"):
        entry = _entry(ledger, number)
        deed = next(Deed.select(ledger, "WHERE entry.id = ?", number))
        if entry.undone:
            raise Refused(f"#{number} has been undone already")
        if whole := deed.row["part_of"]:
            raise Refused(f"#{number} is undone only as a part of {_cited(ledger, whole)}")
        if not entry.undoable or changes_nothing(ledger, deed):
            raise Refused(f"there is nothing to take back of {_cited(ledger, number)}")
        if (last := _next_undo(ledger)) and last.id == number:
            return deed
        if later := list(islice(dependants(ledger, deed), _MOST_LISTED)):
            named = "; ".join(_cited(ledger, each) for each in later[:_MOST_NAMED])
            others = [f"#{each}" for each in later[_MOST_NAMED:]]
            more = f"; also {listed(others)}" if others else ""
            raise Refused(f"#{number} stands, as later actions depend on it. Undo these first: {named}{more}")
    return deed


def _span(ledger: Ledger, request: Read) -> tuple[int, int]:
    """The ids of the first and the last entry that the days, and `before`, allow."""

    def first_from(day: date, days_on: int = 0) -> int:
        day = min(max(day, date(1971, 1, 1)), date(2999, 1, 1)) + timedelta(days=days_on)
        midnight = datetime.combine(day, time()).astimezone(UTC).isoformat()
        (found,) = ledger.db.execute("SELECT min(id) FROM journal WHERE at >= ?", (midnight,)).fetchone()
        return int(found or ledger.position() + 1)

    end = min(request.before or _LARGEST_ID, first_from(request.until, 1) if request.until else _LARGEST_ID)
    return first_from(request.since) if request.since else 1, end - 1


def _matching(ledger: Ledger, request: Read, first: int, newest: int) -> list[Entry]:
    """Newest first. Names are looked for in what the viewer sees, so a filter gives no secret away."""
    where, values = ["id BETWEEN ? AND ?"], list[object]([first, newest])
    filters = []
    for field in ("item", "crafter"):
        if typed := getattr(request, field):
            with about(field):
                wanted = _item_names(ledger, typed) if field == "item" else {_crafter_name(ledger, typed)}
            filters.append(Mentions(ledger.db, wanted))
            forms = [form for name in wanted for form in (name, json.dumps(name)[1:-1])]
            among = "instr(lower(text || ifnull(crafter, '') || details || changes), lower(?))"
            where.append(f"({' OR '.join([among] * len(forms))})")
            values += forms
    entries = ledger.entries(f"WHERE {' AND '.join(where)} ORDER BY id DESC", *values)
    return [entry for entry in entries if all(each.found_in(_words(entry)) for each in filters)]


def _words(entry: Entry) -> str:
    bags = (f"{change.item}\n{change.owner or ''}" for change in entry.changes)
    return "\n".join((entry.text, entry.crafter or "", *entry.details, *bags))


def _item_names(ledger: Ledger, typed: str) -> set[str]:
    """A name that has left the book may still be in the journal."""
    from craftwise.campaign.books import stored_book

    book = stored_book(ledger)
    name = book.find(typed) or names.completed(typed, book.items)
    if name is None and not _is_on_record(ledger, typed):
        raise names.Unknown("item", typed, book.items)
    return with_former_names(ledger.db, [name or names.tidy(typed)])


def _crafter_name(ledger: Ledger, typed: str) -> str:
    """Those who have left count too."""
    known = ledger.db.execute("SELECT name FROM crafters UNION SELECT ifnull(crafter, '') FROM journal")
    return names.choose("crafter", typed, [name for (name,) in known if name])


def _is_on_record(ledger: Ledger, typed: str) -> bool:
    name = names.tidy(typed)
    having = ledger.entries("WHERE instr(lower(text || details || changes), lower(?))", name)
    return any(map(Mentions(ledger.db, [name]).found_in, map(_words, having)))
