"""Slow ways to the same answers: playing through the referee, and trying every staff."""

from itertools import combinations, product

import numpy as np

from craftwise.dice.odds import odds
from craftwise.dice.pools import Roll, roll
from craftwise.dice.simulate import generator
from craftwise.stages import referee
from craftwise.stages.job import pool_of
from craftwise.stages.simulation import simulate


def _pool(job, state, stage):
    return pool_of(job.shift(stage, job.team(state.tracks[stage.name].at_work)).dice)


def played_out(job, state, rng, rolls=10**9):
    """The state after real dice have been rolled to the end, or `rolls` times."""
    while rolls and (stage := referee.next_to_roll(job, state)):
        state, _ = referee.make_roll(job, state, stage, roll(_pool(job, state, stage), rng))
        rolls -= 1
    return state


def _timeless(job, state):
    """What the rest of the play depends on."""
    return tuple(
        (
            min(track.rolls, stage.minimum),
            track.at_work,
            None if referee.is_done(stage, state) else track.progress,
            None if track.due is None else round(track.due - state.day, 7),
        )
        for stage, track in zip(job.stages, state.tracks.values(), strict=True)
    )


def mean_days(job, state):
    """The true mean of the days to go, from every state that the referee can reach. For tiny projects."""
    states, places, moves = [state], {_timeless(job, state): 0}, []
    for place, here in enumerate(states):
        if stage := referee.next_to_roll(job, here):
            for successes, chance in enumerate(odds(_pool(job, here, stage)).successes):
                thrown = Roll(faces=(), successes=successes, botch=False, ones=0)
                after, _ = referee.make_roll(job, here, stage, thrown)
                there = places.setdefault(_timeless(job, after), len(states))
                if there == len(states):
                    states.append(after)
                moves.append((place, there, chance, after.day - here.day))
    system, days = np.eye(len(states)), np.zeros(len(states))
    for place, there, chance, passed in moves:
        system[place, there] -= chance
        days[place] += chance * passed
    return np.linalg.solve(system, days)[0]


def every_team(job, stage):
    for lead in range(len(job.crew)):
        able = [each for each, person in enumerate(job.crew) if each != lead and stage.can_help(person)]
        for size in range(min(len(able), job.most_helpers(stage, lead)) + 1):
            yield from ((lead, *helpers) for helpers in combinations(able, size))


def simulated_days(job, phase, rotas, runs):
    return simulate(job, phase, rotas, runs, generator(99)).ends.max(axis=0).mean(axis=1)


def best_days(job, phase):
    """The least mean days of a phase over every legal staff; the closest are simulated again, longer."""
    rotas = list({job.rota(phase, teams): None for teams in product(*(every_team(job, s) for s in phase))})
    rotas = [
        rota
        for rota in rotas
        if all(
            job.progress_roll(stage, row[-1].dice).rough_rolls < 15 * (stage.successes + stage.minimum)
            for stage, row in zip(phase, rota, strict=True)
        )
    ]
    for runs, kept in ((60, 40), (600, 4), (10_000, 1)):
        days = simulated_days(job, phase, rotas, runs)
        rotas = [rotas[place] for place in np.argsort(days)[:kept]]
    return days.min()
