"""Generated inventories in random mixes of layouts: the bags are exactly right, or the reader asks."""

import csv
import random
from collections import Counter
from io import StringIO
from itertools import zip_longest

import pytest

from craftwise.files.alchemy import Doubt, read_stock
from tests.files.reading import book, source, xlsx

KNOWN = ["Oak Rod", "Iron Ingot", "Ruby", "Iron Plate", "Shovel"]
ITEMS = [*KNOWN, "Odd Gem", "Dried Kelp"]
CRAFTERS = ["Ash", "Bo", "Cy"]
BOOK = book()
EXTRAS = {
    "Weight": lambda rng: rng.choice([1, 2, 0.5]),
    "Type": lambda rng: rng.choice(["Material", "Item", "Loot", "Ore", "Ingredient"]),
    "Notes": lambda rng: rng.choice(["", "Keep", "Bag", "from the mine"]),
}


class Inventory:
    """Lays out random pieces, and remembers the bags and the answers that they call for."""

    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.bags = Counter()
        self.answers = {"name=Item", "name=Name", "name=Material"}

    def pieces(self, owner):
        pieces = [(item, self.rng.randint(1, 40)) for item in self.rng.sample(ITEMS, self.rng.randint(1, 4))]
        for item, count in pieces:
            self.bags[owner, item] += count
        return pieces

    def table(self, owner=None):
        """With no `owner`, it may have an Owner column, or a column for each crafter."""
        rng, name = self.rng, self.rng.choice(["Item", "Name", "Material"])
        count = rng.choice(["Qty", "Count", "Amount", "Have", "Left", "Anzahl"])
        self.answers.add(f"count={count}")
        kind = "plain" if owner else rng.choice(["plain", "owners", "bags"])
        rows, counts = [], [count]
        if kind == "bags":
            counts = rng.sample(CRAFTERS, 2)
            rows = [{name: item, each: number} for each in counts for item, number in self.pieces(each)]
        for each in {"plain": [owner], "owners": rng.sample([*CRAFTERS, None], 2), "bags": []}[kind]:
            whose = {"Owner": each or rng.choice(["-", "Shared", ""])} if kind == "owners" else {}
            rows += [{name: item, count: number} | whose for item, number in self.pieces(each)]
        extras = rng.sample(sorted(EXTRAS), rng.randint(0, 2))
        rows = [row | {extra: EXTRAS[extra](rng) for extra in extras} for row in rows]
        if rng.random() < 0.3:
            sums = {each: sum(row.get(each, 0) for row in rows) for each in counts}
            rows.insert(rng.choice([0, len(rows)]), {name: rng.choice(["Total", "Subtotal:", "SUM"])} | sums)
        headers = [name, *counts, *["Owner"] * (kind == "owners"), *extras]
        if rng.random() < 0.3:
            rng.shuffle(headers)
        return [headers, *([row.get(header, "") for header in headers] for row in rows)]

    def titled(self):
        owner = self.rng.choice([None, None, *CRAFTERS])
        title = self.rng.choice([owner, f"{owner}'s bag"] if owner else ["", "Party loot", "Session 3"])
        return [[title]] * bool(title) + self.table(owner)

    def band(self):
        if self.rng.random() < 0.7:
            return self.titled()
        left, right = self.titled(), self.titled()
        width = max(map(len, left)) + 1
        return [
            [*one, *[""] * (width - len(one)), *other]
            for one, other in zip_longest(left, right, fillvalue=[])
        ]

    def grid(self):
        return [row for _ in range(self.rng.randint(1, 3)) for row in (*self.band(), [])]

    def csv(self):
        csv.writer(text := StringIO(), delimiter=self.rng.choice(",;\t")).writerows(self.grid())
        return text.getvalue()

    def xlsx(self):
        tabs = {owner: self.table(owner) for owner in self.rng.sample(CRAFTERS, self.rng.randint(0, 3))}
        tabs["Stock"] = self.grid()
        if self.rng.random() < 0.5:
            sums = [[item, sum(self.bags[each, item] for each in (*CRAFTERS, None))] for item in ITEMS]
            tabs["Totals"] = [["Item", "Qty"], *(row for row in sums if row[1])]
        return xlsx(**tabs)

    def md(self):
        rng, lines = self.rng, ["---", "tags: [loot]", "---"]
        for _ in range(rng.randint(1, 4)):
            owner = rng.choice([None, *CRAFTERS])
            lines += [f"## {owner or 'From the cave'}", "We should sell some of this soon.", ""]
            if rng.random() < 0.5:
                header, *rows = ("| " + " | ".join(map(str, row)) + " |" for row in self.table(owner))
                lines += [header, "|" + "---|" * (header.count("|") - 1), *rows, ""]
                continue
            for item, count in self.pieces(owner):
                shown = rng.choice(["{}", "[[{}]]", "**{}**", "[[page|{}]]"]).format(item)
                lines += [f"{rng.choice(['-', '- [x]', '- [ ]'])} {shown} x{count}"]
            lines += ["- ~~Ruby x2~~", ""]
        return "\n".join(lines)

    def answer(self, doubt):
        """As the one who keeps the file would."""
        right = [
            value
            for value, _ in doubt.answers
            if value in self.answers or set(value.removeprefix("owner=").split(", ")) <= set(CRAFTERS)
        ]
        assert right, doubt
        return right[0]


@pytest.mark.parametrize("kind", ["csv", "xlsx", "md"])
def test_the_bags_are_exactly_right_once_any_doubts_are_answered(kind):
    for seed in range(100):
        inventory, answers = Inventory(seed), []
        file = source(getattr(inventory, kind)(), f"bags.{kind}")
        while True:
            try:
                loaded = read_stock(BOOK, [file], crafters=CRAFTERS, columns=answers)
                break
            except Doubt as doubt:
                assert inventory.answer(doubt) not in answers, seed
                answers.append(inventory.answer(doubt))
        assert +Counter({(each.owner, each.item): each.count for each in loaded.stock}) == +inventory.bags, (
            seed
        )
