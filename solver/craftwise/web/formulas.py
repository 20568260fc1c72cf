"""A formula's page: the portent, the pieces, and the craft."""

import random
from collections import Counter

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.alchemy import reports
from craftwise.alchemy.odds_report import odds_report
from craftwise.alchemy.portents import hand, read_portent
from craftwise.alchemy.solve import SolveAnswer
from craftwise.api.alchemy import odds
from craftwise.api.crafting import Crafted
from craftwise.api.swaps import choose
from craftwise.campaign.answers import OutOfDate
from craftwise.dice.pools import throw
from craftwise.errors import BadInput
from craftwise.web.dice import rituals, tapped
from craftwise.web.jobs import slow
from craftwise.web.visit import act, bench, campaign, fingerprint, has_campaign, see, whole
from craftwise.web.wording import address, formula_address

blueprint = Blueprint("formulas", __name__, url_prefix="/formula")


@blueprint.get("")
@slow("Looking for the best pieces")
def show() -> ResponseReturnValue:
    return _page(request.args.get("name", ""))


def _page(typed: str, **errors: Exception) -> ResponseReturnValue:
    at, asked = bench(), request.args
    name = at.formula_named(typed)
    portent = campaign().portents.waiting(name, crafter=at.crafter) if has_campaign() else None
    moon = portent if portent and portent.rerollable else None
    choice = choose(
        at,
        name,
        portent.dice if portent else None if has_campaign() else asked.get("dice"),
        category=asked.get("category"),
        protect=asked.getlist("protect"),
        picked=asked.getlist("use"),
        full_moon=bool(moon),
        rerolled=moon.rerolled if moon else (),
    )
    answer = choice.answer
    chances = None if answer.dice else odds(at, name)
    page = render_template(
        "formula.html",
        bench=at,
        formula=at.formulas[name],
        portent=portent,
        choice=choice,
        spending=_spending(answer),
        failure=reports.failure_report(
            answer.model_copy(update={"shopping_for_sure": None}) if answer.dice else answer
        ),
        advice=reports.advice_report(answer.model_copy(update={"runners_up": ()})),
        chances=chances,
        odds_blocks=odds_report(chances.model_copy(update={"house_rules": {}}))[1:] if chances else (),
        errors=errors,
    )
    return page, 400 if errors else 200


def _spending(answer: SolveAnswer) -> str:
    return fingerprint(answer.craft.consumed if answer.craft else None)


@blueprint.post("/roll")
def roll() -> ResponseReturnValue:
    form = request.form
    name, incense = form["name"], "incense" in form
    if "clear" in form:
        return see(address("/formula", name=name, **rituals()))
    try:
        dice = tapped("die", 3 + incense)
    except BadInput as error:
        return _page(name, dice=error)
    if not has_campaign():
        tried = hand(dice or throw(3 + incense, 6, random.Random()))
        return see(address("/formula", name=name, dice="".join(map(str, tried))))
    portents, moon = campaign().portents, "full_moon" in form
    act(
        lambda token: portents.roll(
            name, dice, crafter=form["crafter"], incense=incense, full_moon=moon, token=token
        ),
        quietly=True,
    )
    return see(formula_address(name))


@blueprint.post("/reroll")
def reroll() -> ResponseReturnValue:
    form, portents = request.form, campaign().portents
    name, faces = form["name"], [whole(face, 1, 6) for face in form["faces"].split()]
    if "clear" in form:
        return see(formula_address(name))
    if not faces:
        portents.stand(name, crafter=form["crafter"])
        return see(formula_address(name))
    try:
        fell = tapped("fell", len(faces))
    except BadInput as error:
        return _page(name, fell=error)
    showing = read_portent(form["dice"])
    act(
        lambda token: portents.reroll(
            name, faces, fell, crafter=form["crafter"], showing=showing, token=token
        )
    )
    return see(formula_address(name))


@blueprint.post("/craft")
@slow("Crafting")
def craft() -> ResponseReturnValue:
    """Spends just what the page showed, under the portent that it showed, or nothing."""
    form = request.form

    def as_shown(answer: SolveAnswer) -> bool:
        if _spending(answer) != form["spending"]:
            raise OutOfDate("this would now spend other pieces than the page showed; nothing was spent")
        return True

    def make(token: str) -> Crafted:
        return campaign().crafting.craft(
            form["name"],
            read_portent(form["dice"]),
            crafter=form["crafter"],
            portent=whole(form["portent"]),
            category=form["category"],
            exactly=Counter(form.getlist("use")),
            confirm=as_shown,
            token=token,
        )

    act(make)
    return see("/")
