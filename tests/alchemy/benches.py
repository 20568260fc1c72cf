"""Small benches, written out or drawn at random."""

from hypothesis import strategies as st

from craftwise.alchemy.bench import Bench, Feats, Holding
from craftwise.alchemy.items import Book, Formula, Item
from craftwise.files.alchemy import read_book, read_stock
from craftwise.files.text import Source

BREASTPLATE = "Hyper Dimensional Mythrite Breastplate"
BOOK = f"""
Oak Rod [1 Wood]
Iron Ingot [1 Metal]
Iron Plate [2 Metal]
Ruby [3 Earth]
Mythrite Lodestone [4 Earth, 4 Metal]
Hardened Leather Straps [2 Wood]
Steam Elemental Heart [3 Fire, 3 Water]
Shotgun Barrel [3 Fire, 3 Metal]
Spirit Coral [3 Wood, 6 Water]
Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a
Ruby Ring: [3 Earth, 2 Metal], Capacity 2, Core Ruby
{BREASTPLATE}: [2 Wood, 6 Fire, 12 Metal, 6 Water], Capacity 6, Core Mythrite Lodestone
"""
ROD_AND_INGOTS = "Oak Rod\nIron Ingot x3"
SIX_MATERIALS = """
Mythrite Lodestone
Hardened Leather Straps
Steam Elemental Heart
Shotgun Barrel
Iron Plate
Spirit Coral
"""


def book_of(text):
    return read_book([Source("book.txt", text.encode())])


def bench_of(stock, book=BOOK, **options):
    name = "stock.csv" if stock.startswith("name,") else "stock.txt"
    return read_stock(book_of(book), [Source(name, stock.encode())]).bench(**options)


@st.composite
def crowded_benches(draw, feats=True):
    """A formula called Thing, and a few pieces that several of its elements want."""
    elements = draw(st.lists(st.integers(0, 4), min_size=1, max_size=3, unique=True))

    def values(low, high, others):
        return tuple(draw(st.integers(low, high) if e in elements else others) for e in range(5))

    materials = [
        Item(
            name=f"Stuff {n}",
            values=values(0, 4, st.sampled_from([0, 0, 0, 2])),
            cost=draw(st.integers(0, 9)),
        )
        for n in range(draw(st.integers(1, 4)))
    ]
    core = draw(st.sampled_from([None, None, *(each.name for each in materials)]))
    formula = Formula(needs=values(1, 6, st.just(0)), capacity=draw(st.integers(1, 3)), core=core)
    stock = tuple(Holding(item=each.name, count=draw(st.sampled_from([1, 2, 2, 1, 0]))) for each in materials)
    some = st.tuples(*[st.sampled_from([0, 0, 0, 1])] * 5)
    learnt = Feats(draw(some), draw(some)) if feats and draw(st.booleans()) else Feats()
    return Bench(Book.of([*materials, Item(name="Thing", formula=formula)]), stock, feats=learnt)
