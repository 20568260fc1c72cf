"""The referee: whose roll comes next, and what the dice do to a stage."""

import math

from craftwise.dice.pools import Roll
from craftwise.model import Frozen
from craftwise.play import Event
from craftwise.report import counted, listed
from craftwise.stages.staged import SAME_MOMENT, Phase, Stage, StagedProject, Team, Teams, done_code


class Track(Frozen):
    """How far one stage has come."""

    staff: tuple[str, ...]
    progress: int = 0
    rolls: int = 0
    setbacks: int = 0
    at_work: tuple[str, ...] = ()
    """Those who were free when the present interval began."""
    due: float | None = None
    """The day on which the present interval ends; None while the stage waits, and once it is done."""


class State(Frozen):
    tracks: dict[str, Track]
    day: float = 0
    ticked: tuple[str, ...] = ()


def begin(project: StagedProject, teams: Teams) -> State:
    tracks = {
        stage.name: Track(staff=project.people(team))
        for stage, team in zip(project.stages, teams, strict=True)
    }
    return to_next_roll(project, State(tracks=tracks, ticked=project.have))


def is_done(stage: Stage, state: State) -> bool:
    track = state.tracks[stage.name]
    return stage.is_done(track.progress, track.rolls)


def teams_of(project: StagedProject, phase: Phase, state: State) -> Teams:
    return tuple(project.team(state.tracks[stage.name].staff) for stage in phase)


def outstanding(project: StagedProject, state: State) -> list[str]:
    return [each for each in project.requirements if each not in state.ticked]


def open_phase(project: StagedProject, state: State) -> Phase:
    design, production = project.phases
    if not all(is_done(stage, state) for stage in design):
        return design
    return () if outstanding(project, state) else production


def days_to_roll(state: State, stage: Stage) -> float:
    if (due := state.tracks[stage.name].due) is None:
        return math.inf
    return 0 if due <= state.day * SAME_MOMENT else due - state.day


def next_to_roll(project: StagedProject, state: State) -> Stage | None:
    """The stage whose interval ends first; at the same moment, the earlier stage."""
    dues = {stage: due for stage in project.stages if (due := state.tracks[stage.name].due) is not None}
    return next((stage for stage, due in dues.items() if due <= min(dues.values()) * SAME_MOMENT), None)


def cap(project: StagedProject, state: State, stage: Stage) -> tuple[Stage, int] | None:
    """The stage before this one in its phase, and its progress, for as long as it is not done."""
    before = project.stages[project.stages.index(stage) - 1]
    if any(stage is phase[0] for phase in project.phases) or is_done(before, state):
        return None
    return before, state.tracks[before.name].progress


def with_track(state: State, stage: Stage, **changes: object) -> State:
    track = state.tracks[stage.name].model_copy(update=changes)
    return state.model_copy(update={"tracks": state.tracks | {stage.name: track}})


def free_workers(project: StagedProject, state: State) -> dict[Stage, Team]:
    """Who would work on each stage of the open phase now; nobody, if it waits or is done."""
    phase = open_phase(project, state)
    done = [is_done(stage, state) for stage in phase]
    rows = project.at_work(phase, teams_of(project, phase, state))
    return {
        stage: () if done[place] else rows[place][done_code(done[:place])]
        for place, stage in enumerate(phase)
    }


def to_next_roll(project: StagedProject, state: State) -> State:
    """Start an interval for each stage that is free to, and pass over the rolls that are skipped."""
    workers = free_workers(project, state)

    def started(state: State, stage: Stage, day: float) -> State:
        days = project.shift(stage, workers[stage]).days
        return with_track(state, stage, at_work=project.people(workers[stage]), due=day + days)

    while True:
        for stage in workers:
            if days_to_roll(state, stage) == 0:
                # Its roll may yet free someone for the stages after it.
                break
            if workers[stage] and state.tracks[stage.name].due is None:
                state = started(state, stage, state.day)
        due = next_to_roll(project, state)
        if (
            not due
            or not (ceiling := cap(project, state, due))
            or state.tracks[due.name].progress < ceiling[1]
        ):
            return state
        state = started(state, due, state.tracks[due.name].due or 0)


def make_roll(
    project: StagedProject, state: State, stage: Stage, roll: Roll, difficulty: int | None = None
) -> tuple[State, list[Event]]:
    """Apply the roll of `stage`, which is `next_to_roll`."""
    track = state.tracks[stage.name]
    net = roll.successes - (stage.difficulty if difficulty is None else difficulty)
    progress, remark = track.progress + net, ""
    if progress < 0 and project.rules.progress_floor:
        progress, remark = 0, " Progress does not fall below 0."
    if (ceiling := cap(project, state, stage)) and progress > ceiling[1]:
        progress, remark = ceiling[1], f" It cannot pass {ceiling[0].title}; the rest is lost."
    after = with_track(
        state.model_copy(update={"day": track.due}),
        stage,
        progress=progress,
        rolls=track.rolls + 1,
        setbacks=track.setbacks + roll.botch,
        at_work=(),
        due=None,
    )
    text = f"{stage.title}: {'−' if net < 0 else '+'}{abs(net)}, now {progress} of {stage.successes}.{remark}"
    events = [Event(text=text)]
    if roll.botch:
        events.append(Event(text=f"A botch: {stage.title} suffers a setback of the GM's choice.", tone="bad"))
    return to_next_roll(project, after), events + _milestones(project, after, stage)


def _milestones(project: StagedProject, state: State, stage: Stage) -> list[Event]:
    track = state.tracks[stage.name]
    late = track.rolls - max(1, stage.minimum)
    if not is_done(stage, state):
        if track.progress >= stage.successes:
            more = counted(-late, "more roll")
            return [Event(text=f"{stage.title} has its successes, and must hold them for {more}.")]
        return (
            [Event(text=f"{stage.title} is delayed.", tone="warn")] if late == 0 < stage.minimum - 1 else []
        )
    when = f"after {counted(track.rolls, 'roll')}" if late else "on time"
    events = [Event(text=f"{stage.title} is done, {when}.", tone="good")]
    if stage in project.phases[0] and open_phase(project, state) is not project.phases[0]:
        needs = f" Production waits for: {listed(needed)}." if (needed := outstanding(project, state)) else ""
        events.append(Event(text=f"The design phase is done.{needs}", tone="good"))
    return events + finish(project, state)


def is_finished(project: StagedProject, state: State) -> bool:
    return not outstanding(project, state) and all(is_done(stage, state) for stage in project.stages)


def finish(project: StagedProject, state: State) -> list[Event]:
    made = Event(text=f"{project.name} is finished.", tone="good", made=((project.name, 1),))
    return [made] if is_finished(project, state) else []


def tick_off(project: StagedProject, state: State, requirement: str) -> tuple[State, list[Event]]:
    state = state.model_copy(update={"ticked": (*state.ticked, requirement)})
    return to_next_roll(project, state), [Event(text=f"Ticked off: {requirement}."), *finish(project, state)]
