"""What a plan is, for the terminal, `--json`, the page and Python alike."""

from __future__ import annotations

from typing import Literal

from craftwise.alchemy.bags import BagChange
from craftwise.alchemy.bench import Loan
from craftwise.alchemy.items import Cost
from craftwise.alchemy.moves import Step
from craftwise.model import Frozen

Source = Literal["stock", "break", "craft", "recipe", "trade", "shopping"]


class Branch(Frozen):
    """Some pieces of one item, where they come from, and what goes into them."""

    item: str
    count: int
    source: Source
    whole: str | None = None
    """What is broken to get them."""
    total: int | None = None
    """How many are crafted or broken out this way in the whole plan. `children` is for all of them."""
    children: tuple[Branch, ...] = ()
    """Given only the first time that a craft or a break turns up."""


class Purchase(Frozen):
    material: str
    count: int
    cost: Cost
    """Of them all."""


class Plan(Frozen):
    goals: dict[str, int]
    """How many more of each the plan gives or, if there is no plan, was asked for."""
    works: bool | None
    """None if the search was cut short before it found a plan."""
    cost: Cost | None = None
    proven: bool
    bound: Cost | None = None
    """No plan for these goals costs less."""
    steps: tuple[Step, ...] | None = None
    step_count: int | None = None
    spent: dict[str, int] | None = None
    """What the party is short of at the end."""
    left: dict[str, int] | None = None
    """What it has more of at the end, beyond the goals."""
    loans: tuple[Loan, ...] | None = None
    changes: tuple[BagChange, ...] | None = None
    """What the steps do to each bag, before any saving that their dice bring."""
    tree: tuple[Branch, ...] | None = None
    shopping: tuple[Purchase, ...] | None = None
    """If there is no plan: the cheapest things to find that would give one. `tree` shows where they go."""
    shopping_proven: bool | None = None
    beyond_reach: tuple[str, ...] = ()
    """Goals that no known materials make without a portent's help."""
    most: str | None = None
    """The goal of which as many as possible were asked for."""
    left_out: dict[str, int] | None = None
    """If asked what fits together: how many of each goal did not."""
    crafter: str | None
    house_rules: dict[str, object]
