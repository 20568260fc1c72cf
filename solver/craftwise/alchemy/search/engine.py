"""The least weight for each ask under each group of effects: by the tables if they suffice, else CP-SAT.

A *group* is effects of which the best is wanted, such as those that one roll allows. A group's weight is the
least of its effects', and an effect's is the least of its variants'. So a node is dropped as soon as its
bound reaches the *incumbent* of its variant: the most that any group which it serves weighs so far.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from craftwise import progress
from craftwise.alchemy.bench import Feats
from craftwise.alchemy.portents import Effect
from craftwise.alchemy.search.arrays import NEVER, Flags, Ints, zeros
from craftwise.alchemy.search.asks import GIFT, Ask, Placement, Shelf
from craftwise.alchemy.search.branching import NO_LOT, Brancher, Nodes
from craftwise.alchemy.search.cases import Cases, Start, Variant, cases_of, variants_of
from craftwise.alchemy.search.tables import Handfuls, Tables
from craftwise.optimise.deadline import Deadline

Groups = tuple[tuple[Effect, ...], ...]
ASKS_AT_ONCE = 2_000
"""Memory grows with the asks that are searched side by side."""
MAX_BRANCHES = 3_000
"""After so many for one ask, CP-SAT is the quicker. A branch on large tables counts as several."""
_CELLS_A_BRANCH = 1_000


class Search:
    """`weight[ask, group]` is the least weight under the group's best effect, or `NEVER`.

    Where `bound` is below it, the time ran out. `keeps_all` is not read here: it is a matter of weights.
    """

    def __init__(
        self, shelf: Shelf, feats: Feats, asks: Sequence[Ask], groups: Groups, deadline: Deadline
    ) -> None:
        self._layout = layout = _layout(groups)
        self._results: list[_Result] = []
        for first in range(0, max(1, len(asks)), ASKS_AT_ONCE):
            progress.tick(deadline.label, first, len(asks))
            self._results.append(
                _Batch(shelf, feats, asks[first : first + ASKS_AT_ONCE], layout, deadline).run()
            )
        self._by_effect = np.concatenate([each.weight for each in self._results])
        self.weight = layout.groups.least(self._by_effect)
        self.bound = layout.groups.least(np.concatenate([each.bound for each in self._results]))

    @property
    def useful(self) -> set[int]:
        """The lots that a best craft may need."""
        return set().union(*(each.useful for each in self._results))

    def placement(self, ask: int, group: int) -> Placement | None:
        """The pieces for the group's best effect."""
        if self.weight[ask, group] == NEVER:
            return None
        effect = min(self._layout.groups.sets[group], key=lambda effect: self._by_effect[ask, effect])
        batch, ask = divmod(ask, ASKS_AT_ONCE)
        result = self._results[batch]
        if (ask, effect) in result.by_cp_sat:
            return result.by_cp_sat[ask, effect]
        return result.by_tables.lightest(ask, self._layout.variants_of_effects.sets[effect])


class _Sets:
    """Which of some members belong to each of some sets, for taking minima one way and maxima back."""

    def __init__(self, sets: Sequence[Sequence[int]]) -> None:
        self.sets = sets
        owner = np.arange(len(sets)).repeat([len(each) for each in sets])
        self._members = np.concatenate(sets).astype(np.int64)
        self._set_starts = owner.searchsorted(np.arange(len(sets)))
        order = self._members.argsort()
        self._owners = owner[order]
        self._member_starts = self._members[order].searchsorted(np.arange(self._members.max() + 1))

    def least(self, by_member: Ints) -> Ints:
        """[ask, member] to [ask, set]."""
        return np.minimum.reduceat(by_member[:, self._members], self._set_starts, axis=1)

    def most(self, by_set: Ints) -> Ints:
        """[ask, set] to [ask, member]."""
        return np.maximum.reduceat(by_set[:, self._owners], self._member_starts, axis=1)


class _Layout(NamedTuple):
    effects: list[Effect]
    variants: list[Variant]
    groups: _Sets
    variants_of_effects: _Sets

    def incumbents(self, by_effect: Ints) -> Ints:
        """[ask, effect]: the weight below which the effect would improve some group."""
        return self.groups.most(self.groups.least(by_effect))


