"""Alchemy's books and stocks, from any mix of notation and sheets."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Literal

from craftwise import names
from craftwise.alchemy.bench import AlchemyRules, Bench, Feats, Holding
from craftwise.alchemy.items import MAX_COUNT, Book
from craftwise.errors import BadInput
from craftwise.files import grids, item_sheets, notation
from craftwise.files.columns import columns_in_words
from craftwise.files.definitions import Clash, Definitions
from craftwise.files.doubts import BlankCounts, Doubt
from craftwise.files.entries import Entry, ValuesReader, best_spelling, split_count
from craftwise.files.item_files import ItemFile, open_file
from craftwise.files.lines import read_lines
from craftwise.files.sheets import Sheet
from craftwise.files.suggestions import nearest_each
from craftwise.files.text import Source

__all__ = [
    "BlankCounts", "Clash", "Doubt", "Loaded", "Lot", "book_sources", "crafter_named", "load", "load_book",
    "read_bench", "read_book", "read_count", "read_pieces", "read_stock", "sample_party", "starter_book",
]  # fmt: skip

MAX_NOTED_NAMES = 100
Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True)
class Lot:
    """Pieces of one item for one bag, with just what the files say of them."""

    item: str
    count: int
    owner: str | None
    owner_stated: bool
    """With no `owner`, True for a row that says "Party" or "-", and False for one that says nothing."""
    keep: int | Literal["all"] | None
    """None where the files state none, which is not a Keep of 0."""
    soulbound: bool


@dataclass(frozen=True)
class Loaded:
    """A stock, and the book with all that the stock defines merged in."""

    book: Book
    stock: tuple[Holding, ...]
    notes: tuple[str, ...]
    """What the user should be told: names that nothing defines, and whatever was passed over."""
    columns: Mapping[str, Mapping[str, str]]
    """For each of the stock's sheets, the header that each thing was read from."""
    account: tuple[str, ...] = ()
    """A few lines on the user's files: what was read, as what, and what was passed over."""
    lots: tuple[Lot, ...] = ()
    """The stock as the files state it, for putting into bags that already hold something."""
    slips: Mapping[str, str] = field(default_factory=dict)
    """Each unknown item or owner that is one slip from a known one, with that one. See `corrections`."""

    def bench(
        self,
        crafter: str | None = None,
        feats: Iterable[str] = (),
        house_rules: Mapping[str, object] | None = None,
    ) -> Bench:
        rules = AlchemyRules().under(house_rules) if house_rules else AlchemyRules()
        return Bench(
            self.book, self.stock, crafter_named(crafter, self.stock), Feats.read(feats, self.book), rules
        )


def starter_book() -> list[Source]:
    return [Source.bundled("materials", "materials.txt"), Source.bundled("recipes", "formulas.txt")]


def sample_party() -> Source:
    return Source.bundled("materials", "party.csv")


def book_sources(paths: Paths) -> list[Source]:
    """Each file, and each folder's own text files and sheets."""
    sources: list[Source] = []
    for path in _listed(paths):
        try:
            inside = sorted(filter(_is_book_file, path.iterdir())) if path.is_dir() else [path]
        except OSError as error:
            raise BadInput(f"cannot be read ({error.strerror})", place=str(path)) from None
        if not inside:
            raise BadInput("this folder has no .txt, .csv, .tsv, .xlsx or .ods file", place=str(path))
        sources += map(Source.at, inside)
    return sources


def load_book(
    sources: Sequence[Source],
    *,
    columns: Iterable[str] = (),
    beside: Book | None = None,
    clashes: list[Clash] | None = None,
) -> Loaded:
    """A book with its account, and no stock. Clashes are bad input, unless there is a list for them."""
    return Loaded(_read_book(sources, clashes, beside).book, (), (), {})


def read_book(
    sources: Sequence[Source], *, columns: Iterable[str] = (), clashes: list[Clash] | None = None
) -> Book:
    return load_book(sources, columns=columns, clashes=clashes).book


