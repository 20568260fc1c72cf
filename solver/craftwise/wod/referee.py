"""The rules of a World of Darkness project, applied one roll at a time."""

from typing import Literal

from craftwise.dice.pools import Roll
from craftwise.errors import Refused
from craftwise.game import Event, Turn
from craftwise.model import Frozen
from craftwise.names import MAX_NAME
from craftwise.report import counted
from craftwise.wod.limits import goal_limits, making_limits, upgrade_limits
from craftwise.wod.project import Work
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


def stages_left(work: Work, state: State) -> list[Stage]:
    """The stage in hand, and those after it."""
    sequence = stages(work)
    order = [stage.name for stage in sequence]
    return sequence[order.index(state.stage) :] if state.stage in order else []


def allowed_upgrade(work: Work) -> Upgrading | None:
    upgrade = upgrading(work)
    return upgrade if upgrade and not upgrade_limits(work, stages(work), upgrade) else None


def start(work: Work) -> State:
    sequence, upgrade = stages(work), upgrading(work)
    exists = work.project.item_exists
    if (
        limits := upgrade_limits(work, sequence, upgrade)
        if upgrade and exists
        else making_limits(work, sequence)
    ):
        raise Refused(" ".join(limit.in_words() for limit in limits))
    return begin(work, sequence, day=0)


def begin(work: Work, sequence: list[Stage], day: int) -> State:
    if sequence:
        return State(stage=sequence[0].name, day=day)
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
                sum=pool_sum(work, stage.attribute),
                difficulty=stage.difficulty,
            )
            for name, more in ((ROLL, ""), (WILLPOWER, ", spending a point of Willpower"))
        }
    if state.stage != "upgrading" or (upgrade := upgrading(work)) is None:
        return {}
    spend = ", and spend the successes on the goal" if upgrade.after(state.upgrades).goal else ""
    turns = {STOP: Turn(name=STOP, label=f"Stop upgrading{spend}")}
    if difficulty := upgrade.difficulty(state.upgrade_rolls):
        label = "Upgrading: Perception + Crafts; a botch destroys the item"
        dice, summed = pool(work, upgrade.dice, difficulty), pool_sum(work, "Perception")
        turns[ROLL] = Turn(name=ROLL, label=label, pool=dice, sum=summed, difficulty=difficulty)
    for name in affordable(work, state, upgrade):
        label = f"Spend {_successes(upgrade.chart[name])} on {UPGRADE_LABELS[name]}"
        turns[f"{BUY} {name}"] = Turn(name=f"{BUY} {name}", label=label, in_the_story=True)
    return turns


def affordable(work: Work, state: State, upgrade: Upgrading) -> list[UpgradeName]:
    """The upgrades that the successes in hand would buy, the dearest first."""
    return [
        name
        for name in sorted(upgrade.chart, key=upgrade.chart.__getitem__, reverse=True)
        if upgrade.chart[name] <= state.successes and not goal_limits(work, (*state.upgrades, name))
    ]


def referee(work: Work, state: State, turn: Turn, roll: Roll | None, intervals: int = 1) -> Outcome:
    if turn.name not in legal_turns(work, state):
        raise Refused(f'"{turn.name}" is not a turn that this project can take now')
    if (roll is None) != (turn.pool is None):
        raise Refused(f'"{turn.name}" takes {"a" if turn.pool else "no"} roll')
    if roll and intervals != 1:
        raise Refused("each roll counts for one day")
    if roll and (left := stages_left(work, state)):
        return _gather(work, state, left, roll, turn.name == WILLPOWER)
    upgrade = upgrading(work)
    assert upgrade
    if roll:
        return _upgrade(work, state, upgrade, roll)
    if turn.name == STOP:
        return _stop(work, state, upgrade)
    (name,) = (each for each in upgrade.chart if turn.name == f"{BUY} {each}")
    gained = Event(text=f"{work.project.item.name} gains {UPGRADE_LABELS[name]}.", tone="good")
    return _unless_spent(work, _buy(state, upgrade, name), upgrade, gained)


def finished(work: Work) -> Event:
    """The item leaves the workbench."""
    name, text = work.project.item.name, f"{work.project.item.name} is finished."
    if work.project.item_exists:
        return Event(text=text, tone="good", reworked=name)
    return Event(text=text, tone="good", made=((name, 1),))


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
        botched = Event(text=f"A botch: {LABELS[stage.name].lower()} {cost}.", tone="bad")
        return after, (botched,) if roll.botch else ()
    name = work.project.item.name
    done = {
        "blueprint": f"The blueprint for {name} is drawn.",
        "understanding": f"The artisan understands {name if work.project.item_exists else 'the blueprint'}.",
        "crafting": f"{name} is crafted.",
    }
    made = ((f"{name[: MAX_NAME - 10]} Blueprint", 1),) if stage.name == "blueprint" else ()
    after, events = begin(work, left[1:], day), [Event(text=done[stage.name], tone="good", made=made)]
    if after.stage == "finished":
        limits = upgrade_limits(work, left, upgrade) if (upgrade := upgrading(work)) else []
        events += [*(Event(text=limit.in_words(), tone="warn") for limit in limits), finished(work)]
    return after, tuple(events)


def _upgrade(work: Work, state: State, upgrade: Upgrading, roll: Roll) -> Outcome:
    day, made, held = state.day + 1, state.upgrade_rolls + 1, state.successes + roll.successes
    if roll.botch:
        ruin = Event(text=f"A botch: {work.project.item.name} is destroyed.", tone="bad")
        return State(stage="destroyed", day=day, upgrade_rolls=made), (ruin,)
    after = state.model_copy(update={"day": day, "successes": held, "upgrade_rolls": made})
    enough = Event(text="There are enough successes for the goal.", tone="good")
    met = state.successes < upgrade.after(state.upgrades).cost <= held
    return _unless_spent(work, after, upgrade, *([enough] if met else []))


def _buy(state: State, upgrade: Upgrading, name: UpgradeName) -> State:
    spent = {"successes": state.successes - upgrade.chart[name], "upgrades": (*state.upgrades, name)}
    return state.model_copy(update=spent)


def _buy_the_goal(work: Work, state: State, upgrade: Upgrading) -> State:
    """As much of it as the successes allow, in its order."""
    for name in upgrade.after(state.upgrades).goal:
        if name in affordable(work, state, upgrade):
            state = _buy(state, upgrade, name)
    return state


def _unless_spent(work: Work, state: State, upgrade: Upgrading, *events: Event) -> Outcome:
    """With no roll left, upgrading ends by itself, unless successes beyond the goal would buy something."""
    if upgrade.difficulty(state.upgrade_rolls) or affordable(
        work, _buy_the_goal(work, state, upgrade), upgrade
    ):
        return state, events
    state, ending = _stop(work, state, upgrade)
    return state, events + ending


def _stop(work: Work, state: State, upgrade: Upgrading) -> Outcome:
    after, name = _buy_the_goal(work, state, upgrade), work.project.item.name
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
    events += [Event(text=f"{later}, and it holds {_successes(after.successes)} unspent."), finished(work)]
    return after.model_copy(update={"stage": "finished"}), tuple(events)
