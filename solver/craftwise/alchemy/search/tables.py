"""Knapsack tables, one element at a time: the least weight that reaches an amount with k pieces.

A *bag* is the pieces that one element may use, sorted by value and then by weight. Among pieces of one
value the lightest always go first, so a table only chooses how many to take of each value. Many tables
are built at once, side by side along the last axis of one array.
"""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from craftwise.alchemy.search.asks import Shelf
from craftwise.alchemy.search.cases import DOUBLED, KEPT, Ints

NEVER = 1 << 59
"""The weight of what cannot be done. A few of these still add up within 64 bits."""
_UNREACHED = 1 << 20
_CELLS_AT_ONCE = 120_000
_CELLS_REMEMBERED = 50_000_000


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """One place where each distinct key stands, and for each key the number of its distinct one."""
    order = keys.argsort()
    ordered = keys[order]
    new = np.ones(len(keys), dtype=bool)
    new[1:] = ordered[1:] != ordered[:-1]
    numbers = np.empty(len(keys), dtype=np.int64)
    numbers[order] = new.cumsum() - 1
    return order[new], numbers


def ranges(lengths: Ints) -> tuple[Ints, Ints]:
    """Ranges of these lengths laid end to end: the range that each place is in, and its place there."""
    owner = np.arange(len(lengths)).repeat(lengths)
    return owner, np.arange(len(owner)) - (lengths.cumsum() - lengths)[owner]


def useful_pieces(values: Ints, pieces: Ints, slots: int) -> Ints:
    """How many of each lot are worth trying for one element, in a craft of at most `slots` pieces.

    A piece is never needed if `slots` others are as light and give as much: one of them is free to swap in.
    """
    useful = np.zeros(len(values), dtype=np.int64)
    best: list[int] = []
    for place, (value, count) in enumerate(zip(values.tolist(), pieces.tolist(), strict=True)):
        if value and (len(best) < slots or value > best[-1]):
            useful[place] = taken = min(count, slots - sum(each >= value for each in best))
            best = sorted(best + [value] * taken, reverse=True)[:slots]
    return useful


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


