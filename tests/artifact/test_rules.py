import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.artifact.game import GAME
from craftwise.errors import BadInput
from tests.artifact import slow
from tests.artifact.projects import SHORT, artificer, blade


def shift(*crew, **artifact):
    return GAME.plan(blade(*crew, **artifact)).schedule[-1]


@pytest.mark.parametrize(
    ("workshop", "dice"),
    [
        ("Rudimentary", (10, 6, 6)),
        ("basic", (10, 8, 8)),
        ("Craftsman Needs No Tools", (10, 8, 8)),
        ("Master", (10, 10, 10)),
        ("Flawless", (12, 12, 12)),
        ("Ideal", (14, 14, 14)),
    ],
)
def test_theory_ignores_a_workshops_penalty_and_keeps_its_bonus(workshop, dice):
    assert tuple(shift(artificer(workshop=workshop)).dice.values()) == dice


def test_the_pool_takes_the_craft_specialty_excellency_and_equipment():
    lead = artificer(specialties={"craft": 2, "lore": 3}, excellency=4, equipment=1, crafts={"Air": 3})
    assert shift(lead).dice["design"] == 17
    assert shift(lead, craft="air").dice["design"] == 15


@pytest.mark.parametrize(
    ("lead", "artifact", "penalty"),
    [
        ({}, {"material": "Orichalcum"}, 0),
        ({}, {"material": "blue jade alloy"}, 2),
        ({}, {"material": ["Jade", "Moonsilver", "Soulsteel"]}, 2),
        ({}, {"material": ["Orichalcum", "Soulsteel"]}, 1),
        ({}, {"trace": "Jade"}, 0),
        ({"kind": "Mortal"}, {"material": "Soulsteel"}, 1),
        ({"kind": "Mortal"}, {"material": "Jade"}, 2),
        ({"kind": "God"}, {"material": "Starmetal"}, 0),
        ({"kind": "God"}, {"material": "Soulsteel"}, 2),
        ({"kind": "Ghost"}, {"material": ["Soulsteel", "Jade"]}, 0),
        ({"kind": "dragonblooded"}, {"material": "Jade"}, 0),
        ({"kind": "Jadeborn", "tier": "terrestrial", "attuned": "Jade"}, {"material": "Jade"}, 0),
        ({"assistants": {"terrestrial": 1, "attuned": "Jade"}}, {"material": "Jade"}, 0),
    ],
)
def test_the_material_penalty_applies_once_and_only_to_building(lead, artifact, penalty):
    assert shift(artificer(**lead), **artifact).dice == {"theory": 10, "design": 10, "building": 10 - penalty}


def test_an_attuned_one_of_the_crew_lifts_the_penalty():
    building = shift(
        artificer(kind="Mortal"), artificer("Cinder", "Dragon-Blooded", intelligence=1), material="Jade"
    )
    assert (building.assistants, building.dice["building"], building.automatic) == (("Cinder",), 10, 0)


def test_each_tier_rounds_down_by_itself():
    hired = {"mortal": 9, "terrestrial": 3, "celestial": 1, "incarna": 1}
    assert shift(artificer(assistants=hired)).automatic == 1 + 1 + 4 + 6


@pytest.mark.parametrize(
    ("helper", "automatic"),
    [({"kind": "God"}, 1), ({"kind": "God", "tier": "Celestial"}, 4), ({"kind": "Ghost"}, 1)],
)
def test_the_crew_count_with_the_hired_assistants_of_their_tier(helper, automatic):
    lead = artificer(kind="Mortal", assistants={"terrestrial": 1, "mortal": 4})
    assert shift(lead, artificer("Bram", intelligence=0, **helper)).automatic == automatic


def test_someone_short_of_a_minimum_is_named_and_cannot_assist():
    plan = GAME.plan(blade(artificer(), artificer("Bram", lore=2)))
    assert plan.schedule[0].assistants == ()
    assert {(each.artificer, each.ability, each.has, each.needs) for each in plan.shortfalls} == {
        ("Bram", "Lore", 2, 3)
    }


def test_a_specialty_counts_toward_its_own_minimum_alone():
    plan = GAME.plan(blade(artificer(specialties={"craft": 3, "lore": 1}), rating=4, unnamed="find"))
    assert (plan.works, plan.periods) == (False, None)
    assert "Ayla is short by 1 in Occult." in plan.reasons[0]
    assert GAME.plan(
        blade(artificer(specialties={"craft": 1, "lore": 1, "occult": 1}), rating=4, unnamed="find")
    ).works


