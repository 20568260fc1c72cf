"""Carrying a plan out: all at once with Craftwise's dice, or step by step with the table's."""

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from craftwise.api.applying import Applied
from craftwise.api.faces import Plan
from craftwise.api.reports import still_to_make
from craftwise.web.dice import any_tapped, tapped
from craftwise.web.figures import whole
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside
from craftwise.web.visit import campaign, crafter, play, see, tell

STEPS = "/plans/step"

blueprint = Blueprint("playing", __name__, url_prefix="/plans")


@blueprint.post("/apply")
@slow("Carrying out the plan", back="/plans")
def apply() -> ResponseReturnValue:
    form, plans = request.form, campaign().plans
    try:
        shown = Plan.model_validate_json(form["steps"])
    except ValidationError:
        abort(400, "This plan cannot be read. Plan again.")
    if "by_hand" in form:
        play(plans.begin, shown, gamble="gamble" in form, quietly=True)
        return see(STEPS)
    return _after(play(plans.apply, shown, gamble="gamble" in form, afresh=True, quietly=True))


def _after(applied: Applied | None) -> ResponseReturnValue:
    if not applied:
        return see(STEPS)
    deeds = [entry.text for entry in applied.entries]
    if applied.next:
        tell("The plan has stopped short of its goals", "warn", deeds)
        return see(STEPS)
    if applied.entry and len(deeds) == 1:
        tell(applied.entry.text, "good", [*applied.entry.details, *applied.notes])
    else:
        tell("The plan has reached its goals", "good", deeds)
    return see("/bags")


@blueprint.get("/step")
@slow("Thinking about the next step", back="/plans")
def show() -> ResponseReturnValue:
    return _page()


def _page() -> str:
    step = campaign().plans.under_way(crafter())
    return render_template("plan_step.html", step=step, left=step and still_to_make(step))


@blueprint.post("/step")
@slow("Taking the step", back=STEPS)
def take() -> ResponseReturnValue:
    form, plans = request.form, campaign().plans
    if "clear" in form:
        return see(STEPS)
    if "finish" in form and not any_tapped("die"):
        return _after(play(plans.carry_on, form["crafter"], quietly=True))
    with beside("dice"):
        dice = tapped("die", count) if (count := whole(form["dice"], 0, 4)) else None
        play(plans.step, dice, form["formula"] or None, form["crafter"])
        if plans.under_way(form["crafter"]):
            return see(STEPS)
        tell("The plan has reached its goals")
        return see("/bags")
    return _page(), 400


@blueprint.post("/drop")
def drop() -> ResponseReturnValue:
    play(campaign().plans.drop, request.form["crafter"])
    return see("/plans")
