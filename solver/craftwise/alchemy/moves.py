"""The four moves (a craft, a break, a recipe's step, a trade), and the one way to make them.

`judge` passes a move against what is in hand, and a `Playthrough` makes moves one after another through it.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from craftwise.alchemy.bench import Bag, Bench, Offer
from craftwise.alchemy.items import Recipe
from craftwise.alchemy.referee import Craft, Foul, Move, must_hold, referee, tools_in_hand
from craftwise.model import Frozen


class Break(NamedTuple):
    item: str
    bag: Bag | None = None
    """Where the piece lies. With none named, it is drawn like any other."""


@dataclass(frozen=True)
class Follow:
    """Follow a recipe or, with a shop's name, make a trade."""

    recipe: Recipe
    chosen: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For each ingredient that is a group: how many pieces of each member are taken."""
    shop: str | None = None

    @property
    def offer(self) -> Offer:
        return Offer(self.recipe.terms, self.shop)

    @property
    def used(self) -> Counter[str]:
        used: Counter[str] = Counter()
        for name, count in self.recipe.takes.items():
            used.update(self.chosen.get(name, {name: count}))
        return +used


AnyMove = Move | Break | Follow
Action = tuple[AnyMove, int]
"""What to do, and how many times in a row."""


class Step(Frozen):
    """A move that has been passed, done `times` times in a row. The other counts are for each time."""

    action: Literal["break", "craft", "recipe", "trade"]
    item: str
    times: int
    consumed: dict[str, int]
    gives: dict[str, int]
    tools: tuple[str, ...] = ()
    parts: dict[str, int] | None = None
    """What a break gives."""
    bag: Bag | None = None
    """Where the broken pieces lie, if that was named."""
    craft: Craft | None = None
    recipe: Recipe | None = None
    chosen: dict[str, dict[str, int]] | None = None
    shop: str | None = None

    @property
    def used(self) -> Counter[str]:
        """All that must be in hand: what is consumed, what a portent keeps, and the tools."""
        return (self.craft.used if self.craft else Counter(self.consumed)) + Counter(self.tools)

    @property
    def all_consumed(self) -> Counter[str]:
        return Counter({name: count * self.times for name, count in self.consumed.items()})

    @property
    def all_given(self) -> Counter[str]:
        return Counter({name: count * self.times for name, count in self.gives.items()})

    def reused(self, item: str) -> int:
        """How many pieces the step gives back, and uses again at its next repeat."""
        return (self.times - 1) * min(self.consumed.get(item, 0), self.gives.get(item, 0))

    @property
    def change(self) -> dict[str, int]:
        """What all the `times` together do to the party's counts."""
        names = self.consumed | self.gives
        return {name: (self.gives.get(name, 0) - self.consumed.get(name, 0)) * self.times for name in names}