@lru_cache(maxsize=256)
def _layout(groups: Groups) -> _Layout:
    effects = list(dict.fromkeys(effect for group in groups for effect in group))
    variants = sorted(frozenset().union(*map(variants_of, effects)))
    numbers = {variant: number for number, variant in enumerate(variants)}
    return _Layout(
        effects,
        variants,
        _Sets([[effects.index(effect) for effect in group] for group in groups]),
        _Sets([sorted(numbers[variant] for variant in variants_of(effect)) for effect in effects]),
    )


class _Crafts(NamedTuple):
    """The best craft of each case that has one, in the order of their asks."""

    ask: Ints
    variant: Ints
    start: Ints
    weight: Ints
    handful: Ints
    """[craft, element]"""
    starts: list[Start]
    handfuls: Handfuls

    def lightest(self, ask: int, variants: Sequence[int]) -> Placement:
        own = range(*self.ask.searchsorted([ask, ask + 1]))
        craft = min((each for each in own if self.variant[each] in variants), key=self.weight.__getitem__)
        elements, lots = self.handfuls.pieces(self.handful[craft])
        found = zip(lots.tolist(), elements.tolist(), strict=True)
        return dict(Counter([*self.starts[self.start[craft]].placed, *found]))


class _Result(NamedTuple):
    """All that outlasts a batch's tables. `weight` and `bound` are [ask, effect]."""

    weight: Ints
    bound: Ints
    by_tables: _Crafts
    by_cp_sat: dict[tuple[int, int], Placement]
    useful: set[int]


