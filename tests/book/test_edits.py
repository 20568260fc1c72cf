from pathlib import Path

import pytest

from craftwise.campaign.answers import OutOfDate
from craftwise.errors import BadInput, Refused
from tests.book.tables import BOOK, book, table
from tests.campaign.parties import bags, saved, source

EDITS = {
    "add": ("Lure: [2 Water], Capacity 1, Core Kelp",),
    "set": ("Kelp [3 Water], note: slimy",),
    "rename": ("Kelp", "Seaweed"),
    "retire": ("Net",),
    "hide": ("Rope",),
}


@pytest.mark.parametrize("edit", EDITS)
def test_each_edit_is_one_action_and_its_preview_is_none(edit):
    campaign = table()
    before, position = (book(campaign), bags(campaign)), campaign.journal.position()
    preview = getattr(campaign.book, edit)(*EDITS[edit], preview=True)
    assert (preview.entry, (book(campaign), bags(campaign))) == (None, before)
    done = getattr(campaign.book, edit)(*EDITS[edit], shown=preview.digest)
    assert (done.details, done.entry.id) == (preview.details, position + 1)
    assert book(campaign) != before[0]
    campaign.journal.undo()
    assert (book(campaign), bags(campaign)) == before


def test_add_replaces_nothing():
    campaign = table()
    campaign.book.add(["kelp: [1 Wood], Capacity 1", "Kelp breaks into: Flax x2", "2 Oak Rod -> Rope"])
    kelp = book(campaign).items["Kelp"]
    assert (kelp.values[4], kelp.formula.capacity, kelp.parts[0].count) == (2, 1, 2)
    assert [each.takes for each in book(campaign).makers["Rope"]] == [{"Fibre": 2}, {"Oak Rod": 2}]
    for line in ("Kelp [1 Fire]", "Net: [1 Wood], Capacity 1", "Fibre is any of: Flax"):
        with pytest.raises(Refused, match="book set"):
            campaign.book.add(line)
    assert campaign.book.add("Kelp [2 Water]").entry is None


def test_set_replaces_like_with_like():
    campaign = table()
    campaign.book.set(["Net: [1 Wood], Capacity 1", "Oak Rod x3 -> Rope"])
    now = book(campaign)
    assert (now.formulas["Net"].core, now.parts["Net"]) == (None, ["Kelp", "Oak Rod"])
    assert [each.takes for each in now.makers["Rope"]] == [{"Oak Rod": 3}]
    with pytest.raises(BadInput, match='did you mean "Kelp"'):
        campaign.book.set("Klep [1 Fire]")


def test_set_instead_of_an_item_leaves_only_its_lines():
    campaign = table()
    was = campaign.book.page("Net").lines
    campaign.book.set("Net [1 Wood]", instead_of="Net", was=was)
    assert (book(campaign).formulas, book(campaign).parts) == ({}, {})
    with pytest.raises(OutOfDate):
        campaign.book.set("Net [2 Wood]", instead_of="Net", was=was)
    campaign.book.set(instead_of=["Net", "Rope"])
    assert not {"Net", "Rope"} & book(campaign).items.keys()


def test_a_group_may_be_defined_after_the_recipe_that_takes_it():
    campaign = table()
    campaign.book.add("Stick x2 -> Torch")
    campaign.book.add("Stick is any of: Oak Rod, Twig")
    assert (book(campaign).members("Stick"), book(campaign).find("Stick")) == (("Oak Rod", "Twig"), None)


def test_an_edit_that_would_break_the_book_changes_nothing():
    campaign = table()
    before = book(campaign)
    for line in ("Kelp breaks into: Net", "Twine is any of: Twine", "Kelp -> Fibre", "Kelp", " "):
        with pytest.raises(BadInput) as error:
            campaign.book.add(line)
        assert (error.value.path[0], book(campaign)) == ("lines", before)


def test_a_slip_in_a_core_is_pointed_out():
    assert 'did you mean "Kelp"' in table().book.add("Lure: [1 Wood], Capacity 2, Core Kelpp").notes[0]


def test_a_rename_carries_everything():
    campaign = table(must_learn=True, house_rules={"incense_item": "Kelp"})
    campaign.crafters.learn(["Net"], crafter="Ash")
    campaign.portents.roll("Net", (1, 2, 2), crafter="Ash")
    campaign.stock.set("Kelp", keep=1, owner="Bo")
    for old, new in (("kelp", "Seaweed"), ("Net", "Trawl"), ("Fibre", "Twine"), ("Knife", "Dirk")):
        campaign.book.rename(old, new)
    bench = campaign.bench("Ash")
    assert bags(campaign) == {"Oak Rod, Ash": 2, "Seaweed, Ash": 3, "Dirk, Bo": 1, "Seaweed, Bo": 1}
    assert (bench.usable["Seaweed"], bench.book.items["Seaweed"].values[4]) == (3, 2)
    assert (bench.known, dict(bench.saved)) == ({"Trawl"}, {"Trawl": (1, 2, 2)})
    assert (bench.formulas["Trawl"].core, bench.book.parts["Trawl"]) == ("Seaweed", ["Oak Rod", "Seaweed"])
    assert (bench.book.recipes[0].mentions, bench.book.members("Twine")) == (
        ["Rope", "Twine", "Dirk"],
        ("Flax", "Seaweed"),
    )
    assert bench.house_rules.incense_item == "Seaweed"


