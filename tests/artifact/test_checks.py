"""Values that were worked out apart from the product."""

import pytest

from craftwise.artifact.game import GAME
from tests.artifact.projects import artificer, blade


@pytest.mark.parametrize(
    ("rating", "totals"), [(3, (17, 24, 12_600)), (4, (86, 120, 67_200)), (5, (517, 720, 413_700))]
)
def test_a_full_tree(craftwise, rating, totals):
    answer = craftwise("artifact", "tree", "--rating", rating, "--json").json
    assert (answer["artifacts"], answer["raw_components"], answer["successes"]) == totals


def test_a_four_dot_tree_has_sixty_one_dots(craftwise):
    components = craftwise("artifact", "tree", "--rating", 4, "--json").json["components"]
    assert sum(each["count"] for each in components if each["rating"] == 1) == 60


@pytest.mark.parametrize(
    ("workshop", "material", "expected"),
    [("Master", [], (195.396, 195, 211)), ("Basic", "Jade", (455.101, 454, 496))],
)
def test_ten_dice_on_one_dot(workshop, material, expected):
    periods = GAME.plan(blade(artificer(workshop=workshop), material=material)).periods
    assert (round(periods.mean, 3), periods.median, periods.p90) == expected


def test_the_three_dot_tree_alone():
    plan = GAME.plan(blade(rating=3))
    assert (round(plan.periods.mean, 2), plan.exact, plan.proven) == (8948.23, True, True)


def test_one_celestial_assisting_beats_splitting_the_tree():
    plan = GAME.plan(blade(artificer(), artificer("Bram", "Lunar"), rating=3))
    assert (round(plan.periods.mean, 2), plan.exact, plan.proven) == (2485.27, True, True)
    assert plan.alone.mean > 4000
    assert all(len(stint.assistants) == 1 for stint in plan.schedule)
