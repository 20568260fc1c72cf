"""The way of play as a function of the state: what to roll or do next. Its chance is the one shown."""

from __future__ import annotations

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

from pydantic import Field

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.luck.answer import MOST_CRAFTS
from craftwise.alchemy.luck.choosing import best_policy
from craftwise.alchemy.luck.expectimax import STOP, Expectimax
from craftwise.alchemy.luck.policy import Policy
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.rituals import with_rituals
from craftwise.alchemy.luck.rolls import Throw, under_dice
from craftwise.alchemy.moves import Action, Playthrough
from craftwise.alchemy.referee import Foul, Move
from craftwise.dice.hands import Hand
from craftwise.model import Frozen
from craftwise.report import listed, times


class Outset(Frozen):
    """The point from which a way of play was worked out. The same way is worked out again at each step."""

    counts: dict[str, int]
    saved: dict[str, Hand]
    crafted: dict[str, int]
    limits: tuple[int | None, ...]
    """Of the shops' trades."""


class Progress(Frozen):
    """How far a plan has come. It is stored between steps."""

    goals: dict[str, int]
    start: dict[str, int]
    incense: bool = False
    full_moon: bool = False
    crafted: dict[str, int] = Field(default_factory=dict)
    """The pieces in hand that were made on the way, of things that could be broken."""
    gained: dict[str, int] = Field(default_factory=dict)
    """The pieces in hand that were made or broken out on the way, of things other than the goals."""
    sure: bool = False
    """The dice so far have left a sure plan."""
    origin: Outset | None = None
    bag: str = ""
    """Where the search of the way of play stands."""
    expects: str = ""
    """A digest of the bench as the last step left it. Any other bench is thought about afresh."""

    @classmethod
    def begin(
        cls, bench: Bench, goals: Mapping[str, int], *, incense: bool = False, full_moon: bool = False
    ) -> Progress:
        return cls(goals=dict(goals), start=dict(bench.usable), incense=incense, full_moon=full_moon)

    def freeing(self, bench: Bench) -> Bench:
        """What the plan got for its own use stays its to use, even in a bag that keeps all of that item."""
        locked, stock = Counter(self.gained) - bench.usable, []
        for holding in bench.stock if locked else ():
            freed = 0 if holding.soulbound else min(locked[holding.item], holding.count - holding.free)
            locked[holding.item] -= freed
            stock.append(
                holding.model_copy(update={"keep": holding.count - holding.free - freed})
                if freed
                else holding
            )
        return replace(bench, stock=tuple(stock)) if stock else bench

    def quest(self, bench: Bench) -> Quest:
        return Quest(bench, dict(sorted(self.goals.items())), self.start, self.crafted)


@dataclass(frozen=True)
class Roll:
    """Roll for each of these formulas, and save the dice."""

    formulas: tuple[str, ...]
    incense: frozenset[str]
    full_moon: frozenset[str]
    """The formulas whose rolls take the ritual."""
    progress: Progress
    throws: Mapping[str, Throw] = field(repr=False)

    def reroll(self, formula: str, dice: Hand, rerolled: Hand = ()) -> Hand:
        """Under a full moon: the dice to throw again. `rerolled` are those that have been."""
        return self.throws[formula].reroll(dice, rerolled) if formula in self.full_moon else ()


@dataclass(frozen=True)
class Make:
    """Any breaks, recipes and trades, and then at most one craft, under its saved dice."""

    actions: Sequence[Action]
    progress: Progress
    sure: Sequence[Action] | None = None
    """All of a sure plan for the rest, these actions included."""


@dataclass(frozen=True)
class Done:
    pass


@dataclass(frozen=True)
class Stop:
    text: str


_OUT_OF_REACH = Stop("These dice put the goals out of reach. They stay saved, and nothing more is spent.")
_NO_WAY_FOUND = Stop("Craftwise finds no way on with these dice. They stay saved, and nothing more is spent.")


def next_step(bench: Bench, progress: Progress) -> Roll | Make | Done | Stop:
    bench = progress.freeing(bench)
    quest = progress.quest(bench)
    if not quest.lacking:
        return Done()
    if not progress.sure and progress.expects != _digest(bench, bench.usable):
        is_sure = quest.cheapest().best is not None
        progress = progress.model_copy(update={"sure": True}) if is_sure else from_here(bench, progress)
    if progress.sure:
        lost = Stop("The bags have changed, and the plan is no longer sure. Plan again.")
        return _roll_then_plan(quest, progress, None) or lost
    policy = policy_of(bench, progress)
    if policy is None:
        return Stop(f"There is no sure plan, and the dice are counted for at most {MOST_CRAFTS} crafts.")
    if not policy.chance + policy.error:
        return _NO_WAY_FOUND
    if policy.search:
        try:
            return _as_searched(quest, progress, policy, policy.search)
        except Foul:
            # A shop has run out meanwhile, or the progress is of another release's search.
            if not progress.bag:
                raise
            return next_step(bench, progress.model_copy(update={"expects": ""}))
    return _roll_then_plan(quest, progress, policy) or (_NO_WAY_FOUND if quest.helpers else _OUT_OF_REACH)


def from_here(bench: Bench, progress: Progress) -> Progress:
    origin = Outset(
        counts=dict(sorted(bench.usable.items())),
        saved=dict(sorted(bench.saved.items())),
        crafted=progress.crafted,
        limits=tuple(trade.limit for shop in bench.shops for trade in shop.trades),
    )
    return progress.model_copy(update={"origin": origin, "bag": "", "expects": _digest(bench, bench.usable)})


