"""From the model's counts to *runs*: the very same move, some number of times."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.moves import Follow
from craftwise.alchemy.plans.batches import Batch
from craftwise.alchemy.plans.model import LegColumns, RecipeColumns
from craftwise.alchemy.plans.network import CraftJob, Flows, Grade, fillings, grades_in
from craftwise.alchemy.recipes.reachable import Task, needs_of
from craftwise.alchemy.referee import Foul, Move, referee


@dataclass(eq=False)
class Run:
    move: Move | Follow
    times: int
    task: Task
    uses: Counter[str]
    """Without the tools."""
    tools: list[tuple[str, ...]]
    """The items that would serve for each."""
    gives: Mapping[str, int]
    change: Counter[str]
    """At each repeat."""

    @classmethod
    def of(cls, bench: Bench, move: Move | Follow, times: int) -> "Run":
        task = move.offer if isinstance(move, Follow) else move.formula
        _, tools, gives = needs_of(bench, task)
        change = Counter(gives)
        change.subtract(move.used if isinstance(move, Follow) else move.consumed)
        return cls(move, times, task, move.used, list(map(bench.book.members, tools)), gives, change)

    @property
    def has_portent(self) -> bool:
        return isinstance(self.move, Move) and self.move.portent is not None


def runs_of(bench: Bench, leg: LegColumns, values: Sequence[int], flows: Flows) -> list[Run]:
    crafts = [run for batch in leg.batches for run in _crafts(bench, batch, values, flows)]
    return _without_rings(crafts) + [run for each in leg.recipes for run in _recipe_runs(bench, each, values)]


def _hand_out(
    choices: Sequence[tuple[Sequence[int], int]], left: Counter[int], most: int
) -> tuple[Counter[int], int]:
    """Takes the pieces for one move, each from the first of its columns that has any `left`.

    Returns how many it took from each column, and how many moves, up to `most`, have been given the same.
    """
    taken: Counter[int] = Counter()
    for columns, count in choices:
        for column in columns:
            share = min(count, left[column] - taken[column])
            taken[column] += share
            count -= share
    taken = +taken
    times = min([most, *(left[column] // count for column, count in taken.items())])
    left.subtract({column: count * times for column, count in taken.items()})
    return taken, times


def _recipe_runs(bench: Bench, columns: RecipeColumns, values: Sequence[int]) -> Iterator[Run]:
    recipe, shop = columns.offer
    left = Counter(
        {column: values[column] for members in columns.chosen.values() for column in members.values()}
    )
    choices = [(list(members.values()), recipe.takes[group]) for group, members in columns.chosen.items()]
    waiting = values[columns.times]
    while waiting:
        taken, times = _hand_out(choices, left, waiting)
        chosen = {
            group: {name: taken[column] for name, column in members.items() if column in taken}
            for group, members in columns.chosen.items()
        }
        yield Run.of(bench, Follow(recipe, chosen, shop), times)
        waiting -= times


def _crafts(bench: Bench, batch: Batch, values: Sequence[int], flows: Flows) -> Iterator[Run]:
    left = Counter({column: values[column] for terms in batch.used.values() for column in terms})
    kept = next((name for name, column in batch.kept.items() if values[column]), None)
    for job in batch.jobs:
        moves: Counter[frozenset[tuple[tuple[str, int | None], int]]] = Counter()
        for grades, copies in _fillings(job, values, flows):
            while copies:
                taken, times = _hand_out(
                    [(list(grade.supplies), n) for grade, n in grades.items()], left, copies
                )
                pieces: Counter[tuple[str, int | None]] = Counter()
                for grade in grades:
                    pieces.update({(name, grade.element): taken[c] for c, name in grade.supplies.items()})
                moves[frozenset((+pieces).items())] += times
                copies -= times
        for chosen, times in moves.most_common():
            move = _without_spare_pieces(bench, Move(job.formula, dict(sorted(chosen)), job.portent))
            yield Run.of(bench, replace(move, kept=kept) if kept and move.used[kept] else move, times)


def _fillings(job: CraftJob, values: Sequence[int], flows: Flows) -> Iterator[tuple[Counter[Grade], int]]:
    for copy in job.copies:
        if any(values[column] for column in copy):
            yield Counter(grade for column, grades in copy.items() for grade in [*grades] * values[column]), 1
    for arcs, times in fillings(job, 0 if job.copies else values[job.column], flows):
        yield grades_in(arcs), times


def _without_spare_pieces(bench: Bench, move: Move) -> Move:
    """A piece that costs the plan nothing may have gone in for nothing."""
    plenty = move.used + Counter(bench.book.members(tool)[0] for tool in bench.formulas[move.formula].tools)
    for piece, count in move.pieces.items():
        for fewer in reversed(range(count)):
            trial = replace(move, pieces={**move.pieces, piece: fewer})
            try:
                referee(bench, trial, plenty)
            except Foul:
                break
            move = trial
    return move


def _without_rings(crafts: list[Run]) -> list[Run]:
    """Crafts that make one piece each and feed each other in a ring gain nothing, so they cancel out."""
    while True:
        plain = [run for run in crafts if not run.has_portent and sum(run.gives.values()) == 1]
        feeders: dict[Task, dict[Task, Run]] = {run.task: {} for run in plain}
        for run in plain:
            feeders[run.task].update({name: run for name in run.uses if name in feeders})
        try:
            TopologicalSorter(feeders).prepare()
        except CycleError as error:
            ring = [feeders[made][used] for used, made in pairwise(error.args[1])]
            times = min(run.times for run in ring)
            for run in ring:
                run.times -= times
            crafts = [run for run in crafts if run.times]
        else:
            return crafts
