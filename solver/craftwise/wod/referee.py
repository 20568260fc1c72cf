"""The rules of a World of Darkness project, applied one roll at a time."""

from typing import Literal

from craftwise.dice.pools import Roll
from craftwise.errors import Refused
from craftwise.game import Event, Turn
from craftwise.model import Frozen
from craftwise.report import counted
from craftwise.wod.limits import making_limits, upgrade_limits
from craftwise.wod.project import Work
from craftwise.wod.stages import (
    LABELS,
    Stage,
    StageName,
    Upgrading,
    pool,
    stages,
    upgrades_in_words,
    upgrading,
)
from craftwise.wod.tables import UpgradeName

ROLL, WILLPOWER, STOP = "roll", "willpower", "stop"
Outcome = tuple["State", tuple[Event, ...]]


class State(Frozen):
    stage: Literal[StageName, "upgrading", "finished", "destroyed"]
    day: int = 0
    successes: int = 0
    """Gathered in this stage. Once it is finished, those that no upgrade used."""
    willpower_spent: int = 0
    """In this stage."""
    upgrade_rolls: int = 0
    upgrades: tuple[UpgradeName, ...] = ()


def stages_left(work: Work, state: State) -> list[Stage]:
    """The stage in hand, and those after it."""
    steps = stages(work)
    order = [stage.name for stage in steps]
    return steps[order.index(state.stage) :] if state.stage in order else []


def allowed_upgrade(work: Work) -> Upgrading | None:
    upgrade = upgrading(work)
    return upgrade if upgrade and not upgrade_limits(work, stages(work), upgrade) else None


def start(work: Work) -> State:
    steps, upgrade = stages(work), upgrading(work)
    exists = work.project.item_exists
    if limits := upgrade_limits(work, steps, upgrade) if upgrade and exists else making_limits(work, steps):
        raise Refused(" ".join(limit.in_words() for limit in limits))
    return _begin(work, steps, day=0)


def _begin(work: Work, steps: list[Stage], day: int) -> State:
    if steps:
        return State(stage=steps[0].name, day=day)
    upgrade = allowed_upgrade(work)
    return (
        State(stage="upgrading", day=day, successes=upgrade.held)
        if upgrade
        else State(stage="finished", day=day)
    )


def legal_turns(work: Work, state: State) -> dict[str, Turn]:
    if left := stages_left(work, state):
        stage = left[0]
        label = f"{LABELS[stage.name]}: {stage.attribute} + Crafts"
        return {
            name: Turn(
                name=name,
                label=label + more,
                pool=pool(work, stage.dice, stage.difficulty, willpower=bool(more)),
            )
            for name, more in ((ROLL, ""), (WILLPOWER, ", spending a point of Willpower"))
        }
    if state.stage != "upgrading" or (upgrade := upgrading(work)) is None:
        return {}
    turns = {STOP: Turn(name=STOP, label="Stop upgrading, and spend the successes")}
    if difficulty := upgrade.difficulty(state.upgrade_rolls):
        label = "Upgrading: Perception + Crafts; a botch destroys the item"
        turns[ROLL] = Turn(name=ROLL, label=label, pool=pool(work, upgrade.dice, difficulty))
    return turns


def referee(work: Work, state: State, turn: Turn, roll: Roll | None, intervals: int = 1) -> Outcome:
    if legal_turns(work, state).get(turn.name) != turn:
        raise Refused(f'"{turn.name}" is not a turn that this project can take now')
    if (roll is None) != (turn.pool is None):
        raise Refused(f'"{turn.name}" takes {"a" if turn.pool else "no"} roll')
    if roll and intervals != 1:
        raise Refused("each roll counts for one day")
    if roll and (left := stages_left(work, state)):
        return _gather(work, state, left, roll, turn.name == WILLPOWER)
    upgrade = upgrading(work)
    assert upgrade
    return _upgrade(work, state, upgrade, roll) if roll else _stop(work, state, upgrade)


def _successes(count: int) -> str:
    return counted(count, "success", "successes")


def _gather(work: Work, state: State, left: list[Stage], roll: Roll, willpower: bool) -> Outcome:
    stage, day = left[0], state.day + 1
    lost = state.successes if roll.botch and work.house_rules.botch_resets else 0
    held = state.successes - lost + roll.successes
    if held < stage.successes:
        after = State(
            stage=stage.name, day=day, successes=held, willpower_spent=state.willpower_spent + willpower
        )
        cost = f"loses {_successes(lost)}, and starts again" if lost else "gains nothing today"
        return after, (Event(text=f"A botch: {LABELS[stage.name].lower()} {cost}.", tone="bad"),) * roll.botch
    name = work.project.item.name
    done = {
        "blueprint": f"The blueprint for {name} is drawn, and is now an item to keep or trade.",
        "understanding": f"The artisan understands {name if work.project.item_exists else 'the blueprint'}.",
        "crafting": f"{name} is crafted.",
    }
    after, events = _begin(work, left[1:], day), [Event(text=done[stage.name], tone="good")]
    if after.stage == "finished" and (upgrade := upgrading(work)):
        events += [Event(text=limit.in_words(), tone="warn") for limit in upgrade_limits(work, left, upgrade)]
    return after, tuple(events)


def _upgrade(work: Work, state: State, upgrade: Upgrading, roll: Roll) -> Outcome:
    day, made, held = state.day + 1, state.upgrade_rolls + 1, state.successes + roll.successes
    if roll.botch:
        ruin = Event(text=f"A botch: {work.project.item.name} is destroyed.", tone="bad")
        return State(stage="destroyed", day=day, upgrade_rolls=made), (ruin,)
    after = State(stage="upgrading", day=day, successes=held, upgrade_rolls=made)
    if upgrade.difficulty(made) is None:
        return _stop(work, after, upgrade)
    met = state.successes < upgrade.cost <= held
    return after, (Event(text="There are enough successes for the goal.", tone="good"),) * met


def _stop(work: Work, state: State, upgrade: Upgrading) -> Outcome:
    """The successes buy what they can of the goal, in its order."""
    held, bought = state.successes, []
    for wanted in upgrade.goal:
        if upgrade.chart[wanted] <= held:
            held -= upgrade.chart[wanted]
            bought.append(wanted)
    name = work.project.item.name
    gained = f"{name} gains {upgrades_in_words(bought)}." if bought else f"{name} stays as it was."
    difficulty = upgrade.difficulty(state.upgrade_rolls)
    later = (
        f"Its next upgrade roll would be at difficulty {difficulty}" if difficulty else "It has no rolls left"
    )
    events = (
        Event(text=gained, tone="good" if len(bought) == len(upgrade.goal) else "warn"),
        Event(text=f"{later}, and it holds {_successes(held)} unspent."),
    )
    return state.model_copy(
        update={"stage": "finished", "successes": held, "upgrades": tuple(bought)}
    ), events
