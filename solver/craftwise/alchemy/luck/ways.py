"""Chooses the way of play with the highest chance that a fixed amount of work can find, and knows its chance.

There are two. *Roll, then plan* rolls once for each formula and follows a sure plan, if the dice leave one.
It is best play for one piece of each goal when nothing else can be rolled for, and it takes any book.
*Expectimax* also counts on the rolls that come after a craft, which copies need. It is best play wherever
its menu is complete and its search is at full breadth, and is narrowed until it fits the work.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from craftwise.alchemy.chances import RollCosts
from craftwise.alchemy.luck.boxes import Box, Boxes
from craftwise.alchemy.luck.expectimax import Breadth, Expectimax, OutOfWork
from craftwise.alchemy.luck.kinds import Kinds
from craftwise.alchemy.luck.menu import Menu
from craftwise.alchemy.luck.rolls import Throw
from craftwise.alchemy.luck.runs import runs_of, wilson_error
from craftwise.alchemy.luck.task import Task
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action, Follow
from craftwise.alchemy.referee import Move
from craftwise.alchemy.search.asks import Ask
from craftwise.dice.hands import Hand, hands
from craftwise.dice.simulate import generator
from craftwise.optimise.deadline import Deadline

MOST_PIECES = 12
"""Of all the goals together. Past it no chance is worked out."""
_BOXES, _HELPERS, _SAMPLES, _SEEDS, _MENU, _SEARCH, _RUNS = 650, 200, 300, 150, 100, 400, 700
"""The work for each part."""
_WIDEST_BOUNDS = 0.02
_MOST_BOXES_REOPENED = 3
_FEWEST_RUNS, _MOST_RUNS = 50, 10_000
_SMALL_GAME = 100_000
"""With at most so many bags, the full search is tried first."""
_MOST_OFFERS = 12
_NARROW_TO_BROAD = (
    Breadth(rolls_helpers=False, window=1, beam=1),
    Breadth(rolls_helpers=False, window=3, beam=2),
    Breadth(window=3, beam=1),
    Breadth(window=3, beam=2),
    Breadth(),
)
_MYOPIC = Breadth(rolls_helpers=False, window=1, beam=1, myopic=True)


@dataclass(frozen=True)
class Way:
    """With no `search`, it rolls for the goals, then if need be for `helpers`, and follows a sure plan."""

    task: Task
    chance: float
    error: float = 0
    estimated: bool = False
    boxes: Boxes | None = None
    helpers: Sequence[str] = ()
    search: Expectimax | None = None
    seeds: Sequence[Action] = ()
    """The moves of the plans that were met on the way."""


def with_rituals(task: Task, *, incense: bool, full_moon: bool) -> Task:
    """The goals' rolls take the rituals. Rerolls go for dice that make a piece, and then for cheap ones."""
    formulas = [name for name in task.goals if name in task.scope.formulas]
    dice = 4 if incense else 3
    if not full_moon:
        return replace(task, throws=dict.fromkeys(formulas, Throw.plain(dice)) if incense else {})
    bench, throws = task.bench, {}
    scores = RollCosts.of(bench, [Ask.making(bench.book, name) for name in formulas], Deadline()).scores(dice)
    for name, score in zip(formulas, scores.T, strict=True):
        fresh = replace(bench, saved={each: bench.saved[each] for each in bench.saved if each != name})
        alone = replace(task.alone(name), bench=fresh, throws={name: Throw.plain(dice)})
        boxes = _helped(Boxes(alone).split(Work(_BOXES / len(formulas))))
        cheapness = score.real + score.imag / (1 - 2 * score.imag.min())
        worths = {
            hand: max(works, boxes.chance_with(name, hand)) + 1e-5 * cheap
            for hand, works, cheap in zip(hands(dice), score.real, cheapness, strict=True)
        }
        throws[name] = Throw.under_the_moon(worths, together=bench.house_rules.reroll_together)
    return replace(task, throws=throws)


def best_way(task: Task) -> Way | None:
    """None if the goals are too many."""
    if sum(task.lacking.values()) > MOST_PIECES:
        return None
    copies = _has_copies(task)
    boxes = Boxes(task).split(Work(_BOXES / (1 + 3 * copies)))
    helped = boxes if copies else _helped(boxes)
    boxes = helped if helped.open_share <= boxes.open_share + _WIDEST_BOUNDS / 2 else boxes
    relied_on = {name for each in boxes.won for name in each.relies_on}
    helpers = [name for name in task.helpers if name in relied_on and name not in task.bench.saved]
    way = Way(task, boxes.won_share + boxes.open_share / 2, boxes.open_share / 2, False, boxes, helpers)
    way = replace(way, seeds=_moves_of(helped))
    searched = None
    if boxes.won_share < 1 - 1e-9 and (copies or task.helpers or task.scope.inputs & {*task.leads}):
        searched = _in_full(task, way.seeds)
        if not searched:
            way = replace(way, seeds=[*way.seeds, *_more_seeds(task)])
            searched = in_part(task, way.seeds, 1 if copies or not boxes.won else 1 / 3)
    if boxes.open_share > _WIDEST_BOUNDS and not (searched and searched.chance >= way.chance + way.error):
        way = _sampled(way, boxes, Work(_SAMPLES))
    to_beat = way.chance if way.estimated else boxes.won_share
    return replace(searched, seeds=way.seeds) if searched and searched.chance > to_beat + 1e-6 else way


