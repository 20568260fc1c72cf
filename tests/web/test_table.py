"""An evening at the table, in a real browser on a phone's screen."""

from playwright.sync_api import expect

from craftwise.files.alchemy import sample_party
from craftwise.web.app import create_app
from craftwise.web.guards import Share
from craftwise.web.server import serving
from tests.web.browsing import add_loot, in_both_browsers, press, tap
from tests.web.pages import begin, held


def play(page, campaign):
    """Loot, roll, fail, more loot, craft and undo."""
    begin(campaign, "Oak Rod")
    page.goto("/")
    add_loot(page, "Iron Ingot x3")
    page.get_by_role("status").get_by_role("link", name="Shovel").click()
    tap(page, 2, 3, 5)
    page.get_by_text("Nothing was spent. 2 3 5 stays saved").wait_for()
    add_loot(page, "Iron Plate")
    page.get_by_role("link", name="Works now, at cost 4").click()
    press(page, "Craft Shovel")
    page.get_by_role("status").get_by_text("made Shovel").wait_for()
    assert held(campaign) == {"Iron Ingot": 2, "Shovel": 1}
    press(page, "Undo The party made Shovel")
    page.get_by_role("link", name="Works now, at cost 4").wait_for()
    assert held(campaign) == {"Oak Rod": 1, "Iron Ingot": 3, "Iron Plate": 1}


@in_both_browsers
def test_loot_roll_fail_more_loot_craft_undo(page, campaign):
    play(page, campaign)


def test_the_same_without_javascript(scriptless, campaign):
    play(scriptless, campaign)


def test_incense_brings_a_fourth_die_and_its_odds(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel")
    expect(page.locator(".chance:visible")).to_have_text("88.9% chance")
    page.get_by_label("Incense").check()
    expect(page.locator(".chance:visible")).to_have_text("95.8% chance")
    tap(page, 2, 3, 5, 4)
    expect(page.get_by_role("img", name="Dice: 2 3 4 5")).to_be_visible()


def test_dice_are_entered_by_keyboard_and_enter_does_not_roll_over_them(page, campaign):
    begin(campaign)
    page.goto("/formula?name=Shovel")
    page.get_by_label("Full moon").focus()
    for key in ("Tab", "Space", "Tab", "ArrowRight", "Tab", "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("img", name="Dice: 1 2 3")).to_be_visible()


def test_no_page_is_wider_than_a_phone(page, campaign):
    campaign.new(stock=[sample_party()])
    campaign.loot.add("W" * 150)
    campaign.portents.roll("Blunderbuss", (1, 2, 3), crafter="Ash", full_moon=True)
    page.goto("/party")
    press(page, "Ash 10 pieces")
    page.get_by_role("heading", name="What can Ash make?").wait_for()
    for address in (
        *("/", "/formula?name=Tent", "/formula?name=Blunderbuss", "/plans?goal=Clockwork+Owl"),
        *("/bags", f"/bags/item?name={'W' * 150}", "/loot", "/journal", "/party"),
        *("/gm", "/party/start", "/book"),
    ):
        page.goto(address)
        page.get_by_role("navigation", name="Sections").wait_for()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address


def test_a_shared_link_lets_a_phone_act_and_is_never_a_referer(browser, campaign):
    begin(campaign, "Oak Rod")
    share, referers = Share("127.0.0.1"), []
    with serving(create_app(campaign, share)) as port, browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda request: referers.append(request.headers.get("referer", "")))
        page.goto(share.link(port))
        page.get_by_role("link", name="Bags").click()
        press(page, "One more Oak Rod")
        page.get_by_text("2 pieces").wait_for()
    assert any(referers)
    assert share.token not in "".join(referers)
