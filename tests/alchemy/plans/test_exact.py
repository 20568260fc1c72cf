"""Plans against a search over every reachable stock."""

import json
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import TICKS, as_cost
from craftwise.alchemy.plans import copies, find, search
from craftwise.alchemy.plans.legs import around_step
from craftwise.alchemy.plans.model import PlanModel
from craftwise.alchemy.plans.planner import Wish, plan, plan_best, plan_most, plan_together
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.reach import reach
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.plans.scope import saved_portents
from craftwise.alchemy.portents import NO_HELP
from craftwise.alchemy.recipes.makeable import makeable
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.model import add_craft
from craftwise.files.alchemy import read_bench
from craftwise.optimise import cp_sat, scip
from craftwise.optimise.deadline import Deadline
from scripts.generate import generate
from scripts.moves import best_move
from tests.alchemy.plans.benches import bench_of
from tests.alchemy.plans.slow import TooMany, best, endings, mixed_bench, small_bench, some_goals

KNOWN = [
    json.loads(line) for line in Path(__file__).with_name("known_plans.jsonl").read_text("utf-8").splitlines()
]


@cache
def searched():
    cases = []
    for seed in range(60):
        with suppress(TooMany):
            bench = small_bench(seed)
            cases.append((seed, bench, list(endings(bench, most_states=800))))
    assert len(cases) > 45
    return cases


def score(answer):
    assert answer.proven
    return (
        (answer.cost, answer.step_count, sum(loan.count for loan in answer.loans)) if answer.works else None
    )


def test_plans_with_known_costs():
    for case in KNOWN:
        saved = {name: tuple(sorted(dice)) for name, dice in case["saved"].items()}
        answer = plan(bench_of(case["book"], case["stock"], saved=saved), case["goals"], shopping=False)
        assert (answer.cost, answer.works, answer.proven) == (case["cost"], case["cost"] is not None, True), (
            case
        )


@pytest.mark.parametrize("way", ["as shipped", "one arc at first", "by CP-SAT", "copy by copy"])
def test_least_cost_then_fewest_steps_then_least_borrowing(way, monkeypatch):
    if way == "one arc at first":
        monkeypatch.setattr(search, "_FIRST_ARCS", 1)
    if way == "copy by copy":
        monkeypatch.setattr(copies, "_ARCS_A_COPY", 0)
    if way == "by CP-SAT":
        monkeypatch.setattr(scip, "_LARGEST_WEIGHT", 0)
    for seed, bench, ends in searched():
        goals = some_goals(seed + 1000 * len(way))
        assert score(plan(bench, goals, shopping=False)) == best(bench, ends, goals), (seed, goals)


