"""A project as the rules see it: five stages with their figures, and who can work on which, and when."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal, NamedTuple

from craftwise import names
from craftwise.dice.increment import Increment
from craftwise.dice.odds import odds
from craftwise.dice.pools import Pool
from craftwise.dice.progress_roll import ProgressRoll
from craftwise.errors import BadInput, about
from craftwise.game import Calendar, Setup, sum_of
from craftwise.report import counted, listed
from craftwise.stages.project import INTERVALS, Figures, Item, Person, Preset, Project, Rules, Tables

StagesSetup = Setup[Project, Tables, Rules]
Skill = Literal["ability", "craft"]

SAME_MOMENT = 1 + 1e-10
"""Times within this ratio are one moment: hours and speed factors do not divide a day evenly."""

_ROLLS: dict[str, tuple[str, Skill]] = {
    "insight": ("intelligence", "ability"),
    "design": ("intelligence", "craft"),
    "prototyping": ("perception", "craft"),
    "production": ("dexterity", "craft"),
    "calibration": ("perception", "ability"),
}


@dataclass(frozen=True, eq=False)
class Stage:
    name: str
    attribute: str
    skill: Skill
    difficulty: int
    successes: int
    minimum: int
    interval: float
    """In days, before any Charm."""

    @property
    def title(self) -> str:
        return self.name.capitalize()

    def is_done(self, progress: int, rolls: int) -> bool:
        return rolls >= self.minimum and progress >= self.successes

    def dots(self, person: Person) -> int:
        return person.craft if self.skill == "craft" else person.ability

    def lead_dice(self, person: Person) -> int:
        specialty = person.craft_specialty if self.skill == "craft" else person.ability_specialty
        return int(getattr(person, self.attribute)) + self.dots(person) + specialty

    def can_help(self, person: Person) -> bool:
        return self.dots(person) > 0 or (self.name == "design" and person.ability > 0)


Phase = tuple[Stage, ...]
Team = tuple[int, ...]
"""Places in the crew: the lead, then any helpers."""
Teams = tuple[Team, ...]


class Shift(NamedTuple):
    """How a stage works through one interval, of `days`."""

    dice: int
    days: float


WAITING = Shift(0, math.inf)
Rota = tuple[tuple[Shift, ...], ...]
"""For each stage of a phase, its shift for each `done_code` of the stages before it."""


def done_code(done: Iterable[bool]) -> int:
    return sum(is_done << place for place, is_done in enumerate(done))


@cache
def _pool(dice: int, double_nines: bool) -> Pool:
    return Pool(game="exalted", dice=dice, double_nines=double_nines)


def _progress_roll(
    pool: Pool, difficulty: int, successes: int, minimum: int, progress: int, floor: bool
) -> ProgressRoll:
    increment = Increment.over(odds(pool).successes, difficulty, can_fall=True)
    return ProgressRoll(increment, successes, minimum, progress, floor)


def _preset(item: Item, tables: Tables) -> tuple[str, Preset]:
    """The item's name and figures. One that leaves figures out takes them from the preset that it names."""
    given = item.model_dump(include=set(Preset.model_fields), exclude_none=True)
    missing = [key for key, field in Preset.model_fields.items() if field.is_required() and key not in given]
    wanted = item.preset or (item.name if missing else None)
    if not missing and not wanted:
        return item.name or "Project", Preset(**given)
    try:
        name = names.choose("preset", (wanted or "").replace("-", " "), _unhyphenated(tables))
    except BadInput as error:
        if item.preset:
            error.path = "project", "preset"
            raise
        lacks = f"give {listed(missing)}, or name a preset" + (f" ({error})" if wanted else "")
        raise BadInput(lacks, "project", missing[0]) from None
    name = _unhyphenated(tables)[name]
    return item.name or name, tables.presets[name].model_copy(update=given)


def _unhyphenated(tables: Tables) -> dict[str, str]:
    return {name.replace("-", " "): name for name in tables.presets}


