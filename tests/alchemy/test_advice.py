from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import Book, Item
from craftwise.api.alchemy import can, solve
from craftwise.errors import BadInput
from tests.alchemy.benches import BOOK, BREASTPLATE, ROD_AND_INGOTS, bench_of, crowded_benches
from tests.alchemy.brute import Brute, categories

DICE = st.lists(st.integers(1, 6), min_size=3, max_size=3)


def texts(answer):
    return [fix.text for fix in answer.fixes]


def works(bench, options, fix=None):
    """By brute force, with the fix made."""
    items, stock = dict(bench.book.items), bench.stock
    values = tuple(((fix and fix.elements) or {}).get(name, 0) for name in bench.book.elements)
    if fix and fix.kind in ("core", "piece"):
        items["New"] = Item(name="New", values=values)
        stock += (Holding(item=fix.material or "New", count=1),)
    elif fix and fix.kind == "short":
        formula = items["Thing"].formula
        needs = tuple(need - short for need, short in zip(formula.needs, values, strict=True))
        items["Thing"] = Item(name="Thing", formula=formula.model_copy(update={"needs": needs}))
    brute = Brute(replace(bench, book=Book.of(items.values()), stock=stock), "Thing")
    slots = (fix and fix.slots) or 0
    return any(brute.shortfall(pieces, *each, slots) == 0 for pieces in brute.selections for each in options)


def test_a_failed_craft_names_each_smallest_fix():
    answer = solve(bench_of(ROD_AND_INGOTS), "Shovel", [2, 2, 3])
    piece, short, slot = texts(answer)
    assert (piece, slot) == ("any piece of 2 Metal or more would do", "one slot short")
    assert short in ("1 Metal short, with too few slots free", "1 Wood short, with too few slots free")
    assert [(each.material, each.count) for each in answer.shopping.buy] == [("Iron Plate", 1)]


def test_a_missing_core_comes_first():
    assert texts(solve(bench_of("Iron Plate"), "Ruby Ring")) == ["no Ruby"]
    assert texts(solve(bench_of("Iron Ingot"), "Ruby Ring"))[:2] == [
        "no Ruby",
        "any piece of 2 Metal or more would do",
    ]
    assert texts(solve(bench_of("Iron Plate\nRuby"), "Ruby Ring", protect=["ruby"])) == [
        "no Ruby that may be used"
    ]


def test_a_large_shortfall_is_exact_too():
    answer = solve(bench_of("Mythrite Lodestone"), BREASTPLATE, [4, 5, 6])
    assert texts(answer) == ["2 Wood, 6 Fire, 4 Metal, 6 Water short"]


@settings(max_examples=80)
@given(crowded_benches(), DICE)
def test_every_fix_works_and_nothing_smaller_does(bench, dice):
    core = bench.formulas["Thing"].core
    assume(not core or bench.usable[core])
    answer, options = solve(bench, "Thing", dice), categories(dice)
    assume(not answer.works)
    assert "short" in [fix.kind for fix in answer.fixes]
    for fix in answer.fixes:
        assert works(bench, options, fix)
        if fix.kind == "short":
            brute = Brute(bench, "Thing")
            shortfalls = [brute.shortfall(pieces, *each) for pieces in brute.selections for each in options]
            assert sum(fix.elements.values()) == min(each for each in shortfalls if each is not None)
        else:
            smaller = (
                {"slots": fix.slots - 1}
                if fix.slots
                else {"elements": {e: v - 1 for e, v in fix.elements.items()}}
            )
            assert not works(bench, options, fix.model_copy(update=smaller))


@given(crowded_benches(), st.none() | DICE)
def test_every_near_miss_becomes_sure_with_its_fix(bench, dice):
    (row,) = can(replace(bench, saved={"Thing": tuple(sorted(dice))}) if dice else bench).formulas
    options = categories(dice) if dice else [(None, 0)]
    assume(row.near_miss)
    assert not works(bench, options)
    assert works(bench, options, row.near_miss)


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("[3 Water], Capacity 3", "1 Water short"),
        ("[3 Water], Capacity 2", "any piece of 2 Water or more would do"),
        ("[2 Water, 1 Wood, 1 Fire], Capacity 4", "1 Wood, 1 Fire short"),
        ("[2 Water, 1 Wood, 1 Fire], Capacity 3", "1 Wood, 1 Fire short, with too few slots free"),
        ("[2 Water], Capacity 2, Tool Ladle", "no Ladle as a tool"),
        ("[2 Water], Capacity 2, Core Drop, Tool Drop", "1 Water short"),
    ],
)
def test_the_first_fix_is_one_that_a_player_can_act_on(formula, text):
    bench = bench_of("Drop x2", f"Drop [1 Water]\nTea: {formula}")
    near_miss = can(bench).formulas[0].near_miss.text
    assert near_miss == texts(solve(bench, "Tea"))[0]
    assert near_miss == text


def test_a_near_miss_counts_what_the_saved_portent_gives():
    bench = replace(bench_of("Oak Rod"), saved={"Shovel": (2, 4, 4)})
    assert can(bench, name="Shovel").formulas[0].near_miss.text == "1 Metal short"


