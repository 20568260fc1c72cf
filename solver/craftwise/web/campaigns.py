"""Starting a campaign, and switching to another of the folder's. Both are the GM's."""

import re
from pathlib import Path
from typing import Any

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.api.campaign import Campaign
from craftwise.api.faces import sample_party
from craftwise.api.sample import fantasy_sample
from craftwise.errors import BadInput, Refused, about
from craftwise.web.guards import gm_only
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside
from craftwise.web.uploads import answers, uploaded
from craftwise.web.visit import Table, fingerprint, has_campaign, local, see, table, tell

SUFFIX = ".craftwise"
_FILE_NAME = re.compile(r"(?!(con|prn|aux|nul|com\d|lpt\d)$)\w[\w '()-]{0,59}", re.IGNORECASE)
"""One that every system takes, and that stays in the folder."""

blueprint = Blueprint("campaigns", __name__, url_prefix="/party")


def _in_the_folder() -> dict[str, Path]:
    """The one that `serve` was given counts, whatever it is called."""
    first: Path = current_app.extensions["first campaign"]
    return {path.name: path for path in sorted({first, *first.parent.glob(f"*{SUFFIX}")}) if path.is_file()}


def _switch_to(campaign: Campaign) -> None:
    current_app.extensions["table"] = Table.of(campaign)


def start_page(**shown: Any) -> str:
    asked_from = request.values.get("next") or ("" if has_campaign() else request.referrer) or "/"
    return render_template(
        "start.html",
        path=table().gm.path,
        others=[name for name, path in _in_the_folder().items() if path != table().gm.path],
        next=local(asked_from),
        **shown,
    )


@blueprint.get("/start")
@gm_only
def show() -> ResponseReturnValue:
    return start_page()


@blueprint.post("/start")
@gm_only
@slow("Starting the campaign", back="/party/start")
def start() -> ResponseReturnValue:
    if has_campaign() and "name" not in request.form:
        tell("The campaign has been started already.", "quiet")
        return see("/")
    with beside("crafters", name="name", book="book", stock="stock"):
        return _preview_or_start()
    return start_page(), 400


def _preview_or_start() -> ResponseReturnValue:
    """Files are taken in only once their preview has been seen."""
    form, book, stock = request.form, uploaded("book"), uploaded("stock")
    campaign = _named(form["name"]) if "name" in form else table().gm
    sample = fantasy_sample() if "fantasy" in form else {"stock": sample_party()} if "sample" in form else {}
    asked = {
        "book": sample.get("book", book),
        "stock": sample.get("stock", stock),
        "crafters": [name for name in form.get("crafters", "").split(",") if name.strip()],
        "must_learn": "must_learn" in form,
        **answers(),
    }
    if book or stock:
        preview = campaign.new(**asked, preview=True)
        if form.get("take") != (effect := fingerprint(preview.changes, preview.details)):
            return start_page(preview=preview, effect=effect)
    done = campaign.new(**asked)
    if "shop" in sample:
        campaign.shops.add(sample["shop"])
    _switch_to(campaign)
    tell(f"Started the campaign {campaign.path.name}", "good", [*done.details, *done.notes])
    came_from = local(form.get("next", "/"))
    return see(came_from if came_from.startswith(("/kept/", "/games")) else "/")


def _named(typed: str) -> Campaign:
    name = names.tidy(typed).removesuffix(SUFFIX)
    with about("name"):
        if not _FILE_NAME.fullmatch(name):
            raise BadInput("give it a name of up to 60 letters, digits, spaces and hyphens")
        if names.key(name + SUFFIX) in map(names.key, _in_the_folder()):
            raise Refused(f'there is a campaign called "{name}" already, and none is ever overwritten')
    return Campaign(table().gm.path.with_name(name + SUFFIX), gm=True)


@blueprint.post("/open")
@gm_only
def open_another() -> ResponseReturnValue:
    found = _in_the_folder()
    campaign = Campaign(found[names.choose("campaign", request.form["file"], found)])
    campaign.journal.position()  # Refuses a file that is no campaign, before anyone is switched to it.
    _switch_to(campaign)
    tell(f"The table now plays {campaign.path.name}")
    return see("/")
