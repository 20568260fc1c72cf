"""Extended rolls as Markov chains: roll again and again until the progress reaches a target."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from craftwise import progress
from craftwise.dice.climb import RAREST, climb, with_restarts
from craftwise.dice.creep import BLOCK, creep
from craftwise.dice.distribution import NEGLIGIBLE, Distribution, within_spread
from craftwise.dice.odds import Chances, Odds
from craftwise.dice.timing import ROUNDING
from craftwise.errors import BadInput

MAX_TARGET = 100_000
MAX_ROLLS = 1_000_000
_CHECK_EVERY = 32
_WORTH_STRIDING = 1_500


@dataclass(frozen=True, eq=False)
class Step:
    """What one roll does: `gains[i]` is the chance that the progress changes by `least + i`.

    With the chance `restart` it goes back to 0. Whatever is missing from 1 ends the attempt in failure.
    """

    gains: Chances
    least: int = 0
    restart: float = 0.0

    @classmethod
    def over(cls, successes: Chances, difficulty: int = 0, *, can_fall: bool = False) -> "Step":
        """The successes beyond `difficulty`. A shortfall is a loss if progress `can_fall`, else nothing."""
        if can_fall:
            return cls(successes, -difficulty)
        return cls(np.append(successes[: difficulty + 1].sum(), successes[difficulty + 1 :]))

    @classmethod
    def until_botch(cls, roll: Odds) -> "Step":
        """Every success counts, and a botch starts the total again."""
        gains = roll.successes
        gains[0] = max(0.0, gains[0] - roll.botch)
        return cls(gains, restart=roll.botch)

    @property
    def from_zero(self) -> Chances:
        """The chance of each gain from 0 up, for a step that cannot fall."""
        return np.append(np.zeros(self.least), self.gains)

    @property
    def can_fail(self) -> bool:
        return float(self.gains.sum()) + self.restart < 1 - ROUNDING

    @property
    def can_rise(self) -> bool:
        return bool(self.gains[max(0, 1 - self.least) :].any())


def absorb(
    advance: Callable[[Chances], tuple[Chances, float]], state: Chances, limit: int | None = None
) -> Distribution:
    """Run any chain. `advance` takes the chances of the unfinished states through one roll.

    It returns the new chances, and the chance of finishing on that roll; it must treat every roll alike.
    Once the unfinished states only shrink in proportion, the rest is a geometric tail, in closed form.
    """
    finished = [0.0]
    for roll in range(1, (MAX_ROLLS if limit is None else limit) + 1):
        before = state
        state, done = advance(state)
        finished.append(done)
        if roll % _CHECK_EVERY and roll > 1:
            continue
        progress.tick("Working out the odds")
        left, was = float(state.sum()), float(before.sum())
        if left < NEGLIGIBLE:
            break
        if limit is None and state.shape == before.shape and _settled(state / left, before / was, done / was):
            if done < RAREST:
                break
            failed = was - left - done
            ended = done + (failed if failed > 1e-13 * was else 0.0)
            return Distribution(np.array(finished), tail=left * done / ended, rate=ended / was)
    else:
        if limit is None:
            raise BadInput(f"this would practically never finish: it runs past {MAX_ROLLS:,} rolls")
    return Distribution(np.array(finished))


def _settled(shares: Chances, before: Chances, rate: float) -> bool:
    """Whether each state keeps its share, or is dying out and too small to matter beside `rate`."""
    dying = (shares < before) & (before < 1e-18 * rate)
    return bool((dying | (np.abs(shares - before) <= 1e-13 * before)).all())


def extended_roll(
    steps: Step | Mapping[int, Step], target: int, *, start: int | Chances = 0, limit: int | None = None
) -> Distribution:
    """The rolls that it takes to bring the progress, which never falls below 0, to `target`.

    `steps` may map the progress at which each step takes over, from 0, to that step. `start` may be
    the chance of each progress. After `limit` rolls the attempt has failed.
    """
    if target > MAX_TARGET:
        raise BadInput(f"a target can be at most {MAX_TARGET:,} successes, not {target:,}")
    if isinstance(start, int):
        start = np.append(np.zeros(min(start, max(target, 0))), 1.0)
    if target <= 0:
        return Distribution.certain(0)
    by_progress = sorted(({0: steps} if isinstance(steps, Step) else steps).items())
    ends = [*(begin for begin, _ in by_progress[1:]), target]
    bands = [(begin, min(end, target), step) for (begin, step), end in zip(by_progress, ends, strict=True)]
    bands = [(begin, end, step) for begin, end, step in bands if begin < end]
    state = np.zeros(target)
    state[: len(start)] = start[:target]
    already, waiting = float(start[target:].sum()), float(state.sum())
    if not waiting or not any(step.can_rise for *_, step in bands):
        return Distribution(np.array([already]))
    rolls = _chain(bands, state / waiting, limit)
    if (
        limit is None
        and rolls.chance > 0.5
        and all(step.can_rise and not step.can_fail for *_, step in bands)
    ):
        waiting /= float(rolls.chances.sum()) + rolls.tail  # Rounding, over many rolls, adds up.
    chances = rolls.chances * waiting
    chances[0] = already
    return Distribution(chances, tail=rolls.tail * waiting, rate=rolls.rate)


def _chain(bands: list[tuple[int, int, Step]], state: Chances, limit: int | None) -> Distribution:
    """Runs the chain by the quickest method that fits it."""
    target, step = len(state), bands[0][2]
    if len(bands) == 1 and step.least >= 0 and target > 1 and not (step.restart and step.can_fail):
        rolls = climb(step.from_zero, target, state, limit)
        if not step.restart:
            return rolls
        fresh = rolls if state[0] == 1 else climb(step.from_zero, target, np.ones(1), limit)
        rolls = with_restarts(rolls, fresh, step.restart)
        return rolls if limit is None else rolls.within(limit)
    if limit is None and target > 1 and (usual := _usual_rolls(bands, state)) > _WORTH_STRIDING:
        within_spread(usual)
        if all(len(step.from_zero) <= BLOCK for *_, step in bands):
            return creep([(begin, step.from_zero) for begin, _, step in bands], state)
    return absorb(lambda state: advance(bands, state), state, limit)


def _usual_rolls(bands: list[tuple[int, int, Step]], state: Chances) -> float:
    """Roughly the mean of a chain that can only go up, and always finishes; 0 for any other."""
    if any(step.least < 0 or step.restart or step.can_fail or not step.can_rise for *_, step in bands):
        return 0
    begun = int(state.argmax())
    return sum(
        max(0, end - max(begin, begun)) / float(step.gains @ (step.least + np.arange(len(step.gains))))
        for begin, end, step in bands
    )


def advance(bands: list[tuple[int, int, Step]], state: Chances) -> tuple[Chances, float]:
    """One roll. Each band is the progress from which, and below which, its step applies."""
    target = len(state)
    after, done = np.zeros(target), 0.0
    (held,) = (state > RAREST).nonzero()
    if not len(held):
        return after, done
    for begin, end, step in bands:
        begin, end = max(begin, held[0]), min(end, held[-1] + 1)
        if begin >= end:
            continue
        moved = np.convolve(state[begin:end], step.gains)
        low = begin + step.least
        if step.restart:
            after[0] += step.restart * state[begin:end].sum()
        if low < 0:
            after[0] += moved[:-low].sum()
            moved, low = moved[-low:], 0
        inside = max(0, min(len(moved), target - low))
        after[low : low + inside] += moved[:inside]
        if inside < len(moved):
            done += moved[inside:].sum()
    return after, done
