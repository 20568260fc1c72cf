import random
import statistics

import pytest

from craftwise.artifact.game import GAME
from craftwise.artifact.play import PLAY
from craftwise.dice.pools import roll
from craftwise.errors import Refused
from tests.artifact.projects import SHORT, Table, artificer, blade, played, project

MORTALS = [artificer(name, "Mortal", intelligence=dots) for name, dots in (("A", 9), ("B", 6))]
PROJECTS = {
    "studied": blade(artificer(workshop="Basic"), material="Jade", study="dissection", tables=SHORT),
    "repeats": blade(artificer(excellency=6), rating=2, make=2, plans=8, tables=SHORT),
    "split": blade(*MORTALS, rating=2, tables=SHORT),
    "split repeats": blade(*MORTALS, rating=2, make=2, tables=SHORT),
}


def texts(events):
    return " ".join(event.text for event in events)


@pytest.mark.parametrize("name", PROJECTS)
def test_play_through_the_referee_takes_as_long_as_the_forecast(name):
    setup = PROJECTS[name]
    state, rng = PLAY.start(setup), random.Random(1)
    assert PLAY.standing(setup, state).forecast.mean == pytest.approx(GAME.plan(setup).periods.mean)
    midway = state
    for _ in range(3 if name == "studied" else 20):
        turn = rng.choice([turn for turn in PLAY.turns(setup, midway) if turn.name != "wait"])
        midway, _ = PLAY.referee(setup, midway, turn, turn.pool and roll(turn.pool, rng), 1)
    for begun in (state, midway):
        times = [
            played(setup, begun, seed)[0].now - begun.now for seed in range(200 if name == "studied" else 30)
        ]
        error = statistics.stdev(times) / len(times) ** 0.5
        assert statistics.fmean(times) == pytest.approx(
            PLAY.standing(setup, begun).forecast.mean, abs=3 * error
        )


def test_a_period_adds_the_successes_over_the_difficulty():
    table = Table(blade(artificer(assistants={"terrestrial": 2})))
    table.take(6)
    table.take(1)
    assert (table.progress, table.standing.elapsed) == (4, 2)


def test_one_roll_counts_for_many_periods():
    table = Table(blade())
    table.take(6, periods=10)
    assert (table.progress, table.standing.elapsed) == (30, 10)


def test_a_roll_stops_counting_where_the_pool_changes_and_at_the_end():
    table = Table(blade(artificer(workshop="Basic")))
    assert "counts for 21 of the 500 periods" in texts(table.take(8, periods=500))
    table.find_all()
    table.take(8, periods=500)
    assert (table.standing.status, table.standing.elapsed, table.turns) == ("finished", 84, ())


def test_components_are_revealed_and_building_waits_for_them():
    table = Table(blade(components=["Gem", "Ore"]))
    assert "reveals" not in texts(table.take(10, periods=7))
    assert "reveals a component: Gem" in texts(table.take(4))
    assert [turn.name for turn in table.turns] == ["work", "find", "wait"]
    assert "reveals a component: Ore" in texts(table.take(10, periods=100))
    assert (table.progress, [turn.name for turn in table.turns]) == (211, ["find", "find Ore", "wait"])
    assert texts(table.take(name="find Ore")) == "Found for Blade: Ore."
    assert [turn.label for turn in table.turns[:-1]] == ["Find Gem, for Blade"]
    table.take()
    assert table.turns[0].name == "work"


def test_a_surplus_finishes_nothing_without_the_components():
    table = Table(blade(artificer(assistants={"celestial": 200})))
    table.take()
    assert table.standing.status == "going"
    assert "Blade is finished" in texts(table.find_all())


def test_a_reusable_component_is_found_once():
    table = Table(blade(make=2, plans="complete", components=["Forge", "Ore"], reusable=["Forge"]))
    assert "Forge" in texts(table.take()) and "Ore" in texts(table.take())
    table.take(10, periods=100)
    assert texts(table.take()) == "Found for Blade #2: Ore."


def test_a_design_botch_is_a_secret_flaw_until_the_end():
    table = Table(blade())
    table.take(10)
    _, *events = table.take(botch=True)
    assert ["flaw" in event.text for event in events] == [event.secret for event in events] == [False, True]
    assert (table.progress, "flaw" in table.standing.model_dump_json()) == (7, False)
    table.take(10, periods=100)
    table.find_all()
    assert not any(event.secret for event in table.take(botch=True))
    assert "to have 1 flaw" in texts(event for event in table.take(10, periods=100) if not event.secret)


@pytest.mark.parametrize(
    ("study", "successes", "rolls"), [("careful", 4, 4), ("dissection", 4, 8), ("careful", 2, 0)]
)
def test_study_adds_six_dice_to_some_rolls(study, successes, rolls):
    table = Table(blade(artificer(occult=3), study=study, studied_rating=3))
    assert (table.turns[0].name, table.turns[0].pool.dice) == ("study", 8)
    table.take(successes)
    pools = []
    for _ in range(9):
        pools.append(table.turns[0].pool.dice)
        table.take(4)
    assert pools == [16] * rolls + [10] * (9 - rolls)


@pytest.mark.parametrize(("study", "dice"), [("dissection", 10), ("careful", 16)])
def test_a_botch_explodes_only_a_dissected_copy(study, dice):
    table = Table(blade(study=study, studied_rating=3, study_rolls=5))
    assert ("9 levels of lethal damage" in texts(table.take(botch=True))) == (study == "dissection")
    assert table.turns[0].pool.dice == dice


@pytest.mark.parametrize(
    ("turn", "periods", "a_day", "total"),
    [("wait", 84, 1, 210), ("wait", 85, 1, 420), ("wait", 168, 2, 210), ("work-3", 1, 1, 420)],
)
def test_a_repeat_lapses_after_a_season_or_another_artifact(turn, periods, a_day, total):
    artifacts = {"Blade": {"rating": 1, "plans": "complete"}, "Bow": {"rating": 1}}
    table = Table(project(artifacts, make={"Blade": 2, "Bow": 1}, house_rules={"periods_per_day": a_day}))
    table.take()
    table.take()
    table.take(10, periods=100)
    table.take(name=turn, periods=periods)
    assert table.standing.gauges[0].total == total


def test_a_design_may_be_done_out_of_turn_but_not_its_building():
    table = Table(blade(rating=2))
    table.take(10, periods=1000, name="work-4")
    assert "work-4" not in [turn.name for turn in table.turns]
    assert table.standing.exact
    assert table.standing.forecast.mean < GAME.plan(table.setup).periods.mean - 400


def test_the_state_of_a_five_dot_tree_stays_small():
    table = Table(blade(artificer(craft=7, lore=7, occult=7), rating=5))
    for _ in range(60):
        table.take(12, periods=table.turns[0].most_intervals)
    assert table.standing.gauges[-1].done > 15
    assert len(table.state.model_dump_json()) < 400


def test_a_crew_that_cannot_finish_is_refused():
    with pytest.raises(Refused, match="Ayla is short by 1 in Lore"):
        PLAY.start(blade(artificer(lore=2)))
