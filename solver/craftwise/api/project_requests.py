"""What the tracker's actions are asked."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from craftwise.api.requests import Action, Faces, Files, Words
from craftwise.api.setups import Under
from craftwise.campaign.seen import Seen
from craftwise.campaign.sitting import Counted, Dice, Terms
from craftwise.dice.pools import MAX_POOL, MAX_SUCCESSES
from craftwise.errors import BadInput
from craftwise.files.projects import GivenProject
from craftwise.model import Name


class StartProject(Action, Under):
    game: str | None
    """With None, the file's keys or the sample's name tell it."""
    project: GivenProject
    name: Name | None = None
    crafter: str | None = None
    """Whose bag gets what is made. With None it is the party's, or the only crafter's."""
    from_bags: bool = False
    """Take whatever components the bags hold, and count them as owned."""


class OnProject(Action):
    seen: Seen | None = None
    """Where the journal stood when the player looked. If the project has changed since, nothing is done."""
    by: str | None = None
    """The crafter who asks for it, to be named in the journal."""


class EditProject(OnProject):
    name: str | None
    project: GivenProject
    from_bags: bool = False
    columns: Words = ()
    catalogue: Files = ()
    """In place of the one that the project keeps."""


class TakeTurn(OnProject):
    name: str | None = None
    faces: Faces | None = None
    turn: str | None = None
    """With None, the advised one or, with dice in hand, the first roll that is not out of turn."""
    successes: Annotated[int, Field(ge=0, le=MAX_SUCCESSES)] | None = None
    """What the dice came to, in place of `faces`. Automatic and additional successes are added to it."""
    botch: bool = False
    ones: Annotated[int, Field(ge=0, le=MAX_SUCCESSES)] | None = None
    extra: Annotated[int, Field(ge=-MAX_POOL, le=MAX_POOL)] | None = None
    """Dice more or fewer, for this roll."""
    difficulty: Annotated[int, Field(ge=0, le=MAX_SUCCESSES)] | None = None
    intervals: Annotated[int, Field(ge=1)] | None = None
    from_bags: bool = False
    """The component that this turn finds comes out of the bags."""

    @model_validator(mode="after")
    def _one_kind_of_dice(self) -> Self:
        if self.faces is not None and (self.successes is not None or self.botch or self.ones is not None):
            raise BadInput("give the dice, or what they came to, but not both", "successes")
        if self.ones is not None and self.successes is None and not self.botch:
            raise BadInput("give the successes too, even if there were none", "successes")
        return self

    @property
    def dice(self) -> Dice:
        if self.successes is None and not self.botch:
            return self.faces
        return Counted(self.successes or 0, self.botch, self.ones)

    @property
    def terms(self) -> Terms:
        return Terms(self.intervals, self.extra, self.difficulty)


class Downtime(OnProject):
    name: str | None = None
    length: Annotated[float, Field(gt=0)] | None = None
    """In the project's units of time. With None, to its end."""
    supplied: bool = False
    """Whatever the table must settle, such as finding a component, is settled as advised."""


class DropProject(OnProject):
    name: str


class ClearDice(OnProject):
    name: str | None = None
