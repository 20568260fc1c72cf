"""From moves to an answer. Every figure in it comes from the referee, and none from a solver."""

from collections import Counter
from collections.abc import Iterable, Mapping

from craftwise.alchemy.bags import bag_changes
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.playing import play
from craftwise.alchemy.plans.tree import tree_of
from craftwise.alchemy.referee import Foul


def replay(
    bench: Bench, goals: Mapping[str, int], actions: Iterable[Action], bought: Mapping[str, int] | None = None
) -> Plan:
    """The plan that `actions` come to, not yet proven the best, or `Foul`."""
    played = play(bench, actions, bought)
    steps, gained, spent = played.steps, played.hand - bench.usable, bench.usable - played.hand
    if short := Counter(goals) - gained:
        raise Foul(f"the plan ends short of {min(short)}")
    changes, loans = (None, None) if bought else bag_changes(bench, steps)
    return Plan(
        goals=dict(goals),
        works=True,
        cost=as_cost(bench.book.cost_of(spent)),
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
