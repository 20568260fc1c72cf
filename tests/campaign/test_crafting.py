from datetime import timedelta

import pytest

from craftwise.api import portents
from craftwise.campaign.answers import AlreadyDone, OutOfDate
from craftwise.errors import BadInput, Refused
from tests.campaign.parties import ONE_SHOVEL, TWO_BAGS, bags, saved, started

SHORT = "Oak Rod\nIron Ingot x2"
"""Makes a Shovel only with a portent's help."""


def test_a_failed_craft_spends_nothing_and_is_finished_later(craftwise):
    campaign = started(SHORT)
    failed = craftwise("craft", "shovel", "--roll", "2,5,2", "--json")
    assert (failed.code, failed.json["made"], failed.json["dice"]) == (0, False, [2, 2, 5])
    assert bags(campaign) == {"Iron Ingot": 2, "Oak Rod": 1}
    assert craftwise("odds", "Shovel", "--json").json["odds"] == 0
    assert craftwise("solve", "Shovel", "--json").json["saved"] == [2, 2, 5]
    assert "does not work" in craftwise("portents").out

    craftwise("stock", "add", "Iron Plate")
    assert craftwise("portents", "--json").json["portents"][0]["works"]
    assert craftwise("odds", "Shovel", "--json").json["odds"] == 1
    made = craftwise("craft", "Shovel", "--json").json
    assert (made["made"], made["dice"]) == (True, [2, 2, 5])
    assert (bags(campaign), saved(campaign)) == ({"Iron Ingot": 1, "Shovel": 1}, [])


def test_a_saved_portent_refuses_other_dice_and_ignores_rituals(craftwise):
    campaign = started(SHORT)
    campaign.crafting.craft("Shovel", (2, 2, 5))
    assert craftwise("craft", "Shovel", "--roll", "4,5,6").code == 1
    again = campaign.crafting.craft("Shovel", incense=True, full_moon=True)
    assert again.dice == (2, 2, 5)
    assert "does nothing" in again.notes[0]


def test_a_portent_is_one_crafters(craftwise):
    campaign = started(TWO_BAGS)
    campaign.portents.roll("Shovel", (2, 2, 5), crafter="ash")
    assert (campaign.bench("Ash").saved, campaign.bench("Bo").saved) == ({"Shovel": (2, 2, 5)}, {})
    assert "--crafter" in craftwise("can").err
    assert craftwise("craft", "Shovel").code == 2


def test_one_undo_takes_back_a_craft_and_its_typed_dice():
    campaign = started(ONE_SHOVEL)
    before = bags(campaign)
    for confirm in (None, lambda _: True):
        campaign.crafting.craft("Shovel", (1, 2, 2), confirm=confirm)
        campaign.journal.undo()
        assert (bags(campaign), saved(campaign), campaign.journal.log().next_undo) == (before, [], None)


def test_undone_crafts_of_one_formula_come_back_in_their_order():
    campaign = started("Oak Rod x3\nIron Ingot x3\nIron Plate x3", seed=1)
    first = [campaign.crafting.craft("Shovel").dice for _ in range(3)]
    for _ in first:
        campaign.journal.undo()
    assert saved(campaign) == [("Shovel", dice) for dice in first]
    assert [campaign.crafting.craft("Shovel").dice for _ in first] == first


def test_saying_no_keeps_the_dice(craftwise, at_a_terminal):
    campaign = started(ONE_SHOVEL)
    at_a_terminal("n\n")
    assert "Nothing was spent" in craftwise("craft", "Shovel").out
    ((_, dice),) = saved(campaign)
    campaign.journal.undo()
    at_a_terminal("y\n")
    craftwise("craft", "Shovel")
    assert campaign.journal.log().entries[-1].dice == (dice,)
    assert bags(campaign)["Shovel"] == 1


def test_the_dice_are_saved_before_the_question_and_no_lock_is_held():
    campaign = started(ONE_SHOVEL)

    def walk_off(answer):
        assert saved(campaign) == [("Shovel", answer.dice)]
        campaign.loot.add("Ruby")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        campaign.crafting.craft("Shovel", confirm=walk_off)
    assert len(saved(campaign)) == 1


def test_asking_for_a_category_is_no_way_to_fish():
    campaign = started(ONE_SHOVEL, seed=4)
    with pytest.raises(Refused, match="is saved, and allows"):
        campaign.crafting.craft("Shovel", category="Thirteen")
    assert saved(campaign) == [("Shovel", (1, 2, 3))]


@pytest.mark.parametrize("slip", [{"category": "Fourteen"}, {"exactly": ["Rubby"]}, {"protect": ["Rubby"]}])
def test_a_slip_of_the_pen_rolls_no_dice(slip):
    campaign = started(ONE_SHOVEL)
    with pytest.raises(BadInput):
        campaign.crafting.craft("Shovel", **slip)
    assert saved(campaign) == []


