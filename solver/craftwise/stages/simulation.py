"""Monte Carlo simulation of one phase: thousands of runs at once, under one rota or several.

It is a discrete-event simulation in which each run has its own clock. A pass of the loop takes every run to
its next moment, and makes the rolls that fall on it, the earlier stage first.

    day 7    Insight rolls +3, and stands at 3. Design rolls +5, but is capped at 3.
    day 14   Insight rolls −1, and stands at 2. Design is ahead of it, and skips its roll.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise import progress
from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool
from craftwise.dice.progress_roll import PATIENCE
from craftwise.optimise.deadline import Deadline, OutOfTime
from craftwise.stages.staged import SAME_MOMENT, Phase, Rota, StagedProject

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
_NEVER = 1e300
"""The clock of a run that is over. Infinity would turn the sums into NaN."""


class Start(NamedTuple):
    """Where a stage stands. If an interval is under way, it ends in `due` days with a roll of `dice`."""

    progress: int = 0
    rolls: int = 0
    dice: int = 0
    due: float = math.inf


@dataclass(frozen=True)
class Outcomes:
    """Each array is indexed by stage, rota and run."""

    ends: Floats
    """Infinity in a run that was given up."""
    rolls: Floats
    first_rolls: Floats
    """The day on which each stage first rolled; 0 if it had rolled before."""
    luck: Floats
    """Roughly the days that its dice won or lost once nothing capped it; 0 for a phase's first stage."""


class _Dice:
    """Rolls pools of different sizes in one go, by inverse transform sampling with a guide table.

    A draw for a pool of n dice is a number from n to n + 1, and each count of successes has a stretch of
    that as long as its chance. The table cuts it into cells, and settles those that lie within one stretch.
    """

    CELLS = 2048

    def __init__(self, pools: frozenset[Pool]) -> None:
        most = max(pool.size for pool in pools)
        self.counts = 2 * most + 1
        at_most = np.ones((most + 1, self.counts))  # By size of pool and successes.
        for pool in pools:
            at_most[pool.size, : 2 * pool.size] = np.cumsum(odds(pool).successes)[:-1].clip(max=1)
        self.stretch_ends = ((at_most + np.arange(most + 1)[:, None]) * self.CELLS).ravel()
        cells = np.arange((most + 1) * self.CELLS + 1)
        first, last = (
            self.stretch_ends.searchsorted(cells, "right"),
            self.stretch_ends.searchsorted(cells + 1),
        )
        self.table = np.where(first == last, first % self.counts, -1).astype(np.int16)

    def roll(self, dice: Floats, uniform: Floats) -> NDArray[np.int16]:
        draws = (dice + uniform) * self.CELLS
        successes: NDArray[np.int16] = self.table.take(draws.astype(np.intp))
        (unsettled,) = (successes < 0).nonzero()
        successes[unsettled] = self.stretch_ends.searchsorted(draws[unsettled], "right") % self.counts
        return successes


_dice = lru_cache(maxsize=8)(_Dice)


@dataclass
class _Tracks:
    """How the stages stand in the runs that are still going. Each array is indexed by stage and run."""

    progress: Floats
    rolls: Floats
    dice: Floats
    due: Floats
    """The day of the next roll; infinity if no interval is under way."""
    ends: Floats
    first_rolls: Floats
    luck: Floats

    def keep(self, runs: Mask) -> None:
        for field in fields(self):
            setattr(self, field.name, getattr(self, field.name).compress(runs, axis=1))


