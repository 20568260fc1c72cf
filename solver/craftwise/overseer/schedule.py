"""From what is bought and what is made to steps in order, and their bill, checked step by step."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from craftwise.overseer.designs import Workshop
from craftwise.overseer.making import making
from craftwise.overseer.prices import Cost, Price
from craftwise.overseer.steps import Errand, Holdings, carry_out, price_of


@dataclass(frozen=True)
class Choices:
    make: Mapping[str, int]
    buy: Mapping[str, int]
    batches: tuple[Mapping[str, int], ...] = ()
    """Each day's making of cheap Unranked items."""


@dataclass(frozen=True)
class Bill:
    price: Price
    """If no roll fails."""
    mean: Cost
    held: Holdings


def schedule(shop: Workshop, choices: Choices, repairs: Mapping[str, int]) -> list[Errand]:
    """Purchases, then tools from the least, then items from the parts up, then repairs."""
    sets = list(shop.tool_sets)
    steps = [Errand(action="buy", items={name: count}) for name, count in sorted(choices.buy.items())]
    batched = shop.batch_groups(choices.make)
    jobs = batched + [[name] for name in choices.make if not shop[name].quote.per_batch]
    jobs.sort(
        key=lambda job: (sets.index(job[0]) if job[0] in sets else len(sets), shop.heights[job[0]], job)
    )
    for job in jobs:
        steps += _readings(shop, job)
        if shop[job[0]].quote.per_batch:
            days = Counter(tuple(batch.items()) for batch in choices.batches if next(iter(batch)) in job)
            steps += [Errand(action="make", items=dict(batch), times=times) for batch, times in days.items()]
        else:
            steps.append(Errand(action="make", items={job[0]: 1}, times=choices.make[job[0]]))
    steps += _readings(shop, [name for name in repairs if name not in choices.make])
    return steps + [Errand(action="repair", items={name: lost}) for name, lost in repairs.items()]


def _readings(shop: Workshop, items: Iterable[str]) -> Iterator[Errand]:
    """Each reading starts rested: after a day of making, or else after a rest."""
    for place, name in enumerate(name for name in items if shop[name].unread):
        if place:
            yield Errand(action="rest")
        if shop[name].item.blueprint == "buy":
            yield Errand(action="blueprint", items={name: 1})
        yield Errand(action="read", items={name: 1})


def bill_of(shop: Workshop, steps: Iterable[Errand]) -> Bill:
    """Replays the steps under the rules. A failure costs the materials, and a lost furnace its price."""
    total, mean, held = Price(), Cost(), Holdings()
    for step in steps:
        price, attempts = price_of(shop, step) * step.times, 1.0
        if step.action == "make":
            odds = making(shop[step.name], shop.rules)
            attempts = 1 / odds.chance
            if furnace := held.tools(shop, shop[step.name]):
                mean += shop[furnace].price.times(step.times * attempts * odds.furnace_lost)
        total, mean, held = total + price, mean + price.times(attempts), carry_out(shop, held, step)
    return Bill(total, mean, held)
