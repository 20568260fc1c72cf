import random
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from craftwise.errors import BadInput
from craftwise.files.projects import read_project, samples
from craftwise.overseer.can import can
from craftwise.overseer.game import GAME
from craftwise.overseer.plan import plan
from tests.overseer import slow
from tests.overseer.projects import character, counts, item, project

C_TOOLS, B_TOOLS, A_TOOLS = (f"{rank}-Rank technological tools" for rank in "CBA")


def test_the_texts_two_examples():
    pistol, shield = (plan(read_project(GAME, name)) for name in ("gauss-pistol", "electromagnetic-shield"))
    assert (pistol.bill, shield.bill) == ("E+34", "E+515")
    assert (pistol.rank_cost, pistol.points) == (pytest.approx(1 / 3), 34)
    assert pistol.saving.points == pytest.approx(100 - 1 - 33 / 0.99582, abs=1e-3)


@pytest.mark.parametrize("sample", samples("overseer"))
@pytest.mark.parametrize("form", ["text", "markdown", "mermaid", "dot"])
def test_every_sample_is_drawn(craftwise, sample, form):
    ran = craftwise("overseer", "plan", sample, "--format", form)
    assert ran.code == 0 and "materials" in ran.out


def test_shared_tools_and_blueprints_are_paid_once():
    best = plan(project({"Cannon": item("C+2000"), "Rifle": item("C+900")}, {"Cannon": 2, "Rifle": 1}))
    assert counts(best) == {"Cannon": (2, 0), "Rifle": (1, 0), C_TOOLS: (1, 0)}
    assert best.points == (40 + 2 * 666) + (18 + 300) + (5 + 166)


def test_tools_are_made_with_lesser_tools():
    best = plan(project({"Ship": item("A+900")}, who=character("A")))
    assert [step.name for step in best.steps if step.action == "make"] == [C_TOOLS, B_TOOLS, A_TOOLS, "Ship"]
    assert best.rank_cost == pytest.approx(9 + 3 + 1 + 1 / 3)


def test_better_tools_serve_but_never_the_other_essence():
    who = character(tools={"technological": "a-rank"})
    best = plan(project({"Gun": item("C+300"), "Wand": item("C+300", essence="Magical")}, who=who))
    assert counts(best) == {"Gun": (1, 0), "Wand": (1, 0), "C-Rank magical tools": (1, 0)}


def test_a_found_blueprint_is_free_and_keeps_its_dc_and_a_read_one_takes_no_time():
    found, read = (plan(project({"It": item("D+1500", blueprint=state)})) for state in ("found", "read"))
    assert (found.points, found.items[0].reading_dc) == (500, 15)
    assert ([step.action for step in read.steps], read.items[0].reading_hours) == (["make"], 0)


def test_the_blueprint_of_a_set_of_tools_can_be_known():
    sets = [{"essence": "technological", "rank": "C", "blueprint": "read"}]
    assert plan(project({"It": item("C+300")}, tool_sets=sets)).points == 6 + 100 + 166


def test_what_is_owned_comes_off_the_parts_and_not_off_what_is_wanted():
    items = {"Gun": item("DD+900", parts={"coil": 3}, owned=5), "Coil": item("300", owned=2)}
    assert counts(plan(project(items, {"Gun": 1}))) == {"Gun": (1, 0), "Coil": (1, 0)}


def test_materials_with_a_price_of_their_own():
    items = {"A": item("D+900", special_materials="E+50"), "B": item("D+900", materials=10)}
    assert plan(project(items)).bill == f"EE+{9 + 300 + 50 + 9 + 10}"


def test_ranks_come_first_unless_a_d_has_a_worth():
    items = {"It": item("D+100", special_materials="500")}
    ways = [counts(plan(project(items, d_worth=worth)))["It"] for worth in (None, 1000, 100, 0)]
    assert ways == [(1, 0), (1, 0), (0, 1), (0, 1)]


def test_an_elixir_that_mostly_fails_is_bought():
    best = plan(project({"Pill": item("D+4500", "elixir crafting")}))
    assert best.items[0].chance < 1 / 3 and counts(best) == {"Pill": (0, 1)}


