"""Choosing the staff for the Automaton from a crew of six, against a `dice odds` command."""

import random
import tempfile
from pathlib import Path

import tomli_w

from craftwise.files.projects import read_project
from craftwise.stages.game import GAME
from scripts.bench_dice import samples_beside_imports, within_its_limit
from scripts.timing import command_seconds, ratio, seconds

CREWS = 6


def automaton(rng, size):
    """Half of the crews have someone with Craftsman Needs No Tools."""
    crew = [
        {
            "name": f"Crafter {place + 1}",
            **{attribute: rng.randint(2, 5) for attribute in ("intelligence", "perception", "dexterity")},
            **{skill: rng.randint(0, 5) for skill in ("craft", "ability")},
        }
        for place in range(size)
    ]
    crew[0] |= {"craft": 5, "ability": 5, "craftsman_needs_no_tools": rng.choice([1, 3])}
    return {"project": {"preset": "Automaton"}, "crew": crew}


def main():
    samples_beside_imports("stages")
    seed = random.randrange(10**6)
    rng = random.Random(seed)
    print(f"Five stages, seed {seed}")
    dice_odds = command_seconds("dice", "odds", "--game", "exalted", "--pool", 10)
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "project.toml")

        def timed(project):
            file.write_text(tomli_w.dumps(project), encoding="utf-8")
            return command_seconds("stages", "plan", file, runs=3)

        slowest = max(timed(automaton(rng, 6)) for _ in range(CREWS))
        ratio(f"Automaton, slowest of {CREWS} crews of six / `dice odds`", slowest, dice_odds, at_most=10)
        setup = read_project(GAME, file)
        ratio("The last of those in Python / `dice odds`", seconds(lambda: GAME.plan(setup), 3), dice_odds)
        ratio("Automaton, crew of fifty / `dice odds`", timed(automaton(rng, 50)), dice_odds)
        within_its_limit("Automaton, crew of fifty", "stages", "plan", file)
        hopeless = automaton(rng, 6) | {"stages": {"production": {"difficulty": 12}}}
        ratio("A project that would never finish / `dice odds`", timed(hopeless), dice_odds)
    ratio("One carpenter's shelf / `dice odds`", command_seconds("stages", "plan", "wooden-shelf"), dice_odds)


if __name__ == "__main__":
    main()
