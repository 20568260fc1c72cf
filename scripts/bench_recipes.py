"""Times `can` and `plan` on books of recipes, and sets them beside general solvers and a greedy planner.

python -m scripts.bench_recipes [BOOK ...] [--cases expected.jsonl] [--seeds 3]

Each book, and one that is made up, gets fresh random stocks. A file of cases has a JSON object on each line:
`book` (a file beside it, or its text), `stock`, `goals` and the known `cost`.
"""

import argparse
import csv
import json
import random
import statistics
import tempfile
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp
from scipy.sparse import dok_array

from craftwise.alchemy.plans.model import PlanModel
from craftwise.alchemy.plans.planner import plan
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.replay import replay
from craftwise.alchemy.plans.scope import Prospects
from craftwise.alchemy.recipes.greedy import GreedyBuilder
from craftwise.alchemy.recipes.makeable import makeable
from craftwise.alchemy.recipes.reachable import MAX_TIMES
from craftwise.files.alchemy import read_bench, read_book
from craftwise.files.text import Source
from craftwise.optimise import cp_sat
from craftwise.optimise.deadline import Deadline
from scripts.generate import recipe_book
from scripts.timing import CRAFTWISE, command_seconds, output, ratio, seconds

_GOALS_A_STOCK = 20
_ITEMS_A_SAMPLE = 100


def write_stock(book, path, rng):
    """Most raw materials, and a few things that are made."""
    with path.open("w", encoding="utf-8", newline="") as file:
        sheet = csv.writer(file)
        sheet.writerow(["name", "count", "cost"])
        for name in book.items:
            if rng.random() < (0.04 if name in book.makers else 0.6):
                sheet.writerow([name, rng.choice([1, 2, 3, 5, 10, 30]), rng.randint(1, 20)])


def by_highs(program):
    matrix = dok_array((len(program.rows), len(program.bounds)))
    for row, (terms, _) in enumerate(program.rows):
        for column, weight in terms.items():
            matrix[row, column] = weight
    floors = [floor for _, floor in program.rows]
    ceilings = [floor if row in program.exact else np.inf for row, floor in enumerate(floors)]
    ones, bounds = np.ones(len(program.bounds)), Bounds(*zip(*program.bounds, strict=True))
    milp(ones, constraints=LinearConstraint(matrix, floors, ceilings), integrality=ones, bounds=bounds)


def by_cp_sat(program):
    model = cp_sat.new_model()
    columns = [model.new_int_var(low, high, "") for low, high in program.capped(10_000).bounds]
    for row, (terms, floor) in enumerate(program.rows):
        total = cp_sat.weighted([columns[column] for column in terms], list(terms.values()))
        model.add(total == floor if row in program.exact else total >= floor)
    cp_sat.minimise(model, sum(columns), deadline=Deadline(1), small=False)


def one_model_an_item(bench, solve, items, prospects):
    """Each model has the recipes that could feed its item. It is spared checking the order of the steps."""
    for item in items:
        solve(PlanModel(PlanQuestion(bench, {item: (1, 1)}, prospects=prospects)).program)


def for_every_item(bench, solve, rng):
    """The plain way, which rules nothing out beforehand. It is timed on a sample of the items, and scaled."""
    every = sorted(bench.book.makers)
    sample = rng.sample(every, min(len(every), _ITEMS_A_SAMPLE))
    with_all_recipes = Prospects(bench, dict.fromkeys(bench.book.items, MAX_TIMES))
    taken = seconds(partial(one_model_an_item, bench, solve, sample, with_all_recipes), 1)
    return taken * len(every) / len(sample)


def after_reachability(bench, solve):
    """A generous baseline, which is given our own reachability, and models only what that leaves."""

    def work():
        prospects = Prospects(replace(bench))
        one_model_an_item(bench, solve, bench.book.makers.keys() & prospects.makers.keys(), prospects)

    return seconds(work, 1)


class CheapestFirst(GreedyBuilder):
    """The usual recursive planner: each item by its cheapest recipe that works out."""

    def _ways_to(self, item):
        book = self._bench.book

        def cost(way):
            costs = (n * min(map(book.costs.get, book.members(name))) for name, n in way.takes.items())
            return sum(costs) / way.gives[item]

        return sorted(super()._ways_to(item), key=cost)


