"""The part of a book that decides whether some goals can be made, whatever they cost."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from copy import copy
from typing import TYPE_CHECKING

from craftwise.alchemy.bench import Bench

if TYPE_CHECKING:
    from craftwise.alchemy.plans.scope import Prospects, Scope


def may_prepare(bench: Bench) -> bool:
    """Whether anything could be broken, made or bought on the way to a craft."""
    return bool(bench.recipes or feeders_of(bench) or any(bench.usable[name] for name in bench.book.parts))


def crafts_for(bench: Bench, goals: Mapping[str, int]) -> dict[str, int]:
    """How many crafts each goal takes. For one with no formula, its pieces."""
    return {
        name: math.ceil(count / bench.formulas[name].makes) if name in bench.formulas else count
        for name, count in goals.items()
    }


def feeders_of(bench: Bench) -> set[str]:
    """The formulas whose products can go into other things."""
    book = bench.book
    named = {name for formula in bench.formulas.values() for name in formula.mentions}
    named.update(name for recipe, _ in bench.recipes for name in (*recipe.takes, *recipe.tools))
    needed = {member for name in named for member in book.members(name)}
    return {name for name in bench.formulas if name in needed or any(book.items[name].values)}


def feeding(prospects: Prospects, goals: Iterable[str]) -> Prospects:
    """Without the crafts that could only replace a broken thing."""
    unbroken, fewer = copy(prospects), copy(prospects)
    unbroken.wholes = {}
    feeders = unbroken.scope(goals).tasks
    fewer.makers = {
        name: [each for each in makers if each in feeders] for name, makers in prospects.makers.items()
    }
    return fewer


def solve_work(scope: Scope) -> float:
    """About what one solve of the plans' model takes."""
    return 3 + len(scope.formulas) / 2 + len(scope.items) / 10 + len(scope.offers) / 10
