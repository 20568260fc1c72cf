"""Adds to a plan what the dice can do for it."""

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.luck.answer import MOST_CRAFTS, Luck
from craftwise.alchemy.luck.feeding import crafts_for
from craftwise.alchemy.luck.work import given_up_at
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.scope import Prospects
from craftwise.optimise.deadline import Deadline


def with_chances(
    bench: Bench,
    plan: Plan,
    *,
    incense: bool = False,
    full_moon: bool = False,
    deadline: Deadline | None = None,
) -> Plan:
    """For a sure plan, what rolling first saves; with none, the chance of the best way of play."""
    crafts = sum(step.times for step in plan.steps or () if step.craft)
    if plan.works:
        plan = plan.model_copy(
            update={"chance": 1.0, "chance_error": 0.0, "expected_cost": None if crafts else plan.cost}
        )
    if plan.works is None or (plan.works and not 0 < crafts <= MOST_CRAFTS):
        return plan
    too_many = not plan.works and sum(crafts_for(bench, plan.goals).values()) > MOST_CRAFTS
    if not bench.formulas or (too_many and not Prospects(bench).scope(plan.goals).formulas):
        return plan.model_copy(update={"chance": 0.0, "chance_error": 0.0})

    luck = Luck(incense=incense, full_moon=full_moon, cut_short=not too_many)
    plan, deadline = plan.model_copy(update={"luck": luck}), deadline or Deadline()
    if not (too_many or deadline.passed):
        from craftwise.alchemy.luck import outlook

        with given_up_at(deadline):
            for fuller in (outlook.savings if plan.works else outlook.gamble)(
                bench.borrowing_only(plan.loans), plan
            ):
                plan = fuller
    return plan
