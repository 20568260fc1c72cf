"""A greedy builder: to get a piece, take it from the bags, or else follow the first recipe that works out.

    Boat ← Planks x5 ← Log x2        two steps of "Log -> Planks x4"; one of the Boat

It never goes back on an ingredient that it has fetched, so it misses some plans, and it is blind to cost. It
only rules things in.
"""

from collections.abc import Mapping
from typing import NamedTuple

from craftwise.alchemy.bench import Offer
from craftwise.alchemy.moves import Action, Break, Follow
from craftwise.alchemy.plans.playing import play
from craftwise.alchemy.plans.scope import Prospects
from craftwise.alchemy.recipes.reachable import needs_of
from craftwise.alchemy.referee import Foul

_MOST_TRIES = 300
_MOST_DEPTH = 60


class _Way(NamedTuple):
    offer: Offer | None
    """None for a break."""
    takes: Mapping[str, int]
    tools: tuple[str, ...]
    gives: Mapping[str, int]
    most: int


class GreedyBuilder:
    def __init__(self, prospects: Prospects) -> None:
        self._prospects, self._bench = prospects, prospects.bench
        self._ways: dict[str, list[_Way]] = {}

    def one_more(self, item: str) -> list[Action] | None:
        self._change: dict[str, int] = {}
        self._log: list[tuple[str, int]] = []
        """Each change to the hand, so that a failed try can be taken back."""
        self._steps: list[tuple[_Way, int, dict[str, dict[str, int]]]] = []
        self._making: set[str] = set()
        self._tries = 0
        if not self._make(item, 1) or self._change[item] < 1:
            return None
        breaks: list[Action] = []
        recipes: list[Action] = []
        for way, times, chosen in self._steps:
            if way.offer:
                recipes.append((Follow(way.offer.recipe, chosen, way.offer.shop), times))
            else:
                breaks.append((Break(min(way.takes)), times))
        try:
            # Breaks come first, which cannot be if one was of a piece that a recipe left over.
            if breaks:
                play(self._bench, breaks)
        except Foul:
            return None
        return breaks + recipes

    def _ways_to(self, item: str) -> list[_Way]:
        if item not in self._ways:
            prospects, ways = self._prospects, []
            for task in prospects.makers.get(item, ()):
                if isinstance(task, Offer):
                    ways.append(_Way(task, *needs_of(self._bench, task), prospects.times[task]))
            for whole in prospects.wholes.get(item, ()):
                parts = self._bench.book.items[whole].breaks_into
                ways.append(_Way(None, {whole: 1}, (), parts, prospects.supply[whole]))
            self._ways[item] = ways
        return self._ways[item]

    def _held(self, item: str) -> int:
        return self._bench.usable.get(item, 0) + self._change.get(item, 0)

    def _add(self, item: str, count: int) -> None:
        self._change[item] = self._change.get(item, 0) + count
        self._log.append((item, count))

    def _make(self, item: str, count: int, *, breaks_only: bool = False) -> bool:
        """Adds `count` pieces to the hand, or leaves all as it was."""
        if item in self._making or len(self._making) > _MOST_DEPTH:
            return False
        self._making.add(item)
        logged, stepped = len(self._log), len(self._steps)
        made = False
        for way in self._ways_to(item):
            gain = way.gives[item] - way.takes.get(item, 0)
            if gain <= 0 or (breaks_only and way.offer):
                continue
            if made := self._follow(way, -(-count // gain)):
                break
            for name, change in self._log[logged:]:
                self._change[name] -= change
            del self._log[logged:], self._steps[stepped:]
        self._making.remove(item)
        return made

    def _follow(self, way: _Way, times: int) -> bool:
        self._tries += 1
        is_trade = way.offer and way.offer.shop
        done = sum(n for each, n, _ in self._steps if each.offer == way.offer) if is_trade else 0
        if self._tries > _MOST_TRIES or done + times > way.most:
            return False
        chosen, tools = {}, []
        for name, count in way.takes.items():
            if not (member := self._take(name, count * times, breaks_only=not way.offer)):
                return False
            if member != name:
                chosen[name] = {member: count}
        for tool in way.tools:
            if not (member := self._take(tool, 1)):
                return False
            tools.append(member)
        for name in tools:
            self._add(name, 1)
        for name, count in way.gives.items():
            self._add(name, count * times)
        self._steps.append((way, times, chosen))
        return True

    def _take(self, name: str, count: int, *, breaks_only: bool = False) -> str | None:
        """Sets aside `count` pieces of the item, or of one member of the group, and says which."""
        members = self._bench.book.members(name)
        for member in sorted(members, key=self._held, reverse=True):
            held = self._held(member)
            if held >= count:
                self._add(member, -count)
                return member
            if self._prospects.pieces[member] >= count:
                self._add(member, -held)
                lacking = count - held
                if self._make(member, lacking, breaks_only=breaks_only) and self._held(member) >= lacking:
                    self._add(member, -lacking)
                    return member
                self._add(member, held)
        return None
