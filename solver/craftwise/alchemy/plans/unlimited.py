"""Which items a plan could go on gaining for ever, by Karp and Miller's argument.

If some stretch of steps ends with no fewer of anything, it can be done again, so what it gains is unlimited:

    Log -> Planks x4;  Planks x3 -> Log         gains a Plank, so Planks are unlimited
    Planks x5 -> Boat                           takes only what is unlimited, so Boats are too
"""

from collections import Counter
from collections.abc import Sequence

from craftwise.alchemy.bench import Bench, Offer
from craftwise.alchemy.moves import Step

_LONGEST_STRETCH = 50


def without_limit(bench: Bench, steps: Sequence[Step]) -> set[str]:
    unlimited: set[str] = set()
    changes = [step.change if _can_be_repeated(bench, step) else None for step in steps]
    for end in range(len(steps)):
        net: Counter[str] = Counter()
        for change in reversed(changes[max(0, end + 1 - _LONGEST_STRETCH) : end + 1]):
            if change is None:
                break
            net.update(change)
            if unlimited.issuperset(-net):
                unlimited.update(+net)
    return unlimited


def _can_be_repeated(bench: Bench, step: Step) -> bool:
    if step.recipe:
        return bench.recipes[Offer(step.recipe, step.shop)] is None
    return step.craft is not None and step.craft.category is None
