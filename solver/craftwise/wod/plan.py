"""`wod plan`: whether an item may be made, how long it takes, and the odds of upgrading it."""

from craftwise.dice.distribution import Distribution, total
from craftwise.dice.odds import odds
from craftwise.game import names_its_file
from craftwise.wod.answer import BeforeARoll, Plan, SingleUpgrade, StageOdds, UpgradeOdds
from craftwise.wod.gamble import Gamble
from craftwise.wod.gathering import Gathering
from craftwise.wod.limits import Limit, goal_limits, making_limits, smallest_change, upgrade_limits
from craftwise.wod.project import WodSetup
from craftwise.wod.rarity import rarity
from craftwise.wod.stages import Stage, Upgrading, levels, pool, pool_sum, stages, upgrading


@names_its_file
def plan(setup: WodSetup, time_limit: float | None = None) -> Plan:
    """Every figure is exact, and nothing is searched for, so no `time_limit` cuts it short."""
    project, item = setup.project, setup.project.item
    sequence, upgrade = stages(setup), upgrading(setup)
    limits = [] if project.item_exists else making_limits(setup, sequence)
    on_upgrade = upgrade_limits(setup, sequence, upgrade) if upgrade else []
    allowed = not (on_upgrade if project.item_exists else limits)
    found = {stage.name: _stage_odds(setup, stage, allowed) for stage in sequence}
    shown = {name: stage for name, (stage, _) in found.items()}
    days = total(days for _, days in found.values()) if found else Distribution.never()
    level = rarity(item, setup.tables.rarity)
    notes = []
    if level.formula_gave < 0:
        notes.append(f"The formula gives a Rarity of {level.formula_gave}, which counts as 0.")
    if not levels(setup) and not project.item_exists:
        notes.append("Complexity + Rarity is 0, but a stage needs at least one success.")
    return Plan(
        item=item.name,
        complexity=item.complexity,
        complexity_name=setup.tables.complexity[item.complexity],
        rarity=level.level,
        rarity_working=level.working,
        allowed=allowed,
        limits=tuple(limits),
        smallest_change=smallest_change(limits + on_upgrade),
        blueprint=shown.get("blueprint"),
        understanding=shown.get("understanding"),
        crafting=shown.get("crafting"),
        days=days.duration(),
        by_day=tuple((int(day), chance) for day, chance in days.curve("day").points),
        upgrade=_upgrade_odds(setup, upgrade, on_upgrade) if upgrade else None,
        notes=tuple(notes),
        house_rules=setup.house_rules.changed(),
    )


def _stage_odds(setup: WodSetup, stage: Stage, allowed: bool) -> tuple[StageOdds, Distribution]:
    days, botch, spend_at = Distribution.never(), None, {}
    if allowed:
        gathering = Gathering(setup, stage)
        days, botch = gathering.days(), odds(pool(setup, stage.dice, stage.difficulty)).botch
        spend_at = {
            points: tuple(row.nonzero()[0].tolist()) for points, row in enumerate(gathering.spend) if points
        }
    return StageOdds(
        attribute=stage.attribute,
        dice=stage.dice,
        sum=pool_sum(setup, stage.attribute),
        difficulty=stage.difficulty,
        successes=stage.successes,
        botch=botch,
        days=days.duration(),
        spend_willpower_at=spend_at,
    ), days


def _upgrade_odds(setup: WodSetup, upgrade: Upgrading, limits: list[Limit]) -> UpgradeOdds:
    asked = UpgradeOdds(
        allowed=not limits,
        limits=tuple(limits),
        goal=upgrade.goal,
        successes=upgrade.cost,
        held=upgrade.held,
        dice=upgrade.dice,
        sum=pool_sum(setup, "Perception"),
        difficulties=upgrade.difficulties,
    )
    if limits:
        return asked
    gamble = Gamble(setup, upgrade, max(upgrade.cost, *upgrade.chart.values()))

    def odds_of(made: int, need: int) -> dict[str, float]:
        return {"chance": gamble.chance(made, need), "destroyed": gamble.destroyed(made, need)}

    options = tuple(
        SingleUpgrade(upgrade=name, successes=cost, **odds_of(0, cost - upgrade.held))
        for name, cost in upgrade.chart.items()
        if not goal_limits(setup, (name,))
    )
    if not upgrade.goal:
        return asked.model_copy(update={"options": options})
    need = upgrade.cost - upgrade.held
    advice = tuple(
        BeforeARoll(
            difficulty=difficulty,
            successes=upgrade.cost - short,
            go_on=gamble.go_on(made, short),
            **odds_of(made, short),
        )
        for made, difficulty in enumerate(upgrade.difficulties)
        for short in range(need, 0, -1)
        if made or short == need or upgrade.difficulty(1) == difficulty
    )
    days = gamble.days(0, need).duration()
    return asked.model_copy(update={"options": options, "advice": advice, "days": days, **odds_of(0, need)})