@pytest.mark.parametrize(("intelligence", "words"), [(1, "can never be finished"), (4, "practically never")])
def test_a_hopeless_roll_says_so(intelligence, words):
    lead = artificer(intelligence=intelligence, craft=3, workshop="Rudimentary")
    plan = GAME.plan(blade(lead, rating=3, unnamed="find", tables={"ratings": {"3": {"successes": 9000}}}))
    assert not plan.works
    assert words in plan.reasons[0]


def test_house_rules_change_the_time_and_are_listed():
    usual = GAME.plan(blade())
    changed = GAME.plan(blade(house_rules={"artifact_progress": "all", "periods_per_day": 2}))
    assert changed.periods.mean == pytest.approx(84.49, abs=0.005)
    assert changed.days.mean == pytest.approx(changed.periods.mean / 2)
    assert (usual.house_rules, changed.house_rules) == (
        {},
        {"artifact_progress": "all", "periods_per_day": 2},
    )


def test_repair_takes_the_workshop_only_for_magitech():
    lead = artificer(workshop="Basic")
    risks = [GAME.plan(blade(lead, magitech=magitech)).risks[0] for magitech in (False, True)]
    assert [risk.repair_difficulty for risk in risks] == [2, 5]


def test_costs_are_the_materials_and_the_workshops_upkeep():
    plan = GAME.plan(blade(rating=2))
    assert plan.resources == {2: 3, 3: 1}
    assert (plan.upkeep[0].resources, plan.upkeep[0].months) == (3, -(-plan.periods.mean // 28))
    assert GAME.plan(blade(artificer(workshop="Ideal"), rating=2)).upkeep[0].components == 6
    assert GAME.plan(blade(artificer(workshop="Words-as-Workshop Method"))).upkeep == ()


@pytest.mark.parametrize(
    ("lead", "artifact", "words"),
    [
        ({"kind": "Solra"}, {}, 'did you mean "Solar"'),
        ({"workshop": "Mastr"}, {}, 'did you mean "Master"'),
        ({}, {"material": "Jaed"}, 'did you mean "Jade"'),
        ({}, {"plans": True}, 'plans are "complete"'),
        ({}, {"plans": -1}, 'plans are "complete"'),
        ({}, {"plans": "complete", "done": 210}, "would finish it"),
        ({}, {"study_rolls": 3}, "Blade.study: say whether"),
        ({}, {"components": ["Gem"], "reusable": ["Gme"]}, "reusable"),
    ],
)
def test_bad_input_names_its_cause(lead, artifact, words):
    with pytest.raises(BadInput, match=words):
        GAME.plan(blade(artificer(**lead), **artifact))


@settings(max_examples=15)
@given(
    intelligence=st.integers(3, 7),
    workshop=st.sampled_from(["Basic", "Master", "Flawless"]),
    terrestrial=st.sampled_from([0, 0, 3, 30]),
    material=st.sampled_from(["Orichalcum", "Soulsteel"]),
    plans=st.integers(0, 12),
    done=st.integers(0, 6),
    study=st.sampled_from([None, "careful", "dissection"]),
)
def test_time_flaws_and_explosions_agree_with_a_walk_of_every_state(
    intelligence, workshop, terrestrial, material, plans, done, study
):
    lead = artificer(intelligence=intelligence, workshop=workshop, assistants={"terrestrial": terrestrial})
    artifact = {"rating": 1, "material": material, "plans": plans, "done": done, "study": study}
    plan = GAME.plan(blade(lead, tables=SHORT, **artifact))
    factor = {None: 0, "careful": 1, "dissection": 2}[study]
    bonus = (
        {shown * factor: chance for shown, chance in slow.successes(intelligence + 5).items()}
        if study
        else {0: 1}
    )
    finished, flaw, explosion = slow.walk(
        slow.roll_of(lead, [], artifact), 21, min(plans, 10) + done, bonus, factor == 2
    )
    mean = sum(roll * chance for roll, chance in enumerate(finished))
    assert plan.periods.mean == pytest.approx(mean)
    assert plan.schedule[0].end == pytest.approx(mean)
    assert sum(finished[: plan.periods.p90]) < 0.9 <= sum(finished[: plan.periods.p90 + 1])
    assert plan.flaw == pytest.approx(flaw, abs=1e-9)
    assert (plan.risks[0].explosion or 0) == pytest.approx(explosion, abs=1e-9)
