"""`solve` for an item that recipes make: the cheapest single step, or what each recipe lacks."""

from collections import Counter
from collections.abc import Mapping

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.moves import Follow, Playthrough, Step
from craftwise.alchemy.recipes.direct import cheapest_for_each, cheapest_move, lacking, offers_for
from craftwise.model import Frozen


class Lack(Frozen):
    """A recipe that cannot be followed straight from the bags."""

    takes: dict[str, int]
    tools: tuple[str, ...]
    short: dict[str, int]
    """How many more of each ingredient or tool it needs. Empty if they are only short taken together."""


def best_step(
    bench: Bench, item: str, hand: Counter[str], protect: Mapping[str, int], exactly: Counter[str] | None
) -> Follow | None:
    """The step that costs least for each piece. A protected piece may still serve as a tool."""
    for_sure = hand - Counter(protect) if exactly is None else exactly & hand
    moves = (
        cheapest_move(bench, offer, _with_tools(bench, offer, for_sure, hand))
        for offer in offers_for(bench, item)
    )
    allowed = (move for move in moves if move and move.used <= for_sure and exactly in (None, move.used))
    return cheapest_for_each(bench, item, allowed)


def cheapest_steps(
    bench: Bench, item: str, wanted: int, protect: Counter[str], exactly: Counter[str] | None
) -> list[Step]:
    """The cheapest step as often as it can be taken, then the next, until `wanted` more are made."""
    played, protect = Playthrough(bench), protect.copy()
    while wanted > 0 and (move := best_step(bench, item, played.hand, protect, exactly)):
        gain = move.recipe.gives[item] - move.used[item]
        change = played.make_up_to(move, -(-wanted // gain), protect).change
        wanted -= change[item]
        protect += +Counter(change)  # What is made on the way goes into no later step.
        if exactly is not None:
            break
    return played.steps


def lacks(bench: Bench, item: str, protect: Mapping[str, int]) -> tuple[Lack, ...]:
    """The nearest recipe first."""
    held = bench.usable - Counter(protect)
    found = [
        Lack(
            takes=offer.recipe.takes,
            tools=offer.recipe.tools,
            short=lacking(bench, offer, _with_tools(bench, offer, held, bench.usable)),
        )
        for offer in offers_for(bench, item)
    ]
    return tuple(sorted(found, key=lambda each: sum(each.short.values())))


def _with_tools(bench: Bench, offer: Offer, pieces: Counter[str], hand: Counter[str]) -> Counter[str]:
    """`pieces`, and one more of each of the recipe's tools that the `hand` can spare beside them."""
    tools = {name for tool in offer.recipe.tools for name in bench.book.members(tool)}
    return pieces + Counter(name for name in tools if hand[name] > pieces[name])
