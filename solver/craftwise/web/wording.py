"""What the templates share: the reports' wording, addresses, and elements as chips."""

from collections.abc import Sequence
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import urlencode

from flask import Blueprint
from flask.blueprints import BlueprintSetupState
from markupsafe import Markup

from craftwise.alchemy import reports
from craftwise.alchemy.can_report import LONG_SHOT, cost_text, hint, prepared_text
from craftwise.report import counted, dice_text, house_rule_lines, listed, number, percent, times

_CHIP = Markup(
    '<span class="element e{place}"><svg class="icon" aria-hidden="true">'
    '<use href="/static/icons.svg#element-{place}"/></svg>{value:,} {name}</span>'
)

blueprint = Blueprint("wording", __name__)


@blueprint.record_once
def _lend_the_wording(state: BlueprintSetupState) -> None:
    jinja = state.app.jinja_env
    jinja.filters.update(number=number, percent=percent, counted=counted, listed=listed)
    jinja.filters.update(cost=cost_text, dice_text=dice_text, pieces=reports.pieces_text)
    jinja.globals.update(
        LONG_SHOT=LONG_SHOT,
        hint=hint,
        prepared_text=prepared_text,
        times=times,
        house_rule_lines=house_rule_lines,
    )


@blueprint.app_template_global()
def address(path: str, **query: str | int | Sequence[str] | None) -> str:
    """Names go in the query: in a path, a browser would take one such as ".." for a step back."""
    given = urlencode({key: value for key, value in query.items() if value}, doseq=True)
    return f"{path}?{given}" if given else path


@blueprint.app_template_filter()
@lru_cache(maxsize=8192)
def formula_address(name: str) -> str:
    return address("/formula", name=name)


@blueprint.app_template_filter()
def anchor(named: object) -> str:
    """An id that a row keeps, wherever in its list it comes to stand."""
    return blake2b(repr(named).encode(), digest_size=6).hexdigest()


@blueprint.app_template_filter()
@lru_cache(maxsize=8192)
def chips(values: tuple[int, ...], elements: tuple[str, ...]) -> Markup:
    """Each element has a shape and its name as well as a colour. Long lists draw this for every row."""
    return Markup("").join(
        _CHIP.format(place=place, value=value, name=elements[place])
        for place, value in enumerate(values)
        if value
    )
