"""One of the tables' items and an artisan, asked about with no file."""

from collections.abc import Mapping
from typing import Any

from craftwise import names
from craftwise.wod.tables import Tables

USUAL = {"intelligence": 3, "dexterity": 3, "perception": 3, "crafts": 3}


def project(item: str, given: Mapping[str, Any], tables: Tables) -> tuple[dict[str, Any], dict[str, Any]]:
    """Its data, and what had to be assumed. `given` has an artisan's keys, a `blueprint` and a `goal`."""
    artisan = dict(given)
    unhyphenated = {names.key(name).replace("-", " "): name for name in tables.items}
    item = unhyphenated.get(names.key(item).replace("-", " ")) or names.choose(
        "file or item", item, tables.items
    )
    data: dict[str, Any] = {"item": {"name": item} | tables.items[item]}
    if source := artisan.pop("blueprint", None):
        data["blueprint"] = {"source": source}
    if goal := artisan.pop("goal", None):
        data["upgrade"] = {"goal": [goal] if isinstance(goal, str) else goal}
    # An artisan of whom nothing is said has a workshop, as most items need one.
    usual = USUAL if artisan else USUAL | {"workshop": 2}
    assumed = {key: dots for key, dots in usual.items() if key not in artisan}
    return {"artisan": assumed | artisan} | data, assumed
