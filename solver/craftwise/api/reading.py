"""What the requests that read a stock have in common."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

from craftwise.api.requests import Request, Words

if TYPE_CHECKING:
    from craftwise.alchemy.items import Book
    from craftwise.files.alchemy import Reader


class Reading(Request):
    """The user's answers on how their files are to be read."""

    blank_count: Literal[0, 1] | None = None
    columns: Words = ()
    """Answers to a doubt about a sheet, such as "count=Left"."""

    def reader(self, book: Book | None = None, **options: Any) -> Reader:
        from craftwise.files.alchemy import Reader

        return Reader(book, blank_count=self.blank_count, columns=self.columns, **options)
