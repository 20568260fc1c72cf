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
    base_rules=(
        "Each 1 cancels a success. With a specialty a 10 counts twice.",
        "A roll with a 1, on which no die succeeded, is a botch. It starts an extended roll again.",
        "Willpower adds one success that no 1 cancels.",
    ),
)
