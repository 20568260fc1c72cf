"""Which formulas a plan would reach where no single craft does, so that nobody shops for what is in the bag.

The single-craft search rules most of them out, on a stock far richer than any plan could have. Most of the
rest yield to fetching the pieces of that search's moves. Only what is left needs the plans' model.
"""

from collections.abc import Iterable, Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.can_answer import Reach
from craftwise.alchemy.luck.brief import hint_for
from craftwise.alchemy.luck.feeding import feeders_of, feeding, may_prepare, solve_work
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.plans.at_best import AtBest, Hopes
from craftwise.alchemy.plans.fetch import Fetcher
from craftwise.alchemy.plans.scope import Prospects
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import Move
from craftwise.optimise.deadline import Deadline

WORK = 350
_BRANCHES = 300


def reach(bench: Bench, formulas: Iterable[str], *, time_limit: float | None = None) -> dict[str, Reach]:
    """Those of `formulas` that a plan makes, or might. No direct craft makes any of them for sure.

    To ask under some dice, put them in `bench.saved`.
    """
    if not may_prepare(bench):
        return {}
    work = Work.within(Deadline.after(time_limit), WORK)
    reacher = Reacher(bench, list(formulas), work, Deadline())
    return reacher.by_the_planner(reacher.greedily())


class Reacher:
    def __init__(self, bench: Bench, formulas: Sequence[str], work: Work, deadline: Deadline) -> None:
        self.bench, self.work, self._formulas, self._deadline = bench, work, formulas, deadline
        self.prospects = Prospects(bench)
        scope = self.prospects.scope(formulas)
        self.solve_work = solve_work(scope) / 2
        feeders = feeders_of(bench) & set(scope.formulas)
        self._at_best = at_best = AtBest(self.prospects, work, deadline)
        fed, self._depths = at_best.feeders(feeders, bench.usable)
        others = at_best.crafts(set(formulas) - feeders, bench.usable, self._depths)
        self._fetcher = Fetcher(at_best, fed.moves | others.moves, self._depths)
        self._possible = {
            *self._depths,
            *others.moves,
            *others.unknown,
            *self._fetcher.wholes,
            *at_best.by_recipe,
        }

    def greedily(self) -> dict[str, Reach]:
        found = {name: Reach(works=None) for name in self._formulas if name in self._possible}
        for searching in (False, True):
            for name in _undecided(found):
                if (actions := self._fetcher.one_more(name, searching=searching)) is not None:
                    found[name] = Reach(works=True, hint=hint_for(name, actions))
        return found

    def by_the_planner(self, found: dict[str, Reach]) -> dict[str, Reach]:
        """`found`, with what was undecided settled as far as the work allows."""
        found = dict(found)
        for name in _undecided(found):
            if self.work.affords(2 * self.solve_work):
                from craftwise.alchemy.plans.find import find
                from craftwise.alchemy.plans.question import PlanQuestion

                question = PlanQuestion(self.bench, {name: (1, 1)}, prospects=feeding(self.prospects, [name]))
                plan = find(question, lambda model: [model.steps()], self._deadline, nodes=_BRANCHES)
                if plan.best is not None:
                    found[name] = Reach(works=True, hint=hint_for(name, plan.best))
                elif plan.proven:
                    del found[name]
        return found

    def under_portents(self, formulas: Sequence[str], portents: Sequence[Portent]) -> dict[str, Hopes]:
        return self._at_best.hopes(formulas, portents, self.bench.usable, self._depths)

    def fetched(self, move: Move) -> Move | None:
        """A craft like `move`, whose pieces a sure plan can bring to hand."""
        for searching in (False, True):
            actions = self._fetcher.one_more(move.formula, searching=searching, last=move)
            if actions and isinstance(made := actions[-1][0], Move):
                return made
        return None


def _undecided(found: dict[str, Reach]) -> list[str]:
    return [name for name, each in found.items() if each.works is None]
