"""The bags, and each item's page: its count, giving it and breaking it down."""

from collections.abc import Callable
from io import BytesIO

from flask import Blueprint, render_template, request, send_file
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.alchemy.bench import Holding
from craftwise.alchemy.items import as_cost
from craftwise.campaign.answers import Done
from craftwise.campaign.party import PARTY
from craftwise.errors import BadInput, Refused
from craftwise.web.live import is_refresh
from craftwise.web.visit import act, bench, campaign, crafter_names, here, see, whole

MOST_ROWS = 300
"""Of each bag, until all are asked for."""

blueprint = Blueprint("bags", __name__, url_prefix="/bags")


@blueprint.get("")
def show() -> ResponseReturnValue:
    at, search = bench(), names.tidy(request.args.get("search", ""))
    wanted = names.key(search)
    bags: dict[str | None, list[Holding]] = {name: [] for name in crafter_names() if not search}
    for holding in at.stock:
        if wanted in names.key(holding.item) and (holding.count or holding.keep):
            bags.setdefault(holding.owner, []).append(holding)
    return render_template(
        "bags.html",
        book=at.book,
        bags=sorted(bags.items(), key=lambda bag: (bag[0] != at.crafter, bag[0] or "")),
        search=search,
        most=None if "all" in request.args else MOST_ROWS,
    )


@blueprint.get("/export.<any(csv, xlsx):kind>")
def export(kind: str) -> ResponseReturnValue:
    sheet = BytesIO(campaign().stock.export(kind))
    return send_file(sheet, as_attachment=True, download_name=f"bags.{kind}")


@blueprint.get("/item")
def item() -> ResponseReturnValue:
    return _item_page()


def _item_page(**errors: Exception) -> ResponseReturnValue:
    at, asked = bench(), request.values
    name = at.book.item_named(asked.get("name", ""))
    owner, soulbound = asked.get("owner") or None, bool(asked.get("soulbound"))
    theirs = (
        each for each in at.stock if (each.item, each.owner, each.soulbound) == (name, owner, soulbound)
    )
    held = next(theirs, None)
    page = render_template(
        "item.html",
        bench=at,
        item=at.book.items[name],
        cost=as_cost(at.book.costs[name]),
        owner=owner,
        soulbound=soulbound,
        count=held.count if held else 0,
        keep=held.keep if held else 0,
        errors=errors,
    )
    return page, 400 if errors else 200


def _from_item_page(action: Callable[..., Done], **least: int) -> ResponseReturnValue:
    """`action` gets the token and the numbers in the fields named by `least`. The first takes any refusal."""
    numbers, errors = {}, dict[str, Exception]()
    for field in least:
        try:
            numbers[field] = whole(request.form[field], least[field])
        except BadInput as error:
            errors[field] = error
    if not errors:
        try:
            act(lambda token: action(token, **numbers))
            return see("/bags")
        except (BadInput, Refused) as error:
            errors[next(iter(least))] = error
    return _item_page(**errors)


def _set(token: str, count: int, keep: int | None = None) -> Done:
    form = request.form
    return campaign().stock.set(
        form["name"],
        count,
        keep=keep,
        owner=form["owner"] or PARTY,
        soulbound=bool(form.get("soulbound")),
        was=whole(form["was"]),
        token=token,
    )


@blueprint.post("/step")
def step() -> ResponseReturnValue:
    """One more or one fewer, from the list. Every tap counts, so this form alone has no use for its token."""
    form, stock = request.form, campaign().stock
    slot = (form["name"], form["owner"] or None, bool(form.get("soulbound")))
    was = sum(each.count for each in bench().stock if (each.item, each.owner, each.soulbound) == slot)
    count = max(0, was + (1 if form["by"] == "1" else -1))
    stock.set(form["name"], count, owner=form["owner"] or PARTY, soulbound=slot[2], was=was)
    return ("", 204) if is_refresh() else see(here())


@blueprint.post("/set")
def set_count() -> ResponseReturnValue:
    return _from_item_page(_set, count=0, keep=0)


@blueprint.post("/give")
def give() -> ResponseReturnValue:
    form, stock = request.form, campaign().stock
    return _from_item_page(
        lambda token, given: stock.give(
            {form["name"]: given}, form["to"], giver=form["owner"] or PARTY, token=token
        ),
        given=1,
    )


@blueprint.post("/break")
def break_down() -> ResponseReturnValue:
    form, stock = request.form, campaign().stock
    return _from_item_page(
        lambda token, broken: stock.break_down(
            {form["name"]: broken}, crafter=form["owner"] or None, token=token
        ),
        broken=1,
    )
