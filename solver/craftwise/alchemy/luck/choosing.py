"""Chooses the way of play with the highest chance that a fixed amount of work can find, and knows its chance.

There are two. *Roll, then plan* rolls once for each formula and follows a sure plan, if the dice leave one.
It is best play for one piece of each goal when nothing else can be rolled for, and it takes any book.
*Expectimax* also counts on the rolls that come after a craft, which copies need.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, compress

from craftwise.alchemy.luck.answer import MOST_CRAFTS
from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.policy import Policy
from craftwise.alchemy.luck.prepared import prepare
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.sampling import draw, wilson_interval
from craftwise.alchemy.luck.widening import search_in_full, search_in_part, with_rescues
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.moves import Action
from craftwise.dice.hands import hands
from craftwise.optimise.deadline import Deadline

_BOXES, _SEEDS, _SAMPLES = 2_200, 150, 600
"""The work for each part."""
_SOLVES_A_GOAL = 3
"""Each goal multiplies the boxes by about this."""
_SMALL_ERROR = 0.01
_SAME_CHANCE = 1e-6


def best_policy(quest: Quest) -> Policy | None:
    """None if the goals are too many. The boxes go first where they are likely to finish, and else last."""
    if sum(quest.crafts.values()) > MOST_CRAFTS:
        return None
    boxes, work = _without_hopeless_rolls(quest), Work(_BOXES)
    one_lead, work_to_finish = len(quest.leads) < 2, _SOLVES_A_GOAL ** len(quest.leads) * boxes.solve_work
    boxes_first = not quest.has_copies and (one_lead or work_to_finish <= _BOXES / 2)
    if boxes_first or one_lead or boxes.solve_work <= _SEEDS:
        boxes.split(work if boxes_first else Work(_SEEDS))
    once = _rolling_once(boxes, boxes.with_helpers() if boxes_first else boxes)
    if once.at_least > 1 - _SAME_CHANCE or (quest.one_roll_each and not boxes.open):
        return once

    searched = _searched(quest, once.seeds, little_to_gain=boxes_first and bool(boxes.won))
    if searched and _is_ahead(searched, once) and (_sees_all_dice(searched) or quest.has_copies):
        return searched
    if once.error > _SMALL_ERROR and not boxes_first and boxes.solve_work <= _BOXES / 2:
        once = _rolling_once(boxes.split(work), boxes)
    if once.error > _SMALL_ERROR:
        once = _sampled(once)
    return searched if searched and _is_ahead(searched, once) else once


def _searched(quest: Quest, seeds: Sequence[Action], *, little_to_gain: bool) -> Policy | None:
    if in_full := search_in_full(quest, seeds):
        return in_full
    policy = search_in_part(quest, [*seeds, *_more_seeds(quest)], 1 / 3 if little_to_gain else 1)
    if policy and not little_to_gain and (_sees_all_dice(policy) or not quest.one_roll_each):
        return with_rescues(policy)
    return policy


def _is_ahead(policy: Policy, other: Policy) -> bool:
    return policy.at_least > other.at_least + _SAME_CHANCE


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


def _rolling_once(unhelped: Boxes, helped: Boxes) -> Policy:
    """The helpers are rolled for too, unless that leaves the bounds much wider."""
    boxes = unhelped if helped.open_share > unhelped.open_share + _SMALL_ERROR else helped
    quest, relied_on = boxes.quest, {name for each in boxes.won for name in each.relies_on}
    helpers = [name for name in quest.helpers if name in relied_on and name not in quest.bench.saved]
    error = boxes.open_share / 2
    return Policy(
        quest, boxes.won_share + error, error, boxes=boxes, helpers=helpers, seeds=_moves_of(helped)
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
    every_roll = quest.every_roll([*quest.leads, *policy.helpers])
    rolled = [{name: box.get(name, rolls) for name, rolls in every_roll.items()} for box in boxes.open]
    found = [quest.with_dice(dice).likeliest({}) for dice in draw(quest, rolled, count)]
    share, error = wilson_interval(sum(each.best is not None for each in found), count)
    unsettled = sum(each.best is None and not each.proven for each in found) / count
    chance, error = boxes.won_share + boxes.open_share * share, boxes.open_share * (error + unsettled)
    return replace(policy, chance=chance, error=error, estimated=True) if error < policy.error else policy
