import os
import subprocess
import sys
from pathlib import Path

import pytest

import craftwise as api
from craftwise.cli.terminal import styled
from tests.alchemy.benches import BOOK, ROD_AND_INGOTS

FILES = ("--book", "book.txt", "--stock", "stock.txt")


@pytest.fixture(autouse=True)
def _files():
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    Path("stock.txt").write_text(ROD_AND_INGOTS, encoding="utf-8")


def test_can_runs_with_no_arguments_and_says_whose_bags_it_used(craftwise):
    ran = craftwise("can")
    assert "sample party" in ran.err
    assert ran.out.index("Sure things") < ran.out.index("Gambles") < ran.out.index("out of reach")
    assert "Out of reach" in craftwise("can", "--all").out


def test_the_commands_and_python_give_the_same_answers(craftwise):
    bench = api.read_bench("book.txt", "stock.txt", feats=["+1 Fire"])
    for arguments, answer in (
        (["can", "--incense"], api.can(bench, incense=True)),
        (["odds", "shovel", "--full-moon"], api.odds(bench, "Shovel", full_moon=True)),
        (["solve", "shovel", "--roll", "4 5 6"], api.solve(bench, "Shovel", [6, 5, 4])),
    ):
        assert craftwise(*arguments, *FILES, "--feat", "+1 fire", "--json").json == answer.model_dump(
            mode="json"
        )


def test_no_is_an_answer(craftwise):
    ran = craftwise("solve", "Shovel", "--roll", "2,2,3", *FILES, "--json")
    assert ran.code == 0
    assert [ran.json[key] for key in ("works", "category", "cost", "proven", "pieces")] == [
        False,
        None,
        None,
        True,
        [],
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["solve", "Shovle"], 'did you mean "Shovel"'),
        (["solve", "Ruby"], "has no formula"),
        (["solve", "Shovel", "--roll", "4,5,7"], "from 1 to 6"),
        (["solve", "Shovel", "--roll", "four"], "such as 4,5,6"),
        (["solve", "Shovel", "--roll", "1,2,2", "--category", "Sixes"], "allows Ones or Twos"),
        (["solve", "Shovel", "--roll", "1,2,2", "--rerolled", "5"], "must be in the roll"),
        (["can", "--feat", "+1 Metl"], 'did you mean "Metal"'),
        (["can", "--house-rule", "lunar_only=true"], 'did you mean "lunar_only_445"'),
        (["can", "--house-rule", "lunar_only_445=perhaps"], "lunar_only_445"),
        (["can", "--stock", "gone.csv"], "gone.csv: cannot be read"),
    ],
)
def test_bad_input_exits_2_with_its_cause(craftwise, arguments, cause):
    ran = craftwise(*arguments, *FILES)
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_an_answer_lists_the_house_rules_that_are_off_their_defaults(craftwise):
    rules = ("--house-rule", "Reroll-Together=yes", "--house-rule", "lunar_only_445=no")
    assert craftwise("odds", "Shovel", *FILES, *rules, "--json").json["house_rules"] == {
        "reroll_together": True
    }
    assert "reroll_together=true" in craftwise("can", *FILES, *rules).out


def test_protecting_some_or_all_of_a_material(craftwise):
    solve = ("solve", "Shovel", "--roll", "4,4,1", *FILES, "--json", "--protect")
    assert craftwise(*solve, "Iron Ingot x2").json["works"]
    assert not craftwise(*solve, "Iron Ingot").json["works"]


def test_the_columns_that_were_read_are_shown(craftwise):
    Path("bag.csv").write_text("Name,Total,(Base) Price,Amount Owned\nOak Rod,9,4,2\n", encoding="utf-8")
    ran = craftwise("can", "--book", "book.txt", "--stock", "bag.csv", "--json")
    assert "(Base) Price (as cost), Amount Owned (as count)" in ran.err


def test_a_formula_that_is_not_learnt_is_answered_with_no_and_refused_as_a_craft(craftwise):
    craftwise("new", *FILES, "--must-learn")
    assert craftwise("solve", "Shovel", "--roll", "1,4,6", "--json").json["works"] is False
    assert craftwise("odds", "Shovel", "--full-moon", "--json").json["odds"] == 0
    assert "has not been learnt" in craftwise("odds", "Shovel").out
    assert craftwise("craft", "Shovel", "--roll", "1,4,6").code == 1
    craftwise("learn", "Shovel")
    assert craftwise("solve", "Shovel", "--roll", "1,4,6", "--json").json["works"]


def test_loot_may_be_typed_or_in_a_file(craftwise):
    Path("loot.txt").write_text("Iron Plate", encoding="utf-8")
    for loot in ("Iron Plate", "Odd Gear [2 Metal] x1", "loot.txt"):
        assert [
            each["formula"] for each in craftwise("can", "--loot", loot, *FILES, "--json").json["unlocked"]
        ] == ["Shovel"]


def test_nobody_is_sent_shopping_for_what_is_in_the_bag(craftwise):
    Path("book.txt").write_text(BOOK + "Pick breaks into:\n- Iron Plate x2\n", encoding="utf-8")
    Path("stock.txt").write_text("Pick\nOak Rod", encoding="utf-8")
    (row,) = craftwise("can", "shovel", *FILES, "--json").json["formulas"]
    assert (row["cost"], row["by_plan"]["hint"]) == (None, "break the Pick first")
    failed = craftwise("solve", "Shovel", "--roll", "2,2,3", *FILES)
    assert "break the Pick first" in failed.out
    assert " get " not in failed.out


def test_lunar_is_secret_until_it_is_rolled(craftwise):
    for arguments in (["odds", "Shovel"], ["odds", "Shovel", "--json"], ["can"], ["solve", "--help"]):
        assert "Lunar" not in craftwise(*arguments).out
    assert "Lunar" in craftwise("solve", "Shovel", "--roll", "4,4,5").out


def test_a_name_cannot_drive_the_terminal(craftwise):
    Path("book.txt").write_text("Oak Rod [1 Wood]\nWand\x1bc\x07: [1 Wood], Capacity 1", encoding="utf-8")
    out = craftwise("can", *FILES).out
    assert "Wand" in out
    assert not {"\x1b", "\x07"} & set(out)


def test_no_color_turns_colour_off(monkeypatch):
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert styled("Shovel", "good") != "Shovel"
    monkeypatch.setenv("NO_COLOR", "1")
    assert styled("Shovel", "good") == "Shovel"


def test_the_version_and_shell_completion(craftwise):
    assert craftwise("--version").out.startswith("craftwise 0.")
    completing = {"_CRAFTWISE_COMPLETE": "complete_bash", "COMP_WORDS": "craftwise so", "COMP_CWORD": "1"}
    ran = subprocess.run(
        [sys.executable, "-m", "craftwise"], env=os.environ | completing, capture_output=True, text=True
    )
    assert ran.stdout.split() == ["solve"]
