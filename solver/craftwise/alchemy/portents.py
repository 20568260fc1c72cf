"""The thirteen categories: which dice allow each, and what it does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from craftwise import names
from craftwise.alchemy.items import NO_VALUES, Values
from craftwise.dice.hands import Hand
from craftwise.errors import BadInput


@dataclass(frozen=True)
class Effect:
    """What a category does to a craft. The referee and every solver read this, and nothing else."""

    adds: Values = NO_VALUES
    adds_anywhere: int = 0
    extra_slots: int = 0
    slots_times: int = 1
    doubles_piece: bool = False
    doubles_element: bool = False
    keeps_piece: bool = False
    keeps_all: bool = False

    def slots(self, capacity: int) -> int:
        return capacity * self.slots_times + self.extra_slots


NO_HELP = Effect()


@dataclass(frozen=True)
class Portent:
    """A category, with the three dice that allow it."""

    category: str
    dice: Hand
    effect: Effect
    soulbound: bool = False


def _per_die(face: int) -> Callable[[Hand], Effect | None]:
    def effect(dice: Hand) -> Effect | None:
        adds = tuple(dice.count(face) * (element == face - 1) for element in range(5))
        anywhere = dice.count(6) * (face == 6)
        return Effect(adds, anywhere) if face in dice else None  # type: ignore[arg-type]

    return effect


def _when(allowed: Callable[[Hand], bool], effect: Effect) -> Callable[[Hand], Effect | None]:
    return lambda dice: effect if allowed(dice) else None


LUNAR = "Lunar"
CATEGORIES: dict[str, Callable[[Hand], Effect | None]] = {
    "Ones": _per_die(1),
    "Twos": _per_die(2),
    "Threes": _per_die(3),
    "Fours": _per_die(4),
    "Fives": _per_die(5),
    "Sixes": _per_die(6),
    "Even Straight": _when(lambda dice: dice == (2, 4, 6), Effect(extra_slots=1)),
    "Odd Straight": _when(lambda dice: dice == (1, 3, 5), Effect(keeps_piece=True)),
    "Low Straight": _when(lambda dice: dice == (1, 2, 3), Effect(doubles_piece=True)),
    "High Straight": _when(lambda dice: dice == (4, 5, 6), Effect(doubles_element=True)),
    "Three of a Kind": _when(lambda dice: len(set(dice)) == 1, Effect(slots_times=2)),
    "Thirteen": _when(lambda dice: sum(dice) == 13, Effect(keeps_all=True)),
    LUNAR: _when(lambda dice: sum(dice) == 13 and len(set(dice)) == 2, NO_HELP),
}


def hand(dice: Sequence[int]) -> Hand:
    """Three dice, or four with incense, checked and sorted."""
    if len(dice) not in (3, 4) or not all(1 <= die <= 6 for die in dice):
        typed = ",".join(map(str, dice))
        raise BadInput(f"a portent is three dice from 1 to 6, or four with incense, not {typed}")
    return tuple(sorted(dice))


@cache
def portents(dice: Hand, lunar_only_445: bool = False) -> tuple[Portent, ...]:
    """Every category that any three of `dice` allow, in the table's order, each at its strongest."""
    found = []
    for category, effect_of in CATEGORIES.items():
        allowed = [
            Portent(category, three, effect, soulbound=category == LUNAR)
            for three in combinations(dice, 3)
            if (effect := effect_of(three))
            and not (category == LUNAR and lunar_only_445 and three != (4, 4, 5))
        ]
        if allowed:
            found.append(max(allowed, key=lambda each: sum(each.effect.adds) + each.effect.adds_anywhere))
    return tuple(found)


def category_named(typed: str) -> str:
    """Lunar is a secret, so it is accepted but never suggested."""
    if names.key(typed) == names.key(LUNAR):
        return LUNAR
    words = typed.replace("-", " ").replace("_", " ")
    return names.choose("category", words, [name for name in CATEGORIES if name != LUNAR])