def test_naming_or_unnaming_a_crafter_frees_nobody_from_a_portent():
    campaign = started(SHORT)
    ring = campaign.portents.roll("Ruby Ring").portent.dice
    campaign.crafters.add("Ash")
    assert campaign.bench().saved == {"Ruby Ring": ring}
    shovel = campaign.portents.roll("Shovel").portent.dice
    campaign.journal.undo()
    campaign.journal.undo()
    assert campaign.bench().crafter is None
    assert campaign.bench().saved == {"Ruby Ring": ring, "Shovel": shovel}


def test_the_gm_clears_a_portent_on_the_record(craftwise):
    campaign = started(SHORT)
    dice = campaign.portents.roll("Shovel").portent.dice
    craftwise("portents", "--clear", "shovel")
    assert saved(campaign) == []
    assert f"cleared the party's portent for Shovel, {' '.join(map(str, dice))}" in craftwise("log").out


def test_own_pieces_are_used_if_the_referee_accepts_them(craftwise):
    campaign = started("Oak Rod\nIron Ingot x3\nIron Plate x2")
    refused = craftwise("craft", "Shovel", "--roll", "2,2,5", "--use", "Oak Rod", "--use", "Iron Ingot")
    assert (refused.code, "2 Metal short" in refused.err) == (1, True)
    assert saved(campaign) == [("Shovel", (2, 2, 5))]
    craftwise("craft", "Shovel", "--use", "Oak Rod", "--use", "Iron Plate x2")
    assert bags(campaign) == {"Iron Ingot": 3, "Shovel": 1}


def test_a_stale_page_spends_only_what_it_showed():
    campaign = started("Oak Rod x2\nIron Ingot\nIron Plate x3")
    shown = {"exactly": {"Oak Rod": 1, "Iron Ingot": 1, "Iron Plate": 1}}
    shown["portent"] = campaign.portents.roll("Shovel", (2, 2, 5)).portent.id
    campaign.stock.remove("Iron Ingot")
    with pytest.raises(OutOfDate, match="short of Iron Ingot"):
        campaign.crafting.craft("Shovel", **shown)
    campaign.loot.add("Iron Ingot x2")
    assert campaign.crafting.craft("Shovel", **shown).made
    with pytest.raises(OutOfDate, match="has been used"):
        campaign.crafting.craft("Shovel", **shown)


def test_pieces_taken_while_the_player_thinks_are_not_swapped_for_others():
    campaign = started("Oak Rod\nIron Ingot\nIron Plate x2")
    with pytest.raises(OutOfDate):
        campaign.crafting.craft("Shovel", (2, 2, 5), confirm=lambda _: campaign.stock.remove("Iron Ingot"))
    assert bags(campaign) == {"Iron Plate": 2, "Oak Rod": 1}


def test_a_double_tap_crafts_once():
    campaign = started("Oak Rod x2\nIron Ingot x2\nIron Plate x2")
    first = campaign.crafting.craft("Shovel", token="tap")
    with pytest.raises(AlreadyDone) as second:
        campaign.crafting.craft("Shovel", token="tap")
    assert second.value.entry == first.entry
    with pytest.raises(AlreadyDone):
        campaign.journal.undo(token="tap")
    assert (bags(campaign)["Shovel"], saved(campaign)) == (1, [])


def test_incense_saves_four_dice():
    campaign = started()
    assert len(campaign.crafting.craft("Ruby Ring", incense=True).dice) == 4
    with pytest.raises(BadInput, match="four dice"):
        campaign.crafting.craft("Shovel", (1, 2, 3), incense=True)


def test_each_die_is_rerolled_once_and_only_under_a_full_moon():
    campaign = started(SHORT)
    campaign.portents.roll("Ruby Ring", (2, 2, 5))
    with pytest.raises(Refused, match="only a fresh portent"):
        campaign.portents.reroll("Ruby Ring", "2")
    seen = campaign.portents.roll("Shovel", (2, 2, 5), full_moon=True).entry.id
    assert campaign.portents.reroll("Shovel", "5=2").portent.rerollable == (2, 2)
    with pytest.raises(OutOfDate):
        campaign.portents.reroll("Shovel", "2", seen=seen)
    assert campaign.portents.reroll("Shovel", "2=3").portent.dice == (2, 2, 3)
    with pytest.raises(Refused, match="once at most"):
        campaign.portents.reroll("Shovel", "3")


def test_under_the_house_rule_there_is_one_reroll_of_any_dice():
    campaign = started(SHORT, house_rules={"reroll_together": True})
    campaign.portents.roll("Shovel", (2, 2, 5), full_moon=True)
    after = campaign.portents.reroll("Shovel", "2,5=1,1").portent
    assert (after.dice, after.rerollable) == ((1, 1, 2), ())


