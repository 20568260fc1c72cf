"""The house rules that change how dice are read."""

from pydantic import Field

from craftwise.house_rules import HouseRules


class BotchRules(HouseRules):
    """World of Darkness botches, for `craftwise dice` and for that game's projects alike."""

    botch_on_more_ones: bool = Field(
        default=False, description="A roll with more 1s than successes is a botch, even if a die succeeded."
    )
    botch_resets: bool = Field(
        default=True,
        description="A botch sets the successes gathered back to 0. If off, it only adds nothing.",
    )
