import random
from itertools import permutations

import pytest

from craftwise.optimise.deadline import Deadline
from craftwise.stages.plan import plan
from craftwise.stages.staffing import choose_staff, search_staff
from craftwise.stages.staged import StagedProject
from tests.stages.oracles import best_days, every_team, simulated_days
from tests.stages.setups import person, random_crew, setup


def chosen_days(project):
    """Each phase, with its mean days under the chosen staff."""
    teams = choose_staff(project)
    for phase, its_teams in zip(project.phases, (teams[:3], teams[3:]), strict=True):
        yield phase, simulated_days(project, phase, [project.rota(phase, its_teams)], 10_000)[0]


@pytest.mark.parametrize(
    ("seed", "size", "preset"),
    [(1, 2, "Hearthstone Amulet"), (2, 3, "Plate-and-Chain"), (5, 3, "Small Keep"), (6, 3, "Barn")],
)
def test_no_staff_of_a_small_crew_is_faster(seed, size, preset):
    project = StagedProject(setup(random_crew(random.Random(seed), size, charms=seed > 4), preset=preset))
    for phase, days in chosen_days(project):
        assert days <= 1.015 * best_days(project, phase)


@pytest.mark.parametrize(("seed", "preset"), [(0, "Hearthstone Amulet"), (3, "Automaton")])
def test_the_choice_is_no_worse_than_everyone_together_or_one_lead_each(seed, preset):
    project = StagedProject(setup(random_crew(random.Random(seed), 6), preset=preset))
    for phase, days in chosen_days(project):
        together = [
            max(every_team(project, stage), key=lambda team: project.shift(stage, team).dice)
            for stage in phase
        ]
        lone = {
            project.rota(phase, [(lead,) for lead in leads]) for leads in permutations(range(6), len(phase))
        }
        rising = [
            rota
            for rota in sorted(lone)
            if all(row[-1].dice > 2 * stage.difficulty for stage, row in zip(phase, rota, strict=True))
        ]
        plain = [project.rota(phase, together), *rising]
        fastest = plain[simulated_days(project, phase, plain, 300).argmin()]
        assert days <= 1.015 * simulated_days(project, phase, [fastest], 10_000)[0]


def test_weak_crafters_work_together_and_strong_ones_side_by_side():
    weak = plan(setup([person(name, 3, 3, 3) for name in "ABC"], preset="Automaton"))
    strong = plan(setup([person(name, 9, 5, 5) for name in "ABC"], preset="Hearthstone Amulet"))
    assert (weak.exact, [stage.dice for stage in weak.stages]) == (True, [8] * 5)
    assert len({stage.lead for stage in strong.stages[:3]}) == 3


def test_a_weaker_lead_with_more_dots_can_take_more_helpers():
    crew = [person("A", 7, 1, 1), person("B", 3, 4, 4), *(person(name, 1, 1, 1) for name in "CDE")]
    answer = plan(setup(crew, difficulty=5, successes=30))
    assert {(stage.lead, stage.dice) for stage in answer.stages} == {("B", 11)}


def test_the_planner_keeps_the_stages_that_are_given_and_fills_the_rest():
    answer = plan(setup([person("A", 5, 5, 5), person("B", 2, 2, 2)], "B - - - B", successes=20))
    assert answer.chosen
    assert (answer.staff["insight"], answer.staff["calibration"]) == (("B",), ("B",))
    assert answer.staff["production"][0] == "A"


def test_a_chosen_staff_given_back_has_the_same_days():
    crew = random_crew(random.Random(4), 4, charms=True)
    chosen = plan(setup(crew, preset="Barn"))
    given = plan(setup(crew, " ".join(map("".join, chosen.staff.values())), preset="Barn"))
    assert (given.days, given.chosen, given.notes) == (chosen.days, False, ())


def test_with_no_time_to_search_there_is_still_a_plan_that_says_so():
    crew = setup(random_crew(random.Random(0), 4), preset="Barn")
    hurried, usual = plan(crew, time_limit=0), plan(crew)
    assert (hurried.works, hurried.complete, usual.complete) == (True, False, True)
    assert usual.days.mean < hurried.days.mean


def test_a_search_with_nothing_left_to_try_ends_before_its_time_limit():
    project = StagedProject(setup(random_crew(random.Random(1), 2), preset="Barn"))
    deadline = Deadline.after(600)
    teams, complete = search_staff(project, deadline)
    assert complete and not deadline.passed
    design = project.phases[0]
    days = simulated_days(project, design, [project.rota(design, teams[:3])], 10_000)[0]
    assert days <= 1.015 * best_days(project, design)
