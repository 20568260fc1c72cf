"""The tables, CP-SAT and brute force agree."""

import json
import math
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings

from craftwise.alchemy.can import can
from craftwise.alchemy.portents import Effect, Portent, portents
from craftwise.alchemy.referee import referee
from craftwise.alchemy.search import best_move, branching, engine
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.moves import best_moves
from craftwise.alchemy.solve import solve
from craftwise.dice.sixes import hands
from craftwise.files.alchemy import read_bench
from tests.alchemy.benches import bench_of, crowded_benches
from tests.alchemy.brute import PER_DIE, Brute

EVERY_EFFECT = list({each.effect: each for dice in hands(3) for each in portents(dice)}.values())


def results(bench, some=EVERY_EFFECT):
    asks = [("Thing", Ask.of(bench.formulas["Thing"]))]
    (found,) = best_moves(bench, asks, some, bench.usable, math.inf)
    assert all(each.proven for each in found)
    crafts = [referee(bench, each.move) if each.move else None for each in found]
    assert all(craft.cost * 10_000 == each.cost for craft, each in zip(crafts, found, strict=True) if craft)
    return [craft and (craft.cost, craft.slots_used) for craft in crafts]


def by_brute_force(bench):
    brute = Brute(bench, "Thing")
    return [
        brute.best(each.category, each.dice.count(PER_DIE.index(each.category) + 1) if each.category in PER_DIE else 0)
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
    new = [Portent("Grand", (1, 1, 1), grand), Portent("Lesser", (1, 1, 1), replace(grand, doubles_element=False))]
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


def test_three_elements_cannot_share_a_material_that_is_held_twice():
    book = "Prism [1 Wood, 1 Fire, 1 Earth]\nBoulder [9 Earth]\nThing: [1 Wood, 1 Fire, 1 Earth], Capacity 3"
    assert solve(bench_of("Prism x2\nBoulder", book), "Thing").cost == 15


def test_amounts_too_large_for_tables_are_still_solved():
    book = "Sun [999983 Fire]\nMoon [500009 Fire]\nStar [499991 Fire]\nThing: [1000000 Fire], Capacity 2"
    answer = solve(bench_of("Sun\nMoon\nStar", book), "Thing")
    assert (answer.cost, answer.proven) == (1_000_000, True)


def test_the_largest_and_finest_costs_are_exact():
    stock = "name,count,cost,owner\nIron Plate,2,999999999.9999,Bo\nIron Ingot,1,0.0001,Ash\nOak Rod,1,0.0003,Bo"
    bench = bench_of(stock, crafter="Ash")
    assert solve(bench, "Shovel").cost == can(bench, name="Shovel").formulas[0].cost == 1_000_000_000.0003


def test_a_search_cut_short_is_not_called_impossible():
    bench = bench_of("Prism x2", "Prism [1 Wood, 1 Fire, 1 Earth]\nThing: [1 Wood, 1 Fire, 1 Earth], Capacity 3")
    assert best_move(bench, "Thing", [None]).works is False
    answer = solve(bench, "Thing", time_limit=0)
    assert (answer.works, answer.proven, answer.bound) == (None, False, 9)
    assert not can(bench, time_limit=0).proven
