"""Puts the model's counts in an order that can be followed, or says where that fails.

A topological sort does nearly all of it: what makes a thing comes before what uses it, and what needs a tool
before what uses the last one up. Runs that wait for each other form a knot, left to a depth-first search:

    1 Seed;  "Seed -> Wheat x2" ×3;  "Wheat -> Seed" ×2        grow 1, thresh 2, grow 2
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from craftwise.alchemy.moves import Action, Break
from craftwise.alchemy.plans.legs import Stuck
from craftwise.alchemy.plans.model import PlanModel
from craftwise.alchemy.plans.network import Flows
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.runs import Run, runs_of
from craftwise.alchemy.plans.scope import saved_portents, wholes_first
from craftwise.alchemy.recipes.reachable import Task
from craftwise.alchemy.referee import Move
from craftwise.trees.graph import knots

MAX_ROUNDS = 5_000
"""The most entries that one knot may add to a plan's list of steps."""
_MOST_DEAD_ENDS = 300
Order = list[tuple[Run, int]]


class TooLong(Exception):
    """The plan would go round a loop too often to be listed."""


def in_order(model: PlanModel, values: Sequence[int], flows: Flows) -> list[Action] | Stuck:
    bench = model.bench
    hand = bench.own + Counter({name: values[column] for name, column in model.borrowed.items()})
    hand.update({name: values[column] for name, column in model.found.items()})
    actions: list[Action] = []
    for name in wholes_first(bench):
        if name in model.breaks and (times := values[model.breaks[name]]):
            actions.append((Break(name), times))
            hand[name] -= times
            hand.update({part.item: part.count * times for part in bench.book.items[name].parts})

    legs = [runs_of(bench, leg, values, flows) for leg in model.legs]
    portent_in = {run.task: number for number, runs in enumerate(legs) for run in runs if run.has_portent}
    done: set[Task] = set()
    for number, runs in enumerate(legs):
        if too_soon := [run.task for run in runs if portent_in.get(run.task, 0) > number]:
            return Stuck(number, frozenset(too_soon[:1]), fresh=True)
        for knot in _knots_of(runs, hand):
            order, waiting = _untangled(knot, hand)
            done.update(run.task for run, _ in order)
            if waiting:
                return _stuck(number, waiting, done)
            for run, times in order:
                actions.append((run.move, times))
                hand.update({name: count * times for name, count in run.change.items()})
    return list(_with_saved_portents(model.question, actions))


def _stuck(leg: int, waiting: Sequence[Run], done: set[Task]) -> Stuck:
    fresh = [run.task for run in waiting if run.has_portent][:1]
    fresh = fresh or [run.task for run in waiting if run.task not in done]
    return Stuck(leg, frozenset(fresh or (run.task for run in waiting)), fresh=bool(fresh))


def _knots_of(runs: Sequence[Run], hand: Counter[str]) -> list[list[Run]]:
    at_the_end = hand.copy()
    for run in runs:
        at_the_end.update({name: count * run.times for name, count in run.change.items()})
    waits_for: dict[Hashable, list[Hashable]] = defaultdict(list)
    for run in reversed(runs):
        tools = [name for members in run.tools for name in members]
        waits_for[run] += [("made", name) for name in (*run.uses, *tools)]
        waits_for[run] += [("kept", name) for name, count in run.change.items() if count < 0]
        if run.has_portent:
            waits_for["portent", run.task].append(run)
        else:
            waits_for[run].append(("portent", run.task))
        for name in run.gives:
            waits_for["made", name].append(run)
        for name, count in (run.uses + Counter(tools)).items():
            if at_the_end[name] < count + min(0, run.change[name]):
                waits_for["kept", name].append(run)
    place = {run: number for number, run in enumerate(runs)}
    tangled = ([each for each in knot if isinstance(each, Run)] for knot in knots(waits_for))
    return [sorted(knot, key=place.__getitem__) for knot in tangled if knot]


def _untangled(knot: Sequence[Run], hand: Counter[str]) -> tuple[Order, list[Run]]:
    """An order for all of the knot's steps; failing that, for as many as were tried, and the runs left."""
    path: Order = []
    left = {run: run.times for run in knot}
    held = {name: hand[name] for run in knot for names in (run.uses, run.gives, *run.tools) for name in names}

    def do(run: Run, times: int) -> None:
        left[run] -= times
        for name, count in run.change.items():
            held[name] += count * times

    untried = [_next_moves(left, held)]
    dead_ends: set[tuple[int, ...]] = set()
    furthest: tuple[Order, list[Run]] | None = None
    while any(left.values()):
        if len(path) > MAX_ROUNDS:
            raise TooLong
        if untried[-1] and tuple(left.values()) not in dead_ends:
            path.append(untried[-1].pop())
            do(*path[-1])
            untried.append(_next_moves(left, held))
            continue
        waiting = [run for run in knot if left[run]]
        if furthest is None or len(waiting) < len(furthest[1]):
            furthest = [*path], waiting
        dead_ends.add(tuple(left.values()))
        if not path or len(dead_ends) > _MOST_DEAD_ENDS:
            return furthest
        untried.pop()
        run, times = path.pop()
        do(run, -times)
    return [(run, sum(times for _, times in same)) for run, same in groupby(path, lambda each: each[0])], []


def _next_moves(left: Mapping[Run, int], held: Mapping[str, int]) -> Order:
    """The likeliest is last: a portent, or else a run that gains, as many times as it can go."""
    portents = {run.task for run in left if left[run] and run.has_portent}
    ready = [
        (run, times)
        for run in reversed(list(left))
        if (run.has_portent or run.task not in portents) and (times := _most_times(run, left[run], held))
    ]
    ready.sort(key=lambda each: (each[0].has_portent, each[0].change.total()))
    return [(run, 1) for run, times in ready if times > 1] + ready


def _most_times(run: Run, most: int, held: Mapping[str, int]) -> int:
    def allowed_by(name: str, needed: int) -> int:
        if held[name] < needed:
            return 0
        return (held[name] - needed) // -run.change[name] + 1 if run.change[name] < 0 else most

    by_pieces = (allowed_by(name, count) for name, count in run.uses.items())
    by_tools = (max(allowed_by(name, run.uses[name] + 1) for name in members) for members in run.tools)
    return min([most, *by_pieces, *by_tools])


def _with_saved_portents(question: PlanQuestion, actions: Sequence[Action]) -> Iterator[Action]:
    """A formula's first craft takes the saved dice even if it has no need of them. No category does harm."""
    waiting = question.bench.saved.keys() - question.hopes.keys()
    for move, times in actions:
        if isinstance(move, Move) and move.formula in waiting:
            waiting.remove(move.formula)
            if not move.portent:
                yield replace(move, portent=saved_portents(question.bench, move.formula)[0]), 1
                times -= 1
        if times:
            yield move, times
