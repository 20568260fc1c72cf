"""One flow for each dice game, on a phone's screen."""

import pytest
from playwright.sync_api import expect

from craftwise.files.projects import read_project
from craftwise.stages.game import GAME as STAGES


@pytest.fixture(autouse=True)
def _a_campaign(campaign, request):
    if "no_campaign" not in request.node.name:
        campaign.new()
    expect.set_options(timeout=20_000)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def open_sample(page, name):
    page.goto("/games")
    page.get_by_role("link", name=name).click()
    expect(page.locator("#answer")).to_be_visible()
    assert fits(page)


def fits(page):
    return page.evaluate("() => document.documentElement.scrollWidth <= innerWidth")


def test_world_of_darkness_from_a_slip_to_tapped_dice_and_undo(page, campaign):
    open_sample(page, "Katana")
    crafts = page.get_by_label("Crafts", exact=True)
    crafts.fill("5o")
    expect(page.get_by_text("The form has changed")).to_be_visible()
    crafts.press("Enter")
    expect(crafts).to_have_accessible_description("This should be a whole number.")
    expect(crafts).to_be_focused()
    expect(crafts).to_have_value("5o")
    crafts.fill("5")
    press(page, "Plan it")
    expect(page.get_by_role("img", name="The chance of being finished")).to_be_in_viewport()
    press(page, "Track")
    expect(page.get_by_role("heading", name="Roll 10 dice")).to_be_visible()
    for face in (7, 8, 9, 10, 2, 3, 4, 5, 6, 1):
        press(page, str(face))
    press(page, "Take one back")
    expect(page.get_by_text("9 of 10 dice")).to_be_visible()
    expect(page.get_by_role("button", name="Roll for me")).to_be_hidden()
    press(page, "2")
    page.get_by_role("button", name="Use my dice").dblclick()
    expect(page.get_by_text("4 of 9", exact=True)).to_be_visible()
    assert campaign.projects.status().turns == 1 and fits(page)
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("0 of 9", exact=True)).to_have_count(2)


def test_an_artifact_from_its_tree_and_schedule_to_a_downtime(page, campaign):
    open_sample(page, "Sentinel armour")
    expect(page.get_by_role("list", name="What goes into Sentinel")).to_contain_text("Plug Circuit")
    schedule = page.get_by_role("list", name="Schedule")
    expect(schedule).to_contain_text("Cinder")
    page.locator("summary", has_text="Cinder").click()
    press(page, "Remove Cinder")
    expect(page.locator("#answer")).to_have_count(0)
    press(page, "Plan it")
    expect(schedule).to_contain_text("Ayla")
    expect(schedule).not_to_contain_text("Cinder")
    press(page, "Start tracking")
    page.get_by_role("heading", name="Downtime").click()
    page.get_by_label("Length in periods").fill("30")
    press(page, "Spend it")
    expect(page.get_by_text("30 periods spent")).to_be_visible()
    assert campaign.projects.status().elapsed == 30 and fits(page)


def test_overseer_from_a_new_row_to_the_end_without_scripts(browser, address, campaign):
    with browser.new_context(base_url=address, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto("/games/overseer?sample=gauss-pistol")
        press(page, "Add to Items")
        page.locator(":focus").fill("Flare")
        record = page.locator(".record", has_text="Items 2")
        record.get_by_label("Price").fill("45")
        press(page, "Add to Want")
        page.get_by_label("Want 2, name").fill("flare")
        page.get_by_label("Want 2", exact=True).fill("3")
        press(page, "Plan it")
        expect(page.locator("#answer")).to_contain_text("Buy Flare ×3")
        press(page, "Track")
        press(page, "Do it")
        expect(page.locator(".history > li")).to_have_count(2)
        page.get_by_role("heading", name="Downtime").click()
        press(page, "Roll to the end")
        expect(page.get_by_text("Finished", exact=True)).to_be_visible()
    assert campaign.projects.status().status == "finished"


def test_a_five_stage_project_is_saved_opened_again_and_rolled(page, campaign):
    open_sample(page, "Barn")
    page.locator("summary", has_text="deadline").click()
    page.get_by_label("Deadline").fill("200")
    with page.expect_download() as download:
        press(page, "Save as TOML")
    download.value.save_as(download.value.suggested_filename)
    assert read_project(STAGES, "Barn.toml").project.project.deadline == 200
    page.goto("/games/stages")
    page.get_by_label("A project's TOML file").set_input_files("Barn.toml")
    expect(page.get_by_label("Deadline")).to_have_value("200")
    expect(page.get_by_role("list", name="Schedule")).to_contain_text("Production")
    press(page, "Track")
    press(page, "Roll for me")
    expect(page.locator(".history > li")).to_have_count(2)
    assert campaign.projects.status("Barn").turns == 1 and fits(page)


def tracking_katana(page, campaign, name="Katana"):
    campaign.projects.start("wod", "katana", name)
    page.goto(f"/projects?name={name}")


def tap_dice(page, faces):
    for face in faces:
        press(page, str(face))


def test_a_slip_is_marked_in_its_unfolded_row_and_mended_with_a_tap(page):
    open_sample(page, "Sentinel armour")
    page.locator("summary", has_text="Cinder").click()
    cinder = page.locator(".record", has_text="Cinder")
    cinder.get_by_label("Kind").fill("Solr")
    press(page, "Plan it")
    expect(cinder.get_by_label("Kind")).to_have_accessible_description(
        'Unknown kind "Solr"; did you mean "Solar"?'
    )
    expect(cinder.get_by_label("Kind")).to_be_in_viewport()
    expect(page.locator("[aria-invalid]")).to_have_count(1)
    press(page, "Use Solar")
    expect(page.locator("#answer")).to_be_visible()
    expect(cinder.get_by_label("Kind")).to_have_value("Solar")


def test_a_budget_of_1_000_is_taken(page):
    open_sample(page, "Gauss pistol")
    page.get_by_role("heading", name="Budget").click()
    page.get_by_label("Points", exact=True).fill("1,000")
    press(page, "Plan it")
    expect(page.get_by_text("The form has changed")).to_be_hidden()
    expect(page.locator("#answer")).to_contain_text("E+34")


def test_a_filled_form_outlasts_undo_and_back(page, campaign):
    campaign.loot.add(["Ruby"])
    open_sample(page, "Barn")
    page.get_by_role("heading", name="Crew").scroll_into_view_if_needed()
    press(page, "Add to Crew")
    page.locator(":focus").fill("Newcomer")
    page.get_by_label("Project name").fill("Our barn")
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("Undid").last).to_be_visible()
    page.get_by_role("link", name="Bags").click()
    page.go_back()
    expect(page.get_by_label("Project name")).to_have_value("Our barn")
    expect(page.get_by_label("Name", exact=True).last).to_have_value("Newcomer")