def policy_of(bench: Bench, progress: Progress) -> Policy | None:
    """The way that was chosen at the progress's origin. Whose bag a piece lies in plays no part."""
    origin = progress.origin
    assert origin is not None
    limits = iter(origin.limits)
    shops = tuple(
        shop.model_copy(
            update={"trades": tuple(t.model_copy(update={"limit": next(limits)}) for t in shop.trades)}
        )
        for shop in bench.shops
    )
    then = progress.quest(replace(bench, saved=origin.saved, shops=shops)).holding(origin.counts)
    quest = replace(then, crafted=origin.crafted)
    asked = progress.model_dump_json(include={"goals", "start", "incense", "full_moon", "origin"})
    return _remembered(_Asked(asked + _digest(bench, {}), quest, progress))


@dataclass(frozen=True)
class _Asked:
    key: str
    quest: Quest = field(compare=False)
    progress: Progress = field(compare=False)


@lru_cache(maxsize=4)
def _remembered(asked_for: _Asked) -> Policy | None:
    progress = asked_for.progress
    return best_policy(with_rituals(asked_for.quest, incense=progress.incense, full_moon=progress.full_moon))


def _digest(bench: Bench, counts: Mapping[str, int]) -> str:
    """Of all that a way of play rests on, but for the dice, their incense and the shops' limits."""
    held = sorted(each for each in counts.items() if each[1] and each[0] != bench.house_rules.incense_item)
    trades = [(shop.name, [trade.terms for trade in shop.trades]) for shop in bench.shops]
    known = bench.known and sorted(bench.known)
    text = repr((bench.book.model_dump_json(), bench.feats, bench.house_rules, known, trades, held))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def _roll(quest: Quest, progress: Progress, formulas: Sequence[str], policy: Policy | None) -> Roll:
    goals = frozenset(formulas) & frozenset(quest.goals)
    throws = policy.quest.throws if policy else {}
    if progress.full_moon and goals and not policy:
        throws = with_rituals(quest, incense=progress.incense, full_moon=True).throws
    incense, full_moon = (
        goals if ritual else frozenset() for ritual in (progress.incense, progress.full_moon)
    )
    return Roll(tuple(formulas), incense, full_moon, progress, throws)


def _roll_then_plan(quest: Quest, progress: Progress, policy: Policy | None) -> Roll | Make | None:
    """None if the dice leave no sure plan."""
    saved = quest.bench.saved
    if unrolled := [name for name in quest.leads if name not in saved]:
        return _roll(quest, progress, unrolled, policy)
    plan = quest.cheapest().best
    if plan is None:
        unrolled = [name for name in policy.helpers if name not in saved] if policy else []
        return _roll(quest, progress, unrolled, policy) if unrolled else None
    progress = progress.model_copy(update={"sure": True, "origin": None})
    actions: list[Action] = []
    for move, repeats in plan:
        if isinstance(move, Move):
            if move.formula not in saved:
                return _roll(quest, progress, [move.formula], policy)
            actions.append((move, 1))
            break
        actions.append((move, repeats))
    return Make(actions, _after(quest.bench, progress, actions), sure=plan)


def _as_searched(quest: Quest, progress: Progress, policy: Policy, search: Expectimax) -> Roll | Make | Stop:
    bench, menu = quest.bench, search.menu
    bag = int(progress.bag, 16) if progress.bag else menu.kinds.first_bag
    if search.is_done(bag) or not search.has_met(bag):
        raise Foul("the bags are not as the way of play left them")
    places, unrolled = search.options_under(bag, bench.saved)
    if unrolled:
        goals = [name for name in unrolled if name in quest.goals]
        return _roll(quest, progress, goals or unrolled, policy)
    if places[0] == STOP:
        return _OUT_OF_REACH if search.is_best_play else _dead_end(quest)
    edge = search.option(bag, places[0])
    *breaks, (move, _) = menu.actions(edge.entry, bench.usable.copy())
    if isinstance(move, Move):
        if move.formula not in bench.saved:
            return _roll(quest, progress, [move.formula], policy)
        move = under_dice(bench, move, edge.entry.effects, bench.saved[move.formula])
    actions = [*breaks, (move, 1)]
    progress = progress.model_copy(update={"bag": f"{bag + edge.change:x}"})
    return Make(actions, _after(bench, progress, actions))


def _dead_end(quest: Quest) -> Stop:
    """A search of part of the game may have passed over a plan."""
    if quest.likeliest({}).best is None:
        return _NO_WAY_FOUND
    rest = listed([times(name, count) for name, count in quest.lacking.items()])
    return Stop(f"This way of play ends here, but these dice leave a sure plan for the rest. Plan {rest}.")


def _after(bench: Bench, progress: Progress, actions: Sequence[Action]) -> Progress:
    """Of alike pieces, those that were made on the way are used first."""
    played, crafted, gained = Playthrough(bench, actions), Counter(progress.crafted), Counter(progress.gained)
    for step in played.steps:
        gained = gained - step.all_consumed + step.all_given
        if step.action != "break":
            crafted = crafted - step.all_consumed + step.all_given
    update = {
        "crafted": {name: count for name, count in crafted.items() if name in bench.book.parts},
        "gained": {name: count for name, count in gained.items() if name not in progress.goals},
        "expects": _digest(bench, played.hand),
    }
    return progress.model_copy(update=update)
