"""Chooses the way of play with the highest chance that a fixed amount of work can find, and knows its chance.

There are two. *Roll, then plan* rolls once for each formula and follows a sure plan, if the dice leave one.
It is best play for one piece of each goal when nothing else can be rolled for, and it takes any book.
*Expectimax* also counts on the rolls that come after a craft, which copies need.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, compress

from craftwise.alchemy.chances import RollCosts
from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.prepared import prepare
from craftwise.alchemy.luck.rolls import Throw
from craftwise.alchemy.luck.runs import draw, wilson_error
from craftwise.alchemy.luck.task import Task
from craftwise.alchemy.luck.way import Way
from craftwise.alchemy.luck.widening import search_in_full, search_in_part, with_rescues
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action
from craftwise.alchemy.search.asks import Ask
from craftwise.dice.hands import hands
from craftwise.optimise.deadline import Deadline

MOST_PIECES = 12
"""Of all the goals together. Past it no chance is worked out."""
_BOXES, _HELPERS, _SEEDS, _SAMPLES = 1_100, 450, 150, 600
"""The work for each part."""
_SOLVES_A_GOAL = 3
"""Each goal multiplies the boxes by about this."""
_MOST_BOXES_REOPENED = 3
_NARROW_BOUNDS = 0.02


def best_way(task: Task) -> Way | None:
    """None if the goals are too many. Of two ways, the better is the one that is sure of more."""
    if sum(task.lacking.values()) > MOST_PIECES:
        return None
    boxes = _without_hopeless_rolls(task)
    may_finish = not task.has_copies and boxes.solve_work * _SOLVES_A_GOAL ** len(task.leads) <= _BOXES
    boxes.split(Work(_BOXES if may_finish else _SEEDS))
    helped = _helped(boxes) if may_finish else boxes
    way = _rolling_once(boxes if helped.open_share > boxes.open_share + _NARROW_BOUNDS / 2 else helped)
    seeds = _moves_of(helped)
    one_roll_each = not (task.has_copies or task.helpers or task.scope.inputs & {*task.leads})
    if way.at_least > 1 - 1e-9 or (one_roll_each and not boxes.open):
        return replace(way, seeds=seeds)

    searched = search_in_full(task, seeds)
    if searched is None:
        seeds += _more_seeds(task)
        little_to_gain = bool(boxes.won) and not (boxes.open or task.has_copies)
        searched = search_in_part(task, seeds, 1 / 3 if little_to_gain else 1)
        if searched and not little_to_gain and (_sees_all_dice(searched) or not one_roll_each):
            searched = with_rescues(searched)
    is_beaten = (
        searched and searched.at_least > way.at_least and (_sees_all_dice(searched) or task.has_copies)
    )
    if way.error > _NARROW_BOUNDS / 2 and not is_beaten:
        way = _sampled(way)
    return searched if searched and searched.at_least > way.at_least + 1e-6 else replace(way, seeds=seeds)


def _sees_all_dice(way: Way) -> bool:
    return way.search is not None and way.search.breadth.window >= len(way.task.leads)


def _without_hopeless_rolls(task: Task) -> Boxes:
    """A roll that leaves no plan for one piece of its goal leaves none for all, unless goals feed goals."""
    bench, boxes = task.bench, Boxes(task)
    if len(task.leads) < 2 or task.scope.inputs & {*task.leads}:
        return boxes
    fresh = [name for name in task.leads if name not in bench.saved]
    costs = RollCosts.of(bench, [Ask.making(bench.book, name) for name in fresh], Deadline())
    prepared = prepare(bench, fresh, costs, Deadline())
    for name, wins, proven in zip(fresh, prepared.wins.T, prepared.proven, strict=True):
        if proven:
            winning = set(compress(hands(3), wins))
            boxes.lose(
                name, {dice for dice in task.waiting(name) if winning.isdisjoint(combinations(dice, 3))}
            )
    return boxes


def _rolling_once(boxes: Boxes) -> Way:
    task, relied_on = boxes.task, {name for each in boxes.won for name in each.relies_on}
    helpers = [name for name in task.helpers if name in relied_on and name not in task.bench.saved]
    return Way(
        task, boxes.won_share + boxes.open_share / 2, boxes.open_share / 2, boxes=boxes, helpers=helpers
    )


def _helped(boxes: Boxes) -> Boxes:
    worthwhile = boxes.task.helpers and 0 < len(boxes.lost) <= _MOST_BOXES_REOPENED
    return boxes.with_helpers().split(Work(_HELPERS)) if worthwhile else boxes


def _moves_of(boxes: Boxes) -> list[Action]:
    return [action for each in boxes.won for action in each.plan]


def _more_seeds(task: Task) -> list[Action]:
    """The moves of a sure plan that goes as far as any, and of the likeliest plans for one piece."""
    if sum(task.lacking.values()) == 1 or not (task.helpers or task.scope.offers):
        return []
    seeds = list(task.furthest())
    for goal in task.lacking:
        boxes = Boxes(task.alone(goal)).split(Work(_SEEDS / len(task.lacking)))
        seeds += _moves_of(boxes if boxes.won else _helped(boxes))
    return seeds


def _sampled(way: Way) -> Way:
    """Samples only the boxes that are still open. The hard bounds stay if they are the narrower."""
    task, boxes = way.task, way.boxes
    assert boxes is not None
    count = max(1, int(_SAMPLES / task.solve_work))
    formulas = [*task.leads, *way.helpers]
    rolled = [{name: box.get(name, frozenset(task.waiting(name))) for name in formulas} for box in boxes.open]
    found = [task.with_dice(dice).likeliest({}) for dice in draw(task, rolled, count)]
    wins = sum(each.actions is not None for each in found)
    unsettled = sum(each.actions is None and not each.proven for each in found)
    error = boxes.open_share * (wilson_error(wins, count) + unsettled / count)
    chance = boxes.won_share + boxes.open_share * wins / count
    return replace(way, chance=chance, error=error, estimated=True) if error < way.error else way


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
