"""Simulated play, with edits along the way, agrees with each new forecast, and makes what was asked for."""

import random
import statistics
from collections import Counter

import pytest

from craftwise.api.setups import Draft, game_named
from craftwise.campaign.games import play_of
from craftwise.dice.pools import roll
from tests.artifact.projects import SHORT, artificer
from tests.projects.tables import ARMOURY, KATANA, SHIP, SWORD, changed
from tests.stages.setups import person

BRAM, MORTAL = artificer("Bram", "Lunar", craft=4), artificer("Cy", "Mortal", intelligence=9)
NEW_CREW = [person("Bo", 5, 5, 2), person("Cy", 3, 2, 5, craftsman_needs_no_tools=2)]

# Each game's project, its edits with the turns that are played before each, and all that it then makes.
STORIES = {
    "artifact": (
        SWORD,
        [
            (3, {"crew": [*SWORD["crew"], MORTAL]}),
            (4, {"artifacts__Sword__plans": 12, "crew__0__workshop": "Flawless"}),
            (3, {"make__Sword": 2, "own": {"Bone": 1}}),
            (6, {"crew": [MORTAL, BRAM]}),
        ],
        {"Sword": 2},
    ),
    "overseer": (
        ARMOURY,
        [
            (4, {"character__intelligence": 11, "character__resolve": 2}),
            (4, {"want__Flare": 6, "items__Rail_s_Cannon__blueprint": "found"}),
            (9, {"character__crafts__ranged": 3, "items__Capacitor_s_Bank__owned": 2}),
            (3, {"repair__Scout_s_Drone": 9}),
        ],
        {"Rail Cannon": 1, "Flare": 6, "Power Armor": 1, "Capacitor Bank": 1},
    ),
    "wod": (
        changed(KATANA, item__rarity=14, upgrade=None),
        [
            (1, {"artisan__intelligence": 1, "willpower__blueprint": 2}),
            (1, {"blueprint__source": "bought"}),
            (2, {"artisan__dexterity": 5, "artisan__crafts": 5}),
            (0, {"upgrade": {"goal": ["damage"]}}),
        ],
        {"Katana": 1},
    ),
    "stages": (
        SHIP,
        [
            (2, {"crew": [person("Ann"), *NEW_CREW]}),
            (2, {"project__successes": 9}),
            (4, {"crew": NEW_CREW, "project__requirements": ["Dock"]}),
            (8, {"crew__0__dexterity": 2, "house_rules": {"double_nines": True}}),
        ],
        {"Ship": 1},
    ),
}
RUNS = {"artifact": 60, "overseer": 80, "wod": 200, "stages": 70}


def setup_for(game, data):
    return Draft(game_named(game), data, table_changes=SHORT if game == "artifact" else {}).setup()


def play_on(play, setup, state, rng, turns=None):
    """The advised turns, to the end or for so many. Returns the last state and what was made."""
    made = Counter()
    while turns != 0 and (offered := play.turns(setup, state)):
        state, events = play.referee(
            setup, state, offered[0], offered[0].pool and roll(offered[0].pool, rng), 1
        )
        made.update({name: count for event in events for name, count in event.made})
        turns = turns and turns - 1
    return state, made


@pytest.mark.parametrize("game", STORIES)
def test_play_after_each_edit_takes_as_long_as_the_new_forecast(game):
    (data, edits, goods), play, rng = STORIES[game], play_of(game_named(game)), random.Random(2)
    setup = setup_for(game, data)
    state, made = play.start(setup), Counter()
    for turns, changes in edits:
        state, more = play_on(play, setup, state, rng, turns)
        made += more
        before, data = play.elapsed(setup, state), changed(data, **changes)
        old, setup = setup, setup_for(game, data)
        state, _ = play.edit(old, setup, state)
        state = play.state.model_validate_json(state.model_dump_json())
        standing = play.standing(setup, state)
        assert standing.elapsed >= before
        ends = [play_on(play, setup, state, rng) for _ in range(RUNS[game])]
        survived = [end for end in ends if play.standing(setup, end[0]).status == "finished"]
        times = [play.elapsed(setup, end) - standing.elapsed for end, _ in survived]
        error = statistics.stdev(times) / len(times) ** 0.5
        assert statistics.fmean(times) == pytest.approx(standing.forecast.mean, abs=3.5 * error)
        assert len(survived) / len(ends) == pytest.approx(standing.chance or 1, abs=0.08)
    assert [made + more for _, more in survived] == [goods] * len(survived)
