"""Each page and form, without JavaScript."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest

from craftwise.web.wording import formula_address
from tests.web.pages import BOOK, Page, begin, held

SHOVEL = "/formula?name=Shovel"


def test_with_no_campaign_the_sample_party_answers_and_nothing_is_written(visit, campaign):
    assert "Sure things" in visit("/").text
    assert "Under Fours" in visit("/formula?name=Lantern").tap(4, 5, 6).text
    assert "Iron Ingot" in visit("/bags").text
    assert "Steps" in visit("/plans?goal=Shovel").text
    assert "Start a campaign" in visit("/loot").text
    assert not campaign.path.exists()


def test_one_tap_starts_a_campaign_and_a_second_does_not_start_it_again(visit, campaign):
    start = visit("/party")
    start.send("/party/start", "sample")
    assert "started already" in start.send("/party/start", "sample").text
    assert campaign.crafters.names() == ["Ash", "Bo", "Cy"]


def test_the_fantasy_sample_starts_with_its_shop(visit, campaign):
    assert "Make now" in visit("/party").send("/party/start", "fantasy").text
    assert [shop.name for shop in campaign.bench().shops] == ["Market"]


def test_a_campaign_starts_from_uploads_and_a_bad_one_names_its_row(visit, campaign):
    start = visit("/party")
    bad = start.send("/party/start", crafters="Di, Ed", book=(BytesIO(b"Oak Rod [1 Wod]"), "book.txt"))
    assert 'id="book-error">book.txt, row 1' in bad.html
    assert 'value="Di, Ed"' in bad.html
    sheet = (BytesIO(b"Item,Qty\nOak Rod,2\nGold Bar,"), "s.csv")
    asked = start.send("/party/start", book=(BytesIO(BOOK.encode()), "b.txt"), stock=sheet)
    preview = asked.send("/party/start", blank="0")
    assert "Oak Rod +2 2" in preview.text
    assert not campaign.path.exists()
    preview.send("/party/start", "take")
    assert (held(campaign), list(campaign.bench().formulas)) == ({"Oak Rod": 2}, ["Anvil", "Shovel"])


def test_the_first_page_has_the_odds_and_follows_the_stock_and_the_rituals(visit, campaign):
    begin(campaign)
    assert "Gambles 1" in visit("/").text
    assert "Shovel 88.9%" in visit("/").text
    assert "Shovel 95.8%" in visit("/?incense=on").text
    assert "Shovel" not in visit("/?search=anv").text
    campaign.loot.add("Iron Plate")
    assert "Shovel cost 4" in visit("/").text


def test_rolled_dice_are_saved_at_once_and_never_rolled_again(visit, campaign):
    begin(campaign)
    first, second = visit(SHOVEL), visit(SHOVEL)
    first.send("/formula/roll", incense="on")
    saved = campaign.portents.queue("Shovel")[0]
    assert len(saved.dice) == 4
    assert "/undo" not in second.send("/formula/roll").forms
    assert campaign.portents.queue("Shovel")[0] == saved


def test_too_few_tapped_dice_are_an_error_that_keeps_the_rest(visit, campaign):
    begin(campaign)
    page = visit(SHOVEL).tap(4, 5)
    assert "Tap a face for each die" in page.text
    assert page.forms["/formula/roll"].values["die-2"] == "5"
    assert not campaign.portents.queue("Shovel")


def test_lunar_is_a_secret_until_it_is_rolled(visit, campaign):
    begin(campaign, "Oak Rod\nIron Plate x2")
    for address in ("/", SHOVEL, f"{SHOVEL}&category=Luna", "/plans?goal=Shovel", "/party", "/journal"):
        assert "lunar" not in visit(address).text.lower()
    rolled = visit(SHOVEL).tap(4, 4, 5)
    assert "Under Thirteen" in rolled.text
    rolled.follow("category=Lunar").send("/formula/craft")
    assert [each.item for each in campaign.stock.list().stock if each.soulbound] == ["Shovel"]


def test_a_double_tap_crafts_once(visit, campaign):
    begin(campaign, "Oak Rod x5\nIron Ingot x15")
    page = visit(SHOVEL).tap(4, 4, 4)
    assert "made Shovel" in page.send("/formula/craft").text
    assert "Done once, not twice" in page.send("/formula/craft").text
    assert held(campaign) == {"Oak Rod": 4, "Iron Ingot": 15, "Shovel": 1}


def test_a_stale_page_spends_the_pieces_that_it_showed_or_nothing(visit, campaign):
    begin(campaign, "Oak Rod\nGold Bar")
    page = visit(SHOVEL).tap(2, 2, 3)
    campaign.loot.add("Iron Plate x2")
    campaign.stock.remove("Gold Bar")
    assert "short of Gold Bar" in page.send("/formula/craft").text
    assert held(campaign) == {"Oak Rod": 1, "Iron Plate": 2}
    campaign.journal.undo()
    page.send("/formula/craft")
    assert held(campaign) == {"Iron Plate": 2, "Shovel": 1}


def test_a_stale_page_cannot_craft_under_the_next_portent(visit, campaign):
    begin(campaign, "Oak Rod x2\nGold Bar x2")
    page = visit(SHOVEL).tap(2, 2, 3)
    campaign.crafting.craft("Shovel")
    campaign.portents.roll("Shovel", (2, 2, 3))
    assert "used or taken back" in page.send("/formula/craft").text
    assert held(campaign)["Shovel"] == 1


def test_a_protected_material_is_left_alone(visit, campaign):
    begin(campaign, "Oak Rod\nIron Ingot\nIron Plate\nGold Bar")
    visit(SHOVEL).tap(2, 2, 3).follow("protect=Iron+Plate").send("/formula/craft")
    assert held(campaign) == {"Iron Ingot": 1, "Iron Plate": 1, "Shovel": 1}


def test_a_swap_changes_one_piece_and_is_offered_only_if_it_works(visit, campaign):
    begin(campaign, "Oak Rod\nIron Ingot x2\nIron Plate\nGold Bar")
    page = visit(SHOVEL).tap(2, 2, 3)
    assert "Swap for Iron Ingot" not in page.text
    page.follow("use=Iron+Plate&use=Gold+Bar").send("/formula/craft")
    assert held(campaign) == {"Iron Ingot": 2, "Shovel": 1}


def test_a_full_moon_gives_each_die_one_reroll(visit, campaign):
    begin(campaign)
    page = visit(SHOVEL).tap(2, 3, 5, full_moon="on")
    assert "It does not work" in page.text
    page = page.send("/formula/reroll", "tapped", faces="5", fell_1=4)
    assert campaign.portents.queue("Shovel")[0].dice == (2, 3, 4)
    assert "Under Fours" in page.text
    assert "those left are 2 3" in page.send("/formula/reroll", faces="4").text
    assert "/formula/reroll" not in page.send("/formula/reroll", faces="").forms


def test_uploading_the_pages_own_export_as_a_crafter_changes_nothing(client, visit, campaign):
    begin(campaign, "Item,Count,Owner\nOak Rod,2,Di\nGold Bar,1,")
    before, sheet = campaign.stock.list(), BytesIO(client.get("/bags/export.csv").data)
    visit("/loot").send("/loot", file=(sheet, "bags.csv"), owner="Di").send("/loot", "take")
    assert campaign.stock.list() == before


def test_undo_names_its_action_and_refuses_once_another_has_come(visit, campaign):
    begin(campaign)
    campaign.loot.add("Gold Bar")
    page = visit("/")
    assert "Undo Added Gold Bar" in page.text
    campaign.loot.add("Iron Plate")
    assert "is not the last action" in page.send("/undo").text
    assert held(campaign).keys() >= {"Gold Bar", "Iron Plate"}


def test_with_several_crafters_the_page_asks_who_and_shows_the_others_portents(visit, campaign):
    begin(campaign, crafters=["Di", "Éd; x"])
    asked = visit(SHOVEL)
    assert "/formula/roll" not in asked.forms
    asked.send("/party/as", crafter="Éd; x").tap(2, 3, 5)
    assert campaign.portents.queue("Shovel", crafter="Éd; x")
    assert "Éd; x’s: does not work yet" in visit("/party").send("/party/as", crafter="Di").text


def test_crafters_join_gain_feats_and_learn(visit, campaign):
    begin(campaign, must_learn=True)
    assert "No formula has been learnt" in visit("/").text
    page = visit("/party").send("/party/join", newcomer="Di").send("/party/feat", feat="+1 Metal")
    assert 'did you mean "Shovel"' in page.send("/party/learn", formula="Shovle").text
    page.send("/party/learn", formula="shovel")
    assert "Shovel cost 3" in visit("/").text
    page.send("/party/feat", "lose")
    assert "Shovel 88.9%" in visit("/").text


def test_counts_gifts_and_breaks(visit, campaign):
    begin(campaign, "Old Cart x2", crafters=["Di", "Ed"])
    cart = "/bags/item?name=Old+Cart"
    bad = visit(cart).send("/bags/set", count="lots")
    assert 'id="count-error"' in bad.html
    assert 'value="lots"' in bad.html
    bad.send("/bags/set", count="3")
    assert "not 9" in visit(cart).send("/bags/give", given="9", to="Ed").text
    visit(cart).send("/bags/give", given="1", to="Ed")
    visit(f"{cart}&owner=Ed").send("/bags/break")
    assert held(campaign, "Ed") == {"Iron Plate": 2, "Oak Rod": 1}
    assert held(campaign, "party") == {"Old Cart": 2}


@pytest.mark.parametrize("field", ["count", "keep"])
def test_a_comma_in_a_count_only_sets_off_thousands(visit, campaign, field):
    begin(campaign, "Oak Rod")
    page = visit("/bags/item?name=Oak+Rod")
    for typed in ("1,5", "0,500", "+5"):
        assert f'id="{field}-error"' in page.send("/bags/set", **{field: typed}).html
    page.send("/bags/set", **{field: "1,500"})
    assert getattr(campaign.stock.list().stock[0], field) == 1500


def test_a_list_of_choices_is_marked_when_it_is_at_fault(visit, campaign):
    begin(campaign, crafters=["Di", "Ed"])
    bad = visit("/bags/item?name=Oak+Rod").send("/bags/give", to="Flo")
    assert '<select id="to" name="to" aria-invalid="true" aria-describedby="to-error"' in bad.html


def test_a_step_on_a_stale_page_overwrites_nothing(visit, campaign):
    begin(campaign, "Oak Rod")
    page = visit("/bags")
    campaign.loot.add("Oak Rod x5")
    page.send("/bags/step", by="1")
    assert held(campaign) == {"Oak Rod": 7}


def test_pasted_loot_is_previewed_then_added_once_with_what_it_unlocked(visit, campaign):
    begin(campaign)
    preview = visit("/loot").send("/loot", text="• 3× gold bar")
    assert "Gold Bar +3 3" in preview.text
    assert "Gold Bar" not in held(campaign)
    assert "Anvil chance 0% → 100%" in preview.send("/loot", "take").text
    preview.send("/loot", "take")
    assert held(campaign)["Gold Bar"] == 3


def test_bad_loot_is_an_error_beside_the_text_that_was_typed(visit, campaign):
    begin(campaign)
    page = visit("/loot").send("/loot", text="Oak Rod\nOdd Gem [3 Erth]")
    assert 'id="text-error">The loot, row 2' in page.html
    assert page.forms["/loot"].values["text"] == "Oak Rod\nOdd Gem [3 Erth]"


def test_an_upload_is_carried_through_its_questions(visit, campaign):
    begin(campaign)
    sheet = BytesIO("Item;Qty\r\nOak Rod;4\r\nGold Bar;\r\n".encode("utf-16"))
    asked = visit("/loot").send("/loot", file=(sheet, "bags.csv"))
    assert "A blank is one piece" in asked.text
    assert "--" not in asked.text
    asked.send("/loot", blank="1").send("/loot", mode="set").send("/loot", "take")
    assert held(campaign) == {"Oak Rod": 4, "Gold Bar": 1, "Iron Ingot": 3}


def test_a_sheet_does_not_replace_more_than_its_preview_showed(visit, campaign):
    begin(campaign)
    preview = visit("/loot").send("/loot", file=(BytesIO(b"name,count\nOak Rod,2"), "a.csv"), mode="replace")
    campaign.loot.add("Gold Bar")
    again = preview.send("/loot", "take")
    assert "Gold Bar -1 0" in again.text
    assert held(campaign)["Gold Bar"] == 1
    again.send("/loot", "take")
    assert held(campaign) == {"Oak Rod": 2}


def test_the_bags_download_as_a_sheet(client, campaign):
    begin(campaign)
    assert "Iron Ingot,3" in client.get("/bags/export.csv").text


def test_a_plan_is_shown_and_carried_out_once(visit, campaign):
    begin(campaign, "Old Cart x2")
    page = visit("/plans?goal=shovel&count=1&goal=&count=1")
    assert "Break Old Cart" in page.text
    page.send("/plans/apply")
    assert "Done once, not twice" in page.send("/plans/apply").text
    assert (held(campaign)["Shovel"], held(campaign)["Old Cart"]) == (1, 1)


def test_a_stale_plan_spends_nothing(visit, campaign):
    begin(campaign, "Old Cart")
    page = visit("/plans?goal=Shovel")
    campaign.loot.add("Iron Ingot x3\nOak Rod")
    campaign.stock.remove("Old Cart")
    assert "Nothing was spent" in page.send("/plans/apply").text
    assert held(campaign) == {"Oak Rod": 1, "Iron Ingot": 3}


def test_the_other_aims_and_a_bad_goal(visit, campaign):
    begin(campaign, "Old Cart x2")
    assert "Shovel ×2: cost" in visit("/plans?goal=Shovel&aim=most").text
    assert "No room beside these for: Anvil" in visit("/plans?goal=Shovel&goal=Anvil&aim=together").text
    bad = visit("/plans?goal=Shovel&count=0&goal=Anvl&count=2")
    assert 'id="count-0-error"' in bad.html
    assert 'id="goal-1-error"' in bad.html
    assert bad.forms["/plans"].values.getlist("goal")[:2] == ["Shovel", "Anvl"]


def test_the_journal_goes_back_a_page_at_a_time(visit, campaign):
    begin(campaign)
    for _ in range(55):
        campaign.loot.add("Oak Rod")
    assert "Started the campaign" not in visit("/journal").text
    assert "Started the campaign" in visit("/journal").follow("before=").text


@pytest.mark.parametrize("name", ['<blink a="1">&amp;', "../a?b=%41&c", "{{ 7 * 7 }} é'"])
def test_names_stay_text(visit, campaign, name):
    book = f"Elements: <blink>, B, C, D, E\n{name} Ore [2 <blink>]\n{name}: [2 <blink>], Capacity 2, Core n/a"
    begin(campaign, f"{name} Ore x3", book, crafters=[name])
    rolled = visit("/").follow(formula_address(name)).tap(2, 2, 3)
    plan = visit(formula_address(name).replace("/formula?name", "/plans?goal"))
    pages = [
        rolled,
        plan,
        rolled.send("/formula/craft"),
        visit("/bags").follow("/bags/item"),
        visit("/journal"),
    ]
    for page in pages:
        assert page.status == 200
        assert name in page.text
        assert "blink" not in page.tags
    assert held(campaign)[name] == 1


def test_eight_players_at_once_lose_nothing(app, campaign):
    begin(campaign, "Oak Rod x100", crafters=[f"Player {n}" for n in range(8)])

    def play(number):
        client = app.test_client()
        Page(client, "/party").send("/party/as", crafter=f"Player {number}")
        Page(client, "/loot").send("/loot", text="Gold Bar x3").send("/loot", "take")
        return Page(client, SHOVEL).tap(2, 2, 3).send("/formula/craft").status

    with ThreadPoolExecutor(8) as players:
        assert set(players.map(play, range(8))) == {200}
    totals = campaign.bench().usable
    assert (totals["Shovel"], totals["Gold Bar"], totals["Oak Rod"]) == (8, 16, 92)
