"""The three questions: the cheapest plan, as many as possible, and which goals fit together."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.plans.answer import Plan, Purchase
from craftwise.alchemy.plans.model import MAX_CRAFTS, Objective, PlanModel
from craftwise.alchemy.plans.order import in_order
from craftwise.alchemy.plans.replay import Action, replay
from craftwise.alchemy.plans.search import search
from craftwise.errors import BadInput
from craftwise.optimise.deadline import Deadline

MAX_GOAL = 100_000
_SHOPPING_SECONDS = 5.0


def plan(
    bench: Bench, goals: Mapping[str, int], *, time_limit: float | None = None, shopping: bool = True
) -> Plan:
    """The cheapest way to end with that many more of each goal; failing that, a shopping list."""
    deadline = Deadline.after(time_limit, "Planning")
    answer = _cheapest(bench, _checked(bench, goals), deadline)
    return _with_shopping(bench, answer, deadline) if shopping else answer


def plan_most(
    bench: Bench, item: str, goals: Mapping[str, int] | None = None, *, time_limit: float | None = None
) -> Plan:
    """As many of `item` as can be had beside `goals`, up to `MAX_GOAL`; then the cheapest such plan."""
    deadline, item = Deadline.after(time_limit, "Planning"), bench.book.item_named(item)
    goals = {item: 1} | (_checked(bench, goals) if goals else {})
    found = _as_many(bench, goals, item, MAX_GOAL, deadline.share(0.7))
    answer = _cheapest_of_those(bench, goals, found, deadline)
    return _with_shopping(bench, answer, deadline).model_copy(update={"most": item})


def plan_together(bench: Bench, goals: Mapping[str, int], *, time_limit: float | None = None) -> Plan:
    """As much of each goal as fits beside those before it; then the cheapest such plan."""
    deadline, goals = Deadline.after(time_limit, "Planning"), _checked(bench, goals)
    answer = _cheapest(bench, goals, deadline.share(0.5))
    if not answer.works:
        best, proven = _Found(None, proven=True), True
        for place, (item, count) in enumerate(goals.items()):
            share = deadline.share(1 / (len(goals) - place + 1))
            found = _as_many(bench, best.goals | {item: 1}, item, count, share)
            best, proven = (best if found.actions is None else found), proven and found.proven
        answer = _cheapest_of_those(bench, goals, replace(best, proven=proven), deadline)
    left_out = Counter(goals) - Counter(answer.goals if answer.works else {})
    return _with_shopping(bench, answer, deadline).model_copy(update={"left_out": dict(left_out)})


def any_plan(
    bench: Bench, goals: Mapping[str, int], deadline: Deadline
) -> tuple[bool | None, Sequence[Action] | None]:
    """Whether there is a plan and, if so, one with the fewest steps."""
    found = _find(bench, _exactly(goals), lambda model: [model.steps()], deadline)
    return _answer(bench, goals, found).works, found.actions


def _checked(bench: Bench, goals: Mapping[str, int]) -> dict[str, int]:
    checked: Counter[str] = Counter()
    for typed, count in goals.items():
        name = bench.book.item_named(typed)
        checked[name] += count
        if count < 1 or checked[name] > MAX_GOAL:
            asked = count if count < 1 else checked[name]
            raise BadInput(f'a goal is from 1 to {MAX_GOAL:,} pieces, not {asked:,} of "{name}"')
    if not checked:
        raise BadInput('a plan needs a goal, such as "Shovel x2"')
    return dict(checked)


@dataclass(frozen=True)
class _Found:
    actions: Sequence[Action] | None
    proven: bool
    bound: int = 0
    goals: dict[str, int] = field(default_factory=dict)
    bought: dict[str, int] = field(default_factory=dict)


def _find(
    bench: Bench,
    goals: Mapping[str, tuple[int, int]],
    aims: Callable[[PlanModel], Sequence[Objective]],
    deadline: Deadline,
    for_sale: Mapping[str, int] | None = None,
) -> _Found:
    """The loose model allows every plan, so its best is the best if it can be put in order."""
    bounds = []
    for strict in (False, True):
        model = PlanModel(bench, dict(sorted(goals.items())), strict=strict, for_sale=for_sale or {})
        objectives = aims(model)
        outcome = search(model, objectives, deadline if strict or not model.saved else deadline.share(0.9))
        bounds.append(outcome.bound * objectives[0].unit)
        if outcome.values is None:
            return _Found(None, outcome.proven, max(bounds))
        if (actions := in_order(model, outcome.values, outcome.flows)) is not None:
            reached = {name: outcome.values[model.goals[name]] for name in goals}
            bought = {name: outcome.values[c] for name, c in model.bought.items() if outcome.values[c]}
            return _Found(actions, outcome.proven, max(bounds), reached, bought)
    raise AssertionError("the strict model's crafts are always in order")


def _exactly(goals: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    return {name: (count, count) for name, count in goals.items()}


def _cheapest(bench: Bench, goals: Mapping[str, int], deadline: Deadline) -> Plan:
    found = _find(bench, _exactly(goals), lambda m: [m.cost(), m.steps(), m.borrowing()], deadline)
    return _answer(bench, goals, found)


def _answer(bench: Bench, goals: Mapping[str, int], found: _Found) -> Plan:
    if found.actions is not None:
        answer = replay(bench, goals, found.actions)
        return answer.model_copy(update={"proven": found.proven, "bound": as_cost(found.bound)})
    return Plan(
        goals=dict(goals),
        works=False if found.proven else None,
        proven=found.proven,
        bound=None if found.proven else as_cost(found.bound),
        crafter=bench.crafter,
        house_rules=bench.house_rules.changed(),
    )


def _as_many(bench: Bench, goals: Mapping[str, int], item: str, most: int, deadline: Deadline) -> _Found:
    ranges = _exactly(goals) | {item: (goals[item], most)}
    return replace(_find(bench, ranges, lambda model: [model.shortfall(item)], deadline), bound=0)


def _cheapest_of_those(bench: Bench, asked: Mapping[str, int], found: _Found, deadline: Deadline) -> Plan:
    """`found` settled the counts with no eye to cost."""
    if found.actions is None:
        return _answer(bench, asked, found)
    answer = _cheapest(bench, found.goals, deadline)
    if not answer.works:
        return _answer(bench, found.goals, replace(found, proven=False))
    return answer.model_copy(update={"proven": answer.proven and found.proven})


def _with_shopping(bench: Bench, answer: Plan, deadline: Deadline) -> Plan:
    """What has a formula is shopped for through its own pieces, unless no known materials would make it."""
    if answer.works is not False:
        return answer
    deadline, goals = Deadline(min(deadline.left, _SHOPPING_SECONDS), "Planning"), answer.goals
    raw = bench.book.items.keys() - bench.formulas.keys()
    for names in (raw, raw | (bench.formulas.keys() - goals.keys())):
        for_sale = dict.fromkeys(names, MAX_CRAFTS)
        found = _find(bench, _exactly(goals), lambda model: [model.shopping()], deadline.share(0.7), for_sale)
        if found.actions is not None or not found.proven:
            break
    if found.actions is None:
        makeable = {job.formula for job in PlanModel(bench, _exactly(goals), for_sale=for_sale).jobs}
        beyond = tuple(name for name in goals if name not in makeable | raw)
        return answer.model_copy(update={"shopping_proven": found.proven, "beyond_reach": beyond})

    # The list is settled. This only keeps its tree from spending what it need not.
    deadline = deadline.share(0.2)
    tidy = _find(bench, _exactly(goals), lambda model: [model.cost(), model.steps()], deadline, found.bought)
    tree = replay(bench, goals, found.actions if tidy.actions is None else tidy.actions, found.bought).tree
    shopping = tuple(
        Purchase(material=name, count=count, cost=as_cost(bench.book.costs[name] * count))
        for name, count in found.bought.items()
    )
    return answer.model_copy(update={"shopping": shopping, "shopping_proven": found.proven, "tree": tree})
