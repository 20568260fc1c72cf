"""Best-first branch and bound over a plan's outline.

The first model is one leg, and allows every plan. Nearly always its best can be put in order, and that is the
answer. If not, `legs.py` gives some tighter models, none of which can do better than it did.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from heapq import heappop, heappush
from itertools import count

from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.legs import Outline, Stuck, around_step, around_tools
from craftwise.alchemy.plans.model import Objective, PlanModel
from craftwise.alchemy.plans.order import TooLong, in_order
from craftwise.alchemy.plans.question import Question
from craftwise.alchemy.plans.search import USUAL_WORK, search
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.program import total

_MOST_MODELS = 100
Aims = Callable[[PlanModel], Sequence[Objective]]
"""What to minimise, each in turn."""
Score = tuple[int, ...]
"""What each of the aims comes to."""


@dataclass(frozen=True)
class Found:
    actions: Sequence[Action] | None
    proven: bool
    bound: int = 0
    """No plan does better at the first aim."""
    goals: Mapping[str, int] = field(default_factory=dict)
    """How many of each the plan reaches."""
    shopping: Mapping[str, int] = field(default_factory=dict)
    outline: Outline | None = None
    work: float = 0
    too_long: bool = False
    """A plan that may be better was passed over, as it had too many steps to list."""


def find(
    question: Question,
    aims: Aims,
    deadline: Deadline,
    *,
    nodes: int | None = None,
    work: float = USUAL_WORK,
    outline: Outline | None = None,
) -> Found:
    """With `nodes`, each integer search gives up after about that many branches.

    With an `outline`, only the plans that fit it are looked at.
    """
    tie = count()
    waiting: list[tuple[Score, int, Outline]] = [((), next(tie), outline or Outline())]
    best, best_score, too_long = Found(None, proven=False), None, False
    unsettled: list[Score] = []
    work_done = 0.0
    for solved in count():
        if not waiting or (best_score is not None and waiting[0][0] >= best_score):
            break
        if solved and (
            deadline.passed or ((solved >= _MOST_MODELS or work_done > 3 * work) and not deadline.thorough)
        ):
            unsettled.append(waiting[0][0])
            break
        least, _, outline = heappop(waiting)
        model = PlanModel(question, outline)
        objectives = aims(model)
        outcome = search(model, objectives, deadline, work=work, nodes=nodes)
        solution, work_done = outcome.solution, work_done + outcome.solution.work
        least = max(least, ((solution.bound or 0) * objectives[0].unit,))
        if (values := solution.values) is None:
            unsettled += [] if solution.proven else [least]
            continue
        score = tuple(total(each.terms, values) * each.unit for each in objectives)
        least = score if solution.proven else least
        if missing := model.missing_tools(values):
            for branch in around_tools(outline, missing):
                heappush(waiting, (least, next(tie), branch))
            continue
        try:
            actions = in_order(model, values, outcome.flows)
        except TooLong:
            too_long = True
            unsettled.append(least)
            continue
        if isinstance(actions, Stuck):
            for branch in around_step(outline, actions):
                heappush(waiting, (least, next(tie), branch))
            continue
        unsettled.append(least)
        if best_score is None or score < best_score:
            goals = {name: values[model.goals[name]] for name in question.goals}
            shopping = {name: values[column] for name, column in model.found.items() if values[column]}
            best, best_score = Found(actions, False, 0, goals, shopping, outline), score

    if not unsettled:
        return Found(None, proven=True)
    return replace(
        best, proven=min(unsettled) == best_score, bound=min(unsettled)[0], too_long=too_long, work=work_done
    )
