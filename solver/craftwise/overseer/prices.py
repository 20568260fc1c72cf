"""Prices in Ranks and Reward Points, such as DD+1200: reading, writing and adding them."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import Annotated, Literal, cast, get_args

from pydantic import BeforeValidator

from craftwise.errors import BadInput
from craftwise.model import Frozen
from craftwise.report import counted, listed

MAX_POINTS = 10_000_000
MAX_S_RANKS = 999
MAX_PRICE_LENGTH = 60

Rank = Literal["Unranked", "D", "C", "B", "A", "S"]
RANKS: tuple[Rank, ...] = get_args(Rank)
TRADE = 3
"""Three of a letter trade for one of the next."""
_IN_E = {letter: TRADE**place for place, letter in enumerate("EDCBAS")}

_JOINT = r"(?: ?\+)? ?"
_LETTERS = r"(?:[1-9](?: ?[x×*])? ?|[1-9][0-9]{1,2}(?=s))?[edcbas](?:[ -]?ranks?)?"
_RANKS = rf"(?P<ranks>unranked|{_LETTERS}(?:{_JOINT}{_LETTERS})*)"
_POINTS = r"(?P<points>[0-9](?:[0-9,.'’ ]*[0-9])?)(?: ?(?:(?:reward )?points?|pts?\.?|rp))?"
_FORMS = (rf"{_RANKS}(?:{_JOINT}{_POINTS})?", rf"{_POINTS}(?: ?\+ ?{_RANKS})?")
_WHOLE = r"(?P<whole>[0-9]+|[1-9][0-9]{0,2}(?P<mark>[,.'’ ])[0-9]{3}(?:(?P=mark)[0-9]{3})*)(?:[.,]00?)?"


@dataclass(frozen=True)
class Price:
    """Ranks and points do not trade. The Ranks are counted in E, a third of a D, so that they are whole."""

    in_e: int = 0
    points: int = 0

    @property
    def rank_cost(self) -> float:
        """The Ranks, in D."""
        return self.in_e / TRADE

    @property
    def letters(self) -> str:
        """The fewest letters that pay the Ranks, highest first. A long run of S is written with a count."""
        written, left = "", self.in_e
        for letter, worth in reversed(_IN_E.items()):
            count, left = divmod(left, worth)
            written += letter * count if count <= TRADE else f"{count}{letter}"
        return written

    @property
    def rank(self) -> Rank:
        """The highest letter."""
        return cast(Rank, next((rank for rank in RANKS[:0:-1] if self.in_e >= _IN_E[rank]), "Unranked"))

    @property
    def double(self) -> bool:
        """Whether there is more than the highest letter, as in DD or CD."""
        return self.rank != "Unranked" and self.in_e > _IN_E[self.rank]

    def __str__(self) -> str:
        if not self.in_e:
            return str(self.points)
        return f"{self.letters}+{self.points}" if self.points else self.letters

    def in_words(self) -> str:
        return str(self) if self.in_e else counted(self.points, "point")

    def __add__(self, other: Price) -> Price:
        return Price(self.in_e + other.in_e, self.points + other.points)

    def __mul__(self, count: int) -> Price:
        return Price(self.in_e * count, self.points * count)

    def times(self, mean: float = 1) -> Cost:
        """The cost of paying this `mean` times on average."""
        return Cost(rank_cost=self.rank_cost * mean, points=self.points * mean)


class Cost(Frozen):
    """A mean of prices. `rank_cost` is in D."""

    rank_cost: float = 0
    points: float = 0

    def __add__(self, other: Cost) -> Cost:
        return Cost(rank_cost=self.rank_cost + other.rank_cost, points=self.points + other.points)

    def __mul__(self, count: float) -> Cost:
        return Cost(rank_cost=self.rank_cost * count, points=self.points * count)

    def __sub__(self, other: Cost) -> Cost:
        return self + other * -1

    def order(self, d_worth: float | None) -> tuple[float, float]:
        """What is minimised: Ranks and then points or, given a D's worth in points, their sum."""
        if d_worth is None:
            return self.rank_cost, self.points
        return self.rank_cost * d_worth + self.points, self.rank_cost

    def __str__(self) -> str:
        parts = [ranks_in_words(self.rank_cost)] if round(self.rank_cost * TRADE, 1) else []
        parts += [counted(round(self.points), "point")] if round(self.points) else []
        return listed(parts) or "nothing"


def ranks_in_words(in_d: float) -> str:
    """A mean of Ranks as letters: two thirds of a D are "EE", and 1.4 D "about DE"."""
    in_e = abs(in_d) * TRADE
    if not round(in_e):
        return "less than an E" if round(in_e, 1) else "none"
    about = "about " if round(in_e, 1) != round(in_e) else ""
    return f"{about}{'−' if in_d < 0 else ''}{Price(round(in_e)).letters}"


def read_price(typed: str) -> Price:
    """A price as players type it: `DD+1200`, `c + 2,000`, `2D + 500 points`, `200`."""
    text = " ".join(unicodedata.normalize("NFKC", typed).lower().split())
    if len(text) > MAX_PRICE_LENGTH:
        raise BadInput(f"a price can be at most {MAX_PRICE_LENGTH} characters long")
    found = re.fullmatch(_FORMS[0], text) or re.fullmatch(_FORMS[1], text)
    if not found:
        raise BadInput(f'"{typed}" is not a price; write Ranks and points, such as DD+1200, C+2000 or 200')
    ranks = re.sub(r"unranked|ranks?", "", found["ranks"] or "")
    counted = re.findall(r"([0-9]*)[ x×*]*([edcbas])", ranks)
    in_e = sum(int(count or 1) * _IN_E[letter.upper()] for count, letter in counted)
    if in_e > MAX_S_RANKS * _IN_E["S"]:
        raise BadInput(f"a price can be at most {MAX_S_RANKS} S-Ranks")
    return Price(in_e, _points(found["points"] or "0", typed, beside_ranks=bool(in_e)))


def _points(digits: str, typed: str, *, beside_ranks: bool) -> int:
    found = re.fullmatch(_WHOLE, digits)
    if not found:
        raise BadInput(f'the points in "{typed}" are not a whole number')
    if not beside_ranks and re.fullmatch(r"[0-9]+\.000", digits):
        raise BadInput(f'"{typed}" could be {digits[:-4]} or {digits[:-4]}000 points; leave out the dot')
    points = int(re.sub(r"\D", "", found["whole"]))
    if points > MAX_POINTS:
        raise BadInput(f"a price can be at most {MAX_POINTS:,} points, not {points:,}")
    return points


def item_price(typed: str) -> Price:
    """The price of an item, which unlike that of materials is never nothing, and has no odd E."""
    price = read_price(typed)
    if price.in_e % TRADE:
        raise BadInput(f'"{typed}" cannot be an item\'s price: an E buys only materials')
    if price == Price():
        raise BadInput("an item's price must be more than nothing")
    return price


def _as_typed(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        raise BadInput('a price is written like "DD+1200" or 200')
    return str(value)


ItemPrice = Annotated[str, BeforeValidator(lambda value: str(item_price(_as_typed(value))))]
MaterialsPrice = Annotated[str, BeforeValidator(lambda value: str(read_price(_as_typed(value))))]
