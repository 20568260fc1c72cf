"""A plan's chance, against the rules' check values and against best play."""

import json
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest

from craftwise.alchemy.bench import AlchemyRules
from craftwise.alchemy.luck import choosing, widening
from craftwise.alchemy.luck.answer import BestFind, Luck
from craftwise.alchemy.luck.chance import with_chances
from craftwise.alchemy.luck.sampling import wilson_interval
from craftwise.alchemy.plans.planner import plan
from craftwise.alchemy.plans.report import report
from craftwise.files.alchemy import read_bench
from craftwise.optimise.deadline import Deadline
from craftwise.report import Line
from tests.alchemy.benches import BOOK, BREASTPLATE, ROD_AND_INGOTS, SIX_MATERIALS, bench_of
from tests.alchemy.luck.playing import chances
from tests.alchemy.luck.slow import KINDS, best_play, world

KNOWN = Path(__file__).with_name("known_chances.jsonl").read_text(encoding="utf-8").splitlines()
LAMPS = "Twig [1 Wood]\nLamp: [2 Wood], Capacity 1\n"
ONE_WOOD = 152 / 216
"""A 1 or a 6 adds it."""


@pytest.fixture(scope="module")
def party():
    return read_bench()


def test_the_breastplate_is_worth_rolling_for(party):
    answer = with_chances(party, plan(party, {BREASTPLATE: 1}))
    assert (answer.works, answer.cost, answer.chance_error) == (False, None, 0)
    assert answer.chance == pytest.approx(0.81539, abs=1e-5)
    assert answer.roll_first == (BREASTPLATE, "Mythrite Ingot")
    assert sum(each.share * each.chance for each in answer.luck.options) == pytest.approx(0.81539, abs=1e-5)
    assert (answer.luck.at_stake, answer.luck.best_find.chance) == ({}, 1)


@pytest.mark.parametrize(
    ("goals", "least", "most"),
    [
        ({"Tent": 2}, 0.29526, 0.29528),
        ({"Shovel": 8}, 0.9, 0.99),
        ({"Tent": 1, "Warding Stone": 1, "Waterbreathing Draught": 1}, 0.009, 0.011),
    ],
)
def test_copies_and_several_goals(party, goals, least, most):
    answer = chances(party, goals)
    assert least <= answer.chance <= most
    assert answer.chance_error == 0


def test_six_shovels_are_sure(party):
    answer = chances(party, {"Shovel": 6})
    assert (answer.works, answer.chance, answer.chance_error) == (True, 1, 0)


@pytest.mark.parametrize("line", KNOWN)
def test_known_best_play(line):
    case = json.loads(line)
    answer = chances(bench_of(case["stock"], case["book"]), case["goals"])
    assert (answer.chance, answer.chance_error) == (pytest.approx(case["best"], abs=2e-6), 0)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", [2])
def test_made_up_worlds_get_best_play(kind, seed):
    bench, goals = world(kind, seed)
    assert chances(bench, goals).chance == pytest.approx(best_play(bench, goals), abs=1e-5)


@pytest.mark.parametrize(
    ("recipes", "stock", "goals"),
    [
        ("Log -> Twig x2", "Log", {"Lamp": 2}),
        ("Lamp x2 -> Beacon, Tool Saw", "Twig x2\nSaw", {"Beacon": 1}),
        ("Log -> Twig\nLamp + Log -> Beacon", "Log x2", {"Beacon": 1, "Lamp": 1}),
    ],
)
def test_recipes_and_formulas_feed_each_other(recipes, stock, goals):
    bench = bench_of(stock, LAMPS + recipes)
    best = best_play(bench, goals)
    assert 0 < best < 1
    assert chances(bench, goals).chance == pytest.approx(best, abs=1e-5)


@pytest.mark.parametrize(
    ("rituals", "odds"),
    [
        ({}, 6 / 216),
        ({"incense": True}, 1 / 12),
        ({"full_moon": True}, 1139 / 7776),
        ({"incense": True, "full_moon": True}, 2633 / 7776),
    ],
)
def test_rituals_go_on_the_goals_roll(rituals, odds):
    assert chances(bench_of(SIX_MATERIALS), {BREASTPLATE: 1}, **rituals).chance == pytest.approx(
        odds, abs=1e-6
    )


