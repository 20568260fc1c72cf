"""A search over every reachable stock, and small benches to run it on. It shares only the referee."""

import random
from collections import Counter
from dataclasses import replace
from itertools import combinations_with_replacement, product

from craftwise.alchemy.bench import Bench, Feats, Holding
from craftwise.alchemy.items import Book, Formula, Item, Part, Recipe, Shop, as_cost
from craftwise.alchemy.referee import Foul, Move, referee


class TooMany(Exception):
    pass


def _crafts(bench, name, portent, most):
    """(used, consumed) for every craft that the referee passes and that has no piece to spare."""
    kinds = [
        (item.name, e)
        for item in bench.book.items.values()
        if most[item.name]
        for e in [e for e in range(5) if item.values[e]] or [None]
    ]
    capacity = bench.formulas[name].capacity
    slots = (portent.effect.slots(capacity) if portent else capacity) + sum(bench.feats.slots)
    plenty = dict.fromkeys(bench.book.items, 99)
    passed, found = [], set()
    for size in range(slots + 1):
        for chosen in combinations_with_replacement(kinds, size):
            used = Counter(material for material, _ in chosen)
            if any(count > most[material] for material, count in used.items()):
                continue
            if any(smaller <= used for smaller in passed):
                continue
            try:
                referee(bench, Move(name, Counter(chosen), portent), plenty)
            except Foul:
                continue
            passed.append(used)
            for kept in [None, *used] if portent and portent.effect.keeps_piece else [None]:
                consumed = referee(bench, Move(name, Counter(chosen), portent, kept), plenty).consumed
                found.add((tuple(used.items()), tuple(consumed.items())))
    return found


def _members(book, name):
    return (
        {each for member in book.groups[name] for each in _members(book, member)}
        if name in book.groups
        else {name}
    )


def _ways_to_pay(book, recipe):
    choices = [
        combinations_with_replacement(sorted(_members(book, part.item)), part.count)
        for part in recipe.ingredients
    ]
    return {tuple(sorted(Counter(sum(chosen, ())).items())) for chosen in product(*choices)}


def endings(bench, most_states=3000):
    """Every (stock, steps, pieces borrowed) in which a plan can end. Raises `TooMany` on a rich bench."""
    book, names = bench.book, list(bench.book.items)
    start = tuple(bench.usable[name] for name in names)

    def after(hand, borrowed, used, consumed, made, tools=()):
        for pieces in product(*(sorted(_members(book, tool)) for tool in tools)):
            needed = Counter(dict(used)) + Counter(set(pieces))
            if all(hand[names.index(name)] >= count for name, count in needed.items()):
                left, owed = list(hand), list(borrowed)
                for name, count in needed.items():
                    at = names.index(name)
                    owed[at] = max(owed[at], start[at] - hand[at] + count - bench.own[name])
                for name, count in consumed:
                    left[names.index(name)] -= count
                for name, count in made:
                    left[names.index(name)] += count
                yield tuple(left), tuple(owed)

    def breaks(hand, borrowed):
        for name, item in book.items.items():
            if parts := [(part.item, part.count) for part in item.parts]:
                yield from after(hand, borrowed, [(name, 1)], [(name, 1)], parts)

    recipes = [*book.recipes, *(trade for shop in bench.shops for trade in shop.trades)]
    payments = [_ways_to_pay(book, recipe) for recipe in recipes]
    most = Counter(
        dict.fromkeys([*bench.formulas, *(name for recipe in recipes for name in recipe.gives)], 9)
    )
    waiting = [(start, (0,) * len(names))]
    for hand, borrowed in waiting:
        most |= Counter(dict(zip(names, hand, strict=True)))
        waiting += [state for state in breaks(hand, borrowed) if state not in waiting]
    plain = {name: _crafts(bench, name, None, most) for name in bench.formulas}
    first = {
        name: set().union(*(_crafts(bench, name, each, most) for each in bench.portents(dice)))
        for name, dice in bench.saved.items()
    }

    layer = {(start, (0,) * len(names), frozenset(first), tuple(each.limit for each in recipes), True)}
    seen = set(layer)
    steps = 0
    while layer:
        following = set()
        for hand, borrowed, saved, limits, breaking in layer:
            yield dict(zip(names, hand, strict=True)), steps, sum(borrowed)
            if breaking:
                following |= {(*state, saved, limits, True) for state in breaks(hand, borrowed)}
            for name, formula in bench.formulas.items():
                for used, consumed in first[name] if name in saved else plain[name]:
                    # Where feats alone make a thing, a pile of them is never needed all at once.
                    if not used and hand[names.index(name)] >= bench.usable[name] + 6:
                        continue
                    states = after(hand, borrowed, used, consumed, [(name, formula.makes)], formula.tools)
                    following |= {(*state, saved - {name}, limits, False) for state in states}
            for at, recipe in enumerate(recipes):
                left = (*limits[:at], limits[at] and limits[at] - 1, *limits[at + 1 :])
                for paid in payments[at] if limits[at] != 0 else ():
                    states = after(hand, borrowed, paid, paid, recipe.gives.items(), recipe.tools)
                    following |= {(*state, saved, left, False) for state in states}
        layer = following - seen
        seen |= layer
        steps += 1
        if len(seen) > most_states:
            raise TooMany


