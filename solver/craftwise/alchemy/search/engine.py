"""The least weight for each ask under each group of effects: by the tables if they suffice, else CP-SAT."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np

from craftwise import progress
from craftwise.alchemy.bench import Feats
from craftwise.alchemy.portents import Effect
from craftwise.alchemy.search.asks import Ask, Placement, Shelf
from craftwise.alchemy.search.branching import Brancher, Nodes
from craftwise.alchemy.search.cases import Flags, Ints, Variant, cases_of, variants_of
from craftwise.alchemy.search.model import add_craft
from craftwise.alchemy.search.tables import NEVER, Tables
from craftwise.optimise import cp_sat
from craftwise.optimise.deadline import Deadline

Groups = tuple[tuple[Effect, ...], ...]
MAX_BRANCHES = 3_000
"""After so many for one ask, CP-SAT is the quicker. A branch on large tables counts as several."""
_CELLS_A_BRANCH = 1_000


class _Members:
    """Which of some things belong to each of some sets, for taking minima one way and maxima back."""

    def __init__(self, sets: Sequence[Sequence[int]]) -> None:
        self.sets = sets
        owner = np.arange(len(sets)).repeat([len(each) for each in sets])
        self._members = np.concatenate(sets).astype(np.int64)
        self._set_starts = owner.searchsorted(np.arange(len(sets)))
        order = self._members.argsort()
        self._owners = owner[order]
        self._member_starts = self._members[order].searchsorted(np.arange(self._members.max() + 1))

    def least(self, by_member: Ints) -> Ints:
        return np.minimum.reduceat(by_member[:, self._members], self._set_starts, axis=1)

    def most(self, by_set: Ints) -> Ints:
        return np.maximum.reduceat(by_set[:, self._owners], self._member_starts, axis=1)


@lru_cache(maxsize=256)
def _layout(groups: Groups) -> tuple[list[Effect], list[Variant], _Members, _Members]:
    effects = list(dict.fromkeys(effect for group in groups for effect in group))
    variants = sorted(frozenset().union(*map(variants_of, effects)))
    numbers = {variant: number for number, variant in enumerate(variants)}
    return (
        effects,
        variants,
        _Members([[effects.index(effect) for effect in group] for group in groups]),
        _Members([sorted(numbers[variant] for variant in variants_of(effect)) for effect in effects]),
    )


class Search:
    """`weight[ask, group]` is the least weight under the group's best effect, or `NEVER`.

    Where `bound` is below it, the time ran out. `keeps_all` is not read here: it is a matter of weights.
    """

    def __init__(
        self, shelf: Shelf, feats: Feats, asks: Sequence[Ask], groups: Groups, deadline: Deadline
    ) -> None:
        self._shelf, self._feats, self._asks, self._deadline = shelf, feats, asks, deadline
        self._effects, variants, self._in_group, self._in_effect = _layout(groups)
        self._cases = cases = cases_of(asks, variants, shelf, feats)
        self._best = np.full((len(asks), len(variants)), NEVER)
        self._open = self._best.copy()
        self._open[cases.too_many] = 0
        self._case_weight = np.full(len(cases.ask), NEVER)
        self._case_ways = np.zeros((len(cases.ask), 5), dtype=np.int64)
        self._solved: dict[tuple[int, int], Placement] = {}

        slots = int(cases.slots.max(initial=0)) + sum(feats.slots)
        # A placed piece may be one that would have served in another's stead.
        placed = max((sum(count for _, count in ask.musts) for ask in asks), default=0)
        if cases.too_many:
            slots = max(effect.slots(max(ask.capacity for ask in asks)) for effect in self._effects)
            slots += max(ask.extra_slots for ask in asks) + sum(feats.slots)
        slots = max(1, min(slots, sum(lot.pieces for lot in shelf.lots)))
        capped = max(
            (sum(len(shelf.places.get(name, ())) for name, _ in ask.caps) for ask in asks), default=0
        )
        self._tables = Tables(shelf, slots, margin=placed + slots * capped)
        self._branch()
        self._by_effect = self._in_effect.least(self._best)
        open_effects = self._in_effect.least(self._open)
        self._settle(open_effects)
        self.weight = self._in_group.least(self._by_effect)
        self.bound = np.minimum(self.weight, self._in_group.least(open_effects))

    @cached_property
    def useful(self) -> set[int]:
        """The lots that a best craft may need."""
        return set(np.flatnonzero(self._tables.useful.any(axis=0)).tolist())

    def _bars(self, asks: Ints) -> Ints:
        """For each variant, the weight below which it would improve some group."""
        groups = self._in_group.least(self._in_effect.least(self._best[asks]))
        return self._in_effect.most(self._in_group.most(groups))

    def _branch(self) -> None:
        cases, brancher = self._cases, Brancher(self._cases, self._tables)
        fresh, too_large = brancher.roots()
        self._open[cases.ask[too_large], cases.variant[too_large]] = 0
        waiting, waiting_lots = fresh.only(np.zeros(0, dtype=np.int64)), np.zeros(0, dtype=np.int64)
        bars = self._best.copy()
        spent = np.zeros(len(self._asks), dtype=np.int64)

        def promising(nodes: Nodes) -> Flags:
            return np.asarray(nodes.weight < bars[cases.ask[nodes.case], cases.variant[nodes.case]])

        while True:
            fresh = fresh.only(promising(fresh))
            lots = brancher.overdrawn(fresh)
            self._record(fresh.only(lots < 0))
            waiting = Nodes(*map(np.concatenate, zip(waiting, fresh, strict=True)))
            waiting_lots = np.append(waiting_lots, lots)
            (live,) = np.bincount(cases.ask[waiting.case[waiting_lots >= 0]]).nonzero()
            bars[live] = self._bars(live)
            hopeful = promising(waiting) & (waiting_lots >= 0)
            ask, variant = cases.ask[waiting.case], cases.variant[waiting.case]
            given_up = hopeful & ((spent[ask] > MAX_BRANCHES) | (self._deadline.passed))
            np.minimum.at(self._open, (ask[given_up], variant[given_up]), waiting.weight[given_up])
            alive = np.flatnonzero(hopeful & ~given_up)
            if not len(alive):
                return
            progress.tick("Searching", len(self._asks) - len(live), len(self._asks))
            key = ask[alive] * bars.shape[1] + variant[alive]
            order = np.lexsort((-alive, waiting.weight[alive], key))
            key, alive = key[order], alive[order]
            # The best few nodes of each variant; more when few asks are left, as a round has a fixed cost.
            chosen = np.arange(len(key)) - key.searchsorted(key) < max(4, 200 // len(live))
            np.add.at(
                spent, ask[alive[chosen]], 1 + brancher.cells[waiting.case[alive[chosen]]] // _CELLS_A_BRANCH
            )
            fresh = brancher.children(waiting.only(alive[chosen]), waiting_lots[alive[chosen]])
            rest = np.sort(alive[~chosen])
            waiting, waiting_lots = waiting.only(rest), waiting_lots[rest]

    def _record(self, crafts: Nodes) -> None:
        np.minimum.at(self._case_weight, crafts.case, crafts.weight)
        np.minimum.at(
            self._best, (self._cases.ask[crafts.case], self._cases.variant[crafts.case]), crafts.weight
        )
        best = crafts.weight == self._case_weight[crafts.case]
        self._case_ways[crafts.case[best]] = crafts.ways[best]

    def _settle(self, open_effects: Ints) -> None:
        """Hand CP-SAT each effect that might still improve a group."""
        asks = np.flatnonzero((open_effects < self._by_effect).any(axis=1))
        for done, ask in enumerate(asks.tolist()):
            for effect in open_effects[ask].argsort(kind="stable").tolist():
                bar = self._in_group.most(self._in_group.least(self._by_effect[ask : ask + 1]))[0, effect]
                if open_effects[ask, effect] >= bar or self._deadline.passed:
                    continue
                progress.tick("Searching", done, len(asks))
                model = cp_sat.new_model()
                craft = add_craft(
                    model, self._shelf, self._asks[ask], self._feats, self._effects[effect], self.useful
                )
                weight = craft.weight(self._shelf.kept_weight)
                if bar < NEVER:
                    model.add(weight < int(bar))
                solution = cp_sat.minimise(model, weight, deadline=self._deadline)
                if solution.works:
                    self._solved[ask, effect] = placement = craft.placement(solution)
                    self._by_effect[ask, effect] = self._weight_of(placement, self._effects[effect])
                bound = NEVER if solution.proven else max(solution.bound or 0, open_effects[ask, effect])
                open_effects[ask, effect] = bound

    def _weight_of(self, placement: Placement, effect: Effect) -> int:
        kept = self._shelf.kept_weight
        weights = [
            (self._shelf.lots[lot].weight if lot >= 0 else kept, n) for (lot, _), n in placement.items()
        ]
        saved = max(weights)[0] - kept if effect.keeps_piece and weights else 0
        return sum(weight * count for weight, count in weights) - saved

    def placement(self, ask: int, group: int) -> Placement | None:
        """The pieces for the group's best effect."""
        if self.weight[ask, group] == NEVER:
            return None
        effect = min(self._in_group.sets[group], key=lambda effect: self._by_effect[ask, effect])
        if (ask, effect) in self._solved:
            return self._solved[ask, effect]
        cases = self._cases
        own = np.arange(*cases.ask.searchsorted([ask, ask + 1]))
        own = own[np.isin(cases.variant[own], self._in_effect.sets[effect])]
        case = own[self._case_weight[own].argmin()]
        elements, lots = self._tables.lots_of(self._case_ways[case])
        placed = [
            *cases.starts[cases.start[case]].placed,
            *zip(lots.tolist(), elements.tolist(), strict=True),
        ]
        return dict(Counter(placed))
