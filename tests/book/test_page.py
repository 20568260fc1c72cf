from io import BytesIO

import pytest

from tests.book.tables import BOOK, book, table
from tests.campaign.parties import bags
from tests.web.pages import Page, gm_and_player


@pytest.fixture
def campaign():
    return table()


@pytest.fixture
def browsers(campaign):
    return gm_and_player(campaign)


def test_an_items_page_is_reached_from_the_book_and_leads_on(browsers):
    page = Page(browsers[1], "/book?search=kel").follow("name=Kelp")
    for words in ("Breaking down Net", "Net as core", "Rope as ingredient", "Ash ×3", "It counts as Fibre"):
        assert words in page.text
    assert "Fibre ×2 → Rope , with Knife" in page.follow("name=Rope").text
    assert not [action for action in page.forms if action.startswith("/book/")]


def test_the_gm_previews_adds_edits_renames_and_hides(campaign, browsers):
    line = "Lure: [2 Water], Capacity 1, Core Kelp"
    preview = Page(browsers[0], "/book").send("/book/edit", "preview", lines=line)
    assert ("Lure 0% 100%" in preview.text, "Lure" in book(campaign).items) == (True, False)
    page = preview.send("/book/edit").follow("name=Lure")
    page = page.send("/book/edit", lines=line + ", note: <b>Shiny</b>").send("/book/rename", new="Spinner")
    assert ("<b>Shiny</b>" in page.text, book(campaign).formulas["Spinner"].core) == (True, "Kelp")
    assert "hidden" in page.send("/book/mark", mark="hide").text
    assert "Spinner" not in Page(browsers[1], "/book").html


def test_what_is_added_as_hidden_is_never_shown(browsers):
    Page(browsers[0], "/book").send("/book/edit", lines="Star [3 Fire]", hidden="on")
    assert ["Star [" in Page(each, "/journal").text for each in browsers] == [True, False]


def test_a_bad_line_is_kept_with_its_cause_beside_it(browsers):
    page = Page(browsers[0], "/book").send("/book/edit", lines="Tin [1 Metl]")
    assert (page.status, page.forms["/book/edit"].values["lines"]) == (400, "Tin [1 Metl]")
    assert 'did you mean "Metal"' in page.text


def test_a_stale_edit_overwrites_nothing(campaign, browsers):
    page = Page(browsers[0], "/book/item?name=Kelp")
    campaign.book.set("Kelp, cost 9")
    assert "has changed since" in page.send("/book/edit", lines="Kelp [1 Water]").text
    assert book(campaign).items["Kelp"].cost == 9


def test_a_book_is_replaced_from_a_file_only_after_its_preview(campaign, browsers):
    file = (BytesIO(BOOK.replace("Iron Plate", "Tin").encode()), "book.txt")
    preview = Page(browsers[0], "/book/replace").send("/book/replace", book=file)
    assert ("Gone: Iron Plate" in preview.text, "Tin" in book(campaign).items) == (True, False)
    preview.send("/book/replace", "shown")
    assert "Tin" in book(campaign).items


def test_a_player_edits_nothing_and_undoes_nothing_of_the_gms(campaign, browsers):
    entry = campaign.book.retire("Net").entry.id
    before = book(campaign)
    form = {"once": "x", "name": "Kelp", "new": "Weed", "lines": "Kelp [1 Fire]", "mark": "retire"}
    for action in ("edit", "outlook", "rename", "mark", "replace"):
        assert browsers[1].post(f"/book/{action}", data=form).status_code == 403
    for field in ("entry", "earlier"):
        reply = browsers[1].post("/undo", data={"once": field, field: entry}, follow_redirects=True)
        assert "only the GM" in reply.text
    assert book(campaign) == before


def test_an_earlier_entry_is_found_undone_and_redone(campaign, browsers):
    entry = campaign.loot.add("Flax x30").entry.id
    campaign.stock.give("Knife", "Ash")
    journal = Page(browsers[1], "/journal?item=flax")
    assert "Knife" not in journal.html.partition('id="content"')[2]
    Page(browsers[1], f"/journal/{entry}").send("/undo", earlier=entry, entry="")
    assert ("Flax" in bags(campaign), bags(campaign)["Knife, Ash"]) == (False, 1)
    Page(browsers[1], "/journal").send("/redo")
    assert bags(campaign)["Flax"] == 30
    assert "Use Flax" in Page(browsers[1], "/journal?item=Flex").text


def test_every_roll_of_a_long_downtime_is_a_link_away(campaign, browsers, craftwise):
    craftwise("project", "start", "stages", "hearthstone-amulet")
    entry = campaign.projects.downtime(supplied=True).entry
    assert len(entry.dice) > 40
    page = Page(browsers[1], "/journal").follow(f"/journal/{entry.id}")
    assert page.text.count("(rolled") >= len(entry.dice)


def test_the_journals_pages_keep_the_filter(campaign, browsers, monkeypatch):
    monkeypatch.setattr("craftwise.web.journal.ENTRIES", 2)
    for loot in ("Flax x11", "Tin", "Flax x12", "Flax x13"):
        campaign.loot.add(loot)
    earlier = Page(browsers[1], "/journal?item=Flax").follow("before=")
    assert ("Flax ×11" in earlier.text, "Tin" in earlier.text) == (True, False)
