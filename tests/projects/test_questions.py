"""Questions with no file, the default for unnamed components, and the words for long times and Ranks."""

from pathlib import Path

import pytest

from craftwise.api import games
from craftwise.api.setups import read_project
from craftwise.errors import BadInput
from craftwise.game import Calendar, time_in_words
from craftwise.overseer.prices import ranks_in_words
from tests.projects.tables import new_campaign

RARITIES = {
    "Baseball Bat": 3,
    "Dagger": 6,
    "Katana": 8,
    "Chainsaw": 8,
    "Revolver": 7,
    "Uzi": 11,
    "AK-47": 15,
    "Commando Crossbow": 5,
    "Biker Jacket": 2,
    "Kevlar Vest": 8,
    "Full Plate": 12,
    "Military Armor": 14,
}


@pytest.mark.parametrize("item", RARITIES)
def test_the_guides_twelve_items_go_by_name(item, craftwise):
    plan = craftwise("wod", "plan", item.lower(), "--crafts", "5", "--workshop", "1", "--json").json
    assert (plan["item"], plan["rarity"], plan["upgrade"]) == (item, RARITIES[item], None)
    assert plan["crafting"]["sum"] == "Dexterity 3 + Crafts 5 + workshop 1"
    assert "assumes intelligence 3, dexterity 3 and perception 3" in plan["notes"][0]


def test_one_artifact_needs_no_file(craftwise):
    plan = craftwise(
        "artifact", "plan", "--rating", "1", "--intelligence", "5", "--craft", "5", "--json"
    ).json
    assert plan["periods"]["mean"] == pytest.approx(195.396, abs=1e-3)
    options = ["--rating", "1", "--workshop", "basic", "--material", "jade", "--json"]
    assert craftwise("artifact", "plan", *options).json["periods"]["mean"] == pytest.approx(455.101, abs=1e-3)


def test_one_overseer_price_needs_no_file(craftwise):
    options = ["--intelligence", "10", "--science", "8", "--resolve", "4", "--tools", "C", "--json"]
    (item,) = craftwise("overseer", "plan", "c + 2,000", *options).json["items"]
    assert item["reading_hours"] == pytest.approx(10.0953, abs=1e-4)
    assert games.overseer_plan("DD+1200", traits={"kind": "Elixir"}).items[0].refining_days == 7


@pytest.mark.parametrize("trait", ["science", "inteligence"])
def test_a_trait_that_overseer_lacks_is_not_passed_over(trait):
    with pytest.raises(BadInput, match=f'unknown trait "{trait}"'):
        games.overseer_plan("C+2000", traits={trait: 12})


def test_traits_beside_a_file_are_not_passed_over(craftwise):
    assert "in the project's file" in craftwise("overseer", "plan", "armoury", "--resolve", "9").err


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("wod plan uzi --crafts 99", "crafts: this should be at most"),
        ("wod plan uzi --goal soak", "goal: the ranged chart has no soak"),
        ("wod plan uzi --blueprint lost", "blueprint: unknown source"),
        ("artifact plan --rating 3 --kind Solr", 'kind: unknown kind "Solr"; did you mean "Solar"?'),
        ("artifact plan --rating 2 --material steel", "material: unknown magical material"),
        ("artifact plan --rating 2 --occult -1", "occult: this should be at least"),
        ("overseer plan C+2000 --tools X", "tools: unknown Rank"),
        ("overseer plan C+2000 --skill -1", "skill: this should be at least"),
        ("overseer plan X+20", '"X+20"'),
    ],
)
def test_a_slip_with_no_file_names_the_option(question, start, craftwise):
    assert " ".join(craftwise(*question.split()).err.split()).startswith(f"Error: {start}")


def test_an_unknown_house_rule_is_about_that_argument():
    with pytest.raises(BadInput, match="unknown house rule") as refused:
        games.wod_plan("katana", house_rules={"tens_explode": True})
    assert refused.value.field == "house_rules"


def four_dots(unnamed=None, part=None, **artifact):
    artifacts = {"Gun": {"rating": 4} | artifact} | (
        {"Core": {"rating": 3} | part} if part is not None else {}
    )
    return {"make": {"Gun": 1}, "artifacts": artifacts} | ({"unnamed": unnamed} if unnamed else {})


@pytest.mark.parametrize(
    ("project", "artifacts"),
    [
        (four_dots(), 1),
        (four_dots(magitech=True), 86),
        (four_dots("craft"), 86),
        (four_dots("find", magitech=True), 1),
        (four_dots("find") | {"artifacts": {"Gun": {"rating": 4, "unnamed": "craft"}}}, 86),
        (four_dots(part={}, components=["Core"]), 2),
        (four_dots(part={"magitech": True}, components=["Core"]), 1 + 17),
        (four_dots(part={}, components=["Core"], magitech=True), 86),
        (four_dots(part={"unnamed": "find"}, components=["Core"], magitech=True), 86 - 16),
    ],
)
def test_unnamed_components_are_found_unless_it_is_magitech(project, artifacts):
    assert games.artifact_tree(project).artifacts == artifacts


def test_a_rating_alone_is_still_the_full_tree():
    assert (games.artifact_tree(rating=4).successes, games.artifact_tree(four_dots()).successes) == (
        67_200,
        4_200,
    )


def test_tables_and_house_rules_go_over_the_campaigns():
    Path("gm.toml").write_text("difficulty = { blueprint = 4, crafting = 4 }", encoding="utf-8")
    Path("mine.toml").write_text("difficulty.crafting = 8", encoding="utf-8")
    campaign = new_campaign(
        tables={"wod": "gm.toml"}, house_rules={"botch_resets": False, "ones_cancel": False}
    )
    plan = games.wod_plan("katana", tables="mine.toml", house_rules=["ones_cancel=true"])
    assert (plan.blueprint.difficulty, plan.crafting.difficulty, plan.house_rules) == (
        5,
        9,
        {"botch_resets": False},
    )
    assert read_project("WoD", "katana").house_rules.botch_resets
    assert not read_project("wod", "katana", campaign=campaign.path).house_rules.botch_resets


@pytest.mark.parametrize(
    ("days", "words"),
    [(55, None), (56, "about 2 months"), (410, "about 1 year"), (896, "about 2 years and 2 months")],
)
def test_long_times_read_in_the_games_months_and_years(days, words):
    assert Calendar(month=28, year=420).in_words(days) == words


def test_short_times_and_ranks_have_no_fractions():
    assert [time_in_words(1 / 60, "hour"), time_in_words(1.5, "day")] == ["1 minute", "1 day and 12 hours"]
    assert [ranks_in_words(d) for d in (2 / 3, 1.4, 0.05, 3)] == ["EE", "about DE", "less than an E", "C"]
