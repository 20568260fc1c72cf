"""What an artisan must have to make or upgrade an item, and the smallest change that lifts each limit."""

import math

from craftwise.model import Frozen
from craftwise.report import counted, listed
from craftwise.wod.project import WodSetup
from craftwise.wod.stages import LABELS, Stage, Upgrading, levels
from craftwise.wod.tables import HIGHEST_FACE, UpgradeName


class Limit(Frozen):
    """A rule that is not met. `fix` is the smallest change that meets it."""

    name: str
    cause: str
    fix: str
    crafts: int = 0
    workshop: int = 0
    either: int = 0
    """With `crafts` and `workshop`, the dots that are missing: of either one, or of that one alone."""

    def in_words(self) -> str:
        return f"{self.cause} {self.fix}"


def _in_workshop(name: str, setup: WodSetup, needed: int, why: str, otherwise: str = "") -> list[Limit]:
    has = setup.project.artisan.crafts_in_workshop
    cause = f"{why} needs Crafts {needed} with the workshop, and the artisan has {has}."
    fix = f"Add {counted(needed - has, 'dot')} to Crafts or the workshop{otherwise}."
    return [Limit(name=name, cause=cause, fix=fix, either=needed - has)] if has < needed else []


def _past_ten(stages: list[Stage]) -> list[Limit]:
    """Only a GM's own tables lead here."""
    return [
        Limit(
            name="difficulty",
            cause=f"{LABELS[stage.name]} is at difficulty {stage.difficulty}, which no d10 reaches.",
            fix=f"Lower the Complexity by {stage.difficulty - HIGHEST_FACE}.",
        )
        for stage in stages
        if stage.difficulty > HIGHEST_FACE
    ]


def making_limits(setup: WodSetup, stages: list[Stage]) -> list[Limit]:
    artisan, item, numbers = setup.project.artisan, setup.project.item, setup.tables.limits
    total = levels(setup)
    over = total - artisan.crafts_in_workshop * numbers.levels_per_crafts
    limits = _in_workshop(
        "crafts_for_rarity",
        setup,
        math.ceil(total / numbers.levels_per_crafts),
        f"Complexity + Rarity of {total}, at {numbers.levels_per_crafts} to a dot,",
        f", or lower the Rarity by {over}" if over <= total - item.complexity else "",
    )
    needed = item.complexity + numbers.crafts_over_complexity
    limits += _in_workshop("crafts_for_complexity", setup, needed, f"Complexity {item.complexity}")
    if item.complexity > numbers.complexity_without_workshop and not artisan.workshop:
        cause = f"An item of Complexity {item.complexity} must be crafted in a workshop."
        limits.append(Limit(name="workshop", cause=cause, fix="Use one of level 1.", workshop=1))
    if setup.project.blueprint.source == "memory" and item.complexity > numbers.complexity_from_memory:
        cause = f"Nothing above Complexity {numbers.complexity_from_memory} can be crafted from memory."
        limits.append(Limit(name="blueprint", cause=cause, fix="Have the blueprint at hand."))
    return limits + _past_ten(stages)


def upgrade_limits(setup: WodSetup, stages: list[Stage], upgrade: Upgrading) -> list[Limit]:
    artisan, item, numbers = setup.project.artisan, setup.project.item, setup.tables.limits
    limits = []
    if (short := numbers.upgrade_crafts - artisan.crafts) > 0:
        cause = f"Upgrading needs Crafts {numbers.upgrade_crafts} of the artisan's own, not {artisan.crafts}."
        limits.append(
            Limit(
                name="upgrade_crafts",
                cause=cause,
                fix=f"Add {counted(short, 'dot')} to Crafts.",
                crafts=short,
            )
        )
    why = f"Upgrading at Complexity {item.complexity}"
    needed = item.complexity + numbers.upgrade_crafts_over_complexity
    limits += _in_workshop("upgrade_crafts_for_complexity", setup, needed, why)
    level = item.complexity + numbers.upgrade_workshop_over_complexity
    if (short := level - artisan.workshop) > 0:
        cause = f"{why} needs a workshop of level {level}, not {artisan.workshop}."
        limits.append(
            Limit(
                name="upgrade_workshop",
                cause=cause,
                fix=f"Add {counted(short, 'dot')} to it.",
                workshop=short,
            )
        )
    limits += goal_limits(setup, upgrade.goal)
    if not upgrade.difficulties and upgrade.held < max(upgrade.cost, 1):
        cause = f"The next roll would be past difficulty {HIGHEST_FACE}, so there is none."
        limits.append(
            Limit(name="no_rolls_left", cause=cause, fix="The house rule upgrade_stays_at_10 allows it.")
        )
    return limits + (_past_ten(stages) if setup.project.item_exists else [])


def goal_limits(setup: WodSetup, goal: tuple[UpgradeName, ...]) -> list[Limit]:
    """The upgrades that lower a figure stop at its minimum."""
    item, limits = setup.project.item, []
    # The formula reads a penalty that is left out as 0. Beside a given Rarity, it is simply unknown.
    penalty = item.dexterity_penalty if item.rarity is not None else item.dexterity_penalty or 0
    for name, figure, least in (
        ("difficulty", item.difficulty, setup.tables.limits.upgrade_least_difficulty),
        ("dexterity_penalty", penalty, 0),
    ):
        if figure is not None and (over := goal.count(name) - max(0, figure - least)) > 0:
            cause = f"The item's {name.replace('_', ' ')} is {figure}, and no upgrade takes it below {least}."
            fix = f'Take {over} of "{name}" off the goal.'
            limits.append(Limit(name=f"least_{name}", cause=cause, fix=fix))
    return limits


def smallest_change(limits: list[Limit]) -> str | None:
    """The fewest dots that meet all of `limits` at once, as one dot can count toward several."""
    crafts = max((limit.crafts for limit in limits), default=0)
    workshop = max((limit.workshop for limit in limits), default=0)
    either = max((limit.either for limit in limits), default=0) - crafts - workshop
    parts = ((crafts, "to Crafts"), (workshop, "to the workshop"), (either, "to Crafts or the workshop"))
    wanted = [f"{counted(dots, 'dot')} {where}" for dots, where in parts if dots > 0]
    return f"Add {listed(wanted)}." if wanted else None
