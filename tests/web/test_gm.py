"""The GM's link, and what the players' does not open."""

import re
from io import BytesIO
from pathlib import Path

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from craftwise.api.campaign import Campaign
from craftwise.cli.serve import _qr_code
from craftwise.web import jobs
from craftwise.web.app import create_app
from craftwise.web.guards import Share
from craftwise.web.server import serving
from tests.web.browsing import press
from tests.web.pages import BOOK, Page, begin, held, joined

SECRET = "Zyzzyva"


@pytest.fixture
def share():
    return Share("127.0.0.1")


@pytest.fixture
def app(campaign, share):
    begin(campaign, "Oak Rod x3\nGold Bar", BOOK + f"{SECRET}: [1 Wood], Capacity 1", crafters=["Di"])
    campaign.viewed(gm=True).book.hide(SECRET)
    return create_app(campaign, share)


@pytest.fixture
def gm(app, share):
    return joined(app, share.gm_token)


@pytest.fixture
def player(app, share):
    return joined(app, share.token)


def every_page(client):
    """Follows every link."""
    found, waiting = {}, ["/"]
    while waiting:
        address = waiting.pop().partition("#")[0]
        if address.startswith("/") and address not in found and not re.search("^/games/|export", address):
            found[address] = page = Page(client, address)
            waiting += page.links
    return "".join(page.html for page in found.values())


def test_no_page_of_the_players_names_a_secret_or_the_gms_link(gm, player, share):
    assert SECRET in every_page(gm)
    seen = every_page(player)
    assert "Shovel" in seen
    assert SECRET not in seen
    assert share.gm_token not in seen
    for address in ("/formula?name=Zyzyva", "/plans?goal=Zyzyva", "/?search=zyz", "/bags/item?name=Zyzyva"):
        assert SECRET not in Page(player, address).html


def test_the_gm_can_look_as_a_player_and_come_back(gm, player):
    as_player = Page(gm, "/gm").send("/gm/view", "as")
    assert SECRET not in every_page(gm)
    assert gm.get("/gm").status_code == 403
    assert SECRET in as_player.send("/gm/view", "as").text
    assert player.post("/gm/view", data={"as": "gm"}).status_code == 403


def test_an_answer_that_is_kept_or_slow_is_the_gms_alone(gm, player, monkeypatch):
    kept = gm.post("/loot", data={"text": SECRET}).location
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0)
    slow = gm.get("/").location
    for address in (kept, slow):
        assert SECRET in Page(gm, address).text
        assert SECRET not in Page(player, address).html


def test_the_server_refuses_a_player_each_of_the_gms_forms(campaign, gm, player):
    campaign.portents.roll("Shovel")
    campaign.viewed(gm=True).settings.update(must_learn=True)
    before = campaign.journal.position()
    forms = Page(gm, "/gm").forms | Page(gm, "/party/start").forms
    assert forms.keys() >= {"/gm/rules", "/gm/tables", "/gm/clear", "/gm/remove", "/party/start", "/undo"}
    for action, form in forms.items():
        reply = player.post(action, data={**form.values, **form.buttons, "name": "Mine"})
        assert reply.status_code == (303 if action == "/undo" else 403)
    assert player.post("/party/open", data={"file": "campaign.craftwise"}).status_code == 403
    assert campaign.journal.position() == before
    assert "/undo" not in Page(player, "/").forms


def test_the_gm_sets_rules_and_tables_clears_a_portent_and_removes_a_crafter(campaign, gm):
    campaign.crafters.add("Ed")
    campaign.portents.roll("Shovel", crafter="Ed")
    page = Page(gm, "/gm")
    campaign.settings.update(house_rules={"incense_item": "Oak Rod"})
    page.send("/gm/rules", reroll_together="true")
    assert campaign.settings.summary().house_rules == {"incense_item": "Oak Rod", "reroll_together": True}
    bad = Page(gm, "/gm").send("/gm/tables", game="wod", changes="nonsense = 1")
    assert 'id="wod-error"' in bad.html
    assert "nonsense = 1</textarea>" in bad.html
    Page(gm, "/gm").send("/gm/clear").send("/gm/remove", crafter="Ed")
    assert (campaign.portents.list().portents, campaign.crafters.names()) == ((), ["Di"])


def test_another_campaign_overwrites_none_and_takes_no_form_of_the_last(campaign, gm, player):
    stale = Page(player, "/loot").send("/loot", text="Oak Rod")
    for name in ("Campaign", "../up", "NUL"):
        assert 'id="name-error"' in Page(gm, "/party/start").send("/party/start", name=name).html
    Page(gm, "/party/start").send("/party/start", name="Tuesday")
    assert "switched to another campaign" in stale.send("/loot", "take").text
    assert held(Campaign("Tuesday.craftwise")) == {}
    Path("notes.craftwise").write_text("no campaign, though long enough to be taken for one", "utf-8")
    assert "not a Craftwise" in Page(gm, "/party/start").send("/party/open", file="notes.craftwise").text
    Page(gm, "/party/start").send("/party/open", file="campaign.craftwise")
    assert "Gold Bar" in Page(player, "/bags").text


def test_the_qr_codes_decode_to_their_links(browser, app, share):
    with serving(app) as port, browser.new_context() as context:
        page = context.new_page()
        page.goto(share.link(port, gm=True))
        page.get_by_role("link", name="Di", exact=True).click()
        drawn = Image.open(BytesIO(page.locator(".qr svg").screenshot()))
        assert zxingcpp.read_barcode(drawn).text == share.link(port)
        page.get_by_role("link", name="GM", exact=True).click()
        press(page, "View as a player")
        expect(page.get_by_role("button", name="Back to GM")).to_be_visible()
    halves = {" ": (0, 0), "▀": (255, 0), "▄": (0, 255), "█": (255, 255)}
    lines = _qr_code(share.link(port)).splitlines()
    pixels = bytes(halves[sign][half] for line in lines for half in (0, 1) for sign in line)
    printed = Image.frombytes("L", (len(lines[0]), 2 * len(lines)), pixels)
    printed = printed.resize((8 * printed.width, 8 * printed.height), Image.NEAREST)
    assert zxingcpp.read_barcode(printed).text == share.link(port)
