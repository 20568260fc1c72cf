"""The GM's page: house rules, tables, portents and crafters, and the switch to the players' view."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.api.faces import Source, shipped_tables
from craftwise.api.setups import GAMES
from craftwise.web.guards import AS_PLAYER, gm_only, may_be_gm, remember
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside, changed_fields
from craftwise.web.visit import campaign, play, see

blueprint = Blueprint("gm", __name__, url_prefix="/gm")


@blueprint.get("")
@gm_only
@slow("Looking at the portents")
def show() -> ResponseReturnValue:
    return _page()


def _page() -> str:
    settings = campaign().settings
    return render_template(
        "gm.html",
        must_learn=settings.summary().must_learn,
        rules={game: list(own) for game, own in groupby(settings.house_rules(), lambda rule: rule.game)},
        tables={game: (settings.tables_text(game), shipped_tables(game)) for game in GAMES},
        portents=campaign().portents.list().portents,
    )


@blueprint.post("/view")
def view() -> ResponseReturnValue:
    """It leads to the first page, as the address of the one before may name a secret."""
    if not may_be_gm():
        abort(403, "Only the GM's link opens the GM's view.")
    response = see("/")
    remember(response, AS_PLAYER, "yes" if request.form["as"] == "player" else "")
    return response


def _update(field: str, inputs: Iterable[str] = (), **changes: Any) -> ResponseReturnValue:
    with beside(field, **{name: name for name in inputs}):
        play(campaign().settings.update, **changes)
        return see("/gm")
    return _page(), 400


@blueprint.post("/rules")
@gm_only
def rules() -> ResponseReturnValue:
    typed = changed_fields()
    changed = {
        rule.name: typed[rule.name] for rule in campaign().settings.house_rules() if rule.name in typed
    }
    first = min(changed, default="must_learn")
    return _update(first, changed, house_rules=changed, must_learn=typed.get("must_learn"))


@blueprint.post("/tables")
@gm_only
def tables() -> ResponseReturnValue:
    game = request.form["game"]
    return _update(game, tables={game: Source("the changes", request.form["changes"].encode())})


@blueprint.post("/clear")
@gm_only
def clear() -> ResponseReturnValue:
    play(campaign().portents.clear, request.form["formula"], request.form["crafter"])
    return see("/gm")


@blueprint.post("/remove")
@gm_only
def remove() -> ResponseReturnValue:
    play(campaign().crafters.remove, request.form["crafter"])
    return see("/gm")
