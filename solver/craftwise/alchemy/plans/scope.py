"""The part of a book that can matter to some goals. All else stays out of the model."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.recipes.reachable import MAX_TIMES, Task, gives_of, needs_of, reachable
from craftwise.trees.graph import parts_first


@dataclass(frozen=True)
class Scope:
    items: list[str]
    tasks: dict[Task, int]
    """With the most times that each could be done."""
    supply: Counter[str]
    """The most pieces of each item that can be had by breaking alone."""
    most_pieces: Counter[str]
    made: set[str]
    """The items that the tasks give."""
    inputs: set[str]
    """The items that could be broken, or go into a task, or be its tool."""
    tools: set[str]
    may_loop: bool
    """Some tasks might feed each other without end. Formulas that make one piece each cannot."""

    @cached_property
    def formulas(self) -> list[str]:
        return [task for task in self.tasks if isinstance(task, str)]

    @cached_property
    def offers(self) -> list[Offer]:
        return [task for task in self.tasks if isinstance(task, Offer)]


def saved_portents(bench: Bench, formula: str) -> list[Portent]:
    """What the saved dice allow, those that keep pieces first."""
    allowed = bench.wanted(bench.saved[formula]) if formula in bench.saved else ()
    return sorted(
        allowed,
        key=lambda portent: (not portent.effect.keeps_all, not portent.effect.keeps_piece),
    )


def wholes_first(bench: Bench) -> list[str]:
    """The items that can be broken, each before any of its parts."""
    return [name for name in reversed(parts_first(bench.book.parts)) if name in bench.book.parts]


def salvage(bench: Bench, held: Counter[str], wholes: Sequence[str]) -> Counter[str]:
    """Every piece that is held, and every part of one, as if breaking a thing also left it whole."""
    supply = +held
    for name in wholes:
        if supply[name]:
            for part in bench.book.items[name].parts:
                supply[part.item] += supply[name] * part.count
    return supply


def wholes_of(bench: Bench, supply: Counter[str]) -> dict[str, list[str]]:
    """For each part, the things in `supply` that it can be broken out of."""
    wholes: dict[str, list[str]] = {}
    for whole, parts in bench.book.parts.items():
        for part in parts if supply[whole] else ():
            wholes.setdefault(part, []).append(whole)
    return wholes


def needed_elements(bench: Bench, formula: str) -> list[int]:
    return [e for e, need in enumerate(bench.formulas[formula].needs) if need > bench.feats.adds[e]]


class Prospects:
    """All that a bench could come to, worked out once for any number of scopes."""

    def __init__(self, bench: Bench, to_find: Mapping[str, int] | None = None) -> None:
        self.bench = bench
        self.supply = salvage(bench, bench.usable, wholes_first(bench))
        self.wholes = wholes_of(bench, self.supply)
        self.pieces, self.times = reachable(
            bench, self.supply + Counter(to_find), [*bench.formulas, *bench.recipes]
        )
        self.makers: dict[str, list[Task]] = {}
        for task in self.times:
            for name in gives_of(bench, task):
                self.makers.setdefault(name, []).append(task)
        possible = [item for name, item in bench.book.items.items() if any(item.values) and self.pieces[name]]
        self._by_element = [[item.name for item in possible if item.values[e]] for e in range(5)]

    def scope(self, goals: Iterable[str]) -> Scope:
        """The goals, all that could go into them, and the tasks that could replace any of that."""
        bench, goals = self.bench, sorted(goals)
        by_element = dict(enumerate(self._by_element))
        tasks: dict[Task, int] = {}
        items, inputs, tools, made = set(goals), set[str](), set[str](), set[str]()
        waiting = [*goals]
        for name in waiting:
            wanted = [*self.wholes.get(name, ())]
            for task in self.makers.get(name, ()):
                if task not in tasks:
                    tasks[task], needs = self.times[task], needs_of(bench, task)
                    made.update(needs.gives)
                    tools.update(needs.tools)
                    wanted += chain(*map(bench.book.members, (*needs.takes, *needs.tools)))
                    if isinstance(task, str):
                        wanted += chain(*(by_element.pop(e, ()) for e in needed_elements(bench, task)))
            for each in filter(self.pieces.get, wanted):
                inputs.add(each)
                if each not in items:
                    items.add(each)
                    waiting.append(each)
        inputs.update(name for name in goals if name in bench.book.parts and self.supply[name])
        in_order = {task: tasks[task] for task in sorted(tasks, key=self._places.__getitem__)}
        may_loop = any(
            most == MAX_TIMES if isinstance(task, Offer) else bench.formulas[task].makes > 1
            for task, most in tasks.items()
        )
        return Scope(sorted(items), in_order, self.supply, self.pieces, made, inputs, tools, may_loop)

    @cached_property
    def _places(self) -> dict[Task, int]:
        return {task: place for place, task in enumerate(self.times)}
