"""Recipes, groups and shops, in notation and as sheets."""

import pytest

from craftwise.alchemy.items import Formula, Part, Recipe
from craftwise.errors import BadInput
from craftwise.files.alchemy import Doubt, Reader
from craftwise.files.shops import read_shops
from tests.files.reading import book, source, stock, xlsx

WRITTEN = "Log -> Plank x4\nPlank x3 + Stick x2 -> Pick, Tool Bench + Saw\n"


def parts(**counts):
    return tuple(Part(item=name, count=count) for name, count in counts.items())


def test_a_recipe_has_ingredients_products_and_tools():
    read = book("Milk x3 + Egg -> Cake + Pail x3, Tool Oven\nMilk is any of: Cow Milk, Goat Milk")
    assert read.recipes == (
        Recipe(ingredients=parts(Egg=1, Milk=3), products=parts(Cake=1, Pail=3), tools=("Oven",)),
    )
    assert read.groups == {"Milk": ("Cow Milk", "Goat Milk")}


@pytest.mark.parametrize(
    "text",
    [
        "- 1 Log → 4 Plank\n- 3 Planks + 2 Stick => Pick, tools: Saw + Bench.",
        "Log->4x Plank\nPlank ×3, Stick x2 -> Pick; Tool Bench, Tool Saw  # the first tool",
        "Log -> Plank x4\nPlank x3+Stick + Stick -> Pick, Tool Bench + Saw\nlog -> plank x4",
    ],
)
def test_a_recipe_may_be_typed_loosely(text):
    assert book(text) == book(WRITTEN)


def test_a_book_may_be_notes():
    notes = "# Wood\nAsk the smith first.\n\n- [[Log]] -> **Plank** x4\n- ~~Log -> Pick~~\n\n" + WRITTEN
    assert book(notes, "book.md") == book(WRITTEN)


@pytest.mark.parametrize(
    "sheet",
    [
        'Name,Ingredients,Yield,Tool\nPlank,Log,4,\nPick,Plank x3 + Stick x2,,"Bench, Saw"',
        "Product;Materials;Tools\nPlank x4;Log;-\nPick;3 Plank, 2 Stick;Bench + Saw",
        'Recipe,Ingredients,Qty,Station\nPlank,Log,4,\nPick,"Plank (3)\nStick (2)",1,Bench; Saw',
        "Ingredients,Makes,Tool\nLog,Plank x4,\nPlank x3; Stick x2,Pick,Bench; Saw",
        "Item,Ingredient 1,Ingredient 2,Makes,Tool\nPlank,Log,,4,\nPick,Plank x3,2x Stick,1,Bench + Saw",
        "Item,Yield,Ingredient 1,Qty 1,Ingredient 2,Qty 2,Tool\n"
        "Plank,4,Log,1,,,\nPick,,Plank,3,Stick,2,Bench + Saw",
        "Item,Qty,Ingredient,Qty,Ingredient,Qty,Tool\nPlank,4,Log,1,,,\nPick,1,Plank,3,Stick,2,Bench + Saw",
        "Item,Log,Plank,Stick,Yield,Tool\nPlank,1,,,4,\nPick,0,3,2,1,Bench + Saw",
        "Recipe,Ingredient,Qty,Yield,Tool\nPlank,Log,1,4,\nPick,Plank,3,,Bench\n,Stick,2,,Saw",
        "Wood\nItem,Ingredients,Yield\nPlank,Log,4\n\n"
        "Tools\nItem,Tool,Ingredients\nPick,Bench + Saw,Plank x3 + Stick x2",
    ],
)
def test_recipes_as_a_sheet(sheet):
    assert book(sheet, "book.csv") == book(WRITTEN)


def test_an_ingredient_s_column_may_have_an_element_s_name():
    (recipe,) = book(xlsx(A=[["Recipe", "Wood", "Stone", "Cost"], ["Axe", 2, 3, 5]]), "a.xlsx").recipes
    assert recipe.takes == {"Stone": 3, "Wood": 2}


def test_columns_that_may_be_elements_or_ingredients_are_asked_about():
    text = "Item,Wood,Stone\nAxe,2,3"
    with pytest.raises(Doubt, match="ingredients=Wood, Stone"):
        book(text, "a.csv")
    assert book(text, "a.csv", columns=["ingredients=Wood, Stone"]).recipes[0].takes == {
        "Stone": 3,
        "Wood": 2,
    }


def test_a_figure_may_start_a_name():
    assert book("Wire x2 -> 3 Second Timer").recipes[0].gives == {"3 Second Timer": 1}


def test_quotes_keep_a_name_whole():
    (recipe,) = book('"Sword + Shield" x2 + Sword +1 -> "Rack, Oak", Tool "Potion x2"').recipes
    assert recipe.mentions == ["Rack, Oak", "Sword + Shield", "Sword +1", "Potion x2"]


@pytest.mark.parametrize(
    "end",
    [
        "Capacity 2, Core n/a, Makes 10, Tool Knife",
        "Makes 10, Tool Knife, Capacity 2",
        "capacity 2 makes 10; tool: Knife",
    ],
)
def test_a_formula_has_a_yield_and_tools(end):
    expected = Formula(needs=(1, 0, 0, 0, 0), capacity=2, makes=10, tools=("Knife",))
    assert book(f"Arrow: [1 Wood], {end}").formulas == {"Arrow": expected}


