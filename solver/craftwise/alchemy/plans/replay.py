"""Plays a plan through the referee. Every figure in an answer comes from here, and none from a solver."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.plans.answer import Plan, Step
from craftwise.alchemy.plans.tree import tree_of
from craftwise.alchemy.referee import Foul, Move, referee


class Break(NamedTuple):
    item: str


Action = tuple[Break | Move, int]
"""What to do, and how many times in a row."""


def consumed_by(move: Move) -> Counter[str]:
    """For looking ahead; what a craft really consumes is the referee's to say."""
    if move.portent and move.portent.effect.keeps_all:
        return Counter()
    return move.used - Counter([move.kept]) if move.kept else move.used


class Played(NamedTuple):
    steps: list[Step]
    hand: Counter[str]
    """At the end."""
    drawn: Counter[str]
    """The most of each item that is out of the bags at one time."""


def play(bench: Bench, actions: Iterable[Action], bought: Mapping[str, int] | None = None) -> Played:
    """Raises `Foul` at the first action that the rules do not allow."""
    hand = bench.usable.copy()
    hand.update(bought)
    drawn: Counter[str] = Counter()
    crafted: set[str] = set()
    steps = []
    for action, times in actions:
        if isinstance(action, Break):
            if crafted or hand[action.item] < times:
                raise Foul(f"{action.item} is not there to break before the crafting starts")
            parts = {part.item: part.count for part in bench.book.items[action.item].parts}
            steps.append(Step(action="break", item=action.item, times=times, parts=parts))
            uses, change = Counter([action.item]), Counter({**parts, action.item: -1})
        else:
            _check_portent(bench, action, times, first=action.formula not in crafted)
            crafted.add(action.formula)
            craft = referee(bench, action, hand)
            steps.append(Step(action="craft", item=action.formula, times=times, craft=craft))
            uses, change = action.used, Counter([action.formula])
            change.subtract(craft.consumed)
        # Counts move the same way at each repeat, so they are lowest at the first or at the last.
        lowest = {name: hand[name] + (times - 1) * min(0, change[name]) for name in uses}
        if isinstance(action, Move) and times > 1:
            referee(bench, action, lowest)
        for name, count in uses.items():
            drawn[name] = max(drawn[name], bench.usable[name] - lowest[name] + count)
        hand.update({name: count * times for name, count in change.items()})
    return Played(steps, hand, drawn)


def replay(
    bench: Bench, goals: Mapping[str, int], actions: Iterable[Action], bought: Mapping[str, int] | None = None
) -> Plan:
    """The plan that `actions` come to, not yet proven the best, or `Foul`."""
    steps, hand, drawn = play(bench, actions, bought)
    gained, spent = hand - bench.usable, bench.usable - hand
    if short := Counter(goals) - gained:
        raise Foul(f"the plan ends short of {min(short)}")
    return Plan(
        goals=dict(goals),
        works=True,
        cost=as_cost(sum(bench.book.costs[name] * count for name, count in spent.items())),
        proven=False,
        steps=tuple(steps),
        step_count=sum(step.times for step in steps),
        spent=dict(sorted(spent.items())),
        left=dict(sorted((gained - Counter(goals)).items())),
        loans=bench.loans(+drawn),
        tree=tree_of(goals, steps, bench.usable, bought),
        crafter=bench.crafter,
        house_rules=bench.house_rules.changed(),
    )


def _check_portent(bench: Bench, move: Move, times: int, first: bool) -> None:
    if move.formula not in bench.formulas:
        raise Foul(f"the formula for {move.formula} is not known")
    if first and move.formula in bench.saved:
        if times > 1 or move.portent not in bench.portents(bench.saved[move.formula]):
            raise Foul(f"the first {move.formula}, and only the first, takes its saved portent")
    elif move.portent:
        raise Foul("a plan counts on no portent that has not been rolled")
