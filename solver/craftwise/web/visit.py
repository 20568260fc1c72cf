"""What a view knows of its visitor: the campaign as they may see it, who is crafting, and how to answer."""

import re
import secrets
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from typing import Any, TypeVar
from urllib.parse import quote, unquote

from flask import Blueprint, current_app, g, redirect, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from craftwise.api.campaign import Campaign
from craftwise.api.faces import AlreadyDone, Bench, Done
from craftwise.api.resolve import open_bench
from craftwise.errors import Refused, TurnedDown
from craftwise.report import Tone
from craftwise.web.guards import is_gm
from craftwise.web.notices import Notice, notices

CRAFTER = "craftwise-crafter"
ADDRESS = "craftwise.address"
"""In a request's environ: the address of a page that is being shown at another."""

blueprint = Blueprint("visit", __name__)


class NoCampaign(Exception):
    """A view needs the campaign, and none has been started."""


@dataclass(frozen=True)
class Table:
    """The campaign that is being served, as the players see it and as the GM does."""

    players: Campaign
    gm: Campaign
    tag: str
    """Tells its forms from those of another campaign."""

    @classmethod
    def of(cls, campaign: Campaign) -> "Table":
        return cls(campaign.viewed(gm=False), campaign.viewed(gm=True), fingerprint(campaign.path)[:8])


def table() -> Table:
    """One request sees one campaign, even if the GM switches meanwhile."""
    request.environ.setdefault("craftwise.table", current_app.extensions["table"])
    found: Table = request.environ["craftwise.table"]
    return found


@blueprint.app_template_global()
def has_campaign() -> bool:
    return table().players.path.exists()


def campaign() -> Campaign:
    """The GM's view for the GM, and the players' for everyone else."""
    if not has_campaign():
        raise NoCampaign
    return table().gm if is_gm() else table().players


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
    return open_bench(sample=True).bench


def fingerprint(*shown: object) -> str:
    """A form sends this back, to tell whether what its page showed still holds."""
    return sha256(repr(shown).encode()).hexdigest()


def tell(
    text: str, tone: Tone = "good", details: Sequence[str] = (), links: Sequence[tuple[str, str, str]] = ()
) -> None:
    """Put a notice at the top of this browser's next page."""
    notices().leave(Notice(text, tone, details, links))


def position() -> int:
    """The journal's last entry, as it was when this request first asked."""
    if "craftwise.position" not in request.environ:
        request.environ["craftwise.position"] = 0
        with suppress(NoCampaign, TurnedDown):
            request.environ["craftwise.position"] = campaign().journal.position()
    return int(request.environ["craftwise.position"])


@blueprint.app_template_global()
def once(seen: object = None) -> Markup:
    """The hidden fields that make a form act once, on this campaign alone, and only on what was `seen`."""
    fields = Markup(
        '<input type="hidden" name="once" value="{}"><input type="hidden" name="seen" value="{}">'
    )
    return fields.format(f"{table().tag}.{secrets.token_urlsafe(12)}", seen or position())


@blueprint.before_app_request
def _refuse_another_campaigns_form() -> None:
    tag, marked, _ = request.form.get("once", "").partition(".")
    if marked and tag != table().tag:
        raise Refused("the GM has switched to another campaign since that page was shown; nothing was done")


D = TypeVar("D", bound=Done)


def act(action: Callable[..., D], *given: Any, quietly: bool = False, **named: Any) -> D | None:
    """Call `action` with these arguments and the form's one-time token, and tell what it did.

    None for a repeat.
    """
    try:
        done = action(*given, **named, token=request.form["once"])
    except AlreadyDone as repeat:
        tell_repeat(repeat)
        return None
    if quietly:
        return done
    if done.entry:
        tell(done.entry.text, "good", [*done.entry.details, *done.notes])
    elif done.notes:
        tell(done.notes[0], "quiet", done.notes[1:])
    return done


def tell_repeat(repeat: AlreadyDone) -> None:
    undone = ". It has been undone since" if repeat.entry.undone else ""
    tell(f"Done once, not twice: {repeat.entry.text}{undone}", "quiet")


def play(action: Callable[..., D], *given: Any, **named: Any) -> D | None:
    """`act`, for an action that is also told what the form's page showed, and who asks."""
    return act(action, *given, **named, seen=request.form.get("seen"), by=crafter())


def see(address: str) -> ResponseReturnValue:
    """Answer a form with a page that is safe to reload."""
    return redirect(address, 303)


@blueprint.app_template_global()
def here() -> str:
    """The page to return to: this one or, if this answers a form, the one that the form named."""
    if request.method == "GET":
        return request.environ.get(ADDRESS) or request.full_path.removesuffix("?")
    return local(request.form.get("back") or request.referrer or "/")


def local(address: str) -> str:
    """The path and query of an address that a form sent, so that it cannot lead to another site."""
    path = re.sub(r"^(https?://[^/]*)?[/\\\s]*", "", address)
    return "/" + quote(path, safe="/?=&%+#")
