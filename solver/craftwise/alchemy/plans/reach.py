"""Which formulas a plan would reach where no single craft does, so that nobody shops for what is in the bag.

The single-craft search rules most of them out, on a stock far richer than any plan could have. Most of the
rest yield to fetching the pieces of that search's moves. Only what is left needs the plans' model.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import MAX_COUNT
from craftwise.alchemy.plans.clock import Clock
from craftwise.alchemy.plans.replay import Action, Break, consumed_by, replay
from craftwise.alchemy.plans.scope import salvage, saved_portents, scope_of, wholes_first
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import Foul, Move
from craftwise.alchemy.search.asks import Ask, Lot, Shelf
from craftwise.alchemy.search.engine import Search
from craftwise.alchemy.search.moves import deadline_in, effect_of, move_of
from craftwise.alchemy.search.tables import NEVER
from craftwise.model import Frozen
from craftwise.report import listed

TIME_LIMIT = 2.0
_MOST_NAMED = 3
_MOST_FETCHES = 50
_TROUBLE = (1, 256, 4096)
"""What a piece weighs if it is in the bag, has to be broken out, or has to be crafted.

Its values are added to that, which leaves the stronger pieces for the plan's other crafts.
"""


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
    everything = salvage(bench, bench.usable)
    ways, unknown = _at_best(bench, {*formulas, *feeders}, feeders, bench.usable, clock)

    found = {}
    for name in formulas:
        is_a_part = everything[name] > bench.usable[name]
        if is_a_part or name in ways or name in unknown:
            if (actions := _Fetcher(bench, ways, clock).one_more(name)) is not None:
                found[name] = Reach(works=True, hint=_hint(name, actions))
            elif is_a_part or not _needs_its_core_twice(bench, name, feeders, clock):
                found[name] = Reach(works=None)
    undecided = [name for name, each in found.items() if not each.works]
    for place, name in enumerate(undecided):
        if clock.left > 0:
            from craftwise.alchemy.plans.planner import any_plan

            works, steps = any_plan(bench, {name: 1}, clock.share(min(1, 3 / (len(undecided) - place))))
            found[name] = Reach(works=works, hint=_hint(name, steps) if steps else None)
    return {name: each for name, each in found.items() if each.works is not False}


class _Way(NamedTuple):
    move: Move
    crafted: frozenset[str]
    """What it may count on being crafted first."""


def _moves(
    bench: Bench, formulas: Sequence[str], bag: Counter[str], crafted: frozenset[str], clock: Clock
) -> tuple[dict[str, Move], set[str]]:
    """Moves if things could be both broken and kept, and `crafted` were plenty; and where time ran out."""
    items = bench.book.items
    sources = (bag, salvage(bench, bag) - bag, dict.fromkeys(crafted, MAX_COUNT))
    shelf = Shelf(
        Lot(weight + min(sum(items[name].values), _TROUBLE[1] // 8), name, count, items[name].values)
        for weight, pieces in zip(_TROUBLE, sources, strict=True)
        for name, count in pieces.items()
    )
    alike: dict[tuple[Portent | None, ...], list[str]] = {}
    for name in formulas:
        alike.setdefault(tuple(saved_portents(bench, name)) or (None,), []).append(name)
    moves, unknown = {}, set()
    for portents, names in alike.items():
        groups = tuple((replace(effect_of(portent), keeps_piece=False),) for portent in portents)
        asks = [Ask.of(bench.formulas[name]) for name in names]
        search = Search(shelf, bench.feats, asks, groups, deadline_in(clock.left))
        for number, (name, best) in enumerate(zip(names, search.weight.argmin(axis=1).tolist(), strict=True)):
            if (placement := search.placement(number, best)) is not None:
                moves[name] = move_of(bench, name, portents[best], shelf, placement)
            elif search.bound[number].min() < NEVER:
                unknown.add(name)
    return moves, unknown


def _at_best(
    bench: Bench, formulas: set[str], feeders: set[str], bag: Counter[str], clock: Clock
) -> tuple[dict[str, _Way], set[str]]:
    """Each round may use what the rounds before it crafted. No plan makes a formula that is left out."""
    ways, unknown, crafted = dict[str, _Way](), set[str](), frozenset[str]()
    while waiting := sorted(formulas - ways.keys() - unknown):
        moves, cut_short = _moves(bench, waiting, bag, crafted, clock)
        ways |= {name: _Way(move, crafted) for name, move in moves.items()}
        unknown |= cut_short
        if feeders.isdisjoint([*moves, *cut_short]):
            break
        crafted = frozenset(feeders.intersection([*ways, *unknown]))
    return ways, unknown


def _needs_its_core_twice(bench: Bench, name: str, feeders: set[str], clock: Clock) -> bool:
    """Whether the formula depends on some intermediate that would use up its own last core."""
    core = bench.formulas[name].core
    if (
        not core
        or core in feeders
        or not bench.usable[core]
        or core in bench.book.parts
        or feeders & {*bench.saved}
    ):
        return False
    ways, unknown = _at_best(bench, feeders, feeders, bench.usable - Counter([core]), clock)
    return not any(_moves(bench, [name], bench.usable, frozenset([*ways, *unknown]), clock))


class _Fetcher:
    """Builds one plan greedily: takes each piece from the bag, or breaks or crafts something for it."""

    def __init__(self, bench: Bench, ways: Mapping[str, _Way], clock: Clock) -> None:
        self._bench, self._ways, self._clock = bench, ways, clock
        self._hand = Counter(bench.usable)
        self._broken: Counter[str] = Counter()
        self._crafts: list[Action] = []
        self._fetches = 0

    def one_more(self, name: str) -> list[Action] | None:
        self._hand[name] = 0
        if not (self._by_breaking(name) or self._by_crafting(name, afresh=False)):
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

    def _by_crafting(self, name: str, afresh: bool = True) -> bool:
        if name not in self._ways or not self._may_go_on():
            return False
        move, crafted = self._ways[name]
        if afresh and not move.used <= self._hand:
            moves, _ = _moves(self._bench, [name], self._hand, crafted, self._clock)
            if name not in moves:
                return False
            move = moves[name]
        lacking = move.used - self._hand
        self._hand -= move.used
        for material in lacking.elements():
            if not (self._hand[material] or self._by_breaking(material) or self._by_crafting(material)):
                return False
            self._hand[material] -= 1
        self._hand += move.used - consumed_by(move) + Counter([name])
        self._crafts.append((move, 1))
        return True

    def _may_go_on(self) -> bool:
        self._fetches += 1
        return self._fetches <= _MOST_FETCHES and self._clock.left > 0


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
