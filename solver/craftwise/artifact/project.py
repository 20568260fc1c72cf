"""An artifact project as its file states it: what to make, of what, and who is there to work."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from craftwise import names
from craftwise.artifact.tables import MAX_COMPONENTS, MAX_RATING, MAX_SUCCESSES, TIERS, TierName
from craftwise.errors import BadInput, about
from craftwise.game import once_each
from craftwise.model import Name, Typed, any_case, one_or_more
from craftwise.trees.graph import parts_first

MAX_CREW = 16
MAX_ENTRIES = 6_000
MAX_COPIES = 1_000
MAX_DEPTH = 40
MAX_TRAIT = 20


def _plans(value: object) -> object:
    if isinstance(value, str):
        word = names.key(value)
        value = int(word) if word.isdecimal() else {"none": 0}.get(word, word)
    if value == "complete" or (type(value) in (int, float) and value in range(MAX_SUCCESSES + 1)):
        return value
    raise ValueError('plans are "complete", or the number of successes that partial plans add')


Names = Annotated[tuple[Name, ...], one_or_more, Field(max_length=MAX_COMPONENTS)]
Trait = Annotated[int, Field(ge=0, le=MAX_TRAIT)]
Unnamed = Annotated[Literal["craft", "find"], any_case("choice", ("craft", "find"))]
Study = Annotated[Literal["careful", "dissection"], any_case("study", ("careful", "dissection"))]


class Specialties(Typed):
    craft: int = Field(default=0, ge=0, le=10, description="Dots in a Craft specialty that applies.")
    lore: int = Field(default=0, ge=0, le=10, description="Dots in a Lore specialty that applies.")
    occult: int = Field(default=0, ge=0, le=10, description="Dots in an Occult specialty that applies.")


class Assistants(Typed):
    mortal: int = Field(default=0, ge=0, le=10_000, description="Mortals and ghosts.")
    terrestrial: int = Field(
        default=0,
        ge=0,
        le=2_000,
        description="Dragon-Blooded, lesser gods and demons, elementals, common Fae.",
    )
    celestial: int = Field(
        default=0, ge=0, le=500, description="Celestial Exalts and gods, Second Circle demons, Fae nobles."
    )
    incarna: int = Field(default=0, ge=0, le=100, description="Incarnae and Third Circle demons.")
    attuned: Names = Field(default=(), description="Materials that one of them is naturally attuned to.")

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.attuned and not any(getattr(self, tier) for tier in TIERS):
            raise BadInput("there are no assistants to be attuned", "attuned")
        return self


class Artificer(Typed):
    name: Name = Field(description="Who they are.")
    kind: Name = Field(description="Solar, Lunar, Mortal, God... For another kind, give its tier.")
    intelligence: Trait = Field(description="Intelligence.")
    craft: Trait = Field(description="Craft, or the trait that Esoteric Crafting uses.")
    lore: Trait = Field(description="Lore.")
    occult: Trait = Field(description="Occult.")
    workshop: Name = Field(
        default="Master",
        description="Rudimentary, Basic, Master, Flawless, Ideal, or a Charm that replaces one.",
    )
    assistants: Assistants = Field(default_factory=Assistants, description="Hired help, for when they lead.")
    specialties: Specialties = Field(default_factory=Specialties, description="Specialties that apply.")
    crafts: dict[Name, Trait] = Field(
        default_factory=dict, max_length=50, description="Their dots in each Craft that differs from `craft`."
    )
    excellency: int = Field(default=0, ge=0, le=60, description="Dice from Excellencies, on every period.")
    equipment: int = Field(default=0, ge=0, le=40, description="Dice from equipment and hearthstones.")
    tier: Annotated[TierName, any_case("tier", TIERS)] | None = Field(
        default=None, description="Their tier as an assistant, where their kind does not give it."
    )
    attuned: Names | None = Field(default=None, description="Their materials, where their kind does not say.")
    exalt: bool = Field(default=False, description="For a kind that the tables lack: whether it is an Exalt.")
    last_made: Name | None = Field(
        default=None, description="The artifact they last made, with none begun since."
    )
    days_since: int = Field(default=0, ge=0, le=1_000_000, description="Days since they finished it.")


class Artifact(Typed):
    rating: int = Field(ge=1, le=MAX_RATING, description="Its dots.")
    material: Names = Field(default=(), description="The magical materials that it is made of, mixed or not.")
    trace: Names = Field(default=(), description="Materials used in minute amounts, which bring no penalty.")
    components: Names = Field(default=(), description="Its exotic components, as far as they have names.")
    reusable: Names = Field(default=(), description="Those of its components that it does not use up.")
    unnamed: Unnamed | None = Field(default=None, description="Craft or find its other components.")
    plans: Annotated[Literal["complete"] | int, BeforeValidator(_plans)] = Field(
        default=0, description='"complete", or the successes that partial plans add.'
    )
    revealed: int = Field(
        default=0, ge=0, le=MAX_COMPONENTS, description="Components that partial plans or luck have revealed."
    )
    done: int = Field(
        default=0, ge=0, le=MAX_SUCCESSES, description="Successes already rolled on the first copy."
    )
    study: Study | None = Field(default=None, description="How an existing copy is studied before the first.")
    studied_rating: int | None = Field(
        default=None, ge=1, le=MAX_RATING, description="The dots of the studied artifact, if they differ."
    )
    study_rolls: int | None = Field(
        default=None, ge=0, le=200, description="The bonus rolls that are left, if the study has been rolled."
    )
    craft: Name | None = Field(
        default=None, description="The Craft that it takes, if the crew's dots differ."
    )
    magitech: bool = Field(
        default=False, description="Its unnamed components are crafted, and a workshop changes its repair."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        for name in self.reusable:
            with about("reusable"):
                names.choose("component", name, self.components)
        if not self.study and (self.studied_rating or self.study_rolls is not None):
            raise BadInput('say whether the study is "careful" or a "dissection"', "study")
        return self


class Project(Typed):
    make: dict[Name, Annotated[int, Field(ge=1, le=MAX_COPIES)]] = Field(
        min_length=1, description="How many to make of each artifact."
    )
    own: dict[Name, Annotated[int, Field(ge=0, le=1_000_000)]] = Field(
        default_factory=dict, description="The components in hand."
    )
    unnamed: Unnamed | None = Field(
        default=None, description="Craft or find the components not listed. Blank: only magitech crafts them."
    )
    crew: tuple[Artificer, ...] = Field(
        default=(), max_length=MAX_CREW, description="Who can lead or assist."
    )
    artifacts: dict[Name, Artifact] = Field(
        max_length=MAX_ENTRIES, description="What can be crafted. A component with no entry here is found."
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        once_each({("artifacts", name): name for name in self.artifacts})
        once_each({("crew", place, "name"): each.name for place, each in enumerate(self.crew)})
        spelling = {names.key(name): name for name in self.artifacts}
        mentions: dict[tuple[str | int, ...], str | None] = {("make", name): name for name in self.make}
        mentions |= {("crew", place, "last_made"): each.last_made for place, each in enumerate(self.crew)}
        for path, mention in mentions.items():
            if mention and names.key(mention) not in spelling:
                with about(*path):
                    names.choose("artifact", mention, self.artifacts)
        crafted = {
            name: [spelling[key] for key in map(names.key, artifact.components) if key in spelling]
            for name, artifact in self.artifacts.items()
        }
        depth: dict[str, int] = {}
        with about("artifacts"):
            in_order = parts_first(crafted)
        for name in in_order:
            depth[name] = 1 + max((depth[part] for part in crafted[name]), default=0)
            if depth[name] > MAX_DEPTH:
                raise BadInput(f"a tree can be at most {MAX_DEPTH} artifacts deep", "artifacts", name)
            for part in crafted[name]:
                _check_component(name, self.artifacts[name].rating, part, self.artifacts[part].rating)
        return self


def _check_component(whole: str, rating: int, part: str, part_rating: int) -> None:
    if rating == 1:
        cause = f'a 1-dot artifact has no crafted components, but "{part}" is listed as an artifact'
        raise BadInput(cause, "artifacts", whole, "components")
    if part_rating < rating - 1:
        cause = f'a crafted component of the {rating}-dot "{whole}" needs at least {rating - 1} dots'
        raise BadInput(f'{cause}, and "{part}" has {part_rating}', "artifacts", part, "rating")
