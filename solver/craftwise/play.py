"""A dice game at the table: what the project tracker needs to know of its turns and its state."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Generic, Literal, NamedTuple, TypeVar

from craftwise.dice.duration import Duration
from craftwise.dice.pools import MAX_POOL, Pool, Roll
from craftwise.errors import BadInput, about
from craftwise.game import Calendar, H, P, Setup, T
from craftwise.model import Frozen
from craftwise.report import counted

S = TypeVar("S", bound=Frozen)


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
    out_of_turn: bool = False
    """It departs from the schedule, so it is taken only when it is named."""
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
    """Found, bought or made in play, and not yet in a bag."""
    used_up: Counter[str]


@dataclass(frozen=True)
class Play(Generic[P, T, H, S]):
    """A game at the table. A state is stored as JSON, so its fields are part of the campaign format."""

    state: type[S]
    start: Callable[[Setup[P, T, H]], S]
    """Raises `Refused` if the project cannot be begun."""
    turns: Callable[[Setup[P, T, H], S], tuple[Turn, ...]]
    """The advised turn first; none once the project is over."""
    referee: Callable[[Setup[P, T, H], S, Turn, Roll | None, int], tuple[S, tuple[Event, ...]]]
    """Applies a turn on offer, perhaps `adjusted`, with its roll and the intervals that it counts for."""
    standing: Callable[[Setup[P, T, H], S], Standing]
    elapsed: Callable[[Setup[P, T, H], S], float]
    """`Standing.elapsed` without the cost of a forecast."""
    edit: Callable[[Setup[P, T, H], Setup[P, T, H], S], tuple[S, tuple[Event, ...]]]
    """Carries a state from the first setup to the second, or raises `Refused` if they cannot both be true."""
    goal: Callable[[Setup[P, T, H]], list[str]]
    """The names of what is being made."""
    needs: Callable[[Setup[P, T, H]], Mapping[str, int]] = lambda setup: {}
    """How many of each component from the bags the whole project could put to use."""
    owning: Callable[[P, Mapping[str, int]], P] = lambda project, counts: project
    """The project, owning at least so many of each."""
    tally: Callable[[Setup[P, T, H], S], Tally] = lambda setup, state: Tally(Counter(), Counter())
