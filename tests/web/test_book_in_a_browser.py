from playwright.sync_api import expect

from tests.web.browsing import press
from tests.web.pages import begin


def test_the_gm_sees_what_the_party_could_make_while_typing(campaign, page):
    begin(campaign)
    page.goto("/book")
    page.get_by_text("Add to the book").click()
    lines = page.get_by_label("Materials, formulas")
    lines.fill("Nail: [1 Metl")
    expect(page.locator("#outlook")).to_contain_text("bracket")
    lines.fill("Nail: [1 Metal], Capacity 1")
    expect(page.locator("#outlook").get_by_role("row", name="Nail")).to_contain_text("100%")
    assert "Nail" not in campaign.bench().book.items
    press(page, "Add")
    expect(page.get_by_role("link", name="Nail")).to_be_visible()
