"""A bounded knapsack by dynamic programming: the least weight that reaches an amount with at most k pieces.

The table grows one value at a time, largest first, choosing how many pieces of that value to take:

    table[k, amount] = min over n of  table[k - n, amount - n * value] + the weight of the n lightest

With two pieces of value 3 that weigh 4 and 5, and one of value 1 that weighs 1, table[2, 4] is first 9,
and then 4 + 1.

Many tables are built at once, side by side along the last axis of one array: [pieces, amount, table].
A cell's low bits are its back-pointer: twice the n that was taken, plus 1 if the last of those is kept.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise.alchemy.search.arrays import NEVER, Ints, ranges, zeros
from craftwise.alchemy.search.cases import DOUBLED, KEPT
from craftwise.alchemy.search.supplies import Supplies


class CellFormat:
    """How a weight and a back-pointer share one integer. Small ones fit in 32 bits, which is quicker."""

    def __init__(self, supplies: Supplies, kept_weight: int) -> None:
        self.bits = (2 * supplies.slots + 1).bit_length()
        heaviest = int(supplies.lot_weights[supplies.useful.any(axis=0)].max(initial=0))
        largest_cell = (heaviest * (supplies.slots + 1) + 1) << self.bits
        self.fits = largest_cell << 3 < NEVER
        """Whether five elements' weights can be added up in 64 bits."""
        small = largest_cell < 1 << 29
        self.type: type[np.signedinteger[Any]] = np.int32 if small else np.int64
        self.never = 1 << 29 if small else NEVER
        weights = np.minimum(supplies.lot_weights, self.never >> self.bits) << self.bits
        self.lot_weights = np.append(weights, self.never)
        """Shifted past the back-pointer; the last is an empty cell's."""
        self.kept_weight = kept_weight << self.bits


class _Stage(NamedTuple):
    """The tables as they were after one value."""

    first_cell: int
    value: int
    back_pointers: NDArray[Any]


class Knapsacks:
    """A table for each supply and perk.

    One that keeps a piece has two helpers at the end of the array: `_unkept`, in which no piece is kept
    yet, and `_keeping_now`, in which the kept piece is of the value at hand.
    """

    def __init__(
        self, supplies: Supplies, cell_format: CellFormat, supply: Ints, perk: Ints, slots: int, top: int
    ):
        """They go up to `slots` pieces, and the amount `top`."""
        self._cell_format, self._lots = cell_format, supplies.cells.array[supply]
        (self._keeps,) = (perk & KEPT).nonzero()
        self._unkept = slice(len(supply), len(supply) + len(self._keeps))
        self._keeping_now = slice(self._unkept.stop, None)
        origin = np.concatenate([np.arange(len(supply)), self._keeps, self._keeps])
        self._doubles = (perk[origin] & DOUBLED).astype(bool)
        self._table = np.full((slots + 1, top + 1, len(origin)), cell_format.never, dtype=cell_format.type)
        self._table[:, 0] = 0
        # The last stage, after some zeros for the amounts below 0, which a piece that overshoots comes from.
        self._padding = min(top, int(supplies.values.max(initial=0)))
        self._before = np.zeros((slots + 1, self._padding + top + 1, len(origin)), dtype=cell_format.type)
        self._scratch = np.empty_like(self._table)
        self._stages: list[_Stage] = []

        weights = cell_format.lot_weights[self._lots.T[:, origin]]
        runs = zip(
            supplies.values.tolist(), supplies.run_starts.tolist(), supplies.run_lengths.tolist(), strict=True
        )
        for value, first, length in runs:
            value = min(value, top)
            enough = -(-top // max(value, 1))
            run = weights[first : first + min(length, slots, enough)]
            if held := np.count_nonzero(run.min(axis=1) < cell_format.never):
                self._add_value(value, self._weights_of_taking(run[:held]))
                back_pointers = self._table.astype(np.uint8 if cell_format.bits <= 8 else np.uint16)
                self._stages.append(_Stage(first, value, back_pointers))
                self._table &= -1 << cell_format.bits

    def _weights_of_taking(self, run: Ints) -> NDArray[Any]:
        """[n - 1, table]: the weight of the run's first n pieces, with its back-pointer."""
        cell_format, missing = self._cell_format, run == self._cell_format.never
        taking = np.where(missing, 0, run).cumsum(axis=0)
        taking[:, self._keeping_now] += cell_format.kept_weight - run[:, self._keeping_now] + 1
        taking += 2 * np.arange(1, len(run) + 1)[:, None]
        taking[missing] = cell_format.never
        return taking.astype(cell_format.type)

    def _add_value(self, value: int, taking: NDArray[Any]) -> None:
        table, before, padding = self._table, self._before, self._padding
        before[:, padding:] = table
        before[:, padding:, self._keeping_now] = table[:, :, self._unkept]
        # The piece to double is the largest, so the first one taken: it is as if `value` were there already.
        before[:, padding : padding + value + 1, self._doubles] = 0
        for n, weight in enumerate(taking, 1):
            least = (n - 1) * value + 1  # Smaller amounts have no use for an nth piece.
            cells, trial = table[n:, least:], self._scratch[n:, least:]
            source = padding + least - n * value
            np.add(before[:-n, source : source + cells.shape[1]], weight, out=trial)
            np.minimum(cells, trial, out=cells)
        if len(self._keeps):
            table[:, :, self._keeps] = np.minimum(table[:, :, self._keeps], table[:, :, self._keeping_now])
            table[:, 1:, self._keeping_now] = self._cell_format.never

    def weights(self, table: Ints, amount: Ints) -> Ints:
        """[row, pieces]: the least weight for each amount in each table, or `NEVER`."""
        packed = self._table[:, amount, table].T.astype(np.int64)
        return np.where(packed >= self._cell_format.never, NEVER, packed >> self._cell_format.bits)

    def backtrack(self, table: Ints, amount: Ints, slots: Ints) -> tuple[Ints, Ints]:
        """The pieces behind these cells: how many each cell has, and all their lots, cell after cell."""
        unkept_of = zeros(len(self._doubles))
        unkept_of[self._keeps] = np.arange(self._unkept.start, self._unkept.stop)
        taken = zeros(len(self._stages), len(table))
        at, doubles = table, self._doubles[table]
        for number, stage in reversed(list(enumerate(self._stages))):
            pointer = stage.back_pointers[slots, amount, at] & ((1 << self._cell_format.bits) - 1)
            taken[number], kept_here = pointer >> 1, pointer & 1
            slots, amount = slots - taken[number], amount - taken[number] * stage.value
            amount[amount <= stage.value * (doubles & (taken[number] > 0))] = 0
            at = np.where(kept_here, unkept_of[at], at)
        cell, stage_of = taken.T.nonzero()
        run, place = ranges(taken[stage_of, cell])
        first_cells = np.array([stage.first_cell for stage in self._stages], dtype=np.int64)
        return taken.sum(axis=0), self._lots[table[cell[run]], first_cells[stage_of[run]] + place]
