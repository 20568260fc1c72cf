"""The campaign's house rules, and the GM's changes to the dice games' tables."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal, get_args, get_origin

from craftwise import names
from craftwise.campaign.games import GAMES, AnyGame, game_named
from craftwise.campaign.ledger import Ledger
from craftwise.house_rules import HouseRules
from craftwise.model import Frozen

if TYPE_CHECKING:
    from craftwise.files.projects import Draft


class HouseRule(Frozen):
    game: str
    name: str
    value: object
    default: object
    choices: tuple[object, ...]
    """Empty for a number or a name."""
    description: str


def stored_house_rules(ledger: Ledger) -> dict[str, object]:
    """Those that are off their defaults. To the players, incense that is hidden is none."""
    stored: dict[str, object] = ledger.setting("house_rules", {})
    return stored | {"incense_item": ""} if ledger.hides(str(stored.get("incense_item", ""))) else stored


def house_rules_for(ledger: Ledger, kind: type[HouseRules]) -> dict[str, object]:
    """Those of the campaign's rules that belong to one game."""
    return {name: value for name, value in stored_house_rules(ledger).items() if name in kind.model_fields}


def table_changes(ledger: Ledger, game: str) -> dict[str, Any]:
    changes: dict[str, Any] = ledger.setting(f"tables.{game}", {})
    return changes


def campaign_draft(ledger: Ledger, game: AnyGame) -> "Draft":
    """The tables and house rules that a game is played under in this campaign, with no project yet."""
    from craftwise.files.projects import Draft

    return Draft(
        game,
        table_changes=table_changes(ledger, game.name),
        tables_place="the campaign's tables",
        campaign_rules=house_rules_for(ledger, game.house_rules),
    )


def _every_kind() -> Iterator[type[HouseRules]]:
    """Alchemy's, then those of the `GAMES`, each imported only when its turn comes."""
    from craftwise.alchemy.bench import AlchemyRules

    yield AlchemyRules
    yield from (game_named(name).house_rules for name in GAMES)


def every_house_rule(stored: Mapping[str, object]) -> list[HouseRule]:
    listed = []
    for game, kind in zip(("alchemy", *GAMES), _every_kind(), strict=True):
        for name, default in kind().model_dump(mode="json").items():
            field = kind.model_fields[name]
            choices = get_args(field.annotation) if get_origin(field.annotation) is Literal else ()
            listed.append(
                HouseRule(
                    game=game,
                    name=name,
                    value=stored.get(name, default),
                    default=default,
                    choices=(False, True) if isinstance(default, bool) else choices,
                    description=field.description or "",
                )
            )
    return listed


def write_house_rules(ledger: Ledger, settings: Mapping[str, object]) -> list[str]:
    """Set rules of any game, and list each that comes out differently."""
    stored, lines = ledger.setting("house_rules", {}), []
    for name, (default, value) in _checked(settings).items():
        if (before := stored.pop(name, default)) != value:
            lines.append(f"House rule {name}: {_shown(before)} → {_shown(value)}.")
        if value != default:
            stored[name] = value
    ledger.set("house_rules", dict(sorted(stored.items())))
    return lines


def _checked(settings: Mapping[str, object]) -> dict[str, tuple[object, object]]:
    """The default and the new value of each rule in `settings`, whichever game it belongs to."""
    checked: dict[str, tuple[object, object]] = {}
    known: list[str] = []
    kinds = _every_kind()
    while unplaced := [name for name in settings if name not in checked]:
        if (kind := next(kinds, None)) is None:
            raise names.Unknown("house rule", unplaced[0], known)
        known += kind.model_fields
        own = {name: settings[name] for name in unplaced if name in kind.model_fields}
        default, now = (rules.model_dump(mode="json") for rules in (kind(), kind().under(own)))
        checked |= {name: (default[name], now[name]) for name in own}
    return checked


def write_tables(ledger: Ledger, game: AnyGame, changes: Mapping[str, Any], place: str) -> list[str]:
    """Replace the GM's changes to one game's tables, and list each figure that comes out differently."""
    old = campaign_draft(ledger, game)
    new = replace(old, table_changes=changes, tables_place=place)
    before, after = (dict(_figures(each.tables.model_dump(mode="json"))) for each in (old, new))
    if changes != old.table_changes:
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
