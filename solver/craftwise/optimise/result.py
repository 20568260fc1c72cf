"""What any search comes to."""

from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Result(Generic[T]):
    """Nothing found and not proven means "cut short", never "impossible"."""

    best: T | None
    proven: bool
    bound: float | None = None
    """Nothing does better at the first aim than this."""
    work: float = 0
    """What the search took, counted so that it is the same on every machine. One is about a second."""

    @property
    def works(self) -> bool | None:
        if self.best is not None:
            return True
        return False if self.proven else None
