import random
from dataclasses import replace

import pytest

from craftwise.alchemy.moves import Break
from craftwise.alchemy.plans import search
from craftwise.alchemy.plans.answer import MAX_GOAL
from craftwise.alchemy.plans.column_generation import ColumnGeneration
from craftwise.alchemy.plans.planner import plan, plan_most, plan_together
from craftwise.alchemy.plans.reach import reach
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.referee import Foul, Move
from craftwise.errors import BadInput
from craftwise.files.alchemy import read_bench
from scripts.generate import generate
from tests.alchemy.plans.benches import SHOVEL, bench_of, done

FORGE = """
Ore [2 Metal]
Coal [2 Fire]
Gem [2 Metal, 2 Fire]
Nail: [2 Metal], Capacity 1, Core n/a
Torch: [2 Fire], Capacity 1, Core n/a
Bar [5 Metal]
Bar: [2 Metal, 2 Fire], Capacity 2, Core n/a
Sword: [5 Metal], Capacity 1, Core n/a
"""
THIRTEEN, ODD_STRAIGHT = (3, 4, 6), (1, 3, 5)


def test_the_first_craft_leaves_the_piece_that_the_second_needs():
    answer = plan(bench_of(FORGE, "name,count,cost\nGem,1,1\nOre,1,5"), {"Nail": 1, "Torch": 1})
    assert (answer.cost, answer.spent) == (6, {"Gem": 1, "Ore": 1})


def test_stock_is_counted_once_across_branches():
    assert plan(bench_of(FORGE, "Gem"), {"Nail": 1, "Torch": 1}).works is False


def test_a_goal_that_is_also_a_component_is_made_for_both():
    answer = plan(bench_of(FORGE, "Ore x2, Coal x2"), {"Bar": 1, "Sword": 1})
    assert done(answer) == [("craft", "Bar", 2), ("craft", "Sword", 1)]


def test_a_goal_is_that_many_more_than_is_held():
    assert plan(bench_of(FORGE, "Nail x5, Ore"), {"Nail": 1}).cost == 2
    assert plan(bench_of(FORGE, "Nail x5"), {"Nail": 1}).works is False


def test_one_breakdown_serves_two_crafts_and_several_needs():
    book = FORGE + "Stove breaks into:\n- Ore x2\n- Coal x2\n"
    answer = plan(bench_of(book, "Stove x3"), {"Bar": 1, "Nail": 1, "Torch": 1})
    assert (answer.spent, answer.step_count, answer.left) == ({"Stove": 1}, 4, {})


def test_parts_are_broken_further_and_leftovers_earn_nothing():
    book = FORGE + "Cart breaks into:\n- Wheel x2\nWheel breaks into:\n- Ore\n"
    answer = plan(bench_of(book, "Cart"), {"Nail": 1})
    assert done(answer) == [("break", "Cart", 1), ("break", "Wheel", 1), ("craft", "Nail", 1)]
    assert (answer.cost, answer.left) == (4, {"Wheel": 1})


def test_a_salvage_loop_gains_nothing():
    book = FORGE + "Nail breaks into:\n- Ore x2\n"
    assert plan_most(bench_of(book, "Ore"), "Nail").goals == {"Nail": 1}


def test_a_held_piece_may_be_broken_and_crafted_back():
    book = FORGE + "Nail breaks into:\n- Coal\n"
    answer = plan(bench_of(book, "name,count,cost\nNail,1,10\nOre,1,1"), {"Torch": 1})
    assert (answer.spent, answer.step_count) == ({"Ore": 1}, 3)


def test_formulas_that_feed_each_other_make_nothing_from_nothing():
    book = """
    A [5 Fire]
    B [5 Water]
    C [1 Wood]
    A: [5 Water], Capacity 1, Core n/a
    B: [5 Fire], Capacity 1, Core n/a
    """
    assert plan(bench_of(book, "C"), {"A": 1}).works is False
    assert plan(bench_of(book, "C", saved={"A": THIRTEEN, "B": THIRTEEN}), {"A": 1}).works is False


def test_as_many_as_possible_burns_no_costly_piece_for_nothing():
    bench = bench_of(FORGE, "name,count,cost\nOre,2,1\nCoal,9,1\nGem,0,50\nBar,0,5\nSword,1,50")
    assert plan_most(bench, "Bar").spent == {"Coal": 2, "Ore": 2}
    bench = bench_of(
        SHOVEL, "name,count,cost\nOak Rod,2,1\nIron Plate,2,2\nIron Ingot,2,1\nGold [9 Metal],1,90"
    )
    assert "Gold" not in plan_most(bench, "Shovel").spent


def test_what_feats_make_from_nothing_stops_at_the_limit():
    answer = plan_most(bench_of(FORGE, "Coal", feats=["+2 Metal"]), "Nail")
    assert (answer.goals, answer.cost) == ({"Nail": MAX_GOAL}, 0)


