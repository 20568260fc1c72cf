"""Loot: pasted or uploaded, previewed, taken in, and what it unlocked."""

from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.alchemy.can_report import unlocked_lines
from craftwise.api.alchemy import can
from craftwise.api.faces import PARTY, Bench
from craftwise.api.loot import Imported
from craftwise.report import counted
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside
from craftwise.web.uploads import answers, uploaded
from craftwise.web.visit import act, bench, campaign, crafter, fingerprint, see, tell
from craftwise.web.wording import formula_address

MOST_UNLOCKED = 12
EVERY_BAG = "everything"
"""A mode of the form's own: "replace", for no one owner."""

blueprint = Blueprint("loot", __name__, url_prefix="/loot")


@blueprint.get("")
def blank_form() -> ResponseReturnValue:
    campaign()
    return render_template("loot.html")


@blueprint.post("")
@slow("Reading the loot", back="/loot")
def send() -> ResponseReturnValue:
    with beside("text", files="file"):
        return _preview_or_take()
    return render_template("loot.html"), 400


def _preview_or_take() -> ResponseReturnValue:
    """Takes the loot in only if it would do just what the last preview showed."""
    form, files, loot = request.form, uploaded("file"), campaign().loot
    mode = form.get("mode") or (None if files else "add")
    asked: dict[str, Any] = {
        "files": files,
        "lines": form["text"],
        "owner": None if mode == EVERY_BAG else form.get("owner") or PARTY,
        "mode": "replace" if mode == EVERY_BAG else mode,
        "by": crafter(),
        **answers(),
    }
    preview = loot.bring_in(**asked, preview=True, token=form["once"] if "take" in form else None)
    if form.get("take") != _effect(preview):
        return render_template("loot.html", preview=preview, effect=_effect(preview))
    before = bench()
    asked["mode"] = preview.mode
    done = act(loot.bring_in, **asked, seen=preview.seen)
    if done and done.entry:
        _tell_unlocked(before)
    return see("/")


def _effect(preview: Imported) -> str:
    """Loot adds the same whatever others have done since; new counts overwrite what they did."""
    changes = [(each.item, each.owner, each.soulbound, each.after - each.before) for each in preview.changes]
    return fingerprint(preview.mode, changes, preview.details, preview.notes)


def _tell_unlocked(before: Bench) -> None:
    answer = can(bench(), before=before, advice=False)
    unlocked = unlocked_lines(answer)
    links = [(formula_address(name), name, remark) for name, remark in unlocked[:MOST_UNLOCKED]]
    if links:
        cut_short = [f"The biggest of {counted(len(unlocked), 'change')}:"] if unlocked[len(links) :] else []
        tell("What this loot unlocked", "plain", cut_short, links)
    elif answer.uncounted:
        tell("This loot makes nothing likelier or cheaper, though it may make for more copies.", "quiet")
    else:
        tell("This loot makes nothing likelier, cheaper or more plentiful.", "quiet")
