"""The first page: what can we make?"""

from __future__ import annotations

from collections import deque
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from flask import Blueprint, current_app, render_template, request
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.alchemy.can_report import sections
from craftwise.api.alchemy import can
from craftwise.api.faces import Bench
from craftwise.web.jobs import slow
from craftwise.web.visit import bench, campaign, has_campaign

if TYPE_CHECKING:
    from craftwise.alchemy.can_answer import CanAnswer

MOST_ROWS = 200
"""Of each section, until all are asked for."""
_REMEMBERED = 16

blueprint = Blueprint("home", __name__)


def remembered_can(bench: Bench, **options: Any) -> CanAnswer:
    """A whole table asks the same question between two actions, so the last few answers are kept.

    They are kept by all that they depend on, the viewer's book included, so none passes on a secret.
    """
    question = (options, bench.usable, replace(bench, crafter=None))
    recent: deque[tuple[object, CanAnswer]] = current_app.extensions.setdefault(
        "can", deque(maxlen=_REMEMBERED)
    )
    for asked, kept in recent.copy():
        if asked == question:
            return kept
    answer: CanAnswer = can(bench, **options)
    if answer.proven:
        recent.appendleft((question, answer))
    return answer


@blueprint.get("/")
@slow("Working out what you can make", back="/bags")
def first() -> ResponseReturnValue:
    at, asked = bench(), request.args
    search = names.tidy(asked.get("search", ""))
    answer = remembered_can(
        at,
        incense="incense" in asked,
        full_moon="full_moon" in asked,
        name=search or None,
        uses=asked.get("uses"),
    )
    everyones = campaign().portents.list().portents if has_campaign() else ()
    material = at.book.find(search)
    return render_template(
        "home.html",
        bench=at,
        answer=answer,
        found=sections(answer),
        others=[
            each
            for each in everyones
            if (each.crafter not in (None, at.crafter) or each.place > 1)
            and each.formula in at.book.formulas
            and names.key(search) in names.key(each.formula)
            and "uses" not in asked
        ],
        search=search,
        material=material if material and at.usable[material] else None,
        most=None if "all" in asked else MOST_ROWS,
    )
