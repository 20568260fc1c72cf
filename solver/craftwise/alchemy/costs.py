"""The costs that follow from other costs: of an item's parts, or of its cheapest recipe, per piece.

    Log costs 4;  Log -> Planks x4;  Planks x2 -> Stick x4     Planks cost 1, and a Stick 0.5
    Nugget x9 -> Ingot;  Ingot -> Nugget x9                    a Nugget, the smallest unit, 1; an Ingot 9

Costs are settled knot by knot. No cost is reckoned from itself, or a loop that gains would bring it to 0.
"""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from math import inf

from craftwise.trees.graph import knots

Quote = Mapping[str, float]
"""One way to get a piece: how many of each other thing it takes."""


def derived_costs(
    known: Mapping[str, float], quotes: Mapping[str, Sequence[Quote]], units: Collection[str], unit: float
) -> dict[str, float]:
    """`known`, and the cheapest quote for each other name. Only one of `units` may be the smallest unit."""
    costs = dict(known)
    needs = {name: [each for quote in quotes[name] for each in quote] for name in quotes}
    waiting = knots(needs)[::-1]
    while waiting:
        knot = waiting.pop()
        found = _spread(knot, quotes, costs, {}) or _from_the_smallest_unit(knot, quotes, costs, units, unit)
        costs.update(found)
        if len(found) < len(knot):
            waiting += knots({name: needs[name] for name in knot if name not in found})[::-1]
    return costs


def _from_the_smallest_unit(
    knot: list[str],
    quotes: Mapping[str, Sequence[Quote]],
    costs: Mapping[str, float],
    units: Collection[str],
    unit: float,
) -> dict[str, float]:
    candidates = sorted(name for name in knot if name in units)
    tried: list[str] = []
    smallest = candidates[0]
    while smallest not in tried:
        tried.append(smallest)
        found = _spread(knot, quotes, costs, {smallest: unit})
        smallest = min((name for name in [smallest, *candidates] if name in found), key=found.__getitem__)
    return found


def _spread(
    knot: list[str],
    quotes: Mapping[str, Sequence[Quote]],
    costs: Mapping[str, float],
    fixed: Mapping[str, float],
) -> dict[str, float]:
    """Bellman-Ford within a knot. Whatever cannot be reckoned from `costs` and `fixed` is left out."""
    found = dict(fixed)
    bit = {name: 1 << place for place, name in enumerate(knot)}
    rests_on = {name: bit[name] for name in fixed}
    users: dict[str, list[str]] = {}
    for name in knot:
        for each in {each for quote in quotes[name] for each in quote if each in bit}:
            users.setdefault(each, []).append(name)

    waiting = deque(sorted(knot))
    lowered = dict.fromkeys(knot, 0)
    while waiting:
        name = waiting.popleft()
        for quote in () if name in fixed or lowered[name] > len(quotes[name]) + len(knot) else quotes[name]:
            cost, basis = 0.0, 0
            for each, count in quote.items():
                cost += count * found.get(each, costs.get(each, inf))
                basis |= rests_on.get(each, 0)
            if cost < found.get(name, inf) * (1 - 1e-9) and not basis & bit[name]:
                found[name], rests_on[name] = min(cost, 1e100), basis | bit[name]
                lowered[name] += 1
                waiting += sorted(users.get(name, ()))
    return found
