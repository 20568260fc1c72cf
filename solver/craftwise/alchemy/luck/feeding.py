"""The part of a book that decides whether some goals can be made, whatever they cost."""

from collections.abc import Iterable
from copy import copy

from craftwise.alchemy.plans.scope import Prospects, Scope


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
