"""A World of Darkness project at the table: the referee, with advice and a forecast beside it."""

from collections import Counter

from craftwise.dice.distribution import total
from craftwise.play import Gauge, Play, Standing, Tally, Turn
from craftwise.report import counted, listed, percent
from craftwise.wod.edit import carry_over
from craftwise.wod.gamble import Gamble
from craftwise.wod.gathering import Gathering
from craftwise.wod.project import WodSetup
from craftwise.wod.referee import (
    BUY,
    ROLL,
    STOP,
    WILLPOWER,
    State,
    affordable,
    allowed_upgrade,
    legal_turns,
    referee,
    stages_left,
    start,
)
from craftwise.wod.stages import LABELS, UPGRADE_LABELS, stages, upgrades_in_words


def turns(setup: WodSetup, state: State) -> tuple[Turn, ...]:
    advised = ROLL
    if left := stages_left(setup, state):
        gathering = Gathering(setup, left[0])
        if gathering.spend[gathering.points_left(state.willpower_spent), state.successes]:
            advised = WILLPOWER
    elif state.stage == "upgrading" and (upgrade := allowed_upgrade(setup)):
        cost, choices = upgrade.after(state.upgrades).cost, affordable(setup, state, upgrade)
        if Gamble(setup, upgrade, cost).go_on(state.upgrade_rolls, cost - state.successes):
            advised = ROLL
        else:
            advised = f"{BUY} {choices[0]}" if choices and not upgrade.goal else STOP
    return tuple(sorted(legal_turns(setup, state).values(), key=lambda turn: turn.name != advised))


def _gauges(setup: WodSetup, state: State) -> tuple[Gauge, ...]:
    to_come = {stage.name: 0 for stage in stages_left(setup, state)} | {state.stage: state.successes}
    gauges = [
        Gauge(label=LABELS[stage.name], done=to_come.get(stage.name, stage.successes), total=stage.successes)
        for stage in stages(setup)
    ]
    if (upgrade := allowed_upgrade(setup)) and upgrade.goal:
        spent = upgrade.cost - upgrade.after(state.upgrades).cost
        held = upgrade.held if state.stage in LABELS else state.successes + spent
        gauges.append(Gauge(label="Upgrading", done=min(held, upgrade.cost), total=upgrade.cost))
    return tuple(gauges)


def standing(setup: WodSetup, state: State) -> Standing:
    """An upgrade that stops short still finishes the project; only the item's destruction fails it."""
    over = Standing(
        status="failed" if state.stage == "destroyed" else "finished",
        unit="day",
        elapsed=state.day,
        gauges=_gauges(setup, state),
        forecast=None,
        notes=(f"Upgrades: {upgrades_in_words(state.upgrades)}.",) if state.upgrades else (),
    )
    if state.stage in ("finished", "destroyed"):
        return over
    left = stages_left(setup, state)
    days = [Gathering(setup, stage).days(state.successes, state.willpower_spent) for stage in left[:1]]
    days += [Gathering(setup, stage).days() for stage in left[1:]]
    chance, notes = None, []
    if (upgrade := allowed_upgrade(setup)) and upgrade.goal:
        upgrade = upgrade.after(state.upgrades)
        gamble = Gamble(setup, upgrade, upgrade.cost)
        at = state.upgrade_rolls, upgrade.cost - (upgrade.held if left else state.successes)
        days.append(gamble.days(*at))
        chance = 1 - gamble.destroyed(*at)
        if gamble.go_on(*at):
            notes.append(
                f"{'Upgrading' if left else 'Going on'} reaches {upgrades_in_words(upgrade.goal)} with "
                f"chance {percent(gamble.chance(*at))}, and destroys the item with {percent(1 - chance)}."
            )
        else:
            notes.append(
                f"The goal is {'met' if gamble.chance(*at) else 'out of reach'}, so best play stops."
            )
    elif upgrade:
        chart = listed([f"{UPGRADE_LABELS[name]} for {cost}" for name, cost in upgrade.chart.items()], "or")
        notes.append(f"There is no goal, so no upgrade roll is advised. Successes buy {chart}.")
    elif setup.project.upgrade:
        notes.append("The upgrade is not allowed, so the project ends when the item is crafted.")
    if state.stage == "upgrading":
        notes.append(f"It holds {counted(state.successes, 'success', 'successes')} to spend.")
    going = {"status": "going", "forecast": total(days).duration(), "chance": chance}
    return over.model_copy(update=going | {"notes": (*over.notes, *notes)})


def _needs(setup: WodSetup) -> dict[str, int]:
    """An item that exists already is the one thing that can come out of a bag."""
    return {setup.project.item.name: 1} if setup.project.item_exists else {}


def _tally(setup: WodSetup, state: State) -> Tally:
    on_the_bench = state.stage == "upgrading" and not setup.project.item_exists
    crafted = Counter([setup.project.item.name] if on_the_bench else [])
    return Tally(crafted, Counter(_needs(setup) if state.stage == "destroyed" else {}))


PLAY = Play(
    state=State,
    start=start,
    turns=turns,
    referee=referee,
    standing=standing,
    elapsed=lambda _, state: state.day,
    edit=carry_over,
    goal=lambda setup: [setup.project.item.name],
    needs=_needs,
    tally=_tally,
)