def test_priority_settles_what_fits_together():
    bench = bench_of(FORGE, "Gem")
    assert plan_together(bench, {"Nail": 2, "Torch": 1}).left_out == {"Nail": 1, "Torch": 1}
    assert plan_together(bench, {"Torch": 1, "Nail": 2}).goals == {"Torch": 1}


def test_a_saved_portent_serves_the_first_craft_only():
    answer = plan(bench_of(FORGE, "Ore", saved={"Nail": THIRTEEN}), {"Nail": 2})
    assert [step.craft.category for step in answer.steps] == ["Thirteen", None]
    assert plan(bench_of(FORGE, "Ore", saved={"Nail": THIRTEEN}), {"Nail": 3}).works is False


def test_a_kept_piece_must_be_in_hand_and_may_be_crafted_first():
    bench = bench_of(FORGE, "Ore, Coal", saved={"Sword": THIRTEEN})
    assert done(plan(bench, {"Sword": 2})) == [
        ("craft", "Bar", 1),
        ("craft", "Sword", 1),
        ("craft", "Sword", 1),
    ]
    assert plan(replace(bench, stock=()), {"Sword": 1}).works is False


def test_two_portents_cannot_each_keep_what_the_other_consumes():
    book = (
        FORGE + "Lamp: [2 Metal, 2 Fire], Capacity 2, Core n/a\nPot: [2 Metal, 2 Fire], Capacity 2, Core n/a"
    )
    bench = bench_of(book, "Ore, Coal", saved={"Lamp": ODD_STRAIGHT, "Pot": ODD_STRAIGHT})
    assert plan(bench, {"Lamp": 1, "Pot": 1}).works is False


def test_kept_pieces_are_out_of_reach():
    assert plan(bench_of(FORGE, "name,count,keep\nOre,2,1"), {"Nail": 2}).works is False


def test_among_equal_plans_the_crafter_borrows_least():
    stock = "name,count,owner,cost\nOre,1,Ash,2\nGem,2,Bo,2"
    loans = plan(bench_of(FORGE, stock, crafter="Ash"), {"Nail": 2}).loans
    assert [(loan.material, loan.owner, loan.count) for loan in loans] == [("Gem", "Bo", 1)]
    assert plan(bench_of(FORGE, stock, crafter="Bo"), {"Nail": 2}).loans == ()


def test_identical_steps_are_folded():
    answer = plan(bench_of(SHOVEL, "Oak Rod x1000, Iron Plate x1000, Iron Ingot x1000"), {"Shovel": 1000})
    assert (done(answer), answer.cost) == ([("craft", "Shovel", 1000)], 4000)


def test_the_shopping_list_goes_through_the_whole_tree():
    answer = plan(bench_of(FORGE, "Ore"), {"Sword": 2})
    assert {each.material: each.count for each in answer.shopping} == {"Coal": 2, "Ore": 1}
    (bar,) = answer.tree[0].children
    assert {(leaf.item, leaf.source) for leaf in bar.children} == {
        ("Ore", "stock"),
        ("Ore", "shopping"),
        ("Coal", "shopping"),
    }


def test_a_goal_with_no_formula_is_itself_shopped_for():
    answer = plan(bench_of(FORGE, "Ore"), {"Ore": 2})
    assert [(root.item, root.count, root.source) for root in answer.tree] == [("Ore", 2, "shopping")]


def test_a_goal_that_nothing_known_makes_is_named():
    answer = plan(bench_of(FORGE + "Sun: [99 Fire], Capacity 2, Core n/a", "Ore"), {"Sun": 1, "Nail": 1})
    assert (answer.works, answer.shopping, answer.beyond_reach) == (False, None, ("Sun",))


def test_huge_counts_and_costs_stay_exact():
    stock = "name,count,cost\nOre,1000000000,99999.9999\nGem,1000000000,99999.9998"
    answer = plan(bench_of(FORGE, stock), {"Nail": MAX_GOAL})
    assert (answer.spent, answer.proven) == ({"Gem": MAX_GOAL}, True)


def test_vast_costs_beside_tiny_ones_still_get_a_shopping_list():
    book = "Dust [1 Wood]\nGem [2 Fire]\nWand: [1 Wood, 2 Fire], Capacity 2, Core n/a"
    answer = plan(bench_of(book, "name,count,cost\nDust,0,0.01\nGem,1,999999999"), {"Wand": 2})
    assert (answer.works, answer.shopping_proven) == (False, True)
    assert {each.material: each.count for each in answer.shopping} == {"Dust": 2, "Gem": 1}


def test_a_vast_heap_of_vast_costs_is_no_overflow_if_little_of_it_is_used():
    book = "Dust [1 Wood]\nGem [2 Wood]\nWand: [3 Wood], Capacity 2, Core n/a"
    bench = bench_of(book, "name,count,cost\nDust,1,0.0001\nGem,1000000000,1000000")
    assert plan(bench, {"Wand": 2}).cost == 3_000_000.0001


