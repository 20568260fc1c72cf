from pathlib import Path

import pytest


def figures(answer):
    return tuple(answer[key] for key in ("blueprint_price", "reading_dc", "making_dc", "materials"))


@pytest.mark.parametrize(
    ("price", "expected"),
    [
        ("D+100", (1, 5, 1, "E+33")),
        ("D+1500", (15, 15, 15, "E+500")),
        ("DD+1200", (18, 18, 18, "EE+400")),
        ("C+2000", (40, 40, 40, "D+666")),
        ("200", (2, 5, 2, "66")),
        ("CD+2500", (63, 63, 63, "DE+833")),
        ("DDD+300", (6, 10, 6, "D+100")),
        ("DD+100", (2, 8, 2, "EE+33")),
    ],
)
def test_blueprint_dcs_and_materials(craftwise, price, expected):
    assert figures(craftwise("overseer", "quote", price, "--json").json) == expected


def test_a_price_may_be_typed_without_quotes(craftwise):
    assert "D+666" in craftwise("overseer", "quote", "c", "+", "2,000").out


def test_prerequisites_and_tools_go_by_the_single_letter(craftwise):
    quote = craftwise("overseer", "quote", "BB+6000", "--json").json
    assert quote["prerequisites"] == {
        "intelligence": 14,
        "skill": "Science",
        "dots": 10,
        "specialties": 6,
        "including": ["Classical Physics"],
    }
    assert quote["tools"] == "C+1000"


def test_an_elixirs_double_rank_counts_only_in_its_blueprint_and_materials(craftwise):
    quote = craftwise("overseer", "quote", "DD+1200", "--kind", "Elixir", "--json").json
    assert figures(quote) == (18, 18, 12, "EE+400")
    assert quote["prerequisites"]["including"] == ["Taoist Arts"]


@pytest.mark.parametrize(
    ("price", "days", "rolls"),
    [("50", 3, 2), ("D+1", 7, 6), ("C+1", 18, 18), ("B+1", 36, 36), ("A+1", 47, 46)],
)
def test_the_last_of_an_odd_number_of_days_has_no_roll(craftwise, price, days, rolls):
    quote = craftwise("overseer", "quote", price, "--json").json
    assert (quote["refining_days"], quote["refining_rolls"]) == (days, rolls)
    quote = craftwise("overseer", "quote", price, "--house-rule", "roll_on_tempering_day=true", "--json").json
    assert (quote["refining_rolls"], quote["house_rules"]) == (days, {"roll_on_tempering_day": True})


def test_s_rank_cannot_be_made(craftwise):
    ran = craftwise("overseer", "quote", "AAA+9000", "--json")
    assert (ran.code, ran.json["can_be_made"], figures(ran.json)) == (0, False, (None,) * 4)


def test_a_gm_can_change_the_tables(craftwise):
    Path("gm.toml").write_text('materials_divisor = 2\n[ranks.c]\ntools = "D+50"', encoding="utf-8")
    quote = craftwise("overseer", "quote", "C+2000", "--tables", "gm.toml", "--json").json
    assert (quote["materials"], quote["tools"]) == ("D+1000", "D+50")


def test_a_bad_price_exits_2(craftwise):
    ran = craftwise("overseer", "quote", "cheap")
    assert ran.code == 2 and '"cheap" is not a price' in ran.err
