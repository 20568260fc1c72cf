"""The four questions: the cheapest plan, as many as possible, what fits together, and what pays best."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import TICKS, as_cost
from craftwise.alchemy.plans.answer import MAX_GOAL, Plan
from craftwise.alchemy.plans.find import FoundPlan, find
from craftwise.alchemy.plans.model import PlanModel
from craftwise.alchemy.plans.playing import play
from craftwise.alchemy.plans.question import PlanQuestion, exactly
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.plans.scope import Prospects
from craftwise.alchemy.plans.shopping_list import with_shopping_list
from craftwise.alchemy.plans.unlimited import without_limit
from craftwise.errors import BadInput
from craftwise.optimise.deadline import Deadline

_LABEL = "Planning"
_FEWER = (MAX_GOAL, 1_000, 10)
"""What "as many as possible" stops at, and falls back on if a slow loop would take too many steps to list."""


class Wish(NamedTuple):
    count: int  # type: ignore[assignment]
    worth: Decimal | float
    """Of each piece."""


def plan(
    bench: Bench, goals: Mapping[str, int], *, time_limit: float | None = None, shopping: bool = True
) -> Plan:
    """The cheapest way to end with that many more of each goal; failing that, a shopping list."""
    deadline = Deadline.after(time_limit, _LABEL)
    answer = _cheapest(bench, _checked(bench, goals), deadline)
    return with_shopping_list(bench, answer, deadline) if shopping else answer


def plan_most(
    bench: Bench, item: str, goals: Mapping[str, int] | None = None, *, time_limit: float | None = None
) -> Plan:
    """As many of `item` as can be had beside `goals`, up to `MAX_GOAL`; then the cheapest such plan."""
    deadline, item = Deadline.after(time_limit, _LABEL), bench.book.item_named(item)
    goals = {item: 1} | (_checked(bench, goals) if goals else {})
    for most in _FEWER:
        found = _as_many(bench, goals, item, max(most, goals[item]), deadline.share(0.7))
        if not found.too_long:
            break
    unlimited = found.best is not None and item in without_limit(bench, play(bench, found.best).steps)
    if most < MAX_GOAL and not unlimited:
        found = replace(found, proven=False)
    answer = with_shopping_list(bench, _cheapest_of_those(bench, goals, found, deadline), deadline)
    return answer.model_copy(update={"most": item, "unlimited": (item,) if unlimited else ()})


def plan_together(bench: Bench, goals: Mapping[str, int], *, time_limit: float | None = None) -> Plan:
    """As much of each goal as fits beside those before it; then the cheapest such plan."""
    deadline, goals = Deadline.after(time_limit, _LABEL), _checked(bench, goals)
    answer = _cheapest(bench, goals, deadline.share(0.5))
    if not answer.works:
        best, proven = FoundPlan(None, proven=True), True
        for place, (item, count) in enumerate(goals.items()):
            share = deadline.share(1 / (len(goals) - place + 1))
            found = _as_many(bench, {**best.goals, item: 1}, item, count, share)
            best, proven = (best if found.best is None else found), proven and found.proven
        answer = _cheapest_of_those(bench, goals, replace(best, proven=proven), deadline)
    left_out = Counter(goals) - Counter(answer.goals if answer.works else {})
    return with_shopping_list(bench, answer, deadline).model_copy(update={"left_out": dict(left_out)})


def plan_best(
    bench: Bench, wishes: Mapping[str, Wish] | None = None, *, time_limit: float | None = None
) -> Plan:
    """The most worth less cost. With no wishes, whatever has a cost of the user's own is worth that."""
    deadline, prospects = Deadline.after(time_limit, _LABEL), Prospects(bench)
    if wishes:
        counts = _checked(bench, {name: wish.count for name, wish in wishes.items()})
        worths = {name: round(wish.worth * TICKS) for name, wish in wishes.items()}
    else:
        counts, worths = _all_that_is_priced(bench, prospects), bench.book.costs
    for most in _FEWER:
        ranges = {name: (0, min(count, most)) for name, count in counts.items()}
        question = PlanQuestion(bench, ranges, prospects=prospects)
        found = find(question, lambda model: [model.loss(worths), model.steps(), model.borrowing()], deadline)
        if not found.too_long:
            break
    played = play(bench, found.best or ())
    gained = played.hand - bench.usable
    goals = {name: min(count, gained[name]) for name, count in counts.items() if gained[name]}
    answer = replay(bench, goals, found.best or ())
    gain = sum(worths[name] * count for name, count in goals.items())
    gain -= bench.book.cost_of(answer.spent or {})
    unlimited = () if wishes else tuple(sorted(without_limit(bench, played.steps) & goals.keys()))
    proven = found.proven and (most == MAX_GOAL or bool(unlimited))
    figures = {
        "gain": as_cost(gain),
        "gain_bound": as_cost(max(gain, -found.bound)) if most == MAX_GOAL else None,
    }
    left_out = dict(Counter(counts) - Counter(goals)) if wishes else None
    missing = {"left_out": left_out, "not_learnt": tuple(filter(bench.is_not_learnt, left_out or ()))}
    return answer.model_copy(update={**figures, **missing, "proven": proven, "unlimited": unlimited})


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


def _all_that_is_priced(bench: Bench, prospects: Prospects) -> dict[str, int]:
    """As many as there could be of each item that has a cost of the user's own."""
    priced = [name for name, item in bench.book.items.items() if item.cost and not item.retired]
    if not priced:
        raise BadInput(
            "nothing has a cost of your own to serve as its worth. Give the book or the stock costs, or name "
            'some wishes, such as "Arrow x5=1"'
        )
    counts = {name: min(MAX_GOAL, prospects.pieces[name] - bench.usable[name]) for name in priced}
    return {name: count for name, count in counts.items() if count}


def _cheapest(bench: Bench, goals: Mapping[str, int], deadline: Deadline) -> Plan:
    return _answer(bench, goals, find(PlanQuestion(bench, exactly(goals)), PlanModel.cheapest, deadline))


def _answer(bench: Bench, goals: Mapping[str, int], found: FoundPlan) -> Plan:
    if found.best is not None:
        answer = replay(bench, goals, found.best)
        return answer.model_copy(update={"proven": found.proven, "bound": as_cost(found.bound)})
    return Plan(
        goals=dict(goals),
        works=False if found.proven else None,
        proven=found.proven,
        bound=None if found.proven else as_cost(found.bound),
        not_learnt=tuple(filter(bench.is_not_learnt, goals)),
        retired=tuple(name for name in goals if bench.book.items[name].retired),
        too_long=found.too_long,
        crafter=bench.crafter,
        house_rules=bench.house_rules.changed(),
    )


def _as_many(bench: Bench, goals: Mapping[str, int], item: str, most: int, deadline: Deadline) -> FoundPlan:
    question = PlanQuestion(bench, exactly(goals) | {item: (goals[item], most)})
    return replace(find(question, lambda model: model.most_of(item), deadline), bound=0)


def _cheapest_of_those(bench: Bench, asked: Mapping[str, int], found: FoundPlan, deadline: Deadline) -> Plan:
    """`found` settled the counts with no eye to cost."""
    if found.best is None:
        return _answer(bench, asked, found)
    answer = _cheapest(bench, found.goals, deadline)
    if not answer.works:
        return _answer(bench, found.goals, replace(found, proven=False))
    return answer.model_copy(update={"proven": answer.proven and found.proven})
