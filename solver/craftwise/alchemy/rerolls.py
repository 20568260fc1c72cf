"""A full moon's advice: which dice to reroll, for one craft."""

from collections import Counter
from collections.abc import Callable, Sequence

from craftwise.alchemy.bench import Bench
from craftwise.alchemy.chances import RollCosts, chance_and_cost
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.search.moves import FoundMove, best_of
from craftwise.dice.hands import Hand, hands
from craftwise.errors import BadInput
from craftwise.model import Frozen


class Choice(Frozen):
    reroll: tuple[int, ...]
    """The faces to reroll; none means stop."""
    odds: float
    expected_cost: float | None


class Reroll(Frozen):
    best: tuple[int, ...]
    choices: tuple[Choice, ...]
    """The best first."""
    rerolled: tuple[int, ...]


def reroll_advice(
    bench: Bench,
    dice: Hand,
    rerolled: Sequence[int],
    category: str | None,
    best_under: Callable[[Sequence[Portent]], Sequence[FoundMove]],
) -> Reroll:
    """`best_under` finds the craft under each of some portents. With a `category`, no other one counts."""
    if not Counter(rerolled) <= Counter(dice):
        raise BadInput(
            "the rerolled dice are given by the faces that they show now, so they must be in the roll"
        )
    wanted = [bench.wanted(hand, category) for hand in hands(3)]
    by_effect = {portent.effect: portent for portents in wanted for portent in portents}
    found = dict(zip(by_effect, best_under(list(by_effect.values())), strict=True))
    by_roll = [best_of([found[each.effect] for each in portents]) for portents in wanted]
    rerolls = RollCosts.of_moves(best_of([]), by_roll).rerolls(bench, len(dice))
    choices = []
    for faces, score in rerolls.choices(dice, tuple(sorted(rerolled))).items():
        odds, cost = chance_and_cost(complex(score[0]))
        choices.append(Choice(reroll=faces, odds=odds, expected_cost=cost))
    choices.sort(
        key=lambda each: (-round(each.odds, 12), round(each.expected_cost or 0, 9), len(each.reroll))
    )
    return Reroll(best=choices[0].reroll, choices=tuple(choices), rerolled=tuple(sorted(rerolled)))
