"""The questions about several crafts: plans."""

from collections.abc import Iterable

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COST, Book
from craftwise.alchemy.luck.chance import with_chances
from craftwise.alchemy.plans import planner
from craftwise.alchemy.plans.answer import Plan
from craftwise.api.requests import Pieces, Question, counted, meant_by, takes
from craftwise.errors import BadInput, about
from craftwise.optimise.deadline import Deadline


class Goals(Question):
    goals: Pieces = ()
    """What to end with more of."""
    most: str | None = None
    """As many of this as possible, beside any goals."""
    together: bool = False
    """If not all the goals fit, plan those that do, the first first."""
    best: bool = False
    """The goals are a wishlist, such as "Scope x2=40". With none, the user's cost figures are the worths."""
    incense: bool = False
    full_moon: bool = False
    """Rituals for the goals' own rolls."""
    shopping: bool = True
    """With no sure plan, work out what to find."""
    chances: bool = True
    """Work out what the dice can do for it."""
    whole_names: bool = False
    """For a plan that is to be carried out: a part of a name will not do."""


@takes(Goals)
def plan(bench: Bench, request: Goals) -> Plan:
    """The cheapest sure way to the goals or, with none, their chance and how to play for it."""
    deadline = Deadline.after(request.time_limit)
    answer = _sure_plan(bench, request)
    if not request.chances:
        return answer
    return with_chances(
        bench, answer, incense=request.incense, full_moon=request.full_moon, deadline=deadline
    )


def _sure_plan(bench: Bench, request: Goals) -> Plan:
    book, time_limit, partly = bench.book, request.time_limit, not request.whole_names
    if bool(request.most) + request.together + request.best > 1:
        raise BadInput("most, together and best ask different questions; give one of them")
    with about("most"):
        most = request.most and book.item_named(meant_by(request.most, book, book.items if partly else ()))
    with about("goals"):
        if request.best:
            return planner.plan_best(bench, _wishes(request.goals, book, partly), time_limit=time_limit)
        goals = counted(request.goals, book, partly=partly)
        if most:
            return planner.plan_most(bench, most, goals, time_limit=time_limit)
        if request.together:
            return planner.plan_together(bench, goals, time_limit=time_limit)
        return planner.plan(bench, goals, time_limit=time_limit, shopping=request.shopping)


def _wishes(goals: Iterable[str | tuple[str, int]], book: Book, partly: bool) -> dict[str, planner.Wish]:
    wishes = {}
    for place, goal in enumerate(goals):
        with about(place):
            name, wish = _wish(goal, book, partly)
            if name in wishes:
                raise BadInput(f'"{name}" is wished for twice')
        wishes[name] = wish
    return wishes


def _wish(goal: str | tuple[str, int], book: Book, partly: bool) -> tuple[str, planner.Wish]:
    """One with no worth is worth the user's own figure for its cost."""
    from craftwise.files.numbers import read_number

    typed = None
    if isinstance(goal, str) and "=" in goal and not book.find(goal):
        goal, typed = goal.rsplit("=", 1)
    ((name, count),) = counted([goal], book, partly=partly).items()
    with about("worth"):
        worth = book.items[name].cost if typed is None else read_number(typed.strip(), "a worth", MAX_COST)
        if worth is None:
            raise BadInput(f'say what each piece of "{name}" is worth', tip=f'write "{name} x{count}=40"')
    return name, planner.Wish(count, worth)


def plan_best(bench: Bench, wishes: object = (), *, time_limit: float | None = None) -> Plan:
    """What is worth making: the most worth less cost, for wishes such as "Scope x2=40"."""
    return plan(bench, wishes, best=True, time_limit=time_limit)


def plan_most(bench: Bench, item: str, goals: object = (), *, time_limit: float | None = None) -> Plan:
    """As many of `item` as can be had beside `goals`; then the cheapest such plan."""
    return plan(bench, goals, most=item, time_limit=time_limit)


def plan_together(bench: Bench, goals: object, *, time_limit: float | None = None) -> Plan:
    """As much of each goal as fits beside those before it; then the cheapest such plan."""
    return plan(bench, goals, together=True, time_limit=time_limit)
