"""Craftwise: a crafting solver for tabletop role-playing games. docs/python.md describes these names.

Each is imported when it is first used, so that no command pays for another's imports.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from craftwise.api.alchemy import can as can
    from craftwise.api.alchemy import odds as odds
    from craftwise.api.alchemy import solve as solve
    from craftwise.api.book_check import check as check
    from craftwise.api.campaign import Campaign as Campaign
    from craftwise.api.dice import dice_odds as dice_odds
    from craftwise.api.dice import dice_roll as dice_roll
    from craftwise.api.games import artifact_plan as artifact_plan
    from craftwise.api.games import artifact_tree as artifact_tree
    from craftwise.api.games import overseer_can as overseer_can
    from craftwise.api.games import overseer_plan as overseer_plan
    from craftwise.api.games import overseer_quote as overseer_quote
    from craftwise.api.games import overseer_read as overseer_read
    from craftwise.api.games import stages_plan as stages_plan
    from craftwise.api.games import stages_presets as stages_presets
    from craftwise.api.games import wod_plan as wod_plan
    from craftwise.api.plans import plan as plan
    from craftwise.api.plans import plan_best as plan_best
    from craftwise.api.plans import plan_most as plan_most
    from craftwise.api.plans import plan_together as plan_together
    from craftwise.api.resolve import open_bench as open_bench
    from craftwise.api.sample import write_sample as write_sample
    from craftwise.api.setups import read_project as read_project
    from craftwise.campaign.answers import AlreadyDone as AlreadyDone
    from craftwise.campaign.answers import OutOfDate as OutOfDate
    from craftwise.errors import BadInput as BadInput
    from craftwise.errors import Refused as Refused
    from craftwise.files.alchemy import read_bench as read_bench
    from craftwise.files.text import Source as Source

_NAMES = {
    "api.alchemy": "can odds solve",
    "api.book_check": "check",
    "api.campaign": "Campaign",
    "api.dice": "dice_odds dice_roll",
    "api.games": (
        "artifact_plan artifact_tree overseer_can overseer_plan overseer_quote overseer_read "
        "stages_plan stages_presets wod_plan"
    ),
    "api.plans": "plan plan_most plan_together plan_best",
    "api.resolve": "open_bench",
    "api.sample": "write_sample",
    "api.setups": "read_project",
    "campaign.answers": "AlreadyDone OutOfDate",
    "errors": "BadInput Refused",
    "files.alchemy": "read_bench",
    "files.text": "Source",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

if not TYPE_CHECKING:
    __all__ = sorted(_HOMES)

    def __dir__() -> list[str]:
        return __all__

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'craftwise' has no attribute {name!r}")
        return getattr(import_module(f"craftwise.{_HOMES[name]}"), name)
