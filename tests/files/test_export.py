import csv
import zipfile
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise import names
from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import Book, Item
from craftwise.files.alchemy import read_stock
from craftwise.files.export import stock_csv, stock_xlsx
from tests.files.reading import source, stock

RISKY = ["=1+1", "+x", "-x", "@x", "007", "'x", "''=x", "1e5", "TRUE", "1/2", "-"]
ODD = [
    *RISKY,
    'a "b", c;d',
    "Name",
    "Total",
    "Elements: a, b",
    "Wand [3 charges]",
    "# 1",
    "Gem x2",
    "龍",
    "_x0041_",
    "a\x1bb",
    "n/a",
]
WRITERS = {"a.csv": stock_csv, "a.xlsx": stock_xlsx}


@st.composite
def parties(draw):
    items, holdings = [], []
    for name in draw(st.lists(st.sampled_from(ODD), unique_by=names.key, max_size=5)):
        values = draw(st.none() | st.tuples(*[st.integers(0, 1_000_000)] * 5))
        cost = draw(st.none() | st.decimals(0, 10**9, places=4) | st.decimals(0, 9, places=3))
        items.append(Item(name=name, values=values or (0,) * 5, defined=bool(values), cost=cost))
        bags = st.tuples(st.none() | st.sampled_from(ODD), st.booleans())
        for owner, soulbound in draw(st.sets(bags, min_size=1, max_size=2)):
            count, keep = draw(st.integers(0, 10**8)), draw(st.integers(0, 3) | st.just("all"))
            holdings.append(Holding(item=name, count=count, owner=owner, keep=keep, soulbound=soulbound))
    return Book.of(items, ("A", "=B", "Core", "Value", "E")), holdings


@pytest.mark.parametrize("name", WRITERS)
@given(parties())
def test_an_exported_stock_reads_back_the_same(name, party):
    book, holdings = party
    exported = source(WRITERS[name](book, holdings), name)
    for known in (book, Book.of([], book.elements)):
        loaded = read_stock(known, [exported], crafters=ODD)
        assert (loaded.book, set(loaded.stock)) == (book, set(holdings))


def test_names_stay_text_in_a_spreadsheet():
    loaded = stock("name,count\n" + "".join(f"{name},1\n" for name in RISKY))
    rows = list(csv.reader(stock_csv(loaded.book, loaded.stock).decode("utf-8-sig").splitlines()))
    assert [row[0][0] for row in rows[1:]] == ["'"] * len(RISKY)
    sheet = zipfile.ZipFile(BytesIO(stock_xlsx(loaded.book, loaded.stock))).read("xl/worksheets/sheet1.xml")
    assert b"<f>" not in sheet
    assert sheet.count(b't="s"') == len(rows[0]) + 3 * len(RISKY), "each row's name, owner and Soulbound"
