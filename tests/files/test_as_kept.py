"""Files as tables really keep them give the clean file's answer, or a message that names the doubt."""

from io import BytesIO

import pytest
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import CoveredTableCell, Table, TableCell, TableRow
from odf.text import P

from craftwise.errors import BadInput
from tests.files.reading import BOOK, book, counts, stock

CLEAN = {"Oak Rod": 1, "Iron Ingot": 3}


@pytest.mark.parametrize(
    "text",
    [
        "Oak Rod\nIron Ingot 3",
        "Oak Rod;\nIron Ingot x3.",
        "Oak Rod,\n3 Iron Ingot,",
        "Oak Rod\nIron Ingot x3 (from the mine)",
        "Iron Ingot x3, Oak Rod x1",
        "2x Iron Ingot, Oak Rod and Iron Ingot.",
    ],
)
def test_loot_as_it_is_typed_in_chat(text):
    assert counts(stock(text, "loot.txt")) == CLEAN


@pytest.mark.parametrize("name", ["Ruby, Oak Rod", "Ruby 2", "Ruby x2 (cut)", "Ruby and Oak Rod"])
def test_a_known_name_is_never_taken_apart(name):
    assert counts(stock(f"{name} x4", "loot.txt", under=f"{BOOK}{name} [1 Fire]")) == {name: 4}


def test_an_unknown_name_keeps_its_commas_and_figures():
    assert counts(stock("Ruby, Cut\nPotion 2", "loot.txt")) == {"Ruby, Cut": 1, "Potion 2": 1}


@pytest.mark.parametrize(
    "text",
    [
        "Name,Count\nOak Rod,x1\nIron Ingot,3×",
        "Name,Count\nOak Rod,1\nIron Ingot,3\nTotal,4",
        "#,Name\n1,Oak Rod\n2,Iron Ingot x3",
        "Name,Durability,Weight\nOak Rod,7,2\nIron Ingot x3,9,1",
        "Name,Sheen\nOak Rod,0.5\nIron Ingot x3,0.75",
    ],
)
def test_sheets_with_harmless_extras(text):
    assert counts(stock(text)) == CLEAN


def test_the_total_of_one_row_is_no_item():
    assert counts(stock("Name,Count\nRuby,2\nTotal,2")) == {"Ruby": 2}


def test_costs_in_one_coin_are_figures():
    items = stock("Name,Count,Cost\nOak Rod,1,5 gp\nRuby,1,12.5GP").book.items
    assert (items["Oak Rod"].cost, items["Ruby"].cost) == (5, 12.5)


def test_an_owner_merged_down_an_ods_column_owns_each_row():
    document, table = OpenDocumentSpreadsheet(), Table(name="Bag")
    for owner, name in (("Owner", "Name"), ("Ash", "Ruby"), (None, "Oak Rod"), ("", "Iron Ingot")):
        table.addElement(row := TableRow())
        for text in (owner, name):
            spans = {"numberrowsspanned": 2} if text == "Ash" else {}
            row.addElement(
                cell := CoveredTableCell() if text is None else TableCell(valuetype="string", **spans)
            )
            cell.addElement(P(text=text or ""))
    document.spreadsheet.addElement(table)
    document.write(data := BytesIO())
    owners = {each.item: each.owner for each in stock(data.getvalue(), "bag.ods").stock}
    assert owners == {"Ruby": "Ash", "Oak Rod": "Ash", "Iron Ingot": None}


@pytest.mark.parametrize("title", ["Our book\n\n", "OUR BOOK\n========\n"])
def test_a_book_may_have_a_title(title):
    assert book(title + BOOK) == book()


def test_a_slip_on_a_book_s_first_line_is_no_title():
    with pytest.raises(BadInput, match="row 1"):
        book("Gem 3 Earth\n\n" + BOOK)


@pytest.mark.parametrize(("defined", "core"), [("Gem [1 Fire]", "Gem"), ("Gem []\nGem. [1 Fire]", "Gem.")])
def test_a_full_stop_is_part_of_a_core_s_name_only_if_the_book_says_so(defined, core):
    assert book(f"Ring: [1 Fire], Capacity 1, Core Gem.\n{defined}").formulas["Ring"].core == core
