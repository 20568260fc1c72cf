"""What `wod plan` answers."""

from craftwise.dice.duration import Duration
from craftwise.model import Frozen
from craftwise.wod.limits import Limit


class StageOdds(Frozen):
    """`days` and `botch` are None where the stage is not allowed."""

    attribute: str
    dice: int
    sum: str
    difficulty: int
    successes: int
    botch: float | None
    days: Duration | None
    spend_willpower_at: dict[int, tuple[int, ...]]
    """By the points left, the successes held at which best play spends one."""


class BeforeARoll(Frozen):
    """Before a roll at `difficulty`, holding `successes`: what to do, and the odds from there."""

    difficulty: int
    successes: int
    go_on: bool
    chance: float
    destroyed: float


class SingleUpgrade(Frozen):
    """One upgrade from the item's chart, as a goal by itself."""

    upgrade: str
    successes: int
    chance: float
    destroyed: float


class UpgradeOdds(Frozen):
    """The odds are None where there is no goal, or upgrading is not allowed."""

    allowed: bool
    limits: tuple[Limit, ...]
    goal: tuple[str, ...]
    successes: int
    held: int
    dice: int
    sum: str
    difficulties: tuple[int, ...]
    chance: float | None = None
    destroyed: float | None = None
    days: Duration | None = None
    """Until the artisan stops, among the attempts that the item survives."""
    advice: tuple[BeforeARoll, ...] = ()
    options: tuple[SingleUpgrade, ...] = ()


class Plan(Frozen):
    """`allowed` is about making the item or, where it exists already, about upgrading it."""

    item: str
    complexity: int
    complexity_name: str
    rarity: int
    rarity_working: str
    allowed: bool
    limits: tuple[Limit, ...]
    smallest_change: str | None
    """The fewest dots of Crafts and workshop that meet every such limit, the upgrade's too."""
    blueprint: StageOdds | None
    understanding: StageOdds | None
    crafting: StageOdds | None
    days: Duration | None
    """All the stages together, without upgrading."""
    by_day: tuple[tuple[int, float], ...]
    upgrade: UpgradeOdds | None
    notes: tuple[str, ...]
    house_rules: dict[str, object]
