"""Recipes, tools, groups and shops in plans, on books small enough to check by eye."""

from dataclasses import replace

import pytest

from craftwise.alchemy.items import Part, Recipe, Shop, as_cost
from craftwise.alchemy.plans.answer import MAX_GOAL
from craftwise.alchemy.plans.planner import Wish, plan, plan_best, plan_most
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.plans.report import report
from craftwise.alchemy.recipes.direct import cheapest_of, offers_for
from craftwise.alchemy.recipes.makeable import makeable
from craftwise.errors import BadInput
from craftwise.optimise.deadline import Deadline
from craftwise.report import Items, Line
from tests.alchemy.plans.benches import SHOVEL, bench_of, done

WOOD = """
Planks is any of: Oak Planks, Birch Planks
Oak Log -> Oak Planks x4
Birch Log -> Birch Planks x4
Planks x2 -> Stick x4
Planks x4 -> Table
Planks x3 + Stick x2 -> Pickaxe, Tool Table
"""
IRON = "Nugget x9 -> Ingot\nIngot -> Nugget x9\nIngot x9 -> Block\nBlock -> Ingot x9\n"
CAKE = "Bucket -> Milk, Tool Cow\nMilk x3 + Egg -> Cake + Bucket x3\n"


def with_trade(bench, price, product, limit=None):
    trade = Recipe(ingredients=[Part(item="gp", count=price)], products=[Part(item=product)], limit=limit)
    return bench.with_shops([Shop(name="Market", trades=[trade])])


def said(answer):
    blocks = report(answer)
    lines = [each.text for each in blocks if isinstance(each, Line)]
    return " ".join(lines + [item for each in blocks if isinstance(each, Items) for item in each.items])


def bought(answer):
    return {each.material: each.count for each in answer.shopping}


def test_costs_follow_the_cheapest_recipe_and_the_smallest_unit():
    costs = bench_of(WOOD + IRON, "name,count,cost\nOak Log,1,8\nBirch Log,1,4").book.costs
    expected = {"Oak Planks": 2, "Stick": 0.5, "Pickaxe": 4, "Nugget": 1, "Ingot": 9, "Block": 81}
    assert {name: as_cost(costs[name]) for name in expected} == expected


def test_a_loop_that_gains_does_not_bring_its_costs_down_to_nothing():
    costs = bench_of("Tree -> Log x2\nLog -> Planks x4\nPlanks x3 -> Log", "Tree").book.costs
    assert (as_cost(costs["Log"]), as_cost(costs["Planks"])) == (0.5, 0.125)


def test_a_tool_is_crafted_first_and_a_group_mixes_its_members():
    answer = plan(bench_of(WOOD, "name,count,cost\nOak Log,2,4\nBirch Log,1,3"), {"Pickaxe": 1})
    assert (answer.cost, answer.proven, answer.left["Table"]) == (11, True, 1)
    assert done(answer)[-1] == ("recipe", "Pickaxe", 1)
    assert ", with Table." in said(answer)


def test_a_tool_that_is_also_an_ingredient_needs_a_second_piece():
    book = "Knife + Stick -> Spear, Tool Knife"
    assert plan(bench_of(book, "Knife, Stick"), {"Spear": 1}).works is False
    assert plan(bench_of(book, "Knife x2, Stick"), {"Spear": 1}).spent == {"Knife": 1, "Stick": 1}


def test_a_tool_is_used_before_it_is_used_up():
    book = "Bench -> Rod\nOak -> Bar, Tool Bench\nRod + Bar -> Pick\nRod -> Peg, Tool Bench"
    bench = bench_of(book, "Bench, Oak")
    assert [item for _, item, _ in done(plan(bench, {"Pick": 1}))] == ["Bar", "Rod", "Pick"]
    assert plan(bench, {"Peg": 1}).works is False


