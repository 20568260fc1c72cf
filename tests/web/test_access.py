"""Every page passes axe, and an evening can be played by keyboard alone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from craftwise.files.alchemy import sample_party
from tests.web.browsing import press
from tests.web.pages import begin, held

ADDRESSES = (
    *("/", "/formula?name=Tent", "/formula?name=Blunderbuss", "/plans?goal=Tent", "/plans?goal=Tnet"),
    *("/bags", "/bags/item?name=Coal&owner=Ash", "/shops", "/party", "/party/start", "/gm", "/nowhere"),
    *("/book", "/book/item?name=Shovel", "/book/replace", "/journal?item=Coal", "/journal/1"),
    *("/games", "/games/wod?sample=katana", "/projects?name=Blade", "/projects/edit?name=Blade"),
)


def violations(page):
    page.locator("h1").wait_for()
    found = Axe().run(page).response["violations"]
    return [(page.url, each["id"], node["html"][:120]) for each in found for node in each["nodes"][:2]]


@pytest.mark.parametrize(
    ("scheme", "width", "addresses"), [("light", 360, ADDRESSES), ("dark", 1280, ADDRESSES[:4])]
)
def test_every_page_passes_axe(page, campaign, scheme, width, addresses):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 740})
    campaign.new(stock=[sample_party()])
    campaign.portents.roll("Blunderbuss", (1, 2, 3), crafter="Ash", full_moon=True)
    campaign.projects.start("wod", "katana", "Blade")
    page.request.post("/party/as", form={"crafter": "Ash"})
    found = []
    for address in addresses:
        page.goto(address)
        expect(page.locator("[data-progress]")).to_have_count(0)
        found += violations(page)
    page.goto("/loot")
    page.get_by_label("Type or paste it").fill("Iron Ingto x2")
    press(page, "Preview")
    page.locator("#preview").wait_for()
    assert found + violations(page) == []


def tab_to(page, name, role="button"):
    wanted = page.get_by_role(role, name=name).first
    wanted.wait_for()
    for _ in range(60):
        if wanted.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    pytest.fail(f"Tab does not reach {name}")


def enter(page, name, role="button"):
    tab_to(page, name, role)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_loot_roll_craft_count_and_undo_by_keyboard_alone(page, campaign):
    begin(campaign, "Oak Rod")
    page.goto("/")
    enter(page, "Add loot", "link")
    tab_to(page, "Type or paste it", "textbox")
    page.keyboard.type("Gold Bar x2")
    enter(page, "Preview")
    enter(page, "Add to the bags")
    enter(page, "Shovel", "link")
    enter(page, "Roll the dice")
    enter(page, "Craft Shovel")
    enter(page, "Bags", "link")
    tab_to(page, "One more Shovel")
    page.keyboard.press("Space")
    expect(page.locator("#bar")).to_contain_text("Added Shovel")
    page.keyboard.press("Space")
    expect(page.get_by_role("listitem").filter(has_text="Shovel").locator("output")).to_have_text("3")
    enter(page, "Journal", "link")
    enter(page, "Undo")
    assert held(campaign)["Shovel"] == 2
