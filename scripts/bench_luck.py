"""Times plans that count the dice, as whole commands, against a one-craft plan and plain Monte Carlo.

    python -m scripts.bench_luck [--seed N] [--books 3] [--runs 3]

Plain Monte Carlo plays runs with `plan`: it rolls for the goals, and follows a sure plan for them all or
else for any one piece. It is timed on a few runs, and scaled to the runs that the stated error would take.
"""

import argparse
import json
import random
import statistics
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace

from craftwise.alchemy.bench import Holding
from craftwise.alchemy.can import can
from craftwise.alchemy.plans.planner import plan
from craftwise.files.alchemy import read_bench
from scripts.generate import generate
from scripts.timing import CRAFTWISE, command_seconds, output, ratio, seconds

ON_THE_SAMPLE = [
    ("the Breastplate", {"Hyper Dimensional Mythrite Breastplate": 1}, 0.002),
    ("three gambles", {"Tent": 1, "Warding Stone": 1, "Waterbreathing Draught": 1}, 0.002),
    ("two Tents", {"Tent": 2}, 0.01),
    ("eight Shovels", {"Shovel": 8}, 0.03),
]
ERROR_ON_FRESH_BOOKS = 0.002
SECONDS_OF_RUNS = 3
"""Plain Monte Carlo is timed for about so long."""


def plain_run(bench, goals, rng):
    left = Counter(goals)
    while left:
        rolled = {name: tuple(rng.choices(range(1, 7), k=3)) for name in left}
        bench = replace(bench, saved={**rolled, **bench.saved})
        if plan(bench, left, shopping=False).works:
            return True
        pieces = (plan(bench, {name: 1}, shopping=False) for name in left if left.total() > 1)
        if not (piece := next((each for each in pieces if each.works), None)):
            return False
        hand = bench.usable - Counter(piece.spent) + Counter(piece.left) + Counter(piece.goals)
        stock = tuple(Holding(item=name, count=count) for name, count in hand.items())
        saved = {name: dice for name, dice in bench.saved.items() if name not in piece.goals}
        bench, left = replace(bench, stock=stock, saved=saved), left - Counter(piece.goals)
    return True


def monte_carlo_seconds(bench, goals, chance, error):
    """Three runs in `1 / error` are the fewest that bound a chance near 0."""
    rng, started, timed_runs = random.Random(0), time.perf_counter(), 0
    while time.perf_counter() - started < SECONDS_OF_RUNS:
        plain_run(bench, goals, rng)
        timed_runs += 1
    runs = max(1.96**2 * chance * (1 - chance) / error**2, 3 / error)
    return runs * (time.perf_counter() - started) / timed_runs


def timed_plan(goals, runs, *files):
    """The command's time, and its answer."""
    arguments = ["plan", *(f"{name} x{count}" for name, count in goals.items()), *files, "--json"]
    printed = []
    return seconds(lambda: printed.append(output(CRAFTWISE, *arguments)), runs), json.loads(printed[0])


def chance_text(answer):
    return f"{100 * answer['chance']:.3g}% ± {100 * answer['chance_error']:.2g}"


def on_the_sample(one_craft, runs):
    for label, goals, error in ON_THE_SAMPLE:
        took, answer = timed_plan(goals, runs)
        ratio(f"`plan`, {label} ({chance_text(answer)}) / a one-craft plan", took, one_craft, at_most=10)
        plain = monte_carlo_seconds(read_bench(), goals, answer["chance"], error)
        ratio(f"Monte Carlo to ±{100 * error:g} points, scaled up / `plan`, {label}", plain, took)


def on_fresh_books(one_craft, count, rng, books):
    """The goals are each book's likeliest gambles."""
    results = []
    while len(results) < books:
        with tempfile.TemporaryDirectory() as folder:
            book, stock = generate("ordinary", 40, 60, rng.randrange(10**9)).write(folder)
            bench = read_bench(book, stock)
            gambles = sorted(
                (row for row in can(bench, advice=False).formulas if 0 < row.odds < 1),
                key=lambda row: -row.odds,
            )
            if len(gambles) >= count:
                goals = {row.formula: 1 for row in gambles[:count]}
                took, answer = timed_plan(goals, 1, "--book", book, "--stock", stock)
                plain = monte_carlo_seconds(bench, goals, answer["chance"], ERROR_ON_FRESH_BOOKS)
                results.append((took, plain, answer["chance_error"]))
    took, plain, errors = zip(*results, strict=True)
    label = f"{count} gambles on 40 × 60"
    worst = f"slowest of {books}; errors up to ±{100 * max(errors):.2g}"
    ratio(f"`plan`, {label} ({worst}) / a one-craft plan", max(took), one_craft, at_most=10)
    ratio(
        f"Monte Carlo to ±{100 * ERROR_ON_FRESH_BOOKS:g} points, scaled up / `plan`, {label} (medians)",
        statistics.median(plain),
        statistics.median(took),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int)
    parser.add_argument("--books", type=int, default=3)
    parser.add_argument("--runs", type=int, default=3, help="of each command on the sample party")
    options = parser.parse_args()
    one_craft, rng = command_seconds("plan", "Shovel"), random.Random(options.seed)
    on_the_sample(one_craft, options.runs)
    for count in (3, 6):
        on_fresh_books(one_craft, count, rng, options.books)
    imports = seconds(lambda: output(sys.executable, "-c", "import numpy, typer, pydantic.main"))
    ratio(
        "`can`, with prepared odds / importing NumPy, typer and pydantic",
        command_seconds("can"),
        imports,
        at_most=2,
    )


if __name__ == "__main__":
    main()
