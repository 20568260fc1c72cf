"""The campaign's book, edited in play. Each edit is one undoable action, and none needs `gm`."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from pydantic import Field

from craftwise import names
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Book, Recipe
from craftwise.alchemy.view import is_bare, players_view
from craftwise.api.book_changes import Change, Changed, concluded, stranded
from craftwise.api.book_pages import Contents, Page, contents, page
from craftwise.api.requests import Request, Words, takes
from craftwise.campaign import book_edits, books, store
from craftwise.campaign.answers import OutOfDate
from craftwise.campaign.book_changes import differences
from craftwise.campaign.book_secrets import STAND_IN, Mentions
from craftwise.campaign.ledger import CampaignFile, Ledger
from craftwise.campaign.party import Party
from craftwise.errors import BadInput, Refused, about
from craftwise.files.text import Source
from craftwise.model import Frozen, Name
from craftwise.report import counted, listed

_MOST_NAMED = 5


class Edit(Change):
    outlook: bool = False
    """Also work out what the party could then make."""


class Add(Edit):
    lines: Words = Field(min_length=1)
    """In the book's notation."""
    hidden: bool = False
    """Hide the items that the lines bring into the book."""


class Set(Edit):
    lines: Words = ()
    instead_of: Words = ()
    """Items or groups of which nothing is to be left but what the `lines` say."""
    was: Words | None = None
    """The `lines` of their pages, as the editor saw them. If they have changed since, it is refused."""


class Rename(Edit):
    old: str
    new: Name


class Mark(Edit):
    items: Words = Field(min_length=1)


class Export(Request):
    file: Path
    """Its suffix tells the kind: .txt for notation, or .csv or .xlsx."""
    overwrite: bool = False


class Prospect(Frozen):
    item: str
    odds_before: float
    odds: float


class Edited(Changed):
    outlook: tuple[Prospect, ...] = ()
    """What is likelier or less likely to be made, and whatever was edited."""


class Exported(Frozen):
    file: str
    items: int
    left_out: int
    """How many items the players' view does not have."""


