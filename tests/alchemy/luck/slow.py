"""Best play on a tiny world, by trying every roll and every move. It uses none of the solvers."""

import random
from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from tests.alchemy.benches import bench_of

THROWS = Counter(tuple(sorted(dice)) for dice in product(range(1, 7), repeat=3))
WEIGHTS = np.array(list(THROWS.values())) / 216
KINDS = ("copies", "two things", "an intermediate", "copies and another thing", "copies with an intermediate")
_MOST_OF_A_HELPER = 6


def categories(dice):
    found = {("adds", face, dice.count(face)) for face in dice}
    straights = {(2, 4, 6): "slot", (1, 3, 5): "keep one", (1, 2, 3): "piece", (4, 5, 6): "element"}
    found |= {(straights[dice],)} if dice in straights else set()
    found |= {("twice the slots",)} if len(set(dice)) == 1 else set()
    return found | ({("keep all",)} if sum(dice) == 13 else set())


def works(formula, pieces, category):
    """`pieces` are each an element and a value."""
    slots = {"slot": formula.capacity + 1, "twice the slots": 2 * formula.capacity}
    if len(pieces) > slots.get(category[0], formula.capacity):
        return False
    given = [sum(value for element, value in pieces if element == e) for e in range(5)]
    bonuses = [(0, 0)]
    if category[0] == "adds" and category[1] < 6:
        bonuses = [(category[1] - 1, category[2])]
    elif category[0] == "piece":
        bonuses += pieces
    elif category[0] == "element":
        bonuses = list(enumerate(given))
    sixes = category[2] if category[:2] == ("adds", 6) else 0
    return any(
        sum(max(0, formula.needs[e] - given[e] - amount * (e == element)) for e in range(5)) <= sixes
        for element, amount in bonuses
    )


def crafts(book, name):
    """What must be in hand and what is consumed, with the rolls that allow that."""
    formula, every = book.formulas[name], set().union(*map(categories, THROWS))
    uses = [
        (item.name, e)
        for item in book.items.values()
        for e in range(5)
        if item.values[e] and (formula.needs[e] or item.name == formula.core)
    ]
    found = {}
    for size in range(2 * formula.capacity + 1):
        for chosen in combinations_with_replacement(uses, size):
            used = tuple(sorted(material for material, _ in chosen))
            pieces = [(e, book.items[material].values[e]) for material, e in chosen]
            for category in every if size <= formula.capacity + 1 else [("twice the slots",)]:
                if (not formula.core or formula.core in used) and works(formula, pieces, category):
                    keeps = {"keep all": [()], "keep one": [used[:n] + used[n + 1 :] for n in range(size)]}
                    for consumed in keeps.get(category[0]) or [used]:
                        found.setdefault((used, consumed), set()).add(category)
    return [
        (Counter(used), Counter(consumed), np.array([bool(categories(dice) & some) for dice in THROWS]))
        for (used, consumed), some in found.items()
    ]


def best_play(bench, goals):
    """Value iteration over every reachable stock. Each formula's waiting roll is one axis of a value."""
    book, formulas = bench.book, list(bench.formulas)
    wanted = Counter({name: bench.usable[name] + count for name, count in goals.items()})
    menus = {name: crafts(book, name) for name in formulas}

    @cache
    def moves(state):
        hand, unbroken = (Counter(dict(each)) for each in state)
        found = []

        def add(after, unbroken, axis=None, rolls=None):
            capped = {name: min(n, max(_MOST_OF_A_HELPER, wanted[name])) for name, n in after.items()}
            found.append(((frozenset(capped.items()), frozenset((unbroken & after).items())), axis, rolls))

        for name in unbroken:
            parts = Counter({part.item: part.count for part in book.items[name].parts})
            add(hand - Counter([name]) + parts, unbroken - Counter([name]))
        for recipe, _ in bench.recipes:
            if Counter(recipe.takes) + Counter(recipe.tools) <= hand:
                add(hand - Counter(recipe.takes) + Counter(recipe.gives), unbroken)
        for axis, name in enumerate(formulas):
            for used, consumed, rolls in menus[name]:
                if all(hand[each] >= count for each, count in used.items()):
                    add(hand - consumed + Counter({name: book.formulas[name].makes}), unbroken, axis, rolls)
        return found

    held = +bench.usable
    first = frozenset(held.items()), frozenset((name, held[name]) for name in held if name in book.parts)
    states, values = [first], {first: np.zeros((56,) * len(formulas))}
    for state in states:
        if wanted <= Counter(dict(state[0])):
            values[state] = values[first] + 1
            continue
        for after, *_ in moves(state):
            if after not in values:
                values[after] = values[first]
                states.append(after)

    unfinished, rise = [state for state in reversed(states) if not values[state].any()], 1
    while rise > 1e-7:
        rise = 0
        for state in unfinished:
            best = values[state]
            for after, axis, rolls in moves(state):
                value = values[after]
                if axis is not None:
                    fresh = np.tensordot(WEIGHTS, value, (0, axis))
                    value = np.moveaxis(np.multiply.outer(rolls, fresh), 0, axis)
                best = np.maximum(best, value)
            rise, values[state] = max(rise, (best - values[state]).max()), best
    value = values[first]
    for _ in formulas:
        value = WEIGHTS @ value
    return float(value)


def world(kind, seed):
    """Four materials, a thing to break, and one or two formulas."""
    rng = random.Random(f"{kind} {seed}")

    def some(most, elements=("Wood", "Fire", "Metal")):
        return ", ".join(f"{rng.randint(1, most)} {e}" for e in rng.sample(elements, rng.randint(1, 2)))

    def formula(name, needs):
        return f"{name}: [{needs}], Capacity {rng.randint(2, 3)}"

    lines = [f"Stuff {n} [{some(3)}]" for n in range(4)]
    lines += ["Old Gear breaks into:", *(f"- Stuff {rng.randrange(4)}" for _ in range(2))]
    goals = {"Lamp": rng.randint(2, 3) if kind == "copies" else 2 if "copies" in kind else 1}
    if "intermediate" in kind:
        lines += [f"Alloy [{rng.randint(4, 6)} Metal]", f"Alloy: [{some(4, ('Wood', 'Fire'))}], Capacity 2"]
        lines.append(formula("Lamp", f"{rng.randint(1, 2)} Wood, {rng.randint(5, 9)} Metal"))
    else:
        lines.append(formula("Lamp", some(4)))
    if "thing" in kind:
        lines.append(formula("Pick", some(4)))
        goals["Pick"] = 1
    stock = [f"Stuff {n} x{rng.randint(1, 2)}" for n in range(4)] + ["Old Gear"] * rng.randint(0, 1)
    return bench_of("\n".join(stock), "\n".join(lines)), goals
