"""Craftwise: a crafting solver for tabletop role-playing games. docs/python.md describes these names.

Each is imported when it is first used, so that no command pays for another's imports.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from craftwise.alchemy.can import can as can
    from craftwise.alchemy.check import check as check
    from craftwise.alchemy.odds import odds as odds
    from craftwise.alchemy.plans.planner import plan as plan
    from craftwise.alchemy.plans.planner import plan_most as plan_most
    from craftwise.alchemy.plans.planner import plan_together as plan_together
    from craftwise.alchemy.solve import solve as solve
    from craftwise.api.campaign import Campaign as Campaign
    from craftwise.errors import BadInput as BadInput
    from craftwise.errors import Refused as Refused
    from craftwise.files.alchemy import read_bench as read_bench
    from craftwise.files.projects import read_project as read_project

_HOMES = {
    "can": "alchemy.can",
    "check": "alchemy.check",
    "odds": "alchemy.odds",
    "plan": "alchemy.plans.planner",
    "plan_most": "alchemy.plans.planner",
    "plan_together": "alchemy.plans.planner",
    "solve": "alchemy.solve",
    "Campaign": "api.campaign",
    "BadInput": "errors",
    "Refused": "errors",
    "read_bench": "files.alchemy",
    "read_project": "files.projects",
}

if not TYPE_CHECKING:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'craftwise' has no attribute {name!r}")
        return getattr(import_module(f"craftwise.{_HOMES[name]}"), name)