def test_a_borrowed_tool_stays_in_its_bag():
    bench = bench_of(WOOD, "name,count,owner\nOak Log,2,Ash\nTable,1,Bo", crafter="Ash")
    answer = plan(bench, {"Pickaxe": 1})
    assert [(loan.material, loan.owner) for loan in answer.loans] == [("Table", "Bo")]
    assert {change.owner for change in answer.changes} == {"Ash"}


def test_parts_go_to_the_bag_that_the_whole_came_from():
    bench = bench_of(
        SHOVEL + "Iron Plate -> Pan", "name,count,owner\nShovel,1,Bo\nOak Rod,1,Ash", crafter="Ash"
    )
    changes = {(each.item, each.owner): each.count for each in plan(bench, {"Pan": 1}).changes}
    assert changes == {("Shovel", "Bo"): -1, ("Oak Rod", "Bo"): 1, ("Iron Ingot", "Bo"): 1, ("Pan", "Ash"): 1}


def test_nine_ingots_to_a_block_and_back_is_not_one_more_ingot():
    assert plan(bench_of(IRON, "Ingot x9"), {"Ingot": 1}).works is False


def test_counts_that_balance_are_no_plan_unless_they_can_be_put_in_order():
    answer = plan(bench_of(CAKE, "Cow, Egg, Bucket x2"), {"Cake": 1})
    assert (answer.works, answer.proven) == (False, True)
    assert plan(bench_of(CAKE, "Cow, Egg x20, Bucket x3"), {"Cake": 20}).spent == {"Egg": 20}


def test_two_recipes_cannot_vouch_for_each_other():
    assert plan(bench_of("Hen -> Egg x2\nEgg -> Hen\nStone -> Wall", "Stone"), {"Egg": 1}).works is False


def test_a_formula_with_a_yield_and_a_tool_feeds_a_recipe_and_is_fed_by_one():
    book = """
    Twig [1 Wood]
    Tip [1 Metal]
    Ore -> Tip x2
    Arrow: [1 Wood, 1 Metal], Capacity 2, Core n/a, Makes 10, Tool Knife
    Arrow x15 -> Quiver
    """
    answer = plan(bench_of(book, "Twig x2, Ore, Knife"), {"Quiver": 1})
    assert done(answer) == [("recipe", "Tip", 1), ("craft", "Arrow", 2), ("recipe", "Quiver", 1)]
    assert answer.left == {"Arrow": 5}


def test_a_chain_of_any_length_is_put_in_order():
    book = "\n".join(f"Link {n} -> Link {n + 1}" for n in range(1200))
    assert plan(bench_of(book, "Link 0"), {"Link 1200": 1}).step_count == 1200


def test_a_long_chain_of_tools_is_planned_in_one_go():
    book = "\n".join(f"Ore -> Bar {n}, Tool Anvil {n}\nBar {n} -> Anvil {n + 1}" for n in range(150))
    answer = plan(bench_of(book, "Anvil 0, Ore x999"), {"Anvil 150": 1})
    assert (answer.cost, answer.step_count, answer.proven) == (150, 300, True)


def test_every_link_of_a_long_chain_is_settled():
    bench = bench_of("\n".join(f"Link {n} -> Link {n + 1}" for n in range(400)), "Link 0")
    found = makeable(bench, bench.book.makers, Deadline())
    assert [len(found[f"Link {n}"].actions) for n in range(1, 401)] == list(range(1, 401))
    assert replay(bench, {"Link 250": 1}, found["Link 250"].actions).works


def test_a_vast_chain_does_not_make_its_goal_a_raw_material():
    book = "\n".join(f"Stone {n} x9 -> Stone {n + 1}" for n in range(10))
    assert "Stone 10" not in bought(plan(bench_of(book, "Stone 0"), {"Stone 10": 1}))


def test_a_repeated_step_gives_its_totals():
    answer = plan(bench_of(WOOD, "Oak Log x3"), {"Oak Planks": 12})
    assert "Craft Oak Planks ×12 from Oak Log ×3, in 3 steps." in said(answer)


