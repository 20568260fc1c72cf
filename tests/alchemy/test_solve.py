"""`solve` with tools, plain Capacity, and a category under a full moon."""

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
