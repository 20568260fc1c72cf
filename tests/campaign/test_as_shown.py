"""Whatever happens between a question and its answer, an action does what it showed, or nothing."""

import shutil
from pathlib import Path

import pytest

import craftwise as package
from craftwise import BadInput, Campaign, OutOfDate
from craftwise.web.app import create_app
from craftwise.web.visit import CRAFTER
from tests.campaign.parties import BOOK, bags, saved, source, started
from tests.web.pages import Page

LENDERS = "name,count,owner\nOak Rod,3,Ash\nIron Ingot,3,Ash\nIron Plate,3,Bo\nIron Plate,1,Cy\nRuby,1,Ash"


def with_book(lines, stock):
    campaign = Campaign(Path("campaign.craftwise").absolute(), seed=1)
    campaign.new([source(BOOK + lines, "book.txt")], [source(stock)])
    return campaign


def page(campaign, address):
    browser = create_app(campaign).test_client()
    browser.set_cookie(CRAFTER, "Ash")
    return Page(browser, address)


@pytest.fixture
def meanwhile(monkeypatch):
    """Says yes to each of a terminal's questions, after what others do while it waits."""

    def answering(*deeds):
        asked, waiting = [], list(deeds)

        def confirm(question, **_):
            asked.append(question.strip())
            return (waiting.pop(0)() if waiting else None) is not False

        monkeypatch.setattr("craftwise.cli.terminal.someone_is_typing", lambda: True)
        monkeypatch.setattr("typer.confirm", confirm)
        return asked

    return answering


def test_rolling_the_rest_takes_no_piece_in_place_of_the_step_that_was_shown():
    campaign = started(LENDERS)
    campaign.portents.roll("Shovel", "2,2,5", "Ash")
    campaign.plans.begin(package.plan(campaign.bench("Ash"), "Shovel"))
    shown = page(campaign, "/plans/step")
    assert "Borrow Iron Plate from Bo" in shown.text
    campaign.stock.set("Iron Plate", keep="all", owner="Bo")
    before = bags(campaign)
    assert "Since then: #4" in shown.send("/plans/step", "finish").text
    assert bags(campaign) == before


def test_going_on_never_carries_out_another_plan(craftwise, meanwhile):
    campaign = started(LENDERS)
    ring, shovels = (package.plan(campaign.bench("Ash"), goal) for goal in ("Ruby Ring", "Shovel x3"))
    campaign.plans.begin(ring)
    before = bags(campaign)
    meanwhile(lambda: campaign.plans.begin(shovels))
    ran = craftwise("plan", "Ruby Ring", "--apply", "--crafter", "Ash")
    assert (ran.code, "began a plan for Shovel ×3" in ran.err, bags(campaign)) == (1, True, before)


@pytest.mark.parametrize(
    ("deed", "hinders"),
    [
        (lambda campaign: campaign.loot.add("Gem [9 Metal]"), True),
        (lambda campaign: campaign.crafters.feat("+1 Metal", remove=True), True),
        (lambda campaign: campaign.book.set("Shovel: [1 Wood, 9 Metal], Capacity 3, Core n/a"), True),
        (lambda campaign: campaign.book.retire("Shovel"), True),
        (lambda campaign: campaign.settings.update(must_learn=True), True),
        (lambda campaign: campaign.loot.add("Old Boot"), False),
    ],
)
def test_a_gamble_is_refused_once_its_chance_has_changed(deed, hinders):
    campaign = started("Oak Rod x2\nIron Ingot x2")
    campaign.crafters.feat("+1 Metal")
    seen, shown = campaign.journal.position(), package.plan(campaign.bench(), "Shovel x2")
    deed(campaign)
    if hinders:
        with pytest.raises(OutOfDate, match=r"Since then: #3 .* Nothing was spent"):
            campaign.plans.apply(shown, gamble=True, seen=seen)
    else:
        campaign.plans.apply(shown, gamble=True, seen=seen)
    assert (campaign.journal.position() == 3) == hinders


