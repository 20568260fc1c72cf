"""Overseer's commands on fresh projects: `python -m scripts.bench_overseer [SEED]`."""

import json
import random
import sys
import tempfile
from pathlib import Path

import tomli_w

from scripts.bench_dice import samples_beside_imports, within_its_limit
from scripts.timing import CRAFTWISE, command_seconds, output, ratio

# The usual points of each Rank, which double from one to the next as the tools' prices do.
POINTS = {"": (10, 500), "D": (100, 1500), "C": (1000, 3000), "B": (2000, 6000), "A": (4000, 12000)}
CRAFTS = ["ranged", "armor", "device", "elixir crafting", "immortal artifice"]


def project(rng, count, parts=False):
    """`count` different items, of every Rank in turn from D, for a character who can make them all."""
    items = {}
    for place in range(count):
        letter = list(POINTS)[(place + 1) % len(POINTS)]
        craft = rng.choice(CRAFTS)
        lesser = [name for name, item in items.items() if parts and item["price"][0] in "D123456789"]
        items[f"Item {place}"] = {
            "price": f"{letter * rng.choice([1, 1, 2])} {rng.randint(*POINTS[letter])}".strip(),
            "craft": craft,
            "essence": "magical" if craft in CRAFTS[3:] or rng.random() < 0.3 else "technological",
            "parts": dict.fromkeys(rng.sample(lesser, min(2, len(lesser))), 2)
            if letter in ("B", "A")
            else {},
        }
    others = [f"Specialty {place}" for place in range(7)]
    character = {
        "intelligence": rng.randint(19, 24),
        "resolve": rng.randint(4, 10),
        "science": rng.randint(13, 15),
        "occult": rng.randint(13, 15),
        "magical_crafting": True,
        "crafts": {craft: rng.randint(6, 13) for craft in CRAFTS},
        "specialties": {"science": ["Classical Physics", *others], "occult": ["Taoist Arts", *others]},
    }
    return {"want": {name: rng.randint(1, 3) for name in items}, "character": character, "items": items}


def trinkets(rng, count):
    """Cheap Unranked items, which share days, with time for about half of them."""
    items = {f"Item {place}": {"price": rng.randint(3, 100), "craft": "device"} for place in range(count)}
    want = {name: rng.randint(1, 4) for name in items}
    return project(rng, 0) | {"want": want, "items": items, "budget": {"days": count}}


def main():
    samples_beside_imports("overseer")
    seed = int(sys.argv[1]) if sys.argv[1:] else random.randrange(10**6)
    print(f"Overseer, seed {seed}")
    rng = random.Random(seed)
    one = command_seconds("overseer", "plan", "gauss-pistol", "--json")
    cases = [
        ("plan, 50 items", "plan", project(rng, 50), 5),
        ("plan, 50 items with parts", "plan", project(rng, 50, parts=True), 5),
        ("plan, 50 items in 500 days", "plan", project(rng, 50, parts=True) | {"budget": {"days": 500}}, 5),
        ("plan, 50 cheap items in 50 days", "plan", trinkets(rng, 50), None),
        ("plan, 500 items", "plan", project(rng, 500, parts=True), None),
        ("can, 1,000 items", "can", project(rng, 1000), None),
    ]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "project.toml")
        for label, command, data, target in cases:
            file.write_text(tomli_w.dumps(data), encoding="utf-8")
            proven = json.loads(output(CRAFTWISE, "overseer", command, file, "--json"))["proven"]
            taken = command_seconds("overseer", command, file, "--json", runs=3 if target else 1)
            label = f"`overseer` {label}{'' if proven else ', not proven'} / a one-item plan"
            ratio(label, taken, one, at_most=target)
            if command == "plan" and not target:
                within_its_limit(f"`overseer plan`, {len(data['items'])} items", "overseer", "plan", file)


if __name__ == "__main__":
    main()
