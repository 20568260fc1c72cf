"""The game's numbers, which a GM may change, and its house rules."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from craftwise import names
from craftwise.dice.rules import BotchRules
from craftwise.model import Name, Typed, any_case

MAX_COMPLEXITY = 20
HIGHEST_FACE = 10

_Kind = Literal["melee", "ranged", "armor", "other"]
_DamageType = Literal["bashing", "lethal", "aggravated"]
_Upgrade = Literal["damage", "difficulty", "range", "fire_rate", "soak", "dexterity_penalty"]


def _as_key(typed: object) -> object:
    return names.tidy(typed).replace(" ", "_").replace("-", "_") if isinstance(typed, str) else typed


Kind = Annotated[_Kind, any_case("kind", get_args(_Kind))]
DamageType = Annotated[_DamageType, any_case("damage type", get_args(_DamageType))]
UpgradeName = Annotated[_Upgrade, any_case("upgrade", get_args(_Upgrade)), BeforeValidator(_as_key)]
Complexity = Annotated[int, Field(ge=0, le=MAX_COMPLEXITY)]
_Difficulty = Annotated[int, Field(ge=2, le=HIGHEST_FACE)]
_Dots = Annotated[int, Field(ge=0, le=10)]
_Factor = Annotated[int, Field(ge=1, le=20)]


class Difficulties(Typed):
    blueprint: _Difficulty
    understanding: _Difficulty
    crafting: _Difficulty
    from_memory: _Dots
    upgrade: _Difficulty
    upgrade_step: int = Field(ge=1, le=10)


class LimitNumbers(Typed):
    levels_per_crafts: int = Field(ge=1, le=10)
    crafts_over_complexity: _Dots
    complexity_without_workshop: _Dots
    complexity_from_memory: _Dots
    upgrade_crafts: _Dots
    upgrade_crafts_over_complexity: _Dots
    upgrade_workshop_over_complexity: _Dots
    upgrade_least_difficulty: _Dots


class RarityNumbers(Typed):
    usual_difficulty: _Difficulty
    clip_per_level: int = Field(ge=1, le=1_000)
    armor_factor: _Factor
    damage_type: dict[DamageType, _Factor]


class Tables(Typed):
    complexity: dict[Complexity, Name]
    difficulty: Difficulties
    limits: LimitNumbers
    rarity: RarityNumbers
    upgrades: dict[Kind, dict[UpgradeName, _Factor]]
    items: dict[Name, dict[str, int | str]]
    """Items that can be asked for by name, with the keys of a project's item."""


class Rules(BotchRules):
    upgrade_stays_at_10: bool = Field(
        default=False, description="Upgrading may go on after the roll at difficulty 10, and stays at 10."
    )