class CampaignBook:
    def __init__(self, file: CampaignFile) -> None:
        self._file = file

    def show(self, search: str = "") -> Contents:
        """All of it, or whatever has `search` in its name."""
        with self._file.reading() as ledger:
            return contents(ledger, search)

    def page(self, name: str) -> Page:
        """One item or group: what makes it, what it goes into, and who holds it."""
        with self._file.reading() as ledger:
            return page(ledger, name)

    def has(self, name: str) -> bool:
        with self._file.reading() as ledger:
            book = books.stored_book(ledger, [name])
        return bool(book.find(name) or book.find_group(name))

    def as_file(self, kind: str = "txt") -> tuple[bytes, Exported]:
        """The book as a "txt", "csv" or "xlsx" file that reads back the same."""
        from craftwise.files import book_export, export

        kind = names.choose("kind of file", kind, ("txt", "csv", "xlsx"))
        with self._file.reading() as ledger:
            book, whole = books.stored_book(ledger), books.true_book(ledger)
        if kind == "txt":
            data = book_export.book_text(book).encode()
        else:
            rows = book_export.book_rows(book)
            data = export.as_csv(rows) if kind == "csv" else export.as_xlsx(rows, "Book")
        defined = sum(item.defined for item in book.items.values())
        return data, Exported(file=f"book.{kind}", items=defined, left_out=len(whole.items) - len(book.items))

    @takes(Export)
    def export(self, request: Export) -> Exported:
        with about("file"):
            if request.file.suffix.lower() not in (".txt", ".csv", ".xlsx"):
                raise BadInput("a book is exported as .txt, .csv or .xlsx", place=str(request.file))
            data, exported = self.as_file(request.file.suffix[1:])
            store.write_whole(request.file, data, request.overwrite, campaign=self._file.path)
        return exported.model_copy(update={"file": str(request.file)})

    @takes(Add)
    def add(self, request: Add) -> Edited:
        """Materials, formulas, breakdowns, recipes or groups. Nothing that the book says is replaced."""

        def edit(ledger: Ledger) -> _Made:
            said = _read(ledger, request.lines)
            book, subjects = book_edits.added(books.own_book(ledger), said), book_edits.subjects(said)
            if request.hidden:
                if not (new := [name for name in subjects if name in book.items and not _find(ledger, name)]):
                    raise Refused("these lines bring no new item to hide", tip="see craftwise book hide")
                book = book_edits.marked(book, new, hidden=True)
            books.write_book(ledger, book)
            return _Made("The GM added {} to the book", subjects)

        with about("lines"):
            return self._edit(request, edit)

    @takes(Set)
    def set(self, request: Set) -> Edited:
        """Each line replaces its like: an item's elements, formula, parts, cost, note, or all its recipes."""

        def edit(ledger: Ledger) -> _Made:
            own, emptied = books.own_book(ledger), [_named(ledger, each) for each in request.instead_of]
            if emptied and not ledger.gm and players_view(own) is not own:
                raise Refused("that could wipe out a secret unseen", tip="give --gm")
            stands = (line for name in emptied for line in page(ledger, name).lines)
            if request.was is not None and request.was != tuple(stands):
                raise OutOfDate("the book has changed since that was shown, so nothing was saved; look again")
            for name in emptied:
                ledger.delete("items", name, "stock")
            blank = emptied and not "".join(request.lines).strip()
            said = Book(elements=own.elements, items={}) if blank else _read(ledger, request.lines)
            subjects = book_edits.subjects(said)
            if not emptied and not any(_find(ledger, name) for name in subjects):
                unknown = names.Unknown("item", subjects[0], books.stored_book(ledger).items)
                tip = "to bring in a new one, use: craftwise book add"
                raise unknown if unknown.meant else BadInput(f'the book has no "{subjects[0]}"', tip=tip)
            secret = {name for name in own.items if ledger.hides(name)} - said.items.keys()
            books.write_book(ledger, book_edits.replaced(own, said, secret, emptied))
            return _Made("The GM changed {} in the book", [*emptied, *subjects])

        with about("lines"):
            return self._edit(request, edit)

    @takes(Rename)
    def rename(self, request: Rename) -> Edited:
        """Pieces, portents, learning, cores, parts, recipes and trades all follow.

        A name that nothing defines, such as a slip in some loot, may be given to an item that the book has.
        """
        from craftwise.campaign.book_renames import rename

        def edit(ledger: Ledger) -> _Made:
            book, new = books.true_book(ledger), request.new
            with about("old"):
                old = _left_behind(ledger, request.old) or _named(ledger, request.old)
            if (taken := _find(ledger, new)) and taken != old:
                item = book.items.get(old)
                if {old, taken} & book.groups.keys() or (item and (item.defined or item.hidden)):
                    with about("new"):
                        raise Refused(f"the book has {taken} already")
                new = taken
            if new != old:
                rename(ledger, old, new)
            return _Made("The GM renamed {} to {}", [old, new], [f"{old} is now called {new}."])

        return self._edit(request, edit)

    @takes(Mark)
    def retire(self, request: Mark) -> Edited:
        """It can no longer be made or advised. Its pieces and portents stay."""
        return self._mark(request, "The GM retired {}", retired=True)

    @takes(Mark)
    def restore(self, request: Mark) -> Edited:
        """Bring back what was retired."""
        return self._mark(request, "The GM brought back {}", retired=False)

    @takes(Mark)
    def hide(self, request: Mark) -> Edited:
        """Keep it from the players, with every formula, recipe and breakdown that names it."""
        return self._mark(request, "The GM hid {}", hidden=True)

    @takes(Mark)
    def reveal(self, request: Mark) -> Edited:
        """Show the players what was hidden, or identify what they hold."""
        return self._mark(request, "The GM revealed {}", hidden=False, unidentified=False)

    def _mark(self, request: Mark, text: str, **marks: bool) -> Edited:
        def edit(ledger: Ledger) -> _Made:
            own, chosen = books.own_book(ledger), [_named(ledger, each) for each in request.items]
            for name in chosen:
                if name in own.groups:
                    raise BadInput(f'"{name}" is a group; name its members')
                if marks.get("hidden"):
                    _refuse_if_held(ledger, name)
            books.write_book(ledger, book_edits.marked(own, chosen, **marks))
            return _Made(text, chosen)

        with about("items"):
            return self._edit(request, edit)

    def _edit(self, request: Edit, edit: Callable[[Ledger], _Made]) -> Edited:
        with self._file.acting(request.token) as ledger:
            before, benches = books.true_book(ledger), [_bench(ledger)] if request.outlook else []
            made = edit(ledger)
            after = books.checked_book(ledger)
            benches += [_bench(ledger)] if request.outlook else []
            lines = made.details or stranded(ledger, before, after) + differences(before, after)
            # What only a secret brings into the book is a spoiler too.
            spoilers = Mentions(ledger.db, _unseen(before, after))
            text = made.text(lambda name: STAND_IN if name in spoilers else name)
            changed = concluded(
                ledger,
                request,
                "book",
                text,
                [line for line in lines if not spoilers.found_in(line)],
                notes=() if made.details else _undefined(ledger, before, after),
                secrets=[line for line in lines if spoilers.found_in(line)],
            )
        return Edited(**dict(changed), outlook=_outlook(benches, made.subjects) if benches else ())


