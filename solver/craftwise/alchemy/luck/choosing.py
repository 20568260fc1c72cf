"""Chooses the way of play with the highest chance that a fixed amount of work can find, and knows its chance.

There are two. *Roll, then plan* rolls once for each formula and follows a sure plan, if the dice leave one.
It is best play for one piece of each goal when nothing else can be rolled for, and it takes any book.
*Expectimax* also counts on the rolls that come after a craft, which copies need.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import combinations, compress

from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.policy import Policy
from craftwise.alchemy.luck.prepared import prepare
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.sampling import draw, wilson_error
from craftwise.alchemy.luck.widening import search_in_full, search_in_part, with_rescues
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action
from craftwise.dice.hands import hands
from craftwise.optimise.deadline import Deadline

MOST_PIECES = 12
"""Of all the goals together. Past it no chance is worked out."""
_BOXES, _SEEDS, _SAMPLES = 1_100, 150, 600
"""The work for each part."""
_SOLVES_A_GOAL = 3
"""Each goal multiplies the boxes by about this."""
_NARROW_BOUNDS = 0.02
_SAME_CHANCE = 1e-6


def best_policy(quest: Quest) -> Policy | None:
    """None if the goals are too many."""
    if sum(quest.lacking.values()) > MOST_PIECES:
        return None
    boxes = _without_hopeless_rolls(quest)
    solves = _SOLVES_A_GOAL ** len(quest.leads)
    may_finish = not quest.has_copies and (len(quest.leads) < 2 or solves * boxes.solve_work <= _BOXES)
    if may_finish or len(quest.leads) < 2 or boxes.solve_work <= _SEEDS:
        boxes.split(Work(_BOXES if may_finish else _SEEDS))
    helped = boxes.with_helpers() if may_finish else boxes
    policy = _rolling_once(boxes if helped.open_share > boxes.open_share + _NARROW_BOUNDS / 2 else helped)
    seeds = _moves_of(helped)
    one_roll_each = not (quest.has_copies or quest.helpers or quest.scope.inputs & {*quest.leads})
    if policy.at_least > 1 - _SAME_CHANCE or (one_roll_each and not boxes.open):
        return replace(policy, seeds=seeds)

    searched = search_in_full(quest, seeds)
    if searched is None:
        seeds += _more_seeds(quest)
        little_to_gain = bool(boxes.won) and not (boxes.open or quest.has_copies)
        searched = search_in_part(quest, seeds, 1 / 3 if little_to_gain else 1)
        if searched and not little_to_gain and (_sees_all_dice(searched) or not one_roll_each):
            searched = with_rescues(searched)
    return _better(replace(policy, seeds=seeds), searched)


def _better(by_boxes: Policy, searched: Policy | None) -> Policy:
    """Wide bounds are narrowed by sampling, unless the search is ahead and can do all that the boxes can."""
    is_ahead = searched is not None and searched.at_least > by_boxes.at_least + _SAME_CHANCE
    if searched and is_ahead and (_sees_all_dice(searched) or searched.quest.has_copies):
        return searched
    if by_boxes.error > _NARROW_BOUNDS / 2:
        by_boxes = _sampled(by_boxes)
    return searched if searched and searched.at_least > by_boxes.at_least + _SAME_CHANCE else by_boxes


def _sees_all_dice(policy: Policy) -> bool:
    return policy.search is not None and policy.search.breadth.window >= len(policy.quest.leads)


def _without_hopeless_rolls(quest: Quest) -> Boxes:
    """A roll that leaves no plan for one piece of its goal leaves none for all, unless goals feed goals."""
    bench, boxes = quest.bench, Boxes(quest)
    if len(quest.leads) < 2 or quest.scope.inputs & {*quest.leads}:
        return boxes
    fresh = [name for name in quest.leads if name not in bench.saved]
    prepared = prepare(bench, fresh, quest.direct_costs(fresh), Deadline())
    for name, wins, proven in zip(fresh, prepared.wins.T, prepared.proven, strict=True):
        if proven:
            winning = set(compress(hands(3), wins))
            boxes.lose(
                name, {dice for dice in quest.waiting(name) if winning.isdisjoint(combinations(dice, 3))}
            )
    return boxes


def _rolling_once(boxes: Boxes) -> Policy:
    quest, relied_on = boxes.quest, {name for each in boxes.won for name in each.relies_on}
    helpers = [name for name in quest.helpers if name in relied_on and name not in quest.bench.saved]
    return Policy(
        quest, boxes.won_share + boxes.open_share / 2, boxes.open_share / 2, boxes=boxes, helpers=helpers
    )


def _moves_of(boxes: Boxes) -> list[Action]:
    return [action for each in boxes.won for action in each.plan]


def _more_seeds(quest: Quest) -> list[Action]:
    """The moves of a sure plan that goes as far as any, and of the likeliest plans for one piece."""
    if sum(quest.lacking.values()) == 1 or not (quest.helpers or quest.scope.offers):
        return []
    seeds = list(quest.furthest())
    for goal in quest.lacking:
        boxes = Boxes(quest.alone(goal)).split(Work(_SEEDS / len(quest.lacking)))
        seeds += _moves_of(boxes if boxes.won else boxes.with_helpers())
    return seeds


def _sampled(policy: Policy) -> Policy:
    """Samples only the boxes that are still open. The hard bounds stay if they are the narrower."""
    quest, boxes = policy.quest, policy.boxes
    assert boxes is not None
    count = max(1, int(_SAMPLES / quest.solve_work))
    formulas = [*quest.leads, *policy.helpers]
    rolled = [
        {name: box.get(name, frozenset(quest.waiting(name))) for name in formulas} for box in boxes.open
    ]
    found = [quest.with_dice(dice).likeliest({}) for dice in draw(quest, rolled, count)]
    wins = sum(each.actions is not None for each in found)
    unsettled = sum(each.actions is None and not each.proven for each in found)
    error = boxes.open_share * (wilson_error(wins, count) + unsettled / count)
    chance = boxes.won_share + boxes.open_share * wins / count
    return replace(policy, chance=chance, error=error, estimated=True) if error < policy.error else policy
