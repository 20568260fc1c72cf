"""`dice roll`: a roll as a player describes it, thrown here or at the table."""

import random
from collections.abc import Sequence
from typing import Annotated, Self, get_args

from pydantic import Field, model_validator

from craftwise.dice.pools import MAX_POOL, Pool, PoolKind, roll, score
from craftwise.dice.rules import DiceRules
from craftwise.dice.sums import sum_in_words
from craftwise.errors import BadInput
from craftwise.model import Frozen, Typed, any_case, validated
from craftwise.report import Block, Line, counted, dice_text, house_rule_lines

MAX_DIFFICULTY = 1_000
_TITLES = {"wod": "World of Darkness", "exalted": "Exalted", "overseer": "Overseer"}
_ONLY_IN = {
    "difficulty": (("wod", "exalted"), "an Overseer die succeeds on 8, and a DC is a target"),
    "specialty": (("wod",), "in this game a specialty adds dice, so count them in the pool"),
    "willpower": (("wod", "exalted"), "it buys no success in Overseer"),
    "automatic": (("wod", "exalted"), "Overseer has additional successes instead"),
    "additional": (("overseer",), "this game has automatic successes instead"),
}


class Throw(Typed):
    game: Annotated[PoolKind, any_case("game", get_args(PoolKind))] = Field(
        description="Whose dice they are."
    )
    pool: Annotated[int, Field(ge=-MAX_POOL, le=MAX_POOL)] | None = Field(
        default=None, description="The number of dice. Typed faces tell it by themselves."
    )
    difficulty: Annotated[int, Field(ge=0, le=MAX_DIFFICULTY)] | None = Field(
        default=None, description="wod: the least face that succeeds. exalted: the successes needed."
    )
    specialty: bool = Field(default=False, description="wod: a 10 is two successes.")
    willpower: bool = Field(default=False, description="A point of Willpower buys one sure success a roll.")
    automatic: int = Field(default=0, ge=0, le=MAX_POOL, description="Other sure successes a roll.")
    additional: int = Field(
        default=0, ge=0, le=MAX_POOL, description="overseer: successes added to a roll that has any."
    )

    @model_validator(mode="after")
    def _fits_its_game(self) -> Self:
        for name, (games, why) in _ONLY_IN.items():
            if getattr(self, name) and self.game not in games:
                raise ValueError(f'"{name}" does not apply: {why}')
        if self.game == "wod" and self.difficulty is not None and not 2 <= self.difficulty <= 10:
            raise ValueError(
                f"a wod difficulty is the face that a d10 must show, 2 to 10, not {self.difficulty}"
            )
        return self

    def dice(self, rules: DiceRules, size: int | None = None) -> Pool:
        """The pool, of `size` dice where the throw does not say."""
        if (dice := size if self.pool is None else self.pool) is None:
            raise BadInput("give the number of dice in the pool")
        described = {
            "game": self.game,
            "dice": dice,
            "specialty": self.specialty,
            "botch_on_more_ones": rules.botch_on_more_ones,
            "ones_cancel": rules.ones_cancel,
            "double_nines": rules.double_nines,
            "automatic": self.automatic + self.willpower,
            "additional": self.additional,
        }
        if self.game == "wod" and self.difficulty:
            described["difficulty"] = self.difficulty
        return validated(Pool, described)

    def to_pass(self) -> int | None:
        """The successes that meet an Exalted difficulty, if one was given."""
        return max(1, self.difficulty) if self.game == "exalted" and self.difficulty is not None else None

    def in_words(self, pool: Pool) -> str:
        size = "a chance die" if pool.chance_die else counted(pool.size, "die", "dice")
        difficulty = pool.difficulty if self.game == "wod" else self.difficulty
        parts = [f"{_TITLES[self.game]}: {size}" + (f" at difficulty {difficulty}" if difficulty else "")]
        if self.specialty:
            parts.append("specialty")
        if self.willpower:
            parts.append("Willpower")
        if self.automatic:
            parts.append(f"{self.automatic} automatic")
        if self.additional and not pool.chance_die:
            parts.append(f"{self.additional} additional")
        return ", ".join(parts)


class Thrown(Frozen):
    roll: str
    pool: int
    faces: tuple[int, ...]
    successes: int
    botch: bool
    ones: int
    sum: str
    """How the successes add up, such as "three 8s + 2 additional"."""
    passed: bool | None
    """Whether it met an Exalted difficulty."""
    house_rules: dict[str, object]


def throw_dice(
    throw: Throw,
    rules: DiceRules | None = None,
    *,
    faces: Sequence[int] | None = None,
    seed: int | None = None,
) -> Thrown:
    """What the typed `faces` come to or, with none, a fresh roll."""
    rules = rules or DiceRules()
    if faces is None:
        pool = throw.dice(rules)
        result = roll(pool, random.Random(seed))
    else:
        die = throw.dice(rules, 1)
        added = sum(die.adds_die(face or 10) for face in faces)
        if added == len(faces):
            raise BadInput("each 10 adds a die, so roll the last one's and type it too")
        pool = throw.dice(rules, len(faces) - added)
        result = score(pool, faces)
    needed = throw.to_pass()
    return Thrown(
        roll=throw.in_words(pool),
        pool=pool.size,
        sum=sum_in_words(pool, result),
        passed=None if needed is None else result.successes >= needed,
        house_rules=rules.changed(),
        **result.model_dump(),
    )


def report(thrown: Thrown) -> list[Block]:
    verdict = {True: ", which passes", False: ", which falls short", None: ""}[thrown.passed]
    good = thrown.successes and thrown.passed is not False
    result = Line(
        f"{counted(thrown.successes, 'success', 'successes')}{verdict}.", "good" if good else "warn"
    )
    return [
        Line(thrown.roll),
        Line(f"Dice: {dice_text(thrown.faces) or 'none'}"),
        Line(f"Count: {thrown.sum}"),
        Line("A botch.", "bad") if thrown.botch else result,
        *house_rule_lines(thrown.house_rules),
    ]
