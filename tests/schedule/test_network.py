import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.artifact.schedule.network import Activity, Lapse, exactly, simulated
from craftwise.dice.distribution import Distribution


def coin(low):
    """`low` or two more, evenly."""
    return lambda: Distribution(np.array([0.5, 0, 0.5]), low)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.sets(st.integers(0, 5)), st.integers(1, 3)), min_size=1, max_size=6))
def test_the_time_is_that_of_listing_every_outcome(tasks):
    afters = [tuple(other for other in after if other < place) for place, (after, _) in enumerate(tasks)]
    activities = [Activity(after, coin(low)) for after, (_, low) in zip(afters, tasks, strict=True)]
    outcomes = []
    for times in itertools.product(*((low, low + 2) for _, low in tasks)):
        ends = []
        for after, time in zip(afters, times, strict=True):
            ends.append(max((ends[other] for other in after), default=0) + time)
        outcomes.append(max(ends))
    estimate = simulated(activities)
    assert estimate.mean == pytest.approx(np.mean(outcomes), abs=2 * estimate.error)
    if exact := exactly(activities):
        assert [exact.by(time) for time in range(31)] == pytest.approx(
            [np.mean(np.array(outcomes) <= time) for time in range(31)]
        )


def test_only_a_series_parallel_network_is_exact():
    diamond = [Activity(after, coin(1)) for after in ((), (0,), (0,), (0, 1, 2))]
    zigzag = [Activity(after, coin(1)) for after in ((), (), (0, 1), (1,))]
    assert exactly(diamond).mean == pytest.approx(6.5)
    assert exactly(zigzag) is None


def test_a_task_that_begins_late_takes_its_other_time():
    quick, slow = (lambda: Distribution.certain(1)), (lambda: Distribution.certain(11))
    activities = [Activity((), quick), Activity((), coin(3)), Activity((0, 1), quick, Lapse(0, 2, slow))]
    assert exactly(activities) is None
    assert set(simulated(activities).times) == {4, 16}
