from pathlib import Path

import pytest

from craftwise.campaign.answers import OutOfDate
from craftwise.errors import BadInput, Refused
from tests.campaign.parties import BOOK, ONE_SHOVEL, TWO_BAGS, bags, source, started


def with_a_soulbound_shovel():
    campaign = started("name,count,owner\nOak Rod,1,Ash\nIron Ingot,1,Ash\nIron Plate,1,Bo")
    campaign.crafting.craft("Shovel", (4, 4, 5), crafter="Ash", category="Lunar")
    return campaign


def test_the_commands_take_their_options_after_the_subcommand(craftwise):
    Path("book.txt").write_text(BOOK, encoding="utf-8")
    Path("stock.txt").write_text("Oak Rod\nIron Ingot x3", encoding="utf-8")
    at = ("--campaign", "far.db", "--json")
    assert craftwise("new", "--book", "book.txt", "--stock", "stock.txt", *at).code == 0
    craftwise("stock", "add", "Iron Ingot x3", *at)
    assert craftwise("craft", "Shovel", "--roll", "4,5,6", *at).json["made"]
    assert craftwise("undo", *at).code == 0
    listed = craftwise("stock", "list", *at).json["stock"]
    assert [(e["item"], e["count"], e["owner"]) for e in listed] == [
        ("Iron Ingot", 6, None),
        ("Oak Rod", 1, None),
    ]


def test_with_one_crafter_nobody_has_to_say_who(craftwise):
    campaign = started(crafters=["Ash"])
    craftwise("stock", "add", *ONE_SHOVEL.splitlines())
    craftwise("craft", "Shovel", "--roll", "2,2,5")
    assert bags(campaign) == {"Shovel, Ash": 1}
    craftwise("break", "Shovel")
    craftwise("stock", "remove", "Oak Rod")
    assert bags(campaign) == {"Iron Ingot, Ash": 1, "Iron Plate, Ash": 1}


def test_a_crafters_own_pieces_go_first():
    campaign = started("name,count,owner\nOak Rod,1,Ash\nOak Rod,1,Bo\nIron Ingot,1,\nIron Plate,1,Ash")
    campaign.crafting.craft("Shovel", (2, 2, 5), crafter="Bo")
    assert bags(campaign) == {"Oak Rod, Ash": 1, "Shovel, Bo": 1}


def test_an_action_on_several_items_happens_whole_or_not_at_all():
    campaign = started(ONE_SHOVEL)
    with pytest.raises(Refused, match="holds 1 of Iron Ingot, not 2"):
        campaign.stock.remove(["Oak Rod", "Iron Ingot x2"])
    assert bags(campaign)["Oak Rod"] == 1


def test_give_finds_the_giver_or_asks(craftwise):
    campaign = started(TWO_BAGS, crafters=["Cy"])
    craftwise("give", "Iron Ingot x2", "--to", "bo")
    assert (bags(campaign)["Iron Ingot, Ash"], bags(campaign)["Iron Ingot, Bo"]) == (1, 2)
    assert "say whose" in craftwise("give", "Iron Ingot", "--to", "Cy").err
    craftwise("give", "Iron Ingot", "--from", "Ash", "--to", "party")
    assert bags(campaign)["Iron Ingot"] == 1
    assert craftwise("give", "Oak Rod", "--to", "Di").code == 2


def test_a_soulbound_piece_is_never_given_borrowed_or_broken_by_another():
    campaign = with_a_soulbound_shovel()
    for forbidden in (
        lambda: campaign.stock.give("Shovel", "Bo"),
        lambda: campaign.stock.give("Shovel", "party", giver="Ash"),
        lambda: campaign.stock.break_down("Shovel", crafter="Bo"),
        lambda: campaign.stock.break_down("Shovel"),
    ):
        with pytest.raises(Refused, match="Soulbound"):
            forbidden()
    assert not campaign.bench("Bo").usable
    assert campaign.stock.break_down("Shovel", crafter="Ash").entry


def test_the_first_crafter_to_be_named_takes_over_feats_and_soulbound_pieces():
    campaign = started(ONE_SHOVEL)
    campaign.crafters.feat(["+1 Fire"])
    campaign.crafting.craft("Shovel", (4, 4, 5), category="Lunar")
    with pytest.raises(Refused, match="whose"):
        campaign.loot.bring_in([source(TWO_BAGS)], "add")
    campaign.crafters.add("Cy", ["+1 Fire"])
    assert (bags(campaign), campaign.bench().feats.adds) == ({"Shovel, Cy, Soulbound": 1}, (0, 2, 0, 0, 0))


