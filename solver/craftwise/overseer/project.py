"""What a player writes down: the character, the items, and what is wanted."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from craftwise import names
from craftwise.errors import BadInput
from craftwise.model import Name, Typed, any_case
from craftwise.overseer.prices import ItemPrice, MaterialsPrice, read_price
from craftwise.overseer.tables import MAKEABLE, MakeableRank

MAX_ATTRIBUTE = 40
MAX_SKILL = 20
MAX_COUNT = 10_000
MAX_ITEMS = 20_000
MAX_STRUCTURE = 10_000
MAX_HARDNESS = 1_000

Essence = Literal["technological", "magical", "anomalous", "natural"]
ToolEssence = Literal["technological", "magical"]
Blueprint = Literal["buy", "found", "read"]
V = TypeVar("V")


def _each_once(by_name: Mapping[str, V], key: Callable[[str], str] = names.key) -> Mapping[str, V]:
    seen: dict[str, str] = {}
    for name in by_name:
        if seen.setdefault(key(name), name) != name:
            raise BadInput(f'"{seen[key(name)]}" and "{name}" are one name, given twice', name)
    return by_name


def craft_key(craft: str | None) -> str:
    """What "Crafts - Elixir Crafting" and "elixir_crafting" have in common."""
    return re.sub(r"^crafts ", "", names.key(re.sub(r"[-–_:.]", " ", craft or "")))


def _rank(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return names.choose("Rank", re.sub(r"(?i)[ -]rank$", "", value.strip()), MAKEABLE)


def _in_d(value: Any) -> Any:
    """Ranks as letters, such as "CD", or as a number of D."""
    if not isinstance(value, str) or not any(map(str.isalpha, value)):
        return value
    if (price := read_price(value)).points:
        raise ValueError('give the Ranks alone, such as "CD"; the points have a budget of their own')
    return price.rank_cost


EachOnce = AfterValidator(lambda by_name: _each_once(by_name))
Counts = Annotated[dict[Name, Annotated[int, Field(ge=0, le=MAX_COUNT)]], EachOnce]
Skill = Annotated[int, Field(ge=0, le=MAX_SKILL)]
ToolRank = Annotated[MakeableRank, BeforeValidator(_rank)]
BlueprintField = Annotated[
    Blueprint,
    any_case("blueprint", get_args(Blueprint)),
    Field(description="Whether the blueprint is still to buy, is in hand (found), or is already read."),
]


class Specialties(Typed):
    science: tuple[Name, ...] = Field((), description="Key Science specialties.")
    occult: tuple[Name, ...] = Field((), description="Key Occult specialties.")


class Tools(Typed):
    technological: ToolRank = Field("D", description="The highest Rank that the technological tools make.")
    magical: ToolRank = Field("D", description="The highest Rank that the magical tools make.")


class Character(Typed):
    intelligence: int = Field(ge=0, le=MAX_ATTRIBUTE, description="Intelligence.")
    resolve: int = Field(ge=0, le=MAX_ATTRIBUTE, description="Resolve, which holds off fatigue in study.")
    science: Skill = Field(0, description="Science, for technological blueprints.")
    occult: Skill = Field(0, description="Occult, for magical blueprints.")
    magical_crafting: bool = Field(False, description="Has an ability that allows making magical items.")
    crafts: Annotated[dict[Name, Skill], AfterValidator(lambda crafts: _each_once(crafts, craft_key))] = (
        Field({}, description="Each craft and its dots. A listed craft includes its specialty.")
    )
    specialties: Specialties = Field(default_factory=Specialties, description="Key specialties.")
    tools: Tools = Field(default_factory=Tools, description="The tools in hand.")


class Item(Typed):
    price: ItemPrice | None = Field(None, description="The Overseer's price, such as DD+1200.")
    """Only an item that a catalogue prices may leave it out."""
    essence: Annotated[Essence, any_case("essence", get_args(Essence))] | None = Field(
        None, description="Unless given: magical for elixirs and treasures, else technological."
    )
    craft: Name | None = Field(None, description="The craft that makes it. With none it can only be bought.")
    specialties: tuple[Name, ...] = Field((), description="Specialties that its blueprint needs.")
    parts: Counts = Field({}, description="Other items that go into each copy, besides the materials.")
    materials: MaterialsPrice | None = Field(None, description="Replaces the usual third of the price.")
    special_materials: MaterialsPrice | None = Field(
        None, description="The price of materials that are listed separately, paid on top."
    )
    for_sale: bool = Field(True, description="Whether the Overseer sells it and its blueprint.")
    blueprint: BlueprintField = "buy"
    owned: int = Field(0, ge=0, le=MAX_COUNT, description="Copies in hand that may be used as parts.")
    structure: int | None = Field(None, ge=1, le=MAX_STRUCTURE, description="Full Structure, for repair.")
    hardness: int | None = Field(None, ge=0, le=MAX_HARDNESS, description="Hardness, for repair.")


class ToolSet(Typed):
    essence: Annotated[ToolEssence, any_case("essence", get_args(ToolEssence))] = Field(
        description="The essence that the set serves."
    )
    rank: ToolRank = Field(description="The highest Rank of item that it makes.")
    blueprint: BlueprintField = "buy"
    owned: bool = Field(False, description="In hand, besides the character's best set.")


class Budget(Typed):
    ranks: Annotated[float, BeforeValidator(_in_d), Field(ge=0, le=1e9)] | None = Field(
        None, description="The most Ranks to pay if no roll fails, as letters or as a number of D."
    )
    points: int | None = Field(None, ge=0, le=10**12, description="The most points to pay if no roll fails.")
    days: float | None = Field(None, ge=0, le=1e7, description="The most days to take on average.")


class Project(Typed):
    want: Counts = Field({}, description="How many more of each item to get.")
    repair: Counts = Field({}, description="The points of Structure to restore to each item.")
    d_worth: float | None = Field(
        None, ge=0, le=1e6, description="What a D is worth in points. Unless given, Ranks come first."
    )
    character: Character = Field(description="Who does the work.")
    items: Annotated[dict[Name, Item], EachOnce] = Field(
        {}, max_length=MAX_ITEMS, description="The items, by name."
    )
    tool_sets: tuple[ToolSet, ...] = Field(
        (), description="Sets of tools whose blueprint is found or read, and spare sets in hand."
    )
    budget: Budget = Field(default_factory=Budget, description="Optional limits on the plan.")
