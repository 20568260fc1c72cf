import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.artifact.choice import choose
from craftwise.artifact.game import GAME
from craftwise.artifact.plan import plan as plan_within
from craftwise.artifact.schedule.bounds import lower_bound
from craftwise.artifact.schedule.search import schedules
from craftwise.artifact.schedule.tasks import Part, Task, Team, Timetable, unsplit
from craftwise.artifact.staffing import Staffing
from craftwise.optimise.deadline import Deadline
from tests.artifact import slow
from tests.artifact.projects import SHORT, artificer, blade, project

PEOPLE = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["Dragon-Blooded", "Dragon-Blooded", "Solar", "Mortal"]),
        "intelligence": st.integers(4, 14),
        "workshop": st.sampled_from(["Basic", "Master", "Flawless"]),
        "assistants": st.fixed_dictionaries({"terrestrial": st.integers(0, 3)}),
    }
)
MATERIALS = st.sampled_from(["Jade", "Orichalcum", "Soulsteel"])


def crews(least, most):
    def named(people):
        return [artificer(f"P{place}", **each) for place, each in enumerate(people)]

    return st.lists(PEOPLE, min_size=least, max_size=most).map(named)


@settings(max_examples=6)
@given(crew=crews(2, 3), materials=st.tuples(MATERIALS, MATERIALS, MATERIALS), needed=st.integers(0, 2))
def test_the_best_schedule_is_that_of_trying_every_one(crew, materials, needed):
    names = ["Gem", "Hilt", "Blade"][len(crew) - 2 :]
    artifacts = {name: {"rating": 1, "material": each} for name, each in zip(names, materials, strict=False)}
    needs = names[:-1][:needed]
    artifacts["Blade"] |= {"rating": 2, "components": needs}
    make = {name: 1 for name in names if name not in needs}
    problem = Staffing(project(artifacts, *crew, make=make, unnamed="find")).problem
    found = schedules(problem, Deadline())
    jobs = [(artifacts[name], range(len(needs)) if name == "Blade" else ()) for name in names]
    best = slow.soonest(crew, jobs, {1: 420, 2: 1260})
    assert min(table.end for table in (found.together, *found.others)) == pytest.approx(best, abs=0.15)
    assert best - 0.15 <= found.bound <= best + 1e-6
    assert lower_bound(problem, found.together.end) <= best + 1e-6


@settings(max_examples=3)
@given(crew=crews(2, 4), material=MATERIALS, copies=st.integers(1, 2))
def test_a_plan_is_valid_and_no_worse_than_all_together_or_all_alone(crew, material, copies):
    plan = GAME.plan(blade(*crew, rating=2, material=material, make=copies))

    def led_by(lead):
        helpers = [each for each in crew if each is not lead]
        part = slow.roll_of(lead, helpers, {"rating": 1})
        whole = slow.roll_of(lead, helpers, {"rating": 2, "material": material})
        return sum(
            3 * slow.mean(part, 420 - off, 0, 420 - off) + slow.mean(whole, 1260 - off, 0, 1260 - off)
            for off in (0, 210)[:copies]
        )

    assert plan.together.mean <= min(map(led_by, crew)) + 1e-6
    assert plan.periods.mean <= min(plan.together.mean, plan.alone.mean) + 1e-6
    for one, other in itertools.combinations(plan.schedule, 2):
        if {one.lead, *one.assistants} & {other.lead, *other.assistants}:
            assert one.end <= other.start + 1e-9
    builds = [stint for stint in plan.schedule if stint.part != "design"]
    assert len(builds) == 4 * copies
    for count, whole in enumerate((stint for stint in builds if stint.rating == 2), 1):
        assert sum(stint.rating == 1 and stint.end <= whole.start + 1e-9 for stint in builds) >= 3 * count


def test_those_who_add_nothing_as_assistants_split_the_tree():
    plan = GAME.plan(blade(artificer(kind="Mortal"), artificer("Bram", "Mortal"), rating=2))
    assert plan.periods.mean < 0.7 * plan.together.mean
    assert {stint.part for stint in plan.schedule if stint.rating == 2} == {"design", "building"}
    assert not plan.exact
    assert 0 < plan.error < 0.002 * plan.periods.mean


