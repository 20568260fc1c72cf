"""The part of a book that can matter to some goals. All else stays out of the model."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.portents import Portent, taken_unasked
from craftwise.trees.graph import parts_first


@dataclass(frozen=True)
class Scope:
    items: list[str]
    formulas: list[str]
    supply: Counter[str]
    """The most pieces of each item that can be had without crafting."""


def saved_portents(bench: Bench, formula: str) -> list[Portent]:
    """What the saved dice allow, those that keep pieces first."""
    allowed = taken_unasked(bench.saved[formula]) if formula in bench.saved else ()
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


def scope_of(bench: Bench, goals: Iterable[str], for_sale: Collection[str] = ()) -> Scope:
    """The goals, all that could go into them, and the formulas that could replace any of that."""
    book, supply = bench.book, salvage(bench, bench.usable, wholes_first(bench))
    possible = {*supply, *bench.formulas, *for_sale}
    by_element = [[name for name in possible if book.items[name].values[e]] for e in range(5)]
    wholes = wholes_of(bench, supply)

    items: set[str] = set()
    formulas = []
    waiting = list(goals)
    while waiting:
        name = waiting.pop()
        if name in items:
            continue
        items.add(name)
        waiting += wholes.get(name, ())
        formula = bench.formulas.get(name)
        if formula and (formula.core is None or formula.core in possible):
            formulas.append(name)
            waiting += [formula.core] if formula.core else []
            for e in needed_elements(bench, name):
                waiting += by_element[e]
                by_element[e] = []
    return Scope(sorted(items), sorted(formulas), supply)