class _Batch:
    def __init__(
        self, shelf: Shelf, feats: Feats, asks: Sequence[Ask], layout: _Layout, deadline: Deadline
    ) -> None:
        self._shelf, self._feats, self._asks, self._layout, self._deadline = (
            shelf,
            feats,
            asks,
            layout,
            deadline,
        )
        self._cases = cases = cases_of(asks, layout.variants, shelf, feats)
        self._tables = self._tables_for(cases)
        self._useful = set(np.flatnonzero(self._tables.supplies.useful.any(axis=0)).tolist())
        self._best = np.full((len(asks), len(layout.variants)), NEVER)
        self._unsearched = self._best.copy()
        """[ask, variant]: the least bound among the nodes that the tables gave up on."""
        self._unsearched[cases.too_many] = 0
        self._case_weight, self._case_handfuls = np.full(len(cases.ask), NEVER), zeros(len(cases.ask), 5)

    def _tables_for(self, cases: Cases) -> Tables:
        asks, shelf, feats = self._asks, self._shelf, self._feats
        slots = int(cases.slots.max(initial=0)) + sum(feats.slots)
        for number in cases.too_many:
            slots = max(slots, *(asks[number].most_pieces(effect, feats) for effect in self._layout.effects))
        slots = max(1, min(slots, sum(lot.pieces for lot in shelf.lots)))
        # Pieces that an ask puts out of reach cannot stand in for those that the supplies leave out.
        placed = max((sum(count for _, count in ask.musts) for ask in asks), default=0)
        tools = max((len(ask.tools) for ask in asks), default=0)
        capped_lots = max(
            (sum(len(shelf.places.get(name, ())) for name, _ in ask.caps) for ask in asks), default=0
        )
        return Tables(shelf, slots, margin=placed + tools + slots * capped_lots)

    def run(self) -> _Result:
        self._branch_and_bound()
        weight, unsearched = map(self._layout.variants_of_effects.least, (self._best, self._unsearched))
        by_cp_sat = self._finish_by_cp_sat(weight, unsearched)
        cases, (solved,) = self._cases, (self._case_weight < NEVER).nonzero()
        crafts = _Crafts(
            cases.ask[solved],
            cases.variant[solved],
            cases.start[solved],
            self._case_weight[solved],
            self._case_handfuls[solved],
            cases.starts,
            self._tables.handfuls,
        )
        return _Result(weight, np.minimum(weight, unsearched), crafts, by_cp_sat, self._useful)

    def _branch_and_bound(self) -> None:
        """Best first, in rounds. Each round splits the best few nodes of every variant of every ask."""
        cases, brancher, of_effects = (
            self._cases,
            Brancher(self._cases, self._tables),
            self._layout.variants_of_effects,
        )
        fresh, too_large = brancher.roots()
        self._unsearched[cases.ask[too_large], cases.variant[too_large]] = 0
        waiting, overdrawn = fresh.only(zeros(0)), zeros(0)
        incumbent, branches = self._best.copy(), zeros(len(self._asks))

        def promising(nodes: Nodes) -> Flags:
            return np.asarray(nodes.weight < incumbent[cases.ask[nodes.case], cases.variant[nodes.case]])

        while True:
            fresh = fresh.only(promising(fresh))
            lots = brancher.overdrawn(fresh)
            self._record(fresh.only(lots == NO_LOT))
            waiting = Nodes(*map(np.concatenate, zip(waiting, fresh, strict=True)))
            overdrawn = np.append(overdrawn, lots)
            ask, variant = cases.ask[waiting.case], cases.variant[waiting.case]
            (open_asks,) = np.bincount(ask[overdrawn != NO_LOT]).nonzero()
            incumbent[open_asks] = of_effects.most(
                self._layout.incumbents(of_effects.least(self._best[open_asks]))
            )

            hopeful = promising(waiting) & (overdrawn != NO_LOT)
            given_up = hopeful & ((branches[ask] > MAX_BRANCHES) | self._deadline.passed)
            np.minimum.at(self._unsearched, (ask[given_up], variant[given_up]), waiting.weight[given_up])
            alive = np.flatnonzero(hopeful & ~given_up)
            if not len(alive):
                return
            progress.tick(self._deadline.label, len(self._asks) - len(open_asks), len(self._asks))

            # A round has a fixed cost, so it takes more nodes of each queue when few asks are left.
            queue = ask[alive] * incumbent.shape[1] + variant[alive]
            order = np.lexsort((-alive, waiting.weight[alive], queue))
            queue, alive = queue[order], alive[order]
            is_due = np.arange(len(queue)) - queue.searchsorted(queue) < np.clip(
                2_000 // len(open_asks), 4, 200
            )
            due, rest = alive[is_due], np.sort(alive[~is_due])
            np.add.at(branches, ask[due], 1 + brancher.cells[waiting.case[due]] // _CELLS_A_BRANCH)
            fresh = brancher.children(waiting.only(due), overdrawn[due])
            waiting, overdrawn = waiting.only(rest), overdrawn[rest]

    def _record(self, crafts: Nodes) -> None:
        cases = self._cases
        np.minimum.at(self._case_weight, crafts.case, crafts.weight)
        np.minimum.at(self._best, (cases.ask[crafts.case], cases.variant[crafts.case]), crafts.weight)
        best = crafts.weight == self._case_weight[crafts.case]
        self._case_handfuls[crafts.case[best]] = crafts.handfuls[best]

    def _finish_by_cp_sat(self, weight: Ints, unsearched: Ints) -> dict[tuple[int, int], Placement]:
        """Solves each effect that might still improve a group, and updates both arrays: [ask, effect]."""
        placements = {}
        asks = np.flatnonzero((unsearched < weight).any(axis=1)).tolist()
        for done, ask in enumerate(asks):
            for effect in unsearched[ask].argsort(kind="stable").tolist():
                incumbent = int(self._layout.incumbents(weight[ask : ask + 1])[0, effect])
                if unsearched[ask, effect] >= incumbent or self._deadline.passed:
                    continue
                progress.tick(self._deadline.label, done, len(asks))
                placement, bound = self._by_cp_sat(self._asks[ask], self._layout.effects[effect], incumbent)
                if placement is not None:
                    placements[ask, effect] = placement
                    weight[ask, effect] = self._weight_of(placement, self._layout.effects[effect])
                unsearched[ask, effect] = max(bound, unsearched[ask, effect])
        return placements

    def _by_cp_sat(self, ask: Ask, effect: Effect, incumbent: int) -> tuple[Placement | None, int]:
        """A craft that beats the incumbent, if one is found, and a bound on those that were not searched."""
        from craftwise.alchemy.search.model import add_craft
        from craftwise.optimise import cp_sat

        model = cp_sat.new_model()
        craft = add_craft(model, self._shelf, ask, self._feats, effect, self._useful)
        weight = craft.weight(self._shelf.kept_weight)
        if incumbent < NEVER:
            model.add(weight < incumbent)
        solution = cp_sat.minimise(model, weight, deadline=self._deadline)
        return craft.placement(
            solution
        ) if solution.works else None, NEVER if solution.proven else solution.bound or 0

    def _weight_of(self, placement: Placement, effect: Effect) -> int:
        kept, lots = self._shelf.kept_weight, self._shelf.lots
        weights = [
            (kept if lot == GIFT else lots[lot].weight, count) for (lot, _), count in placement.items()
        ]
        saved = max(weights)[0] - kept if effect.keeps_piece and weights else 0
        return sum(weight * count for weight, count in weights) - saved
