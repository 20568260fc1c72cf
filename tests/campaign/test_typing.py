"""Commands as people guess them, and terminals as they come."""

import subprocess
import sys
from pathlib import Path

import pytest

from craftwise.files.projects import project_source
from tests.campaign.parties import BOOK, ONE_SHOVEL, TWO_BAGS, bags, started


def in_a_process(*args, **options):
    command = [sys.executable, "-m", "craftwise", *args]
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)


@pytest.mark.parametrize(
    "typed", [("Ruby", "3", "Oak Rod"), ("3", "Ruby", "Oak Rod"), ("Oak Rod", "Ruby", "x3")]
)
def test_a_count_may_be_a_word_of_its_own(craftwise, typed):
    campaign = started()
    craftwise("stock", "add", *typed)
    assert bags(campaign) == {"Ruby": 3, "Oak Rod": 1}


@pytest.mark.parametrize(
    "line",
    [
        "stock --campaign other.db --json",
        "stock --campaign other.db list --json",
        "--json --campaign=other.db stock list",
    ],
)
def test_the_campaign_may_be_named_anywhere_and_a_bare_group_lists(craftwise, monkeypatch, line):
    started("Ruby", "other.db")
    monkeypatch.setenv("CRAFTWISE_CAMPAIGN", str(started("Oak Rod").path))
    assert [each["item"] for each in craftwise(*line.split()).json["stock"]] == ["Ruby"]


def test_a_bare_group_still_has_help(craftwise):
    assert "import" in craftwise("stock", "--help").out


@pytest.mark.parametrize(
    ("game", "sample"),
    [("artifact", "sentinel-armour"), ("overseer", "elixir"), ("wod", "katana"), ("stages", "wooden-shelf")],
)
def test_a_project_s_file_or_sample_tells_its_game(craftwise, game, sample):
    started()
    Path("mine.toml").write_bytes(project_source(game, sample).data)
    for file in ("mine.toml", sample):
        assert craftwise("project", "start", file, "--json").json["project"]["game"] == game


def test_a_project_of_no_clear_game_is_not_guessed(craftwise):
    started()
    Path("mine.toml").write_text("[[crew]]", encoding="utf-8")
    ran = craftwise("project", "start", "mine.toml")
    assert (ran.code, "give the game" in ran.err) == (2, True)


def test_a_craft_takes_a_house_rule_on_the_record(craftwise):
    started(ONE_SHOVEL)
    rule = ("--house-rule", "lunar_only_445=true", "--json")
    assert "not Lunar" in craftwise("craft", "Shovel", "--roll", "1,6,6", "--category", "Lunar", *rule).err
    made = craftwise("craft", "Shovel", "--roll", "4,4,5", "--category", "Lunar", *rule).json
    assert "lunar_only_445" in made["entry"]["details"][0]


def test_what_nobody_holds_is_not_blamed_on_the_shared_bag(craftwise):
    started(TWO_BAGS)
    assert "in Ash's bag already" in craftwise("give", "Oak Rod", "--to", "Ash").err
    craftwise("break", "Shovel")
    assert "nobody holds any Shovel" in craftwise("break", "Shovel").err


def test_another_book_brings_no_complaints_about_the_sample_party(craftwise):
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    assert craftwise("can", "--book", "book.txt").err.count("\n") == 1


def test_an_argument_that_is_not_text_is_bad_input(craftwise):
    assert craftwise("can", "--loot", "\udcc9p\udce9e").code == 2


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_an_answer_that_cannot_be_written_is_an_error_without_a_traceback():
    with Path("/dev/full").open("w", encoding="utf-8") as full:
        ran = in_a_process("odds", "Tent", stdout=full)
    assert ran.returncode
    assert "cannot be written" in ran.stderr
    assert "Traceback" not in ran.stderr


def test_a_material_that_is_not_held_is_used_by_nothing_which_is_an_answer(craftwise):
    started(ONE_SHOVEL)
    ran = craftwise("can", "--uses", "Ruby", "--json")
    assert (ran.code, ran.json["formulas"], '--loot "Ruby"' in ran.err) == (0, [], True)
