"""The GM's page: house rules, tables, portents and crafters, and the switch to the players' view."""

from collections.abc import Callable
from itertools import groupby

from flask import Blueprint, abort, redirect, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.api.faces import Done, Source, shipped_tables
from craftwise.api.setups import GAMES
from craftwise.errors import TurnedDown
from craftwise.web.guards import AS_PLAYER, gm_only, may_be_gm, remember
from craftwise.web.jobs import slow
from craftwise.web.mistakes import Errors, changed_fields
from craftwise.web.visit import act, campaign, play, see

blueprint = Blueprint("gm", __name__, url_prefix="/gm")


@blueprint.get("")
@gm_only
@slow("Looking at the portents")
def show() -> ResponseReturnValue:
    return _page({})


def _page(errors: Errors) -> str:
    settings = campaign().settings
    return render_template(
        "gm.html",
        must_learn=settings.summary().must_learn,
        rules={game: list(own) for game, own in groupby(settings.house_rules(), lambda rule: rule.game)},
        tables={game: (settings.tables_text(game), shipped_tables(game)) for game in GAMES},
        portents=campaign().portents.list().portents,
        errors=errors,
    )


@blueprint.post("/view")
def view() -> ResponseReturnValue:
    """It leads to the first page, as the address of the one before may name a secret."""
    if not may_be_gm():
        abort(403, "Only the GM's link opens the GM's view.")
    response = redirect("/", 303)
    remember(response, AS_PLAYER, "yes" if request.form["as"] == "player" else "")
    return response


def _update(action: Callable[[str], Done], field: Callable[[TurnedDown], str]) -> ResponseReturnValue:
    try:
        act(action)
    except TurnedDown as error:
        return _page({field(error): error}), 400
    return see("/gm")


@blueprint.post("/rules")
@gm_only
def rules() -> ResponseReturnValue:
    settings, typed = campaign().settings, changed_fields()
    changed = {rule.name: typed[rule.name] for rule in settings.house_rules() if rule.name in typed}
    return _update(
        lambda token: settings.update(house_rules=changed, must_learn=typed.get("must_learn"), token=token),
        lambda error: str(error.path[-1]) if error.path and error.path[-1] in changed else min(changed),
    )


@blueprint.post("/tables")
@gm_only
def tables() -> ResponseReturnValue:
    game = request.form["game"]
    changes = {game: Source("the changes", request.form["changes"].encode())}
    return _update(lambda token: campaign().settings.update(tables=changes, token=token), lambda _: game)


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
