"""`solve` with tools, plain Capacity, and a category under a full moon."""

from dataclasses import replace
from pathlib import Path

import pytest

import craftwise
from craftwise.alchemy.bench import Bench, Feats, Holding
from craftwise.alchemy.items import Book, Formula, Item

BOOK = Book.of(
    [
        Item(name="Ingot", values=(0, 0, 0, 1, 0)),
        Item(name="Knife", values=(0, 0, 0, 2, 0), cost=1),
        Item(name="Arrow", formula=Formula(needs=(0, 0, 0, 2, 0), capacity=2, makes=10, tools=("Knife",))),
        Item(name="Pan", formula=Formula(needs=(0, 0, 0, 5, 0), capacity=2)),
    ]
)


def bench(feats=(), **held):
    stock = tuple(Holding(item=item, count=count) for item, count in held.items())
    return Bench(BOOK, stock, feats=Feats.read(feats, BOOK))


def test_the_only_tool_is_not_used_as_a_material():
    assert craftwise.solve(bench(Ingot=2, Knife=1), "Arrow").craft.consumed == {"Ingot": 2}
    assert craftwise.solve(bench(Ingot=2, Knife=2), "Arrow").craft.consumed == {"Knife": 1}


def test_exact_pieces_need_the_tool_beside_them():
    assert craftwise.solve(bench(Ingot=2, Knife=1), "Arrow", exactly=["Ingot x2"]).works
    assert not craftwise.solve(bench(Ingot=2, Knife=1), "Arrow", exactly=["Knife"]).works


def test_a_missing_tool_is_on_the_shopping_list():
    answer = craftwise.solve(bench(Ingot=2), "Arrow")
    assert [(each.material, each.count) for each in answer.shopping_for_sure.buy] == [("Knife", 1)]


def test_three_of_a_kind_does_not_double_a_plain_capacity_feat():
    assert craftwise.solve(bench(["+1 Capacity"], Ingot=5), "Pan", "111").craft.slots == 5
    assert not craftwise.solve(bench(Ingot=5), "Pan", "111").works


@pytest.mark.parametrize(("dice", "reroll"), [("235", False), ("345", True)])
def test_a_full_moon_plays_for_the_category_that_is_asked_for(dice, reroll):
    answer = craftwise.solve(bench(Ingot=2, Knife=1), "Arrow", dice, category="Twos", full_moon=True)
    assert (answer.works, bool(answer.reroll.best)) == (not reroll, reroll)
    assert answer.reroll.choices[0].odds == pytest.approx(91 / 216 if reroll else 1)


def test_pieces_picked_by_hand_still_warn_of_the_last_core():
    ring = Item(name="Ring", formula=Formula(needs=(0, 0, 0, 1, 0), capacity=1, core="Knife"))
    stock = (Holding(item="Knife", count=1), Holding(item="Ingot", count=5))
    at = Bench(Book.of([*BOOK.items.values(), ring]), stock)
    burns = craftwise.solve(at, "Pan", "111", exactly=["Knife", "Ingot x3"]).burns
    assert burns.cores == {"Knife": ("Ring",)}


@pytest.fixture
def joinery():
    def read(stock):
        book = """Log -> Plank x4
Branch -> Plank
Wood is any of: Plank, Branch
Wood x2 -> Stool, Tool Saw
Stool: [1 Metal], Capacity 1, Core n/a
Nail [1 Metal], Cost 5"""
        Path("book.txt").write_text(book, encoding="utf-8")
        Path("stock.txt").write_text(stock, encoding="utf-8")
        return craftwise.read_bench("book.txt", "stock.txt")

    return read


def test_the_recipe_that_costs_least_for_each_piece_is_followed(joinery):
    bench = joinery("Log\nBranch")
    assert craftwise.solve(bench, "plank").step.consumed == {"Log": 1}
    assert craftwise.solve(bench, "plank", protect="Log").step.consumed == {"Branch": 1}
    assert craftwise.solve(bench, "plank", exactly="Branch").step.gives == {"Plank": 1}


def test_a_protected_piece_still_serves_as_a_tool(joinery):
    assert craftwise.solve(joinery("Plank x2\nSaw"), "Stool", protect="Saw").step.tools == ("Saw",)


def test_a_formula_and_a_recipe_compete_unless_dice_are_in_play(joinery):
    bench = joinery("Plank x2\nSaw\nNail")
    assert craftwise.solve(bench, "Stool").step.consumed == {"Plank": 2}
    assert craftwise.solve(bench, "Stool", "112").craft.consumed == {"Nail": 1}


def test_a_recipe_that_cannot_be_followed_says_what_is_short(joinery):
    answer = craftwise.solve(joinery("Saw"), "Plank")
    assert (answer.works, [lack.short for lack in answer.lacks]) == (False, [{"Branch": 1}, {"Log": 1}])
    with pytest.raises(craftwise.BadInput, match="rolls no portent"):
        craftwise.solve(joinery("Log"), "Plank", "456")


def test_a_recipe_that_needs_a_step_before_it_points_to_a_plan(joinery):
    assert craftwise.solve(joinery("Log\nSaw"), "Plank", protect="Log").by_plan is None
    Path("book.txt").write_text("Log -> Plank x4\nPlank -> Peg\nPan: [1 Metal], Capacity 1", encoding="utf-8")
    assert craftwise.solve(craftwise.read_bench("book.txt", "stock.txt"), "Peg").by_plan.works


def test_a_call_takes_its_bench_by_name_and_dice_as_people_write_them():
    bench = craftwise.read_bench(None, None, crafter=" ")
    assert craftwise.solve(bench=bench, formula="Shovel", dice=456).dice == (4, 5, 6)
    assert craftwise.solve(replace(bench, saved={"shovel": (6, 5, 4)}), "Shovel").dice == (4, 5, 6)
    assert not craftwise.check(book=bench.book).problems


def test_protecting_none_of_a_material_protects_nothing():
    bench = craftwise.read_bench()
    assert craftwise.solve(bench, "Shovel", protect={"Iron Plate": 0}) == craftwise.solve(bench, "Shovel")