def test_an_item_has_a_note_and_may_be_unidentified():
    egg = book("Egg [3 Fire], cost 2, unidentified, note: Warm, cost 9 # or more").items["Egg"]
    assert (egg.note, egg.cost, egg.unidentified) == ("Warm, cost 9 # or more", 2, True)
    assert book("Egg [], note: Warm, hidden").items["Egg"].hidden
    assert stock("Strange Egg [?] x2", "the loot").book.items["Strange Egg"].unidentified


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A ->", "row 1: a recipe needs a product"),
        ("-> A", "row 1: a recipe needs ingredients"),
        ("A -> B x0", "row 1: .* a count of 0"),
        ("A + -> B", "row 1: a name is missing"),
        ("A -> B -> C", "row 1: a recipe has one"),
        ("A -> B, Tol Oven", 'row 1: cannot read "Tol Oven"'),
        ("A -> B, Tool Oven x2", "row 1: a tool takes no count"),
        ("A -> B, at most 2", "row 1: only a trade"),
        ("A -> B\nG is any of: A, H\nH is any of: G", 'row 2: the group "G" holds itself'),
        ("G is any of: A\nA -> G", "row 1: .* cannot also be a product"),
        ("G is any of: A\nG is any of: B", "row 2: .* has other members"),
        ("G is any of:", "row 1: list the members"),
        (" + ".join(f"A{n}" for n in range(101)) + " -> B", "at most 100 ingredients"),
        ("A: [1 Wood], Capacity 1, Makes 0", "row 1: a yield is at least 1"),
        ("A: [1 Wood], Capacity 1, Core n/a, Mkes 3", 'row 1: cannot read "Mkes 3" after the core'),
        ("B []\nA: [1 Wood], Capacity 1, Core B Mkes 3", 'row 2: cannot read "Mkes 3" after the core'),
        ("# Nothing yet", "has no material, formula or recipe"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_book_is_named_with_its_row(text, message):
    with pytest.raises(BadInput, match=message):
        book(text)


def test_a_book_has_an_account():
    reader = Reader()
    reader.read_book([source("Our book\n\n" + WRITTEN, "book.txt")])
    assert reader.account == [
        "book.txt: read 2 recipes.",
        'Passed over in book.txt: heading "Our book" (row 1).',
    ]


def test_a_group_cannot_be_held():
    with pytest.raises(BadInput, match='row 1: "Log" is a group'):
        stock("Log x2", "bag.txt", under="Log is any of: Oak, Pine")


def trades(data, name):
    (shop,), _ = read_shops([source(data, name)], book("Lens []\nShell []"))
    return [(trade.takes, trade.gives, trade.limit) for trade in shop.trades]


@pytest.mark.parametrize(
    ("data", "name"),
    [
        ("gp x5 -> Lens, at most 2\ngp x1,500 -> Boat", "a.txt"),
        ("The docks\n\nlens, 5 gp, at most 2\nBoat: 1,500 gp", "a.txt"),
        ('Item,Price,Stock\nLens,5 gp,2\nBoat,"1,500gp",\nCart,-,', "a.csv"),
        ("Spring prices\nName;Price (gp);Qty;Weight\nLens;5;2;1\nBoat;1500;unlimited;900", "a.csv"),
        ("Item,gp,Limit\nLens,5,2\nBoat,1500,-", "a.csv"),
        ("Item,Cost,Currency,At most\nLens,5,gp,2\nBoat,1500,gp,", "a.csv"),
        ("Give,Get,Limit\ngp x5,Lens,2\ngp x1500,Boat,", "a.csv"),
        ("Lens,5 gp,2\nBoat,1500 gp", "a.csv"),
        ("# Docks\n|Item|Price|Stock|\n|-|-|-|\n|[[Lens]]|5 gp|2|\n|Boat|1500 gp||", "a.md"),
        (xlsx(A=[["Item", "Price in gp", "Stock"], ["Lens", 5, 2], ["Boat", 1500]]), "a.xlsx"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_shop_as_trades_or_as_a_price_list(data, name):
    assert trades(data, name) == [({"gp": 5}, {"Lens": 1}, 2), ({"gp": 1500}, {"Boat": 1}, None)]


def test_a_price_list_may_barter_mix_coins_and_buy():
    assert trades("Item,Price,Pays\nLens,5 Shells,1 gp\nArrow x20,1 gp 5 sp,", "a.csv") == [
        ({"Shell": 5}, {"Lens": 1}, None),
        ({"Lens": 1}, {"gp": 1}, None),
        ({"gp": 1, "sp": 5}, {"Arrow": 20}, None),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Item,Price\nLens,5", 'row 2: say what "5" is paid in'),
        ("Item,Price\nLens,0.5 gp", "row 2: 0.5 gp is no whole number"),
        ("Item,Price\nLens,-5 gp", "row 2: .*negative"),
        ("Item,Weight\nLens,2.5", "may be the price"),
        ("Item,Price\n", "has no trades"),
    ],
)
def test_a_bad_price_list_is_named_with_its_row(text, message):
    with pytest.raises(BadInput, match=message):
        trades(text, "a.csv")


def test_a_tool_may_stand_in_brackets():
    assert book("Log -> Crate (Tool Saw)") == book("Log -> Crate, Tool Saw")


@pytest.mark.parametrize(
    ("line", "cause"),
    [("Oak or Birch -> Plank", "name a group"), ("Log + + Nail -> Crate", "name is missing")],
)
def test_a_doubtful_ingredient_is_no_new_item(line, cause):
    with pytest.raises(BadInput, match=cause):
        book(line)


def test_other_words_for_a_yield_and_a_tool():
    sheet = book("Item,Materials,Batch,Tools Required\nPlank,Log,4,Saw", "a.csv")
    assert sheet.recipes == book("Log -> Plank x4, Tool Saw").recipes
