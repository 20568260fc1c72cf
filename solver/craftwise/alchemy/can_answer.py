"""What `can` answers, and the hints that it shares with `solve`."""

from typing import Literal

from craftwise.alchemy.items import Cost
from craftwise.model import Frozen


class Fix(Frozen):
    kind: Literal["core", "tool", "short", "slots", "piece", "gamble"]
    text: str
    material: str | None = None
    elements: dict[str, int] | None = None
    """How much is short, or what the one more piece must give."""
    slots: int | None = None


class Reach(Frozen):
    works: bool | None
    """None if it would take too long to tell."""
    hint: str | None = None
    """What one such plan does first, such as "break the Shovel first". A cheaper plan may go another way."""


class Prospect(Frozen):
    """One item that a formula or a recipe makes. The first four fields are always of one direct craft."""

    formula: str
    odds: float
    cost: Cost | None
    """With no portent's help."""
    expected_cost: float | None
    """Over the rolls that work."""
    proven: bool = True
    """If not, the time ran out, and the odds are at least these."""
    prepared_odds: float
    """The chance that a sure plan exists, after rolling for this formula alone."""
    prepared_proven: bool = True
    """If not, the work ran out, and the prepared odds are at least these."""
    saved: tuple[int, ...] | None = None
    near_miss: Fix | None = None
    """The one small thing that would make it sure."""
    by_plan: Reach | None = None
    """How a plan would make it with no fresh portent, where no direct craft does."""


class Unlocked(Frozen):
    formula: str
    odds_before: float
    odds: float
    cost_before: Cost | None
    cost: Cost | None
    prepared_odds_before: float
    prepared_odds: float
    copies_before: int | None = None
    copies: int | None = None
    """The most that a sure plan makes. Both are None where they were not counted."""


class CanAnswer(Frozen):
    formulas: tuple[Prospect, ...]
    """By name."""
    unlocked: tuple[Unlocked, ...] | None = None
    """What some loot has made likelier, cheaper or more plentiful, the biggest change first."""
    uncounted: int = 0
    """For so many formulas the work ran out before the loot's extra copies were counted."""
    rolls_portents: bool = True
    """False for a book of recipes alone."""
    incense: bool
    full_moon: bool
    proven: bool
    house_rules: dict[str, object]
