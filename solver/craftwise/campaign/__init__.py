"""The campaign file: its rows, and the party within one transaction."""

from pathlib import Path

DEFAULT_FILE = Path("campaign.craftwise")


def located(named: Path | None) -> Path | None:
    """The campaign that was named, or else the current folder's, if it has one."""
    return named or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
