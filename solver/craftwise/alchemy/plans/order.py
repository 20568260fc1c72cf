"""From the model's counts to breaks and crafts in an order that can be followed."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.model import Batch, PlanModel
from craftwise.alchemy.plans.network import Job, Slot, Want, Way, fillings, slots_in
from craftwise.alchemy.plans.replay import Action, Break, consumed_by
from craftwise.alchemy.plans.scope import saved_portents, wholes_first
from craftwise.alchemy.referee import Foul, Move, referee


@dataclass
class _Run:
    move: Move
    times: int
    uses: Counter[str]
    consumes: Mapping[str, int]


def in_order(
    model: PlanModel, values: Sequence[int], flows: Mapping[Want, Counter[Way]]
) -> list[Action] | None:
    """None if the saved portents cannot be fitted in, which only the loose model lets happen."""
    bench = model.bench
    hand = bench.own + Counter({name: values[c] for name, c in model.borrowed.items()})
    hand.update({name: values[column] for name, column in model.bought.items()})
    actions: list[Action] = []
    for name in wholes_first(bench):
        if name in model.breaks and (times := values[model.breaks[name]]):
            actions.append((Break(name), times))
            hand[name] -= times
            hand.update({part.item: part.count * times for part in bench.book.items[name].parts})

    turns: dict[int, list[_Run]] = {}
    for batch in model.batches:
        turns.setdefault(batch.turn, []).extend(_runs(bench, batch, values, flows))
    for waiting in map(_without_rings, turns.values()):
        while run := _next(waiting, hand):
            times = min([run.times, *((hand[m] - run.uses[m]) // n + 1 for m, n in run.consumes.items())])
            actions.append((run.move, times))
            hand.subtract({material: count * times for material, count in run.consumes.items()})
            hand[run.move.formula] += times
            run.times -= times
            if not run.times:
                waiting.remove(run)
        if waiting:
            return None
    return list(_with_saved_portents(bench, actions))


def _runs(
    bench: Bench, batch: Batch, values: Sequence[int], flows: Mapping[Want, Counter[Way]]
) -> Iterator[_Run]:
    """Hands out the materials that the model drew for each slot."""
    drawn: dict[int, int] = {}
    kept = next((name for name, column in batch.kept.items() if values[column]), None)
    for job in batch.jobs:
        moves: Counter[frozenset[tuple[tuple[str, int | None], int]]] = Counter()
        for slots, copies in _fillings(job, values, flows):
            while copies:
                taken: Counter[int] = Counter()
                pieces: Counter[tuple[str, int | None]] = Counter()
                for slot in slots:
                    column = next(c for c in slot.supplies if drawn.setdefault(c, values[c]) > taken[c])
                    taken[column] += 1
                    pieces[slot.supplies[column], slot.element] += 1
                times = min([copies, *(drawn[column] // count for column, count in taken.items())])
                for column, count in taken.items():
                    drawn[column] -= count * times
                copies -= times
                moves[frozenset(pieces.items())] += times
        for chosen, times in moves.most_common():
            move = _without_spare_pieces(bench, Move(job.formula, dict(sorted(chosen)), job.portent), kept)
            yield _Run(move, times, move.used, consumed_by(move))


def _fillings(
    job: Job, values: Sequence[int], flows: Mapping[Want, Counter[Way]]
) -> Iterator[tuple[list[Slot], int]]:
    for copy in job.copies:
        if any(values[column] for column in copy):
            yield [slot for column, slots in copy.items() for slot in [*slots] * values[column]], 1
    for arcs, times in fillings(job, 0 if job.copies else values[job.column], flows):
        yield list(slots_in(arcs).elements()), times


def _without_spare_pieces(bench: Bench, move: Move, kept: str | None) -> Move:
    """A piece that costs the plan nothing may have gone in for nothing."""
    for piece, count in move.pieces.items():
        for fewer in reversed(range(count)):
            trial = replace(move, pieces={**move.pieces, piece: fewer})
            try:
                referee(bench, trial, trial.used)
            except Foul:
                break
            move = trial
    return replace(move, kept=kept) if kept and move.used[kept] else move


def _without_rings(runs: list[_Run]) -> list[_Run]:
    """Each craft after those that feed it. Crafts that feed each other in a ring cancel out."""
    while True:
        plain = [run for run in runs if not run.move.portent]
        feeders: dict[str, dict[str, _Run]] = {run.move.formula: {} for run in plain}
        for run in plain:
            feeders[run.move.formula] |= {name: run for name in run.uses if name in feeders}
        try:
            places = {name: place for place, name in enumerate(TopologicalSorter(feeders).static_order())}
        except CycleError as error:
            ring = [feeders[made][used] for used, made in pairwise(error.args[1])]
            times = min(run.times for run in ring)
            for run in ring:
                run.times -= times
            runs = [run for run in runs if run.times]
        else:
            return sorted(runs, key=lambda run: places.get(run.move.formula, 0))


def _next(waiting: Sequence[_Run], hand: Counter[str]) -> _Run | None:
    """Portents first, before others take what they keep; then whatever they wait for."""
    portents = {run.move.formula: run for run in waiting if run.move.portent}
    lacking = {material for run in portents.values() for material in run.uses - hand}
    return min(
        (
            run
            for run in waiting
            if portents.get(run.move.formula, run) is run
            and all(hand[material] >= count for material, count in run.uses.items())
        ),
        key=lambda run: (
            (0, run.consumes == run.uses, bool(run.consumes))
            if run.move.portent
            else (1, run.move.formula not in lacking, False)
        ),
        default=None,
    )


def _with_saved_portents(bench: Bench, actions: Sequence[Action]) -> Iterator[Action]:
    """A formula's first craft takes the saved dice even if it has no need of them. No category does harm."""
    begun = set()
    for move, times in actions:
        if isinstance(move, Move) and move.formula in bench.saved and move.formula not in begun:
            begun.add(move.formula)
            if not move.portent:
                yield replace(move, portent=saved_portents(bench, move.formula)[0]), 1
                times -= 1
        if times:
            yield move, times
