"""The crafts of formulas in the plan model: how many of each, and the pieces that they draw on together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from craftwise.alchemy.plans.copies import MAX_COPIES, add_copy, is_vast
from craftwise.alchemy.plans.network import CraftJob, Grade, Tray, openings
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.scope import needed_elements
from craftwise.alchemy.portents import NO_HELP, Portent
from craftwise.alchemy.recipes.reachable import MAX_TIMES
from craftwise.optimise.program import Program, Terms

Ledger = defaultdict[str, Counter[int]]
"""For each item, a sum of the model's columns."""
Attempt = tuple[str, Portent | None]
"""A formula, and the portent that it is crafted under."""


def new_ledger() -> Ledger:
    return defaultdict(Counter)


@dataclass(frozen=True)
class Batch:
    """Jobs that share a tray."""

    jobs: list[CraftJob]
    kept: Mapping[str, int]
    """The column that says whether a piece of this material is the one that is kept."""
    used: Ledger = field(default_factory=new_ledger)
    consumed: Ledger = field(default_factory=new_ledger)
    """These two are negative sums."""


def keeps(attempt: Attempt) -> tuple[bool, bool]:
    effect = attempt[1].effect if attempt[1] else NO_HELP
    return effect.keeps_all, effect.keeps_piece


class Batcher:
    def __init__(self, question: PlanQuestion, program: Program) -> None:
        self._question, self._bench, self._scope = question, question.bench, question.scope
        self._program = program
        self._renewable = {*self._scope.made, *question.to_find}
        self._stocked = [
            name for name in self._scope.items if self._scope.supply[name] or name in self._renewable
        ]
        self._most_crafts = self._most_useful_crafts()

    def add(self, attempts: Sequence[Attempt], most: int = MAX_TIMES) -> list[Batch]:
        """Adds a job, of at most `most` crafts, for each attempt that could work."""
        batches = []
        for (keeps_all, keeps_piece), group in groupby(sorted(attempts, key=keeps), key=keeps):
            alike = list(group)
            tray, drawn = self._add_tray([name for name, _ in alike])
            jobs = [job for attempt in alike if (job := self._add_job(*attempt, tray, most))]
            batch = Batch(jobs, self._keep_one_piece(jobs, drawn) if keeps_piece and not keeps_all else {})
            for name, terms in drawn.items():
                batch.used[name].update(terms)
                if not keeps_all:
                    batch.consumed[name].update(terms | ({batch.kept[name]: 1} if batch.kept else {}))
            batches.append(batch)
        return batches

    def _most_useful_crafts(self) -> int:
        """Unless pieces multiply, one has no need to become the same thing twice between portents."""
        bench, scope = self._bench, self._scope
        multiplies = any(
            bench.formulas[name].makes > 1 or not (bench.formulas[name].core or needed_elements(bench, name))
            for name in scope.formulas
        )
        if multiplies or scope.offers or scope.tools or self._question.to_find:
            return MAX_TIMES
        portents = sum(bool(self._question.portents(name)) for name in scope.formulas)
        pieces = sum(scope.supply[name] for name in scope.items) + portents
        return min(MAX_TIMES, pieces * len(scope.formulas) * (portents + 1))

    def _add_job(self, name: str, portent: Portent | None, tray: Tray, most: int) -> CraftJob | None:
        if not (ways := openings(self._bench, name, portent, tray)):
            return None
        most = 1 if portent else min(most, self._most_crafts)
        if name in self._question.goals and name not in self._scope.inputs:
            wanted = max(0, self._question.goals[name][1] - self._question.gained(name))
            most = min(most, -(-wanted // self._bench.formulas[name].makes))
        column = self._program.column(most)
        row = self._program.exactly({column: -1})
        if most <= MAX_COPIES and is_vast(tray, ways, most, sum(n for _, n in self._question.goals.values())):
            copies = [add_copy(self._program, row, tray, ways) for _ in range(most)]
            return CraftJob(name, portent, column, row, (), copies)
        tray.largest_need = list(map(max, tray.largest_need, self._bench.formulas[name].needs))
        return CraftJob(name, portent, column, row, ways)

    def _keep_one_piece(self, jobs: Sequence[CraftJob], drawn: Mapping[str, Terms]) -> dict[str, int]:
        kept = {name: self._program.column(1) for name in drawn}
        for name, terms in drawn.items():
            self._program.at_least(dict.fromkeys(terms, 1) | {kept[name]: -1})
        self._program.at_least({job.column: 1 for job in jobs} | dict.fromkeys(kept.values(), -1))
        return kept

    def _add_tray(self, formulas: Sequence[str]) -> tuple[Tray, dict[str, Terms]]:
        """Each piece counts for one element: it has a column for each, and all draw on the same stock."""
        tray, items = Tray(), self._bench.book.items
        drawn: dict[str, Terms] = {}

        def add_grade(element: int | None, value: int, materials: Iterable[str]) -> Grade:
            supplies = {}
            for name in materials:
                # Out of reach, so that scarcity is priced in the stock's row, which every grade shares.
                most = self._scope.supply[name] + (self._most_crafts if name in self._renewable else 0)
                column = self._program.column(min(most, 10 * MAX_TIMES) + 1)
                supplies[column] = name
                drawn.setdefault(name, {})[column] = -1
            return Grade(self._program.exactly(dict.fromkeys(supplies, 1)), element, value, supplies)

        for e in sorted({e for name in formulas for e in needed_elements(self._bench, name)}):
            by_value: dict[int, list[str]] = {}
            for name in self._stocked:
                if value := items[name].values[e]:
                    by_value.setdefault(value, []).append(name)
            tray.grades[e] = [
                add_grade(e, value, by_value[value]) for value in sorted(by_value, reverse=True)
            ]
        for core in sorted({core for name in formulas if (core := self._bench.formulas[name].core)}):
            uses: list[tuple[int | None, int]] = [
                (e, value) for e, value in enumerate(items[core].values) if value
            ]
            tray.cores[core] = [add_grade(e, value, [core]) for e, value in uses or [(None, 0)]]
        return tray, drawn
