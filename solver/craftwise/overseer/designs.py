"""Each item as one character finds it: what making it needs and costs, and what stands in the way."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from craftwise import names
from craftwise.dice.pools import Pool
from craftwise.errors import BadInput, about
from craftwise.game import Setup, sum_of
from craftwise.model import Frozen
from craftwise.overseer.prices import RANKS, Price, read_price
from craftwise.overseer.project import Essence, Item, Project, ToolEssence, craft_key
from craftwise.overseer.quote import REFINED, Kind, Quote, quote
from craftwise.overseer.tables import MAKEABLE, MakeableRank, Rules, Tables
from craftwise.overseer.why_not import why_not
from craftwise.report import listed
from craftwise.trees.graph import parts_first

MAX_DC = 2_000
MAX_DEPTH = 50

OverseerSetup: TypeAlias = Setup[Project, Tables, Rules]


@dataclass(frozen=True)
class Reader:
    """All that the time to read depends on, but for the DC."""

    pool: Pool
    resolve: Pool
    resolve_dc: int
    rest_hours: int

    def under(self, penalty: int) -> Pool:
        return self.pool.model_copy(update={"dice": max(0, self.pool.dice - penalty)})


class Sum(NamedTuple):
    """How a pool's dice add up, and its additional successes, in words."""

    dice: str
    additional: str


class Furnace(Frozen):
    tools: str | None
    """None for the free tools."""
    rank: int
    damage: int
    radius: int
    """In metres."""


