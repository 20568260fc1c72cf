"""What a roll allows, which rolls serve a craft, and how likely each roll is."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from craftwise.alchemy.bench import AlchemyRules, Bench
from craftwise.alchemy.chances import portents_by_roll
from craftwise.alchemy.plans.scope import needed_elements
from craftwise.alchemy.portents import Portent
from craftwise.alchemy.referee import Foul, Move, referee
from craftwise.dice import sixes
from craftwise.dice.hands import Hand, hands

RollChances = Mapping[Hand, float]
Effects = int
"""A set of effects, with one bit for each of `PORTENTS`."""

PORTENTS = tuple({p.effect: p for each in portents_by_roll(AlchemyRules()).values() for p in each}.values())
"""One portent for each effect that some roll allows."""
BITS = {portent.effect: 1 << place for place, portent in enumerate(PORTENTS)}
ANY_ROLL: Effects = sum(BITS.values())
KEEPS_ALL: Effects = sum(bit for effect, bit in BITS.items() if effect.keeps_all)
KEEPS_A_PIECE: Effects = sum(bit for effect, bit in BITS.items() if effect.keeps_all or effect.keeps_piece)


@cache
def effects_by_roll(rules: AlchemyRules, dice: int = 3) -> dict[Hand, Effects]:
    """What each hand of so many dice allows."""
    return {hand: sum(BITS[p.effect] for p in each) for hand, each in portents_by_roll(rules, dice).items()}


def telling_portents(bench: Bench, formula: str) -> list[Portent]:
    """All but those that only add to an element which the formula does not need."""
    needed = needed_elements(bench, formula)
    return [p for p in PORTENTS if not any(p.effect.adds) or any(p.effect.adds[e] for e in needed)]


def serving(bench: Bench, move: Move) -> Effects:
    """The effects under which the move's pieces work, and which keep as much as it does."""
    if move.portent and move.portent.effect.keeps_all:
        return KEEPS_ALL
    if move.kept:
        return KEEPS_A_PIECE
    tools = [name for tool in bench.formulas[move.formula].tools for name in bench.book.members(tool)]
    held = move.used
    held.update(tools)

    def works(portent: Portent | None) -> bool:
        try:
            referee(bench, Move(move.formula, move.pieces, portent), held)
        except Foul:
            return False
        return True

    if works(None):
        return ANY_ROLL
    return sum(BITS[each.effect] for each in telling_portents(bench, move.formula) if works(each))


def under_dice(bench: Bench, move: Move, effects: Effects, dice: Hand) -> Move:
    """The move in the category of `dice` that is among `effects` and keeps the most."""
    portent = max(
        (each for each in bench.wanted(dice) if BITS[each.effect] & effects),
        key=lambda each: (each.effect.keeps_all, each.effect.keeps_piece),
    )
    dearest = max(sorted(move.used), key=bench.book.costs.__getitem__, default=None)
    return replace(move, portent=portent, kept=move.kept or dearest if portent.effect.keeps_piece else None)


@dataclass(frozen=True)
class Throw:
    """How a fresh roll for one formula falls."""

    chances: RollChances
    rerolls: sixes.Rerolls | None = None

    @classmethod
    def plain(cls, dice: int = 3) -> Throw:
        return cls({hand: throws / 6**dice for hand, throws in hands(dice).items()})

    @classmethod
    def under_the_moon(cls, worths: Mapping[Hand, float], *, together: bool) -> Throw:
        """Rerolled for the most worth. `worths` has every hand of three dice, or of four.

        Each hand is one question, whose tie-break counts the throws that end on that hand. A little noise
        on the worths leaves no ties, so that all the questions are played the same way.
        """
        dice = len(next(iter(worths)))
        noise = 1e-9 * np.random.default_rng(0).random(len(worths))
        worth = np.array([worths[hand] for hand in hands(dice)]) + noise
        rerolls = sixes.Rerolls(worth[:, None] + 1j * np.eye(len(worth)), dice, together=together)
        ends = sixes.total(rerolls.fresh, dice).imag / 36**dice
        return cls({hand: p for hand, p in zip(hands(dice), ends.tolist(), strict=True) if p}, rerolls)

    def reroll(self, dice: Hand, rerolled: Hand = ()) -> Hand:
        """The dice to throw again, if any."""
        if self.rerolls is None:
            return ()
        choices = self.rerolls.choices(tuple(sorted(dice)), tuple(sorted(rerolled)))
        return max(choices, key=lambda thrown: choices[thrown][0].real)
