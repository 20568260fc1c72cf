"""Loops that end with all that they began with, and more: surely, or on average under portents.

This is column generation. A linear program looks for a mix of breaks, recipes and crafts that loses nothing
and gains something. Its duals price every item, and the search finds each formula's cheapest craft at those
prices. When no craft is worth more than its pieces, the prices prove that no loop is left.

A Shovel made of a Rod, an Ingot and a Plate breaks into just those, so nothing is surely gained. But under
Ones it needs no Rod, and under Thirteen it spends nothing. So a second kind of column is the mean of a
formula's cheapest craft under each of the 216 rolls.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Literal

from craftwise import progress
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_CAPACITY, MAX_COUNT, Book
from craftwise.alchemy.portents import NO_HELP, Effect, hand
from craftwise.alchemy.search.arrays import NEVER
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.glop import Relaxation
from craftwise.optimise.integer import minimise_program
from craftwise.optimise.program import Program

_FINENESS = 1_000_000
_NOISE = 1e-9

Rolls = Mapping[tuple[Effect, ...], int]
"""The effects that a roll lets one choose from, and how many equally likely rolls do so."""
_NO_ROLL: Rolls = {(NO_HELP,): 1}


class CutShort(Exception):
    """The search for loops did not finish."""


@dataclass(frozen=True)
class LoopMove:
    """What `takes` and `gives` have is for all of its `rounds`. A "choice" counts an item as its group."""

    item: str
    kind: Literal["break", "recipe", "choice", "craft"]
    takes: Counter[str]
    gives: Counter[str]
    rounds: int = 1

    @property
    def change(self) -> dict[str, int]:
        return {name: self.gives[name] - self.takes[name] for name in sorted({*self.takes, *self.gives})}


@dataclass(frozen=True)
class Loop:
    steps: Sequence[tuple[LoopMove, float]]
    """Each step, and how many times it is taken. Breaks come first, then recipes, then crafts."""
    sure: bool

    @property
    def gain(self) -> dict[str, float]:
        gain: dict[str, float] = {}
        for step, times in self.steps:
            for name, change in step.change.items():
                gain[name] = gain.get(name, 0) + change * times / step.rounds
        return {name: gain[name] for name in sorted(gain) if gain[name] > 1e-6}


def gaining_loops(book: Book, deadline: Deadline) -> Iterator[Loop]:
    """The sure loops, then the others. Each does without the first step of those before.

    The book has no cycle of parts. Whatever tools a step needs are taken to be held.
    """
    mix = _Mix(book, _moves_without_dice(book), book.formulas, deadline)
    while shares := mix.gaining(_NO_ROLL):
        loop = _in_whole_steps([step for step, _ in shares], deadline)
        yield loop
        mix.do_without(loop.steps[0][0])
    rolls = _rolls(book)
    mix.do_without_dead_ends()
    while shares := mix.gaining(rolls):
        # The loop that gains most may be a tangle, when making and breaking one of its items gains too.
        alone = (
            _Mix(book, [step], [step.item], deadline).gaining(rolls)
            for step, _ in shares
            if step.kind == "break" and step.item in book.formulas
        )
        for each in list(filter(None, alone)) or [shares]:
            first, times = each[0]
            yield Loop([(step, share / times) for step, share in each], sure=False)
            mix.do_without(first)


def _moves_without_dice(book: Book) -> Iterator[LoopMove]:
    for name in book.parts:
        yield LoopMove(name, "break", Counter([name]), Counter(book.items[name].breaks_into))
    for recipe in filter(book.allows, book.recipes):
        yield LoopMove(recipe.product, "recipe", Counter(recipe.takes), Counter(recipe.gives))
    for group in book.groups:
        yield from (
            LoopMove(group, "choice", Counter([name]), Counter([group])) for name in book.members(group)
        )


def _rolls(book: Book) -> Rolls:
    bench, hands = Bench(book, ()), map(hand, product(range(1, 7), repeat=3))
    return Counter(tuple(portent.effect for portent in bench.wanted(dice)) for dice in hands)


class _Mix:
    """The linear program: one step in all, shared out so that no item is lost and the most is gained."""

    def __init__(
        self, book: Book, steps: Iterable[LoopMove], formulas: Iterable[str], deadline: Deadline
    ) -> None:
        self._book, self._formulas, self._deadline = book, list(formulas), deadline
        steps = list(steps)
        self._renewable = sorted(
            {*self._formulas}.union(*(step.gives for step in steps)) - book.groups.keys()
        )
        program = Program()
        named = dict.fromkeys([*self._renewable, *(name for step in steps for name in step.change)])
        self._rows = {name: program.at_least({}) for name in named}
        self._one_step_in_all = program.at_least({}, -1)
        self._relaxation = Relaxation(program)
        self._steps: list[LoopMove] = []
        self._add(steps)

    def _add(self, steps: Iterable[LoopMove]) -> None:
        for step in steps:
            self._steps.append(step)
            in_rows = {self._rows[name]: change for name, change in step.change.items()}
            self._relaxation.column(in_rows | {self._one_step_in_all: -step.rounds})
        self._relaxation.aim_at(
            {column: -sum(each.change.values()) for column, each in enumerate(self._steps)}
        )

    def do_without(self, step: LoopMove) -> None:
        """For a craft, without any craft of its formula."""
        if step.kind == "craft":
            self._formulas = [name for name in self._formulas if name != step.item]
        for column, each in enumerate(self._steps):
            if each is step or (each.kind == step.kind == "craft" and each.item == step.item):
                self._relaxation.close(column)

    def do_without_dead_ends(self) -> None:
        """A loop that makes something which nothing can use would gain without making it."""
        used = {formula.core for formula in self._book.formulas.values()}
        used.update(name for step in self._steps for name in step.takes)
        items = self._book.items
        self._formulas = [name for name in self._formulas if name in used or any(items[name].values)]

    def gaining(self, rolls: Rolls) -> list[tuple[LoopMove, float]]:
        """Steps that gain, with how often each is taken. For one formula it is the mix that gains most."""
        while True:
            progress.tick("Looking for loops")
            best = self._relaxation.minimise(self._deadline)
            if best is None or self._deadline.passed:
                raise CutShort
            gains = best.value < -_NOISE
            shares = [
                (s, v * s.rounds) for s, v in zip(self._steps, best.values, strict=True) if v > _NOISE / 1e3
            ]
            if gains and (rolls is _NO_ROLL or len(self._formulas) > 1):
                return shares
            prices = {name: round((1 + best.duals[self._rows[name]]) * _FINENESS) for name in self._renewable}
            if not (
                new := [step for step in self._crafts_that_pay(prices, rolls) if step not in self._steps]
            ):
                return shares if gains else []
            self._add(new)

    def _crafts_that_pay(self, prices: Mapping[str, int], rolls: Rolls) -> Iterator[LoopMove]:
        """A roll that fails waits for ever, so a formula counts only if it works on every roll."""
        book, rounds = self._book, sum(rolls.values())
        if not self._formulas:
            return
        shelf = Shelf(
            Lot(price, name, 2 * MAX_CAPACITY, book.items[name].values) for name, price in prices.items()
        )
        effects = list(dict.fromkeys(effect for choices in rolls for effect in choices))
        groups = tuple((replace(effect, keeps_all=False),) for effect in effects)
        asks = [Ask.of(book.formulas[name]) for name in self._formulas]
        search = Search(shelf, Bench(book, ()).feats, asks, groups, self._deadline)
        if (search.bound < search.weight).any():
            raise CutShort
        for ask, name in enumerate(self._formulas):
            weights = {
                effect: 0 if effect.keeps_all and weight < NEVER else weight
                for effect, weight in zip(effects, search.weight[ask].tolist(), strict=True)
            }
            chosen: Counter[Effect] = Counter()
            for choices, count in rolls.items():
                chosen[min(choices, key=weights.__getitem__)] += count
            made = book.formulas[name].makes * rounds
            works = all(weights[effect] < NEVER for effect in chosen)
            if (
                works
                and sum(weights[effect] * count for effect, count in chosen.items()) < prices[name] * made
            ):
                takes: Counter[str] = Counter()
                for effect, count in chosen.items():
                    placement = search.placement(ask, effects.index(effect)) or {}
                    takes.update({each: n * count for each, n in _consumed(shelf, placement, effect).items()})
                yield LoopMove(name, "craft", takes, Counter({name: made}), rounds)


def _consumed(shelf: Shelf, placement: Mapping[tuple[int, int | None], int], effect: Effect) -> Counter[str]:
    used: Counter[str] = Counter()
    for (lot, _), count in placement.items():
        used[shelf.lots[lot].material] += count
    if effect.keeps_piece and placement:
        heaviest = max(lot for lot, _ in placement)
        used[shelf.lots[heaviest].material] -= 1
    return Counter() if effect.keeps_all else +used


def _in_whole_steps(steps: Sequence[LoopMove], deadline: Deadline) -> Loop:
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
    if found.best is None:
        raise CutShort
    return Loop([(step, times) for step, times in zip(steps, found.best, strict=True) if times], sure=True)