@pytest.mark.parametrize("rituals", [{}, {"full_moon": True}])
def test_lucky_dice_borrow_nothing_that_the_plan_did_not_show(rituals):
    book = "Girder [3 Metal]\nLocket [2 Metal]\nSpade: [1 Wood, 3 Metal], Capacity 2, Core n/a"
    start = with_book(book, "name,count,owner\nOak Rod,1,Ash\nGirder,1,Ash\nLocket,1,Bo")
    shown = package.plan(start.bench("Ash"), "Spade", **rituals)
    assert shown.loans == ()
    assert shown.expected_cost > package.plan(start.bench(), "Spade", **rituals).expected_cost
    for seed in range(8):
        campaign = Campaign(shutil.copy(start.path, "run.craftwise"), seed=seed)
        assert campaign.plans.apply(shown).reached
        assert bags(campaign)["Locket, Bo"] == 1


def test_a_plan_with_a_ritual_goes_on_borrowing_what_it_showed():
    campaign = started("name,count,owner\nOak Rod,1,Ash\nShovel,3,Bo\nRuby,2,Cy")
    shown = package.plan(campaign.bench("Ash"), "Ruby Ring x2", full_moon=True)
    assert {loan.owner for loan in shown.loans} == {"Bo", "Cy"}
    assert campaign.plans.apply(shown).reached
    assert bags(campaign)["Ruby Ring, Ash"] == 2


@pytest.fixture
def incense():
    return with_book("Heartwood Incense []", LENDERS + "\nHeartwood Incense,2,Bo")


def test_the_incense_that_will_burn_is_shown_first(incense, craftwise, meanwhile):
    assert "Incense burns Heartwood Incense from Bo's bag." in page(incense, "/formula?name=Shovel").text
    burns = "Its rolls may burn Heartwood Incense ×2 from Bo's bag."
    assert burns in page(incense, "/plans?goal=Shovel&count=2&incense=on").text
    asked = meanwhile(*[lambda: False] * 3)
    assert burns in " ".join(
        craftwise("plan", "Shovel x2", "--incense", "--apply", "--crafter", "Ash").err.split()
    )
    craftwise("craft", "Shovel", "--incense", "--crafter", "Ash")
    craftwise("roll", "Shovel", "--roll", "1,2,3,4", "--crafter", "Ash")
    assert asked[1:] == ["Burn Heartwood Incense from Bo's bag?"] * 2
    assert incense.journal.position() == 1
    craftwise("roll", "Shovel", "--incense", "--crafter", "Bo")
    assert (len(asked), bags(incense)["Heartwood Incense, Bo"]) == (3, 1)


@pytest.mark.parametrize(
    "deed",
    [
        lambda campaign: campaign.stock.remove("Heartwood Incense", "Ash"),
        lambda campaign: campaign.settings.update(house_rules="incense_item=Ruby"),
    ],
)
def test_a_stale_roll_burns_nothing_else(incense, deed):
    incense.loot.add("Heartwood Incense", "Ash")
    shown = page(incense, "/formula?name=Shovel")
    deed(incense)
    before = bags(incense)
    assert "Since then: #3" in shown.send("/formula/roll", incense="on").text
    assert (bags(incense), saved(incense)) == (before, [])


@pytest.mark.parametrize("command", [("craft", "Shovel"), ("plan", "Shovel", "--apply")])
@pytest.mark.parametrize("deed", ["undo", "rename"])
def test_a_piece_that_has_left_the_book_is_explained(craftwise, meanwhile, command, deed):
    campaign = started("Oak Rod")
    campaign.portents.roll("Shovel", "2,2,5")
    campaign.loot.add("Odd Gem [3 Metal]")
    meanwhile(campaign.journal.undo if deed == "undo" else lambda: campaign.book.rename("Odd Gem", "Opal"))
    ran = craftwise(*command)
    assert (ran.code, "Odd Gem is no longer" in ran.err, "Since then: #4" in ran.err) == (1, True, True)


@pytest.mark.parametrize(("address", "action", "typed"), [
    ("/bags/item?name=Ruby&owner=Ash", "/bags/give", {"to": "Bo"}),
    ("/book/item?name=Ruby", "/book/rename", {"new": "Jade"}),
])  # fmt: skip
@pytest.mark.parametrize("reused", [False, True])
def test_a_name_that_has_passed_on_is_not_acted_on(address, action, typed, reused):
    campaign = started(LENDERS)
    shown = page(campaign, address)
    campaign.book.rename("Ruby", "Opal")
    if reused:
        campaign.book.rename("Oak Rod", "Ruby")
    before = bags(campaign)
    assert "Since then: #2 The GM renamed Ruby to Opal" in shown.send(action, **typed).text
    assert bags(campaign) == before


