"""The rules of a World of Darkness project, applied one roll at a time."""

from typing import Literal

from craftwise.dice.pools import Roll
from craftwise.errors import Refused
from craftwise.model import Frozen
from craftwise.names import MAX_NAME
from craftwise.play import Event, Turn
from craftwise.report import counted
from craftwise.wod.limits import goal_limits, making_limits, upgrade_limits
from craftwise.wod.project import WodSetup
from craftwise.wod.stages import (
    LABELS,
    UPGRADE_LABELS,
    Stage,
    StageName,
    Upgrading,
    pool,
    pool_sum,
    stages,
    upgrades_in_words,
    upgrading,
)
from craftwise.wod.tables import UpgradeName

ROLL, WILLPOWER, STOP, BUY = "roll", "willpower", "stop", "buy"
Outcome = tuple["State", tuple[Event, ...]]


class State(Frozen):
    stage: Literal[StageName, "upgrading", "finished", "destroyed"]
    day: int = 0
    successes: int = 0
    """Gathered in this stage. From upgrading on, those that have not been spent."""
    willpower_spent: int = 0
    """In this stage."""
    upgrade_rolls: int = 0
    upgrades: tuple[UpgradeName, ...] = ()


def stages_left(setup: WodSetup, state: State) -> list[Stage]:
    """The stage in hand, and those after it."""
    sequence = stages(setup)
    order = [stage.name for stage in sequence]
    return sequence[order.index(state.stage) :] if state.stage in order else []


def allowed_upgrade(setup: WodSetup) -> Upgrading | None:
    upgrade = upgrading(setup)
    return upgrade if upgrade and not upgrade_limits(setup, stages(setup), upgrade) else None


def start(setup: WodSetup) -> State:
    sequence, upgrade = stages(setup), upgrading(setup)
    exists = setup.project.item_exists
    limits = (
        upgrade_limits(setup, sequence, upgrade) if upgrade and exists else making_limits(setup, sequence)
    )
    if limits:
        raise Refused(" ".join(limit.in_words() for limit in limits))
    return begin(setup, sequence, day=0)


def begin(setup: WodSetup, sequence: list[Stage], day: int) -> State:
    if sequence:
        return State(stage=sequence[0].name, day=day)
    upgrade = allowed_upgrade(setup)
    return (
        State(stage="upgrading", day=day, successes=upgrade.held)
        if upgrade
        else State(stage="finished", day=day)
    )


def legal_turns(setup: WodSetup, state: State) -> dict[str, Turn]:
    if left := stages_left(setup, state):
        stage = left[0]
        label = f"{LABELS[stage.name]}: {stage.attribute} + Crafts"
        return {
            name: Turn(
                name=name,
                label=label + more,
                pool=pool(setup, stage.dice, stage.difficulty, willpower=bool(more)),
                sum=pool_sum(setup, stage.attribute),
                difficulty=stage.difficulty,
            )
            for name, more in ((ROLL, ""), (WILLPOWER, ", spending a point of Willpower"))
        }
    if state.stage != "upgrading" or (upgrade := upgrading(setup)) is None:
        return {}
    spend = ", and spend the successes on the goal" if upgrade.after(state.upgrades).goal else ""
    turns = {STOP: Turn(name=STOP, label=f"Stop upgrading{spend}")}
    if difficulty := upgrade.difficulty(state.upgrade_rolls):
        label = "Upgrading, which risks the item: Perception + Crafts"
        dice, summed = pool(setup, upgrade.dice, difficulty), pool_sum(setup, "Perception")
        turns[ROLL] = Turn(name=ROLL, label=label, pool=dice, sum=summed, difficulty=difficulty)
    for name in affordable(setup, state, upgrade):
        label = f"Spend {_successes(upgrade.chart[name])} on {UPGRADE_LABELS[name]}"
        turns[f"{BUY} {name}"] = Turn(name=f"{BUY} {name}", label=label, in_the_story=True)
    return turns


def affordable(setup: WodSetup, state: State, upgrade: Upgrading) -> list[UpgradeName]:
    """The upgrades that the successes in hand would buy, the dearest first."""
    return [
        name
        for name in sorted(upgrade.chart, key=upgrade.chart.__getitem__, reverse=True)
        if upgrade.chart[name] <= state.successes and not goal_limits(setup, (*state.upgrades, name))
    ]


def referee(setup: WodSetup, state: State, turn: Turn, roll: Roll | None, intervals: int = 1) -> Outcome:
    if turn.name not in legal_turns(setup, state):
        raise Refused(f'"{turn.name}" is not a turn that this project can take now')
    if roll and (left := stages_left(setup, state)):
        return _gather(setup, state, left, roll, turn.name == WILLPOWER)
    upgrade = upgrading(setup)
    assert upgrade
    if roll:
        return _upgrade(setup, state, upgrade, roll)
    if turn.name == STOP:
        return _stop(setup, state, upgrade)
    (name,) = (each for each in upgrade.chart if turn.name == f"{BUY} {each}")
    gained = Event(text=f"{setup.project.item.name} gains {UPGRADE_LABELS[name]}.", tone="good")
    return _unless_spent(setup, _buy(state, upgrade, name), upgrade, gained)


