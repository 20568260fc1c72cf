"""The house rules that change how dice are read."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from craftwise.house_rules import HouseRules
from craftwise.model import any_case

Counting = Literal["threshold", "threshold-plus-one", "all", "all-if-passed"]


def gain(successes: int, difficulty: int, counting: Counting) -> int:
    """What an Exalted roll adds to a total."""
    if counting == "all":
        return successes
    if successes < max(1, difficulty):
        return 0
    if counting == "all-if-passed":
        return successes
    return successes - difficulty + (counting == "threshold-plus-one")


class ExaltedRules(HouseRules):
    """Exalted dice, for `craftwise dice`, artifacts and the five stages alike."""

    double_nines: bool = Field(default=False, description="A 9 is two successes, like a 10.")


class CountingRules(ExaltedRules):
    """Exalted extended rolls, for `craftwise dice` and for artifacts alike."""

    artifact_progress: Annotated[Counting, any_case("way to count", get_args(Counting))] = Field(
        default="threshold",
        description="What a roll adds: the successes over the difficulty (threshold), one more on a passed "
        "roll (threshold-plus-one), every success (all), or every success of a passed roll (all-if-passed).",
    )


class BotchRules(HouseRules):
    """World of Darkness 1s and botches, for `craftwise dice` and for that game's projects alike."""

    ones_cancel: bool = Field(
        default=True, description="Each 1 cancels a success. If off, 1s matter only for a botch."
    )
    botch_on_more_ones: bool = Field(
        default=False, description="A roll with more 1s than successes is a botch, even if a die succeeded."
    )
    botch_resets: bool = Field(
        default=True,
        description="A botch sets the successes gathered back to 0. If off, it only adds nothing.",
    )


class DiceRules(BotchRules, CountingRules):
    """Every rule that a bare roll can be under."""
