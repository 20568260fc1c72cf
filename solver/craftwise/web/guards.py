"""Who may read the page, and who may write. Flask's `TRUSTED_HOSTS` turns foreign Host headers away."""

import secrets
from dataclasses import dataclass, field

from flask import Blueprint, Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue

LOOPBACK = ("localhost", "127.0.0.1")
MAX_REQUEST_BYTES = 25_000_000
MAX_FORM_FIELDS = 20_000
COOKIE_SECONDS = 365 * 24 * 3600
HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    # With "no-referrer", browsers would also blank the Origin of the page's own forms.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
}

blueprint = Blueprint("guards", __name__)


@dataclass(frozen=True)
class Share:
    """The address at which the table reaches this machine, and the token that lets a browser in."""

    address: str
    token: str = field(default_factory=lambda: secrets.token_urlsafe(16), repr=False)

    def link(self, port: int | str) -> str:
        return f"http://{self.address}:{port}/join?token={self.token}"

    def admits(self, token: str) -> bool:
        return secrets.compare_digest(token.encode(errors="replace"), self.token.encode())


def share() -> Share | None:
    shared: Share | None = current_app.extensions["share"]
    return shared


def _cookie() -> str:
    """Browsers send one host's cookies to all of its ports, so each server names its own."""
    return f"craftwise-{request.environ['SERVER_PORT']}"


@blueprint.before_app_request
def _guard() -> None:
    here = f"{request.scheme}://{request.host}"  # Raises for a host that is not trusted.
    if request.method not in ("GET", "HEAD"):
        site = request.headers.get("Sec-Fetch-Site", "same-origin")
        if site not in ("same-origin", "none") or request.headers.get("Origin", here) != here:
            abort(403, "Another site tried to act on this campaign. Nothing was changed.")
    shared = share()
    needs_token = request.endpoint not in ("guards.join", "static")
    if shared and needs_token and not shared.admits(request.cookies.get(_cookie(), "")):
        abort(403, "This table is private. Open the link, or scan the QR code, that its host has.")


@blueprint.get("/join")
def join() -> ResponseReturnValue:
    """The token comes in the query, which is never logged, and moves into a cookie before any page shows."""
    token = request.args.get("token", "")
    if not (shared := share()) or not shared.admits(token):
        abort(403, "This link is out of date. Ask the table's host for the new one.")
    response = redirect("/", 303)
    response.set_cookie(_cookie(), token, max_age=COOKIE_SECONDS, httponly=True, samesite="Lax")
    return response


@blueprint.after_app_request
def _headers(response: Response) -> Response:
    response.headers.update(HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
