"""Files that a form reads, and the answers to what their reader asks. uploads.html draws both.

A browser cannot be made to upload a file again, so the form carries those that it was given.
"""

import base64
from typing import Any

from flask import Blueprint, abort, request

from craftwise.api.faces import Doubt, Source
from craftwise.errors import BadInput
from craftwise.web.figures import whole

_SLIP = "slip:"

blueprint = Blueprint("uploads", __name__)


def uploaded(field: str, needed: str | None = None) -> list[Source]:
    """The files that were just chosen or, if none was, those that are carried and still ticked.

    If they are `needed`, that is what to say when there are none.
    """
    read: dict[str, list[Source]] = request.environ.setdefault("craftwise.uploads", {})
    if field not in read:
        chosen = [
            Source(file.filename, file.read()) for file in request.files.getlist(field) if file.filename
        ]
        read[field] = chosen or [_unpacked(each) for each in request.form.getlist(f"{field}-carried")]
    if needed and not read[field]:
        raise BadInput(needed)
    return read[field]


def _unpacked(carried: str) -> Source:
    data, _, name = carried.partition(" ")
    try:
        return Source(name, base64.urlsafe_b64decode(data))
    except ValueError:
        abort(400)


@blueprint.app_template_global()
def carried(field: str) -> list[tuple[str, str]]:
    """Each file that has been read: its name, and the value that carries it."""
    sources: list[Source] = request.environ.get("craftwise.uploads", {}).get(field, [])
    return [(each.name, f"{base64.urlsafe_b64encode(each.data).decode()} {each.name}") for each in sources]


def answers() -> dict[str, Any]:
    """A reader's `columns`, `blank_count` and `corrections`, as they have been answered so far."""
    form = request.form
    return {
        "columns": form.getlist("column"),
        "blank_count": whole(form["blank"], 0, 1) if form.get("blank") else None,
        "corrections": corrections(),
    }


@blueprint.app_template_global()
def corrections() -> dict[str, str]:
    """What each slip was said to be, which may be just what was typed."""
    return {key.removeprefix(_SLIP): name for key, name in request.form.items() if key.startswith(_SLIP)}


@blueprint.app_template_test("doubt")
def is_doubt(error: object) -> bool:
    return isinstance(error, Doubt)
