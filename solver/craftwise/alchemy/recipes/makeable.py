"""Which of the items that recipes make can be had from the bags, to any depth.

Each item goes only as far down this list as it must: reachability rules it out; one direct step or the greedy
builder rules it in; the plan model settles it.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.scope import Prospects
from craftwise.alchemy.recipes.direct import cheapest_of, cost_of
from craftwise.alchemy.recipes.greedy import GreedyBuilder
from craftwise.optimise.deadline import Deadline

_MOST_MODELS = 200
_NODES = 1_000


class Makeable(NamedTuple):
    works: bool | None
    """Whether some plan ends with one more. None if the search was cut short."""
    direct_cost: int | None = None
    """In ticks, of the cheapest single step straight from the bags, if there is one."""
    actions: Sequence[Action] = ()
    """One such plan, which need not be the cheapest."""


def makeable(bench: Bench, items: Iterable[str], deadline: Deadline) -> dict[str, Makeable]:
    prospects = Prospects(bench)
    builder, found, unsettled = GreedyBuilder(prospects), {}, []
    for item in items:
        recipes = (
            task for task in prospects.makers.get(item, ()) if isinstance(task, Offer) and not task.shop
        )
        if prospects.pieces[item] == bench.usable[item]:
            found[item] = Makeable(False)
        elif move := cheapest_of(bench, item, recipes):
            found[item] = Makeable(True, cost_of(bench, move.used), [(move, 1)])
        elif actions := builder.one_more(item):
            found[item] = Makeable(True, actions=actions)
        else:
            found[item] = Makeable(None)
            unsettled.append(item)
    for item in unsettled if deadline.thorough else unsettled[:_MOST_MODELS]:
        if not deadline.passed:
            found[item] = _by_the_model(prospects, item, deadline)
    return found


def _by_the_model(prospects: Prospects, item: str, deadline: Deadline) -> Makeable:
    from craftwise.alchemy.plans.find import find
    from craftwise.alchemy.plans.question import Question

    question = Question(prospects.bench, {item: (1, 1)}, prospects=prospects)
    found = find(
        question, lambda model: [model.steps()], deadline, nodes=None if deadline.thorough else _NODES
    )
    if found.actions is None:
        return Makeable(False if found.proven else None)
    return Makeable(True, actions=found.actions)
