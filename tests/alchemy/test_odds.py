from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.alchemy.bench import AlchemyRules
from craftwise.alchemy.can import can
from craftwise.alchemy.odds import odds
from craftwise.api.alchemy import solve
from tests.alchemy.benches import BREASTPLATE, ROD_AND_INGOTS, SIX_MATERIALS, bench_of, crowded_benches
from tests.alchemy.brute import Brute

DICE = st.lists(st.integers(1, 6), min_size=3, max_size=4)


def test_the_breastplates_odds_under_each_ritual():
    answer = odds(bench_of(SIX_MATERIALS), BREASTPLATE)
    assert (answer.odds, answer.expected_cost) == (6 / 216, 33)
    assert [each.fraction for each in answer.rituals] == ["1/36", "1/12", "1139/7776", "2633/7776"]


def test_the_shovels_odds_under_each_ritual():
    answer = odds(bench_of(ROD_AND_INGOTS), "Shovel")
    assert (answer.odds, answer.expected_cost) == (192 / 216, pytest.approx(545 / 192))
    assert [each.fraction for each in answer.rituals] == ["8/9", "23/24", "1927/1944", "10361/10368"]
    assert round(answer.rituals[2].expected_cost, 5) == 2.56556


@settings(max_examples=20)
@given(crowded_benches(), st.booleans(), st.booleans())
def test_rituals_agree_with_a_search_over_every_sequence_of_rerolls(bench, incense, together):
    bench = replace(bench, house_rules=AlchemyRules(reroll_together=together))
    brute = Brute(bench, "Thing")
    for full_moon in (False, True):
        (row,) = can(bench, incense=incense, full_moon=full_moon).formulas
        assert (row.odds, row.expected_cost) == pytest.approx(brute.odds(incense, full_moon, together))


@given(crowded_benches(), DICE)
def test_solve_picks_the_best_three_dice_and_the_best_category(bench, dice):
    answer = solve(bench, "Thing", dice, advice=False)
    found = answer.craft and (answer.cost, answer.craft.slots_used, answer.category)
    assert found == Brute(bench, "Thing").under(dice)


@settings(max_examples=15)
@given(crowded_benches())
def test_the_chart_of_rolls_is_what_solve_gives(bench):
    brute = Brute(bench, "Thing")
    for roll in odds(bench, "Thing").rolls:
        best = brute.under(roll.dice)
        assert (roll.cost, roll.category) == (best[::2] if best else (None, None))


@settings(max_examples=30)
@given(crowded_benches(), DICE, st.integers(0, 3), st.booleans())
def test_reroll_advice_leads_to_the_best_play(bench, dice, used, together):
    used *= not together
    bench = replace(bench, house_rules=AlchemyRules(reroll_together=together))
    best = solve(bench, "Thing", dice, full_moon=True, rerolled=dice[:used], advice=False).reroll.choices[0]
    chance, cost = Brute(bench, "Thing").player(together)(tuple(dice[:used]), tuple(dice[used:]))
    assert (best.odds, best.odds * (best.expected_cost or 0)) == pytest.approx((chance, -cost))


def test_a_die_is_rerolled_only_once():
    bench = bench_of(SIX_MATERIALS)
    assert solve(bench, BREASTPLATE, [4, 5, 1], full_moon=True).reroll.best == (1,)
    assert (1,) not in [c.reroll for c in solve(bench, BREASTPLATE, [4, 5, 1], rerolled=[1]).reroll.choices]
    assert solve(bench, BREASTPLATE, [4, 5, 6], full_moon=True).reroll.best == ()


def test_a_saved_portent_makes_the_odds_0_or_1_whatever_the_ritual():
    bench = bench_of(ROD_AND_INGOTS)
    failing, working = (
        replace(bench, saved={"Shovel": (2, 2, 3)}),
        replace(bench, saved={"Shovel": (2, 2, 3, 4)}),
    )
    assert odds(failing, "Shovel", full_moon=True).odds == can(failing, name="Shovel").formulas[0].odds == 0
    assert (odds(working, "Shovel").odds, odds(working, "Shovel").expected_cost) == (1, 3)
    assert solve(working, "Shovel").category == "Fours"
