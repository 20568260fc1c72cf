"""The project tracker. A turn and a downtime share one form, so that no button loses the dice tapped in."""

from typing import Any

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from craftwise.api import project_reports as reports
from craftwise.api.faces import OutOfDate
from craftwise.api.project_answers import Played
from craftwise.api.setups import game_named
from craftwise.errors import BadInput, TurnedDown
from craftwise.model import InvalidFields
from craftwise.report import Tone
from craftwise.web.figures import figure
from craftwise.web.forms import unplaced
from craftwise.web.forms_desk import Desk
from craftwise.web.guards import gm_only
from craftwise.web.jobs import slow
from craftwise.web.mistakes import errors
from craftwise.web.visit import act, campaign, crafter, see, tell

MAX_ENTRIES_SHOWN = 20
_OF_A_ROLL = ("faces", "successes", "botch", "ones", "extra", "difficulty")
_OF_A_TURN = (*_OF_A_ROLL, "intervals", "from_bags")

blueprint = Blueprint("projects", __name__)


def _page(name: str, turn: str | None, seen: str | None = None) -> str:
    """A page that answers a form goes on from what that form had `seen`."""
    projects = campaign().projects
    status = projects.status(name)
    return render_template(
        "project.html",
        status=status,
        game=game_named(status.game),
        turn=next((each for each in status.next if each.name == turn), next(iter(status.next), None)),
        history=projects.history(name, MAX_ENTRIES_SHOWN),
        reports=reports,
        seen=seen,
    )


@blueprint.get("/projects")
@slow("Forecasting the project", back="/games")
def tracker() -> ResponseReturnValue:
    if "name" not in request.args:
        return see(url_for("games.index"))
    return _page(request.args["name"], request.args.get("turn"))


@blueprint.get("/projects/edit")
def edit() -> ResponseReturnValue:
    desk = Desk.of_project(request.args["name"])
    desk.fill(desk.draft)
    return desk.page()


@blueprint.post("/projects")
@slow("Playing the project", back="/games")
def play() -> ResponseReturnValue:
    form = request.form
    name, turn = form["name"], form.get("turn")
    if "instead" in form:
        return _page(name, form["instead"], seen=form["seen"])
    try:
        played = act(_turn_or_downtime, name, seen=form["seen"], by=crafter(), quietly=True)
    except OutOfDate as error:
        errors()["form"] = error
        return _page(name, turn), 400
    except TurnedDown as error:
        _blame(error)
        return _page(name, turn, form["seen"]), 400
    if played:
        _tell(played)
    return see(url_for("projects.tracker", name=name))


@blueprint.post("/projects/drop")
def drop() -> ResponseReturnValue:
    act(campaign().projects.drop, request.form["name"], seen=request.form["seen"], by=crafter())
    return see(url_for("games.index"))


@blueprint.post("/projects/clear")
@gm_only
def clear() -> ResponseReturnValue:
    act(campaign().projects.clear, request.form["name"], seen=request.form["seen"])
    return see(url_for("projects.tracker", name=request.form["name"]))


def _blame(error: TurnedDown) -> None:
    """An error whose field the form did not have stands at its top."""
    by_path = error.errors if isinstance(error, InvalidFields) else {error.path: error}
    for path, each in by_path.items():
        has_input = path and path[0] in request.form and path[0] != "turn"
        errors()[str(path[0]) if has_input else "form"] = unplaced(each)


def _turn_or_downtime(name: str, **asked: Any) -> Played:
    """Dice that are typed in count, whichever button sent them: none is ever rolled over."""
    form, projects = request.form, campaign().projects
    typed: dict[str, Any] = {
        key: text if key == "faces" else figure(text)
        for key in _OF_A_TURN
        if (text := form.get(key, "").strip())
    }
    has_dice = not typed.keys().isdisjoint(("faces", "successes", "botch", "ones"))
    button, length = form.get("do", "enter"), form.get("length", "").strip()
    if button == "enter":
        button = "downtime" if length and not has_dice else "dice"
    if button in ("downtime", "finish"):
        if has_dice:
            raise BadInput(
                "use these dice or take them out first, as a downtime would roll over them", "faces"
            )
        if button == "downtime" and not length:
            raise BadInput("give the downtime's length as a number", "length")
        time = figure(length) if button == "downtime" else None
        return projects.downtime(name, time, "supplied" in form, **asked)
    if "rolls" not in form:
        typed = {key: value for key, value in typed.items() if key not in _OF_A_ROLL}
    elif button == "dice" and not has_dice and "faces" in form:
        raise BadInput("tap in the dice that you rolled, or let Craftwise roll", "faces")
    return projects.play(name, turn=form["turn"], **asked, **typed)


def _tell(played: Played) -> None:
    """One notice, in the tone of the gravest thing that happened."""
    lines = [line for line in reports.events_report(played) if line.text not in played.notes]
    gravest_first: tuple[Tone, ...] = ("bad", "warn", "good")
    tone: Tone = next((each for each in gravest_first if any(line.tone == each for line in lines)), "plain")
    if lines:
        tell(lines[0].text, tone, [line.text for line in lines[1:]])
    for note in played.notes:
        tell(note, "warn")