def test_two_separate_artifacts_have_an_exact_time():
    crew = artificer(kind="Mortal"), artificer("Bram", "Mortal")
    plan = GAME.plan(
        project({"Bow": {"rating": 1}, "Axe": {"rating": 1}}, *crew, make={"Bow": 1, "Axe": 1}, tables=SHORT)
    )
    one = [
        0,
        *itertools.accumulate(slow.walk(slow.roll_of(crew[0], [], {"rating": 1}), 21, 0, {0: 1}, False)[0]),
    ]
    assert plan.exact
    assert plan.periods.mean == pytest.approx(sum(1 - by**2 for by in one[1:]))


def test_copies_are_grouped_for_the_discount():
    plan = GAME.plan(blade(rating=2, make=3))
    assert [stint.repeat for stint in plan.schedule] == [False, True, True] * 4


def test_only_the_qualified_lead():
    master = artificer(craft=6, lore=6, occult=6, intelligence=7)
    plan = GAME.plan(blade(artificer("Bram", "Mortal", intelligence=15), master, rating=4, unnamed="find"))
    assert {stint.lead for stint in plan.schedule} == {"Ayla"}


def test_with_no_time_to_search_there_is_still_a_plan_that_says_so():
    answer = plan_within(
        blade(*(artificer(name, "Dragon-Blooded") for name in "ABC"), rating=3), time_limit=0
    )
    assert (answer.works, answer.proven, answer.complete) == (True, False, False)
    assert answer.bound < answer.periods.mean


def test_a_proof_ends_the_search_before_its_time_limit():
    deadline = Deadline.after(600)
    crew = artificer(kind="Mortal"), artificer("Bram", "Mortal")
    assert schedules(Staffing(blade(*crew, rating=2)).problem, deadline).proven
    assert not deadline.passed


def test_a_large_crew_is_proven_only_by_a_bound_that_holds_for_every_team():
    crew = [artificer(name, "Dragon-Blooded") for name in "ABCDEFGH"]
    one, tree = GAME.plan(blade(*crew)), GAME.plan(blade(*crew, rating=2))
    assert (one.proven, one.bound) == (True, pytest.approx(one.periods.mean))
    assert not tree.proven
    assert 0 < tree.bound < tree.periods.mean


def test_a_design_is_parted_from_its_building_only_where_that_saves_time():
    problem = Staffing(blade(rating=2)).problem
    alone = Team(0)
    hopping = [Task(job, part, alone) for part in (Part.DESIGN, Part.BUILD) for job in range(4)]
    assert unsplit(Timetable(problem, hopping)).tasks == [Task(job, Part.WHOLE, alone) for job in range(4)]
    problem = Staffing(blade(artificer(), artificer("Bram"), rating=2)).problem
    parts = [Task(job, Part.WHOLE, Team(1)) for job in range(3)]
    meanwhile = [Task(3, Part.DESIGN, alone), *parts, Task(3, Part.BUILD, alone)]
    assert unsplit(Timetable(problem, meanwhile)).tasks == meanwhile


def test_each_help_saves_what_planning_again_would():
    artifacts = {"Blade": {"rating": 2, "components": ["Hilt"]}, "Hilt": {"rating": 1}}
    plan = GAME.plan(project(artifacts))
    changed = {
        "Flawless": project(artifacts, artificer(workshop="Flawless")),
        "one more Celestial": project(artifacts, artificer(assistants={"celestial": 1})),
        "5 more mortal": project(artifacts, artificer(assistants={"mortal": 5})),
        "plans for Blade": project(artifacts | {"Blade": artifacts["Blade"] | {"plans": "complete"}}),
        "finding Hilt": project(artifacts, own={"Hilt": 1}),
    }
    for words, setup in changed.items():
        (saved,) = (each.saved for each in plan.helps if words in each.change)
        assert saved == pytest.approx(plan.periods.mean - choose(Staffing(setup)).time.mean)
    assert plan.helps_exact
    assert "Celestial" in plan.helps[0].change


def test_a_three_dot_tree_is_shared_out_close_to_its_bound():
    plan = GAME.plan(blade(*(artificer(name, "Dragon-Blooded") for name in "ABC"), rating=3))
    assert plan.bound < plan.periods.mean < 1.05 * plan.bound
    assert plan.periods.mean < 0.95 * plan.alone.mean
