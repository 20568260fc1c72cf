"""A way of play, with its chance."""

from collections.abc import Sequence
from dataclasses import dataclass

from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.expectimax import Expectimax
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.moves import Action


@dataclass(frozen=True)
class Policy:
    """With no `search`, it rolls for the goals, then if need be for `helpers`, and follows a sure plan."""

    quest: Quest
    chance: float
    error: float = 0
    estimated: bool = False
    boxes: Boxes | None = None
    helpers: Sequence[str] = ()
    search: Expectimax | None = None
    seeds: Sequence[Action] = ()
    """The moves of the plans that were met on the way."""

    @property
    def at_least(self) -> float:
        return max(self.chance - self.error, self.boxes.won_share if self.boxes else 0)
