"""Seeded rolls and runs, and what a sample of runs says about a chance."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from craftwise.alchemy.luck.expectimax import STOP, Expectimax
from craftwise.alchemy.luck.menu import Menu, MenuMove
from craftwise.alchemy.luck.quest import Box, Quest
from craftwise.alchemy.luck.work import Work
from craftwise.dice.hands import Hand
from craftwise.dice.simulate import generator

_Z_95 = 1.96
_WORK_A_MOVE = 0.01


class Playout(NamedTuple):
    moves: list[MenuMove]
    won: bool
    dice: dict[str, Hand]
    """Dice like those that wait at the end."""


def wilson_interval(wins: int, runs: int) -> tuple[float, float]:
    """Its middle and its half-width, at 95%."""
    share, spread = wins / runs, _Z_95**2 / runs
    middle = (share + spread / 2) / (1 + spread)
    return middle, math.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)


def playouts(search: Expectimax, most: int, work: float) -> Iterator[Playout]:
    """Fewer than `most` if the work runs out."""
    rng, search.work = generator(), Work(work)
    for _ in range(most):
        bag, moves = search.menu.kinds.first_bag, []
        classes = [axis.draw(rng.random(), first=True) for axis in search.axes]
        while not search.is_done(bag):
            best = search.best(bag)
            place = best[tuple(each % size for each, size in zip(classes, best.shape, strict=True))]
            if place == STOP:
                break
            edge = search.option(bag, place)
            moves.append(edge.entry)
            bag += edge.change
            if edge.axis:
                axis = edge.axis.bit_length() - 1
                classes[axis] = search.axes[axis].draw(rng.random(), first=False)
        dice = [axis.examples[each] for axis, each in zip(search.axes, classes, strict=True)]
        yield Playout(moves, search.is_done(bag), dict(zip(search.rolled, dice, strict=True)))
        if not search.work.allows(_WORK_A_MOVE * len(moves)):
            return


def hand_after(menu: Menu, moves: Sequence[MenuMove]) -> Counter[str]:
    """The real pieces that are left."""
    hand = menu.quest.bench.usable.copy()
    for entry in moves:
        *_, (move, _) = menu.actions(entry, hand)
        hand.subtract(menu.consumed(entry, move))
        hand.update(entry.gives)
    return hand


def draw(quest: Quest, boxes: Sequence[Box], count: int) -> Iterator[dict[str, Hand]]:
    """Seeded rolls from within the boxes."""
    rng = generator()
    chances = [
        {name: {d: quest.waiting(name)[d] for d in sorted(box[name])} for name in box} for box in boxes
    ]
    shares = np.array([quest.share(box) for box in boxes])

    def one_of(rolls: Mapping[Hand, float]) -> Hand:
        running = np.cumsum(list(rolls.values()))
        return list(rolls)[int(running.searchsorted(rng.random() * running[-1]))]

    for place in rng.choice(len(boxes), count, p=shares / shares.sum()):
        yield {name: one_of(rolls) for name, rolls in chances[place].items()}
