"""Times `craftwise plan` as a whole command against a one-craft plan, and sets it beside crafting greedily.

python -m scripts.bench_plans [--sheet potionomics_ingredients.csv] [--seeds 3] [--wait-seeds 20]

Every figure is over fresh seeds whose goals have a plan. The others are passed over, and counted.
"""

import argparse
import csv
import json
import random
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import count as count_from
from itertools import islice
from pathlib import Path

from craftwise.alchemy.plans.planner import plan, plan_most
from craftwise.alchemy.plans.replay import replay
from craftwise.files.alchemy import read_bench
from scripts.generate import Material, generate
from scripts.moves import best_move
from scripts.timing import CRAFTWISE, command_seconds, output, ratio

_SHOVELS = """Shovel: [1 Wood, 3 Metal], Capacity 3, Core n/a
Shovel breaks into:
- Iron Plate [2 Metal]
- Oak Rod [1 Wood]
- Iron Ingot [1 Metal]
"""


def sheet_materials(path, rng):
    """The Potionomics sheet has no counts, so they are made up as the generator's are."""
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    values = [{e: int(row[column]) for e, column in enumerate("ABCDE") if int(row[column])} for row in rows]
    return [
        Material(f"Ingredient {number}", each, rng.choices([1, 2, 3, 6], [3, 2, 1, 1])[0], int(row["Price"]))
        for number, (row, each) in enumerate(zip(rows, values, strict=True))
    ]


