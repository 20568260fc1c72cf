import random
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.alchemy.bench import Holding
from craftwise.errors import BadInput
from craftwise.files.alchemy import load, read_bench, read_book, read_stock
from tests.files.reading import BOOK, book, counts, source, stock, xlsx

LETTERS = "Elements: A, B, C, D, E\n"


def test_repeated_rows_add_up_for_each_owner_in_any_case():
    loaded = stock("name,count,owner,keep\nruby,1,ash,1\nRUBY,2,Ash,\nRuby,4,,all\n")
    assert loaded.stock == (
        Holding(item="Ruby", count=4, keep="all"),
        Holding(item="Ruby", count=3, owner="Ash", keep=1),
    )


def test_no_count_column_means_one_of_each():
    assert counts(stock("Ingredient\nRuby\nRuby\nOak Rod x3")) == {"Oak Rod": 3, "Ruby": 2}


def test_a_blank_count_is_refused_until_the_user_says_what_it_means():
    text = "Item,Qty\nRuby,\nOak Rod,2\nShovel,\n"
    with pytest.raises(BadInput, match=r"bag\.csv, rows 2, 4: .*--blank-count 0\|1"):
        stock(text)
    assert [counts(stock(text, blank_count=blank))["Ruby"] for blank in (0, 1)] == [0, 1]


def test_a_catalogue_tab_beside_a_counted_one_is_not_taken_for_loot():
    data = xlsx(
        Bag=[["Name", "Qty"], ["Gem", 2]],
        All=[["Name", "Earth"], ["Gem", 3], ["Ore", 1]],
        Old=[],
        hidden=["Old"],
    )
    with pytest.raises(BadInput, match='tab "All", rows 2, 3'):
        stock(data, "a.xlsx")
    loaded = stock(data, "a.xlsx", blank_count=0)
    assert counts(loaded) == {"Gem": 2, "Ore": 0}
    assert 'hidden tab "Old"' in loaded.account[-1]


def test_a_total_row_is_not_an_item():
    assert counts(stock("name,count\nRuby,2\nOak Rod,3\nTotal,5")) == {"Oak Rod": 3, "Ruby": 2}


def test_counts_cannot_add_up_past_the_limit():
    with pytest.raises(BadInput, match=r"row 3: .* more than 1,000,000,000"):
        stock("name,count,owner\nRuby,1000000000,Ash\nRuby,1,Bo")


def test_a_stock_gives_costs_and_defines_items():
    loaded = stock(
        "Name,A,B,C,D,E,Total,(Base) Price,Amount Owned,Taste\n"
        "Moss,0,4,,0,1,5,12.5,2,-5\nFern,1,,,,,1,,0,0\n",
        under=LETTERS,
    )
    assert loaded.book.items["Moss"].values == (0, 4, 0, 0, 1)
    assert [item.cost for item in loaded.book.items.values()] == [None, Decimal("12.5")]
    assert loaded.columns["bag.csv"]["count"] == "Amount Owned"


@pytest.mark.parametrize(
    ("text", "under"),
    [
        ("name,A,B,C,D,E\nMoss,1,2,3,4,5", BOOK),
        ("name,Wood,Fire\nMoss,1,2", LETTERS),
        ("name,Air,Fire,Earth,Metal,Water\nMoss,1,2,3,4,5", BOOK),
    ],
)
def test_columns_of_other_elements_are_not_lost_in_silence(text, under):
    with pytest.raises(BadInput, match="look like element values"):
        stock(text, under=under)
    with pytest.raises(BadInput, match="look like element values"):
        read_book([source(under, "book.txt"), source(text, "more.csv")])


def test_other_columns_of_figures_are_passed_over():
    assert counts(stock("name,qty,wood,weight,page\nMoss,2,1,0.5,12")) == {"Moss": 2}


def test_counts_under_an_unknown_header_are_not_taken_for_one_of_each():
    with pytest.raises(BadInput, match='"Anzahl" may be counts'):
        stock("name,Anzahl\nRuby,2\nOak Rod,3")


def test_a_value_beside_an_element_is_not_taken_for_a_cost():
    with pytest.raises(BadInput, match="is unclear"):
        stock("Item,Element,Value\nRuby,Earth,3")


def test_an_undefined_item_is_held_and_noted_with_the_nearest_name():
    loaded = stock("Rbuy x2", "bag.txt")
    assert counts(loaded) == {"Rbuy": 2}
    assert not loaded.book.items["Rbuy"].defined
    assert loaded.notes == (
        'bag.txt, row 1: nothing defines "Rbuy", so it has no elements; did you mean "Ruby"?',
    )


def test_thousands_of_undefined_items_get_a_hundred_suggestions_and_a_count():
    known = "".join(f"Stuff {number:04} [1 Wood]\n" for number in range(2000))
    notes = stock("".join(f"Stuf {number:04}\n" for number in range(2000)), "bag.txt", known).notes
    assert notes[42].endswith('did you mean "Stuff 0042"?')
    assert "1,900 more" in notes[100]


