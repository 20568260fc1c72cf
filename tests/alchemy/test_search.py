"""The tables, CP-SAT and brute force agree."""

import json
import random
from dataclasses import replace
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings

from craftwise.alchemy.can import can
from craftwise.alchemy.items import ELEMENTS
from craftwise.alchemy.portents import Effect, Portent, portents
from craftwise.alchemy.referee import referee
from craftwise.alchemy.search import branching, engine
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.model import add_craft
from craftwise.alchemy.search.moves import best_moves, costed_shelf
from craftwise.api.alchemy import solve
from craftwise.dice.hands import hands
from craftwise.files.alchemy import read_bench
from craftwise.optimise import cp_sat
from craftwise.optimise.deadline import Deadline
from scripts.generate import generate
from scripts.moves import best_move
from tests.alchemy.benches import bench_of, crowded_benches
from tests.alchemy.brute import PER_DIE, Brute

EVERY_EFFECT = list({each.effect: each for dice in hands(3) for each in portents(dice)}.values())


def results(bench, some=EVERY_EFFECT):
    asks = [("Thing", Ask.of(bench.formulas["Thing"]))]
    (found,) = best_moves(bench, asks, some, bench.usable, Deadline())
    assert all(each.proven for each in found)
    crafts = [referee(bench, each.best) if each.best else None for each in found]
    assert all(craft.cost * 10_000 == each.cost for craft, each in zip(crafts, found, strict=True) if craft)
    return [craft and (craft.cost, craft.slots_used) for craft in crafts]


def by_brute_force(bench):
    brute = Brute(bench, "Thing")
    return [
        brute.best(
            each.category,
            each.dice.count(PER_DIE.index(each.category) + 1) if each.category in PER_DIE else 0,
        )
        for each in EVERY_EFFECT
    ]


def test_there_are_25_distinct_effects():
    assert len(EVERY_EFFECT) == 25


@settings(max_examples=150)
@given(crowded_benches())
def test_the_tables_agree_with_brute_force_in_every_category(bench):
    assert results(bench) == by_brute_force(bench)


@settings(max_examples=40)
@given(crowded_benches())
def test_cp_sat_agrees_with_brute_force_in_every_category(bench):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(branching, "MAX_CELLS", -1)
        assert results(bench) == by_brute_force(bench)


@settings(max_examples=40)
@given(crowded_benches())
def test_a_new_category_that_adds_doubles_and_spares_changes_no_solver(bench):
    grand = Effect((0, 1, 0, 0, 0), 1, 1, doubles_piece=True, doubles_element=True, keeps_piece=True)
    new = [
        Portent("Grand", (1, 1, 1), grand),
        Portent("Lesser", (1, 1, 1), replace(grand, doubles_element=False)),
    ]
    by_tables = results(bench, new)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(branching, "MAX_CELLS", -1)
        assert results(bench, new) == by_tables


@pytest.mark.parametrize("branches", [engine.MAX_BRANCHES, 3])
def test_the_crowded_case_has_its_known_answers_wherever_cp_sat_takes_over(monkeypatch, branches):
    monkeypatch.setattr(engine, "MAX_BRANCHES", branches)
    folder = Path(__file__).with_name("crowded")
    expected = [json.loads(line) for line in (folder / "expected.jsonl").read_text().splitlines()]
    some = None if branches > 3 else "Thing 000"
    rows = can(read_bench(folder / "book.txt", folder / "stock.csv"), name=some).formulas
    assert len(rows) == (60 if branches > 3 else 10)
    for row, known in zip(rows, expected, strict=False):
        assert row.model_dump(include=set(known)) == pytest.approx(known)


