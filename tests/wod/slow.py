"""The odds again, by counting faces and plain recursion, with none of the roller."""

from collections import Counter
from functools import cache
from math import factorial


@cache
def outcomes(dice, difficulty, specialty, more_ones):
    """The chance of each number of successes; None is a botch."""
    chances = Counter()
    for tens in range(dice + 1):
        for hits in range(dice - tens + 1):
            for ones in range(dice - tens - hits + 1):
                blanks = dice - tens - hits - ones
                orders = factorial(dice) // (
                    factorial(tens) * factorial(hits) * factorial(ones) * factorial(blanks)
                )
                shown = hits + tens * (2 if specialty else 1)
                botch = ones > shown if more_ones else ones and not shown
                ways = orders * (10 - difficulty) ** hits * (difficulty - 2) ** blanks
                chances[None if botch else max(0, shown - ones)] += ways / 10**dice
    return {result: chance for result, chance in chances.items() if chance}


def least_mean_days(roll, needed, points, resets):
    days = [[0.0] * needed for _ in range(points + 1)]

    def after(left, held):
        return days[left][held] if held < needed else 0

    while True:
        before = days[points][0]
        for left in range(points + 1):
            for held in reversed(range(needed)):
                plain = sum(
                    p * after(left, (0 if resets else held) if n is None else held + n)
                    for n, p in roll.items()
                )
                willed = (
                    sum(p * after(left - 1, held + (n or 0) + 1) for n, p in roll.items()) if left else plain
                )
                days[left][held] = 1 + min(plain, willed)
        if (
            abs(days[points][0] - before) < 1e-13
            and abs(days[0][0] - 1 - sum(p * after(0, n or 0) for n, p in roll.items())) < 1e-11
        ):
            return days[points][0]


def upgrade(dice, first, needed, specialty, more_ones, stays):
    """The chance of the goal, and of destruction."""
    most = dice * (2 if specialty else 1)

    @cache
    def play(difficulty, need):
        if need <= 0:
            return 1, 0
        if difficulty > (200 if stays else 10) or (not stays and need > most * (11 - difficulty)):
            return 0, 0
        roll = outcomes(dice, min(difficulty, 10), specialty, more_ones)
        onward = [(p, (0, 1) if n is None else play(difficulty + 1, need - n)) for n, p in roll.items()]
        return tuple(sum(p * ends[way] for p, ends in onward) for way in (0, 1))

    return play(first, needed)
