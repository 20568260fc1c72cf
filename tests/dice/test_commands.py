import random
from collections import Counter

import pytest

from craftwise import dice_roll
from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool, roll


@pytest.fixture
def dice(craftwise):
    return lambda words: craftwise("dice", *words.split())


def test_ten_exalted_dice_toward_420(dice):
    answer = dice("odds --game exalted --pool 10 --target 420 --by 90 --json").json
    assert answer["rolls"] == {"mean": pytest.approx(84.49), "median": 84, "p90": 90}
    assert len(answer["successes"]) == 21
    assert answer["by"]["90"] > 0.9
    assert "84.49 rolls on average" in dice("odds --game exalted --pool 10 --target 420").out


def test_six_wod_dice_at_difficulty_7(dice):
    answer = dice("odds --game WoD --pool 6 --difficulty 7 --target 9 --json").json
    assert answer["botch"] == pytest.approx(0.031031)
    assert answer["rolls"] == {"mean": pytest.approx(5.5662, abs=5e-5), "median": 5, "p90": 8}


def test_twelve_overseer_dice_reach_30_in_6_rolls(dice):
    answer = dice("odds --game overseer --pool 12 --additional 1 --target 30 --limit 6 --json").json
    assert answer["chance"] == pytest.approx(0.52656, abs=5e-6)


def test_without_a_target_there_are_no_rolls(dice):
    assert dice("odds --game wod --pool 3 --json").json["rolls"] is None


def test_a_target_of_0_takes_no_rolls(dice):
    assert dice("odds --game exalted --pool 1 --difficulty 5 --target 0 --json").json["rolls"]["mean"] == 0


@pytest.mark.parametrize(
    ("words", "said"),
    [
        ("exalted --pool 1 --difficulty 2 --target 5", "can never finish"),
        ("wod --pool 0 --target 1", "can never finish"),
        ("wod --pool 1 --difficulty 10 --target 5000", "practically never"),
        ("wod --pool 1 --difficulty 10 --target 100", "about 1.3 × 10^31 rolls"),
        ("exalted --pool 2 --target 9 --limit 2", "no chance"),
    ],
)
def test_a_hopeless_roll_says_so(dice, words, said):
    ran = dice(f"odds --game {words}")
    assert (ran.code, said in ran.out) == (0, True)


@pytest.mark.parametrize(("rule", "mean"), [("threshold-plus-one", 10), ("all-if-passed", 10), ("all", 2.5)])
def test_the_house_rule_for_what_an_exalted_roll_adds(dice, rule, mean):
    answer = dice(
        f"odds --game exalted --pool 1 --difficulty 2 --target 1 --house-rule artifact_progress={rule} --json"
    ).json
    assert answer["rolls"]["mean"] == pytest.approx(mean)
    assert answer["house_rules"] == {"artifact_progress": rule}


@pytest.mark.parametrize(
    ("words", "successes", "botch"),
    [
        ("wod --faces 8,0,3", 2, False),
        ("wod --faces 8,0,1 --specialty", 2, False),
        ("wod --faces 6,1,1", 0, False),
        ("wod --faces 6,1,1 --house-rule botch_on_more_ones=true", 0, True),
        ("wod --faces 6,1 --difficulty 7", 0, True),
        ("wod --faces 1,1,2 --willpower", 1, False),
        ("wod --faces 6,1,1 --house-rule ones_cancel=false", 1, False),
        ("wod --faces 5,1,1 --house-rule ones_cancel=false", 0, True),
        ("exalted --faces 7,0,1", 3, False),
        ("exalted --faces 8,9,0 --house-rule double_nines=true", 5, False),
        ("exalted --faces 6,1", 0, True),
        ("exalted --faces 6,1 --automatic 2", 2, False),
        ("overseer --faces 8,0,3 --additional 2", 4, False),
        ("overseer --faces 1,7 --additional 2", 0, False),
        ("overseer --pool 0 --faces 9", 0, False),
        ("overseer --pool 0 --faces 0,8 --additional 2", 2, False),
    ],
)
def test_dice_from_the_table(dice, words, successes, botch):
    answer = dice(f"roll --json --game {words}").json
    assert (answer["successes"], answer["botch"]) == (successes, botch)


def test_the_campaigns_house_rules_apply(craftwise, dice):
    craftwise("new", "--house-rule", "botch_on_more_ones=true")
    assert dice("roll --game wod --faces 6,1,1 --json").json["botch"]
    assert not dice("roll --game wod --faces 6,1,1 --house-rule botch_on_more_ones=false --json").json[
        "botch"
    ]


def test_a_seed_repeats_a_roll_and_its_faces_score_the_same(dice):
    first = dice("roll --game overseer --pool 30 --seed 5 --json").json
    assert dice("roll --game overseer --pool 30 --seed 5 --json").json == first
    assert dice(f"roll --game overseer --faces {','.join(map(str, first['faces']))} --json").json == first
    assert len(first["faces"]) == 30 + first["faces"].count(10) > 30


@pytest.mark.parametrize(
    "pool",
    [
        Pool(game="wod", dice=3),
        Pool(game="overseer", dice=0),
        Pool(game="exalted", dice=2),
        Pool(game="exalted", dice=2, double_nines=True),
        Pool(game="wod", dice=3, ones_cancel=False),
    ],
)
def test_thrown_dice_follow_the_odds(pool):
    rng = random.Random(1)
    seen = Counter(roll(pool, rng).successes for _ in range(5000))
    assert [seen[count] / 5000 for count in range(4)] == pytest.approx(odds(pool).successes[:4], abs=0.025)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("odds --game exalt --pool 3", 'did you mean "exalted"'),
        ("odds --game wod --pool 201", "200"),
        ("odds --game wod --pool 3 --difficulty 11", "2 to 10"),
        ("odds --game wod --pool 3 --target 100001", "100000"),
        ("odds --game wod --pool 3 --limit 4", "needs a target"),
        ("odds --game exalted --pool 3 --specialty", "count them in the pool"),
        ("odds --game overseer --pool 3 --difficulty 4", "a DC is a target"),
        ("odds --game wod --pool 3 --house-rule botch_reset=no", 'did you mean "botch_resets"'),
        ("roll --game wod", "--faces"),
        ("roll --game wod --faces 3,11", "1 to 10"),
        ("roll --game wod --faces 3,x", "numbers"),
        ("roll --game wod --pool 3 --faces 3,4", "3 dice"),
        ("roll --game overseer --faces 0,0", "each 10 adds a die"),
        ("roll --game overseer --pool 2 --faces 0,4", "more for its 10s"),
    ],
)
def test_bad_input_names_its_cause(dice, words, cause):
    ran = dice(words)
    assert (ran.code, cause in ran.err) == (2, True)


@pytest.mark.parametrize("rules", ["ones_cancel=false", ["ones_cancel=false"], {"ones_cancel": False}])
def test_a_roll_takes_house_rules_in_every_form_that_a_plan_does(rules):
    assert dice_roll("wod", faces=[8, 1], house_rules=rules).successes == 1
