"""Prepared odds in `can` and `odds`, what loot unlocks, and the rows of recipes."""

from dataclasses import replace

import pytest

from craftwise.alchemy.can import can
from craftwise.alchemy.can_report import can_report, sections, unlocked_lines
from craftwise.alchemy.items import Part, Recipe
from craftwise.alchemy.luck import prepared
from craftwise.alchemy.luck.brief import hint_for
from craftwise.alchemy.moves import Follow
from craftwise.alchemy.odds import odds
from craftwise.alchemy.odds_report import odds_report
from craftwise.alchemy.plans.planner import plan
from craftwise.dice.hands import hands
from craftwise.files.alchemy import read_bench
from tests.alchemy.benches import BREASTPLATE, ROD_AND_INGOTS, bench_of
from tests.alchemy.luck.worlds import mixed_world

CAMP = "Log -> Plank x4\nPlank x2 -> Stick x4\nPlank x3 + Stick x2 -> Pickaxe, Tool Table\nGold x9 -> Crown"


@pytest.fixture(scope="module")
def party():
    return read_bench()


def rows_of(answer):
    return {row.formula: row for row in answer.formulas}


def by_planning(bench, name):
    if name in bench.saved:
        return plan(bench, {name: 1}, shopping=False).works
    return sum(
        throws / 216
        for dice, throws in hands(3).items()
        if plan(replace(bench, saved={**bench.saved, name: dice}), {name: 1}, shopping=False).works
    )


def test_the_sample_partys_prepared_odds_are_exact_and_rank_the_gambles(party):
    answer = can(party)
    rows = rows_of(answer)
    assert (rows[BREASTPLATE].odds, rows[BREASTPLATE].prepared_odds) == (12 / 216, 171 / 216)
    assert (rows["Warding Stone"].prepared_odds, rows["Blunderbuss"].prepared_odds) == (1 / 4, 1)
    assert all(row.prepared_proven for row in rows.values())
    assert [row.formula for row in sections(answer)["gambles"]][:2] == [BREASTPLATE, "Tent"]


def test_odds_has_both_figures_under_each_ritual(party):
    answer = odds(party, BREASTPLATE)
    assert (answer.odds, answer.prepared_odds) == (12 / 216, 171 / 216)
    assert sum(roll.throws for roll in answer.rolls if roll.prepared) == 171
    moon = next(each for each in answer.rituals if each.full_moon and not each.incense)
    assert moon.prepared_odds == rows_of(can(party, full_moon=True))[BREASTPLATE].prepared_odds > 0.9


@pytest.mark.parametrize("seed", range(6))
def test_prepared_odds_are_those_of_planning_under_every_roll(seed):
    bench, _ = mixed_world(seed)
    row = rows_of(can(bench))["Lamp"]
    assert row.prepared_proven
    assert row.prepared_odds == pytest.approx(max(row.odds, by_planning(bench, "Lamp")))


def test_where_the_work_runs_out_it_says_at_least(party, monkeypatch):
    monkeypatch.setattr(prepared, "WORK", 0)
    answer = can(party)
    row = rows_of(answer)[BREASTPLATE]
    assert (row.prepared_odds, row.prepared_proven) == (row.odds, False)
    assert "at least 5.6%" in repr(can_report(answer))
    assert not sections(answer)["out"]


def test_loot_counts_what_can_be_broken_out_of_it(party):
    empty, looted = (
        replace(party, stock=stock)
        for stock in ((), bench_of("Fallen Automaton", "Fallen Automaton []").stock)
    )
    unlocked = can(looted, before=empty).unlocked
    assert sum(each.prepared_odds == 1 and not each.odds for each in unlocked) == 6
    assert (unlocked[0].formula, unlocked[0].copies_before, unlocked[0].copies) == ("Glass Lens", 0, 2)


def test_loot_counts_more_copies_of_a_sure_thing():
    stock = ROD_AND_INGOTS + "\nIron Plate x2"
    answer = can(bench_of(stock + "\nOak Rod"), before=bench_of(stock))
    assert unlocked_lines(answer) == [("Shovel", "copies 1 → 2")]


def test_each_item_that_a_recipe_makes_has_a_row():
    rows = rows_of(can(bench_of("Log x2\nTable", CAMP)))
    assert {name: (row.odds, row.prepared_odds) for name, row in rows.items()} == {
        "Crown": (0, 0),
        "Pickaxe": (0, 1),
        "Plank": (1, 1),
        "Stick": (0, 1),
    }
    assert rows["Pickaxe"].by_plan.hint == "craft Plank and Stick first"
    assert list(rows_of(can(bench_of("Log x2\nTable", CAMP), uses="Table"))) == ["Pickaxe"]


def test_an_item_with_a_formula_and_a_recipe_has_the_better_row():
    book = "Twig [1 Wood]\nLamp: [2 Wood], Capacity 1\nCandle -> Lamp\nWax -> Candle"
    direct, planned = (rows_of(can(bench_of(f"Twig\n{each}", book)))["Lamp"] for each in ("Candle", "Wax"))
    assert (direct.odds, planned.odds, planned.prepared_odds) == (1, 152 / 216, 1)


def test_a_thousand_recipes_fit_on_a_screen_and_say_nothing_of_dice():
    book = "\n".join(f"Log -> Thing {number}" for number in range(1_000))
    answer = can(bench_of("Log", book), incense=True)
    text = repr(can_report(answer))
    assert len(text) < 2_000
    assert not any(word in text for word in ("ortent", "Capacity", "Mean", "Ritual", "ormula"))
    assert "Thing 999" in repr(can_report(answer, everything=True))


def test_what_a_recipe_makes_from_a_gamble_is_not_out_of_reach():
    book = "Twig [1 Wood]\nLamp: [2 Wood], Capacity 1\nLamp -> Beacon\nBeacon -> Tower\nLamp + Gold -> Crown"
    found = sections(can(bench_of("Twig", book)))
    assert [row.formula for row in found["near"]] == ["Beacon", "Tower"]
    assert [row.formula for row in found["out"]] == ["Crown"]


def test_a_hint_claims_no_order_that_the_plan_does_not_have():
    def step(product, shop=None):
        return Follow(Recipe(ingredients=(Part(item="Coin"),), products=(Part(item=product),)), {}, shop), 1

    ore, coal, bar, sword = step("Ore", "Stall"), step("Coal"), step("Bar"), step("Sword")
    assert hint_for("Sword", [ore, coal, bar, sword]) == "trade for Ore, then craft Coal and Bar first"
    assert hint_for("Sword", [coal, ore, bar, sword]) == "trade for Ore, and craft Coal and Bar first"
    assert hint_for("Ore", [ore]) == "trade for one"


def test_loot_shows_only_the_columns_that_it_changes():
    book = "Twig [1 Wood]\nPeg: [1 Wood], Capacity 1"
    (_, table) = can_report(can(bench_of("Twig x3", book), before=bench_of("Twig", book)))
    assert [list(row) for row in table.rows] == [["Peg", "1 → 3"]]


def test_odds_has_no_table_of_noughts_where_only_a_plan_will_do(party):
    heading, line = odds_report(odds(party, "Crossbow"))
    assert (heading.text, line.text[:14]) == ("Crossbow: 0% at once", "Prepared: 100%")
