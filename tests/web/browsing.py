"""What a player does in a real browser."""

import pytest
from playwright.sync_api import expect

expect.set_options(timeout=20_000)
in_both_browsers = pytest.mark.parametrize("engine", ["chromium", "firefox"])


def press(page, name):
    page.get_by_role("button", name=name).click()


def tap_in(page, *dice):
    for ordinal, face in zip(("First", "Second", "Third", "Fourth"), dice, strict=False):
        page.get_by_role("radiogroup", name=f"{ordinal} die").get_by_label(str(face)).check()


def tap(page, *dice):
    tap_in(page, *dice)
    press(page, "Use these dice")


def drum(page, control, taps, apart):
    """Tap one spot of the screen several times, so many milliseconds apart, whatever comes to be there."""
    control.scroll_into_view_if_needed()
    box = control.bounding_box()
    for tap in range(taps):
        page.wait_for_timeout(apart if tap else 0)
        page.mouse.click(box["x"] + min(box["width"] / 2, 30), box["y"] + box["height"] / 2)


def cut_off(page):
    """From now on the page hears of nobody else's action, as on a phone that has dozed."""
    page.route("**/pulse", lambda route: route.abort())


def add_loot(page, text):
    page.get_by_role("link", name="Add loot").click()
    page.get_by_label("Type or paste it").fill(text)
    press(page, "Preview")
    press(page, "Add to the bags")