def test_kept_pieces_are_not_broken():
    campaign = started("name,count,keep\nShovel,2,1")
    with pytest.raises(Refused, match="keeps 1"):
        campaign.stock.break_down("Shovel x2")
    campaign.stock.set("shovel", keep=0)
    campaign.stock.break_down("Shovel x2")
    assert bags(campaign) == {"Iron Ingot": 2, "Iron Plate": 2, "Oak Rod": 2}


def test_a_count_is_set_only_if_it_is_still_the_one_shown():
    campaign = started(ONE_SHOVEL)
    campaign.stock.set("Oak Rod", 5, seen=1)
    with pytest.raises(OutOfDate):
        campaign.stock.set("Oak Rod", 2, seen=1)
    with pytest.raises(BadInput):
        campaign.stock.set("Oak Rod", -1)
    campaign.stock.set("Oak Rod", 10**9)
    with pytest.raises(Refused, match="at most"):
        campaign.loot.add("Oak Rod")


def test_loot_can_define_an_item_but_not_revalue_what_is_held():
    campaign = started()
    assert 'did you mean "Iron Ingot"' in campaign.loot.add("Iron Ingt").notes[0]
    campaign.loot.add("Odd Gem [3 Earth]")
    assert not campaign.loot.add("odd gem").notes
    with pytest.raises(Refused, match="other elements"):
        campaign.loot.add("Odd Gem [2 Earth]")
    recount = campaign.loot.bring_in(source("Odd Gem [2 Earth] x2"), "set")
    assert recount.entry.details == ("Odd Gem: elements 3 Earth → 2 Earth.",)
    campaign.journal.undo()
    assert (campaign.bench().book.items["Odd Gem"].values[2], bags(campaign)["Odd Gem"]) == (3, 2)
    with pytest.raises(BadInput, match="two different"):
        campaign.loot.add("Ruby [1 Earth]")


def test_importing_a_sheet_twice_never_doubles_the_stock_unasked(craftwise):
    campaign = started()
    Path("bags.csv").write_text(TWO_BAGS, encoding="utf-8")
    craftwise("stock", "import", "bags.csv")
    once = bags(campaign)
    assert "--add" in craftwise("stock", "import", "bags.csv").err
    assert bags(campaign) == once
    campaign.stock.give("Iron Ingot x3", "Bo")
    assert craftwise("stock", "import", "bags.csv").code == 1
    craftwise("stock", "import", "bags.csv", "--replace")
    assert bags(campaign) == once
    craftwise("stock", "import", "bags.csv", "--add")
    assert bags(campaign) == {slot: 2 * count for slot, count in once.items()}


def test_a_preview_shows_what_the_import_then_does():
    campaign = started(ONE_SHOVEL)
    sheet = [source("Item;Qty;Owner\nOak Rod;4;\nIron Ingot;0;\nRuby;1;Di", "new.csv")]
    untouched = campaign.path.read_bytes()
    preview = campaign.loot.bring_in(sheet, "set", preview=True)
    assert campaign.path.read_bytes() == untouched
    assert (preview.already_held, preview.columns["new.csv"]["count"]) == (("Oak Rod",), "Qty")
    assert campaign.loot.bring_in(sheet, "set").changes == preview.changes
    assert bags(campaign) == {"Iron Plate": 1, "Oak Rod": 4, "Ruby, Di": 1}


@pytest.mark.parametrize("sheet", ["bags.csv", "bags.XLSX"])
def test_an_export_imports_back_the_same(sheet, craftwise):
    campaign = with_a_soulbound_shovel()
    campaign.loot.bring_in([source("name,count,cost,keep,Earth\n=1+1,2,12.5,1,3\n@Token,1,,,\nRuby,1,7,,")])
    craftwise("stock", "export", sheet)
    assert craftwise("stock", "export", sheet).code == 1
    other = started(path="other.craftwise")
    craftwise("stock", "import", sheet, "--campaign", other.path)
    assert other.stock.list() == campaign.stock.list()
    assert {"Shovel, Ash, Soulbound", "=1+1"} < set(bags(other))
    assert craftwise("stock", "import", sheet, "--json").json["entry"] is None


