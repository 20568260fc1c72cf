"""Plans carried out in a campaign: at once, or step by step."""

import shutil
from pathlib import Path

import pytest

import craftwise
from craftwise.api.campaign import Campaign
from craftwise.campaign.answers import OutOfDate
from craftwise.errors import BadInput
from tests.campaign.parties import bags, saved, source, started

THREE_SHOVELS = "Oak Rod x3\nIron Ingot x3\nIron Plate x3"
TWO_GAMBLES = "Oak Rod x2\nIron Ingot x4"
"""Each Shovel needs a portent's help: a 4 or a 6 will do."""


def planned(campaign, goals, crafter=None, **options):
    return craftwise.plan(campaign.bench(crafter), goals, **options)


def test_a_sure_plan_is_one_action_whose_dice_outlast_undo():
    campaign = started(THREE_SHOVELS, seed=2)
    before = bags(campaign)
    campaign.portents.roll("Shovel", (3, 4, 6))
    done = campaign.plans.apply(planned(campaign, "Shovel x3"))
    assert (done.entry.dice[0], len(done.entry.dice), len(done.entries)) == ((3, 4, 6), 3, 1)
    assert (bags(campaign)["Shovel"], saved(campaign)) == (3, [])
    after = bags(campaign)
    campaign.journal.undo()
    assert (bags(campaign), saved(campaign)) == (before, [("Shovel", dice) for dice in done.entry.dice])
    assert campaign.plans.apply(planned(campaign, "Shovel x3")).entry.dice == done.entry.dice
    assert bags(campaign) == after


def test_a_plan_takes_no_piece_in_place_of_one_that_it_showed():
    campaign = started("name,count,owner\nOak Rod,1,Ash\nIron Ingot,1,Ash\nIron Plate,1,Bo\nIron Plate,1,Cy")
    seen, shown = campaign.journal.position(), planned(campaign, "Shovel", "Ash")
    campaign.stock.remove("Iron Plate", "Bo", by="Bo")
    with pytest.raises(OutOfDate, match=r"Bo removed Iron Plate.*Nothing was spent"):
        campaign.plans.apply(shown, seen=seen)
    assert (len(bags(campaign)), saved(campaign)) == (3, [])


def test_a_plan_that_no_longer_fits_is_refused_before_any_die_is_rolled():
    campaign = started(THREE_SHOVELS)
    shown = planned(campaign, "Shovel x3")
    campaign.stock.remove("Oak Rod")
    with pytest.raises(OutOfDate, match=r"no longer fits.*plan again"):
        campaign.plans.apply(shown)
    assert saved(campaign) == []


@pytest.mark.parametrize("seed", range(4))
def test_luck_spends_nothing_that_came_after_the_plan_was_shown(seed):
    campaign = started("Oak Rod\nIron Plate x2", seed=seed)
    seen, shown = campaign.journal.position(), planned(campaign, "Shovel")
    campaign.loot.add("Iron Ingot x3")
    assert campaign.plans.apply(shown, seen=seen).reached
    assert bags(campaign)["Iron Ingot"] == 3


def test_a_plan_gives_the_parts_to_the_owner_of_the_whole():
    campaign = started("name,count,owner\nRuby,1,Ash\nShovel,1,Bo")
    campaign.portents.roll("Ruby Ring", (2, 2, 5), crafter="Ash")
    assert "Bo lent Shovel" in campaign.plans.apply(planned(campaign, "Ruby Ring", "Ash")).entry.text
    assert bags(campaign) == {"Iron Ingot, Bo": 1, "Oak Rod, Bo": 1, "Ruby Ring, Ash": 1}


def test_a_script_must_agree_to_a_gamble(craftwise):
    campaign = started(TWO_GAMBLES)
    for command in (("--apply",), ("--apply", "--yes")):
        ran = craftwise("plan", "Shovel x2", *command)
        assert (ran.code, "--gamble" in ran.err, campaign.journal.position()) == (1, True, 1)
    assert craftwise("plan", "Shovel x2", "--apply", "--gamble", "--json").json["entries"]


