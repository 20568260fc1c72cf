"""What people write: a five-stage project with its crew, the game's tables and its house rules."""

from typing import Annotated, Any, Literal, Self, get_args

from pydantic import BeforeValidator, Field, field_validator, model_validator

from craftwise import names
from craftwise.dice.rules import ExaltedRules
from craftwise.errors import about
from craftwise.game import once_each
from craftwise.model import Name, Typed, any_case, one_or_more

MAX_CREW = 50
MAX_DOTS = 30
MAX_DIFFICULTY = 50
MAX_SUCCESSES = 5_000
MAX_MINIMUM = 500
MAX_SPEED = 100
MAX_REQUIREMENTS = 100

BaseInterval = Literal["hours", "days", "weeks", "months", "seasons", "years"]
INTERVALS = ("minutes", *get_args(BaseInterval))


def _plural(interval: Any) -> Any:
    if not isinstance(interval, str):
        return interval
    plural = names.key(interval).removesuffix("s") + "s"
    if plural == "minutes":
        raise ValueError("a base interval is at least hours, as four of the stages run one magnitude shorter")
    return plural if plural in INTERVALS else interval


Interval = Annotated[BaseInterval, any_case("interval", get_args(BaseInterval)), BeforeValidator(_plural)]
Difficulty = Annotated[int, Field(ge=0, le=MAX_DIFFICULTY)]
Successes = Annotated[int, Field(ge=0, le=MAX_SUCCESSES)]
Minimum = Annotated[int, Field(ge=0, le=MAX_MINIMUM)]
Dots = Annotated[int, Field(ge=0, le=MAX_DOTS)]
Requirements = Annotated[tuple[Name, ...], Field(max_length=MAX_REQUIREMENTS), one_or_more]
People = Annotated[tuple[Name, ...], Field(max_length=MAX_CREW), one_or_more]


class Figures(Typed):
    """The figures of a progress roll. One that is left out is inherited."""

    difficulty: Difficulty | None = Field(default=None, description="Comes off the successes of each roll.")
    successes: Successes | None = Field(default=None, description="The progress that a stage needs.")
    minimum: Minimum | None = Field(default=None, description="The fewest rolls that a stage takes.")


class Item(Figures):
    name: Name | None = Field(default=None, description="What is being made.")
    preset: Name | None = Field(default=None, description="A preset that fills in whatever is left out.")
    interval: Interval | None = Field(default=None, description="The base interval, which is Production's.")
    requirements: Requirements | None = Field(
        default=None, description="Additional requirements, to be ticked off before Production."
    )
    have: Requirements = Field(default=(), description="The requirements that are already ticked off.")
    deadline: float | None = Field(
        default=None, gt=0, le=1e9, description="A number of days, for the chance of finishing within them."
    )


class Person(Typed):
    name: Name = Field(description="What the staff lists call this person.")
    intelligence: Dots = Field(description="Rolled for Insight and Design.")
    perception: Dots = Field(description="Rolled for Prototyping and Calibration.")
    dexterity: Dots = Field(description="Rolled for Production.")
    craft: Dots = Field(default=0, description="Dots in the relevant Craft.")
    ability: Dots = Field(default=0, description="Dots in the relevant Ability, which make an expert.")
    craft_specialty: Dots = Field(default=0, description="Specialty dice when leading a Craft roll.")
    ability_specialty: Dots = Field(default=0, description="Specialty dice when leading an Ability roll.")
    craftsman_needs_no_tools: float = Field(
        default=1, ge=1, le=MAX_SPEED, description="The Charm's speed factor; 1 without it."
    )

    @field_validator("craftsman_needs_no_tools", mode="before")
    @classmethod
    def _is_a_factor(cls, value: Any) -> Any:
        if value is True:
            raise ValueError("give the Charm's speed factor, such as 3")
        return value


class Staff(Typed):
    """The lead of each stage, then any helpers. The planner staffs a stage that is left out."""

    insight: People = Field(default=(), description="The lead of Insight, then any helpers.")
    design: People = Field(default=(), description="The lead of Design, then any helpers.")
    prototyping: People = Field(default=(), description="The lead of Prototyping, then any helpers.")
    production: People = Field(default=(), description="The lead of Production, then any helpers.")
    calibration: People = Field(default=(), description="The lead of Calibration, then any helpers.")


class OwnFigures(Typed):
    insight: Figures | None = Field(default=None, description="Where Insight differs from the project.")
    design: Figures | None = Field(default=None, description="Where Design differs from the project.")
    prototyping: Figures | None = Field(default=None, description="Where Prototyping differs.")
    production: Figures | None = Field(default=None, description="Where Production differs.")
    calibration: Figures | None = Field(default=None, description="Where Calibration differs.")


class Project(Typed):
    project: Item = Field(description="What is being made, and its progress roll.")
    crew: tuple[Person, ...] = Field(min_length=1, max_length=MAX_CREW, description="Who can work on it.")
    staff: Staff = Field(default_factory=Staff, description="Who works on each stage, if that is settled.")
    stages: OwnFigures = Field(default_factory=OwnFigures, description="A stage's own figures.")

    @model_validator(mode="after")
    def _people_are_known(self) -> Self:
        crew = [person.name for person in self.crew]
        once_each({("crew", place, "name"): name for place, name in enumerate(crew)})
        for stage, team in self.staff:
            once_each({("staff", stage, place): name for place, name in enumerate(team)})
            with about("staff", stage):
                for name in team:
                    names.choose("crew member", name, crew)
        return self


class Preset(Typed):
    difficulty: Difficulty
    successes: Successes
    interval: Interval
    minimum: Minimum = 1
    requirements: Requirements = ()


class Days(Typed):
    """The days in each of the longer intervals."""

    weeks: float = Field(ge=1, le=100)
    months: float = Field(ge=1, le=1_000)
    seasons: float = Field(ge=1, le=1_000)
    years: float = Field(ge=1, le=10_000)

    def days(self, interval: str) -> float:
        return float({"minutes": 1 / 1440, "hours": 1 / 24, "days": 1, **dict(self)}[interval])


class Tables(Typed):
    days: Days
    presets: dict[Name, Preset]


class Rules(ExaltedRules):
    progress_floor: bool = Field(default=True, description="A stage's progress never falls below 0.")
    helper_limit: bool = Field(
        default=True, description="A stage has at most as many helpers as its lead has dots in its skill."
    )
