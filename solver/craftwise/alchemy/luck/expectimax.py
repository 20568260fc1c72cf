"""The best play among a menu's moves, by expectimax over bags, for all the waiting dice at once.

A bag's *value* is an array with one axis for each formula whose dice wait: the chance of reaching the goals
from that bag with those dice. A craft is worth the next bag's value, averaged over the formula's new roll,
wherever the waiting roll allows it. With one Lamp to go, and pieces that need a 1, the value is
[1 with a 1, 0 without], so the craft that led there is worth 91/216.

Each move is discounted by a billionth of its cost, which makes the cheaper of two equal chances the better.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise.alchemy.luck.kinds import PackedBag
from craftwise.alchemy.luck.menu import Menu, MenuMove
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.rolls import ANY_ROLL
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Break
from craftwise.alchemy.referee import Move
from craftwise.dice.hands import Hand, hands

Chances = NDArray[np.float64]
"""With an axis for each formula that is rolled for. An axis of length 1 makes no difference."""
Axes = int
"""A set of axes, with one bit for each."""

STOP = -1
_DISCOUNT = 1e-9
_SURE = 1 - 1e-6
_MOST_MOVES_DEEP = 150
_WORK_A_BAG, _WORK_A_MOVE, _WORK_A_CELL = 0.012, 0.003, 2e-6


class OutOfWork(Exception):
    pass


class Breadth(NamedTuple):
    """How much of the game a search looks at."""

    rolls_helpers: bool = True
    """If not, a helper is crafted only from pieces that need no portent."""
    window: int = 100
    """So many goals are rolled for and worked on at a time, in order."""
    beam: int = 1_000
    """On each roll, only so many handfuls are tried: those of the weakest pieces."""
    myopic: bool = False
    """Look no further than the next piece of a goal. Values are then no longer chances."""


class Axis:
    """One formula's rolls, in classes that allow the same entries."""

    def __init__(self, quest: Quest, formula: str, entries: Sequence[MenuMove]) -> None:
        waiting, fresh = quest.waiting(formula), quest.throw(formula).chances
        masks = list(dict.fromkeys(entry.effects for entry in entries))
        patterns: dict[tuple[bool, ...], int] = {}
        self._classes = {
            dice: patterns.setdefault(
                tuple(bool(quest.allowed[dice] & mask) for mask in masks), len(patterns)
            )
            for dice in (*hands(3), *fresh, *waiting)
        }
        self.size = len(patterns)
        self.examples = {number: dice for dice, number in self._classes.items()}
        self.allows = {mask: np.array([each[place] for each in patterns]) for place, mask in enumerate(masks)}
        self.waiting, self.fresh = self._weights(waiting), self._weights(fresh)
        self._running = {True: list(accumulate(self.waiting)), False: list(accumulate(self.fresh))}

    def _weights(self, chances: Mapping[Hand, float]) -> Chances:
        classes = [self._classes[dice] for dice in chances]
        return np.bincount(classes, list(chances.values()), self.size).astype(float)

    def class_of(self, dice: Hand) -> int:
        """A fourth die that was not reckoned with is left out."""
        return self._classes.get(dice, self._classes[dice[:3]])

    def draw(self, uniform: float, *, first: bool) -> int:
        running = self._running[first]
        return bisect(running, uniform * running[-1])


class Edge(NamedTuple):
    """An entry, with all that the search needs of it at hand."""

    entry: MenuMove
    needs: int
    change: int
    axis: Axes
    classes: int
    """The classes of roll that allow it, with one bit for each."""
    gate: Chances
    """Its discount where the roll allows it, and 0 elsewhere."""


class EdgeGroup(NamedTuple):
    """The edges that make or break one item, those that use the weakest pieces first."""

    edges: list[Edge]
    axis: Axes
    for_a_goal: bool
    enough: int | None
    """A bag that holds this has no need of them."""


