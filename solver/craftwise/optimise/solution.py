"""What a solver comes to, and how one is waited for."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from craftwise.optimise.deadline import Deadline
from craftwise.optimise.result import Result

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import IntVar

T = TypeVar("T")


@dataclass(frozen=True)
class Solution(Result[tuple[int, ...]]):
    """A solver's result: a value for each column or variable."""

    bound: int | None = None

    def __getitem__(self, variable: IntVar) -> int:
        assert self.best is not None, "the search found no solution to read"
        return self.best[variable.index]


@dataclass(frozen=True)
class Patience:
    """When a search may stop short of a proof, apart from its deadline."""

    nodes: int | None = None
    """After about so many branches."""
    gap: float = 0
    """Once it is within this share of its own bound."""
    good_enough: int | None = None
    """Once it has a solution that comes to no more than this."""


def watched(solve: Callable[[], T], stop: Callable[[], object], deadline: Deadline) -> T:
    """Solve in a thread, so that this one stays free to report progress and to hear Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        solving = pool.submit(solve)
        try:
            while not wait([solving], timeout=0.1).done:
                deadline.tick()
        finally:
            # A stop that arrives before the search has begun is not remembered, hence the loop.
            while not solving.done():
                stop()
                wait([solving], timeout=0.02)
        return solving.result()


def milliseconds_left(deadline: Deadline) -> int:
    """For OR-Tools' linear solvers, which take a limit of 0 to mean none."""
    return max(1, int(1000 * min(deadline.left, 1e9)))
