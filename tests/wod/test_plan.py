import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.errors import BadInput
from tests.wod import slow
from tests.wod.projects import plan

MELEE = ("difficulty", "damage", "damage_type", "effects")
RANGED = ("damage", "fire_rate", "clip", "difficulty", "effects")
ARMOR = ("soak", "coverage", "effects", "dexterity_penalty")


def by_formula(kind, figures, **rest):
    names = {"melee": MELEE, "ranged": RANGED, "armor": ARMOR}[kind]
    return plan(kind=kind, rarity=None, item=dict(zip(names, figures, strict=True)), **rest)


@pytest.mark.parametrize(
    ("kind", "figures", "rarity"),
    [
        pytest.param("melee", (5, 2, "bashing", 0), 3, id="baseball bat"),
        pytest.param("melee", (4, 1, "lethal", 0), 6, id="dagger"),
        pytest.param("melee", (6, 3, "lethal", 1), 8, id="katana"),
        pytest.param("melee", (8, 7, "lethal", -1), 8, id="chainsaw"),
        pytest.param("ranged", (4, 3, 6, 6, 0), 7, id="revolver"),
        pytest.param("ranged", (4, 3, 31, 6, 1), 11, id="uzi"),
        pytest.param("ranged", (7, 3, 43, 6, 1), 15, id="ak-47"),
        pytest.param("ranged", (3, 1, 1, 6, 1), 5, id="commando crossbow"),
        pytest.param("armor", (1, 1, 0, 1), 2, id="biker jacket"),
        pytest.param("armor", (3, 1, 1, 1), 8, id="kevlar vest"),
        pytest.param("armor", (4, 4, 0, 2), 12, id="full plate"),
        pytest.param("armor", (5, 4, 0, 2), 14, id="military armor"),
    ],
)
def test_the_twelve_rarity_examples(kind, figures, rarity):
    assert by_formula(kind, figures).rarity == rarity


def test_rarity_is_at_least_0_and_a_stage_needs_a_success():
    answer = by_formula("ranged", (4, 1, 1, 8, 0), complexity=0)
    assert (answer.rarity, answer.crafting.successes, len(answer.notes)) == (0, 1, 2)
    assert "-5" in answer.notes[0]


def test_six_dice_at_difficulty_7_gather_nine_successes():
    stage = plan(crafts=2, workshop=1).blueprint
    assert (stage.dice, stage.difficulty, stage.successes) == (6, 7, 9)
    assert stage.botch == pytest.approx(0.031031)
    assert (round(stage.days.mean, 4), stage.days.median, stage.days.p90) == (5.5662, 5, 8)


def test_nine_dice_upgrade_from_difficulty_8():
    upgrade = plan(upgrade={"goal": ["damage"]}).upgrade
    assert (round(upgrade.chance, 5), round(upgrade.destroyed, 5)) == (0.47684, 0.23157)


@pytest.mark.parametrize(
    ("project", "limits"),
    [
        ({"crafts": 2, "workshop": 1}, []),
        ({"crafts": 2, "workshop": 1, "rarity": 9}, ["crafts_for_rarity"]),
        ({"crafts": 2, "workshop": 1, "rarity": 9, "blueprint": {"source": "bought"}}, ["crafts_for_rarity"]),
        ({"crafts": 2, "workshop": 1, "complexity": 2, "rarity": 0}, []),
        ({"crafts": 2, "workshop": 1, "complexity": 3, "rarity": 0}, ["crafts_for_complexity"]),
        ({"workshop": 0}, ["workshop"]),
        ({"workshop": 0, "complexity": 0}, []),
        ({"blueprint": {"source": "memory"}}, []),
        ({"blueprint": {"source": "memory"}, "complexity": 2}, ["blueprint"]),
    ],
)
def test_the_limits_on_making(project, limits):
    answer = plan(**project)
    assert [limit.name for limit in answer.limits] == limits
    assert answer.allowed == (not limits) == (answer.crafting.days is not None)


@pytest.mark.parametrize(
    ("project", "goal", "limits"),
    [
        ({"crafts": 3, "workshop": 3}, "damage", ["upgrade_crafts"]),
        ({"complexity": 2, "workshop": 3}, "damage", []),
        ({"complexity": 0, "workshop": 0}, "damage", ["upgrade_crafts_for_complexity", "upgrade_workshop"]),
        ({"crafts": 5, "workshop": 1}, "damage", ["upgrade_workshop"]),
        ({"item": {"difficulty": 5}}, "difficulty", []),
        ({"item": {"difficulty": 4}}, "difficulty", ["least_difficulty"]),
        ({"item": {"difficulty": 3}}, "damage", []),
        (
            {"kind": "armor", "item": {"dexterity_penalty": 0}},
            "Dexterity Penalty",
            ["least_dexterity_penalty"],
        ),
    ],
)
def test_the_limits_on_upgrading(project, goal, limits):
    upgrade = plan(upgrade={"goal": [goal]}, **project).upgrade
    assert [limit.name for limit in upgrade.limits] == limits
    assert upgrade.allowed == (not limits) == (upgrade.chance is not None)


