"""The days still to go from any state of play: exact while stages run one at a time, else simulated."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from craftwise.dice.duration import Duration
from craftwise.dice.mixed_intervals import MixedTime
from craftwise.dice.progress_roll import PATIENCE, ProgressRoll
from craftwise.dice.simulate import Estimate, generator, sample_rolls
from craftwise.optimise.deadline import Deadline, OutOfTime
from craftwise.stages.referee import State, days_to_roll, is_done, teams_of
from craftwise.stages.simulation import Floats, Mask, Start, simulate, with_control_variates
from craftwise.stages.staged import WAITING, Phase, Rota, Shift, Stage, StagedProject, done_code

ERROR = 0.004
"""The 95% error that a simulation aims for, as a share of the mean. A miss by 1% is then five sigma."""
MAX_RUNS = 200_000
MAX_SIMULATED_ROLLS = 100_000_000
_FEWEST_RUNS, _FEWEST_IN_A_HURRY = 2_000, 100
_ROLLS_A_SECOND = 4_000_000
"""A low guess at the pace of the simulation."""
_CHEAP_ROLLS = 700_000
"""So many take no time that anyone notices, and steady the median and the p90."""


class StageTimes(NamedTuple):
    """How one stage goes. Days are means, counted from now."""

    start: float
    end: float
    holds_up: float
    """The days for which it is the earliest stage that is not done."""
    on_time: float


@dataclass(frozen=True)
class Forecast:
    mean: float
    error: float | None
    """The true mean is within this of `mean`, 19 times in 20; None if it is exact."""
    runs: int | None
    times: MixedTime | Estimate
    on_time: float
    chance: float
    stage_times: dict[Stage, StageTimes]

    def duration(self, scale: float = 1) -> Duration:
        median, p90 = (tidy(self.times.quantile(share) * scale) for share in (0.5, 0.9))
        return Duration(mean=self.mean * scale, median=median, p90=p90)


def tidy(days: float) -> int | float:
    """Without the rounding that adding up intervals leaves behind."""
    return round(days) if abs(days - round(days)) < 1e-8 else round(days, 9)


class _Leg(NamedTuple):
    """A stage that works on its own, from `offset` days after the one before it is done."""

    stage: Stage
    roll: ProgressRoll
    days: float
    offset: float
    rolled: int

    @property
    def mean(self) -> float:
        return self.offset + self.roll.rolls.mean * self.days

    @property
    def on_time(self) -> float:
        return self.roll.rolls.by(max(1, self.stage.minimum) - self.rolled)


class _Runs(NamedTuple):
    """One phase's simulated runs, by stage that is left and run. Days count from the start of the phase."""

    begins: Floats
    ends: Floats
    on_time: Floats
    luck: Floats

    def joined(self, more: "_Runs") -> "_Runs":
        return _Runs(*map(np.hstack, zip(self, more, strict=True)))


class _Outlook:
    """What is left of one phase."""

    def __init__(self, project: StagedProject, phase: Phase, state: State) -> None:
        self.project, self.phase = project, phase
        self.rota = project.rota(phase, teams_of(project, phase, state))
        self.done = [is_done(stage, state) for stage in phase]
        self.left = [place for place, done in enumerate(self.done) if not done]
        self.starts, self.legs = [], []
        # A leg is true to the rules only if the interval under way has the stage's whole staff.
        self.settled = []
        for stage, row, done in zip(phase, self.rota, self.done, strict=True):
            track = state.tracks[stage.name]
            shift = project.shift(stage, project.team(track.at_work))
            due = days_to_roll(state, stage)
            self.starts.append(Start(track.progress, track.rolls, shift.dice, due))
            if not done:
                roll = project.progress_roll(stage, row[-1].dice, track.progress, track.rolls)
                offset = 0 if track.due is None else due - row[-1].days
                self.legs.append(_Leg(stage, roll, row[-1].days, offset, track.rolls))
                self.settled.append(shift in (WAITING, row[-1]))
        self.in_turn = all(self.settled) and one_at_a_time(self.rota, self.done)

    def play(self, runs: int, rng: "np.random.Generator", deadline: Deadline | None) -> _Runs:
        if self.in_turn:
            rolls = np.array([sample_rolls(leg.roll.rolls, rng, runs) for leg in self.legs])
            offsets, days, rolled = np.array([(e.offset, e.days, e.rolled) for e in self.legs]).T[:, :, None]
            ends = np.cumsum(offsets + rolls * days, axis=0)
            begins, rolls = np.vstack([np.zeros(runs), ends[:-1]]), rolls + rolled
            luck = np.zeros_like(ends)
        else:
            outcomes = simulate(self.project, self.phase, [self.rota], runs, rng, self.starts, deadline)
            ends, rolls, luck = (
                each[self.left, 0] for each in (outcomes.ends, outcomes.rolls, outcomes.luck)
            )
            begins = (outcomes.first_rolls[self.left, 0] - [[leg.days] for leg in self.legs]).clip(0)
        minimum = np.array([[max(1, leg.stage.minimum)] for leg in self.legs])
        return _Runs(begins, ends, (rolls <= minimum).astype(float), luck)

    def steady_days(self, ends: Floats, luck: Floats) -> Floats:
        """Each run's days for this phase, with as much of the luck taken out as is known exactly."""
        if self.in_turn:
            return np.full(ends.shape[1], sum(leg.mean for leg in self.legs))
        if not self.settled[0] or any(leg.roll.can_sink for leg in self.legs):
            return np.asarray(ends.max(axis=0))
        return with_control_variates(ends.max(axis=0), ends[0], self.legs[0].mean, luck[1:].sum(axis=0))


