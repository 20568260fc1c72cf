"""Which formulas a plan would reach where no single craft does, so that nobody shops for what is in the bag.

The single-craft search rules most of them out, on a stock far richer than any plan could have. Most of the
rest yield to fetching the pieces of that search's moves. Only what is left needs the plans' model.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.plans.at_best import AtBest
from craftwise.alchemy.plans.effort import Effort
from craftwise.alchemy.plans.fetch import Fetcher
from craftwise.alchemy.plans.replay import Action, Break
from craftwise.alchemy.plans.scope import scope_of
from craftwise.alchemy.referee import Move
from craftwise.model import Frozen
from craftwise.optimise.deadline import Deadline
from craftwise.report import listed

TIME_LIMIT = 0.5
_MOST_NAMED = 3


class Reach(Frozen):
    works: bool | None
    """None if it would take too long to tell."""
    hint: str | None = None
    """What one such plan does first, such as "break the Shovel first". A cheaper plan may go another way."""


def reach(bench: Bench, formulas: Iterable[str], *, time_limit: float | None = None) -> dict[str, Reach]:
    """Those of `formulas` that a plan makes, or might. No direct craft makes any of them for sure.

    To ask under some dice, put them in `bench.saved`.
    """
    book, formulas, effort = bench.book, list(formulas), Effort(Deadline.after(time_limit, "Planning"))
    cores = {formula.core for formula in bench.formulas.values()}
    feeders = {name for name in bench.formulas if name in cores or any(book.items[name].values)}
    if not formulas or not (feeders or any(bench.usable[name] for name in book.parts)):
        return {}
    scope = scope_of(bench, formulas)
    feeders &= set(scope.formulas)
    at_best = AtBest(bench, effort)
    fed, depths = at_best.feeders(feeders, bench.usable)
    others = at_best.crafts(set(formulas) - feeders, bench.usable, depths)
    fetcher = Fetcher(at_best, fed.moves | others.moves, depths)
    possible = {*depths, *others.moves, *others.unknown, *fetcher.wholes}
    found = {name: Reach(works=None) for name in formulas if name in possible}

    def undecided() -> list[str]:
        return [name for name, each in found.items() if each.works is None]

    for searching in (False, True):
        for name in undecided():
            if (actions := fetcher.one_more(name, searching=searching)) is not None:
                found[name] = Reach(works=True, hint=_hint(name, actions))
    for name in undecided():
        if name not in fetcher.wholes and _needs_its_core_twice(at_best, name, feeders):
            found[name] = Reach(works=False)
        elif effort.allows(10 + 1.5 * len(feeders) + len(scope.items) / 20):
            from craftwise.alchemy.plans.planner import any_plan

            works, steps = any_plan(bench, {name: 1}, effort.deadline)
            found[name] = Reach(works=works, hint=_hint(name, steps) if steps else None)
    return {name: each for name, each in found.items() if each.works is not False}


def _needs_its_core_twice(at_best: AtBest, name: str, feeders: set[str]) -> bool:
    """Whether the formula depends on some intermediate that would use up its own last core."""
    bench = at_best.bench
    core = bench.formulas[name].core
    if not core or not bench.usable[core] or core in feeders or core in bench.book.parts:
        return False
    if not feeders.isdisjoint(bench.saved):
        return False
    _, depths = at_best.feeders(feeders, bench.usable - Counter([core]))
    return not any(at_best.crafts([name], bench.usable, depths))


def _hint(goal: str, actions: Sequence[Action]) -> str:
    def some(verb: str, names: Sequence[str]) -> list[str]:
        named = [f"the {name}" if verb == "break" else name for name in dict.fromkeys(names)]
        if len(named) > _MOST_NAMED:
            named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} other things"]
        return [f"{verb} {listed(named)}"] if named else []

    broken = [action.item for action, _ in actions if isinstance(action, Break)]
    crafted = [action.formula for action, _ in actions if isinstance(action, Move)]
    if goal not in crafted:
        return f"{some('break', broken)[0]} to get one"
    return ", then ".join(some("break", broken) + some("craft", crafted[:-1])) + " first"
