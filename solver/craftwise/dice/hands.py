"""Handfuls of six-sided dice, whose order does not matter."""

from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

Hand = tuple[int, ...]


@cache
def hands(dice: int) -> dict[Hand, int]:
    """Each sorted hand of `dice` d6, with the number of the 6 ** dice throws that give it."""
    return {
        hand: factorial(dice) // prod(factorial(hand.count(face)) for face in set(hand))
        for hand in combinations_with_replacement(range(1, 7), dice)
    }


@cache
def places(dice: int) -> dict[Hand, int]:
    return {hand: place for place, hand in enumerate(hands(dice))}
