"""Craftwise: a crafting solver for tabletop role-playing games. docs/python.md describes these names.

Each is imported when it is first used, so that no command pays for another's imports.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from craftwise.alchemy.check import check as check
    from craftwise.api.alchemy import can as can
    from craftwise.api.alchemy import odds as odds
    from craftwise.api.alchemy import solve as solve
    from craftwise.api.campaign import Campaign as Campaign
    from craftwise.api.plans import plan as plan
    from craftwise.api.plans import plan_most as plan_most
    from craftwise.api.plans import plan_together as plan_together
    from craftwise.api.resolve import open_bench as open_bench
    from craftwise.errors import BadInput as BadInput
    from craftwise.errors import Refused as Refused
    from craftwise.files.alchemy import read_bench as read_bench
    from craftwise.files.projects import read_project as read_project

_HOMES = {
    "can": "api.alchemy",
    "check": "alchemy.check",
    "odds": "api.alchemy",
    "plan": "api.plans",
    "plan_most": "api.plans",
    "plan_together": "api.plans",
    "solve": "api.alchemy",
    "Campaign": "api.campaign",
    "BadInput": "errors",
    "Refused": "errors",
    "open_bench": "api.resolve",
    "read_bench": "files.alchemy",
    "read_project": "files.projects",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __dir__() -> list[str]:
        return sorted(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'craftwise' has no attribute {name!r}")
        return getattr(import_module(f"craftwise.{_HOMES[name]}"), name)
