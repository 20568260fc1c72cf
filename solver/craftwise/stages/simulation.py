"""Many plays of one phase at once, under one rota or several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from craftwise import progress as watcher
from craftwise.dice.odds import odds
from craftwise.dice.progress_roll import PATIENCE
from craftwise.stages.job import SAME_MOMENT, Job, Phase, Rota, pool_of

Floats = NDArray[np.float64]
_CELLS = 2048
_NEVER = 1e300


class Start(NamedTuple):
    """Where a stage stands. If an interval is under way, it ends in `due` days with a roll of `dice`."""

    progress: int = 0
    rolls: int = 0
    dice: int = 0
    due: float = math.inf


@dataclass(frozen=True)
class Plays:
    """Each array is indexed by stage, rota and run."""

    ends: Floats
    """Infinity in a run that was given up."""
    rolls: Floats
    first_rolls: Floats
    """The day on which each stage first rolled; 0 if it had rolled before."""
    luck: Floats
    """Roughly the days that its dice won or lost once nothing capped it; 0 for a phase's first stage."""


class _Dice:
    """Rolls pools of different sizes in one go. A table settles all but the draws near a boundary."""

    def __init__(self, sizes: frozenset[int]) -> None:
        most = max(sizes)
        self.width = 2 * most + 1
        running = np.ones((most + 1, self.width))
        for dice in sizes - {0}:
            running[dice, : 2 * dice] = np.cumsum(odds(pool_of(dice)).successes)[:-1].clip(max=1)
        self.bounds = ((running + np.arange(most + 1)[:, None]) * _CELLS).ravel()
        edges = np.arange((most + 1) * _CELLS + 2)
        low, high = self.bounds.searchsorted(edges[:-1], "right"), self.bounds.searchsorted(edges[1:])
        self.table = np.where(low == high, low % self.width, -1).astype(np.int16)

    def roll(self, dice: Floats, rng: "np.random.Generator") -> NDArray[np.int16]:
        draws = (dice + rng.random(len(dice))) * _CELLS
        successes: NDArray[np.int16] = self.table.take(draws.astype(np.intp))
        (near,) = (successes < 0).nonzero()
        successes[near] = self.bounds.searchsorted(draws[near], "right") % self.width
        return successes


_dice = lru_cache(maxsize=8)(_Dice)


def simulate(
    job: Job,
    phase: Phase,
    rotas: Sequence[Rota],
    runs: int,
    rng: "np.random.Generator",
    starts: Sequence[Start] = (),
) -> Plays:
    """Each step takes every run to its own next moment, and makes the rolls that fall on it."""
    starts = starts or [Start()] * len(phase)
    shifts = [
        np.array([rota[place] for rota in rotas]).reshape(-1, 2).T.copy() for place in range(len(phase))
    ]
    sizes = {shift.dice for rota in rotas for row in rota for shift in row} | {each.dice for each in starts}
    roller = _dice(frozenset(sizes))
    alone = [job.progress_roll(stage, row[-1].dice) for stage, row in zip(phase, rotas[0], strict=True)]
    worths = [roll.worths * row[-1].days for roll, row in zip(alone, rotas[0], strict=True)]
    floor = 0 if job.rules.progress_floor else -math.inf
    total = len(rotas) * runs
    state = np.zeros((7, len(phase), total))
    state[:4] = np.array(starts).T[:, :, None]
    state[4] = [[0 if s.is_done(*at[:2]) else math.inf] for s, at in zip(phase, starts, strict=True)]
    results = np.empty((4, len(phase), total))
    live, now = np.arange(total), np.zeros(total)
    which_rota = live // runs
    while len(live):
        watcher.tick("Simulating", total - len(live), total)
        progress, rolls, dice, due, ends, first_rolls, luck = state
        moment = now * SAME_MOMENT
        soonest = np.full(len(live), _NEVER)
        # Which stages before this one are done, as a `done_code`, and the cap that the last of them sets.
        done_before, ceiling = np.zeros(len(live), np.intp), np.full(len(live), math.inf)
        for place, stage in enumerate(phase):
            held, ending = progress[place], due[place] <= moment
            rolling = ending & (held < ceiling)
            if rolling.any():
                successes = roller.roll(dice[place], rng)
                if place:
                    # An Exalted die averages half a success, so this has a mean of 0 whatever its weight.
                    weight = worths[place].take(held.astype(np.intp), mode="clip") * (ceiling == math.inf)
                    luck[place] += (successes - dice[place] / 2) * weight * rolling
                reached = np.minimum(held + (successes - stage.difficulty), ceiling)
                np.copyto(held, np.maximum(reached, floor), where=rolling)
                np.copyto(first_rolls[place], now, where=rolls[place] == 0)
                rolls[place] += rolling
                ended = rolling & (held >= stage.successes) & (rolls[place] >= stage.minimum)
                np.copyto(ends[place], now, where=ended)
            done = ends[place] < math.inf
            beginning = (ending | (due[place] == math.inf)) & ~done
            if beginning.any():
                shift = (which_rota << place) + done_before
                days = shifts[place][1].take(shift)
                if place:
                    # A capped stage skips every roll until an earlier stage has rolled again.
                    skips = np.ceil((soonest / SAME_MOMENT - now) * (held >= ceiling) / days)
                    days *= np.maximum(skips, 1)
                np.copyto(due[place], now + days, where=beginning)
                np.copyto(dice[place], shifts[place][0].take(shift), where=beginning)
            np.copyto(due[place], math.inf, where=done)
            soonest = np.minimum(soonest, due[place])
            done_before += done.astype(np.intp) << place
            ceiling = np.where(done, math.inf, held)
        for place, roll in enumerate(alone):
            if roll.can_sink:
                sunk = progress[place] < min(0, starts[place].progress) - roll.depth
                lost = (sunk | (rolls[place] >= starts[place].rolls + PATIENCE)) & (ends[place] == math.inf)
                due[:, lost], soonest[lost] = _NEVER * 2, _NEVER
        now = soonest
        over = now == _NEVER
        if 5 * np.count_nonzero(over) > len(live):
            results[:, :, live[over]] = state[:, :, over][[4, 1, 5, 6]]
            live, now, state = live[~over], now[~over], state.compress(~over, axis=2)
            which_rota = live // runs
    return Plays(*results.reshape(4, len(phase), len(rotas), runs))


def steadied(days: Floats, first_ends: Floats, known: Floats | float, luck: Floats) -> Floats:
    """`days` with the same mean and less noise, by control variates. Runs lie along the last axis.

    The first stage waits for nothing, so the mean of its end is `known`; that of the others' luck is 0.
    """
    for control in (first_ends - known, luck):
        spread = control - control.mean(axis=-1, keepdims=True)
        scatter = np.square(spread).sum(axis=-1, keepdims=True) + 1e-9 * np.square(known) + 1e-30
        days = days - control * (spread * days).sum(axis=-1, keepdims=True) / scatter
    return days
