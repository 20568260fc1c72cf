import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.dice.attempts import attempt, until_success
from craftwise.dice.pools import Pool
from craftwise.overseer.advice import read
from craftwise.overseer.designs import Reader
from craftwise.overseer.game import GAME
from craftwise.overseer.reading import Place, study
from tests.overseer import slow
from tests.overseer.projects import TABLES, character, item, project


def pool(dice, additional=0):
    return Pool(game="overseer", dice=dice, additional=additional)


def odds_of(price, who, craft="ranged", **more):
    return GAME.plan(project({"It": item(price, craft)}, who=who, **more)).items[0]


def test_reading_dc_15():
    assert odds_of("D+1500", character("D")).reading_hours == pytest.approx(2.8617, abs=5e-5)


def test_reading_dc_40():
    assert odds_of("C+2000", character("C")).reading_hours == pytest.approx(10.0953, abs=5e-5)


def test_making_at_dc_1():
    assert odds_of("D+100", character("D")).chance == pytest.approx(0.99582, abs=5e-6)


def test_12_dice_reach_dc_30_in_6_rolls():
    who = character("D", crafts={"elixir crafting": 4})
    assert odds_of("D+3000", who, "elixir crafting").chance == pytest.approx(0.52656, abs=5e-6)


def test_by_house_rule_making_never_fails():
    assert odds_of("D+100", character("D"), house_rules={"ones_spoil_making": False}).chance == 1


def test_additional_successes_come_from_attribute_and_skill():
    assert [TABLES.additional(each) for each in (0, 5, 6, 10, 11, 16, 21)] == [0, 0, 1, 1, 2, 3, 4]
    assert [TABLES.additional(1, each) for each in (4, 5, 10, 11, 12, 13, 15, 20)] == [0, 1, 2, 3, 3, 4, 5, 5]


@settings(max_examples=25)
@given(st.integers(0, 8), st.integers(0, 2), st.integers(1, 12), st.sampled_from([None, 2, 6]))
def test_an_attempt_matches_the_slow_count(dice, extra, dc, limit):
    made, spoiled, rolls = slow.attempt(dice, extra, dc, limit)
    ends = attempt(pool(dice, extra), dc, most_ones=dc, limit=limit)
    assert (ends.succeeded.chance, ends.spoiled.chance) == pytest.approx((made, spoiled), abs=1e-11)
    if limit is None:
        assert until_success(ends.succeeded, ends.spoiled).mean == pytest.approx(rolls / made)


def test_the_1s_are_ignored_only_where_they_cannot_matter():
    spoiled = [attempt(pool(14, 2), dc, most_ones=dc).spoiled.chance for dc in range(40, 90, 2)]
    assert spoiled[0] > 0 and spoiled[-1] == 0
    assert min(filter(None, spoiled)) < 1e-15


@pytest.mark.parametrize(("dice", "extra", "resolve", "dc"), [(3, 0, 0, 5), (4, 1, 2, 12), (5, 0, 6, 14)])
def test_the_best_rests_match_the_slow_search(dice, extra, resolve, dc):
    table = study(Reader(pool(dice, extra), pool(resolve, slow.additional(resolve)), 2, 8), dc)
    assert table.hours(dc) == pytest.approx(slow.reading_hours(dice, extra, resolve, dc))


@given(st.integers(1, 20), st.integers(0, 3), st.integers(0, 8), st.integers(1, 150))
@settings(max_examples=15)
def test_the_spread_of_a_reading_has_its_mean(dice, extra, resolve, dc):
    table = study(Reader(pool(dice, extra), pool(resolve), 2, 8), dc)
    dcs = [dc, 1, (dc + 1) // 2]
    for time, each in zip(table.times([Place(each) for each in dcs]), dcs, strict=True):
        assert (time.chance, time.mean) == pytest.approx((1, table.hours(each)))


def test_following_the_advice_takes_the_hours_that_it_says():
    reading = read(project({"It": item("1800")}, who=character("Unranked", resolve=1)), "it")

    def by_table(left, studied, penalty):
        row = next(row.penalties for row in reading.rests if row.least <= left <= row.most)
        return studied and penalty >= row[min(studied, len(row)) - 1]

    limit = next(int(word) for word in reading.advice.split() if word.isdigit())
    by_rule = slow.reading_hours(10, 0, 1, 18, lambda left, studied, penalty: penalty >= limit)
    assert reading.hours.mean == pytest.approx(slow.reading_hours(10, 0, 1, 18, by_table))
    assert reading.advice_hours == pytest.approx(by_rule)
    assert by_rule > reading.hours.mean
