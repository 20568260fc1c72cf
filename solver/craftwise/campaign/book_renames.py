"""A rename, carried to every row that has the old name."""

import json

from craftwise import names
from craftwise.alchemy.bench import AlchemyRules
from craftwise.alchemy.items import Book, Recipe
from craftwise.campaign import books, rules
from craftwise.campaign.book_edits import respelt
from craftwise.campaign.book_secrets import Mentions
from craftwise.campaign.ledger import Ledger
from craftwise.campaign.party import Party, Pile
from craftwise.campaign.shops import write_shop


def rename(ledger: Ledger, old: str, new: str) -> None:
    """If `new` is an item already, `old` is only a name, and its pieces join that item's."""

    def spelling(name: str) -> str:
        return new if names.key(name) == names.key(old) else name

    own, in_notes = books.own_book(ledger), Mentions(ledger.db, [old])
    items = {
        name: item.model_copy(update={"note": in_notes.replaced(item.note, new)}) if item.note else item
        for name, item in own.items.items()
    }
    noted = Book(elements=own.elements, items=items, recipes=own.recipes, groups=own.groups)
    _carry_pieces(ledger, old, new)
    if loot := ledger.row("items", old, "stock"):
        ledger.delete("items", old, "stock")
        ledger.put("items", ledger.row("items", new, "stock") or loot | {"name": new})
    books.write_book(ledger, respelt(noted, spelling))
    for row in ledger.rows("portents"):
        ledger.put("portents", dict(row, formula=spelling(row["formula"])))
    for row in ledger.rows("learnt"):
        if spelling(row["formula"]) != row["formula"]:
            ledger.delete("learnt", row["crafter"], row["formula"])
            ledger.put("learnt", dict(row, formula=new))
    for row in ledger.rows("shops"):
        trades = [Recipe.model_validate(each) for each in json.loads(row["trades"])]
        if any(spelling(name) != name for trade in trades for name in trade.mentions):
            write_shop(ledger, row["name"], [trade.spelt(spelling) for trade in trades], is_open=row["open"])
    for row in ledger.rows("settings"):
        if row["name"].startswith("plan."):
            plan = json.loads(row["value"])
            for each in ("goals", "made"):
                plan[each] = {spelling(name): n for name, n in plan[each].items()}
            for loan in plan.get("loans") or ():
                loan["material"] = spelling(loan["material"])
            if plan != json.loads(row["value"]):
                ledger.set(row["name"], plan)
    incense = ledger.setting("house_rules", {}).get("incense_item", AlchemyRules().incense_item)
    if spelling(incense) != incense:
        rules.write_house_rules(ledger, {"incense_item": new})
    ledger.put("renames", {"id": ledger.next_id("renames"), "old": old, "new": new})


def _carry_pieces(ledger: Ledger, old: str, new: str) -> None:
    for row in ledger.db.execute("SELECT * FROM holdings WHERE key = ?", (names.key(old),)).fetchall():
        ledger.delete("holdings", row["item"], row["owner"], row["soulbound"])
        Party(ledger).add(Pile(new, row["owner"], row["soulbound"]), row["count"], row["keep"])
