"""Buy or make: the best plan for a project, or why there is none."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal

from craftwise.errors import BadInput
from craftwise.game import names_its_file
from craftwise.optimise.deadline import Deadline
from craftwise.overseer.answers import ItemOdds, ItemPlan, Plan, Repair, Shortfall
from craftwise.overseer.choices import RESOURCES, Resource, choose
from craftwise.overseer.describe import planned, trees
from craftwise.overseer.designs import OverseerSetup, Workshop
from craftwise.overseer.making import making, why_not_made
from craftwise.overseer.needs import Wanted, obstacles
from craftwise.overseer.prices import Cost, Price
from craftwise.overseer.project import Budget
from craftwise.overseer.reading import Study
from craftwise.overseer.schedule import Bill, Choices, bill_of, schedule
from craftwise.overseer.steps import HOURS_IN_A_DAY, Errand, Holdings, price_of
from craftwise.overseer.times import mean_hours, repair_hours, studies, time_of

_SHARE_TO_SEARCH = 0.8
"""Of a time limit. The rest is for working out how long the plan takes."""


@names_its_file
def plan(setup: OverseerSetup, time_limit: float | None = None) -> Plan:
    """All of its searches share `time_limit`."""
    deadline = Deadline.after(time_limit, "Buy or make")
    shop = setup.prepared(Workshop)
    wanted = Wanted(shop.want, shop.repairs)
    if not wanted.want and not wanted.repairs:
        raise BadInput(
            "nothing is wanted", "want", tip='add a line such as want = { "Gauss Pistol" = 1 } at the top'
        )
    if reasons := obstacles(shop, wanted):
        return _no_plan(shop, wanted).model_copy(update={"why_not": tuple(reasons)})
    search = choose(shop, wanted, shop.project.budget, deadline=deadline.share(_SHARE_TO_SEARCH))
    cut_short = {} if search.proven else {"proven": False, "bound": search.bound}
    if search.best:
        return _plan(shop, wanted, search.best, deadline).model_copy(update=cut_short)
    if not search.proven:
        return _no_plan(shop, wanted).model_copy(update={"works": None, **cut_short})
    return _no_plan(shop, wanted).model_copy(update={"shortfalls": _shortfalls(shop, wanted, deadline)})


def item_odds(shop: Workshop, name: str, tables: Mapping[str, Study]) -> ItemOdds:
    design = shop[name]
    reasons = why_not_made(shop, name)
    known = ItemOdds(item=name, price=design.quote.price, for_sale=design.item.for_sale, why_not=reasons)
    if design.why_not:
        return known
    odds = making(design, shop.rules)
    return known.model_copy(
        update={
            "reading_dc": design.reading_dc,
            "reading_hours": tables[name].hours(design.reading_dc) if design.unread else 0.0,
            "making_dc": design.making_dc,
            "chance": odds.chance,
            "making_days": None if reasons else odds.mean_days,
            "refining_days": design.refining_days,
            "furnace_lost": odds.furnace_lost if design.refined else None,
        }
    )


def readable(shop: Workshop, items: Iterable[str]) -> dict[str, Study]:
    return studies(shop, [name for name in items if shop[name].unread and not shop[name].why_not])


def _items(shop: Workshop, wanted: Wanted, choices: Choices, held: Holdings) -> tuple[ItemPlan, ...]:
    parts = sorted({part for name in choices.make for part in shop[name].parts})
    tools = [name for name in shop.tool_sets if name in choices.make or name in choices.buy]
    by_role: dict[Literal["wanted", "part", "tools", "repaired"], Iterable[str]]
    by_role = {"wanted": wanted.want, "part": parts, "tools": tools, "repaired": wanted.repairs}
    tables = readable(shop, [name for items in by_role.values() for name in items])
    listed: dict[str, ItemPlan] = {}
    for role, items in by_role.items():
        for name in (name for name in items if name not in listed):
            listed[name] = ItemPlan(
                **dict(item_odds(shop, name, tables)),
                role=role,
                make=choices.make.get(name, 0),
                buy=choices.buy.get(name, 0),
                furnace=held.furnace(shop, shop[name])
                if shop[name].refined and name in choices.make
                else None,
            )
    return tuple(listed.values())


def _no_plan(shop: Workshop, wanted: Wanted) -> Plan:
    items = _items(shop, wanted, Choices({}, {}), Holdings())
    return Plan(works=False, items=items, d_worth=shop.project.d_worth, house_rules=shop.rules.changed())


def _plan(shop: Workshop, wanted: Wanted, choices: Choices, deadline: Deadline) -> Plan:
    steps = schedule(shop, choices, wanted.repairs)
    bill, time, days = bill_of(shop, steps), time_of(shop, steps), shop.project.budget.days
    tables = readable(shop, [*choices.make, *wanted.repairs])
    buying = None
    if wanted.want and all(shop.items[name].for_sale for name in wanted.want):
        buying = _buying(shop, wanted, deadline)
    return Plan(
        works=True,
        rank_cost=bill.price.rank_cost,
        points=bill.price.points,
        bill=str(bill.price),
        mean=bill.mean,
        buying=buying,
        saving=buying - bill.mean if buying else None,
        d_worth=shop.project.d_worth,
        mean_days=mean_hours(shop, steps) / HOURS_IN_A_DAY,
        days=time.duration(1 / HOURS_IN_A_DAY) if time else None,
        on_time=time.by(int(days * HOURS_IN_A_DAY + 1e-9)) if time and days is not None else None,
        curve=time.by_day() if time and time.mean else (),
        items=_items(shop, wanted, choices, bill.held),
        repairs=tuple(_repair(shop, step) for step in steps if step.action == "repair"),
        steps=tuple(planned(shop, step, tables) for step in steps),
        tree=tuple(trees(shop, wanted, choices, bill.held)),
        notes=_notes(shop, wanted, bill),
        house_rules=shop.rules.changed(),
    )


def _buying(shop: Workshop, wanted: Wanted, deadline: Deadline) -> Cost | None:
    """Buying all that is wanted, with the least that the repairs cost on their own; None if time ran out."""
    bought = sum((shop[name].price * count for name, count in wanted.want.items()), Price()).times()
    if not wanted.repairs:
        return bought
    search = choose(shop, Wanted({}, wanted.repairs), Budget(), deadline=deadline)
    if not (search.best and search.proven):
        return None
    return bought + bill_of(shop, schedule(shop, search.best, wanted.repairs)).mean


def _repair(shop: Workshop, step: Errand) -> Repair:
    lost = step.items[step.name]
    hours = repair_hours(shop[step.name], lost).duration()
    return Repair(item=step.name, structure=lost, points=price_of(shop, step).points, hours=hours)


def _notes(shop: Workshop, wanted: Wanted, bill: Bill) -> tuple[str, ...]:
    budget = shop.project.budget
    notes = [
        f"{name}: the {shop.items[name].owned:,} owned do not count toward the {count:,} more wanted."
        for name, count in wanted.want.items()
        if shop.items[name].owned
    ]
    means = {"Ranks": (bill.mean.rank_cost, budget.ranks), "points": (bill.mean.points, budget.points)}
    return tuple(notes) + tuple(
        f"The budget of {what} covers the bill, but not the mean bill with retries."
        for what, (mean, limit) in means.items()
        if limit is not None and mean > limit + 1e-9
    )


def _used(shop: Workshop, steps: Sequence[Errand]) -> dict[Resource, float]:
    price = bill_of(shop, steps).price
    return {
        "ranks": price.rank_cost,
        "points": price.points,
        "days": mean_hours(shop, steps) / HOURS_IN_A_DAY,
    }


def _shortfalls(shop: Workshop, wanted: Wanted, deadline: Deadline) -> tuple[Shortfall, ...]:
    """Each budget that would be enough to raise or, failing that, all that the cheapest plan exceeds."""
    budget = shop.project.budget
    limits = {each: getattr(budget, each) for each in RESOURCES if getattr(budget, each) is not None}
    found = []
    for place, (resource, limit) in enumerate(limits.items()):
        without_it = budget.model_copy(update={resource: None})
        search = choose(shop, wanted, without_it, resource, deadline.share(1 / (len(limits) + 1 - place)))
        if search.best:
            needed = _used(shop, schedule(shop, search.best, wanted.repairs))[resource]
            found.append(
                Shortfall(budget=resource, have=limit, needed=needed, alone=True, proven=search.proven)
            )
    if found or not (search := choose(shop, wanted, Budget(), deadline=deadline)).best:
        return tuple(found)
    used = _used(shop, schedule(shop, search.best, wanted.repairs))
    return tuple(
        Shortfall(budget=resource, have=limit, needed=used[resource], alone=False, proven=search.proven)
        for resource, limit in limits.items()
        if used[resource] > limit
    )
