"""`craftwise wod`: World of Darkness crafting."""

import typer

from craftwise.cli.options import Campaign, HouseRule, Json, ProjectFile, Tables, examples
from craftwise.cli.setups import open_setup
from craftwise.cli.terminal import show
from craftwise.wod.game import GAME

app = typer.Typer(
    name="wod", help="World of Darkness: blueprints, crafting and upgrades.", no_args_is_help=True
)


@app.command(epilog=examples("wod plan katana", "wod plan my-item.toml --house-rule botch_resets=false"))
def plan(
    file: ProjectFile,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """An item's Rarity, whether the artisan may make it, the days it takes, and the odds of an upgrade.

    The samples are ak-47, full-plate, katana and revolver.
    """
    answer = GAME.plan(open_setup(GAME, file, tables, house_rule, campaign))
    show(answer, lambda: GAME.report(answer), as_json)