def read_stock(
    book: Book,
    sources: Sequence[Source],
    *,
    blank_count: int | None = None,
    columns: Iterable[str] = (),
    crafters: Iterable[str] = (),
    corrections: Mapping[str, str] | None = None,
    clashes: list[Clash] | None = None,
) -> Loaded:
    """`columns` are answers to a `Doubt`, and `blank_count` is what a blank among counts means, 0 or 1.

    A heading, tab or column that names one of the `crafters` is their bag. `corrections` are the `slips` of
    an earlier reading that the user has accepted.
    """
    return _read_stock(Definitions(book, clashes), sources, blank_count)


def load(
    book: Paths = (),
    stock: Paths = (),
    *,
    blank_count: int | None = None,
    columns: Iterable[str] = (),
    crafters: Iterable[str] = (),
    clashes: list[Clash] | None = None,
) -> Loaded:
    """The files at these paths, or else the starter book and the sample party."""
    definitions = _read_book(book_sources(book) or starter_book(), clashes)
    return _read_stock(
        definitions, [Source.at(path) for path in _listed(stock)] or [sample_party()], blank_count
    )


def read_bench(
    book: Paths = (),
    stock: Paths = (),
    *,
    crafter: str | None = None,
    feats: Iterable[str] = (),
    house_rules: Mapping[str, object] | None = None,
    blank_count: int | None = None,
    columns: Iterable[str] = (),
) -> Bench:
    """The bench for these files. `load` gives their account as well."""
    loaded = load(
        book, stock, blank_count=blank_count, columns=columns, crafters=[crafter] if crafter else ()
    )
    return loaded.bench(crafter, feats, house_rules)


def crafter_named(typed: str | None, stock: Iterable[Holding]) -> str | None:
    """The owner of that name. Where nothing has an owner, anyone may craft."""
    if not typed or not names.tidy(typed):
        return None
    owners = sorted({holding.owner for holding in stock if holding.owner})
    return names.choose("crafter", typed, owners) if owners else names.tidy(typed)


def read_count(text: str, book: Book | None = None) -> tuple[str, int]:
    """ "Shovel x2" or "2x Shovel" as a name and a count. The name is spelt as the book has it, if it does."""
    find = (book or Book(items={})).find
    name, count = split_count(names.tidy(text), find)
    return find(name) or name, count


def read_pieces(typed: Iterable[str] | str, book: Book, *, unstated: int = 1) -> Counter[str]:
    """The book's items, as typed in a command. A name with no count stands for `unstated` pieces."""
    pieces: Counter[str] = Counter()
    for text in [typed] if isinstance(typed, str) else typed:
        name, count = read_count(text, book)
        pieces[book.item_named(name)] += unstated if book.find(text) else count
    return pieces


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]


def _is_book_file(path: Path) -> bool:
    is_hidden_or_a_lock = path.name.startswith((".", "~$"))
    return (
        path.suffix.lower() in (".txt", *grids.TABLE_SUFFIXES) and path.is_file() and not is_hidden_or_a_lock
    )


def _opened(sources: Sequence[Source], definitions: Definitions) -> list[ItemFile]:
    files = [open_file(source) for source in sources]
    for file in files:
        for elements, place in file.elements:
            definitions.name_elements(elements, place)
    return files


def _read_book(
    sources: Sequence[Source], clashes: list[Clash] | None, beside: Book | None = None
) -> Definitions:
    definitions = Definitions(beside, clashes)
    files = _opened(sources, definitions)
    values = ValuesReader(definitions.elements)
    entries: list[notation.Written] = []
    for file in files:
        entries += notation.read_book_lines(
            read_lines(file.source.name, enumerate(file.lines, 1), quotes=True), values
        )[0]
        for sheet in file.sheets(definitions.elements):
            entries += item_sheets.read_rows(sheet, values, definitions.book.find, in_book=True)
    definitions.add_book(entries)
    return definitions


