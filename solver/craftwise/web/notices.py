"""What each browser is told at the top of its next page."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field
from threading import Lock

from flask import Blueprint, Response, current_app, request

from craftwise.report import Tone
from craftwise.web.guards import is_gm, remember

MAX_WAITING = 500
VISITOR = "craftwise-visitor"

blueprint = Blueprint("notices", __name__)
Reader = tuple[str, bool]
"""A browser, and whether the GM is looking: what the GM is told may name a secret."""


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Tone = "good"
    details: Sequence[str] = ()
    links: Sequence[tuple[str, str, str]] = ()
    """Each an address, a label and a remark."""


@dataclass
class Notices:
    """They are kept here, as some are too long for a cookie."""

    waiting: list[tuple[Reader, Notice]] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)

    def leave(self, notice: Notice) -> None:
        with self.lock:
            self.waiting = [*self.waiting[1 - MAX_WAITING :], (reader(), notice)]

    def any_waiting(self) -> bool:
        return reader() in dict(self.waiting)

    def take(self) -> list[Notice]:
        me = reader()
        with self.lock:
            mine = [notice for whose, notice in self.waiting if whose == me]
            self.waiting = [each for each in self.waiting if each[0] != me]
        return mine


def notices() -> Notices:
    found: Notices = current_app.extensions["notices"]
    return found


def reader() -> Reader:
    visitor = request.environ.setdefault(VISITOR, request.cookies.get(VISITOR) or secrets.token_hex(12))
    return visitor, is_gm()


@blueprint.after_app_request
def _name_the_browser(response: Response) -> Response:
    if VISITOR in request.environ and VISITOR not in request.cookies:
        remember(response, VISITOR, request.environ[VISITOR])
    return response
