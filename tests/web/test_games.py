import tomllib
from dataclasses import replace
from pathlib import Path

import pytest
import tomli_w

from craftwise.api import setups
from craftwise.campaign.games import GAMES, game_named
from craftwise.files.projects import read_project, samples
from craftwise.files.text import Source
from craftwise.web.blocks import render_blocks
from craftwise.web.jobs import Stopped
from tests.web.filling import Sheet, parsed

SAMPLES = [(game, sample) for game in GAMES for sample in samples(game)]
ALICE = {"name": "Alice", "intelligence": 3, "perception": 3, "dexterity": 3, "craft": 3, "ability": 3}
AYLA = {"name": "Ayla", "kind": "Solar", "intelligence": 5, "craft": 5, "lore": 5, "occult": 5}
ODD = 'A, b. "<i>" & ~ é'


@pytest.fixture
def form(client):
    return lambda game, sample=None: Sheet.at(
        client, f"/games/{game}", **({"sample": sample} if sample else {})
    )


def saved(game, sheet, typed=None):
    """What the commands read in the file that the form saves."""
    reply = sheet.press("save", typed).reply
    assert reply.headers["Content-Disposition"].startswith("attachment")
    Path("saved.toml").write_bytes(reply.data)
    return read_project(game_named(game), "saved.toml")


@pytest.mark.parametrize(("game", "sample"), SAMPLES)
def test_every_sample_goes_through_the_form_unchanged(form, game, sample):
    assert saved(game, form(game, sample)) == read_project(game_named(game), sample)


@pytest.mark.parametrize(
    ("game", "data"),
    [
        ("stages", {"project": {"preset": "Manse", "requirements": [], "deadline": 1e-5}, "crew": [ALICE]}),
        (
            "stages",
            {
                "Project": {
                    "preset": "Barn",
                    "name": "007",
                    "interval": "Week",
                    "have": ODD,
                    "requirements": ODD,
                },
                "crew": [ALICE | {"name": ODD, "craftsman_needs_no_tools": 2.5}],
                "staff": {"design": ODD},
                "stages": {"insight": {}, "design": {"minimum": 0}},
                "House Rules": {"helper_limit": False},
            },
        ),
        (
            "artifact",
            {
                "make": {ODD: 1},
                "own": {"Ore": 0},
                "unnamed": "find",
                "crew": [AYLA | {"attuned": [], "crafts": {"Air": 0}, "assistants": {"mortal": 5}}],
                "artifacts": {ODD: {"rating": 1, "plans": "complete"}, "1": {"rating": 1, "plans": 12}},
                "house_rules": {"periods_per_day": 2, "artifact_progress": "all"},
            },
        ),
        (
            "overseer",
            {
                "want": {"Flare": 1},
                "character": {"intelligence": 0, "resolve": 1, "tools": {"magical": "c-rank"}},
                "items": {"Flare": {"price": 45, "for_sale": False, "blueprint": "READ", "parts": {}}},
                "tool_sets": [{"essence": "magical", "rank": "B", "owned": True}],
                "budget": {"ranks": "CE"},
            },
        ),
        (
            "wod",
            {
                "artisan": {"intelligence": 3, "dexterity": 3, "perception": 3, "crafts": 4},
                "item": {"complexity": 0, "rarity": 0, "effects": -2},
                "upgrade": {},
            },
        ),
    ],
)
def test_an_uploaded_file_goes_through_the_form_unchanged(form, game, data):
    Path("mine.toml").write_text(text := tomli_w.dumps(data), encoding="utf-8")
    sheet = form(game).upload(text.encode("utf-16"))
    assert not sheet.root.one(id="project").all("i")
    assert saved(game, sheet) == read_project(game_named(game), "mine.toml")


@pytest.mark.parametrize(("name", "sample"), [("wod", "katana"), ("overseer", "armoury"), ("stages", "barn")])
def test_the_plan_is_the_games_own_report(form, name, sample):
    game = game_named(name)
    report = parsed(render_blocks(game.report(game.plan(read_project(game, sample)))))
    assert report.text in form(name, sample).press("plan").answer.text


@pytest.mark.parametrize("game", GAMES)
def test_a_blank_form_has_every_field_labelled_and_asks_for_what_is_needed(form, game):
    sheet = form(game)
    inputs = [
        e for e in sheet.root.one(id="project").all("input", "select", "textarea") if "id" in e.attributes
    ]
    labelled = {each.attributes.get("for") for each in sheet.root.all("label")}
    assert all(each.attributes["id"] in labelled or "aria-label" in each.attributes for each in inputs)
    assert sum(each.in_view for each in inputs) <= 16 < len(inputs)
    refused = sheet.press("plan")
    assert refused.reply.status_code == 400
    assert refused.errors and set(refused.errors.values()) <= {"This is needed.", "This needs a name."}
    assert all(refused.input(name).in_view for name in refused.errors)


