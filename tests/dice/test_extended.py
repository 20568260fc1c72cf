import numpy as np
import pytest

from craftwise.dice.distribution import Distribution, latest
from craftwise.dice.extended import extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool


def test_ten_exalted_dice_total_420_in_84_rolls():
    rolls = extended_roll(Increment.over(odds(Pool(game="exalted", dice=10)).successes), 420).duration()
    assert (round(rolls.mean, 2), rolls.median, rolls.p90) == (84.49, 84, 90)


def test_a_botch_starts_the_total_again():
    roll = odds(Pool(game="wod", dice=6, difficulty=7))
    rolls = extended_roll(Increment.until_botch(roll), 9).duration()
    assert roll.botch == pytest.approx(0.031031)
    assert (round(rolls.mean, 4), rolls.median, rolls.p90) == (5.5662, 5, 8)


def test_a_time_limit_leaves_a_chance_of_failure():
    step = Increment.over(odds(Pool(game="overseer", dice=12, additional=1)).successes)
    assert 0 < extended_roll(step, 30, limit=5).chance < extended_roll(step, 30, limit=6).chance < 1


def test_a_roll_that_cannot_rise_never_finishes():
    assert (
        extended_roll(Increment.over(odds(Pool(game="exalted", dice=1)).successes, 2), 5).duration() is None
    )


def test_a_long_tail_is_summed_in_closed_form():
    twenty_heads_running = extended_roll(Increment(np.array([0, 0.5]), restart=0.5), 20)
    assert twenty_heads_running.mean == pytest.approx(2**21 - 2)


def test_sums_and_maxima_of_two_coins():
    coin = Distribution(np.array([0.5, 0.5]), first=1)
    assert (coin + coin).mean == 3
    assert coin.repeated(5).mean == pytest.approx(7.5)
    assert latest([coin, coin]).mean == 1.75
