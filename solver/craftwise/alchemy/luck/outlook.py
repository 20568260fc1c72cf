"""What a way of play comes to: what to do on which dice, what it costs, and what is at stake."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.items import TICKS
from craftwise.alchemy.luck.answer import DiceAdvice, Luck, PieceOdds
from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.brief import hint_for, in_brief
from craftwise.alchemy.luck.costs import mean_cost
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
_STOP = "stop, with nothing spent"


def with_savings(bench: Bench, plan: Plan, *, incense: bool, full_moon: bool) -> Plan:
    quest = Progress.begin(bench, plan.goals).quest(bench)
    unrolled = tuple(name for name in quest.leads if name not in bench.saved)
    if not unrolled or not plan.cost:
        return plan.model_copy(update={"expected_cost": plan.cost})
    quest = with_rituals(quest, incense=incense, full_moon=full_moon)
    mean = mean_cost(
        quest, [{name: frozenset(quest.waiting(name)) for name in quest.leads}], direct=plan.step_count == 1
    )
    return plan.model_copy(
        update={
            "expected_cost": None if mean is None else round(min(mean, plan.cost), 2),
            "roll_first": unrolled,
            "luck": Luck(incense=incense, full_moon=full_moon),
        }
    )


def with_gamble(bench: Bench, plan: Plan, *, incense: bool, full_moon: bool) -> Plan:
    progress = from_here(bench, Progress.begin(bench, plan.goals, incense=incense, full_moon=full_moon))
    policy = policy_of(bench, progress)
    if policy is None:
        return plan
    quest, cost = policy.quest, None
    luck = Luck(estimated=policy.estimated, incense=incense, full_moon=full_moon)
    first = _roll_first(policy) if policy.chance else ()
    if policy.chance and policy.search:
        cost, luck = _from_runs(policy.search, list(playouts(policy.search, _RUNS, _WORK_FOR_RUNS)), luck)
    elif policy.boxes and policy.boxes.won:
        cost = mean_cost(quest, [each.box for each in policy.boxes.won])
    options = _options(policy, first[0]) if first and not policy.estimated else ()
    return plan.model_copy(
        update={
            "chance": round(policy.chance, 6),
            "chance_error": round(policy.error, 6),
            "expected_cost": None if cost is None else round(cost, 2),
            "roll_first": first,
            "luck": luck.model_copy(
                update={"options": options, "best_find": best_find(policy, plan.shopping or ())}
            ),
        }
    )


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


def _from_runs(search: Expectimax, runs: Sequence[Playout], luck: Luck) -> tuple[float | None, Luck]:
    """The mean cost of a success, and `luck` with each piece's odds and what the failures spend."""
    quest = search.menu.quest
    won, lost = (
        [
            hand_after(search.menu, run.moves)
            for run in [run for run in runs if run.won == outcome][:_COSTED_RUNS]
        ]
        for outcome in (True, False)
    )
    at_stake: Counter[str] = Counter()
    for hand in lost:
        at_stake |= Counter(quest.spent(hand))
    update = {
        "lost": round(fmean(map(quest.cost, lost)) / TICKS, 2) if lost else 0,
        "at_stake": dict(sorted(at_stake.items())),
        "stages": _stages(quest, runs),
    }
    return fmean(map(quest.cost, won)) / TICKS if won else None, luck.model_copy(update=update)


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
    for places in (2, 1, -1):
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
