"""A campaign's shops, in Python, the command and the page."""

from pathlib import Path

import pytest

import craftwise as api
from craftwise.api.shops import Trade
from craftwise.errors import BadInput, Refused
from craftwise.web.app import create_app
from tests.files.reading import source
from tests.web.pages import Page

BOOK = "Log is any of: Oak, Pine\nOak, cost 2\nPine, cost 1\nCord x3 -> Rope\n"
DOCKS = "gp x5 -> Rope, at most 2\ngp -> Nail x10\nLog x2 -> gp x3\nShell x2 -> Rope\n"


@pytest.fixture
def campaign():
    started = api.Campaign("campaign.craftwise")
    started.new(source(BOOK, "book.txt"), source("gp x20\nOak x4\nPine x2", "bag.txt"))
    started.shops.add(source(DOCKS, "Docks.txt"))
    return started


def held(campaign):
    return {each.item: each.count for each in campaign.stock.list().stock if each.count}


def left(campaign):
    return [
        trade.left for shop in campaign.shops.list().shops for trade in shop.trades if trade.left is not None
    ]


def test_a_shop_runs_out_and_undo_restocks_it(campaign):
    campaign.shops.trade("Rope x2")
    assert (held(campaign), left(campaign)) == ({"gp": 10, "Oak": 4, "Pine": 2, "Rope": 2}, [0])
    with pytest.raises(Refused):
        campaign.shops.trade("Rope")
    campaign.journal.undo()
    assert (held(campaign), left(campaign)) == ({"gp": 20, "Oak": 4, "Pine": 2}, [2])


def test_a_bundle_in_a_price_is_no_coin(campaign):
    with pytest.raises(BadInput, match="row 2: cannot read the price"):
        campaign.shops.add(source("Item,Price\nRope,2 gp for 3", "Fair.csv"))


def test_a_bundle_is_rounded_up(campaign):
    campaign.shops.trade("Nail x11")
    assert held(campaign) == {"gp": 18, "Nail": 20, "Oak": 4, "Pine": 2}


def test_a_group_is_paid_with_its_cheapest_members_unless_one_is_named(campaign):
    campaign.shops.trade("gp x6")
    assert held(campaign) == {"gp": 26, "Oak": 2}
    campaign.journal.undo()
    campaign.shops.trade(pay="Oak x4")
    assert held(campaign) == {"gp": 26, "Pine": 2}
    with pytest.raises(Refused, match="2 at a time"):
        campaign.shops.trade(pay="Pine x3")


def test_the_cheapest_shop_is_chosen_but_never_what_to_pay_with(campaign):
    campaign.shops.add(source("Rope, 4 gp", "Fair.txt"))
    assert campaign.shops.trade("Rope").shop == "Fair"
    campaign.loot.add("Shell x2")
    with pytest.raises(Refused, match="this could be"):
        campaign.shops.trade("Rope")
    assert campaign.shops.trade("Rope", pay="Shell").shop == "Docks"


def test_plans_count_on_open_shops_alone_and_run_them_down(campaign, craftwise):
    campaign.shops.close("docks")
    assert not api.plan(campaign.bench(), {"Rope": 1}).works
    with pytest.raises(Refused, match="no shop is open"):
        campaign.shops.trade("Rope")
    campaign.shops.open("Docks")
    assert craftwise("plan", "Rope", "--apply").code == 0
    assert left(campaign) == [1]


def test_a_shop_is_restocked_only_on_request(campaign):
    campaign.shops.trade("Rope")
    with pytest.raises(Refused, match="--replace"):
        campaign.shops.add(source(DOCKS, "docks.txt"))
    campaign.shops.add(source(DOCKS, "docks.txt"), replace=True)
    assert left(campaign) == [2]
    with pytest.raises(BadInput, match='did you mean "Docks"'):
        campaign.shops.remove("Dcoks")


def test_a_stale_trade_spends_nothing(campaign):
    shown = campaign.shops.trade("gp x3", preview=True)
    campaign.stock.remove("Pine")
    with pytest.raises(Refused, match="Nothing was spent"):
        campaign.shops.trade(Trade(get="gp x3", seen=shown.seen))
    assert held(campaign) == {"gp": 20, "Oak": 4, "Pine": 1}


def test_a_trade_that_names_a_secret_waits_until_it_is_revealed(campaign, craftwise):
    campaign.book.hide("Rope")
    campaign.shops.trade("Nail")
    assert "Rope" not in craftwise("shop", "--json").out
    assert "Rope" in craftwise("shop", "--gm").out


def test_the_page_trades_just_what_it_showed(campaign):
    client = create_app(campaign).test_client()
    link = next(each for each in Page(client, "/shops").links if "Rope" in each)
    page = Page(client, link + "&times=2")
    assert "-10" in page.text
    page.send("/shops/trade", back="/shops")
    assert (held(campaign)["Rope"], left(campaign)) == (2, [0])
    assert "sold out" in Page(client, "/shops").text


def test_the_sample_never_overwrites_an_edited_file(craftwise):
    book = Path(craftwise("sample", "--json").json["book"])
    book.write_text("Mine []", encoding="utf-8")
    assert craftwise("sample").code == 1
    assert book.read_text(encoding="utf-8") == "Mine []"
