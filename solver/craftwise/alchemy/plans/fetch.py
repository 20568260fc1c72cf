"""Some plan for one more of an item, found greedily: each piece is taken, broken out or crafted."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from craftwise.alchemy.moves import Action, Break
from craftwise.alchemy.plans.at_best import AtBest
from craftwise.alchemy.plans.playing import play
from craftwise.alchemy.plans.scope import salvage, wholes_of
from craftwise.alchemy.referee import Foul, Move

_MOST_FETCHES = 40
_MOST_STAND_INS = 3
_MOST_SEARCHES = 3
_WORK_A_FETCH, _WORK_A_MOVE = 0.03, 0.06
_WORK_FOR_SEARCHES = 60
"""In all. They settle few formulas, so most of the work is left to the planner."""


class Fetcher:
    def __init__(self, at_best: AtBest, moves: Mapping[str, Move], depths: Mapping[str, int]) -> None:
        self._at_best, self._moves, self._depths = at_best, moves, depths
        self._bench = bench = at_best.bench
        self._search_work: float = _WORK_FOR_SEARCHES
        supply = salvage(bench, bench.usable, at_best.wholes)
        self.wholes = wholes_of(bench, supply)
        self._places = {whole: place for place, whole in enumerate(at_best.wholes)}
        self._by_value = [
            sorted((bench.book.items[name].values[e], name) for name in {*supply, *moves.keys() & depths})
            for e in range(5)
        ]

    def one_more(self, name: str, *, searching: bool, last: Move | None = None) -> list[Action] | None:
        """With `searching`, a craft whose pieces have gone is searched for afresh, which is far slower.

        `last` is a craft to end with, under its own portent.
        """
        if searching and self._search_work <= 0:
            return None
        self._hand, self._searching = self._bench.usable.copy(), searching
        self._hand[name] = self._fetches = self._searches = 0
        self._broken: list[str] = []
        self._crafts: list[Action] = []
        self._waiting = [name]
        if not (
            (not last and self._by_breaking(name)) or self._by_crafting(name, last or self._moves.get(name))
        ):
            return None
        self._broken.sort(key=self._places.__getitem__)
        actions: list[Action] = [*((Break(whole), 1) for whole in self._broken), *self._crafts]
        if not self._at_best.work.affords(_WORK_A_MOVE * len(actions)):
            return None
        try:
            played = play(self._bench, actions[:-1] if last else actions)
            if last:
                played.make(*actions[-1])
        except Foul:
            return None
        return actions if played.hand[name] > self._bench.usable[name] else None

    def _by_breaking(self, name: str) -> bool:
        for whole in self.wholes.get(name, ()):
            if self._may_go_on() and (self._hand[whole] or self._by_breaking(whole)):
                self._broken.append(whole)
                self._hand[whole] -= 1
                self._hand.update(self._bench.book.items[whole].breaks_into)
                return True
        return False

    def _by_crafting(self, name: str, move: Move | None) -> bool:
        if not (move and self._may_go_on()):
            return False
        pieces: Counter[tuple[str, int | None]] = Counter()
        core = self._bench.formulas[name].core
        # What is in hand is taken first, or the crafts for the other pieces might use it up.
        for wanted, element in sorted(Counter(move.pieces).elements(), key=lambda p: not self._hand[p[0]]):
            if wanted == core or element is None or self._hand[wanted]:
                choices, core = [wanted], None if wanted == core else core
            else:
                choices = self._stand_ins(wanted, element, name)
            if (material := next(filter(self._fetch, choices), None)) is None:
                return False
            self._hand[material] -= 1
            pieces[material, element] += 1
        move = replace(move, pieces=dict(pieces))
        move = move if move.kept in move.used else replace(move, kept=None)
        self._hand.update(move.used - move.consumed + Counter({name: self._bench.formulas[name].makes}))
        self._crafts.append((move, 1))
        return True

    def _stand_ins(self, wanted: str, element: int, product: str) -> list[str]:
        """The weakest piece in hand that gives as much; failing that, `wanted` and a few others to fetch."""
        by_value = self._by_value[element]
        least = bisect_left(by_value, (self._bench.book.items[wanted].values[element], ""))
        others = []
        for _, name in by_value[least:]:
            if self._hand[name]:
                return [name]
            if name != wanted and (
                name in self.wholes or (name in self._depths and self._feeds(name, product))
            ):
                others.append(name)
        others.sort(key=lambda name: self._depths.get(name, 0))
        return [wanted, *others[:_MOST_STAND_INS]]

    def _feeds(self, name: str, product: str) -> bool:
        """Only a shallower craft goes into another, or one not yet begun, so that fetching ends."""
        if self._searching:
            return name not in self._waiting and self._has_core(name)
        return product not in self._depths or self._depths[name] < self._depths[product]

    def _has_core(self, name: str) -> bool:
        core = self._bench.formulas[name].core
        return core is None or self._hand[core] > 0 or core in self.wholes or core in self._depths

    def _fetch(self, name: str) -> bool:
        """Gets a piece into the hand, or leaves all as it was."""
        if self._hand[name] or self._by_breaking(name):
            return True
        move = self._moves.get(name)
        self._waiting.append(name)
        if move and self._searching and any(self._hand[each] < n for each, n in move.used.items()):
            feeders = {each: depth for each, depth in self._depths.items() if self._feeds(each, name)}
            move = self._searched(name, feeders)
        before = self._hand.copy(), [*self._broken], [*self._crafts]
        if not (made := self._by_crafting(name, move)):
            self._hand, self._broken, self._crafts = before
        self._waiting.pop()
        return made

    def _searched(self, name: str, feeders: Mapping[str, int]) -> Move | None:
        self._searches += 1
        if self._searches > _MOST_SEARCHES:
            return None
        work_before = self._at_best.work.left
        move = self._at_best.crafts([name], self._hand, feeders).moves.get(name)
        self._search_work -= work_before - self._at_best.work.left
        return move

    def _may_go_on(self) -> bool:
        self._fetches += 1
        return self._fetches <= _MOST_FETCHES and self._at_best.work.affords(_WORK_A_FETCH)