class Playthrough:
    """Moves made in turn, each judged against what those before it left: in `hand`, and in the shops.

    It starts from the bench's stock, unless it is given another `hand`, and makes the `actions` at once.
    """

    def __init__(
        self, bench: Bench, actions: Iterable[Action] = (), hand: Mapping[str, int] | None = None
    ) -> None:
        self.bench, self.hand = bench, Counter(bench.usable if hand is None else hand)
        self.steps: list[Step] = []
        self._traded: Counter[Offer] = Counter()
        for move, times in actions:
            self.make(move, times)

    def make(self, move: AnyMove, times: int = 1) -> Step:
        """A `Foul` leaves all as it was."""
        step = judge(self.bench, move, self.hand, times)
        if isinstance(move, Follow) and move.shop:
            within_the_limit(self.bench, move.offer, self._traded[move.offer] + times)
            self._traded[move.offer] += times
        self.hand.update(step.change)
        self.steps.append(step)
        return step

    def make_up_to(self, move: Follow, most: int, protect: Mapping[str, int] | None = None) -> Step:
        """A move that can be made once, as often as the hand allows without the pieces to `protect`."""
        spare, gives = self.hand - Counter(protect), move.recipe.gives
        for name, used in move.used.items():
            if (loss := used - gives.get(name, 0)) > 0:
                most = min(most, 1 + (spare[name] - used) // loss)
        try:
            return self.make(move, most)
        except Foul:  # The last time would use up a piece that must serve as a tool.
            return self.make(move, most - 1)


def judge(bench: Bench, move: AnyMove, held: Mapping[str, int] | None = None, times: int = 1) -> Step:
    """What `move` comes to, or `Foul`. `held` is what is in hand, if not the bench's stock."""
    held = bench.usable if held is None else held
    if times < 1:
        raise Foul("a move is made at least once")
    step = _judge_once(bench, move, held, times)
    if times == 1:
        return step
    # Counts move the same way at each repeat, so they are lowest at the first or at the last.
    last = {
        name: held[name] + change // times * (times - 1) for name, change in step.change.items() if change < 0
    }
    if short := [name for name in last if last[name] < step.consumed[name]]:
        must_hold({short[0]: held[short[0]] - last[short[0]] + step.consumed[short[0]]}, held)
    return _judge_once(bench, move, {**held, **last}, times) if step.tools or step.craft else step


def _judge_once(bench: Bench, move: AnyMove, held: Mapping[str, int], times: int) -> Step:
    if isinstance(move, Break):
        return _judge_break(bench, move, held, times)
    if isinstance(move, Follow):
        return _judge_recipe(bench, move, held, times)
    if move.formula not in bench.formulas:
        raise Foul(f"the formula for {move.formula} is not known")
    craft = referee(bench, move, held)
    return Step(
        action="craft",
        item=move.formula,
        times=times,
        consumed=craft.consumed,
        gives={move.formula: craft.makes},
        tools=craft.tools,
        craft=craft,
    )


def _judge_break(bench: Bench, move: Break, held: Mapping[str, int], times: int) -> Step:
    if move.item not in bench.book.parts:
        raise Foul(f"{move.item} does not break into anything")
    if move.bag:
        there = sum(each.free for each in bench.holdings.get(move.item, ()) if each.bag == move.bag)
        must_hold({move.item: times}, {move.item: there})
    must_hold({move.item: 1}, held)
    parts = bench.book.items[move.item].breaks_into
    return Step(
        action="break",
        item=move.item,
        times=times,
        consumed={move.item: 1},
        gives=parts,
        parts=parts,
        bag=move.bag,
    )


def _judge_recipe(bench: Bench, move: Follow, held: Mapping[str, int], times: int) -> Step:
    recipe, shop = offer = move.offer
    if offer not in bench.recipes:
        raise Foul(
            f"{shop} does not offer this trade for {recipe.product}"
            if shop
            else f"this recipe for {recipe.product} is not known"
        )
    within_the_limit(bench, offer, times)
    for name, count in recipe.takes.items():
        pieces = move.chosen.get(name, {name: count})
        members = bench.book.members(name)
        if sum(pieces.values()) != count or any(n < 0 or each not in members for each, n in pieces.items()):
            raise Foul(f"this takes {count:,} of {name}: {', '.join(members)}")
    used = move.used
    must_hold(used, held)
    return Step(
        action="trade" if shop else "recipe",
        item=recipe.product,
        times=times,
        consumed=dict(used),
        gives=recipe.gives,
        tools=tools_in_hand(bench, recipe.tools, held, used),
        recipe=recipe,
        chosen={name: dict(pieces) for name, pieces in move.chosen.items()},
        shop=shop,
    )


def within_the_limit(bench: Bench, offer: Offer, times: int) -> None:
    limit = bench.recipes[offer]
    if limit is not None and times > limit:
        left = f"has only {limit:,} left of" if limit else "has run out of"
        raise Foul(f"{offer.shop} {left} this trade for {offer.recipe.product}")


def actions_of(bench: Bench, steps: Iterable[Step]) -> list[Action]:
    """The moves that steps record, to be judged again. A craft takes its category from the saved dice."""
    return [(_move_of(bench, step), step.times) for step in steps]


def _move_of(bench: Bench, step: Step) -> AnyMove:
    if step.recipe:
        return Follow(step.recipe, step.chosen or {}, step.shop)
    if (craft := step.craft) is None:
        return Break(step.item, step.bag)
    pieces = {
        (piece.material, bench.book.element_named(piece.element) if piece.element else None): piece.count
        for piece in craft.pieces
    }
    allowed = bench.portents(bench.saved[step.item]) if step.item in bench.saved else ()
    portent = next((each for each in allowed if each.category == craft.category), None)
    kept = next((piece.material for piece in craft.pieces if piece.kept), None)
    return Move(step.item, pieces, portent, kept if portent and portent.effect.keeps_piece else None)
