"""Tiny worlds that use every rule: cores, tools, yields, recipes, groups, feats and saved portents."""

import random
from dataclasses import replace

from tests.alchemy.benches import bench_of

_ELEMENTS = ("Wood", "Fire", "Metal")


def mixed_world(seed):
    rng = random.Random(seed)
    stuff = [f"Stuff {n}" for n in range(4)]

    def some(most):
        return ", ".join(f"{rng.randint(1, most)} {e}" for e in rng.sample(_ELEMENTS, rng.randint(1, 2)))

    def sometimes(text):
        return text if rng.random() < 0.3 else ""

    def formula(name, most, others):
        core, tool = (rng.choice(stuff + others) for _ in range(2))
        extras = sometimes(f", Core {core}") + sometimes(", Makes 2") + sometimes(f", Tool {tool}")
        return f"{name}: [{some(most)}], Capacity {rng.randint(2, 3)}{extras}"

    lines = [f"{name} [{some(3)}]" for name in stuff]
    lines += [f"Alloy [{some(5)}]", formula("Alloy", 3, []), "Scraps is any of: Stuff 0, Stuff 1"]
    lines += [formula("Lamp", 6, ["Alloy"]), formula("Pick", 4, ["Alloy", "Lamp"])]
    lines += [sometimes(f"Scraps + Ore -> {rng.choice([*stuff, 'Alloy'])} x2"), "Ore []"]
    for whole in ("Old Gear", *filter(None, [sometimes("Lamp"), sometimes("Alloy")])):
        lines += [f"{whole} breaks into:", *(f"- {rng.choice(stuff)}" for _ in range(2))]
    stock = [f"{name} x{rng.randint(1, 2)}" for name in stuff]
    stock += filter(None, map(sometimes, ["Old Gear", "Ore", "Ore", "Lamp", "Alloy"]))
    feats = list(filter(None, [sometimes(rng.choice(["+1 Fire", "+1 Capacity", "+1 Capacity for Wood"]))]))
    bench = bench_of("\n".join(stock), "\n".join(lines), feats=feats)
    saved = {
        name: tuple(rng.randint(1, 6) for _ in range(rng.randint(3, 4)))
        for name in bench.formulas
        if rng.random() < 0.15
    }
    goals = {name: rng.randint(1, 2) for name in rng.sample(["Lamp", "Pick", "Alloy"], rng.randint(1, 2))}
    return replace(bench, saved=saved), goals