def _read_stock(definitions: Definitions, sources: Sequence[Source], blank_count: int | None) -> Loaded:
    if blank_count not in (None, 0, 1):
        raise BadInput(f"--blank-count is 0 or 1, not {blank_count}")
    values, find = ValuesReader(definitions.elements), definitions.book.find
    entries: list[Entry] = []
    notes: list[str] = []
    columns = {}
    for file in _opened(sources, definitions):
        listed, headings = notation.read_stock_lines(
            read_lines(file.source.name, enumerate(file.lines, 1)), values, find
        )
        entries += listed
        notes += headings
        sheets = file.sheets(definitions.elements)
        for sheet in sheets:
            rows = item_sheets.read_rows(sheet, values, find, in_book=False)
            if any("count" in each.columns for each in sheets):
                _fill_blank_counts(sheet, rows, blank_count)
            entries += rows
            columns[sheet.place] = item_sheets.columns_used(sheet, definitions.elements, in_book=False)
        notes += (
            f"{tab.place} was not read: it is hidden, or has no column of names"
            for tab in file.tabs
            if tab.place not in columns and (tab.rows or tab.hidden)
        )
    for entry in entries:
        if entry.may_hold_count:
            try:
                entry.name, entry.count = split_count(entry.name, find)
            except BadInput as error:
                raise BadInput(error.cause, place=entry.place) from None
    definitions.add_stock(entries)
    book = definitions.book
    stock = _holdings(entries)
    lots = tuple(Lot(e.item, e.count, e.owner, bool(e.owner), e.keep or None, e.soulbound) for e in stock)
    account = tuple(columns_in_words(columns))
    return Loaded(book, stock, (*notes, *_undefined(book, entries)), columns, account, lots)


def _fill_blank_counts(sheet: Sheet, entries: Sequence[Entry], blank_count: int | None) -> None:
    """A tab with no counts, beside one that has them, is as unclear as a blank."""
    blanks = [entry for entry in entries if entry.count is None]
    if blanks and blank_count is None:
        rows = ", ".join(entry.place.rpartition(" ")[2] for entry in blanks[:10])
        more = f" and {len(blanks) - 10:,} more" if len(blanks) > 10 else ""
        raise BlankCounts(f"{sheet.place}, row{'s' * (len(blanks) > 1)} {rows}{more}")
    for entry in blanks:
        entry.count = blank_count


def _holdings(entries: Sequence[Entry]) -> tuple[Holding, ...]:
    spellings: dict[str, set[str]] = {}
    for owner in {entry.owner for entry in entries if entry.owner}:
        spellings.setdefault(names.key(owner), set()).add(owner)
    owners = {owner: best_spelling(alike) for alike in spellings.values() for owner in alike}
    bags: dict[tuple[str, str, bool], tuple[int, int]] = {}
    totals: dict[str, int] = {}
    owners["Party"] = ""
    for entry in entries:
        count = 1 if entry.count is None else entry.count
        totals[entry.name] = totals.get(entry.name, 0) + count
        if totals[entry.name] > MAX_COUNT:
            raise BadInput(
                f'the counts of "{entry.name}" add up to more than {MAX_COUNT:,}', place=entry.place
            )
        bag = (entry.name, owners.get(entry.owner or "", ""), entry.soulbound)
        held, keep = bags.get(bag, (0, 0))
        bags[bag] = held + count, min(MAX_COUNT, keep + (count if entry.keep == "all" else entry.keep or 0))
    return tuple(
        Holding(item=item, count=count, owner=owner or None, keep=keep, soulbound=soulbound)
        for (item, owner, soulbound), (count, keep) in sorted(bags.items())
    )


def _undefined(book: Book, entries: Sequence[Entry]) -> list[str]:
    places = {entry.name: entry.place for entry in reversed(entries) if not book.items[entry.name].defined}
    noted = sorted(places)[:MAX_NOTED_NAMES]
    meant = nearest_each(noted, (name for name, item in book.items.items() if item.defined))
    notes = [
        f'{places[name]}: nothing defines "{name}", so it has no elements'
        + (f'; did you mean "{near}"?' if near else "")
        for name, near in zip(noted, meant, strict=True)
    ]
    if len(places) > len(noted):
        notes.append(f"nothing defines {len(places) - len(noted):,} more of the stock's items either")
    return notes