def test_the_tables_dice_are_taken_step_by_step_and_the_plan_is_taken_up_again(craftwise):
    campaign = started(TWO_GAMBLES)

    def play(*more):
        return craftwise("plan", "Shovel x2", "--apply", "--gamble", "--json", *more).json

    assert ("three dice" in play("--roll", "2,4")["error"], campaign.journal.position()) == (True, 1)
    first = play("--roll", "2,2,4")
    assert (first["reached"], first["next"]["left"], first["next"]["action"]) == (
        False,
        {"Shovel": 1},
        "roll",
    )
    campaign.loot.add("Shovel")
    assert campaign.plans.under_way().left == {"Shovel": 1}
    campaign.stock.remove("Shovel")
    assert play("--roll", "2,2,5")["next"]["action"] == "stop"
    campaign.journal.undo()
    assert play("--roll", "2,2,6")["reached"]
    assert (bags(campaign), campaign.plans.under_way()) == ({"Shovel": 2}, None)
    campaign.journal.undo()
    assert (campaign.plans.under_way().action, campaign.plans.under_way().left) == ("make", {"Shovel": 1})


def test_on_a_terminal_a_gamble_says_what_may_be_lost_and_each_step_is_asked(craftwise, at_a_terminal):
    campaign = started(TWO_GAMBLES)
    at_a_terminal("\n")
    assert "If it fails" in craftwise("plan", "Shovel x2", "--apply").err
    assert campaign.journal.position() == 1
    at_a_terminal("y\n2 2\n2 2 4\ny\nstop\n")
    ran = craftwise("plan", "Shovel x2", "--apply", "--own-dice")
    assert ("takes 3 dice" in ran.err, "Still to make: Shovel." in ran.out) == (True, True)
    assert bags(campaign) == {"Iron Ingot": 2, "Oak Rod": 1, "Shovel": 1}


def test_a_step_that_another_has_taken_is_not_taken_again():
    campaign = started(TWO_GAMBLES)
    campaign.plans.begin(planned(campaign, "Shovel x2"), gamble=True)
    with pytest.raises(BadInput, match="takes 3 dice"):
        campaign.plans.step("1,2,3,4")
    for dice in ("2,2,4", None):
        shown = campaign.plans.under_way()
        done = campaign.plans.step(dice, shown.formula, seen=str(shown.seen))
        assert [(c.item, c.after - c.before) for c in done.changes] == [
            (c.item, c.count) for c in shown.changes
        ]
        with pytest.raises(OutOfDate, match="Since then"):
            campaign.plans.step(dice, shown.formula, seen=str(shown.seen))
    campaign.plans.drop()
    assert (campaign.plans.under_way(), bags(campaign)["Shovel"]) == (None, 1)


def test_a_gamble_is_refused_once_a_piece_that_it_counted_on_has_gone():
    campaign = started(TWO_GAMBLES + "\nVillage Token")
    seen, shown = campaign.journal.position(), planned(campaign, "Shovel x2")
    campaign.stock.remove("Village Token")
    campaign.plans.begin(shown, gamble=True, seen=seen)
    campaign.journal.undo()
    campaign.stock.remove("Oak Rod")
    with pytest.raises(OutOfDate, match="counted on Oak Rod"):
        campaign.plans.begin(shown, gamble=True, seen=seen)


@pytest.mark.parametrize("goal", ["Shovel", "Shovel x2"], ids=["sure", "gamble"])
@pytest.mark.parametrize("other_dice", [None, "1,2,5"])
def test_a_plan_is_refused_once_the_portent_that_it_showed_has_gone(goal, other_dice):
    campaign = started("Oak Rod x2\nIron Ingot x3\nIron Plate")
    campaign.portents.roll("Shovel", "2,2,5")
    seen, shown, before = campaign.journal.position(), planned(campaign, goal), bags(campaign)
    assert shown.works == (goal == "Shovel")
    campaign.journal.undo()
    if other_dice:
        campaign.portents.roll("Shovel", other_dice)
    with pytest.raises(OutOfDate, match=r"the portent .* Since then: #3 Undid .* Nothing was spent"):
        campaign.plans.apply(shown, gamble=True, seen=seen)
    assert bags(campaign) == before


