import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from craftwise.dice.faces import read_faces
from craftwise.dice.pools import Pool, from_successes, roll, score
from craftwise.dice.sums import sum_in_words
from craftwise.errors import BadInput

WOD, EXALTED = Pool(game="wod", dice=3), Pool(game="exalted", dice=3)
OVERSEER = Pool(game="overseer", dice=4, additional=2)


@pytest.mark.parametrize("sides", [6, 10])
@pytest.mark.parametrize("typed", ["4,5,6", "456", " [4 5 6] ", "(4, 5, 6,)", "4-5-6", "4/5/6", "4; 5; 6"])
def test_dice_as_players_type_them(typed, sides):
    assert read_faces(typed, sides) == (4, 5, 6)


@pytest.mark.parametrize(("typed", "faces"), [("10", (10,)), ("803", (8, 10, 3)), ("1,0,10", (1, 10, 10))])
def test_a_ten_is_typed_as_10_or_0(typed, faces):
    assert read_faces(typed) == faces


@pytest.mark.parametrize(
    ("typed", "sides", "cause"),
    [
        ("4,5,66", 6, "1 to 6, not 66"),
        ("45 6", 6, "1 to 6, not 45"),
        ("450", 6, "1 to 6, not 0"),
        ("4,5,66", 10, "not 66"),
        ("8103", 10, "one die or two"),
        ("4,,5", 6, "commas between"),
        ("4,-5,6", 6, "commas between"),
        ("4.5.6", 6, "commas between"),
        ("", 10, "commas between"),
    ],
)
def test_a_slip_is_never_read_as_other_dice(typed, sides, cause):
    with pytest.raises(BadInput, match=cause):
        read_faces(typed, sides)


pools = st.builds(
    Pool,
    game=st.sampled_from(["wod", "exalted", "overseer"]),
    dice=st.integers(0, 5),
    difficulty=st.integers(2, 10),
    automatic=st.integers(0, 1),
    additional=st.integers(0, 2),
    **dict.fromkeys(["specialty", "botch_on_more_ones", "ones_cancel", "double_nines"], st.booleans()),
)


@given(pools, st.integers(0, 1000))
def test_a_roll_given_as_its_successes_comes_to_the_same_as_its_faces(pool, seed):
    rolled = roll(pool, random.Random(seed))
    bare = score(pool.model_copy(update={"automatic": 0, "additional": 0}), rolled.faces)
    on_the_dice = bare.successes
    if bare.botch and not pool.cancels and pool.automatic:
        on_the_dice = rolled.successes - pool.automatic
    given = from_successes(pool, on_the_dice, botch=rolled.botch, ones=rolled.ones)
    assert given == rolled.model_copy(update={"faces": ()})


@pytest.mark.parametrize(
    ("pool", "given", "cause"),
    [
        (WOD, {"successes": 4}, "3 dice cannot come to 4 successes"),
        (WOD, {"successes": 2, "ones": 1}, "2 successes with 1 one"),
        (EXALTED, {"successes": 1, "botch": True}, "a botch has no successes"),
        (EXALTED, {"successes": -1}, "not -1"),
        (OVERSEER, {"successes": 0, "botch": True}, "never botches"),
        (OVERSEER, {"successes": 0, "ones": 5}, "4 dice cannot show 5 ones"),
    ],
)
def test_a_count_that_the_dice_cannot_give_is_refused(pool, given, cause):
    with pytest.raises(BadInput, match=cause):
        from_successes(pool, **given)


@pytest.mark.parametrize(
    ("pool", "faces", "words"),
    [
        (OVERSEER, (8, 8, 2, 8), "three 8s + 2 additional"),
        (OVERSEER, (1, 2, 3, 4), "no die succeeds"),
        (Pool(game="overseer", dice=0, additional=2), (10, 8), "one 8 + one 10"),
        (Pool(game="overseer", dice=0), (9,), "no die succeeds"),
        (EXALTED, (10, 7, 10), "one 7 + two 10s counted twice"),
        (EXALTED, (1, 2, 3), "no die succeeds, with one 1"),
        (WOD, (6, 9, 1), "one 6 + one 9 − one 1"),
        (Pool(game="wod", dice=3, automatic=1), (6, 1, 1), "one 6 − two 1s (not below 0) + 1 automatic"),
    ],
)
def test_a_roll_shows_its_sum(pool, faces, words):
    assert sum_in_words(pool, score(pool, faces)) == words


def test_a_counted_roll_shows_what_was_added():
    assert sum_in_words(OVERSEER, from_successes(OVERSEER, 3)) == "3 on the dice + 2 additional"