class Tables:
    """Bags 0 to 4 are the five elements' own. A *row* is one amount in one table; row 0 is the amount 0.

    For row r and k slots, `weight[r, k]` is the least weight and `way[r, k]` numbers the pieces that give
    it. `fewest[r]` slots reach the amount, and more than `enough[r]` save nothing.
    """

    def __init__(self, shelf: Shelf, slots: int, margin: int) -> None:
        """`margin` is how many of the shelf's pieces an ask may put out of reach."""
        self.slots, self.none = slots, len(shelf.lots)
        self._kept_weight = shelf.kept_weight
        self._bits = (2 * slots + 1).bit_length()
        self.lot_weights = np.array([lot.weight for lot in shelf.lots], dtype=np.int64)
        self.lot_pieces = np.array([lot.pieces for lot in shelf.lots], dtype=np.int64)
        self.lot_values = np.array([lot.values for lot in shelf.lots], dtype=np.int64).reshape(-1, 5).T
        self.unit = max(1, int(np.gcd.reduce(self.lot_values, axis=None)))
        """Amounts here are counted in this, so that round figures make small tables."""
        self.lot_values //= self.unit
        at_most = np.minimum(self.lot_pieces, slots)
        self.useful = np.array([useful_pieces(values, at_most, slots + margin) for values in self.lot_values])
        heaviest = int(self.lot_weights[self.useful.any(axis=0)].max(initial=0))
        self.fits = (heaviest * (slots + 1) + 1) << (self._bits + 3) < NEVER
        """Whether the weights are small enough for the tables to add up."""
        small = (heaviest * (slots + 1) + 1) << self._bits < 1 << 29
        self._type: type[np.signedinteger[Any]] = np.int32 if small else np.int64
        self._never = 1 << 29 if small else NEVER
        self._fill_bags()
        self.weight = Stack(np.zeros((1, slots + 1), dtype=np.int64))
        self.way = Stack(np.zeros((1, slots + 1), dtype=np.int64))
        self.fewest, self.enough = Stack(np.zeros(1, dtype=np.int64)), Stack(np.zeros(1, dtype=np.int64))
        self._way_start, self._way_length = (
            Stack(np.zeros(1, dtype=np.int64)),
            Stack(np.zeros(1, dtype=np.int64)),
        )
        self._way_lots = Stack(np.zeros(0, dtype=np.int64))

    def _fill_bags(self) -> None:
        """Every bag has the same columns for each value. A column holds a lot, or `none`."""
        units = [np.arange(self.none).repeat(useful) for useful in self.useful]
        values = [self.lot_values[e][lots] for e, lots in enumerate(units)]
        self.values = np.array(sorted(set(np.concatenate(values).tolist()), reverse=True), dtype=np.int64)
        ranks = [np.searchsorted(-self.values, -each) for each in values]
        counts = np.array([np.bincount(rank, minlength=len(self.values)) for rank in ranks])
        self._widths = counts.max(axis=0)
        self._firsts = self._widths.cumsum() - self._widths
        self._rank = ranges(self._widths)[0].astype(np.int32)
        bags = np.full((5, len(self._rank)), self.none, dtype=np.int32)
        for e in range(5):
            rank, place = ranges(counts[e])
            bags[e, self._firsts[rank] + place] = units[e][ranks[e].argsort(kind="stable")]
        self._bags = Stack(bags)
        self._bag_numbers: dict[bytes, int] = {}
        self._prices = np.append(
            np.minimum(self.lot_weights, self._never >> self._bits) << self._bits, self._never
        )
        self.most = np.zeros((5, self.slots + 1), dtype=np.int64)
        """The greatest amount of each element that k pieces give."""
        for e in range(5):
            best = np.sort(values[e])[::-1][: self.slots].cumsum()
            self.most[e, 1:] = best[-1] if len(best) else 0
            self.most[e, 1 : len(best) + 1] = best

    def capped(self, bag: Ints, lot: Ints, cap: Ints) -> Ints:
        """The bags that are left when each `bag` holds at most `cap` pieces of `lot`."""
        firsts, numbers = distinct((bag * self.none + lot) * (self.slots + 1) + cap)
        bags = self._bags.array[bag[firsts]]
        held = bags == lot[firsts, None]
        bags[held & (np.arange(bags.shape[1]) >= (held.argmax(axis=1) + cap[firsts])[:, None])] = self.none
        apart = self._rank * np.int32(self.none + 1)
        bags = np.sort(bags + apart, axis=1) - apart
        known = self._bag_numbers
        keys = bags.view(f"V{bags.shape[1] * bags.itemsize}").ravel().tolist()
        found = np.array([known.setdefault(key, self._bags.size + i) for i, key in enumerate(keys)])
        self._bags.add(bags)
        return found[numbers]

    def lots_of(self, ways: Ints) -> tuple[Ints, Ints]:
        """Every piece of these ways: the place of its way in `ways`, and its lot."""
        owner, place = ranges(self._way_length.array[ways])
        return owner, self._way_lots.array[self._way_start.array[ways][owner] + place]

    def rows(self, bag: Ints, kind: Ints, amount: Ints, slots: Ints) -> Ints:
        """The row for each amount from each bag, good for at least the given number of slots."""
        firsts, row_of = distinct((bag * 4 + kind) * (int(amount.max(initial=0)) + 1) + amount)
        tops, table_of = distinct(bag[firsts] * 4 + kind[firsts])
        amounts, bags, kinds = amount[firsts], bag[firsts][tops], kind[firsts][tops]
        width, depth = np.zeros((2, len(tops)), dtype=np.int64)
        np.maximum.at(width, table_of, amounts)
        np.maximum.at(depth, table_of[row_of], slots)
        made = np.zeros(len(firsts), dtype=np.int64)
        for batch in _batches(depth + 1, width + 1, len(self.values)):
            column = np.full(len(tops), -1)
            column[batch] = np.arange(len(batch))
            (wanted,) = (column[table_of] >= 0).nonzero()
            first = self._build(
                bags[batch], kinds[batch], int(depth[batch].max()), column[table_of[wanted]], amounts[wanted]
            )
            made[wanted] = first + np.arange(len(wanted))
        return made[row_of]

    def _build(self, bag: Ints, kind: Ints, slots: int, column: Ints, amount: Ints) -> int:
        """Build tables, and store the row for each `amount` in each `column`; returns the first row's number.

        A table that keeps a piece has two more columns: one with no piece kept yet, and a spare in which
        the kept piece is of the value at hand. A cell's low bits say how it was reached.
        """
        bits, never, count = self._bits, self._never, len(bag)
        (keeping,) = (kind & KEPT).nonzero()
        origin = np.concatenate([np.arange(count), keeping, keeping])
        before, spare = slice(count, count + len(keeping)), slice(count + len(keeping), None)
        doubling = (kind[origin] & DOUBLED).astype(bool)
        (doubled,) = doubling.nonzero()
        lots = self._bags.array[bag]
        prices = self._prices[lots.T[:, origin]]
        top = int(amount.max())
        pad = min(top, int(self.values.max(initial=0)))
        table = np.full((slots + 1, top + 1, len(origin)), never, dtype=self._type)
        table[:, 0] = 0
        source = np.zeros((slots + 1, pad + top + 1, len(origin)), dtype=self._type)
        scratch = np.empty_like(table)
        steps = []
        for rank, (value, first) in enumerate(zip(self.values.tolist(), self._firsts.tolist(), strict=True)):
            value = min(value, top)
            each = prices[first : first + min(int(self._widths[rank]), slots, -(-top // max(value, 1)))]
            each = each[: np.count_nonzero(each.min(axis=1) < never)]
            if not len(each):
                continue
            absent = each == never
            taking = np.where(absent, 0, each).cumsum(axis=0)
            taking[:, spare] += (self._kept_weight << bits) + 1 - each[:, spare]
            taking += 2 * np.arange(1, len(each) + 1)[:, None]
            taking[absent] = never
            source[:, pad:] = table
            source[:, pad:, spare] = table[:, :, before]
            # Values come largest first, so the piece to double is the first one taken.
            source[:, pad : pad + value + 1, doubled] = 0
            for fewer, price in enumerate(taking.astype(self._type)):
                reached = fewer * value + 1
                after, trial = table[fewer + 1 :, reached:], scratch[fewer + 1 :, reached:]
                begin = pad + 1 - value
                np.add(source[: slots - fewer, begin : begin + top + 1 - reached], price, out=trial)
                np.minimum(after, trial, out=after)
            if len(keeping):
                table[:, :, keeping] = np.minimum(table[:, :, keeping], table[:, :, spare])
                table[:, 1:, spare] = never
            steps.append((first, value, table.astype(np.uint8 if bits <= 8 else np.uint16)))
            table &= -1 << bits

        found = table[:, amount, column].T.astype(np.int64)
        weight = np.where(found >= never, NEVER, found >> bits)
        better = weight < NEVER
        better[:, 1:] &= weight[:, 1:] < weight[:, :-1]
        row, left = better.nonzero()
        first_way = self._trace(steps, lots, keeping, doubling, left, amount[row], column[row])
        way = np.zeros((len(amount), slots + 1), dtype=np.int64)
        way[row, left] = first_way + np.arange(len(row))
        wider = np.minimum(np.arange(self.slots + 1), slots)
        self.way.add(np.maximum.accumulate(way, axis=1)[:, wider])
        self.fewest.add(np.where(weight[:, -1] < NEVER, better.argmax(axis=1), _UNREACHED))
        self.enough.add(weight.argmin(axis=1))
        return self.weight.add(weight[:, wider])

    def _trace(
        self,
        steps: list[tuple[int, int, NDArray[Any]]],
        lots: NDArray[Any],
        keeping: Ints,
        doubling: NDArray[np.bool_],
        slots: Ints,
        amount: Ints,
        column: Ints,
    ) -> int:
        """Follow cells back to their pieces, and store those as ways; returns the first way's number."""
        before = np.zeros(len(doubling), dtype=np.int64)
        before[keeping] = len(lots) + np.arange(len(keeping))
        taken = np.zeros((len(steps), len(slots)), dtype=np.int64)
        at, doubles = column, doubling[column]
        for step, (_, value, choices) in reversed(list(enumerate(steps))):
            code = choices[slots, amount, at] & ((1 << self._bits) - 1)
            taken[step] = count = code >> 1
            slots, amount = slots - count, amount - taken[step] * value
            amount[amount <= value * (doubles & (count > 0))] = 0
            at = np.where(code & 1, before[at], at)
        way, step_of = taken.T.nonzero()
        run, place = ranges(taken[step_of, way])
        firsts = np.array([first for first, _, _ in steps], dtype=np.int64)
        lengths = taken.sum(axis=0)
        start = self._way_lots.add(lots[column[way[run]], firsts[step_of[run]] + place])
        self._way_length.add(lengths)
        return self._way_start.add(start + lengths.cumsum() - lengths)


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
