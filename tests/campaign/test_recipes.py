"""Recipes at the table: no dice, and all or nothing."""

import pytest

from craftwise.api.campaign import Campaign
from craftwise.errors import Refused
from tests.campaign.parties import bags, saved, source

BOOK = """
Oak Log -> Oak Planks x4
Planks is any of: Oak Planks, Birch Planks
Planks x2 -> Stick x4, Tool Saw
Milk Bucket + Egg -> Cake + Bucket
Resin [2 Fire]
Torch: [2 Fire], Capacity 1, Core n/a, Makes 2
Stick + Coal -> Torch x4
"""


def started(stock, **options):
    campaign = Campaign(seed=4)
    campaign.new([source(BOOK, "book.txt")], [source(stock)], **options)
    return campaign


def test_a_recipe_is_followed_until_there_are_enough_with_any_members_of_its_group(craftwise):
    campaign = started("name,count,owner\nOak Planks,3,Ash\nBirch Planks,4,Ash\nSaw,1,Bo")
    before = bags(campaign)
    made = craftwise("craft", "Stick x9", "--crafter", "Ash", "--json").json
    assert (made["made"], made["count"], made["entry"]["text"].endswith("Bo lent Saw")) == (True, 12, True)
    after = bags(campaign)
    assert (after["Stick, Ash"], after["Saw, Bo"], sum(after.values())) == (12, 1, 14)
    craftwise("undo")
    assert (bags(campaign), saved(campaign)) == (before, [])


def test_too_few_pieces_make_nothing_and_say_what_is_short(craftwise):
    campaign = started("Oak Log x2\nOak Planks x2")
    said = craftwise("craft", "Oak Planks x12").out
    assert "enough for only 8" in said
    assert "Saw" in craftwise("craft", "Stick").out
    assert not craftwise("craft", "Oak Planks", "--protect", "Oak Log", "--json").json["made"]
    assert craftwise("craft", "Oak Planks", "--roll", "4,5,6").code == 2
    assert campaign.journal.position() == 1


@pytest.mark.parametrize(
    ("recipes", "stock", "enough", "left"),
    [
        ("Flint -> Blade, Tool Flint", "Flint x3", 2, {"Flint": 1}),
        ("Flint -> Blade, Tool Flint\nIron x2 -> Blade", "Flint x3\nIron x2", 3, {"Flint": 1}),
        ("Flint -> Blade\nIron x2 -> Blade, Tool Flint", "Flint x2\nIron x2", 2, {"Iron": 2}),
    ],
)
def test_a_piece_that_is_used_up_is_not_counted_on_as_a_tool(recipes, stock, enough, left):
    campaign = Campaign()
    campaign.new([source(recipes, "book.txt")], [source(stock)])
    assert campaign.crafting.craft("Blade x4").notes == (f"The bags have enough for only {enough}.",)
    assert campaign.crafting.craft(f"Blade x{enough}").made
    assert bags(campaign) == {"Blade": enough, **left}


def test_a_trade_whose_prices_compete_for_one_piece_is_not_short_of_nothing():
    campaign = started("Oak Planks")
    campaign.shops.add(source("Planks + Oak Planks -> Saw", "Mill.txt"))
    with pytest.raises(Refused, match="short of pieces for it"):
        campaign.shops.trade("Saw")


def test_a_recipe_is_learnt_with_its_first_product_and_gives_its_by_products(craftwise, at_a_terminal):
    campaign = started("Milk Bucket\nEgg", must_learn=True)
    assert "has not learnt" in craftwise("craft", "Cake").err
    craftwise("learn", "cake")
    for answer, held in (("n", {"Egg": 1, "Milk Bucket": 1}), ("y", {"Bucket": 1, "Cake": 1})):
        at_a_terminal(f"{answer}\n")
        assert "Craft Cake and Bucket from" in craftwise("craft", "Cake").err
        assert bags(campaign) == held


def test_a_recipe_that_is_cheaper_goes_before_a_formula():
    campaign = started("Stick\nCoal\nResin x2")
    assert campaign.crafting.craft("Torch").dice == ()
    by_formula = campaign.crafting.craft("Torch x3")
    assert (len(by_formula.crafts), bags(campaign)["Torch"]) == (2, 8)
