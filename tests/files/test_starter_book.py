from functools import cache

from craftwise.files.alchemy import load

LOADED = load()
BOOK = LOADED.book


def test_the_rules_own_items_have_their_own_values():
    assert BOOK.in_words(BOOK.items["Spirit Coral"].values) == "3 Wood, 6 Water"
    breastplate = BOOK.formulas["Hyper Dimensional Mythrite Breastplate"]
    assert (breastplate.needs, breastplate.capacity) == ((2, 6, 0, 12, 6), 6)
    assert BOOK.parts["Shovel"] == ["Iron Ingot", "Iron Plate", "Oak Rod"]


def test_every_core_part_and_holding_is_defined():
    assert [name for name, item in BOOK.items.items() if not item.defined] == []
    assert LOADED.notes == ()


def test_every_formula_can_be_met_with_no_help_from_a_portent():
    best = [max(item.values[element] for item in BOOK.items.values()) for element in range(5)]
    for name, formula in BOOK.formulas.items():
        core = BOOK.items[formula.core].values if formula.core else (0,) * 5
        pieces = min(
            sum(
                -(-max(0, need - core[e] * (e == counted)) // best[e]) for e, need in enumerate(formula.needs)
            )
            for counted in range(5)
        )
        assert pieces + bool(formula.core) <= formula.capacity, name


def test_no_craft_yields_more_than_it_takes_so_no_loop_can_gain():
    @cache
    def worth(name):
        item = BOOK.items[name]
        return max(*item.values, sum(worth(part.item) * part.count for part in item.parts))

    assert [name for name, formula in BOOK.formulas.items() if worth(name) > sum(formula.needs)] == []
