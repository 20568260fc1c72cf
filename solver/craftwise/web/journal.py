"""The journal, undo and redo."""

from itertools import groupby

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.api.reports import entry_lines
from craftwise.web.guards import is_gm
from craftwise.web.mistakes import beside
from craftwise.web.visit import act, campaign, here, see

ENTRIES = 50
LINES = 6
"""Of one entry, in the list. Its own page has them all."""
FILTERS = ("item", "crafter", "since", "until")

blueprint = Blueprint("journal", __name__)


@blueprint.get("/journal")
def show() -> ResponseReturnValue:
    asked = {name: request.args.get(name, "").strip() for name in FILTERS}
    with beside("item", **{name: name for name in FILTERS}):
        return _page(asked, **asked, before=request.args.get("before") or None)
    return _page(asked), 400


def _page(asked: dict[str, str], **filters: str | None) -> str:
    log = campaign().journal.log(ENTRIES, **filters)
    days = groupby(reversed(log.entries), lambda entry: entry.at.astimezone().date())
    return render_template("journal.html", log=log, days=days, asked=asked, lines=entry_lines, most=LINES)


@blueprint.get("/journal/<int:number>")
def entry(number: int) -> ResponseReturnValue:
    entry = campaign().journal.entry(number)
    return render_template("book_journal_entry.html", entry=entry, lines=entry_lines(entry, None))


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    form, journal = request.form, campaign().journal
    if "earlier" in form:
        act(journal.undo, earlier=form["earlier"], as_player=not is_gm())
    else:
        act(journal.undo, entry=form["entry"], as_player=not is_gm())
    return see(here())


@blueprint.post("/redo")
def redo() -> ResponseReturnValue:
    act(campaign().journal.redo, request.form["entry"], as_player=not is_gm())
    return see(here())
