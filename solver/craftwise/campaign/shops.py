"""The campaign's shops as rows. A trade's limit is what is left of it."""

import json
from collections.abc import Iterable
from typing import Any

from craftwise import names
from craftwise.alchemy.items import Recipe, Shop
from craftwise.alchemy.moves import Step
from craftwise.alchemy.referee import Foul
from craftwise.campaign.ledger import Ledger


def shops_seen(ledger: Ledger) -> list[tuple[Shop, bool]]:
    """Each shop and whether it is open, without the trades that name a secret of the viewer's."""
    return [(_as_seen(ledger, row), bool(row["open"])) for row in ledger.rows("shops")]


def open_shops(ledger: Ledger) -> list[Shop]:
    return [_as_seen(ledger, row) for row in ledger.rows("shops") if row["open"]]


def _as_seen(ledger: Ledger, row: Any) -> Shop:
    trades = (trade for trade in _trades(row) if not any(map(ledger.hides, trade.mentions)))
    return Shop(name=row["name"], trades=tuple(trades))


def _trades(row: Any) -> list[Recipe]:
    return [Recipe.model_validate(trade) for trade in json.loads(row["trades"])]


def write_shop(ledger: Ledger, name: str, trades: Iterable[Recipe], *, is_open: bool) -> None:
    stored = json.dumps([trade.model_dump(mode="json") for trade in trades])
    ledger.put("shops", {"name": name, "open": is_open, "trades": stored})


def note_trade(ledger: Ledger, step: Step) -> None:
    """Runs down the limit of the trade that a step has made. Any other step changes no shop."""
    if not (step.shop and step.recipe):
        return
    if not (row := ledger.row("shops", step.shop)) or not row["open"]:
        raise Foul(f"{step.shop} is not open")
    trades, wanted, terms = _trades(row), step.times, step.recipe.spelt(names.key)
    alike = [index for index, trade in enumerate(trades) if trade.terms.spelt(names.key) == terms]
    if any(trades[index].limit is None for index in alike):
        return
    for index in alike:
        left = trades[index].limit or 0
        trades[index] = trades[index].model_copy(update={"limit": max(0, left - wanted)})
        wanted = max(0, wanted - left)
    if wanted:
        raise Foul(f"{step.shop} has run out of this trade for {step.item}")
    write_shop(ledger, step.shop, trades, is_open=True)
