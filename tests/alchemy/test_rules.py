"""The text's examples, the rulings, and the faults that other crafting tools have had."""

import random

import pytest

from craftwise.alchemy.can import can
from craftwise.alchemy.portents import portents
from craftwise.alchemy.referee import Foul, Move, referee
from craftwise.api.alchemy import solve
from craftwise.errors import BadInput
from tests.alchemy.benches import BOOK, BREASTPLATE, ROD_AND_INGOTS, SIX_MATERIALS, bench_of

WOOD, FIRE, EARTH, METAL, WATER = range(5)


def test_a_rod_and_three_ingots_do_not_fit_a_shovel():
    assert solve(bench_of(ROD_AND_INGOTS), "Shovel").works is False


def test_a_high_straight_doubles_the_breastplates_metal():
    answer = solve(bench_of(SIX_MATERIALS), BREASTPLATE, [4, 5, 6])
    assert (answer.category, answer.cost, answer.proven) == ("High Straight", 33, True)
    assert {(each.element, each.portent) for each in answer.craft.totals if each.portent} == {("Metal", 6)}


@pytest.mark.parametrize(
    ("pieces", "cause"),
    [
        ({("Iron Ingot", METAL): 3, ("Oak Rod", WOOD): 1}, "4 pieces do not fit in 3 slots"),
        ({("Iron Ingot", METAL): 2, ("Oak Rod", WOOD): 1}, "1 Metal short"),
        ({("Iron Ingot", WOOD): 1}, "its own elements"),
        ({("Iron Ingot", None): 1}, "its own elements"),
        ({("Oak Rod", WOOD): 2}, "takes 2 of Oak Rod, and 1 can be used"),
    ],
)
def test_the_referee_names_the_broken_rule(pieces, cause):
    with pytest.raises(Foul, match=cause):
        referee(bench_of(ROD_AND_INGOTS), Move("Shovel", pieces))


def test_the_referee_wants_the_core_and_keeps_nothing_without_an_odd_straight():
    bench = bench_of("Mythrite Lodestone x2\nRuby")
    with pytest.raises(Foul, match="needs Ruby as its core"):
        referee(
            bench, Move("Ruby Ring", {("Mythrite Lodestone", EARTH): 1, ("Mythrite Lodestone", METAL): 1})
        )
    with pytest.raises(Foul, match="cannot keep Ruby"):
        referee(bench, Move("Ruby Ring", {("Ruby", EARTH): 1, ("Mythrite Lodestone", METAL): 1}, kept="Ruby"))


def test_one_piece_never_counts_for_two_elements_but_two_pieces_may():
    book = "Dragon Scale [2 Metal, 2 Fire]\nBrand: [2 Metal, 2 Fire], Capacity 2, Core n/a"
    assert solve(bench_of("Dragon Scale", book), "Brand").works is False
    assert {each.element for each in solve(bench_of("Dragon Scale x2", book), "Brand").pieces} == {
        "Fire",
        "Metal",
    }


def test_a_core_held_zero_times_is_not_held():
    bench = bench_of("name,count\nRuby,0\nMythrite Lodestone,2")
    assert can(bench, name="Ruby Ring").formulas[0].odds == 0


def test_a_core_with_no_elements_still_takes_a_slot():
    book = "Iron Ingot [1 Metal]\nSeal: [2 Metal], Capacity 2, Core Shell Token"
    bench = bench_of("Iron Ingot x2\nShell Token", book)
    assert solve(bench, "Seal").works is False
    assert ("Shell Token", None) in {
        (each.material, each.element) for each in solve(bench, "Seal", [2, 4, 6]).pieces
    }


def test_a_lesser_category_is_used_where_the_grand_one_fails():
    answer = solve(bench_of(ROD_AND_INGOTS), "Shovel", [3, 4, 6])
    assert (answer.category, answer.cost) == ("Fours", 3)
    assert solve(bench_of(ROD_AND_INGOTS), "Shovel", [3, 4, 6], category="thirteen").works is False


def test_a_portent_may_cover_the_whole_formula():
    answer = solve(bench_of("Ruby", "Ruby [3 Earth]\nSplinter: [2 Wood], Capacity 1"), "Splinter", [1, 1, 4])
    assert (answer.works, answer.cost, answer.pieces) == (True, 0, ())


def test_a_formula_and_a_material_with_one_name_are_one_item():
    book = "Ore [1 Metal]\nSteel [4 Metal]\nsteel: [2 Metal], Capacity 2\nSword: [4 Metal], Capacity 1"
    rows = can(bench_of("Ore x2\nSTEEL", book)).formulas
    assert [(row.formula, row.cost) for row in rows] == [("Steel", 2), ("Sword", 4)]


