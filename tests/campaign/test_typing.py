"""Commands as people guess them, and terminals as they come."""

import errno
import io
from contextlib import redirect_stdout
from pathlib import Path

import pytest

from craftwise.campaign import books
from craftwise.cli.terminal import write
from craftwise.files.projects import project_source
from tests.campaign.parties import BOOK, ONE_SHOVEL, TWO_BAGS, bags, started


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
    assert "to itself" in craftwise("give", "Oak Rod", "--to", "Ash", "--from", "Ash").err
    assert "nobody holds any Ruby" in craftwise("give", "Ruby", "--to", "Ash").err
    craftwise("break", "Shovel")
    assert "nobody holds any Shovel" in craftwise("break", "Shovel").err


def test_another_book_brings_no_complaints_about_the_sample_party(craftwise):
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    assert "nothing defines" not in craftwise("can", "--book", "book.txt").err


def test_an_argument_that_is_not_text_is_bad_input(craftwise):
    assert craftwise("can", "--loot", "\udcc9p\udce9e").code == 2


class FullDisk(io.StringIO):
    def write(self, text):
        raise OSError(errno.ENOSPC, "No space left on device")


def test_an_answer_that_cannot_be_written_is_an_error_without_a_traceback():
    with redirect_stdout(FullDisk()), pytest.raises(SystemExit, match=r"cannot be written \(No space"):
        write("An answer")


def test_a_material_that_is_not_held_is_used_by_nothing_which_is_an_answer(craftwise):
    started(ONE_SHOVEL)
    ran = craftwise("can", "--uses", "Ruby", "--json")
    assert (ran.code, ran.json["formulas"], '--loot "Ruby"' in ran.err) == (0, [], True)


def test_on_a_terminal_a_slip_in_loot_is_offered_for_correction(craftwise, at_a_terminal):
    campaign = started()
    campaign.loot.add("Odd Gem [3 Earth]")
    at_a_terminal("y\ny\n")
    craftwise("stock", "add", "Iron Ingt x2", "Odd Gme", "3 Odd Gems")
    at_a_terminal("n\n")
    craftwise("stock", "add", "Rubi")
    assert bags(campaign) == {"Iron Ingot": 2, "Odd Gem": 5, "Rubi": 1}


def test_a_slip_in_an_owner_brings_no_new_crafter_unless_it_is_confirmed(craftwise, at_a_terminal):
    campaign = started(crafters=["Ash", "Brenna"])
    Path("loot.csv").write_text("name,count,owner\nRuby,1,Ash.\nOak Rod,1,Brena", encoding="utf-8")
    assert 'did you mean "Brenna"' in craftwise("stock", "import", "loot.csv").err
    at_a_terminal("n\n")
    craftwise("stock", "import", "loot.csv")
    assert bags(campaign) == {"Ruby, Ash": 1, "Oak Rod, Brena": 1}


def test_a_doubt_about_a_column_is_answered_on_the_command_line(craftwise):
    campaign = started()
    Path("loot.csv").write_text("Item,Left\nRuby,3", encoding="utf-8")
    assert "--column count=Left" in craftwise("stock", "import", "loot.csv").err
    assert "loot.csv" in craftwise("stock", "import", "loot.csv", "--column", "count=Left").out
    assert bags(campaign) == {"Ruby": 3}


def test_an_action_takes_a_part_of_a_name_only_once_that_is_confirmed(craftwise, monkeypatch):
    campaign = started("Iron Plate")
    assert craftwise("stock", "remove", "plate").code == 2
    monkeypatch.setattr("craftwise.cli.terminal.someone_is_typing", lambda: True)
    monkeypatch.setattr("sys.stdin", io.StringIO("y\n"))
    assert (craftwise("stock", "remove", "plate").code, bags(campaign)) == (0, {})


def test_unidentified_loot_is_held_with_no_elements(craftwise):
    started()
    craftwise("stock", "add", "Strange Egg [?]")
    (egg,) = craftwise("stock", "list", "--json").json["stock"]
    assert (egg["item"], egg["elements"], egg["unidentified"]) == ("Strange Egg", {}, True)


def test_adding_loot_builds_no_book_of_all_that_is_held(monkeypatch):
    campaign = started("\n".join(f"Token number {each} [1 Earth]" for each in range(100, 400)))
    sizes, build = [], books._book
    monkeypatch.setattr(
        books, "_book", lambda rows, *more: sizes.append(len(rows.items)) or build(rows, *more)
    )
    campaign.loot.add(["Token number 177 x2", "Something New"])
    assert max(sizes) < 30
    assert bags(campaign)["Token number 177"] == 3


@pytest.mark.parametrize("typed", ["2 Rubies", "two rubies", "Ruby: 2", "2x Ruby", "Rubies x2", "2 Odd Gems"])
def test_pieces_go_out_by_the_same_words_as_they_came_in(craftwise, typed):
    campaign = started("Ruby\nOdd Gem", crafters=["Ash"])
    before = bags(campaign)
    assert craftwise("stock", "add", typed, "--owner", "party", "--json").json["changes"][0]["after"] == 3
    assert craftwise("give", typed, "--to", "Ash", "--json").json["changes"][0]["after"] == 1
    assert craftwise("stock", "remove", typed, "--owner", "Ash").code == 0
    assert bags(campaign) == before
