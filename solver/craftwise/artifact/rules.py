"""The rules of one artifact: who may work on it, what they roll, and what a roll adds."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple

from craftwise import names
from craftwise.artifact.project import Artifact, Artificer, Project
from craftwise.artifact.schedule.tasks import Habits, Practice, Team
from craftwise.artifact.tables import TIERS, ArtifactRules, Kind, Tables, TierName
from craftwise.dice.pools import Pool
from craftwise.dice.rules import Counting
from craftwise.errors import BadInput, about
from craftwise.game import Calendar, Setup, sum_of
from craftwise.model import Frozen

ArtifactSetup = Setup[Project, Tables, ArtifactRules]
Stage = Literal["theory", "design", "building"]

MAX_AUTOMATIC = 10_000


class Marks(NamedTuple):
    """The progress at which theory ends, building begins and the artifact is finished."""

    theory: int
    building: int
    total: int

    def stage(self, progress: int) -> Stage:
        return "theory" if progress < self.theory else "design" if progress < self.building else "building"


@lru_cache(maxsize=4096)
def _pool(dice: int, automatic: int, double_nines: bool) -> Pool:
    return Pool(game="exalted", dice=max(dice, 1), automatic=automatic, double_nines=double_nines)


class TeamRoll(NamedTuple):
    """What one team rolls on one artifact."""

    dice: int
    workshop: int
    penalty: int
    automatic: int
    difficulty: int
    counting: Counting
    double_nines: bool = False

    def modifiers(self, stage: Stage) -> tuple[int, int]:
        """The dice that the workshop and the material add at this stage."""
        workshop = max(self.workshop, 0) if stage == "theory" else self.workshop
        return workshop, -self.penalty if stage == "building" else 0

    def pool(self, stage: Stage, bonus: int = 0) -> Pool:
        return _pool(self.dice + sum(self.modifiers(stage)) + bonus, self.automatic, self.double_nines)


class Shortfall(Frozen):
    artificer: str
    role: Literal["lead", "assist"]
    rating: int | None
    ability: str
    has: int
    needs: int


@dataclass(frozen=True)
class Member:
    """One of the crew, with all that their kind and workshop mean looked up."""

    sheet: Artificer
    tier: TierName
    attuned: frozenset[str]
    hired_attuned: frozenset[str]
    human: bool
    workshop: str
    conjured: bool
    """A Charm or the like stands in for the workshop, so it has no upkeep."""

    @property
    def name(self) -> str:
        return self.sheet.name

    def craft(self, which: str | None) -> int:
        dots = {names.key(name): dots for name, dots in self.sheet.crafts.items()}
        return dots.get(names.key(which or ""), self.sheet.craft) + self.sheet.specialties.craft

    def abilities(self, craft: str | None) -> dict[str, int]:
        sheet = self.sheet
        return {
            "Lore": sheet.lore + sheet.specialties.lore,
            "Occult": sheet.occult + sheet.specialties.occult,
            f"Craft ({craft})" if craft else "Craft": self.craft(craft),
        }


def _letters(name: str) -> str:
    return re.sub(r"[\W_]+", "", names.key(name))


class Rules:
    """The rules under one setup. Making one checks every name in the project against the tables."""

    def __init__(self, setup: ArtifactSetup) -> None:
        self.project, self.tables, self.house_rules = setup.project, setup.tables, setup.house_rules
        self._materials: dict[str, set[str]] = {}
        self.season = self.tables.season_days * self.house_rules.periods_per_day
        self.calendar = Calendar(month=self.tables.month_days, year=self.tables.year_days)
        self.crew = []
        for place, sheet in enumerate(self.project.crew):
            with about("crew", place):
                self.crew.append(self._member(sheet))
        for name, artifact in self.project.artifacts.items():
            self.materials(artifact.material, "artifacts", name, "material")
            self.materials(artifact.trace, "artifacts", name, "trace")
            marks, progress = self.opening(artifact, Practice.NEW)
            if progress + artifact.done >= marks.total:
                cause = f"{artifact.done:,} successes would finish it; list a finished component as owned"
                raise BadInput(cause, "artifacts", name, "done")

    def _member(self, sheet: Artificer) -> Member:
        kinds = {_letters(name): kind for name, kind in self.tables.kinds.items()}
        kind = kinds.get(_letters(sheet.kind))
        if kind is None and sheet.tier:
            kind = Kind(tier=sheet.tier, human=sheet.exalt)
        with about("kind"):
            kind = kind or self.tables.kinds[names.choose("kind", sheet.kind, self.tables.kinds)]
        workshops = {
            _letters(word): name
            for name, each in self.tables.workshops.items()
            for word in (*each.charms, name)
        }
        with about("workshop"):
            workshop = workshops.get(_letters(sheet.workshop)) or names.choose(
                "workshop", sheet.workshop, self.tables.workshops
            )
        return Member(
            sheet,
            tier=sheet.tier or kind.tier,
            attuned=self.materials(kind.attuned if sheet.attuned is None else sheet.attuned, "attuned"),
            hired_attuned=self.materials(sheet.assistants.attuned, "assistants", "attuned"),
            human=kind.human,
            workshop=workshop,
            conjured=_letters(workshop) != _letters(sheet.workshop),
        )

    def materials(self, typed: Sequence[str], *path: str) -> frozenset[str]:
        """The magical materials in words such as "Blue Jade" or "jade and orichalcum alloy"."""
        known = self._materials
        for words in typed:
            if words not in known:
                known[words] = {each for each in self.tables.materials if _letters(each) in _letters(words)}
            if not known[words]:
                with about(*path):
                    names.choose("magical material", words, self.tables.materials)
        return frozenset(each for words in typed for each in known[words])

    def shortfalls(self, member: int, artifact: Artifact, role: Literal["lead", "assist"]) -> list[Shortfall]:
        leads = role == "lead"
        needs = self.tables.ratings[artifact.rating].minimum if leads else self.tables.assistant_minimum
        who, rating = self.crew[member], artifact.rating if leads else None
        return [
            Shortfall(artificer=who.name, role=role, rating=rating, ability=ability, has=has, needs=needs)
            for ability, has in who.abilities(artifact.craft).items()
            if has < needs
        ]

    def team_roll(self, team: Team, artifact: Artifact) -> TeamRoll:
        lead = self.crew[team.lead]
        sheet = lead.sheet
        helping = Counter(self.crew[helper].tier for helper in team.helpers)
        automatic = sum(
            (getattr(sheet.assistants, tier) + helping[tier]) // row.per * row.successes
            for tier, row in ((tier, self.tables.tiers[tier]) for tier in TIERS)
        )
        if automatic > MAX_AUTOMATIC:
            raise BadInput(f"assistants can add at most {MAX_AUTOMATIC:,} successes, not {automatic:,}")
        return TeamRoll(
            dice=sheet.intelligence + lead.craft(artifact.craft) + sheet.excellency + sheet.equipment,
            workshop=self.tables.workshops[lead.workshop].dice,
            penalty=self._penalty(team, artifact),
            automatic=automatic,
            difficulty=self.tables.ratings[artifact.rating].difficulty,
            counting=self.house_rules.artifact_progress,
            double_nines=self.house_rules.double_nines,
        )

    def pool_sum(self, team: Team, artifact: Artifact, stage: Stage = "building", bonus: int = 0) -> str:
        lead = self.crew[team.lead]
        sheet, (workshop, material) = lead.sheet, self.team_roll(team, artifact).modifiers(stage)
        return sum_of(
            ("Intelligence", sheet.intelligence),
            ("Craft", lead.craft(artifact.craft) - sheet.specialties.craft),
            ("specialty", sheet.specialties.craft),
            ("Excellency", sheet.excellency),
            ("equipment", sheet.equipment),
            ("study", bonus),
            ("workshop", workshop),
            ("material", material),
        )

    def _penalty(self, team: Team, artifact: Artifact) -> int:
        lead = self.crew[team.lead]
        foreign = self.materials(artifact.material).difference(
            lead.hired_attuned, *(self.crew[member].attuned for member in team.members)
        )
        if not foreign:
            return 0
        halved = lead.human and foreign <= self.materials(self.tables.halved_materials)
        return self.tables.material_penalty // (2 if halved else 1)

    def marks(self, total: int) -> Marks:
        theory, design = self.tables.theory_percent, self.tables.design_percent
        return Marks(-(-total * theory // 100), -(-total * design // 100), total)

    def has_plans(self, artifact: Artifact, practice: Practice) -> bool:
        return artifact.plans == "complete" or (
            self.house_rules.own_design_is_plans and practice != Practice.NEW
        )

    def opening(self, artifact: Artifact, practice: Practice) -> tuple[Marks, int]:
        """The marks of a copy, and the progress that plans give it before any roll."""
        total = self.tables.ratings[artifact.rating].successes
        if practice == Practice.REPEAT:
            total = max(total - self.tables.repeat_discount, 1)
        most = total * self.tables.design_percent // 100
        return self.marks(total), most if self.has_plans(artifact, practice) else min(
            int(artifact.plans), most
        )

    def needs_design(self, artifact: Artifact, practice: Practice) -> bool:
        marks, plans = self.opening(artifact, practice)
        return plans + artifact.done < marks.building

    def revealed(self, artifact: Artifact, practice: Practice, progress: int, components: int) -> int:
        """How many of its `components` the design has brought to light."""
        marks, _ = self.opening(artifact, practice)
        if practice != Practice.NEW or self.has_plans(artifact, practice) or progress >= marks.building:
            return components
        rolled = max(0, progress - int(artifact.plans))
        return min(components, artifact.revealed + rolled // self.tables.successes_per_reveal)

    def study_pool(self, lead: int) -> Pool:
        sheet = self.crew[lead].sheet
        return _pool(
            sheet.intelligence + sheet.occult + sheet.specialties.occult, 0, self.house_rules.double_nines
        )

    def study_sum(self, lead: int) -> str:
        sheet = self.crew[lead].sheet
        return sum_of(
            ("Intelligence", sheet.intelligence),
            ("Occult", sheet.occult),
            ("specialty", sheet.specialties.occult),
        )

    def bonus_rolls(self, artifact: Artifact, successes: int, difficulty: int | None = None) -> int:
        """The creation rolls that gain from a study roll with `successes`."""
        rating = studied_rating(artifact)
        threshold = successes - (rating if difficulty is None else difficulty)
        factor = self.tables.dissection_factor if artifact.study == "dissection" else 1
        return (threshold + rating) * factor if threshold >= 0 else 0

    def repair_difficulty(self, artifact: Artifact, member: int) -> int:
        workshop = self.tables.workshops[self.crew[member].workshop]
        return self.tables.ratings[artifact.rating].repair + workshop.repair * artifact.magitech

    def habits(self) -> Habits:
        """What each of the crew could repeat when the project begins. Times are in periods."""
        habits = Habits(self.season)
        for lead, member in enumerate(self.crew):
            if last := member.sheet.last_made:
                name = names.choose("artifact", last, self.project.artifacts)
                habits.finish(lead, name, -member.sheet.days_since * self.house_rules.periods_per_day)
        return habits


def studied_rating(artifact: Artifact) -> int:
    return artifact.studied_rating or artifact.rating


def explosion_damage(artifact: Artifact) -> int:
    """Levels of lethal damage to everyone at work, when a dissected artifact explodes."""
    return studied_rating(artifact) ** 2
