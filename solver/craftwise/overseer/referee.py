"""Overseer's referee: what each purchase, roll and rest does to a project under way."""

from collections import Counter
from typing import Literal

from pydantic import Field

from craftwise.dice.pools import Pool, Roll
from craftwise.errors import Refused
from craftwise.model import Frozen
from craftwise.overseer.designs import Design, OverseerSetup, Sum, Workshop
from craftwise.overseer.prices import Price
from craftwise.overseer.steps import HOURS_IN_A_DAY, Errand, Holdings, carry_out, price_of
from craftwise.play import Event, Turn
from craftwise.report import counted

FURNACE_DIE = Pool(game="wod", dice=1, difficulty=2)
"""One plain d10, which fails only on a 1."""


class Work(Frozen):
    """How far the current step has come. A new step, or a new attempt at making, starts afresh."""

    phase: Literal["start", "rolling", "resolve", "furnace", "replace"] = "start"
    successes: int = 0
    ones: int = 0
    rolls: int = 0
    """In reading, the hours studied since the last rest."""
    penalty: int = 0


class State(Frozen):
    steps: tuple[Errand, ...]
    at: int = 0
    made: int = 0
    """How many of the current step's `times` are done."""
    work: Work = Work()
    held: Holdings = Holdings()
    hours: int = 0
    spent: Price = Price()
    as_parts: dict[str, int] = Field(default_factory=dict)
    """Of the copies obtained before the last edit, those that were not wanted for themselves."""

    def done(self) -> list[Errand]:
        """The steps so far, with as much of the current one as has succeeded."""
        current = [step.model_copy(update={"times": self.made}) for step in self.steps[self.at : self.at + 1]]
        return [*self.steps[: self.at], *(current if self.made else ())]

    def obtained(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for step in self.done():
            if step.action in ("buy", "make"):
                counts.update({name: count * step.times for name, count in step.items.items()})
        return counts

    def delivered(self, shop: Workshop) -> Counter[str]:
        """The wanted copies so far. They come first, as a plan gets all of a part before it uses any."""
        return (self.obtained() - Counter(self.as_parts)) & Counter(shop.want)


Outcome = tuple[State, tuple[Event, ...]]


def allowed(shop: Workshop, state: State) -> tuple[Turn, ...]:
    """The turns that the rules allow now."""
    if state.at == len(state.steps):
        return ()
    step, work = state.steps[state.at], state.work
    rest = Turn(name="rest", label=f"Rest for {counted(shop.tables.rest_hours, 'hour')}")
    if step.action == "rest":
        return (rest,)
    design, price = shop[step.name], price_of(shop, step).in_words()
    if step.action == "buy":
        return (Turn(name="buy", label=f"Buy {step.what} for {price}"),)
    if step.action == "blueprint":
        return (Turn(name="buy", label=f"Buy the blueprint of {step.name} for {price}"),)
    if work.phase == "resolve":
        label = f"Roll Resolve at DC {design.reader.resolve_dc + work.rolls}"
        return (_roll("resolve", label, design.reader.resolve, shop.resolve_sum()),)
    if step.action == "read":
        label = f"Study the blueprint of {step.name} for an hour"
        study = _roll(
            "study", label, design.reader.under(work.penalty), shop.reading_sum(design, work.penalty)
        )
        return (study, rest) if work.rolls else (study,)
    if work.phase == "start":
        return (Turn(name="buy", label=f"Buy the materials {_purpose(step)} for {price}"),)
    summed = shop.making_sum(design)
    if step.action == "repair":
        return (_roll("repair", f"Repair {step.name} for an hour", design.pool, summed),)
    if work.phase == "furnace":
        return (Turn(name="furnace", label="Roll the furnace check: a 1 explodes", pool=FURNACE_DIE),)
    if work.phase == "replace":
        tools = shop[state.held.tools(shop, design) or ""]
        return (Turn(name="buy", label=f"Buy new {tools.name} for {tools.price.in_words()}"),)
    undecided = design.making_dc - work.successes if shop.rules.ones_spoil_making else 0
    if not design.refined:
        return (_roll("make", f"Work on {step.what} for a day", design.pool, summed, undecided),)
    return (
        _roll("refine", f"Refine {step.name}, day {work.rolls + 1}", design.pool, summed, undecided),
        Turn(name="leave", label="Leave the furnace, which fails the refining"),
    )


def _roll(name: str, label: str, pool: Pool, summed: Sum, ones_count_below: int = 0) -> Turn:
    bonus = "" if pool.chance_die else summed.additional
    return Turn(
        name=name, label=label, pool=pool, sum=summed.dice, bonus=bonus, ones_count_below=ones_count_below
    )


def _purpose(step: Errand) -> str:
    return f"to repair {step.name}" if step.action == "repair" else f"of {step.what}"


def referee(setup: OverseerSetup, state: State, turn: Turn, roll: Roll | None, intervals: int = 1) -> Outcome:
    shop = setup.prepared(Workshop)
    if turn.name not in (each.name for each in allowed(shop, state)):
        raise Refused(f'"{turn.name}" cannot be done now')
    step = state.steps[state.at]
    if turn.name == "rest":
        return _rest(shop, state, step)
    if turn.name == "buy":
        return _buy(shop, state, step)
    if roll is None:
        return _failed(shop, state, "the furnace was left", by_ones=False)
    rolled = {"study": _study, "resolve": _resolve, "repair": _repair, "furnace": _furnace_check}
    return rolled.get(turn.name, _make)(shop, state, shop[step.name], roll)


def _after(state: State, hours: int = 0, **work: object) -> State:
    return state.model_copy(update={"hours": state.hours + hours, "work": state.work.model_copy(update=work)})


def _afresh(state: State, **work: object) -> State:
    return _after(state.model_copy(update={"work": Work()}), 0, **work)


def _done(shop: Workshop, state: State, event: Event) -> Outcome:
    """The current step has succeeded once."""
    step = state.steps[state.at]
    held = carry_out(shop, state.held, step.model_copy(update={"times": 1}))
    finished, made = divmod(state.made + 1, step.times)
    after = _afresh(state).model_copy(update={"held": held, "at": state.at + finished, "made": made})
    goods = after.delivered(shop) - state.delivered(shop)
    return after, (event.model_copy(update={"made": tuple(goods.items())}), *ending(shop, after))


def ending(shop: Workshop, state: State) -> tuple[Event, ...]:
    """Items that an edit left without a use go into the bag too."""
    if state.at < len(state.steps):
        return ()
    obtained, delivered = state.obtained(), state.delivered(shop)
    unused = {name: state.held.count(shop, name) for name in obtained if name in shop.project.items}
    spare = (Counter(unused) - delivered) & (obtained - delivered)
    text = f"The project is finished, for {state.spent.in_words()} in all."
    return (Event(text=text, tone="good", made=tuple(spare.items())),)


def _rest(shop: Workshop, state: State, step: Errand) -> Outcome:
    state = _after(state, shop.tables.rest_hours, rolls=0, penalty=0)
    rested = Event(text="Rested: any penalty is gone, and the Resolve DC starts again.")
    return _done(shop, state, rested) if step.action == "rest" else (state, (rested,))


def _buy(shop: Workshop, state: State, step: Errand) -> Outcome:
    if state.work.phase == "replace":
        tools = shop[state.held.tools(shop, shop[step.name]) or ""]
        state = _afresh(state.model_copy(update={"spent": state.spent + tools.price}))
        return state, (Event(text=f"Bought new {tools.name}."),)
    state = state.model_copy(update={"spent": state.spent + price_of(shop, step)})
    if step.action in ("make", "repair"):
        return _after(state, phase="rolling"), (Event(text=f"Bought the materials {_purpose(step)}."),)
    what = step.what if step.action == "buy" else f"the blueprint of {step.name}"
    return _done(shop, state, Event(text=f"Bought {what}."))


def _study(shop: Workshop, state: State, design: Design, roll: Roll) -> Outcome:
    state = _after(state, 1, phase="resolve", successes=state.work.successes + roll.successes)
    if state.work.successes < design.reading_dc:
        return state, ()
    return _done(shop, state, Event(text=f"The blueprint of {design.name} is read.", tone="good"))


def _resolve(shop: Workshop, state: State, design: Design, roll: Roll) -> Outcome:
    work = state.work
    missed = max(0, design.reader.resolve_dc + work.rolls - roll.successes)
    state = _after(state, phase="rolling", rolls=work.rolls + 1, penalty=work.penalty + missed)
    tired = Event(text=f"Missed by {missed}: the penalty is now {state.work.penalty}.")
    return state, (tired,) if missed else ()


def _repair(shop: Workshop, state: State, design: Design, roll: Roll) -> Outcome:
    lost, each = state.steps[state.at].items[design.name], design.repair_successes(1)
    before = state.work.successes // each
    state = _after(state, 1, successes=state.work.successes + roll.successes)
    restored = state.work.successes // each
    if restored >= lost:
        return _done(shop, state, Event(text=f"{design.name} is repaired.", tone="good"))
    return state, (Event(text=f"{restored} of {lost} Structure restored."),) if restored > before else ()


def _make(shop: Workshop, state: State, design: Design, roll: Roll) -> Outcome:
    was = state.work
    successes, ones, rolls = was.successes + roll.successes, was.ones + roll.ones, was.rolls + 1
    state = _after(state, HOURS_IN_A_DAY, successes=successes, ones=ones, rolls=rolls)
    reached = successes >= design.making_dc
    spoiled = shop.rules.ones_spoil_making and ones > design.making_dc
    if not (reached or spoiled or rolls == design.most_rolls):
        return state, ()
    if design.refining_days:
        state = _after(state, (design.refining_days - rolls) * HOURS_IN_A_DAY)
    if reached:
        return _done(shop, state, Event(text=f"Made {state.steps[state.at].what}.", tone="good"))
    if spoiled:
        return _failed(
            shop, state, f"{ones} dice showed a 1, past the DC of {design.making_dc}", by_ones=True
        )
    return _failed(shop, state, f"time ran out at {successes} of {design.making_dc} successes", by_ones=False)


def _failed(shop: Workshop, state: State, cause: str, *, by_ones: bool) -> Outcome:
    step = state.steps[state.at]
    checked = shop[step.name].refined and (by_ones or shop.rules.furnace_check_on_any_failure)
    event = Event(text=f"{step.what} failed: {cause}. The materials are lost.", tone="bad")
    return _afresh(state, phase="furnace" if checked else "start"), (event,)


def _furnace_check(shop: Workshop, state: State, design: Design, roll: Roll) -> Outcome:
    if roll.successes:
        return _afresh(state), (Event(text="The furnace holds."),)
    furnace = state.held.furnace(shop, design)
    blast = f"{furnace.damage} lethal damage within {furnace.radius} m, with a Reflex save"
    lost = f"The {furnace.tools} are lost." if furnace.tools else "New tools of this Rank are free."
    event = Event(text=f"The furnace explodes: {blast}. {lost}", tone="bad")
    return _afresh(state, phase="replace" if furnace.tools else "start"), (event,)
