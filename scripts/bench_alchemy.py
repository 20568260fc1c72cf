"""`can` beside plain CP-SAT, which solves one model for each formula and each of the 25 effects.

    python -m scripts.bench_alchemy [--seed N] [FOLDER ...]

Each FOLDER holds a book.txt and a stock.csv to time as well. CP-SAT is timed in process on a sample of
the formulas, at the fastest of several settings, and must agree with `can` on every one of them.
"""

import argparse
import math
import random
import sys
import tempfile
import time
from pathlib import Path

from ortools.sat.python import cp_model

from craftwise.alchemy.can import can
from craftwise.alchemy.items import TICKS
from craftwise.alchemy.portents import NO_HELP, portents
from craftwise.alchemy.search.asks import Ask
from craftwise.alchemy.search.model import add_craft
from craftwise.alchemy.search.moves import costed_shelf
from craftwise.dice.hands import hands
from craftwise.files.alchemy import read_bench
from scripts.generate import generate
from scripts.timing import command_seconds, output, peak_megabytes, ratio, seconds

SAMPLE = 20
TARGETS = {
    ("ordinary", 40, 60): (100, None),
    ("ordinary", 200, 200): (300, None),
    ("ordinary", 500, 1000): (1500, 750),
    ("contested", 200, 200): (250, 250),
    ("crowded", 40, 200): (30, 60),
    ("large", 200, 200): (None, None),
}
_LEAN = {"cp_model_presolve": False, "cp_model_probing_level": 0, "symmetry_level": 0, "num_workers": 1}
SETTINGS = [{}, {"num_workers": 1}, _LEAN | {"linearization_level": 1}, _LEAN | {"linearization_level": 2}]
EFFECTS = list(dict.fromkeys(each.effect for dice in hands(3) for each in portents(dice)))


def plain_cp_sat(bench, formula, setting):
    """The formula's odds, cost and mean cost; None if CP-SAT stalls at this setting."""
    shelf, unit = costed_shelf(bench, bench.usable)
    costs = {}
    for effect in EFFECTS:
        model, solver = cp_model.CpModel(), cp_model.CpSolver()
        craft = add_craft(model, shelf, Ask.of(bench.formulas[formula]), bench.feats, effect)
        if not effect.keeps_all:
            model.minimize(craft.weight())
        for name, value in (setting | {"max_time_in_seconds": 5}).items():
            setattr(solver.parameters, name, value)
        status = solver.solve(model)
        if status == cp_model.OPTIMAL:
            costs[effect] = round(solver.objective_value) * unit / TICKS
        elif status != cp_model.INFEASIBLE:
            return None
    rolls = [(min(costs.get(p.effect, math.inf) for p in portents(dice)), n) for dice, n in hands(3).items()]
    wins = sum(n for cost, n in rolls if cost < math.inf)
    mean = sum(cost * n for cost, n in rolls if cost < math.inf) / wins if wins else None
    return wins / 216, costs.get(NO_HELP), mean


def plain_seconds(bench, rng):
    """CP-SAT's time for the whole book, from a sample."""
    rows = rng.sample(can(bench).formulas, min(SAMPLE, len(bench.formulas)))

    def timed(setting, some):
        started = time.perf_counter()
        for row in some:
            if (found := plain_cp_sat(bench, row.formula, setting)) is None:
                return math.inf
            for ours, theirs in zip((row.odds, row.cost, row.expected_cost), found, strict=True):
                if ours != theirs and not (ours and theirs and math.isclose(ours, theirs)):
                    sys.exit(f"can and CP-SAT disagree on {row}: {found}")
        return time.perf_counter() - started

    for setting in sorted(SETTINGS, key=lambda setting: timed(setting, rows[:3])):
        if (took := timed(setting, rows)) < math.inf:
            return took / len(rows) * len(bench.formulas)
    sys.exit("CP-SAT stalled at every setting")


def compare(label, book, stock, targets, rng):
    bench = read_bench(book, stock)
    plain = plain_seconds(bench, rng)
    ratio(f"CP-SAT over `can`, {label}, in process", plain, seconds(lambda: can(bench)), at_least=targets[0])
    whole = command_seconds("can", "--book", book, "--stock", stock)
    ratio(f"CP-SAT over `can`, {label}, whole command", plain, whole, at_least=targets[1])


def advice(book, stock):
    bench = read_bench(book, stock)
    plain = seconds(lambda: can(bench, advice=False), 21)
    rituals = seconds(lambda: can(bench, advice=False, incense=True, full_moon=True), 21)
    ratio("Both rituals over plain `can`, 200 × 200, in process", rituals, plain, at_most=2)
    ratio(
        "Near misses over plain `can`, 200 × 200, in process",
        seconds(lambda: can(bench), 21),
        plain,
        at_most=2,
    )


def peak_memory(book, stock):
    megabytes = peak_megabytes("can", "--book", book, "--stock", stock)
    target = "≤ 500 MB" + ", missed" * (megabytes > 500)
    print(f"| Peak memory of `can`, 500 × 1,000 | {megabytes:.0f} MB | | {target} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("folders", nargs="*", type=Path)
    options = parser.parse_args()
    rng = random.Random(options.seed)
    print(f"seed {options.seed}", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        files = {
            size: generate(*size, options.seed).write(Path(scratch, str(n))) for n, size in enumerate(TARGETS)
        }
        for (kind, materials, formulas), targets in TARGETS.items():
            compare(f"{kind} {materials} × {formulas:,}", *files[kind, materials, formulas], targets, rng)
        advice(*files["ordinary", 200, 200])
        peak_memory(*files["ordinary", 500, 1000])
    for folder in options.folders:
        compare(folder.name, folder.resolve() / "book.txt", folder.resolve() / "stock.csv", (None, None), rng)
    importing = seconds(lambda: output(sys.executable, "-c", "from ortools.sat.python import cp_model"), 9)
    ratio(
        "`can` on the sample party over importing `cp_model`",
        command_seconds("can", runs=9),
        importing,
        at_most=1.5,
    )


if __name__ == "__main__":
    main()
