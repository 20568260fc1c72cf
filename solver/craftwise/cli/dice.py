"""`craftwise dice`: the roller by itself."""

from pathlib import Path
from typing import Annotated, Any

import typer

from craftwise.cli.options import Campaign, HouseRule, Json, Seed, examples
from craftwise.cli.setups import campaign_house_rules
from craftwise.cli.terminal import show
from craftwise.dice import throws
from craftwise.dice.pools import read_faces
from craftwise.dice.rules import DiceRules
from craftwise.errors import BadInput
from craftwise.house_rules import read_settings
from craftwise.model import validated

app = typer.Typer(name="dice", help="Roll a pool of d10s, or work out its odds.", no_args_is_help=True)


def _option(name: str, metavar: str | None = "N") -> Any:
    return typer.Option(f"--{name}", metavar=metavar, help=throws.Throw.model_fields[name].description)


Game = Annotated[str, typer.Option("--game", metavar="GAME", help="wod, exalted or overseer.")]
Difficulty = Annotated[int | None, _option("difficulty")]
Specialty = Annotated[bool, _option("specialty", None)]
Willpower = Annotated[bool, _option("willpower", None)]
Automatic = Annotated[int, _option("automatic")]
Additional = Annotated[int, _option("additional")]


def _rules(house_rule: list[str] | None, campaign: Path | None) -> DiceRules:
    return DiceRules().under(campaign_house_rules(DiceRules, campaign) | read_settings(house_rule or ()))


def _fields(context: typer.Context, model: type[throws.Throw]) -> dict[str, object]:
    """The options that are fields of `model`, which have the same names."""
    return {name: value for name in model.model_fields if (value := context.params[name]) is not None}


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
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """The exact odds of one roll, and how many rolls a target takes."""
    from craftwise.dice.question import Question, dice_odds, report  # Rolling needs no NumPy.

    question = validated(Question, _fields(context, Question))
    answer = dice_odds(question, _rules(house_rule, campaign))
    show(answer, lambda: report(answer), as_json)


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
    house_rule: HouseRule = None,
    campaign: Campaign = None,
    as_json: Json = False,
) -> None:
    """Roll a pool, or count the successes of dice rolled at the table."""
    if faces is None and pool is None:
        raise BadInput("give --pool to roll the dice here, or --faces for dice rolled at the table")
    if faces is not None and seed is not None:
        raise BadInput("--seed is for dice rolled here, and --faces for dice rolled at the table; give one")
    answer = throws.throw_dice(
        validated(throws.Throw, _fields(context, throws.Throw)),
        _rules(house_rule, campaign),
        faces=None if faces is None else read_faces(faces),
        seed=seed,
    )
    show(answer, lambda: throws.report(answer), as_json)
