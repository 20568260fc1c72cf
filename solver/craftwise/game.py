"""What the commands, the page and the project tracker need to know of a dice game."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Concatenate, Generic, Literal, ParamSpec, TypeVar

from craftwise.dice.duration import Duration
from craftwise.dice.pools import Pool, Roll
from craftwise.errors import BadInput
from craftwise.house_rules import HouseRules
from craftwise.model import Frozen, Typed
from craftwise.report import Block

P = TypeVar("P", bound=Typed)
T = TypeVar("T", bound=Typed)
H = TypeVar("H", bound=HouseRules)
A = TypeVar("A", bound=Frozen)
S = TypeVar("S", bound=Frozen)
More = ParamSpec("More")


@dataclass(frozen=True)
class Setup(Generic[P, T, H]):
    """A project with the tables and house rules that it is played under."""

    project: P
    tables: T
    house_rules: H
    place: str | None = field(default=None, compare=False)
    """The file that the project came from."""


def names_its_file(
    question: Callable[Concatenate[Setup[P, T, H], More], A],
) -> Callable[Concatenate[Setup[P, T, H], More], A]:
    """Puts the project's file before a fault that shows only once it is loaded, such as an unknown name."""

    @wraps(question)
    def ask(setup: Setup[P, T, H], /, *args: More.args, **kwargs: More.kwargs) -> A:
        try:
            return question(setup, *args, **kwargs)
        except BadInput as error:
            if setup.place in (None, error.place):
                raise
            raise BadInput(str(error), place=setup.place) from None

    return ask


class Turn(Frozen):
    """One thing that the table may do next: a roll or, with no pool, a step such as resting or stopping."""

    name: str
    """A short word or two that a player types to choose it."""
    label: str
    pool: Pool | None = None
    most_intervals: int = 1
    """Above 1 where the text lets one roll count for several intervals."""
    in_the_story: bool = False
    """The story settles it, as it does finding a component, so a downtime waits for the table's word."""


class Event(Frozen):
    text: str
    tone: Literal["plain", "good", "warn", "bad"] = "plain"
    secret: bool = False
    """Only the GM sees it. The referee reveals it later with an event of its own."""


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


@dataclass(frozen=True)
class Play(Generic[P, T, H, S]):
    """A game at the table. A state is stored as JSON, so its fields are part of the campaign format."""

    state: type[S]
    start: Callable[[Setup[P, T, H]], S]
    """Raises `Refused` if the project cannot be begun."""
    turns: Callable[[Setup[P, T, H], S], tuple[Turn, ...]]
    """The advised turn first; none once the project is over."""
    referee: Callable[[Setup[P, T, H], S, Turn, Roll | None, int], tuple[S, tuple[Event, ...]]]
    """Applies a turn, its roll and the number of intervals that the roll counts for."""
    standing: Callable[[Setup[P, T, H], S], Standing]
    elapsed: Callable[[Setup[P, T, H], S], float]
    """`Standing.elapsed` without the cost of a forecast."""


@dataclass(frozen=True)
class Game(Generic[P, T, H, A]):
    """`name` is the command, the package and the folder of tables and samples under `recipes/`."""

    name: str
    title: str
    project: type[P]
    tables: type[T]
    house_rules: type[H]
    plan: Callable[[Setup[P, T, H]], A]
    report: Callable[[A], list[Block]]
