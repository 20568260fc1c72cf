"""The answers to `plan`, `can` and `read`."""

from typing import Literal

from craftwise.dice.duration import Duration
from craftwise.model import Frozen
from craftwise.overseer.designs import Furnace
from craftwise.overseer.prices import Cost
from craftwise.overseer.steps import Errand
from craftwise.report import Tree


class ItemOdds(Frozen):
    """The figures of making are None for an item that the rules do not let this character make."""

    item: str
    price: str
    for_sale: bool
    why_not: tuple[str, ...]
    reading_dc: int | None = None
    reading_hours: float | None = None
    """The mean with the best rests; 0 if the blueprint is already read."""
    making_dc: int | None = None
    chance: float | None = None
    """Of one attempt."""
    making_days: float | None = None
    """The mean for one copy or batch, retries included."""
    refining_days: int | None = None
    furnace_lost: float | None = None
    """The chance that one attempt destroys the furnace."""


class ItemPlan(ItemOdds):
    role: Literal["wanted", "part", "tools", "repaired"]
    make: int
    buy: int
    furnace: Furnace | None = None


class PlannedStep(Errand):
    text: str
    price: str | None
    """For all its `times`, if no roll fails."""


class Repair(Frozen):
    item: str
    structure: int
    points: int
    hours: Duration | None


class Shortfall(Frozen):
    """`needed` is the least that lifts this budget with the others kept, unless `alone` is false."""

    budget: Literal["ranks", "points", "days"]
    have: float
    needed: float
    alone: bool
    proven: bool


class _Answer(Frozen):
    account: tuple[str, ...] = ()
    """What was read from any catalogue, and what was passed over."""


class Plan(_Answer):
    works: bool | None
    proven: bool = True
    bound: float | None = None
    """Where the search was cut short: the least possible mean Ranks or, with `d_worth`, mean worth."""
    rank_cost: float | None = None
    points: int | None = None
    bill: str | None = None
    mean: Cost | None = None
    buying: Cost | None = None
    """The cost of buying everything wanted, if it is all for sale, and of the same repairs."""
    saving: Cost | None = None
    """`buying` less the mean bill."""
    d_worth: float | None = None
    mean_days: float | None = None
    days: Duration | None = None
    on_time: float | None = None
    """The chance of finishing within the budget of days."""
    curve: tuple[tuple[int, float], ...] = ()
    items: tuple[ItemPlan, ...]
    repairs: tuple[Repair, ...] = ()
    steps: tuple[PlannedStep, ...] = ()
    tree: tuple[Tree, ...] = ()
    why_not: tuple[str, ...] = ()
    shortfalls: tuple[Shortfall, ...] = ()
    notes: tuple[str, ...] = ()
    house_rules: dict[str, object]


class Offer(ItemOdds):
    can_make: bool
    mean: Cost | None = None
    """One copy, with its blueprint, its parts and any tools that are not in hand."""
    saving: Cost | None = None
    first: tuple[str, ...] = ()
    """The tools and parts to get first."""


class Offers(_Answer):
    items: tuple[Offer, ...]
    proven: bool
    house_rules: dict[str, object]


class Rests(Frozen):
    """With `least` to `most` successes left, the penalty at which to rest after 1, 2, 3… hours of study.

    The last holds for all later hours. None means that no penalty calls for a rest.
    """

    least: int
    most: int
    penalties: tuple[int | None, ...]


class Reading(_Answer):
    item: str
    why_not: tuple[str, ...]
    reading_dc: int | None = None
    dice: int | None = None
    sum: str | None = None
    bonus: str | None = None
    """Where its additional successes come from."""
    hours: Duration | None = None
    advice: str | None = None
    advice_hours: float | None = None
    """The mean under `advice` alone; `hours` follows `rests`."""
    rests: tuple[Rests, ...] = ()
    house_rules: dict[str, object]
