"""Made-up books and stocks for the benchmarks, from any seed.

ordinary: pieces of one to three elements. contested: every piece is single and good for several elements.
crowded: a few of each piece, worth about the same in all five. large: ordinary, with values up to 140.
"""

import random
from dataclasses import dataclass, replace
from pathlib import Path

from craftwise.alchemy.items import ELEMENTS

_VALUES = [1] * 8 + [2] * 6 + [3] * 4 + [4] * 2 + [5] * 2 + [6, 7, 8, 8]


@dataclass(frozen=True)
class Material:
    name: str
    values: dict
    count: int
    cost: int


@dataclass(frozen=True)
class Formula:
    name: str
    needs: dict
    capacity: int
    core: str | None


@dataclass(frozen=True)
class Case:
    materials: list
    formulas: list

    def for_plans(self, times):
        """No cores, half the needs, and `times` as many pieces."""
        return Case(
            [replace(each, count=each.count * times) for each in self.materials],
            [
                replace(each, core=None, needs={e: (need + 1) // 2 for e, need in each.needs.items()})
                for each in self.formulas
            ],
        )

    def write(self, folder):
        """Returns the paths of the book and the stock."""
        book, stock = Path(folder, "book.txt"), Path(folder, "stock.csv")
        book.parent.mkdir(parents=True, exist_ok=True)
        lines = [f"{each.name} {_bracketed(each.values)}" for each in self.materials] + [
            f"{each.name}: {_bracketed(each.needs)}, Capacity {each.capacity}, Core {each.core or 'n/a'}"
            for each in self.formulas
        ]
        book.write_text("\n".join(lines) + "\n", "utf-8")
        rows = [f"{each.name},{each.count},{each.cost}\n" for each in self.materials]
        stock.write_text("name,count,cost\n" + "".join(rows), "utf-8")
        return book, stock


def _bracketed(values):
    return "[" + ", ".join(f"{value} {ELEMENTS[e]}" for e, value in sorted(values.items())) + "]"


def _material(kind, name, rng):
    if kind == "crowded":
        level = rng.randint(1, 7)
        values = {e: level + rng.randint(0, 1) for e in range(5)}
        return Material(name, values, rng.randint(1, 3), max(1, round(level * rng.uniform(1, 4.5))))
    if kind == "contested":
        level = rng.choice(_VALUES)
        values = {e: max(1, level - rng.randint(0, 1)) for e in rng.sample(range(5), rng.randint(2, 4))}
        count = 1
    else:
        elements = rng.sample(range(5), rng.choices([1, 2, 3], [50, 42, 8])[0])
        values = {e: 2 * rng.randint(2, 70) if kind == "large" else rng.choice(_VALUES) for e in elements}
        count = rng.choices([1, 2, 3, 6], [3, 2, 1, 1])[0]
    return Material(name, values, count, sum(values.values()) * rng.choice([1, 1, 2, 3]) + rng.randint(0, 3))


def _formula(kind, name, materials, rng):
    elements = rng.sample(range(5), rng.choices([1, 2, 3, 4], [29, 31, 22, 18])[0])
    capacity = rng.randint(max(2, len(elements)), 8)
    per_slot = {"crowded": (3.5, 9), "large": (55, 150)}.get(kind, (4.7, 11.7))
    total = capacity * rng.uniform(*per_slot)
    shares = [rng.uniform(1, 4) for _ in elements]
    needs = {e: max(1, round(total * share / sum(shares))) for e, share in zip(elements, shares, strict=True)}
    return Formula(name, needs, capacity, rng.choice(materials).name if rng.random() < 0.26 else None)


def generate(kind, materials, formulas, seed):
    rng = random.Random(seed)
    stuff = [_material(kind, f"Stuff {number:04}", rng) for number in range(materials)]
    return Case(stuff, [_formula(kind, f"Thing {number:04}", stuff, rng) for number in range(formulas)])


def recipe_book(items, seed):
    """A book of recipes alone, in tiers: with yields, tools, groups, several ways, and blocks that unpack."""
    rng = random.Random(seed)
    raw = [f"Raw {number}" for number in range(items // 6)]
    groups = {f"Any {number}": rng.sample(raw, 4) for number in range(items // 80)}
    lines = [f"{name} is any of: {', '.join(members)}" for name, members in groups.items()]
    for name in raw[: items // 50]:
        lines += [f"{name} x9 -> Block of {name}", f"Block of {name} -> {name} x9"]
    known, tools = [*raw, *groups], []
    for number in range(items):
        for _ in range(rng.choice([1, 1, 2, 3])):
            # The earlier an item, the more often it is an ingredient.
            names = {known[int(len(known) * rng.random() ** 3)] for _ in range(rng.choice([1, 2, 2, 3]))}
            takes = " + ".join(f"{name} x{rng.choice([1, 1, 2, 3, 6])}" for name in sorted(names))
            tool = f", Tool {rng.choice(tools)}" if tools and rng.random() < 0.5 else ""
            lines.append(f"{takes} -> Item {number} x{rng.choice([1, 1, 1, 2, 4])}{tool}")
        (tools if number % 200 == 0 else known).append(f"Item {number}")
    return "\n".join(lines) + "\n"
