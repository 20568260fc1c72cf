"""Finding the fastest of many rotas by simulation, with the runs spent on those that are still close."""

from collections.abc import Sequence

import numpy as np

from craftwise.dice.simulate import generator
from craftwise.stages.forecast import one_at_a_time
from craftwise.stages.job import Phase, Rota, Shift, Stage, StagedProject
from craftwise.stages.simulation import simulate, with_control_variates

ROLLS_A_HEAT = 800_000
FEWEST_RUNS = 32


class Race:
    """`length` is about how many rolls one play of the phase takes."""

    def __init__(self, project: StagedProject, phase: Phase, length: float) -> None:
        self.project, self.phase, self.length = project, phase, length
        self.rng = generator()

    def run(self, field: list[Rota], heats: int) -> dict[Rota, float]:
        """The mean days of the last rotas left in, the fastest first. Each heat drops the slower ones."""
        sums = np.zeros((3, len(field)))
        for heat in range(heats):
            runs = int(min(6_000, max(FEWEST_RUNS, ROLLS_A_HEAT / (self.length * len(field)))))
            sums += self._heat(field, runs)
            count, means = sums[0], sums[1] / sums[0]
            errors = np.sqrt((sums[2] / count - means**2).clip(0) / count)
            order = np.argsort(means, kind="stable")
            standings = {field[place]: float(means[place]) for place in order}
            best = order[0]
            order = order[(means - 2.5 * np.hypot(errors, errors[best]))[order] <= means[best]]
            if len(order) == 1 or errors[order].max() <= 0.0012 * means[best]:
                break
            order = order[: max(4, len(field) // 2 if heat else len(field) * 2 // 3)]
            field, sums = [field[place] for place in order], sums[:, order]
        return standings

    def _heat(self, field: Sequence[Rota], runs: int) -> np.ndarray:
        """For each rota: the runs, the sum of their days and the sum of their squares."""
        days = np.empty((len(field), runs))
        overlapping = []
        for place, rota in enumerate(field):
            if one_at_a_time(rota, [False] * len(rota)):
                days[place] = sum(self._alone(s, row[-1]) for s, row in zip(self.phase, rota, strict=True))
            else:
                overlapping.append(place)
        if rotas := [field[place] for place in overlapping]:
            outcomes = simulate(self.project, self.phase, rotas, runs, self.rng)
            known = np.array([[self._alone(self.phase[0], rota[0][0])] for rota in rotas])
            days[overlapping] = with_control_variates(
                outcomes.ends.max(axis=0), outcomes.ends[0], known, outcomes.luck.sum(axis=0)
            )
        return np.array([np.full(len(field), runs), days.sum(axis=1), np.square(days).sum(axis=1)])

    def _alone(self, stage: Stage, shift: Shift) -> float:
        return self.project.progress_roll(stage, shift.dice).rolls.mean * shift.days
