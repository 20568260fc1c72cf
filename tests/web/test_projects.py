import pytest

from craftwise.campaign.games import GAMES
from craftwise.files.projects import samples
from craftwise.web.guards import AS_PLAYER
from tests.web.filling import Sheet

FIVE_SUCCESSES = "7 8 9 0 10 2 3 4 5"
RING = {
    "make": {"Ring": 1},
    "artifacts": {"Ring": {"rating": 1}},
    "crew": [{"name": "Ayla", "kind": "Solar", "intelligence": 5, "craft": 5, "lore": 5, "occult": 5}],
}


@pytest.fixture
def katana_form(campaign, client):
    campaign.new()
    return Sheet.at(client, "/games/wod", sample="katana")


@pytest.fixture
def katana(katana_form):
    return katana_form.press("track")


@pytest.fixture
def ring(campaign, client):
    campaign.new()
    campaign.projects.start("artifact", RING, name="Ring")
    return Sheet.at(client, "/projects", name="Ring")


def test_a_project_starts_from_its_form_as_it_stands(campaign, client, katana_form):
    name = "<b>A/B?</b> & #1"
    sheet = katana_form.press("track", {"title": name, "project.artisan.intelligence": "5"})
    assert sheet.root.one("h1").text == campaign.projects.status().name == name
    assert "Roll 11 dice at difficulty 7" in sheet.text and "Still to go" in sheet.text
    link = next(each for each in Sheet.at(client, "/games").root.all("a") if name in each.text)
    assert "Roll 11 dice" in client.get(link.attributes["href"], follow_redirects=True).text


def test_a_double_tap_starts_one_project_and_a_second_needs_another_name(campaign, client, katana_form):
    katana_form.press("track")
    assert katana_form.press("track").root.one("h1").text == "Katana"
    again = Sheet.at(client, "/games/wod", sample="katana")
    assert "already" in again.press("track").errors["title"]
    assert "give it a name" in again.press("track", {"title": " "}).errors["title"]
    assert len(campaign.projects.list().projects) == 1


def test_a_project_that_the_rules_forbid_is_not_started(campaign, client):
    campaign.new()
    sheet = Sheet.at(client, "/games/wod", sample="ak-47").press("track")
    assert "Crafts" in sheet.root.one(id="not-started").text
    assert not campaign.projects.list().projects


def test_tracking_without_a_campaign_says_so_and_keeps_the_form(client):
    sheet = Sheet.at(client, "/games/wod", sample="katana").press("track")
    assert "campaign" in sheet.root.one(id="not-started").text
    assert sheet.input("project.item.name").value == "Katana"


@pytest.mark.parametrize("button", ["Use my dice", "Roll for me"])
def test_typed_dice_are_the_ones_that_count(campaign, katana, button):
    sheet = katana.press(button, {"faces": FIVE_SUCCESSES})
    assert "5 of 9" in sheet.text and "(typed), 5 successes" in sheet.text
    assert campaign.projects.status().gauges[0].done == 5


@pytest.mark.parametrize(
    ("faces", "cause"), [("7 8", "takes 9 dice"), ("seven", "as numbers"), ("", "Tap in")]
)
def test_wrong_dice_are_kept_beside_their_error(campaign, katana, faces, cause):
    sheet = katana.press("Use my dice", {"faces": faces})
    assert cause in sheet.errors["faces"]
    assert (sheet.input("faces").value, campaign.projects.status().turns) == (faces, 0)


@pytest.mark.parametrize(("button", "typed"), [("Roll for me", {}), ("Spend it", {"length": "1"})])
def test_a_double_tap_acts_once(campaign, katana, button, typed):
    katana.press(button, typed)
    assert "not twice" in katana.press(button, typed).text
    assert campaign.projects.status().turns == 1


@pytest.mark.parametrize(("button", "typed"), [("Roll for me", {}), ("Spend it", {"length": "1"})])
def test_a_page_that_is_out_of_date_does_not_act(campaign, katana, button, typed):
    campaign.projects.play()
    sheet = katana.press(button, typed)
    assert "Since then" in sheet.text and sheet.input("turn")
    assert campaign.projects.status().turns == 1


def test_another_turn_than_the_advised_one_can_be_taken(client, katana):
    sheet = Sheet.at(client, "/projects", name="Katana", turn="willpower")
    assert "6 of 9" in sheet.press("Use my dice", {"faces": FIVE_SUCCESSES}).text


