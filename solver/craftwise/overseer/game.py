"""Terror Infinity's crafting, as the commands and the page know it."""

from craftwise.game import Game
from craftwise.overseer.answers import Plan
from craftwise.overseer.designs import OverseerSetup
from craftwise.overseer.project import Project
from craftwise.overseer.report import plan_report
from craftwise.overseer.tables import Rules, Tables


def _plan(setup: OverseerSetup, time_limit: float | None = None) -> Plan:
    """Imported late, because a quote needs the game's tables and not NumPy."""
    from craftwise.overseer.plan import plan

    return plan(setup, time_limit)


GAME = Game("overseer", "Overseer (Terror Infinity)", Project, Tables, Rules, _plan, plan_report)
