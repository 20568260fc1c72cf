"""The page, as a Flask app. Each module of `PARTS` has a `blueprint`."""

from importlib import import_module

from flask import Flask

from craftwise import report
from craftwise.api.campaign import Campaign
from craftwise.web import guards
from craftwise.web.jobs import Jobs
from craftwise.web.visit import Notices, Table

PARTS = (
    *("guards", "visit", "mishaps", "jobs", "blocks", "wording"),
    *("home", "formulas", "bags", "loot", "plans", "journal", "party", "games", "projects"),
)


def create_app(campaign: Campaign, share: guards.Share | None = None) -> Flask:
    """The campaign's file need not exist yet: until it does, the page shows the sample party."""
    app = Flask(__name__)
    app.config.update(
        MAX_CONTENT_LENGTH=guards.MAX_REQUEST_BYTES,
        MAX_FORM_MEMORY_SIZE=guards.MAX_REQUEST_BYTES,
        MAX_FORM_PARTS=guards.MAX_FORM_FIELDS,
        TRUSTED_HOSTS=[*guards.LOOPBACK, *([share.address] if share else [])],
    )
    app.extensions.update(table=Table(campaign, Notices()), jobs=Jobs(), share=share)
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    app.jinja_env.filters.update(
        number=report.number, percent=report.percent, counted=report.counted, listed=report.listed
    )
    for part in PARTS:
        app.register_blueprint(import_module(f"craftwise.web.{part}").blueprint)
    return app
