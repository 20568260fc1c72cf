"""A campaign's shops, and trading with them."""

from pathlib import Path
from typing import Any

from craftwise.api.shop_reports import shops_report, trade_preview_report
from craftwise.cli.commands import CampaignCommands, Run
from craftwise.cli.options import COLUMNS, PREVIEW, WHO, YES, argument, flag, option
from craftwise.cli.terminal import confirm, note, preview

app = CampaignCommands()
shop = CampaignCommands("shop", "List, add, open and close the campaign's shops.")
app.add_typer(shop)
NAME = argument("NAME", "The shop.")


@shop.add(
    argument("[NAME]", "Just this shop."), WHO, examples=["shop list", "shop list Market --crafter Ash"]
)
def list_(run: Run, **asked: Any) -> None:
    """Show the shops' trades, and what is left of each."""
    run.show(run.campaign.shops.list(**asked), shops_report)


@shop.add(
    argument("FILE", "Trades, or a price list.", Path),
    option("--name NAME", "If not the file's."),
    flag("--closed", "Keep it closed for now."),
    flag("--replace", "Restock the shop of this name."),
    COLUMNS,
    examples=["shop add market.csv", "shop add docks.txt --name Harbour --closed"],
)
def add(run: Run, **asked: Any) -> None:
    """Add a shop, or restock one."""
    run.show_done(run.campaign.shops.add(**asked))


@shop.add(NAME, examples=["shop open Harbour"])
def open_(run: Run, name: str) -> None:
    """Open a shop, so that plans count on it."""
    run.show_done(run.campaign.shops.open(name))


@shop.add(NAME, examples=["shop close Harbour"])
def close(run: Run, name: str) -> None:
    """Close a shop. It keeps what it has left."""
    run.show_done(run.campaign.shops.close(name))


@shop.add(NAME, examples=["shop remove Harbour"])
def remove(run: Run, name: str) -> None:
    """Remove a shop."""
    run.show_done(run.campaign.shops.remove(name))


@app.add(
    argument("[ITEM]", 'What to get, such as "Rope x2".', field="get"),
    option("--pay ITEM", "What to pay with or, with no ITEM, to sell."),
    option("--shop NAME", "If not the cheapest."),
    PREVIEW,
    WHO,
    YES,
    examples=['trade "Rope x2"', "trade Pearl --pay Shell --shop Harbour", 'trade --pay "Pelt x3"'],
)
def trade(run: Run, **asked: Any) -> None:
    """Buy, sell or barter at an open shop."""
    shops = run.campaign.shops
    if "preview" in asked:
        run.show(shops.trade(**asked), trade_preview_report)
        return
    if run.asks:
        preview(trade_preview_report(shown := shops.trade(**asked, preview=True)))
        if not confirm("Make this trade?"):
            note("Nothing was spent.")
            return
        asked |= {"seen": shown.seen, "shop": shown.shop}
    run.show_done(shops.trade(**asked))