@dataclass(frozen=True, eq=False)
class Design:
    """The DCs, pools and costs of making mean something only where `why_not` is empty."""

    name: str
    item: Item
    essence: Essence
    price: Price
    quote: Quote
    why_not: tuple[str, ...]
    parts: dict[str, int]
    materials: Price
    blueprint_price: Price
    """Nothing for one that is found or read."""
    reading_dc: int
    making_dc: int
    reader: Reader
    pool: Pool

    @property
    def craft(self) -> str:
        return craft_key(self.item.craft)

    @property
    def refined(self) -> bool:
        return self.quote.kind in REFINED

    @property
    def refining_days(self) -> int | None:
        return self.quote.refining_days if self.refined else None

    @property
    def most_rolls(self) -> int | None:
        return self.quote.refining_rolls if self.refined else None

    @property
    def unread(self) -> bool:
        return self.item.blueprint != "read"

    @property
    def repair_price(self) -> Price:
        """For each point of Structure."""
        return Price(0, -(-self.price.points // (self.item.structure or 1)))

    def repair_successes(self, structure: int) -> int:
        return max(1, self.item.hardness or 0) * structure


class Workshop:
    """A project's items and the game's sets of tools, by name. Designs are worked out when asked for."""

    def __init__(self, setup: OverseerSetup) -> None:
        self.project, self.tables, self.rules = setup.project, setup.tables, setup.house_rules
        self.tool_sets: dict[str, tuple[ToolEssence, MakeableRank]] = {}
        """Each set that has a price, from the least, with the essence and the highest Rank that it makes."""
        self.items = dict(self.project.items)
        self._spelling = {names.key(name): name for name in self.items}
        self._designs: dict[str, Design] = {}
        for name, item in self.items.items():
            if item.price is None:
                raise BadInput(
                    "this is missing", "items", name, "price", tip="give it here, or in a catalogue"
                )
        self._add_tools("technological")
        self._add_tools("magical")

    def _add_tools(self, essence: ToolEssence) -> None:
        for rank in MAKEABLE:
            if not (price := self.tables.ranks[rank].tools):
                continue
            name = f"{rank}-Rank {essence} tools"
            if names.key(name) in self._spelling:
                raise BadInput(
                    "this is one of the game's own items, so it belongs among the tool sets",
                    "items",
                    self._spelling[names.key(name)],
                )
            stated = [each for each in self.project.tool_sets if (each.essence, each.rank) == (essence, rank)]
            if len(stated) > 1:
                raise BadInput(f"the {name} are given twice", "tool_sets")
            best = getattr(self.project.character.tools, essence) == rank
            self.tool_sets[name] = essence, rank
            self.items[name] = Item(
                price=price,
                essence=essence,
                craft=self.tables.tool_craft,
                blueprint=stated[0].blueprint if stated else "buy",
                owned=int(best or any(each.owned for each in stated)),
            )

    def named(self, name: str, *path: str) -> str:
        with about(*path):
            return self._spelling.get(names.key(name)) or names.choose("item", name, self.project.items)

    def _counted(self, counts: dict[str, int], *path: str) -> dict[str, int]:
        spelt = {self.named(name, *path, name): count for name, count in counts.items()}
        return {name: count for name, count in sorted(spelt.items()) if count}

    @cached_property
    def want(self) -> dict[str, int]:
        return self._counted(self.project.want, "want")

    @cached_property
    def repairs(self) -> dict[str, int]:
        repairs = self._counted(self.project.repair, "repair")
        for name, lost in repairs.items():
            item = self.items[name]
            if item.structure is None or item.hardness is None:
                raise BadInput(
                    "an item that is repaired needs this",
                    "items",
                    name,
                    "hardness" if item.structure else "structure",
                )
            if lost > item.structure:
                raise BadInput(
                    f'"{name}" has {item.structure} Structure, so it cannot lack {lost}', "repair", name
                )
        return repairs

    @cached_property
    def parts(self) -> dict[str, dict[str, int]]:
        return {name: self._counted(item.parts, "items", name, "parts") for name, item in self.items.items()}

    @cached_property
    def heights(self) -> dict[str, int]:
        """How many levels of parts lie below each item."""
        heights: dict[str, int] = {}
        parts = self.parts
        with about("items"):
            in_order = parts_first(parts)
        for name in in_order:
            heights[name] = max((heights[part] + 1 for part in self.parts[name]), default=0)
            if heights[name] > MAX_DEPTH:
                raise BadInput(f"parts can go at most {MAX_DEPTH} levels deep", "items", name, "parts")
        return heights

    def __getitem__(self, name: str) -> Design:
        if name not in self._designs:
            self._designs[name] = self._design(name, self.items[name])
        return self._designs[name]

    def _pool(self, skill: int) -> Pool:
        intelligence = self.project.character.intelligence
        return Pool(
            game="overseer",
            dice=intelligence + skill + self.tables.specialty_dice,
            additional=self.tables.additional(intelligence, skill),
        )

    def _craft_dots(self, craft: str) -> int:
        return sum(dots for each, dots in self.project.character.crafts.items() if craft_key(each) == craft)

    def _sum(self, skill: str, dots: int, penalty: int = 0) -> Sum:
        attribute = "Intelligence", self.project.character.intelligence
        dice = sum_of(
            attribute, (skill, dots), ("specialty", self.tables.specialty_dice), ("penalty", -penalty)
        )
        return Sum(dice, self._additional(attribute, (skill, dots)))

    def _additional(self, attribute: tuple[str, int], skill: tuple[str, int] = ("", 0)) -> str:
        earned = {attribute: self.tables.additional(attribute[1]), skill: self.tables.additional(0, skill[1])}
        terms = [f"{count} for {name} {dots}" for (name, dots), count in earned.items() if count]
        return f"a roll with any success gains {listed(terms)}" if terms else ""

    def reading_sum(self, design: Design, penalty: int = 0) -> Sum:
        skill = "Science" if design.quote.kind == "technological" else "Occult"
        return self._sum(skill, getattr(self.project.character, skill.lower()), penalty)

    def making_sum(self, design: Design) -> Sum:
        return self._sum("Crafts", self._craft_dots(design.craft))

    def resolve_sum(self) -> Sum:
        resolve = "Resolve", self.project.character.resolve
        return Sum(sum_of(resolve), self._additional(resolve))

    def _design(self, name: str, item: Item) -> Design:
        tables, character = self.tables, self.project.character
        craft = craft_key(item.craft)
        refined: dict[str, Kind] = {
            craft_key(tables.elixir_craft): "elixir",
            craft_key(tables.treasure_craft): "treasure",
        }
        essence = item.essence or ("magical" if craft in refined else "technological")
        if craft in refined and essence == "technological":
            raise BadInput(
                f"what is made by {item.craft} is magical, not technological", "items", name, "essence"
            )
        kind = refined.get(craft, "magical" if essence == "magical" else "technological")
        quoted = quote(item.price or "", tables, self.rules, kind)
        reasons = why_not(item, essence, quoted, character, tables)
        if not reasons and (quoted.reading_dc or 0) > MAX_DC:
            raise BadInput(
                f"a DC can be at most {MAX_DC:,}, not {quoted.reading_dc:,}", "items", name, "price"
            )
        materials = read_price(item.materials or quoted.materials or "0")
        resolve = Pool(
            game="overseer", dice=character.resolve, additional=tables.additional(character.resolve)
        )
        reading = self._pool(character.science if kind == "technological" else character.occult)
        return Design(
            name=name,
            item=item,
            essence=essence,
            price=read_price(quoted.price),
            quote=quoted,
            why_not=reasons,
            parts=self.parts[name],
            materials=materials + read_price(item.special_materials or "0"),
            blueprint_price=Price(0, (quoted.blueprint_price or 0) if item.blueprint == "buy" else 0),
            reading_dc=quoted.reading_dc or 0,
            making_dc=quoted.making_dc or 0,
            reader=Reader(reading, resolve, tables.resolve_dc, tables.rest_hours),
            pool=self._pool(self._craft_dots(craft)),
        )

    def tools_for(self, design: Design) -> list[str]:
        """The sets that serve for an item, least first; none if the free tools do."""
        if not design.quote.tools:
            return []
        return [
            name
            for name, (essence, rank) in self.tool_sets.items()
            if essence == design.essence and RANKS.index(rank) >= RANKS.index(design.price.rank)
        ]

    def batch_groups(self, items: Iterable[str]) -> list[list[str]]:
        """The cheap Unranked items that may share days: those of one craft, on one level of the tree."""
        groups: dict[tuple[str, int], list[str]] = {}
        for name in sorted(items):
            if self[name].quote.per_batch:
                groups.setdefault((self[name].craft, self.heights[name]), []).append(name)
        return list(groups.values())

    def furnace(self, tools: str | None) -> Furnace:
        """A furnace's Rank is the one in its own price, and at least 1."""
        letter = self[tools].price.rank if tools else "Unranked"
        rank = self.tables.ranks["A" if letter == "S" else letter].value
        return Furnace(
            tools=tools,
            rank=rank,
            damage=self.tables.blast_damage + self.tables.blast_damage_per_rank * rank,
            radius=self.tables.blast_metres_per_rank * rank,
        )
