"""What `artifact plan` answers."""

from typing import Literal

from craftwise.artifact.rules import Shortfall
from craftwise.artifact.tree import ArtifactTree
from craftwise.dice.duration import Duration
from craftwise.game import Calendar
from craftwise.model import Frozen


class Stint(Frozen):
    """One team's stretch of work on one copy. Its times are those if every stretch takes its mean."""

    artifact: str
    number: int
    rating: int
    part: Literal["whole", "design", "building"]
    lead: str
    assistants: tuple[str, ...]
    repeat: bool
    start: float
    end: float
    dice: dict[str, int]
    """The pool at each stage that is still to come, without any study bonus."""
    sum: str
    """How the building pool adds up."""
    automatic: int
    difficulty: int


class Risk(Frozen):
    """`flaw` is the chance of at least one hidden flaw among an artifact's copies."""

    artifact: str
    flaw: float
    explosion: float | None
    damage: int | None
    repair_difficulty: int
    """In the workshop of its lead."""


class Upkeep(Frozen):
    artificer: str
    workshop: str
    months: int
    resources: int
    """The dots that each month costs."""
    components: int
    """The powerful exotic components that the whole time costs."""


class Help(Frozen):
    kind: Literal["workshop", "assistant", "plans", "component"]
    change: str
    saved: float
    """Periods off the mean."""


class ArtifactPlan(Frozen):
    works: bool
    reasons: tuple[str, ...] = ()
    shortfalls: tuple[Shortfall, ...]
    periods: Duration | None = None
    days: Duration | None = None
    exact: bool | None = None
    error: float | None = None
    """Where the periods are simulated: the true mean is within this of theirs, 19 times in 20."""
    proven: bool | None = None
    """Whether no schedule is sooner when each stretch of work takes its mean time."""
    bound: float | None = None
    together: Duration | None = None
    """The periods if all assist the best lead."""
    alone: Duration | None = None
    """The periods if everyone works alone."""
    schedule: tuple[Stint, ...] = ()
    chance_by_day: tuple[tuple[float, float], ...] = ()
    flaw: float | None = None
    risks: tuple[Risk, ...] = ()
    resources: dict[int, int]
    """How many artifacts have each Resource Cost."""
    upkeep: tuple[Upkeep, ...] = ()
    helps: tuple[Help, ...] = ()
    helps_exact: bool | None = None
    complete: bool | None = None
    """False if the time limit came before `alone` was worked out, or before every help was tried."""
    tree: ArtifactTree
    calendar: Calendar
    house_rules: dict[str, object]
