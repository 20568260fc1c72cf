"""A project as a scheduling problem: the teams that could make each artifact, and their mean times."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from craftwise import progress
from craftwise.artifact.course import Course, mean_periods
from craftwise.artifact.parts import Parts
from craftwise.artifact.project import Artifact, Project
from craftwise.artifact.rules import ArtifactSetup, Rules, TeamRoll
from craftwise.artifact.schedule.tasks import Job, Modes, Part, Practice, Problem, Team
from craftwise.artifact.tables import TIERS
from craftwise.dice.odds import odds
from craftwise.errors import BadInput
from craftwise.optimise.deadline import Deadline

MAX_PERIODS = 2_000_000
"""A team whose mean time on one artifact is longer would practically never finish it."""
EVERY_TEAM_UP_TO = 6


Key = tuple[object, ...]


@dataclass
class _Led:
    """What has been worked out about the teams of one lead."""

    rolls: dict[Key, TeamRoll] = field(default_factory=dict)
    lean: dict[Key, list[Team]] = field(default_factory=dict)
    times: dict[Key, list[list[float]]] = field(default_factory=dict)


class Staffing:
    def __init__(
        self, setup: ArtifactSetup, parts: Parts | None = None, deadline: Deadline | None = None
    ) -> None:
        """Once `deadline` has passed, a large crew works only alone or all together."""
        if not setup.project.crew:
            raise BadInput("a plan needs a crew", "crew", tip="add a [[crew]] table for each artificer")
        self.setup, self._deadline = setup, deadline
        self.rules = Rules(setup)
        self.parts = parts or Parts(setup.project, setup.tables)
        self._led = [_Led() for _ in setup.project.crew]
        self._modes: dict[Key, Modes] = {}

    def changed(self, project: Project) -> "Staffing":
        """For other plans or stock, or else other workshops or hired help. It reuses what still holds."""
        was = self.setup.project
        same_crew = project.crew is was.crew
        other = Staffing(replace(self.setup, project=project), None if same_crew else self.parts)
        other._led = [
            led if old is new else _Led()
            for led, old, new in zip(self._led, was.crew, project.crew, strict=True)
        ]
        other._modes = self._modes if same_crew else {}
        return other

    def team_roll(self, team: Team, artifact: Artifact) -> TeamRoll:
        key, known = (team, artifact.rating, artifact.material, artifact.craft), self._led[team.lead].rolls
        if key not in known:
            known[key] = self.rules.team_roll(team, artifact)
        return known[key]

    def course(self, artifact: Artifact, practice: Practice, design: Team, build: Team) -> Course:
        """The work on a copy that has not been touched since the project was written down."""
        marks, plans = self.rules.opening(artifact, Practice.NEW if artifact.done else practice)
        return Course(
            marks,
            plans + artifact.done,
            self.team_roll(design, artifact),
            self.team_roll(build, artifact),
            self.bonus_rolls(artifact, design.lead, artifact.study_rolls),
            self.setup.tables.study_dice,
            artifact.study == "dissection",
        )

    def bonus_rolls(self, artifact: Artifact, lead: int, left: int | None) -> tuple[float, ...]:
        """The chance of each number of rolls with the study bonus. `left` is that number, if known."""
        if left is not None or not artifact.study:
            return (*[0.0] * (left or 0), 1.0)
        chances = odds(self.rules.study_pool(lead)).successes
        rolls = [self.rules.bonus_rolls(artifact, successes) for successes in range(len(chances))]
        return tuple(np.bincount(rolls, chances).tolist())

    def _lean(self, team: Team, artifact: Artifact) -> Team:
        """The team without any helper who adds nothing."""
        roll = self.team_roll(team, artifact)
        for helper in reversed(team.helpers):
            fewer = Team(team.lead, tuple(each for each in team.helpers if each != helper))
            if self.team_roll(fewer, artifact) == roll:
                team = fewer
        return team

    def _crowds(self, helpers: list[int]) -> Iterator[tuple[int, ...]]:
        """Every choice of helpers or, in a large crew, every run of them in order of tier and skill."""
        if len(helpers) < EVERY_TEAM_UP_TO:
            for size in range(len(helpers) + 1):
                yield from combinations(helpers, size)
            return
        if self._deadline and self._deadline.passed:
            yield from ((), tuple(helpers))
            return
        crew = self.rules.crew
        ranked = sorted(
            helpers,
            key=lambda each: (
                TIERS.index(crew[each].tier),
                crew[each].sheet.intelligence + crew[each].craft(None),
            ),
        )
        yield ()
        for begin, end in combinations(range(len(ranked) + 1), 2):
            yield tuple(sorted(ranked[begin:end]))

    def teams(self, artifact: Artifact) -> tuple[list[Team], int]:
        """As `Modes` lists them, with how many are lean."""
        key = artifact.rating, artifact.material, artifact.craft
        crew = range(len(self.rules.crew))
        able = [member for member in crew if not self.rules.shortfalls(member, artifact, "assist")]
        lean, everyone = [], []
        for lead in (member for member in crew if not self.rules.shortfalls(member, artifact, "lead")):
            helpers, known = [member for member in able if member != lead], self._led[lead].lean
            if key not in known:
                crowds = self._crowds(helpers)
                known[key] = list(dict.fromkeys(self._lean(Team(lead, crowd), artifact) for crowd in crowds))
            lean += known[key]
            everyone.append(Team(lead, tuple(helpers)))
        return list(dict.fromkeys([*sorted(lean, key=lambda team: len(team.helpers)), *everyone])), len(lean)

    def modes(self, artifact: Artifact, repeatable: bool) -> Modes:
        key = (
            *(artifact.rating, artifact.material, artifact.craft, artifact.plans, artifact.done),
            *(artifact.study, artifact.studied_rating, artifact.study_rolls, repeatable),
        )
        if key not in self._modes:
            progress.tick("Timing the teams")
            teams, lean = self.teams(artifact)
            practices = list(Practice) if repeatable else [Practice.NEW]
            times = np.zeros((len(Practice), len(Part), len(teams)))
            for place, team in enumerate(teams):
                known = self._led[team.lead].times
                if (alike := (key, self.team_roll(team, artifact))) not in known:
                    known[alike] = [_times(self.course(artifact, each, team, team)) for each in practices]
                times[:, :, place] = known[alike]
            divisible = all(self.rules.needs_design(artifact, practice) for practice in practices)
            self._modes[key] = Modes(tuple(teams), times, divisible, lean)
        return self._modes[key]

    @cached_property
    def problem(self) -> Problem:
        habits = self.rules.habits()
        made = {name for _, name in habits.known}
        jobs = [
            Job(
                copy.name,
                copy.needs,
                self.modes(copy.artifact, self.parts.totals[copy.name].to_get > 1 or copy.name in made),
                begun=copy.artifact.done > 0,
            )
            for copy in self.parts.copies
        ]
        return Problem(jobs, len(self.rules.crew), habits, len(self.rules.crew) <= EVERY_TEAM_UP_TO)

    @cached_property
    def stuck(self) -> list[int]:
        """The copies that no team would finish."""
        jobs = self.problem.jobs
        hopeless = {
            modes
            for modes in {job.modes for job in jobs}
            if not np.isfinite(modes.times[Practice.NEW, Part.WHOLE]).any()
        }
        return [number for number, job in enumerate(jobs) if job.modes in hopeless]


def _times(course: Course) -> list[float]:
    """By `Part`. A team that could not finish the building may still do the design."""
    whole, design = mean_periods(course, Part.WHOLE), mean_periods(course, Part.DESIGN)
    if whole <= MAX_PERIODS:
        return [whole, design, whole - design]
    return [math.inf, design if design <= MAX_PERIODS else math.inf, math.inf]
