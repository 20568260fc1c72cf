"""The campaign's book, edited in play. Each edit is one undoable action, and none needs `gm`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import Field

from craftwise import names
from craftwise.alchemy.items import Book
from craftwise.alchemy.view import is_bare, players_view
from craftwise.api.book_changes import Change, Changed, changes_of_book, changing, concluded
from craftwise.api.book_names import find, left_behind, named, read_lines, refuse_if_held
from craftwise.api.book_outlook import Prospect, outlook, whole_party
from craftwise.api.book_pages import Contents, Page, contents, page
from craftwise.api.campaign import CampaignPart
from craftwise.api.requests import Request, Words, takes
from craftwise.campaign import book_edits, books, store
from craftwise.campaign.answers import OutOfDate
from craftwise.campaign.book_secrets import STAND_IN, Mentions
from craftwise.campaign.ledger import Ledger
from craftwise.errors import BadInput, Refused, about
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


class Edited(Changed):
    outlook: tuple[Prospect, ...] = ()
    """What is likelier or less likely to be made, and whatever was edited."""


class Exported(Frozen):
    file: str
    items: int
    left_out: int
    """How many items the players' view does not have."""


class CampaignBook(CampaignPart):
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
        with about("lines"), changing(self._file, request) as (ledger, _):
            edit = _Editing(ledger, request)
            said = read_lines(ledger, request.lines)
            book, subjects = book_edits.added(books.own_book(ledger), said), book_edits.subjects(said)
            if request.hidden:
                if not (new := [name for name in subjects if name in book.items and not find(ledger, name)]):
                    raise Refused("these lines bring no new item to hide", tip="see craftwise book hide")
                book = book_edits.marked(book, new, hidden=True)
            books.write_book(ledger, book)
            edit.conclude("The GM added {} to the book", subjects)
        return edit.answer()

    @takes(Set)
    def set(self, request: Set) -> Edited:
        """Each line replaces its like: an item's elements, formula, parts, cost, note, or all its recipes."""
        with about("lines"), changing(self._file, request, *request.instead_of) as (ledger, _):
            edit = _Editing(ledger, request)
            own, emptied = books.own_book(ledger), [named(ledger, each) for each in request.instead_of]
            if emptied and not ledger.gm and players_view(own) is not own:
                raise Refused("that could wipe out a secret unseen", tip="give --gm")
            stands = (line for name in emptied for line in page(ledger, name).lines)
            if request.was is not None and request.was != tuple(stands):
                raise OutOfDate("the book has changed since that was shown, so nothing was saved; look again")
            for name in emptied:
                ledger.delete("items", name, "stock")
            blank = emptied and not "".join(request.lines).strip()
            said = Book(elements=own.elements, items={}) if blank else read_lines(ledger, request.lines)
            subjects = book_edits.subjects(said)
            if not emptied and not any(find(ledger, name) for name in subjects):
                unknown = names.Unknown("item", subjects[0], books.stored_book(ledger).items)
                tip = "to bring in a new one, use: craftwise book add"
                raise unknown if unknown.meant else BadInput(f'the book has no "{subjects[0]}"', tip=tip)
            secret = {name for name in own.items if ledger.hides(name)} - said.items.keys()
            books.write_book(ledger, book_edits.replaced(own, said, secret, emptied))
            edit.conclude("The GM changed {} in the book", [*emptied, *subjects])
        return edit.answer()

    @takes(Rename)
    def rename(self, request: Rename) -> Edited:
        """Pieces, portents, learning, cores, parts, recipes and trades all follow.

        A name that nothing defines, such as a slip in some loot, may be given to an item that the book has.
        """
        from craftwise.campaign.book_renames import rename

        with changing(self._file, request, request.old) as (ledger, _):
            edit = _Editing(ledger, request.model_copy(update={"outlook": False}))
            book, new = edit.before, request.new
            with about("old"):
                old = left_behind(ledger, request.old) or named(ledger, request.old)
            if (taken := find(ledger, new)) and taken != old:
                item = book.items.get(old)
                if {old, taken} & book.groups.keys() or (item and (item.defined or item.hidden)):
                    raise Refused(f"the book has {taken} already", "new")
                new = taken
            if new != old:
                rename(ledger, old, new)
            edit.conclude("The GM renamed {} to {}", [old], [new], details=[f"{old} is now called {new}."])
        return edit.answer()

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
        with about("items"), changing(self._file, request, *request.items) as (ledger, _):
            edit = _Editing(ledger, request)
            own, chosen = books.own_book(ledger), [named(ledger, each) for each in request.items]
            for name in chosen:
                if name in own.groups:
                    raise BadInput(f'"{name}" is a group; name its members')
                if marks.get("hidden"):
                    refuse_if_held(ledger, name)
            books.write_book(ledger, book_edits.marked(own, chosen, **marks))
            edit.conclude(text, chosen)
        return edit.answer()


class _Editing:
    """One edit: the book before it, its entry in the journal, and its answer."""

    def __init__(self, ledger: Ledger, request: Edit) -> None:
        self._ledger, self._request, self.before = ledger, request, books.true_book(ledger)
        self._benches = [whole_party(ledger)] if request.outlook else []

    def conclude(self, wording: str, *subjects: list[str], details: Sequence[str] = ()) -> None:
        """Each list of `subjects` fills a {}. With no `details`, those are the books' differences."""
        ledger, before, after = self._ledger, self.before, books.checked_book(self._ledger)
        self._benches += [whole_party(ledger)] if self._request.outlook else []
        self._edited = subjects[0]
        lines = details or changes_of_book(ledger, before, after)
        # What only a secret brings into the book is a spoiler too.
        spoilers = Mentions(ledger.db, _unseen(before, after))
        self._changed = concluded(
            ledger,
            self._request,
            "book",
            wording.format(*(_in_words(each, spoilers) for each in subjects)),
            [line for line in lines if not spoilers.found_in(line)],
            notes=() if details else _undefined(ledger, before, after),
            secrets=[line for line in lines if spoilers.found_in(line)],
        )

    def answer(self) -> Edited:
        """The outlook is a search, so this is for after the write lock."""
        prospects = outlook(self._benches, self._edited) if self._benches else ()
        return Edited(**dict(self._changed), outlook=prospects)


def _in_words(subjects: list[str], spoilers: Mentions) -> str:
    words = list(dict.fromkeys(STAND_IN if name in spoilers else name for name in subjects))
    return listed(words) if len(words) <= _MOST_NAMED else counted(len(words), "item")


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
