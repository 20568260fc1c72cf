"""Following a plan at the table. Each craft rolls its portent, and takes any saving that the rest allows."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache
from math import gcd

from craftwise import progress
from craftwise.alchemy.bench import Bench
from craftwise.alchemy.moves import Action, Step, actions_of
from craftwise.alchemy.plans.answer import Plan
from craftwise.alchemy.plans.playing import play
from craftwise.alchemy.plans.scope import needed_elements
from craftwise.alchemy.portents import Effect
from craftwise.alchemy.referee import Move
from craftwise.alchemy.search.asks import Ask, Lot, Placement, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import move_of
from craftwise.dice.hands import Hand
from craftwise.errors import Refused
from craftwise.optimise.deadline import Deadline

MAX_ROLLS = 10_000
_SECONDS_A_CRAFT = 2.0


def roll_through(bench: Bench, plan: Plan, roll: Callable[[str], Hand]) -> list[Action]:
    """The moves as they are really made, where each craft stands alone.

    `roll` gives the dice for a formula, saved or fresh. It is called only if the plan fits the bench.
    """
    actions = actions_of(bench, plan.steps or ())
    if sum(times for move, times in actions if isinstance(move, Move)) > MAX_ROLLS:
        raise Refused(f"a plan can be applied for at most {MAX_ROLLS:,} crafts at a time")
    played = play(bench, actions)
    steps, hand, at_the_end = played.steps, Counter(bench.usable), played.hand
    reserves = [Counter({name: bench.usable[name] + count for name, count in plan.goals.items()})]
    for step in reversed(steps):
        reserves.append(_reserve(step, step.times, reserves[-1]))
    reserves.pop()

    done: list[Action] = []
    savings = _Savings(bench, list(at_the_end))
    for (planned, _), step in zip(actions, steps, strict=True):
        afterwards = reserves.pop()
        if not isinstance(planned, Move):
            hand.update(step.change)
            done.append((planned, step.times))
            continue
        for later in reversed(range(step.times)):
            progress.tick("Crafting", len(done), plan.step_count)
            dice = roll(planned.formula)
            reserved = (_reserve(step, later, afterwards) - Counter(step.gives)) | Counter(step.tools)
            at_the_end.update(planned.consumed)
            move = savings.best(planned, dice, hand - reserved, at_the_end)
            at_the_end.subtract(move.consumed)
            hand.subtract(move.consumed)
            hand.update(step.gives)
            done.append((move, 1))
    return done


def _reserve(step: Step, times: int, afterwards: Counter[str]) -> Counter[str]:
    """What must be in hand to take the step so many times, and still hold `afterwards`."""
    if not times:
        return afterwards
    reserve, used = afterwards.copy(), step.used
    for name in {*used, *step.gives}:
        loss = step.consumed.get(name, 0) - step.gives.get(name, 0)
        reserve[name] = max(afterwards[name] + times * loss, used[name] + (times - 1) * max(0, loss))
    return reserve


class _Savings:
    """Finds the best move for each craft. Pieces that would only be left over cost the party nothing."""

    def __init__(self, bench: Bench, names: Sequence[str]) -> None:
        self._bench = bench
        self._names = sorted(names, key=lambda name: (bench.book.costs[name], name))
        self._unit = gcd(*(bench.book.costs[name] for name in names)) or 1
        self._search = lru_cache(maxsize=4096)(self._search_afresh)

    def best(self, planned: Move, dice: Hand, spare: Counter[str], at_the_end: Counter[str]) -> Move:
        bench, costs = self._bench, self._bench.book.costs
        portents = bench.wanted(dice)

        def cost(move: Move) -> tuple[int, int]:
            consumed = move.consumed
            over = {name: max(0, at_the_end[name] - bench.usable[name]) for name in consumed}
            return (
                sum(costs[name] * max(0, count - over[name]) for name, count in consumed.items()),
                bench.book.cost_of(consumed),
            )

        # No category does harm, so pieces that need no portent work under any.
        moves = [planned] if planned.portent else []
        for portent in () if planned.portent else portents:
            for kept in sorted(planned.used) if portent.effect.keeps_piece and planned.used else [None]:
                moves.append(replace(planned, portent=portent, kept=kept))
        if any(min(map(cost, moves))):
            ask = Ask.of(bench.formulas[planned.formula])
            slots = max(ask.most_pieces(portent.effect, bench.feats) for portent in portents)
            lots = self._lots(planned.formula, slots, spare, at_the_end)
            shelf, placements = self._search(planned.formula, tuple(each.effect for each in portents), lots)
            for portent, placement in zip(portents, placements, strict=True):
                if move := move_of(bench, planned.formula, portent, shelf, placement):
                    moves.append(move)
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
