"""What the four dice games share: a setup, its faults, and the words for sums and times."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Concatenate, Generic, ParamSpec, Self, TypeVar, cast

from craftwise import names
from craftwise.dice.duration import COUNTLESS, Duration
from craftwise.errors import BadInput
from craftwise.house_rules import HouseRules
from craftwise.model import Frozen, Typed, path_in_words
from craftwise.report import Block, counted, listed

P = TypeVar("P", bound=Typed)
T = TypeVar("T", bound=Typed)
H = TypeVar("H", bound=HouseRules)
A = TypeVar("A", bound=Frozen)
R = TypeVar("R")
More = ParamSpec("More")

EXALTED_DICE = "A die succeeds on 7 and a 10 counts twice. No success and a 1 is a botch."
_SECONDS = {"day": 86_400, "hour": 3_600, "minute": 60, "second": 1}


@dataclass(frozen=True)
class Setup(Generic[P, T, H]):
    """A project with the tables and house rules that it is played under."""

    project: P
    tables: T
    house_rules: H
    place: str | None = field(default=None, compare=False)
    """The file that the project came from."""
    _prepared: dict[object, Any] = field(default_factory=dict, init=False, compare=False, repr=False)

    def prepared(self, kind: Callable[[Self], R]) -> R:
        """`kind(self)`, made once: play asks on every turn for what a game works out from its setup."""
        if kind not in self._prepared:
            self._prepared[kind] = kind(self)
        return cast(R, self._prepared[kind])


def once_each(named: Mapping[tuple[str | int, ...], str]) -> None:
    """Refuses the second of two keys, given by their paths, that hold one name."""
    seen = set()
    for path, name in named.items():
        if names.key(name) in seen:
            raise BadInput(f'"{name}" is listed twice', *path)
        seen.add(names.key(name))


def names_its_file(
    question: Callable[Concatenate[Setup[P, T, H], More], R],
) -> Callable[Concatenate[Setup[P, T, H], More], R]:
    """Puts the project's file and key before a fault that shows only once it is loaded."""

    @wraps(question)
    def ask(setup: Setup[P, T, H], /, *args: More.args, **kwargs: More.kwargs) -> R:
        try:
            return question(setup, *args, **kwargs)
        except BadInput as error:
            if error.place is None:
                error.place = ": ".join(filter(None, [setup.place, path_in_words(error.path)])) or None
            raise

    return ask


def sum_of(*terms: tuple[str, int]) -> str:
    """A pool's dice, such as "Intelligence 7 + Science 6 − penalty 2". Terms of 0 are left out."""
    (first, dots), *others = terms
    return f"{first} {dots}" + "".join(
        f" {'+' if dice > 0 else '−'} {name} {abs(dice)}" for name, dice in others if dice
    )


def time_in_words(time: float, unit: str) -> str:
    """With no fractions: 1.5 days are "1 day and 12 hours", and 0.02 hours "1 minute"."""
    if unit not in _SECONDS or time == round(time):
        return counted(time, unit)
    left, parts = round(time * _SECONDS[unit]), []
    for each, seconds in _SECONDS.items():
        count, left = divmod(left, seconds)
        if count:
            parts.append(counted(count, each))
    return listed(parts[:2]) or counted(0, unit)


class Calendar(Frozen):
    """The days in a game's month and year."""

    month: float = 30
    year: float = 365

    def in_words(self, days: float) -> str | None:
        """Such as "about 2 years and 3 months"; None under two months, or past all counting."""
        if not 2 * self.month <= days <= 1e6 * self.year:
            return None
        years, rest = divmod(days + self.month / 2, self.year)
        parts = [(int(years), "year"), (int(rest // self.month), "month")]
        if years and parts[1][0] >= round(self.year / self.month):
            parts = [(int(years) + 1, "year")]
        return "about " + listed([counted(count, unit) for count, unit in parts if count])

    def duration_in_words(self, time: Duration, unit: str, units_a_day: int = 1) -> str:
        """A long time is also given in months and years, and a short one with no fractions."""
        if long := self.in_words(time.mean / units_a_day):
            return f"{time.in_words(unit)}, or {long}"
        if time.mean >= COUNTLESS or all(each == round(each) for each in (time.median, time.p90)):
            return time.in_words(unit)
        mean, median, p90 = (time_in_words(each, unit) for each in (time.mean, time.median, time.p90))
        return f"{mean} on average (median {median}, 9 times in 10 within {p90})"


@dataclass(frozen=True)
class Game(Generic[P, T, H, A]):
    """`name` is the command, the package and the folder of tables and samples under `recipes/`."""

    name: str
    title: str
    project: type[P]
    tables: type[T]
    house_rules: type[H]
    plan: Callable[Concatenate[Setup[P, T, H], ...], A]
    """It may be given a `time_limit`."""
    report: Callable[[A], list[Block]]
    base_rules: tuple[str, ...]
    """The defaults that come from the base game, as the crafting text does not state them."""
