"""A plan as one integer program: what is broken, crafted, used, kept, borrowed and bought.

Without a saved portent, order needs no place in it. Crafts that only feed each other in a ring gain nothing
and add steps, so the best plan has none, and the crafts of any other plan that balances can be put in order.
A saved portent must come first among its formula's crafts, and what it keeps must be in hand at that moment.
The *loose* model asks only for what holds in every order. The *strict* one has a turn for each portent.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.copies import MAX_COPIES, add_copy, is_vast
from craftwise.alchemy.plans.network import Job, Pool, Slot, openings
from craftwise.alchemy.plans.scope import needed_elements, saved_portents, scope_of
from craftwise.alchemy.portents import NO_HELP, Portent
from craftwise.optimise.program import Program, Terms

MAX_CRAFTS = 1_000_000_000
Ledger = defaultdict[str, Counter[int]]
"""For each item, a sum of the model's columns."""
Task = tuple[str, Portent | None]


@dataclass(frozen=True)
class Objective:
    terms: Terms
    floor: int = 0
    """No plan does better than this."""
    unit: int = 1


@dataclass(frozen=True)
class Batch:
    """Jobs that share a pool, in one turn."""

    turn: int
    jobs: list[Job]
    kept: Mapping[str, int]
    """The column that says whether a piece of this material is the one that is kept."""


