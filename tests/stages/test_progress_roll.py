from collections import defaultdict
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.dice.distribution import Distribution
from craftwise.dice.increment import Increment
from craftwise.dice.mixed_intervals import MixedTime
from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool
from craftwise.dice.progress_roll import PATIENCE, ProgressRoll


def step(dice, difficulty):
    return Increment.over(odds(Pool(game="exalted", dice=dice)).successes, difficulty, can_fall=True)


@given(
    st.integers(1, 6),
    st.integers(0, 3),
    st.integers(0, 7),
    st.integers(0, 4),
    st.integers(0, 9),
    st.booleans(),
)
def test_the_chance_by_each_roll_is_that_of_following_every_total(
    dice, difficulty, target, minimum, start, floor
):
    start -= 0 if floor else 4
    roll = ProgressRoll(
        step(dice, min(difficulty, dice - 1) if floor else dice // 3), target, minimum, start, floor
    )
    going, done = {start: 1.0}, 0.0
    for rolls in range(12):
        if rolls >= minimum:
            done += sum(going.pop(progress) for progress in list(going) if progress >= target)
        assert roll.rolls.by(rolls) == pytest.approx(done, abs=1e-12)
        before, going = going, defaultdict(float)
        for (progress, chance), (gain, share) in product(
            before.items(), enumerate(roll.increment.gains, roll.increment.least)
        ):
            going[max(0, progress + gain) if floor else progress + gain] += chance * share


@pytest.mark.parametrize(("dice", "difficulty"), [(1, 1), (1, 2), (4, 3), (7, 4), (3, 5)])
def test_hopeless_means_less_than_an_even_chance_within_10_000_rolls(dice, difficulty):
    gains = step(dice, difficulty)

    def within_patience(target):
        moves = np.zeros((target + 1, target + 1))
        for progress, (gain, chance) in product(range(target), enumerate(gains.gains, gains.least)):
            moves[progress, min(target, max(0, progress + gain))] += chance
        return 1 - np.linalg.matrix_power(moves[:target, :target], PATIENCE)[0].sum()

    first = next(target for target in range(1, 99) if within_patience(target) < 0.5)
    assert not ProgressRoll(gains, first - 1, 1).hopeless
    assert ProgressRoll(gains, first, 1).hopeless
    assert ProgressRoll(gains, 40 * first, 1).hopeless


@given(st.lists(st.tuples(st.integers(0, 3), st.sampled_from([1 / 24, 0.7, 1, 28])), min_size=1, max_size=5))
def test_a_mixed_time_is_the_sum_over_every_combination(jobs):
    chances = np.array([0.5, 0.2, 0.3])
    time = MixedTime.of([(Distribution(chances, first), interval) for first, interval in jobs], offset=-0.01)
    totals = defaultdict(float)
    for extra in product(range(3), repeat=len(jobs)):
        days = sum((first + more) * interval for (first, interval), more in zip(jobs, extra, strict=True))
        totals[round(days - 0.01, 10)] += chances[list(extra)].prod()
    days = sorted(totals)
    running = np.cumsum([totals[day] for day in days])
    assert [time.by(day) for day in days] == pytest.approx(running)
    for share in (0.5, 0.9):
        assert time.quantile(share) == pytest.approx(days[np.searchsorted(running, share - 1e-12)])
