"""Best-first branch and bound over a plan's outline.

The first model is one leg, and allows every plan. Nearly always its best can be put in order, and that is the
answer. If not, `legs.py` gives some tighter models, none of which can do better than it did:

    cost 4, but no Table is ever made  →  with a Table, cost 11  |  with no recipe that needs one, no plan
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count

from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.legs import Outline, Stuck, around_step, around_tools
from craftwise.alchemy.plans.model import Objective, PlanModel
from craftwise.alchemy.plans.network import Flows
from craftwise.alchemy.plans.order import TooLong, in_order
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.search import USUAL_WORK, search
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.program import total
from craftwise.optimise.result import Result

_MOST_MODELS = 100
_WORK_IN_ALL = 3
"""So many times what one model may take."""
Aims = Callable[[PlanModel], Sequence[Objective]]
"""What to minimise, each in turn."""
Score = tuple[int, ...]
"""What each of the aims comes to."""


@dataclass(frozen=True)
class FoundPlan(Result[Sequence[Action]]):
    bound: int = 0
    goals: Mapping[str, int] = field(default_factory=dict)
    """How many of each the plan reaches."""
    shopping: Mapping[str, int] = field(default_factory=dict)
    outline: Outline | None = None
    too_long: bool = False
    """A plan that may be better was passed over, as it had too many steps to list."""


def find(
    question: PlanQuestion,
    aims: Aims,
    deadline: Deadline,
    *,
    nodes: int | None = None,
    work: float = USUAL_WORK,
    outline: Outline | None = None,
) -> FoundPlan:
    """`nodes` and `work` limit each model's `search`. With an `outline`, only plans that fit it are tried."""
    tie = count()
    waiting: list[tuple[Score, int, Outline]] = [((), next(tie), outline or Outline())]
    best, best_score = FoundPlan(None, proven=False), None
    # The least that a plan could come to, in each outline that was neither branched on nor ruled out.
    floors: list[Score] = []
    models, work_done, too_long = 0, 0.0, False
    while waiting and (best_score is None or waiting[0][0] < best_score):
        least, _, outline = heappop(waiting)
        if question.is_out_of_reach(outline.legs):
            continue
        had_enough = not deadline.thorough and (models >= _MOST_MODELS or work_done > _WORK_IN_ALL * work)
        if models and (deadline.passed or had_enough):
            floors.append(least)
            break

        model = PlanModel(question, outline)
        objectives = aims(model)
        solution, flows = search(model, objectives, deadline, work=work, nodes=nodes)
        models, work_done = models + 1, work_done + solution.work
        least = max(least, ((solution.bound or 0) * objectives[0].unit,))
        if (values := solution.best) is None:
            floors += [] if solution.proven else [least]
            continue
        score = tuple(total(each.terms, values) * each.unit for each in objectives)
        least = score if solution.proven else least

        actions, branches = _ordered_or_branched(model, outline, values, flows)
        for branch in branches:
            heappush(waiting, (least, next(tie), branch))
        if not branches:
            floors.append(least)
            too_long = too_long or actions is None
        if actions is not None and (best_score is None or score < best_score):
            goals = {name: values[model.goals[name]] for name in question.goals}
            shopping = {name: values[column] for name, column in model.found.items() if values[column]}
            best, best_score = (
                FoundPlan(actions, False, goals=goals, shopping=shopping, outline=outline),
                score,
            )

    if not floors:
        return FoundPlan(None, proven=True, work=work_done)
    floor = min(floors)
    return replace(best, proven=floor == best_score, bound=floor[0], too_long=too_long, work=work_done)


def _ordered_or_branched(
    model: PlanModel, outline: Outline, values: Sequence[int], flows: Flows
) -> tuple[list[Action] | None, list[Outline]]:
    """The plan's steps, or else the outlines to try next. Neither, if the steps are too many to list."""
    if missing := model.missing_tools(values):
        return None, around_tools(outline, missing, model.question.tools_behind(missing))
    try:
        ordered = in_order(model, values, flows)
    except TooLong:
        return None, []
    return (None, around_step(outline, ordered)) if isinstance(ordered, Stuck) else (ordered, [])
