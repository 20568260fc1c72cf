from pathlib import Path

import pytest

from craftwise.files.projects import project_source, samples

KATANA = project_source("wod", "katana").text()


def plan(craftwise, text, *options):
    Path("item.toml").write_text(text, encoding="utf-8")
    return craftwise("wod", "plan", "item.toml", *options)


def test_the_json_keys(craftwise):
    answer = craftwise("wod", "plan", "katana", "--json").json
    assert (answer["rarity"], answer["allowed"], answer["upgrade"]["allowed"]) == (8, True, True)
    for stage in ("blueprint", "crafting"):
        assert (answer[stage]["difficulty"], answer[stage]["successes"], answer[stage]["days"]["median"]) == (
            7,
            9,
            4,
        )
    assert answer["days"]["mean"] == pytest.approx(2 * answer["crafting"]["days"]["mean"])


def test_every_sample_is_answered(craftwise):
    said = {
        "ak-47": "Add 3 dots",
        "full-plate": "Understanding",
        "katana": "47.7% / 23.2%",
        "revolver": "With 2 left",
    }
    for sample in samples("wod"):
        ran = craftwise("wod", "plan", sample)
        assert (ran.code, said[sample] in ran.out) == (0, True)


def test_a_gms_tables_and_house_rules(craftwise):
    Path("gm.toml").write_text("[upgrades.melee]\ndamage = 1\n[difficulty]\ncrafting = 5", encoding="utf-8")
    answer = plan(craftwise, KATANA, "--tables", "gm.toml", "--house-rule", "botch_resets=no", "--json").json
    assert (answer["upgrade"]["successes"], answer["crafting"]["difficulty"]) == (1, 6)
    assert answer["house_rules"] == {"botch_resets": False}


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("crafts =", "craft =", 'did you mean "crafts"'),
        ("damage = 3", "", "needs damage"),
        ("damage = 3", "damage = 3\nsoak = 1", "has no soak"),
        ('"melee"', '"other"', "give a rarity"),
        ('["damage"]', '["soak"]', "melee chart has no soak"),
        ('["damage"]', '["damage"]\nnext_difficulty = 9', "made_by"),
        ('["damage"]', '[]\nmade_by = "artisan"\nnext_difficulty = 7', "starts at 8"),
        ("complexity = 1", "complexity = 4", "no level 4"),
        ("crafts = 4", "crafts = 400", "artisan.crafts: this should be at most 12"),
        ("crafts = 4", "crafts = true", 'artisan: "crafts" takes numbers'),
        ('"Katana"', "“Katana”", "name = “Katana”"),
        ("crafts = 4", "", "artisan.crafts: this is missing"),
        ('["damage"]', '"damage"', "upgrade.goal: this should be a list"),
        ("[upgrade]", "[house_rule]", 'did you mean "house_rules"'),
    ],
)
def test_bad_input_names_the_file_and_the_cause(craftwise, right, wrong, cause):
    ran = plan(craftwise, KATANA.replace(right, wrong))
    assert (ran.code, "item.toml" in ran.err, cause in ran.err) == (2, True, True)


def test_a_file_pasted_from_chat_gives_the_same_answer(craftwise):
    pasted = KATANA.replace(" = ", "\N{NO-BREAK SPACE}= ").replace("\n", "\r")
    assert "7.62 days" in plan(craftwise, pasted).out
