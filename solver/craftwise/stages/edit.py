"""Carrying a five-stage project's progress over to an edited file, and staffing what is left afresh."""

from dataclasses import replace

from craftwise import names
from craftwise.errors import Refused
from craftwise.play import Event
from craftwise.stages.project import Figures
from craftwise.stages.referee import State, finish, free_workers, is_done, to_next_roll, with_track
from craftwise.stages.staffing import choose_staff
from craftwise.stages.staged import StagedProject, StagesSetup, Teams


def carry_over(old: StagesSetup, new: StagesSetup, state: State) -> tuple[State, tuple[Event, ...]]:
    project = StagedProject(new)
    _refuse_contradictions(StagedProject(old), project, state)
    tracks = {
        stage.name: state.tracks[stage.name].model_copy(
            update={"staff": project.people(team), "at_work": (), "due": None}
        )
        for stage, team in zip(project.stages, _teams(new, project, state), strict=True)
    }
    had = {names.key(each) for each in (*state.ticked, *project.have)}
    ticked = tuple(each for each in project.requirements if names.key(each) in had)
    after = _intervals_go_on(project, State(tracks=tracks, day=state.day, ticked=ticked), state)
    return to_next_roll(project, after), tuple(finish(project, after))


def _refuse_contradictions(old: StagedProject, new: StagedProject, state: State) -> None:
    producing = any(state.tracks[stage.name].rolls for stage in new.phases[1])
    for before, after in zip(old.stages, new.stages, strict=True):
        for figure in ("difficulty", "interval"):
            if state.tracks[after.name].rolls and getattr(before, figure) != getattr(after, figure):
                raise Refused(f"{after.title} has been rolled for, so its {figure} stays", "project", figure)
        if producing and after in new.phases[0] and not is_done(after, state):
            raise Refused(
                f"Production has begun, so {after.title} stays done",
                "project",
                "minimum" if after.minimum > before.minimum else "successes",
            )


def _teams(setup: StagesSetup, project: StagedProject, state: State) -> Teams:
    """The stages that are done keep nobody from the others."""
    done = [stage.name for stage in project.stages if is_done(stage, state)]
    if len(done) == len(project.stages):
        return tuple(project.given[stage] or (0,) for stage in project.stages)
    figures = setup.project.stages.model_copy(update=dict.fromkeys(done, Figures(successes=0, minimum=0)))
    rest = setup.project.model_copy(update={"stages": figures})
    return choose_staff(StagedProject(replace(setup, project=rest)))


def _intervals_go_on(project: StagedProject, state: State, before: State) -> State:
    """An interval under way ends when it would have, if its stage still has a lead who is free."""
    for stage, workers in free_workers(project, state).items():
        if workers and (due := before.tracks[stage.name].due) is not None:
            due = min(due, state.day + stage.interval)
            state = with_track(state, stage, at_work=project.people(workers), due=due)
    return state