@pytest.mark.parametrize(
    "text",
    [
        "Gem [1 Wood]\ngem [2 Wood]",
        "Gem, cost 1\nGem [], cost 2",
        "Gem: [1 Wood], Capacity 1\nGem: [1 Wood], Capacity 2",
    ],
)
def test_a_clash_names_both_places(text):
    with pytest.raises(BadInput, match=r"book\.txt, row 1, and .* book\.txt, row 2"):
        book(text)
    clashes = []
    assert list(book(text, clashes=clashes).items) == ["Gem"]
    assert [clash.item for clash in clashes] == ["Gem"]


def test_saying_the_same_thing_twice_is_no_clash():
    text = BOOK + "Shovel breaks into:\n- Ruby x2\nRing: [1 Earth], Capacity 1, Core Ruby, cost 2\n"
    assert book(text + text.lower().replace("- ruby x2", "- ruby\n- ruby")) == book(text)
    with pytest.raises(BadInput, match="lists of parts"):
        book(text + "Shovel breaks into:\n- Ruby")


def test_a_clash_of_stock_and_book_names_both_files():
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    Path("bag.csv").write_text("name,earth\nRuby,4", encoding="utf-8")
    with pytest.raises(BadInput, match=r"\[3 Earth\] in book\.txt, row 3, and .* in bag\.csv, row 2"):
        load("book.txt", "bag.csv")


def test_a_cycle_of_parts_is_read_and_refused_at_the_bench():
    loaded = stock("Egg", "bag.txt", "Egg breaks into:\n- Hen\nHen breaks into:\n- Egg")
    assert loaded.book.parts == {"Egg": ["Hen"], "Hen": ["Egg"]}
    with pytest.raises(BadInput, match="cycle"):
        loaded.bench()


@pytest.mark.parametrize(
    "sheet",
    [
        "Elements: A,B,C,D,E\nName,A,B,Capacity,Core,Breaks into\nRod,1,,,,\nAxe,1,2,3,Rod,Rod x2\n",
        "Name;Elements;Needs;Cap;Core;Parts\nAxe;;[1 A, 2 B];3;Rod;Rod, Rod\nRod;1 A\nElements: A;B;C;D;E",
    ],
)
def test_a_book_can_be_a_sheet(sheet):
    written = LETTERS + "Rod [1 A]\nAxe: [1 A, 2 B], Capacity 3, Core Rod\nAxe breaks into:\n- Rod x2"
    assert book(sheet, "book.csv") == book(written)


def test_a_title_may_stand_over_the_elements_line():
    assert book("Our book\n\nElements: A, B, C, D, E\nRod [1 A]") == book(LETTERS + "Rod [1 A]")


def test_a_text_file_with_a_header_row_is_a_sheet():
    assert counts(stock("Item\tQty\r\nRuby\t2\r\n".encode("utf-16"), "bag.txt")) == {"Ruby": 2}


def test_a_folder_is_a_book():
    Path("book").mkdir()
    with pytest.raises(BadInput, match="this folder has no"):
        load("book")
    for name, text in {
        "a.TXT": BOOK,
        "b.csv": "name,fire\nCoal,2",
        "README.md": "Hi",
        "~$b.xlsx": "",
    }.items():
        Path("book", name).write_text(text, encoding="utf-8")
    assert load("book").book.items["Coal"].values == (0, 2, 0, 0, 0)


def test_the_crafter_is_one_of_the_owners():
    bench = read_bench(crafter="ash", feats=["+1 metal"], house_rules={"lunar_only_445": True})
    assert (bench.crafter, bench.feats.adds[3], bench.house_rules.lunar_only_445) == ("Ash", 1, True)
    with pytest.raises(BadInput, match='did you mean "Ash"'):
        read_bench(crafter="Ashe")
    assert stock("Ruby", "bag.txt").bench("Dee").crafter == "Dee"


@given(st.integers())
def test_nothing_depends_on_the_order_of_rows_or_files(seed):
    def read(shuffle):
        blocks = [
            *BOOK.splitlines(), "OAK ROD [1 wood]", "Oak rod [1 Wood], cost 2",
            "Elements: Wood, Fire, Earth, Metal, Water",
            "ring: [1 Earth], Capacity 1, Core opal", "Ring: [1 Earth], Capacity 1, Core OPAL",
            "Shovel breaks into:\n- scrap\n- Potion x2", "Ring breaks into:\n- Scrap x2", "Potion x2 []",
        ]  # fmt: skip
        rows = [
            "ruby,1,ash,2",
            "Ruby,2,Ash,2.0",
            "odd gem,1,BO,",
            "Odd Gem,1,bo,",
            "Odd gem,1,,3",
            "Opal,1,,",
        ]
        shuffle(blocks)
        shuffle(rows)
        known = read_book([source("\n".join(half), "book.txt") for half in (blocks[:5], blocks[5:])])
        loaded = read_stock(known, [source("\n".join(["name,count,owner,cost", *rows]), "bag.csv")])
        return loaded.book.model_dump_json(), loaded.stock

    assert read(random.Random(seed).shuffle) == read(list)
