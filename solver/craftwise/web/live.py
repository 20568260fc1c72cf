"""Keeping open pages true.

Each page asks for the campaign's stamp twice a second. When that has changed it fetches itself again, which
is a *refresh*, and static/live.js patches in the difference. Refreshes give way to players' own requests.
"""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, field
from threading import Condition, Lock

from flask import Blueprint, Response, current_app, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.errors import TurnedDown
from craftwise.web.guards import is_gm
from craftwise.web.notices import notices
from craftwise.web.visit import NoCampaign, campaign, position, table

MAX_YIELD_SECONDS = 0.8
"""The longest that a refresh gives way."""
BETWEEN_REQUESTS_SECONDS = 0.05
"""A form and the page that answers it are two requests, and no refresh should slip in between them."""
_YIELDS_UNTIL = "craftwise.yields-until"
_BAR = b"<!--bar-->"
_TOO_SLIGHT_TO_WAIT = ("static", "live.pulse", "jobs.step")

blueprint = Blueprint("live", __name__)


@dataclass
class Traffic:
    """The requests that a player is waiting for."""

    under_way: int = 0
    last_ended: float = 0
    changed: Condition = field(default_factory=Condition)
    refreshing: Lock = field(default_factory=Lock)

    @contextmanager
    def foreground(self) -> Iterator[None]:
        with self.changed:
            self.under_way += 1
        try:
            yield
        finally:
            with self.changed:
                self.under_way -= 1
                self.last_ended = time.monotonic()
                self.changed.notify_all()

    @contextmanager
    def background(self) -> Iterator[None]:
        """One at a time, and in a lull, unless that takes too long to come."""
        request.environ[_YIELDS_UNTIL] = time.monotonic() + MAX_YIELD_SECONDS
        has_turn = self.refreshing.acquire(timeout=MAX_YIELD_SECONDS)
        try:
            give_way()
            yield
        finally:
            if has_turn:
                self.refreshing.release()


def give_way() -> None:
    """In a refresh: wait for a lull."""
    traffic: Traffic = current_app.extensions["traffic"]
    deadline = request.environ.get(_YIELDS_UNTIL, 0)
    with traffic.changed:
        while (now := time.monotonic()) < deadline:
            lull = deadline if traffic.under_way else traffic.last_ended + BETWEEN_REQUESTS_SECONDS
            if lull <= now:
                return
            traffic.changed.wait(min(lull, deadline) - now)


def is_refresh() -> bool:
    """Whether a script is asking, and not a player."""
    return "Craftwise-Refresh" in request.headers


def turn() -> AbstractContextManager[None]:
    """Held while a request is answered."""
    traffic: Traffic = current_app.extensions["traffic"]
    if request.endpoint in _TOO_SLIGHT_TO_WAIT:
        return nullcontext()
    return traffic.background() if is_refresh() and request.method == "GET" else traffic.foreground()


@blueprint.before_app_request
def _note_the_position() -> None:
    """Before the view reads, so that it is never newer than what the page shows."""
    if request.endpoint not in _TOO_SLIGHT_TO_WAIT:
        position()


@blueprint.app_template_global()
def stamp() -> str:
    """Changes whenever an open page may have to."""
    return f"{is_gm()} {table().tag} {position()}"


@blueprint.get("/pulse")
def pulse() -> ResponseReturnValue:
    return Response(stamp(), mimetype="text/plain")


def bar_alone() -> ResponseReturnValue:
    """A refresh that leaves the rest of the page as it is."""
    return Response(_BAR)


@blueprint.after_app_request
def _draw_the_bar(response: Response) -> Response:
    """Undo and the notices are drawn as a page is sent, since it may have been made some time ago."""
    if response.mimetype == "text/html" and _BAR in (html := response.get_data()):
        bar = render_template("bar.html", **_latest(), notices=() if is_refresh() else notices().take())
        response.set_data(html.replace(_BAR, bar.encode(), 1))
    return response


def _latest() -> dict[str, object]:
    """The journal's last entry, and those that this visitor may undo and redo."""
    try:
        log = campaign().journal.log(1)
    except (NoCampaign, TurnedDown):
        return {}
    offers = {"undo": log.next_undo, "redo": log.next_redo}
    allowed = {name: entry for name, entry in offers.items() if entry and (is_gm() or not entry.gm_only)}
    return {"last": log.entries[-1] if log.entries else None, **allowed}
