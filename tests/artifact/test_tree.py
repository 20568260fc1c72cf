import pytest

from craftwise.artifact.game import GAME
from craftwise.artifact.parts import Parts
from craftwise.artifact.tree import tree
from craftwise.errors import BadInput
from tests.artifact.projects import artificer, blade, project


def totals(setup):
    answer = tree(setup)
    return answer.artifacts, answer.raw_components, answer.successes


SHARED = {
    "Armour": {"rating": 3, "components": ["Left", "Right"]},
    "Left": {"rating": 2, "components": ["Cell", "Forge"], "reusable": ["Forge"]},
    "Right": {"rating": 2, "components": ["cell", "CELL", "Forge"], "reusable": ["forge"]},
    "Cell": {"rating": 1},
}


def test_a_shared_component_is_made_in_one_run_of_repeats():
    assert totals(project(SHARED, unnamed="find")) == (6, 2 + 1 + 1 + 6, 2520 + 2 * 1260 + 420 + 2 * 210)


def test_owned_stock_counts_once_across_branches():
    assert totals(project(SHARED, unnamed="find", own={"Cell": 2, "Forge": 5})) == (
        4,
        5,
        2520 + 2 * 1260 + 420,
    )


def test_an_owned_component_takes_its_own_components_off_too():
    assert totals(project(SHARED, unnamed="find", own={"Left": 1, "Right": 1})) == (1, 2, 2520)


def test_what_is_owned_never_comes_off_what_was_asked_for():
    setup = project(SHARED, make={"Left": 1, "Cell": 2}, unnamed="find", own={"Left": 3, "Cell": 9})
    assert totals(setup) == (3, 6, 1260 + 420 + 210)


def test_copies_have_the_same_unnamed_components():
    assert totals(blade(rating=2, make=3)) == (12, 18, 1260 + 2 * 1050 + 3 * (420 + 2 * 210))


def test_a_reusable_artifact_is_made_once_for_all_its_users():
    artifacts = {"Bow": {"rating": 2, "components": ["Jig"], "reusable": ["Jig"]}, "Jig": {"rating": 1}}
    setup = project(artifacts, make={"Bow": 3}, unnamed="find")
    assert [copy.needs for copy in Parts(setup.project, setup.tables).copies] == [(), (0,), (0,), (0,)]
    assert totals(project(artifacts, make={"Bow": 3, "Jig": 1}, unnamed="find"))[0] == 4


@pytest.mark.parametrize(
    ("artifact", "successes"),
    [
        ({"plans": "Complete"}, 210 + 105),
        ({"plans": 120}, 300 + 105),
        ({"plans": 9000}, 210 + 105),
        ({"plans": 20, "done": 300}, 100 + 190),
        ({"house_rules": {"own_design_is_plans": True}}, 420 + 105),
    ],
)
def test_the_discount_comes_off_before_plans_give_at_most_half(artifact, successes):
    assert tree(blade(make=2, **artifact)).successes == successes


@pytest.mark.parametrize(("days", "successes"), [(84, 1050), (85, 1260)])
def test_a_copy_of_what_was_just_made_is_a_repeat_for_a_season(days, successes):
    setup = blade(artificer(last_made="blade", days_since=days), rating=2)
    plan = GAME.plan(setup)
    assert tree(setup).successes == successes + 3 * 420
    assert (plan.schedule[0].repeat, plan.exact) == (days == 84, True)
    assert plan.periods.mean == pytest.approx(plan.schedule[-1].end)


def test_a_cycle_is_named():
    with pytest.raises(BadInput, match=r"(Hilt → Blade → Hilt|Blade → Hilt → Blade)"):
        project(
            {"Blade": {"rating": 1, "components": ["hilt"]}, "Hilt": {"rating": 1, "components": ["Blade"]}}
        )


@pytest.mark.parametrize(("rating", "words"), [(3, "at least 2 dots"), (1, "no crafted components")])
def test_a_crafted_component_is_one_dot_lower_or_better(rating, words):
    with pytest.raises(BadInput, match=words):
        project({"Blade": {"rating": rating, "components": ["Hilt"]}, "Hilt": {"rating": 1}})


def test_a_better_component_will_do():
    artifacts = {"Blade": {"rating": 2, "components": ["Hilt"]}, "Hilt": {"rating": 3}}
    assert totals(project(artifacts, unnamed="find")) == (2, 6, 1260 + 2520)


def test_an_unnamed_component_can_be_owned_by_the_name_it_is_given():
    assert totals(project({"Blade": {"rating": 2}}, own={"blade part 2": 1})) == (3, 4, 1260 + 840)


def test_a_slip_that_leaves_an_entry_unused_is_pointed_out():
    artifacts = {"Blade": {"rating": 2, "components": ["Pomel"]}, "Pommel": {"rating": 1}}
    assert tree(project(artifacts)).notes == (
        '"Pommel" has an entry, but nothing here needs it. Is it "Pomel"?',
    )


def test_limits_are_refused_clearly():
    chain = {f"A{n}": {"rating": 2, "components": [f"A{n + 1}"]} for n in range(60)}
    with pytest.raises(BadInput, match="at most 40 artifacts deep"):
        project(chain)
    with pytest.raises(BadInput, match="at most 6,000 artifacts"):
        GAME.plan(blade(rating=5, make=12))


def test_a_repeat_is_begun_at_once_even_if_a_later_copy_lacks_a_component():
    artifacts = {"Blade": {"rating": 2, "components": ["Hilt"]}, "Hilt": {"rating": 1}}
    setup = project(
        artifacts, artificer(last_made="Blade"), make={"Blade": 2}, own={"Hilt": 1}, unnamed="find"
    )
    shifts = [(shift.artifact, shift.part, shift.repeat) for shift in GAME.plan(setup).schedule]
    assert shifts == [
        ("Blade", "design", True),
        ("Hilt", "whole", False),
        ("Blade", "building", True),
        ("Blade", "whole", True),
    ]
    assert tree(setup).successes == 420 + 2 * 1050
