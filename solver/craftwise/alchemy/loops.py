"""Craft-and-break loops that end with all that they began with, and more, with no portent's help.

A linear program looks for a mix of breaks and crafts that loses nothing and gains something. Its crafts
are found as they are needed: its duals price every item, and the search finds each formula's cheapest
craft at those prices. When no craft is worth more than its pieces, the prices prove that no loop is left.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from craftwise import progress
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_CAPACITY, MAX_COUNT, Book
from craftwise.alchemy.portents import NO_HELP
from craftwise.alchemy.referee import referee
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import move_of
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.glop import Relaxation
from craftwise.optimise.integer import minimise_program
from craftwise.optimise.program import Program

_FINENESS = 1_000_000


class CutShort(Exception):
    """The search for loops did not finish."""


@dataclass(frozen=True)
class Step:
    item: str
    breaks: bool
    takes: Counter[str]
    gives: Counter[str]

    @property
    def change(self) -> dict[str, int]:
        return {name: self.gives[name] - self.takes[name] for name in sorted({*self.takes, *self.gives})}


Loop = list[tuple[Step, int]]
"""Each step, and how many times it is taken; breaks first."""


def gain_of(loop: Loop) -> Counter[str]:
    gain: Counter[str] = Counter()
    for step, times in loop:
        gain.update({name: change * times for name, change in step.change.items()})
    return +gain


def gaining_loops(book: Book, deadline: Deadline) -> Iterator[Loop]:
    """Loops, each of which does without the first step of those before. The book has no cycle of parts."""
    steps = [
        Step(name, True, Counter([name]), Counter({part.item: part.count for part in book.items[name].parts}))
        for name in book.parts
    ]
    renewable = sorted({*book.formulas, *(name for step in steps for name in step.gives)})
    program = Program()
    rows = {name: program.at_least({}) for name in dict.fromkeys([*renewable, *book.parts])}
    one_step_in_all = program.at_least({}, -1)
    mix, formulas, columns = Relaxation(program), list(book.formulas), 0
    while True:
        progress.tick("Looking for loops")
        for step in steps[columns:]:
            mix.column({rows[name]: change for name, change in step.change.items()} | {one_step_in_all: -1})
        columns = len(steps)
        mix.aim_at({column: -sum(step.change.values()) for column, step in enumerate(steps)})
        best = mix.minimise(deadline)
        if best is None or deadline.passed:
            raise CutShort
        if best.value < -1e-9:
            loop = _in_whole_steps(
                [s for s, share in zip(steps, best.values, strict=True) if share], deadline
            )
            yield loop
            first = loop[0][0]
            formulas = [name for name in formulas if first.breaks or name != first.item]
            for column, step in enumerate(steps):
                if (step.item, step.breaks) == (first.item, first.breaks):
                    mix.close(column)
            continue
        prices = {name: round((1 + best.duals[rows[name]]) * _FINENESS) for name in renewable}
        steps += [step for step in _crafts_that_pay(book, formulas, prices, deadline) if step not in steps]
        if len(steps) == columns:
            return


def _crafts_that_pay(
    book: Book, formulas: Sequence[str], prices: dict[str, int], deadline: Deadline
) -> Iterator[Step]:
    bench, plenty = Bench(book, ()), dict.fromkeys(prices, MAX_CAPACITY)
    shelf = Shelf(Lot(price, name, MAX_CAPACITY, book.items[name].values) for name, price in prices.items())
    search = Search(
        shelf, bench.feats, [Ask.of(book.formulas[name]) for name in formulas], ((NO_HELP,),), deadline
    )
    if (search.bound < search.weight).any():
        raise CutShort
    for number, name in enumerate(formulas):
        if search.weight[number, 0] < prices[name]:
            craft = referee(
                bench, move_of(bench, name, None, shelf, search.placement(number, 0) or {}), plenty
            )
            yield Step(name, False, craft.used, Counter([name]))


def _in_whole_steps(steps: Sequence[Step], deadline: Deadline) -> Loop:
    """The shortest loop that these steps make."""
    program = Program()
    changes: dict[str, dict[int, int]] = {}
    for step in steps:
        column = program.column(MAX_COUNT)
        for name, change in step.change.items():
            changes.setdefault(name, {})[column] = change
    for terms in changes.values():
        program.at_least(terms)
    program.at_least({column: sum(step.change.values()) for column, step in enumerate(steps)}, 1)
    length = dict.fromkeys(range(len(steps)), 1)
    found = minimise_program(program, length, deadline=deadline)
    if found.values is None:
        raise CutShort
    return [(step, times) for step, times in zip(steps, found.values, strict=True) if times]
