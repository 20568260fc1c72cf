"""The project tracker, as the players see it: the page never asks for the GM's secrets."""

from flask import Blueprint, render_template, request, url_for
from flask.typing import ResponseReturnValue

from craftwise.api.project_reports import events_report, pool_in_words, status_report
from craftwise.api.projects import Played
from craftwise.campaign.answers import AlreadyDone, OutOfDate
from craftwise.campaign.games import game_named
from craftwise.dice.pools import read_faces
from craftwise.errors import BadInput, Refused
from craftwise.report import Heading, Line, Tone
from craftwise.web.jobs import slow
from craftwise.web.visit import act, campaign, see, tell

MAX_ENTRIES_SHOWN = 20

blueprint = Blueprint("projects", __name__)


class Mistyped(Exception):
    """What was typed in the input called `field` cannot be used."""

    def __init__(self, field: str, cause: object) -> None:
        super().__init__(cause)
        self.field = field


def _page(name: str, mistyped: Mistyped | None = None) -> str:
    projects = campaign().projects
    status = projects.status(name)
    progress = status_report(status.model_copy(update={"next": (), "saved": None}))
    chosen = [each for each in status.next if each.name == request.values.get("turn")]
    return render_template(
        "project.html",
        status=status,
        game=game_named(status.game),
        progress=[block for block in progress if not isinstance(block, Heading)],
        turn=next(iter(chosen or status.next), None),
        history=projects.history(name, MAX_ENTRIES_SHOWN),
        pool_in_words=pool_in_words,
        errors={mistyped.field: str(mistyped)} if mistyped else {},
    )


@blueprint.get("/projects")
@slow("Forecasting the project", back="/games")
def tracker() -> ResponseReturnValue:
    return _page(request.args["name"]) if "name" in request.args else see(url_for("games.index"))


@blueprint.post("/projects")
@slow("Playing the project", back="/games")
def play() -> ResponseReturnValue:
    name = request.form["name"]
    try:
        _tell(_downtime(name) if request.form.get("do") == "downtime" else _turn(name))
    except Mistyped as mistyped:
        return _page(name, mistyped), 400
    except AlreadyDone as repeat:
        tell(f"Done once, not twice: {repeat.entry.text}", "quiet")
    return see(url_for("projects.tracker", name=name))


@blueprint.post("/projects/drop")
def drop() -> ResponseReturnValue:
    act(lambda token: campaign().projects.drop(request.form["name"], token=token))
    return see(url_for("games.index"))


def _turn(name: str) -> Played:
    """Dice that are typed in count, whichever button sent them: none is ever rolled over."""
    form, typed = request.form, request.form.get("faces", "").strip()
    intervals = form.get("intervals", type=int)
    if form.get("intervals", "").strip() and (intervals is None or intervals < 1):
        raise Mistyped("intervals", "this should be a whole number, from 1 up")
    if form.get("do") == "dice" and not typed:
        raise Mistyped("faces", "tap in the dice that you rolled, or let Craftwise roll")
    try:
        return campaign().projects.play(
            name,
            read_faces(typed) if typed else None,
            turn=form["turn"],
            intervals=intervals,
            after=form.get("after", -1, type=int),
            token=form["once"],
        )
    except (AlreadyDone, OutOfDate):
        raise
    except (BadInput, Refused) as error:
        if isinstance(error, Refused) and (intervals or 1) > 1:
            raise Mistyped("intervals", error) from None
        raise (Mistyped("faces", error) if typed else error) from None


def _downtime(name: str) -> Played:
    form = request.form
    length = form.get("length", type=float)
    if length is None and "to_the_end" not in form:
        raise Mistyped("length", "give the downtime's length as a number")
    try:
        return campaign().projects.downtime(
            name,
            None if "to_the_end" in form else length,
            supplied="supplied" in form,
            after=form.get("after", -1, type=int),
            token=form["once"],
        )
    except BadInput as error:
        raise Mistyped("length", error) from None


def _tell(played: Played) -> None:
    """One notice, in the tone of the gravest thing that happened."""
    lines = [block for block in events_report(played) if isinstance(block, Line)]
    gravest_first: tuple[Tone, ...] = ("bad", "warn", "good")
    tone: Tone = next((each for each in gravest_first if any(line.tone == each for line in lines)), "plain")
    if lines:
        details = [line.text for line in lines[1:] if line.text not in played.notes]
        tell(lines[0].text, tone, details)
    for note in played.notes[0 if played.entry else 1 :]:
        tell(note, "warn")
