"""Supplies: the pieces that one element may draw on, with those that no best craft needs left out.

A supply is a row of cells, each holding the lot of one piece. Every supply gives the same run of cells to
each value, largest value first. Within a run the lightest pieces come first, and empty cells last:

    value     3  3  2  1  1  1
    Metal     4  -  1  0  2  -      one piece of lot 4 gives 3 Metal; lots 0 and 2 give 1 each

So taking n pieces of a value always means taking the first n of its run.
"""

import numpy as np

from craftwise.alchemy.search.arrays import Ints, Stack, distinct, ranges, zeros
from craftwise.alchemy.search.asks import Shelf


def undominated(values: Ints, pieces: Ints, slots: int) -> Ints:
    """How many of each lot, lightest lot first, are worth trying for one element, with so many `slots`.

    A piece is never needed if `slots` others are as light and give as much: one of them is free to swap in.
    """
    useful = zeros(len(values))
    best: list[int] = []
    for lot, (value, count) in enumerate(zip(values.tolist(), pieces.tolist(), strict=True)):
        if value and (len(best) < slots or value > best[-1]):
            useful[lot] = taken = min(count, slots - sum(each >= value for each in best))
            best = sorted(best + [value] * taken, reverse=True)[:slots]
    return useful


class Supplies:
    """Supplies 0 to 4 are the five elements' own. Branching adds others, which have fewer of some lots."""

    def __init__(self, shelf: Shelf, slots: int, margin: int) -> None:
        """`margin` is how many of the shelf's pieces an ask may put out of reach."""
        self.slots = slots
        self.empty = len(shelf.lots)
        """What an empty cell holds."""
        self.lot_weights = np.array([lot.weight for lot in shelf.lots], dtype=np.int64)
        self.lot_pieces = np.array([lot.pieces for lot in shelf.lots], dtype=np.int64)
        lot_values = np.array([lot.values for lot in shelf.lots], dtype=np.int64).reshape(-1, 5).T
        self.unit = max(1, int(np.gcd.reduce(lot_values, axis=None)))
        """Amounts here are counted in this, so that round figures make small tables."""
        lot_values //= self.unit
        at_most = np.minimum(self.lot_pieces, slots)
        self.useful = np.array([undominated(values, at_most, slots + margin) for values in lot_values])
        """[element, lot]"""

        lots = [np.arange(self.empty).repeat(useful) for useful in self.useful]
        values = [lot_values[e][lots[e]] for e in range(5)]
        self.values = np.array(sorted(set(np.concatenate(values).tolist()), reverse=True), dtype=np.int64)
        """[run], as are `run_lengths` and `run_starts`."""
        runs = [np.searchsorted(-self.values, -each) for each in values]
        counts = np.array([np.bincount(each, minlength=len(self.values)) for each in runs])
        self.run_lengths = counts.max(axis=0)
        self.run_starts = self.run_lengths.cumsum() - self.run_lengths
        self._run_of_cell = ranges(self.run_lengths)[0].astype(np.int32)
        cells = np.full((5, len(self._run_of_cell)), self.empty, dtype=np.int32)
        for e in range(5):
            run, place = ranges(counts[e])
            cells[e, self.run_starts[run] + place] = lots[e][runs[e].argsort(kind="stable")]
        self.cells = Stack(cells)
        """[supply, cell]"""
        self._numbers: dict[bytes, int] = {}

        self.most = zeros(5, slots + 1)
        """[element, pieces]: the greatest amount that so many pieces give."""
        for e in range(5):
            best = np.sort(values[e])[::-1][:slots].cumsum()
            self.most[e, 1:] = best[-1] if len(best) else 0
            self.most[e, 1 : len(best) + 1] = best

    def capped(self, supply: Ints, lot: Ints, cap: Ints) -> Ints:
        """Each `supply` with at most `cap` pieces of `lot`. Equal supplies share a number."""
        one_of_each, which = distinct((supply * self.empty + lot) * (self.slots + 1) + cap)
        cells = self.cells.array[supply[one_of_each]]
        holds_lot = cells == lot[one_of_each, None]
        past_the_cap = np.arange(cells.shape[1]) >= (holds_lot.argmax(axis=1) + cap[one_of_each])[:, None]
        cells[holds_lot & past_the_cap] = self.empty
        # Sort each run by itself, which moves its empty cells to its end.
        runs_apart = self._run_of_cell * np.int32(self.empty + 1)
        cells = np.sort(cells + runs_apart, axis=1) - runs_apart
        as_bytes = cells.view(f"V{cells.shape[1] * cells.itemsize}").ravel().tolist()
        first = self.cells.add(cells)
        return np.array([self._numbers.setdefault(key, first + n) for n, key in enumerate(as_bytes)])[which]