def test_errors_stand_beside_their_fields_and_what_was_typed_is_kept(form):
    typed = {"project.artisan.crafts": "four", "project.artisan.dexterity": "", "project.item.coverage": " 9"}
    sheet = form("wod", "katana").press("plan", typed)
    assert sheet.errors == {
        "project.artisan.crafts": "This should be a whole number.",
        "project.artisan.dexterity": "This is needed.",
        "project.item.coverage": "This should be at most 4.",
    }
    assert {name: sheet.input(name).value for name in typed} == typed
    assert sheet.input("project.item.coverage").in_view
    assert sheet.press("save").reply.mimetype == "text/html"


def test_an_error_finds_its_row_past_an_empty_one(form):
    sheet = form("stages", "barn")
    count = len(saved("stages", sheet).project.crew)
    sheet = sheet.press("add project.crew").press("add project.crew")
    last = {f"project.crew.{count + 1}.{key}": str(value) for key, value in (ALICE | {"craft": 99}).items()}
    assert list(sheet.press("plan", last).errors) == [f"project.crew.{count + 1}.craft"]


@pytest.mark.parametrize(
    ("game", "sample", "name", "typed", "cause"),
    [
        ("stages", "barn", "project.project.preset", "Barm", 'did you mean "Barn"'),
        ("stages", "barn", "project.staff.design", "Nobody", "Nobody"),
        ("stages", "barn", "project.project.deadline", "nan", "should be a"),
        ("overseer", "armoury", "project.want.1~", "Flair", 'did you mean "Flare"'),
        ("overseer", "armoury", "project.want.1~", "rail  cannon", "listed twice"),
        ("overseer", "armoury", "project.want.1~", "", "needs a name"),
        ("overseer", "armoury", "project.want.1~", "x" * 201, "at most 200"),
        ("overseer", "armoury", "project.want.1", "", "is needed"),
        ("overseer", "armoury", "project.items.2.price", "cheap", "not a price"),
        ("overseer", "armoury", "project.items.2.price", "", "is needed"),
        ("overseer", "armoury", "project.items.4.hardness", "", "repaired needs this"),
        ("overseer", "armoury", "project.items.0.parts.0~", "Capacitor", 'did you mean "Capacitor Bank"'),
        ("wod", "katana", "project.item.complexity", "4", "no level 4"),
        ("wod", "katana", "project.upgrade.0.goal.0", "soak", "no soak"),
        ("stages", "hearthstone-amulet", "project.crew.1.name", "jeweller", "listed twice"),
        ("artifact", "sentinel-armour", "project.crew.1.kind", "Solr", 'did you mean "Solar"'),
        ("artifact", "sentinel-armour", "project.crew.1.name", "Ayla", "listed twice"),
        ("artifact", "sentinel-armour", "project.crew.1.workshop", "Shed", "workshop"),
        ("artifact", "sentinel-armour", "project.artifacts.0.material", "Steel", "magical material"),
        ("artifact", "sentinel-armour", "project.artifacts.1.rating", "1", "at least 2 dots"),
        ("artifact", "sentinel-armour", "project.make.0~", "Sword", "nknown artifact"),
        ("artifact", None, "project.house_rules.periods_per_day", "4", "at most 3"),
    ],
)
def test_a_mistake_is_traced_to_the_field_that_holds_it(form, game, sample, name, typed, cause):
    sheet = form(game, sample).press("plan", {name: typed})
    assert cause in sheet.errors[name]
    assert sheet.input(name).in_view


def test_a_mistake_between_fields_is_shown_beside_the_one_to_mend(form):
    sheet = form("wod", "katana").press("plan", {"project.item.damage": ""})
    assert "needs damage" in sheet.errors["project.item.damage"]


@pytest.mark.parametrize(
    ("game", "sample", "rows", "count"),
    [("artifact", "sentinel-armour", "project.crew", 2), ("overseer", "gauss-pistol", "project.want", 1)],
)
def test_no_message_speaks_of_the_file(form, game, sample, rows, count):
    sheet = form(game, sample)
    for _ in range(count):
        sheet = sheet.press(f"remove {rows}.0")
    assert sheet.press("plan").root.one(id=rows).text == "Add at least one."


def test_a_number_may_have_its_thousands_marked(form):
    assert (
        saved(
            "overseer", form("overseer", "armoury"), {"project.budget.points": "1,000"}
        ).project.budget.points
        == 1000
    )
    assert "whole number" in form("overseer", "armoury").press("plan", {"project.budget.points": "1,5"}).text


