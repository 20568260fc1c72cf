"""The dice games: a project's form beside its plan. The form is all the state that there is."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.campaign.games import GAMES, AnyGame, game_named
from craftwise.errors import BadInput
from craftwise.files.projects import samples
from craftwise.files.text import Source
from craftwise.web import forms
from craftwise.web.forms_desk import Desk, form_shape, sample_source
from craftwise.web.jobs import slow
from craftwise.web.visit import campaign, has_campaign

blueprint = Blueprint("games", __name__)


def _game(name: str) -> AnyGame:
    return game_named(name) if name in GAMES else abort(404, "There is no such game.")


@blueprint.get("/games")
def index() -> ResponseReturnValue:
    return render_template(
        "games.html",
        games={name: (game_named(name).title, samples(name)) for name in GAMES},
        projects=campaign().projects.list().projects if has_campaign() else (),
    )


@blueprint.get("/games/<name>")
def start(name: str) -> ResponseReturnValue:
    desk = Desk(_game(name), forms.blank(form_shape(name)))
    if sample := request.args.get("sample"):
        desk.open(sample_source(name, sample))
        desk.title = desk.title.replace("-", " ").capitalize()
        return _plan(desk=desk)
    return desk.page()


@blueprint.post("/games/<name>")
def send(name: str) -> ResponseReturnValue:
    game = _game(name)
    form = forms.refuse_too_large(forms.sent(form_shape(name), request.form))
    desk = Desk(game, form, request.form.get("title", ""))
    action, _, path = request.form.get("do", "plan").partition(" ")
    if action == "save":
        return desk.save() or desk.page()
    if action == "track":
        return _track(desk=desk)
    if action == "plan" or (action == "open" and _open_upload(desk)):
        return _plan(desk=desk)
    desk.change_rows(action, path)
    return desk.page()


@slow("Planning the project", back="/games")
def _plan(desk: Desk) -> ResponseReturnValue:
    desk.plan()
    return desk.page()


@slow("Starting the project", back="/games")
def _track(desk: Desk) -> ResponseReturnValue:
    return desk.track() or desk.page()


def _open_upload(desk: Desk) -> bool:
    """A file that cannot be used leaves the form as it was."""
    try:
        if not (upload := request.files.get("file")):
            raise BadInput("choose a project's TOML file first")
        desk.open(Source(upload.filename or "", upload.read()))
    except BadInput as error:
        desk.errors["file"] = error.message
    return "file" not in desk.errors
