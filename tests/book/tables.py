"""A small campaign with something of every kind in its book."""

from craftwise.api.campaign import Campaign
from tests.campaign.parties import source

BOOK = """
Kelp [2 Water]
Oak Rod [1 Wood]
Iron Plate [2 Metal]
Net: [2 Water, 1 Wood], Capacity 3, Core Kelp
Net breaks into:
- Kelp
- Oak Rod
Fibre is any of: Kelp, Flax
Fibre x2 -> Rope, Tool Knife
"""
STOCK = "name,count,owner\nKelp,3,Ash\nOak Rod,2,Ash\nKelp,1,Bo\nKnife,1,Bo\n"


def table(book=BOOK, stock=STOCK, **options):
    campaign = Campaign(seed=1)
    campaign.new([source(book, "book.txt")], [source(stock, "stock.csv")] if stock else [], **options)
    return campaign


def book(campaign):
    """The GM's, whoever's `campaign` it is."""
    return campaign.viewed(gm=True).whole_book()


def seen(campaign):
    return campaign.viewed(gm=False).bench().book
