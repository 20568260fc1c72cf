"""What the names in an edit of the book stand for. Hidden ones are understood, but never suggested."""

import json
from collections.abc import Sequence

from craftwise import names
from craftwise.alchemy.items import Book, Recipe
from craftwise.campaign import book_edits, books
from craftwise.campaign.ledger import Ledger
from craftwise.errors import BadInput, Refused
from craftwise.files.text import Source


def read_lines(ledger: Ledger, lines: Sequence[str]) -> Book:
    """What the lines say, with each name spelt as the campaign has it."""
    from craftwise.files.alchemy import Reader

    book = books.true_book(ledger)
    said = Reader(book).read_book([Source.typed("what was typed", lines)])
    said = book_edits.respelt(said, lambda name: find(ledger, name) or name)
    if not book_edits.subjects(said):
        raise BadInput(f'give a line of the book, such as "Kelp [2 {book.elements[-1]}]"')
    for name, item in said.items.items():
        if item.hidden:
            refuse_if_held(ledger, name)
    return said


def find(ledger: Ledger, typed: str) -> str | None:
    """An item or a group, hidden or not: whoever types a name knows it."""
    if found := books.spelling(ledger, typed):
        return found
    groups = (row["name"] for row in ledger.rows("item_groups"))
    return next((name for name in groups if names.key(name) == names.key(typed)), None)


def named(ledger: Ledger, typed: str) -> str:
    if found := find(ledger, typed):
        return found
    trades = (trade for row in ledger.rows("shops") for trade in json.loads(row["trades"]))
    for name in (name for trade in trades for name in Recipe.model_validate(trade).mentions):
        if names.key(name) == names.key(typed):
            return name
    seen = books.stored_book(ledger)
    raise names.Unknown("item", typed, [*seen.items, *seen.groups])


def left_behind(ledger: Ledger, typed: str) -> str | None:
    """A formula that the book no longer has, but that someone has learnt or has a portent for."""
    rows = [] if find(ledger, typed) else [*ledger.rows("portents"), *ledger.rows("learnt")]
    return next((row["formula"] for row in rows if names.key(row["formula"]) == names.key(typed)), None)


def refuse_if_held(ledger: Ledger, name: str) -> None:
    if books.is_held(ledger, name):
        raise Refused(
            f"the party holds {name}, so it cannot be hidden",
            tip=f'to keep its elements secret: craftwise book set "{name} [?]"',
        )
