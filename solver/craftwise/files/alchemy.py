"""Alchemy's books and stocks, from any mix of notation and sheets."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from craftwise import names
from craftwise.alchemy.bench import AlchemyRules, Bench, Feats, Holding
from craftwise.alchemy.items import Book
from craftwise.errors import BadInput, about
from craftwise.files.account import Account
from craftwise.files.books import read_book_files
from craftwise.files.definitions import Clash, Definitions
from craftwise.files.doubts import Answers
from craftwise.files.doubts import Doubt as Doubt
from craftwise.files.stock.reader import Lot, StockReader, holdings
from craftwise.files.text import TABLE_SUFFIXES, Source

Paths = str | PathLike[str] | Iterable[str | PathLike[str]] | None


@dataclass(frozen=True)
class Loaded:
    """A stock, and the book with all that the stock defines merged in."""

    book: Book
    read_on: Book
    """The book as it was before the stock."""
    stock: tuple[Holding, ...]
    lots: tuple[Lot, ...]
    """The stock as the files state it, for putting into bags that already hold something."""
    notes: tuple[str, ...]
    """What the user should be told: names that nothing defines."""
    columns: dict[str, dict[str, str]]
    """For each of the stock's sheets, the header that each thing was read from."""
    account: tuple[str, ...]
    """A few lines on the user's files: what was read, as what, and what was passed over."""
    slips: dict[str, str]
    """Each unknown item or owner that is one slip from a known one, with that one. See `corrections`."""

    def bench(
        self,
        crafter: str | None = None,
        feats: Iterable[str] = (),
        house_rules: Mapping[str, object] | None = None,
    ) -> Bench:
        rules = AlchemyRules().under(house_rules) if house_rules else AlchemyRules()
        crafter = _crafter_named(crafter, self.stock)
        return Bench(self.book, self.stock, crafter, Feats.read(feats, self.book), rules)


class Reader:
    """Reads a book, and then a stock against it. All files of alchemy come in through one of these."""

    def __init__(
        self,
        book: Book | None = None,
        *,
        blank_count: int | None = None,
        columns: Iterable[str] = (),
        crafters: Iterable[str] = (),
        corrections: Mapping[str, str] | None = None,
        clashes: list[Clash] | None = None,
    ) -> None:
        """`columns` are answers to a `Doubt`, and `blank_count` is what a blank among counts means, 0 or 1.

        A heading, tab or column that names one of the `crafters` is their bag. `corrections` are the `slips`
        of an earlier reading that the user has accepted. Clashes are bad input, unless they have a list.
        """
        self._has_book, self._definitions = book is not None, Definitions(book, clashes)
        self._blank_count, self._columns = blank_count, [columns] if isinstance(columns, str) else [*columns]
        self._crafters, self._corrections = crafters, corrections
        self.account: list[str] = []

    def read(self, book: Sequence[Source], stock: Sequence[Source]) -> Loaded:
        """The stock, against the reader's own book, or else that of these files, or else the starter book."""
        if not self._has_book:
            with about("book"):
                self.read_book(book or starter_book())
        with about("stock"):
            return self.read_stock(stock)

    def read_book(self, sources: Sequence[Source]) -> Book:
        """Just what these files say. If the reader has a book, that lends them its elements and names."""
        account = read_book_files(
            sources, self._definitions, Answers(self._columns), may_be_empty=self._has_book
        )
        self._account_for(sources, account)
        return self._definitions.book

    def read_stock(self, sources: Sequence[Source]) -> Loaded:
        if self._blank_count not in (None, 0, 1):
            raise BadInput(f"--blank-count is 0 or 1, not {self._blank_count}")
        read_on = self._definitions.book
        reader = StockReader(self._definitions, Answers(self._columns), self._crafters, self._corrections)
        lots = reader.read(sources, self._blank_count)
        self._account_for(sources, reader.account)
        return Loaded(
            book=self._definitions.book,
            read_on=read_on,
            stock=holdings(lots),
            lots=lots,
            notes=tuple(reader.notes),
            columns=reader.account.columns,
            account=tuple(self.account),
            slips=reader.slips,
        )

    def _account_for(self, sources: Sequence[Source], account: Account) -> None:
        if not all(source.is_bundled for source in sources):
            self.account += account.in_words()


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


def read_book(sources: Sequence[Source], **options: Any) -> Book:
    """Its `options`, and those of the calls below, are a `Reader`'s."""
    return Reader(**options).read_book(sources)


def read_stock(book: Book, sources: Sequence[Source], **options: Any) -> Loaded:
    return Reader(book, **options).read_stock(sources)


def load(book: Paths = (), stock: Paths = (), **options: Any) -> Loaded:
    """The files at these paths, or else the starter book and the sample party."""
    return Reader(**options).read(book_sources(book), [*map(Source.at, _listed(stock))] or [sample_party()])


def read_bench(
    book: Paths = (),
    stock: Paths = (),
    *,
    crafter: str | None = None,
    feats: Iterable[str] = (),
    house_rules: Mapping[str, object] | None = None,
    **options: Any,
) -> Bench:
    """The bench for these files. `load` gives their account as well."""
    return load(book, stock, crafters=[crafter] if crafter and crafter.strip() else (), **options).bench(
        crafter, feats, house_rules
    )


def _crafter_named(typed: str | None, stock: Iterable[Holding]) -> str | None:
    """The owner of that name. Where nothing has an owner, anyone may craft."""
    if not typed or not names.tidy(typed):
        return None
    owners = sorted({holding.owner for holding in stock if holding.owner})
    return names.choose("crafter", typed, owners) if owners else names.tidy(typed)


def _listed(paths: Paths) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths or ()]


def _is_book_file(path: Path) -> bool:
    is_hidden_or_a_lock = path.name.startswith((".", "~$"))
    return path.suffix.lower() in (".txt", *TABLE_SUFFIXES) and path.is_file() and not is_hidden_or_a_lock
