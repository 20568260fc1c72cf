"""A campaign's shops, and trading with them."""

from pathlib import Path
from typing import Annotated

import typer

from craftwise.api.resolve import open_campaign
from craftwise.api.shop_reports import shops_report, trade_preview_report
from craftwise.cli.acting import Who, Yes, may_ask, show_done
from craftwise.cli.bench import Columns
from craftwise.cli.options import Campaign, Gm, Json, examples
from craftwise.cli.terminal import confirm, note, preview, show

app = typer.Typer()
shop_app = typer.Typer(name="shop", help="List, add, open and close the campaign's shops.")
app.add_typer(shop_app)

Named = Annotated[str, typer.Argument(metavar="NAME", help="The shop.")]


@shop_app.command("list", epilog=examples("shop list", "shop list Market --crafter Ash"))
def list_shops(
    name: Annotated[str | None, typer.Argument(metavar="[NAME]", help="Just this shop.")] = None,
    crafter: Who = None,
    campaign: Campaign = None,
    gm: Gm = False,
    as_json: Json = False,
) -> None:
    """Show the shops' trades, and what is left of each."""
    answer = open_campaign(campaign, gm=gm).shops.list(name, crafter)
    show(answer, lambda: shops_report(answer), as_json)


@shop_app.command(epilog=examples("shop add market.csv", "shop add docks.txt --name Harbour --closed"))
def add(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Trades, or a price list.")],
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="If not the file's.")] = None,
    closed: Annotated[bool, typer.Option("--closed", help="Keep it closed for now.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Restock the shop of this name.")] = False,
    columns: Columns = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Add a shop, or restock one."""
    show_done(open_campaign(campaign).shops.add(file, name, closed, replace, columns), as_json)


@shop_app.command("open", epilog=examples("shop open Harbour"))
def open_shop(name: Named, campaign: Campaign = None, as_json: Json = False) -> None:
    """Open a shop, so that plans count on it."""
    show_done(open_campaign(campaign).shops.open(name), as_json)


@shop_app.command(epilog=examples("shop close Harbour"))
def close(name: Named, campaign: Campaign = None, as_json: Json = False) -> None:
    """Close a shop. It keeps what it has left."""
    show_done(open_campaign(campaign).shops.close(name), as_json)


@shop_app.command(epilog=examples("shop remove Harbour"))
def remove(name: Named, campaign: Campaign = None, as_json: Json = False) -> None:
    """Remove a shop."""
    show_done(open_campaign(campaign).shops.remove(name), as_json)


@app.command(
    epilog=examples('trade "Rope x2"', "trade Pearl --pay Shell --shop Harbour", 'trade --pay "Pelt x3"')
)
def trade(
    get: Annotated[
        str | None, typer.Argument(metavar="[ITEM]", help='What to get, such as "Rope x2".')
    ] = None,
    pay: Annotated[
        str | None, typer.Option("--pay", metavar="ITEM", help="What to pay with or, with no ITEM, to sell.")
    ] = None,
    shop: Annotated[str | None, typer.Option("--shop", metavar="NAME", help="If not the cheapest.")] = None,
    only_preview: Annotated[bool, typer.Option("--preview", help="Only show what would change.")] = False,
    crafter: Who = None,
    yes: Yes = False,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Buy, sell or barter at an open shop."""
    shops, seen = open_campaign(campaign).shops, None
    if only_preview or may_ask(yes, as_json):
        shown = shops.trade(get, pay, shop, crafter, preview=True)
        if only_preview:
            show(shown, lambda: trade_preview_report(shown), as_json)
            return
        preview(trade_preview_report(shown))
        if not confirm("Make this trade?"):
            note("Nothing was spent.")
            return
        seen, shop = shown.seen, shown.shop
    show_done(shops.trade(get, pay, shop, crafter, seen=seen), as_json)