def test_a_rename_carries_the_shops_trades():
    campaign = table()
    campaign.shops.add(source("Kelp x2 -> Pearl, at most 1", "quay.txt"))
    campaign.book.rename("Kelp", "Seaweed")
    campaign.book.rename("Pearl", "Bead")
    (trade,) = campaign.bench().shops[0].trades
    assert (trade.takes, trade.gives, trade.limit) == ({"Seaweed": 2}, {"Bead": 1}, 1)


def test_a_rename_merges_only_a_name_that_nothing_defines():
    campaign = table()
    campaign.loot.add("Oka Rood x2", owner="Ash")
    with pytest.raises(Refused, match="has Oak Rod already"):
        campaign.book.rename("Kelp", "oak rod")
    campaign.book.rename("Oka Rood", "oak rod")
    assert (bags(campaign)["Oak Rod, Ash"], book(campaign).items["Oak Rod"].values[0]) == (4, 1)


def test_a_rename_mends_what_a_new_book_stranded():
    campaign = table()
    campaign.portents.roll("Net", (1, 2, 2), crafter="Ash")
    campaign.settings.update(source(BOOK.replace("Kelp", "Seaweed").replace("Net", "Trawl")))
    campaign.book.rename("Kelp", "Seaweed")
    campaign.book.rename("Net", "Trawl")
    assert campaign.crafting.craft("Trawl", crafter="Ash").dice == (1, 2, 2)


def test_undoing_a_rename_takes_the_rolled_dice_along():
    campaign = table()
    renamed = campaign.book.rename("Net", "Trawl").entry
    dice = campaign.portents.roll("Trawl", crafter="Ash").portent.dice
    campaign.journal.undo(renamed.id)
    assert saved(campaign) == [("Net", dice)]
    campaign.journal.redo()
    assert saved(campaign) == [("Trawl", dice)]


def test_what_is_retired_is_not_made_but_its_pieces_and_portent_stay(craftwise):
    campaign = table()
    campaign.loot.add("Net", owner="Bo")
    campaign.portents.roll("Net", (1, 2, 2), crafter="Ash")
    assert "which is retired. It stays saved" in craftwise("book", "retire", "Net", "Rope").out
    assert craftwise("can", "--json").json["formulas"] == []
    assert "retired" in craftwise("craft", "Net", "--crafter", "Ash").err
    assert "retired" in craftwise("portents").out
    assert bags(campaign)["Net, Bo"] == 1
    craftwise("book", "restore", "Net")
    assert campaign.crafting.craft("Net", crafter="Ash").made


def test_the_gm_sees_what_the_party_could_then_make():
    edited = table().book.set("Kelp [1 Fire]", preview=True, outlook=True)
    assert [(each.item, each.odds_before, each.odds < 0.5) for each in edited.outlook] == [("Net", 1, True)]


def test_an_items_page_says_what_makes_it_what_it_goes_into_and_who_holds_it(craftwise):
    table()
    page = craftwise("book", "show", "kel", "--json").json
    assert [(each["item"], each["role"]) for each in page["goes_into"]] == [
        ("Net", "core"),
        ("Rope", "ingredient"),
    ]
    assert ([each["count"] for each in page["holders"]], page["part_of"]) == ([3, 1], {"Net": 1})
    assert "Fibre ×2 → Rope, Tool Knife" in craftwise("book", "show", "Rope").out
    assert "Net: [1 Wood, 2 Water], Capacity 3, Core Kelp" in craftwise("book").out


def test_the_books_values_beat_loots():
    campaign = table()
    campaign.loot.add(["Gem [3 Earth]", "Opal [2 Earth]"])
    assert "Gem: elements 3 Earth → none." in campaign.settings.update(source(BOOK + "Gem []")).details
    campaign.book.set("Opal [1 Fire]")
    assert "passed over" in campaign.loot.add("Gem [4 Earth]").notes[0]
    assert [book(campaign).items[name].values for name in ("Gem", "Opal")] == [(0,) * 5, (0, 1, 0, 0, 0)]


def test_loot_may_give_elements_to_an_item_that_only_has_a_formula():
    campaign = table()
    campaign.loot.add("Net [1 Wood]")
    assert book(campaign).items["Net"].values[0] == 1


def test_on_a_terminal_a_new_book_is_shown_and_asked_about_first(craftwise, monkeypatch):
    campaign = table()
    campaign.portents.roll("Net", (1, 2, 2), crafter="Ash")
    Path("extra.txt").write_text("Pearl [3 Water]", encoding="utf-8")
    answers = [False, True]
    monkeypatch.setattr("craftwise.cli.terminal.someone_is_typing", lambda: True)
    monkeypatch.setattr("typer.confirm", lambda *_, **__: answers.pop(0))
    declined = craftwise("update", "--book", "extra.txt")
    for line in ("Gone: Net.", "holds 4 of Kelp, which has no elements", "portent is saved for Net"):
        assert line in declined.err
    assert "Net" in book(campaign).formulas
    craftwise("update", "--book", "extra.txt")
    assert not book(campaign).formulas


def test_a_new_book_that_would_now_do_more_than_was_shown_is_refused():
    campaign = table()
    shown = campaign.settings.update(source(BOOK + "Tin [1 Metal]"), preview=True)
    campaign.book.add("Pearl [3 Water]")
    with pytest.raises(OutOfDate):
        campaign.settings.update(source(BOOK + "Tin [1 Metal]"), shown=shown.digest)
    assert "Pearl" in book(campaign).items
