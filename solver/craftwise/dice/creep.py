"""A quick way through a long extended roll whose pool changes with its progress.

The progress is cut into blocks, so wide that a stride of many rolls can only end in the same block or
the next. Few pairs of blocks differ, and each kind's stride is one small matrix, found by squaring.
"""

from collections.abc import Sequence

import numpy as np

from craftwise import progress
from craftwise.dice.distribution import NEGLIGIBLE, Distribution, within_spread
from craftwise.dice.odds import Chances

BLOCK = 128
_LONGEST_STRIDE = 12
_FLOOR = 1e-30


def _doublings(all_gains: Sequence[Chances]) -> int:
    """How often one roll can be doubled before a stride might clear a whole block."""
    at_least = np.zeros(BLOCK + 1)
    for gains in all_gains:
        at_least[: len(gains)] = np.maximum(at_least[: len(gains)], gains[::-1].cumsum()[::-1])
    boldest = at_least[:-1] - at_least[1:]
    for doublings in range(_LONGEST_STRIDE):
        boldest = np.convolve(boldest, boldest)
        if boldest[BLOCK:].sum() > 1e-19:
            return doublings
        boldest = boldest[:BLOCK]
    return _LONGEST_STRIDE


def _squared(matrix: Chances) -> Chances:
    square = matrix @ matrix
    square[square < _FLOOR] = 0
    return square


def creep(bands: Sequence[tuple[int, Chances]], start: Chances) -> Distribution:
    """The rolls from `start` to its end. A band is where its gains take over; none has over `BLOCK`."""
    padding = -len(start) % BLOCK
    state = np.concatenate([np.zeros(padding), start, np.zeros(BLOCK)]).reshape(-1, BLOCK)
    last = len(state) - 2
    band_at = np.zeros(state.size, dtype=np.intp)
    gains = np.zeros((len(bands) + 1, 2 * BLOCK + 1))
    for band, (begin, own) in enumerate(bands):
        band_at[padding + begin if band else 0 :] = band
        gains[band, : len(own)] = own
    band_at[-BLOCK:] = len(bands)
    doublings = _doublings([own for _, own in bands])
    places = np.arange(2 * BLOCK)
    jump = (places - places[:, None]).clip(-1)

    runs: list[tuple[int, int, Chances]] = []
    for block in range(last + 1):
        pair = band_at[block * BLOCK : (block + 2) * BLOCK]
        if block and band_at[(block - 1) * BLOCK] == pair[-1]:
            runs[-1] = (runs[-1][0], block + 1, runs[-1][2])
            continue
        matrix = gains[pair[:, None], jump]
        if block == last:
            finishing, matrix = matrix[:BLOCK, BLOCK:].sum(axis=1, keepdims=True), matrix[:BLOCK, :BLOCK]
        for _ in range(doublings):
            if block == last:
                finishing = np.hstack([finishing, matrix @ finishing])
            matrix = _squared(matrix)
        runs.append((block, block + 1, matrix[:BLOCK]))

    finished = [np.zeros(1)]
    while (held := state.sum(axis=1)).sum() > NEGLIGIBLE:
        progress.tick("Working out the odds")
        within_spread(len(finished) << doublings)
        finished.append(state[last] @ finishing)
        (blocks,) = (held > _FLOOR).nonzero()
        after = np.zeros(state.shape)
        for begin, end, matrix in runs:
            begin, end = max(begin, blocks[0]), min(end, blocks[-1] + 1)
            if begin < end:
                moved = state[begin:end] @ matrix
                after[begin:end] += moved[:, :BLOCK]
                if begin < last:
                    after[begin + 1 : end + 1] += moved[:, BLOCK:]
        state = after
    return Distribution(np.concatenate(finished))