def test_commas_quotes_and_case_in_names():
    book = 'Salt, "Fine" [2 Earth]\nWitch\'s Ward, Lesser: [2 Earth], Capacity 1, Core salt, "fine"'
    answer = solve(bench_of('name,count\n"SALT,  ""fine""",1', book), "witch's ward, LESSER")
    assert [each.material for each in answer.pieces] == ['Salt, "Fine"']


def test_an_absurd_count_is_solved_or_refused_at_once():
    assert solve(bench_of("Iron Plate x999999999\nOak Rod x999999999"), "Shovel").cost == 5
    with pytest.raises(BadInput, match="row 1"):
        bench_of(f"Iron Plate x{10**30}")


def test_no_answer_depends_on_the_order_of_rows():
    twins = [f"Twig {letter} [1 Wood, 1 Metal]" for letter in "ABCDE"]
    book, stock = [*BOOK.splitlines(), *twins], [*SIX_MATERIALS.splitlines(), *(each[:6] for each in twins)]
    answers = set()
    for seed in range(5):
        random.Random(seed).shuffle(book)
        random.Random(seed).shuffle(stock)
        bench = bench_of("\n".join(stock), "\n".join(book))
        answers.add(solve(bench, "Shovel", [2, 3, 5]).model_dump_json() + can(bench).model_dump_json())
    assert len(answers) == 1


def test_ties_go_to_fewer_pieces_and_then_to_the_higher_category():
    answer = solve(bench_of("Oak Rod\nIron Ingot x3\nIron Plate"), "Shovel", [1, 4, 6])
    assert (answer.category, answer.cost, answer.craft.slots_used) == ("Ones", 3, 2)


def test_lunar_is_offered_but_only_chosen_on_request():
    bench = bench_of("Oak Rod\nIron Plate x2")
    answer = solve(bench, "Shovel", [6, 1, 6])
    assert (answer.category, answer.categories[-1].category) == ("Thirteen", "Lunar")
    assert solve(bench, "Shovel", [6, 1, 6], category="Lunar").craft.soulbound
    assert portents((1, 6, 6), lunar_only_445=True)[-1].category == "Thirteen"
    with pytest.raises(BadInput) as slip:
        solve(bench, "Shovel", [6, 1, 6], category="Lunr")
    assert "Lunar" not in str(slip.value)


def test_kept_pieces_are_never_touched():
    assert solve(bench_of("name,count,keep\nRuby,2,1\nIron Plate,1,"), "Ruby Ring").works
    assert not solve(bench_of("name,count,keep\nRuby,2,2\nIron Plate,1,"), "Ruby Ring", [3, 4, 6]).works


def test_a_crafter_spends_their_own_pieces_first():
    stock = "name,count,owner\nIron Plate,1,Ash\nIron Plate,2,Bo\nOak Rod,1,Ash\nZinnia,1,Bo"
    book = BOOK + "Zinnia [1 Wood]"
    assert solve(bench_of(stock, book, crafter="Bo"), "Shovel").borrowed == ()
    (loan,) = solve(bench_of(stock, book, crafter="Ash"), "Shovel").borrowed
    assert (loan.material, loan.owner, loan.count) == ("Iron Plate", "Bo", 1)


def test_a_feat_adds_after_doubling():
    book = "Iron Plate [2 Metal]\nAnvil: [6 Metal], Capacity 1\nAxe: [5 Metal], Capacity 1"
    bench = bench_of("Iron Plate", book, feats=["+1 Metal"])
    assert solve(bench, "Axe", [4, 5, 6], category="High Straight").works
    assert not solve(bench, "Anvil", [4, 5, 6], category="High Straight").works


def test_a_feats_slot_takes_only_its_element_and_is_not_doubled():
    assert solve(bench_of(ROD_AND_INGOTS, feats=["+1 capacity for wood"]), "Shovel").works
    assert not solve(bench_of(ROD_AND_INGOTS, feats=["+1 Capacity for Fire"]), "Shovel").works
    bench = bench_of("Twig x9", "Twig [1 Wood]\nNest: [4 Wood], Capacity 1", feats=["+1 Capacity for Wood"])
    assert not solve(bench, "Nest", [2, 2, 2]).works


def test_the_cost_of_an_item_follows_the_rulings_in_order():
    book = BOOK + "Gear breaks into:\n- Iron Plate x2\n- Shell Token\n"
    costs = bench_of("name,count,cost\nRuby,1,12.5", book).book.costs
    assert [costs[name] / 10_000 for name in ("Ruby", "Spirit Coral", "Gear", "Shovel", "Shell Token")] == [
        12.5,
        9,
        5,
        4,
        1,
    ]
