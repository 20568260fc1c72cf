"""The campaign's house rules, and the GM's changes to the dice games' tables."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from craftwise import names
from craftwise.campaign.games import GAMES, AnyGame, game_named
from craftwise.campaign.ledger import Ledger
from craftwise.errors import BadInput
from craftwise.house_rules import HouseRules


def house_rules_for(ledger: Ledger, kind: type[HouseRules]) -> dict[str, object]:
    """Those of the campaign's rules that belong to one game."""
    stored: dict[str, object] = ledger.setting("house_rules", {})
    return {name: value for name, value in stored.items() if name in kind.model_fields}


def table_changes(ledger: Ledger, game: str) -> dict[str, Any]:
    changes: dict[str, Any] = ledger.setting(f"tables.{game}", {})
    return changes


def every_kind_of_house_rules() -> Iterator[type[HouseRules]]:
    from craftwise.alchemy.bench import AlchemyRules

    yield AlchemyRules
    yield from (game_named(name).house_rules for name in GAMES)


def checked_house_rules(settings: Mapping[str, object]) -> dict[str, tuple[object, object]]:
    """The default and the new value of each rule in `settings`, whichever game it belongs to."""
    checked: dict[str, tuple[object, object]] = {}
    known: list[str] = []
    kinds = every_kind_of_house_rules()
    while unplaced := [name for name in settings if name not in checked]:
        if (kind := next(kinds, None)) is None:
            raise BadInput(names.unknown("house rule", unplaced[0], known))
        known += kind.model_fields
        own = {name: settings[name] for name in unplaced if name in kind.model_fields}
        default, now = (rules.model_dump(mode="json") for rules in (kind(), kind().under(own)))
        checked |= {name: (default[name], now[name]) for name in own}
    return checked


def write_house_rules(ledger: Ledger, checked: Mapping[str, tuple[object, object]]) -> list[str]:
    stored, lines = ledger.setting("house_rules", {}), []
    for name, (default, value) in checked.items():
        if (before := stored.pop(name, default)) != value:
            lines.append(f"House rule {name}: {_shown(before)} → {_shown(value)}.")
        if value != default:
            stored[name] = value
    ledger.set("house_rules", dict(sorted(stored.items())))
    return lines


def write_tables(ledger: Ledger, game: AnyGame, changes: Mapping[str, Any], place: str) -> list[str]:
    """Replace the GM's changes to one game's tables, and list each figure that comes out differently."""
    from craftwise.files.projects import read_tables

    before, after = (
        dict(_figures(read_tables(game, [(place, each)]).model_dump(mode="json")))
        for each in (table_changes(ledger, game.name), changes)
    )
    if changes != table_changes(ledger, game.name):
        ledger.set(f"tables.{game.name}", changes)
    return [
        f"Table {game.name}{path}: {_shown(before.get(path))} → {_shown(after.get(path))}."
        for path in before | after
        if before.get(path) != after.get(path)
    ]


def _figures(table: Any, path: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(table, dict):
        for key, value in table.items():
            yield from _figures(value, f"{path}.{key}")
    else:
        yield path, table


def _shown(value: object) -> str:
    return "none" if value is None else value if isinstance(value, str) else json.dumps(value)
