"""The shops: their trades, one trade's preview, and the GM's adding, opening and closing."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue

from craftwise import names
from craftwise.api.shop_reports import price_in_words
from craftwise.web.figures import whole
from craftwise.web.guards import gm_only
from craftwise.web.mistakes import beside
from craftwise.web.uploads import answers, uploaded
from craftwise.web.visit import act, campaign, crafter, play, see

MOST_ROWS = 300
"""Of each shop, until a search narrows them."""

blueprint = Blueprint("shops", __name__, url_prefix="/shops")


@blueprint.get("")
def show() -> str:
    search = names.tidy(request.args.get("search", ""))
    shops = [
        (shop, [trade for trade in shop.trades if names.key(search) in names.key(trade.terms)])
        for shop in campaign().shops.list(crafter=crafter()).shops
    ]
    return render_template("shops.html", shops=shops, search=search, most=MOST_ROWS, price=price_in_words)


@blueprint.get("/trade")
def preview() -> ResponseReturnValue:
    asked = {name: request.args.get(name, "") for name in ("shop", "terms")}
    shops = campaign().shops
    with beside("times"):
        times = whole(request.args.get("times", "1"), 1)
        shown = shops.trade(**asked, times=times, crafter=crafter(), preview=True)
        return render_template("shop_trade.html", **asked, count=times, shown=shown)
    return render_template("shop_trade.html", **asked)


@blueprint.post("/trade")
def trade() -> ResponseReturnValue:
    form = request.form
    play(
        campaign().shops.trade,
        shop=form["shop"],
        terms=form["terms"],
        times=whole(form["times"], 1),
        crafter=crafter(),
    )
    return see("/shops")


@blueprint.post("/add")
@gm_only
def add() -> ResponseReturnValue:
    form, shops = request.form, campaign().shops
    with beside("file", name="name"):
        files = uploaded("file", needed="choose a file of trades, or a price list")
        name, columns = form.get("name", "").strip() or None, answers()["columns"]
        act(shops.add, files[0], name, "closed" in form, "replace" in form, columns)
        return see("/shops")
    return show(), 400


@blueprint.post("/<any(open, close, remove):change>")
@gm_only
def change_shop(change: str) -> ResponseReturnValue:
    act(getattr(campaign().shops, change), request.form["name"])
    return see("/shops")
