"""A plan as one integer program: what is broken, crafted, followed, traded, kept, borrowed and found.

Its heart is a balance for each item, as in a Petri net's state equation:

    Logs:    2 held − planks_made ≥ 0
    Planks:  0 held + 4 planks_made − 5 boats_made ≥ 0
    Boats:   boats_made ≥ 1 wanted

A balance knows nothing of order, so it allows every real plan, and a few that cannot be followed. `legs.py`
tightens it where that happens.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from craftwise.alchemy.bench import Offer
from craftwise.alchemy.plans.batches import Attempt, Batch, Batcher, Ledger, keeps, new_ledger
from craftwise.alchemy.plans.legs import Leg, Outline
from craftwise.alchemy.plans.network import CraftJob
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.recipes.reachable import MAX_TIMES, Task, needs_of
from craftwise.optimise.program import Program, Terms, total


@dataclass(frozen=True)
class Objective:
    terms: Terms
    floor: int = 0
    """No plan does better than this."""
    unit: int = 1


@dataclass(frozen=True)
class RecipeColumns:
    offer: Offer
    times: int
    chosen: dict[str, dict[str, int]]
    """For each ingredient that is a group: how many pieces of each member go in."""


@dataclass
class LegColumns:
    batches: list[Batch] = field(default_factory=list)
    recipes: list[RecipeColumns] = field(default_factory=list)

    @property
    def jobs(self) -> list[CraftJob]:
        return [job for batch in self.batches for job in batch.jobs]

    @property
    def tasks(self) -> dict[int, Task]:
        """By the column that counts its steps."""
        return {job.column: job.formula for job in self.jobs} | {
            each.times: each.offer for each in self.recipes
        }


class PlanModel:
    def __init__(self, question: PlanQuestion, outline: Outline | None = None) -> None:
        outline = outline or Outline()
        self.question, self.bench, self.scope = question, question.bench, question.scope
        self.program = Program(has_cycles=self.scope.may_loop)
        self.demand_rows: list[int] = []
        """The rows that doing nothing would not meet."""
        self._batcher = Batcher(question, self.program)
        self._change, self._made = new_ledger(), new_ledger()

        bench, scope, column = self.bench, self.scope, self.program.column
        self.goals = {name: column(most, fewest) for name, (fewest, most) in sorted(question.goals.items())}
        self.borrowed = {
            name: column(bench.usable[name] - bench.own[name])
            for name in scope.items
            if bench.usable[name] > bench.own[name]
        }
        self.breaks = {
            name: column(min(scope.supply[name], MAX_TIMES))
            for name in scope.items
            if name in bench.book.parts and scope.supply[name]
        }
        self._break_first()
        self.found = {
            name: column(question.to_find[name]) for name in scope.items if name in question.to_find
        }
        for name, found in self.found.items():
            self._change[name][found] += 1
        self._before_crafting = {name: Counter(terms) for name, terms in self._change.items()}
        self.legs = [self._add_leg(outline.legs, number) for number in range(len(outline.legs))]
        self._tool_users = self._users_of_tools(*self.legs)
        for tool in sorted(outline.tools):
            self.demand_rows.append(self.program.at_least(*self._holds_at_some_time(tool)))
        self._use_each_portent_once()
        self._keep_within_the_shops_limits()
        self._short = self._end_with_the_goals()

    @property
    def jobs(self) -> list[CraftJob]:
        return [job for leg in self.legs for job in leg.jobs]

    def missing_tools(self, values: Sequence[int]) -> dict[str, frozenset[Task]]:
        """The tools that a solution uses but never has, each with all the tasks that need it."""
        missing = {}
        for tool, users in self._tool_users.items():
            terms, floor = self._holds_at_some_time(tool)
            if any(values[column] for column in users) and total(terms, values) < floor:
                missing[tool] = frozenset(
                    task for task in self.scope.tasks if tool in needs_of(self.bench, task).tools
                )
        return missing

    def cheapest(self) -> list[Objective]:
        """The aims of a plan. Ties go to fewer steps, and then to less borrowing."""
        return [self.cost(), self.steps(), self.borrowing()]

    def most_of(self, goal: str) -> list[Objective]:
        shortfall = Objective({self.goals[goal]: -1}, floor=-self.question.goals[goal][1])
        return [shortfall, *self.no_idle_rounds()]

    def cost(self) -> Objective:
        """What the party is short of at the end. Leftovers earn no credit."""
        return _in_whole_units(self._cost_in_ticks())

    def loss(self, worths: Mapping[str, int]) -> Objective:
        """The cost, less the worth in ticks of each piece of the goals."""
        for name, goal in self.goals.items():
            if name in self._short and worths[name] > self.bench.book.costs[name]:
                self._either_gain_or_spend(goal, self._short[name])
        loss = _in_whole_units(
            self._cost_in_ticks() | {goal: -worths[name] for name, goal in self.goals.items()}
        )
        floor = sum(loss.terms.get(goal, 0) * self.program.bounds[goal][1] for goal in self.goals.values())
        return Objective(loss.terms, floor, loss.unit)

    def steps(self) -> Objective:
        otherwise = {part for name in self.breaks for part in self.bench.book.parts[name]} | self.found.keys()
        otherwise |= {name for offer in self.scope.offers for name in offer.recipe.gives}
        floor = sum(
            math.ceil(max(0, fewest - self.question.gained(name)) / self.bench.formulas[name].makes)
            for name, (fewest, _) in self.question.goals.items()
            if name in self.bench.formulas and name not in otherwise
        )
        columns = chain(self.breaks.values(), *(leg.tasks for leg in self.legs))
        return Objective(dict.fromkeys(columns, 1), floor)

    def no_idle_rounds(self) -> list[Objective]:
        """An aim that ignores steps could follow recipes any number of times, for nothing."""
        return [self.steps()] if self.scope.offers or self.scope.may_loop else []

    def borrowing(self) -> Objective:
        return Objective(dict.fromkeys(self.borrowed.values(), 1))

    def shopping(self) -> Objective:
        """Even a free thing has to be fetched, so it counts as the cheapest of the others does."""
        costs = {column: self.bench.book.costs[name] for name, column in self.found.items()}
        least = min(filter(None, costs.values()), default=1)
        return _in_whole_units({column: cost or least for column, cost in costs.items()})

    def _cost_in_ticks(self) -> Terms:
        terms: Counter[int] = Counter()
        for name in self.scope.items:
            cost = self.bench.book.costs[name]
            if name in self._short:
                terms[self._short[name]] = cost
            elif name not in self.goals and self.bench.usable[name] > self.question.gained(name):
                terms.update({column: -count * cost for column, count in self._change[name].items()})
        return dict(terms)

    def _either_gain_or_spend(self, goal: int, short: int) -> None:
        gains = self.program.column(1)
        most_gained, most_spent = self.program.bounds[goal][1], self.program.bounds[short][1]
        self.program.at_least({gains: most_gained, goal: -1})
        self.program.at_least({gains: -most_spent, short: -1}, -most_spent)

    def _break_first(self) -> None:
        for name, broken in self.breaks.items():
            self._change[name][broken] -= 1
            for part in self.bench.book.items[name].parts:
                self._change[part.item][broken] += part.count
        for name in self.breaks:
            self._must_hold([name])
            if crafted := self.question.unbreakable.get(name):
                self.program.at_least(self._change[name], crafted - self.bench.usable[name])

    def _must_hold(self, names: Iterable[str], *more: Mapping[int, int]) -> None:
        """The crafter's own pieces, those borrowed and the change so far, with `more`, are not negative."""
        terms: Counter[int] = Counter()
        for each in chain((self._change[name] for name in names), more):
            terms.update(each)
        if any(weight < 0 for weight in terms.values()):
            terms.update(self.borrowed[name] for name in names if name in self.borrowed)
            self.program.at_least(terms, -sum(self.bench.own[name] for name in names))

    def _end_with_the_goals(self) -> dict[str, int]:
        """Returns a column for how many short the party ends, where the change alone would not tell."""
        shorts = {}
        for name in self.scope.items:
            gained, change = self.question.gained(name), dict(self._change[name])
            at_start = self.bench.usable[name] - gained
            if name in self.goals:
                change[self.goals[name]] = -1
                may_be_short = self.question.goals[name][0] == 0
            else:
                may_be_short = bool(gained) or any(count > 0 for count in change.values())
            if may_be_short and at_start:
                shorts[name] = self.program.column(at_start)
                change[shorts[name]] = 1
            if name in self.goals:
                self.demand_rows.append(self.program.at_least(change, -gained))
            elif name in shorts:
                self.program.at_least(change, -gained)
            has_a_row = name in self.goals or name in shorts
            if not has_a_row or gained > 0 or (name in shorts and name in self.borrowed):
                self._must_hold([name])
        return shorts

    def _add_leg(self, legs: Sequence[Leg], number: int) -> LegColumns:
        leg, tasks = legs[number], self._tasks_in(legs, number)
        formulas = [task for task in tasks if isinstance(task, str)]
        attempts: list[Attempt] = [
            (name, portent)
            for name in formulas
            if name not in leg.begun
            for portent in self.question.portents(name)
        ]
        plain: list[Attempt] = [(name, None) for name in formulas]
        added = LegColumns()
        taken, given = new_ledger(), new_ledger()
        for task, most in tasks.items():
            if isinstance(task, Offer):
                added.recipes.append(self._add_recipe(task, most, taken, given))
        if leg.one_of:
            added.batches += self._batcher.add(attempts + plain, most=1)
            self._take_one_step(added, taken)
        else:
            added.batches += self._batcher.add([each for each in attempts if not any(keeps(each))] + plain)
            keeping = {
                name: self._batcher.add([each for each in attempts if each[0] == name and any(keeps(each))])
                for name in dict(attempts)
            }
            added.batches += chain(*keeping.values())
            self._have_what_is_kept_at_some_time(keeping, added, given)

        crafted = self._crafted(added.jobs)
        for ledger in (taken, given, crafted, *(batch.consumed for batch in added.batches)):
            for name, terms in ledger.items():
                self._change[name].update(terms)
        for name, terms in chain(given.items(), crafted.items()):
            self._made[name].update(terms)
        if number < len(legs) - 1 and not leg.one_of:
            for name in self.scope.items:
                self._must_hold([name])
        return added

    def _tasks_in(self, legs: Sequence[Leg], number: int) -> dict[Task, int]:
        """With the most times that each could be done. What feeds nothing is left to the last leg."""
        leg, last = legs[number], legs[-1]
        times = self.question.reachable_in(legs[: number + 1]).times
        may_wait = number < len(legs) - 1 and not leg.one_of
        return {
            task: most
            for task, most in times.items()
            if leg.allows(task) and not (may_wait and last.allows(task) and self._only_consumes(task))
        }

    def _only_consumes(self, task: Task) -> bool:
        _, tools, gives = needs_of(self.bench, task)
        has_portent = isinstance(task, str) and self.question.portents(task)
        return not tools and not has_portent and self.scope.inputs.isdisjoint(gives)

    def _add_recipe(self, offer: Offer, most: int, taken: Ledger, given: Ledger) -> RecipeColumns:
        added = RecipeColumns(offer, self.program.column(most), {})
        for name, count in offer.recipe.takes.items():
            if name in self.bench.book.groups:
                members = self._possible(name)
                added.chosen[name] = {
                    each: self.program.column(min(most * count, MAX_TIMES)) for each in members
                }
                self.program.exactly(dict.fromkeys(added.chosen[name].values(), 1) | {added.times: -count})
                for each, column in added.chosen[name].items():
                    taken[each][column] -= 1
            else:
                taken[name][added.times] -= count
        for name, count in offer.recipe.gives.items():
            given[name][added.times] += count
        return added

    def _possible(self, name: str) -> list[str]:
        return [each for each in self.bench.book.members(name) if self.scope.most_pieces[each]]

    def _crafted(self, jobs: Iterable[CraftJob]) -> Ledger:
        crafted = new_ledger()
        for job in jobs:
            crafted[job.formula][job.column] = self.bench.formulas[job.formula].makes
        return crafted

    def _users_of_tools(self, *legs: LegColumns) -> dict[str, list[int]]:
        users: dict[str, list[int]] = {}
        for column, task in chain(*(leg.tasks.items() for leg in legs)) if self.scope.tools else ():
            for tool in needs_of(self.bench, task).tools:
                users.setdefault(tool, []).append(column)
        return users

    def _take_one_step(self, leg: LegColumns, taken: Ledger) -> None:
        """All that it uses is in hand before it, and each of its tools besides."""
        self.demand_rows.append(self.program.at_least(dict.fromkeys(leg.tasks, 1), 1))
        self.program.at_least(dict.fromkeys(leg.tasks, -1), -1)
        used = [taken, *(batch.used for batch in leg.batches)]
        for name in self.scope.items:
            self._must_hold([name], *(each[name] for each in used if name in each))
        for tool, users in self._users_of_tools(leg).items():
            members = self._possible(tool)
            in_use = (each[name] for each in used for name in members if name in each)
            self._must_hold(members, dict.fromkeys(users, -1), *in_use)

    def _have_what_is_kept_at_some_time(
        self, keeping: Mapping[str, list[Batch]], leg: LegColumns, given: Ledger
    ) -> None:
        crafted = self._crafted(leg.jobs)
        for formula, batches in keeping.items():
            for name in dict.fromkeys(chain(*(batch.used for batch in batches))):
                by_other_crafts = {} if name == formula else crafted[name]
                self._must_hold(
                    [name], given[name], by_other_crafts, *(batch.used[name] for batch in batches)
                )

    def _holds_at_some_time(self, tool: str) -> tuple[Terms, int]:
        """A row: some piece that serves is there once the breaking is done, or is made without its help."""
        terms: Counter[int] = Counter()
        members, users = self._possible(tool), set(self._tool_users.get(tool, ()))
        for name in members:
            terms.update(self._before_crafting.get(name, {}))
            terms.update(column for column in self._made[name] if column not in users)
            terms.update([self.borrowed[name]] if name in self.borrowed else [])
        return dict(terms), 1 - sum(self.bench.own[name] for name in members)

    def _use_each_portent_once(self) -> None:
        by_formula: dict[str, list[int]] = {}
        for job in self.jobs:
            if job.portent:
                by_formula.setdefault(job.formula, []).append(job.column)
        for columns in by_formula.values():
            self.program.at_least(dict.fromkeys(columns, -1), -1)

    def _keep_within_the_shops_limits(self) -> None:
        by_trade: dict[Offer, list[int]] = {}
        for each in chain(*(leg.recipes for leg in self.legs)):
            if each.offer.shop:
                by_trade.setdefault(each.offer, []).append(each.times)
        for offer, columns in by_trade.items():
            if (limit := self.bench.recipes[offer]) is not None:
                self.program.at_least(dict.fromkeys(columns, -1), -limit)


def _in_whole_units(ticks: Mapping[int, int]) -> Objective:
    unit = math.gcd(*ticks.values()) or 1
    return Objective({column: each // unit for column, each in ticks.items() if each}, unit=unit)
