"""`odds`: the chance that one formula works, roll by roll and ritual by ritual."""

from fractions import Fraction
from functools import partial

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.chances import RollCosts, chance_and_cost
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.portents import taken_unasked
from craftwise.alchemy.referee import referee
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.moves import best_moves, best_of
from craftwise.dice.hands import hands
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline


class Ritual(Frozen):
    """A fresh portent's chance under one choice of rituals, with best play."""

    incense: bool
    full_moon: bool
    odds: float
    fraction: str
    expected_cost: float | None


class RollResult(Frozen):
    dice: tuple[int, ...]
    throws: int
    """How many of the 216 throws give these dice."""
    category: str | None
    cost: Cost | None


class OddsAnswer(Frozen):
    formula: str
    learnt: bool
    odds: float
    expected_cost: float | None
    cost: Cost | None
    """With no portent's help."""
    saved: tuple[int, ...] | None
    """The dice that wait for this formula. They decide `odds` and `expected_cost`, and no ritual helps."""
    incense: bool
    full_moon: bool
    proven: bool
    """If not, the time ran out, and the odds are at least these."""
    rituals: tuple[Ritual, ...]
    rolls: tuple[RollResult, ...]
    house_rules: dict[str, object]


def odds(
    bench: Bench,
    formula: str,
    *,
    incense: bool = False,
    full_moon: bool = False,
    time_limit: float | None = None,
) -> OddsAnswer:
    deadline = Deadline.after(time_limit)
    name = bench.book.formula_named(formula)
    answer = partial(
        OddsAnswer,
        formula=name,
        saved=bench.saved.get(name),
        incense=incense,
        full_moon=full_moon,
        house_rules=bench.house_rules.changed(),
    )
    if name not in bench.formulas:
        return answer(learnt=False, odds=0, expected_cost=None, cost=None, proven=True, rituals=(), rolls=())
    ask = Ask.making(bench.book, name)
    costs = RollCosts.of(bench, [ask], deadline)
    rituals = {}
    for moon in (False, True):
        for burnt in (False, True):
            scores, throws = costs.fresh(bench, burnt, moon)
            chance, cost = chance_and_cost(complex(scores[0]), throws)
            fraction = str(Fraction(round(scores[0].real), throws))
            rituals[burnt, moon] = Ritual(
                incense=burnt, full_moon=moon, odds=chance, fraction=fraction, expected_cost=cost
            )
    chance, cost = rituals[incense, full_moon].odds, rituals[incense, full_moon].expected_cost
    if saved := bench.saved.get(name):
        chance, cost = chance_and_cost(costs.under(0, saved))
    return answer(
        learnt=True,
        odds=chance,
        expected_cost=cost,
        cost=as_cost(int(costs.unaided[0])) if costs.unaided[0] < NEVER else None,
        proven=bool(costs.proven[0]),
        rituals=tuple(rituals.values()),
        rolls=_rolls(bench, name, ask, deadline),
    )


def _rolls(bench: Bench, formula: str, ask: Ask, deadline: Deadline) -> tuple[RollResult, ...]:
    allowed = {dice: taken_unasked(dice) for dice in hands(3)}
    distinct = list({each.effect: each for portents in allowed.values() for each in portents}.values())
    (found,) = best_moves(bench, [(formula, ask)], distinct, bench.usable, deadline)
    by_effect = {portent.effect: each for portent, each in zip(distinct, found, strict=True)}
    crafts = {each.move.portent: referee(bench, each.move) for each in found if each.move}
    rolls = []
    for dice, throws in hands(3).items():
        move = best_of([by_effect[portent.effect] for portent in allowed[dice]]).move
        craft = crafts[move.portent] if move else None
        rolls.append(
            RollResult(
                dice=dice,
                throws=throws,
                category=craft.category if craft else None,
                cost=craft.cost if craft else None,
            )
        )
    return tuple(rolls)