@settings(max_examples=30)
@given(crowded_benches(feats=False), DICE)
def test_the_shopping_list_is_the_cheapest_that_works(bench, dice):
    assume(len(set(dice)) > 1 and len(bench.stock) < 4)
    answer = solve(bench, "Thing", dice)
    assume(not answer.works)
    brute = Brute(
        bench, "Thing", {holding.item: 4 if sorted(dice) == [2, 4, 6] else 3 for holding in bench.stock}
    )
    for shopping, options in (answer.shopping, categories(dice)), (answer.shopping_for_sure, [(None, 0)]):
        bills = [
            sum(brute.costs[name] * count for name, count in (used - bench.usable).items())
            for each in options
            for *_, used in brute.crafts(*each)
        ]
        assert (shopping and shopping.cost) == min(bills, default=None)


@given(crowded_benches(), DICE)
def test_each_runner_up_is_the_cheapest_that_does_without_a_piece_of_those_before(bench, dice):
    answer = solve(bench, "Thing", dice)
    assume(answer.works and answer.craft.consumed)
    crafts = [craft for each in categories(dice) for craft in Brute(bench, "Thing").crafts(*each)]
    shown = [answer.craft.used]
    for runner_up in (*answer.runners_up, None)[:3]:
        best = min(
            (cost for cost, _, used in crafts if not any(each <= used for each in shown)), default=None
        )
        assert best == (runner_up and runner_up.craft.cost)
        if runner_up:
            assert runner_up.extra_cost == best - answer.cost
            shown.append(runner_up.craft.used)


@given(crowded_benches(), DICE, st.data())
def test_protecting_and_insisting_agree_with_brute_force(bench, dice, data):
    assume(bench.usable)
    names = st.sampled_from(sorted(bench.usable))
    protect, insist = Counter([data.draw(names)]), Counter(data.draw(st.lists(names, max_size=2)))
    assume(insist <= bench.usable - protect)
    brute = Brute(bench, "Thing", bench.usable - protect)
    costs = [cost for each in categories(dice) for cost, _, used in brute.crafts(*each) if insist <= used]
    assert solve(bench, "Thing", dice, protect=protect, insist=insist).cost == min(costs, default=None)


def test_a_players_own_pieces_are_used_as_they_are():
    bench = bench_of("Oak Rod\nIron Plate x2\nIron Ingot")
    assert solve(bench, "Shovel", exactly={"oak rod": 1, "Iron Plate": 2}).cost == 5
    assert texts(solve(bench, "Shovel", exactly=["Oak Rod", "Iron Plate"]))[0] == "1 Metal short"
    with pytest.raises(BadInput, match="1 of Oak Rod can be used, not 2"):
        solve(bench, "Shovel", insist={"Oak Rod": 2})


def test_many_insisted_pieces_of_many_elements_are_still_placed():
    prisms = {f"Prism {n} [{n} Wood, {n} Fire, {n} Earth]": f"Prism {n}" for n in range(1, 7)}
    bench = bench_of("\n".join(prisms), "Thing: [7 Wood, 7 Fire, 7 Earth], Capacity 6")
    assert solve(bench, "Thing", exactly=prisms.values()).cost == 63


def test_burning_another_formulas_last_core_is_pointed_out_with_the_way_round():
    book = BOOK + "Granite [4 Earth]\nWall: [3 Earth], Capacity 1"
    burns = solve(bench_of("Ruby\nGranite", book), "Wall").burns
    assert burns.cores == {"Ruby": ("Ruby Ring",)}
    assert (burns.spared.craft.consumed, burns.spared.extra_cost) == ({"Granite": 1}, 1)
    assert solve(bench_of("Ruby x2\nGranite", book), "Wall").burns is None
    assert solve(bench_of("Ruby", book), "Wall").burns.spared is None


def test_an_odd_straight_can_spare_the_core_instead_of_the_dearest_piece():
    bench = bench_of("Ruby\nGranite", BOOK + "Granite [4 Earth]\nWall: [7 Earth], Capacity 2")
    spared = solve(bench, "Wall", [1, 3, 5]).burns.spared
    assert (spared.craft.consumed, spared.extra_cost) == ({"Granite": 1}, 1)


def test_loot_unlocks_what_it_makes_likelier_or_cheaper():
    answer = can(bench_of(ROD_AND_INGOTS + "\nIron Plate"), before=bench_of(ROD_AND_INGOTS))
    assert [(each.formula, each.odds_before, each.odds) for each in answer.unlocked] == [
        ("Shovel", 192 / 216, 1)
    ]


@pytest.mark.parametrize(
    ("material", "formulas"), [("ruby", ["Ruby Ring"]), ("Iron Plate", ["Ruby Ring", "Shovel"])]
)
def test_can_keeps_to_the_formulas_that_can_use_a_material(material, formulas):
    assert [
        row.formula for row in can(bench_of("Ruby\nIron Plate x2\nOak Rod"), uses=material).formulas
    ] == formulas
