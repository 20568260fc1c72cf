import pytest

from craftwise.errors import BadInput
from craftwise.stages.plan import plan
from tests.stages.setups import person, setup


def dice(*args, **figures):
    return [stage.dice for stage in plan(setup(*args, **figures)).stages]


def test_each_stage_rolls_its_own_attribute_and_skill_with_its_specialty():
    lead = person("A", 0, 4, 1) | {"intelligence": 10, "perception": 20, "dexterity": 30}
    assert dice([lead]) == [11, 14, 24, 34, 21]
    assert dice([lead | {"craft_specialty": 2, "ability_specialty": 1}]) == [12, 16, 26, 36, 22]


def test_a_pool_is_never_below_one_die():
    assert dice([person("A", 0, 0, 0)], difficulty=0) == [1] * 5


def test_a_helper_needs_a_dot_in_the_stages_skill_and_an_expert_may_help_design():
    assert dice(["A", person("B", craft=0)], "AB AB AB AB AB") == [9, 9, 8, 8, 9]
    assert dice(["A", person("B", ability=0)], "AB AB AB AB AB") == [8, 9, 9, 9, 8]
    assert plan(setup(["A", person("B", craft=0)], "A A A AB A")).notes == (
        "B cannot help Production: no dot in craft.",
    )


def test_helpers_number_at_most_the_leads_dots():
    crew, staff = [person("A", 4, 2, 0), "B", "C", "D"], "ABCD " * 5
    assert dice(crew, staff) == [4, 8, 8, 8, 4]
    assert "Design takes only the first 2 free helpers" in " ".join(plan(setup(crew, staff)).notes)
    assert dice(crew, staff, rules={"helper_limit": False}) == [7, 9, 9, 9, 7]


@pytest.mark.parametrize(
    ("interval", "base", "shorter"),
    [
        ("hours", 1 / 24, 1 / 1440),
        ("Day", 1, 1 / 24),
        ("weeks", 7, 1),
        ("seasons", 84, 28),
        ("years", 420, 84),
    ],
)
def test_all_stages_but_production_run_one_magnitude_shorter(interval, base, shorter):
    answer = plan(setup("A", interval=interval, successes=0, difficulty=0, minimum=3))
    assert [stage.interval for stage in answer.stages] == [shorter] * 3 + [base, shorter]
    days = answer.days
    assert [days.mean, days.median, days.p90] == pytest.approx([3 * (base + 4 * shorter)] * 3, abs=1e-8)
    assert answer.on_time == 1


def test_the_charm_divides_the_interval_of_each_stage_that_its_holder_leads_or_helps():
    crew = ["A", person("B", craftsman_needs_no_tools=2), person("C", craftsman_needs_no_tools=7)]
    answer = plan(setup(crew, "A B AB BC A"))
    assert [stage.interval for stage in answer.stages] == [7, 3.5, 3.5, 4, 7]
    assert plan(setup(crew[2:])).days.mean == pytest.approx(plan(setup("A")).days.mean / 7)


def test_a_stage_may_have_its_own_figures():
    answer = plan(
        setup("A", stages={"Design": {"difficulty": 0}, "production": {"successes": 9, "minimum": 2}})
    )
    figures = [(stage.difficulty, stage.successes, stage.minimum) for stage in answer.stages]
    assert figures == [(2, 4, 1), (0, 4, 1), (2, 4, 1), (2, 9, 2), (2, 4, 1)]


@pytest.mark.parametrize(
    ("preset", "figures", "requirements"),
    [
        ("wooden shelf", (0, 3, 1 / 24, 1), 1),
        ("Plate and Chain", (1, 5, 1, 3), 2),
        ("Barn", (1, 2, 7, 1), 2),
        ("small-keep", (2, 10, 420, 4), 1),
        ("Hearthstone Amulet", (2, 25, 28, 1), 1),
        ("AUTOMATON", (4, 60, 84, 5), 1),
        ("Manse", (3, 30, 420, 1), 3),
    ],
)
def test_the_texts_seven_projects_are_presets(preset, figures, requirements):
    answer = plan(setup([person("A", 5, 5, 5)], preset=preset))
    stage = answer.stages[3]
    assert (stage.difficulty, stage.successes, stage.interval, stage.minimum) == figures
    assert len(answer.requirements) == requirements


def test_a_project_changes_the_preset_that_it_names():
    answer = plan(setup("A", preset="Manse", name="The Eyrie", successes=5, have=["demesne"]))
    assert (answer.name, answer.stages[0].successes, answer.stages[0].difficulty) == ("The Eyrie", 5, 3)
    assert answer.requirements == ("100 workers", "Magical materials")


def test_a_project_that_would_practically_never_finish_says_what_it_lacks():
    answer = plan(setup([person("A", 4, 4, 1)], preset="Automaton"))
    assert (answer.works, answer.days, answer.bottleneck) == (False, None, None)
    assert answer.exact is None
    assert [reason.split(" each have ")[0] for reason in answer.reasons] == ["Insight and Calibration"]
    assert "5 dice against difficulty 4, where it takes 8" in answer.reasons[0]


def test_a_deadline_has_its_chance():
    median = plan(setup("A")).days.median
    assert (
        plan(setup("A", deadline=median - 1)).by_deadline
        < 0.5
        <= plan(setup("A", deadline=median)).by_deadline
    )


def test_a_project_with_nothing_to_roll_is_bad_input():
    with pytest.raises(BadInput, match="nothing to plan"):
        plan(setup("A", successes=0, minimum=0))
