"""Long solves, on a view that works until the test lets it finish."""

from threading import Event

import pytest
from playwright.sync_api import expect

from craftwise import progress
from craftwise.errors import BadInput
from craftwise.web import jobs, plans
from tests.web.pages import begin


def weigh(finish):
    while not finish.wait(0.01):
        progress.tick("Weighing", 1, 4)


@pytest.fixture
def finish(app, monkeypatch):
    monkeypatch.setattr(jobs, "PATIENCE_SECONDS", 0.05)
    finish = Event()

    @app.get("/long/<outcome>")
    @jobs.slow("A long solve", back="/bags")
    def long(outcome):
        weigh(finish)
        if outcome == "bad":
            raise BadInput("too heavy")
        if outcome == "fault":
            raise ZeroDivisionError
        return "the answer"

    yield finish
    finish.set()


def test_progress_is_shown_and_then_the_answer(client, visit, finish):
    job = client.get("/long/good").location
    assert "Cancel" in client.get(job).text
    assert "Sure things" in visit("/").text
    finish.set()
    assert visit(job).text == "the answer"


def test_an_error_after_a_wait_is_still_shown(client, visit, finish):
    job = client.get("/long/bad").location
    finish.set()
    assert "Too heavy." in visit(job).text


def test_a_fault_ends_the_wait(client, visit, finish):
    job = client.get("/long/fault").location
    finish.set()
    assert visit(job).status == 500


@pytest.mark.parametrize(
    ("limit", "said"), [("MAX_SECONDS", "limit of 0"), ("UNWATCHED_SECONDS", "was closed")]
)
def test_a_solve_stops_at_a_limit(visit, finish, monkeypatch, limit, said):
    monkeypatch.setattr(jobs, limit, 0)
    assert said in visit("/long/good").text


def test_one_solve_too_many_is_stopped_and_the_others_go_on(client, visit, finish, monkeypatch):
    monkeypatch.setattr(jobs, "MAX_RUNNING", 1)
    first = client.get("/long/good").location
    assert "running already" in visit("/long/good").text
    finish.set()
    assert visit(first).text == "the answer"


def test_in_a_browser_it_can_be_cancelled_or_waited_for(finish, page):
    page.goto("/long/good")
    expect(page.get_by_role("status")).to_contain_text("Weighing")
    page.get_by_role("button", name="Cancel").click()
    page.get_by_text("Cancelled.").wait_for()
    page.goto("/long/good")
    finish.set()
    page.get_by_text("the answer").wait_for()


def test_cancelling_leads_back_to_what_was_typed(finish, page, campaign, monkeypatch):
    begin(campaign)
    page.goto("/plans")
    monkeypatch.setattr(plans, "plan", lambda *_, **__: weigh(finish))
    page.get_by_label("Goal 1", exact=True).fill("Shovel x2")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Cancel").click()
    expect(page.get_by_label("Goal 1", exact=True)).to_have_value("Shovel x2")
