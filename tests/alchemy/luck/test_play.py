"""The way of play: it does what was shown, as often as was shown."""

import math
import random
from dataclasses import replace
from pathlib import Path

import pytest

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import Part, Recipe, Shop
from craftwise.alchemy.luck import widening
from craftwise.alchemy.luck.play import Make, Progress, Roll, Stop, from_here, next_step
from craftwise.alchemy.moves import Break
from craftwise.files.alchemy import read_bench
from tests.alchemy.benches import BREASTPLATE, bench_of
from tests.alchemy.luck.playing import chances, play_out, take
from tests.alchemy.luck.slow import world
from tests.alchemy.luck.worlds import mixed_world

LAMPS = "Twig [1 Wood]\nLamp: [2 Wood], Capacity 1\n"


def assert_as_often_as_shown(bench, goals, runs, **rituals):
    answer, rng = chances(bench, goals, **rituals), random.Random(1)
    assert 0.05 < answer.chance < 0.95
    progress = from_here(bench, Progress.begin(bench, goals, **rituals))
    ends = [play_out(bench, progress, rng) for _ in range(runs)]
    assert all(
        end.usable[name] >= bench.usable[name] + goals[name] for won, end in ends if won for name in goals
    )
    spread = math.sqrt(answer.chance * (1 - answer.chance) / runs)
    assert sum(won for won, _ in ends) / runs == pytest.approx(answer.chance, abs=3 * spread)
    costs = [
        sum(bench.book.costs[name] * n for name, n in (bench.usable - end.usable).items()) / 10_000
        for won, end in ends
        if won
    ]
    assert sum(costs) / len(costs) == pytest.approx(answer.expected_cost, rel=0.15)


def test_runs_of_the_sample_party():
    assert_as_often_as_shown(read_bench(), {"Tent": 2}, 150)


def test_runs_that_look_only_one_piece_ahead(monkeypatch):
    monkeypatch.setattr(widening, "_SEARCH", 0)
    assert_as_often_as_shown(bench_of("Twig x4", LAMPS), {"Lamp": 4}, 200)


@pytest.mark.parametrize("rituals", [{}, {"incense": True}, {"full_moon": True}])
def test_runs_under_the_rituals(rituals):
    bench = bench_of("Twig x3\nLog x2", "Twig [1 Wood]\nLog [2 Wood]\nLamp: [4 Wood], Capacity 2")
    assert_as_often_as_shown(bench, {"Lamp": 3}, 300, **rituals)


def test_runs_with_recipes():
    bench = bench_of("Log\nSaw", LAMPS + "Log -> Twig x2, Tool Saw\nLamp x2 -> Beacon")
    assert_as_often_as_shown(bench, {"Beacon": 1}, 300)


def test_a_helper_is_rolled_for_only_when_the_goals_dice_will_not_do():
    bench = read_bench()
    progress = Progress.begin(bench, {BREASTPLATE: 1})
    assert next_step(bench, progress).formulas == (BREASTPLATE,)
    assert isinstance(next_step(replace(bench, saved={BREASTPLATE: (4, 5, 6)}), progress), Make)
    unlucky = replace(bench, saved={BREASTPLATE: (2, 2, 3)})
    assert next_step(unlucky, progress).formulas == ("Mythrite Ingot",)


def test_it_stops_with_nothing_spent_once_the_goals_are_out_of_reach():
    bench = replace(bench_of("Twig x2", LAMPS), saved={"Lamp": (2, 2, 3)})
    assert isinstance(next_step(bench, Progress.begin(bench, {"Lamp": 2})), Stop)


def test_a_sure_plan_rolls_first_and_drops_the_preparation_that_the_dice_make_needless():
    bench = read_bench()
    step = next_step(bench, Progress.begin(bench, {"Blunderbuss": 1}))
    assert step.formulas == ("Blunderbuss",)
    step = next_step(replace(bench, saved={"Blunderbuss": (2, 2, 2)}), step.progress)
    assert [move.formula for move, _ in step.sure if not isinstance(move, Break)] == ["Blunderbuss"]


