"""What a view knows of its visitor: the campaign, who is crafting, and what to tell them next."""

import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from threading import Lock
from typing import TypeVar
from urllib.parse import quote, unquote

from flask import Blueprint, Response, current_app, g, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COUNT
from craftwise.api.campaign import Campaign
from craftwise.campaign.answers import AlreadyDone, Done, Entry
from craftwise.errors import BadInput, Refused
from craftwise.files.alchemy import read_bench
from craftwise.report import Tone
from craftwise.web.guards import COOKIE_SECONDS

MAX_WAITING_NOTICES = 500
VISITOR, CRAFTER = "craftwise-visitor", "craftwise-crafter"

blueprint = Blueprint("visit", __name__)


class NoCampaign(Exception):
    """A view needs the campaign, and none has been started."""


@dataclass(frozen=True)
class Notice:
    text: str
    tone: Tone = "good"
    details: Sequence[str] = ()
    links: Sequence[tuple[str, str, str]] = ()
    """Each an address, a label and a remark."""


@dataclass
class Notices:
    """What each browser is told on its next page. They are kept here, as some are too long for a cookie."""

    waiting: list[tuple[str, Notice]] = field(default_factory=list)
    lock: Lock = field(default_factory=Lock)

    def leave(self, visitor: str, notice: Notice) -> None:
        with self.lock:
            self.waiting = [*self.waiting[1 - MAX_WAITING_NOTICES :], (visitor, notice)]

    def take(self, visitor: str) -> list[Notice]:
        with self.lock:
            theirs = [notice for whose, notice in self.waiting if whose == visitor]
            self.waiting = [each for each in self.waiting if each[0] != visitor]
        return theirs


@dataclass(frozen=True)
class Table:
    campaign: Campaign
    notices: Notices


def table() -> Table:
    found: Table = current_app.extensions["table"]
    return found


@blueprint.app_template_global()
def has_campaign() -> bool:
    return table().campaign.path.exists()


def campaign() -> Campaign:
    if not has_campaign():
        raise NoCampaign
    return table().campaign


@blueprint.app_template_global()
def crafter() -> str | None:
    """Who this browser crafts as: the one that it chose, or the only one. None is the whole party."""
    everyone, chosen = crafter_names(), unquote(request.cookies.get(CRAFTER, ""))
    return everyone[0] if len(everyone) == 1 else chosen if chosen in everyone else None


@blueprint.app_template_global()
def crafter_names() -> list[str]:
    if "crafters" not in g:
        g.crafters = campaign().crafters.names() if has_campaign() else []
    return list(g.crafters)


def bench() -> Bench:
    """The campaign as this browser's crafter finds it, or else the sample party."""
    return campaign().bench(crafter()) if has_campaign() else _sample_bench()


@cache
def _sample_bench() -> Bench:
    return read_bench()


def whole(typed: str, least: int = 0, most: int = MAX_COUNT) -> int:
    """The number in a field."""
    if not re.fullmatch(r"\s*[0-9]{1,18}\s*", typed) or not least <= int(typed) <= most:
        raise BadInput(f"give a whole number from {least} to {most:,}")
    return int(typed)


def fingerprint(*shown: object) -> str:
    """A form sends this back, to tell whether what its page showed still holds."""
    return sha256(repr(shown).encode()).hexdigest()


def visitor() -> str:
    """A random name for this browser."""
    known: str = request.environ.setdefault(VISITOR, request.cookies.get(VISITOR) or secrets.token_hex(12))
    return known


@blueprint.after_app_request
def _name_the_browser(response: Response) -> Response:
    if VISITOR in request.environ and VISITOR not in request.cookies:
        response.set_cookie(VISITOR, visitor(), max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


def tell(
    text: str, tone: Tone = "good", details: Sequence[str] = (), links: Sequence[tuple[str, str, str]] = ()
) -> None:
    """Put a notice at the top of this browser's next page."""
    table().notices.leave(visitor(), Notice(text, tone, details, links))


@blueprint.app_template_global()
def notices() -> list[Notice]:
    return table().notices.take(visitor())


@blueprint.app_template_global()
def once() -> Markup:
    """The hidden field that makes a form act once, however often it is sent."""
    return Markup('<input type="hidden" name="once" value="{}">').format(secrets.token_urlsafe(12))


D = TypeVar("D", bound=Done)


def act(action: Callable[[str], D], *, quietly: bool = False) -> D | None:
    """Call `action` with the form's one-time token, and tell what it did. None for a repeat."""
    try:
        done = action(request.form["once"])
    except AlreadyDone as repeat:
        tell(f"Done once, not twice: {repeat.entry.text}", "quiet")
        return None
    if quietly:
        return done
    if done.entry:
        tell(done.entry.text, "good", [*done.entry.details, *done.notes])
    elif done.notes:
        tell(done.notes[0], "quiet", done.notes[1:])
    return done


@blueprint.app_template_global()
def next_undo() -> Entry | None:
    with suppress(NoCampaign, BadInput, Refused):
        return campaign().journal.log(0).next_undo
    return None


def see(address: str) -> ResponseReturnValue:
    """Answer a form with a page that is safe to reload."""
    return redirect(address, 303)


@blueprint.app_template_global()
def here() -> str:
    """The page to return to: this one or, if this answers a form, the one that the form named."""
    if request.method == "GET":
        return request.full_path.removesuffix("?")
    return local(request.form.get("back") or request.referrer or "/")


def local(address: str) -> str:
    """The path and query of an address that a form sent, so that it cannot lead to another site."""
    path = re.sub(r"^(https?://[^/]*)?[/\\\s]*", "", address)
    return "/" + quote(path, safe="/?=&%+#")
