"""Lower bounds: times before which no schedule ends, if every task takes its mean.

One is the critical path. The other is a Lagrangian relaxation: pay each person a wage, with the wages adding
up to 1. A schedule that ends at T pays out at most T, and each task costs at least what its cheapest team
would. So the cheapest teams' pay is a bound, whatever the wages, and subgradient steps look for the highest.

    Three tasks take Ayla 10 periods each, or Bram 20.
    At wages of 1/2 and 1/2 each costs at least 5, so the bound is 15.
    At wages of 2/3 and 1/3 each costs 20/3, so the bound is 20: Ayla does two, and Bram one.
"""

from collections import Counter

import numpy as np

from craftwise.artifact.schedule.tasks import Part, Practice, Problem, membership

_MOST_STEPS = 300
_STEPS_BEFORE_HALVING = 8


def lower_bound(problem: Problem, known_end: float) -> float:
    """`known_end` is that of any schedule. It only guides the steps."""
    if not problem.every_team:
        # The wages rest on the cheapest teams, and a cheaper one may have been left out.
        return _critical_path(problem)
    return max(_critical_path(problem), _workload(problem, known_end))


def _critical_path(problem: Problem) -> float:
    """The slowest chain of jobs, with the quickest team on each."""
    copies = Counter(job.family for job in problem.jobs)
    copies.update(family for _, family in problem.habits.known)
    ends: list[float] = []
    for job in problem.jobs:
        quickest = job.modes.times_at_best(Practice.REPEAT if copies[job.family] > 1 else Practice.NEW).min(1)
        components = max((ends[need] for need in job.needs), default=0.0)
        if job.modes.divisible:
            ends.append(max(components, quickest[Part.DESIGN]) + quickest[Part.BUILD])
        else:
            ends.append(components + quickest[Part.WHOLE])
    return float(max(ends))


def _workload(problem: Problem, known_end: float) -> float:
    """The time that the work takes if it can be shared out in fractions, and no one ever waits."""
    tasks = [
        (job.modes, practice, part)
        for job, practice in zip(problem.jobs, problem.best_practices, strict=True)
        for part in job.modes.parts
    ]
    finale = 0.0
    if len({need for job in problem.jobs for need in job.needs}) == len(problem.jobs) - 1:
        # With one goal, nothing else is left to do during its building.
        modes, practice, part = tasks.pop()
        finale = float(modes.times_at_best(practice)[part].min())
    if not tasks:
        return finale

    # work[kind of task, team, person]: the periods that it takes of the person, if the team does them all.
    alike = Counter(tasks)
    work = np.full((len(alike), max(len(modes.teams) for modes, _, _ in alike), problem.people), 1e30)
    for kind, ((modes, practice, part), count) in enumerate(alike.items()):
        times = modes.times_at_best(practice)[part]
        usable = times <= known_end
        work[kind, : usable.sum()] = (
            count * times[usable, None] * membership(modes.teams, problem.people)[usable]
        )

    wages = np.full(problem.people, 1 / problem.people)
    best, step_size, stalled = 0.0, 2.0, 0
    for _ in range(_MOST_STEPS):
        loads = work[np.arange(len(work)), (work @ wages).argmin(axis=1)].sum(axis=0)
        pay = float(loads @ wages)
        stalled = 0 if pay > best else stalled + 1
        best = max(best, pay)
        if stalled == _STEPS_BEFORE_HALVING:
            step_size, stalled = step_size / 2, 0
        # Polyak's step: raise the wages of the overworked, by more the further the bound is from the end.
        overwork, gap = loads - pay, known_end - finale - pay
        spread = float(wages @ overwork**2)
        if gap < 1e-9 or spread < 1e-12:
            break
        wages *= np.exp((step_size * gap / spread * overwork).clip(-0.5, 0.5))
        wages /= wages.sum()
    return best + finale
