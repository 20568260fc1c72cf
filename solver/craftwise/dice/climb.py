"""Quick ways through the commonest extended roll: the same pool every time, and progress that never slips."""

import math

import numpy as np

from craftwise import progress
from craftwise.dice.distribution import NEGLIGIBLE, Distribution, convolve, within_spread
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
    chances[chances < floor] = 0
    return chances[: len(chances) - int((chances[::-1] > 0).argmax())]


def _stride(gains: Chances, target: int, rolls: int, floor: float) -> tuple[Chances, Chances]:
    """What `rolls` rolls, a power of two, do: their gains, and how they finish.

    `finishing[j, d]` is the chance of finishing on the roll after j, when d + 1 short of the target.
    """
    together = gains
    for _ in range(rolls.bit_length() - 1):
        together = _floored(np.convolve(together, together)[:target], floor)
    rows = [gains[:0:-1].cumsum()[::-1][:target]]
    for roll in range(1, rolls):
        row = np.convolve(rows[-1], gains)[:target]
        rows.append(row if roll % 4 else _floored(row, floor))
    finishing = np.zeros((rolls, max(map(len, rows))))
    for place, row in enumerate(rows):
        finishing[place, : len(row)] = row
    return together, finishing


def climb(gains: Chances, target: int, start: Chances, limit: int | None) -> Distribution:
    """The rolls from `start` to `target`, where `gains[i]` is the chance that a roll adds i.

    It takes them a stride at a time, so the work grows with the square root of their number.
    """
    lost = max(0.0, 1 - float(gains.sum()))
    floor = _RAREST_IF_SURE if limit is None and lost < _SETTLED else RAREST
    pace, moves = float(np.arange(len(gains)) @ gains), float(gains[1:].sum())
    longest = min(target / pace + 40 / (moves + lost), limit or math.inf)
    if lost > _SETTLED:
        longest = min(longest, -math.log(floor) / lost)
    within_spread(longest)
    rolls = 1 << (math.ceil(longest).bit_length() + 1) // 2
    together, finishing = _stride(gains, target, rolls, floor)
    least, together = _trimmed(together, floor)
    low, state = _trimmed(start, floor)
    finished, done = [np.zeros(1)], 0.0
    while len(state) and (limit is None or (len(finished) - 1) * rolls < limit):
        progress.tick("Working out the odds")
        short = target - low - len(state)
        near = finishing[:, short : short + len(state)]
        finished.append(near @ state[::-1][: near.shape[1]])
        done += float(finished[-1].sum())
        if not len(together) or low + least >= target:
            break
        skipped, state = _trimmed(np.convolve(state, together)[: target - low - least], floor)
        low += least + skipped
        if state.sum() < NEGLIGIBLE * done:
            break
    return Distribution(np.concatenate(finished)[: None if limit is None else limit + 1])


def with_restarts(first: Distribution, fresh: Distribution, restart: float) -> Distribution:
    """Attempt after attempt, where each roll has the chance `restart` of beginning a `fresh` one.

    `first` and `fresh` are the chances that one attempt finishes on each roll without that.
    """
    if not fresh.chance:
        return first
    fresh, opening = fresh.written_out(), first.written_out()
    soonest, span = fresh.first, fresh.first + len(fresh.chances)
    finished = np.append(np.zeros(opening.first), opening.chances)
    settles_after = len(finished) + span
    going = np.ones(1)
    # An attempt begun in one stretch of `soonest` rolls cannot finish before the next.
    while True:
        progress.tick("Working out the odds")
        begin, end = len(going), len(going) + soonest
        if len(finished) < end + span:
            within_spread(end)
            finished = np.append(finished, np.zeros(end + span))
        going = np.append(going, going[-1] - finished[begin:end].cumsum())
        if going[-1] < _SETTLED + 1e-14 * span:  # Each roll of an attempt adds a little rounding.
            return Distribution(finished[: end + span])
        later = restart * convolve(going[begin - 1 : end - 1], fresh.chances)
        finished[end : end + len(later)] += later
        if end > settles_after:
            rates = finished[end - span : end] / going[end - span - 1 : end - 1]
            if np.ptp(rates) <= 10 * _SETTLED * rates[-1]:
                return Distribution(finished[:end], tail=float(going[-1]), rate=float(rates[-1]))
