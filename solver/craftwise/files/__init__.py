"""Reads and writes the users' files. Start at `alchemy.py`, which has the calls for books and stocks.

    text.Source -> documents -> lines ----------------------> entries.Entry -> definitions -> Book
      (bytes)                -> grids -> tables -> sheets ->   (of one item) -> stock.reader -> Lots

`notation` and `recipes` read a book's lines, and `book_sheets` its sheets; `stock/` reads both for a stock.
Whatever is passed over is named in the `account`. Where it could change a bag, `doubts` asks instead.
"""