def best(bench, ends, goals):
    """The least (cost, steps, pieces borrowed) among the `endings` that reach `goals`, or None."""
    return min(
        (
            (as_cost(sum(bench.book.costs[n] * max(0, bench.usable[n] - hand[n]) for n in hand)), *ties)
            for hand, *ties in ends
            if all(hand[name] >= bench.usable[name] + count for name, count in goals.items())
        ),
        default=None,
    )


HANDS = [
    *[(3, 4, 6), (1, 3, 5)] * 4,
    *[(1, 2, 3), (4, 5, 6), (2, 4, 6), (2, 2, 2), (1, 6, 6), (1, 1, 2), (2, 6, 6)],
    *[(1, 2, 3, 5), (1, 3, 5, 5), (2, 4, 5, 6)],
]


def small_bench(seed):
    """Three formulas that may feed each other, with cores, parts, portents, feats, owners and `keep`."""
    rng = random.Random(seed)
    elements = rng.choice([1, 2, 2, 3])

    def values(most):
        chosen = rng.sample(range(elements), min(elements, rng.choice([1, 1, 2])))
        return tuple(rng.randint(1, most) * (e in chosen) for e in range(5))

    names = ["Gear", "Lamp", "Pick", "Alloy", "Ore", "Rod", "Coal"]
    items, stock = [], []
    for place, name in enumerate(names):
        crafted, later = name in ("Lamp", "Pick", "Alloy"), names[place + 1 :]
        core = rng.choice(names) if rng.random() < 0.3 else None
        breaks = rng.random() < [0.9, 0.4, 0.2, 0.3, 0.1, 0, 0][place]
        items.append(
            Item(
                name=name,
                values=values(5 if crafted else 3)
                if rng.random() < (0.6 if place < 4 else 0.95)
                else (0,) * 5,
                formula=Formula(needs=values(4), capacity=rng.randint(1, 3), core=core) if crafted else None,
                parts=[Part(item=rng.choice(later)) for _ in range(rng.randint(1, 2))] if breaks else (),
                cost=rng.choice([None, None, 0, 1, 2, 2, 3, 5, 9, 2.5]),
            )
        )
        for _ in range(rng.choice([0, 0, 1] if place < 4 else [0, 1, 1, 2, 2])):
            keep = int(rng.random() < 0.1)
            stock.append(Holding(item=name, count=1 + keep, keep=keep, owner=rng.choice(["Ash", "Bo"])))
    feats = Feats(*(values(1) if rng.random() < 0.15 else (0,) * 5 for _ in range(2)))
    saved = {name: rng.choice(HANDS) for name in rng.sample(names[1:4], rng.choice([0, 1, 2, 2, 3]))}
    return Bench(Book.of(items), tuple(stock), rng.choice([None, "Ash"]), feats, saved=saved)


def mixed_bench(seed):
    """`small_bench` with recipes, a group, yields, tools and a shop, which make cycles of every kind."""
    rng, bench = random.Random(-seed), small_bench(seed)
    names = list(bench.book.items)
    groups = {"Stuff": rng.sample(names, rng.choice([2, 3]))}

    def parts(choices, sizes):
        return [
            Part(item=rng.choice(choices), count=rng.choice([1, 1, 1, 2])) for _ in range(rng.choice(sizes))
        ]

    def tools():
        return rng.sample([*names, "Stuff"], rng.choice([0, 0, 0, 1, 1, 2]))

    def recipe(limit=None):
        ingredients, products = parts([*names, "Stuff"], [1, 2, 2]), parts(names, [1, 1, 2])
        return Recipe(ingredients=ingredients, products=products, tools=tools(), limit=limit)

    def changed(item):
        if not item.formula:
            return item
        formula = item.formula.model_copy(
            update={"makes": rng.choice([1, 1, 2]), "tools": tuple(tools()[:1])}
        )
        return item.model_copy(update={"formula": None if rng.random() < 0.3 else formula})

    book = Book.of(
        map(changed, bench.book.items.values()),
        recipes=[recipe() for _ in range(rng.randint(2, 6))],
        groups=groups,
    )
    saved = {name: dice for name, dice in bench.saved.items() if name in book.formulas}
    shop = Shop(
        name="Pedlar", trades=[recipe(rng.choice([None, 1, 2])) for _ in range(rng.choice([0, 1, 2]))]
    )
    return replace(bench, book=book, saved=saved).with_shops([shop])


def some_goals(seed):
    rng = random.Random(seed)
    names = rng.sample(["Lamp", "Pick", "Alloy"] * 3 + ["Ore"], rng.choice([1, 1, 2, 3]))
    return dict(Counter(names))
