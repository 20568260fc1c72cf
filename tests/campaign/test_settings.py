from pathlib import Path

import pytest

from craftwise.campaign.answers import OutOfDate
from tests.campaign.parties import BOOK, ONE_SHOVEL, bags, saved, source, started


def test_a_question_uses_the_named_campaign_then_the_variable_then_the_folders(craftwise, monkeypatch):
    def cost(*options):
        return craftwise("solve", "Shovel", "--json", *options).json["cost"]

    assert "sample party" in craftwise("can").err
    for cost_of_rod, path in enumerate(("campaign.craftwise", "variable", "named"), 1):
        started(f"name,cost\nOak Rod,{cost_of_rod}\nIron Ingot,\nIron Plate,", path)
    assert (cost(), craftwise("can").err) == (4, "")
    monkeypatch.setenv("CRAFTWISE_CAMPAIGN", "variable")
    assert (cost(), cost("--campaign", "named")) == (5, 6)
    assert craftwise("can", "--campaign", "missing").code == 2


def test_a_question_may_swap_the_book_or_the_stock(craftwise):
    started(ONE_SHOVEL + "\nOdd Gem [4 Earth]")
    Path("book.txt").write_text("OAK ROD [1 Wood]\nIdol: [1 Wood, 4 Earth], Capacity 2", encoding="utf-8")
    assert craftwise("solve", "Idol", "--book", "book.txt", "--json").json["cost"] == 5
    Path("loot.txt").write_text("Ruby\nIron Plate", encoding="utf-8")
    formulas = craftwise("can", "--stock", "loot.txt", "--json").json["formulas"]
    assert {each["formula"]: each["cost"] for each in formulas} == {"Ruby Ring": 5, "Shovel": None}


def test_new_has_the_starter_book_and_empty_bags(craftwise):
    craftwise("new")
    assert craftwise("stock", "list", "--json").json["stock"] == []
    assert craftwise("update", "--json").json["formulas"] > 10


def test_new_names_both_places_of_a_clash(craftwise):
    Path("book.txt").write_text("Kelp [2 Water]\nRuby [3 Earth]", encoding="utf-8")
    Path("bag.txt").write_text("Ruby [4 Earth]", encoding="utf-8")
    ran = craftwise("new", "--book", "book.txt", "--stock", "bag.txt")
    assert "[3 Earth] in book.txt, row 2, and [4 Earth] in bag.txt, row 1" in ran.err


def test_new_says_which_of_the_stocks_elements_the_book_overrules(craftwise):
    Path("book.txt").write_text("Gem []\nEgg [?]", encoding="utf-8")
    Path("bag.txt").write_text("Gem [2 Fire]\nEgg [1 Fire]", encoding="utf-8")
    assert craftwise("new", "--book", "book.txt", "--stock", "bag.txt", "--json").json["notes"] == [
        "Egg is unidentified, so it has no elements until the GM reveals it.",
        "The book says what elements Gem has, so the loot's are passed over.",
    ]


def test_a_new_book_is_reported_and_loses_nothing():
    campaign = started(ONE_SHOVEL + "\nRuby\nOdd Gem [3 Earth]")
    campaign.portents.roll("Ruby Ring", (1, 2, 2))
    before = campaign.bench()
    book = """
        OAK ROD [2 Wood]
        Iron Ingot [1 Metal]
        Iron Plate [2 Metal]
        Tin [1 Metal]
        Shovel: [1 Wood, 3 Metal], Capacity 4
    """
    assert set(campaign.settings.update([source(book)]).entry.details) == {
        "OAK ROD: elements 1 Wood → 2 Wood.",
        "Shovel: Capacity 3 → 4.",
        "Shovel: parts Iron Ingot x1, Iron Plate x1, Oak Rod x1 → none.",
        "Nothing defines Ruby any more, so it has no elements.",
        "New: Tin [1 Metal].",
        "Gone: Ruby Ring.",
        "Oak Rod is now spelt OAK ROD.",
        "The party holds 1 of Ruby, which has no elements now.",
        "A portent is saved for Ruby Ring, which has no formula now. It stays saved.",
    }
    assert bags(campaign) == dict.fromkeys(("Iron Ingot", "Iron Plate", "OAK ROD", "Odd Gem", "Ruby"), 1)
    assert saved(campaign) == [("Ruby Ring", (1, 2, 2))]
    campaign.journal.undo()
    assert campaign.bench() == before
    assert campaign.settings.update([source(BOOK)]).entry is None


