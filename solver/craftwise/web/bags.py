"""The bags, and each item's page: its count, giving it and breaking it down."""

from collections.abc import Callable
from io import BytesIO
from typing import Any

from flask import Blueprint, render_template, request, send_file
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.api.faces import PARTY, Bench, Done, Holding, as_cost
from craftwise.web.figures import whole, without_commas
from craftwise.web.live import is_refresh
from craftwise.web.mistakes import beside, changed_fields
from craftwise.web.visit import bench, campaign, crafter, crafter_names, play, see
from craftwise.web.wording import address, anchor

MOST_ROWS = 300
"""Of each bag, until all are asked for."""

blueprint = Blueprint("bags", __name__, url_prefix="/bags")


@blueprint.get("")
def show() -> ResponseReturnValue:
    at, search = bench(), names.tidy(request.args.get("search", ""))
    wanted = names.key(search)
    bags: dict[str | None, list[Holding]] = {name: [] for name in (None, *crafter_names()) if not search}
    holdings = [each for each in at.stock if each.count or each.keep]
    named = request.args.get("name", "")
    if named in at.book.items and not (stepped := _holding(at, named)).count:
        # A row that was just counted down to nothing stays, so that the next does not slide under the thumb.
        holdings = sorted({*holdings, stepped}, key=lambda each: (each.item, each.soulbound))
    for holding in holdings:
        if wanted in names.key(holding.item):
            bags.setdefault(holding.owner, []).append(holding)
    return render_template(
        "bags.html",
        book=at.book,
        bags=sorted(bags.items(), key=lambda bag: (not bag[0], bag[0] != at.crafter, bag[0] or "")),
        search=search,
        most=None if "all" in request.args else MOST_ROWS,
    )


@blueprint.get("/export.<any(csv, xlsx):kind>")
def export(kind: str) -> ResponseReturnValue:
    sheet = BytesIO(campaign().stock.sheet(kind))
    return send_file(sheet, as_attachment=True, download_name=f"bags.{kind}")


def _holding(at: Bench, name: str) -> Holding:
    """The pieces that the address or the form is about."""
    owner, soulbound = request.values.get("owner") or None, bool(request.values.get("soulbound"))
    owner = owner and names.choose(
        "crafter", owner, {*crafter_names(), *(e.owner for e in at.stock if e.owner)}
    )
    theirs = (
        each for each in at.stock if (each.item, each.owner, each.soulbound) == (name, owner, soulbound)
    )
    return next(theirs, Holding(item=name, count=0, owner=owner, soulbound=soulbound))


@blueprint.get("/item")
def item() -> str:
    at = bench()
    name = at.book.item_named(request.values.get("name", ""))
    return render_template(
        "item.html",
        bench=at,
        item=at.book.items[name],
        cost=as_cost(at.book.costs[name]),
        held=_holding(at, name),
    )


def _slot(bag: str = "owner") -> dict[str, Any]:
    return {bag: request.form["owner"] or PARTY, "soulbound": bool(request.form.get("soulbound"))}


@blueprint.post("/step")
def step() -> ResponseReturnValue:
    """One more or one fewer, from the list. Every tap counts, so this form alone has no use for its token."""
    form = request.form
    campaign().stock.step(form["name"], 1 if form["by"] == "1" else -1, **_slot(), by=crafter())
    if is_refresh():
        return "", 204
    row = anchor((form["owner"] or None, form["name"], bool(form.get("soulbound"))))
    carried = {name: form.get(name) for name in ("search", "all", "name", "owner", "soulbound")}
    return see(f"{address('/bags', **carried)}#row-{row}")


@blueprint.post("/set")
def set_count() -> ResponseReturnValue:
    typed = changed_fields()
    with beside("count", keep="keep"):
        count = whole(typed["count"]) if "count" in typed else None
        keep = without_commas(typed["keep"].strip() or "0") if "keep" in typed else None
        if (count, keep) != (None, None):
            play(campaign().stock.set, typed["name"], count, keep, **_slot())
        return see("/bags")
    return item(), 400


def _with_pieces(field: str, action: Callable[..., Done], **named: Any) -> ResponseReturnValue:
    """An action on as many of the item's pieces as `field` says."""
    with beside(field, to="to"):
        play(action, {request.form["name"]: whole(request.form[field], 1)}, **named)
        return see("/bags")
    return item(), 400


@blueprint.post("/give")
def give() -> ResponseReturnValue:
    return _with_pieces("given", campaign().stock.give, to=request.form["to"], **_slot("giver"))


@blueprint.post("/break")
def break_down() -> ResponseReturnValue:
    return _with_pieces("broken", campaign().stock.break_down, **_slot())
