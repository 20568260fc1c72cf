"""Following a plan at the table. Each craft rolls its portent, and takes any saving that the rest allows."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import gcd
from typing import NamedTuple

from craftwise import progress
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.moves import Break, move_of_step
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.replay import consumed_by, replay
from craftwise.alchemy.plans.scope import needed_elements
from craftwise.alchemy.portents import Effect, taken_unasked
from craftwise.alchemy.referee import Foul, Move
from craftwise.alchemy.search.asks import Ask, Lot, Placement, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import move_of
from craftwise.dice.hands import Hand
from craftwise.errors import Refused
from craftwise.optimise.deadline import Deadline

MAX_ROLLS = 10_000
_SECONDS_A_CRAFT = 2.0


class Broken(NamedTuple):
    item: str
    count: int  # type: ignore[assignment]


class Crafted(NamedTuple):
    move: Move
    dice: Hand


def carry_out(bench: Bench, plan: Plan, roll: Callable[[str], Hand]) -> list[Broken | Crafted]:
    """`roll` gives the dice for a formula, saved or fresh. It is called only if the plan fits the bench."""
    if not plan.steps:
        raise Refused("there is no plan to apply")
    if sum(step.times for step in plan.steps if step.craft) > MAX_ROLLS:
        raise Refused(f"a plan can be applied for at most {MAX_ROLLS:,} crafts at a time")
    try:
        actions = [(move_of_step(bench, step), step.times) for step in plan.steps]
        replay(bench, plan.goals, actions)
    except (Foul, KeyError, ValueError) as error:
        raise Refused(f"the plan no longer fits ({error}); plan again") from None

    done: list[Broken | Crafted] = []
    hand = Counter(bench.usable)
    for action, times in actions:
        if isinstance(action, Break):
            done.append(Broken(action.item, times))
            hand[action.item] -= times
            hand.update({part.item: part.count * times for part in bench.book.items[action.item].parts})
    crafts = [(move, times) for move, times in actions if isinstance(move, Move)]
    at_the_end = Counter(hand)
    for move, times in crafts:
        at_the_end[move.formula] += times
        at_the_end.subtract({name: count * times for name, count in consumed_by(move).items()})

    goals = {name: bench.usable[name] + count for name, count in plan.goals.items()}
    savings = _Savings(bench, list(at_the_end))
    for planned, reserved in _with_reserves(crafts, goals):
        progress.tick("Crafting", len(done), plan.step_count)
        dice = roll(planned.formula)
        at_the_end.update(consumed_by(planned))
        move = savings.best(planned, dice, hand, reserved, at_the_end)
        at_the_end.subtract(consumed_by(move))
        hand.subtract(consumed_by(move))
        hand[move.formula] += 1
        done.append(Crafted(move, dice))
    return done


def _with_reserves(
    crafts: Sequence[tuple[Move, int]], goals: Mapping[str, int]
) -> Iterator[tuple[Move, Counter[str]]]:
    """Each single craft, with what it must leave in hand, beside its own product, for the rest to work."""

    def before(move: Move, times: int, after: Counter[str]) -> Counter[str]:
        reserved = after.copy()
        if times:
            reserved[move.formula] -= times
            consumed = consumed_by(move)
            for name, count in move.used.items():
                each = consumed[name] - (name == move.formula)
                reserved[name] = max(after[name] + times * each, count + (times - 1) * max(0, each))
            reserved[move.formula] = max(0, reserved[move.formula])
        return reserved

    afters = [Counter(goals)]
    for move, times in reversed(crafts):
        afters.append(before(move, times, afters[-1]))
    afters.pop()
    for move, times in crafts:
        after = afters.pop()
        for left in reversed(range(times)):
            reserved = before(move, left, after)
            reserved[move.formula] = max(0, reserved[move.formula] - 1)
            yield move, reserved


class _Savings:
    """Finds the best move for each craft. Pieces that would only be left over cost the party nothing."""

    def __init__(self, bench: Bench, names: Sequence[str]) -> None:
        self._bench = bench
        self._names = sorted(names, key=lambda name: (bench.book.costs[name], name))
        self._unit = gcd(*(bench.book.costs[name] for name in names)) or 1
        self._search = lru_cache(maxsize=4096)(self._search_afresh)

    def best(
        self, planned: Move, dice: Hand, hand: Counter[str], reserved: Counter[str], at_the_end: Counter[str]
    ) -> Move:
        bench, costs = self._bench, self._bench.book.costs
        portents = taken_unasked(dice)

        def cost(move: Move) -> tuple[int, int]:
            consumed = consumed_by(move).items()
            spare = {name: max(0, at_the_end[name] - bench.usable[name]) for name, _ in consumed}
            return (
                sum(costs[name] * max(0, count - spare[name]) for name, count in consumed),
                sum(costs[name] * count for name, count in consumed),
            )

        # No category does harm, so pieces that need no portent work under any.
        moves = [planned] if planned.portent else []
        for portent in () if planned.portent else portents:
            for kept in sorted(planned.used) if portent.effect.keeps_piece and planned.used else [None]:
                moves.append(replace(planned, portent=portent, kept=kept))
        if any(min(map(cost, moves))):
            slots = (
                max(portent.effect.slots(bench.formulas[planned.formula].capacity) for portent in portents)
                + bench.feats.capacity
            )
            lots = self._lots(planned.formula, slots + sum(bench.feats.slots), hand - reserved, at_the_end)
            shelf, placements = self._search(planned.formula, tuple(each.effect for each in portents), lots)
            for portent, placement in zip(portents, placements, strict=True):
                if placement is not None:
                    moves.append(move_of(bench, planned.formula, portent, shelf, placement))
        return min(moves, key=cost)

    def _lots(
        self, formula: str, slots: int, spare: Counter[str], at_the_end: Counter[str]
    ) -> tuple[Lot, ...]:
        bench = self._bench
        elements, core = needed_elements(bench, formula), bench.formulas[formula].core
        lots = []
        for name in self._names:
            values = bench.book.items[name].values
            if spare[name] and (name == core or any(values[e] for e in elements)):
                pieces = min(slots, spare[name])
                free = min(pieces, max(0, at_the_end[name] - bench.usable[name]))
                weight = bench.book.costs[name] // self._unit * (slots + 1) + 1
                lots += [Lot(1, name, free, values), Lot(weight, name, pieces - free, values)]
        return tuple(lots)

    def _search_afresh(
        self, formula: str, effects: tuple[Effect, ...], lots: tuple[Lot, ...]
    ) -> tuple[Shelf, list[Placement | None]]:
        shelf, ask = Shelf(lots, kept_weight=1), Ask.of(self._bench.formulas[formula])
        groups = tuple((effect,) for effect in effects)
        search = Search(shelf, self._bench.feats, [ask], groups, Deadline(_SECONDS_A_CRAFT))
        return shelf, [search.placement(0, group) for group in range(len(groups))]
