"""A tap does one thing, once; tapped dice are never dropped; and nothing typed is lost."""

import pytest
from playwright.sync_api import expect

from tests.web.browsing import add_loot, cut_off, drum, in_both_browsers, press, tap_in
from tests.web.pages import begin, held


@in_both_browsers
def test_undo_tapped_twice_takes_back_one_action(page, campaign):
    begin(campaign, "Oak Rod")
    campaign.loot.add("Gold Bar")
    campaign.loot.add("Iron Plate")
    page.goto("/bags")
    drum(page, page.get_by_role("button", name="Iron Plate to"), 2, 300)
    expect(page.locator("#bar")).to_contain_text("Undid")
    assert held(campaign) == {"Oak Rod": 1, "Gold Bar": 1}


def test_undo_tapped_twice_without_javascript(scriptless, campaign):
    test_undo_tapped_twice_takes_back_one_action(scriptless, campaign)


def test_an_older_action_can_still_be_undone(page, campaign):
    begin(campaign, "Oak Rod")
    campaign.loot.add("Gold Bar")
    campaign.loot.add("Iron Plate")
    page.goto("/bags")
    press(page, "Iron Plate to")
    page.get_by_text("Undo or redo").click()
    press(page, "Gold Bar to")
    expect(page.locator("[data-name]")).to_have_text(["Oak Rod"])


@pytest.mark.parametrize("apart", [300, 1800])
def test_a_row_counted_down_to_nothing_stays_under_the_thumb(page, campaign, apart):
    begin(campaign, "Gold Bar\nIron Ingot\nOak Rod")
    page.goto("/bags")
    drum(page, page.get_by_role("button", name="One fewer Gold Bar"), 2, apart)
    expect(page.get_by_text("2 pieces")).to_be_visible()
    expect(page.locator("output")).to_have_text(["0", "1", "1"])
    assert held(campaign) == {"Iron Ingot": 1, "Oak Rod": 1}


@pytest.mark.parametrize("apart", [200, 800])
def test_nor_does_another_row_suffer_without_javascript(scriptless, campaign, apart):
    others = {f"{name} {number}": 1 for name in ("Agate", "Pearl") for number in range(20)}
    begin(campaign, "Item,Count\nGold Bar,1\n" + "\n".join(f"{name},1" for name in others))
    scriptless.goto("/bags")
    scriptless.get_by_role("button", name="One fewer Gold Bar").hover()
    drum(scriptless, scriptless.get_by_role("button", name="One fewer Gold Bar"), 2, apart)
    expect(scriptless.get_by_text("40 pieces")).to_be_visible()
    assert held(campaign) == others


@in_both_browsers
def test_five_quick_taps_add_five(page, campaign):
    begin(campaign, "Oak Rod")
    page.goto("/bags")
    drum(page, page.get_by_role("button", name="One more Oak Rod"), 5, 20)
    expect(page.get_by_text("6 pieces")).to_be_visible()
    assert held(campaign) == {"Oak Rod": 6}


