"""Some moves in a few words."""

from collections.abc import Sequence
from itertools import groupby

from craftwise.alchemy.moves import Action, AnyMove, Break, Follow
from craftwise.report import listed

_MOST_NAMED = 3
_VERBS = ("break", "trade for", "craft")


def in_brief(actions: Sequence[Action]) -> str:
    """Such as "break the Shovel, then craft Steel Bar and Rope". Verbs that take turns are given no order."""
    words = list(dict.fromkeys(_words(move) for move, _ in actions))
    by_verb: dict[str, list[str]] = {}
    for verb, name in words:
        by_verb.setdefault(verb, []).append(name)
    for named in by_verb.values():
        if len(named) > _MOST_NAMED:
            named[_MOST_NAMED - 1 :] = [f"{len(named) - _MOST_NAMED + 1} other things"]
    in_turn = len(list(groupby(verb for verb, _ in words))) > len(by_verb)
    if in_turn:
        by_verb = {verb: by_verb[verb] for verb in _VERBS if verb in by_verb}
    return (", and " if in_turn else ", then ").join(f"{verb} {listed(by_verb[verb])}" for verb in by_verb)


def hint_for(goal: str, plan: Sequence[Action]) -> str:
    """What a plan for one piece does before its last craft."""
    last, before = _words(plan[-1][0]), in_brief(plan[:-1])
    if last == ("craft", goal) and before:
        return f"{before} first"
    if last == ("trade for", goal):
        return f"{before}, then trade for one" if before else "trade for one"
    return f"{in_brief(plan)} to get one"


def _words(move: AnyMove) -> tuple[str, str]:
    if isinstance(move, Break):
        return "break", f"the {move.item}"
    if isinstance(move, Follow):
        return "trade for" if move.shop else "craft", move.recipe.product
    return "craft", move.formula