def test_a_gamble_is_refused_once_its_tool_has_gone():
    campaign = Campaign()
    book = "Ore [1 Metal]\nSaw []\nNail: [2 Metal], Capacity 1, Core n/a, Tool Saw"
    campaign.new([source(book, "book.txt")], [source("Ore\nSaw")])
    seen, shown = campaign.journal.position(), planned(campaign, "Nail")
    campaign.stock.remove("Saw")
    with pytest.raises(OutOfDate, match="counted on Saw"):
        campaign.plans.begin(shown, gamble=True, seen=seen)


@pytest.mark.parametrize("rituals", [{}, {"full_moon": True}, {"incense": True}])
def test_seeded_runs_succeed_as_often_as_was_shown(rituals):
    runs, start = 40, started("Oak Rod x2\nIron Ingot x3")
    shown, reached = planned(start, "Shovel x2", **rituals), 0
    for seed in range(runs):
        campaign = Campaign(shutil.copy(start.path, "run.craftwise"), seed=seed)
        applied = campaign.plans.apply(shown, gamble=True)
        assert applied.reached == (bags(campaign).get("Shovel") == 2)
        reached += applied.reached
    assert 0 < shown.chance < 1
    assert abs(reached / runs - shown.chance) < 3 * (shown.chance * (1 - shown.chance) / runs) ** 0.5


@pytest.mark.parametrize("dice", [(), ("--roll", "2,2,5")])
def test_a_plan_buys_what_only_a_shop_has_and_the_shop_runs_out(craftwise, dice):
    campaign = started("Oak Rod\nIron Ingot\nShell x9")
    Path("Harbour.txt").write_text("Shell x2 -> Iron Plate\nShell x3 -> Pearl, at most 1", encoding="utf-8")
    campaign.shops.add("Harbour.txt")
    assert craftwise("plan", "Pearl", "Shovel", "--apply", "--seed", "4", "--json", *dice).json["reached"]
    assert (bags(campaign)["Pearl"], bags(campaign)["Shovel"]) == (1, 1)
    assert "no plan" in craftwise("plan", "Pearl", "--apply").err


def test_a_plan_uses_what_it_made_though_the_bag_keeps_all_of_that(craftwise):
    campaign = started("name,count,keep\nOak Rod,1,\nIron Ingot,3,\nRuby,1,\nIron Plate,1,all\nShovel,1,all")
    campaign.book.set("Iron Plate: [2 Metal], Capacity 2, Core n/a")
    campaign.book.set("Shovel: [1 Wood, 2 Metal], Capacity 2, Core Iron Plate")
    ran = craftwise("plan", "Shovel", "--apply", "--json", *("--roll", "2,2,5") * 3)
    assert (ran.json["reached"], bags(campaign)["Iron Plate"], bags(campaign)["Shovel"]) == (True, 1, 2)


def with_incense(count):
    campaign = started(TWO_GAMBLES)
    campaign.book.add("Heartwood Incense []")
    campaign.stock.set("Heartwood Incense", count)
    return campaign, planned(campaign, {"Shovel": 2}, incense=True)


@pytest.mark.parametrize("count", [0, 1])
def test_a_plan_is_not_begun_without_the_incense_that_its_chance_counts_on(count):
    campaign, plan = with_incense(count)
    before = campaign.journal.position()
    with pytest.raises(craftwise.Refused, match="may burn Heartwood Incense ×2"):
        campaign.plans.begin(plan, gamble=True)
    assert campaign.journal.position() == before


def test_a_plan_whose_incense_has_gone_carries_on_with_three_dice():
    campaign, plan = with_incense(2)
    campaign.plans.begin(plan, gamble=True)
    assert campaign.plans.under_way().dice == 4
    campaign.stock.set("Heartwood Incense", 0)
    assert campaign.plans.under_way().dice == 3
    assert campaign.plans.carry_on(ask=lambda step: (4, 4, 6) if step.dice else True).reached


def test_a_search_that_was_cut_short_is_not_said_to_have_no_plan():
    campaign = started("Oak Rod")
    plan = planned(campaign, {"Ruby Ring": 1})
    with pytest.raises(craftwise.Refused, match="no plan to apply"):
        campaign.plans.apply(plan)
    with pytest.raises(craftwise.Refused, match="cut short"):
        campaign.plans.apply(plan.model_copy(update={"works": None, "proven": False, "chance": None}))