class PlanModel:
    def __init__(
        self,
        bench: Bench,
        goals: Mapping[str, tuple[int, int]],
        *,
        strict: bool = False,
        for_sale: Mapping[str, int],
    ) -> None:
        """`goals` has the fewest and the most that are wanted of each; `for_sale`, the most to buy."""
        self.bench, self.program = bench, Program()
        self._scope = scope = scope_of(bench, goals, for_sale)
        self.saved = [name for name in scope.formulas if name in bench.saved]
        self._renewable = {*scope.formulas, *for_sale}
        self._stocked = [name for name in scope.items if scope.supply[name] or name in self._renewable]
        self._most_crafts = self._most_useful_crafts(bool(for_sale))
        self._change: Ledger = defaultdict(Counter)
        self._gains = {*scope.formulas, *for_sale}
        self.batches: list[Batch] = []
        self.goal_rows: list[int] = []

        column = self.program.column
        self.goals = {name: column(most, fewest) for name, (fewest, most) in goals.items()}
        self.borrowed = {
            name: column(bench.usable[name] - bench.own[name])
            for name in scope.items
            if bench.usable[name] > bench.own[name]
        }
        self.breaks = {
            name: column(min(scope.supply[name], MAX_CRAFTS))
            for name in scope.items
            if name in bench.book.parts and scope.supply[name]
        }
        self._feeders = {bench.formulas[name].core for name in scope.formulas} | {
            name for name in scope.formulas if name in self.breaks or any(bench.book.items[name].values)
        }
        self._break_first()
        self.bought = {name: column(for_sale[name]) for name in scope.items if name in for_sale}
        for name, bought in self.bought.items():
            self._change[name][bought] += 1
        if strict:
            self._craft_in_turns()
        else:
            self._craft_in_any_order()
        self._end_with_the_goals()

    @property
    def jobs(self) -> list[Job]:
        return [job for batch in self.batches for job in batch.jobs]

    def cost(self) -> Objective:
        """What the party is short of at the end. Leftovers earn no credit."""
        costs, terms = self.bench.book.costs, Counter[int]()
        for name in self._scope.items:
            if self.bench.usable[name] and costs[name] and name not in self.goals:
                if name in self._gains:
                    short = self.program.column(self.bench.usable[name])
                    self.program.at_least({**self._change[name], short: 1})
                    terms[short] = costs[name]
                else:
                    terms.update({column: -n * costs[name] for column, n in self._change[name].items()})
        return _in_whole_units(terms)

    def steps(self) -> Objective:
        parts = {part for name in self.breaks for part in self.bench.book.parts[name]}
        crafted = sum(self.program.bounds[goal][0] for name, goal in self.goals.items() if name not in parts)
        columns = [*self.breaks.values(), *(job.column for job in self.jobs)]
        return Objective(dict.fromkeys(columns, 1), floor=crafted)

    def borrowing(self) -> Objective:
        return Objective(dict.fromkeys(self.borrowed.values(), 1))

    def shortfall(self, goal: str) -> Objective:
        return Objective({self.goals[goal]: -1}, floor=-self.program.bounds[self.goals[goal]][1])

    def shopping(self) -> Objective:
        """Even a free thing has to be fetched, so it counts as the cheapest of the others does."""
        costs = {column: self.bench.book.costs[name] for name, column in self.bought.items()}
        least = min(filter(None, costs.values()), default=1)
        return _in_whole_units({column: cost or least for column, cost in costs.items()})

    def _most_useful_crafts(self, shopping: bool) -> int:
        """Between two portents, a piece has no need to become the same thing twice."""
        formulas, portents = self._scope.formulas, len(self.saved)
        if shopping or not all(
            self.bench.formulas[name].core or needed_elements(self.bench, name) for name in formulas
        ):
            return MAX_CRAFTS
        pieces = sum(self._scope.supply[name] for name in self._scope.items) + portents
        return min(MAX_CRAFTS, pieces * len(formulas) * (portents + 1))

    def _break_first(self) -> None:
        for name, broken in self.breaks.items():
            self._change[name][broken] -= 1
            for part in self.bench.book.items[name].parts:
                self._change[part.item][broken] += part.count
                self._gains.add(part.item)
        for name in self.breaks:
            self._must_hold(name)

    def _must_hold(self, name: str, *more: Mapping[int, int]) -> None:
        """The crafter's own pieces, those borrowed and the change so far, with `more`, are not negative."""
        terms = Counter(self._change[name])
        for each in more:
            terms.update(each)
        if any(weight < 0 for weight in terms.values()):
            if name in self.borrowed:
                terms[self.borrowed[name]] = 1
            self.program.at_least(terms, -self.bench.own[name])

    def _end_with_the_goals(self) -> None:
        for name in self._scope.items:
            if name in self.goals:
                self.goal_rows.append(self.program.at_least({**self._change[name], self.goals[name]: -1}))
            else:
                self._must_hold(name)

    def _craft_in_any_order(self) -> None:
        keeping = {
            name: [task for task in self._portents([name]) if any(_keeps(task))] for name in self.saved
        }
        plain = [(name, None) for name in self._scope.formulas]
        others = [task for task in self._portents(self.saved) if not any(_keeps(task))]
        consumed = [self._add_batches([*others, *plain], 0)[1]]
        in_hand = {}
        for name in self.saved:
            in_hand[name], spent = self._add_batches(keeping[name], 0)
            consumed.append(spent)
        made = _made(self.jobs)
        for name, used in in_hand.items():
            for material in used:
                self._must_hold(material, used[material], made[material] if material != name else {})
        self._post(made, *consumed)
        self._use_each_portent_once()

    def _craft_in_turns(self) -> None:
        feeders = scope_of(self.bench, self.saved, self.bought).formulas
        for turn in range(2 * len(self.saved) + 1):
            before = len(self.jobs)
            if turn % 2:
                used, consumed = self._add_batches(self._portents(self.saved), turn)
                self.program.at_least({job.column: -1 for job in self.jobs[before:]}, -1)
                for name in self._scope.items:
                    self._must_hold(name, used[name])
            else:
                formulas = feeders if turn < 2 * len(self.saved) else self._scope.formulas
                _, consumed = self._add_batches([(name, None) for name in formulas], turn)
            self._post(_made(self.jobs[before:]), consumed)
        self._use_each_portent_once()
        self._use_each_portent_first()

    def _use_each_portent_once(self) -> None:
        for name in self.saved:
            self.program.at_least(
                {job.column: -1 for job in self.jobs if job.portent and job.formula == name}, -1
            )

    def _use_each_portent_first(self) -> None:
        jobs = self.jobs
        for place, job in enumerate(jobs):
            later = [each.column for each in jobs[place:] if each.portent and each.formula == job.formula]
            if later and not job.portent:
                most = self._most_crafts
                self.program.at_least({job.column: -1} | dict.fromkeys(later, -most), -most)

    def _portents(self, formulas: Iterable[str]) -> list[Task]:
        return [(name, portent) for name in formulas for portent in saved_portents(self.bench, name)]

    def _post(self, *ledgers: Ledger) -> None:
        for ledger in ledgers:
            for name, terms in ledger.items():
                self._change[name].update(terms)

    def _add_batches(self, tasks: Sequence[Task], turn: int) -> tuple[Ledger, Ledger]:
        """Adds a job for each task that could work. Returns what they use, and consume, as negative sums."""
        used: Ledger = defaultdict(Counter)
        consumed: Ledger = defaultdict(Counter)
        for (keeps_all, keeps_piece), group in groupby(sorted(tasks, key=_keeps), key=_keeps):
            alike = list(group)
            pool, drawn = self._add_pool([name for name, _ in alike])
            jobs = [job for task in alike if (job := self._add_job(*task, pool))]
            kept = self._keep_one_piece(jobs, drawn) if keeps_piece and not keeps_all else {}
            for name, terms in drawn.items():
                used[name].update(terms)
                if not keeps_all:
                    consumed[name].update(terms | ({kept[name]: 1} if kept else {}))
            self.batches.append(Batch(turn, jobs, kept))
        return used, consumed

    def _add_job(self, name: str, portent: Portent | None, pool: Pool) -> Job | None:
        if not (ways := openings(self.bench, name, portent, pool)):
            return None
        most = 1 if portent else self._most_crafts
        if name in self.goals and name not in self._feeders:
            most = min(most, self.program.bounds[self.goals[name]][1])
        column = self.program.column(most)
        row = self.program.exactly({column: -1})
        if most <= MAX_COPIES and is_vast(pool, ways, most):
            return Job(
                name, portent, column, row, (), [add_copy(self.program, row, pool, ways) for _ in range(most)]
            )
        pool.largest_need = list(map(max, pool.largest_need, self.bench.formulas[name].needs))
        return Job(name, portent, column, row, ways)

    def _keep_one_piece(self, jobs: Sequence[Job], drawn: Mapping[str, Terms]) -> dict[str, int]:
        kept = {name: self.program.column(1) for name in drawn}
        for name, terms in drawn.items():
            self.program.at_least(dict.fromkeys(terms, 1) | {kept[name]: -1})
        self.program.at_least({job.column: 1 for job in jobs} | dict.fromkeys(kept.values(), -1))
        return kept

    def _add_pool(self, formulas: Sequence[str]) -> tuple[Pool, dict[str, Terms]]:
        """Each piece counts for one element: it has a column for each, and all draw on the same stock."""
        pool, items = Pool(), self.bench.book.items
        drawn: dict[str, Terms] = {}

        def add_slot(element: int | None, value: int, materials: Iterable[str]) -> Slot:
            supplies = {}
            for name in materials:
                # Out of reach, so that scarcity is priced in the stock's row, which every slot shares.
                most = self._scope.supply[name] + (name in self._renewable) * self._most_crafts
                column = self.program.column(min(most, 10 * MAX_CRAFTS) + 1)
                supplies[column] = name
                drawn.setdefault(name, {})[column] = -1
            return Slot(self.program.exactly(dict.fromkeys(supplies, 1)), element, value, supplies)

        for e in sorted({e for name in formulas for e in needed_elements(self.bench, name)}):
            by_value: dict[int, list[str]] = {}
            for name in self._stocked:
                if value := items[name].values[e]:
                    by_value.setdefault(value, []).append(name)
            pool.slots[e] = [add_slot(e, value, by_value[value]) for value in sorted(by_value, reverse=True)]
        for core in sorted({core for name in formulas if (core := self.bench.formulas[name].core)}):
            uses = [(e, value) for e, value in enumerate(items[core].values) if value]
            pool.cores[core] = [add_slot(e, value, [core]) for e, value in uses] or [
                add_slot(None, 0, [core])
            ]
        return pool, drawn


def _keeps(task: Task) -> tuple[bool, bool]:
    effect = task[1].effect if task[1] else NO_HELP
    return effect.keeps_all, effect.keeps_piece


def _made(jobs: Iterable[Job]) -> Ledger:
    made: Ledger = defaultdict(Counter)
    for job in jobs:
        made[job.formula][job.column] = 1
    return made


def _in_whole_units(ticks: Mapping[int, int]) -> Objective:
    unit = math.gcd(*ticks.values()) or 1
    return Objective({column: each // unit for column, each in ticks.items() if each}, unit=unit)
