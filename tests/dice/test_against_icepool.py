"""The rules again, from their wording, in a library that works in exact fractions."""

import icepool
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool
from craftwise.dice.question import Question, dice_odds
from craftwise.dice.rules import DiceRules

BOTCH = -1


def wod(dice, difficulty, specialty=False, willpower=False, more_ones=False, cancel=True):
    def die(face):
        return icepool.Vector((2 if face == 10 and specialty else int(face >= difficulty), int(face == 1)))

    def result(hits, ones):
        if not willpower and (ones > hits if more_ones else ones and not hits):
            return BOTCH
        return (max(0, hits - ones) if cancel else hits) + willpower

    return (dice @ icepool.d10.map(die)).map(result, star=True)


def exalted(dice, automatic=0, nine=1):
    die = icepool.d10.map(
        lambda face: icepool.Vector(({7: 1, 8: 1, 9: nine, 10: 2}.get(face, 0), int(face == 1)))
    )
    return (max(1, dice) @ die).map(lambda hits, ones: hits + automatic or (BOTCH if ones else 0), star=True)


def overseer(dice, additional=0):
    die = icepool.Die([0] * 7 + [1, 1, 1 + icepool.Again], again_depth=13, again_end=0)
    if dice <= 0:
        return icepool.Die([0] * 9 + [1 + die])
    return (dice @ die).map(lambda hits: hits + additional if hits else 0)


def assert_same_roll(pool, die):
    ours = odds(pool)
    plain = die.map({BOTCH: 0})
    expected = [float(plain.probability(count)) for count in range(len(ours.successes))]
    assert ours.successes == pytest.approx(expected, abs=1e-12)
    assert sum(expected) == pytest.approx(1, abs=1e-12)
    assert ours.botch == pytest.approx(float(die.probability(BOTCH)), abs=1e-12)


@given(st.integers(1, 12), st.integers(2, 10), st.booleans(), st.booleans(), st.booleans(), st.booleans())
def test_a_wod_roll(dice, difficulty, specialty, willpower, more_ones, cancel):
    pool = Pool(
        game="wod",
        dice=dice,
        difficulty=difficulty,
        specialty=specialty,
        automatic=willpower,
        botch_on_more_ones=more_ones,
        ones_cancel=cancel,
    )
    assert_same_roll(pool, wod(dice, difficulty, specialty, willpower, more_ones, cancel))


@given(st.integers(-2, 14), st.integers(0, 2), st.booleans())
def test_an_exalted_roll(dice, automatic, double_nines):
    pool = Pool(game="exalted", dice=dice, automatic=automatic, double_nines=double_nines)
    assert_same_roll(pool, exalted(dice, automatic, nine=2 if double_nines else 1))


@given(st.integers(-1, 8), st.integers(0, 3))
def test_an_overseer_roll(dice, additional):
    assert_same_roll(Pool(game="overseer", dice=dice, additional=additional), overseer(dice, additional))


def assert_same_rolls(asked, die, move, rules=None):
    """The chance by each of the first rolls, and the mean of the whole endless chain."""
    target = asked["target"]
    answer = dice_odds(Question(by=range(1, 9), **asked), rules)

    def step(total, roll):
        return total if total == target else min(target, move(total, roll))

    total = icepool.Die([0])
    for roll in range(1, 9):
        total = total.map(step, die).simplify()
        assert answer.by[roll] == pytest.approx(float(total.probability(target)), abs=1e-11)
    moves = [
        [float(die.map(lambda roll, a=a: step(a, roll)).probability(b)) for b in range(target)]
        for a in range(target)
    ]
    if moves[0][0] == 1:
        assert answer.rolls is None
    else:
        mean = np.linalg.solve(np.eye(target) - moves, np.ones(target))[0]
        assert answer.rolls.mean == pytest.approx(mean, rel=1e-7)


@settings(max_examples=30)
@given(st.integers(1, 7), st.integers(2, 10), st.integers(1, 12), st.booleans(), st.booleans(), st.booleans())
def test_wod_rolls_toward_a_target(dice, difficulty, target, specialty, more_ones, resets):
    assert_same_rolls(
        {"game": "wod", "pool": dice, "difficulty": difficulty, "specialty": specialty, "target": target},
        wod(dice, difficulty, specialty, more_ones=more_ones),
        lambda total, roll: total + roll if roll != BOTCH else 0 if resets else total,
        DiceRules(botch_on_more_ones=more_ones, botch_resets=resets),
    )


@settings(max_examples=30)
@given(st.integers(1, 7), st.integers(0, 7), st.integers(1, 14))
def test_exalted_rolls_toward_a_target(dice, difficulty, target):
    asked = {"game": "exalted", "pool": dice, "difficulty": difficulty, "target": target}
    assert_same_rolls(asked, exalted(dice), lambda total, roll: total + max(0, roll - difficulty))


@settings(max_examples=10)
@given(st.integers(0, 4), st.integers(0, 2), st.integers(1, 10))
def test_overseer_rolls_toward_a_target(dice, additional, target):
    asked = {"game": "overseer", "pool": dice, "additional": additional, "target": target}
    assert_same_rolls(asked, overseer(dice, additional), lambda total, roll: total + roll)
