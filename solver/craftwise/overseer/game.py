"""Terror Infinity's crafting, as the commands and the page know it."""

from craftwise.game import Game
from craftwise.overseer.answers import Plan
from craftwise.overseer.designs import OverseerSetup
from craftwise.overseer.project import Project
from craftwise.overseer.report import plan_report
from craftwise.overseer.tables import Rules, Tables

_BASE_RULES = (
    "In formulas D is 1, C 2, B 3 and A 4. Three of a Rank trade for one of the next, and never for points.",
    "A specialty adds a die, and each 10 adds another. A pool of none is one chance die.",
    "A roll with any success gains one for each of attribute 6, 11, 16… and of skill 5, 10, 11, 13 and 15.",
    "Making fails, losing the materials, once its 1s exceed the DC.",
)


def _plan(setup: OverseerSetup, time_limit: float | None = None) -> Plan:
    """Imported late, because a quote needs the game's tables and not NumPy."""
    from craftwise.overseer.plan import plan

    return plan(setup, time_limit)


GAME = Game("overseer", "Overseer (Terror Infinity)", Project, Tables, Rules, _plan, plan_report, _BASE_RULES)
