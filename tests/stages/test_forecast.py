import random

import numpy as np
import pytest

from craftwise.stages import referee
from craftwise.stages.forecast import forecast
from craftwise.stages.plan import plan
from craftwise.stages.staffing import choose_staff
from craftwise.stages.staged import StagedProject
from tests.stages.oracles import mean_days, played_out
from tests.stages.setups import STAGES, person, setup


def begun(project):
    job = StagedProject(project)
    return job, referee.begin(job, choose_staff(job))


def test_alice_is_on_time_with_chance_0_44384_in_a_mean_of_4_7368_weeks():
    insight = plan(setup([person("Alice", 3, 3, 3)], minimum=3)).stages[0]
    assert insight.on_time == pytest.approx(0.44384, abs=5e-6)
    assert insight.rolls.mean == pytest.approx(4.7368, abs=5e-5)
    assert insight.end == pytest.approx(7 * insight.rolls.mean)


def test_the_amulet_takes_one_person_731_33_days():
    answer = plan(setup("A", preset="Hearthstone Amulet"))
    assert (answer.exact, answer.error, answer.bottleneck) == (True, None, "production")
    assert answer.days.mean == pytest.approx(731.33, abs=0.005)


def test_the_amulet_takes_about_504_days_with_a_different_lead_on_each_stage():
    answer = plan(setup("ABCDE", "A B C D E", preset="Hearthstone Amulet"))
    assert not answer.exact
    assert answer.days.mean == pytest.approx(504, abs=1.5)
    assert 0 < answer.error < 0.005 * answer.days.mean
    assert sum(stage.holds_up for stage in answer.stages) == pytest.approx(answer.days.mean)


def test_a_seed_repeats_the_estimate():
    project = setup("ABC", "A B C A B")
    assert plan(project, 1) == plan(project, 1)
    assert plan(project, 1).days.mean != plan(project, 2).days.mean


def tiny(seed):
    rng = random.Random(seed)
    crew = [
        person(name, rng.randint(1, 2), rng.randint(1, 2), rng.randint(0, 2) + (name == "A"))
        | {"craftsman_needs_no_tools": rng.choice([1, 1, 1, 2, 1.5])}
        for name in "ABC"
    ]
    staff = " ".join("".join(rng.sample("ABC", rng.choice([1, 1, 2, 3]))) for _ in STAGES)
    own = {
        rng.choice(STAGES): {"minimum": rng.randint(0, 2), "successes": rng.randint(0, 3)} for _ in range(2)
    }
    interval = rng.choice(["weeks", "months", "seasons", "years"])
    return setup(crew, staff, stages=own, difficulty=rng.randint(0, 1), successes=2, interval=interval)


@pytest.mark.parametrize("seed", range(24))
def test_the_mean_from_any_state_is_that_of_all_the_referees_plays(seed):
    job, state = begun(tiny(seed))
    state = played_out(job, state, random.Random(seed), rolls=seed % 4)
    ahead = forecast(job, state)
    assert ahead.mean == pytest.approx(mean_days(job, state), abs=2 * (ahead.error or 0) + 1e-7)
    assert (ahead.error or 0) < 0.005 * ahead.mean


@pytest.mark.parametrize(
    ("project", "exact"),
    [
        (setup("A", minimum=2, interval="days"), True),
        (setup("A", minimum=2, rules={"progress_floor": False}), True),
        (setup(["A", person("B", craftsman_needs_no_tools=2.5)], "AB A A AB A"), True),
        (setup("ABC", "A BA CB A BA", minimum=2, interval="weeks"), False),
        (setup("ABC", "A B C A B", rules={"progress_floor": False}), False),
    ],
)
def test_the_forecast_agrees_with_play_through_the_referee(project, exact):
    job, state = begun(project)
    rng, runs = random.Random(0), 400
    ends = [played_out(job, state, rng) for _ in range(runs)]
    days = np.array([end.day for end in ends])
    answer = plan(project)

    def agrees(chance, outcomes):
        return abs(np.mean(outcomes) - chance) <= 4 * (chance * (1 - chance) / runs) ** 0.5 + 1 / runs

    assert answer.exact == exact
    assert answer.days.mean == pytest.approx(days.mean(), abs=4 * days.std() / runs**0.5)
    for day, chance in answer.curve[::5]:
        assert agrees(chance, days <= day + 1e-7)
    timely = [[end.tracks[s.stage].rolls == s.minimum for s in answer.stages] for end in ends]
    assert agrees(answer.on_time, np.all(timely, axis=1))
    for stage, outcomes in zip(answer.stages, np.transpose(timely), strict=True):
        assert agrees(stage.on_time, outcomes)


@pytest.mark.parametrize("interval", ["hours", "days", "weeks", "years"])
def test_the_median_and_p90_are_the_first_times_that_reach_their_chance(interval):
    job, state = begun(setup([person("A", craftsman_needs_no_tools=3)], interval=interval, successes=9))
    ahead, tick = forecast(job, state), job.stages[0].interval / 3
    for share, day in ((0.5, ahead.duration().median), (0.9, ahead.duration().p90)):
        assert ahead.times.by(day - tick / 2) < share <= ahead.times.by(day)
        assert day / tick == pytest.approx(round(day / tick), abs=1e-4)


def test_an_estimate_of_a_slow_project_is_still_within_1_percent():
    """Calibration is one sure roll, which a second lead makes a week sooner: so the truth is known."""
    own = {"insight": {"successes": 0, "minimum": 0}, "design": {"successes": 0, "minimum": 0}}
    own["calibration"] = {"successes": 0, "minimum": 1, "difficulty": 0}
    figures = {"stages": own, "difficulty": 5, "successes": 12}
    estimate, truth = (plan(setup("AB", staff, **figures)) for staff in ("A A A A B", "A A A A A"))
    assert (estimate.exact, truth.exact) == (False, True)
    assert truth.stages[3].rolls.mean > 100
    assert estimate.days.mean == pytest.approx(truth.days.mean - 7, rel=0.001)


def test_with_no_floor_a_stage_that_drifts_down_may_never_end():
    easy = {stage: {"difficulty": 0} for stage in STAGES[1:]}
    project = setup(
        [person("A", 5, 4, 4)], stages=easy, difficulty=5, successes=1, rules={"progress_floor": False}
    )
    answer = plan(project)
    gains = np.random.default_rng(0).choice([0, 1, 2], p=[0.6, 0.3, 0.1], size=(2000, 200, 9)).sum(axis=2) - 5
    assert answer.works
    assert answer.chance == pytest.approx((gains.cumsum(axis=1) >= 1).any(axis=1).mean(), abs=0.04)
