"""What a project makes goes into a bag, and its components can come out of one."""

import pytest

from craftwise.errors import Refused
from tests.projects.tables import (
    ARMOURY,
    KATANA,
    RING,
    SHIP,
    SWORD,
    changed,
    give,
    held,
    new_campaign,
    playing,
)

OLD_KATANA = changed(KATANA, upgrade__made_by="artisan")


@pytest.mark.parametrize(
    ("game", "data", "made"),
    [
        ("artifact", changed(SWORD, crew__0__assistants={"celestial": 20}), {"Sword": 1}),
        ("overseer", ARMOURY, {"Rail Cannon": 1, "Flare": 4, "Power Armor": 1}),
        ("wod", changed(KATANA, upgrade=None), {"Katana": 1, "Katana Blueprint": 1}),
        ("stages", SHIP, {"Ship": 1}),
    ],
)
@pytest.mark.parametrize("crafter", ["Bo", None])
def test_what_is_made_goes_into_the_bag_of_whoever_started_it(game, data, made, crafter):
    campaign = new_campaign(crafters=["Ash", "Bo"])
    campaign.projects.start(game, data, crafter=crafter)
    ended = campaign.projects.downtime(supplied=True)
    assert {(e.item, e.owner): e.after for e in ended.changes} == {
        (item, crafter): n for item, n in made.items()
    }
    campaign.journal.undo()
    assert not held(campaign, *made)


def test_an_item_reaches_the_bag_only_once_upgrading_is_over():
    campaign = playing("wod", KATANA)
    campaign.projects.play(successes=9)
    campaign.projects.play(successes=9)
    assert held(campaign, "Katana", "Katana Blueprint") == {("Katana Blueprint", None): 1}
    campaign.projects.play(botch=True)
    assert (held(campaign, "Katana"), campaign.projects.list().projects[0].status) == ({}, "failed")
    campaign.journal.undo()
    campaign.projects.play(turn="stop")
    assert held(campaign, "Katana") == {("Katana", None): 1}


@pytest.mark.parametrize(
    ("in_the_bag", "from_bags", "botch", "left"),
    [
        (1, True, False, 1),
        (1, True, True, 0),
        (1, False, False, 1),
        (0, False, False, 1),
        (2, True, False, 2),
    ],
)
def test_upgrading_an_item_that_exists_never_doubles_it(in_the_bag, from_bags, botch, left):
    campaign = new_campaign()
    if in_the_bag:
        give(campaign, {"Katana": in_the_bag})
    campaign.projects.start("wod", OLD_KATANA, from_bags=from_bags)
    campaign.projects.play(botch=True) if botch else campaign.projects.play(turn="stop")
    assert sum(held(campaign, "Katana").values()) == left


@pytest.mark.parametrize("own", [{}, {"hilt": 1}])
def test_only_the_components_that_are_needed_leave_the_bags(own):
    campaign = new_campaign()
    give(campaign, {"Hilt": 1, "Bone": 5, "Forge": 2})
    data = changed(SWORD, own=own, crew__0__assistants={"celestial": 20})
    started = campaign.projects.start("artifact", data, from_bags=True).project
    assert (started.taken, started.gauges[-1].total) == ({"Hilt": 1, "Bone": 1, "Forge": 1}, 2)
    assert held(campaign, "Hilt", "Bone", "Forge") == {("Bone", None): 4, ("Forge", None): 1}
    campaign.projects.downtime(supplied=True)
    assert held(campaign, "Hilt", "Bone", "Forge") == {("Bone", None): 4, ("Forge", None): 2}


def test_another_crafters_pieces_and_kept_ones_stay_where_they_are():
    campaign = new_campaign(crafters=["Ash", "Bo"])
    give(campaign, {"Ruby": 1}, "Bo")
    give(campaign, {"Gold": 1}, "Ash")
    campaign.stock.set("Gold", keep="all", owner="Ash")
    started = campaign.projects.start("artifact", RING, crafter="Ash", from_bags=True)
    assert (started.changes, len(started.notes)) == ((), 1)


def test_pieces_that_were_not_used_come_back_when_a_project_is_dropped():
    campaign = new_campaign()
    give(campaign, {"Capacitor Bank": 5})
    assert campaign.projects.start("overseer", ARMOURY, "Work", from_bags=True).project.taken == {
        "Capacitor Bank": 2
    }
    campaign.projects.play()
    campaign.projects.drop("Work")
    assert held(campaign, "Capacitor Bank") == {("Capacitor Bank", None): 5}


def test_a_component_is_found_in_the_bags_one_at_a_time():
    data = changed(RING, artifacts__Ring__plans="complete")
    campaign = playing("artifact", data)
    give(campaign, {"Ruby": 2})
    with pytest.raises(Refused, match="no Gold to spare"):
        campaign.projects.play(turn="find gold", from_bags=True)
    found = campaign.projects.play(turn="find ruby", from_bags=True).project
    assert [turn.component for turn in found.next] == ["Gold", None]
    give(campaign, {"Gold": 1})
    edited = campaign.projects.edit("Work", data, from_bags=True).project
    assert (edited.next[0].name, held(campaign, "Ruby", "Gold")) == ("work", {("Ruby", None): 1})


def test_a_dropped_project_gives_up_what_it_has_made_and_found():
    campaign = playing("artifact", changed(SWORD, crew__0__assistants={"celestial": 20}))
    give(campaign, {"Bone": 2})
    while sum(held(campaign, "Bone").values()):
        due = campaign.projects.status().next
        turn = next((each for each in due if each.component == "Bone"), due[0])
        campaign.projects.play(turn=turn.name, from_bags=turn.component == "Bone")
    campaign.projects.drop("Work")
    parts = ("Hilt", "Bone", "Forge", "Sword")
    assert held(campaign, *parts) == {("Hilt", None): 1, ("Bone", None): 1, ("Forge", None): 1}
    campaign.journal.undo()
    assert not held(campaign, *parts)


@pytest.mark.parametrize(("rolls", "katanas"), [(1, 0), (2, 1), (3, 1)])
def test_an_item_that_is_crafted_outlasts_its_dropped_project(rolls, katanas):
    campaign = playing("wod", KATANA)
    for _ in range(rolls):
        campaign.projects.play(successes=9)
    campaign.projects.drop("Work")
    assert sum(held(campaign, "Katana").values()) == katanas


def test_a_batch_that_an_edit_no_longer_needs_in_full_still_reaches_the_bag():
    data = changed(ARMOURY, want={"Flare": 2}, repair={}, items__Flare__blueprint="read")
    campaign = playing("overseer", data)
    assert campaign.projects.play().project.next[0].label == "Work on Flare ×2 for a day"
    campaign.projects.edit("Work", changed(data, want={"Flare": 1}))
    assert campaign.projects.play(successes=9).project.status == "finished"
    assert held(campaign, "Flare") == {("Flare", None): 2}
