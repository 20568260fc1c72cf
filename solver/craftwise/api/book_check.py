"""`check`, for a book that has been read, for files, or for a campaign."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from craftwise.alchemy.items import Book
from craftwise.api.requests import Question, takes
from craftwise.api.resolve import Where, open_book

if TYPE_CHECKING:
    from craftwise.alchemy.check import CheckAnswer
    from craftwise.files.definitions import Clash


class Check(Question):
    clashes: tuple[tuple[str, str], ...] = ()
    """The item and the message of each that reading the book turned up."""


@takes(Check)
def check(book: Any, request: Check) -> CheckAnswer:
    """What is wrong with a `Book`, with the book at a path or several, or with the one of a `Where`."""
    from craftwise.alchemy.check import check

    clashes: list[Clash] = []
    notes: tuple[str, ...] = ()
    if not isinstance(book, Book):
        book, notes = open_book(book if isinstance(book, Where) else Where.of(book=book), clashes)
    answer = check(book, [*request.clashes, *clashes], time_limit=request.time_limit)
    return answer.model_copy(update={"notes": notes})
