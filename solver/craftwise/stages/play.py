"""A five-stage project at the table. The clock decides whose roll it is, so one roll at most is on offer."""

from craftwise.dice.pools import Roll
from craftwise.errors import Refused
from craftwise.game import Event, Gauge, Play, Standing, Turn
from craftwise.report import counted, listed, number
from craftwise.stages import referee
from craftwise.stages.forecast import forecast, tidy
from craftwise.stages.job import Job, StagesSetup, pool_of
from craftwise.stages.plan import why_hopeless
from craftwise.stages.referee import State
from craftwise.stages.staffing import choose_staff


def _start(setup: StagesSetup) -> State:
    """The rules forbid no project, so even a hopeless one may be begun."""
    job = Job(setup)
    return referee.begin(job, choose_staff(job))


def _ticks(job: Job, state: State) -> dict[str, str]:
    needed = referee.outstanding(job, state)
    return {f"tick {job.requirements.index(each) + 1}": each for each in needed}


def _turns(setup: StagesSetup, state: State) -> tuple[Turn, ...]:
    job = Job(setup)
    ticks = [
        Turn(name=name, label=f"Tick off: {each}", in_the_story=True)
        for name, each in _ticks(job, state).items()
    ]
    if not (stage := referee.next_to_roll(job, state)):
        return tuple(ticks)
    track = state.tracks[stage.name]
    lead, *helpers = track.at_work
    label = (
        f"{stage.title}, {job.unit} {number((track.due or 0) * job.units_a_day)}: {lead} rolls "
        f"{stage.attribute.capitalize()} + {stage.skill.capitalize()} at difficulty {stage.difficulty}"
        + (f", helped by {listed(helpers)}" if helpers else "")
    )
    dice = job.shift(stage, job.team(track.at_work)).dice
    return (Turn(name=stage.name, label=label, pool=pool_of(dice)), *ticks)


def _referee(
    setup: StagesSetup, state: State, turn: Turn, roll: Roll | None, intervals: int
) -> tuple[State, tuple[Event, ...]]:
    job = Job(setup)
    stage = referee.next_to_roll(job, state)
    if requirement := _ticks(job, state).get(turn.name):
        state, events = referee.tick_off(job, state, requirement)
    elif not stage or stage.name != turn.name:
        raise Refused(f'it is not the turn of "{turn.name}"')
    elif roll is None or intervals != 1:
        raise Refused(f"{stage.title} takes one roll for each interval")
    else:
        state, events = referee.make_roll(job, state, stage, roll)
    return state, tuple(events)


def _elapsed(setup: StagesSetup, state: State) -> float:
    return tidy(state.day * Job(setup).units_a_day)


def _notes(job: Job, state: State) -> list[str]:
    notes = []
    for stage in job.stages:
        track = state.tracks[stage.name]
        if 0 < track.rolls < stage.minimum:
            notes.append(f"{stage.title} has made {track.rolls} of its minimum of {stage.minimum} rolls.")
        if track.setbacks:
            notes.append(f"{stage.title} has had {counted(track.setbacks, 'setback')}.")
    if needed := referee.outstanding(job, state):
        notes.append(f"To tick off before Production: {'; '.join(needed)}.")
    return notes + job.unused_helpers(referee.teams_of(job, job.stages, state))


def _standing(setup: StagesSetup, state: State) -> Standing:
    job = Job(setup)
    reasons = why_hopeless(job, state)
    rolls_left = not all(referee.is_done(stage, state) for stage in job.stages)
    ahead = forecast(job, state) if rolls_left and not reasons else None
    return Standing(
        status="finished" if referee.is_finished(job, state) else "going",
        unit=job.unit,
        elapsed=_elapsed(setup, state),
        gauges=tuple(
            Gauge(label=stage.title, done=state.tracks[stage.name].progress, total=stage.successes)
            for stage in job.stages
        ),
        forecast=ahead.duration(job.units_a_day) if ahead else None,
        exact=not ahead or ahead.error is None,
        chance=ahead.chance if ahead and ahead.chance < 1 else None,
        notes=(*reasons, *_notes(job, state)),
    )


PLAY = Play(State, _start, _turns, _referee, _standing, _elapsed)
