from dataclasses import replace

from craftwise.files.alchemy import read_book, read_stock
from craftwise.files.text import Source

SHOVEL = """
Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a
Shovel breaks into:
- Iron Plate [2 Metal]
- Oak Rod [1 Wood]
- Iron Ingot [1 Metal]
"""


def bench_of(book, stock, *, crafter=None, feats=(), saved=None):
    """`stock` is a sheet if it starts with a header, and otherwise a list with commas."""
    name, text = (
        ("stock.csv", stock) if stock.startswith("name,") else ("stock.txt", stock.replace(", ", "\n"))
    )
    loaded = read_stock(read_book([Source("book.txt", book.encode())]), [Source(name, text.encode())])
    return replace(loaded.bench(crafter, feats, {}), saved=saved or {})


def done(answer):
    return [(step.action, step.item, step.times) for step in answer.steps]
