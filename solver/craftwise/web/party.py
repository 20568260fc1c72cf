"""Who is crafting, with which feats and formulas; and the link for the table."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import segno
from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from craftwise.api.faces import Done
from craftwise.web.campaigns import start_page
from craftwise.web.guards import remember, share
from craftwise.web.mistakes import beside
from craftwise.web.visit import CRAFTER, bench, campaign, has_campaign, here, play, see

blueprint = Blueprint("party", __name__, url_prefix="/party")


@blueprint.get("")
def show() -> str:
    if not has_campaign():
        return start_page()
    return render_template(
        "party.html", bench=bench(), roster=campaign().crafters.list(), path=campaign().path
    )


@blueprint.app_template_global()
def table_link(*, gm: bool = False) -> str | None:
    """On the network by which this browser came, which is known to work."""
    shared, address = share(), request.host.partition(":")[0]
    if not shared:
        return None
    return shared.link(request.environ["SERVER_PORT"], address if address in shared.others else None, gm=gm)


@blueprint.app_template_filter()
def qr_code(link: str) -> Markup:
    return Markup(segno.make_qr(link).svg_inline(omitsize=True, light="#fff", title="The link as a QR code"))


@blueprint.post("/as")
def choose() -> ResponseReturnValue:
    response = see(here())
    remember(response, CRAFTER, quote(request.form["crafter"]))
    return response


def _change(field: str, action: Callable[..., Done], *given: Any, **named: Any) -> ResponseReturnValue:
    with beside(field):
        play(action, *given, **named)
        return see("/party")
    return show(), 400


@blueprint.post("/join")
def join() -> ResponseReturnValue:
    return _change("newcomer", campaign().crafters.add, request.form["newcomer"])


@blueprint.post("/feat")
def feat() -> ResponseReturnValue:
    form = request.form
    lost = form.get("lose")
    return _change("feat", campaign().crafters.feat, lost or form["feat"], form["crafter"], remove=bool(lost))


@blueprint.post("/learn")
def learn() -> ResponseReturnValue:
    form, crafters = request.form, campaign().crafters
    if "unlearn" in form:
        return _change("formula", crafters.unlearn, form["unlearn"], form["crafter"])
    return _change("formula", crafters.learn, form["formula"], form["crafter"])