def test_rerolling_all_together_is_worse():
    bench = replace(bench_of(SIX_MATERIALS), house_rules=AlchemyRules(reroll_together=True))
    assert 6 / 216 < chances(bench, {BREASTPLATE: 1}, full_moon=True).chance < 1139 / 7776


def test_a_saved_portent_serves_the_first_copy_only():
    bench = bench_of("Twig x2", LAMPS)
    assert chances(replace(bench, saved={"Lamp": (1, 2, 2)}), {"Lamp": 2}).chance == pytest.approx(ONE_WOOD)
    assert chances(replace(bench, saved={"Lamp": (2, 2, 3)}), {"Lamp": 2}).chance == 0


def test_a_feat_counts():
    assert chances(bench_of("Twig", LAMPS, feats=["+1 Capacity"]), {"Lamp": 1}).chance == pytest.approx(
        ONE_WOOD
    )
    assert chances(bench_of("Twig x3", LAMPS, feats=["+1 Capacity"]), {"Lamp": 2}).chance > ONE_WOOD


def test_the_mean_cost_of_a_gamble_and_what_a_failure_spends():
    one, two = (chances(bench_of("Twig x2", LAMPS), {"Lamp": count}) for count in (1, 2))
    assert 0.5 < one.expected_cost < 1
    assert (one.luck.lost, two.luck.at_stake.keys()) == (0, {"Twig"})
    assert 0 < two.luck.lost < 1 < two.expected_cost < 2
    assert two.luck.stages[0].chance == pytest.approx(one.chance, abs=0.03)


def test_rolling_first_saves_on_a_sure_plan(party):
    answer = chances(party, {"Blunderbuss": 1})
    assert (answer.cost, answer.roll_first) == (28, ("Blunderbuss",))
    assert 17 < answer.expected_cost < 23


def test_a_saved_portent_leaves_nothing_to_roll_first():
    answer = chances(replace(bench_of(ROD_AND_INGOTS), saved={"Shovel": (2, 2, 4)}), {"Shovel": 1})
    assert (answer.roll_first, answer.expected_cost) == ((), answer.cost)


def said(answer):
    return " ".join(block.text for block in report(answer) if isinstance(block, Line))


def test_past_a_dozen_crafts_there_is_no_chance_and_the_answer_says_so():
    answer = chances(bench_of("Twig x13", LAMPS), {"Lamp": 13})
    assert answer.chance is None
    assert "Lucky dice may still do it" in said(answer)


def test_goals_that_no_roll_can_help_have_no_chance_however_many():
    answer = chances(bench_of("Log", LAMPS + "Log -> Plank"), {"Plank": 20})
    assert (answer.chance, "Lucky" in said(answer)) == (0, False)


def test_the_command_keeps_to_its_time_limit(craftwise):
    answer = craftwise("plan", "Shovel x8", "--time-limit", "0.001", "--json").json
    assert answer["chance"] is None


def test_a_formula_that_makes_many_counts_as_its_crafts():
    bench = bench_of("Twig x2", LAMPS.replace("Capacity 1", "Capacity 1, Makes 10"))
    two_crafts = chances(bench_of("Twig x2", LAMPS), {"Lamp": 2}).chance
    assert chances(bench, {"Lamp": 15}).chance == pytest.approx(two_crafts)


@pytest.mark.parametrize("looks", [0, 1, 3, 10, 30])
def test_a_time_limit_leaves_only_what_is_true_and_spoils_no_later_answer(looks):
    class Soon(Deadline):
        seen = count()
        passed = property(lambda self: next(self.seen) >= looks)

    bench = bench_of(f"Twig x3\nStone x{looks + 1}", LAMPS + "Stone []")
    sure = plan(bench, {"Lamp": 3})
    cut, whole = with_chances(bench, sure, deadline=Soon()), with_chances(bench, sure)
    assert (cut.luck.cut_short, whole.luck.cut_short) == (True, False)
    assert "The time ran out" in said(cut)
    assert cut.chance in (None, whole.chance)
    assert whole.chance == pytest.approx(best_play(bench, {"Lamp": 3}), abs=1e-5)


