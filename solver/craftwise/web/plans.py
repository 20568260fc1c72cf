"""Plans: pick goals, see the tree and the steps, and carry them out."""

from collections import Counter
from itertools import zip_longest

from flask import Blueprint, abort, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.planner import MAX_GOAL, plan, plan_most, plan_together
from craftwise.alchemy.plans.report import report
from craftwise.campaign.answers import Done, OutOfDate
from craftwise.errors import BadInput
from craftwise.web.jobs import slow
from craftwise.web.visit import act, bench, campaign, fingerprint, see, whole

AIMS = {
    "all": "All of these, at the least cost",
    "together": "As much as fits, from the top",
    "most": "As many of the first as possible",
}

blueprint = Blueprint("plans", __name__, url_prefix="/plans")


@blueprint.get("")
@slow("Planning", back="/plans")
def show() -> ResponseReturnValue:
    at, asked = bench(), request.args
    typed = zip_longest(asked.getlist("goal"), asked.getlist("count"), fillvalue="")
    rows = [(goal, count.strip() or "1") for goal, count in typed if goal.strip()]
    goals, errors = Counter[str](), dict[tuple[str, int], BadInput]()
    for place, (goal, count) in enumerate(rows):
        field = "goal"
        try:
            name = at.book.item_named(goal)
            field = "count"
            goals[name] += whole(count, 1, MAX_GOAL)
        except BadInput as error:
            errors[field, place] = error
    if "goal" in asked and not rows:
        errors["goal", 0] = BadInput("name something to make")
    answer = None
    if goals and not errors:
        try:
            answer = _planned(at, goals, asked.get("aim"))
        except BadInput as error:
            errors["goal", 0] = error
    page = render_template(
        "plans.html",
        bench=at,
        rows=rows,
        aims=AIMS,
        errors=errors,
        answer=answer,
        report=report(answer) if answer else (),
        steps=answer.model_dump_json(exclude={"tree"}) if answer else "",
        stock=_stock(at),
    )
    return page, 400 if errors else 200


def _planned(at: Bench, goals: Counter[str], aim: str | None) -> Plan:
    if aim == "most":
        return plan_most(at, next(iter(goals)), goals)
    return (plan_together if aim == "together" else plan)(at, goals)


def _stock(at: Bench) -> str:
    return fingerprint(sorted(at.usable.items()))


@blueprint.post("/apply")
@slow("Carrying out the plan", back="/plans")
def apply() -> ResponseReturnValue:
    try:
        shown = Plan.model_validate_json(request.form["steps"])
    except ValidationError:
        abort(400, "This plan cannot be read. Plan again.")

    def carry_out(token: str) -> Done:
        # A lucky portent may swap in cheaper pieces, so the whole stock must be as the player saw it.
        if _stock(campaign().bench(shown.crafter)) != request.form["stock"]:
            campaign().journal.refuse_repeat(token)
            raise OutOfDate(
                "the bags changed after that plan was made, so nothing was spent. Here is a new one"
            )
        return campaign().crafting.apply(shown, token=token)

    act(carry_out)
    return see("/bags")