def test_rerolls_cannot_be_put_by(monkeypatch):
    campaign = started(ONE_SHOVEL)
    campaign.portents.roll("Shovel", full_moon=True)
    campaign.crafting.craft("Shovel")
    campaign.journal.undo()
    assert campaign.portents.queue("Shovel")[0].rerollable == ()
    campaign.crafting.craft("Ruby Ring", full_moon=True)
    campaign.journal.undo()
    assert campaign.portents.queue("Ruby Ring")[0].rerollable == ()
    campaign.portents.clear("Ruby Ring")
    monkeypatch.setattr(portents, "MOON_LASTS", timedelta(0))
    assert campaign.portents.roll("Ruby Ring", full_moon=True).portent.rerollable == ()


def test_undo_takes_back_a_typed_reroll_but_nothing_that_came_before_a_rolled_one():
    campaign = started(SHORT)
    campaign.portents.roll("Shovel", (2, 2, 5), full_moon=True)
    campaign.portents.reroll("Shovel", "5=3")
    campaign.journal.undo()
    assert campaign.portents.queue("Shovel")[0].rerollable == (2, 2, 5)
    campaign.portents.reroll("Shovel", "5=1")
    after = campaign.portents.reroll("Shovel", "2").portent
    for _ in range(3):
        campaign.journal.undo()
    assert campaign.portents.queue("Shovel")[0] == after


def test_craftwise_plays_the_moon_with_its_own_dice():
    """With these pieces any die that is left might still save the craft."""
    rerolls = 0
    for seed in range(6):
        campaign = started("Oak Rod\nIron Ingot x3", f"{seed}.craftwise", seed)
        crafted = campaign.crafting.craft("Shovel", full_moon=True)
        assert len(crafted.rolls) <= 4
        if not crafted.made:
            assert len(campaign.portents.queue("Shovel")[0].rerolled) == 3
        rerolls += len(crafted.rolls) - 1
        campaign.journal.undo()
        assert (saved(campaign), campaign.journal.log().next_undo) == ([("Shovel", crafted.dice)], None)
    assert rerolls


def test_the_tables_dice_are_rerolled_at_the_table(craftwise, at_a_terminal):
    campaign = started(SHORT)
    assert "--reroll" in craftwise("craft", "Shovel", "--roll", "2,2,5", "--full-moon").out
    assert craftwise("craft", "Shovel", "--reroll", "5=4", "--json").json["dice"] == [2, 2, 4]
    campaign.loot.add(SHORT)
    at_a_terminal("6\n5\n4\nstop\ny\n")
    ran = craftwise("craft", "Shovel", "--roll", "2,3,5", "--full-moon")
    assert "not one of the choices" in ran.err
    assert (campaign.journal.log().entries[-1].dice, bags(campaign)["Shovel"]) == (((2, 3, 4),), 2)


def test_a_formula_must_be_learnt_where_the_campaign_says_so(craftwise):
    campaign = started(TWO_BAGS, must_learn=True)
    assert craftwise("craft", "Shovel", "--crafter", "Ash").code == 1
    assert saved(campaign) == []
    craftwise("learn", "shovel", "--crafter", "Ash")
    assert craftwise("craft", "Shovel", "--crafter", "Bo").code == 1
    assert craftwise("craft", "Shovel", "--crafter", "Ash", "--json").json["made"]


def test_learning_takes_nothing_away_from_those_who_know_the_whole_book():
    campaign = started()
    assert campaign.crafters.learn(["Shovel"]).entry is None
    assert set(campaign.bench().formulas) == {"Shovel", "Ruby Ring"}


def test_a_feat_counts_for_its_crafter(craftwise):
    campaign = started(SHORT, crafters=["Ash", "Bo"])
    craftwise("crafter", "feat", "+1 metal", "--crafter", "Ash")
    assert not campaign.crafting.craft("Shovel", (2, 2, 5), crafter="Bo").made
    assert campaign.crafting.craft("Shovel", (2, 2, 5), crafter="Ash").made
    assert craftwise("crafter", "feat", "+2 Metal", "--remove", "--crafter", "Ash").code == 1
    assert craftwise("crafter", "list", "--json").json["crafters"][0]["feats"] == ["+1 Metal"]


def test_a_reroll_is_not_spent_on_a_request_that_is_wrong(craftwise):
    campaign = started(ONE_SHOVEL)
    before = campaign.portents.roll("Shovel", (2, 3, 5), full_moon=True).portent
    for slip in (
        ("--category", "Bogus"),
        ("--use", "Rubby"),
        ("--protect", "Rubby"),
        ("--house-rule", "x=1"),
    ):
        assert craftwise("craft", "Shovel", "--reroll", "2=6", *slip).code == 2
    assert craftwise("craft", "Shovel", "--reroll", "2,3,5=6,6,6", "--category", "Twos").code == 2
    assert campaign.portents.queue("Shovel") == (before,)


