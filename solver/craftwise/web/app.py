"""The page, as a Flask app. Each module of `PARTS` has a `blueprint`."""

from importlib import import_module

from flask import Flask, Response

from craftwise.api.campaign import Campaign
from craftwise.web import guards
from craftwise.web.jobs import Jobs
from craftwise.web.kept import KeptPages
from craftwise.web.live import Traffic, turn
from craftwise.web.notices import Notices
from craftwise.web.visit import Table

PARTS = (
    # A request passes these in order, and its answer passes them in reverse.
    *("guards", "notices", "visit", "mistakes", "live", "kept"),
    *("mishaps", "jobs", "blocks", "wording", "dice", "uploads"),
    *("home", "formulas", "bags", "loot", "plans", "playing", "games", "projects"),
    *("shops", "book", "journal", "party", "campaigns", "gm"),
)


class _App(Flask):
    def full_dispatch_request(self) -> Response:
        with turn():
            return super().full_dispatch_request()


def create_app(campaign: Campaign, share: guards.Share | None = None) -> Flask:
    """The campaign's file need not exist yet: until it does, the page shows the sample party."""
    app = _App(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=guards.MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=guards.MAX_REQUEST_BYTES,
        MAX_FORM_PARTS=guards.MAX_FORM_FIELDS,
        TRUSTED_HOSTS=[*guards.LOOPBACK, *([share.address, *share.others] if share else [])],
    )
    app.extensions.update(
        table=Table.of(campaign),
        notices=Notices(),
        jobs=Jobs(),
        kept=KeptPages(),
        traffic=Traffic(),
        share=share,
    )
    app.extensions["first campaign"] = campaign.path
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for part in PARTS:
        app.register_blueprint(import_module(f"craftwise.web.{part}").blueprint)
    return app
