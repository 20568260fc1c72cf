"""The roller against icepool, and `wod plan` against `dice odds`."""

import json
import random
import sys
import tempfile
from pathlib import Path

from craftwise.dice.odds import odds
from craftwise.dice.question import Question, dice_odds
from craftwise.files.projects import samples
from scripts.timing import CRAFTWISE, command_seconds, output, ratio, seconds

ODDS = ("dice", "odds", "--game", "exalted", "--pool", 10, "--target", 420)
# A bare `import pydantic` loads next to nothing. NumPy gets one thread, as it does in the command.
IMPORTS = (
    sys.executable,
    "-c",
    "import os; os.putenv('OPENBLAS_NUM_THREADS', '1')\nimport numpy, typer\nfrom pydantic import BaseModel",
)

# Both are told to stop at roll 115, by which all but a billionth of the attempts have finished.
_POOL = """
import icepool
roll = 10 @ icepool.d10.map(lambda face: (face >= 7) + (face == 10))
"""
ICEPOOL = {
    "icepool's `time_to_sum`": _POOL + "mean = float(roll.time_to_sum(420, max_time=115).mean())",
    "a loop written for this question on icepool's dice": _POOL
    + """
total, finished_by = icepool.Die([0]), []
for _ in range(115):
    finished_by.append(float(total.probability(420)))
    total = (total + roll).clip(None, 420)
mean = sum(1 - chance for chance in finished_by)
""",
}
_TIMED = """
import icepool, time
started = time.perf_counter()
{}
print(mean, time.perf_counter() - started)
"""

LARGE = [
    ("--game", "exalted", "--pool", 200, "--target", 100_000),
    ("--game", "exalted", "--pool", 1, "--target", 100_000),
    ("--game", "exalted", "--pool", 10, "--difficulty", 19, "--target", 5),
    ("--game", "overseer", "--pool", 200, "--target", 100_000),
    ("--game", "wod", "--pool", 14, "--target", 100_000),
    ("--game", "wod", "--pool", 1, "--difficulty", 10, "--target", 100),
]


def in_process():
    odds.cache_clear()
    return dice_odds(Question(game="exalted", pool=10, target=420))


def against_icepool(command):
    ours = seconds(in_process, runs=201)
    for name, program in ICEPOOL.items():
        printed = []
        whole = seconds(
            lambda program=program, printed=printed: printed.append(
                output(sys.executable, "-c", _TIMED.format(program)).split()
            ),
            runs=3,
        )
        assert abs(float(printed[0][0]) - in_process().rolls.mean) < 1e-6, "the two disagree"
        ratio(f"{name} / `dice odds`, whole commands", whole, command, at_least=20)
        ratio(
            f"{name} / `dice odds`, in process",
            sorted(float(each[1]) for each in printed)[1],
            ours,
            at_least=1_000,
        )


def hard_project(rng):
    """The most that a master can take on, with Willpower in every stage and a long goal."""
    crafts, workshop = rng.randint(5, 8), rng.randint(4, 5)
    return f"""
        artisan = {{intelligence=1, dexterity=2, perception=5, crafts={crafts}, workshop={workshop}}}
        item = {{ kind = "ranged", complexity = 3, rarity = {3 * (crafts + workshop) - 3} }}
        willpower = {{ blueprint = 10, crafting = {rng.randint(5, 10)} }}
        upgrade = {{ goal = {json.dumps(rng.choices(["range", "damage", "fire_rate"], k=6))} }}
        house_rules = {{ upgrade_stays_at_10 = true }}
    """


def beside(label, arguments, yardstick, runs=7, **target):
    """A command against a yardstick. The two take turns, so that a busy moment slows both."""
    commands = (CRAFTWISE, *arguments), yardstick
    output(*commands[0])
    pairs = [[seconds(lambda words=words: output(*words), runs=1) for words in commands] for _ in range(runs)]
    ratio(label, *(sorted(times)[runs // 2] for times in zip(*pairs, strict=True)), **target)


def beside_dice_odds(label, arguments, **options):
    beside(f"{label} / `dice odds`", arguments, (CRAFTWISE, *ODDS), **options)


def samples_beside_imports(game):
    for sample in samples(game):
        label = f"`{game} plan {sample}` / importing NumPy, typer and pydantic"
        beside(label, (game, "plan", sample), IMPORTS, at_most=3)


def within_its_limit(label, *arguments, limit=2):
    """The limit counts from when the project has been read, so the imports are allowed on top."""
    allowed = limit + command_seconds(*ODDS)
    taken = command_seconds(*arguments, "--json", "--time-limit", limit, runs=1)
    ratio(f"{label}, `--time-limit {limit}` / that limit and `dice odds`", taken, allowed, at_most=1.1)


def main():
    beside(
        "`solve` / importing NumPy, typer and pydantic",
        ("solve", "Shovel", "--roll", "456"),
        IMPORTS,
        at_most=2,
    )
    beside("`dice odds` / importing NumPy, typer and pydantic", ODDS, IMPORTS, runs=15, at_most=1.2)
    against_icepool(command_seconds(*ODDS, runs=9))
    for arguments in LARGE:
        beside_dice_odds(f"`dice odds {' '.join(map(str, arguments))}`", ("dice", "odds", *arguments), runs=3)
    samples_beside_imports("wod")
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "hard.toml")
        project.write_text(hard_project(random.Random()), encoding="utf-8")
        beside_dice_odds("`wod plan` at a master's limit", ("wod", "plan", project), at_most=1.5)


if __name__ == "__main__":
    main()
