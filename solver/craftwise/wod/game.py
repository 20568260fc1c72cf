"""World of Darkness crafting, as the commands and the page see it."""

from craftwise.game import Game
from craftwise.wod.plan import plan
from craftwise.wod.project import Project
from craftwise.wod.report import report
from craftwise.wod.tables import Rules, Tables

GAME = Game(
    name="wod",
    title="World of Darkness",
    project=Project,
    tables=Tables,
    house_rules=Rules,
    plan=plan,
    report=report,
)
