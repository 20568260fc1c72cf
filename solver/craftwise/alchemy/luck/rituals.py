"""Incense and the full moon, on the rolls for a plan's goals."""

from dataclasses import replace

from craftwise.alchemy.luck.boxes import Boxes
from craftwise.alchemy.luck.quest import Quest
from craftwise.alchemy.luck.rolls import Throw
from craftwise.alchemy.luck.work import Work
from craftwise.dice.hands import hands

_BOXES = 600
_TIE_BREAK = 1e-5


def with_rituals(quest: Quest, *, incense: bool, full_moon: bool) -> Quest:
    """Rerolls go for dice that make a piece, and then for cheap ones."""
    formulas = [name for name in quest.goals if name in quest.scope.formulas]
    dice = 4 if incense else 3
    if not full_moon:
        return replace(quest, throws=dict.fromkeys(formulas, Throw.plain(dice)) if incense else {})
    bench, throws = quest.bench, {}
    scores = quest.direct_costs(formulas).scores(dice)
    for name, score in zip(formulas, scores.T, strict=True):
        fresh = replace(bench, saved={each: bench.saved[each] for each in bench.saved if each != name})
        alone = replace(quest.alone(name), bench=fresh, throws={name: Throw.plain(dice)})
        boxes = Boxes(alone).split(Work(_BOXES / len(formulas))).with_helpers()
        works, cost = score.real, -score.imag
        cheapness = works - cost / (1 + 2 * cost.max())
        worths = {
            hand: max(at_once, boxes.chance_with(name, hand)) + _TIE_BREAK * cheap
            for hand, at_once, cheap in zip(hands(dice), works, cheapness, strict=True)
        }
        throws[name] = Throw.under_the_moon(worths, together=bench.house_rules.reroll_together)
    return replace(quest, throws=throws)