def one_at_a_time(rota: Rota, done: Sequence[bool]) -> bool:
    """Whether each stage that is not done waits until all those before it are."""
    done = list(done)
    for place in range(len(rota)):
        later = (other for other in range(place + 1, len(rota)) if not done[other])
        if not done[place] and any(rota[other][done_code(done[:other])] != WAITING for other in later):
            return False
        done[place] = True
    return True


def hopeless_stages(project: StagedProject, state: State) -> dict[Stage, Shift]:
    """Each stage that its whole staff would practically never finish, with their shift."""
    return {
        leg.stage: outlook.rota[place][-1]
        for outlook in (_Outlook(project, phase, state) for phase in project.phases)
        for place, leg in zip(outlook.left, outlook.legs, strict=True)
        if leg.roll.hopeless
    }


def forecast(
    project: StagedProject, state: State, seed: int = 0, deadline: Deadline | None = None
) -> Forecast:
    """For a state with no `hopeless_stages`. Requirements are taken to be ticked off in time."""
    outlooks = [outlook for phase in project.phases if (outlook := _Outlook(project, phase, state)).legs]
    legs = [leg for outlook in outlooks for leg in outlook.legs]
    if all(outlook.in_turn for outlook in outlooks) and (exact := _exact(legs)):
        return exact
    return _simulated(outlooks, legs, seed, deadline or Deadline())


def _exact(legs: Sequence[_Leg]) -> Forecast | None:
    jobs = [(leg.roll.rolls, leg.days) for leg in legs]
    if not (times := MixedTime.of(jobs, sum(leg.offset for leg in legs))):
        return None
    day, stage_times = 0.0, {}
    for leg in legs:
        stage_times[leg.stage] = StageTimes(day, day + leg.mean, leg.mean, leg.on_time)
        day += leg.mean
    chance = math.prod(leg.roll.rolls.chance for leg in legs if leg.roll.can_sink)
    return Forecast(day, None, None, times, math.prod(leg.on_time for leg in legs), chance, stage_times)


def _steady_mean(outlooks: Sequence[_Outlook], played: Sequence[_Runs]) -> tuple[Estimate, Mask]:
    """The project's days with less noise, and which runs finished."""
    finished = np.isfinite(sum(runs.ends.max(axis=0) for runs in played))
    days = sum(
        outlook.steady_days(runs.ends[:, finished], runs.luck[:, finished])
        for outlook, runs in zip(outlooks, played, strict=True)
    )
    return Estimate.of(days), finished


def _enough_runs(outlooks: Sequence[_Outlook], seed: int, deadline: Deadline) -> list[_Runs]:
    """For each phase, runs until the mean is within `ERROR`, or the time is up. The first always finish."""
    rng = generator(seed)
    rolled = [leg.roll for outlook in outlooks if not outlook.in_turn for leg in outlook.legs]
    rolls_a_run = 1 + sum(PATIENCE if roll.can_sink else roll.rolls.mean for roll in rolled)
    most = int(np.clip(MAX_SIMULATED_ROLLS / rolls_a_run, _FEWEST_RUNS, MAX_RUNS))
    runs = int(np.clip(round(_CHEAP_ROLLS / rolls_a_run, -3), _FEWEST_RUNS, 10 * _FEWEST_RUNS))
    runs = int(min(runs, max(_FEWEST_IN_A_HURRY, deadline.left * _ROLLS_A_SECOND / rolls_a_run)))
    played = [outlook.play(runs, rng, None) for outlook in outlooks]
    with suppress(OutOfTime):
        while runs < most:
            steady, finished = _steady_mean(outlooks, played)
            if steady.error <= ERROR * steady.mean:
                break
            wanted = min(most, math.ceil(1.1 * steady.runs_for(ERROR) / finished.mean()))
            # What is cut short is lost, so it asks for no more than there is likely to be time for.
            if not (more := int(min(wanted - runs, deadline.left * _ROLLS_A_SECOND / rolls_a_run))):
                break
            played = [
                before.joined(outlook.play(more, rng, deadline))
                for outlook, before in zip(outlooks, played, strict=True)
            ]
            runs += more
    return played


def _simulated(outlooks: Sequence[_Outlook], legs: Sequence[_Leg], seed: int, deadline: Deadline) -> Forecast:
    played = _enough_runs(outlooks, seed, deadline)
    steady, finished = _steady_mean(outlooks, played)
    days = np.zeros(len(finished))
    for place, runs in enumerate(played):
        played[place] = runs._replace(begins=days + runs.begins, ends=days + runs.ends)
        days = played[place].ends.max(axis=0)
    begins, ends, on_time, _ = map(np.vstack, zip(*played, strict=True))
    # The timeline is scaled to the steadied mean, so that its last stage ends when the project does.
    scale = steady.mean / days[finished].mean() if steady.mean else 1
    begins, ends = begins[:, finished] * scale, ends[:, finished] * scale
    holds_up = np.diff(np.maximum.accumulate(ends).mean(axis=1), prepend=0)
    rows = np.array([begins.mean(axis=1), ends.mean(axis=1), holds_up, on_time.mean(axis=1)]).T.tolist()
    return Forecast(
        mean=steady.mean,
        error=steady.error,
        runs=len(days),
        times=Estimate.of(days.round(9)),
        on_time=float((on_time.all(axis=0) & finished).mean()),
        chance=float(finished.mean()),
        stage_times={leg.stage: StageTimes(*row) for leg, row in zip(legs, rows, strict=True)},
    )
