import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.dice.extended import absorb, advance
from craftwise.dice.fourier import rolls_through
from craftwise.dice.increment import Increment
from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool


def step(dice, automatic=0, difficulty=3):
    return Increment.over(odds(Pool(game="exalted", dice=dice, automatic=automatic)).successes, difficulty)


@given(
    pools=st.lists(st.tuples(st.integers(4, 16), st.sampled_from([0, 0, 1, 4, 40])), min_size=3, max_size=3),
    starts=st.lists(st.integers(0, 119), min_size=1, max_size=3),
)
def test_the_curve_is_that_of_going_roll_by_roll(pools, starts):
    bands = ((0, 30, step(*pools[0])), (30, 60, step(*pools[1])), (60, 120, step(*pools[2])))
    start = np.bincount(starts, minlength=120) / len(starts)
    quick, slow = rolls_through(bands, start), absorb(lambda state: advance(bands, state), start)
    rolls = range(0, slow.quantile(0.999999) + 1)
    assert [quick.by(roll) for roll in rolls] == pytest.approx([slow.by(roll) for roll in rolls], abs=1e-11)
    assert quick.mean == pytest.approx(slow.mean, rel=1e-10)


def test_a_climb_of_a_million_rolls_has_its_mean():
    """Three dice beat difficulty 5 once in 1,000 rolls, and two beat 3 once in 100: each by just one."""
    bands = ((0, 1000, step(3, difficulty=5)), (1000, 2000, step(2)))
    assert rolls_through(bands, np.eye(1, 2000)[0]).mean == pytest.approx(1_100_000, rel=1e-10)


def test_a_jagged_curve_is_left_to_another_method():
    bands = ((0, 5000, step(3, difficulty=5)), (5000, 10_000, step(10, automatic=400)))
    assert rolls_through(bands, np.eye(1, 10_000, 4999)[0]) is None
