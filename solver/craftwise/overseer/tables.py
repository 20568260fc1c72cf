"""The game's figures, which a GM may override, and its house rules."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from craftwise.house_rules import HouseRules
from craftwise.model import Name, Typed, any_case
from craftwise.overseer.prices import ItemPrice

MakeableRank = Literal["Unranked", "D", "C", "B", "A"]
MAKEABLE: tuple[MakeableRank, ...] = get_args(MakeableRank)


class RankRow(Typed):
    value: int = Field(ge=1, le=20, description="What the Rank counts as in formulas.")
    intelligence: int = Field(ge=0, description="The least Intelligence.")
    skill: int = Field(ge=0, description="The least Science or Occult.")
    specialties: int = Field(ge=0, description="The least number of key specialties of that skill.")
    refining_days: int = Field(ge=2, le=1000, description="How long an elixir or treasure takes.")
    tools: ItemPrice | None = Field(None, description="The price of the tools, unless they are free.")


class Tables(Typed):
    ranks: dict[Annotated[MakeableRank, any_case("Rank", MAKEABLE)], RankRow]
    double_rank: float = Field(ge=0, le=1, description="What a double Rank adds in formulas.")
    points_per_dc: int = Field(ge=1, le=1000, description="Divides Rank × points, for blueprints and making.")
    reading_dc_per_rank: int = Field(ge=1, le=100, description="Times the Rank, the least reading DC.")
    materials_divisor: int = Field(ge=1, description="Divides an item's points, for its materials.")
    resolve_dc: int = Field(ge=1, le=20, description="The DC of the first Resolve roll after a rest.")
    rest_hours: int = Field(ge=1, le=24, description="The length of a rest.")
    specialty_dice: int = Field(ge=0, le=10, description="The dice that a specialty adds.")
    first_attribute_step: int = Field(ge=1, description="The attribute that first adds a success.")
    attribute_step: int = Field(ge=1, description="The further dots that add each further success.")
    skill_steps: tuple[int, ...] = Field(max_length=30, description="The skills that each add a success.")
    tool_craft: Name = Field(description="The craft that makes tools.")
    elixir_craft: Name = Field(description="The craft that marks an item as an elixir.")
    treasure_craft: Name = Field(description="The craft that marks an item as a magic treasure.")
    technological_specialties: tuple[Name, ...] = Field(description="Needed for all technological items.")
    refining_specialties: tuple[Name, ...] = Field(description="Needed for all elixirs and treasures.")
    other_names: dict[Name, Name] = Field(description="Other names of specialties.")
    blast_damage: int = Field(ge=0, description="The damage of any exploding furnace.")
    blast_damage_per_rank: int = Field(ge=0, description="The further damage for each of its Ranks.")
    blast_metres_per_rank: int = Field(ge=0, description="The radius for each of its Ranks.")

    @property
    def batch_points(self) -> int:
        """The points of Unranked items that share one day's making: those that come to DC 1."""
        return self.points_per_dc // self.ranks["Unranked"].value

    def additional(self, attribute: int, skill: int = 0) -> int:
        """The successes added to a roll that has at least one."""
        from_attribute = max(0, (attribute - self.first_attribute_step) // self.attribute_step + 1)
        return from_attribute + sum(skill >= step for step in self.skill_steps)


class Rules(HouseRules):
    ones_spoil_making: bool = Field(
        True, description="Making fails, losing the materials, once its 1s exceed the DC."
    )
    roll_on_tempering_day: bool = Field(
        False, description="Elixirs and treasures also roll on the last of an odd number of days."
    )
    furnace_check_on_any_failure: bool = Field(
        False, description="The furnace check follows any failed refining, not only a failure by 1s."
    )
