from pathlib import Path

import pytest

BLADE = """
make = { Blade = 1 }
own = { Gem = 1 }

[[crew]]
name = "Ayla"
kind = "Solar"
intelligence = 5
craft = 5
lore = 5
occult = 5
workshop = "Master"

[artifacts.Blade]
rating = 1
components = ["Gem", "Ore"]
"""


def run(craftwise, command, *options, text=BLADE):
    Path("blade.toml").write_text(text, encoding="utf-8")
    return craftwise("artifact", command, "blade.toml", *options)


def test_the_sample_is_the_texts_armour(craftwise):
    answer = craftwise("artifact", "plan", "sentinel-armour", "--json").json
    assert (answer["works"], set(answer["periods"])) == (True, {"mean", "median", "p90"})
    assert (answer["tree"]["artifacts"], answer["tree"]["raw_components"]) == (17, 24)


def test_a_plan_shows_its_schedule_curve_and_advice(craftwise):
    out = run(craftwise, "plan").out
    for words in (
        "195.4 periods on average",
        "0–195",
        "by day",
        "What helps most",
        "Resources 3 a month for 7 months",
    ):
        assert words in out


def test_no_is_an_answer(craftwise):
    ran = run(craftwise, "plan", text=BLADE.replace("lore = 5", "lore = 1"))
    assert (ran.code, "Ayla is short by 2 in Lore" in ran.out) == (0, True)


@pytest.mark.parametrize(
    ("form", "line"),
    [
        ("text", "├─ Gem  owned"),
        ("markdown", "  - Ore (to find)"),
        ("mermaid", '  n2["Ore (to find)"]'),
        ("dot", "  n2 -> n0"),
    ],
)
def test_the_tree_in_each_format(craftwise, form, line):
    assert line in run(craftwise, "tree", "--format", form).out.splitlines()


def test_a_large_tree_is_folded_unless_it_is_wanted_in_full(craftwise):
    assert "60 unnamed 1-dot artifacts" in craftwise("artifact", "tree", "--rating", 4).out
    assert craftwise("artifact", "tree", "--rating", 4, "--full", "--format", "dot").out.count("->") == 205


def test_a_long_schedule_is_summed_up(craftwise):
    text = BLADE.replace("= 5", "= 8").replace("rating = 1", "rating = 4")
    assert "Blade part 3 and 16 more" in run(craftwise, "plan", text=f'unnamed = "craft"\n{text}').out


def test_a_plan_for_many_goals_stays_short(craftwise):
    goals = "".join(f"[artifacts.Ring{n}]\nrating = 1\n" for n in range(60))
    text = "make = {" + ", ".join(f"Ring{n} = 1" for n in range(60)) + "}" + BLADE.split("}")[-1] + goals
    out = run(craftwise, "plan", text=text).out
    assert out.startswith("Ring0, Ring1, Ring2 and 57 more: ")
    assert "60 artifacts of 1 dot" in out
    assert len(out.splitlines()) < 100
    assert "Ring59" in run(craftwise, "plan", "--format", "dot", text=text).out


def test_a_gm_can_change_the_tables(craftwise):
    Path("gm.toml").write_text("[ratings.1]\nsuccesses = 100", encoding="utf-8")
    assert run(craftwise, "tree", "--tables", "gm.toml", "--json").json["successes"] == 100


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ('"Ore"', '"Blade"', "Blade → Blade"),
        ("Master", "Mastre", '"Master"'),
        ("rating", "ratng", '"rating"'),
    ],
)
def test_bad_input_exits_2_with_the_file_and_the_cause(craftwise, old, new, words):
    ran = run(craftwise, "tree", text=BLADE.replace(old, new))
    assert ran.code == 2
    assert "blade.toml" in ran.err
    assert words in ran.err


def test_a_tree_takes_a_file_or_a_rating(craftwise):
    assert craftwise("artifact", "tree").code == run(craftwise, "tree", "--rating", 2).code == 2
