"""Some moves in a few words."""

from collections.abc import Sequence

from craftwise.alchemy.moves import Action, AnyMove, Break, Follow
from craftwise.report import listed

_MOST_NAMED = 3


def in_brief(actions: Sequence[Action]) -> str:
    """Such as "break the Shovel, then craft Steel Bar and Rope"."""
    by_verb: dict[str, list[str]] = {}
    for verb, name in dict.fromkeys(_words(move) for move, _ in actions):
        by_verb.setdefault(verb, []).append(name)
    for named in by_verb.values():
        if len(named) > _MOST_NAMED:
            named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} other things"]
    return ", then ".join(f"{verb} {listed(named)}" for verb, named in by_verb.items())


def hint_for(goal: str, plan: Sequence[Action]) -> str:
    """What a plan for one piece does before its last craft."""
    if len(plan) > 1 and _words(plan[-1][0]) == ("craft", goal):
        return f"{in_brief(plan[:-1])} first"
    return f"{in_brief(plan)} to get one"


def _words(move: AnyMove) -> tuple[str, str]:
    if isinstance(move, Break):
        return "break", f"the {move.item}"
    if isinstance(move, Follow):
        return "trade for" if move.shop else "craft", move.recipe.product
    return "craft", move.formula
