"""Seeded runs of a way of play, and what a sample of runs says about a chance."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from craftwise.alchemy.luck.expectimax import STOP, Expectimax, OutOfWork
from craftwise.alchemy.luck.menu import Entry, Menu
from craftwise.dice.simulate import generator

_Z_95 = 1.96
_WORK_A_MOVE = 0.01


class Run(NamedTuple):
    moves: list[Entry]
    won: bool


def wilson_error(wins: int, runs: int) -> float:
    """How far the far end of the Wilson interval, at 95%, is from `wins / runs`."""
    share, spread = wins / runs, _Z_95**2 / runs
    middle = (share + spread / 2) / (1 + spread)
    half_width = math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return half_width + abs(middle - share)


def runs_of(search: Expectimax, most: int) -> Iterator[Run]:
    """Fewer than `most` if the search runs out of work."""
    rng = generator()
    try:
        for _ in range(most):
            bag, moves, live, unspent = search.menu.kinds.first_bag, [], 0, -1
            classes = [0] * len(search.axes)
            while not search.is_done(bag):
                due, live = search.live(bag) & ~live, search.live(bag)
                for place, axis in enumerate(search.axes):
                    if due >> place & 1:
                        classes[place] = axis.draw(rng.random(), first=bool(unspent >> place & 1))
                best = search.best(bag)
                place = best[tuple(each % size for each, size in zip(classes, best.shape, strict=True))]
                if place == STOP:
                    break
                choice = search.option(bag, place)
                moves.append(choice.entry)
                bag, live, unspent = bag + choice.change, live & ~choice.axis, unspent & ~choice.axis
            search.work.left -= _WORK_A_MOVE * len(moves)
            yield Run(moves, search.is_done(bag))
    except OutOfWork:
        return


def hand_after(menu: Menu, moves: Sequence[Entry]) -> Counter[str]:
    """The real pieces that are left."""
    hand = menu.task.bench.usable.copy()
    for entry in moves:
        *_, (move, _) = menu.actions(entry, hand)
        hand.subtract(menu.consumed(entry, move))
        hand.update(entry.gives)
    return hand
