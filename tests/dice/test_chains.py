"""Every quick way through a chain, against plain matrix powers."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import stats

from craftwise.dice.distribution import Distribution
from craftwise.dice.extended import extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.question import Question, dice_odds
from craftwise.errors import BadInput


def moves(steps, target):
    matrix = np.zeros((target + 1, target + 1))
    matrix[target, target] = 1
    for held in range(target):
        step = steps[max(begin for begin in steps if begin <= held)]
        matrix[held, 0] += step.restart
        for place, chance in enumerate(step.gains):
            matrix[held, min(max(held + step.least + place, 0), target)] += chance
    return matrix


def assert_same(rolls, steps, target, start):
    matrix = moves(steps, target)
    visits = np.linalg.inv(np.eye(target) - matrix[:-1, :-1])
    finishing = visits @ matrix[:-1, -1]
    assert rolls.chance == pytest.approx(finishing[start], rel=1e-7)
    assert rolls.mean == pytest.approx((visits @ finishing)[start] / finishing[start], rel=1e-6)
    for roll in (1, 5, rolls.quantile(0.1), rolls.quantile(0.5), rolls.quantile(0.99)):
        assert rolls.by(roll) == pytest.approx(np.linalg.matrix_power(matrix, roll)[start, -1], abs=1e-7)


@st.composite
def any_step(draw, least=(-1, 0, 0, 1), restart=(0, 0, 0.001, 0.05), kept=(1, 1, 0.97)):
    weights = np.array([*draw(st.lists(st.integers(0, 9), min_size=2, max_size=5)), draw(st.integers(5, 9))])
    restart, kept = draw(st.sampled_from(restart)), draw(st.sampled_from(kept))
    return Increment(weights / weights.sum() * (kept - restart), draw(st.sampled_from(least)), restart)


@settings(max_examples=150)
@given(st.lists(any_step(), min_size=1, max_size=2), st.integers(1, 30), st.data())
def test_any_chain(steps, target, data):
    steps = dict(zip((0, 7), steps, strict=False))
    start = data.draw(st.integers(0, target - 1))
    assert_same(extended_roll(steps, target, start=start), steps, target, start)


@given(any_step(), st.integers(1, 30), st.integers(1, 120))
def test_a_limit_cuts_the_same_chances_short(step, target, limit):
    rolls = extended_roll(step, target, limit=limit)
    expected = np.linalg.matrix_power(moves({0: step}, target), limit)[0, -1]
    assert rolls.chance == pytest.approx(expected, abs=1e-10)
    assert rolls.by(limit + 50) == pytest.approx(expected, abs=1e-10)


@settings(max_examples=8)
@example([Increment(np.array([0.5, 0.5]))] * 3, 256, 128, 0.9)
@given(
    st.lists(any_step((0,), (0,), (1,)), min_size=3, max_size=3),
    st.integers(2, 300),
    st.integers(1, 150),
    st.sampled_from([0, 0.99]),
)
def test_strides_across_bands(steps, target, second, idle):
    gains = [np.append(idle, np.zeros(len(step.gains) - 1)) + (1 - idle) * step.gains for step in steps]
    bands = [
        (begin, own) for begin, own in zip((0, second, 2 * second), gains, strict=True) if begin < target
    ]
    steps = {begin: Increment(own) for begin, own in bands}
    assert_same(extended_roll(steps, target, start=1), steps, target, 1)


def test_a_start_that_may_already_be_there():
    rolls = extended_roll(Increment(np.array([0.0, 1.0])), 2, start=np.array([0.5, 0.25, 0.25]))
    assert [rolls.by(roll) for roll in range(3)] == [0.25, 0.5, 1]


@pytest.mark.parametrize(("dice", "target"), [(2, 40), (3, 5), (10, 5), (10, 100_000), (100, 3)])
def test_a_roll_that_needs_every_die_to_be_a_10_is_negative_binomial(dice, target):
    rate = 0.1**dice
    rolls = dice_odds(Question(game="exalted", pool=dice, difficulty=2 * dice - 1, target=target)).rolls
    assert rolls.mean == pytest.approx(target / rate)
    if dice < 10:
        assert [rolls.median, rolls.p90] == list(target + stats.nbinom.ppf([0.5, 0.9], target, rate))
    else:
        assert [rolls.median, rolls.p90] == pytest.approx(stats.gamma.ppf([0.5, 0.9], target) / rate)


@pytest.mark.parametrize("target", [3, 60, 400])
def test_one_die_at_difficulty_10_must_win_every_toss_against_a_botch(target):
    rolls = dice_odds(Question(game="wod", pool=1, difficulty=10, target=target)).rolls
    assert rolls.mean == pytest.approx(10 * (2**target - 1), rel=1e-9)


def test_the_largest_roll_is_finished_for_sure_at_its_usual_pace():
    answer = dice_odds(Question(game="wod", pool=200, difficulty=2, target=100_000))
    assert answer.chance == 1
    assert answer.rolls.mean == pytest.approx(100_000 / 160, abs=1)


def test_a_tiny_chance_within_a_limit_keeps_its_digits():
    assert dice_odds(Question(game="exalted", pool=10, target=100, limit=5)).chance == pytest.approx(
        1e-50, rel=1e-9, abs=0
    )


def test_a_chain_too_long_to_write_out_is_refused():
    crawl = Increment(np.array([1 - 1e-9, 1e-9]))
    for steps in (crawl, {0: crawl, 3: crawl}):
        with pytest.raises(BadInput, match="practically never"):
            extended_roll(steps, 5)


def test_a_long_sum_keeps_its_mean_and_a_limit_its_share_of_the_tail():
    slow = Distribution(np.zeros(1), tail=1, rate=0.001)
    assert (slow + slow).mean == pytest.approx(2000)
    assert slow.within(1000).chance == pytest.approx(1 - 0.999**1000)
    assert Distribution.never().mean == math.inf
