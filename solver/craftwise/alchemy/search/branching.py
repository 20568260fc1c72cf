"""Branch and bound on the tables, for every case at once.

A node's bound comes from a relaxation: each element takes its own lightest handful, and only the slots are
shared. If the handfuls overdraw no lot, they are the best craft. Otherwise the node splits on that lot.

Say that Wood and Fire both take the only Prism. In one child Wood's supply has no Prism. In the other Wood
may keep it, and Fire's supply has none.
"""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from craftwise.alchemy.search.arrays import NEVER, Flags, Ints, distinct, sum_of_elements, zeros
from craftwise.alchemy.search.cases import DOUBLED, Cases
from craftwise.alchemy.search.tables import Tables

MAX_CELLS = 60_000
"""A case whose table would be larger than this is left to CP-SAT."""
NO_LOT = -1


class Nodes(NamedTuple):
    """`case` and `weight` are [node]. The others are [node, element]."""

    case: Ints
    supplies: Ints
    rows: Ints
    handfuls: Ints
    weight: Ints

    def only(self, chosen: Flags | Ints) -> Nodes:
        places = chosen.nonzero()[0] if chosen.dtype == bool else chosen
        return Nodes(*(each.take(places, axis=0) for each in self))


class Brancher:
    def __init__(self, cases: Cases, tables: Tables) -> None:
        self.cases = cases = replace(cases, lacking=-(-cases.lacking // tables.supplies.unit))
        self.tables, most = tables, tables.supplies.most
        longest = max((len(start.taken) for start in cases.starts), default=0)
        self._taken_lot, self._taken_count = zeros(2, longest, len(cases.starts))
        """[entry, start]: each start's `taken`, filled out with counts of 0."""
        for number, start in enumerate(cases.starts):
            for entry, (lot, count) in enumerate(start.taken.items()):
                self._taken_lot[entry, number], self._taken_count[entry, number] = lot, count

        fewest = np.zeros_like(cases.lacking)
        for e in range(5):
            from_doubling = most[e, 1] * (cases.perk[:, e] & DOUBLED)
            fewest[:, e] = np.maximum(
                most[e].searchsorted(cases.lacking[:, e] - from_doubling), cases.lacking[:, e] > 0
            )
        in_plain_slots = np.maximum(fewest - cases.feat_slots, 0)
        spare = cases.slots - sum_of_elements(in_plain_slots)
        room = np.minimum(in_plain_slots + cases.feat_slots + spare[:, None], tables.slots)
        self._most_pieces = np.minimum(room, cases.lacking)
        """[case, element]"""
        self._possible = (spare >= 0) & (sum_of_elements(fewest > tables.slots) == 0)
        self.cells = sum_of_elements((self._most_pieces + 1) * cases.lacking)
        """[case]: the size of its tables."""

    def roots(self) -> tuple[Nodes, Ints]:
        """A node for each case that may be possible, and the cases that are too large for tables."""
        small = (self.cells <= MAX_CELLS) & self.tables.cell_format.fits
        (case,) = (self._possible & small).nonzero()
        supplies = np.tile(np.arange(5), (len(case), 1))
        nodes = self._bounded(case, supplies, np.zeros_like(supplies), self.cases.lacking[case] > 0)
        return nodes, (self._possible & ~small).nonzero()[0]

    def _bounded(self, case: Ints, supplies: Ints, rows: Ints, changed: Flags) -> Nodes:
        """The nodes that are possible, with new rows for the supplies that have `changed`."""
        cases, tables = self.cases, self.tables
        node, e = changed.nonzero()
        at = case[node], e
        rows[node, e] = tables.rows(
            supplies[node, e], cases.perk[at], cases.lacking[at], self._most_pieces[at]
        )
        feat_slots = cases.feat_slots[case]
        in_plain_slots = np.maximum(tables.fewest.array[rows] - feat_slots, 0)
        spare = cases.slots[case] - sum_of_elements(in_plain_slots)
        slots = tables.enough.array[rows]
        wants_too_many = sum_of_elements(np.maximum(slots - feat_slots, 0)) > cases.slots[case]
        (tight,) = ((spare >= 0) & wants_too_many).nonzero()
        slots[tight] = self._share_slots(rows[tight], in_plain_slots[tight] + feat_slots[tight], spare[tight])
        cells = rows * (tables.slots + 1) + np.minimum(slots, tables.slots)
        weight = cases.weight[case] + sum_of_elements(tables.weight.array.take(cells))
        nodes = Nodes(case, supplies, rows, tables.handful.array.take(cells), weight)
        return nodes.only((spare >= 0) & (weight < NEVER))

    def _share_slots(self, rows: Ints, least: Ints, spare: Ints) -> Ints:
        """[node, element]: `least`, with the spare slots given to the elements that save most by them."""
        shared, tables = least.copy(), self.tables
        # The work grows with the square of the spare slots, so nodes with few are kept apart.
        for low, high in ((1, 3), (4, 8), (9, 5 * tables.slots)):
            (some,) = ((spare >= low) & (spare <= high)).nonzero()
            if len(some):
                extra = np.arange(spare[some].max() + 1)[:, None]
                slots = np.minimum(least[some].T[:, None] + extra, tables.slots)
                weights = tables.weight.array.take(rows[some].T[:, None] * (tables.slots + 1) + slots)
                shared[some] += _min_plus_shares(weights, spare[some])
        return shared

    def overdrawn(self, nodes: Nodes) -> Ints:
        """For each node, the first lot of which it uses more than there is, or `NO_LOT`."""
        lots = self.tables.supplies.empty
        handful, lot = self.tables.handfuls.pieces(nodes.handfuls.ravel())
        node_and_lot, used = np.unique(handful // 5 * lots + lot, return_counts=True)
        node, lot = np.divmod(node_and_lot, max(lots, 1))
        over = used > self._available(nodes.case[node], lot)
        first = np.full(len(nodes.case), lots)
        np.minimum.at(first, node[over], lot[over])
        return np.where(first < lots, first, NO_LOT)

    def _available(self, case: Ints, lot: Ints) -> Ints:
        pieces, start = self.tables.supplies.lot_pieces[lot], self.cases.start[case]
        for taken_lot, count in zip(self._taken_lot, self._taken_count, strict=True):
            pieces -= (taken_lot[start] == lot) * count[start]
        return pieces

    def children(self, nodes: Nodes, lot: Ints) -> Nodes:
        """In child e, element e is the first to get fewer of the lot than it took.

        The elements before it keep at least theirs, which leaves the later ones only the rest.
        """
        handful, lots = self.tables.handfuls.pieces(nodes.handfuls.ravel())
        used = np.bincount(handful[lots == lot[handful // 5]], minlength=nodes.handfuls.size).reshape(-1, 5)
        rest = self._available(nodes.case, lot)[:, None] - (used.cumsum(axis=1) - used)
        parent, first = ((used > 0) & (rest >= 0)).nonzero()
        used, elements = used[parent], np.arange(5)
        caps = np.minimum(rest[parent, first][:, None], used - (elements == first[:, None]))
        changed = (elements >= first[:, None]) & (caps < used)
        case, supplies = nodes.case[parent], nodes.supplies[parent]
        lot_of_change = lot[parent[changed.nonzero()[0]]]
        supplies[changed] = self.tables.supplies.capped(supplies[changed], lot_of_change, caps[changed])
        new = _without_twins(case, supplies)
        return self._bounded(case[new], supplies[new], nodes.rows[parent[new]], changed[new])


def _min_plus_shares(weights: Ints, spare: Ints) -> Ints:
    """[node, element]: the shares of `spare` that weigh least, by min-plus convolution.

    `weights` is [element, share, node]. Each sum carries the last element's share in its low bits.
    """
    _, width, count = weights.shape
    bits = width.bit_length()
    weights = weights << bits
    sums = [weights[0]]
    for element in weights[1:]:
        before = sums[-1] & (-1 << bits)
        best = before + element[0]
        for share in range(1, width):
            np.minimum(best[share:], before[:-share] + (element[share] + share), out=best[share:])
        sums.append(best)
    shares, nodes = zeros(count, 5), np.arange(count)
    for e in range(4, 0, -1):
        shares[:, e] = sums[e][spare, nodes] & ((1 << bits) - 1)
        spare = spare - shares[:, e]
    shares[:, 0] = spare
    return shares


def _without_twins(case: Ints, supplies: Ints) -> Ints:
    """The places of one node of each kind. Nodes are paired by a hash, and then compared in full."""
    hashed = case
    for e in range(5):
        hashed = hashed * 1_000_003 + supplies[:, e]
    one_of_each, which = distinct(hashed)
    twin = one_of_each[which]
    differs = (case != case[twin]) | (sum_of_elements(supplies != supplies[twin]) > 0)
    return np.flatnonzero((twin == np.arange(len(case))) | differs)
