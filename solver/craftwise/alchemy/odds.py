"""`odds`: the chance that one formula works, roll by roll and ritual by ritual."""

from fractions import Fraction
from functools import partial

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.chances import RollCosts, chance_and_cost, portents_by_roll
from craftwise.alchemy.items import Cost, as_cost
from craftwise.alchemy.luck.prepared import prepare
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
    prepared_odds: float


class RollResult(Frozen):
    dice: tuple[int, ...]
    throws: int
    """How many of the 216 throws give these dice."""
    category: str | None
    cost: Cost | None
    prepared: bool
    """Whether a sure plan is known under these dice."""


class OddsAnswer(Frozen):
    formula: str
    learnt: bool
    odds: float
    expected_cost: float | None
    cost: Cost | None
    """With no portent's help."""
    prepared_odds: float = 0
    """The chance that a sure plan exists, after rolling for this formula alone."""
    prepared_proven: bool = True
    """If not, the work ran out, and the prepared odds are at least these."""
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
    by_roll = portents_by_roll(bench.house_rules)
    portents = {portent.effect: portent for each in by_roll.values() for portent in each}
    ask = name, Ask.making(bench.book, name)
    ((unaided, *aided),) = best_moves(bench, [ask], [None, *portents.values()], bench.usable, deadline)
    by_effect = dict(zip(portents, aided, strict=True))
    best = [best_of([by_effect[portent.effect] for portent in each]) for each in by_roll.values()]
    costs = RollCosts.of_moves(unaided, best)
    prepared = prepare(bench, [name], costs, deadline)
    prepared_odds = partial(prepared.odds, bench, [name])
    rituals = {}
    for moon in (False, True):
        for burnt in (False, True):
            scores, throws = costs.fresh(bench, burnt, moon)
            chance, cost = chance_and_cost(complex(scores[0]), throws)
            fraction = str(Fraction(round(scores[0].real), throws))
            rituals[burnt, moon] = Ritual(
                incense=burnt,
                full_moon=moon,
                odds=chance,
                fraction=fraction,
                expected_cost=cost,
                prepared_odds=prepared_odds(incense=burnt, full_moon=moon)[0],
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
        prepared_odds=prepared_odds(incense=incense, full_moon=full_moon)[0],
        prepared_proven=prepared.proven[0],
        rolls=tuple(
            RollResult(
                dice=dice,
                throws=throws,
                category=found.best.portent.category if found.best and found.best.portent else None,
                cost=as_cost(found.cost) if found.best else None,
                prepared=wins,
            )
            for (dice, throws), found, wins in zip(
                hands(3).items(), best, prepared.wins[:, 0].tolist(), strict=True
            )
        ),
    )
