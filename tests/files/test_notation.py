from decimal import Decimal

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from craftwise.alchemy.items import Formula, Item, Part
from craftwise.errors import BadInput
from craftwise.files.alchemy import read_book
from craftwise.files.entries import split_count
from tests.files.reading import BOOK, book, counts, source, stock

SHOVEL = Formula(needs=(1, 0, 0, 3, 0), capacity=3)


@pytest.mark.parametrize(
    "line",
    [
        "Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a",
        "- Shovel: [1 Wood, 3 Metal], Capacity 3, Core N/A.",
        "**Shovel**: [3 metal,1 wood] capacity: 3, core: none  # easy",
        "1. Shovel\xa0[Wood 1; Metal 3], Core –, Capacity 3.0",
        "Tools:\n• Shovel : [1 Wood and 3 Metal], Capacity 3",
    ],
)
def test_a_formula_may_be_typed_loosely(line):
    assert book(line).formulas == {"Shovel": SHOVEL}


def test_a_formula_a_material_and_a_breakdown_with_one_name_are_one_item():
    read = book(
        "ALLOY: [3 Fire], Capacity 2, Core ore\nAlloy [5 Metal], cost 12.50\n"
        "alloy breaks into:\n- Ore [1 Earth]\n- 2x ore\n"
    )
    assert list(read.items) == ["Alloy", "Ore"]
    assert read.items["Alloy"] == Item(
        name="Alloy",
        values=(0, 0, 0, 5, 0),
        formula=Formula(needs=(0, 3, 0, 0, 0), capacity=2, core="Ore"),
        parts=(Part(item="Ore", count=3),),
        cost=Decimal("12.5"),
    )


@pytest.mark.parametrize(
    "name",
    ["Red Stone, Old", 'The "Lucky" Coin', "Mark X 2", "2x4 Plank", "Sword [Broken]", "Map: North", "Vial #9",
     "=1+1", "-x", "Core Sample", "Amulet, Cost of Living", "龍の鱗", "Potion x2"],
)  # fmt: skip
def test_an_odd_name_works_as_a_material_a_core_and_a_holding(name):
    text = f"{name} [2 Wood]\nRing: [2 Wood], Capacity 1, Core {name}\nRing breaks into:\n- {name} x2\n"
    loaded = stock(f"{name.upper()}\n{name} x2\n", "bag.txt", text)
    assert counts(loaded) == {name: 3}
    assert loaded.book.formulas["Ring"].core == name
    assert loaded.book.items["Ring"].parts == (Part(item=name, count=2),)


def test_a_token_is_defined_and_has_no_elements():
    assert book("Shell []\nLeaf, cost 2").items == {
        "Leaf": Item(name="Leaf", cost=2),
        "Shell": Item(name="Shell"),
    }


def test_the_elements_line_counts_from_any_file_and_row():
    files = [source("Gem [2 b]", "a.txt"), source("Ore [1 E]\nELEMENTS: A, B, C, D, E", "b.txt")]
    assert read_book(files).items["Gem"].values == (0, 2, 0, 0, 0)
    with pytest.raises(BadInput, match=r"c\.txt, row 1: .* in b\.txt, row 2"):
        read_book([*files, source("Elements: E, D, C, B, A", "c.txt")])


@pytest.mark.parametrize(
    "parts",
    ["- A [1 Wood]\n- B [1 Fire]", "\n* A [1 Wood]\n\n* B [1 Fire]\n", "  A\n\n\tB", "-A\n# and\n-B"],
)
def test_a_list_of_parts_ends_where_it_looks_to(parts):
    assert book(f"Box breaks into:\n{parts}\nC [1 Earth]").parts == {"Box": ["A", "B"]}


