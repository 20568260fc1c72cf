"""Who may read the page, who may write, and who is the GM. `TRUSTED_HOSTS` turns foreign hosts away."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial, wraps
from pathlib import PurePath
from typing import Any

from flask import Blueprint, Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

LOOPBACK = ("localhost", "127.0.0.1")
MAX_REQUEST_BYTES = 25_000_000
MAX_FORM_FIELDS = 20_000
AS_PLAYER = "craftwise-as-player"
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    # With "no-referrer", browsers would also blank the Origin of the page's own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}
_COOKIE_SECONDS = 365 * 24 * 3600
# Python takes a file's type from Windows' registry, where some programs have set these to text/plain.
_STATIC_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}

blueprint = Blueprint("guards", __name__)
View = Callable[..., ResponseReturnValue]
_new_token = partial(secrets.token_urlsafe, 16)


@dataclass(frozen=True)
class Share:
    """The addresses at which the table reaches this machine, and the tokens that let a browser in."""

    address: str
    others: tuple[str, ...] = ()
    token: str = field(default_factory=_new_token, repr=False)
    gm_token: str = field(default_factory=_new_token, repr=False)

    def link(self, port: int | str, address: str | None = None, *, gm: bool = False) -> str:
        return f"http://{address or self.address}:{port}/join?token={self.gm_token if gm else self.token}"

    def admits(self, token: str) -> bool:
        return _same(token, self.token) or _same(token, self.gm_token)


def _same(given: str, token: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), token.encode())


def share() -> Share | None:
    shared: Share | None = current_app.extensions["share"]
    return shared


def remember(response: Any, name: str, value: str) -> None:
    response.set_cookie(name, value, max_age=_COOKIE_SECONDS, httponly=True, samesite="Lax")


def _token_cookie() -> str:
    """Browsers send one host's cookies to all of its ports, so each server names its own."""
    return f"craftwise-{request.environ['SERVER_PORT']}"


@blueprint.app_template_global()
def may_be_gm() -> bool:
    """Whether this browser came by the GM's link. A page that is not shared is the GM's."""
    shared = share()
    return not shared or _same(request.cookies.get(_token_cookie(), ""), shared.gm_token)


@blueprint.app_template_global()
def is_gm() -> bool:
    """Whether the GM is looking, and not as a player."""
    return may_be_gm() and not request.cookies.get(AS_PLAYER)


def gm_only(view: View) -> View:
    @wraps(view)
    def guarded(**arguments: Any) -> ResponseReturnValue:
        if not is_gm():
            abort(403, "Only the GM can do that. Nothing was changed.")
        return view(**arguments)

    return guarded


@blueprint.before_app_request
def _guard() -> None:
    here = f"{request.scheme}://{request.host}"  # Raises for a host that is not trusted.
    if request.method not in ("GET", "HEAD"):
        site = request.headers.get("Sec-Fetch-Site", "same-origin")
        if site not in ("same-origin", "none") or request.headers.get("Origin", here) != here:
            abort(403, "Another site tried to act on this campaign. Nothing was changed.")
    if request.endpoint not in ("guards.join", "static") and not is_let_in():
        abort(403, "This table is private. Open the link, or scan the QR code, that its host has.")
    # Werkzeug counts the fields of a multipart form alone.
    encoded = request.get_data() if request.mimetype == "application/x-www-form-urlencoded" else b""
    if max(encoded.count(b"&"), request.query_string.count(b"&")) >= MAX_FORM_FIELDS:
        abort(413)


def is_let_in() -> bool:
    shared = share()
    return not shared or shared.admits(request.cookies.get(_token_cookie(), ""))


@blueprint.get("/join")
def join() -> ResponseReturnValue:
    """The token comes in the query, which is never logged, and moves into a cookie before any page shows."""
    token = request.args.get("token", "")
    if not (shared := share()) or not shared.admits(token):
        abort(403, "This link is out of date. Ask the table's host for the new one.")
    response = redirect("/", 303)
    remember(response, _token_cookie(), token)
    response.delete_cookie(AS_PLAYER)
    return response


@blueprint.after_app_request
def _headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    if request.endpoint == "static" and response.status_code in (200, 304):
        response.mimetype = _STATIC_TYPES[PurePath(request.path).suffix]
        response.headers["Cache-Control"] = "max-age=60"  # Too short to outlast an upgrade.
    return response
