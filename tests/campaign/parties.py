"""Small campaigns to play in, and ways of looking at one."""

import sqlite3
from contextlib import closing
from pathlib import Path

from craftwise.api.campaign import Campaign
from craftwise.files.text import Source

BOOK = """
Oak Rod [1 Wood]
Iron Ingot [1 Metal]
Iron Plate [2 Metal]
Ruby [3 Earth]
Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a
Shovel breaks into:
- Iron Plate
- Oak Rod
- Iron Ingot
Ruby Ring: [3 Earth, 2 Metal], Capacity 2, Core Ruby
"""
ONE_SHOVEL = "Oak Rod\nIron Ingot\nIron Plate"
TWO_BAGS = "name,count,owner\nOak Rod,1,Ash\nIron Ingot,3,Ash\nIron Plate,1,Bo\nShovel,1,Bo\n"


def source(text, name="stock.txt"):
    return Source(name, text.encode())


def started(stock="", path="campaign.craftwise", seed=None, **options):
    campaign = Campaign(path, seed=seed)
    campaign.new([source(BOOK, "book.txt")], [source(stock)] if stock else [], **options)
    return campaign


def bags(campaign):
    """Counts by item, with its owner and "Soulbound" where they apply."""
    return {
        ", ".join(filter(None, (each.item, each.owner, "Soulbound" * each.soulbound))): each.count
        for each in campaign.stock.list().stock
    }


def saved(campaign):
    return [(each.formula, each.dice) for each in campaign.portents.list().portents]


def sample(version):
    """The kept sample of a format, as a file in the current folder."""
    script = (Path(__file__).parent / "samples" / f"format-{version}.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect("campaign.craftwise")) as db:
        db.executescript(script)
    return Campaign()
