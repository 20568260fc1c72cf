import subprocess
import sys
from pathlib import Path

import pytest

from tests.alchemy.plans.benches import SHOVEL


@pytest.fixture
def files():
    Path("book.txt").write_text(SHOVEL + "Nail: [2 Metal], Capacity 1, Core n/a\n", "utf-8")
    Path("bag.txt").write_text("Oak Rod x200\nIron Plate x200\nIron Ingot x200\nShovel\n", "utf-8")
    return "--book", "book.txt", "--stock", "bag.txt"


def test_json_has_the_public_keys(craftwise, files):
    answer = craftwise("plan", "shovel x2", "2x Shovel", "--saved", "Shovel=6,4,3", "--json", *files).json
    assert (answer["works"], answer["cost"], answer["proven"], answer["goals"]) == (
        True,
        12,
        True,
        {"Shovel": 4},
    )
    assert [step["times"] for step in answer["steps"]] == [1, 3]


def test_steps_are_numbered_and_folded(craftwise, files):
    out = craftwise("plan", "Shovel x200", *files).out
    assert "1. Craft Shovel ×200, each from Oak Rod (1 Wood)," in out
    assert "└─ Iron Plate ×200" in out


def test_no_plan_is_an_answer_with_a_shopping_list(craftwise, files):
    ran = craftwise("plan", "Nail x202", *files)
    assert ran.code == 0
    assert "Shopping list" in ran.out
    assert "Iron Plate  to find" in ran.out


def test_most_and_together(craftwise, files):
    assert craftwise("plan", "--most", "nail", "--json", *files).json["goals"] == {"Nail": 201}
    out = craftwise("plan", "Nail x200", "Shovel x5", "--together", *files).out
    assert "No room beside these for: Shovel ×5" in out


def test_a_search_cut_short_says_so(craftwise, files):
    assert "cut short" in craftwise("plan", "Nail", "--time-limit", "0", *files).out


@pytest.mark.parametrize(
    ("form", "escaped"),
    [("markdown", r'\<b\>"Nail"'), ("mermaid", "#60;b#62;#34;Nail#34;"), ("dot", r"<b>\"Nail\"")],
)
def test_names_stay_text_in_drawings(craftwise, form, escaped):
    Path("book.txt").write_text('Ore [1 Metal]\n<b>"Nail": [1 Metal], Capacity 1, Core n/a', "utf-8")
    Path("bag.txt").write_text("Ore", "utf-8")
    assert (
        escaped
        in craftwise("plan", '<b>"Nail"', "--book", "book.txt", "--stock", "bag.txt", "--format", form).out
    )


def test_a_cycle_of_parts_is_bad_input(craftwise, files):
    Path("book.txt").write_text(SHOVEL + "Oak Rod breaks into:\n- Shovel\n", "utf-8")
    ran = craftwise("plan", "Shovel", *files)
    assert ran.code == 2
    assert "Oak Rod" in ran.err
    assert "Shovel" in ran.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["Shovle"], 'did you mean "Shovel"'),
        ([], "needs a goal"),
        (["Shovel x0"], "from 1 to"),
        (["Shovel", "--saved", "Shovel"], "FORMULA=DICE"),
        (["Shovel", "--saved", "Shovel=1,2,7"], "from 1 to 6"),
        (["Shovel", "--saved", "Shovel=1,2,3", "--saved", "shovel=4,5,6"], "already has"),
        (["Shovel", "--apply"], "without --book"),
    ],
)
def test_bad_input_names_its_cause(craftwise, files, words, cause):
    ran = craftwise("plan", *words, *files)
    assert ran.code == 2
    assert cause in ran.err


def test_applying_a_plan_changes_the_campaign(craftwise, files):
    craftwise("new", *files)
    assert craftwise("plan", "Nail x999", "--apply").code == 1
    assert craftwise("plan", "Nail x3", "--apply", "--json").code == 0
    stock = craftwise("stock", "list", "--json").json["stock"]
    assert sum(row["count"] for row in stock if row["item"] == "Nail") == 3


def test_one_undo_takes_back_a_whole_applied_plan(craftwise, files):
    craftwise("new", *files)
    before = craftwise("stock", "list", "--json").json
    craftwise("plan", "Nail x3", "--apply", "--yes")
    assert craftwise("stock", "list", "--json").json != before
    craftwise("undo")
    assert craftwise("stock", "list", "--json").json == before


def test_marking_the_sample_partys_reach_loads_no_solver():
    script = """
import sys
from craftwise.alchemy.can import can
from craftwise.files.alchemy import read_bench
assert any(row.by_plan for row in can(read_bench()).formulas)
assert not {"ortools", "networkx"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