class Expectimax:
    """Raises `OutOfWork` if the search is too large."""

    def __init__(self, menu: Menu, breadth: Breadth, work: Work) -> None:
        self.menu, self.breadth, self.work = menu, breadth, work
        quest, kinds = menu.quest, menu.kinds
        self._crafts = {
            name: [each for each in menu.entries if isinstance(each.move, Move) and each.item == name]
            for name in menu.formulas
        }
        self.rolled = [name for name in menu.formulas if name in quest.goals or breadth.rolls_helpers]
        self.axes = [Axis(quest, name, self._crafts[name]) for name in self.rolled]
        spent = {name for entry in menu.entries for name in entry.consumed}
        self._goal_axes = [
            (1 << axis, kinds.packed({name: quest.wanted[name]}), name in spent or name in quest.bench.saved)
            for axis, name in enumerate(self.rolled)
            if name in quest.goals
        ]
        self._helper_axes = sum(1 << axis for axis, name in enumerate(self.rolled) if name not in quest.goals)
        self._wanted = kinds.packed(quest.wanted)
        self._dearest = max(quest.bench.book.costs[kind] for kind in kinds.members) or 1
        self._groups = list(self._grouped())
        self._nothing, self._done = np.zeros((1,) * len(self.axes)), np.ones((1,) * len(self.axes))
        self._values: dict[PackedBag, Chances | None] = {}
        self._means: dict[tuple[PackedBag, Axes], Chances] = {}
        self._live: dict[PackedBag, Axes] = {}
        self._options: dict[PackedBag, list[tuple[Edge, Chances]]] = {}
        self._best: dict[PackedBag, NDArray[np.intp]] = {}
        self._may_give_up = True
        self.first_value = self.value(kinds.first_bag)
        self._may_give_up = False

    @property
    def is_best_play(self) -> bool:
        menu, breadth, scope = self.menu, self.breadth, self.menu.quest.scope
        everything = menu.complete and not scope.offers and self.rolled == menu.formulas
        broad = breadth.beam == Breadth().beam and breadth.window >= len(menu.quest.leads)
        return everything and broad and len(menu.formulas) == len(scope.formulas)

    def has_met(self, bag: PackedBag) -> bool:
        """A myopic search meets its bags only as play comes to them."""
        return bag in self._values or self.breadth.myopic

    def is_done(self, bag: PackedBag) -> bool:
        return self.menu.kinds.holds(bag, self._wanted)

    def live(self, bag: PackedBag) -> Axes:
        """The formulas whose dice wait. A goal that has saved dice, or may be spent again, has no turn."""
        if (live := self._live.get(bag)) is None:
            live, room = self._helper_axes, self.breadth.window
            for axis, wanted, out_of_turn in self._goal_axes:
                lacking = not self.menu.kinds.holds(bag, wanted)
                if out_of_turn or (lacking and room > 0):
                    live |= axis
                if lacking:
                    room -= 1
            self._live[bag] = live
        return live

    def chance(self, dice: Mapping[str, Hand]) -> float:
        """At the start, once these dice are known."""
        value = self.first_value
        for place, (name, axis) in enumerate(zip(self.rolled, self.axes, strict=True)):
            known = np.eye(axis.size)[axis.class_of(dice[name])] if name in dice else axis.waiting
            value = self._averaged(value, place, known)
        return round(float(value.item()), 6)

    def best(self, bag: PackedBag) -> NDArray[np.intp]:
        """For each class of the waiting rolls, the place of the best option, or `STOP`."""
        if bag not in self._best:
            value = self.value(bag)
            best = self._best[bag] = np.full(value.shape, STOP)
            for place, (edge, worth) in reversed(list(enumerate(self._options[bag]))):
                best[(edge.gate * worth == value) & (value > 0)] = place
        return self._best[bag]

    def options_under(self, bag: PackedBag, dice: Mapping[str, Hand]) -> tuple[list[int], list[str]]:
        """The options that may be best under these dice, and the other formulas whose dice decide which."""
        best = self.best(bag)
        for place, (name, axis) in enumerate(zip(self.rolled, self.axes, strict=True)):
            if name in dice and best.shape[place] > 1:
                best = best.take([axis.class_of(dice[name])], place)
        deciding = [name for place, name in enumerate(self.rolled) if (best != best.take([0], place)).any()]
        return np.unique(best).tolist(), deciding

    def option(self, bag: PackedBag, place: int) -> Edge:
        return self._options[bag][place][0]

    def value(self, bag: PackedBag, depth: int = 0) -> Chances:
        if (value := self._values.get(bag)) is not None:
            return value
        if self.is_done(bag):
            return self._done
        if self._may_give_up and (depth > _MOST_MOVES_DEEP or not self.work.allows(0)):
            raise OutOfWork
        self._values[bag] = None
        live, value, options, preparing = self.live(bag), self._nothing, [], False
        for group in self._groups:
            if not (group.for_a_goal or preparing):
                if value.min() > (0 if self.breadth.myopic else _SURE):
                    break
                preparing = True
            for edge in self._tried(bag, group, live):
                worth = self._worth(bag + edge.change, edge, group, live, depth)
                if worth is not None:
                    options.append((edge, worth))
                    value = np.maximum(value, edge.gate * worth)
        self.work.left -= _WORK_A_BAG + len(options) * (_WORK_A_MOVE + _WORK_A_CELL * value.size)
        self._values[bag], self._options[bag] = value, options
        return value

    def _tried(self, bag: PackedBag, group: EdgeGroup, live: Axes) -> list[Edge]:
        kinds = self.menu.kinds
        if group.axis & ~live or (group.enough is not None and kinds.holds(bag, group.enough)):
            return []
        guards = kinds.guards
        fitting = [edge for edge in group.edges if (bag - edge.needs) & guards == guards]
        if len(fitting) <= self.breadth.beam:
            return fitting
        tried, served = [], [0] * self.breadth.beam
        for edge in fitting:
            # served[n] has the classes of roll that already have more than n edges.
            if classes := edge.classes & ~served[-1]:
                tried.append(edge)
                for count in range(len(served)):
                    served[count], classes = served[count] | classes, served[count] & classes
        return tried

    def _worth(
        self, after: PackedBag, edge: Edge, group: EdgeGroup, live: Axes, depth: int
    ) -> Chances | None:
        """The value of the next bag, over the rolls that are new there. None for going round in a circle."""
        if self.breadth.myopic and group.for_a_goal:
            return self._done
        new = edge.axis | (self.live(after) & ~live)
        if (mean := self._means.get((after, new))) is None:
            if self._values.get(after, self._nothing) is None:
                return None
            mean = self.value(after, depth + 1)
            for place, axis in enumerate(self.axes):
                if new >> place & 1:
                    mean = self._averaged(mean, place, axis.fresh)
            self._means[after, new] = mean
        return mean

    def _averaged(self, value: Chances, place: int, weights: Chances) -> Chances:
        if value.shape[place] == 1:
            return value
        return np.asarray((value.swapaxes(place, -1) @ weights)[..., None].swapaxes(place, -1))

    def _grouped(self) -> Iterator[EdgeGroup]:
        """Those that make a goal come first."""
        quest, kinds, entries = self.menu.quest, self.menu.kinds, self.menu.entries
        most_used: Counter[str] = Counter()
        for entry in entries:
            most_used |= Counter(entry.used)
        alike: dict[tuple[bool, str, type], list[MenuMove]] = {}
        for entry in sorted(entries, key=lambda entry: (self._strength(entry), -self._discount(entry))):
            for_a_goal = any(entry.gives.get(name, 0) > entry.consumed.get(name, 0) for name in quest.goals)
            alike.setdefault((not for_a_goal, entry.item, type(entry.move)), []).append(entry)
        for (prepares, item, kind), some in sorted(alike.items(), key=lambda each: each[0][:2]):
            axis = self.rolled.index(item) if kind is Move and item in self.rolled else None
            # What needs no luck can be made when it is needed. What does is worth making for later, too.
            crafts = 1 if axis is None else sum(quest.lacking.values())
            gives = {name for entry in some for name in entry.gives}
            enough = None
            if kind is not Break and len(gives) == 1:
                enough = kinds.packed({item: quest.wanted.get(item, 0) + crafts * most_used[item]})
            edges = [self._edge(e, axis) for e in some if axis is not None or e.effects == ANY_ROLL]
            yield EdgeGroup(edges, 0 if axis is None else 1 << axis, not prepares, enough)

    def _strength(self, entry: MenuMove) -> int:
        return sum(self.menu.kinds.strength[kind] ** 2 * count for kind, count in entry.consumed.items())

    def _discount(self, entry: MenuMove) -> float:
        """What was made on the way has been paid for. Every move costs a little, so that none is idle."""
        kinds, costs = self.menu.kinds, self.menu.quest.bench.book.costs
        cost = sum(costs[kind] * n for kind, n in entry.consumed.items() if kinds.counts[kind])
        return 1 - _DISCOUNT * (0.001 + min(10, cost / self._dearest))

    def _edge(self, entry: MenuMove, axis: int | None) -> Edge:
        shape = [1] * len(self.axes)
        allows = np.ones(1, dtype=bool) if axis is None else self.axes[axis].allows[entry.effects]
        if axis is not None:
            shape[axis] = len(allows)
        discount = self._discount(entry)
        if self.breadth.myopic:
            discount /= 1 + 1e-4 * np.log1p(self._strength(entry))
        classes = sum(1 << place for place in np.flatnonzero(allows).tolist())
        bit = 0 if axis is None else 1 << axis
        return Edge(entry, entry.needs, entry.change, bit, classes, (discount * allows).reshape(shape))
