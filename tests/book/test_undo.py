import sqlite3
from contextlib import closing
from datetime import date

import pytest

from craftwise.errors import BadInput, Refused
from tests.book.tables import book, table
from tests.campaign.parties import bags, saved, source


def texts(log):
    return [entry.text for entry in log.entries]


def test_an_earlier_action_is_taken_back_and_later_ones_on_the_same_piece_stay(craftwise):
    campaign = table(stock="")
    first, second = (campaign.loot.add(each).entry.id for each in ("Kelp x30", "Kelp x3"))
    campaign.stock.remove("Kelp")
    assert craftwise("undo", first).code == 1
    assert craftwise("undo", "--earlier", first).code == 0
    assert bags(campaign) == {"Kelp": 2}
    campaign.journal.undo()
    campaign.journal.undo(second)
    assert bags(campaign) == {}


def test_pieces_that_a_later_craft_could_have_done_without_are_taken_back():
    campaign = table()
    slip = campaign.loot.add("Kelp x30", owner="Ash").entry.id
    campaign.crafting.craft("Net", (2, 2, 3), crafter="Ash")
    campaign.journal.undo(earlier=slip)
    assert bags(campaign)["Kelp, Ash"] == 2


def test_a_feat_or_a_value_is_taken_back_unless_it_was_crafted_with():
    campaign = table()
    edits = [
        campaign.crafters.feat(["+1 Wood"], crafter="Bo").entry.id,
        campaign.book.set("Kelp [9 Water]").entry.id,
    ]
    campaign.stock.give("Kelp", "Bo", giver="Ash")
    campaign.crafting.craft("Net", (1, 1, 2), crafter="Bo")
    for each in edits:
        with pytest.raises(Refused, match="Bo made Net"):
            campaign.journal.undo(earlier=each)
    campaign.journal.undo()
    for each in edits:
        campaign.journal.undo(earlier=each)
    assert (book(campaign).items["Kelp"].values[4], bags(campaign)["Kelp, Bo"]) == (2, 2)


def test_two_earlier_actions_cannot_both_go_if_a_later_one_needed_either():
    campaign = table(stock="")
    first, second = (campaign.loot.add("Kelp x3").entry.id for _ in range(2))
    spent = campaign.stock.remove("Kelp x2").entry.id
    campaign.loot.add("Kelp x9")
    campaign.journal.undo(earlier=first)
    with pytest.raises(Refused, match=f"#{spent}: Removed"):
        campaign.journal.undo(earlier=second)


# Each has an action, and then another that stands on it.
DEPENDENT = {
    "pieces that were spent": (
        lambda c: c.loot.add("Iron Plate", owner="Ash"),
        lambda c: c.stock.give("Iron Plate", "Bo"),
    ),
    "a count that was made afresh": (
        lambda c: c.loot.add("Kelp", owner="Ash"),
        lambda c: c.stock.set("Kelp", 9, owner="Ash"),
    ),
    "a piece that a portent kept": (
        lambda c: c.loot.add("Iron Plate", owner="Ash"),
        lambda c: c.crafting.craft("Pan", (3, 4, 6), crafter="Ash"),
    ),
    "a formula that was made": (
        lambda c: c.book.add("Lure: [2 Water], Capacity 1"),
        lambda c: c.crafting.craft("Lure", (1, 1, 2), crafter="Ash"),
    ),
    "a formula that was rolled for": (
        lambda c: c.book.add("Lure: [2 Water], Capacity 1"),
        lambda c: c.portents.roll("Lure", crafter="Ash"),
    ),
    "a material that is held": (lambda c: c.book.add("Tin [1 Metal]"), lambda c: c.loot.add("Tin")),
    "a portent that was used": (
        lambda c: c.portents.roll("Net", (1, 1, 2), crafter="Ash"),
        lambda c: c.crafting.craft("Net", crafter="Ash"),
    ),
    "a crafter who holds something": (lambda c: c.crafters.add("Cy"), lambda c: c.stock.give("Knife", "Cy")),
    "pieces that would come back under an old name": (
        lambda c: c.stock.remove("Knife"),
        lambda c: c.book.rename("Knife", "Dirk"),
    ),
    "pieces that would give a secret away": (
        lambda c: c.stock.remove("Knife"),
        lambda c: c.book.hide("Knife"),
    ),
    "a rule that a roll was made under": (
        lambda c: c.settings.update(house_rules={"lunar_only_445": True}),
        lambda c: c.crafting.craft("Net", (1, 1, 2), crafter="Ash"),
    ),
}


@pytest.mark.parametrize("case", DEPENDENT)
def test_an_action_that_a_later_one_depends_on_stands_and_names_it(case):
    campaign = table()
    campaign.book.add("Pan: [2 Metal], Capacity 1, Core Iron Plate")
    first, second = (act(campaign).entry.id for act in DEPENDENT[case])
    campaign.loot.add("Flax", owner="Bo")
    before = bags(campaign), book(campaign)
    with pytest.raises(Refused, match=f"#{first} stands.* #{second}: "):
        campaign.journal.undo(earlier=first)
    assert (bags(campaign), book(campaign)) == before


