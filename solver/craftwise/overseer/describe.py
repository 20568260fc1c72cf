"""A plan's steps and tree, in words."""

from collections.abc import Mapping

from craftwise.dice.pools import Pool
from craftwise.overseer.advice import rule_of_thumb
from craftwise.overseer.answers import PlannedStep
from craftwise.overseer.designs import Workshop
from craftwise.overseer.making import making
from craftwise.overseer.needs import Wanted
from craftwise.overseer.prices import Price
from craftwise.overseer.reading import Study
from craftwise.overseer.schedule import Choices
from craftwise.overseer.steps import Errand, Holdings, price_of
from craftwise.overseer.times import repair_hours
from craftwise.report import Tree, counted, percent, times


def planned(shop: Workshop, step: Errand, tables: Mapping[str, Study]) -> PlannedStep:
    price = price_of(shop, step) * step.times
    return PlannedStep(
        **dict(step), text=_text(shop, step, price, tables), price=str(price) if price != Price() else None
    )


def _pool(pool: Pool, summed: str) -> str:
    return f"{counted(pool.size, 'die', 'dice')} ({summed})"


def _text(shop: Workshop, step: Errand, price: Price, tables: Mapping[str, Study]) -> str:
    if step.action == "rest":
        return f"Rest for {counted(shop.tables.rest_hours, 'hour')}."
    design = shop[step.name]
    if step.action == "buy":
        return f"Buy {step.what} for {price.in_words()}."
    if step.action == "blueprint":
        return f"Buy the blueprint of {step.name} for {price.in_words()}."
    if step.action == "read":
        table, dc = tables[step.name], design.reading_dc
        hours = counted(round(table.hours(dc), 1), "hour")
        pool = _pool(design.reader.pool, shop.reading_sum(design).dice)
        advice = "" if table.simple_rule(dc).seldom_applies else f": {rule_of_thumb(table, dc)}"
        return f"Read the blueprint of {step.name} (DC {dc}, about {hours}) with {pool}{advice}."
    pool = _pool(design.pool, shop.making_sum(design).dice)
    if step.action == "repair":
        lost = step.items[step.name]
        hours = counted(round(repair_hours(design, lost).mean, 1), "hour")
        return f"Repair {lost:,} Structure of {step.name} for {price.in_words()} (about {hours}) with {pool}."
    odds = making(design, shop.rules)
    in_all = Errand(action="make", items={name: count * step.times for name, count in step.items.items()})
    days = f"{'' if design.refined else 'about '}{counted(round(odds.succeeded.mean, 1), 'day')}"
    if sum(step.items.values()) > 1:
        days = f"{step.times:,} batches of {days}" if step.times > 1 else f"one batch of {days}"
    elif step.times > 1:
        days += " each"
    return (
        f"{'Refine' if design.refined else 'Make'} {in_all.what} from materials for {price.in_words()} "
        f"(DC {design.making_dc}, {days}, {percent(odds.chance)} to succeed) with {pool}."
    )


def trees(shop: Workshop, wanted: Wanted, choices: Choices, held: Holdings) -> list[Tree]:
    """One tree for each thing asked for. What is shared is opened where it first appears."""
    opened: set[str] = set()
    sets = list(shop.tool_sets)

    def needs(name: str) -> list[Tree]:
        design = shop[name]
        state = {
            "buy": f"buy for {design.blueprint_price.in_words()}",
            "found": "found",
            "read": "already read",
        }
        branches = [Tree("blueprint", state[design.item.blueprint])]
        too_late = [each for each in sets[sets.index(name) :] if each in choices.make] if name in sets else []
        serving = [each for each in shop.tools_for(design) if held.count(shop, each) and each not in too_late]
        return branches + [node(tools, 1) for tools in serving[:1]]

    def node(name: str, count: int) -> Tree:
        design, made, bought = shop[name], choices.make.get(name, 0), choices.buy.get(name, 0)
        label = times(name, count)
        if name in opened:
            return Tree(label, "as above")
        used = design.item.owned + made + bought - held.count(shop, name)
        ways = {"make": made, "buy": bought, "owned": used + wanted.want.get(name, 0) - made - bought}
        taken = {way: copies for way, copies in ways.items() if copies > 0} or {"owned": count}
        note = ", ".join(way if taken == {way: count} else f"{way} {n:,}" for way, n in taken.items())
        if not made:
            return Tree(
                label, f"{note} for {(design.price * bought).in_words()}" if [*taken] == ["buy"] else note
            )
        opened.add(name)
        branches = [Tree("materials", (design.materials * made).in_words()), *needs(name)]
        return Tree(label, note, branches + [node(part, each * made) for part, each in design.parts.items()])

    got = [node(name, count) for name, count in wanted.want.items()]
    return got + [
        Tree(name, f"repair {lost:,} Structure", needs(name)) for name, lost in wanted.repairs.items()
    ]
