"""Branch and bound on the tables, for every case at once.

Merging the elements' rows ignores that two of them may want one piece. If the merge overdraws no lot it
is the best craft; otherwise it is a lower bound, and the node splits on who gets fewer of that lot.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from craftwise.alchemy.search.cases import DOUBLED, Cases, Flags, Ints
from craftwise.alchemy.search.tables import NEVER, Tables, distinct

MAX_CELLS = 60_000
"""A case whose table would be larger than this is left to CP-SAT."""


class Nodes(NamedTuple):
    case: Ints
    bags: Ints
    """By node and element, as are `rows` and `ways`."""
    rows: Ints
    ways: Ints
    weight: Ints

    def only(self, chosen: Flags | Ints) -> Nodes:
        places = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        return Nodes(*(each.take(places, axis=0) for each in self))


class Brancher:
    def __init__(self, cases: Cases, tables: Tables) -> None:
        self.cases, self.tables = replace(cases, lacking=-(-cases.lacking // tables.unit)), tables
        most = max((len(start.taken) for start in cases.starts), default=0)
        self._taken = np.zeros((2, most, len(cases.starts)), dtype=np.int64)
        for number, start in enumerate(cases.starts):
            for place, lot_and_count in enumerate(start.taken.items()):
                self._taken[:, place, number] = lot_and_count

    def roots(self) -> tuple[Nodes, Ints]:
        """A node for each case that may be possible, and the cases that are too large for tables."""
        cases, most = self.cases, self.tables.most
        fewest = np.zeros_like(cases.lacking)
        for e in range(5):
            amount = cases.lacking[:, e] - most[e, min(1, self.tables.slots)] * (cases.kind[:, e] & DOUBLED)
            fewest[:, e] = np.maximum(most[e].searchsorted(amount), cases.lacking[:, e] > 0)
        charged = np.maximum(fewest - cases.feat_slots, 0)
        spare = cases.slots - _across(charged)
        self._slots = np.minimum(charged + cases.feat_slots + spare[:, None], self.tables.slots)
        self._slots = np.minimum(self._slots, cases.lacking)
        possible = (spare >= 0) & (_across(fewest > self.tables.slots) == 0)
        self.cells = _across((self._slots + 1) * cases.lacking)
        small = (self.cells <= MAX_CELLS) & self.tables.fits
        (case,) = (possible & small).nonzero()
        bags = np.tile(np.arange(5), (len(case), 1))
        nodes = self._weighed(case, bags, np.zeros_like(bags), cases.lacking[case] > 0)
        return nodes, (possible & ~small).nonzero()[0]

    def _weighed(self, case: Ints, bags: Ints, rows: Ints, changed: Flags) -> Nodes:
        """The nodes that are possible, once the rows of the `changed` bags are found and all are merged."""
        cases, tables = self.cases, self.tables
        node, e = changed.nonzero()
        at = case[node], e
        rows[node, e] = tables.rows(bags[node, e], cases.kind[at], cases.lacking[at], self._slots[at])
        feat_slots = cases.feat_slots[case]
        charged = np.maximum(tables.fewest.array[rows] - feat_slots, 0)
        spare = cases.slots[case] - _across(charged)
        slots = tables.enough.array[rows]
        (tight,) = ((spare >= 0) & (_across(np.maximum(slots - feat_slots, 0)) > cases.slots[case])).nonzero()
        slots[tight] = self._share_slots(rows[tight], charged[tight] + feat_slots[tight], spare[tight])
        cells = rows * (tables.slots + 1) + np.minimum(slots, tables.slots)
        weight = cases.weight[case] + _across(tables.weight.array.take(cells))
        nodes = Nodes(case, bags, rows, tables.way.array.take(cells), weight)
        return nodes.only((spare >= 0) & (weight < NEVER))

    def _share_slots(self, rows: Ints, least: Ints, spare: Ints) -> Ints:
        """Give the spare slots to the elements that save most by them: a min-plus merge of their rows."""
        shared = least.copy()
        for low, high in ((1, 3), (4, 8), (9, 5 * self.tables.slots)):
            (some,) = ((spare >= low) & (spare <= high)).nonzero()
            if not len(some):
                continue
            left, every = spare[some], np.arange(len(some))
            width = int(left.max()) + 1
            bits = width.bit_length()
            slots = np.minimum(least[some].T[:, None] + np.arange(width)[:, None], self.tables.slots)
            weights = self.tables.weight.array.take(rows[some].T[:, None] * (self.tables.slots + 1) + slots)
            weights <<= bits
            merged = [weights[0]]
            for row in weights[1:]:
                before = merged[-1] & (-1 << bits)
                merged.append(before + row[0])
                for extra in range(1, width):
                    np.minimum(
                        merged[-1][extra:], before[:-extra] + (row[extra] + extra), out=merged[-1][extra:]
                    )
            for e in range(4, 0, -1):
                given = merged[e][left, every] & ((1 << bits) - 1)
                shared[some, e] += given
                left = left - given
            shared[some, 0] += left
        return shared

    def overdrawn(self, nodes: Nodes) -> Ints:
        """For each node, a lot of which it uses more than there is, or -1."""
        owner, lot = self.tables.lots_of(nodes.ways.ravel())
        lots = self.tables.none
        keys = np.sort(owner // 5 * lots + lot)
        (ends,) = np.append(keys[1:] != keys[:-1], len(keys) > 0).nonzero()
        node, lot = np.divmod(keys[ends], max(lots, 1))
        over = np.diff(ends, prepend=-1) > self._there(nodes.case[node], lot)
        found = np.full(len(nodes.case), lots)
        np.minimum.at(found, node[over], lot[over])
        return np.where(found < lots, found, -1)

    def _there(self, case: Ints, lot: Ints) -> Ints:
        there, start = self.tables.lot_pieces[lot], self.cases.start[case]
        for taken_lot, count in zip(*self._taken, strict=True):
            there -= (taken_lot[start] == lot) * count[start]
        return there

    def children(self, nodes: Nodes, lot: Ints) -> Nodes:
        """In child e, element e is the first to get fewer of the lot than it took.

        The elements before it keep at least theirs, which leaves the later ones only the rest.
        """
        owner, lots = self.tables.lots_of(nodes.ways.ravel())
        used = np.bincount(owner[lots == lot[owner // 5]], minlength=nodes.ways.size).reshape(-1, 5)
        rest = self._there(nodes.case, lot)[:, None] - (used.cumsum(axis=1) - used)
        parent, first = ((used > 0) & (rest >= 0)).nonzero()
        used, elements = used[parent], np.arange(5)
        caps = np.minimum(rest[parent, first][:, None], used - (elements == first[:, None]))
        changed = (elements >= first[:, None]) & (caps < used)
        bags = nodes.bags[parent]
        bags[changed] = self.tables.capped(bags[changed], lot[parent[changed.nonzero()[0]]], caps[changed])
        case = nodes.case[parent]
        same = case
        for e in range(5):
            same = same * 1_000_003 + bags[:, e]
        firsts, numbers = distinct(same)
        twin = firsts[numbers]
        (new,) = (
            (twin == np.arange(len(case))) | (case != case[twin]) | (_across(bags != bags[twin]) > 0)
        ).nonzero()
        return self._weighed(case[new], bags[new], nodes.rows[parent[new]], changed[new])


def _across(by_element: Ints | Flags) -> Ints:
    """Sums over the five elements; `sum(axis=1)` is several times slower on so short an axis."""
    return np.asarray(np.einsum("ij->i", by_element.astype(np.int64, copy=False)))
