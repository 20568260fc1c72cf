"""Plans: pick goals, and see the chance, the tree and the steps. playing.py carries them out."""

from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.alchemy.plans.report import report
from craftwise.api.faces import MAX_GOAL, Bench, Plan
from craftwise.api.plans import plan
from craftwise.api.reports import at_stake, still_to_make
from craftwise.api.requests import counted
from craftwise.errors import BadInput, TurnedDown, about
from craftwise.web.dice import rituals
from craftwise.web.figures import whole, without_commas
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside, errors
from craftwise.web.visit import bench, campaign, has_campaign

AIMS = {
    "all": "All of these, at the least cost",
    "together": "As much as fits, from the top",
    "most": "As many of the first as possible",
    "best": "Whatever is worth most",
}

blueprint = Blueprint("plans", __name__, url_prefix="/plans")


@dataclass
class TypedGoal:
    """One goal, as it was typed and then, once it is understood, as the book spells it."""

    goal: str
    count: str
    worth: str


@blueprint.get("")
@slow("Planning", back="/plans")
def show() -> ResponseReturnValue:
    at, aim = bench(), request.args.get("aim", "all")
    typed = zip_longest(*map(request.args.getlist, ("goal", "count", "worth")), fillvalue="")
    rows = [
        TypedGoal(goal, count.strip() or "1", worth.strip()) for goal, count, worth in typed if goal.strip()
    ]
    for place, row in enumerate(rows):
        with beside(f"goal-{place}", count=f"count-{place}"):
            _understand(row, at)
    answer = None
    if not errors() and ("goal" in request.args or aim == "best"):
        try:
            answer = _planned(at, rows, aim)
        except TurnedDown as error:
            errors()[_input_for(error)] = error
    page = render_template(
        "plans.html",
        bench=at,
        rows=rows,
        aims=AIMS,
        answer=answer,
        report=report(answer) if answer else (),
        at_stake=at_stake,
        still_to_make=still_to_make,
        under_way=campaign().plans.under_way(at.crafter) if has_campaign() else None,
    )
    return page, 400 if errors() else 200


def _understand(row: TypedGoal, at: Bench) -> None:
    """The goal may bring its own count, as in "Shovel x2"."""
    with about("count"):
        count = whole(row.count, 1, MAX_GOAL)
    ((name, stated),) = counted([row.goal], at.book, unstated=count, partly=True).items()
    if count not in (1, stated):
        raise BadInput(f"the goal says {stated:,}, and this says {count:,}; give the count once", "count")
    row.goal, row.count, row.worth = name, str(stated), without_commas(row.worth)


def _planned(at: Bench, rows: list[TypedGoal], aim: str) -> Plan:
    if not rows and aim != "best":
        raise BadInput("name something to make")
    goals: list[Any] = [
        f"{row.goal} x{row.count}={row.worth}" if aim == "best" and row.worth else (row.goal, int(row.count))
        for row in rows
    ]
    most = rows[0].goal if aim == "most" else None
    return plan(at, goals, most=most, together=aim == "together", best=aim == "best", **rituals())


def _input_for(error: TurnedDown) -> str:
    match error.path:
        case ("goals", int(place), "worth"):
            return f"worth-{place}"
        case ("goals", int(place)):
            return f"goal-{place}"
    return "goal-0"
