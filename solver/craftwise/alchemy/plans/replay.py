"""Plays a plan through the referee. Every figure in an answer comes from here, and none from a solver."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.moves import Action, Follow, Step, judge, within_the_limit
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.tree import tree_of
from craftwise.alchemy.referee import Foul, Move


class Played(NamedTuple):
    steps: list[Step]
    hand: Counter[str]
    """At the end."""


def play(bench: Bench, actions: Iterable[Action], bought: Mapping[str, int] | None = None) -> Played:
    """Raises `Foul` at the first action that the rules of a plan do not allow."""
    hand = bench.usable.copy()
    hand.update(bought)
    crafted: set[str] = set()
    followed: Counter[Offer] = Counter()
    steps = []
    for move, times in actions:
        steps.append(judge(bench, move, hand, times))
        hand.update(steps[-1].change)
        if isinstance(move, Follow):
            followed[move.offer] += times
            within_the_limit(bench, move.offer, followed[move.offer])
        elif isinstance(move, Move):
            _check_portent(bench, move, times, first=move.formula not in crafted)
            crafted.add(move.formula)
        elif crafted or followed:
            raise Foul(f"{move.item} is not there to break before the crafting starts")
    return Played(steps, hand)


def replay(
    bench: Bench, goals: Mapping[str, int], actions: Iterable[Action], bought: Mapping[str, int] | None = None
) -> Plan:
    """The plan that `actions` come to, not yet proven the best, or `Foul`."""
    steps, hand = play(bench, actions, bought)
    gained, spent = hand - bench.usable, bench.usable - hand
    if short := Counter(goals) - gained:
        raise Foul(f"the plan ends short of {min(short)}")
    changes, loans = (None, None) if bought else bag_changes(bench, steps)
    return Plan(
        goals=dict(goals),
        works=True,
        cost=as_cost(sum(bench.book.costs[name] * count for name, count in spent.items())),
        proven=False,
        steps=tuple(steps),
        step_count=sum(step.times for step in steps),
        spent=dict(sorted(spent.items())),
        left=dict(sorted((gained - Counter(goals)).items())),
        loans=loans,
        changes=changes,
        tree=tree_of(goals, steps, bench.usable, bought),
        crafter=bench.crafter,
        house_rules=bench.house_rules.changed(),
    )


def _check_portent(bench: Bench, move: Move, times: int, first: bool) -> None:
    if first and move.formula in bench.saved:
        if times > 1 or move.portent not in bench.portents(bench.saved[move.formula]):
            raise Foul(f"the first {move.formula}, and only the first, takes its saved portent")
    elif move.portent:
        raise Foul("a plan counts on no portent that has not been rolled")
