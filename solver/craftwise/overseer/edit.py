"""Carrying an Overseer project over to an edited file: the step in hand goes on; the rest is replanned."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from craftwise.errors import Refused, about
from craftwise.overseer.designs import OverseerSetup, Workshop
from craftwise.overseer.making import why_not_made
from craftwise.overseer.needs import Wanted, most_needed
from craftwise.overseer.plan import plan
from craftwise.overseer.project import Blueprint, Budget, Tools, ToolSet
from craftwise.overseer.referee import Outcome, State, Work, ending
from craftwise.overseer.report import refusal
from craftwise.overseer.steps import HOURS_IN_A_DAY, Errand, Holdings, carry_out
from craftwise.play import Event, Tally

_ROLLED = ("read", "make", "repair")


def planned_steps(setup: OverseerSetup, spent: str = "") -> list[Errand]:
    """`spent` explains a budget that is only what is left of the file's."""
    best = plan(setup)
    if not best.works:
        raise Refused(*((spent + refusal(best), "budget") if best.shortfalls else (refusal(best), "want")))
    return [Errand(action=step.action, items=step.items, times=step.times) for step in best.steps]


def tally(setup: OverseerSetup, state: State) -> Tally:
    shop, used_up = setup.prepared(Workshop), Counter[str]()
    for step in state.done():
        for name, count in step.items.items() if step.action == "make" else ():
            used_up.update({part: n * count * step.times for part, n in shop.parts.get(name, {}).items()})
    spare = state.obtained() - state.delivered(shop)
    return Tally(Counter({name: spare[name] for name in spare if name in shop.project.items}), used_up)


def carry_over(before: OverseerSetup, after: OverseerSetup, state: State) -> Outcome:
    old, new = before.prepared(Workshop), after.prepared(Workshop)
    done, delivered = state.done(), state.delivered(old)
    in_hand = [] if state.work.phase == "start" else [state.steps[state.at].model_copy(update={"times": 1})]
    _refuse_other_items(old, new, [*done, *in_hand])
    for name in delivered - Counter(new.want):
        raise Refused(
            f"the project has got {delivered[name]:,} of {name}, so at least so many stay wanted", "want"
        )
    held = _held(old, new, state.held)
    events: list[Event] = []
    if in_hand and not _still_needed(new, _rest(after, new, held, delivered, done), held, in_hand[0]):
        events.append(Event(text=f"The work on {in_hand[0].what} is no longer needed.", tone="warn"))
        in_hand = []
    carried = state.model_copy(
        update={
            "steps": (*done, *in_hand),
            "at": len(done),
            "made": 0,
            "work": state.work if in_hand else Work(),
            "held": held,
            "as_parts": dict(state.obtained() - delivered),
        }
    )
    later = _later_steps(after, new, carried)
    carried = carried.model_copy(update={"steps": (*carried.steps, *later)})
    return carried, (*events, *ending(new, carried))


def _refuse_other_items(old: Workshop, new: Workshop, steps: Iterable[Errand]) -> None:
    """What set the DCs of past rolls stays as it was."""
    for step in (step for step in steps if step.action in _ROLLED):
        for name in (name for name in step.items if name in old.items):
            if name not in new.items:
                raise Refused(f"{name} has been rolled for, so it stays among the items", "items")
            keys = ["price", "essence", "craft"]
            keys += {"make": ["parts"], "repair": ["structure", "hardness"]}.get(step.action, [])
            for key in keys:
                if getattr(old.items[name], key) != getattr(new.items[name], key):
                    raise Refused(
                        f"{name} has been rolled for, so its {key} cannot change", "items", name, key
                    )


def _held(old: Workshop, new: Workshop, held: Holdings) -> Holdings:
    """What the file now says is owned, on top of what play has changed."""
    items = {}
    for name in held.items.keys() & new.items.keys():
        items[name] = held.items[name] + new.items[name].owned - old.items[name].owned
        if items[name] < 0:
            raise Refused(f"the {name} that were owned have been used as parts", "items", name, "owned")
    progress = get_args(Blueprint).index
    blueprints = {
        name: max(known, new.items[name].blueprint, key=progress)
        for name, known in held.blueprints.items()
        if name in new.items
    }
    return Holdings(items=dict(sorted(items.items())), blueprints=blueprints)


def _rest(
    setup: OverseerSetup, shop: Workshop, held: Holdings, delivered: Counter[str], done: Iterable[Errand]
) -> OverseerSetup:
    """What is left once those steps are `done`, as a project that begins with `held`."""
    items = dict(setup.project.items)
    for name in items.keys() & {*held.items, *held.blueprints}:
        now = {"owned": held.count(shop, name) - delivered[name], "blueprint": held.blueprint(shop, name)}
        items[name] = items[name].model_copy(update=now)
    sets = tuple(
        ToolSet(
            essence=essence, rank=rank, blueprint=held.blueprint(shop, name), owned=held.count(shop, name) > 0
        )
        for name, (essence, rank) in shop.tool_sets.items()
    )
    character = setup.project.character.model_copy(update={"tools": Tools()})
    repaired = sum((Counter(step.items) for step in done if step.action == "repair"), Counter[str]())
    goals = {"want": dict(Counter(shop.want) - delivered), "repair": dict(Counter(shop.repairs) - repaired)}
    rest = setup.project.model_copy(
        update=goals | {"items": items, "tool_sets": sets, "character": character}
    )
    return replace(setup, project=rest)


def _still_needed(shop: Workshop, rest: OverseerSetup, held: Holdings, step: Errand) -> bool:
    """False where something newly owned or read makes the step needless. Other changes are refused."""
    left = Workshop(rest)
    needed = most_needed(left, Wanted(left.want, left.repairs))
    if step.action == "repair" and left.repairs.get(step.name, 0) < step.items[step.name]:
        raise Refused(f"the repair of {step.name} is under way, so it stays", "repair")
    if not needed.keys() & step.items.keys():
        raise Refused(f"the work on {step.what} is under way, so it stays wanted", "want")
    if step.action == "read" and held.blueprint(shop, step.name) == "read":
        return False
    if step.name not in left.repairs and not any(needed.get(name) for name in step.items):
        return False
    if reasons := why_not_made(shop, step.name):
        raise Refused(f"the work on {step.name} is under way, and {'; '.join(reasons)}", "character")
    return True


def _later_steps(setup: OverseerSetup, shop: Workshop, state: State) -> list[Errand]:
    """The best plan from the moment that the step in hand has succeeded."""
    held = state.held
    for step in state.steps[state.at :]:
        with about("items"):
            held = carry_out(shop, held, step)
    then = state.model_copy(update={"at": len(state.steps)})
    rest = _rest(setup, shop, held, then.delivered(shop), state.steps)
    if not rest.project.want and not rest.project.repair:
        return []
    rest = replace(rest, project=rest.project.model_copy(update={"budget": _budget_left(shop, state)}))
    later = planned_steps(
        rest, f"The {state.spent.in_words()} and the time spent so far come off the budget. "
    )
    last = next((step.action for step in reversed(state.steps) if step.action in (*_ROLLED, "rest")), None)
    first = next((step.action for step in later if step.action in _ROLLED), None)
    return [Errand(action="rest"), *later] if last == first == "read" else later


def _budget_left(shop: Workshop, state: State) -> Budget:
    spent = {
        "ranks": state.spent.rank_cost,
        "points": state.spent.points,
        "days": state.hours / HOURS_IN_A_DAY,
    }
    budget = shop.project.budget
    return budget.model_copy(
        update={key: max(0, most - spent[key]) for key, most in budget if most is not None}
    )
