"""Rolls as tables make them."""

import pytest

from craftwise.campaign.answers import OutOfDate
from craftwise.errors import BadInput, Refused
from tests.projects.tables import KATANA, PISTOL, RING, SHIP, SWORD, changed, give, new_campaign, playing


@pytest.mark.parametrize(
    ("game", "data", "done"),
    [
        ("wod", KATANA, 5),
        ("stages", SHIP, 5 - 2),
        ("artifact", changed(RING, crew__0__assistants={"celestial": 1}), 5 + 4 - 3),
    ],
)
def test_a_roll_is_given_as_its_successes(game, data, done, craftwise):
    playing(game, data)
    assert (
        craftwise("project", "roll", "--successes", "5", "--json").json["project"]["gauges"][0]["done"]
        == done
    )
    assert "counted at the table" in " ".join(craftwise("log").out.split())


def test_a_counted_botch_is_a_botch(craftwise):
    projects = playing("wod", KATANA).projects
    projects.play(successes=4)
    assert "loses 4 successes" in craftwise("project", "roll", "--botch").out


def test_making_needs_the_count_of_1s_until_the_roll_reaches_its_dc():
    projects = playing("overseer", changed(PISTOL, items__Gauss_s_Pistol__blueprint="read")).projects
    projects.play()
    with pytest.raises(BadInput) as missing:
        projects.play(successes=0)
    assert missing.value.field == "ones"
    assert "materials are lost" in projects.play(successes=0, ones=2).entry.details[0]
    projects.play()
    assert projects.play(successes=1).project.status == "finished"


@pytest.mark.parametrize(
    ("given", "field"),
    [
        ({"successes": 10}, "successes"),
        ({"successes": 2, "botch": True}, "successes"),
        ({"successes": 2, "faces": "1 2"}, "successes"),
        ({"ones": 2}, "successes"),
        ({"faces": "8 8"}, "faces"),
        ({"difficulty": 11}, "difficulty"),
        ({"extra": 195}, "extra"),
        ({"turn": "rol"}, "turn"),
        ({"from_bags": True}, "from_bags"),
    ],
)
def test_a_roll_that_cannot_be_names_its_field(given, field):
    projects = playing("wod", KATANA).projects
    with pytest.raises(BadInput) as error:
        projects.play(**given)
    assert (error.value.field, projects.status().turns) == (field, 0)


@pytest.mark.parametrize(
    ("game", "data", "dice", "difficulty", "done"),
    [("wod", KATANA, 9, 8, 3), ("stages", SHIP, 8, 4, 5 - 4), ("artifact", RING, 10, 1, 5 - 1)],
)
def test_extra_dice_and_another_difficulty_are_for_one_roll_and_on_the_record(
    game, data, dice, difficulty, done
):
    projects = playing(game, data).projects
    usual = projects.status().next[0]
    played = projects.play(faces=[7, 7, 8, 8, 8] + [2] * (dice - 3), extra=2, difficulty=difficulty)
    assert f"with 2 dice more, this once at difficulty {difficulty}" in played.entry.text
    after = played.project.next[0]
    assert (played.project.gauges[0].done, after.pool, after.difficulty) == (
        done,
        usual.pool,
        usual.difficulty,
    )


def test_dice_that_were_seen_keep_the_terms_that_they_were_rolled_on():
    campaign = playing("wod", KATANA)
    first = campaign.projects.play(extra=3, difficulty=9).played[0].roll
    campaign.journal.undo()
    for dodge in ({"extra": 0}, {"difficulty": 7}, {"successes": 9}):
        with pytest.raises(Refused, match="saved"):
            campaign.projects.play(**dodge)
    assert campaign.projects.play().played[0].roll == first


@pytest.mark.parametrize(
    ("game", "data", "rule", "faces", "successes"),
    [
        ("artifact", RING, {"double_nines": True}, [9, 9] + [2] * 8, 4),
        ("stages", SHIP, {"double_nines": True}, [9, 9] + [2] * 6, 4),
        ("wod", KATANA, {"ones_cancel": False}, [9, 9] + [1] * 7, 2),
    ],
)
def test_the_house_rules_for_9s_and_1s(game, data, rule, faces, successes):
    projects = playing(game, data, house_rules=rule).projects
    assert projects.play(faces=faces).played[0].roll.successes == successes


