"""Five-stage projects, as the commands and the page know them."""

from craftwise.game import Game
from craftwise.stages.job import StagesSetup
from craftwise.stages.plan import Plan, plan
from craftwise.stages.project import Project, Rules, Tables
from craftwise.stages.report import report


def _plan(setup: StagesSetup, seed: int = 0, time_limit: float | None = None) -> Plan:
    return plan(setup, seed)


GAME = Game("stages", "Five-stage projects (Exalted)", Project, Tables, Rules, _plan, report)