def test_the_furnace_is_the_least_set_held_that_serves():
    def furnace(price, **more):
        who = character(tools={"magical": "A"})
        found = plan(project({"Pill": item(price, "elixir crafting")}, who=who, **more)).items[0].furnace
        return found.tools, found.rank, found.damage, found.radius

    spare = [{"essence": "magical", "rank": "C", "owned": True}]
    assert furnace("D+300") == (None, 1, 10, 10)
    assert furnace("C+300") == ("A-Rank magical tools", 3, 20, 30)
    assert furnace("C+300", tool_sets=spare) == ("C-Rank magical tools", 1, 10, 10)


def test_a_cheap_furnace_is_got_to_spare_a_dear_one():
    items, who = {"Pill": item("C+4400", "elixir crafting")}, character(tools={"magical": "A"})
    rules = {"furnace_check_on_any_failure": True}
    assert "C-Rank magical tools" in counts(plan(project(items, {"Pill": 9}, who, house_rules=rules)))
    assert "C-Rank magical tools" not in counts(plan(project(items, {"Pill": 9}, who)))


@pytest.mark.parametrize(
    ("thing", "changes", "reasons"),
    [
        (item("C+100"), {"intelligence": 9, "science": 7}, ["Intelligence 10 (has 9)", "Science 8 (has 7)"]),
        (item("D+100", specialties=["Force Fields"]), {}, ["the Force Fields specialty"]),
        (item("D+100"), {"specialties": {"science": ["Optics", "OPTICS"]}}, ["Classical Physics", "(has 1)"]),
        (item("D+100"), {"specialties": {"science": ["physics", "Optics"]}}, []),
        (item("D+100", "armor"), {}, ["the armor craft"]),
        (item("D+100", essence="anomalous"), {}, ["Anomalous"]),
        (item("S+100"), {}, ["S-Rank"]),
        (item("D+100", essence="magical"), {"magical_crafting": False}, ["magical items"]),
        (item("50", essence="magical"), {"specialties": {"occult": ["Runes"]}}, []),
        (item("50", "immortal artifice"), {"specialties": {"occult": ["Runes"]}}, ["Taoist Arts"]),
        (item("9000", "elixir crafting"), {}, ["one attempt in a million"]),
    ],
)
def test_why_not_names_each_reason(thing, changes, reasons):
    best = plan(project({"It": thing}, who=character(**changes)))
    assert counts(best)["It"] == ((0, 1) if reasons else (1, 0))
    assert all(part in whole for part, whole in zip(reasons, best.items[0].why_not, strict=True))


def test_an_item_that_is_not_for_sale_needs_a_found_blueprint():
    best = plan(project({"Relic": item("D+100", for_sale=False)}))
    assert (best.works, best.points) == (False, None) and "must be found" in best.why_not[0]
    best = plan(project({"Relic": item("D+100", for_sale=False, blueprint="found")}))
    assert (best.bill, best.saving) == ("E+33", None)


def test_a_long_shot_has_a_mean_time_alone():
    best = plan(project({"Pill": item("2600", "elixir crafting", for_sale=False, blueprint="read")}))
    assert best.days is None and best.mean_days == pytest.approx(3 / best.items[0].chance)


def test_repair_costs_points_and_hours_and_needs_the_blueprint_and_tools():
    items = {"Tank": item("C+1000", structure=30, hardness=5)}
    best = plan(project(items, {}, repair={"tank": 8}))
    assert best.repairs[0].points == 34 * 8
    assert best.points == 34 * 8 + 20 + 171
    assert best.repairs[0].hours.mean == pytest.approx(slow.attempt(17, 2, 40)[2])
    assert "cannot be repaired" in plan(project(items, {}, character("D"), repair={"Tank": 8})).why_not[0]


@settings(max_examples=20)
@given(st.lists(st.integers(10, 100), min_size=1, max_size=7))
def test_cheap_items_share_the_fewest_days(sizes):
    best = plan(project({f"Item {place}": item(size) for place, size in enumerate(sizes)}))
    assert sum(step.times for step in best.steps if step.action == "make") == slow.fewest_days(sizes)
    assert best.days.mean == pytest.approx(best.mean_days)


