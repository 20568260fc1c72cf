"""Slow ways to the same answers: playing through the referee, and trying every staff."""

from itertools import combinations, product

import numpy as np

from craftwise.dice.odds import odds
from craftwise.dice.pools import Roll, roll
from craftwise.dice.simulate import generator
from craftwise.stages import referee
from craftwise.stages.simulation import simulate


def _pool(project, state, stage):
    return project.pool(project.shift(stage, project.team(state.tracks[stage.name].at_work)).dice)


def played_out(project, state, rng, rolls=10**9):
    """The state after real dice have been rolled to the end, or `rolls` times."""
    while rolls and (stage := referee.next_to_roll(project, state)):
        state, _ = referee.make_roll(project, state, stage, roll(_pool(project, state, stage), rng))
        rolls -= 1
    return state


def _timeless(project, state):
    """What the rest of the play depends on."""
    return tuple(
        (
            min(track.rolls, stage.minimum),
            track.at_work,
            None if referee.is_done(stage, state) else track.progress,
            None if track.due is None else round(track.due - state.day, 7),
        )
        for stage, track in zip(project.stages, state.tracks.values(), strict=True)
    )


def mean_days(project, state):
    """The true mean of the days to go, from every state that the referee can reach. For tiny projects."""
    states, places, moves = [state], {_timeless(project, state): 0}, []
    for place, here in enumerate(states):
        if stage := referee.next_to_roll(project, here):
            for successes, chance in enumerate(odds(_pool(project, here, stage)).successes):
                thrown = Roll(faces=(), successes=successes, botch=False, ones=0)
                after, _ = referee.make_roll(project, here, stage, thrown)
                there = places.setdefault(_timeless(project, after), len(states))
                if there == len(states):
                    states.append(after)
                moves.append((place, there, chance, after.day - here.day))
    system, days = np.eye(len(states)), np.zeros(len(states))
    for place, there, chance, passed in moves:
        system[place, there] -= chance
        days[place] += chance * passed
    return np.linalg.solve(system, days)[0]


def every_team(project, stage):
    for lead in range(len(project.crew)):
        able = [each for each, person in enumerate(project.crew) if each != lead and stage.can_help(person)]
        for size in range(min(len(able), project.most_helpers(stage, lead)) + 1):
            yield from ((lead, *helpers) for helpers in combinations(able, size))


def simulated_days(project, phase, rotas, runs):
    return simulate(project, phase, rotas, runs, generator(99)).ends.max(axis=0).mean(axis=1)


def best_days(project, phase):
    """The least mean days of a phase over every legal staff; the closest are simulated again, longer."""
    rotas = list(
        {project.rota(phase, teams): None for teams in product(*(every_team(project, s) for s in phase))}
    )
    rotas = [
        rota
        for rota in rotas
        if all(
            project.progress_roll(stage, row[-1].dice).rough_rolls < 15 * (stage.successes + stage.minimum)
            for stage, row in zip(phase, rota, strict=True)
        )
    ]
    for runs, kept in ((60, 40), (600, 4), (10_000, 1)):
        days = simulated_days(project, phase, rotas, runs)
        rotas = [rotas[place] for place in np.argsort(days)[:kept]]
    return days.min()