def test_an_undone_roll_stays_saved(campaign, katana):
    rolled = katana.press("Roll for me")
    (dice,) = campaign.projects.history()[-1].dice
    undo = next(each.text for each in rolled.root.all("button") if each.text.startswith("Undo"))
    undone = rolled.press(undo)
    assert "0 of 9" in undone.text
    undone.press("Use the saved dice")
    assert campaign.projects.history()[-1].dice == (dice,)


@pytest.mark.parametrize("length", ["", "soon", "0", "-1", "nan"])
def test_a_downtime_needs_a_length(campaign, katana, length):
    sheet = katana.press("Spend it", {"length": length})
    assert list(sheet.errors) == ["length"] and sheet.input("length").in_view
    assert campaign.projects.status().turns == 0


def test_one_roll_counts_for_several_periods(campaign, ring):
    for typed in ("0", "two", "1000000000"):
        assert list(ring.press("Roll for me", {"intervals": typed}).errors) == ["intervals"]
    ring.press("Roll for me", {"intervals": "4"})
    assert campaign.projects.status().elapsed == 4


def test_a_downtime_stops_for_what_must_be_found(campaign, ring):
    sheet = ring.press("Roll to the end")
    assert sheet.text.count("The downtime stops here") == 1
    assert sheet.press("Roll to the end").text.count("The downtime stops here") == 1
    assert (
        "Finished"
        in Sheet.at(sheet.client, "/projects", name="Ring")
        .press("Do it")
        .press("Do it")
        .press("Roll to the end")
        .text
    )


def test_a_hidden_flaw_is_shown_to_the_gm_alone(campaign, client, ring):
    client.set_cookie(AS_PLAYER, "yes")
    sheet = ring.press("Use my dice", {"faces": "1 2 2 2 2 2 2 2 2 2"})
    assert campaign.viewed(gm=True).projects.status().secrets
    for each in (sheet, Sheet.at(client, "/projects", name="Ring", gm="1"), Sheet.at(client, "/games")):
        assert "flaw" not in each.reply.text
    client.delete_cookie(AS_PLAYER)
    assert "hidden flaw" in Sheet.at(client, "/projects", name="Ring").text


def test_a_count_with_extra_dice_is_taken_from_the_form(campaign, katana):
    sheet = katana.press("Use this count", {"successes": "4", "extra": "−2", "difficulty": "12"})
    assert list(sheet.errors) == ["difficulty"] and sheet.input("successes").in_view
    assert "with 2 dice fewer" in sheet.press("Use this count", {"difficulty": ""}).text
    assert campaign.projects.status().gauges[0].done == 4


def test_a_stale_page_does_not_act_after_an_undo_and_a_different_turn(campaign, katana):
    sheet = katana.press("Use this count", {"successes": "4"})
    campaign.journal.undo()
    campaign.projects.play(successes=9)
    refused = sheet.press("willpower", {"faces": FIVE_SUCCESSES})
    refused = refused.press("Use my dice")
    assert "Since then" in refused.text and refused.input("faces").value == FIVE_SUCCESSES
    assert campaign.projects.status().turns == 1


def test_an_edit_that_is_refused_marks_its_field(campaign, client, katana):
    campaign.projects.play()
    form = Sheet.at(client, "/projects/edit", name="Katana")
    assert (
        "has been rolled for"
        in form.press("track", {"project.item.damage": "1"}).errors["project.item.damage"]
    )
    campaign.projects.edit("Katana", campaign.projects.draft().tidied() | {"willpower": {"crafting": 1}})
    stale = form.press("track", {"project.artisan.dexterity": "5"})
    assert "Edited the project" in stale.root.one(id="not-started").text
    assert stale.input("project.artisan.dexterity").value == "5"


def test_a_start_that_was_undone_can_be_made_again_from_the_same_form(campaign, katana_form):
    katana_form.press("track")
    campaign.journal.undo()
    again = katana_form.press("track")
    assert "taken back" in again.root.one(id="not-started").text
    assert again.press("track").root.one("h1").text == "Katana"


@pytest.mark.parametrize("game", GAMES)
def test_each_game_is_played_to_its_end_and_cleared_away(campaign, client, game):
    campaign.new()
    sheet = Sheet.at(client, f"/games/{game}", sample=samples(game)[-1]).press("track")
    sheet = sheet.press("Roll to the end", {"supplied": "on"})
    assert campaign.projects.list().projects[0].over and not sheet.root.all(name="turn")
    sheet.press("Clear this project away")
    assert not campaign.projects.list().projects