def test_a_budget_of_days_buys_some_copies_and_makes_the_rest():
    best = plan(project({"Gun": item("D+100")}, {"Gun": 5}, budget={"days": 3.5}))
    assert counts(best) == {"Gun": (3, 2)}
    assert best.on_time == pytest.approx((1 - 0.7**17) ** 3)


@settings(max_examples=15)
@given(st.lists(st.integers(10, 100), min_size=1, max_size=3), st.floats(0, 6))
def test_a_budget_of_days_makes_the_cheap_items_that_save_most(sizes, days):
    items = {f"Item {place}": item(size) for place, size in enumerate(sizes)}
    best = plan(project(items, dict.fromkeys(items, 2), budget={"days": days}))
    odds, bills = best.items[0], []
    for made in product(range(3), repeat=len(sizes)):
        copies = [size for size, count in zip(sizes, made, strict=True) for _ in range(count)]
        read = sum(map(bool, made))
        hours = read * odds.reading_hours + 8 * max(0, read - 1)
        if slow.fewest_days(copies) * odds.making_days + hours / 24 <= days:
            bills.append(read + 2 * sum(sizes) + sum(size // 3 / odds.chance - size for size in copies))
    assert best.mean.points == pytest.approx(min(bills))


def test_a_plan_reads_as_a_player_would_say_it(craftwise):
    said = " ".join(craftwise("overseer", "plan", "armoury").out.split())
    assert "Make 6 items and 1 set of tools; buy 1 item; repair 1 item" in said
    assert "Flare (DC 5, about 1 hour) with 19 dice (Intelligence 10 + Science 8 + specialty 1). " in said
    assert "specialty 1): rest once the penalty reaches 11." in said
    assert "11 days and 23 hours on average" in said and "by day 12 " in said


def test_a_saving_of_ranks_that_costs_points_says_so():
    facts = dict(GAME.report(plan(project({"Gun": item("C+100")})))[1].facts)
    assert facts["Mean saving"] == "DEE, but it costs 106 points more"


def test_what_falls_short():
    def short(**budget):
        best = plan(project({"Gun": item("D+100")}, {"Gun": 3}, budget=budget))
        return best.works, [(each.budget, round(each.needed, 2), each.alone) for each in best.shortfalls]

    assert short(ranks="D", points=100) == (True, [])
    assert short(ranks="EE") == (False, [("ranks", 1, True)])
    assert short(points=99) == (False, [("points", 100, True)])
    assert short(ranks=1, days=1.5) == (False, [("ranks", 2.33, True), ("days", 3.05, True)])
    assert short(ranks=0, points=0) == (False, [("ranks", 1, False), ("points", 100, False)])


def test_a_search_cut_short_is_never_impossible():
    best = plan(read_project(GAME, "armoury"), time_limit=0)
    assert best.proven is False and best.works is not False


def random_project(rng):
    names = [f"Item {place}" for place in range(rng.randint(1, 4))]
    crafts = rng.choice([["ranged", "ranged", "armor"], ["elixir crafting"], ["ranged", "elixir crafting"]])
    items = {}
    for place, name in enumerate(names):
        price = rng.choice(["", "", "D+", "DD+", "C+", "CD+", "B+"]) + rng.choice(["30", "100", "300"])
        items[name] = item(
            price,
            rng.choice(crafts),
            parts={part: rng.randint(1, 2) for part in names[place + 1 :] if rng.random() < 0.3},
            for_sale=rng.random() < 0.8,
            blueprint=rng.choice(["buy", "found", "read"]),
            owned=rng.choice([0, 0, 1]),
        )
    skills = {"ranged": 0, "elixir crafting": 0} | ({"device": 0} if rng.random() < 0.7 else {})
    tools = {essence: rng.choice("DDDCA") for essence in ("technological", "magical")}
    want = {name: rng.randint(1, 2) for name in names if name == names[0] or rng.random() < 0.4}
    return items, want, character(rng.choice("DCB"), crafts=skills, tools=tools)


@pytest.mark.parametrize("seed", range(80))
def test_the_plan_matches_trying_every_choice(seed):
    rng = random.Random(seed)
    items, want, who = random_project(rng)
    worth = rng.choice([None, None, 0, 30, 1000])
    bills = list(slow.every_plan(items, want, who))
    budget = {}
    if bills and rng.random() < 0.4:
        *_, ranks, points = rng.choice(sorted(bills)[:20])
        budget = {"ranks": round(ranks * 3) / 3, "points": max(0, points - rng.choice([0, 0, 1, 100]))}
        bills = [bill for bill in bills if bill[2] <= budget["ranks"] + 1e-9 and bill[3] <= budget["points"]]
    best = plan(project(items, want, who, d_worth=worth, budget=budget))
    assert (best.works, best.proven) == (bool(bills), True)
    if bills:
        order = [bill[:2] if worth is None else (bill[0] * worth + bill[1], bill[0]) for bill in bills]
        least = min(order)[0]
        then = min(second for first, second in order if first < least + 1e-9)
        assert best.mean.order(worth) == pytest.approx((least, then), abs=1e-6)
        assert any((best.rank_cost, best.points) == pytest.approx(bill[2:]) for bill in bills)


@pytest.mark.parametrize("seed", range(15))
def test_can_prices_each_item_as_its_own_plan_would(seed):
    items, _, who = random_project(random.Random(seed))
    for offer in can(project(items, {}, who)).items:
        forced = items[offer.item] | {"for_sale": False}
        unsold = forced["blueprint"] == "buy" and items[offer.item]["for_sale"]
        forced["blueprint"] = "found" if unsold else forced["blueprint"]
        bills = list(slow.every_plan(items | {offer.item: forced}, {offer.item: 1}, who))
        assert offer.can_make == bool(bills)
        if bills:
            blueprint = slow.Thing(items[offer.item], who).blueprint
            assert (offer.mean.rank_cost, offer.mean.points - blueprint) == pytest.approx(min(bills)[:2])


@pytest.mark.parametrize(
    ("items", "more", "cause"),
    [
        ({"Gun": item("D+1")}, {"want": {"Gnu": 1}}, 'want.Gnu: unknown item "Gnu"; did you mean "Gun"'),
        ({"Gun": item("D+1")}, {"want": {}}, "nothing is wanted"),
        ({"Gun": item("D+1", parts={"Coil": 1})}, {}, 'items.Gun.parts.Coil: unknown item "Coil"'),
        ({"A": item("D+1", parts={"B": 1}), "B": item("D+1", parts={"A": 1})}, {}, "a cycle of parts"),
        ({"Gun": item("D+1"), "gun": item("D+2")}, {}, "one name, given twice"),
        ({"Gun": item("D+1", esence="magical")}, {}, 'did you mean "essence"'),
        ({"Gun": item(True)}, {}, "a price is written like"),
        ({"Pill": item("D+1", "elixir crafting", essence="technological")}, {}, "is magical"),
        ({"Gun": item("D+1")}, {"repair": {"Gun": 1}}, "Gun.structure: an item that is repaired"),
        ({"Gun": item("D+1", structure=2, hardness=1)}, {"repair": {"Gun": 3}}, "cannot lack 3"),
        ({"Gun": item("D+9999999")}, {}, "a DC can be at most"),
        ({"A": item("D+1", parts={"B": 9999}), "B": item("1")}, {"want": {"A": 99}}, "at most 100,000"),
        ({"Gun": item("D+1")}, {"budget": {"ranks": "D+100"}}, "give the Ranks alone"),
    ],
)
def test_bad_projects_name_their_fault(items, more, cause):
    with pytest.raises(BadInput, match=cause):
        plan(project(items, **more))


def test_the_command_names_the_file_at_fault(craftwise):
    Path("mine.toml").write_text(
        "want = { Gun = 1 }\n[character]\nintelligence = 7\nresolve = 4", encoding="utf-8"
    )
    ran = craftwise("overseer", "plan", "mine.toml")
    assert ran.code == 2 and 'mine.toml: want.Gun: unknown item "Gun"' in ran.err


@pytest.mark.parametrize("craft", ["Crafts - Elixir Crafting", "elixir_crafting", "ELIXIR  crafting"])
def test_a_craft_is_known_however_it_is_spelt(craft):
    pill = plan(project({"Pill": item("D+100", craft)})).items[0]
    assert (pill.make, pill.refining_days) == (1, 7)