def test_with_no_campaign_the_form_waits_while_one_is_started(page, campaign):
    open_sample(page, "Katana")
    page.get_by_label("Intelligence").fill("5")
    page.locator("#keep").get_by_role("link", name="start a campaign").click()
    page.get_by_role("button", name="sample party").click()
    expect(page.get_by_label("Intelligence")).to_have_value("5")
    press(page, "Start tracking")
    expect(page.get_by_role("heading", name="Roll 11 dice")).to_be_visible()


def test_undo_after_start_tracking_leads_on(page, campaign):
    open_sample(page, "Katana")
    press(page, "Start tracking")
    expect(page.get_by_role("heading", name="Roll 9 dice")).to_be_visible()
    page.get_by_role("button", name="Undo").click()
    expect(page.get_by_role("heading", name="Projects", exact=True)).to_be_visible()
    assert not campaign.projects.list().projects


def test_tapped_dice_go_along_to_a_willpower_roll_and_no_downtime_rolls_over_them(page, campaign):
    tracking_katana(page, campaign)
    tap_dice(page, (7, 8, 9, 2, 2, 2, 2, 2, 2))
    expect(page.get_by_role("button", name="Use my dice")).to_be_in_viewport(ratio=1)
    page.get_by_role("heading", name="Downtime").click()
    press(page, "Roll to the end")
    expect(page.get_by_text("a downtime would roll over them")).to_be_visible()
    page.get_by_role("button", name="Willpower").click()
    expect(page.get_by_role("heading", name="+1")).to_be_visible()
    expect(page.get_by_text("9 of 9 dice")).to_be_visible()
    press(page, "Use my dice")
    expect(page.get_by_text("4 of 9", exact=True)).to_be_visible()
    assert campaign.projects.history()[-1].dice == ((7, 8, 9, 2, 2, 2, 2, 2, 2),)


def test_anothers_roll_appears_and_leaves_tapped_dice_alone(page, campaign):
    tracking_katana(page, campaign)
    campaign.projects.play(successes=2)
    expect(page.get_by_text("2 of 9", exact=True)).to_be_visible()
    tap_dice(page, [7] * 9)
    campaign.projects.play(successes=7)
    expect(page.get_by_text("9 of 9", exact=True)).to_be_visible()
    expect(page.get_by_text("9 of 9 dice")).to_be_visible()
    press(page, "Use my dice")
    expect(page.get_by_role("alert")).to_contain_text("Since then")
    expect(page.get_by_label("Your dice")).to_have_value(" ".join("7" * 9))
    assert campaign.projects.status().turns == 2


def test_an_artifacts_roll_is_clear_of_the_tab_bar(page, campaign):
    campaign.projects.start("artifact", "sentinel-armour", "Armour")
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto("/projects?name=Armour")
    button = page.get_by_role("button", name="Roll for me").bounding_box()
    assert button["y"] + button["height"] <= page.get_by_role("link", name="Bags").bounding_box()["y"]


def test_plan_it_is_clear_of_the_tab_bar_on_a_tablet(page):
    page.set_viewport_size({"width": 900, "height": 600})
    page.goto("/games/artifact")
    button = page.get_by_role("button", name="Plan it").bounding_box()
    assert button["y"] + button["height"] <= page.locator(".tabs").bounding_box()["y"]


def test_a_project_is_edited_in_its_filled_form(page, campaign):
    tracking_katana(page, campaign)
    page.get_by_text("Give the successes instead").click()
    page.get_by_label("Successes on the dice").fill("4")
    page.keyboard.press("Enter")
    expect(page.get_by_text("4 of 9", exact=True)).to_be_visible()
    page.get_by_role("link", name="Edit the project").click()
    page.get_by_label("Intelligence").fill("5")
    assert fits(page)
    press(page, "Play on with these changes")
    expect(page.get_by_role("heading", name="Roll 11 dice")).to_be_visible()
    expect(page.get_by_text("4 of 9", exact=True)).to_be_visible()


def test_a_destroyed_item_is_told_from_a_finished_one(page, campaign):
    for name, last in (("Lost", {"botch": True}), ("Kept", {"turn": "stop"})):
        campaign.projects.start("wod", "katana", name)
        for turn in ({"successes": 9}, {"successes": 9}, last):
            campaign.projects.play(name, **turn)
    page.goto("/games")
    expect(page.get_by_role("link", name="Kept")).to_contain_text("Finished")
    page.get_by_role("link", name="Lost").click()
    expect(page.locator(".badge").first).to_have_text("Destroyed")
