"""The rows that the search asks of the knapsack tables, built in batches and kept.

A *row* is one amount from one supply, with its least weight for each number of slots. A *handful* is the
pieces behind one such weight. For 3 Metal, from Ingots [1 Metal] of weight 1 and a Bar [3 Metal] of 5:

    slots      0      1     2     3
    weight     NEVER  5     5     3
    handful    -      Bar   Bar   3 Ingots        fewest = 1, enough = 3
"""

import numpy as np

from craftwise.alchemy.search.arrays import NEVER, Ints, Stack, distinct, ranges, zeros
from craftwise.alchemy.search.asks import Shelf
from craftwise.alchemy.search.knapsack import CellFormat, Knapsacks
from craftwise.alchemy.search.supplies import Supplies

_PERKS = 4
_UNREACHED = 1 << 20
_CELLS_AT_ONCE = 120_000
_CELLS_REMEMBERED = 50_000_000


class Handfuls:
    """Numbered lists of lots, one lot for each piece. Handful 0 is empty."""

    def __init__(self) -> None:
        self._start, self._length, self._lots = Stack(zeros(1)), Stack(zeros(1)), Stack(zeros(0))

    def add(self, lengths: Ints, lots: Ints) -> int:
        """Returns the number of the first."""
        self._length.add(lengths)
        return self._start.add(self._lots.add(lots) + lengths.cumsum() - lengths)

    def pieces(self, handfuls: Ints) -> tuple[Ints, Ints]:
        """For every piece of these: the place of its handful in `handfuls`, and its lot."""
        owner, place = ranges(self._length.array[handfuls])
        return owner, self._lots.array[self._start.array[handfuls][owner] + place]


class Tables:
    """Row 0 is the amount 0."""

    def __init__(self, shelf: Shelf, slots: int, margin: int) -> None:
        self.slots, self.supplies, self.handfuls = slots, Supplies(shelf, slots, margin), Handfuls()
        self.cell_format = CellFormat(self.supplies, shelf.kept_weight)
        self.weight, self.handful = Stack(zeros(1, slots + 1)), Stack(zeros(1, slots + 1))
        """[row, slots]"""
        self.fewest, self.enough = Stack(zeros(1)), Stack(zeros(1))
        """[row]: the slots that reach the amount, and those past which more save nothing."""

    def rows(self, supply: Ints, perk: Ints, amount: Ints, slots: Ints) -> Ints:
        """The row for each amount from each supply, good for at least the given number of slots."""
        table_key = supply * _PERKS + perk
        one_a_row, row_of = distinct(table_key * (int(amount.max(initial=0)) + 1) + amount)
        one_a_table, table_of = distinct(table_key[one_a_row])
        amounts, supplies, perks = (
            amount[one_a_row],
            supply[one_a_row][one_a_table],
            perk[one_a_row][one_a_table],
        )
        top, depth = zeros(2, len(one_a_table))
        np.maximum.at(top, table_of, amounts)
        np.maximum.at(depth, table_of[row_of], slots)
        numbers = zeros(len(one_a_row))
        for batch in _batches(depth + 1, top + 1, len(self.supplies.values)):
            place_in_batch = np.full(len(one_a_table), -1)
            place_in_batch[batch] = np.arange(len(batch))
            (rows,) = (place_in_batch[table_of] >= 0).nonzero()
            knapsacks = Knapsacks(
                self.supplies,
                self.cell_format,
                supplies[batch],
                perks[batch],
                int(depth[batch].max()),
                int(top[batch].max()),
            )
            numbers[rows] = self._keep(knapsacks, place_in_batch[table_of[rows]], amounts[rows]) + np.arange(
                len(rows)
            )
        return numbers[row_of]

    def _keep(self, knapsacks: Knapsacks, table: Ints, amount: Ints) -> int:
        """Store the row for each amount in each table. Returns the first one's number."""
        weight = knapsacks.weights(table, amount)
        improves = weight < NEVER
        improves[:, 1:] &= weight[:, 1:] < weight[:, :-1]
        row, slots = improves.nonzero()
        handful = zeros(*weight.shape)
        first = self.handfuls.add(*knapsacks.backtrack(table[row], amount[row], slots))
        handful[row, slots] = first + np.arange(len(row))
        widened = np.minimum(np.arange(self.slots + 1), weight.shape[1] - 1)
        self.handful.add(np.maximum.accumulate(handful, axis=1)[:, widened])
        self.fewest.add(np.where(weight[:, -1] < NEVER, improves.argmax(axis=1), _UNREACHED))
        self.enough.add(weight.argmin(axis=1))
        return self.weight.add(weight[:, widened])


def _batches(depth: Ints, width: Ints, values: int) -> list[Ints]:
    """The tables in groups of like size, each small enough to stay in the processor's cache.

    Large tables are still quicker side by side, as far as memory allows: one copy is kept for each value.
    """
    if int(depth.max(initial=0)) * int(width.max(initial=0)) * len(depth) <= _CELLS_AT_ONCE:
        return [np.arange(len(depth))] if len(depth) else []
    batches, rest = [], np.lexsort((width, np.log2(depth).astype(int)))
    while len(rest):
        ahead = rest[: _CELLS_AT_ONCE // 4]
        cells = np.maximum.accumulate(depth[ahead]) * np.maximum.accumulate(width[ahead])
        cached, fit = np.searchsorted(
            cells * np.arange(1, len(ahead) + 1), [_CELLS_AT_ONCE, _CELLS_REMEMBERED // max(values, 1)]
        )
        size = max(1, min(max(32, cached), fit))
        batches.append(rest[:size])
        rest = rest[size:]
    return batches
