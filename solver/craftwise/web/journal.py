"""The journal, and undo."""

from itertools import groupby

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.api.reports import entry_lines
from craftwise.web.visit import act, campaign, here, see, whole

ENTRIES = 50

blueprint = Blueprint("journal", __name__)


@blueprint.get("/journal")
def show() -> ResponseReturnValue:
    log = campaign().journal.log(ENTRIES, before=whole(request.args.get("before", "0")) or None)
    days = groupby(reversed(log.entries), lambda entry: entry.at.astimezone().date())
    return render_template("journal.html", log=log, days=days, entry_lines=entry_lines)


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    act(lambda token: campaign().journal.undo(whole(request.form["entry"]), token=token))
    return see(here())
