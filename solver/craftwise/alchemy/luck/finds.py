"""The one find that would raise a gamble's chance most."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from craftwise.alchemy.luck.answer import BestFind
from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.policy import Policy
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.widening import search_in_part
from craftwise.alchemy.luck.work import Work
from craftwise.alchemy.plans.answer import Purchase
from craftwise.alchemy.plans.scope import needed_elements

_MOST_TRIED = 3
_EFFORT, _BOXES = 0.3, 200
"""For all that are tried: a share of the plan's own search, and the work for boxes."""


def best_find(policy: Policy, shopping: Sequence[Purchase]) -> BestFind | None:
    """Tries the cores on the shopping list, and the strongest piece of each element that it lacks."""
    if sum(each.count for each in shopping) < 2:
        return None
    quests = {name: _with(policy.quest, name) for name in _candidates(policy.quest, shopping)[:_MOST_TRIED]}
    for name, quest in quests.items():
        if quest.likeliest({}).best is not None:
            return BestFind(material=name, chance=1)
    finds = [
        BestFind(material=name, chance=_at_least(quest, policy, len(quests)))
        for name, quest in quests.items()
    ]
    best = max(finds, key=lambda each: each.chance, default=None)
    return best if best and best.chance > policy.chance + policy.error else None


def _at_least(quest: Quest, before: Policy, tried: int) -> float:
    if sum(quest.lacking.values()) == 1:
        return round(Boxes(quest).split(Work(_BOXES / tried)).won_share, 6)
    policy = search_in_part(quest, before.seeds, _EFFORT / tried)
    return round(policy.at_least, 6) if policy else 0


def _with(quest: Quest, material: str) -> Quest:
    hand = quest.bench.usable + Counter([material])
    return replace(quest.holding(hand), start=hand)


def _candidates(quest: Quest, shopping: Sequence[Purchase]) -> list[str]:
    bench, book = quest.bench, quest.bench.book
    formulas = [name for name in quest.goals if name in bench.formulas] or quest.helpers
    needed = {e for name in formulas for e in needed_elements(bench, name)}
    cores = {bench.formulas[name].core for name in quest.goals if name in bench.formulas}
    raw = [item for item in book.items.values() if item.name not in bench.formulas and not item.retired]
    named, lacking = [], dict.fromkeys(sorted(needed), 0)
    for each in shopping:
        values = book.items[each.material].values
        if not any(values[e] for e in needed) or each.material in cores:
            named.append(each.material)
        for e in needed:
            lacking[e] += values[e] * each.count
    strongest = [
        max(raw, key=lambda item: (item.values[e], sum(item.values[other] for other in needed))).name
        for e in sorted(lacking, key=lacking.__getitem__, reverse=True)
        if lacking[e] and raw
    ]
    return list(dict.fromkeys(named + strongest))