@pytest.mark.parametrize(
    ("game", "quick", "said"),
    [
        ("wod", "Uzi", "Rarity11"),
        ("artifact", "1", "195.4 periods"),
        ("overseer", "d + 100", "E+34"),
        ("overseer", "cheap", "not a price"),
    ],
)
def test_a_quick_question_fills_the_form(client, game, quick, said):
    assert said in Sheet.at(client, f"/games/{game}", quick=quick).text


def test_rows_are_added_and_removed_around_what_was_typed(form):
    sheet = form("overseer", "armoury").press("remove project.want.0", {"project.want.1": "lots"})
    assert (sheet.input("project.want.0~").value, sheet.input("project.want.0").value) == ("Flare", "lots")
    sheet = sheet.press("add project.want", {"project.want.0": "2"})
    assert "autofocus" in sheet.input("project.want.2~").attributes
    project = saved("overseer", sheet, {"project.want.2~": "Scout Drone", "project.want.2": "3"}).project
    assert project.want == {"Flare": 2, "Power Armor": 1, "Scout Drone": 3}


def test_an_optional_table_is_added_and_removed_whole(form):
    sheet = form("wod", "katana").press("remove project.upgrade.0")
    assert saved("wod", sheet).project.upgrade is None
    assert saved("wod", sheet.press("add project.upgrade")).project.upgrade.goal == ()


def test_a_box_that_is_ticked_by_default_can_be_unticked(form):
    project = saved("overseer", form("overseer", "armoury"), {"project.items.2.for_sale": None}).project
    assert [name for name, item in project.items.items() if not item.for_sale] == ["Flare"]


def test_a_name_is_offered_from_the_games_table(form):
    sheet = form("stages")
    offered = sheet.root.one(id=sheet.input("project.project.preset").attributes["list"])
    assert offered.all("option", value="Manse")


def test_the_campaigns_house_rules_hold_unless_the_project_has_its_own(campaign, form):
    campaign.new(house_rules={"botch_resets": False, "helper_limit": False})
    sheet = form("wod", "katana")
    assert "House rules: botch_resets=false" in sheet.answer.text
    assert "house_rules" not in tomllib.loads(sheet.press("save").reply.text)
    sheet = sheet.press("plan", {"project.house_rules.botch_resets": "yes"})
    assert "botch_resets" not in sheet.answer.text
    assert tomllib.loads(sheet.press("save").reply.text)["house_rules"] == {"botch_resets": True}


def test_the_campaigns_tables_hold(campaign, form):
    assert "Rarity8 =" in form("wod", "katana").answer.text
    campaign.new(tables={"wod": Source("gm.toml", b"[rarity.damage_type]\nlethal = 3")})
    assert "Rarity12 =" in form("wod", "katana").answer.text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("[artisan", "not valid TOML"),
        ("[artizan]", 'did you mean "artisan"'),
        (b"\0\1\2", "not text"),
        ("house_rules = 3", "house_rules"),
    ],
)
def test_a_bad_file_is_named_with_its_cause_and_the_form_is_kept(form, data, cause):
    sheet = form("wod", "katana").press("plan", {"project.item.name": "Sabre"}).upload(data)
    assert sheet.errors["file"].startswith("mine.toml") and cause in sheet.errors["file"]
    assert sheet.input("project.item.name").value == "Sabre"


def test_a_project_too_large_for_a_form_is_refused(form):
    data = {"make": {"0": 1}, "artifacts": {str(n): {"rating": 1} for n in range(1000)}}
    assert "at most 10,000 fields" in form("artifact").upload(tomli_w.dumps(data)).errors["file"]


def test_the_saved_file_is_called_after_the_project(form):
    reply = form("wod", "katana").press("save", {"title": '../My "blade"\r\nX: 1'}).reply
    assert reply.headers["Content-Disposition"] == "attachment; filename=My-blade-X-1.toml"


def test_a_cancelled_plan_keeps_the_form(form, monkeypatch):
    def cancelled(setup):
        raise Stopped("Cancelled.")

    sheet = form("wod", "katana")
    monkeypatch.setattr(setups, "game_named", lambda name: replace(game_named(name), plan=cancelled))
    sheet = sheet.press("plan", {"project.item.name": "Sabre"})
    assert (sheet.answer.text, sheet.input("project.item.name").value) == ("Cancelled.", "Sabre")


def test_an_unknown_game_or_sample_is_turned_down(form):
    assert form("chess").reply.status_code == 404
    assert "nknown file or sample" in form("wod", "../stages/barn").text