class _Made(NamedTuple):
    wording: str
    subjects: list[str]
    details: list[str] | None = None
    """If None, the differences between the two books."""

    def text(self, shown: Callable[[str], str]) -> str:
        named = list(dict.fromkeys(map(shown, self.subjects)))
        if self.wording.count("{}") > 1:
            return self.wording.format(named[0], named[-1])
        return self.wording.format(
            listed(named) if len(named) <= _MOST_NAMED else counted(len(named), "item")
        )


def _read(ledger: Ledger, lines: Sequence[str]) -> Book:
    """What the lines say, with each name spelt as the campaign has it."""
    from craftwise.files.alchemy import load_book

    book = books.true_book(ledger)
    said = load_book(
        [Source("what was typed", "\n".join(lines).encode("utf-8-sig", "replace"))], beside=book
    ).book
    said = book_edits.respelt(said, lambda name: _find(ledger, name) or name)
    if not book_edits.subjects(said):
        raise BadInput(f'give a line of the book, such as "Kelp [2 {book.elements[-1]}]"')
    for name, item in said.items.items():
        if item.hidden:
            _refuse_if_held(ledger, name)
    return said


def _find(ledger: Ledger, typed: str) -> str | None:
    """An item or a group, hidden or not: whoever types a name knows it."""
    if found := books.spelling(ledger, typed):
        return found
    groups = (row["name"] for row in ledger.rows("item_groups"))
    return next((name for name in groups if names.key(name) == names.key(typed)), None)


def _named(ledger: Ledger, typed: str) -> str:
    if found := _find(ledger, typed):
        return found
    trades = (trade for row in ledger.rows("shops") for trade in json.loads(row["trades"]))
    for name in (name for trade in trades for name in Recipe.model_validate(trade).mentions):
        if names.key(name) == names.key(typed):
            return name
    seen = books.stored_book(ledger)
    raise names.Unknown("item", typed, [*seen.items, *seen.groups])


def _left_behind(ledger: Ledger, typed: str) -> str | None:
    """A formula that the book no longer has, but that someone has learnt or has a portent for."""
    rows = [] if _find(ledger, typed) else [*ledger.rows("portents"), *ledger.rows("learnt")]
    return next((row["formula"] for row in rows if names.key(row["formula"]) == names.key(typed)), None)


def _refuse_if_held(ledger: Ledger, name: str) -> None:
    if books.is_held(ledger, name):
        raise Refused(
            f"the party holds {name}, so it cannot be hidden",
            tip=f'to keep its elements secret: craftwise book set "{name} [?]"',
        )


def _unseen(before: Book, after: Book) -> set[str]:
    """What the players see in neither book, though it is not itself hidden."""
    seen = players_view(before).items.keys() | players_view(after).items.keys()
    return {name for book in (before, after) for name, item in book.items.items() if not item.hidden} - seen


def _undefined(ledger: Ledger, before: Book, after: Book) -> Iterator[str]:
    """A slip in the name of a core, a part or an ingredient would otherwise pass for a new item."""
    new = [name for name, item in after.items.items() if not before.find(name) and is_bare(item)]
    seen = (before if ledger.gm else players_view(before)).items
    for name in new[:_MOST_NAMED]:
        meant = names.nearest(name, seen)
        if not (ledger.hides(name) or books.states_values(after.items[name])) and (
            meant or not after.items[name].defined
        ):
            yield f'Nothing else defines "{name}"' + (f'; did you mean "{meant}"?' if meant else ".")


def _bench(ledger: Ledger) -> Bench:
    """The whole party's, as if everything were learnt."""
    return replace(Party(ledger).bench(None), known=None)


def _outlook(benches: Sequence[Bench], edited: Sequence[str]) -> tuple[Prospect, ...]:
    """The benches are those before and after an edit."""
    from craftwise.alchemy.can import can

    old, new = ({row.formula: row.odds for row in can(each, advice=False).formulas} for each in benches)
    return tuple(
        Prospect(item=name, odds_before=old.get(name, 0), odds=new.get(name, 0))
        for name in sorted(old | new, key=lambda name: (name not in edited, names.key(name)))
        if name in edited or old.get(name, 0) != new.get(name, 0)
    )
