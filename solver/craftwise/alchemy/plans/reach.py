"""Which formulas a plan would reach where no single craft does, so that nobody shops for what is in the bag.

The single-craft search rules most of them out, on a stock far richer than any plan could have. Most of the rest
yield to fetching the pieces of that search's moves. Only what is left needs the plans' model.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.plans.clock import Clock
from craftwise.alchemy.plans.replay import Action, Break, consumed_by, replay
from craftwise.alchemy.plans.scope import salvage, saved_portents, scope_of, wholes_first
from craftwise.alchemy.referee import Foul, Move
from craftwise.alchemy.search import Found, best_move, cheapest_moves
from craftwise.model import Frozen
from craftwise.report import listed

TIME_LIMIT = 2.0
_MOST_NAMED = 3
_MOST_FETCHES = 200


class Reach(Frozen):
    works: bool | None
    """None if the time ran out."""
    hint: str | None = None
    """What one such plan does first, such as "break the Shovel first". A cheaper plan may go another way."""


def reach(bench: Bench, formulas: Iterable[str], *, time_limit: float = TIME_LIMIT) -> dict[str, Reach]:
    """Those of `formulas` that a plan makes, or might. No direct craft makes any of them for sure.

    To ask under some dice, put them in `bench.saved`.
    """
    book, formulas, clock = bench.book, list(formulas), Clock(time_limit)
    cores = {formula.core for formula in bench.formulas.values()}
    feeders = {name for name in bench.formulas if name in cores or any(book.items[name].values)}
    if not formulas or not (feeders or any(bench.usable[name] for name in book.parts)):
        return {}
    feeders &= set(scope_of(bench, formulas).formulas)
    parts = salvage(bench) - bench.usable
    moves, unknown = _at_best(bench, {*formulas, *feeders}, feeders, clock)

    found = {}
    for name in formulas:
        if name in moves or name in unknown or parts[name]:
            actions = _Fetcher(bench, moves).one_more(name)
            if actions is not None:
                found[name] = Reach(works=True, hint=_hint(name, actions))
            else:
                found[name] = Reach(works=None)
    undecided = [name for name, each in found.items() if not each.works]
    for place, name in enumerate(undecided):
        if clock.left > 0:
            from craftwise.alchemy.plans.planner import any_plan

            works, actions = any_plan(bench, {name: 1}, clock.share(min(1, 3 / (len(undecided) - place))))
            found[name] = Reach(works=works, hint=_hint(name, actions) if actions else None)
    return {name: each for name, each in found.items() if each.works is not False}


def _at_best(
    bench: Bench, formulas: set[str], feeders: set[str], clock: Clock
) -> tuple[dict[str, Move], set[str]]:
    """A move for each formula if things could be both broken and kept, and whatever is crafted were plenty.

    Each move uses only what was crafted in earlier rounds. Also returns the formulas that ran out of time.
    """
    held, moves, unknown = salvage(bench), dict[str, Move](), set[str]()
    waiting, plenty = sorted(formulas), set[str]()
    while True:
        found: dict[str, Found] = cheapest_moves(bench, waiting, held, max(0, clock.left))
        for name in waiting:
            if name in bench.saved:
                found[name] = best_move(bench, name, saved_portents(bench, name), held, max(0, clock.left))
        moves |= {name: each.move for name, each in found.items() if each.move}
        unknown |= {name for name, each in found.items() if each.works is None}
        waiting = [name for name in waiting if found[name].works is False]
        new = feeders.intersection([*moves, *unknown]) - plenty
        if not (new and waiting):
            return moves, unknown
        plenty |= new
        held.update(dict.fromkeys(new, MAX_COUNT))


class _Fetcher:
    """Builds one plan with no search: takes each piece from the bag, or breaks or crafts something for it."""

    def __init__(self, bench: Bench, moves: Mapping[str, Move]) -> None:
        self._bench, self._moves = bench, moves
        self._hand = Counter(bench.usable)
        self._broken: Counter[str] = Counter()
        self._crafts: list[Action] = []
        self._fetches = 0

    def one_more(self, name: str) -> list[Action] | None:
        self._hand[name] = 0
        if not (self._by_crafting(name) or self._by_breaking(name)):
            return None
        breaks = [
            (Break(whole), self._broken[whole]) for whole in wholes_first(self._bench) if self._broken[whole]
        ]
        actions: list[Action] = [*breaks, *self._crafts]
        try:
            replay(self._bench, {name: 1}, actions)
        except Foul:
            return None
        return actions

    def _by_breaking(self, name: str) -> bool:
        for whole, parts in self._bench.book.parts.items():
            if name in parts and self._may_go_on() and (self._hand[whole] or self._by_breaking(whole)):
                self._broken[whole] += 1
                self._hand[whole] -= 1
                self._hand.update({part.item: part.count for part in self._bench.book.items[whole].parts})
                return True
        return False

    def _by_crafting(self, name: str) -> bool:
        if not (self._may_go_on() and (move := self._moves.get(name))):
            return False
        for material in move.used.elements():
            if not (self._hand[material] or self._by_breaking(material) or self._by_crafting(material)):
                return False
            self._hand[material] -= 1
        self._hand += move.used - consumed_by(move) + Counter([name])
        self._crafts.append((move, 1))
        return True

    def _may_go_on(self) -> bool:
        self._fetches += 1
        return self._fetches <= _MOST_FETCHES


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