def test_a_shop_is_used_while_it_is_cheaper_and_within_its_limit():
    bench = with_trade(bench_of("Sand x8 -> Lens", "Sand x24, gp x20"), 5, "Lens", limit=2)
    answer = plan(bench, {"Lens": 3})
    assert (answer.cost, sorted(done(answer))) == (18, [("recipe", "Lens", 1), ("trade", "Lens", 2)])
    assert "At Market, trade gp ×10 for Lens ×2" in said(answer)


def test_a_shopping_list_draws_on_raw_materials_and_on_what_only_its_own_cycle_makes():
    book = IRON + "Bone -> Meal x3\nMeal x9 -> Urn\nUrn -> Meal x9\nIngot x2 + Urn -> Shrine"
    assert bought(plan(bench_of(book, "Ingot"), {"Shrine": 1})) == {"Bone": 3, "Ingot": 1}


def test_the_shopping_list_for_what_a_shop_sells_is_its_price():
    assert bought(plan(with_trade(bench_of(WOOD, "gp x2"), 5, "Lens"), {"Lens": 1})) == {"gp": 3}


def test_a_raw_material_is_still_listed_when_a_shop_has_too_little_of_it():
    bench = with_trade(bench_of("Ore x2 -> Bar\nBar x2 -> Axe", "gp x5"), 5, "Ore", limit=1)
    assert bought(plan(bench, {"Axe": 1})) == {"Ore": 3}


def test_what_is_not_learnt_is_said_and_not_shopped_for():
    bench = replace(bench_of(WOOD + SHOVEL, "Oak Planks x9"), known=frozenset(), crafter="Ash")
    for goal in ("Table", "Shovel"):
        answer = plan(bench, {goal: 1})
        assert (answer.not_learnt, answer.shopping) == ((goal,), None)
        assert f"Ash has not learnt to make {goal}." in said(answer)


def test_a_loop_that_gains_makes_the_most_unlimited():
    answer = plan_most(bench_of("Log -> Planks x4\nPlanks x3 -> Log\nPlanks x5 -> Boat", "Log"), "Boat")
    assert (answer.unlimited, answer.goals) == (("Boat",), {"Boat": MAX_GOAL})
    assert plan_most(bench_of(IRON, "Nugget x1000000"), "Ingot").unlimited == ()


def test_a_loop_too_slow_to_list_is_still_unlimited_and_never_impossible():
    bench = bench_of("Bucket -> Water\nWater -> Salt + Bucket", "Bucket")
    assert plan_most(bench, "Salt").unlimited == ("Salt",)
    answer = plan(bench, {"Salt": 50_000})
    assert (answer.works, answer.too_long) == (None, True)


def test_a_wishlist_leaves_out_what_is_not_worth_its_cost():
    bench = bench_of(WOOD, "name,count,cost\nOak Log,3,4")
    answer = plan_best(bench, {"Table": Wish(2, 10), "Stick": Wish(4, 0.25)})
    assert (answer.goals, answer.gain, answer.left_out) == ({"Table": 2}, 12, {"Stick": 4})
    assert "Nothing is worth more" in said(plan_best(bench, {"Table": Wish(1, 4)}))


def test_with_no_wishes_the_users_own_figures_are_the_worths():
    stock = "name,count,cost\nOak Log,2,4\nOak Planks,1,1\nTable,0,9\nStick,0,1"
    answer = plan_best(bench_of(WOOD, stock))
    assert (answer.goals, answer.gain, answer.proven) == ({"Table": 2}, 10, True)
    with pytest.raises(BadInput, match="name some wishes"):
        plan_best(bench_of(WOOD, "Oak Log"))


def test_a_direct_step_shares_members_between_groups_at_the_least_cost():
    book = "Fuel is any of: Oak, Coal\nTimber is any of: Oak, Ebony\nFuel + Timber -> Torch"
    bench = bench_of(book, "name,count,cost\nOak,1,1\nCoal,1,2\nEbony,1,9")
    assert cheapest_of(bench, "Torch", offers_for(bench, "Torch")).used == {"Coal": 1, "Oak": 1}
