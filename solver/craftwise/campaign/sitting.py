"""A project's turns, played in memory through its game's referee. Nothing here touches the file."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from craftwise import names, progress
from craftwise.campaign.games import AnyPlay
from craftwise.dice.pools import Roll, roll, score
from craftwise.errors import BadInput, Refused
from craftwise.game import Event, Setup, Standing, Turn
from craftwise.model import Frozen
from craftwise.report import counted, dice_text

MAX_TURNS = 20_000
"""In one downtime."""
_ROUNDING = 1e-9


class Taken(Frozen):
    """A turn that was played."""

    turn: str
    label: str
    roll: Roll | None
    intervals: int
    dice_were: str | None
    """How they came: "typed", "rolled", or "saved" from a roll that was undone."""
    events: tuple[Event, ...]


class SavedRoll(NamedTuple):
    """Dice that Craftwise rolled, for the turn called `turn` that came after `turns` others."""

    turns: int
    turn: str
    intervals: int
    faces: tuple[int, ...]


class _Loaded(random.Random):
    """Dice that fall as they fell before. Only those beyond are fresh, should the pool have grown."""

    def __init__(self, fresh: random.Random) -> None:
        super().__init__(0)
        self._fresh = fresh
        self.waiting: list[int] = []

    def randint(self, a: int, b: int) -> int:
        return self.waiting.pop(0) if self.waiting else self._fresh.randint(a, b)


@dataclass
class Sitting:
    play: AnyPlay
    setup: Setup[Any, Any, Any]
    state: Any
    turns: int
    rolls: int
    clock: float
    """The time that has passed, with any downtime that was too short for another roll."""
    saved: Mapping[int, SavedRoll]
    """By the number of rolls that come before each."""
    rng: random.Random
    taken: list[Taken] = field(default_factory=list)
    thrown: dict[int, SavedRoll] = field(default_factory=dict)
    """The rolls of this sitting that Craftwise made."""

    def __post_init__(self) -> None:
        self._dice = _Loaded(self.rng)

    def offered(self) -> tuple[Turn, ...]:
        """Having seen a roll and undone it, the table cannot dodge it by choosing another turn."""
        turns = self.play.turns(self.setup, self.state)
        bound = self._bound()
        return tuple(each for each in turns if bound and each.name == bound.turn) or turns

    def standing(self) -> Standing:
        return self.play.standing(self.setup, self.state)

    def _bound(self) -> SavedRoll | None:
        saved = self.saved.get(self.rolls)
        return saved if saved and saved.turns == self.turns else None

    def choose(self, typed: str | None, with_dice: bool) -> Turn:
        """The turn of that name, or else the advised one; with dice in hand, the first that is a roll."""
        offered = self.offered()
        if not offered:
            raise Refused("this project is over")
        if typed is None:
            return next((each for each in offered if each.pool or not with_dice), offered[0])
        by_name = {each.name: each for each in self.play.turns(self.setup, self.state)}
        turn = by_name[names.choose("turn", typed, by_name)]
        if turn not in offered:
            raise Refused(
                f'the dice for "{offered[0].name}" were rolled and stay saved, so that turn comes next'
            )
        return turn

    def take(self, turn: Turn, faces: Sequence[int] | None = None, intervals: int | None = None) -> None:
        saved, bound = self.saved.get(self.rolls), self._bound()
        if bound and bound.turn == turn.name:
            if intervals not in (None, bound.intervals):
                raise Refused(f"these dice stay saved for {counted(bound.intervals, 'interval')}")
            intervals = min(bound.intervals, turn.most_intervals)
        intervals = 1 if intervals is None else intervals
        if not 1 <= intervals <= turn.most_intervals:
            raise Refused(f'"{turn.name}" can count for at most {counted(turn.most_intervals, "interval")}')
        thrown, dice_were = None, None
        if turn.pool is None:
            if faces is not None:
                raise BadInput(f'"{turn.name}" takes no dice')
        elif faces is not None and not saved:
            thrown, dice_were = score(turn.pool, faces), "typed"
        else:
            self._dice.waiting = list(saved.faces if saved else ())
            thrown, dice_were = roll(turn.pool, self._dice), "saved" if saved else "rolled"
            if saved and faces is not None and sorted(face or 10 for face in faces) != sorted(saved.faces):
                raise Refused(
                    f"{dice_text(saved.faces)} was rolled for this and stays saved. "
                    "Roll without dice to use it, or ask the GM to clear it"
                )
            self.thrown[self.rolls] = SavedRoll(
                self.turns, turn.name, intervals, (*thrown.faces, *self._dice.waiting)
            )
        self.state, events = self.play.referee(self.setup, self.state, turn, thrown, intervals)
        self.turns += 1
        self.rolls += thrown is not None
        self.clock = max(self.clock, self.play.elapsed(self.setup, self.state))
        self.taken.append(
            Taken(
                turn=turn.name,
                label=turn.label,
                roll=thrown,
                intervals=intervals,
                dice_were=dice_were,
                events=events,
            )
        )

    def spend(self, length: float | None, supplied: bool) -> str | None:
        """Take the advised turns for `length` units of time, or to the end. Says why, if it stops early."""
        end = None if length is None else self.clock + length
        while offered := self.offered():
            turn = offered[0]
            if end is not None and not self._fits(turn, end):
                self.clock = max(self.clock, end)
                break
            if not supplied and turn.in_the_story:
                return f"The downtime stops here, for the table to settle: {turn.label}."
            if len(self.taken) == MAX_TURNS:
                return f"The downtime stops here: one can have at most {MAX_TURNS:,} turns."
            self.take(turn)
            progress.tick("Rolling the downtime", len(self.taken))
        return None

    def _fits(self, turn: Turn, end: float) -> bool:
        """Tried with blank dice, so that no real roll is thrown away for how it fell."""
        if turn.most_intervals > 1 and self.play.elapsed(self.setup, self.state) + 1 > end + _ROUNDING:
            return False
        blank = score(turn.pool, [2] * turn.pool.size) if turn.pool else None
        after, _ = self.play.referee(self.setup, self.state, turn, blank, 1)
        return self.play.elapsed(self.setup, after) <= end + _ROUNDING
