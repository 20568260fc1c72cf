"""The answer to `stages plan`: who does what, and how long it takes."""

import numpy as np

from craftwise.dice.duration import Duration
from craftwise.dice.odds import odds
from craftwise.dice.progress_roll import PATIENCE
from craftwise.game import Calendar, names_its_file
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import counted, listed
from craftwise.stages.forecast import Forecast, forecast, hopeless_stages, tidy
from craftwise.stages.referee import State, begin, outstanding
from craftwise.stages.staffing import search_staff
from craftwise.stages.staged import Shift, Stage, StagedProject, StagesSetup, Team

_CURVE_POINTS = 40
_SECONDS_TO_FORECAST = 0.6
"""Kept back from a time limit, up to half of it."""


class StagePlan(Frozen):
    stage: str
    lead: str
    helpers: tuple[str, ...]
    dice: int
    """With every helper who counts. `interval` (in days), `setback` and `rolls` take the same team."""
    sum: str
    """How those dice add up."""
    interval: float
    difficulty: int
    successes: int
    minimum: int
    setback: float
    """The chance that one roll is a botch."""
    rolls: Duration | None
    """If nothing capped it; None if it would practically never end."""
    on_time: float | None = None
    """The chance that it is done with its minimum of rolls."""
    start: float | None = None
    end: float | None = None
    holds_up: float | None = None
    """The mean days for which it is the earliest stage that is not done."""


class Plan(Frozen):
    name: str
    works: bool
    reasons: tuple[str, ...] = ()
    days: Duration | None = None
    exact: bool | None = None
    error: float | None = None
    """In days: a simulated mean is within this of the true one, 19 times in 20."""
    runs: int | None = None
    seed: int | None = None
    chance: float | None = None
    """Of ever finishing, which is below 1 only where progress has no floor."""
    on_time: float | None = None
    """The chance that every stage is done with its minimum of rolls."""
    deadline: float | None = None
    by_deadline: float | None = None
    bottleneck: str | None = None
    staff: dict[str, tuple[str, ...]]
    chosen: bool
    """Whether the planner chose any of the staff."""
    complete: bool
    """False if the time limit came before even the usual search for a staff was over."""
    stages: tuple[StagePlan, ...]
    curve: tuple[tuple[float, float], ...] = ()
    """Days, and the chance of being finished by each."""
    requirements: tuple[str, ...]
    """Those still to be ticked off before Production."""
    notes: tuple[str, ...]
    calendar: Calendar
    house_rules: dict[str, object]


def why_hopeless(project: StagedProject, state: State) -> tuple[str, ...]:
    """Why the project would practically never be finished; nothing if it would."""
    alike: dict[str, list[str]] = {}
    for stage, shift in hopeless_stages(project, state).items():
        alike.setdefault(_too_few_dice(project, state, stage, shift), []).append(stage.title)
    return tuple(
        f"{listed(titles)} {'each have' if titles[1:] else 'has'} less than an even chance of ending "
        f"within {PATIENCE:,} rolls: {dice}."
        for dice, titles in alike.items()
    )


def _too_few_dice(project: StagedProject, state: State, stage: Stage, shift: Shift) -> str:
    """With the fewest that would do."""
    track = state.tracks[stage.name]
    # A roll breaks even at twice the difficulty, so only a stage that has sunk far below 0 needs many more.
    pools = range(shift.dice + 1, 2 * stage.difficulty + 4)
    enough = (d for d in pools if not project.progress_roll(stage, d, track.progress, track.rolls).hopeless)
    needs = f", where it takes {dice}" if (dice := next(enough, None)) else ""
    return f"{counted(shift.dice, 'die', 'dice')} against difficulty {stage.difficulty}{needs}"


def _stage_plan(project: StagedProject, stage: Stage, team: Team, ahead: Forecast | None) -> StagePlan:
    shift = project.rota((stage,), (team,))[0][0]
    roll = project.progress_roll(stage, shift.dice)
    times = ahead.stage_times.get(stage) if ahead else None
    lead, *helpers = project.people(team)
    return StagePlan(
        stage=stage.name,
        lead=lead,
        helpers=tuple(helpers),
        dice=shift.dice,
        sum=project.pool_sum(stage, team),
        interval=shift.days,
        difficulty=stage.difficulty,
        successes=stage.successes,
        minimum=stage.minimum,
        setback=odds(project.pool(shift.dice)).botch,
        rolls=None if roll.hopeless else roll.rolls.duration(),
        **(times._asdict() if times else {}),
    )


@names_its_file
def plan(setup: StagesSetup, seed: int = 0, time_limit: float | None = None) -> Plan:
    """`seed` is for the simulation, if one is needed. It does not change which staff is chosen.

    With `time_limit`, it looks for a faster staff until nothing is left to try, or that many seconds are up.
    """
    time = Deadline.after(time_limit, "Choosing the staff")
    project = StagedProject(setup)
    for_the_staff = time.share(1 - _SECONDS_TO_FORECAST / max(time.left, 2 * _SECONDS_TO_FORECAST))
    teams, complete = search_staff(project, for_the_staff)
    state = begin(project, teams)
    reasons = why_hopeless(project, state)
    ahead = None if reasons else forecast(project, state, seed, time.share(0.9))
    deadline = setup.project.project.deadline
    answer = Plan(
        name=project.name,
        works=not reasons,
        reasons=reasons,
        deadline=deadline,
        staff={name: track.staff for name, track in state.tracks.items()},
        chosen=len(project.crew) > 1 and not all(project.given.values()),
        complete=complete,
        stages=tuple(_stage_plan(project, *each, ahead) for each in zip(project.stages, teams, strict=True)),
        requirements=tuple(outstanding(project, state)),
        notes=tuple(project.unused_helpers(teams)),
        calendar=project.calendar,
        house_rules=project.rules.changed(),
    )
    if not ahead:
        return answer
    days = np.linspace(ahead.times.quantile(0.005), ahead.times.quantile(0.995), _CURVE_POINTS)
    step = min(stage.interval for stage in answer.stages)
    figures = {
        "days": ahead.duration(),
        "exact": ahead.error is None,
        "error": ahead.error,
        "runs": ahead.runs,
        "seed": None if ahead.error is None else seed,
        "chance": float(ahead.chance),
        "on_time": ahead.on_time,
        "by_deadline": ahead.times.by(deadline) if deadline else None,
        "bottleneck": max(ahead.stage_times, key=lambda stage: ahead.stage_times[stage].holds_up).name,
        "curve": tuple(
            (day, ahead.times.by(day))
            for day in map(tidy, np.unique(np.ceil(days / step - 1e-6) * step).tolist())
        ),
    }
    return answer.model_copy(update=figures)
