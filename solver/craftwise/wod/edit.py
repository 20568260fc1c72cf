"""Carrying a World of Darkness project's progress over to an edited file."""

from craftwise.errors import Refused
from craftwise.wod.limits import Limit, making_limits, upgrade_limits
from craftwise.wod.project import Item, Upgrade, WodSetup
from craftwise.wod.referee import Outcome, State, begin, finished, stages_left
from craftwise.wod.stages import stages, upgrading


def _within(limits: list[Limit]) -> None:
    if limits:
        about_the_goal = all(limit.name.startswith("least_") for limit in limits)
        path = ("upgrade", "goal") if about_the_goal else ("artisan",)
        raise Refused(" ".join(limit.in_words() for limit in limits), *path)


def carry_over(old: WodSetup, new: WodSetup, state: State) -> Outcome:
    before, after = old.project, new.project
    for key in Item.model_fields:
        if key != "name" and getattr(before.item, key) != getattr(after.item, key):
            raise Refused(
                f"{before.item.name} has been rolled for, so its {key.replace('_', ' ')} stays", "item", key
            )
    was, now = before.upgrade or Upgrade(), after.upgrade or Upgrade()
    for key in ("made_by", "next_difficulty", "successes"):
        if getattr(was, key) != getattr(now, key):
            raise Refused(
                f"{before.item.name} has been rolled for, so its past stays as it was", "upgrade", key
            )
    sequence, upgrade = stages(new), upgrading(new)
    if upgrade and (after.item_exists or state.stage == "upgrading"):
        _within(upgrade_limits(new, sequence, upgrade))
    elif state.stage != "upgrading":
        _within(making_limits(new, sequence))
    elif state.upgrade_rolls or after.item_exists:
        raise Refused("upgrading has begun: to end it, take the turn that stops", "upgrade")
    else:
        return state.model_copy(update={"stage": "finished"}), (finished(new),)
    if state.stage == "upgrading" or stages_left(new, state):
        return state, ()
    # A blueprint that was found, or given up, starts the first stage afresh.
    return begin(new, sequence, state.day), ()
