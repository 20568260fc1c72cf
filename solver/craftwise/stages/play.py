"""A five-stage project at the table. The clock decides whose roll it is, so one roll at most is on offer."""

from craftwise.dice.pools import Roll
from craftwise.errors import Refused
from craftwise.game import time_in_words
from craftwise.play import Event, Gauge, Play, Standing, Turn
from craftwise.report import counted, listed
from craftwise.stages import referee
from craftwise.stages.edit import carry_over
from craftwise.stages.forecast import forecast, tidy
from craftwise.stages.plan import why_hopeless
from craftwise.stages.referee import State
from craftwise.stages.staffing import choose_staff
from craftwise.stages.staged import StagedProject, StagesSetup


def _start(setup: StagesSetup) -> State:
    """The rules forbid no project, so even a hopeless one may be begun."""
    project = setup.prepared(StagedProject)
    return referee.begin(project, choose_staff(project))


def _ticks(project: StagedProject, state: State) -> dict[str, str]:
    needed = referee.outstanding(project, state)
    return {f"tick {project.requirements.index(each) + 1}": each for each in needed}


def _moment(project: StagedProject, day: float) -> str:
    """Such as "day 21", or "after 3 minutes"."""
    whole_days, minutes = divmod(round(day * 1440), 1440)
    if not minutes and project.unit == "day":
        return f"day {whole_days:,}"
    return f"after {time_in_words(day * 24, 'hour')}"


def _turns(setup: StagesSetup, state: State) -> tuple[Turn, ...]:
    project = setup.prepared(StagedProject)
    ticks = [
        Turn(name=name, label=f"Tick off: {each}", in_the_story=True)
        for name, each in _ticks(project, state).items()
    ]
    if not (stage := referee.next_to_roll(project, state)):
        return tuple(ticks)
    track = state.tracks[stage.name]
    lead, *helpers = track.at_work
    label = (
        f"{stage.title}, {_moment(project, track.due or 0)}: {lead} rolls "
        f"{stage.attribute.capitalize()} + {stage.skill.capitalize()} at difficulty {stage.difficulty}"
        + (f", helped by {listed(helpers)}" if helpers else "")
    )
    team = project.team(track.at_work)
    dice = project.shift(stage, team).dice
    return (
        Turn(
            name=stage.name,
            label=label,
            pool=project.pool(dice),
            sum=project.pool_sum(stage, team),
            difficulty=stage.difficulty,
        ),
        *ticks,
    )


def _referee(
    setup: StagesSetup, state: State, turn: Turn, roll: Roll | None, intervals: int
) -> tuple[State, tuple[Event, ...]]:
    project = setup.prepared(StagedProject)
    stage = referee.next_to_roll(project, state)
    if requirement := _ticks(project, state).get(turn.name):
        state, events = referee.tick_off(project, state, requirement)
    elif not stage or not roll or stage.name != turn.name:
        raise Refused(f'it is not the turn of "{turn.name}"')
    else:
        state, events = referee.make_roll(project, state, stage, roll, turn.difficulty)
    return state, tuple(events)


def _elapsed(setup: StagesSetup, state: State) -> float:
    return tidy(state.day * setup.prepared(StagedProject).units_a_day)


def _notes(project: StagedProject, state: State) -> list[str]:
    notes = []
    for stage in project.stages:
        track = state.tracks[stage.name]
        if 0 < track.rolls < stage.minimum:
            notes.append(f"{stage.title} has made {track.rolls} of its minimum of {stage.minimum} rolls.")
        if track.setbacks:
            notes.append(f"{stage.title} has had {counted(track.setbacks, 'setback')}.")
    if needed := referee.outstanding(project, state):
        notes.append(f"To tick off before Production: {'; '.join(needed)}.")
    return notes + project.unused_helpers(referee.teams_of(project, project.stages, state))


def _standing(setup: StagesSetup, state: State) -> Standing:
    project = setup.prepared(StagedProject)
    reasons = why_hopeless(project, state)
    rolls_left = not all(referee.is_done(stage, state) for stage in project.stages)
    ahead = forecast(project, state) if rolls_left and not reasons else None
    return Standing(
        status="finished" if referee.is_finished(project, state) else "going",
        unit=project.unit,
        elapsed=_elapsed(setup, state),
        gauges=tuple(
            Gauge(label=stage.title, done=state.tracks[stage.name].progress, total=stage.successes)
            for stage in project.stages
        ),
        forecast=ahead.duration(project.units_a_day) if ahead else None,
        exact=not ahead or ahead.error is None,
        chance=ahead.chance if ahead and ahead.chance < 1 else None,
        calendar=project.calendar,
        units_a_day=project.units_a_day,
        notes=(*reasons, *_notes(project, state)),
    )


PLAY = Play(
    state=State,
    start=_start,
    turns=_turns,
    referee=_referee,
    standing=_standing,
    elapsed=_elapsed,
    edit=carry_over,
    goal=lambda setup: [setup.prepared(StagedProject).name],
)
