"""Adds to a plan what the dice can do for it."""

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.answer import Plan

MOST_CRAFTS = 12
"""What rolling first saves is not worked out for a longer sure plan."""


def with_chances(bench: Bench, plan: Plan, *, incense: bool = False, full_moon: bool = False) -> Plan:
    """For a sure plan, what rolling first saves; with none, the chance of the best way of play."""
    crafts = sum(step.times for step in plan.steps or () if step.craft)
    if plan.works:
        plan = plan.model_copy(
            update={"chance": 1.0, "chance_error": 0.0, "expected_cost": None if crafts else plan.cost}
        )
    if plan.works is None or (plan.works and not 0 < crafts <= MOST_CRAFTS):
        return plan
    if not bench.formulas:
        return plan.model_copy(update={"chance": 0.0, "chance_error": 0.0})

    from craftwise.alchemy.luck import outlook

    add = outlook.with_savings if plan.works else outlook.with_gamble
    return add(bench, plan, incense=incense, full_moon=full_moon)
