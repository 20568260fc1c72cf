"""Draws docs/page.png: the first page on a laptop, and a craft on a phone, for the sample party."""

import base64
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from craftwise.api.campaign import Campaign
from craftwise.files.alchemy import sample_party
from craftwise.web.app import create_app
from craftwise.web.server import serving
from scripts.browser import launch

PICTURE = Path(__file__).parent.parent / "docs" / "page.png"
HEIGHT = 800
FRAME = "border: 1px solid #8888; border-radius: 14px; zoom: 0.8"


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        launch(playwright) as browser,
    ):
        campaign = Campaign(Path(folder, "campaign.craftwise"))
        campaign.new(stock=[sample_party()])
        campaign.portents.roll("Tent", (2, 2, 4), crafter="Ash")
        campaign.portents.roll("Blunderbuss", (1, 2, 3), crafter="Ash")
        campaign.portents.roll("Shovel", (2, 2, 4), crafter="Ash")
        images = ""
        with serving(create_app(campaign)) as port:
            for address, width, scheme in ("/", 1000, "light"), ("/formula?name=Shovel", 360, "dark"):
                page = browser.new_page(
                    base_url=f"http://127.0.0.1:{port}",
                    viewport={"width": width, "height": HEIGHT},
                    color_scheme=scheme,
                )
                page.request.post("/party/as", form={"crafter": "Ash"})
                page.goto(address)
                page.get_by_role("navigation", name="Sections").wait_for()
                drawn = base64.b64encode(page.screenshot()).decode()
                images += f'<img style="{FRAME}" src="data:image/png;base64,{drawn}">'
        page = browser.new_page()
        page.set_content(f'<div style="display: inline-flex; gap: 16px">{images}</div>')
        page.locator("div").screenshot(path=PICTURE, omit_background=True)


if __name__ == "__main__":
    main()
