"""An Overseer project at the table: the plan's steps, the advised turn, and the forecast from here."""

from collections import Counter
from collections.abc import Mapping
from functools import reduce

from craftwise.dice.attempts import either
from craftwise.dice.distribution import Distribution
from craftwise.overseer import edit
from craftwise.overseer.designs import Design, OverseerSetup, Workshop
from craftwise.overseer.making import making
from craftwise.overseer.needs import Wanted, most_needed
from craftwise.overseer.project import Project
from craftwise.overseer.reading import Place, study
from craftwise.overseer.referee import State, Work, allowed, referee
from craftwise.overseer.steps import HOURS_IN_A_DAY, Errand
from craftwise.overseer.times import Time, mean_hours, repair_hours, time_of
from craftwise.play import Gauge, Play, Standing, Turn
from craftwise.report import counted


def start(setup: OverseerSetup) -> State:
    """The state keeps the plan's steps, so that no later turn needs the solver."""
    return State(steps=tuple(edit.planned_steps(setup)))


def turns(setup: OverseerSetup, state: State) -> tuple[Turn, ...]:
    shop = setup.prepared(Workshop)
    found = allowed(shop, state)
    if [turn.name for turn in found] == ["study", "rest"]:
        design = shop[state.steps[state.at].name]
        if study(design.reader, design.reading_dc).should_rest(_place(design, state.work)):
            return found[::-1]
    return found


def _place(design: Design, work: Work) -> Place:
    return Place(design.reading_dc - work.successes, work.rolls, work.penalty)


def _unit(state: State) -> tuple[str, int]:
    """The unit of time and its hours."""
    return ("day", HOURS_IN_A_DAY) if any(step.action == "make" for step in state.steps) else ("hour", 1)


def elapsed(setup: OverseerSetup, state: State) -> float:
    return state.hours / _unit(state)[1]


def standing(setup: OverseerSetup, state: State) -> Standing:
    shop, (unit, hours) = setup.prepared(Workshop), _unit(state)
    going = state.at < len(state.steps)
    gauges = [Gauge(label="Steps", done=state.at, total=len(state.steps))]
    notes = [f"Spent{' so far' if going else ''}: {state.spent.in_words()}."]
    time = _to_go(shop, state) if going else None
    if going:
        gauges += _gauges(shop, state)
        if state.work.penalty:
            notes.append(f"Reading penalty: {counted(state.work.penalty, 'die', 'dice')}.")
        if time is None:
            days = counted(round(mean_hours(shop, _steps_left(state, 0)) / HOURS_IN_A_DAY), "day")
            notes.append(f"Retries make the end too uncertain to forecast; it is roughly {days} away.")
    return Standing(
        status="going" if going else "finished",
        unit=unit,
        elapsed=elapsed(setup, state),
        gauges=tuple(gauges),
        forecast=time.duration(1 / hours) if time else None,
        notes=tuple(notes),
        units_a_day=HOURS_IN_A_DAY // hours,
    )


def _gauges(shop: Workshop, state: State) -> list[Gauge]:
    step, work = state.steps[state.at], state.work
    if step.action not in ("read", "make", "repair"):
        return []
    design = shop[step.name]
    if step.action == "read":
        return [Gauge(label=f"Reading {step.name}", done=work.successes, total=design.reading_dc)]
    if step.action == "repair":
        total = design.repair_successes(step.items[step.name])
        return [Gauge(label=f"Repairing {step.name}", done=work.successes, total=total)]
    times_made = Gauge(label=f"{step.what}: times made", done=state.made, total=step.times)
    gauges = [times_made] if step.times > 1 else []
    gauges.append(Gauge(label=f"Making {step.what}", done=work.successes, total=max(1, design.making_dc)))
    if shop.rules.ones_spoil_making:
        gauges.append(Gauge(label="1s toward spoiling it", done=work.ones, total=design.making_dc + 1))
    if design.most_rolls:
        gauges.append(Gauge(label="Rolls used", done=work.rolls, total=design.most_rolls))
    return gauges


def _steps_left(state: State, under_way: int) -> list[Errand]:
    step, *later = state.steps[state.at :]
    times = step.times - state.made - under_way
    return [step.model_copy(update={"times": times}), *later] if times else later


def _to_go(shop: Workshop, state: State) -> Time | None:
    step, work = state.steps[state.at], state.work
    if work.phase not in ("rolling", "resolve"):
        return time_of(shop, _steps_left(state, 0))
    design = shop[step.name]
    if step.action == "read":
        current = Time(hours=_reading_left(design, work))
    elif step.action == "repair":
        current = Time(hours=repair_hours(design, step.items[step.name], work.successes))
    elif afresh := time_of(shop, [step.model_copy(update={"times": 1})]):
        current = Time(
            making(design, shop.rules, work.successes, work.ones, work.rolls).days_then(afresh.days)
        )
    else:
        return None
    later = time_of(shop, _steps_left(state, 1))
    return current + later if later else None


def _reading_left(design: Design, work: Work) -> Distribution:
    table, place = study(design.reader, design.reading_dc), _place(design, work)
    if work.phase != "resolve":
        return table.times([place])[0]
    outcomes = table.after_resolve(place)
    times = table.times(list(outcomes))
    weighted = zip(times, outcomes.values(), strict=True)
    return reduce(either, (Distribution(time.chances * chance, time.first) for time, chance in weighted))


def _needs(setup: OverseerSetup) -> Counter[str]:
    shop, parts = setup.prepared(Workshop), Counter[str]()
    for name, copies in most_needed(shop, Wanted(shop.want)).items():
        if not shop[name].why_not:
            parts.update({part: each * copies for part, each in shop.parts[name].items()})
    return parts


def _owning(project: Project, counts: Mapping[str, int]) -> Project:
    items = {
        name: item.model_copy(update={"owned": counts[name]}) if counts.get(name, 0) > item.owned else item
        for name, item in project.items.items()
    }
    return project.model_copy(update={"items": items})


PLAY = Play(
    state=State,
    start=start,
    turns=turns,
    referee=referee,
    standing=standing,
    elapsed=elapsed,
    edit=edit.carry_over,
    goal=lambda setup: [*setup.project.want, *setup.project.repair],
    needs=_needs,
    owning=_owning,
    tally=edit.tally,
)