class _Simulation:
    """A stage is known by its `place` in the phase."""

    def __init__(
        self, project: StagedProject, phase: Phase, rotas: Sequence[Rota], rng: "np.random.Generator"
    ) -> None:
        self.project, self.phase, self.rotas, self.rng = project, phase, rotas, rng
        # For each stage, its shifts under each rota in turn, by `done_code`.
        shifts = [[shift for rota in rotas for shift in rota[place]] for place in range(len(phase))]
        self.shift_dice = [np.array([shift.dice for shift in theirs], float) for theirs in shifts]
        self.shift_days = [np.array([shift.days for shift in theirs]) for theirs in shifts]
        whole_teams = [row[-1] for row in rotas[0]]
        self.uncapped = [project.progress_roll(s, t.dice) for s, t in zip(phase, whole_teams, strict=True)]
        self.days_a_success = [r.worths * t.days for r, t in zip(self.uncapped, whole_teams, strict=True)]
        self.floor = 0 if project.rules.progress_floor else -math.inf
        one_die = odds(project.pool(1)).successes
        self.successes_a_die = float(one_die @ np.arange(len(one_die)))

    def run(self, runs: int, starts: Sequence[Start], deadline: Deadline | None) -> Outcomes:
        sizes = {int(size) for dice in self.shift_dice for size in dice} | {each.dice for each in starts}
        self.roller = _dice(frozenset(self.project.pool(size) for size in sizes if size))
        total = len(self.rotas) * runs
        tracks = self.tracks = _Tracks(*np.zeros((len(fields(_Tracks)), len(self.phase), total)))
        for place, (stage, start) in enumerate(zip(self.phase, starts, strict=True)):
            tracks.progress[place], tracks.rolls[place], tracks.dice[place], tracks.due[place] = start
            tracks.ends[place] = 0 if stage.is_done(start.progress, start.rolls) else math.inf

        results = {field.name: np.empty((len(self.phase), total)) for field in fields(Outcomes)}
        going, now = np.arange(total), np.zeros(total)
        self.runs = runs
        rota, self.run_number = np.divmod(going, runs)
        while len(going):
            progress.tick("Simulating", total - len(going), total)
            if deadline and deadline.passed:
                raise OutOfTime
            now = self._play_moment(now, rota)
            self._give_up_on_the_sunk(now, starts)
            over = now == _NEVER
            if np.count_nonzero(over) > len(going) / 5:  # Dropping runs is dear, so it waits for a fifth.
                for name, result in results.items():
                    result[:, going[over]] = getattr(tracks, name)[:, over]
                tracks.keep(~over)
                going, now = going[~over], now[~over]
                rota, self.run_number = np.divmod(going, runs)
        shape = len(self.phase), len(self.rotas), runs
        return Outcomes(**{name: result.reshape(shape) for name, result in results.items()})

    def _play_moment(self, now: Floats, rota: NDArray[np.intp]) -> Floats:
        """Ends and begins the intervals that meet at `now`, and returns each run's next moment."""
        tracks, moment = self.tracks, now * SAME_MOMENT
        soonest = np.full(len(now), _NEVER)
        done_code = np.zeros(len(now), np.intp)  # Of the stages before this one.
        cap = np.full(len(now), math.inf)  # Set by the stage before this one.
        for place in range(len(self.phase)):
            held, due = tracks.progress[place], tracks.due[place]
            ending = due <= moment
            if (rolling := ending & (held < cap)).any():
                self._roll(place, rolling, cap, now)
            done = tracks.ends[place] < math.inf
            if (beginning := (ending | (due == math.inf)) & ~done).any():
                shift = (rota << place) + done_code
                days = self.shift_days[place].take(shift)
                if place:
                    # A capped stage skips every roll until an earlier stage has rolled again.
                    intervals = np.ceil((soonest / SAME_MOMENT - now) * (held >= cap) / days)
                    days *= np.maximum(intervals, 1)
                np.copyto(due, now + days, where=beginning)
                np.copyto(tracks.dice[place], self.shift_dice[place].take(shift), where=beginning)
            np.copyto(due, math.inf, where=done)
            soonest = np.minimum(soonest, due)
            done_code += done.astype(np.intp) << place
            cap = np.where(done, math.inf, held)
        return soonest

    def _roll(self, place: int, rolling: Mask, cap: Floats, now: Floats) -> None:
        stage, tracks = self.phase[place], self.tracks
        held, rolls, dice = tracks.progress[place], tracks.rolls[place], tracks.dice[place]
        successes = self.roller.roll(dice, self._uniform())
        if place:
            # The surprise has a mean of 0, and so has the luck, whatever a success is taken to be worth.
            surprise = successes - dice * self.successes_a_die
            worth = self.days_a_success[place].take(held.astype(np.intp), mode="clip")
            tracks.luck[place] += surprise * worth * (rolling & (cap == math.inf))
        reached = np.minimum(held + (successes - stage.difficulty), cap)
        np.copyto(held, np.maximum(reached, self.floor), where=rolling)
        np.copyto(tracks.first_rolls[place], now, where=rolls == 0)
        rolls += rolling
        finished = rolling & (held >= stage.successes) & (rolls >= stage.minimum)
        np.copyto(tracks.ends[place], now, where=finished)

    def _uniform(self) -> Floats:
        """Common random numbers: the same run under every rota has the same luck, so they compare fairly."""
        if len(self.rotas) == 1:
            return self.rng.random(len(self.run_number))
        return self.rng.random(self.runs).take(self.run_number)

    def _give_up_on_the_sunk(self, now: Floats, starts: Sequence[Start]) -> None:
        """With no floor, a run is over once a stage is too deep to come back, or has rolled for too long."""
        tracks = self.tracks
        for place, (roll, start) in enumerate(zip(self.uncapped, starts, strict=True)):
            if roll.can_sink:
                too_deep = tracks.progress[place] < min(0, start.progress) - roll.depth
                too_long = tracks.rolls[place] >= start.rolls + PATIENCE
                lost = (too_deep | too_long) & (tracks.ends[place] == math.inf)
                tracks.due[:, lost], now[lost] = 2 * _NEVER, _NEVER


def simulate(
    project: StagedProject,
    phase: Phase,
    rotas: Sequence[Rota],
    runs: int,
    rng: "np.random.Generator",
    starts: Sequence[Start] = (),
    deadline: Deadline | None = None,
) -> Outcomes:
    """Raises `OutOfTime` if there is a deadline, and it passes."""
    return _Simulation(project, phase, rotas, rng).run(runs, starts or [Start()] * len(phase), deadline)


def with_control_variates(days: Floats, first_ends: Floats, known: Floats | float, luck: Floats) -> Floats:
    """`days` with the same mean and less noise. Runs lie along the last axis.

    The first stage waits for nothing, so the mean of its end is `known`; that of the others' luck is 0.
    """
    for control in (first_ends - known, luck):
        spread = control - control.mean(axis=-1, keepdims=True)
        scatter = np.square(spread).sum(axis=-1, keepdims=True) + 1e-9 * np.square(known) + 1e-30
        days = days - control * (spread * days).sum(axis=-1, keepdims=True) / scatter
    return days
