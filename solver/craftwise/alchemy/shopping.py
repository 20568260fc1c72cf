"""The cheapest known materials to get, so that one craft works."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import Book, Cost, as_cost
from craftwise.alchemy.plans.answer import Purchase
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import referee
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import costed_shelf, effect_of, move_of
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline


class ShoppingList(Frozen):
    buy: tuple[Purchase, ...]
    cost: Cost
    category: str | None
    """Under which the craft then works; None if it needs no portent."""
    proven: bool


def shopping_list(
    bench: Bench,
    formula: str,
    ask: Ask,
    portents: Sequence[Portent | None],
    held: Mapping[str, int],
    deadline: Deadline,
) -> ShoppingList | None:
    """None if no known materials would do. What is held weighs nothing; a piece bought weighs its cost."""
    book, core = bench.book, bench.book.formulas[formula].core
    # A piece that the portent keeps must still be bought.
    groups = tuple((replace(effect_of(portent), keeps_piece=False),) for portent in portents)
    slots = max(ask.most_pieces(effect, bench.feats) for (effect,) in groups)
    known = [
        name
        for name, item in book.items.items()
        if name == core or (any(item.values) and name != formula and not item.retired)
    ]
    tools = Counter({min(tool, key=lambda name: _as_a_tool(book, held, name)): 1 for tool in ask.tools})
    one_choice = all(len(tool) == 1 for tool in ask.tools) or not any(
        any(book.items[name].values) for name in tools
    )
    ask = ask._replace(tools=())
    for_sale, _ = costed_shelf(bench, dict.fromkeys(known, slots))
    shelf = Shelf(
        [Lot(0, name, count, book.items[name].values) for name, count in (Counter(held) - tools).items()]
        + [lot._replace(weight=lot.weight * (slots + 1) + 1) for lot in for_sale.lots]
    )
    search = Search(shelf, bench.feats, [ask], groups, deadline)
    best = int(search.weight[0].argmin())
    if not (move := move_of(bench, formula, portents[best], shelf, search.placement(0, best))):
        return None
    bought = move.used + tools - Counter(held)
    return ShoppingList(
        buy=tuple(
            Purchase(material=name, count=count, cost=as_cost(book.costs[name] * count))
            for name, count in sorted(bought.items())
        ),
        cost=as_cost(book.cost_of(bought)),
        category=referee(bench, move, Counter(held) + bought).category,
        proven=one_choice and bool(search.bound[0].min() == search.weight[0, best]),
    )


def _as_a_tool(book: Book, held: Mapping[str, int], name: str) -> tuple[bool, int, int]:
    """Best is a piece that is held, or else cheap; then one that is little use as a material."""
    to_buy = not held.get(name)
    return to_buy, book.costs[name] if to_buy else 0, sum(book.items[name].values)
