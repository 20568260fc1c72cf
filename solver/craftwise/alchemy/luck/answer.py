"""What the dice add to a plan, beside the `Plan`'s own `chance`, `expected_cost` and `roll_first`."""

from pydantic import Field

from craftwise.model import Frozen

MOST_CRAFTS = 12
"""Of all the goals together. Past it no chance is worked out."""


class DiceAdvice(Frozen):
    """What to do on some rolls of the first formula."""

    rolls: tuple[tuple[int, ...], ...]
    share: float
    """How often the dice come out as one of these."""
    chance: float
    """Of reaching the goals from there."""
    advice: str


class PieceOdds(Frozen):
    """One more piece of the goals."""

    item: str | None
    """None where the dice decide which goal it is."""
    chance: float
    """Of making it, once those before it are made."""


class BestFind(Frozen):
    """One more piece of a material, and the chance with it in the bag."""

    material: str
    chance: float


class Luck(Frozen):
    estimated: bool = False
    """The chance comes from sampled rolls. Otherwise it is exact, or `chance_error` is a hard bound."""
    cut_short: bool = False
    """The time ran out. What is here holds, but the chance, the costs or the best find may be missing."""
    cost_estimated: bool = False
    """`expected_cost` and `lost` come from sampled rolls."""
    cost_error: float | None = None
    """Of `expected_cost`, as a half-width at 95%. None if too few rolls were sampled to tell."""
    lost: float = 0
    """The mean cost of what a failure has spent."""
    at_stake: dict[str, int] = Field(default_factory=dict)
    """The most of each item that a failure was seen to spend."""
    options: tuple[DiceAdvice, ...] = ()
    stages: tuple[PieceOdds, ...] = ()
    best_find: BestFind | None = None
    incense: bool = False
    full_moon: bool = False
