"""A project's turns, played in memory through its game's referee. Nothing here touches the file."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from craftwise import names, progress
from craftwise.campaign.games import AnyPlay
from craftwise.dice.pools import Pool, Roll, from_successes, roll, score
from craftwise.dice.sums import sum_in_words
from craftwise.errors import BadInput, Refused, TurnedDown, about
from craftwise.game import Setup, names_its_file
from craftwise.model import Frozen
from craftwise.play import Event, Standing, Tally, Turn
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
    """How they came: "typed", "counted" at the table, "rolled", or "saved" from a roll that was undone."""
    sum: str | None
    """How its successes add up."""
    events: tuple[Event, ...]


class Counted(NamedTuple):
    """A roll that the table gives as the successes that its dice came to."""

    successes: int
    botch: bool = False
    ones: int | None = None


Dice = Sequence[int] | Counted | None
"""The faces that the table rolled, or its count of them, or None for Craftwise to roll."""


class Terms(NamedTuple):
    """What the table settles before a roll. None is whatever the turn says."""

    intervals: int | None = None
    extra: int | None = None
    difficulty: int | None = None


class SavedRoll(NamedTuple):
    """Dice that Craftwise rolled, for the turn called `turn` that came after `turns` others."""

    turns: int
    turn: str
    faces: tuple[int, ...]
    terms: Terms


class _Loaded(random.Random):
    """Dice that fall as they fell before. Only those beyond are fresh, should the pool have grown."""

    def __init__(self, fresh: random.Random) -> None:
        super().__init__(0)
        self._fresh = fresh
        self.waiting: list[int] = []

    def randint(self, a: int, b: int) -> int:
        return self.waiting.pop(0) if self.waiting else self._fresh.randint(a, b)


def _short_for(typed: str, turns: Mapping[str, Turn]) -> Turn | None:
    """Numbers may be left out: "find Ruby" is as its label begins, and "tick" does for the only "tick 2"."""
    short = names.key(typed)
    labelled = [turn for turn in turns.values() if names.key(turn.label).startswith(f"{short}, ")]
    numbered = [turn for name, turn in turns.items() if name.rstrip("0123456789- ") == short]
    return labelled[0] if labelled else numbered[0] if len(numbered) == 1 else None


@dataclass
class Sitting:
    play: AnyPlay
    setup: Setup[Any, Any, Any]
    state: Any
    rng: random.Random
    turns: int = 0
    rolls: int = 0
    clock: float = 0
    """The time that has passed, with any downtime that was too short for another roll."""
    saved: Mapping[int, SavedRoll] = field(default_factory=dict)
    """By the number of rolls that come before each."""
    taken: list[Taken] = field(default_factory=list)
    thrown: dict[int, SavedRoll] = field(default_factory=dict)
    """The rolls of this sitting that Craftwise made."""

    def __post_init__(self) -> None:
        self._dice = _Loaded(self.rng)
        self._standing: tuple[Any, Standing] | None = None

    def offered(self) -> tuple[Turn, ...]:
        """Having seen a roll and undone it, the table cannot dodge it by choosing another turn."""
        turns = self.play.turns(self.setup, self.state)
        bound = self._bound()
        return tuple(each for each in turns if bound and each.name == bound.turn) or turns

    def standing(self) -> Standing:
        """The last is kept, as a forecast may be slow."""
        if self._standing is None or self._standing[0] is not self.state:
            self._standing = self.state, self.play.standing(self.setup, self.state)
        return self._standing[1]

    def tally(self) -> Tally:
        return self.play.tally(self.setup, self.state)

    def edit(self, setup: Setup[Any, Any, Any]) -> tuple[Event, ...]:
        """Go on under another setup. Before the first turn, nothing binds it."""
        play, old, state = self.play, self.setup, self.state
        if self.turns:
            self.state, events = names_its_file(lambda new: play.edit(old, new, state))(setup)
        else:
            self.state, events = names_its_file(play.start)(setup), ()
        # An edit may change the unit of time.
        if (elapsed := play.elapsed(setup, self.state)) != play.elapsed(old, state):
            self.clock = elapsed
        self.setup, self._standing = setup, None
        return events

    def _bound(self) -> SavedRoll | None:
        saved = self.saved.get(self.rolls)
        return saved if saved and saved.turns == self.turns else None

    def choose(self, typed: str | None, with_dice: bool) -> Turn:
        """The turn of that name, or else the advised one; with dice in hand, the first roll that is due."""
        offered = self.offered()
        if not offered:
            raise Refused("this project is over")
        if typed is None:
            rolls = (each for each in offered if each.pool and not each.out_of_turn)
            return next(rolls, offered[0]) if with_dice else offered[0]
        by_name = {each.name: each for each in self.play.turns(self.setup, self.state)}
        with about("turn"):
            turn = _short_for(typed, by_name) or by_name[names.choose("turn", typed, by_name)]
        if turn not in offered:
            raise Refused(
                f'the dice for "{offered[0].name}" were rolled and stay saved, so that turn comes next'
            )
        return turn

    def _agreed(self, turn: Turn, asked: Terms) -> Terms:
        """Dice that have been seen keep the terms that they were rolled on."""
        bound = self._bound()
        if not bound or bound.turn != turn.name:
            return asked
        for term, wish, was in zip(Terms._fields, asked, bound.terms, strict=True):
            if wish not in (None, was):
                raise Refused("these dice stay saved, and count as they were rolled", term)
        return bound.terms._replace(intervals=min(bound.terms.intervals or 1, turn.most_intervals))

    def _given(self, turn: Turn, pool: Pool, dice: Sequence[int] | Counted) -> tuple[Roll, str]:
        if not isinstance(dice, Counted):
            return score(pool, dice), "typed"
        counted_roll = from_successes(pool, dice.successes, botch=dice.botch, ones=dice.ones)
        if dice.ones is None and counted_roll.successes < turn.ones_count_below:
            raise BadInput(
                "the 1s can spoil this making, so give how many there were", "ones", tip="add --ones N"
            )
        return counted_roll, "counted"

    def _throw(self, turn: Turn, pool: Pool, dice: Dice, terms: Terms) -> tuple[Roll, str]:
        """Craftwise rolls. Dice that were saved fall again, and the table can only type in the same."""
        saved = self.saved.get(self.rolls)
        typed = [] if dice is None or isinstance(dice, Counted) else [face or 10 for face in dice]
        if saved and dice is not None and sorted(typed) != sorted(saved.faces):
            raise Refused(
                f"{dice_text(saved.faces)} was rolled for this and stays saved. "
                "Roll without dice to use it, or ask the GM to clear it"
            )
        self._dice.waiting = list(saved.faces if saved else ())
        thrown = roll(pool, self._dice)
        self.thrown[self.rolls] = SavedRoll(
            self.turns, turn.name, (*thrown.faces, *self._dice.waiting), terms
        )
        return thrown, "saved" if saved else "rolled"

    def take(self, turn: Turn, dice: Dice = None, terms: Terms | None = None) -> None:
        terms = self._agreed(turn, terms or Terms())
        intervals = terms.intervals or 1
        if intervals > turn.most_intervals:
            most = counted(turn.most_intervals, "interval")
            raise Refused(f'"{turn.name}" can count for at most {most}', "intervals")
        turn = turn.adjusted(terms.extra or 0, terms.difficulty)
        thrown, dice_were = None, None
        try:
            if turn.pool is None:
                if dice is not None:
                    raise BadInput(
                        f"this turn takes no dice: {turn.label}",
                        tip="take it first, or name a roll with --turn",
                    )
            elif dice is not None and self.rolls not in self.saved:
                thrown, dice_were = self._given(turn, turn.pool, dice)
            else:
                settled = Terms(intervals, terms.extra or 0, terms.difficulty)
                thrown, dice_were = self._throw(turn, turn.pool, dice, settled)
        except TurnedDown as error:
            error.path = error.path or ("successes" if isinstance(dice, Counted) else "faces",)
            raise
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
                sum=sum_in_words(turn.pool, thrown) if turn.pool and thrown else None,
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
                return f"The downtime stops here, as the table must settle this. {turn.label}."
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
