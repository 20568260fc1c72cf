"""What a player writes down: the artisan, the item, and how it is to be made or upgraded."""

from typing import Annotated, Literal, Self, get_args

from pydantic import Field, model_validator

from craftwise.errors import BadInput
from craftwise.game import Setup
from craftwise.model import Name, Typed, any_case
from craftwise.report import listed
from craftwise.wod.tables import Complexity, DamageType, Kind, Rules, Tables, UpgradeName

MAX_DOTS = 12
MAX_FIGURE = 10_000
MAX_WILLPOWER = 10
MAX_GOAL = 20

_Dots = Annotated[int, Field(ge=0, le=MAX_DOTS)]
_Figure = Annotated[int, Field(ge=0, le=MAX_FIGURE)]
_Points = Annotated[int, Field(ge=0, le=MAX_WILLPOWER)]
_Source = Literal["drawn", "bought", "understood", "memory"]
_Maker = Literal["artisan", "another"]

# For each kind: the figures that its formula needs, and those that it may also have.
_FIGURES = {
    "melee": (("difficulty", "damage", "damage_type"), ()),
    "ranged": (("damage", "fire_rate", "clip", "difficulty"), ("damage_type",)),
    "armor": (("soak", "coverage"), ("dexterity_penalty",)),
}


def _in_words(keys: list[str], joint: str = "and") -> str:
    return listed([key.replace("_", " ") for key in keys], joint)


class Artisan(Typed):
    intelligence: _Dots = Field(description="For drawing blueprints.")
    dexterity: _Dots = Field(description="For crafting.")
    perception: _Dots = Field(description="For understanding and upgrading.")
    crafts: _Dots = Field(description="Without the workshop.")
    workshop: _Dots = Field(default=0, description="The level of a fitting workshop, or 0 for none.")
    specialty: bool = Field(default=False, description="A specialty applies, so a 10 is two successes.")

    @property
    def crafts_in_workshop(self) -> int:
        return self.crafts + self.workshop


class Item(Typed):
    name: Name = Field(default="Item", description="What is being made.")
    kind: Kind = Field(
        default="other", description="Sets the Rarity formula and the upgrades. A bow is ranged."
    )
    complexity: Complexity = Field(description="0 Mundane, 1 Refined, 2 Moving Parts, 3 Technological.")
    rarity: _Figure | None = Field(default=None, description="Given here, it replaces the formula.")
    difficulty: Annotated[int, Field(ge=1, le=20)] | None = Field(
        default=None, description="Weapons: the difficulty to attack with it."
    )
    damage: Annotated[int, Field(ge=-MAX_FIGURE, le=MAX_FIGURE)] | None = Field(
        default=None, description="Weapons: dice of damage, not counting Strength."
    )
    damage_type: DamageType | None = Field(default=None, description="Melee weapons.")
    fire_rate: _Figure | None = Field(default=None, description="Ranged weapons.")
    clip: _Figure | None = Field(default=None, description="Ranged weapons: the shots that it holds.")
    soak: _Figure | None = Field(default=None, description="Armor: its Soak Rating.")
    coverage: Annotated[int, Field(ge=0, le=4)] | None = Field(
        default=None, description="Armor: how many of head, torso, arms and legs it covers."
    )
    dexterity_penalty: _Figure | None = Field(default=None, description="Armor: the dice that it takes away.")
    effects: int = Field(
        default=0, ge=-MAX_FIGURE, le=MAX_FIGURE, description="Its good effects less its bad ones."
    )

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if self.kind == "other":
            if self.rarity is None:
                raise BadInput(
                    "give a rarity, or a kind that has a formula: melee, ranged or armor", "rarity"
                )
            return self
        needed, allowed = _FIGURES[self.kind]
        figures = dict.fromkeys(name for own, more in _FIGURES.values() for name in own + more)
        given = [name for name in figures if getattr(self, name) is not None]
        if stray := [name for name in given if name not in needed + allowed]:
            raise BadInput(f'an item of kind "{self.kind}" has no {_in_words(stray, "or")}', stray[0])
        if self.rarity is None and (missing := [name for name in needed if name not in given]):
            raise BadInput(
                f"the {self.kind} formula needs {_in_words(missing)}; or give a rarity", missing[0]
            )
        return self


class Blueprint(Typed):
    source: Annotated[_Source, any_case("source", get_args(_Source))] = Field(
        default="drawn",
        description="drawn: the artisan draws it first. bought: it must be understood first. "
        "understood: it is at hand, and already known. memory: it is known, but not at hand.",
    )


class Willpower(Typed):
    """The points that the artisan will spend on each stage, at most one to a roll."""

    blueprint: _Points = Field(default=0, description="Points to spend on drawing the blueprint.")
    understanding: _Points = Field(default=0, description="Points to spend on understanding.")
    crafting: _Points = Field(default=0, description="Points to spend on crafting.")


class Upgrade(Typed):
    goal: tuple[UpgradeName, ...] = Field(
        default=(), max_length=MAX_GOAL, description="The upgrades wanted. Repeat one to buy it twice."
    )
    made_by: Annotated[_Maker, any_case("maker", get_args(_Maker))] | None = Field(
        default=None, description="Who made the item, if it exists already. Leave it out to make it first."
    )
    understood: bool = Field(default=False, description="The artisan already understands another's item.")
    next_difficulty: Annotated[int, Field(ge=2, le=40)] | None = Field(
        default=None, description="A part-upgraded item: the difficulty of its next roll."
    )
    successes: _Figure = Field(default=0, description="A part-upgraded item: successes not yet spent.")

    @model_validator(mode="after")
    def _has_a_past_only_if_made(self) -> Self:
        if self.made_by is None and (self.next_difficulty or self.successes or self.understood):
            raise BadInput('say who made an item that exists already: "artisan" or "another"', "made_by")
        if self.successes and self.next_difficulty is None:
            raise BadInput(
                "an item that holds successes has been rolled for, so give this", "next_difficulty"
            )
        return self


class Project(Typed):
    artisan: Artisan = Field(description="Who does the work.")
    item: Item = Field(description="The item, as it is before any upgrade in the goal.")
    blueprint: Blueprint = Field(default_factory=Blueprint, description="Where the blueprint comes from.")
    willpower: Willpower = Field(default_factory=Willpower, description="Willpower to spend, by stage.")
    upgrade: Upgrade | None = Field(default=None, description="Leave it out to make the item and no more.")

    @property
    def item_exists(self) -> bool:
        return self.upgrade is not None and self.upgrade.made_by is not None


WodSetup = Setup[Project, Tables, Rules]
