"""What a project has to roll: its stages in order, and then its upgrade."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from craftwise.dice.pools import Pool
from craftwise.errors import BadInput
from craftwise.game import sum_of
from craftwise.report import listed
from craftwise.wod.project import WodSetup
from craftwise.wod.rarity import rarity
from craftwise.wod.tables import HIGHEST_FACE, UpgradeName

StageName = Literal["blueprint", "understanding", "crafting"]
LABELS = {"blueprint": "Blueprinting", "understanding": "Understanding", "crafting": "Crafting"}
UPGRADE_LABELS = {
    "damage": "+1 Damage",
    "difficulty": "−1 Difficulty",
    "range": "+10% Range",
    "fire_rate": "+1 Fire Rate",
    "soak": "+1 Soak Rating",
    "dexterity_penalty": "−1 Dexterity Penalty",
}


def upgrades_in_words(upgrades: Iterable[str]) -> str:
    counts = Counter(upgrades).items()
    return listed([UPGRADE_LABELS[name] + (f" (×{times})" if times > 1 else "") for name, times in counts])


def pool(setup: WodSetup, dice: int, difficulty: int, *, willpower: bool = False) -> Pool:
    return Pool(
        game="wod",
        dice=dice,
        difficulty=difficulty,
        specialty=setup.project.artisan.specialty,
        botch_on_more_ones=setup.house_rules.botch_on_more_ones,
        ones_cancel=setup.house_rules.ones_cancel,
        automatic=int(willpower),
    )


def pool_sum(setup: WodSetup, attribute: str) -> str:
    artisan = setup.project.artisan
    dots = getattr(artisan, attribute.lower())
    return sum_of((attribute, dots), ("Crafts", artisan.crafts), ("workshop", artisan.workshop))


def levels(setup: WodSetup) -> int:
    """Complexity + Rarity."""
    item = setup.project.item
    if item.complexity not in setup.tables.complexity:
        chart = listed([f"{level} {name}" for level, name in sorted(setup.tables.complexity.items())])
        raise BadInput(f"the chart has no level {item.complexity}, only {chart}", "item", "complexity")
    return item.complexity + rarity(item, setup.tables.rarity).level


@dataclass(frozen=True)
class Stage:
    """An extended roll, made once a day."""

    name: StageName
    attribute: str
    dice: int
    difficulty: int
    successes: int
    willpower: int


def stages(setup: WodSetup) -> list[Stage]:
    """All that comes before upgrading."""
    project, base, needed = setup.project, setup.tables.difficulty, max(1, levels(setup))

    def stage(name: StageName, attribute: str, successes: int, penalty: int = 0) -> Stage:
        dice = getattr(project.artisan, attribute.lower()) + project.artisan.crafts_in_workshop
        difficulty = getattr(base, name) + project.item.complexity + penalty
        return Stage(name, attribute, dice, difficulty, successes, getattr(project.willpower, name))

    understanding = stage("understanding", "Perception", 1)
    if project.upgrade and project.item_exists:
        return (
            [understanding] if project.upgrade.made_by == "another" and not project.upgrade.understood else []
        )
    source = project.blueprint.source
    first = {"drawn": [stage("blueprint", "Intelligence", needed)], "bought": [understanding]}.get(source, [])
    return [*first, stage("crafting", "Dexterity", needed, base.from_memory if source == "memory" else 0)]


@dataclass(frozen=True)
class Upgrading:
    """`difficulties` are those of the rolls that are left; under the house rule, the last one `repeats`."""

    dice: int
    difficulties: tuple[int, ...]
    repeats: bool
    chart: dict[UpgradeName, int]
    goal: tuple[UpgradeName, ...]
    held: int

    @property
    def cost(self) -> int:
        return sum(self.chart[name] for name in self.goal)

    def after(self, bought: Iterable[UpgradeName]) -> "Upgrading":
        """With what has been bought taken off the goal."""
        goal = list(self.goal)
        for name in bought:
            if name in goal:
                goal.remove(name)
        return replace(self, goal=tuple(goal))

    def difficulty(self, rolls_made: int) -> int | None:
        """Of the next roll; None if the artisan must stop."""
        if self.repeats:
            rolls_made = min(rolls_made, len(self.difficulties) - 1)
        return self.difficulties[rolls_made] if rolls_made < len(self.difficulties) else None


def upgrading(setup: WodSetup) -> Upgrading | None:
    project, numbers = setup.project, setup.tables.difficulty
    if (upgrade := project.upgrade) is None:
        return None
    chart = setup.tables.upgrades.get(project.item.kind, {})
    if not chart:
        raise BadInput(f'an item of kind "{project.item.kind}" has no upgrade chart', "upgrade")
    if stray := [name for name in upgrade.goal if name not in chart]:
        cause = f"the {project.item.kind} chart has no {stray[0]}, only {listed(list(chart))}"
        raise BadInput(cause, "upgrade", "goal", upgrade.goal.index(stray[0]))
    lowest = numbers.upgrade + project.item.complexity
    repeats = setup.house_rules.upgrade_stays_at_10
    if repeats:
        lowest = min(lowest, HIGHEST_FACE)
    if (first := upgrade.next_difficulty or lowest) < lowest:
        raise BadInput(
            f"upgrading this item starts at {lowest}, and only rises", "upgrade", "next_difficulty"
        )
    difficulties = list(range(first, HIGHEST_FACE + 1, numbers.upgrade_step))
    if repeats and HIGHEST_FACE not in difficulties:
        difficulties.append(HIGHEST_FACE)
    dice = project.artisan.perception + project.artisan.crafts_in_workshop
    return Upgrading(dice, tuple(difficulties), repeats, chart, upgrade.goal, upgrade.successes)