def test_an_older_form_wipes_out_no_change_to_the_tables():
    campaign = started()
    shown = page(campaign, "/gm")
    campaign.settings.update(tables={"artifact": source("workshops.Basic.dice = -3", "mine.toml")})
    assert "Since then: #2" in shown.send("/gm/tables", changes="").text
    assert campaign.settings.summary().tables


def test_clearing_strikes_out_no_dice_that_were_not_shown():
    campaign = started(seed=1)
    campaign.projects.start("wod", "katana")
    campaign.projects.play()
    campaign.journal.undo()
    shown = page(campaign, "/projects?name=katana")
    for step in (campaign.projects.play, campaign.projects.play, campaign.journal.undo):
        step()
    assert "Since then" in shown.send("/projects/clear").text
    assert campaign.projects.status().saved
    page(campaign, "/projects?name=katana").send("/projects/clear")
    assert not campaign.projects.status().saved


def test_a_refusal_part_of_the_way_names_what_was_done(craftwise, meanwhile):
    campaign = started("Oak Rod x3\nIron Ingot x3\nIron Plate x3")
    meanwhile(lambda: None, lambda: campaign.stock.set("Iron Plate", keep="all"))
    ran = craftwise("craft", "Shovel x3", "--seed", "1")
    assert (ran.code, "Nothing was spent" in ran.err) == (1, False)
    assert "before that stands: #3 The party made Shovel" in ran.err


def test_no_piece_that_came_later_is_given_or_removed():
    campaign = started(LENDERS)
    seen = campaign.journal.position()
    campaign.loot.add("Iron Plate", "Ash")
    campaign.stock.give("Ruby", "Cy")
    for action in (
        lambda: campaign.stock.give("Iron Plate", "Bo", "Ash", seen=seen),
        lambda: campaign.stock.remove("Iron Plate", "Ash", seen=seen),
        lambda: campaign.stock.remove("Ruby", seen=seen),
    ):
        with pytest.raises(OutOfDate, match="Since then"):
            action()


def test_no_price_or_recipe_that_came_later_is_followed():
    campaign = with_book("Oak Rod -> Peg", "Oak Rod x9")
    campaign.shops.add(source("Oak Rod -> Rope", "Market.txt"))
    seen = campaign.journal.position()
    campaign.shops.add(source("Oak Rod x9 -> Rope", "Market.txt"), replace=True)
    with pytest.raises(OutOfDate, match="Restocked Market"):
        campaign.shops.trade("Rope", seen=seen)
    seen = campaign.journal.position()
    campaign.book.set("Oak Rod x9 -> Peg")
    with pytest.raises(OutOfDate, match="changed Peg"):
        campaign.crafting.craft("Peg", seen=seen)


@pytest.mark.parametrize(
    "words",
    [
        ("stock", "import", "ash.csv", "--replace", "--crafter", ""),
        ("stock", "import", "ash.csv", "./ash.csv", "--replace"),
        ("stock", "remove", "Ruby", "--crafter", " "),
        ("roll", "Shovel", "--crafter", "Ash", "--reroll", ""),
    ],
)
def test_a_blank_value_or_a_file_named_twice_is_refused(craftwise, words):
    campaign = started(LENDERS)
    campaign.stock.export("ash.csv", "Ash")
    assert (craftwise(*words).code, campaign.journal.position()) == (2, 1)
    with pytest.raises(BadInput):
        campaign.loot.bring_in("ash.csv", "replace", owner="")


def test_a_wish_that_is_not_learnt_is_said_to_be(craftwise):
    started("Oak Rod\nIron Ingot\nIron Plate", must_learn=True)
    assert "has not learnt to make Shovel" in craftwise("plan", "--best", "Shovel=50").out


def test_a_refusal_is_told_though_its_form_has_left_the_page():
    campaign = started(LENDERS)
    shown = page(campaign, "/bags/item?name=Ruby&owner=Ash")
    campaign.stock.remove("Ruby")
    answer = shown.send("/bags/give", to="Bo")
    assert ("/bags/give" in answer.forms, answer.text.count("Since then: #2")) == (False, 1)


