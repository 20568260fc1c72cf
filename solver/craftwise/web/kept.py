"""A page that answers a form is kept at an address of its own.

So Back and Reload never send a form again, and Undo can return to a form with all that was typed in it.
"""

import secrets
from dataclasses import dataclass, field
from threading import Lock

from flask import Blueprint, Response, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue

from craftwise.web.guards import is_gm, is_let_in
from craftwise.web.mistakes import tell_the_rest
from craftwise.web.visit import see, table, tell

MAX_PAGES = 500
MAX_BYTES = 100_000_000

blueprint = Blueprint("kept", __name__)


@dataclass(frozen=True)
class KeptPage:
    html: bytes
    status: int
    gm: bool
    table: str


@dataclass
class KeptPages:
    by_id: dict[str, KeptPage] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)

    def keep(self, page: KeptPage) -> str:
        """The oldest make room."""
        id = secrets.token_urlsafe(12)
        with self.lock:
            size = sum(len(each.html) for each in self.by_id.values())
            while len(self.by_id) >= MAX_PAGES or size > MAX_BYTES:
                size -= len(self.by_id.pop(next(iter(self.by_id))).html)
            self.by_id[id] = page
        return id


@blueprint.after_app_request
def _keep_a_forms_answer(response: Response) -> Response:
    is_page = response.mimetype == "text/html" and response.status_code in (200, 400)
    if request.method != "POST" or not is_page or not is_let_in():
        return response
    tell_the_rest(response.get_data(as_text=True))
    page = KeptPage(response.get_data(), response.status_code, is_gm(), table().tag)
    id = current_app.extensions["kept"].keep(page)
    return current_app.make_response(redirect(url_for("kept.show", id=id), 303))


@blueprint.get("/kept/<id>")
def show(id: str) -> ResponseReturnValue:
    page: KeptPage | None = current_app.extensions["kept"].by_id.get(id)
    if not page or (page.gm and not is_gm()) or page.table != table().tag:
        tell("That page is no longer kept.", "quiet")
        return see("/")
    return Response(page.html, page.status)
