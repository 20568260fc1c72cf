from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.alchemy.items import Book, Formula, Item, Part, Recipe
from craftwise.api.campaign import Campaign
from craftwise.files import book_export, export
from craftwise.files.alchemy import read_book
from craftwise.files.text import Source
from tests.book.tables import BOOK, book, table

NAMES = [
    *("Kelp", "Río Token", "Щит", "Salt, Rock", "Sword + Shield", "A -> B", "Potion x2", "3 Wishes", "007"),
    *(
        'The "Edge"',
        "Sword [Broken]",
        "=SUM(A1)",
        "n/a",
        "Tool Box",
        "#1 Fan",
        "- Dash",
        "St. Elmo.",
    ),
]
NOTES = ["", "Glows, and hums", "cost 5 # or so", "a -> b [2 Fire]", "=1+1"]
every_kind = pytest.mark.parametrize("kind", ["txt", "csv", "xlsx"])


@st.composite
def books(draw):
    group, *names = draw(st.lists(st.sampled_from(NAMES), min_size=3, max_size=6, unique=True))
    values, name = st.tuples(*[st.integers(0, 2)] * 5), st.sampled_from(names)
    tools = st.lists(st.sampled_from([*names, group]), max_size=2)

    def parts(among, least):
        return st.lists(st.builds(Part, item=among, count=st.integers(1, 3)), min_size=least, max_size=2)

    formula = st.builds(
        Formula,
        needs=values,
        capacity=st.integers(0, 4),
        core=st.none() | name,
        makes=st.integers(1, 2),
        tools=tools,
    )
    facts = {
        "values": values,
        "formula": formula,
        "parts": parts(name, 1),
        "cost": st.sampled_from([Decimal(0), Decimal("12.5"), Decimal(1000)]),
        "note": st.sampled_from(NOTES),
        **dict.fromkeys(("hidden", "retired", "unidentified"), st.booleans()),
    }
    items = [Item(name=each, **draw(st.fixed_dictionaries({}, optional=facts))) for each in names]
    recipe = st.builds(
        Recipe,
        ingredients=parts(st.sampled_from([*names, group]), 0),
        products=parts(name, 1),
        tools=tools,
        limit=st.none(),
    )
    elements = draw(
        st.sampled_from([("Wood", "Fire", "Earth", "Metal", "Water"), ("Sol", "Luna", "Salt", "Air", "Ash")])
    )
    return Book.of(
        items,
        elements,
        draw(st.lists(recipe, max_size=2)),
        {group: draw(st.lists(name, min_size=1, max_size=2))},
    )


@every_kind
@settings(max_examples=40)
@given(books())
def test_any_book_reads_back_the_same(kind, written):
    rows = book_export.book_rows(written)
    data = {
        "txt": lambda: book_export.book_text(written).encode(),
        "csv": lambda: export.as_csv(rows),
        "xlsx": lambda: export.as_xlsx(rows, "Book"),
    }[kind]()
    assert read_book([Source(f"book.{kind}", data)]).model_dump() == written.model_dump()


@every_kind
def test_a_campaigns_export_changes_nothing_when_it_comes_back(kind):
    campaign = Campaign()
    campaign.new()
    campaign.book.export(f"book.{kind}")
    assert campaign.settings.update(f"book.{kind}").entry is None


def test_an_export_says_what_it_left_out_and_overwrites_only_when_told(craftwise):
    campaign = table(BOOK + "Star Shard [3 Fire], hidden")
    assert "leaves out 1 item" in craftwise("book", "export", "book.txt").out
    assert craftwise("book", "export", "book.txt", "--gm").code == 1
    assert "Star" not in Path("book.txt").read_text(encoding="utf-8")
    assert craftwise("book", "export", "book.txt", "--gm", "--overwrite", "--json").json["left_out"] == 0
    assert read_book([Source.at("book.txt")]).model_dump() == book(campaign).model_dump()
    assert craftwise("book", "export", "book.pdf").code == 2
