"""The records, errors and limits that a face handles, from the layers below."""

from craftwise.alchemy.bench import Bench, Holding
from craftwise.alchemy.items import MAX_COUNT, as_cost
from craftwise.alchemy.plans.answer import MAX_GOAL, Plan
from craftwise.campaign.answers import AlreadyDone, Done, OutOfDate
from craftwise.campaign.party import PARTY
from craftwise.files.alchemy import sample_party
from craftwise.files.doubts import Doubt
from craftwise.files.text import Source

__all__ = [
    "MAX_COUNT",
    "MAX_GOAL",
    "PARTY",
    "AlreadyDone",
    "Bench",
    "Done",
    "Doubt",
    "Holding",
    "OutOfDate",
    "Plan",
    "Source",
    "as_cost",
    "sample_party",
    "shipped_tables",
]


def shipped_tables(game: str) -> str:
    """A game's tables before any change of the GM's, as TOML."""
    return Source.bundled("recipes", f"{game}/tables.toml").data.decode()