def test_parts_nest_under_a_bulleted_item():
    assert book("- Box breaks down into:\n  - A\n- C [1 Earth]").parts == {"Box": ["A"]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nGem [2 Metl]", 'row 2: unknown element "Metl"; did you mean "Metal"'),
        ("Gem [Metal]", "row 1: element values are written like"),
        ("Gem [2 Metal", "not closed"),
        ("Gem [2 Metal, 1 metal]", "Metal is given twice"),
        ("Gem [-2 Metal]", "cannot be negative"),
        ("Gem [2.5 Metal]", "whole number"),
        ("Gem [99999999999 Metal]", "at most 1,000,000"),
        ("Gem 2 Metal", "cannot read"),
        ("Gem [2 Metal] x3", "a count belongs in a stock"),
        ("[2 Metal]", "a name is missing"),
        ("Axe: [2 Metal]", "needs a Capacity"),
        ("Axe: [2 Metal], Capacty 3", 'cannot read "Capacty 3"'),
        ("Axe: [2 Metal], Capacity 101", "at most 100"),
        ("Axe breaks into:\nGem [1 Earth]", "row 1: list the parts"),
        ("Axe brakes into:\n- Gem [1 Earth]", "row 1: cannot read"),
        ("Axe breaks into:\n- Gem x0", "row 2: a part's count"),
        ("Axe breaks into:\n- Rod\n\n- Gem [1 Earth]", "row 4: this could be a part or a new material"),
        ("Elements: A, B, C, D, a", "five different names"),
        ("x" * 201 + " [1 Wood]", "at most 200 characters"),
        ("x" * 1001, "at most 1,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_line_is_named_with_its_row(text, message):
    with pytest.raises(BadInput, match=message) as raised:
        book(text)
    assert raised.value.place.startswith("book.txt, row ")


@pytest.mark.parametrize(
    "line",
    ["Iron Ingot x3", "3x iron ingot", "• Iron\xa0Ingot ×3", "- 3 × Iron Ingot", "* 3 Iron Ingot",
     "-Iron Ingot X 3",
     "2) Iron Ingot (x3)", "Iron Ingot: 3", "Iron Ingot\t3", "Iron Ingot, 3", "- [ ] Iron Ingot x3.0",
     "Iron Ingot [1 Metal] x3", "Iron Ingot x3 [1 Metal]", "```\nIron Ingot\n\n2x Iron Ingot\n```"],
)  # fmt: skip
def test_loot_may_be_pasted_from_chat(line):
    loaded = stock(line, "loot.txt")
    assert (counts(loaded), loaded.notes) == ({"Iron Ingot": 3}, ())


def test_a_line_of_loot_may_say_all_that_a_row_can():
    line = stock("2x Odd Gem [3 Earth], cost 4.5, keep 1, owner Ash, soulbound", "loot.txt")
    row = stock("name,count,earth,cost,keep,owner,soulbound\nOdd Gem,2,3,4.5,1,Ash,yes")
    assert (line.book, line.stock) == (row.book, row.stock)


def test_a_heading_in_loot_is_noted_and_not_held():
    loaded = stock("From the cave:\n- Ruby", "loot.txt")
    assert counts(loaded) == {"Ruby": 1}
    assert 'heading "From the cave:" (row 1)' in loaded.account[-1]


@pytest.mark.parametrize("line", ["Ruby x-1", "Ruby x1.5", "Ruby x" + "9" * 30, "Ruby x" + "9" * 900, BOOK])
def test_a_bad_line_of_loot_is_refused(line):
    with pytest.raises(BadInput, match=r"loot\.txt, row \d"):
        stock(line, "loot.txt")


def test_a_known_name_wins_over_a_count():
    known = book(BOOK + "Potion x2 [1 Water]").find
    assert split_count("Shovel x2", known) == split_count("2x Shovel", known) == ("Shovel", 2)
    assert split_count("potion x2", known) == ("potion x2", 1)
    assert split_count("Potion x2 x3", known) == ("Potion x2", 3)
    assert split_count("Stuff 7", known) == ("Stuff 7", 1)


SCRAPS = [
    "Gem", "gem", "Axe", " ", " ", "\n", "\n", "\n- ", "\t", ",", ", ", ";", ":", "[", "]", "[]",
    " [2 Wood]", '"', "0", "3", "1,000", "1e9", "-", ".", " x", "×", "²", "٣", "#", "**", "\xa0", "\x1b",
    "İ", "ß", "Fire", "n/a", "'", ", Capacity ", ", Core ", ": [1 Fire], Capacity 2", " breaks into:",
    ", cost ", ", keep ", ", owner ", "Elements: ", "name", "Total",
]  # fmt: skip
HEADS = ["", "", "name,count,cost,keep,owner,wood\n", "name;elements;needs;capacity;core;parts\n"]


@settings(max_examples=400)
@given(st.sampled_from(HEADS), st.lists(st.sampled_from(SCRAPS), max_size=14).map("".join) | st.text())
@example("", "Gem breaks into:\n-")
def test_any_text_is_read_or_refused_with_its_file(head, text):
    for read in (lambda: book(head + text, "typed.txt"), lambda: stock(head + text, "typed.txt")):
        try:
            read()
        except BadInput as error:
            assert "typed.txt" in str(error)


NAMES = st.from_regex(r"[A-Za-zÉ'\"][a-z,'\":()0-9é ]{0,12}[a-z\")]", fullmatch=True).map(
    lambda name: " ".join(name.split())
)
VALUES = st.tuples(*[st.integers(0, 1_000_000)] * 5)


@given(NAMES, VALUES, VALUES, st.integers(0, 100), st.integers(0, 10**9))
def test_what_is_written_in_the_notation_is_read_back(name, values, needs, capacity, count):
    in_words = book().in_words
    text = f"{name} [{in_words(values)}]\n{name}: [{in_words(needs)}], Capacity {capacity}, Core Ruby"
    loaded = stock(f"{name} x{count}", "bag.txt", text)
    formula = Formula(needs=needs, capacity=capacity, core="Ruby")
    assert loaded.book.items[name] == Item(name=name, values=values, formula=formula)
    assert counts(loaded) == {name: count}
