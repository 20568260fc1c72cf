"""A form's mistakes: each stands beside its field, and a "did you mean" can be tapped. ui.html draws them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, abort, request
from flask.typing import ResponseReturnValue
from markupsafe import escape
from werkzeug.datastructures import ImmutableMultiDict, MultiDict

from craftwise.api.faces import AlreadyDone
from craftwise.errors import TurnedDown
from craftwise.web.visit import see, tell
from craftwise.web.wording import address

blueprint = Blueprint("mistakes", __name__)


@blueprint.app_template_global()
def errors() -> dict[str, TurnedDown]:
    """What this request's page is to show as wrong, by the name of the input that each is about."""
    found: dict[str, TurnedDown] = request.environ.setdefault("craftwise.errors", {})
    return found


@contextmanager
def beside(otherwise: str, **inputs: str) -> Iterator[None]:
    """If the block is turned down, the cause goes into `errors`, and the view goes on to draw its form again.

    `inputs` names the input that stands for each of the request's fields. The rest go to `otherwise`.
    """
    try:
        yield
    except AlreadyDone:
        raise
    except TurnedDown as error:
        errors()[next((inputs[str(part)] for part in error.path if part in inputs), otherwise)] = error


def tell_the_rest(page: str) -> None:
    """What others have done may have taken a form off its page, and with it the place for its error."""
    while errors():
        _, error = errors().popitem()
        if escape(error.cause[1:]) not in page:
            tell(sentence(error), "bad")


@blueprint.app_template_global()
def changed_fields() -> dict[str, str]:
    """The form, less each field that equals its twin "NAME-shown", and so must overwrite nothing."""
    form = request.form
    return {name: value for name, value in form.items() if value != form.get(f"{name}-shown")}


@blueprint.app_template_filter()
def sentence(error: object) -> str:
    """An error's cause, which is worded to follow a place and a colon, standing alone."""
    text = error.message if isinstance(error, TurnedDown) else str(error)
    first = text[:1] if "." in text.partition(" ")[0] else text[:1].upper()  # A file's name keeps its case.
    return first + text[1:] + ("" if text.endswith((".", "?", "!")) else ".")


@blueprint.app_template_global()
def correction(name: str, typed: str, meant: str) -> str:
    """The value of a button called "meant", which sends its form with the slip in `name` mended."""
    return json.dumps([name, typed, meant])


@blueprint.before_app_request
def _mend_the_slip() -> ResponseReturnValue | None:
    if "meant" in request.args:
        return see(address(request.path, **_mended(request.args).to_dict(flat=False)))
    if "meant" in request.form:
        request.form = ImmutableMultiDict(_mended(request.form))
    return None


def _mended(sent: "MultiDict[str, str]") -> "MultiDict[str, str]":
    fields = MultiDict(sent)
    try:
        name, typed, meant = map(str, json.loads(fields.pop("meant")))
    except (TypeError, ValueError):
        abort(400)
    slip = re.compile(r"(?<!\w)" + r"\s+".join(map(re.escape, typed.split())) + r"(?!\w)", re.IGNORECASE)
    # "Iron" may be a slip for "Iron Ingot", in a list that has "Iron Plate" too.
    values = fields.getlist(name)
    exact = [bool(slip.fullmatch(value.strip())) for value in values]
    fields.setlist(
        name,
        [
            slip.sub(lambda _: meant, value) if is_exact or not any(exact) else value
            for value, is_exact in zip(values, exact, strict=True)
        ],
    )
    return fields
