from pathlib import Path

import pytest

from craftwise.campaign.answers import OutOfDate
from craftwise.errors import BadInput, Refused
from tests.artifact.projects import artificer
from tests.campaign.parties import sample as stored_campaign
from tests.campaign.parties import source
from tests.projects.tables import ARMOURY, KATANA, PISTOL, RING, SHIP, SWORD, changed, held, playing


def gauges(status):
    return {each.label: each.done for each in status.gauges}


def test_an_edit_keeps_progress_and_history_and_is_undone_whole(craftwise):
    campaign = playing("artifact", RING)
    before = campaign.projects.play(successes=8, intervals=10).project
    text = craftwise("project", "export").out
    Path("ring.toml").write_text(text.replace("craft = 5", "craft = 7"), encoding="utf-8")
    assert "Crew, Ayla, craft: 5 → 7." in craftwise("project", "edit", "Work", "ring.toml").out
    after = campaign.projects.status()
    assert (after.elapsed, gauges(after), after.next[0].pool.dice) == (10, {"Ring": 50}, 12)
    assert after.forecast.mean < before.forecast.mean
    assert [each.action for each in campaign.projects.history()] == ["project", "turn", "edit"]
    assert "Nothing has changed" in craftwise("project", "edit", "Work", "ring.toml").out
    craftwise("undo")
    assert campaign.projects.status() == before


@pytest.mark.parametrize(("plans", "progress"), [(100, 150), ("complete", 210)])
def test_plans_that_are_found_add_to_the_design_but_never_to_the_building(plans, progress):
    projects = playing("artifact", RING).projects
    projects.play(successes=8, intervals=10)
    edited = projects.edit("Work", changed(RING, artifacts__Ring__plans=plans))
    assert gauges(edited.project) == {"Ring": progress}


def test_whoever_takes_an_artifact_over_starts_after_the_periods_that_were_rolled():
    two = changed(RING, make__Ring=2, crew=[artificer(name, "Mortal") for name in "AB"])
    projects = playing("artifact", two).projects
    assert projects.play(successes=4, intervals=30).project.elapsed == 0
    edited = projects.edit("Work", changed(two, crew=[artificer("C", "Mortal")])).project
    assert (edited.elapsed, edited.gauges[0].done) == (30, 30)


def finished_hilts(count):
    campaign = playing("artifact", changed(SWORD, crew__0__assistants={"celestial": 20}))
    while gauges(campaign.projects.status())["Artifacts finished"] < count:
        campaign.projects.play()
    return campaign, changed(SWORD, crew__0__assistants={"celestial": 20})


def test_a_finished_component_stays_finished_when_the_goal_grows():
    campaign, data = finished_hilts(1)
    edited = campaign.projects.edit("Work", changed(data, make={"Hilt": 1, "Sword": 2})).project
    assert (edited.gauges[-1].done, edited.gauges[-1].total) == (1, 7)
    campaign.projects.downtime(supplied=True)
    assert held(campaign, "Hilt", "Sword") == {("Hilt", None): 1, ("Sword", None): 2}


def test_a_component_that_the_project_made_is_not_owned_twice():
    campaign, data = finished_hilts(2)
    with pytest.raises(Refused, match="has made Hilt already"):
        campaign.projects.edit("Work", changed(data, own={"Hilt": 2}))


def test_an_owned_component_ends_the_work_on_it():
    projects = playing("artifact", SWORD).projects
    projects.play(successes=9)
    edited = projects.edit("Work", changed(SWORD, own={"Hilt": 2}))
    assert "set aside" in edited.entry.details[-1] and gauges(edited.project) == {"Sword": 0}


def test_a_blueprint_that_is_found_ends_the_drawing():
    projects = playing("wod", KATANA).projects
    projects.play(successes=3)
    edited = projects.edit("Work", changed(KATANA, blueprint__source="bought")).project
    assert (edited.elapsed, edited.next[0].label) == (1, "Understanding: Perception + Crafts")


def test_overseers_step_in_hand_goes_on_with_the_new_dots():
    projects = playing("overseer", PISTOL).projects
    projects.play()
    projects.play(successes=1)
    edited = projects.edit("Work", changed(PISTOL, character__science=8, want__Gauss_s_Pistol=2)).project
    assert (gauges(edited)["Reading Gauss Pistol"], edited.next[0].name) == (3, "resolve")
    assert "Bought the blueprint" not in " ".join(projects.downtime().entry.details)


def test_a_catalogue_outlasts_an_edit():
    data = changed(PISTOL, want={"Coil": 1})
    campaign = playing(
        "overseer", data, catalogue=[source("Name,Price,Craft\nCoil,DD+20,ranged", "shop.csv")]
    )
    campaign.projects.play()
    campaign.projects.edit("Work", changed(data, want={"Coil": 2}))
    campaign.projects.downtime()
    assert held(campaign, "Coil") == {("Coil", None): 2}


def test_lowering_the_goal_to_what_is_done_finishes_the_project():
    data = changed(PISTOL, want__Gauss_s_Pistol=2)
    campaign = playing("overseer", data)
    while not held(campaign, "Gauss Pistol"):
        campaign.projects.play()
    assert campaign.projects.edit("Work", PISTOL).project.status == "finished"
    assert held(campaign, "Gauss Pistol") == {("Gauss Pistol", None): 1}
    with pytest.raises(Refused, match="over"):
        campaign.projects.edit("Work", data)