def test_a_mean_cost_says_whether_it_is_an_estimate(party):
    exact, sampled = (
        chances(bench_of(ROD_AND_INGOTS + "\nIron Plate"), {"Shovel": 1}),
        chances(party, {"Tent": 2}),
    )
    assert (exact.works, exact.luck.cost_estimated, exact.luck.cost_error) == (True, False, 0)
    assert sampled.luck.cost_estimated
    assert 0 < sampled.luck.cost_error < 0.1 * sampled.expected_cost
    assert "estimate" in said(chances(party, {"Blunderbuss": 1}))


def test_the_best_find_is_never_at_least_more_than_something(party):
    find = Luck(best_find=BestFind(material="Ruby", chance=0.9999))
    assert "at least 99.9%" in said(plan(party, {"Tent": 1}).model_copy(update={"chance": 0.7, "luck": find}))


def test_the_best_find_can_be_a_missing_core():
    bench = bench_of(
        "Iron Ingot", BOOK.replace("[3 Earth, 2 Metal], Capacity 2", "[3 Earth, 2 Metal], Capacity 3")
    )
    answer = with_chances(bench, plan(bench, {"Ruby Ring": 1}))
    assert (answer.chance, answer.luck.best_find.material) == (0, "Ruby")
    assert answer.luck.best_find.chance > 0.5


def test_a_search_that_is_too_large_gives_an_estimate_with_its_error(monkeypatch):
    bench, goals = bench_of("Twig x5", LAMPS + "Wand: [2 Wood], Capacity 1"), {"Lamp": 2, "Wand": 1}
    monkeypatch.setattr(widening, "_SEARCH", 0)
    answer = chances(bench, goals)
    assert answer.luck.estimated
    assert 0 < answer.chance_error < 0.02
    assert answer.chance == pytest.approx(best_play(bench, goals), abs=0.03)


def test_boxes_that_are_cut_short_still_hold_the_chance(monkeypatch):
    book = LAMPS + "Wand: [2 Wood], Capacity 1\nPole: [2 Wood], Capacity 1"
    bench, goals = bench_of("Twig x4", book), {"Lamp": 1, "Wand": 1, "Pole": 1}
    monkeypatch.setattr(choosing, "_BOXES", 0)
    monkeypatch.setattr(choosing, "_SEEDS", 1)
    monkeypatch.setattr(widening, "_SEARCH", 0)
    monkeypatch.setattr(widening, "_RUNS", 0)
    answer = chances(bench, goals)
    assert answer.chance_error > 0
    assert abs(answer.chance - (ONE_WOOD + 6 / 216) ** 3) <= answer.chance_error + 0.03


def test_the_wilson_interval():
    assert wilson_interval(50, 100) == pytest.approx((0.5, 0.0962), abs=1e-4)
    assert wilson_interval(0, 20) == pytest.approx((0.1611 / 2, 0.1611 / 2), abs=1e-4)


def test_goals_that_are_too_many_to_search_are_settled_by_the_boxes(monkeypatch):
    names = ["Lamp", "Wand", "Pole"]
    book = "Twig [1 Wood]\n" + "".join(f"{name}: [2 Wood], Capacity 1\n" for name in names)
    bench, goals = bench_of("Twig x6", book), dict.fromkeys(names, 1)
    whole = chances(bench_of("Twig x7", book), goals)
    monkeypatch.setattr(choosing, "_SOLVES_A_GOAL", 100)
    monkeypatch.setattr(choosing, "_SEEDS", 0)
    monkeypatch.setattr(widening, "_SEARCH", 0)
    answer = chances(bench, goals)
    assert (answer.chance, answer.chance_error) == (pytest.approx(whole.chance), 0)
