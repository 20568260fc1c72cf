"""A formula's page: the portent, the pieces, and the craft."""

from collections import Counter

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise.alchemy import reports
from craftwise.alchemy.odds_report import odds_report
from craftwise.api.alchemy import odds
from craftwise.api.faces import Bench
from craftwise.api.portents import incense_to_burn
from craftwise.api.swaps import choose, trial_roll
from craftwise.api.under_portent import shown
from craftwise.web.dice import rituals, tapped
from craftwise.web.jobs import slow
from craftwise.web.mistakes import beside
from craftwise.web.visit import bench, campaign, has_campaign, play, position, see
from craftwise.web.wording import address, formula_address

blueprint = Blueprint("formulas", __name__, url_prefix="/formula")


@blueprint.get("")
@slow("Looking for the best pieces")
def show() -> ResponseReturnValue:
    at = bench()
    if (name := at.book.find(request.args.get("name", ""))) in at.book.makers and name not in at.formulas:
        # A recipe rolls no portent: all there is to it is a plan.
        return see(address("/plans", goal=name, **rituals()))
    return _page(at)


def _page(at: Bench) -> str:
    asked = request.args
    name = at.formula_named(request.values.get("name", ""))
    queue = campaign().portents.queue(name, crafter=at.crafter) if has_campaign() else ()
    portent = queue[0] if queue else None
    trial_dice = None if has_campaign() else asked.get("dice")
    moon = portent if portent and portent.rerollable else None
    choice = choose(
        at,
        name,
        portent.dice if portent else trial_dice,
        category=asked.get("category"),
        protect=asked.getlist("protect"),
        picked=asked.getlist("use"),
        full_moon=bool(moon),
        rerolled=moon.rerolled if moon else (),
    )
    answer = choice.answer
    chances = None if answer.dice else odds(at, name)
    return render_template(
        "formula.html",
        bench=at,
        formula=at.formulas[name],
        portent=portent,
        choice=choice,
        later=queue[1:],
        burns=has_campaign() and incense_to_burn(at),
        plain=address("/formula", name=name, dice=trial_dice),
        seen=shown(at, answer, position()),
        failure=reports.failure_report(
            answer.model_copy(update={"shopping_for_sure": None}) if answer.dice else answer
        ),
        advice=reports.advice_report(answer.model_copy(update={"runners_up": ()})),
        chances=chances,
        odds_blocks=odds_report(chances.model_copy(update={"house_rules": {}}))[1:] if chances else (),
    )


@blueprint.post("/roll")
def roll() -> ResponseReturnValue:
    form, name, incense = request.form, request.form["name"], "incense" in request.form
    if "clear" in form:
        return see(address("/formula", name=name, **rituals()))
    with beside("dice"):
        dice = tapped("die", 3 + incense)
        if not has_campaign():
            return see(address("/formula", name=name, dice=",".join(map(str, dice or trial_roll(incense)))))
        play(
            campaign().portents.roll, name, dice, form["crafter"], incense, "full_moon" in form, quietly=True
        )
        return see(formula_address(name))
    return _page(bench()), 400


@blueprint.post("/reroll")
def reroll() -> ResponseReturnValue:
    form, portents = request.form, campaign().portents
    name, faces = form["name"], form["faces"].split()
    if "clear" in form:
        return see(formula_address(name))
    with beside("dice"):
        if not faces:
            play(portents.stand, name, form["crafter"], quietly=True)
        else:
            play(portents.reroll, name, {"faces": faces, "fell": tapped("fell", len(faces))}, form["crafter"])
        return see(formula_address(name))
    return _page(bench()), 400


@blueprint.post("/craft")
@slow("Crafting")
def craft() -> ResponseReturnValue:
    """Spends just what the page showed, under the portent that it showed, or nothing."""
    form = request.form
    play(
        campaign().crafting.craft,
        form["name"],
        form["dice"],
        crafter=form["crafter"],
        portent=form["portent"],
        category=form["category"],
        exactly=Counter(form.getlist("use")),
    )
    return see("/")
