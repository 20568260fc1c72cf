"""Starting a campaign; who is crafting, with which feats and formulas; and the link for the table."""

from collections.abc import Callable
from urllib.parse import quote

import segno
from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from craftwise.campaign.answers import Done
from craftwise.errors import BadInput, Refused
from craftwise.files.alchemy import BlankCounts, sample_party
from craftwise.web.guards import remember, share
from craftwise.web.jobs import slow
from craftwise.web.loot import blank_count, uploaded
from craftwise.web.visit import CRAFTER, act, bench, campaign, has_campaign, here, see, table, tell

blueprint = Blueprint("party", __name__, url_prefix="/party")


@blueprint.get("")
def show() -> ResponseReturnValue:
    return _page()


def _page(**errors: Exception) -> ResponseReturnValue:
    status = 400 if errors else 200
    if not has_campaign():
        return render_template("start.html", path=table().gm.path, errors=errors), status
    link = shared.link(request.environ["SERVER_PORT"]) if (shared := share()) else None
    code = link and segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="The link as a QR code")
    page = render_template(
        "party.html",
        bench=bench(),
        roster=campaign().crafters.list(),
        path=campaign().path,
        link=link,
        code=Markup(code or ""),
        errors=errors,
    )
    return page, status


@blueprint.post("/start")
@slow("Starting the campaign", back="/party")
def start() -> ResponseReturnValue:
    form, new = request.form, table().gm
    if has_campaign():
        tell("The campaign has been started already.", "quiet")
        return see("/")
    crafters = [name for name in form.get("crafters", "").split(",") if name.strip()]
    book, stock = [], []
    try:
        book, stock = uploaded("book"), [sample_party()] if "sample" in form else uploaded("stock")
        done = new.new(
            book, stock, crafters=crafters, must_learn="must_learn" in form, blank_count=blank_count()
        )
    except BadInput as error:
        chosen = {field: request.files.getlist(field) for field in ("stock", "book")}
        named = (
            f for f, files in chosen.items() if any(e.filename and e.filename in str(error) for e in files)
        )
        field = "blank" if isinstance(error, BlankCounts) else next(named, "book" if book else "crafters")
        return _page(**{field: error})
    assert done.entry
    tell(done.entry.text, "good", [*done.entry.details, *done.notes])
    return see("/")


@blueprint.post("/as")
def choose() -> ResponseReturnValue:
    response = redirect(here(), 303)
    name = quote(request.form["crafter"])
    remember(response, CRAFTER, name)
    return response


def _beside(field: str, action: Callable[[str], Done]) -> ResponseReturnValue:
    try:
        act(action)
    except (BadInput, Refused) as error:
        return _page(**{field: error})
    return see("/party")


@blueprint.post("/join")
def join() -> ResponseReturnValue:
    return _beside("newcomer", lambda token: campaign().crafters.add(request.form["newcomer"], token=token))


@blueprint.post("/feat")
def feat() -> ResponseReturnValue:
    form, crafters = request.form, campaign().crafters
    lost = form.get("lose")
    return _beside(
        "feat",
        lambda token: crafters.feat(
            [lost or form["feat"]], crafter=form["crafter"], remove=bool(lost), token=token
        ),
    )


@blueprint.post("/learn")
def learn() -> ResponseReturnValue:
    form, crafters = request.form, campaign().crafters
    return _beside(
        "formula", lambda token: crafters.learn([form["formula"]], crafter=form["crafter"], token=token)
    )
