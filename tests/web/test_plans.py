"""Gambles, the table's dice, wishlists, recipes, and files that ask, in a real browser."""

import re

from playwright.sync_api import expect

from tests.web.browsing import in_both_browsers, press, tap, tap_in
from tests.web.pages import begin, held

RECIPES = """
Oak Log -> Plank x4
Plank x2 -> Stick x4
Plank x3 + Stick x2 -> Pickaxe, Tool Bench
"""


@in_both_browsers
def test_a_gamble_is_played_with_the_tables_dice_left_and_taken_up(page, campaign):
    begin(campaign)
    page.goto("/plans?goal=Shovel")
    page.get_by_text("This works 88.9% of the time").wait_for()
    press(page, "Gamble with the table’s dice")
    tap_in(page, 4, 4, 1)
    expect(page.get_by_role("button", name="Let Craftwise roll")).to_be_hidden()
    press(page, "Use these dice")
    page.get_by_role("button", name="Do it").wait_for()
    page.get_by_role("link", name="Plans").click()
    page.get_by_role("link", name="Take it up").click()
    expect(page.get_by_role("row").filter(has_text="Iron Ingot")).to_contain_text("-1")
    press(page, "Do it")
    page.get_by_text("The plan has reached its goals").wait_for()
    assert held(campaign) == {"Iron Ingot": 2, "Shovel": 1}


def test_a_gamble_that_fails_stops_and_spends_nothing(scriptless, campaign):
    begin(campaign)
    scriptless.goto("/plans?goal=Shovel")
    press(scriptless, "Gamble with the table’s dice")
    tap(scriptless, 2, 3, 5)
    press(scriptless, "Give up this plan")
    expect(scriptless.locator("#bar")).to_contain_text("gave up")
    assert held(campaign) == {"Oak Rod": 1, "Iron Ingot": 3}


def test_a_gamble_with_craftwises_dice_is_played_once(visit, campaign):
    begin(campaign, "Oak Rod x2\nIron Ingot x6")
    page = visit("/plans?goal=Shovel")
    assert "reached its goals" in page.send("/plans/apply").text
    assert "Done once, not twice" in page.send("/plans/apply").text
    assert held(campaign)["Shovel"] == 1


def test_a_goal_may_bring_its_count_but_not_a_second_one(page, campaign):
    begin(campaign, "Old Cart x2")
    page.goto("/plans")
    page.get_by_label("Goal 1", exact=True).fill("shovel x2")
    press(page, "Plan")
    expect(page.locator("#plan")).to_contain_text("Shovel ×2")
    page.get_by_label("Goal 1", exact=True).fill("Shovel x3")
    press(page, "Plan")
    expect(page.get_by_label("How many of goal 1")).to_have_attribute("aria-invalid", "true")


def test_a_wishlist_asks_for_each_worth_beside_it(page, campaign):
    begin(campaign, "Old Cart x2")
    page.goto("/plans?goal=Shovel&count=5")
    page.get_by_label("Whatever is worth most").check()
    press(page, "Plan")
    worth = page.get_by_label("The worth of each of goal 1")
    expect(worth).to_have_attribute("aria-invalid", "true")
    worth.fill("1,000")
    press(page, "Plan")
    expect(page.locator("#plan")).to_contain_text("Shovel ×2")


def test_a_book_of_recipes_shows_nothing_of_portents(page, campaign):
    begin(campaign, "Oak Log x2\nBench", RECIPES, crafters=["Di", "Ed"])
    for address in ("/party", "/bags", "/plans?goal=Pickaxe", "/formula?name=Plank", "/loot", "/"):
        page.goto(address)
        page.locator(".tabs").wait_for()
        expect(page.locator("main")).not_to_contain_text(
            re.compile("portent|capacity|incense|moon|dice|roll|Earth", re.IGNORECASE)
        )
    page.get_by_role("link", name="Pickaxe").click()
    press(page, "Di")
    expect(page.get_by_role("heading", name="The plan")).to_be_in_viewport()
    press(page, "Carry it out")
    page.get_by_role("heading", name="Bags").wait_for()
    assert held(campaign) == {"Bench": 1, "Pickaxe": 1, "Plank": 3, "Stick": 2}


def test_a_sheets_doubt_and_its_slip_are_answered_above_the_preview(page, campaign):
    begin(campaign, "Oak Rod")
    page.goto("/loot")
    sheet = {"name": "haul.csv", "mimeType": "text/csv", "buffer": b"Item,Left,Found\nGold Barr,3,12"}
    page.get_by_label("Or upload a file").set_input_files(sheet)
    press(page, "Preview")
    page.locator("#doubt [value='count=Left']").check()
    press(page, "Preview")
    page.get_by_label("Yes, Gold Bar").check()
    page.get_by_role("cell", name="Gold Bar", exact=True).wait_for()
    press(page, "Add to the bags")
    page.get_by_text("What this loot unlocked").wait_for()
    assert held(campaign) == {"Oak Rod": 1, "Gold Bar": 3}


def test_a_keep_of_anothers_outlasts_an_older_form(visit, campaign):
    begin(campaign, "Oak Rod x3")
    older = visit("/bags/item?name=Oak+Rod")
    campaign.stock.set("Oak Rod", keep="all")
    refused = older.send("/bags/set", count="5")
    assert "Nothing was spent" in refused.text
    refused.send("/bags/set")
    assert [(each.count, each.keep) for each in campaign.stock.list().stock] == [(5, "all")]


def test_breaking_a_kept_piece_touches_nobody_elses(visit, campaign):
    begin(campaign, "Item,Count,Owner,Keep\nOld Cart,1,Di,1\nOld Cart,1,Ed,0")
    assert 'id="broken-error"' in visit("/bags/item?name=Old+Cart&owner=Di").send("/bags/break").html
    assert held(campaign, "Di") == held(campaign, "Ed") == {"Old Cart": 1}
