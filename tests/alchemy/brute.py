"""The rules of alchemy again, by trying everything. It shares nothing with the referee or the search."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product

PER_DIE = ["Ones", "Twos", "Threes", "Fours", "Fives", "Sixes"]
STRAIGHTS = {"246": "Even Straight", "135": "Odd Straight", "123": "Low Straight", "456": "High Straight"}


def categories(dice):
    """Each category that three dice allow, with its number of dice, in the table's order. Not Lunar."""
    found = [(PER_DIE[face - 1], dice.count(face)) for face in sorted(set(dice))]
    if straight := STRAIGHTS.get("".join(map(str, sorted(dice)))):
        found.append((straight, 0))
    return found + [("Three of a Kind", 0)] * (len(set(dice)) == 1) + [("Thirteen", 0)] * (sum(dice) == 13)


class Brute:
    def __init__(self, bench, formula, held=None):
        self.formula, self.feats = bench.book.formulas[formula], bench.feats
        self.costs = {name: Fraction(ticks, 10_000) for name, ticks in bench.book.costs.items()}
        choices = []
        for name, count in (bench.usable if held is None else held).items():
            values = bench.book.items[name].values
            uses = [(name, e, values[e]) for e in range(5) if values[e]] or [(name, None, 0)]
            choices.append([c for n in range(count + 1) for c in combinations_with_replacement(uses, n)])
        self.selections = [sum(each, ()) for each in product(*choices)]
        if self.formula.core:
            self.selections = [s for s in self.selections if any(p[0] == self.formula.core for p in s)]
        self.best = cache(self._best)

    def shortfall(self, pieces, category, dice, extra_slots=0):
        """How much the pieces lack in all, or None if they do not fit."""
        slots = self.formula.capacity * (2 if category == "Three of a Kind" else 1) + (
            category == "Even Straight"
        )
        placed = Counter(element for _, element, _ in pieces)
        if len(pieces) - sum(min(placed[e], self.feats.slots[e]) for e in range(5)) > slots + extra_slots:
            return None
        given = [sum(value for _, element, value in pieces if element == e) for e in range(5)]
        bonuses = [(None, 0)]
        if category in PER_DIE[:5]:
            bonuses = [(PER_DIE.index(category), dice)]
        elif category == "Low Straight":
            bonuses += [(element, value) for _, element, value in pieces]
        elif category == "High Straight":
            bonuses += enumerate(given)
        lacks = [
            need - feat - own
            for need, feat, own in zip(self.formula.needs, self.feats.adds, given, strict=True)
        ]
        short = min(
            sum(max(0, lack - bonus * (e == to)) for e, lack in enumerate(lacks)) for to, bonus in bonuses
        )
        return max(0, short - dice * (category == "Sixes"))

    def crafts(self, category, dice):
        """Every working craft, as its cost, its number of pieces and its materials."""
        for pieces in self.selections:
            if self.shortfall(pieces, category, dice) == 0:
                costs = [self.costs[name] for name, _, _ in pieces]
                cost = sum(costs) - (max(costs, default=0) if category == "Odd Straight" else 0)
                yield 0 if category == "Thirteen" else cost, len(pieces), Counter(p[0] for p in pieces)

    def _best(self, category=None, dice=0):
        return min((craft[:2] for craft in self.crafts(category, dice)), default=None)

    def under(self, dice):
        """The best cost, pieces and category from any three of the dice, or None."""
        order = [*PER_DIE, *STRAIGHTS.values(), "Three of a Kind", "Thirteen"]
        options = [each for three in combinations(dice, 3) for each in categories(three)]
        found = [(*best, order.index(each[0]), each[0]) for each in options if (best := self.best(*each))]
        return (*min(found)[:2], min(found)[3]) if found else None

    def player(self, together=False):
        """`play(dice, free)`: the chance and the negated cost mass, over every sequence of rerolls."""

        @cache
        def stop(dice):
            best = self.under(dice)
            return (Fraction(1), -best[0]) if best else (Fraction(0), Fraction(0))

        @cache
        def play(fixed, free):
            options = [stop(tuple(sorted(fixed + free)))]
            for count in range(1, len(free) + 1) if together else [1]:
                for chosen in combinations(range(len(free)), count):
                    rest = tuple(die for place, die in enumerate(free) if place not in chosen)
                    options.append(
                        mean(
                            stop(tuple(sorted(rest + new)))
                            if together
                            else play(tuple(sorted(fixed + new)), rest)
                            for new in product(range(1, 7), repeat=count)
                        )
                    )
            return max(options)

        return play

    def odds(self, incense=False, full_moon=False, together=False):
        play = self.player(together)
        throws = (tuple(sorted(dice)) for dice in product(range(1, 7), repeat=3 + incense))
        chance, cost = mean(play((), dice) if full_moon else play(dice, ()) for dice in throws)
        return chance, -cost / chance if chance else None


def mean(pairs):
    chances, costs = zip(*pairs, strict=True)
    return sum(chances) / len(chances), sum(costs) / len(costs)
