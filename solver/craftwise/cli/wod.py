"""`craftwise wod`: World of Darkness crafting."""

from typing import Annotated

import typer

from craftwise.api import games
from craftwise.cli.options import Campaign, HouseRule, Json, Tables, TimeLimit, examples
from craftwise.cli.setups import trait
from craftwise.cli.terminal import show
from craftwise.wod.report import report

app = typer.Typer(
    name="wod", help="World of Darkness: blueprints, crafting and upgrades.", no_args_is_help=True
)


@app.command(
    epilog=examples(
        "wod plan katana",
        'wod plan "Kevlar Vest" --dexterity 4 --crafts 3 --workshop 1',
        "wod plan my-item.toml --house-rule botch_resets=false",
    )
)
def plan(
    file: Annotated[str, typer.Argument(metavar="FILE", help="A TOML file, a sample, or an item's name.")],
    intelligence: Annotated[int | None, trait("Intelligence")] = None,
    dexterity: Annotated[int | None, trait("Dexterity")] = None,
    perception: Annotated[int | None, trait("Perception")] = None,
    crafts: Annotated[int | None, trait("Crafts, without the workshop")] = None,
    workshop: Annotated[int | None, trait("the workshop's level")] = None,
    specialty: Annotated[
        bool, typer.Option("--specialty", help="With no file: a specialty applies.")
    ] = False,
    blueprint: Annotated[str | None, trait("drawn, bought, understood or memory", "SOURCE")] = None,
    goal: Annotated[
        list[str] | None, trait("an upgrade wanted, such as damage. Repeatable", "UPGRADE")
    ] = None,
    time_limit: TimeLimit = None,
    tables: Tables = None,
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """An item's Rarity, whether the artisan may make it, the days it takes, and the odds of an upgrade.

    The samples are ak-47, full-plate, katana and revolver. The guide's twelve items need no file.
    """
    traits = {
        "intelligence": intelligence,
        "dexterity": dexterity,
        "perception": perception,
        "crafts": crafts,
        "workshop": workshop,
        "specialty": specialty or None,
        "blueprint": blueprint,
        "goal": goal or None,
    }
    answer = games.wod_plan(
        file, traits=traits, time_limit=time_limit, tables=tables, house_rules=house_rule, campaign=campaign
    )
    show(answer, lambda: report(answer), as_json)
