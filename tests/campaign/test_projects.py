from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from craftwise.api.campaign import Campaign
from craftwise.campaign.answers import AlreadyDone, OutOfDate
from craftwise.errors import Refused
from craftwise.files.projects import project_source
from tests.campaign.parties import source, started

ALICE = """
[project]
difficulty = 2
successes = 4
minimum = 3
interval = "months"

[[crew]]
name = "Alice"
intelligence = 3
perception = 3
dexterity = 3
craft = 3
ability = 3
"""
RING = """
make = { Ring = 1 }
artifacts.Ring.rating = 1

[[crew]]
name = "Ayla"
kind = "Solar"
intelligence = 5
craft = 5
lore = 5
occult = 5
workshop = "Master"
"""
BOTCH, TWENTY = [1] + [2] * 9, [10] * 10


def playing(game, project, seed=0, **options):
    campaign = started(seed=seed)
    file = source(project, "work.toml") if "=" in project else project_source(game, project)
    campaign.projects.start(game, file, **options)
    return campaign


def test_alices_five_rolls_end_in_week_5(craftwise):
    started()
    Path("alice.toml").write_text(ALICE, encoding="utf-8")
    craftwise("project", "start", "stages", "alice.toml")
    rolls = ["8,8,7,5,4,2", "0,9,8,8,4,1", "5,5,4,3,2,2", "7,7,7,6,4,4", "9,8,7,5,3,1"]
    stands = [craftwise("project", "roll", "--faces", faces, "--json").json["project"] for faces in rolls]
    assert [each["gauges"][0]["done"] for each in stands] == [1, 4, 2, 3, 4]
    assert [each["next"][0]["name"] for each in stands] == ["insight"] * 4 + ["design"]
    assert stands[-1]["elapsed"] == 5 * 7
    assert "10 9 8 8 4 1" in " ".join(craftwise("log").out.split())


@pytest.mark.parametrize(
    ("game", "project"),
    [
        ("artifact", RING),
        ("overseer", "elixir"),
        ("overseer", "armoury"),
        ("wod", "revolver"),
        ("stages", ALICE),
    ],
)
def test_each_game_is_played_to_its_end_and_undo_changes_no_die(game, project, craftwise):
    campaign = playing(game, project)
    begun = campaign.projects.status()
    assert (begun.status, begun.forecast.mean > 0) == ("going", True)
    assert craftwise("project", "roll", "--seed", "1").code == 0
    ended = campaign.projects.downtime(supplied=True)
    assert (ended.project.status, ended.project.next) == ("finished", ())
    assert "finished" in craftwise("project", "status").out
    assert craftwise("project", "roll").code == 1

    campaign.journal.undo()
    again = Campaign(seed=99).projects.downtime(supplied=True)
    assert (again.entry.dice, again.project) == (ended.entry.dice, ended.project)


@pytest.mark.parametrize(
    ("game", "project"), [("overseer", "gauss-pistol"), ("wod", "katana"), ("stages", ALICE)]
)
def test_turn_by_turn_comes_to_the_same_as_a_downtime(game, project):
    campaign = playing(game, project)
    whole = campaign.projects.downtime(supplied=True)
    campaign.journal.undo()
    campaign.projects.clear()
    for turn in whole.played:
        played = campaign.projects.play(faces=turn.roll.faces if turn.roll else None, turn=turn.turn)
    assert played.project == whole.project


def test_a_design_flaw_is_the_gms_secret_until_the_artifact_is_finished(craftwise):
    campaign = playing("artifact", RING)
    shown = [craftwise("project", "roll", "--faces", ",".join(map(str, BOTCH)), "--json").out]
    for command in (
        ["project", "status"],
        ["log", "--all"],
        ["log", "--json"],
        ["project", "status", "--json"],
    ):
        shown.append(craftwise(*command).out)
        assert "hidden flaw" in craftwise(*command, "--gm").out
    assert not any("flaw" in each for each in shown)
    ended = campaign.projects.downtime(supplied=True)
    assert "flaw" in ended.played[-1].events[-1].text


def test_an_undone_flaw_is_no_secret_any_more():
    campaign = playing("artifact", RING)
    campaign.projects.play(faces=BOTCH)
    campaign.journal.undo()
    assert campaign.viewed(gm=True).projects.status().secrets == ()
    assert [each.action for each in campaign.projects.history()] == ["project"]


def test_one_artifact_roll_counts_for_several_periods(craftwise):
    playing("artifact", RING)
    stands = craftwise("project", "roll", "--faces", "0,0,0,0,0,2,2,2,2,2", "--periods", "5", "--json").json
    assert (stands["project"]["elapsed"], stands["project"]["gauges"][0]["done"]) == (5, 5 * (10 - 3))
    craftwise("project", "start", "wod", "katana")
    assert craftwise("project", "roll", "katana", "--periods", "5").code == 1
    assert "say which project" in craftwise("project", "roll").err


