"""What the plan model is asked."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.legs import Leg
from craftwise.alchemy.plans.scope import Prospects, Scope, saved_portents
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.recipes.reachable import Reachable, needs_of, reachable


def exactly(goals: Mapping[str, int]) -> dict[str, tuple[int, int]]:
    return {name: (count, count) for name, count in goals.items()}


@dataclass(frozen=True)
class PlanQuestion:
    bench: Bench
    goals: Mapping[str, tuple[int, int]]
    """The fewest and the most that are wanted of each. With a fewest of 0 the item may also be spent."""
    to_find: Mapping[str, int] = field(default_factory=dict)
    """The most of each item that a shopping list may have."""
    hopes: Mapping[str, Sequence[Portent]] = field(default_factory=dict)
    """Portents that a formula's first craft may choose from, in place of any that are saved."""
    start: Mapping[str, int] | None = None
    """Half way through a plan: the counts at its start, against which goals and costs are reckoned."""
    unbreakable: Mapping[str, int] = field(default_factory=dict)
    """Half way through a plan: the pieces in hand that it has crafted."""
    prospects: Prospects | None = None
    """Worked out beforehand, to share among many questions to one bench."""

    @cached_property
    def scope(self) -> Scope:
        return self._prospects.scope(self.goals)

    @cached_property
    def _prospects(self) -> Prospects:
        return self.prospects or Prospects(self.bench, self.to_find)

    def tools_behind(self, tools: Iterable[str]) -> set[str]:
        """The *landmarks* of these tools: the other tools that every way of getting them needs."""
        waiting, seen = list(tools), set[str]()
        for name in waiting:
            members = self.bench.book.members(name)
            if any(self.scope.supply[each] or each in self.to_find for each in members):
                continue
            makers = (task for each in members for task in self._prospects.makers.get(each, ()))
            named = [
                {*needs.takes, *needs.tools} for needs in (needs_of(self.bench, task) for task in makers)
            ]
            in_every_way = set.intersection(*named) if named else set()
            waiting += in_every_way - seen
            seen |= in_every_way
        return seen & self.scope.tools

    def reachable_in(self, legs: Sequence[Leg]) -> Reachable:
        scope = self.scope
        tasks = [task for task in scope.tasks if any(leg.allows(task) for leg in legs)]
        if len(tasks) == len(scope.tasks):
            return Reachable(scope.most_pieces, scope.tasks)
        return reachable(self.bench, scope.supply + Counter(self.to_find), tasks)

    def is_out_of_reach(self, legs: Sequence[Leg]) -> bool:
        """Whether reachability alone rules the goals out, which spares building a model."""
        most, held = self.reachable_in(legs).pieces, self.bench.usable
        return any(
            most[name] - held[name] + self.gained(name) < fewest
            for name, (fewest, _) in self.goals.items()
            if fewest
        )

    def portents(self, formula: str) -> Sequence[Portent]:
        return self.hopes[formula] if formula in self.hopes else saved_portents(self.bench, formula)

    def gained(self, item: str) -> int:
        """How many more there are now than at the start."""
        return 0 if self.start is None else self.bench.usable[item] - self.start.get(item, 0)