def against_greedy(bench, rng):
    """The best cost and greedy's, or None where it fails, for some items that take more than one step."""
    found = makeable(bench, bench.book.makers, Deadline())
    items = [item for item, each in found.items() if each.works and each.direct_cost is None]
    greedy = CheapestFirst(Prospects(bench))
    for item in rng.sample(items, min(len(items), _GOALS_A_STOCK)):
        actions = greedy.one_more(item)
        yield plan(bench, {item: 1}).cost, replay(bench, {item: 1}, actions).cost if actions else None


def time_book(label, path, folder, seeds, rng):
    book, stock = read_book([Source(path.name, path.read_bytes())]), Path(folder, "stock.csv")
    label = f"{label} ({len(book.recipes):,} recipes)"
    runs, costs = [], []
    for _ in range(seeds):
        write_stock(book, stock, rng)
        bench = read_bench(path, stock)
        ours = seconds(lambda: makeable(replace(bench), book.makers, Deadline()), 3)  # noqa: B023
        theirs = [for_every_item(bench, solve, rng) for solve in (by_highs, by_cp_sat)]
        theirs += [after_reachability(bench, solve) for solve in (by_highs, by_cp_sat)]
        runs.append((command_seconds("can", "--book", path, "--stock", stock, runs=3), ours, *theirs))
        costs += against_greedy(bench, rng)
    whole, ours, highs, sat, spared_highs, spared_sat = map(statistics.median, zip(*runs, strict=True))
    ratio(f"`can` on {label} / on the sample party, whole commands", whole, command_seconds("can"), at_most=2)
    scaled = f"(scaled up from {_ITEMS_A_SAMPLE} items) / `can` on it, in process"
    ratio(f"One HiGHS model an item {scaled}", highs, ours, at_least=10)
    ratio(f"One CP-SAT model an item {scaled}", sat, ours, at_least=20)
    ratio("HiGHS on only the items that our reachability leaves / `can`", spared_highs, ours)
    ratio("CP-SAT on only those / `can`", spared_sat, ours)
    fails = sum(greedy is None for _, greedy in costs)
    overpays = sum(greedy is not None and greedy > best for best, greedy in costs)
    print(f"| Greedy on {len(costs)} of its longer plans | fails on {fails} | overpays on {overpays} | |")


def time_cases(path, folder):
    times, right = [], 0
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        book, stock = Path(folder, "book.txt"), Path(folder, "stock.csv")
        is_text = "\n" in case["book"]
        book.write_text(case["book"] if is_text else path.with_name(case["book"]).read_text("utf-8"), "utf-8")
        stock.write_text(case["stock"], "utf-8")
        goals = [f"{name} x{count}" for name, count in case["goals"].items()]
        started = time.perf_counter()
        answer = json.loads(output(CRAFTWISE, "plan", *goals, "--book", book, "--stock", stock, "--json"))
        times.append(time.perf_counter() - started)
        right += answer["proven"] and answer["cost"] == case["cost"]
    label = f"The slowest of {len(times)} plans ({right} right and proven) / a one-craft plan"
    ratio(label, max(times), command_seconds("plan", "Shovel"), at_most=3)


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("books", nargs="*", type=Path)
    parser.add_argument("--cases", type=Path, help="Plans with known costs.")
    parser.add_argument("--seeds", type=int, default=3, help="How many stocks each book is timed on.")
    options = parser.parse_args(arguments)
    seed = random.randrange(10**9)
    print(f"Seed {seed}")
    cp_sat.new_model()  # The baseline is not charged for its import.
    with tempfile.TemporaryDirectory() as folder:
        made_up = Path(folder, "made-up.txt")
        made_up.write_text(recipe_book(800, seed), "utf-8")
        for label, path in [
            ("a made-up book", made_up),
            *((each.name, each.resolve()) for each in options.books),
        ]:
            time_book(label, path, folder, options.seeds, random.Random(seed))
        if options.cases:
            time_cases(options.cases, folder)


if __name__ == "__main__":
    main(None)
