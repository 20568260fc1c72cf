"""One price and one character, asked about with no file."""

from collections.abc import Mapping
from typing import Any

from craftwise import names
from craftwise.errors import BadInput
from craftwise.overseer.quote import kind_named, quote
from craftwise.overseer.tables import Rules, Tables

USUAL_RESOLVE = 4
_TRAITS = ("kind", "intelligence", "skill", "crafts", "resolve", "tools")


def project(price: str, given: Mapping[str, Any], tables: Tables) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its data, and what had to be assumed: a character who just meets the prerequisites.

    `given` may have any of the `_TRAITS`. Its `skill` is Science or Occult, as the `kind` requires.
    """
    for trait in given:
        if trait not in _TRAITS:
            raise BadInput(names.unknown("trait", trait, _TRAITS), "traits")
    kind = kind_named(given.get("kind", "technological"))
    quoted = quote(price, tables, Rules(), kind)
    row = tables.ranks["A" if quoted.rank == "S" else quoted.rank]
    usual = {
        "intelligence": row.intelligence,
        "skill": row.skill,
        "crafts": row.skill,
        "resolve": USUAL_RESOLVE,
    }
    assumed: dict[str, Any] = {key: dots for key, dots in usual.items() if key not in given}
    dots = assumed | dict(given)
    essence, skill = ("technological", "science") if kind == "technological" else ("magical", "occult")
    craft = {"elixir": tables.elixir_craft, "treasure": tables.treasure_craft}.get(kind, tables.tool_craft)
    specialties = list(quoted.prerequisites.including if quoted.prerequisites else ())
    specialties += [f"Specialty {number + 1}" for number in range(len(specialties), row.specialties)]
    character = {
        "intelligence": dots["intelligence"],
        "resolve": dots["resolve"],
        skill: dots["skill"],
        "magical_crafting": essence == "magical",
        "crafts": {craft: dots["crafts"]},
        "specialties": {skill: specialties},
        "tools": {essence: given["tools"]} if "tools" in given else {},
    }
    name = f"Item at {quoted.price}"
    items = {name: {"price": quoted.price, "essence": essence, "craft": craft}}
    return {"want": {name: 1}, "character": character, "items": items}, assumed | {"specialties": "as needed"}
