"""Alchemy's books and stocks, from any mix of notation and sheets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

from craftwise import names
from craftwise.alchemy.bench import AlchemyRules, Bench, Feats, Holding
from craftwise.alchemy.items import Book
from craftwise.errors import BadInput
from craftwise.files.account import Account
from craftwise.files.books import read_book_files
from craftwise.files.definitions import Clash, Definitions
from craftwise.files.doubts import Answers, BlankCounts, Doubt
from craftwise.files.stock.reader import Lot, StockReader, holdings
from craftwise.files.text import TABLE_SUFFIXES, Source

__all__ = [
    "BlankCounts", "Clash", "Doubt", "Loaded", "Lot", "book_sources", "crafter_named", "load", "load_book",
    "read_bench", "read_book", "read_stock", "sample_party", "starter_book",
]  # fmt: skip

Paths = str | PathLike[str] | Iterable[str | PathLike[str]]


@dataclass(frozen=True)
class Loaded:
    """A stock, and the book with all that the stock defines merged in."""

    book: Book
    stock: tuple[Holding, ...]
    notes: tuple[str, ...]
    """What the user should be told: names that nothing defines."""
    columns: Mapping[str, Mapping[str, str]]
    """For each of the stock's sheets, the header that each thing was read from."""
    account: tuple[str, ...] = ()
    """A few lines on the user's files: what was read, as what, and what was passed over."""
    lots: tuple[Lot, ...] = ()
    """The stock as the files state it, for putting into bags that already hold something."""
    slips: Mapping[str, str] = field(default_factory=dict)
    """Each unknown item or owner that is one slip from a known one, with that one. See `corrections`."""
    places: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """Where each field of each item was stated."""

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
    """A book with its account, and no stock. Clashes are bad input, unless there is a list for them.

    Lines that are to join another book are read `beside` it, with its elements and names.
    """
    definitions, account = Definitions(beside, clashes), Account()
    read_book_files(sources, definitions, Answers(columns), account, may_be_empty=beside is not None)
    if all(source.is_bundled for source in sources):
        account = Account()
    return Loaded(definitions.book, (), (), account.columns, account.in_words(), places=definitions.places)


def read_book(
    sources: Sequence[Source], *, columns: Iterable[str] = (), clashes: list[Clash] | None = None
) -> Book:
    return load_book(sources, columns=columns, clashes=clashes).book


def read_stock(
    book: Book | Loaded,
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
    an earlier reading that the user has accepted. Given a `Loaded` book, a clash names the book's row too.
    """
    if blank_count not in (None, 0, 1):
        raise BadInput(f"--blank-count is 0 or 1, not {blank_count}")
    definitions = Definitions(book if isinstance(book, Book) else book.book, clashes)
    definitions.places |= {} if isinstance(book, Book) else book.places
    reader = StockReader(definitions, Answers(columns), crafters, corrections)
    lots = reader.read(sources, blank_count)
    account = () if all(source.is_bundled for source in sources) else reader.account.in_words()
    notes, columns_read = tuple(reader.notes), reader.account.columns
    return Loaded(definitions.book, holdings(lots), notes, columns_read, account, lots, reader.slips)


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
    columns = [columns] if isinstance(columns, str) else list(columns)
    own = load_book(book_sources(book) or starter_book(), columns=columns, clashes=clashes)
    sources = [Source.at(path) for path in _listed(stock)] or [sample_party()]
    loaded = read_stock(
        own, sources, blank_count=blank_count, columns=columns, crafters=crafters, clashes=clashes
    )
    return replace(loaded, account=own.account + loaded.account)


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


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]


def _is_book_file(path: Path) -> bool:
    is_hidden_or_a_lock = path.name.startswith((".", "~$"))
    return path.suffix.lower() in (".txt", *TABLE_SUFFIXES) and path.is_file() and not is_hidden_or_a_lock