@pytest.mark.parametrize(
    ("game", "data", "changes", "field", "cause"),
    [
        ("artifact", RING, {"artifacts__Ring__rating": 2}, "artifacts.Ring.rating", "has been rolled for"),
        ("artifact", RING, {"artifacts__Ring__done": 90}, "artifacts.Ring.done", "has been rolled for"),
        (
            "artifact",
            RING,
            {"make": {"Cup": 1}, "artifacts__Cup": {"rating": 1}},
            "make",
            "Ring has been rolled",
        ),
        ("artifact", RING, {"crew__0__lore": 1}, "crew", "short by 2 in Lore"),
        (
            "artifact",
            changed(RING, artifacts__Ring__plans=9),
            {"artifacts__Ring__plans": 0},
            "artifacts.Ring.plans",
            "built on",
        ),
        ("wod", KATANA, {"item__damage": 1}, "item.damage", "has been rolled for"),
        ("wod", KATANA, {"artisan__crafts": 0}, "artisan", "needs Crafts 3"),
        ("wod", KATANA, {"upgrade__made_by": "another"}, "upgrade.made_by", "its past stays"),
        ("stages", SHIP, {"project__difficulty": 1}, "project.difficulty", "Insight has been rolled"),
        ("stages", SHIP, {"project__interval": "days"}, "project.interval", "Insight has been rolled"),
        (
            "overseer",
            PISTOL,
            {"items__Gauss_s_Pistol__price": "D+50"},
            "items.Gauss Pistol.price",
            "rolled for",
        ),
        ("overseer", PISTOL, {"character__science": 2}, "character", "needs Science 6"),
        (
            "overseer",
            PISTOL,
            {"want": {"Flare": 1}, "items__Flare": ARMOURY["items"]["Flare"]},
            "want",
            "under way",
        ),
    ],
)
def test_an_edit_that_contradicts_what_was_rolled_is_refused(game, data, changes, field, cause):
    projects = playing(game, data).projects
    if game == "overseer":
        projects.play()
    before = projects.play(successes=1).project
    with pytest.raises(Refused, match=cause) as refusal:
        projects.edit("Work", changed(data, **changes))
    assert (refusal.value.field, projects.status()) == (field, before)


def test_before_any_turn_nothing_binds_an_edit():
    projects = playing("wod", KATANA).projects
    assert projects.edit("Work", changed(KATANA, item__damage=1)).project.gauges[0].total == 5


def test_a_slip_in_an_edit_names_its_key():
    projects = playing("artifact", RING).projects
    projects.play()
    with pytest.raises(BadInput, match='did you mean "Solar"') as slip:
        projects.edit("Work", changed(RING, crew__0__kind="Solr"))
    assert slip.value.field == "crew.0.kind"


def test_an_edit_waits_for_no_turn_but_does_not_overwrite_another_edit():
    campaign = playing("wod", KATANA)
    seen = campaign.journal.position()
    campaign.projects.play()
    campaign.projects.edit("Work", changed(KATANA, artisan__dexterity=4), seen=seen)
    with pytest.raises(OutOfDate, match="Edited the project"):
        campaign.projects.edit("Work", changed(KATANA, artisan__perception=4), seen=seen)


def test_a_stored_project_keeps_crafting_its_unnamed_components():
    campaign, two_dots = stored_campaign(2), changed(RING, artifacts__Ring={"rating": 2})
    projects = campaign.projects
    projects.drop("ring")
    campaign.journal.undo()
    assert projects.draft("ring").setup().project.unnamed == "craft"
    while projects.status("ring").turns:
        campaign.journal.undo()
    assert projects.edit("ring", two_dots).project.gauges[-1].total == 4
    assert len(projects.edit("ring", two_dots | {"unnamed": "find"}).project.gauges) == 1
    assert len(projects.start("artifact", two_dots, "new").project.gauges) == 1


@pytest.mark.parametrize(
    ("game", "data", "changes", "said"),
    [
        ("wod", KATANA, {"house_rules__ones_cancel": False}, "House rules, ones cancel: not given → no."),
        (
            "overseer",
            ARMOURY,
            {"items__Flare__for_sale": False, "items__Flare__blueprint": "read"},
            "for sale",
        ),
        ("stages", SHIP, {"stages__design__difficulty": 0}, "Stages, design: added."),
        ("stages", SHIP, {"project__deadline": 300}, "Project, deadline: not given → 300."),
    ],
)
def test_an_edit_to_0_or_false_is_an_edit(game, data, changes, said):
    edited = playing(game, data).projects.edit("Work", changed(data, **changes))
    assert said in " ".join(edited.entry.details)


def test_a_default_that_is_spelt_out_is_no_edit():
    assert (
        playing("wod", KATANA).projects.edit("Work", changed(KATANA, blueprint__source="drawn")).entry is None
    )


def test_an_edits_house_rule_goes_over_the_one_given_at_the_start():
    projects = playing("wod", KATANA, house_rules={"ones_cancel": False, "botch_resets": False}).projects
    projects.edit("Work", changed(KATANA, house_rules__ones_cancel=True))
    assert projects.status().house_rules == {"botch_resets": False}


def test_an_edit_past_the_budget_says_that_what_is_spent_counts():
    projects = playing("overseer", PISTOL).projects
    projects.play()
    with pytest.raises(Refused, match="The 1 point and the time spent so far come off the budget"):
        projects.edit("Work", changed(PISTOL, budget__points=33))


def test_the_only_project_needs_no_name_to_be_edited(craftwise):
    playing("wod", changed(KATANA, artisan__crafts=5))
    assert "Artisan, crafts: 5 → 4." in craftwise("project", "edit", "katana").out
