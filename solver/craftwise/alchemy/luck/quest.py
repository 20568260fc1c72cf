"""What is to be made, from which point of play, and the sure planner as seen from there."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from craftwise.alchemy.bench import Bench, Holding
from craftwise.alchemy.chances import RollCosts
from craftwise.alchemy.luck.feeding import crafts_for, feeding, solve_work
from craftwise.alchemy.luck.rolls import Effects, RollChances, Throw, effects_by_roll
from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.find import Aims, FoundPlan, find
from craftwise.alchemy.plans.model import Objective, PlanModel
from craftwise.alchemy.plans.question import PlanQuestion
from craftwise.alchemy.plans.scope import Prospects, Scope, needed_elements
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.search.asks import Ask
from craftwise.dice.hands import Hand
from craftwise.optimise.deadline import Deadline

Box = Mapping[str, frozenset[Hand]]
"""A set of rolls for each of some formulas."""
_MOST_HELPERS = 8
_BRANCHES = 300
"""A question about the dice takes dozens of solves, so each gives up after this many branches."""
_STEPS_A_PIECE = 100
"""One more piece of a goal is worth so many steps."""
_PLAIN = Throw.plain()


@dataclass(frozen=True)
class Quest:
    bench: Bench
    goals: Mapping[str, int]
    start: Mapping[str, int]
    """The counts that goals and costs are reckoned against."""
    crafted: Mapping[str, int] = field(default_factory=dict)
    """The pieces in hand that were made on the way, and so are never broken."""
    throws: Mapping[str, Throw] = field(default_factory=dict)
    """For the formulas whose rolls take a ritual."""
    prospects: Prospects | None = None
    """The bench's, if they have been worked out."""

    @cached_property
    def wanted(self) -> dict[str, int]:
        """How many of each goal must be in hand at the end."""
        return {name: self.start.get(name, 0) + count for name, count in self.goals.items()}

    @cached_property
    def lacking(self) -> dict[str, int]:
        held = self.bench.usable
        return {name: count - held[name] for name, count in self.wanted.items() if count > held[name]}

    @cached_property
    def scope(self) -> Scope:
        return self._feeding.scope(self.goals)

    @cached_property
    def _feeding(self) -> Prospects:
        return feeding(self._prospects, self.goals)

    @cached_property
    def _prospects(self) -> Prospects:
        return self.prospects or Prospects(self.bench)

    @cached_property
    def leads(self) -> list[str]:
        """The formulas of the goals that are still lacking."""
        return [name for name in self.lacking if name in self.scope.formulas]

    @cached_property
    def helpers(self) -> list[str]:
        """The other formulas that can feed a goal. Of many, the cores and then the strongest."""
        bench = self.bench
        cores = {bench.formulas[name].core for name in self.scope.formulas}
        elements = {e for name in self.leads for e in needed_elements(bench, name)}

        def promise(name: str) -> tuple[bool, int]:
            values = bench.book.items[name].values
            return name in cores or not any(values), max((values[e] for e in elements), default=0)

        others = [name for name in self.scope.formulas if name not in self.leads]
        return sorted(others, key=promise, reverse=True)[:_MOST_HELPERS]

    @cached_property
    def crafts(self) -> dict[str, int]:
        return crafts_for(self.bench, self.lacking)

    @cached_property
    def has_copies(self) -> bool:
        return any(self.crafts[name] > 1 for name in self.leads)

    @cached_property
    def one_roll_each(self) -> bool:
        """Whether the goals' first rolls are all the dice there will be."""
        return not (self.has_copies or self.helpers or self.scope.inputs & {*self.leads})

    @cached_property
    def solve_work(self) -> float:
        return solve_work(self.scope)

    @cached_property
    def allowed(self) -> dict[Hand, Effects]:
        """What each hand that may turn up allows."""
        rules = self.bench.house_rules
        incense = self.throws or any(len(dice) == 4 for dice in self.bench.saved.values())
        return effects_by_roll(rules) | (effects_by_roll(rules, 4) if incense else {})

    def direct_costs(self, formulas: Sequence[str]) -> RollCosts:
        return RollCosts.of(self.bench, [Ask.making(self.bench.book, name) for name in formulas], Deadline())

    def throw(self, formula: str) -> Throw:
        return self.throws.get(formula, _PLAIN)

    def waiting(self, formula: str) -> RollChances:
        """The dice for the formula's next craft."""
        saved = self.bench.saved.get(formula)
        return {saved: 1.0} if saved else self.throw(formula).chances

    def every_roll(self, formulas: Iterable[str]) -> dict[str, frozenset[Hand]]:
        return {name: frozenset(self.waiting(name)) for name in formulas}

    def share(self, rolls: Mapping[str, Iterable[Hand]]) -> float:
        """The chance that each of these formulas gets one of its rolls."""
        return math.prod(math.fsum(map(self.waiting(name).__getitem__, rolls[name])) for name in rolls)

    def with_dice(self, dice: Mapping[str, Hand]) -> Quest:
        return replace(
            self, bench=replace(self.bench, saved={**self.bench.saved, **dice}), prospects=self._prospects
        )

    def holding(self, hand: Mapping[str, int]) -> Quest:
        """With these pieces in hand, whoever's bags they lie in."""
        stock = tuple(Holding.model_construct(item=name, count=count) for name, count in hand.items())
        return replace(self, bench=replace(self.bench, stock=stock), prospects=None)

    def alone(self, goal: str) -> Quest:
        """Just one more piece of this goal."""
        return replace(self, goals={goal: 1}, start=self.bench.usable, prospects=self._prospects)

    def cost(self, hand: Mapping[str, int]) -> int:
        """What a party that ends with `hand` is short of, in ticks."""
        return self.bench.book.cost_of(self.spent(hand))

    def spent(self, hand: Mapping[str, int]) -> dict[str, int]:
        return {name: short for name, count in self.start.items() if (short := count - hand.get(name, 0)) > 0}

    def cheapest(self, *, quickly: bool = False) -> FoundPlan:
        """The cheapest sure plan under the waiting dice. `quickly` breaks no ties, and may give up."""
        if quickly:
            return self._find(lambda model: [model.cost(), *model.no_idle_rounds()], self._prospects)
        return self._find(PlanModel.cheapest, self._prospects, nodes=None)

    def likeliest(self, prices: Mapping[str, Mapping[Portent, int]]) -> FoundPlan:
        """The plan of least price, where each formula's first craft may take any portent that has one."""

        def price(model: PlanModel) -> list[Objective]:
            terms = dict(model.steps().terms)
            for job in model.jobs:
                if job.portent and job.formula in prices:
                    terms[job.column] += prices[job.formula][job.portent]
            return [Objective(terms)]

        return self._find(price, self._feeding, hopes={name: list(each) for name, each in prices.items()})

    def furthest(self) -> Sequence[Action]:
        """A sure plan for as many pieces of the goals as have one."""

        def most_pieces(model: PlanModel) -> list[Objective]:
            terms = {**model.steps().terms, **dict.fromkeys(model.goals.values(), -_STEPS_A_PIECE)}
            return [Objective(terms, floor=-_STEPS_A_PIECE * sum(self.goals.values()))]

        return self._find(most_pieces, self._feeding, in_part=True).best or ()

    def _find(
        self,
        aims: Aims,
        prospects: Prospects,
        *,
        hopes: Mapping[str, Sequence[Portent]] | None = None,
        in_part: bool = False,
        nodes: int | None = _BRANCHES,
    ) -> FoundPlan:
        goals = {name: (0 if in_part else count, count) for name, count in self.goals.items()}
        question = PlanQuestion(
            self.bench,
            goals,
            hopes=hopes or {},
            start=self.start,
            unbreakable=self.crafted,
            prospects=prospects,
        )
        return find(question, aims, Deadline.after(None, "Planning"), nodes=nodes)
