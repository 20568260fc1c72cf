"""What a way of play comes to: what to do on which dice, what it costs, and what is at stake."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import TICKS
from craftwise.alchemy.luck.answer import MOST_CRAFTS, DiceAdvice, PieceOdds
from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.brief import hint_for, in_brief
from craftwise.alchemy.luck.costs import MeanCost, mean_cost
from craftwise.alchemy.luck.expectimax import STOP, Expectimax
from craftwise.alchemy.luck.finds import best_find
from craftwise.alchemy.luck.play import Progress, from_here, policy_of
from craftwise.alchemy.luck.policy import Policy
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.rituals import with_rituals
from craftwise.alchemy.luck.sampling import Playout, hand_after, playouts
from craftwise.alchemy.moves import Action
from craftwise.alchemy.plans.answer import Plan
from craftwise.dice.hands import Hand
from craftwise.report import listed

_RUNS, _COSTED_RUNS = 2_000, 200
_WORK_FOR_RUNS = 150
_MOST_OPTIONS = 7
_EVER_COARSER = (2, 1, -1)
"""Decimal places to which chances must agree. At the last, all do."""
_STOP = "stop, with nothing spent"


def savings(bench: Bench, plan: Plan) -> Iterator[Plan]:
    """The sure plan, with what it costs on average after rolling first."""
    assert plan.luck is not None
    quest = Progress.begin(bench, plan.goals).quest(bench)
    unrolled = tuple(name for name in quest.leads if name not in bench.saved)
    if not unrolled or not plan.cost:
        yield plan.model_copy(update={"expected_cost": plan.cost, "luck": None})
        return
    quest = with_rituals(quest, incense=plan.luck.incense, full_moon=plan.luck.full_moon)
    cost = mean_cost(quest, [quest.every_roll(quest.leads)], direct=plan.step_count == 1)
    cost = cost and cost._replace(mean=min(cost.mean, plan.cost))
    yield _with_luck(_with_cost(plan, cost), cut_short=False).model_copy(update={"roll_first": unrolled})


def gamble(bench: Bench, plan: Plan) -> Iterator[Plan]:
    """Ever fuller answers, of which a time limit leaves the last: the chance, the costs, the best find."""
    assert plan.luck is not None
    progress = Progress.begin(bench, plan.goals, incense=plan.luck.incense, full_moon=plan.luck.full_moon)
    policy = policy_of(bench, from_here(bench, progress))
    assert policy is not None
    first = _roll_first(policy) if policy.chance else ()
    chance = {"chance": round(policy.chance, 6), "chance_error": round(policy.error, 6), "roll_first": first}
    plan = _with_luck(plan.model_copy(update=chance), estimated=policy.estimated)
    yield plan
    if first and not policy.estimated:
        plan = _with_luck(plan, options=_options(policy, first[0]))
    if policy.chance and policy.search:
        plan = _with_runs(plan, policy.search)
    elif policy.boxes and policy.boxes.won:
        plan = _with_cost(plan, mean_cost(policy.quest, [each.box for each in policy.boxes.won]))
    yield plan
    yield _with_luck(plan, best_find=best_find(policy, plan.shopping or ()), cut_short=False)


def _with_luck(plan: Plan, **update: object) -> Plan:
    assert plan.luck is not None
    return plan.model_copy(update={"luck": plan.luck.model_copy(update=update)})


def _with_cost(plan: Plan, cost: MeanCost | None) -> Plan:
    if cost is None:
        return plan
    plan = _with_luck(plan, cost_estimated=cost.error != 0, cost_error=cost.error and round(cost.error, 2))
    return plan.model_copy(update={"expected_cost": round(cost.mean, 2)})


def _roll_first(policy: Policy) -> tuple[str, ...]:
    quest, search = policy.quest, policy.search
    if search is None:
        return tuple(name for name in (*quest.leads, *policy.helpers) if name not in quest.bench.saved)
    bag = search.menu.kinds.first_bag
    places, deciding = search.options_under(bag, quest.bench.saved)
    edges = [search.option(bag, place) for place in places if place != STOP]
    crafted = [name for axis, name in enumerate(search.rolled) if any(c.axis >> axis & 1 for c in edges)]
    return tuple(
        name for name in search.rolled if name in (*deciding, *crafted) and name not in quest.bench.saved
    )


def _with_runs(plan: Plan, search: Expectimax) -> Plan:
    """From seeded runs: the mean cost of a success, what the failures spend, and each piece's odds."""
    quest, runs = search.menu.quest, list(playouts(search, _RUNS, _WORK_FOR_RUNS))
    won = [hand_after(search.menu, run.moves) for run in [run for run in runs if run.won][:_COSTED_RUNS]]
    lost = [hand_after(search.menu, run.moves) for run in [run for run in runs if not run.won][:_COSTED_RUNS]]
    if won:
        plan = _with_cost(plan, MeanCost.of([quest.cost(hand) for hand in won]))
    at_stake: Counter[str] = Counter()
    for hand in lost:
        at_stake |= Counter(quest.spent(hand))
    if not at_stake:
        return plan
    return _with_luck(
        plan,
        lost=round(fmean(map(quest.cost, lost)) / TICKS, 2),
        at_stake=dict(sorted(at_stake.items())),
        stages=_stages(quest, runs) if sum(quest.lacking.values()) <= MOST_CRAFTS else (),
    )


