"""What the visitor sees when a request cannot be met, and no form has taken the error for its own."""

from flask import Blueprint, Response, render_template, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, InternalServerError, RequestEntityTooLarge, SecurityError

from craftwise.api.faces import AlreadyDone
from craftwise.errors import TurnedDown, Unknown
from craftwise.web.guards import MAX_FORM_FIELDS, MAX_REQUEST_BYTES
from craftwise.web.live import bar_alone, is_refresh
from craftwise.web.mistakes import errors, sentence
from craftwise.web.notices import notices
from craftwise.web.visit import NoCampaign, here, see, tell, tell_repeat

_TITLES = {403: "Not let in", 404: "Nothing is here", 413: "That is too large", 500: "Something went wrong"}
_SECTIONS = {"projects": "/games"}
"""Where to go from a part's page that is gone, if not to the first page."""

blueprint = Blueprint("mishaps", __name__)


@blueprint.app_errorhandler(NoCampaign)
def _no_campaign(error: NoCampaign) -> ResponseReturnValue:
    if is_refresh():
        return bar_alone()
    tell("That needs a campaign, and none has been started.", "warn")
    return see("/party")


@blueprint.app_errorhandler(AlreadyDone)
def _repeat(repeat: AlreadyDone) -> ResponseReturnValue:
    tell_repeat(repeat)
    return see(here())


@blueprint.app_errorhandler(TurnedDown)
def _turned_down(error: TurnedDown) -> ResponseReturnValue:
    # If a refused form's own page is gone too, the refusal is what the visitor needs to hear.
    cause, is_gone = sentence(next(iter(errors().values()), error)), isinstance(error, Unknown)
    if request.method == "POST":
        if is_refresh():
            return Response(cause, 409, mimetype="text/plain")
        tell(cause, "bad")
        return see(here())
    if is_refresh() and not is_gone:
        return bar_alone()
    if not is_refresh() and notices().any_waiting() and request.path != "/":
        # The visitor's own action, such as an undo, has taken away what this page showed.
        return see(_SECTIONS.get(request.blueprint or "", "/"))
    # The tabs and the bar read the campaign, which may be what is at fault.
    frame = "base.html" if is_gone else "shell.html"
    return render_template("mishap.html", frame=frame, title="That cannot be shown", cause=cause), 400


@blueprint.app_errorhandler(HTTPException)
def _http(error: HTTPException) -> ResponseReturnValue:
    if isinstance(error, SecurityError):
        text = "Craftwise answers only at the address that it printed.\n"
        return Response(text, 400, mimetype="text/plain")
    cause = error.description
    if isinstance(error, RequestEntityTooLarge):
        cause = f"A form may send {MAX_REQUEST_BYTES // 10**6} MB, in at most {MAX_FORM_FIELDS:,} fields."
    elif isinstance(error, InternalServerError):
        cause = "This is a fault in Craftwise. The terminal that runs it has the details."
    status = error.code or 500
    return render_template("mishap.html", title=_TITLES.get(status, error.name), cause=cause), status
