"""The cheapest way to take one step of a recipe or a trade, straight from the bags."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise, product

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.moves import Follow


def offers_for(bench: Bench, item: str) -> list[Offer]:
    """The recipes that the crafter knows that give `item`, as a by-product too."""
    return [offer for offer in map(Offer, bench.book.makers.get(item, ())) if offer in bench.recipes]


def cheapest_of(bench: Bench, item: str, offers: Iterable[Offer]) -> Follow | None:
    """The best step that any of these offers gives toward `item`."""
    moves = (cheapest_move(bench, offer, bench.usable) for offer in offers)
    return cheapest_for_each(bench, item, filter(None, moves))


def cheapest_for_each(bench: Bench, item: str, moves: Iterable[Follow]) -> Follow | None:
    """The move that costs least for each piece of `item` that it gains, if any gains one."""
    ranked = []
    for move in moves:
        used = move.used
        if (gain := move.recipe.gives[item] - used[item]) > 0:
            ranked.append(((bench.book.cost_of(used) / gain, used.total()), move))
    return min(ranked, key=lambda each: each[0])[1] if ranked else None


def cheapest_move(bench: Bench, offer: Offer, held: Mapping[str, int]) -> Follow | None:
    """With the cheapest members of its groups that leave its tools in hand."""
    if bench.recipes.get(offer, 0) == 0:
        return None
    moves = []
    for tools in _tool_choices(bench, offer, held):
        if (chosen := _cheapest_members(bench, offer.recipe.takes, held, tools)) is not None:
            moves.append(Follow(offer.recipe, chosen, offer.shop))
    return min(moves, key=lambda move: bench.book.cost_of(move.used), default=None)


def lacking(bench: Bench, offer: Offer, held: Mapping[str, int], times: int = 1) -> dict[str, int]:
    """How many more of each ingredient and tool so many steps take, each looked at by itself."""
    wanted = Counter({name: count * times for name, count in offer.recipe.takes.items()})
    wanted.update(offer.recipe.tools)
    there = {name: sum(held.get(each, 0) for each in bench.book.members(name)) for name in wanted}
    return dict(wanted - Counter(there))


def _tool_choices(bench: Bench, offer: Offer, held: Mapping[str, int]) -> Iterator[set[str]]:
    """Which piece serves as a tool matters only if it could also be an ingredient."""
    ingredients = {each for name in offer.recipe.takes for each in bench.book.members(name)}
    choices = []
    for tool in offer.recipe.tools:
        there = [name for name in bench.book.members(tool) if held.get(name, 0) > 0]
        choices.append([name for name in there if name not in ingredients][:1] or there)
    return map(set, product(*choices))


def _cheapest_members(
    bench: Bench, takes: Mapping[str, int], held: Mapping[str, int], tools: set[str]
) -> dict[str, dict[str, int]] | None:
    """The matroid greedy algorithm: each member, cheapest first, gives all the pieces that can be placed."""
    book = bench.book
    spare = {each: held.get(each, 0) - (each in tools) for name in takes for each in book.members(name)}
    wanted = {name: count for name, count in takes.items() if name in book.groups}
    for name in takes.keys() - wanted.keys():
        spare[name] -= takes[name]
        if spare[name] < 0:
            return None
    chosen: dict[str, Counter[str]] = {group: Counter() for group in wanted}
    for member in (
        sorted(spare, key=lambda name: (book.costs[name], not bench.own[name], name)) if wanted else ()
    ):
        while spare[member] > 0 and (path := _augmenting_path(bench, member, chosen, wanted)):
            moved = [chosen[group][piece] for (_, group), (piece, _) in pairwise(path)]
            count = min(spare[member], wanted[path[-1][1]], *moved)
            for (_, group), (piece, _) in pairwise(path):
                chosen[group][piece] -= count
            for piece, group in path:
                chosen[group][piece] += count
            spare[member] -= count
            wanted[path[-1][1]] -= count
    return None if any(wanted.values()) else {group: dict(+pieces) for group, pieces in chosen.items()}


def _augmenting_path(
    bench: Bench, member: str, chosen: Mapping[str, Counter[str]], wanted: Mapping[str, int]
) -> list[tuple[str, str]]:
    """Pieces, each with the group that it goes to. Each takes the place of the next; the last fills a gap."""
    paths = [[(member, group)] for group in wanted if member in bench.book.members(group)]
    seen = {path[0][1] for path in paths}
    for path in paths:
        if wanted[path[-1][1]]:
            return path
        for piece, group in product(+chosen[path[-1][1]], wanted):
            if group not in seen and piece in bench.book.members(group):
                seen.add(group)
                paths.append([*path, (piece, group)])
    return []
