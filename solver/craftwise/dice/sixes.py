"""Handfuls of six-sided dice, whose order does not matter."""

from collections import Counter
from functools import cache
from itertools import product

Hand = tuple[int, ...]


@cache
def hands(dice: int) -> dict[Hand, int]:
    """Each sorted hand of `dice` d6, with the number of the 6 ** dice throws that give it."""
    return dict(Counter(tuple(sorted(throw)) for throw in product(range(1, 7), repeat=dice)))
