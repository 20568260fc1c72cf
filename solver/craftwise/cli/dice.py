"""`craftwise dice`: the roller by itself."""

from typing import Annotated, Any

import typer

from craftwise.api import dice
from craftwise.cli.options import Campaign, HouseRule, Json, Seed, examples
from craftwise.cli.terminal import show

app = typer.Typer(name="dice", help="Roll a pool of d10s, or work out its odds.", no_args_is_help=True)


def _option(name: str, metavar: str | None = "N") -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=dice.Throw.model_fields[name].description)


Game = Annotated[str, typer.Option("--game", metavar="GAME", help="wod, exalted or overseer.")]
Difficulty = Annotated[int | None, _option("difficulty")]
Specialty = Annotated[bool, _option("specialty", None)]
Willpower = Annotated[bool, _option("willpower", None)]
Automatic = Annotated[int, _option("automatic")]
Additional = Annotated[int, _option("additional")]


def _options(context: typer.Context) -> dict[str, Any]:
    """The command's options, which the call takes by the same names."""
    return {name: value for name, value in context.params.items() if name != "as_json" and value is not None}


@app.command(
    epilog=examples(
        "dice odds --game exalted --pool 10 --target 420",
        "dice odds --game wod --pool 6 --difficulty 7 --target 9 --by 7",
        "dice odds --game overseer --pool 12 --additional 1 --target 30 --limit 6",
    )
)
def odds(
    context: typer.Context,
    game: Game,
    pool: Annotated[int, typer.Option(metavar="N", help="The number of dice.")],
    difficulty: Difficulty = None,
    target: Annotated[
        int | None, typer.Option(metavar="N", help="Roll until the successes total this.")
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="ROLLS", help="Fail after this many rolls.")] = None,
    by: Annotated[
        list[int] | None, typer.Option(metavar="ROLL", help="Give the chance by this roll. Repeatable.")
    ] = None,
    specialty: Specialty = False,
    willpower: Willpower = False,
    automatic: Automatic = 0,
    additional: Additional = 0,
    house_rules: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """The exact odds of one roll, and how many rolls a target takes."""
    answer = dice.dice_odds(**_options(context))
    show(answer, lambda: dice.report(answer), as_json)


@app.command(
    epilog=examples(
        "dice roll --game exalted --pool 10", "dice roll --game wod --difficulty 7 --faces 8,0,3,1"
    )
)
def roll(
    context: typer.Context,
    game: Game,
    pool: Annotated[int | None, _option("pool")] = None,
    faces: Annotated[
        str | None,
        typer.Option(metavar="8,0,3", help="Dice from the table, with any that 10s added. 0 is 10."),
    ] = None,
    difficulty: Difficulty = None,
    specialty: Specialty = False,
    willpower: Willpower = False,
    automatic: Automatic = 0,
    additional: Additional = 0,
    seed: Seed = None,
    house_rules: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Roll a pool, or count the successes of dice rolled at the table."""
    answer = dice.dice_roll(**_options(context))
    show(answer, lambda: dice.report(answer), as_json)