def cost_craft_by_craft(bench, goals):
    """By the single-craft CP-SAT model, once for each craft. It shares nothing with the plans' network."""
    model, shelf = (
        cp_sat.new_model(),
        Shelf(
            Lot(bench.book.costs[name] // TICKS, name, count, bench.book.items[name].values)
            for name, count in bench.usable.items()
        ),
    )
    crafts = [
        add_craft(model, shelf, Ask.of(bench.formulas[name]), bench.feats, NO_HELP)
        for name in Counter(goals).elements()
    ]
    for place, lot in enumerate(shelf.lots):
        model.add(sum(craft.used(place) for craft in crafts if place in craft.uses) <= lot.pieces)
    found = cp_sat.minimise(model, sum(craft.weight() for craft in crafts), deadline=Deadline())
    assert found.proven
    return found.bound


@pytest.mark.parametrize("kind", ["ordinary", "contested", "large"])
def test_larger_plans_agree_with_one_assignment_for_each_craft(kind, tmp_path, monkeypatch):
    monkeypatch.setattr(search, "_FIRST_ARCS", 1)
    costs = []
    for seed in range(6):
        bench = read_bench(*generate(kind, 24, 2, seed).for_plans(1).write(tmp_path))
        goals = dict.fromkeys(bench.formulas, 2)
        costs.append(plan(bench, goals, shopping=False).cost)
        assert costs[-1] == cost_craft_by_craft(bench, goals), seed
    assert any(costs)


def test_a_few_crafts_of_a_large_capacity_are_assigned_one_by_one(tmp_path):
    case = generate("ordinary", 40, 2, seed=1).for_plans(6)
    wide = [
        replace(each, capacity=8 * each.capacity, needs={e: 4 * need for e, need in each.needs.items()})
        for each in case.formulas
    ]
    bench = read_bench(*replace(case, formulas=wide).write(tmp_path))
    goals = dict.fromkeys(bench.formulas, 1)
    assert all(job.copies for job in PlanModel(PlanQuestion(bench, dict.fromkeys(goals, (1, 1)))).jobs)
    answer = plan(bench, goals)
    assert (answer.works, answer.cost) == (True, cost_craft_by_craft(bench, goals))


def most_of(bench, ends, goals, name, limit):
    return max((n for n in range(1, limit + 1) if best(bench, ends, goals | {name: n})), default=0)


def test_as_many_as_possible_and_then_the_cheapest():
    for seed, bench, ends in searched()[:25]:
        if not any(bench.feats.adds):
            answer, most = plan_most(bench, "Lamp"), most_of(bench, ends, {}, "Lamp", 20)
            assert answer.goals == {"Lamp": most or 1}, seed
            assert score(answer) == best(bench, ends, answer.goals), seed


def test_what_fits_together_goes_by_priority():
    for seed, bench, ends in searched()[:25]:
        asked, fits = {"Pick": 2, "Alloy": 1, "Lamp": 2}, {}
        for name, count in asked.items():
            if most := most_of(bench, ends, fits, name, count):
                fits[name] = most
        answer = plan_together(bench, asked)
        assert answer.goals == (fits or asked), seed
        assert score(answer) == best(bench, ends, answer.goals), seed


def test_a_shopping_list_is_enough():
    lists = 0
    for seed, bench, _ in searched()[:30]:
        if shopping := plan(bench, {"Pick": 2}).shopping:
            bought = [Holding(item=each.material, count=each.count) for each in shopping]
            assert plan(replace(bench, stock=(*bench.stock, *bought)), {"Pick": 2}).works, seed
            lists += 1
    assert lists > 5


def test_reach_marks_just_what_some_plan_makes():
    marked = 0
    for seed, bench, ends in searched():
        unsure = [
            name
            for name in bench.formulas
            if not best_move(bench, name, saved_portents(bench, name) or [None]).best
        ]
        reached = reach(bench, unsure, time_limit=60)
        assert {name: each.works for name, each in reached.items()} == {
            name: True for name in unsure if best(bench, ends, {name: 1})
        }, seed
        marked += len(reached)
    assert marked > 5


@cache
def mixed():
    cases = []
    for seed in range(60):
        with suppress(TooMany):
            bench = mixed_bench(seed)
            cases.append((seed, bench, list(endings(bench, most_states=300))))
    assert len(cases) > 25
    return cases


def test_plans_that_mix_recipes_with_formulas(monkeypatch):
    stuck = []
    monkeypatch.setattr(find, "around_step", lambda *args: stuck.append(args) or around_step(*args))
    for seed, bench, ends in mixed():
        for goals in map(some_goals, range(3 * seed, 3 * seed + 3)):
            assert score(plan(bench, goals, shopping=False)) == best(bench, ends, goals), (seed, goals)
    assert len(stuck) > 5


def test_the_best_wishes_on_mixed_worlds():
    wishes = {"Pick": Wish(2, 6), "Lamp": Wish(1, 9), "Ore": Wish(2, 3)}
    for seed, bench, ends in mixed():
        held, costs = bench.usable, bench.book.costs
        gains = (
            sum(worth * TICKS * min(most, max(0, hand[n] - held[n])) for n, (most, worth) in wishes.items())
            - sum(costs[name] * max(0, held[name] - hand[name]) for name in hand)
            for hand, *_ in ends
        )
        answer = plan_best(bench, wishes)
        assert (answer.gain, answer.proven) == (as_cost(max(gains)), True), seed


def test_makeable_says_just_what_some_plan_makes():
    for seed, bench, ends in mixed():
        for name, found in makeable(bench, bench.book.makers, Deadline()).items():
            assert found.works == bool(best(bench, ends, {name: 1})), (seed, name)
            assert not found.works or replay(bench, {name: 1}, found.actions).works


def test_a_shopping_list_is_enough_on_mixed_worlds():
    lists = 0
    for seed, bench, _ in mixed()[:16]:
        if shopping := plan(bench, {"Pick": 2}).shopping:
            found = [Holding(item=each.material, count=each.count) for each in shopping]
            enough = {"Pick": 2 - sum(each.count for each in found if each.item == "Pick")}
            assert not enough["Pick"] or plan(replace(bench, stock=(*bench.stock, *found)), enough).works, (
                seed
            )
            lists += 1
    assert lists > 5
