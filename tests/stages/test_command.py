from pathlib import Path

import pytest

from craftwise.files.projects import samples

CREW = """
[[crew]]
name = "Alice"
intelligence = 4
perception = 4
dexterity = 4
craft = 4
ability = 4
"""
AMULET = '[project]\nname = "Hearthstone Amulet"\n'


def write(text):
    Path("project.toml").write_text(text, encoding="utf-8")
    return "project.toml"


def test_the_json_has_the_public_keys(craftwise):
    answer = craftwise("stages", "plan", write(AMULET + CREW), "--json").json
    assert (answer["works"], answer["exact"], answer["house_rules"]) == (True, True, {})
    assert answer["days"]["mean"] == pytest.approx(731.33, abs=0.005)
    assert answer["days"].keys() == {"mean", "median", "p90"}


@pytest.mark.parametrize("sample", samples("stages"))
def test_every_sample_works_and_an_estimate_says_that_it_is_one(craftwise, sample):
    ran = craftwise("stages", "plan", sample)
    assert ran.code == 0
    assert "Bottleneck" in ran.out
    assert ("estimated from" in ran.out) == (sample != "wooden-shelf")


def test_no_is_an_answer(craftwise):
    ran = craftwise("stages", "plan", write(AMULET + "difficulty = 7\n" + CREW))
    assert ran.code == 0
    assert "practically never" in ran.out


def test_a_house_rule_changes_the_answer_and_is_listed(craftwise):
    answer = craftwise(
        "stages", "plan", write(AMULET + CREW), "--house-rule", "progress_floor=off", "--json"
    ).json
    assert answer["house_rules"] == {"progress_floor": False}
    assert answer["days"]["mean"] > 735


def test_a_gm_can_change_the_calendar_and_add_a_preset(craftwise):
    Path("gm.toml").write_text(
        '[days]\nyears = 425\n[presets.Ship]\ndifficulty = 1\nsuccesses = 9\ninterval = "years"',
        encoding="utf-8",
    )
    ran = craftwise(
        "stages", "plan", write('[project]\npreset = "ship"\n' + CREW), "--tables", "gm.toml", "--json"
    )
    assert ran.json["stages"][3]["interval"] == 425
    assert "Ship" in craftwise("stages", "presets", "--tables", "gm.toml").out


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[project]\npreset = "Automatton"\n' + CREW, 'did you mean "Automaton"'),
        ('[project]\nname = "Kite"\ndifficulty = 1\n' + CREW, "give successes and interval"),
        (AMULET + 'interval = "minutes"\n' + CREW, "at least hours"),
        (AMULET + "sucesses = 3\n" + CREW, 'did you mean "successes"'),
        (AMULET + "successes = 5001\n" + CREW, "5000"),
        (AMULET + 'have = ["Magic materials"]\n' + CREW, 'did you mean "Magical materials"'),
        (AMULET + CREW + CREW, '"Alice" is listed twice'),
        (AMULET + CREW + "craftsman_needs_no_tools = true", "speed factor"),
        (AMULET + CREW + '[staff]\ndesign = "Alise"', 'staff.design: unknown crew member "Alise"'),
        (AMULET, "crew"),
    ],
)
def test_bad_input_names_the_file_and_the_cause(craftwise, text, cause):
    ran = craftwise("stages", "plan", write(text))
    assert ran.code == 2
    assert "project.toml" in ran.err
    assert cause in ran.err
