"""The three figures by which every answer gives a length of time."""

from craftwise.model import Frozen
from craftwise.report import counted, number


class Duration(Frozen):
    """`median` and `p90` are the first times by which the chance of being finished reaches 50% and 90%."""

    mean: float
    median: int | float
    p90: int | float

    def in_words(self, unit: str) -> str:
        return (
            f"{counted(round(self.mean, 2), unit)} on average "
            f"(median {number(self.median)}, 9 times in 10 within {number(self.p90)})"
        )
