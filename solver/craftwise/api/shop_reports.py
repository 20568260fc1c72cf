"""What the shops' answers look like."""

from craftwise.api.reports import changes_report
from craftwise.api.shops import ListedTrade, ShopList, Traded
from craftwise.campaign.wording import in_words
from craftwise.report import Block, Heading, Line, Table, counted, listed


def shops_report(answer: ShopList) -> list[Block]:
    """Of several shops, those that are closed are only named."""
    if not answer.shops:
        return [Line("This campaign has no shops.", "quiet", tip="Add one with: craftwise shop add FILE")]
    blocks: list[Block] = []
    for shop in answer.shops:
        blocks.append(Heading(shop.name if shop.open else f"{shop.name} (closed)"))
        if shop.open or len(answer.shops) == 1:
            blocks.append(Table(["You get", "You pay", ">Left", "Can pay"], list(map(_row, shop.trades))))
        else:
            blocks.append(Line(counted(len(shop.trades), "trade"), "quiet"))
    return blocks


def price_in_words(trade: ListedTrade) -> str:
    return (in_words(trade.takes) or "nothing") + (f", showing {listed(trade.tools)}" if trade.tools else "")


def _row(trade: ListedTrade) -> list[str]:
    left = "" if trade.left is None else f"{trade.left:,}"
    return [in_words(trade.gives), price_in_words(trade), left, "yes" if trade.affordable else ""]


def trade_preview_report(traded: Traded) -> list[Block]:
    return [Line(f"At {traded.shop}:"), *changes_report(traded.changes), *map(Line, traded.notes)]
