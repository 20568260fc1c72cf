import random
from functools import cache
from statistics import mean, stdev

import pytest

from craftwise.dice.pools import roll, score
from craftwise.errors import Refused
from craftwise.wod.game import GAME
from craftwise.wod.play import PLAY
from tests.wod.projects import work

BOTCH = [1] + [2] * 8
OWN_ITEM = {"goal": ["damage"], "made_by": "artisan"}


def hits(count):
    return [10] * count + [2] * (9 - count)


def play(setup, *moves):
    """Each move is the faces of a plain roll, or a turn's name and its faces."""
    state, said = PLAY.start(setup), []
    for move in moves:
        name, faces = move if isinstance(move, tuple) else ("roll", move)
        (turn,) = [turn for turn in PLAY.turns(setup, state) if turn.name == name]
        state, events = PLAY.referee(setup, state, turn, faces and score(turn.pool, faces), 1)
        state = PLAY.state.model_validate_json(state.model_dump_json())
        said += [event.text for event in events]
    return state, " ".join(said)


def test_surplus_does_not_carry_from_blueprint_to_crafting():
    state, said = play(work(), hits(8), hits(5))
    assert (state.stage, state.successes, state.day, "is drawn" in said) == ("crafting", 0, 2, True)


def test_a_botch_sets_only_its_own_stage_back():
    state, said = play(work(), hits(9), hits(4), BOTCH)
    assert (state.stage, state.successes, "loses 4 successes" in said) == ("crafting", 0, True)
    assert play(work(rules={"botch_resets": False}), hits(4), BOTCH)[0].successes == 4


def test_willpower_is_a_success_that_no_1_cancels():
    assert play(work(), hits(4), ("willpower", BOTCH))[0].successes == 5


def test_upgrading_takes_no_willpower_and_gets_harder():
    setup = work(upgrade=OWN_ITEM)
    turns = PLAY.turns(setup, play(setup, hits(1))[0])
    assert [(turn.name, turn.pool and turn.pool.difficulty) for turn in turns] == [
        ("roll", 9),
        ("stop", None),
    ]


def test_a_botch_in_upgrading_destroys_the_item_under_any_rule():
    setup = work(upgrade=OWN_ITEM, rules={"botch_resets": False})
    state, _ = play(setup, hits(3), BOTCH)
    assert (PLAY.standing(setup, state).status, PLAY.turns(setup, state)) == ("failed", ())


def test_the_advice_is_to_stop_at_the_goal_and_the_item_remembers_its_difficulty():
    setup = work(upgrade=OWN_ITEM)
    assert PLAY.turns(setup, play(setup, hits(5))[0])[0].name == "stop"
    state, said = play(setup, hits(5), ("stop", None))
    assert (state.stage, state.upgrades, state.successes, state.day) == ("finished", ("damage",), 1, 1)
    assert "difficulty 9" in said


def test_the_artisan_must_stop_after_the_roll_at_10():
    assert play(work(upgrade=OWN_ITEM), *[hits(1)] * 3)[0].stage == "finished"
    setup = work(upgrade=OWN_ITEM, rules={"upgrade_stays_at_10": True})
    assert PLAY.turns(setup, play(setup, *[hits(1)] * 3)[0])[0].pool.difficulty == 10


def test_an_upgrade_that_is_not_allowed_ends_the_project_at_crafting():
    state, said = play(work(crafts=3, workshop=3, upgrade={"goal": ["damage"]}), hits(9), hits(9))
    assert (state.stage, "Crafts 4" in said) == ("finished", True)


def test_what_is_not_allowed_cannot_be_begun_or_played():
    with pytest.raises(Refused, match="workshop"):
        PLAY.start(work(workshop=0))
    setup = work(upgrade=OWN_ITEM)
    crafting = PLAY.turns(work(), PLAY.start(work()))[1]
    with pytest.raises(Refused, match="not a turn"):
        PLAY.referee(setup, PLAY.start(setup), crafting, score(crafting.pool, hits(9)), 1)


@pytest.mark.parametrize(
    "project",
    [
        {"upgrade": {"goal": ["damage"]}},
        {
            "crafts": 2,
            "workshop": 1,
            "dexterity": 1,
            "blueprint": {"source": "bought"},
            "willpower": {"crafting": 2},
        },
        {"upgrade": {"goal": ["damage"] * 3, "made_by": "another"}, "specialty": True},
        {"upgrade": OWN_ITEM, "rules": {"upgrade_stays_at_10": True}},
    ],
)
def test_play_by_the_advice_agrees_with_the_forecast(project):
    setup, rng, runs = work(**project), random.Random(1), 1000
    advised = cache(lambda state: PLAY.turns(setup, state)[0])
    ends = []
    for _ in range(runs):
        state = PLAY.start(setup)
        while state.stage not in ("finished", "destroyed"):
            turn = advised(state.model_copy(update={"day": 0}))
            state, _ = PLAY.referee(setup, state, turn, turn.pool and roll(turn.pool, rng), 1)
        ends.append(state)
    days = [state.day for state in ends if state.stage == "finished"]
    standing, upgrade = PLAY.standing(setup, PLAY.start(setup)), GAME.plan(setup).upgrade
    assert mean(days) == pytest.approx(standing.forecast.mean, abs=3.5 * stdev(days) / len(days) ** 0.5)
    assert len(days) / runs == pytest.approx(standing.chance or 1, abs=0.045)
    if upgrade:
        reached = sum(state.upgrades == upgrade.goal for state in ends)
        assert reached / runs == pytest.approx(upgrade.chance, abs=0.045)
