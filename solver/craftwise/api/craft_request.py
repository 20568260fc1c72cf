"""What is asked of a craft, and what it answers."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Annotated, Any, Self

from pydantic import AfterValidator, model_validator

from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.moves import Step
from craftwise.alchemy.portents import category_named
from craftwise.alchemy.solve import SolveAnswer
from craftwise.api.acting import pieces_named
from craftwise.api.portents import DiceToReroll, RollPortent
from craftwise.api.requests import Pieces, PortentDice, Question, Settings
from craftwise.campaign.answers import Done, Entry
from craftwise.campaign.party import Party
from craftwise.errors import BadInput


class MakeItem(RollPortent, Question):
    formula: str
    """With a count, as in "Torch x3", it is crafted until there are that many more, or a craft fails."""
    dice: PortentDice | None = None
    """The table's. With none: the saved portent, or else a fresh roll."""
    reroll: DiceToReroll | None = None
    """Of the saved portent, under a full moon, before the craft."""
    category: Annotated[str, AfterValidator(category_named)] | None = None
    exactly: Pieces | None = None
    """These pieces, and no others."""
    protect: Pieces = ()
    house_rules: Settings | None = None
    portent: int | None = None
    """The id of the saved portent that the player saw."""
    confirm: Callable[[SolveAnswer], Any] | None = None
    """Asked before anything is spent."""
    choose: Callable[[SolveAnswer], DiceToReroll | None] | None = None
    """Picks a full moon's rerolls. Without it Craftwise plays its own dice, and leaves the table's alone."""

    @property
    def speaks_of_dice(self) -> bool:
        return any((self.dice, self.reroll, self.incense, self.full_moon, self.category, self.portent))

    def protected(self, party: Party) -> Counter[str]:
        return pieces_named(party, self.protect, "protect", unstated=MAX_COUNT)

    def insisted_on(self, party: Party) -> Counter[str] | None:
        return None if self.exactly is None else pieces_named(party, self.exactly, "exactly")

    @model_validator(mode="after")
    def _one_source_of_dice(self) -> Self:
        if self.reroll and self.dice:
            raise BadInput("a reroll changes the portent that is saved", "dice", tip="leave out --roll")
        return self


class Followed(SolveAnswer):
    """A recipe's `step`, with all the `steps` that it takes to make as many as were asked for."""

    steps: tuple[Step, ...]


class Crafted(Done):
    made: bool
    """Whether all that was asked for was made."""
    count: int
    """How many pieces were."""
    formula: str
    dice: tuple[int, ...] = ()
    """Those of the last try, which `solution` is about too. A recipe has none."""
    rolls: tuple[Entry, ...] = ()
    """The rolls and rerolls that this call put in the journal."""
    crafts: tuple[Entry, ...]
    solution: SolveAnswer