def finished(setup: WodSetup) -> Event:
    """The item leaves the workbench."""
    name, text = setup.project.item.name, f"{setup.project.item.name} is finished."
    if setup.project.item_exists:
        return Event(text=text, tone="good", reworked=name)
    return Event(text=text, tone="good", made=((name, 1),))


def _successes(count: int) -> str:
    return counted(count, "success", "successes")


def _gather(setup: WodSetup, state: State, left: list[Stage], roll: Roll, willpower: bool) -> Outcome:
    stage, day = left[0], state.day + 1
    lost = state.successes if roll.botch and setup.house_rules.botch_resets else 0
    held = state.successes - lost + roll.successes
    if held < stage.successes:
        after = State(
            stage=stage.name, day=day, successes=held, willpower_spent=state.willpower_spent + willpower
        )
        cost = f"loses {_successes(lost)}, and starts again" if lost else "gains nothing today"
        botched = Event(text=f"A botch: {LABELS[stage.name].lower()} {cost}.", tone="bad")
        return after, (botched,) if roll.botch else ()
    name = setup.project.item.name
    done = {
        "blueprint": f"The blueprint for {name} is drawn.",
        "understanding": f"The artisan understands {name if setup.project.item_exists else 'the blueprint'}.",
        "crafting": f"{name} is crafted.",
    }
    made = ((f"{name[: MAX_NAME - 10]} Blueprint", 1),) if stage.name == "blueprint" else ()
    after, events = begin(setup, left[1:], day), [Event(text=done[stage.name], tone="good", made=made)]
    if after.stage == "finished":
        limits = upgrade_limits(setup, left, upgrade) if (upgrade := upgrading(setup)) else []
        events += [*(Event(text=limit.in_words(), tone="warn") for limit in limits), finished(setup)]
    return after, tuple(events)


def _upgrade(setup: WodSetup, state: State, upgrade: Upgrading, roll: Roll) -> Outcome:
    day, made, held = state.day + 1, state.upgrade_rolls + 1, state.successes + roll.successes
    if roll.botch:
        ruin = Event(text=f"A botch: {setup.project.item.name} is destroyed.", tone="bad")
        return State(stage="destroyed", day=day, upgrade_rolls=made), (ruin,)
    after = state.model_copy(update={"day": day, "successes": held, "upgrade_rolls": made})
    enough = Event(text="There are enough successes for the goal.", tone="good")
    met = state.successes < upgrade.after(state.upgrades).cost <= held
    return _unless_spent(setup, after, upgrade, *([enough] if met else []))


def _buy(state: State, upgrade: Upgrading, name: UpgradeName) -> State:
    spent = {"successes": state.successes - upgrade.chart[name], "upgrades": (*state.upgrades, name)}
    return state.model_copy(update=spent)


def _buy_the_goal(setup: WodSetup, state: State, upgrade: Upgrading) -> State:
    """As much of it as the successes allow, in its order."""
    for name in upgrade.after(state.upgrades).goal:
        if name in affordable(setup, state, upgrade):
            state = _buy(state, upgrade, name)
    return state


def _unless_spent(setup: WodSetup, state: State, upgrade: Upgrading, *events: Event) -> Outcome:
    """With no roll left, upgrading ends by itself, unless successes beyond the goal would buy something."""
    if upgrade.difficulty(state.upgrade_rolls) or affordable(
        setup, _buy_the_goal(setup, state, upgrade), upgrade
    ):
        return state, events
    state, ending = _stop(setup, state, upgrade)
    return state, events + ending


def _stop(setup: WodSetup, state: State, upgrade: Upgrading) -> Outcome:
    after, name = _buy_the_goal(setup, state, upgrade), setup.project.item.name
    tone: Literal["warn", "good"] = "warn" if upgrade.after(after.upgrades).goal else "good"
    events = []
    if bought := after.upgrades[len(state.upgrades) :]:
        events.append(Event(text=f"{name} gains {upgrades_in_words(bought)}.", tone=tone))
    elif not after.upgrades:
        events.append(Event(text=f"{name} stays as it was.", tone=tone))
    difficulty = upgrade.difficulty(state.upgrade_rolls)
    later = (
        f"Its next upgrade roll would be at difficulty {difficulty}" if difficulty else "It has no rolls left"
    )
    events += [Event(text=f"{later}, and it holds {_successes(after.successes)} unspent."), finished(setup)]
    return after.model_copy(update={"stage": "finished"}), tuple(events)