def _helped(boxes: Boxes) -> Boxes:
    worthwhile = boxes.task.helpers and 0 < len(boxes.lost) <= _MOST_BOXES_REOPENED
    return boxes.with_helpers().split(Work(_HELPERS)) if worthwhile else boxes


def _moves_of(boxes: Boxes) -> list[Action]:
    return [action for each in boxes.won for action in each.plan]


def draw(task: Task, boxes: Sequence[Box], count: int) -> Iterator[dict[str, Hand]]:
    """Seeded rolls from within the boxes."""
    rng = generator()
    chances = [{name: {d: task.waiting(name)[d] for d in sorted(box[name])} for name in box} for box in boxes]
    shares = np.array([task.share(box) for box in boxes])

    def one_of(rolls: Mapping[Hand, float]) -> Hand:
        running = np.cumsum(list(rolls.values()))
        return list(rolls)[int(running.searchsorted(rng.random() * running[-1]))]

    for place in rng.choice(len(boxes), count, p=shares / shares.sum()):
        yield {name: one_of(rolls) for name, rolls in chances[place].items()}


def _sampled(way: Way, boxes: Boxes, work: Work) -> Way:
    """Samples only the boxes that are still open. The hard bounds stay if they are the narrower."""
    task, rolled = way.task, [*way.task.leads, *way.helpers]
    count = max(1, int(work.left / task.solve_work))
    found = [
        task.with_dice({name: dice[name] for name in rolled}).likeliest({})
        for dice in draw(task, boxes.open, count)
    ]
    wins = sum(each.actions is not None for each in found)
    unsettled = sum(each.actions is None and not each.proven for each in found)
    error = boxes.open_share * (wilson_error(wins, count) + unsettled / count)
    chance = boxes.won_share + boxes.open_share * wins / count
    return replace(way, chance=chance, error=error, estimated=True) if error < way.error else way


def _in_full(task: Task, seeds: Sequence[Action]) -> Way | None:
    """With every move on the menu, if the game is small."""
    formulas, offers = [*task.leads, *task.helpers], task.scope.offers
    if len(offers) > _MOST_OFFERS or Kinds(task, formulas, offers).bags_at_most() > _SMALL_GAME:
        return None
    try:
        return _exact(
            Expectimax(Menu(task, formulas, offers, seeds, Work(4 * _MENU)), Breadth(), Work(2 * _SEARCH))
        )
    except OutOfWork:
        return None


def in_part(task: Task, seeds: Sequence[Action], effort: float) -> Way | None:
    """With the goals' own crafts, and then with the helpers in `seeds` too. `effort` scales the work."""
    leads = _hardest_first(task)
    helpers = sorted({move.formula for move, _ in seeds if isinstance(move, Move)} - set(leads))
    offers = list({move.offer: None for move, _ in seeds if isinstance(move, Follow)})
    menus = [leads, leads + helpers] if helpers and leads and _has_copies(task) else [leads + helpers]
    ways: list[Way] = []
    work = Work(0)
    for formulas in menus:
        menu = Menu(task, formulas, offers, seeds, Work(effort * _MENU))
        work.left = max(0, work.left) + effort * _SEARCH / (1 + bool(ways))
        for breadth in _NARROW_TO_BROAD:
            if formulas == leads and breadth.rolls_helpers and breadth != Breadth():
                continue
            try:
                ways.append(_exact(Expectimax(menu, breadth, work)))
            except OutOfWork:
                break
    if work.left <= 0 and not any(way.chance for way in ways):
        return _myopic(menu, Work(effort * _RUNS))
    return max(reversed(ways), key=lambda way: way.chance, default=None)


def _has_copies(task: Task) -> bool:
    return any(task.lacking[name] > task.bench.formulas[name].makes for name in task.leads)


def _exact(search: Expectimax) -> Way:
    return Way(search.menu.task, search.chance({}), search=search)


def _myopic(menu: Menu, work: Work) -> Way | None:
    try:
        search = Expectimax(menu, _MYOPIC, work)
    except OutOfWork:
        return None
    wins = [run.won for run in runs_of(search, _MOST_RUNS)]
    if len(wins) < _FEWEST_RUNS:
        return None
    error = wilson_error(sum(wins), len(wins))
    return Way(menu.task, sum(wins) / len(wins), error, estimated=True, search=search)


def _more_seeds(task: Task) -> list[Action]:
    """The moves of a sure plan that goes as far as any, and of the likeliest plans for one piece."""
    if sum(task.lacking.values()) == 1:
        return []
    seeds = list(task.furthest())
    for goal in task.lacking:
        boxes = Boxes(task.alone(goal)).split(Work(_SEEDS / len(task.lacking)))
        seeds += _moves_of(boxes if boxes.won else _helped(boxes))
    return seeds


def _hardest_first(task: Task) -> list[str]:
    """So that a failure comes early, with little spent."""
    bench = task.bench
    costs = RollCosts.of(bench, [Ask.making(bench.book, name) for name in task.leads], Deadline())
    scores, _ = costs.fresh(bench, incense=False, full_moon=False)
    odds = dict(zip(task.leads, scores.real.tolist(), strict=True))
    return sorted(task.leads, key=odds.__getitem__)
