"""The three figures by which every answer gives a length of time."""

from craftwise.model import Frozen
from craftwise.report import counted, number

COUNTLESS = 1e15
"""From here on, a float no longer holds every digit of a count."""


class Duration(Frozen):
    """`median` and `p90` are the first times by which the chance of being finished reaches 50% and 90%."""

    mean: float
    median: int | float
    p90: int | float

    def in_words(self, unit: str) -> str:
        if self.mean >= COUNTLESS:
            digits, power = f"{self.mean:.1e}".split("e+")
            return f"about {digits} × 10^{power} {unit}s on average, which is practically for ever"
        return (
            f"{counted(round(self.mean, 2), unit)} on average "
            f"(median {number(self.median)}, 9 times in 10 within {number(self.p90)})"
        )
