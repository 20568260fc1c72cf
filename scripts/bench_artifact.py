"""Planning artifact trees, against the time of one `dice odds` command."""

import random
import tempfile
from pathlib import Path

import tomli_w

from craftwise.artifact.game import GAME
from craftwise.artifact.play import PLAY
from craftwise.dice.pools import roll
from craftwise.files.projects import Draft
from scripts.bench_dice import samples_beside_imports, within_its_limit
from scripts.timing import command_seconds, ratio, seconds

CELESTIALS = ("Solar", "Lunar", "Sidereal", "Abyssal")


def project(rng, kinds, rating=5, copies=1):
    """The first of the crew can lead anything; the others fall anywhere from 3 dots up."""
    crew = [
        {
            "name": f"Artificer {place + 1}",
            "kind": kind,
            "intelligence": rng.randint(4, 6),
            **dict.fromkeys(("craft", "lore", "occult"), rng.randint(3, 7) if place else 7),
            "workshop": rng.choice(("Basic", "Master", "Flawless") if place else ("Master", "Flawless")),
            "excellency": rng.randint(0, 4),
        }
        for place, kind in enumerate(kinds)
    ]
    return {
        "make": {"Wonder": copies},
        "crew": crew,
        "unnamed": "craft",
        "artifacts": {"Wonder": {"rating": rating, "material": "Jade"}},
    }


def thousand_rolls(setup, state, rng):
    for _ in range(1000):
        turn = PLAY.turns(setup, state)[0]
        state, _ = PLAY.referee(setup, state, turn, turn.pool and roll(turn.pool, rng), 1)
    return PLAY.standing(setup, state)


def main():
    samples_beside_imports("artifact")
    rng = random.Random()
    unit = command_seconds("dice", "odds", "--game", "exalted", "--pool", 10, "--target", 420)
    mixed = ("Solar", "Dragon-Blooded", "Dragon-Blooded", "God", "Mortal")
    cases = {
        "5-dot tree, one artificer": (project(rng, ["Solar"]), 5),
        "5-dot tree, five Celestials": (project(rng, rng.choices(CELESTIALS, k=5)), 30),
        "5-dot tree, five Dragon-Blooded": (project(rng, ["Dragon-Blooded"] * 5), 30),
        "5-dot tree, a mixed crew of five": (project(rng, mixed), 30),
        "ten 5-dot trees, a mixed crew of five": (project(rng, mixed, copies=10), None),
        "3-dot tree, a mixed crew of five": (project(rng, mixed, rating=3), None),
    }
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "project.toml")
        for label, (data, at_most) in cases.items():
            file.write_text(tomli_w.dumps(data), encoding="utf-8")
            taken = command_seconds("artifact", "plan", file, runs=3 if at_most else 1)
            ratio(f"`artifact plan`, {label} / `dice odds`", taken, unit, at_most=at_most)
            if "mixed" in label:
                within_its_limit(f"`artifact plan`, {label}", "artifact", "plan", file)
    ratio(
        "`artifact tree --rating 5` / `dice odds`", command_seconds("artifact", "tree", "--rating", 5), unit
    )
    setup = Draft(GAME, project(rng, mixed)).setup()
    state = PLAY.start(setup)
    taken = seconds(lambda: thousand_rolls(setup, state, rng), runs=3)
    ratio("1,000 rolls and a forecast on a 5-dot tree, in process / `dice odds`", taken, unit)


if __name__ == "__main__":
    main()