@given(st.integers(0, 5), st.integers(0, 4), st.integers(0, 3), st.integers(0, 24))
def test_the_smallest_change_is_the_fewest_dots_that_work(crafts, workshop, complexity, rarity):
    def enough(own, shop):
        needed = max((complexity + rarity) / 3, complexity + 5)
        return own + shop >= needed and own >= 4 and shop > complexity

    fewest = min(a + b for a in range(12) for b in range(12) if enough(crafts + a, workshop + b))
    answer = plan(crafts=crafts, workshop=workshop, complexity=complexity, rarity=rarity, upgrade={})
    assert sum(int(word) for word in (answer.smallest_change or "").split() if word.isdigit()) == fewest


def test_where_the_blueprint_comes_from_sets_the_stages():
    def stages(source):
        answer = plan(blueprint={"source": source})
        return [
            each and (each.difficulty, each.successes)
            for each in (answer.blueprint, answer.understanding, answer.crafting)
        ]

    assert stages("drawn") == [(7, 9), None, (7, 9)]
    assert stages("bought") == [None, (7, 1), (7, 9)]
    assert stages("understood") == [None, None, (7, 9)]
    assert stages("memory") == [None, None, (8, 9)]


def test_anothers_item_is_understood_first_and_remembers_its_difficulty():
    answer = plan(
        rarity=99, upgrade={"goal": ["damage"], "made_by": "another", "next_difficulty": 10, "successes": 3}
    )
    assert (answer.allowed, answer.crafting, answer.understanding.successes) == (True, None, 1)
    assert answer.upgrade.chance == pytest.approx(slow.upgrade(9, 10, 1, False, False, False)[0])


def test_past_difficulty_10_there_is_no_roll_unless_it_stays_at_10():
    spent = {"goal": ["damage"], "made_by": "artisan", "next_difficulty": 11}
    assert [limit.name for limit in plan(upgrade=spent).upgrade.limits] == ["no_rolls_left"]
    upgrade = plan(upgrade=spent, rules={"upgrade_stays_at_10": True}).upgrade
    assert (upgrade.difficulties, upgrade.chance + upgrade.destroyed) == ((10,), pytest.approx(1))


def test_a_gms_complexity_that_no_die_reaches_is_not_allowed():
    tables = {"complexity": {"5": "Impossible"}}
    answer = plan(complexity=5, crafts=9, workshop=6, tables=tables, upgrade={"goal": ["damage"]})
    assert {limit.name for limit in answer.limits} == {"difficulty"}
    assert not answer.upgrade.allowed
    with pytest.raises(BadInput, match="no level 5"):
        plan(complexity=5)


def test_a_goal_out_of_reach_risks_nothing():
    upgrade = plan(upgrade={"goal": ["damage"] * 7}).upgrade
    assert (upgrade.chance, upgrade.destroyed, upgrade.advice[0].go_on) == (0, 0, False)


@settings(max_examples=30)
@given(
    st.integers(0, 3),
    st.integers(0, 3),
    st.integers(0, 6),
    st.integers(0, 4),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_days_agree_with_the_slow_solver(dexterity, complexity, rarity, points, specialty, more_ones, resets):
    stage = plan(
        dexterity=dexterity,
        crafts=3,
        workshop=1,
        specialty=specialty,
        complexity=complexity,
        rarity=rarity,
        willpower={"crafting": points},
        rules={"botch_on_more_ones": more_ones, "botch_resets": resets},
    ).crafting
    roll = slow.outcomes(dexterity + 4, 6 + complexity, specialty, more_ones)
    assert stage.days.mean == pytest.approx(
        slow.least_mean_days(roll, max(1, complexity + rarity), points, resets)
    )


@settings(max_examples=40)
@given(
    st.integers(0, 3),
    st.integers(0, 3),
    st.lists(st.sampled_from([2, 3, 5]), min_size=1, max_size=6),
    st.booleans(),
    st.booleans(),
    st.booleans(),
)
def test_upgrades_agree_with_the_slow_solver(perception, complexity, costs, specialty, more_ones, stays):
    upgrade = plan(
        kind="ranged",
        perception=perception,
        workshop=complexity + 1,
        complexity=complexity,
        specialty=specialty,
        upgrade={"goal": [{2: "range", 3: "damage", 5: "fire_rate"}[cost] for cost in costs]},
        rules={"botch_on_more_ones": more_ones, "upgrade_stays_at_10": stays},
    ).upgrade
    expected = slow.upgrade(
        perception + complexity + 5, 7 + complexity, sum(costs), specialty, more_ones, stays
    )
    assert (upgrade.chance, upgrade.destroyed) == pytest.approx(expected, abs=1e-10)
