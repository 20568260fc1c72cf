import math

import numpy as np
import pytest

from craftwise.dice.distribution import Distribution
from craftwise.dice.simulate import Estimate, generator, sample_rolls


def test_sampled_rolls_cover_the_tail_and_failure():
    rolls = Distribution(np.array([0.2, 0.1]), first=3, tail=0.4, rate=0.25)
    estimate = Estimate.of(sample_rolls(rolls, generator(), 50_000))
    assert estimate.chance == pytest.approx(0.7, abs=0.01)
    for roll in range(12):
        assert estimate.by(roll) == pytest.approx(rolls.by(roll), abs=0.01)
    assert (Estimate.of(sample_rolls(rolls, generator(), 50_000)).times == estimate.times).all()


def test_the_error_holds_the_true_mean_19_times_in_20():
    rolls, rng = Distribution(np.full(6, 1 / 6), first=1), generator()
    estimates = [Estimate.of(sample_rolls(rolls, rng, 400)) for _ in range(1000)]
    assert 925 < sum(abs(each.mean - 3.5) <= each.error for each in estimates) < 975


def test_an_estimate_sums_up_the_runs_that_finish():
    estimate = Estimate.of([4, 1.5, math.inf, 2, 3])
    assert estimate.duration().model_dump() == {"mean": 2.625, "median": 2, "p90": 4}
    assert estimate.curve("day").points == [(1.5, 0.2), (2, 0.4), (3, 0.6), (4, 0.8)]
    assert estimate.runs_for(estimate.error / estimate.mean / 2) in (20, 21)
    assert Estimate.of([math.inf]).duration() is None
