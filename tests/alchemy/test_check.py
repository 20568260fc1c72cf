from collections import Counter
from itertools import combinations_with_replacement, product
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.check import check
from craftwise.alchemy.items import Book, Formula, Item, Part
from craftwise.alchemy.loops import gaining_loops
from craftwise.optimise.deadline import Deadline
from tests.alchemy.benches import BOOK, book_of
from tests.alchemy.brute import Brute


def problems(text):
    return {(each.kind, each.item): each.message for each in check(book_of(text)).problems}


def test_the_starter_book_has_no_problem(craftwise):
    answer = craftwise("check", "--json").json
    assert (answer["problems"], answer["proven"]) == ([], True)
    assert answer["materials"] >= 55
    assert answer["formulas"] >= 38


def test_a_core_that_nothing_defines():
    assert (
        'did you mean "Ruby"'
        in problems(BOOK + "Crown: [3 Earth], Capacity 2, Core Rubby")["undefined_core", "Crown"]
    )


def test_a_formula_is_unmakeable_only_if_no_portent_helps_enough():
    found = problems(
        "Ore [2 Metal]\nAxe: [5 Metal], Capacity 1\nAnvil: [6 Metal], Capacity 1\nOar: [4 Wood], Capacity 9"
    )
    assert set(found) == {("unmakeable", "Anvil"), ("unmakeable", "Oar")}
    assert "3 is enough" in found["unmakeable", "Anvil"]
    assert "add a material with Wood" in found["unmakeable", "Oar"]


def test_getting_back_just_what_went_in_is_no_loop():
    assert not problems(BOOK + "Shovel breaks into:\n- Iron Plate\n- Oak Rod\n- Iron Ingot")


def test_a_loop_that_gains_is_spelt_out():
    found = problems(BOOK + "Shovel breaks into:\n- Iron Plate x2\n- Oak Rod\n- Ruby")
    assert (
        "gains Ruby each time round (break Shovel; craft Shovel from Iron Plate ×2 and Oak Rod)"
        in found["loop", "Shovel"]
    )


def test_a_loop_may_run_through_two_items_and_take_several_rounds():
    book = """
    Ore [1 Metal]\nTwig [1 Wood]
    Axe: [3 Wood], Capacity 3\nAxe breaks into:\n- Ore x2
    Oar: [3 Metal], Capacity 3\nOar breaks into:\n- Twig x{}
    """
    assert not problems(book.format(4))
    assert list(problems(book.format(5))) == [("loop", "Axe")]


def test_check_answers_on_a_book_that_the_other_commands_refuse(craftwise):
    Path("book.txt").write_text(
        "Egg breaks into:\n- Hen\nHen breaks into:\n- Egg\nOre [1 Metal]\nOre [2 Metal]\n", encoding="utf-8"
    )
    ran = craftwise("check", "--book", "book.txt", "--json")
    assert (ran.code, [(each["kind"], each["item"]) for each in ran.json["problems"]]) == (
        0,
        [("clash", "Ore"), ("cycle", "Egg")],
    )
    Path("book.txt").write_text("Egg breaks into:\n- Hen\nHen breaks into:\n- Egg\n", encoding="utf-8")
    refused = craftwise("can", "--book", "book.txt")
    assert (refused.code, "Egg → Hen → Egg" in refused.err) == (2, True)


@st.composite
def salvage_books(draw):
    def values(most):
        return (draw(st.integers(0, most)), draw(st.integers(0, most)), 0, 0, 0)

    items = [Item(name=name, values=values(3)) for name in "AB"]
    for name in "XY":
        parts = draw(st.lists(st.sampled_from([each.name for each in items]), max_size=2))
        formula = Formula(needs=values(4), capacity=draw(st.integers(1, 3)))
        items.append(
            Item(name=name, values=values(1), formula=formula, parts=[Part(item=each) for each in parts])
        )
    return Book.of(items)


