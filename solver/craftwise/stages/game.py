"""Five-stage projects, as the commands and the page know them."""

from craftwise.game import EXALTED_DICE, Game
from craftwise.stages.plan import plan
from craftwise.stages.project import Project, Rules, Tables
from craftwise.stages.report import report

_BASE_RULES = (
    EXALTED_DICE,
    "Each helper adds a die, and helpers number at most the lead's dots.",
    "A month is 28 days, a season 84 and a year 420.",
)

GAME = Game("stages", "Five-stage projects (Exalted)", Project, Tables, Rules, plan, report, _BASE_RULES)