def test_no_time_is_never_impossible():
    answer = plan(bench_of(FORGE, "Ore"), {"Nail": 1}, time_limit=0)
    assert (answer.works, answer.proven) == (None, False)


@pytest.fixture
def wide_bench(tmp_path):
    bench = read_bench(*generate("large", 40, 30, seed=7).for_plans(3).write(tmp_path))
    return bench, dict.fromkeys([name for name in bench.formulas if bench.formulas[name].capacity < 5][:3], 5)


def test_a_search_cut_short_gives_its_best_plan_and_a_true_bound(wide_bench, monkeypatch):
    best = plan(*wide_bench)
    monkeypatch.setattr(search, "_FIRST_ARCS", 1)
    monkeypatch.setattr(search, "MAX_ARCS", 1)
    rushed = plan(*wide_bench)
    assert (best.proven, rushed.proven) == (True, False)
    assert 0 < rushed.bound <= best.cost <= rushed.cost


def test_past_the_most_work_only_a_time_limit_searches_on(wide_bench, monkeypatch):
    bench, goals = wide_bench
    monkeypatch.setattr("craftwise.alchemy.plans.search._MOST_WORK", 0)
    monkeypatch.setattr("craftwise.alchemy.plans.search._WORK_A_FILLING", 100)
    assert plan(bench, goals).works is None
    assert plan(bench, goals, time_limit=600).proven


def test_a_sliver_of_the_network_gives_the_cost_that_all_of_it_does(wide_bench, monkeypatch):
    best = plan(*wide_bench)
    monkeypatch.setattr(ColumnGeneration, "_optimum", lambda *_, **__: None)
    monkeypatch.setattr(search, "_FIRST_ARCS", search.MAX_ARCS)
    whole = plan(*wide_bench, time_limit=60)
    assert (whole.cost, whole.proven) == (best.cost, True)


def test_no_answer_depends_on_the_order_of_rows():
    stock = ["Ore x2", "Gem x2", "Coal x2", "Bar"]
    goals, answers = {"Sword": 2, "Nail": 1}, []
    for seed in range(3):
        lines = FORGE.splitlines()
        random.Random(seed).shuffle(lines)
        random.Random(seed).shuffle(stock)
        answers.append(plan(bench_of("\n".join(lines), ", ".join(stock)), goals))
    assert answers[0] == answers[1] == answers[2]


@pytest.mark.parametrize("goals", [{}, {"Nail": 0}, {"Nail": MAX_GOAL + 1}, {"Nial": 1}])
def test_bad_goals(goals):
    with pytest.raises(BadInput):
        plan(bench_of(FORGE, "Ore"), goals)


NAIL = Move("Nail", {("Ore", 3): 1})


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([(NAIL, 3)], "can be used"),
        ([(NAIL, 1), (Break("Nail"), 1)], "before the crafting"),
        ([], "ends short"),
    ],
)
def test_the_replay_refuses_a_plan_that_breaks_the_rules(actions, cause):
    with pytest.raises(Foul, match=cause):
        replay(bench_of(FORGE + "Nail breaks into:\n- Ore", "Ore x2"), {"Nail": 1}, actions)


def test_reach_says_what_to_do_first():
    bench = bench_of(FORGE + SHOVEL, "Shovel, Coal")
    hints = {name: each.hint for name, each in reach(bench, ["Nail", "Sword", "Shovel"]).items()}
    assert hints == {"Nail": "break the Shovel first", "Sword": "break the Shovel, then craft Bar first"}


def test_reach_crafts_each_copy_of_an_intermediate_from_what_is_left(monkeypatch):
    monkeypatch.delattr("craftwise.alchemy.plans.find.find")
    book = """Tin [1 Metal]\nIron [2 Metal]\nBar [5 Fire]
Bar: [1 Metal], Capacity 1, Core n/a\nGate: [10 Fire], Capacity 2, Core n/a"""
    assert reach(bench_of(book, "Tin, Iron"), ["Gate"])["Gate"].hint == "craft Bar first"


def test_reach_stops_at_an_amount_of_work_whatever_the_clock_says(monkeypatch):
    monkeypatch.setattr("craftwise.optimise.deadline.Deadline.left", 60)
    book = "Log [1 Wood]\nCrate breaks into:\n- Log\n" + "".join(
        f"Toy {number}: [1 Wood], Capacity 1, Core n/a\n" for number in range(200)
    )
    bench = bench_of(book, "Crate")
    reached = reach(bench, bench.formulas, time_limit=0.03)
    assert len(reached) == 200
    assert {each.works for each in reached.values()} == {True, None}


def test_reach_out_of_time_does_not_say_no():
    assert reach(bench_of(FORGE + SHOVEL, "Shovel"), ["Nail"], time_limit=0)["Nail"].works is None
