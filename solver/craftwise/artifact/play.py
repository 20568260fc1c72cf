"""An artifact project at the table: it follows the plan's schedule, and the table may step outside it."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

from craftwise import names
from craftwise.artifact import edit, referee
from craftwise.artifact.choice import choose, obstacles
from craftwise.artifact.course import Course
from craftwise.artifact.forecast import Underway, forecast
from craftwise.artifact.parts import Parts
from craftwise.artifact.project import Project
from craftwise.artifact.referee import Referee, Ruling, TurnKind
from craftwise.artifact.rules import ArtifactSetup, studied_rating
from craftwise.artifact.schedule.tasks import Part
from craftwise.artifact.staffing import Staffing
from craftwise.artifact.state import ArtifactState, Run, packed, unpacked
from craftwise.dice.pools import Roll
from craftwise.dice.simulate import Estimate
from craftwise.errors import Refused
from craftwise.play import Gauge, Play, Standing, Turn
from craftwise.report import counted, listed, number

MAX_PERIODS_A_ROLL = 10_000
_MOST_DETOURS = 8


def start(setup: ArtifactSetup) -> ArtifactState:
    staffing = setup.prepared(Staffing)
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
    staffing = setup.prepared(Staffing)
    ready = referee.ready(staffing, state)
    offered = [turn for each in ready for kind in each.kinds() for turn in _turns(each, kind)]
    planned = {each.task.job for each in ready}
    others = [
        job for job in dict.fromkeys((*state.works, *_detours(staffing, state.runs))) if job not in planned
    ]
    for job in others[:_MOST_DETOURS]:
        other = Referee(staffing, state, unpacked(state.runs).next_task[job])
        offered += [turn for kind in other.kinds() for turn in map(_out_of_turn, _turns(other, kind))]
    rest = Turn(name="wait", label="Let periods pass with no work", most_intervals=MAX_PERIODS_A_ROLL)
    return (*offered, rest) if offered else ()


def _out_of_turn(turn: Turn) -> Turn:
    return (
        turn.model_copy(update={"label": f"{turn.label}, out of turn", "out_of_turn": True})
        if turn.pool
        else turn
    )


def _turns(at: Referee, kind: TurnKind) -> list[Turn]:
    name = f"{kind}-{at.task.job + 1}" if len(at.staffing.parts.copies) > 1 else kind
    team, artifact = at.task.team, at.copy.artifact
    people = [at.rules.crew[member].name for member in team.members]
    if kind == "find":
        return [
            Turn(
                name=f"{name} {component}" if place else name,
                label=f"Find {component}, for {at.label}",
                in_the_story=True,
                component=None if component in at.reusable else component,
            )
            for place, component in enumerate(at.findable)
        ]
    if kind == "study":
        verb = "dissects" if artifact.study == "dissection" else "studies"
        rating = studied_rating(artifact)
        study = Turn(
            name=name,
            label=f"{people[0]} {verb} a copy for {at.label}, at difficulty {rating}",
            pool=at.rules.study_pool(team.lead),
            sum=at.rules.study_sum(team.lead),
            difficulty=rating,
        )
        return [study]
    work, marks, _ = at.position
    stage, difficulty = marks.stage(work.progress), at.team_roll.difficulty
    automatic = at.team_roll.automatic
    period = Turn(
        name=name,
        label=f"{' + '.join(people)}: {at.label}, {stage} at difficulty {difficulty}",
        pool=at.pool(),
        sum=at.rules.pool_sum(team, artifact, stage, at.rules.tables.study_dice if work.bonus_rolls else 0),
        bonus=f"the assistants add {counted(automatic, 'success', 'successes')}" if automatic else "",
        difficulty=difficulty,
        most_intervals=work.bonus_rolls or MAX_PERIODS_A_ROLL,
    )
    return [period]


def _referee(
    setup: ArtifactSetup, state: ArtifactState, turn: Turn, roll: Roll | None, periods: int
) -> Ruling:
    if turn.name == "wait":
        return referee.wait(setup.prepared(Staffing), state, periods)
    return referee.apply(setup.prepared(Staffing), state, turn, roll, periods)


def standing(setup: ArtifactSetup, state: ArtifactState) -> Standing:
    staffing, queue = setup.prepared(Staffing), unpacked(state.runs)
    copies = staffing.parts.copies
    made = Gauge(label="Artifacts finished", done=len(copies) - len(queue.next_task), total=len(copies))
    finished = Standing(
        status="finished",
        unit="period",
        elapsed=state.now,
        gauges=(made,),
        forecast=None,
        calendar=staffing.rules.calendar,
        units_a_day=setup.house_rules.periods_per_day,
    )
    if not state.runs:
        return finished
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
    going = {
        "status": "going",
        "gauges": (*gauges, made) if len(copies) > 1 else tuple(gauges),
        "forecast": time.duration(),
        "exact": not isinstance(time, Estimate),
        "notes": tuple(notes),
    }
    return finished.model_copy(update=going)


def _notes(at: Referee) -> list[str]:
    notes = []
    if at.findable:
        known = [name for name in at.unfound if name in at.findable]
        notes.append(f"To find before building {at.label}: {listed(known)}.")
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


def _needs(setup: ArtifactSetup) -> dict[str, int]:
    totals = Parts(setup.project, setup.tables).totals
    return {name: total.consumed + total.kept for name, total in totals.items()}


def _owning(project: Project, counts: Mapping[str, int]) -> Project:
    stated: Counter[str] = Counter()
    for name, count in project.own.items():
        stated[names.key(name)] += count
    more = {name: max(0, count - stated[names.key(name)]) for name, count in counts.items()}
    return project.model_copy(update={"own": dict(Counter(project.own) + Counter(more))})


PLAY = Play(
    state=ArtifactState,
    start=start,
    turns=turns,
    referee=_referee,
    standing=standing,
    elapsed=lambda _, state: state.now,
    edit=lambda old, new, state: edit.carry_over(old.prepared(Staffing), new.prepared(Staffing), state),
    goal=lambda setup: list(setup.project.make),
    needs=_needs,
    owning=_owning,
    tally=lambda setup, state: edit.tally(setup.prepared(Staffing), state),
)