def test_house_rules_go_campaign_then_file_then_option(craftwise):
    def rules(*words):
        return craftwise("wod", "plan", *words, "--json").json["house_rules"]

    started(house_rules={"botch_resets": "false", "lunar_only_445": "true"})
    assert rules("katana") == {"botch_resets": False}
    assert rules("katana", "--house-rule", "botch_resets=true") == {}
    assert craftwise("can", "--json").json["house_rules"] == {"lunar_only_445": True}
    assert "botch_resets: false → true" in craftwise("update", "--house-rule", "botch-resets=true").out
    assert 'did you mean "botch_resets"' in craftwise("update", "--house-rule", "botch_reset=true").err
    assert craftwise("update", "--house-rule", "botch_resets=often").code == 2


def test_the_campaign_holds_the_gms_tables(craftwise):
    def difficulties(*words):
        answer = craftwise("wod", "plan", "katana", *words, "--json").json
        return answer["blueprint"]["difficulty"], answer["crafting"]["difficulty"]

    started()
    charts = Path("charts.toml")
    charts.write_text("[difficulty]\ncrafting = 5\nblueprint = 5", encoding="utf-8")
    assert "wod.difficulty.crafting: 6 → 5" in craftwise("update", "--tables", "wod=charts.toml").out
    charts.write_text("[difficulty]\ncrafting = 4", encoding="utf-8")
    assert (difficulties(), difficulties("--tables", charts)) == ((6, 6), (6, 5))
    charts.write_text("[difficulty]\ncraftng = 4", encoding="utf-8")
    assert "charts.toml" in craftwise("update", "--tables", "wod=charts.toml").err


def test_a_house_rules_name_means_one_thing_in_every_game():
    rules = started().settings.house_rules()
    meanings = {(each.name, each.default, each.description) for each in rules}
    assert len(meanings) == len({each.name for each in rules}) > 10


def test_undo_is_in_the_log_and_refuses_an_entry_that_is_not_the_last(craftwise):
    campaign = started()
    first, second = (campaign.loot.add(each).entry.id for each in ("Ruby", "Oak Rod"))
    with pytest.raises(OutOfDate):
        campaign.journal.undo(first)
    campaign.journal.undo(second)
    log = craftwise("log", "--last", "2").out
    assert "Added Oak Rod to the party's bag (undone)" in log
    assert f"Undid #{second}" in log
    assert "2 earlier entries" in log
    assert [craftwise("undo").code for _ in range(2)] == [0, 1]


def test_loot_and_feats_keep_their_elements_when_the_book_reorders_them():
    campaign = started("Odd Gem [3 Earth]")
    campaign.crafters.feat(["+1 Wood"])
    done = campaign.settings.update([source("Elements: Earth, Metal, Fire, Wood, Water" + BOOK)])
    assert done.entry.details == ("The elements are now Earth, Metal, Fire, Wood, Water.",)
    assert campaign.stock.list().stock[0].elements == {"Earth": 3}
    assert campaign.crafters.list().crafters[0].feats == ("+1 Wood",)


def test_a_campaign_that_is_sent_on_does_not_tell_where_its_files_lay(craftwise):
    folder = Path("private")
    folder.mkdir()
    (folder / "book.txt").write_text(BOOK, encoding="utf-8")
    (folder / "bags.csv").write_text("name,count\nRuby,1", encoding="utf-8")
    craftwise("new", "--book", folder / "book.txt", "--stock", folder / "bags.csv")
    assert craftwise("stock", "import", folder / "bags.csv", "--add").code == 0
    assert b"private" not in Path("campaign.craftwise").read_bytes()