def test_a_full_moon_is_played_for_the_category_that_is_asked_for():
    """Seed 4 rolls 1 2 3."""
    campaign = started(ONE_SHOVEL, seed=4)
    crafted = campaign.crafting.craft("Shovel", full_moon=True, category="Twos")
    assert (crafted.made, crafted.solution.category, 2 in crafted.dice) == (True, "Twos", True)


def test_several_are_crafted_each_under_its_own_dice_and_undone_together(craftwise):
    campaign = started("Oak Rod x3\nIron Ingot x3\nIron Plate x3")
    before = bags(campaign)
    assert craftwise("craft", "Shovel x2", "--roll", "4,5,6").code == 2
    made = craftwise("craft", "Shovel x3", "--seed", "1", "--json").json
    assert (made["made"], made["count"], len(made["crafts"]), bags(campaign)["Shovel"]) == (True, 3, 3, 3)
    assert {"item": "Shovel", "owner": None, "soulbound": False, "before": 0, "after": 3} in made["changes"]
    craftwise("undo")
    assert (bags(campaign), len(saved(campaign))) == (before, 3)


def test_crafting_several_stops_at_the_first_failure(craftwise):
    campaign = started("Ruby\nIron Plate x2")
    campaign.portents.roll("Ruby Ring", (2, 2, 5))
    assert "That makes only Ruby Ring." in craftwise("craft", "Ruby Ring", "3").out
    assert (bags(campaign), len(saved(campaign))) == ({"Iron Plate": 1, "Ruby Ring": 1}, 1)


def test_roll_saves_a_portent_and_spends_nothing(craftwise):
    campaign = started(ONE_SHOVEL)
    before = bags(campaign)
    assert "it works under" in craftwise("roll", "shovel", "--seed", "4").out
    assert "saved for Shovel already" in craftwise("roll", "Shovel").out
    assert (bags(campaign), saved(campaign)) == (before, [("Shovel", (1, 2, 3))])
    assert campaign.journal.log().next_undo is None


def with_incense(stock, **options):
    campaign = started(stock, **options)
    campaign.book.add("Heartwood Incense [1 Wood]")
    return campaign


def test_incense_is_burnt_as_the_dice_are_saved_and_is_refused_if_none_is_held():
    campaign = with_incense("name,count,owner\nHeartwood Incense,1,Bo", crafters=["Ash"])
    rolled = campaign.portents.roll("Shovel", crafter="Ash", incense=True)
    assert ("from Bo's bag" in rolled.entry.text, bags(campaign)) == (True, {})
    for typed in ({"incense": True}, {"dice": (1, 2, 3, 4)}):
        with pytest.raises(Refused, match="burns one Heartwood Incense"):
            campaign.crafting.craft("Ruby Ring", crafter="Ash", **typed)
    assert len(saved(campaign)) == 1


@pytest.mark.parametrize(("dice", "left"), [(None, 1), ((1, 2, 2, 5), 2)])
def test_undo_gives_incense_back_only_with_its_dice(dice, left):
    campaign = with_incense(ONE_SHOVEL + "\nHeartwood Incense x2")
    campaign.crafting.craft("Shovel", dice, incense=True, protect="Heartwood Incense")
    campaign.journal.undo()
    assert (bags(campaign)["Heartwood Incense"], len(saved(campaign))) == (left, 2 - left)


def test_incense_is_free_if_the_house_rule_is_blank():
    campaign = with_incense("", house_rules={"incense_item": ""})
    assert len(campaign.portents.roll("Shovel", incense=True).portent.dice) == 4


def test_a_portent_says_why_it_waits(craftwise):
    campaign = started(ONE_SHOVEL)
    campaign.portents.roll("Shovel", (2, 2, 5))
    campaign.book.retire("Shovel")
    assert "waits, as its formula is retired" in craftwise("portents").out


def test_what_everyone_learnt_can_be_unlearnt_by_one(craftwise):
    campaign = started(TWO_BAGS, must_learn=True)
    craftwise("learn", "Shovel", "--everyone")
    craftwise("unlearn", "shovel", "--crafter", "Ash")
    assert [each.formulas for each in campaign.crafters.list().crafters] == [(), ("Shovel",)]
    craftwise("unlearn", "Shovel", "--everyone")
    assert "does not know" in craftwise("unlearn", "Shovel", "--crafter", "Bo").out


def test_a_plain_capacity_feat_is_kept_and_counts():
    campaign = started("Oak Rod\nIron Ingot x3")
    assert not campaign.crafting.craft("Shovel", (2, 2, 5)).made
    campaign.crafters.feat("+1 Capacity")
    assert campaign.crafting.craft("Shovel").made
    assert campaign.crafters.feat("+1 capacity", remove=True).entry.details == ("Feats now: none",)
