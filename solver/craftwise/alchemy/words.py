"""Dice and pieces in words, for reports and for the journal. It imports no solver."""

from collections.abc import Sequence


def dice_text(dice: Sequence[int]) -> str:
    return " ".join(map(str, dice))


def times(name: str, count: int) -> str:
    return name if count == 1 else f"{name} ×{count:,}"