@given(salvage_books())
def test_loops_agree_with_a_linear_program_over_every_craft(book):
    steps = [
        (Counter([name]), Counter({p.item: p.count for p in book.items[name].parts})) for name in book.parts
    ]
    for name, formula in book.formulas.items():
        for pieces in combinations_with_replacement(book.items, formula.capacity):
            crafts = Brute(Bench(book, ()), name, Counter(pieces)).crafts(None, 0)
            steps += [(used, Counter([name])) for *_, used in crafts]
    losses = [[takes[name] - gives[name] for takes, gives in steps] for name in book.items]
    total = [sum(column) for column in zip(*losses, strict=True)]
    gains = bool(steps) and linprog(total, losses, [0] * len(losses), bounds=(0, 1)).fun < -1e-9
    answer = check(book)
    assert answer.proven
    assert any(each.kind == "loop" for each in answer.problems) == gains


SHOVEL = BOOK + "Shovel breaks into: Iron Plate, Oak Rod, Iron Ingot"


def warnings(text):
    return {(each.kind, each.item): each.message for each in check(book_of(text)).warnings}


def test_the_texts_shovel_gains_on_average_under_portents():
    assert "gains 1.15 pieces a round on average" in warnings(SHOVEL)["lucky_loop", "Shovel"]


def test_the_gain_is_the_mean_over_every_roll():
    """Two Ore are spent, but for a 4 or a 6, which each stand for one, and the two portents that keep."""
    spent = 0
    for dice in product(range(1, 7), repeat=3):
        keeps_or_doubles = sorted(dice) in ([1, 3, 5], [1, 2, 3], [4, 5, 6])
        saved = max(dice.count(4), dice.count(6), keeps_or_doubles, 2 * (sum(dice) == 13))
        spent += max(0, 2 - saved)
    book = book_of("Ore [1 Metal]\nAxe: [2 Metal], Capacity 2\nAxe breaks into: Ore x2")
    (loop,) = gaining_loops(book, Deadline.after(None))
    assert (loop.sure, loop.gain) == (False, {"Ore": pytest.approx(2 - spent / 216)})


def test_a_loop_that_loses_more_than_portents_save_is_no_warning():
    assert not warnings("Ore [1 Metal]\nAxe: [4 Metal], Capacity 4\nAxe breaks into: Ore x2")


def test_a_loop_that_a_bad_roll_would_stop_is_no_warning():
    assert not warnings("Ore [1 Metal]\nAxe: [3 Metal], Capacity 2\nAxe breaks into: Ore x9")


def test_a_sure_loop_is_not_also_a_warning():
    assert ("lucky_loop", "Shovel") not in warnings(SHOVEL + ", Ruby")


def test_a_formula_with_no_breakdown_is_a_warning(craftwise):
    assert ("no_breakdown", "Shovel") in warnings(BOOK).keys() - warnings(SHOVEL).keys()
    assert "No breakdown is given for" in craftwise("check").out


def test_recipes_that_only_convert_are_no_loop_and_those_that_gain_are():
    assert not problems("Ingot x9 -> Block\nBlock -> Ingot x9")
    (message,) = problems("Metal is any of: Ingot, Scrap\nMetal x8 -> Block\nBlock -> Ingot x9").values()
    assert "gains Ingot each time round (make Block from Metal ×8; make Ingot ×9 from Block)" in message


def test_a_loop_may_run_through_a_recipe_and_a_formula_that_makes_several():
    book = "Twig [1 Wood]\nArrow: [1 Wood], Capacity 1, Makes {}, Tool Knife\nArrow x3 -> Twig"
    assert list(problems(book.format(3))) == [("undefined_tool", "Arrow")]
    assert ("loop", "Twig") in problems(book.format(4))


def test_in_a_campaign_a_stock_is_checked_against_the_campaigns_book(craftwise):
    Path("book.txt").write_text("Kelp [2 Water]", encoding="utf-8")
    Path("p.csv").write_text("name,count,water\nKelp,1,3", encoding="utf-8")
    craftwise("new", "--book", "book.txt")
    found = craftwise("check", "--stock", "p.csv", "--json").json["problems"]
    assert [(each["kind"], each["item"]) for each in found] == [("clash", "Kelp")]
