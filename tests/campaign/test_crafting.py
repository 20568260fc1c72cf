import io
from datetime import timedelta

import pytest

from craftwise.alchemy.plans.planner import plan
from craftwise.api import portents
from craftwise.campaign.answers import AlreadyDone, OutOfDate
from craftwise.errors import BadInput, Refused
from tests.campaign.parties import ONE_SHOVEL, TWO_BAGS, bags, saved, started

SHORT = "Oak Rod\nIron Ingot x2"
"""Makes a Shovel only with a portent's help."""


@pytest.fixture
def at_a_terminal(monkeypatch):
    def typing(text):
        monkeypatch.setattr("craftwise.cli.craft.may_ask", lambda yes, as_json: not yes and not as_json)
        monkeypatch.setattr("sys.stdin", io.StringIO(text))

    return typing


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
        campaign.journal.refuse_repeat("tap")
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
    assert campaign.portents.waiting("Shovel").rerollable == ()
    campaign.crafting.craft("Ruby Ring", full_moon=True)
    campaign.journal.undo()
    assert campaign.portents.waiting("Ruby Ring").rerollable == ()
    campaign.portents.clear("Ruby Ring")
    monkeypatch.setattr(portents, "MOON_LASTS", timedelta(0))
    assert campaign.portents.roll("Ruby Ring", full_moon=True).portent.rerollable == ()


def test_undo_takes_back_a_typed_reroll_but_nothing_that_came_before_a_rolled_one():
    campaign = started(SHORT)
    campaign.portents.roll("Shovel", (2, 2, 5), full_moon=True)
    campaign.portents.reroll("Shovel", "5=3")
    campaign.journal.undo()
    assert campaign.portents.waiting("Shovel").rerollable == (2, 2, 5)
    campaign.portents.reroll("Shovel", "5=1")
    after = campaign.portents.reroll("Shovel", "2").portent
    for _ in range(3):
        campaign.journal.undo()
    assert campaign.portents.waiting("Shovel") == after


def test_craftwise_plays_the_moon_with_its_own_dice():
    """With these pieces any die that is left might still save the craft."""
    rerolls = 0
    for seed in range(6):
        campaign = started("Oak Rod\nIron Ingot x3", f"{seed}.craftwise", seed)
        crafted = campaign.crafting.craft("Shovel", full_moon=True)
        assert len(crafted.rolls) <= 4
        if not crafted.made:
            assert len(campaign.portents.waiting("Shovel").rerolled) == 3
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


def test_a_plan_is_one_action_whose_dice_outlast_undo():
    campaign = started("Oak Rod x3\nIron Ingot x3\nIron Plate x3", seed=2)
    before = bags(campaign)
    campaign.portents.roll("Shovel", (3, 4, 6))
    done = campaign.crafting.apply(plan(campaign.bench(), {"Shovel": 3}))
    assert (done.entry.dice[0], len(done.entry.dice)) == ((3, 4, 6), 3)
    assert (bags(campaign)["Shovel"], saved(campaign)) == (3, [])
    after = bags(campaign)
    campaign.journal.undo()
    assert (bags(campaign), saved(campaign)) == (before, [("Shovel", dice) for dice in done.entry.dice])
    assert campaign.crafting.apply(plan(campaign.bench(), {"Shovel": 3})).entry.dice == done.entry.dice
    assert bags(campaign) == after


def test_a_plan_that_the_stock_no_longer_allows_is_refused():
    campaign = started("Oak Rod\nIron Ingot\nIron Plate x2")
    shown = plan(campaign.bench(), {"Shovel": 1})
    campaign.stock.remove("Iron Ingot")
    with pytest.raises(OutOfDate):
        campaign.crafting.apply(shown)
    assert (bags(campaign), saved(campaign)) == ({"Iron Plate": 2, "Oak Rod": 1}, [])


def test_a_plan_gives_the_parts_to_the_owner_of_the_whole():
    campaign = started("name,count,owner\nRuby,1,Ash\nShovel,1,Bo")
    campaign.portents.roll("Ruby Ring", (2, 2, 5), crafter="Ash")
    campaign.crafting.apply(plan(campaign.bench("Ash"), {"Ruby Ring": 1}))
    assert bags(campaign) == {"Iron Ingot, Bo": 1, "Oak Rod, Bo": 1, "Ruby Ring, Ash": 1}
