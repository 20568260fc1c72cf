"""The questions about several crafts: plans."""

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans import planner
from craftwise.alchemy.plans.answer import Plan
from craftwise.api.requests import Pieces, Question, counted, meant_by, takes
from craftwise.errors import BadInput, about


class Goals(Question):
    goals: Pieces = ()
    """What to end with more of."""
    most: str | None = None
    """As many of this as possible, beside any goals."""
    together: bool = False
    """If not all the goals fit, plan those that do, the first first."""
    shopping: bool = True
    """With no sure plan, work out what to find."""
    whole_names: bool = False
    """For a plan that is to be carried out: a part of a name will not do."""


@takes(Goals)
def plan(bench: Bench, request: Goals) -> Plan:
    """The cheapest way to the goals: what to break, what to craft, and from which pieces."""
    book, time_limit, partly = bench.book, request.time_limit, not request.whole_names
    if request.most and request.together:
        with about("together"):
            raise BadInput("most and together ask different questions; give one of them")
    with about("most"):
        most = request.most and book.item_named(meant_by(request.most, book, book.items if partly else ()))
    with about("goals"):
        goals = counted(request.goals, book, partly=partly)
        if most:
            return planner.plan_most(bench, most, goals, time_limit=time_limit)
        if request.together:
            return planner.plan_together(bench, goals, time_limit=time_limit)
        return planner.plan(bench, goals, time_limit=time_limit, shopping=request.shopping)


def plan_most(bench: Bench, item: str, goals: object = (), *, time_limit: float | None = None) -> Plan:
    """As many of `item` as can be had beside `goals`; then the cheapest such plan."""
    return plan(bench, goals, most=item, time_limit=time_limit)


def plan_together(bench: Bench, goals: object, *, time_limit: float | None = None) -> Plan:
    """As much of each goal as fits beside those before it; then the cheapest such plan."""
    return plan(bench, goals, together=True, time_limit=time_limit)