def test_what_was_crafted_is_never_broken():
    book = "Twig [1 Wood]\nLamp: [1 Wood], Capacity 1\nLamp breaks into:\n- Twig x3"
    bench, rng = bench_of("Twig", book), random.Random(0)
    for _ in range(20):
        now, progress = bench, Progress.begin(bench, {"Lamp": 3})
        while isinstance(step := next_step(now, progress), Roll | Make):
            assert not any(isinstance(move, Break) for move, _ in getattr(step, "actions", ()))
            now, progress = take(now, step, rng)
    assert chances(bench, {"Lamp": 3}).chance < 1


def test_loot_half_way_is_thought_about_afresh():
    bench = replace(bench_of("Twig x2", LAMPS + "Log [2 Wood]"), saved={"Lamp": (1, 2, 2)})
    bench, progress = take(bench, next_step(bench, Progress.begin(bench, {"Lamp": 2})), None)
    bench = replace(bench, saved={"Lamp": (2, 2, 3)})
    assert isinstance(next_step(bench, progress), Stop)
    assert isinstance(
        next_step(replace(bench, stock=(*bench.stock, Holding(item="Log", count=1))), progress), Make
    )


def test_a_sure_plan_that_has_lost_its_pieces_does_not_turn_into_a_gamble():
    bench = bench_of("Twig\nLog", LAMPS + "Log [2 Wood]")
    progress = next_step(bench, Progress.begin(bench, {"Lamp": 1})).progress
    poorer = replace(bench, stock=(Holding(item="Twig", count=1),), saved={"Lamp": (2, 2, 3)})
    assert "no longer sure" in next_step(poorer, progress).text


def test_a_bag_that_keeps_all_of_a_helper_does_not_swallow_the_one_made_for_the_goal():
    book = "Twig [1 Wood]\nWick [1 Fire]\nWick: [1 Wood], Capacity 1\nLamp: [1 Fire], Capacity 1, Core Wick"
    bench = replace(bench_of("Twig x5", book), saved={"Lamp": (3, 3, 4), "Wick": (3, 3, 4)})
    bench, progress = take(bench, next_step(bench, Progress.begin(bench, {"Lamp": 1})), None)
    stock = tuple(
        each.model_copy(update={"keep": "all"}) if each.item == "Wick" else each for each in bench.stock
    )
    ((move, _),) = next_step(replace(bench, stock=stock), progress).actions
    assert move.formula == "Lamp"


def test_the_command_succeeds_as_often_as_was_shown(craftwise):
    Path("book.txt").write_text(LAMPS, encoding="utf-8")
    Path("bag.txt").write_text("Twig x2", encoding="utf-8")
    craftwise("new", "--book", "book.txt", "--stock", "bag.txt")
    fresh, shown, runs, wins = (
        Path("campaign.craftwise").read_bytes(),
        craftwise("plan", "Lamp x2", "--json").json,
        30,
        0,
    )
    for seed in range(runs):
        Path("campaign.craftwise").write_bytes(fresh)
        wins += craftwise("plan", "Lamp x2", "--apply", "--gamble", "--seed", seed, "--json").json["reached"]
    assert wins / runs == pytest.approx(shown["chance"], abs=3 * math.sqrt(0.25 / runs))


def test_a_shops_limit_holds():
    trade = Recipe(ingredients=(Part(item="Coin"),), products=(Part(item="Twig"),), limit=1)
    bench = bench_of("Coin x5", LAMPS + "Coin []")
    limited, open_handed = (
        bench.with_shops([Shop(name="Stall", trades=(each,))]) for each in (trade, trade.terms)
    )
    assert 0 < chances(limited, {"Lamp": 2}).chance < chances(open_handed, {"Lamp": 2}).chance


def test_answers_are_repeatable():
    bench, goals = world("copies with an intermediate", 1)
    assert chances(bench, goals) == chances(replace(bench, stock=bench.stock[::-1]), goals)


@pytest.mark.parametrize("seed", range(8))
def test_every_step_on_a_mixed_world_is_legal(seed):
    bench, goals = mixed_world(seed)
    answer, rng = chances(bench, goals), random.Random(seed)
    wins = sum(play_out(bench, Progress.begin(bench, goals), rng)[0] for _ in range(10))
    assert wins / 10 == pytest.approx(
        answer.chance, abs=math.sqrt(answer.chance * (1 - answer.chance)) + 1e-6
    )
