"""The one resolver: from files, a campaign or the sample, to the bench that a question is asked of."""

from os import PathLike

from craftwise.api.campaign import Campaign
from craftwise.campaign import DEFAULT_FILE


def open_campaign(path: str | PathLike[str] | None, seed: int | None = None, gm: bool = False) -> Campaign:
    """The campaign that was named, or else this folder's."""
    return Campaign(path or DEFAULT_FILE, seed=seed, gm=gm)
