"""The dice games: a project's form beside its plan. The form is all the state that there is."""

from pathlib import PurePath

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.api import games
from craftwise.api.project_reports import STATUS_WORDS
from craftwise.api.setups import GAMES, game_named, open_draft, samples
from craftwise.web import forms
from craftwise.web.forms_desk import Desk, form_shape
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside, errors
from craftwise.web.uploads import uploaded
from craftwise.web.visit import campaign, has_campaign

blueprint = Blueprint("games", __name__)


@blueprint.app_template_filter()
def sample_title(name: str) -> str:
    """Such as "Full plate" or "AK-47"."""
    return name.upper() if name[-1].isdigit() else name.replace("-", " ").capitalize()


def _desk(game: str) -> Desk:
    return Desk.blank(game) if game in GAMES else abort(404, "There is no such game.")


@blueprint.get("/games")
def index() -> str:
    return render_template(
        "games.html",
        games={name: (game_named(name).title, samples(name)) for name in GAMES},
        items=open_draft("wod", campaign=campaign().path if has_campaign() else None).tables.items,
        projects=campaign().projects.list().projects if has_campaign() else (),
        words=STATUS_WORDS,
    )


@blueprint.get("/games/<name>")
def start(name: str) -> ResponseReturnValue:
    desk = _desk(name)
    if sample := request.args.get("sample"):
        draft, notes = games.sample(desk.draft, sample), tuple[str, ...]()
        desk.title = sample_title(PurePath(draft.place or sample).stem)
    elif "quick" in request.args:
        with beside(name):
            draft, notes = games.quick(desk.draft, request.args["quick"])
        if errors():
            return index(), 400
        desk.title = request.args["quick"] + ("-dot artifact" if name == "artifact" else "")
    else:
        return desk.page()
    desk.fill(draft)
    return _plan(desk=desk, notes=notes)


@blueprint.post("/games/<name>")
def send(name: str) -> ResponseReturnValue:
    sent = request.form
    desk = Desk.of_project(sent["title"]) if "editing" in sent else _desk(name)
    desk.form = forms.refuse_too_large(forms.sent(form_shape(desk.draft.game.name), sent))
    desk.title, desk.seen, desk.from_bags = sent.get("title", ""), sent.get("seen"), "from_bags" in sent
    action, _, path = sent.get("do", "plan").partition(" ")
    if action == "save":
        return desk.save() or desk.page()
    if action == "track":
        return _track(desk=desk)
    if action == "open":
        _open_upload(desk)
    if action in ("plan", "open") and not errors():
        if not desk.editing:
            return _plan(desk=desk, notes=())
        desk.check()
    desk.change_rows(action, path)
    return desk.page()


@slow("Planning the project", back="/games", live=False)
def _plan(desk: Desk, notes: tuple[str, ...]) -> ResponseReturnValue:
    desk.plan(notes)
    return desk.page()


@slow("Scheduling the project", back="/games")
def _track(desk: Desk) -> ResponseReturnValue:
    return desk.track() or desk.page()


def _open_upload(desk: Desk) -> None:
    """A file that cannot be used leaves the form as it was."""
    with beside("file"):
        upload = uploaded("file", needed="choose a project's TOML file first")[0]
        desk.fill(desk.draft.of(upload))
        if not desk.editing:
            desk.title = PurePath(upload.name).stem
