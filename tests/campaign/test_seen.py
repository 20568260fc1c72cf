"""An action changes just what the player saw, or nothing. What others do elsewhere is no hindrance."""

import pytest

import craftwise
from craftwise.api.under_portent import shown
from craftwise.campaign.answers import OutOfDate
from tests.campaign.parties import bags, saved, source, started

THREE_BAGS = "name,count,owner\nOak Rod,1,Ash\nIron Ingot,1,Ash\nIron Plate,1,Bo\nIron Plate,1,Cy\n"


def look_at_a_shovel(campaign):
    """Gives what pressing Craft does."""
    portent = campaign.portents.roll("Shovel", (2, 2, 5), "Ash").portent
    position, bench = campaign.journal.position(), campaign.bench("Ash")
    answer = craftwise.solve(bench, "Shovel")
    asked = {"exactly": answer.craft.used, "portent": portent.id, "seen": str(shown(bench, answer, position))}
    return lambda: campaign.crafting.craft("Shovel", crafter="Ash", **asked)


def test_a_stale_craft_takes_no_third_players_piece_and_says_who_did_what():
    campaign = started(THREE_BAGS)
    craft = look_at_a_shovel(campaign)
    campaign.loot.add("Ruby", "Cy")
    campaign.stock.remove("Iron Plate", "Bo", by="Bo")
    before = bags(campaign)
    with pytest.raises(
        OutOfDate, match=r"#4 Bo removed Iron Plate from Bo's bag\. Nothing was spent"
    ) as refusal:
        craft()
    assert "Ruby" not in str(refusal.value)
    assert (bags(campaign), saved(campaign)) == (before, [("Shovel", (2, 2, 5))])


def test_a_craft_that_is_short_says_who_took_the_piece():
    campaign = started(THREE_BAGS)
    craft = look_at_a_shovel(campaign)
    campaign.stock.remove("Oak Rod", by="Cy")
    with pytest.raises(
        OutOfDate, match=r"short of Oak Rod.*Cy removed Oak Rod from Ash's bag.*Nothing was spent"
    ):
        craft()


def test_pieces_that_came_later_neither_hinder_a_craft_nor_go_into_it():
    campaign = started(THREE_BAGS)
    craft = look_at_a_shovel(campaign)
    campaign.loot.add("Iron Plate", "Ash")
    campaign.loot.add("Iron Plate", "Bo")
    campaign.stock.remove("Iron Plate", "Cy")
    assert craft().entry.text.endswith("; Bo lent Iron Plate")
    assert bags(campaign) == {"Iron Plate, Ash": 1, "Iron Plate, Bo": 1, "Shovel, Ash": 1}


def test_a_piece_that_has_since_been_kept_is_not_spent():
    campaign = started(THREE_BAGS)
    craft = look_at_a_shovel(campaign)
    campaign.stock.set("Iron Plate", keep=1, owner="Bo")
    with pytest.raises(OutOfDate, match="Keep of Iron Plate"):
        craft()


def test_an_older_form_wipes_nobodys_keep():
    campaign = started("Ruby x2\nOak Rod")
    seen = campaign.journal.position()
    campaign.stock.set("Ruby", keep=1)
    campaign.stock.set("Oak Rod", 3, keep=0, seen=seen)
    with pytest.raises(OutOfDate, match="Keep of Ruby from 0 to 1"):
        campaign.stock.set("Ruby", 3, keep=0, seen=seen)
    campaign.journal.undo()
    campaign.journal.undo()
    assert campaign.stock.set("Ruby", 3, keep=0, seen=seen).entry


def test_steps_of_one_are_never_lost_or_doubled():
    campaign = started("Ruby")
    for tap in "abcdee":
        try:
            campaign.stock.step("Ruby", 1, "party", seen=1, token=tap)
        except craftwise.Refused:
            assert tap == "e"
    assert bags(campaign) == {"Ruby": 6}
    campaign.stock.step("Ruby", -6)
    with pytest.raises(OutOfDate, match="holds 0 of Ruby, not 1"):
        campaign.stock.step("Ruby", -1, "party", seen=1)


@pytest.mark.parametrize("meanwhile", ["reroll", "another portent"])
def test_keeping_dice_that_were_never_shown_is_refused(meanwhile):
    campaign = started()
    seen = campaign.portents.roll("Shovel", (2, 3, 5), full_moon=True).entry.id
    if meanwhile == "reroll":
        campaign.portents.reroll("Shovel", "2=6")
    else:
        campaign.portents.clear("Shovel")
        campaign.portents.roll("Shovel", (2, 3, 5), full_moon=True)
    with pytest.raises(OutOfDate, match="Since then"):
        campaign.portents.stand("Shovel", seen=seen)
    assert campaign.portents.queue("Shovel")[0].rerollable


def test_a_thing_is_not_broken_into_other_parts_than_were_shown():
    campaign = started("Shovel")
    seen = campaign.journal.position()
    campaign.book.set("Shovel breaks into:\n- Ruby")
    with pytest.raises(OutOfDate, match="what Shovel breaks into"):
        campaign.stock.break_down("Shovel", seen=seen)


def test_new_counts_overwrite_nothing_that_came_after_their_preview_but_loot_still_adds():
    campaign = started("Ruby\nOak Rod")
    sheet = source("Ruby x4")
    seen = campaign.loot.bring_in(sheet, "replace", preview=True).seen
    campaign.loot.add("Iron Plate")
    with pytest.raises(OutOfDate, match="Added Iron Plate"):
        campaign.loot.bring_in(sheet, "replace", seen=seen)
    campaign.loot.bring_in(sheet, "set", seen=seen)
    campaign.loot.bring_in(sheet, "add", seen=seen)
    assert bags(campaign) == {"Iron Plate": 1, "Oak Rod": 1, "Ruby": 8}


def test_an_item_that_was_renamed_meanwhile_is_explained():
    campaign = started("Ruby")
    seen = campaign.journal.position()
    campaign.book.rename("Ruby", "Garnet")
    with pytest.raises(OutOfDate, match="Garnet"):
        campaign.stock.remove("Ruby", seen=seen)
