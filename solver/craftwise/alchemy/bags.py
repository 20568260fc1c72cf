"""Which bags some steps take their pieces from, and give their pieces to.

What an earlier step gave is taken first; then the crafter's own pieces, the party's, and the others' by name.
Parts go to the owner of the whole. All else goes to the crafter. Kept pieces and tools stay where they were.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from craftwise.alchemy.bench import Bag, Bench, Loan
from craftwise.alchemy.moves import Step
from craftwise.alchemy.referee import Foul
from craftwise.model import Frozen


class BagChange(Frozen):
    item: str
    owner: str | None
    soulbound: bool
    count: int
    """How many more the bag holds afterwards; below 0 if fewer."""


class BagChanges(NamedTuple):
    changes: tuple[BagChange, ...]
    loans: tuple[Loan, ...]
    """All that the crafter has of anyone else's at some moment, tools and kept pieces too."""


def bag_changes(bench: Bench, steps: Iterable[Step]) -> BagChanges:
    """`steps` are as `judge` passed them, one after another, starting from the bench's stock."""
    bags = _Bags(bench)
    for step in steps:
        if step.action == "break":
            for bag, count in bags.draw(step.item, step.times, only=step.bag):
                for part, each in step.gives.items():
                    bags.give(part, Bag(owner=bag.owner), count * each)
            continue
        for name, used in step.used.items():
            consumed = step.consumed.get(name, 0)
            bags.draw(name, consumed * step.times - step.reused(name))
            bags.draw(name, used - consumed, put_back=True)
        bag = Bag(owner=bench.crafter, soulbound=bool(step.craft and step.craft.soulbound))
        for name, count in step.gives.items():
            bags.give(name, bag, count * step.times - step.reused(name))
    return BagChanges(bags.changes(), bags.loans())


class _Bags:
    def __init__(self, bench: Bench) -> None:
        self._bench = bench
        self._given: dict[str, Counter[Bag]] = defaultdict(Counter)
        self._taken: dict[str, Counter[Bag]] = defaultdict(Counter)
        self._most_out: Counter[tuple[str, Bag]] = Counter()

    def give(self, item: str, bag: Bag, count: int) -> None:
        self._given[item][bag] += count

    def draw(
        self, item: str, count: int, *, only: Bag | None = None, put_back: bool = False
    ) -> list[tuple[Bag, int]]:
        given, taken, drawn = self._given[item], self._taken[item], []
        for bag in sorted(given, key=lambda bag: bag.soulbound):
            if only in (None, bag) and (share := min(count, given[bag])):
                drawn.append((bag, share))
                count -= share
                given[bag] -= 0 if put_back else share
        free: Counter[Bag] = Counter()
        for holding in self._bench.holdings.get(item, ()) if count else ():
            free[holding.bag] += holding.free
        for bag in free:
            if only in (None, bag) and (share := min(count, free[bag] - taken[bag])):
                drawn.append((bag, share))
                count -= share
                self._most_out[item, bag] = max(self._most_out[item, bag], taken[bag] + share)
                taken[bag] += 0 if put_back else share
        if count:
            raise Foul(f"the bags are {count:,} short of {item}")
        return drawn

    def changes(self) -> tuple[BagChange, ...]:
        changes = [
            BagChange(item=item, owner=bag.owner, soulbound=bag.soulbound, count=count)
            for item in self._given
            for bag in {*self._given[item], *self._taken[item]}
            if (count := self._given[item][bag] - self._taken[item][bag])
        ]
        return tuple(sorted(changes, key=lambda each: (each.item, each.owner or "", each.soulbound)))

    def loans(self) -> tuple[Loan, ...]:
        loans = [
            Loan(material=item, owner=bag.owner, count=count)
            for (item, bag), count in self._most_out.items()
            if bag.owner and not self._bench.is_own(bag.owner)
        ]
        return tuple(sorted(loans, key=lambda loan: (loan.material, loan.owner)))