def many_crafts(folder, seed, crafts, kind="ordinary", times=None, sheet=None):
    """A book, a stock, and goals: equal numbers of ten formulas, each of which can be made alone."""
    case = generate(kind, 206 if kind == "large" else 150, 30, seed)
    if sheet:
        case = replace(case, materials=sheet_materials(sheet, random.Random(seed)))
    book, stock = case.for_plans(times or max(1, crafts // 16)).write(folder)
    bench = read_bench(book, stock)
    formulas = [name for name in bench.formulas if best_move(bench, name, [None]).works][:10]
    return book, stock, dict.fromkeys(formulas, crafts // 10)


def wide_crafts(folder, seed, formulas=None):
    """Four copies each at Capacity 30."""
    case = generate("ordinary", 150, formulas or 3 + seed % 8, seed).for_plans(8)
    wide = [
        replace(each, capacity=30, needs={e: need * 30 // each.capacity for e, need in each.needs.items()})
        for each in case.formulas
    ]
    return *replace(case, formulas=wide).write(folder), {each.name: 4 for each in wide}


def shovels(folder, seed):
    rng = random.Random(seed)
    book, stock = Path(folder, "shovels.txt"), Path(folder, "bag.txt")
    book.write_text(_SHOVELS, "utf-8")
    counts = {"Oak Rod": 1000, "Iron Plate": 1000, "Iron Ingot": 1000, "Shovel": 0}
    stock.write_text(
        "".join(f"{name} x{count + rng.randint(1, 500)}\n" for name, count in counts.items()), "utf-8"
    )
    return book, stock, {"Shovel": 1000}


def two_portents(goals, seed):
    rng = random.Random(seed)
    return [
        word
        for name in rng.sample(sorted(goals), 2)
        for word in ("--saved", f"{name}={rng.choice(['1,3,5', '3,4,6', '1,2,3', '4,5,6', '2,6,6'])}")
    ]


def timed(book, stock, goals, *options):
    words = [f"{name} x{count}" for name, count in goals.items()]
    started = time.perf_counter()
    printed = output(CRAFTWISE, "plan", *words, "--book", book, "--stock", stock, "--json", *options)
    return time.perf_counter() - started, json.loads(printed)


def with_a_plan(wanted, first_seed, attempt):
    """The first `wanted` results that are not None, and how many seeds it took."""
    results = ((seed, attempt(seed)) for seed in count_from(first_seed))
    seeds, found = zip(*islice((each for each in results if each[1] is not None), wanted), strict=True)
    return found, seeds[-1] - first_seed + 1


def speeds(folder, wanted, first_seed, sheet):
    large = "the Potionomics sheet" if sheet else "a sheet like Potionomics'"
    cases = [
        ("50 crafts of 10 formulas", 2, lambda seed: many_crafts(folder, seed, 50)),
        ("1,000 such crafts", 4, lambda seed: many_crafts(folder, seed, 1000)),
        ("1,000 Shovels", 1.5, lambda seed: shovels(folder, seed)),
        ("50 crafts, two saved portents", 10, lambda seed: many_crafts(folder, seed, 50)),
        (f"50 crafts from {large}", 10, lambda seed: many_crafts(folder, seed, 50, "large", sheet=sheet)),
    ]
    timed(*shovels(folder, 0))
    for label, target, make in cases:

        def run(seed, make=make, saved="saved" in label):
            book, stock, goals = make(seed)
            whole, answer = timed(book, stock, goals, *(two_portents(goals, seed) if saved else ()))
            if answer["works"] is False:
                return None
            one, _ = timed(book, stock, {min(goals): 1})
            return whole / one, whole, one, answer["proven"]

        runs, tried = with_a_plan(wanted, first_seed, run)
        _, whole, one, _ = sorted(runs)[wanted // 2]
        proven, worst = sum(proven for *_, proven in runs), max(runs)[0]
        summary = (
            f"median of the {wanted} seeds in {tried} that have a plan; {proven} proven, worst {worst:.1f}×"
        )
        ratio(f"{label}, over one craft ({summary})", whole, one, at_most=target)


def longest_waits(folder, seeds, sheet):
    """Every seed counts, those with no plan too, as they wait for a shopping list."""
    cases = {
        "50 crafts with values in the hundreds": partial(many_crafts, crafts=50, kind="large", sheet=sheet),
        "200 such crafts, from too small a stock": partial(
            many_crafts, crafts=200, kind="large", times=1, sheet=sheet
        ),
        "4 copies each of 3 to 10 formulas at Capacity 30": wide_crafts,
    }
    one = command_seconds("plan", "Shovel")
    for label, make in cases.items():
        waits, answers = zip(*(timed(*make(folder, seed)) for seed in seeds), strict=True)
        gap = max((1 - each["bound"] / each["cost"] for each in answers if each["cost"]), default=0)
        proven = sum(each["proven"] and each["shopping_proven"] is not False for each in answers)
        summary = f"slowest of {len(seeds)}; {proven} proven, widest gap {gap:.2%}"
        ratio(f"{label}, over one craft ({summary})", max(waits), one, at_most=12)


def greedy_cost(bench, goals):
    """One craft after another, each at its cheapest. None if it gets stuck."""
    hand, actions = Counter(bench.usable), []
    for name in Counter(goals).elements():
        if not (move := best_move(bench, name, [None], hand).best):
            return None
        hand -= move.used
        actions.append((move, 1))
    return replay(bench, goals, actions).cost


def against_greedy(folder, wanted, first_seed):
    """On the timed goals, and on goals that stretch a small stock as far as it goes."""

    def costs(seed, tight):
        book, stock, goals = many_crafts(folder, seed, 50, times=1 if tight else None)
        bench = read_bench(book, stock)
        if tight:
            *others, last = goals
            goals = plan_most(bench, last, dict.fromkeys(others, 2), time_limit=1).goals
        answer = plan(bench, goals, shopping=False)
        return (answer.cost, greedy_cost(bench, answer.goals)) if answer.works else None

    for label, tight in (("50 crafts, pieces to spare", False), ("as much as the stock allows", True)):
        pairs, _ = with_a_plan(wanted, first_seed, partial(costs, tight=tight))
        savings = [1 - cost / greedy for cost, greedy in pairs if greedy]
        saved = f"median saving {statistics.median(savings):.1%}, most {max(savings):.1%}" if savings else ""
        stuck = f"greedy fails on {wanted - len(savings)} of {wanted} plans"
        print(f"| Over greedy: {label} | {stuck} | {saved} | |", flush=True)


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sheet", help="The Potionomics ingredient sheet; without it, a like one is made up."
    )
    parser.add_argument("--seeds", type=int, default=3, help="How many plans each case is timed on.")
    parser.add_argument("--wait-seeds", type=int, default=20, help="How many the longest wait is taken from.")
    parser.add_argument("--greedy-seeds", type=int, default=10, help="How many are set beside greedy's.")
    options = parser.parse_args(arguments)
    first_seed = random.randrange(10**9)
    print(f"Seeds from {first_seed}")
    with tempfile.TemporaryDirectory() as folder:
        speeds(folder, options.seeds, first_seed, options.sheet)
        longest_waits(folder, range(first_seed, first_seed + options.wait_seeds), options.sheet)
        against_greedy(folder, options.greedy_seeds, first_seed)


if __name__ == "__main__":
    main(None)