def test_every_pool_and_count_shows_its_sum(craftwise):
    playing("overseer", PISTOL)
    said = " ".join(craftwise("project", "roll").out.split())
    assert "14 dice = Intelligence 7 + Science 6 + specialty 1" in said
    assert "gains 1 for Intelligence 7 and 1 for Science 6" in said
    said = " ".join(craftwise("project", "roll", "--faces", "8,8,8" + ",2" * 11).out.split())
    assert "5 successes (three 8s + 2 additional)" in said and "after 1 hour" in said


@pytest.mark.parametrize(
    ("game", "data", "passes"),
    [("wod", KATANA, True), ("wod", changed(KATANA, item__name="Sabre"), False), ("stages", SHIP, False)],
)
def test_saved_dice_pass_only_to_the_same_game_and_item(game, data, passes):
    campaign = playing("wod", KATANA)
    faces = campaign.projects.play().played[0].roll.faces
    campaign.journal.undo()
    campaign.journal.undo()
    assert campaign.projects.start(game, data, "Work").project.saved == (faces if passes else None)
    campaign.projects.play()
    campaign.projects.drop("Work")
    assert campaign.projects.start("wod", KATANA, "Work").project.saved == (None if passes else faces)


def test_a_stale_roll_is_refused_after_an_undo_and_a_different_turn():
    campaign = playing("wod", KATANA)
    campaign.projects.play(successes=4)
    seen = campaign.journal.position()
    campaign.journal.undo()
    campaign.projects.play(successes=9)
    with pytest.raises(OutOfDate, match="Since then"):
        campaign.projects.play(faces=[7] * 9, seen=seen)
    assert campaign.projects.status().turns == 1


def test_a_stale_roll_is_refused_after_an_edit_and_not_after_others_loot():
    campaign = playing("wod", KATANA)
    seen = campaign.journal.position()
    give(campaign, {"Ruby": 1})
    campaign.projects.play(successes=1, seen=seen)
    seen = campaign.journal.position()
    campaign.projects.edit("Work", changed(KATANA, artisan__specialty=True))
    with pytest.raises(OutOfDate):
        campaign.projects.play(faces=[10] * 9, seen=seen)


def test_with_no_goal_the_successes_of_upgrading_can_be_spent():
    projects = playing("wod", changed(KATANA, upgrade={"made_by": "artisan"})).projects
    for _ in range(3):
        status = projects.play(successes=3).project
    assert [turn.name for turn in status.next] == ["buy difficulty", "stop", "buy damage"]
    assert projects.downtime().entry is None
    projects.play(turn="buy damage")
    ended = projects.play(turn="buy damage").project
    assert (ended.status, ended.notes) == ("finished", ("Upgrades: +1 Damage (×2).",))


def test_a_stale_roll_is_told_who_acted_since():
    campaign = new_campaign(crafters=["Ash", "Bo"])
    campaign.projects.start("wod", KATANA, "Work")
    seen = campaign.journal.position()
    assert campaign.projects.play(successes=4, by="bo").entry.crafter == "Bo"
    campaign.projects.edit("Work", changed(KATANA, artisan__crafts=5), by="Ash")
    with pytest.raises(OutOfDate, match="Edited the project Work, by Ash"):
        campaign.projects.play(successes=1, seen=seen)
    campaign.journal.undo()
    with pytest.raises(OutOfDate, match="Bo, on Work: Blueprinting"):
        campaign.projects.play(successes=1, seen=seen)


def test_dice_never_go_to_another_artifact_while_a_component_waits_to_be_found():
    data = changed(SWORD, artifacts__Hilt__plans="complete", artifacts__Hilt__components=["Bone"] * 2)
    projects = playing("artifact", changed(data, artifacts__Hilt__reusable=[])).projects
    assert [turn.name for turn in projects.status().next if turn.pool] == ["work-3"]
    with pytest.raises(BadInput, match="takes no dice: Find Bone"):
        projects.play(successes=5)
    assert projects.play(turn="work", successes=5).played[0].turn == "work-3"
