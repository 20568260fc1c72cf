"""What is shown is true, in a real browser."""

from playwright.sync_api import expect

from tests.web.browsing import cut_off, in_both_browsers, press, tap, tap_in
from tests.web.pages import BOOK, begin, held

NAMES = "[data-name]:visible"


@in_both_browsers
def test_anothers_action_appears_with_no_reload_and_typing_goes_on(page, campaign):
    begin(campaign, "Iron Ingot\nOak Rod")
    page.goto("/bags")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("searchbox").press_sequentially("iro")
    campaign.loot.add("Iron Plate, Gold Bar")
    expect(page.locator(NAMES)).to_have_text(["Iron Ingot", "Iron Plate"])
    expect(page.locator("#bar")).to_contain_text("Gold Bar")
    page.keyboard.type("n p")
    expect(page.locator(NAMES)).to_have_text(["Iron Plate"])
    assert page.evaluate("window.sameDocument")


def test_tapped_dice_outlast_anothers_action(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel")
    tap_in(page, 2, 2)
    campaign.loot.add("Gold Bar")
    expect(page.locator("#craft")).to_contain_text("Gold Bar")
    page.get_by_role("radiogroup", name="Third die").get_by_label("3").check()
    press(page, "Use these dice")
    expect(page.get_by_role("img", name="Dice: 2 2 3")).to_be_visible()


def test_nothing_moves_while_a_finger_is_down(page, campaign):
    begin(campaign, "Oak Rod")
    page.goto("/bags")
    page.get_by_role("button", name="One more Oak Rod").hover()
    page.mouse.down()
    campaign.loot.add("Gold Bar")
    for _ in range(2):  # The page has heard of the loot by the time that it asks again.
        page.wait_for_event("response", lambda reply: reply.url.endswith("/pulse"))
    page.mouse.up()
    expect(page.locator(NAMES)).to_have_text(["Gold Bar", "Oak Rod"])
    assert held(campaign) == {"Gold Bar": 1, "Oak Rod": 2}


def test_a_search_can_be_widened_after_enter_and_the_counts_follow_it(page, campaign):
    begin(campaign, "Oak Rod x9", BOOK + "Torch: [1 Wood], Capacity 1\nHunter's Bow: [2 Wood], Capacity 2")
    page.goto("/?search=shovel")
    for typed, found in ("torch", "Torch"), ("hunter’s", "Hunter's Bow"):
        page.get_by_role("searchbox").fill(typed)
        expect(page.locator(NAMES)).to_have_text([found])
    page.goto("/")
    page.get_by_role("searchbox").fill("hunter’s")
    expect(page.get_by_role("heading", name="Sure things")).to_have_text("Sure things 1")


def test_after_a_swap_the_warnings_and_the_tile_are_true_and_protecting_keeps_it(page, campaign):
    book = BOOK + "Twig [1 Wood], Cost 2\nCrown: [1 Metal], Capacity 1, Core Gold Bar"
    begin(campaign, "Oak Rod\nTwig\nIron Ingot\nIron Plate\nGold Bar", book)
    page.goto("/formula?name=Shovel")
    tap(page, 2, 2, 3)
    page.get_by_text("Change Iron Ingot").click()
    page.get_by_role("link", name="Swap for Gold Bar").click()
    page.get_by_text("This burns the last Gold Bar").wait_for()
    expect(page.locator(".categories [aria-current]")).to_contain_text("cost 9")
    page.get_by_text("Change Oak Rod").click()
    page.get_by_role("link", name="Protect Oak Rod").click()
    expect(page.locator(".slots li > b")).to_contain_text(["Twig", "Gold Bar"])
    page.get_by_text("Change Twig").click()
    page.get_by_role("link", name="Protect Twig").click()
    page.get_by_text("It does not work while you protect Oak Rod and Twig").wait_for()


def test_a_second_waiting_portent_is_shown(page, campaign):
    begin(campaign, "Oak Rod x2\nGold Bar x2")
    made = campaign.crafting.craft("Shovel")
    campaign.portents.roll("Shovel")
    campaign.journal.undo(made.entry.id)
    page.goto("/")
    expect(page.locator("#waiting [data-name]")).to_have_text(["Shovel", "Shovel"])


def test_a_page_says_so_while_it_is_cut_off(page, campaign):
    begin(campaign)
    cut_off(page)
    page.goto("/bags")
    expect(page.get_by_text("may be out of date")).to_be_visible()
    page.unroute("**/pulse")
    expect(page.get_by_text("may be out of date")).to_be_hidden()


def test_with_the_slots_full_the_fix_is_a_piece_that_would_do(page, campaign):
    begin(campaign, "Dew x3", "Dew [1 Water]\nFlask: [3 Water], Capacity 2")
    campaign.portents.roll("Flask", (1, 2, 4))
    page.goto("/")
    expect(page.locator("#waiting")).to_contain_text("2 Water or more")


def test_every_roll_of_a_long_downtime_can_be_reached(page, campaign):
    begin(campaign)
    campaign.projects.start("stages", "manse", "Manse")
    rolls = campaign.projects.downtime("Manse", supplied=True).entry.details
    assert len(rolls) > 100
    page.goto("/journal")
    page.get_by_role("link", name="Show all of it").click()
    expect(page.locator("main")).to_contain_text(rolls[len(rolls) // 2])
    expect(page.locator("main")).to_contain_text(rolls[-1])


def test_an_open_page_loses_what_the_gm_hides_and_gets_it_back(page, campaign):
    begin(campaign)
    page.request.post("/gm/view", form={"as": "player"})
    page.goto("/formula?name=Anvil")
    campaign.viewed(gm=True).book.hide("Anvil")
    expect(page.locator("h1")).to_have_text("That cannot be shown")
    campaign.viewed(gm=True).book.reveal("Anvil")
    expect(page.locator("h1")).to_have_text("Anvil")