def test_the_one_button_takes_the_dice_that_were_tapped(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel")
    roll = page.get_by_role("button", name="Roll the dice").element_handle()
    tap_in(page, 3, 3, 3)
    roll.click()
    expect(page.get_by_role("img", name="Dice: 3 3 3")).to_be_visible()


def test_some_tapped_dice_are_not_rolled_over_until_they_are_cleared(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel&full_moon=on")
    tap_in(page, 3, 3)
    press(page, "Use these dice")
    page.get_by_text("Tap a face for each die").wait_for()
    assert not campaign.portents.queue("Shovel")
    press(page, "Clear the dice")
    press(page, "Roll the dice")
    page.get_by_role("heading", name="Full moon").wait_for()


def test_a_tapped_reroll_is_taken_and_its_button_is_clear_of_the_tabs(page, campaign):
    def press_where_it_is():
        button, tabs = (
            each.bounding_box()
            for each in (page.get_by_role("button", name="Use these dice"), page.locator(".tabs"))
        )
        assert button["y"] + button["height"] <= tabs["y"]
        press(page, "Use these dice")

    begin(campaign)
    page.goto("/")
    for ritual in ("Incense", "Full moon"):
        with page.expect_navigation():
            page.get_by_label(ritual).check()
    page.get_by_role("link", name="Shovel").click()
    tap_in(page, 2, 2, 3, 5)
    press_where_it_is()
    page.locator("[name=faces][value='5']").check()
    assert page.locator(".throw").bounding_box()["y"] > page.locator(".choice").last.bounding_box()["y"]
    tap_in(page, 4)
    press_where_it_is()
    expect(page.get_by_role("img", name="Dice: 2 2 3 4")).to_be_visible()


def test_undo_is_not_offered_for_dice_that_craftwise_rolled(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel")
    press(page, "Roll the dice")
    expect(page.locator("#bar")).to_contain_text("portent")
    expect(page.locator("#bar button")).to_have_count(0)


@in_both_browsers
def test_what_is_typed_outlasts_undo_a_link_and_back(page, campaign):
    begin(campaign)
    campaign.loot.add("Gold Bar")
    page.goto("/loot")
    text = page.get_by_label("Type or paste it")
    text.fill("Oak Rod x7")
    press(page, "Undo")
    expect(page.locator("#bar")).to_contain_text("Undid")
    expect(text).to_have_value("Oak Rod x7")
    page.get_by_role("link", name="Bags").click()
    page.get_by_role("link", name="Add loot").click()
    expect(text).to_have_value("Oak Rod x7")


def test_back_sends_no_form_again_and_loot_that_was_added_is_not_offered_anew(page, campaign):
    begin(campaign, "Oak Rod")
    page.goto("/")
    add_loot(page, "Gold Bar x2")
    page.get_by_role("heading", name="What can we make?").wait_for()
    page.go_back()
    press(page, "Add to the bags")
    page.get_by_text("Done once, not twice").wait_for()
    assert held(campaign)["Gold Bar"] == 2
    expect(page.get_by_label("Type or paste it")).to_have_value("")


def test_a_did_you_mean_can_be_tapped_and_enter_does_not_take_it(scriptless, campaign):
    begin(campaign, "Old Cart")
    scriptless.goto("/plans?goal=Shovle&count=1")
    scriptless.get_by_label("Goal 1", exact=True).press("Enter")
    press(scriptless, "Use Shovel")
    expect(scriptless.get_by_label("Goal 1", exact=True)).to_have_value("Shovel")
    scriptless.get_by_role("button", name="Carry it out").wait_for()


def test_a_stale_keep_them_gives_up_no_reroll(page, campaign):
    begin(campaign)
    campaign.portents.roll("Shovel", (2, 3, 5), full_moon=True)
    cut_off(page)
    page.goto("/formula?name=Shovel")
    campaign.portents.reroll("Shovel", "5=2")
    page.get_by_label("Keep these dice").check()
    press(page, "Keep them")
    expect(page.locator(".error")).to_contain_text("rerolled 5 to 2")
    assert campaign.portents.queue("Shovel")[0].rerollable == (2, 3)


def test_a_stale_craft_borrows_from_nobody_that_it_did_not_show(page, campaign):
    begin(campaign, "Item,Count,Owner\nOak Rod,1,Di\nGold Bar,1,Ed\nGold Bar,1,Flo")
    campaign.portents.roll("Shovel", (2, 2, 3), crafter="Di")
    page.request.post("/party/as", form={"crafter": "Di"})
    cut_off(page)
    page.goto("/formula?name=Shovel")
    expect(page.locator("#craft")).to_contain_text("Borrow Gold Bar from Ed")
    campaign.stock.remove("Gold Bar", "Ed", by="Ed")
    press(page, "Craft Shovel")
    expect(page.get_by_role("alert")).to_contain_text("Ed removed Gold Bar")
    expect(page.locator("#craft")).to_contain_text("Borrow Gold Bar from Flo")
    assert held(campaign, "Flo") == {"Gold Bar": 1}


def test_use_these_dice_never_rolls_though_the_tapped_die_was_put_away(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel&incense=on")
    page.get_by_role("radiogroup", name="Fourth die").get_by_label("6").check()
    page.get_by_label("Incense").uncheck()
    press(page, "Use these dice")
    page.get_by_text("Tap a face for each die").wait_for()
    assert not campaign.portents.queue("Shovel")


def test_a_ritual_goes_along_to_a_formula_that_is_opened_before_the_odds_come(page, campaign):
    begin(campaign)
    page.goto("/")
    page.route("**/?search=*", lambda route: route.fulfill(status=204))  # No new page comes.
    page.get_by_label("Full moon").check()
    page.get_by_role("link", name="Shovel").click()
    page.get_by_role("heading", name="The portent").wait_for()
    expect(page.get_by_label("Full moon")).to_be_checked()


def test_a_mistaken_goal_is_in_view_with_its_message(page, campaign):
    begin(campaign)
    page.goto("/plans")
    page.get_by_label("Goal 1", exact=True).fill("Shovl x2")
    page.keyboard.press("Enter")
    expect(page.locator("[aria-invalid]")).to_be_focused()
    expect(page.locator("[aria-invalid]")).to_be_in_viewport(ratio=1)


def test_ones_own_campaign_after_the_sample_keeps_its_file_through_a_question(page, campaign):
    begin(campaign)
    page.goto("/party/start")
    page.get_by_label("The campaign’s name").fill("Tuesday")
    sheet = {"name": "bags.csv", "mimeType": "text/csv", "buffer": b"Item,Qty\nCoal,4\nRuby,\n"}
    page.get_by_label("What you hold").set_input_files(sheet)
    press(page, "Start our own")
    page.get_by_label("A blank is one piece").check()
    press(page, "Start our own")
    press(page, "Start the campaign")
    page.get_by_text("Stock: 5 pieces").wait_for()
    page.go_back()
    page.get_by_text("That page is no longer kept").wait_for()
    page.goto("/party/start")
    press(page, "campaign.craftwise")
    page.get_by_text("The table now plays campaign.craftwise").wait_for()
    assert held(campaign) == {"Oak Rod": 1, "Iron Ingot": 3}


def test_another_category_leaves_the_page_where_it_was(page, campaign):
    begin(campaign, "Oak Rod\nGold Bar")
    campaign.portents.roll("Shovel", (1, 2, 4))
    page.goto("/formula?name=Shovel")
    page.evaluate("scrollTo(0, 80)")
    page.get_by_role("link", name="Fours").click()
    page.wait_for_url("**category=Fours")
    assert page.evaluate("scrollY") == 80


def test_a_misspelt_element_in_loot_is_mended_with_a_tap(page, campaign):
    begin(campaign)
    page.goto("/loot")
    page.get_by_label("Type or paste it").fill("Odd Gem [3 Erth]")
    press(page, "Preview")
    press(page, "Use Earth")
    expect(page.get_by_label("Type or paste it")).to_have_value("Odd Gem [3 Earth]")
