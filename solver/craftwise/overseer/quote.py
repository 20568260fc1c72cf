"""All that follows from a price alone: the blueprint, both DCs, materials, prerequisites and tools."""

import math
from fractions import Fraction
from typing import Literal, cast, get_args

from craftwise import names
from craftwise.errors import about
from craftwise.model import Frozen
from craftwise.overseer.prices import TRADE, Price, Rank, item_price
from craftwise.overseer.tables import Rules, Tables

Kind = Literal["technological", "magical", "elixir", "treasure"]
REFINED = ("elixir", "treasure")


def kind_named(typed: str) -> Kind:
    with about("kind"):
        return cast(Kind, names.choose("kind", typed, get_args(Kind)))


class Prerequisites(Frozen):
    intelligence: int
    skill: Literal["Science", "Occult"]
    dots: int
    specialties: int
    including: tuple[str, ...]


class Quote(Frozen):
    """An S-Rank item cannot be made, so it has only its price and Rank."""

    price: str
    kind: Kind
    rank: Rank
    double: bool
    can_be_made: bool
    blueprint_price: int | None = None
    reading_dc: int | None = None
    making_dc: int | None = None
    materials: str | None = None
    prerequisites: Prerequisites | None = None
    tools: str | None = None
    """The price of the tools; None where they are free."""
    refining_days: int | None = None
    """What an elixir or treasure of this Rank takes, whatever the `kind`."""
    refining_rolls: int | None = None
    per_batch: int | None = None
    """How many share one day's making, for a cheap Unranked item."""
    house_rules: dict[str, object]


def quote(price: str, tables: Tables, rules: Rules, kind: Kind = "technological") -> Quote:
    cost = item_price(price)
    known = Quote(
        price=str(cost),
        kind=kind,
        rank=cost.rank,
        double=cost.double,
        can_be_made=cost.rank != "S",
        house_rules=rules.changed(),
    )
    if cost.rank == "S":
        return known
    row = tables.ranks[cost.rank]
    full = row.value + Fraction(str(tables.double_rank)) if cost.double else Fraction(row.value)
    # An elixir's or treasure's double Rank counts in its blueprint's price and its materials alone.
    value = Fraction(row.value) if kind in REFINED else full
    blueprint_price = math.ceil(full * cost.points / tables.points_per_dc)
    always = {"technological": tables.technological_specialties, "magical": ()}
    batched = cost.rank == "Unranked" and kind not in REFINED and cost.points <= tables.batch_points
    return known.model_copy(
        update={
            "blueprint_price": blueprint_price,
            "reading_dc": max(blueprint_price, math.ceil(value * tables.reading_dc_per_rank)),
            "making_dc": math.ceil(value * cost.points / tables.points_per_dc),
            "materials": str(Price(cost.in_e // TRADE, cost.points // tables.materials_divisor)),
            "prerequisites": Prerequisites(
                intelligence=row.intelligence,
                skill="Science" if kind == "technological" else "Occult",
                dots=row.skill,
                specialties=row.specialties,
                including=always.get(kind, tables.refining_specialties),
            ),
            "tools": row.tools,
            "refining_days": row.refining_days,
            "refining_rolls": row.refining_days - (row.refining_days % 2 and not rules.roll_on_tempering_day),
            "per_batch": tables.batch_points // cost.points if batched else None,
        }
    )
