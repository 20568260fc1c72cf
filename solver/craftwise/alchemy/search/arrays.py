"""Small NumPy tools for the search."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]

NEVER = 1 << 59
"""The weight of what cannot be done. A few of these still add up within 64 bits."""


def zeros(*shape: int) -> Ints:
    return np.zeros(shape, dtype=np.int64)


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """A place where each distinct key stands, and for each key the number of its distinct one.

    `np.unique` finds the first such place if asked, but then takes a stable sort, which is slower.
    """
    found, numbers = np.unique(keys, return_inverse=True)
    places = zeros(len(found))
    places[numbers] = np.arange(len(keys))
    return places, numbers


def ranges(lengths: Ints) -> tuple[Ints, Ints]:
    """Ranges of these lengths, end to end: [2, 3] gives owners [0, 0, 1, 1, 1] and places [0, 1, 0, 1, 2]."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) - (lengths.cumsum() - lengths)[owner]


def sum_of_elements(by_element: Ints | Flags) -> Ints:
    """`sum(axis=1)`, which is several times slower than this on so short an axis."""
    return np.asarray(np.einsum("ij->i", by_element.astype(np.int64, copy=False)))


class Stack:
    """An array that grows at its end."""

    def __init__(self, first: NDArray[Any]) -> None:
        self.array, self.size = first, len(first)

    def add(self, rows: NDArray[Any]) -> int:
        """Returns the place of the first of `rows`."""
        first, self.size = self.size, self.size + len(rows)
        if self.size > len(self.array):
            grown = np.empty((2 * self.size, *self.array.shape[1:]), dtype=self.array.dtype)
            grown[:first] = self.array[:first]
            self.array = grown
        self.array[first : self.size] = rows
        return first
