"""What a plan is, for the terminal, `--json`, the page and Python alike."""

from __future__ import annotations

from typing import Literal

from craftwise.alchemy.bags import BagChange
from craftwise.alchemy.bench import Loan
from craftwise.alchemy.items import Cost
from craftwise.alchemy.luck.answer import Luck
from craftwise.alchemy.moves import Step
from craftwise.model import Frozen

MAX_GOAL = 100_000
Source = Literal["stock", "break", "craft", "recipe", "trade", "shopping"]


class Branch(Frozen):
    """Some pieces of one item, where they come from, and what goes into them."""

    item: str
    count: int
    source: Source
    whole: str | None = None
    """What is broken to get them, or made with them as a by-product."""
    shop: str | None = None
    tool: bool = False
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
    not_learnt: tuple[str, ...] = ()
    """With no plan: the goals, and the things on the shopping list, that the crafter has yet to learn."""
    retired: tuple[str, ...] = ()
    """With no plan: the goals that can no longer be made."""
    too_long: bool = False
    """With no plan: there may be one, but it goes round a loop too often to be listed."""
    most: str | None = None
    """The goal of which as many as possible were asked for."""
    left_out: dict[str, int] | None = None
    """If asked what fits together: how many of each goal did not."""
    unlimited: tuple[str, ...] = ()
    """If asked for the most or the best: the goals that a loop can go on making for ever."""
    gain: Cost | None = None
    """If asked what is worth making: the worth of `goals`, less the cost."""
    gain_bound: Cost | None = None
    """No plan gains more."""
    chance: float | None = None
    chance_error: float | None = None
    expected_cost: float | None = None
    roll_first: tuple[str, ...] = ()
    luck: Luck | None = None
    """These five count the dice. `alchemy/luck` fills them in."""
    crafter: str | None
    house_rules: dict[str, object]
