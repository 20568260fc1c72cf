"""With no plan: the cheapest things to find that would give one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import as_cost
from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.answer import Plan, Purchase
from craftwise.alchemy.plans.find import FoundPlan, find
from craftwise.alchemy.plans.model import PlanModel
from craftwise.alchemy.plans.question import PlanQuestion, exactly
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.recipes.reachable import MAX_TIMES, reachable
from craftwise.optimise.deadline import Deadline
from craftwise.trees.graph import knots

_WORK = 0.8
_WORK_TO_TIDY, _STEPS_TO_TIDY = 0.4, 100


def with_shopping_list(bench: Bench, answer: Plan, deadline: Deadline) -> Plan:
    if answer.works is not False:
        return answer
    goals, found = answer.goals, FoundPlan(None, proven=True)
    for names in _what_may_be_found(bench, goals):
        question = PlanQuestion(bench, exactly(goals), dict.fromkeys(names, MAX_TIMES))
        found = find(
            question,
            lambda model: [model.shopping(), *model.no_idle_rounds()],
            deadline.share(0.7),
            work=_WORK,
        )
        if found.best is not None or not found.proven:
            break
    if found.best is None:
        beyond = _beyond_reach(question)
        return answer.model_copy(update={"shopping_proven": found.proven, "beyond_reach": beyond})

    actions = _tidied(bench, goals, found, deadline) or found.best
    shopping = tuple(
        Purchase(material=name, count=count, cost=as_cost(bench.book.costs[name] * count))
        for name, count in found.shopping.items()
    )
    return answer.model_copy(
        update={
            "shopping": shopping,
            "shopping_proven": found.proven,
            "tree": replay(bench, goals, actions, found.shopping).tree,
            "not_learnt": tuple(sorted({*answer.not_learnt, *filter(bench.is_not_learnt, found.shopping)})),
        }
    )


def _beyond_reach(question: PlanQuestion) -> tuple[str, ...]:
    """The goals whose formulas nothing that could be found would fill, and that no recipe gives."""
    made = {job.formula for job in PlanModel(question).jobs}
    made.update(name for offer in question.scope.offers for name in offer.recipe.gives)
    return tuple(name for name in question.goals if name in question.bench.formulas and name not in made)


def _tidied(
    bench: Bench, goals: Mapping[str, int], found: FoundPlan, deadline: Deadline
) -> Sequence[Action] | None:
    """The list is settled. If it is quick to do, this keeps its tree from spending what it need not."""
    if found.work > _WORK_TO_TIDY or len(found.best or ()) > _STEPS_TO_TIDY:
        return None
    return find(
        PlanQuestion(bench, exactly(goals), found.shopping),
        lambda model: [model.cost(), model.steps()],
        replace(deadline.share(0.2), thorough=False),
        work=_WORK_TO_TIDY,
        outline=found.outline,
    ).best


def _what_may_be_found(bench: Bench, goals: Mapping[str, int]) -> Iterator[set[str]]:
    """Raw materials, with the price in place of what a shop sells; failing those, things that are made."""
    advised = {name for name, item in bench.book.items.items() if not item.retired}
    advised -= {name for name in goals if bench.is_not_learnt(name)}
    raw = _raw_materials(bench) & advised
    trades = {offer.recipe: limit for offer, limit in bench.recipes.items() if offer.shop}
    sold = {name for trade in trades for name in trade.gives}
    always_sold = {name for trade, limit in trades.items() if limit is None for name in trade.gives}
    money = {name for trade in trades for name in trade.takes}
    yield raw - (sold & goals.keys()) - (always_sold - money)
    made_goals = {name for name in goals if name in bench.formulas or name in bench.book.makers} - raw
    yield advised - made_goals


def _raw_materials(bench: Bench) -> set[str]:
    """What nothing makes, and what only its own cycle makes."""
    needs: dict[str, list[str]] = {}
    recipes = [offer for offer in bench.recipes if not offer.shop]
    for recipe, _ in recipes:
        for name in recipe.gives:
            needs.setdefault(name, []).extend(chain(*map(bench.book.members, (*recipe.takes, *recipe.tools))))
    raw = bench.book.items.keys() - needs.keys() - bench.formulas.keys()
    unmade = needs.keys() - bench.formulas.keys()
    while unmade:
        plenty = dict.fromkeys(bench.book.items.keys() - unmade, MAX_TIMES)
        useful = (offer for offer in recipes if not unmade.isdisjoint(offer.recipe.gives))
        if made := unmade & reachable(bench, plenty, useful).pieces.keys():
            unmade -= made
            continue
        for knot in map(set, knots({name: needs[name] for name in unmade})):
            if all(each in knot or each not in unmade for name in knot for each in needs[name]):
                raw |= knot
        unmade -= raw
    return raw
