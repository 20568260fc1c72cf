"""`craftwise dice`: the roller by itself."""

from typing import Any

from craftwise.api import dice
from craftwise.cli.commands import Commands, Run
from craftwise.cli.options import CAMPAIGN, HOUSE_RULES, SEED, flag, option

HELP = {name: field.description or "" for name, field in dice.Throw.model_fields.items()}
THROW = (
    option("--game GAME", "wod, exalted or overseer.", default=...),
    *(option(f"--{name} N", HELP[name], int) for name in ("difficulty", "automatic", "additional")),
    *(flag(f"--{name}", HELP[name]) for name in ("specialty", "willpower")),
)
app = Commands("dice", "Roll a pool of d10s, or work out its odds.", (HOUSE_RULES, CAMPAIGN))


@app.add(
    option("--pool N", "The number of dice.", int, default=...),
    *THROW,
    option("--target N", "Roll until the successes total this.", int),
    option("--limit ROLLS", "Fail after this many rolls.", int),
    option("--by ROLL", "Give the chance by this roll. Repeatable.", list[int]),
    examples=[
        "dice odds --game exalted --pool 10 --target 420",
        "dice odds --game wod --pool 6 --difficulty 7 --target 9 --by 7",
        "dice odds --game overseer --pool 12 --additional 1 --target 30 --limit 6",
    ],
)
def odds(run: Run, **asked: Any) -> None:
    """The exact odds of one roll, and how many rolls a target takes."""
    run.show(dice.dice_odds(**asked), dice.report)


@app.add(
    option("--pool N", HELP["pool"], int),
    option("--faces 8,0,3", "Dice from the table, with any that 10s added. 0 is 10."),
    *THROW,
    SEED,
    examples=["dice roll --game exalted --pool 10", "dice roll --game wod --difficulty 7 --faces 8,0,3,1"],
)
def roll(run: Run, **asked: Any) -> None:
    """Roll a pool, or count the successes of dice rolled at the table."""
    run.show(dice.dice_roll(**asked), dice.report)
