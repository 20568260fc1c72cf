"""The figures of the text, as a GM may change them, and the house rules."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from craftwise.dice.rules import CountingRules
from craftwise.model import Name, Typed, any_case

MAX_RATING = 5
MAX_COMPONENTS = 50
MAX_SUCCESSES = 100_000

TierName = Literal["mortal", "terrestrial", "celestial", "incarna"]
TIERS: tuple[TierName, ...] = get_args(TierName)


class Rating(Typed):
    minimum: int = Field(ge=0, le=30, description="The least Lore, Occult and Craft of the lead.")
    repair: int = Field(ge=0, le=30, description="Repair Difficulty.")
    difficulty: int = Field(ge=0, le=30, description="Craft Difficulty.")
    successes: int = Field(ge=1, le=MAX_SUCCESSES, description="Required Successes.")
    resources: int = Field(ge=0, le=10, description="Resource Cost, in dots.")
    components: int = Field(ge=0, le=MAX_COMPONENTS, description="Exotic Components.")


class Workshop(Typed):
    dice: int = Field(ge=-20, le=20, description="Dice added to a creation roll.")
    repair: int = Field(ge=-20, le=20, description="Added to the difficulty of repairing magitech.")
    to_build: str = Field(default="", max_length=200, description="What it takes to set one up.")
    resources_a_month: int = Field(default=0, ge=0, le=10, description="Upkeep, in Resources dots.")
    components_a_year: int = Field(default=0, ge=0, le=100, description="Upkeep, in exotic components.")
    charms: tuple[Name, ...] = Field(default=(), description="What stands in for it, with no upkeep.")


class Tier(Typed):
    per: int = Field(ge=1, le=1000, description="How many assistants it takes to add the successes.")
    successes: int = Field(ge=0, le=20, description="The automatic successes that they add.")


class Kind(Typed):
    tier: Annotated[TierName, any_case("tier", TIERS)] = Field(description="Their tier as an assistant.")
    attuned: tuple[Name, ...] = Field(default=(), description="The materials they are naturally attuned to.")
    human: bool = Field(default=False, description="A mortal or an Exalt, who halves the soulsteel penalty.")


class Tables(Typed):
    theory_percent: int = Field(ge=0, le=100, description="The share of the work that needs no workshop.")
    design_percent: int = Field(ge=0, le=99, description="The share of the work that comes before building.")
    successes_per_reveal: int = Field(ge=1, description="Design successes for each component revealed.")
    study_dice: int = Field(ge=0, le=20, description="The bonus from studying a copy.")
    dissection_factor: int = Field(ge=1, le=5, description="Dissection multiplies the bonus rolls by this.")
    repeat_discount: int = Field(ge=0, description="Successes off the total of a repeat.")
    assistant_minimum: int = Field(
        ge=0, le=30, description="The least Lore, Occult and Craft of an assistant."
    )
    material_penalty: int = Field(
        ge=0, le=20, description="Dice lost in building with an unattuned material."
    )
    materials: tuple[Name, ...] = Field(description="The magical materials.")
    halved_materials: tuple[Name, ...] = Field(description="Those whose penalty mortals and Exalts halve.")
    season_days: int = Field(ge=0, le=100_000, description="How long a repeat may wait.")
    month_days: int = Field(ge=1, description="The length of a month, for upkeep.")
    year_days: int = Field(ge=1, description="The length of a year, for upkeep.")
    ratings: dict[int, Rating] = Field(description="The requirements, by dots.")
    workshops: dict[Name, Workshop] = Field(description="The workshops, by name.")
    tiers: dict[TierName, Tier] = Field(description="What assistants add, by tier.")
    kinds: dict[Name, Kind] = Field(description="The kinds of artificer, by name.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if sorted(self.ratings) != list(range(1, MAX_RATING + 1)):
            raise ValueError(f"ratings run from 1 to {MAX_RATING}")
        if self.theory_percent > self.design_percent:
            raise ValueError("theory is part of design, so theory_percent cannot be above design_percent")
        return self


class ArtifactRules(CountingRules):
    periods_per_day: int = Field(
        default=1, ge=1, le=3, description="Eight-hour periods of artifact work a day."
    )
    own_design_is_plans: bool = Field(
        default=False, description="Whoever has made an artifact has complete plans for their later copies."
    )