def test_a_crafter_leaves_only_with_an_empty_bag(craftwise):
    started(TWO_BAGS, crafters=["Cy"])
    assert [craftwise("crafter", "remove", name).code for name in ("Ash", "cy", "Cy")] == [1, 0, 2]
    assert [craftwise("crafter", "add", name).code for name in ("ASH", "party", " ", "Cy")] == [1, 2, 2, 0]


def test_a_new_count_with_no_owner_is_for_the_bag_that_holds_the_item():
    campaign = started(TWO_BAGS)
    campaign.loot.bring_in([source("Iron Ingot x5")], "set")
    assert (bags(campaign)["Iron Ingot, Ash"], "Iron Ingot" in bags(campaign)) == (5, False)
    campaign.stock.give("Iron Ingot", "Bo")
    with pytest.raises(BadInput, match="needs an owner"):
        campaign.loot.bring_in([source("Iron Ingot x5")], "set")


def test_an_owner_called_party_is_the_shared_bag():
    campaign = started("name,owner\nRuby,Party\nShovel,Ash")
    assert (bags(campaign), campaign.crafters.names()) == ({"Ruby": 1, "Shovel, Ash": 1}, ["Ash"])


SHOVELS = (
    "name,count,owner,keep,soulbound\nShovel,1,Ash,1,\nShovel,1,Ash,,yes\nShovel,1,Bo,,\nShovel,1,Party,,\n"
)


@pytest.mark.parametrize(
    ("owner", "soulbound", "broken", "parts"),
    [
        ("party", False, "Shovel", "Oak Rod"),
        ("Bo", False, "Shovel, Bo", "Oak Rod, Bo"),
        ("Ash", True, "Shovel, Ash, Soulbound", "Oak Rod, Ash"),
    ],
)
def test_just_the_piece_that_is_named_is_broken(owner, soulbound, broken, parts):
    campaign = started(SHOVELS)
    before = bags(campaign)
    campaign.stock.break_down("Shovel", "Ash", owner, soulbound)
    assert (before.keys() - bags(campaign).keys(), bags(campaign)[parts]) == ({broken}, 1)


def test_anothers_piece_never_stands_in_for_one_that_is_kept(craftwise):
    campaign = started("name,count,owner,keep\nShovel,1,Ash,1\nShovel,1,Bo,")
    assert "Ash's bag holds 1 and keeps 1" in craftwise("break", "Shovel", "--crafter", "Ash").err
    craftwise("break", "Shovel", "--crafter", "Ash", "--from", "Bo")
    assert campaign.journal.log().entries[-1].text == "Ash broke down Shovel from Bo's bag"


def test_replacing_one_bag_leaves_the_others(craftwise):
    campaign = started(TWO_BAGS + "Ruby,1,Party\n")
    Path("ash.csv").write_text("name,count\nRuby,2", encoding="utf-8")
    craftwise("stock", "import", "ash.csv", "--crafter", "Ash", "--replace")
    assert bags(campaign) == {"Ruby": 1, "Ruby, Ash": 2, "Iron Plate, Bo": 1, "Shovel, Bo": 1}


@pytest.mark.parametrize("mode", [None, "set", "replace"])
@pytest.mark.parametrize("sheet", ["bags.csv", "bags.xlsx"])
def test_an_export_that_one_crafter_uploads_changes_nothing(sheet, mode):
    campaign = started(SHOVELS + "Ruby,2,Party,all,\nOak Rod,0,Bo,2,\n")
    campaign.stock.export(sheet)
    assert campaign.loot.bring_in(sheet, mode, owner="Ash").entry is None


def keeps(campaign):
    return {(each.item, each.owner): (each.count, each.keep) for each in campaign.stock.list().stock}


def test_keeping_all_covers_later_pieces_until_a_sheet_says_0(craftwise):
    campaign = started("name,count,keep\nRuby,2,all")
    campaign.loot.add("Ruby x3")
    assert (craftwise("stock", "list", "--json").json["stock"][0]["keep"], campaign.bench().usable) == (
        "all",
        {},
    )
    campaign.loot.bring_in(source("name,count\nRuby,5"), "set")
    assert keeps(campaign) == {("Ruby", None): (5, "all")}
    assert "Keep all → 0" in campaign.loot.bring_in(source("name,count,keep\nRuby,5,0")).details[0]
    assert campaign.bench().usable == {"Ruby": 5}
    assert [craftwise("stock", "set", "Ruby", "--keep", keep).code for keep in ("ALL", "some")] == [0, 2]