def _stages(quest: Quest, runs: Sequence[Playout]) -> tuple[PieceOdds, ...]:
    def pieces(run: Playout) -> list[str]:
        """The goals, in the order in which the run first has one more of each."""
        made, most, order = Counter[str](), Counter[str](), []
        for entry in run.moves:
            made.subtract(entry.consumed)
            made.update(entry.gives)
            for name, lacking in quest.lacking.items():
                more = max(0, min(made[name], lacking) - most[name])
                most[name] += more
                order += [name] * more
        return order

    stages, going = [], [pieces(run) for run in runs]
    for place in range(sum(quest.lacking.values())):
        reached = [order for order in going if len(order) > place]
        if not reached:
            return ()
        items = {order[place] for order in reached}
        stages.append(
            PieceOdds(item=min(items) if len(items) == 1 else None, chance=len(reached) / len(going))
        )
        going = reached
    return tuple(stages) if len(stages) > 1 else ()


def _options(policy: Policy, formula: str) -> tuple[DiceAdvice, ...]:
    """Rolls with the same advice are one option; where that leaves room, only if their chances agree."""
    chances = policy.quest.waiting(formula)
    if policy.search:
        outlooks = {dice: _as_searched(policy.search, formula, dice) for dice in chances}
    else:
        assert policy.boxes is not None
        direct = policy.quest.direct_costs([formula])
        outlooks = {
            dice: _as_boxed(policy, policy.boxes, formula, dice, bool(direct.under(0, dice)))
            for dice in chances
        }
    for places in _EVER_COARSER:
        alike: dict[tuple[float, str], list[Hand]] = {}
        for dice, (chance, advice) in outlooks.items():
            alike.setdefault((round(chance, places), advice), []).append(dice)
        if len(alike) <= _MOST_OPTIONS:
            break
    options = [
        DiceAdvice(
            rolls=tuple(rolls),
            share=round(sum(chances[dice] for dice in rolls), 6),
            chance=round(fmean([outlooks[dice][0] for dice in rolls], [chances[dice] for dice in rolls]), 6),
            advice=advice,
        )
        for (_, advice), rolls in alike.items()
    ]
    return tuple(sorted(options, key=lambda each: (-each.chance, -each.share)))


def _as_searched(search: Expectimax, formula: str, dice: Hand) -> tuple[float, str]:
    bag, bench = search.menu.kinds.first_bag, search.menu.quest.bench
    places, deciding = search.options_under(bag, {**bench.saved, formula: dice})
    moves = [search.option(bag, place).entry.move for place in places if place != STOP]
    advice = {in_brief([(move, 1)]) for move in moves}
    if not moves:
        return 0, _STOP
    if len(advice) > 1 or STOP in places:
        return search.chance({formula: dice}), f"roll for {listed(deciding)} too"
    return search.chance({formula: dice}), f"{advice.pop()}, and go on"


def _as_boxed(policy: Policy, boxes: Boxes, formula: str, dice: Hand, direct: bool) -> tuple[float, str]:
    quest, chance = policy.quest, boxes.chance_with(formula, dice)
    won = [each for each in boxes.won if dice in each.box.get(formula, [dice])]
    if not won:
        unsettled = any(dice in box.get(formula, [dice]) for box in boxes.open)
        return 0, "roll for the rest, and plan again" if unsettled else _STOP
    if direct and quest.lacking == {formula: 1}:
        return 1, "craft it at once"
    relied_on = {name for each in won for name in each.relies_on}
    if others := [
        name for name in (*quest.leads, *policy.helpers) if name in relied_on - {formula, *quest.bench.saved}
    ]:
        return chance, f"roll for {listed(others)} too"
    plan: Sequence[Action] = won[0].plan
    return chance, hint_for(formula, plan) if quest.lacking == {formula: 1} else in_brief(plan)