class StagedProject:
    def __init__(self, setup: StagesSetup) -> None:
        project, self.rules = setup.project, setup.house_rules
        self.name, figures = _preset(project.project, setup.tables)
        self.crew = project.crew
        self.requirements = tuple({names.key(each): each for each in figures.requirements}.values())
        with about("project", "have"):
            self.have = tuple(names.choose("requirement", e, self.requirements) for e in project.project.have)
        self.calendar = Calendar(month=setup.tables.days.months, year=setup.tables.days.years)
        self.unit, self.units_a_day = ("hour", 24) if figures.interval == "hours" else ("day", 1)
        shorter = INTERVALS[INTERVALS.index(figures.interval) - 1]
        stages = []
        for name, (attribute, skill) in _ROLLS.items():
            own = getattr(project.stages, name)
            roll = figures.model_dump(include=set(Figures.model_fields))
            roll |= own.model_dump(exclude_none=True) if own else {}
            days = setup.tables.days.days(figures.interval if name == "production" else shorter)
            stages.append(Stage(name, attribute, skill, interval=days, **roll))
        if all(stage.is_done(0, 0) for stage in stages):
            raise BadInput("no stage needs a success or a roll, so there is nothing to plan", "project")
        self.stages = tuple(stages)
        self.phases = (self.stages[:3], self.stages[3:])
        self._places = {names.key(person.name): place for place, person in enumerate(self.crew)}
        self.given = {stage: self.team(getattr(project.staff, stage.name)) for stage in stages}
        # The search for a staff asks these again and again.
        self.shift, self._at_work = cache(self._shift), cache(self._free)
        self._roll = cache(_progress_roll)

    def pool(self, dice: int) -> Pool:
        return _pool(dice, self.rules.double_nines)

    def pool_sum(self, stage: Stage, team: Team) -> str:
        """With all of `team` who can help."""
        lead, *helpers = self._at_work(stage, team, frozenset())
        person = self.crew[lead]
        attribute, dots = getattr(person, stage.attribute), stage.dots(person)
        return sum_of(
            (stage.attribute.capitalize(), attribute),
            (stage.skill.capitalize(), dots),
            ("specialty", stage.lead_dice(person) - attribute - dots),
            ("helpers", len(helpers)),
        )

    def team(self, people: Iterable[str]) -> Team:
        return tuple(self._places[names.key(name)] for name in people)

    def people(self, team: Team) -> tuple[str, ...]:
        return tuple(self.crew[place].name for place in team)

    def most_helpers(self, stage: Stage, lead: int) -> int:
        return stage.dots(self.crew[lead]) if self.rules.helper_limit else len(self.crew)

    def _free(self, stage: Stage, team: Team, busy: frozenset[int]) -> Team:
        helpers = [each for each in team[1:] if each not in busy and stage.can_help(self.crew[each])]
        return (team[0], *helpers[: self.most_helpers(stage, team[0])])

    def at_work(self, phase: Phase, teams: Teams) -> list[list[Team]]:
        """Who works on each stage, for each `done_code` of the stages before it; nobody while it waits.

        A person is busy on the earliest of their stages that is not done, also while it skips a roll.
        """
        table = []
        busy_by_code: list[frozenset[int]] = [frozenset()]
        for stage, team in zip(phase, teams, strict=True):
            free = [(self._at_work(stage, team, busy), busy) for busy in busy_by_code]
            table.append([() if team[0] in busy else workers for workers, busy in free])
            busy_by_code = [busy.union(workers) for workers, busy in free] + busy_by_code
        return table

    def _shift(self, stage: Stage, workers: Team) -> Shift:
        if not workers:
            return WAITING
        speed = max(self.crew[each].craftsman_needs_no_tools for each in workers)
        return Shift(
            max(1, stage.lead_dice(self.crew[workers[0]]) + len(workers) - 1), stage.interval / speed
        )

    def rota(self, phase: Phase, teams: Teams) -> Rota:
        table = self.at_work(phase, teams)
        return tuple(
            tuple(self.shift(stage, workers) for workers in row)
            for stage, row in zip(phase, table, strict=True)
        )

    def progress_roll(self, stage: Stage, dice: int, progress: int = 0, rolls: int = 0) -> ProgressRoll:
        """The rest of a stage on its own, with nothing to cap it."""
        minimum, floor = max(0, stage.minimum - rolls), self.rules.progress_floor
        return self._roll(self.pool(dice), stage.difficulty, stage.successes, minimum, progress, floor)

    def unused_helpers(self, teams: Sequence[Team]) -> list[str]:
        """Why some of the listed helpers add no die."""
        notes = []
        for stage, (lead, *helpers) in zip(self.stages, teams, strict=True):
            unskilled = tuple(each for each in helpers if not stage.can_help(self.crew[each]))
            if unskilled:
                skill = "craft or ability" if stage.name == "design" else stage.skill
                notes.append(
                    f"{listed(self.people(unskilled))} cannot help {stage.title}: no dot in {skill}."
                )
            if len(helpers) - len(unskilled) > (most := self.most_helpers(stage, lead)):
                notes.append(
                    f"{self.crew[lead].name} has {counted(most, 'dot')} in {stage.skill}, so {stage.title} "
                    + (
                        f"takes only the first {counted(most, 'free helper')}."
                        if most
                        else "takes no helpers."
                    )
                )
        return notes
