"""Buy or make: one CP-SAT model over items, parts, blueprints, tools and the tools' own tools.

Rail Cannon      bought + made = 1
Capacitor Bank   bought + made + 1 owned ≥ 2 × Rail Cannons made
Making any Rail Cannon takes its blueprint and the C-Rank tools, which are bought or made in their turn.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, get_args

from craftwise.optimise.cp_sat import minimise, new_model, weighted
from craftwise.optimise.deadline import Deadline
from craftwise.optimise.result import Result
from craftwise.overseer.batches import Packing
from craftwise.overseer.designs import Workshop
from craftwise.overseer.making import making, why_not_made
from craftwise.overseer.needs import Wanted, most_needed
from craftwise.overseer.prices import TRADE, Cost, Price
from craftwise.overseer.project import Budget
from craftwise.overseer.schedule import Choices
from craftwise.overseer.steps import HOURS_IN_A_DAY
from craftwise.overseer.times import reading_hours, repair_hours

if TYPE_CHECKING:
    from craftwise.optimise.cp_sat import Sum, Variable

Resource = Literal["ranks", "points", "days"]
RESOURCES: tuple[Resource, ...] = get_args(Resource)
_FINEST = 10**9
"""Means are compared in whole billionths, or more coarsely where the totals would overflow."""
_LARGEST = 2**56


@dataclass(frozen=True)
class _Term:
    """What one unit of a variable costs if no roll fails, and on average, and its mean hours."""

    variable: Variable
    most: int
    price: Price
    mean: Cost
    hours: float


def choose(
    shop: Workshop,
    wanted: Wanted,
    budget: Budget,
    least: Resource | None = None,
    deadline: Deadline | None = None,
) -> Result[Choices]:
    """The plan of least mean cost within `budget` or, to explain a shortfall, the one that uses `least`."""
    return _BuyOrMake(shop, wanted, budget).solve(least, deadline or Deadline(label="Buy or make"))


class _BuyOrMake:
    def __init__(self, shop: Workshop, wanted: Wanted, budget: Budget) -> None:
        self.shop, self.wanted, self.budget = shop, wanted, budget
        self.model = new_model()
        self.terms: list[_Term] = []
        self.most = most_needed(shop, wanted)
        self.makeable = [name for name, most in self.most.items() if most and not why_not_made(shop, name)]
        self.packings: list[Packing] = []
        self.reading_hours: dict[str, float] = {}

        self.buy = {
            name: self._paid(most if wanted.can_buy(shop, name) else 0, shop[name].price)
            for name, most in self.most.items()
        }
        self.make = {name: self._made(name) for name in self.makeable}
        self.any_made = {name: self._any([self.make[name]]) for name in self.makeable}
        self._every_need_is_met()
        self._blueprints_are_paid_once()
        self._work_needs_tools()
        self._cheap_items_share_days()

    def _paid(self, most: int, price: Price, mean: Cost | None = None, hours: float = 0) -> Variable:
        variable = self.model.new_int_var(0, most, "")
        self.terms.append(_Term(variable, most, price, mean or price.times(), hours))
        return variable

    def _takes(self, variable: Variable, most: int, hours: float) -> None:
        self.terms.append(_Term(variable, most, Price(), Cost(), hours))

    def _made(self, name: str) -> Variable:
        design = self.shop[name]
        odds = making(design, self.shop.rules)
        hours = 0 if design.quote.per_batch else odds.mean_days * HOURS_IN_A_DAY
        return self._paid(self.most[name], design.materials, design.materials.times(1 / odds.chance), hours)

    def _any(self, counts: list[Variable]) -> Variable:
        some = self.model.new_bool_var("")
        self.model.add(sum(counts) >= some)
        for count in counts:
            self.model.add(count <= count.domain.max() * some)
        return some

    def _got(self, name: str) -> Sum:
        return self.buy[name] + self.make.get(name, 0)

    def _held(self, tools: str, made: bool = True) -> Sum:
        return (self._got(tools) if made else self.buy[tools]) + self.shop.items[tools].owned

    def _every_need_is_met(self) -> None:
        """What is owned comes off the parts, never off what is wanted."""
        as_part: dict[str, list[Sum]] = defaultdict(list)
        for name, made in self.make.items():
            for part, each in self.shop[name].parts.items():
                as_part[part].append(each * made)
        for name in self.most:
            if name in self.shop.tool_sets:
                self.model.add(self._held(name) <= 1)
                continue
            asked, owned = self.wanted.want.get(name, 0), self.shop.items[name].owned
            self.model.add(self._got(name) >= asked + sum(as_part[name]) - owned)
            self.model.add_linear_constraint(self._got(name), asked, self.most[name])

    def _blueprints_are_paid_once(self) -> None:
        shop, repairs = self.shop, self.wanted.repairs
        unread = [name for name in dict.fromkeys([*self.makeable, *repairs]) if shop[name].unread]
        self.reading_hours = reading_hours(shop, unread)
        only_to_repair = []
        for name in unread:
            read = self._paid(1, shop[name].blueprint_price, hours=self.reading_hours[name])
            self.model.add(read == (1 if name in repairs else self.any_made[name]))
            if name in repairs:
                only_to_repair.append(self.model.new_bool_var(""))
                self.model.add(only_to_repair[-1] == 1 - self.any_made.get(name, 0))
        self._rests_between(only_to_repair)
        for name, lost in repairs.items():
            taken = repair_hours(shop[name], lost).mean
            self.model.add(self._paid(1, shop[name].repair_price * lost, hours=taken) == 1)

    def _rests_between(self, readings: list[Variable]) -> None:
        """Readings with no day of making between them have a rest there instead."""
        if len(readings) > 1:
            rests = self._paid(len(readings), Price(), hours=self.shop.tables.rest_hours)
            self.model.add(rests >= sum(readings) - 1)

    def _work_needs_tools(self) -> None:
        sets = list(self.shop.tool_sets)
        for name in self.wanted.repairs:
            if serving := self.shop.tools_for(self.shop[name]):
                self.model.add(sum(map(self._held, serving)) >= 1)
        for name in self.makeable:
            if not (serving := self.shop.tools_for(self.shop[name])):
                continue
            # A set cannot help to make itself, or a lesser set from which it is then made.
            too_late = sets[sets.index(name) :] if name in sets else []
            at_hand = [self._held(each, made=each not in too_late) for each in serving]
            self.model.add(sum(at_hand) >= self.any_made[name])
            self._lost_furnaces_are_bought_again(name, serving)

    def _lost_furnaces_are_bought_again(self, name: str, serving: list[str]) -> None:
        odds, most = making(self.shop[name], self.shop.rules), self.most[name]
        if not odds.furnace_lost:
            return
        shares = []
        for place, furnace in enumerate(serving):
            shares.append(
                self._paid(most, Price(), self.shop[furnace].price.times(odds.furnace_lost / odds.chance))
            )
            self.model.add(shares[-1] <= most * self._held(furnace))
            for lesser in serving[:place]:
                self.model.add(shares[-1] <= most * (1 - self._held(lesser)))
        self.model.add(sum(shares) == self.make[name])

    def _cheap_items_share_days(self) -> None:
        for group in self.shop.batch_groups(self.makeable):
            most = sum(self.most[name] for name in group)
            packing = Packing(self.model, self.shop, {name: self.make[name] for name in group}, most)
            days = making(self.shop[group[0]], self.shop.rules).mean_days
            self._takes(packing.days, most, days * HOURS_IN_A_DAY)
            unread = [name for name in group if self.shop[name].unread]
            self._rests_between([self.any_made[name] for name in unread])
            self._only_whole_batches_fit(packing, days, unread)
            self.packings.append(packing)

    def _only_whole_batches_fit(self, packing: Packing, batch_days: float, unread: list[str]) -> None:
        """The most batches after each number of readings. The budget implies it, but proofs stall without."""
        if self.budget.days is None or not unread:
            return
        reading, rest = min(self.reading_hours[name] for name in unread), self.shop.tables.rest_hours
        counts = list(range(len(unread) + 1))
        left = [self.budget.days - (n * reading + max(0, n - 1) * rest) / HOURS_IN_A_DAY for n in counts]
        exactly = [self.model.new_bool_var("") for _ in counts]
        self.model.add(sum(exactly) == 1)
        self.model.add(weighted(exactly, counts) == sum(self.any_made[name] for name in unread))
        self.model.add(packing.days <= weighted(exactly, [math.floor(d / batch_days + 1e-3) for d in left]))

    def _sum(self, weights: Iterable[float], finest: int = _FINEST) -> tuple[Sum, float]:
        """The weighted terms in whole numbers, and the factor that made them so."""
        weights = list(weights)
        largest = sum(weight * term.most for weight, term in zip(weights, self.terms, strict=True))
        scale = min(finest, 10 ** math.floor(math.log10(_LARGEST / max(largest, 1))))
        return weighted([term.variable for term in self.terms], [round(w * scale) for w in weights]), scale

    def solve(self, least: Resource | None, deadline: Deadline) -> Result[Choices]:
        used = {
            "ranks": self._sum((term.price.in_e / TRADE for term in self.terms), TRADE),
            "points": self._sum((term.price.points for term in self.terms), 1),
            "days": self._sum((term.hours / HOURS_IN_A_DAY for term in self.terms), HOURS_IN_A_DAY * 10**5),
        }
        for resource, (total, scale) in used.items():
            if (limit := getattr(self.budget, resource)) is not None:
                self.model.add(total <= math.floor(limit * scale + 1e-6))
        orders = [term.mean.order(self.shop.project.d_worth) for term in self.terms]
        objectives = [used[least]] if least else [self._sum(order[i] for order in orders) for i in (0, 1)]
        if not least:
            objectives.append(used["days"])
        solution = minimise(self.model, *(total for total, _ in objectives), deadline=deadline)
        bound = None if solution.bound is None else solution.bound / objectives[0][1]
        if not solution.works:
            return Result(None, solution.proven, bound)
        choices = Choices(
            make={name: solution[count] for name, count in self.make.items() if solution[count]},
            buy={name: solution[count] for name, count in self.buy.items() if solution[count]},
            batches=tuple(batch for packing in self.packings for batch in packing.batches(solution)),
        )
        return Result(choices, solution.proven, bound)