@pytest.mark.parametrize("seed", range(12))
def test_on_a_larger_shelf_the_tables_agree_with_cp_sat_on_every_piece(seed):
    """Most pieces are pruned as needless, which must hold with feats, protected pieces, tools and gifts."""
    rng = random.Random(seed)
    case = generate(rng.choice(["ordinary", "contested", "crowded"]), rng.randint(8, 60), 3, seed)
    feats = [
        f"+1 {rng.choice(['', 'Capacity for '])}{rng.choice(ELEMENTS)}" for _ in range(rng.randint(0, 3))
    ] + ["+1 Capacity"] * (seed % 2)
    bench = read_bench(*case.write("."), feats=feats)
    shelf, _ = costed_shelf(bench, bench.usable)
    cheap = [lot.material for lot in shelf.lots[:12]]
    asks = [
        Ask.of(formula, dict.fromkeys(rng.sample(cheap, rng.randint(0, 2)), 1))._replace(
            caps=tuple((name, rng.randint(0, 1)) for name in rng.sample(cheap, rng.choice([0, 0, 1, 4]))),
            gift=rng.choice([None, (0, 7, 0, 9, 0)]),
            extra_slots=rng.randint(0, 3),
            tools=tuple(tuple(rng.sample(cheap, rng.randint(1, 3))) for _ in range(rng.choice([0, 1, 2]))),
        )
        for formula in bench.formulas.values()
    ]
    effects = [each.effect for each in EVERY_EFFECT[::-1] if not any(each.effect.adds)]
    search = engine.Search(shelf, bench.feats, asks, tuple((effect,) for effect in effects), Deadline())
    for (row, ask), (column, effect) in product(enumerate(asks), enumerate(effects)):
        model = cp_sat.new_model()
        solution = cp_sat.minimise(
            model, add_craft(model, shelf, ask, bench.feats, effect).weight(), deadline=Deadline()
        )
        assert search.weight[row, column] == (solution.bound if solution.works else NEVER)


def test_three_elements_cannot_share_a_material_that_is_held_twice():
    book = "Prism [1 Wood, 1 Fire, 1 Earth]\nBoulder [9 Earth]\nThing: [1 Wood, 1 Fire, 1 Earth], Capacity 3"
    assert solve(bench_of("Prism x2\nBoulder", book), "Thing").cost == 15


def test_amounts_too_large_for_tables_are_still_solved():
    book = "Sun [999983 Fire]\nMoon [500009 Fire]\nStar [499991 Fire]\nThing: [1000000 Fire], Capacity 2"
    answer = solve(bench_of("Sun\nMoon\nStar", book), "Thing")
    assert (answer.cost, answer.proven) == (1_000_000, True)


def test_round_figures_keep_their_odd_remainders():
    book = "Slab [1000 Earth]\nBoulder [3000 Earth]\nThing: [2001 Earth], Capacity 2"
    bench = bench_of("Slab x2\nBoulder", book)
    assert [solve(bench, "Thing", dice).cost for dice in ([2, 2, 5], [2, 2, 3])] == [3000, 2000]


def test_a_long_book_is_answered_in_batches(monkeypatch):
    bench = read_bench()
    whole = can(bench)
    monkeypatch.setattr(engine, "ASKS_AT_ONCE", 7)
    assert can(bench) == whole


def test_the_largest_and_finest_costs_are_exact():
    stock = (
        "name,count,cost,owner\nIron Plate,2,999999999.9999,Bo\nIron Ingot,1,0.0001,Ash\nOak Rod,1,0.0003,Bo"
    )
    bench = bench_of(stock, crafter="Ash")
    assert solve(bench, "Shovel").cost == can(bench, name="Shovel").formulas[0].cost == 1_000_000_000.0003


def test_a_search_cut_short_is_not_called_impossible():
    bench = bench_of(
        "Prism x2", "Prism [1 Wood, 1 Fire, 1 Earth]\nThing: [1 Wood, 1 Fire, 1 Earth], Capacity 3"
    )
    assert best_move(bench, "Thing", [None]).works is False
    answer = solve(bench, "Thing", time_limit=0)
    assert (answer.works, answer.proven, answer.bound) == (None, False, 9)
    assert not can(bench, time_limit=0).proven
