"""Five-stage projects, as the commands and the page know them."""

from craftwise.game import Game
from craftwise.stages.plan import plan
from craftwise.stages.project import Project, Rules, Tables
from craftwise.stages.report import report

GAME = Game("stages", "Five-stage projects (Exalted)", Project, Tables, Rules, plan, report)
