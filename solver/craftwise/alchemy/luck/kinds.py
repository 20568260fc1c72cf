"""A bag as one whole number, with alike materials merged, so that a search can visit many bags quickly.

For a Shovel (1 Wood, 3 Metal) an Oak Rod and an Oak Log are one *kind*, as either gives all the Wood that
is needed. A thing that is good for nothing but its parts counts as those parts.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from craftwise.alchemy.bench import Offer
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.moves import Action, Break
from craftwise.alchemy.plans.scope import wholes_first, wholes_of
from craftwise.alchemy.referee import Move

PackedBag = int
_SPARE_BITS = 12
"""A count has this much room to grow."""
_FEW_TIMES = 5


class Allowance(NamedTuple):
    """How many more times a thing may be broken, or a trade made."""

    of: str | Offer


Tally = str | Allowance


class Kinds:
    """Each kind goes by the name of its cheapest material."""

    def __init__(self, quest: Quest, formulas: Collection[str], offers: Collection[Offer]) -> None:
        self._quest = quest
        bench, book = quest.bench, quest.bench.book
        self.products = {*formulas, *(name for offer in offers for name in offer.recipe.gives)}
        named = [name for offer in offers for name in offer.recipe.mentions]
        named += [name for formula in formulas for name in bench.formulas[formula].mentions]
        apart = {*quest.goals, *self.products, *(each for name in named for each in book.members(name))}
        needs = [max((bench.formulas[name].needs[e] for name in formulas), default=0) for e in range(5)]

        def worth(name: str) -> tuple[int, ...]:
            return tuple(map(min, book.items[name].values, needs))

        self._scrap = [
            name
            for name in wholes_first(bench)
            if quest.scope.supply[name] and name not in apart and not any(worth(name))
            if quest.goals.keys().isdisjoint(book.parts[name]) and not quest.crafted.get(name)
        ]
        self._wholes = wholes_of(bench, Counter(self._scrap))
        alike: dict[object, list[str]] = {}
        for name in sorted({*quest.scope.supply, *apart}, key=lambda name: (book.costs[name], name)):
            if name in apart or (name in book.parts and name not in self._scrap):
                alike[name] = [name]
            elif any(worth(name)):
                alike.setdefault(worth(name), []).append(name)
        self.members = {each[0]: each for each in alike.values()}
        self.kind_of = {name: kind for kind, each in self.members.items() for name in each}
        self.strength = {kind: max(worth(kind)) for kind in self.members}

        self.counts: Counter[Tally] = self.merged(bench.usable)
        for name in sorted(self.products & book.parts.keys()):
            self.counts[Allowance(name)] = bench.usable[name] - quest.crafted.get(name, 0)
        for offer in offers:
            if (limit := bench.recipes[offer]) is not None:
                self.counts[Allowance(offer)] = limit
        amounts = [
            n for offer in offers for n in (*offer.recipe.takes.values(), *offer.recipe.gives.values())
        ]
        amounts += [bench.formulas[name].makes for name in formulas]
        largest = max(
            1, *amounts, *self.counts.values(), *quest.scope.supply.values(), *quest.wanted.values()
        )
        self._width = largest.bit_length() + _SPARE_BITS
        tallies = dict.fromkeys([*self.members, *self.counts])
        self._shifts = {tally: place * self._width for place, tally in enumerate(tallies)}
        self.guards = self.packed(dict.fromkeys(tallies, 1 << self._width - 1))
        """The top bit of each column. A bag has them all set, and loses one if it gives more than it has."""
        self.first_bag: PackedBag = self.guards + self.packed(self.counts)

    def bags_at_most(self) -> int:
        """About how many bags a search could meet, if each product is made a few times."""
        made = [1 + self._quest.lacking.get(name, _FEW_TIMES) for name in self.products]
        return math.prod(made) * math.prod(1 + self.counts[kind] for kind in self.members)

    def packed(self, counts: Mapping[str, int] | Mapping[Tally, int]) -> int:
        return sum(count << self._shifts[tally] for tally, count in counts.items())

    def holds(self, bag: PackedBag, packed: int) -> bool:
        return (bag - packed) & self.guards == self.guards

    def merged(self, pieces: Mapping[str, int]) -> Counter[Tally]:
        """By kind, with scrap counted as its parts."""
        left = Counter(pieces)
        for whole in self._scrap:
            for part in self._quest.bench.book.items[whole].parts:
                left[part.item] += left[whole] * part.count
        counts: Counter[Tally] = Counter()
        for name, count in left.items():
            if count and name in self.kind_of:
                counts[self.kind_of[name]] += count
        return counts

    def in_kinds(self, move: Move) -> Move | None:
        """None if one of its pieces is of no kind."""
        pieces: Counter[tuple[str, int | None]] = Counter()
        for (name, element), count in move.pieces.items():
            if name not in self.kind_of:
                return None
            pieces[self.kind_of[name], element] += count
        return Move(move.formula, dict(sorted((+pieces).items())))

    def in_materials(self, move: Move, hand: Counter[str], breaks: list[Action]) -> Move:
        """The move with real pieces. Scrap is broken for them as needed, in `hand` and onto `breaks`."""
        taken: Counter[str] = Counter()
        pieces: Counter[tuple[str, int | None]] = Counter()
        kept = None
        for kind, element in Counter(move.pieces).elements():
            name = self.take(self.members[kind], hand, taken, breaks)
            pieces[name, element] += 1
            kept = name if kind == move.kept else kept
        return replace(move, pieces=dict(pieces), kept=kept)

    def take(
        self, names: Sequence[str], hand: Counter[str], taken: Counter[str], breaks: list[Action]
    ) -> str:
        """Sets one more piece aside in `taken`: a leftover, else the first in hand, else one broken out."""
        start = self._quest.start
        there = [name for name in names if hand[name] > taken[name]]
        leftovers = [name for name in there if hand[name] - taken[name] > start.get(name, 0)]
        name = (leftovers or there or [next(n for n in names if self._break_out(n, hand, breaks))])[0]
        taken[name] += 1
        return name

    def _break_out(self, name: str, hand: Counter[str], breaks: list[Action]) -> bool:
        for whole in self._wholes.get(name, ()):
            if hand[whole] or self._break_out(whole, hand, breaks):
                breaks.append((Break(whole), 1))
                hand[whole] -= 1
                hand.update(self._quest.bench.book.items[whole].breaks_into)
                return True
        return False
