"""What the commands, the page and the project tracker need to know of a dice game."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, Generic, Literal, NamedTuple, ParamSpec, TypeVar

from craftwise import names
from craftwise.dice.duration import COUNTLESS, Duration
from craftwise.dice.pools import MAX_POOL, Pool, Roll
from craftwise.errors import BadInput, about
from craftwise.house_rules import HouseRules
from craftwise.model import Frozen, Typed, path_in_words
from craftwise.report import Block, counted, listed

P = TypeVar("P", bound=Typed)
T = TypeVar("T", bound=Typed)
H = TypeVar("H", bound=HouseRules)
A = TypeVar("A", bound=Frozen)
S = TypeVar("S", bound=Frozen)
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


def fault(cause: str, *path: str | int, tip: str | None = None) -> BadInput:
    """An error in the project's key at `path`, such as `"crew", 0, "kind"`."""
    error = BadInput(cause, tip=tip)
    error.path = path
    return error


def once_each(named: Mapping[tuple[str | int, ...], str]) -> None:
    """Refuses the second of two keys, given by their paths, that hold one name."""
    seen = set()
    for path, name in named.items():
        if names.key(name) in seen:
            raise fault(f'"{name}" is listed twice', *path)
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
                place = ": ".join(filter(None, [setup.place, path_in_words(error.path)]))
                BadInput.__init__(error, error.cause, place=place or None, tip=error.tip)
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


class Turn(Frozen):
    """One thing that the table may do next: a roll or, with no pool, something like resting or stopping."""

    name: str
    """A short word or two that a player types to choose it."""
    label: str
    pool: Pool | None = None
    sum: str = ""
    """How the pool's dice add up. Empty for a die that takes no bonus, such as the furnace check."""
    bonus: str = ""
    """Where the successes that the dice do not show come from."""
    difficulty: int | None = None
    """None where the table cannot change it."""
    ones_count_below: int = 0
    """A roll of fewer successes than this is not settled without its count of 1s."""
    most_intervals: int = 1
    """Above 1 where the text lets one roll count for several intervals."""
    in_the_story: bool = False
    """The table settles it, as it does finding a component, so a downtime waits for its word."""
    component: str | None = None
    """What it finds and will use up, which may come out of the bags."""

    def adjusted(self, extra: int, difficulty: int | None) -> "Turn":
        """With `extra` dice (or fewer), or at another difficulty, for one roll."""
        turn = self
        if extra:
            with about("extra"):
                turn = turn._with_extra(extra)
        if difficulty is not None and difficulty != self.difficulty:
            with about("difficulty"):
                turn = turn._at(difficulty)
        return turn

    def _with_extra(self, extra: int) -> "Turn":
        if self.pool is None or not self.sum:
            raise BadInput(f'"{self.name}" takes no extra dice')
        if abs(dice := self.pool.dice + extra) > MAX_POOL:
            raise BadInput(f"a pool can have at most {MAX_POOL} dice")
        how_many = counted(abs(extra), "die", "dice")
        changes = {
            "label": f"{self.label}, with {how_many} {'more' if extra > 0 else 'fewer'}",
            "pool": self.pool.model_copy(update={"dice": dice}),
            "sum": f"{self.sum} {'+' if extra > 0 else '−'} {abs(extra)} for this roll",
        }
        return self.model_copy(update=changes)

    def _at(self, difficulty: int) -> "Turn":
        if self.pool is None or self.difficulty is None:
            raise BadInput(f'"{self.name}" has no difficulty to change')
        pool = self.pool
        if pool.game == "wod":
            if not 2 <= difficulty <= 10:
                raise BadInput(f"a difficulty is the face that a d10 must show, 2 to 10, not {difficulty}")
            pool = pool.model_copy(update={"difficulty": difficulty})
        label = f"{self.label}, this once at difficulty {difficulty}"
        return self.model_copy(update={"label": label, "pool": pool, "difficulty": difficulty})


class Event(Frozen):
    text: str
    tone: Literal["plain", "good", "warn", "bad"] = "plain"
    secret: bool = False
    """Only the GM sees it. The referee reveals it later with an event of its own."""
    made: tuple[tuple[str, int], ...] = ()
    """The items, with their counts, that now go into a bag."""
    reworked: str | None = None
    """An item that existed before the project. It goes into a bag only if the party holds none."""


class Gauge(Frozen):
    label: str
    done: int
    total: int


class Standing(Frozen):
    """Where a project stands, as its players may see it."""

    status: Literal["going", "finished", "failed"]
    unit: str
    elapsed: float
    gauges: tuple[Gauge, ...]
    forecast: Duration | None
    """The time still to go, in `unit`; None once it is over, or if it cannot finish."""
    exact: bool = True
    chance: float | None = None
    """The chance of finishing at all, where a project can fail."""
    notes: tuple[str, ...] = ()
    calendar: Calendar = Calendar()
    units_a_day: int = 1


class Tally(NamedTuple):
    """A project's components so far, by name."""

    gathered: Counter[str]
    """Found, bought or made in play."""
    used_up: Counter[str]


@dataclass(frozen=True)
class Components(Generic[P, T, H, S]):
    """How a project draws on the bags."""

    needs: Callable[[Setup[P, T, H]], Mapping[str, int]]
    """How many of each component the whole project could put to use."""
    owning: Callable[[P, Mapping[str, int]], P]
    """The project, owning at least so many of each."""
    tally: Callable[[Setup[P, T, H], S], Tally]


@dataclass(frozen=True)
class Play(Generic[P, T, H, S]):
    """A game at the table. A state is stored as JSON, so its fields are part of the campaign format."""

    state: type[S]
    start: Callable[[Setup[P, T, H]], S]
    """Raises `Refused` if the project cannot be begun."""
    turns: Callable[[Setup[P, T, H], S], tuple[Turn, ...]]
    """The advised turn first; none once the project is over."""
    referee: Callable[[Setup[P, T, H], S, Turn, Roll | None, int], tuple[S, tuple[Event, ...]]]
    """Applies a turn, which may be `adjusted`, its roll, and the intervals that the roll counts for."""
    standing: Callable[[Setup[P, T, H], S], Standing]
    elapsed: Callable[[Setup[P, T, H], S], float]
    """`Standing.elapsed` without the cost of a forecast."""
    edit: Callable[[Setup[P, T, H], Setup[P, T, H], S], tuple[S, tuple[Event, ...]]]
    """Carries a state from the first setup to the second, or raises `Refused` if they cannot both be true."""
    goal: Callable[[Setup[P, T, H]], list[str]]
    """The names of what is being made."""
    components: Components[P, T, H, S] | None = None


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