def test_a_downtime_waits_for_components_to_be_found():
    campaign = playing("artifact", RING)
    stopped = campaign.projects.downtime()
    assert (stopped.project.next[0].name, "Find" in stopped.notes[0]) == ("find", True)
    assert campaign.projects.downtime().entry is None
    campaign.projects.play()
    campaign.projects.play()
    assert campaign.projects.downtime(length=10).project.elapsed == stopped.project.elapsed + 10


def test_downtimes_too_short_for_a_roll_add_up():
    campaign = playing("stages", ALICE)
    assert [len(campaign.projects.downtime(length=5).played) for _ in range(5)] == [0, 1, 1, 0, 1]


def test_typed_dice_are_taken_back_and_rolled_ones_stay(craftwise):
    campaign = playing("stages", ALICE)
    campaign.projects.play(faces=[2] * 6)
    rolled = campaign.projects.play().played[0].roll
    campaign.journal.undo()
    assert campaign.projects.status().saved == rolled.faces
    with pytest.raises(Refused, match="stays saved"):
        campaign.projects.play(faces=[10] * 6)
    campaign.journal.undo()
    assert campaign.projects.play(faces=[7] * 6).played[0].roll.successes == 6
    assert campaign.projects.play().played[0].roll == rolled


def test_undoing_the_start_frees_nobody_from_its_dice():
    campaign = playing("wod", "katana")
    rolled = campaign.projects.play().played[0].roll
    campaign.journal.undo()
    campaign.journal.undo()
    assert campaign.projects.list().projects == ()
    campaign.projects.start("wod", project_source("wod", "katana"))
    assert campaign.projects.play().played[0].roll == rolled


def test_a_roll_that_was_seen_cannot_be_dodged_or_stretched():
    campaign = playing("artifact", RING)
    campaign.projects.play(intervals=2)
    campaign.journal.undo()
    for dodge in ({"turn": "wait"}, {"intervals": 50}):
        with pytest.raises(Refused, match="saved"):
            campaign.projects.play(**dodge)
    campaign.projects.clear()
    assert campaign.projects.play(turn="wait", intervals=3).project.elapsed == 3


def test_a_stale_page_or_a_double_tap_rolls_once():
    campaign = playing("stages", ALICE)
    seen = campaign.journal.position()
    campaign.projects.play(seen=seen, token="tap")
    with pytest.raises(OutOfDate):
        campaign.projects.play(seen=seen)
    with pytest.raises(AlreadyDone):
        campaign.projects.play(token="tap")
    assert campaign.projects.status().turns == 1


def test_rolls_at_once_are_all_counted():
    campaign = playing("artifact", RING)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: campaign.projects.play(faces=TWENTY), range(4)))
    assert campaign.projects.status().gauges[0].done == 4 * 17


def test_a_project_keeps_its_tables_and_follows_the_campaigns_house_rules():
    campaign = playing("wod", "katana", tables=source("difficulty.blueprint = 4"))
    campaign.settings.update(
        house_rules={"botch_resets": False}, tables={"wod": source("difficulty.blueprint = 8")}
    )
    status = campaign.projects.status()
    assert (status.next[0].pool.difficulty, status.house_rules) == (5, {"botch_resets": False})


def test_a_catalogue_is_kept_with_its_project():
    project = project_source("overseer", "gauss-pistol").text().replace('"Gauss Pistol" = 1', "Coil = 1")
    sheet = source(
        "Name,Price,Craft,For sale,Blueprint,Parts\nCoil,DD+20,ranged,no,found,Wire x2\nWire,30,ranged,,,",
        "shop.csv",
    )
    ended = playing("overseer", project, catalogue=[sheet]).projects.downtime()
    assert "Made Coil." in ended.entry.details


def test_a_project_that_cannot_begin_leaves_nothing(craftwise):
    campaign = started()
    Path("bad.toml").write_text(ALICE.replace("difficulty", "dificulty"), encoding="utf-8")
    assert craftwise("project", "start", "wod", "ak-47").code == 1
    assert "bad.toml" in craftwise("project", "start", "stages", "bad.toml").err
    Path("gun.toml").write_text(
        project_source("overseer", "gauss-pistol").text().replace("Pistol", "Pistl", 1), encoding="utf-8"
    )
    assert "gun.toml" in craftwise("project", "start", "overseer", "gun.toml").err
    assert campaign.projects.list().projects == ()
    assert [craftwise("project", "start", "WoD", "katana").code for _ in range(2)] == [0, 1]
    craftwise("project", "drop", "Katana")
    assert "no projects" in craftwise("project", "list").out