@pytest.mark.parametrize(
    ("keep", "given", "ash", "bo"),
    [(2, 1, (2, 2), (1, 0)), (2, 2, (1, 1), (2, 1)), (2, 3, None, (3, 2)), ("all", 3, None, (3, "all"))],
)
def test_kept_pieces_are_given_last_and_stay_kept(keep, given, ash, bo):
    campaign = started(f"name,count,owner,keep\nRuby,3,Ash,{keep}", crafters=["Bo"])
    campaign.stock.give({"Ruby": given}, "Bo")
    assert (keeps(campaign).get(("Ruby", "Ash")), keeps(campaign)["Ruby", "Bo"]) == (ash, bo)


def test_a_keep_with_no_pieces_is_listed_and_keeps_nobody_in_the_party():
    campaign = started("name,count,owner,keep\nRuby,1,Ash,1", crafters=["Bo"])
    campaign.stock.remove("Ruby")
    assert keeps(campaign) == {("Ruby", "Ash"): (0, 1)}
    campaign.crafters.remove("Ash")
    assert keeps(campaign) == {}


def test_the_journal_accounts_for_every_piece(craftwise):
    campaign = started(TWO_BAGS)
    gems = [f"Gem {letter}" for letter in "ABCDEFGHIJKLMNO"]
    assert "Gem H and Gem I" in campaign.loot.add(gems[:9]).entry.text
    campaign.loot.add(gems, "Bo")
    campaign.stock.set("Iron Ingot", 7)
    campaign.crafting.craft("Shovel", (2, 2, 5), crafter="Ash")
    log = " ".join(craftwise("log").out.split())
    for told in ("Gem O +1 (Bo)", "Set Iron Ingot from 3 to 7 in Ash's bag", "Bo lent Iron Plate"):
        assert told in log


@pytest.mark.parametrize(
    ("act", "field"),
    [
        (lambda c: c.stock.give("Oak Rod", "Di"), "to"),
        (lambda c: c.stock.give("Oak Rod x2", "Bo"), "pieces"),
        (lambda c: c.stock.give("Oak", "Bo"), "pieces"),
        (lambda c: c.stock.set("Oak Rod", -1), "count"),
        (lambda c: c.stock.set("Oak Rod", keep="many"), "keep"),
        (lambda c: c.stock.set("Oak Rdo", 1), "item"),
        (lambda c: c.stock.break_down("Shovel", owner="Di"), "owner"),
        (lambda c: c.loot.add("Ruby [3 Erth]"), "lines"),
        (lambda c: c.loot.bring_in("missing.csv"), "files"),
        (lambda c: c.loot.bring_in(source("name,count\nRuby,many", "a.csv"), lines="Ruby"), "files"),
        (lambda c: c.crafters.add("Cy", "+1 Plasma"), "feats"),
        (lambda c: c.crafters.add("ash"), "name"),
        (lambda c: c.crafting.craft("Shovel"), "crafter"),
        (lambda c: c.crafting.craft("Shov", crafter="Ash"), "formula"),
        (lambda c: c.crafting.craft("Shovel", "4,5,66", crafter="Ash"), "dice"),
        (lambda c: c.crafting.craft("Shovel", "4,5,6", crafter="Ash", incense=True), "dice"),
        (lambda c: c.crafting.craft("Shovel", "2,2,5", crafter="Ash", category="Ones"), "category"),
    ],
)
def test_an_error_names_its_field_and_nothing_is_written(act, field):
    campaign = started(TWO_BAGS)
    before = campaign.path.read_bytes()
    with pytest.raises((BadInput, Refused)) as turned_down:
        act(campaign)
    assert turned_down.value.path[0] == field
    assert campaign.path.read_bytes() == before


def test_replacing_one_bag_leaves_the_others_whatever_the_file_says_of_them():
    campaign = started(TWO_BAGS)
    sheet = source("name,count,owner\nOak Rod,4,Ash\nIron Plate,9,Bo", "all.csv")
    done = campaign.loot.bring_in([sheet], "replace", owner="Ash")
    assert bags(campaign) == {"Oak Rod, Ash": 4, "Iron Plate, Bo": 1, "Shovel, Bo": 1}
    assert done.notes == ("Only Ash's bag is replaced: the rows for Bo's bag are passed over.",)
    with pytest.raises(BadInput, match="only empty Bo's bag"):
        campaign.loot.bring_in([source("name,count,owner\nOak Rod,4,Ash", "ash.csv")], "replace", owner="Bo")
