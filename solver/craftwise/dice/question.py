"""`dice odds`: the odds of one roll, and of rolling again and again toward a target."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from craftwise.dice.duration import COUNTLESS, Duration
from craftwise.dice.extended import MAX_ROLLS, MAX_TARGET, extended_roll
from craftwise.dice.increment import Increment
from craftwise.dice.odds import Odds, odds
from craftwise.dice.rare import Rare
from craftwise.dice.rules import DiceRules, gain
from craftwise.dice.throws import Throw
from craftwise.dice.timing import Timing
from craftwise.model import Frozen
from craftwise.report import (
    Bars,
    Block,
    Curve,
    Facts,
    Heading,
    Line,
    counted,
    house_rule_lines,
    number,
    percent,
)

MAX_BY = 10**18
_RARE = 0.05
_MOST_BARS = 20


class Question(Throw):
    target: Annotated[int, Field(ge=0, le=MAX_TARGET)] | None = Field(
        default=None, description="Roll again and again until the successes total this."
    )
    limit: Annotated[int, Field(ge=1, le=MAX_ROLLS)] | None = Field(
        default=None, description="The attempt fails if it is not finished after this many rolls."
    )
    by: tuple[Annotated[int, Field(ge=0, le=MAX_BY)], ...] = Field(
        default=(), max_length=1_000, description="Rolls by which to give the chance of being finished."
    )

    @model_validator(mode="after")
    def _has_a_target(self) -> Self:
        if self.target is None and (self.limit or self.by):
            raise ValueError("a time limit, or the chance by a roll, needs a target")
        return self


class DiceOdds(Frozen):
    roll: str
    successes: tuple[float, ...]
    """The chance of 0, 1, 2... successes, before an Exalted difficulty comes off."""
    mean_successes: float
    botch: float
    passes: float | None
    """The chance of meeting an Exalted difficulty."""
    target: int | None
    limit: int | None
    can_gain: bool
    """Whether any roll adds to the total."""
    chance: float | None
    """Of reaching the target at all, or within the limit."""
    rolls: Duration | None
    """Among the attempts that reach it."""
    by: dict[int, float]
    curve: tuple[tuple[int, float], ...]
    house_rules: dict[str, object]


def _increment(question: Question, roll: Odds, rules: DiceRules) -> Increment:
    if question.game == "wod" and rules.botch_resets:
        return Increment.until_botch(roll)
    successes = roll.successes
    if question.game != "exalted":
        return Increment(successes)
    gains = [
        gain(count, question.difficulty or 0, rules.artifact_progress) for count in range(len(successes))
    ]
    return Increment(np.asarray(np.bincount(gains, successes), dtype=float))


def _rolls(increment: Increment, target: int, limit: int | None) -> Timing:
    rate = float(increment.gains[1:].sum())
    if limit is None and not increment.restart and 0 < rate < _RARE and target:
        return Rare(extended_roll(Increment(increment.gains[1:] / rate, least=1), target).written_out(), rate)
    return extended_roll(increment, target, limit=limit)


def dice_odds(question: Question, rules: DiceRules | None = None) -> DiceOdds:
    rules = rules or DiceRules()
    pool = question.dice(rules)
    roll = odds(pool)
    successes, needed, increment = roll.successes, question.to_pass(), _increment(question, roll, rules)
    rolls = None if question.target is None else _rolls(increment, question.target, question.limit)
    return DiceOdds(
        roll=question.in_words(pool),
        successes=tuple(successes.tolist()),
        mean_successes=float(successes @ np.arange(len(successes))),
        botch=roll.botch,
        passes=None if needed is None else min(1.0, float(successes[needed:].sum())),
        target=question.target,
        limit=question.limit,
        can_gain=increment.can_rise,
        chance=rolls.chance if rolls else None,
        rolls=rolls.duration() if rolls else None,
        by={count: rolls.by(count) for count in sorted(question.by)} if rolls else {},
        curve=tuple((int(count), chance) for count, chance in rolls.curve("roll").points) if rolls else (),
        house_rules=rules.changed(),
    )


def report(answer: DiceOdds) -> list[Block]:
    facts = [("Successes", f"{number(answer.mean_successes)} on average")]
    if answer.passes is not None:
        facts.append(("Passes", percent(answer.passes)))
    if answer.botch:
        facts.append(("Botch", percent(answer.botch)))
    blocks: list[Block] = [Heading(answer.roll), Facts(facts), _bars(answer.successes)]
    if answer.target is not None:
        within = f" within {counted(answer.limit, 'roll')}" if answer.limit else ""
        blocks += [
            Heading(f"Toward {counted(answer.target, 'success', 'successes')}{within}"),
            *_toward(answer),
        ]
    return blocks + house_rule_lines(answer.house_rules)


def _bars(successes: tuple[float, ...]) -> Bars:
    """The counts that are at all likely, a few to a bar where they are many."""
    likely = [count for count, chance in enumerate(successes) if chance >= 0.0005]
    width = (likely[-1] - likely[0]) // _MOST_BARS + 1
    bars = {low: sum(successes[low : low + width]) for low in range(likely[0], likely[-1] + 1, width)}
    return Bars(
        [
            (
                f"{low}–{low + width - 1}" if width > 1 else str(low),
                chance / max(bars.values()),
                f"{percent(chance):>6}   {low} or more: {percent(sum(successes[low:]))}",
            )
            for low, chance in bars.items()
        ]
    )


def _toward(answer: DiceOdds) -> list[Block]:
    if not answer.rolls:
        if not answer.can_gain:
            return [Line("It can never finish: no roll adds a success.", "bad")]
        if answer.limit:
            return [Line("It has no chance, or too little to work out, of finishing in time.", "bad")]
        return [
            Line("It would practically never finish: botches undo it for longer than can be counted.", "bad")
        ]
    took = answer.rolls.in_words("roll")
    if answer.limit and answer.chance is not None:
        blocks: list[Block] = [
            Line(f"The chance of finishing in time is {percent(answer.chance)}."),
            Line(f"An attempt that does takes {took}."),
        ]
    else:
        blocks = [Line(f"It takes {took}.")]
    blocks += [
        Line(f"The chance by roll {roll:,} is {percent(chance)}.") for roll, chance in answer.by.items()
    ]
    if len(answer.curve) > 1 and answer.rolls.mean < COUNTLESS:
        blocks.append(Curve("roll", answer.curve))
    return blocks
