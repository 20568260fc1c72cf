"""An artifact project at the table: it follows the plan's schedule, and the table may step outside it."""

from functools import lru_cache

from craftwise.artifact import referee
from craftwise.artifact.choice import choose, obstacles
from craftwise.artifact.course import Course
from craftwise.artifact.forecast import Underway, forecast
from craftwise.artifact.referee import Referee, Ruling, Step
from craftwise.artifact.rules import ArtifactSetup, studied_rating
from craftwise.artifact.staffing import Staffing
from craftwise.artifact.state import ArtifactState, Run, packed, unpacked
from craftwise.dice.pools import Roll
from craftwise.dice.simulate import Estimate
from craftwise.errors import Refused
from craftwise.game import Gauge, Play, Standing, Turn
from craftwise.report import counted, listed, number
from craftwise.trees.schedule import Part

MAX_PERIODS_A_ROLL = 10_000
_MOST_DETOURS = 8
_STEPS: dict[str, Step] = {"study": "study", "work": "work", "find": "find"}


class _Same:
    """Lets a setup, which holds dictionaries, be the key of a cache."""

    def __init__(self, setup: ArtifactSetup) -> None:
        self.setup = setup

    def __hash__(self) -> int:
        return id(self.setup)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.setup is self.setup


@lru_cache(maxsize=4)
def _prepared(same: _Same) -> Staffing:
    return Staffing(same.setup)


def _staffing(setup: ArtifactSetup) -> Staffing:
    return _prepared(_Same(setup))


def start(setup: ArtifactSetup) -> ArtifactState:
    staffing = _staffing(setup)
    if reasons := obstacles(staffing):
        raise Refused(" ".join(reasons))
    habits = staffing.rules.habits()
    return ArtifactState(
        runs=packed(choose(staffing).table.tasks),
        clocks=(0,) * len(setup.project.crew),
        works={},
        arriving={},
        recent=habits.recent,
        known=tuple(sorted(habits.known)),
    )


@lru_cache(maxsize=8)
def _detours(staffing: Staffing, runs: tuple[Run, ...]) -> list[int]:
    """The next copy of each named artifact, from the top of the tree down."""
    parts = staffing.parts
    following = {parts.copies[job].name: job for job in sorted(unpacked(runs).next_task, reverse=True)}
    return [job for name, job in following.items() if parts.nodes[name].named]


def turns(setup: ArtifactSetup, state: ArtifactState) -> tuple[Turn, ...]:
    staffing = _staffing(setup)
    ready = referee.ready(staffing, state)
    offered = [_turn(each, step) for each in ready for step in each.steps()]
    planned = {each.task.job for each in ready}
    others = [
        job for job in dict.fromkeys((*state.works, *_detours(staffing, state.runs))) if job not in planned
    ]
    for job in others[:_MOST_DETOURS]:
        other = Referee(staffing, state, unpacked(state.runs).next_task[job])
        offered += [_turn(other, step, ", out of turn") for step in other.steps()]
    rest = Turn(name="wait", label="Let periods pass with no work", most_intervals=MAX_PERIODS_A_ROLL)
    return (*offered, rest) if offered else ()


def _turn(at: Referee, step: Step, aside: str = "") -> Turn:
    name = f"{step}-{at.task.job + 1}" if len(at.staffing.parts.copies) > 1 else step
    team = [at.rules.crew[member].name for member in at.task.team.members]
    if step == "find":
        return Turn(name=name, label=f"Find {listed(at.unfound)}, for {at.label}", in_the_story=True)
    if step == "study":
        verb = "dissects" if at.copy.artifact.study == "dissection" else "studies"
        label = (
            f"{team[0]} {verb} a copy for {at.label}, at difficulty {studied_rating(at.copy.artifact)}{aside}"
        )
        return Turn(name=name, label=label, pool=at.rules.study_pool(at.task.team.lead))
    work, marks, _ = at.position
    doing = f"{marks.stage(work.progress)} at difficulty {at.effort.difficulty}"
    return Turn(
        name=name,
        label=f"{' + '.join(team)}: {at.label}, {doing}{aside}",
        pool=at.pool(),
        most_intervals=work.bonus_rolls or MAX_PERIODS_A_ROLL,
    )


def _referee(
    setup: ArtifactSetup, state: ArtifactState, turn: Turn, roll: Roll | None, periods: int
) -> Ruling:
    step, _, place = turn.name.partition("-")
    if not state.runs:
        raise Refused("the project is finished")
    if not 1 <= periods <= turn.most_intervals:
        raise Refused(f"this can count for at most {counted(turn.most_intervals, 'period')}")
    if step == "wait":
        return referee.wait(_staffing(setup), state, periods)
    return referee.apply(_staffing(setup), state, _STEPS[step], int(place or 1) - 1, roll, periods)


def standing(setup: ArtifactSetup, state: ArtifactState) -> Standing:
    staffing, queue = _staffing(setup), unpacked(state.runs)
    copies = staffing.parts.copies
    made = Gauge(label="Artifacts finished", done=len(copies) - len(queue.next_task), total=len(copies))
    if not state.runs:
        return Standing(status="finished", unit="period", elapsed=state.now, gauges=(made,), forecast=None)
    in_hand = dict.fromkeys((*(each.task.job for each in referee.ready(staffing, state)), *state.works))
    working = [Referee(staffing, state, queue.next_task[job]) for job in in_hand]
    time = forecast(staffing, queue.tasks, _underway(staffing, state))
    gauges = [
        Gauge(label=each.label, done=min(work.progress, marks.total), total=marks.total)
        for each in working
        for work, marks, _ in [each.position]
    ]
    notes = [note for each in working for note in _notes(each)]
    if isinstance(time, Estimate):
        notes.append(
            f"The forecast comes from simulated dice; its mean is within {number(time.error)} periods."
        )
    return Standing(
        status="going",
        unit="period",
        elapsed=state.now,
        gauges=(*gauges, made) if len(copies) > 1 else tuple(gauges),
        forecast=time.duration(),
        exact=not isinstance(time, Estimate),
        notes=tuple(notes),
    )


def _notes(at: Referee) -> list[str]:
    notes = []
    if "find" in at.steps():
        notes.append(f"To find before building {at.label}: {listed(at.unfound)}.")
    if rolls := at.position.work.bonus_rolls:
        notes.append(
            f"Study adds {at.rules.tables.study_dice} dice to {counted(rolls, 'more roll')} on {at.label}."
        )
    return notes


def _underway(staffing: Staffing, state: ArtifactState) -> Underway:
    queue = unpacked(state.runs)
    habits = referee.habits(staffing, state)
    habits.recent = {
        lead: {name: when - state.now for name, when in last.items()} for lead, last in habits.recent.items()
    }
    builders = {task.job: task.team for task in queue.tasks if task.part != Part.DESIGN}
    courses: dict[int, Course] = {}
    for job, work in state.works.items():
        artifact, team = staffing.parts.copies[job].artifact, queue.next_task[job].team
        courses[job] = staffing.course(artifact, work.practice, team, builders[job])._replace(
            progress=work.progress, bonus_rolls=staffing.bonus_rolls(artifact, team.lead, work.bonus_rolls)
        )
    return Underway(
        habits,
        busy={member: clock - state.now for member, clock in enumerate(state.clocks)},
        arriving={job: when - state.now for job, when in state.arriving.items()},
        courses=courses,
    )


PLAY = Play(
    state=ArtifactState,
    start=start,
    turns=turns,
    referee=_referee,
    standing=standing,
    elapsed=lambda _, state: state.now,
)