@pytest.mark.parametrize("renamed", [False, True])
def test_a_plan_that_is_taken_up_again_still_borrows_only_what_it_showed(craftwise, renamed):
    book = "Girder [3 Metal]\nLocket [2 Metal]\nSpade: [1 Wood, 3 Metal], Capacity 2, Core n/a"
    campaign = with_book(book, "name,count,owner\nOak Rod,2,Ash\nGirder,2,Cy\nLocket,2,Bo")
    asked = ("plan", "Spade x2", "--apply", "--crafter", "Ash", "--json", "--roll", "1,2,4")
    assert not craftwise(*asked).json["reached"]
    if renamed:
        campaign.book.rename("Girder", "Beam")
    assert craftwise(*asked).json["reached"]
    assert (bags(campaign)["Locket, Bo"], bags(campaign)["Spade, Ash"]) == (2, 2)


def test_a_plan_burns_no_incense_that_it_needs_as_a_piece(craftwise):
    campaign = with_book(
        "Heartwood Incense [2 Fire]\nTorch: [2 Fire], Capacity 1, Core n/a", "Heartwood Incense"
    )
    assert (craftwise("plan", "Torch", "--incense", "--apply").code, campaign.journal.position()) == (1, 1)
    campaign.loot.add("Heartwood Incense")
    assert craftwise("plan", "Torch", "--incense", "--apply", "--json").json["reached"]


@pytest.mark.parametrize("words", [("roll", "Shovel"), ("craft", "Shovel x2"), ("plan", "Shovel", "--apply")])
def test_a_yes_burns_no_other_bags_incense(incense, craftwise, meanwhile, words):
    incense.loot.add("Heartwood Incense x2", "Cy")
    meanwhile(lambda: incense.stock.give("Heartwood Incense x2", "Cy", "Bo"))
    ran = craftwise(*words, "--incense", "--crafter", "Ash")
    assert (ran.code, "Since then: #3" in ran.err, incense.journal.position()) == (1, True, 3)


def test_a_yes_burns_incense_for_each_craft(incense, craftwise, meanwhile):
    meanwhile()
    assert craftwise("craft", "Shovel x2", "--incense", "--crafter", "Ash").code == 0
    assert (bags(incense)["Shovel, Ash"], "Heartwood Incense, Bo" in bags(incense)) == (2, False)


@pytest.mark.parametrize(
    ("dice", "deed"),
    [
        (None, lambda campaign: campaign.stock.give("Heartwood Incense x2", "Cy")),
        ("2,2,5", lambda campaign: campaign.book.retire("Shovel")),
    ],
)
def test_a_step_is_taken_only_as_it_was_shown(incense, dice, deed):
    incense.plans.begin(package.plan(incense.bench("Ash"), "Shovel", incense=not dice))
    if dice:
        incense.plans.step(dice, crafter="Ash")
    shown = page(incense, "/plans/step")
    position = deed(incense).entry.id
    assert f"Since then: #{position}" in shown.send("/plans/step").text
    assert incense.journal.position() == position


def test_a_gamble_is_refused_once_its_crafter_has_rolled():
    campaign = started("Oak Rod x2\nIron Ingot x4")
    seen, shown = campaign.journal.position(), package.plan(campaign.bench(), "Shovel x2")
    campaign.portents.roll("Shovel", "2,2,5")
    with pytest.raises(OutOfDate, match="the portent for Shovel"):
        campaign.plans.apply(shown, gamble=True, seen=seen)


@pytest.mark.parametrize("owner", ["Cy", "party"])
def test_a_sure_plan_with_a_ritual_minds_only_loot_that_it_could_take(owner):
    campaign = started(LENDERS)
    shown = page(campaign, "/plans?goal=Shovel&full_moon=on")
    campaign.loot.add("Tin [3 Metal]", owner)
    refused = "Since then: #2" in shown.send("/plans/apply").text
    assert (refused, "Shovel, Ash" in bags(campaign)) == (owner == "party", owner == "Cy")


def test_an_older_form_overwrites_no_house_rule():
    campaign = started()
    seen = campaign.journal.position()
    campaign.settings.update(house_rules="incense_item=Ruby")
    with pytest.raises(OutOfDate, match="Since then: #2"):
        campaign.settings.update(house_rules="incense_item=Oak Rod", seen=seen)
    assert campaign.settings.update(house_rules="lunar_only_445=true", seen=seen).entry


def test_loot_is_shown_again_once_its_name_means_something_else():
    campaign = started(LENDERS)
    shown = page(campaign, "/loot").send("/loot", text="Ruby x5")
    campaign.book.rename("Ruby", "Garnet")
    assert "not what the last preview showed" in shown.send("/loot", "take").text
    assert campaign.journal.position() == 2