def test_an_edit_that_nothing_depends_on_is_taken_back_from_under_play():
    campaign = table()
    edit = campaign.book.add("Tin [1 Metal]").entry.id
    campaign.crafting.craft("Net", (1, 1, 2), crafter="Ash")
    campaign.journal.undo(earlier=edit)
    assert ("Tin" in book(campaign).items, bags(campaign)["Net, Ash"]) == (False, 1)
    for entry, why in ((edit, "undone already"), (1, "nothing to take back"), (99, "no entry #99")):
        with pytest.raises((Refused, BadInput), match=why):
            campaign.journal.undo(earlier=entry)


def test_redo_takes_back_undos_in_turn_until_something_else_is_done(craftwise):
    campaign = table()
    states = [(bags(campaign), book(campaign))]
    for act in (lambda: campaign.book.rename("Kelp", "Weed"), lambda: campaign.stock.give("Knife", "Ash")):
        act()
        states.append((bags(campaign), book(campaign)))
    for command, state in (("undo", 1), ("undo", 0), ("redo", 1), ("redo", 2), ("undo", 1), ("redo", 2)):
        assert craftwise(command).code == 0
        assert (bags(campaign), book(campaign)) == states[state]
    assert texts(campaign.journal.log(1))[0].count("Redid") == 1
    assert craftwise("redo").code == 1
    campaign.journal.undo()
    campaign.loot.add("Flax")
    assert craftwise("redo").code == 1


def test_redoing_a_craft_uses_its_rolled_dice_up_again():
    campaign = table()
    dice = campaign.crafting.craft("Net", crafter="Ash").dice
    made = bags(campaign)
    for _ in range(2):
        campaign.journal.undo()
        assert saved(campaign) == [("Net", dice)]
        campaign.journal.redo()
        assert (saved(campaign), bags(campaign)) == ([], made)


def test_rolled_dice_are_not_offered_for_undo_and_a_bare_undo_stops_at_them():
    campaign = table()
    loot = campaign.loot.add("Flax").entry
    rolled = campaign.portents.roll("Net", crafter="Ash").entry
    assert (rolled.undoable, campaign.journal.log().next_undo.id) == (False, loot.id)
    assert "stands" in campaign.journal.undo().entry.text
    assert bags(campaign)["Flax"] == 1
    campaign.journal.undo()
    assert ("Flax" in bags(campaign), len(saved(campaign))) == (False, 1)


def test_a_player_cannot_undo_or_redo_what_the_gm_did():
    campaign = table()
    assert campaign.book.retire("Net").entry.gm_only
    with pytest.raises(Refused, match="only the GM"):
        campaign.journal.undo(as_player=True)
    campaign.journal.undo()
    with pytest.raises(Refused, match="only the GM"):
        campaign.journal.redo(as_player=True)
    campaign.journal.redo()
    with pytest.raises(Refused, match="only the GM"):
        campaign.journal.undo(as_player=True)


def test_the_journal_is_filtered_by_item_through_renames_and_by_crafter(craftwise):
    campaign = table(stock="", crafters=["Ash", "Bo"])
    campaign.loot.add("Kelp", owner="Ash")
    campaign.loot.add("Kelp Soup [1 Water]", owner="Bo")
    campaign.book.rename("Kelp", "Щавель")
    campaign.stock.give("Щавель", "Bo")

    def entries(*options):
        return [each["id"] for each in craftwise("log", *options, "--json").json["entries"]]

    assert entries("--item", "щавель") == [2, 4, 5]
    assert entries("--crafter", "bo") == [1, 3, 5]
    assert entries("--crafter", "Bo", "--item", "Kelp Soup") == [3]
    assert craftwise("log", "--item", "Щавель", "--last", "1", "--json").json["earlier"] == 2
    assert 'did you mean "Rope"' in craftwise("log", "--item", "Roep").err


def test_the_journal_is_filtered_by_day(craftwise):
    campaign = table()
    campaign.loot.add("Flax")
    with closing(sqlite3.connect(campaign.path)) as db, db:
        db.execute("UPDATE journal SET at = '2020-03-14T12:00:00+00:00' WHERE id = 1")
    assert [each.id for each in campaign.journal.log(since="today").entries] == [2]
    assert [
        each.id for each in campaign.journal.log(since="2020-03-13", until=date(2020, 3, 15)).entries
    ] == [1]
    assert "No entry matches" in craftwise("log", "--until", "2019-01-01").out
    assert "a date is written" in craftwise("log", "--since", "3/4/20").err


def test_undoing_crafts_in_a_row_names_them_all():
    campaign = table(stock="Kelp x3\nOak Rod x3")
    first, _ = campaign.crafting.craft("Net x2").crafts
    assert f"With it goes #{first.id}: {first.text}." in campaign.journal.undo().entry.details


def test_a_file_s_name_does_not_make_a_recount_loot():
    campaign = table(stock="")
    added = campaign.loot.add("Kelp").entry.id
    campaign.loot.bring_in([source("Kelp x5", "bags (add).txt")], "set")
    campaign.journal.undo()
    campaign.journal.redo()
    with pytest.raises(Refused, match="depend on it"):
        campaign.journal.undo(earlier=added)
