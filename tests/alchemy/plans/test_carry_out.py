import random
from collections import Counter
from dataclasses import replace

import pytest

from craftwise.alchemy.items import as_cost
from craftwise.alchemy.moves import Playthrough
from craftwise.alchemy.plans.carry_out import roll_through
from craftwise.alchemy.plans.planner import plan, plan_together
from craftwise.alchemy.referee import Move, referee
from craftwise.errors import Refused
from tests.alchemy.plans.benches import SHOVEL, bench_of
from tests.alchemy.plans.slow import HANDS, mixed_bench, small_bench


def stock_after(bench, answer, rng):
    """Under the saved dice and then random ones, of which each craft must take its own."""
    saved, rolled = dict(bench.saved), []

    def roll(formula):
        rolled.append(saved.pop(formula, rng.choice(HANDS)))
        return rolled[-1]

    actions = roll_through(bench, answer, roll)
    for move, dice in zip((move for move, _ in actions if isinstance(move, Move)), rolled, strict=True):
        assert move.portent in bench.portents(dice)
    return Playthrough(bench, actions).hand


def test_each_craft_takes_the_saving_that_its_dice_allow():
    bench = bench_of(SHOVEL, "Oak Rod x3, Iron Plate x3, Iron Ingot x3")
    dice = iter([(3, 4, 6), (4, 4, 4), (2, 3, 3)])
    steps = roll_through(bench, plan(bench, {"Shovel": 3}), lambda _: next(dice))
    assert [referee(bench, move).cost for move, _ in steps] == [0, 1, 4]


def test_no_saving_takes_a_piece_that_a_later_craft_needs():
    book = """
    Ore [1 Metal]
    Gem [5 Metal]
    Axe: [2 Metal], Capacity 1, Core n/a
    Bell: [1 Metal], Capacity 1, Core Ore
    """
    bench = bench_of(book, "Ore, Gem")
    steps = roll_through(bench, plan(bench, {"Axe": 1, "Bell": 1}), lambda _: (2, 2, 4))
    assert {move.formula: list(move.used) for move, _ in steps} == {"Axe": ["Gem"], "Bell": ["Ore"]}


@pytest.mark.parametrize("world", [small_bench, mixed_bench])
def test_whatever_is_rolled_the_goals_are_met_for_no_more_than_planned(world):
    cheaper = 0
    for seed in range(40 if world is small_bench else 16):
        bench, rng = world(seed), random.Random(seed)
        answer = plan_together(bench, {"Pick": 2, "Lamp": 2, "Alloy": 1})
        if answer.works:
            hand = stock_after(bench, answer, rng)
            assert hand - bench.usable >= Counter(answer.goals), seed
            cost = as_cost(sum(bench.book.costs[name] * n for name, n in (bench.usable - hand).items()))
            assert cost <= answer.cost, seed
            cheaper += cost < answer.cost
    assert cheaper > 1


def test_a_plan_that_no_longer_fits_is_refused_before_any_die_is_rolled():
    bench = bench_of(SHOVEL, "Oak Rod, Iron Plate, Iron Ingot")
    with pytest.raises(Refused, match="0 can be used"):
        roll_through(replace(bench, stock=bench.stock[1:]), plan(bench, {"Shovel": 1}), pytest.fail)
