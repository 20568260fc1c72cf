"""A genetic algorithm, by mutation alone, that improves schedules of up to a hundred jobs or so.

Each generation keeps its best schedules as parents, and adds copies of them with a few random changes.

    parent   Ayla: Hilt, Gem, Blade   Bram: Guard          ends at 400
    child    Ayla: Hilt, Blade        Bram: Guard, Gem     ends at 370, and is a parent in its turn
"""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from craftwise.artifact.schedule.encoding import Encoding, Indices, Population
from craftwise.artifact.schedule.tasks import Timetable
from craftwise.optimise.deadline import Deadline

_PARENTS, _CHILDREN = 32, 256
_MOST_TASKS_A_GENERATION = 250_000
"""A huge project has fewer children, so that a generation stays short beside a time limit."""
_STALE_AFTER = 40
"""The generations without progress after which it gives up."""
# Schedules that spend less and finish their tasks earlier leave more room to improve.
_WEIGHT_OF_WORK, _WEIGHT_OF_LATENESS = 0.3, 0.1
_RANDOM_TEAM, _BORROWED_TEAM, _SWAPPED_TEAMS, _NEW_TURN = range(4)
_MUTATION_SHARES = (0.25, 0.15, 0.3, 0.3)
_NEW_TURN_AS_WELL = 0.3


class GeneticAlgorithm:
    def __init__(self, encoding: Encoding, rng: "np.random.Generator") -> None:
        self.encoding, self.rng = encoding, rng
        self.children = min(_CHILDREN, _MOST_TASKS_A_GENERATION // len(encoding.tasks))

    def run(self, seeds: Sequence[Timetable], generations: int, deadline: Deadline) -> Timetable:
        """The soonest of `seeds` and their offspring."""
        best = min(seeds, key=lambda table: table.end)
        population = self.encoding.encode(seeds)
        best_score, stale = math.inf, 0
        for _ in range(generations):
            if deadline.passed:
                break
            deadline.tick()
            ends, work, mean_task_ends = self.encoding.evaluate(population)
            if ends.min() < best.end - 1e-6:
                found = self.encoding.decode(population, int(ends.argmin()))
                best = min(best, found, key=lambda table: table.end)
            scores = ends + _WEIGHT_OF_WORK * work + _WEIGHT_OF_LATENESS * mean_task_ends
            if scores.min() < best_score - 1e-6:
                best_score, stale = scores.min(), 0
            elif (stale := stale + 1) > _STALE_AFTER:
                break
            # One schedule for each score, so that copies of the best do not crowd out the rest.
            _, ranked = np.unique(scores.round(6), return_index=True)
            population = self._next_generation(population, ranked[:_PARENTS])
        return best

    def _next_generation(self, population: Population, parents: Indices) -> Population:
        """The children, then their parents. Half of the children mutate twice or more, a quarter thrice."""
        copied = parents[self.rng.integers(len(parents), size=self.children)]
        population = population.take(np.append(copied, parents))
        population.turns[:] = population.turns.argsort(axis=1).argsort(axis=1)
        for children in (self.children, self.children // 2, self.children // 4):
            self._mutate(population, children)
        return population

    def _mutate(self, population: Population, count: int) -> None:
        """One change to one task of each of the first `count` schedules."""
        rng, rows = self.rng, np.arange(count)
        task, other = rng.integers(len(self.encoding.tasks), size=(2, count))
        mutation = np.searchsorted(np.cumsum(_MUTATION_SHARES)[:-1], rng.random(count))
        ours, theirs = population.teams[rows, task], population.teams[rows, other]
        any_team = rng.integers(len(self.encoding.teams), size=count)
        new = np.where(mutation == _RANDOM_TEAM, any_team, theirs)
        self._assign(population, task, new, where=(mutation != _NEW_TURN) & (new != ours))
        self._assign(population, other, ours, where=(mutation == _SWAPPED_TEAMS) & (ours != theirs))
        moves = (mutation == _NEW_TURN) | (rng.random(count) < _NEW_TURN_AS_WELL)
        self._reorder(population, rows[moves], task[moves])

    def _assign(self, population: Population, task: Indices, team: Indices, where: NDArray[np.bool_]) -> None:
        """A job has one lead, so a team with a new lead takes all of it. Otherwise that is a toss-up."""
        encoding, toss = self.encoding, self.rng.random(len(task)) < 0.5
        (rows,) = where.nonzero()
        task, team = task[rows], team[rows]
        whole_job = toss[rows] | (encoding.lead[team] != encoding.lead[population.teams[rows, task]])
        population.teams[rows, np.where(whole_job, encoding.first[task], task)] = team
        population.teams[rows, np.where(whole_job, encoding.last[task], task)] = team

    def _reorder(self, population: Population, rows: Indices, task: Indices) -> None:
        """To any turn after all that the task needs, and before all that need it."""
        turns, padding = population.turns, len(self.encoding.tasks)
        before, after = self.encoding.before[task], self.encoding.after[task]
        past_the_last = turns[rows].max(axis=1, keepdims=True) + 1
        low = np.where(before == padding, -1, turns[rows[:, None], before % padding]).max(axis=1)
        high = np.where(after == padding, past_the_last, turns[rows[:, None], after % padding]).min(axis=1)
        turns[rows, task] = low + (high - low) * self.rng.uniform(0.001, 0.999, len(rows))
