"""Finding the fastest of many rotas by racing: heats of simulated runs, each dropping the rotas that lag.

Every rota has the same dice in a run, so a lag is judged by the differences, run by run.

    heat 1   16 rotas,  60 runs each   12 are clearly slower than the leader
    heat 2    4 rotas, 250 runs each   the leader is clear of the rest
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from craftwise.dice.simulate import generator
from craftwise.optimise.deadline import Deadline
from craftwise.stages.forecast import one_at_a_time
from craftwise.stages.simulation import Floats, simulate, with_control_variates
from craftwise.stages.staged import Phase, Rota, Shift, Stage, StagedProject

_HEATS = 3
_ROLLS_A_HEAT = 150_000
_FEWEST_RUNS, _MOST_RUNS = 32, 100_000
_FEWEST_PLACES, MOST_PLACES = 16, 240
_STANDARD_ERRORS = 2.0
_TOO_SMALL_TO_MATTER = 0.002


class RaceResult(NamedTuple):
    winner: Rota
    clear: bool
    """Whether no other rota of the last heat could be faster by enough to matter."""


class Race:
    def __init__(
        self, project: StagedProject, phase: Phase, rolls_a_run: float, effort: int, deadline: Deadline
    ) -> None:
        self.project, self.phase, self.deadline = project, phase, deadline
        self.runs_a_heat = min(_ROLLS_A_HEAT * effort / rolls_a_run, _MOST_RUNS)
        self.places = int(np.clip(self.runs_a_heat / _FEWEST_RUNS, _FEWEST_PLACES, MOST_PLACES))
        """How many rotas it has room for."""
        self.margin = _TOO_SMALL_TO_MATTER / min(effort, 8)
        self.rng = generator()

    def run(self, field: Sequence[Rota]) -> RaceResult:
        days = np.empty((len(field), 0))  # By rota and run.
        for _ in range(_HEATS):
            if len(field) == 1:
                break
            runs = max(int(self.runs_a_heat / len(field)), _FEWEST_RUNS)
            days = np.hstack([days, self._heat(field, runs)])
            leader, *others = days.mean(axis=1).argsort(kind="stable")
            lags = days - days[leader]
            least_lag = lags.mean(axis=1) - _STANDARD_ERRORS * lags.std(axis=1) / np.sqrt(days.shape[1])
            margin = self.margin * days[leader].mean()
            left = [leader, *(rota for rota in others if least_lag[rota] < -margin)]
            field, days = [field[rota] for rota in left], days[left]
        return RaceResult(field[0], clear=len(field) == 1)

    def _heat(self, field: Sequence[Rota], runs: int) -> Floats:
        """The days of each rota in each run. Those of stages done one at a time are the exact mean."""
        days = np.empty((len(field), runs))
        overlapping = []
        for place, rota in enumerate(field):
            if one_at_a_time(rota, [False] * len(rota)):
                days[place] = sum(self._uncapped(s, row[-1]) for s, row in zip(self.phase, rota, strict=True))
            else:
                overlapping.append(place)
        if rotas := [field[place] for place in overlapping]:
            runs_of = simulate(self.project, self.phase, rotas, runs, self.rng, deadline=self.deadline)
            known = np.array([[self._uncapped(self.phase[0], rota[0][0])] for rota in rotas])
            ends, luck = runs_of.ends, runs_of.luck.sum(axis=0)
            days[overlapping] = with_control_variates(ends.max(axis=0), ends[0], known, luck)
        return days

    def _uncapped(self, stage: Stage, shift: Shift) -> float:
        return self.project.progress_roll(stage, shift.dice).rolls.mean * shift.days
