"""`craftwise wod`: World of Darkness crafting."""

from typing import Any

from craftwise.api import games
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import SETUP, TIME_LIMIT, argument, flag, trait
from craftwise.wod.report import report

app = Commands("wod", "World of Darkness: blueprints, crafting and upgrades.", SETUP)
TRAITS = (
    trait("--intelligence N", "Intelligence"),
    trait("--dexterity N", "Dexterity"),
    trait("--perception N", "Perception"),
    trait("--crafts N", "Crafts, without the workshop"),
    trait("--workshop N", "the workshop's level"),
    flag("--specialty", "With no file: a specialty applies."),
    trait("--blueprint SOURCE", "drawn, bought, understood or memory", str),
    trait("--goal UPGRADE", "an upgrade wanted, such as damage. Repeatable", list[str]),
)


@app.add(
    argument("FILE", "A TOML file, a sample, or an item's name.", field="project"),
    *TRAITS,
    TIME_LIMIT,
    examples=[
        "wod plan katana",
        'wod plan "Kevlar Vest" --dexterity 4 --crafts 3 --workshop 1',
        "wod plan my-item.toml --house-rule botch_resets=false",
    ],
)
def plan(run: Run, **asked: Any) -> None:
    """An item's Rarity, whether the artisan may make it, the days it takes, and the odds of an upgrade.

    The samples are ak-47, full-plate, katana and revolver. The guide's twelve items need no file.
    """
    traits = {each.name: asked.pop(each.name, None) for each in TRAITS}
    run.show(games.wod_plan(traits=traits, **asked), report)
