"""Which of the items that recipes make can be had from the bags, to any depth.

Each item goes only as far down this list as it must: reachability rules it out; one direct step or the greedy
builder rules it in; the plan model settles it. The model takes the deepest items first, as a long plan also
settles all that it makes on the way.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.playing import play
from craftwise.alchemy.plans.scope import Prospects
from craftwise.alchemy.recipes.direct import cheapest_of
from craftwise.alchemy.recipes.greedy import GreedyBuilder
from craftwise.optimise.deadline import Deadline

_MOST_MODELS = 200
_NODES = 1_000
_LONG_PLAN = 50
"""In steps. An item that is made sooner gets a plan of its own, which makes the better hint."""


class Makeable(NamedTuple):
    works: bool | None
    """Whether some plan ends with one more. None if the search was cut short."""
    direct_cost: int | None = None
    """In ticks, of the cheapest single step straight from the bags, if there is one."""
    actions: Sequence[Action] = ()
    """One such plan, which need not be the cheapest."""


_RULED_OUT = Makeable(False)


def makeable(bench: Bench, items: Iterable[str], deadline: Deadline) -> dict[str, Makeable]:
    prospects = Prospects(bench)
    builder = GreedyBuilder(prospects)
    found = {item: _without_a_model(prospects, builder, item) for item in items}
    models = 0
    for item in reversed(prospects.pieces):
        if item in found and found[item].works is None:
            if deadline.passed or (models == _MOST_MODELS and not deadline.thorough):
                break
            found[item], models = _by_the_model(prospects, item, deadline), models + 1
            for name, actions in _made_on_the_way(bench, found[item].actions):
                if name in found and found[name].works is None:
                    found[name] = Makeable(True, actions=actions)
    return found


def _without_a_model(prospects: Prospects, builder: GreedyBuilder, item: str) -> Makeable:
    bench = prospects.bench
    if prospects.pieces.get(item, 0) == bench.usable.get(item, 0):
        return _RULED_OUT
    recipes = (task for task in prospects.makers.get(item, ()) if isinstance(task, Offer) and not task.shop)
    if move := cheapest_of(bench, item, recipes):
        return Makeable(True, bench.book.cost_of(move.used), [(move, 1)])
    actions = builder.one_more(item)
    return Makeable(True, actions=actions) if actions else Makeable(None)


def _made_on_the_way(bench: Bench, actions: Sequence[Action]) -> Iterator[tuple[str, Sequence[Action]]]:
    """Each item that a long plan has more of after some step, with the plan up to that step."""
    if len(actions) <= _LONG_PLAN:
        return
    gained: Counter[str] = Counter()
    for length, step in enumerate(play(bench, actions).steps, 1):
        gained.update(step.change)
        if length > _LONG_PLAN:
            yield from ((name, actions[:length]) for name in step.gives if gained[name] > 0)


def _by_the_model(prospects: Prospects, item: str, deadline: Deadline) -> Makeable:
    from craftwise.alchemy.plans.find import find
    from craftwise.alchemy.plans.question import PlanQuestion

    question = PlanQuestion(prospects.bench, {item: (1, 1)}, prospects=prospects)
    found = find(
        question, lambda model: [model.steps()], deadline, nodes=None if deadline.thorough else _NODES
    )
    if found.best is None:
        return Makeable(False if found.proven else None)
    return Makeable(True, actions=found.best)
