"""The commonest extended roll, by baby steps and giant steps: one pool, and progress that never slips.

A giant step moves the progress on by a whole stride of rolls, in one convolution. The baby steps, worked out
once, say on which roll of a stride an attempt ends. The work grows with the square root of the rolls.

    10 Exalted dice take about 84 rolls to reach 420, so a stride is 16 rolls.
    16 baby steps and about 8 giant ones stand in for some 130 single rolls.
"""

import math

import numpy as np

from craftwise import progress
from craftwise.dice.distribution import NEGLIGIBLE, Distribution, within_spread
from craftwise.dice.odds import Chances

# Chances below a floor are dropped. The square of the lower one is still an ordinary float.
RAREST = 1e-150
_RAREST_IF_SURE = 1e-30
_SETTLED = 1e-13


def _trimmed(chances: Chances, floor: float) -> tuple[int, Chances]:
    """The stretch of `chances` that is above `floor`, and where it begins."""
    (kept,) = (chances > floor).nonzero()
    return (int(kept[0]), chances[kept[0] : kept[-1] + 1]) if len(kept) else (0, chances[:0])


def _floored(chances: Chances, floor: float) -> Chances:
    """With 0 for each chance below `floor`, and no zeros at the end."""
    chances[chances < floor] = 0
    return chances[: len(chances) - int((chances[::-1] > 0).argmax())]


def _stride(gains: Chances, target: int, rolls: int, floor: float) -> tuple[Chances, Chances]:
    """What `rolls` rolls, a power of two, do: their gains, and how they finish.

    `finishing[j, d]` is the chance of finishing on the roll after j, when d + 1 short of the target.
    """
    stride_gains = gains
    for _ in range(rolls.bit_length() - 1):
        stride_gains = _floored(np.convolve(stride_gains, stride_gains)[:target], floor)
    rows = [gains[:0:-1].cumsum()[::-1][:target]]
    for roll in range(1, rolls):
        row = np.convolve(rows[-1], gains)[:target]
        rows.append(row if roll % 4 else _floored(row, floor))
    finishing = np.zeros((rolls, max(map(len, rows))))
    for place, row in enumerate(rows):
        finishing[place, : len(row)] = row
    return stride_gains, finishing


def in_strides(gains: Chances, target: int, start: Chances, limit: int | None) -> Distribution:
    """The rolls from `start` to `target`, where `gains[i]` is the chance that a roll adds i."""
    lost = max(0.0, 1 - float(gains.sum()))
    floor = _RAREST_IF_SURE if limit is None and lost < _SETTLED else RAREST
    mean_gain, rises = float(np.arange(len(gains)) @ gains), float(gains[1:].sum())
    longest = min(target / mean_gain + 40 / (rises + lost), limit or math.inf)
    if lost > _SETTLED:
        longest = min(longest, -math.log(floor) / lost)
    within_spread(longest)
    rolls = 2 ** ((math.ceil(longest).bit_length() + 1) // 2)  # A power of two near the square root.
    stride_gains, finishing = _stride(gains, target, rolls, floor)
    least, stride_gains = _trimmed(stride_gains, floor)
    low, state = _trimmed(start, floor)  # `state[i]` is the chance that the progress is `low + i`.
    finished, done = [np.zeros(1)], 0.0
    while len(state) and (limit is None or (len(finished) - 1) * rolls < limit):
        progress.tick("Working out the odds")
        short = target - low - len(state)
        near = finishing[:, short : short + len(state)]
        finished.append(near @ state[::-1][: near.shape[1]])
        done += float(finished[-1].sum())
        if not len(stride_gains) or low + least >= target:
            break
        skipped, state = _trimmed(np.convolve(state, stride_gains)[: target - low - least], floor)
        low += least + skipped
        if state.sum() < NEGLIGIBLE * done:
            break
    return Distribution(np.concatenate(finished)[: None if limit is None else limit + 1])
